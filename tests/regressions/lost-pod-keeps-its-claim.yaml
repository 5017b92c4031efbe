# A pod that --lose makes pending lets go of its claim, which is then allocated again. It stayed tied to the lost node.
command: fit --lose=zone=a

state:
  - {kind: Node, metadata: {name: n1, labels: {zone: a}}, status: {capacity: {pods: "9"}}}
  - {kind: Node, metadata: {name: n2}, status: {capacity: {pods: "9"}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: n2}
    spec: {driver: gpu.example.com, nodeName: n2, pool: {name: n2, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
  - kind: Pod
    metadata: {name: web, uid: web, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: set, controller: true}]}
    spec: {nodeName: n1, resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
    status: {resourceClaimStatuses: [{name: gpu, resourceClaimName: web-gpu}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: web-gpu, ownerReferences: [{apiVersion: v1, kind: Pod, name: web, uid: web, controller: true}]}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
    status:
      allocation:
        devices: {results: [{request: gpu, driver: gpu.example.com, pool: n1, device: gpu-0}]}
        nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}
      reservedFor: [{resource: pods, name: web, uid: web}]

answer:
  classes: [{pods: [default/web], nodes: [n2]}]
