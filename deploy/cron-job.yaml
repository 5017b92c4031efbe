# Plans the cluster every hour, and logs the plan as one line of JSON. It needs the role in cluster-role.yaml.
apiVersion: v1
kind: Namespace
metadata:
  name: stowage
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stowage
  namespace: stowage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage}
subjects:
  - {kind: ServiceAccount, name: stowage, namespace: stowage}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: stowage
  namespace: stowage
spec:
  schedule: "0 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 900
      template:
        spec:
          serviceAccountName: stowage
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65534
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: stowage
              # Build it from the Dockerfile beside this file, and name it here as your nodes can pull it.
              image: stowage:1.0.0
              command: [kubectl-stowage, plan, --output=json]
              resources:
                requests: {cpu: 500m, memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
