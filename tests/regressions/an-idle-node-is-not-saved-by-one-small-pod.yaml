# The large pod needs a new node, which has room for the small one too. On the idle node, that one would be moved by the
# next plan.
command: plan --placement=exact

state:
  - kind: Node
    metadata: {name: idle, labels: {pool: small}}
    status: {capacity: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: stowage/v1
    kind: NodeGroup
    metadata: {name: small}
    spec: {pricePerHour: 1, nodeSelector: {pool: small}}
  - apiVersion: stowage/v1
    kind: NodeGroup
    metadata: {name: large}
    spec: {pricePerHour: 4, nodeSelector: {pool: large}, template: {status: {capacity: {cpu: "16", memory: 64Gi, pods: "110"}}}}
  - kind: Pod
    metadata: {name: db, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: db, controller: true}]}
    spec: {containers: [{resources: {requests: {cpu: "12"}}}]}
  - kind: Pod
    metadata: {name: web, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}
    spec: {containers: [{resources: {requests: {cpu: "1"}}}]}

answer:
  scaleUp: [{group: large, from: 0, to: 1}]
  scaleDown: [{node: idle, moves: []}]
