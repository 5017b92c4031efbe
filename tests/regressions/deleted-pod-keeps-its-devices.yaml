# A pod that --scale or --add deletes takes its own claim with it, so its device is free. It stayed held: cautious, but
# a new version of a workload then seems to need its GPUs twice.
command: fit --scale=ReplicaSet/default/web=0

state:
  - {kind: Node, metadata: {name: n1}, status: {capacity: {pods: "9"}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: n1}
    spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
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
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, uid: set}, spec: {replicas: 1, template: {spec: {}}}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: train}, spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
  - {kind: Pod, metadata: {name: train}, spec: {resourceClaims: [{name: gpu, resourceClaimName: train}]}}

answer:
  classes: [{pods: [default/train], nodes: [n1]}]
