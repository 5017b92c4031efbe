# A pod that a drain's what-if seats holds no device there, so a later move is given the same one: a false "yes".
# n3's pod is evicted and takes the only free device, on n2. Then n1's pod has nowhere to go.
command: drain --node=n1 --taint=n3:maintenance:NoExecute --placement=exact

state:
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
  - {kind: Node, metadata: {name: n1}, status: {capacity: {pods: "9"}}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: n1}
    spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
  - {kind: Node, metadata: {name: n2}, status: {capacity: {pods: "9"}}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: n2}
    spec: {driver: gpu.example.com, nodeName: n2, pool: {name: n2, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
  - {kind: Node, metadata: {name: n3}, status: {capacity: {pods: "9"}}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: n3}
    spec: {driver: gpu.example.com, nodeName: n3, pool: {name: n3, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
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
  - kind: Pod
    metadata: {name: api, uid: api, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api, uid: set, controller: true}]}
    spec: {nodeName: n3, resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
    status: {resourceClaimStatuses: [{name: gpu, resourceClaimName: api-gpu}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: api-gpu, ownerReferences: [{apiVersion: v1, kind: Pod, name: api, uid: api, controller: true}]}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
    status:
      allocation:
        devices: {results: [{request: gpu, driver: gpu.example.com, pool: n3, device: gpu-0}]}
        nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n3]}]}]}
      reservedFor: [{resource: pods, name: api, uid: api}]

answer:
  seated: [{pod: default/api, node: n2}]
  unremovable: [{node: n1, reason: NoPlaceToMovePods}]
