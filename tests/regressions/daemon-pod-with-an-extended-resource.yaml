# A pending daemon pod that asks for an extended resource, which a DeviceClass serves, was left unschedulable with the
# message "1/1 nodes are available."
command: plan --placement=exact

state:
  - {kind: Node, metadata: {name: n1}, status: {capacity: {pods: "9"}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {extendedResourceName: example.com/gpu}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: n1}
    spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}
  - kind: Pod
    metadata: {name: agent, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: agent, controller: true}]}
    spec: {containers: [{name: main, resources: {limits: {example.com/gpu: "1"}}}]}

answer:
  placements: [{pod: default/agent, node: n1}]
