# The running pods ask for more devices than the node still offers. The floor must not rise above the plan's cost.
command: plan --placement=exact

state:
  - {kind: Node, metadata: {name: n1}, status: {capacity: {pods: "9"}}}
  - {apiVersion: stowage/v1, kind: NodeGroup, metadata: {name: a}, spec: {pricePerHour: 1, minSize: 1}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: n1}
    spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
  - kind: Pod
    metadata: {name: web, uid: web}
    spec: {nodeName: n1, resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
    status: {resourceClaimStatuses: [{name: gpu, resourceClaimName: web-gpu}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: web-gpu, ownerReferences: [{apiVersion: v1, kind: Pod, name: web, uid: web, controller: true}]}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
    status:
      allocation:
        devices:
          results:
            - {request: gpu, driver: gpu.example.com, pool: n1, device: gpu-0}
      reservedFor: [{resource: pods, name: web, uid: web}]
  - kind: Pod
    metadata: {name: api, uid: api}
    spec: {nodeName: n1, resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
    status: {resourceClaimStatuses: [{name: gpu, resourceClaimName: api-gpu}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: api-gpu, ownerReferences: [{apiVersion: v1, kind: Pod, name: api, uid: api, controller: true}]}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
    status:
      allocation:
        devices:
          results:
            - {request: gpu, driver: gpu.example.com, pool: n1, device: gpu-1}
      reservedFor: [{resource: pods, name: api, uid: api}]

answer:
  summary: {costPerHourAfter: 1}
