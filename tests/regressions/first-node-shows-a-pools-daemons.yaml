# The input has no DaemonSet, so a claim in flight gets the daemon pod of its pool's first node. A pod may need that.
command: plan --placement=exact

state:
  - {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: spare}}
  - {kind: Node, metadata: {name: n1, labels: {karpenter.sh/nodepool: spare, rack: a}}, status: {capacity: {pods: "1"}}}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {name: coming, labels: {karpenter.sh/nodepool: spare, rack: b}}
    status: {providerID: "example://coming", allocatable: {pods: "2"}}
  - kind: Pod
    metadata:
      name: agent
      labels: {app: agent}
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
    spec:
      nodeName: n1
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]
  - kind: Pod
    metadata: {name: web}
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {matchLabels: {app: agent}}}]

answer:
  placements: [{pod: default/web, node: spare-new-1}]
