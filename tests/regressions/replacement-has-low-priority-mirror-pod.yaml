# Under kubectl's rules no pod is expendable, so a new node starts with the mirror pod whatever its priority.
# That leaves room for only one of the two jobs on each.
command: drain --node n1 --rules kubectl --replace

state:
  - kind: Node
    metadata: {name: n1, labels: {node.kubernetes.io/instance-type: medium}}
    status: {capacity: {cpu: "4", pods: "110"}}
  - kind: Pod
    metadata: {name: proxy, annotations: {kubernetes.io/config.mirror: hash}}
    spec: {nodeName: n1, priority: -11, containers: [{resources: {requests: {cpu: 500m}}}]}
  - kind: Pod
    metadata: {name: job-1, ownerReferences: &job [{apiVersion: batch/v1, kind: Job, name: job, controller: true}]}
    spec: &two-cores {nodeName: n1, containers: [{resources: {requests: {cpu: "2"}}}]}
  - {kind: Pod, metadata: {name: job-2, ownerReferences: *job}, spec: *two-cores}

answer:
  scaleUp: [{group: medium, from: 1, to: 3}]
  scaleDown: [{node: n1}]
