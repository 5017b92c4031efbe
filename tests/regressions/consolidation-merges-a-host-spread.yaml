# The packer gave each pod of a spread over hosts a new node of its own, though the lowest count rises as the old nodes
# go. So --consolidate only shrank the cluster, and a second one then moved every pod.
command: plan --consolidate --placement=exact

state:
  - apiVersion: stowage/v1
    kind: NodeGroup
    metadata: {name: large}
    spec: {nodeSelector: {pool: large}, pricePerHour: 1}
  - apiVersion: stowage/v1
    kind: NodeGroup
    metadata: {name: small}
    spec:
      nodeSelector: {pool: small}
      pricePerHour: 0.6
      template: {status: {capacity: {cpu: "4", memory: 16Gi, pods: "110"}}}
  - kind: Node
    metadata: {name: n1, labels: {pool: large, kubernetes.io/hostname: n1}}
    status: &large {capacity: {cpu: "16", memory: 64Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - {kind: Node, metadata: {name: n2, labels: {pool: large, kubernetes.io/hostname: n2}}, status: *large}
  - kind: Pod
    metadata:
      name: web-1
      labels: &web {app: web}
      ownerReferences: &owner [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]
    spec:
      nodeName: n1
      topologySpreadConstraints: &spread
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: *web}}
  - {kind: Pod, metadata: {name: web-2, labels: *web, ownerReferences: *owner}, spec: {nodeName: n1, topologySpreadConstraints: *spread}}
  - {kind: Pod, metadata: {name: web-3, labels: *web, ownerReferences: *owner}, spec: {nodeName: n2, topologySpreadConstraints: *spread}}
  - {kind: Pod, metadata: {name: web-4, labels: *web, ownerReferences: *owner}, spec: {nodeName: n2, topologySpreadConstraints: *spread}}

answer:
  summary: {costPerHourAfter: 0.6}
