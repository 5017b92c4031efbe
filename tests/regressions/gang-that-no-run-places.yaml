# The scheduler spreads three pods over the room that a request needs. The request was still given places, which no run
# gave it: on three bought nodes, and on one that the plan then removed.
command: plan

state:
  - {kind: Node, metadata: {name: n0}, status: {capacity: {cpu: 3900m, pods: "110"}}}
  - {kind: Node, metadata: {name: n1, labels: {pool: a}}, status: {capacity: {cpu: 3900m, memory: 8Gi, pods: "110"}}}
  - {kind: Node, metadata: {name: n2, labels: {pool: a}}, status: {capacity: {cpu: 3900m, pods: "110"}}}
  - {apiVersion: stowage/v1, kind: NodeGroup, metadata: {name: a}, spec: {nodeSelector: {pool: a}, maxSize: 5}}
  - kind: Pod
    metadata: {name: web-0}
    spec: &web {containers: [{name: main, resources: {requests: {cpu: 1500m}}}]}
  - {kind: Pod, metadata: {name: web-1}, spec: *web}
  - {kind: Pod, metadata: {name: web-2}, spec: *web}
  - apiVersion: autoscaling.x-k8s.io/v1
    kind: ProvisioningRequest
    metadata: {name: booking}
    spec:
      provisioningClassName: best-effort-atomic-scale-up.autoscaling.x-k8s.io
      podSets: [{podTemplateRef: {name: booking}, count: 4}]
  - kind: PodTemplate
    metadata: {name: booking}
    template: {spec: {containers: [{name: main, resources: {requests: {cpu: "3"}}}]}}

answer:
  scaleUp: []
  gangs: [{placed: 0}]
