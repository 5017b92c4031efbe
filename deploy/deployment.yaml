# Follows the cluster, serves the plan's metrics on port 9100, and logs each plan that differs from the last as one line
# of JSON. It needs the role in cluster-role.yaml.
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stowage
  namespace: stowage
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: stowage}
  template:
    metadata:
      labels: {app.kubernetes.io/name: stowage}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9100"}
    spec:
      serviceAccountName: stowage
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: stowage
          # Build it from the Dockerfile beside this file, and name it here as your nodes can pull it.
          image: stowage:1.0.0
          command: [kubectl-stowage, watch, "--listen=0.0.0.0:9100", --output=json, --changes-only, --quiet-time=10s,
                    --longest-wait=1m]
          ports:
            - {name: metrics, containerPort: 9100}
          # It outlives any trouble of the API server's, so a restart would not help, and there is no liveness probe.
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: stowage
  namespace: stowage
  labels: {app.kubernetes.io/name: stowage}
spec:
  selector: {app.kubernetes.io/name: stowage}
  # A stale planner is not ready, and its metrics say why.
  publishNotReadyAddresses: true
  ports:
    - {name: metrics, port: 9100, targetPort: metrics}
