# The group's limit holds three pods of a gang of four, and two nodes were bought for those three.
command: plan

state:
  - kind: Node
    metadata: {name: g1, labels: {pool: a100}}
    status:
      allocatable: {cpu: "96", memory: 680Gi, pods: "58", nvidia.com/gpu: "8"}
      capacity: {cpu: "96", memory: 680Gi, pods: "58", nvidia.com/gpu: "8"}
      conditions: [{type: Ready, status: "True"}]
  - apiVersion: stowage/v1
    kind: NodeGroup
    metadata: {name: a100}
    spec: {maxSize: 3, pricePerHour: 29, nodeSelector: {pool: a100}}
  - {apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: llm}, spec: {minMember: 4}}
  - kind: Pod
    metadata: {name: llm-0, annotations: &gang {scheduling.k8s.io/group-name: llm}}
    spec: &worker
      schedulerName: volcano
      containers: [{name: app, resources: {requests: {cpu: "8", nvidia.com/gpu: "8"}}}]
  - {kind: Pod, metadata: {name: llm-1, annotations: *gang}, spec: *worker}
  - {kind: Pod, metadata: {name: llm-2, annotations: *gang}, spec: *worker}
  - {kind: Pod, metadata: {name: llm-3, annotations: *gang}, spec: *worker}

answer:
  scaleUp: []
  placements: []
  gangs: [{name: default/llm, source: Volcano, minimum: 4, placed: 0, short: 1, reason: MaxSize}]
