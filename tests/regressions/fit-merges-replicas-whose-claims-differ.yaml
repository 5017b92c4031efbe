# Replicas whose claims differ are judged apart. As one class, a pod whose claim is not made yet seemed to fit.
command: fit

state:
  - {kind: Node, metadata: {name: n1}, status: {capacity: {pods: "9"}}}
  - kind: Pod
    metadata: {name: web-1, uid: web-1, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]}
    spec: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
    status: {resourceClaimStatuses: [{name: gpu, resourceClaimName: web-1-gpu}]}
  - kind: Pod
    metadata: {name: web-2, uid: web-2, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]}
    spec: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: web-1-gpu, ownerReferences: [{apiVersion: v1, kind: Pod, name: web-1, uid: web-1, controller: true}]}

answer:
  classes: [{pods: [default/web-1], nodes: [n1]}, {pods: [default/web-2], nodes: []}]
