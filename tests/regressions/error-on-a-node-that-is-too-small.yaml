# kube-scheduler never searches a node that is too small for the pod, so an error there does not refuse the pod.
command: fit

state:
  - {kind: Node, metadata: {name: large}, status: {capacity: {cpu: "8", pods: "9"}}}
  - {kind: Node, metadata: {name: small}, status: {capacity: {cpu: "2", pods: "9"}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: large}
    spec: {driver: gpu.example.com, nodeName: large, pool: {name: large, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: small}
    spec: {driver: gpu.example.com, nodeName: small, pool: {name: small, generation: 1, resourceSliceCount: 2}, devices: [{name: gpu-0}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: all}
    spec: {devices: {requests: [{name: gpus, exactly: {deviceClassName: gpu, allocationMode: All}}]}}
  - kind: Pod
    metadata: {name: train}
    spec:
      containers: [{name: main, resources: {requests: {cpu: "4"}}}]
      resourceClaims: [{name: gpus, resourceClaimName: all}]

answer:
  classes: [{nodes: [large], rejected: {NodeResourcesFit: 1}}]
