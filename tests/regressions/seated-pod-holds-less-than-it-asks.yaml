# A pod whose resize is infeasible holds what its status says, after a move too. So a later pod has room beside it.
command: drain --node=n3 --taint=n2:maintenance:NoExecute --placement=exact

state:
  - {kind: Node, metadata: {name: n1}, status: {capacity: {cpu: "3", pods: "9"}}}
  - {kind: Node, metadata: {name: n2}, status: {capacity: {cpu: "3", pods: "9"}}}
  - {kind: Node, metadata: {name: n3}}
  - kind: Pod
    metadata: {name: resized, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: work, controller: true}]}
    spec: {nodeName: n2, priority: 1, containers: [{name: main, resources: {requests: {cpu: "2"}}}]}
    status:
      conditions: [{type: PodResizePending, status: "True", reason: Infeasible}]
      containerStatuses: [{name: main, resources: {requests: {cpu: "1"}}}]
  - kind: Pod
    metadata: {name: usual, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: work, controller: true}]}
    spec: {nodeName: n2, containers: [{name: main, resources: {requests: {cpu: "2"}}}]}

answer:
  seated: [{pod: default/resized, node: n1}, {pod: default/usual, node: n1}]
