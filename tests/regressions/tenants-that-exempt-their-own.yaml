# Terms that differ only in a NotIn share their counters. A tenant's own pods must not keep it off a node, even where
# its term lists a value twice, and a node with pods of two tenants takes neither.
command: fit

state:
  - {kind: Node, metadata: {name: both, labels: {kubernetes.io/hostname: both}}, status: {capacity: {pods: "9"}}}
  - {kind: Node, metadata: {name: of-a, labels: {kubernetes.io/hostname: of-a}}, status: {capacity: {pods: "9"}}}
  - {kind: Node, metadata: {name: of-b, labels: {kubernetes.io/hostname: of-b}}, status: {capacity: {pods: "9"}}}
  - kind: Pod
    metadata: {name: a-1, labels: {tenant: a}}
    spec:
      nodeName: of-a
      affinity: &only-a
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchExpressions: [{key: tenant, operator: NotIn, values: [a, a]}]}
  - kind: Pod
    metadata: {name: b-1, labels: {tenant: b}}
    spec:
      nodeName: of-b
      affinity: &only-b
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchExpressions: [{key: tenant, operator: NotIn, values: [b]}]}
  - {kind: Pod, metadata: {name: a-2, labels: {tenant: a}}, spec: {nodeName: both, affinity: *only-a}}
  - {kind: Pod, metadata: {name: b-2, labels: {tenant: b}}, spec: {nodeName: both, affinity: *only-b}}
  - {kind: Pod, metadata: {name: new-a, labels: {tenant: a}}}
  - {kind: Pod, metadata: {name: new-b, labels: {tenant: b}}, spec: {affinity: *only-b}}

answer:
  classes:
    - nodes: [of-a]
      message: "1/3 nodes are available: 2 node(s) didn't satisfy existing pods anti-affinity rules."
    - nodes: [of-b]
      message: "1/3 nodes are available: 2 node(s) didn't match pod anti-affinity rules."
