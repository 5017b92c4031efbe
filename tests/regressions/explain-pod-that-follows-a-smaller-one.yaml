# web must be beside cache. Both fit on n2 once cache has moved, so want of a place is not among the reasons for n1.
command: explain node/n1 --scale-down-enabled=false

state:
  - kind: Node
    metadata: {name: n1, labels: {kubernetes.io/hostname: n1, agentpool: a}}
    status: &room {capacity: {cpu: "8", memory: 8Gi, pods: "110"}}
  - {kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, agentpool: a}}, status: *room}
  - kind: Pod
    metadata:
      name: cache
      labels: {app: cache}
      ownerReferences: [{kind: ReplicaSet, name: cache, controller: true}]
    spec: {nodeName: n1, containers: [{resources: {requests: {cpu: "1"}}}]}
  - kind: Pod
    metadata: {name: web, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}
    spec:
      nodeName: n1
      containers: [{resources: {requests: {cpu: "2"}}}]
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}

answer:
  blockers: [{reason: NotUnneededOtherReason}]
  noPlace: null
