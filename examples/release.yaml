# A new version of a Deployment that the example cluster runs, with more and larger replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
spec:
  replicas: 15
  selector:
    matchLabels: {app.kubernetes.io/name: storefront}
  template:
    metadata:
      labels: {app.kubernetes.io/name: storefront}
    spec:
      nodeSelector: {eks.amazonaws.com/nodegroup: general}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels: {app.kubernetes.io/name: storefront}
      containers:
        - name: storefront
          image: registry.example/storefront:2.0
          resources:
            requests: {cpu: 1500m, memory: 2Gi}
