# Three of the pods fill a large node well, and the fourth then needs a small one. Two small nodes hold them all.
command: plan --placement=exact

state:
  - apiVersion: stowage/v1
    kind: NodeGroup
    metadata: {name: small}
    spec: {pricePerHour: 26, nodeSelector: {pool: small}, template: {status: {capacity: {cpu: "8", memory: 16Gi, pods: "110"}}}}
  - apiVersion: stowage/v1
    kind: NodeGroup
    metadata: {name: large}
    spec: {pricePerHour: 38, nodeSelector: {pool: large}, template: {status: {capacity: {cpu: "12", memory: 24Gi, pods: "110"}}}}
  - {kind: Pod, metadata: {name: cache-0}, spec: {containers: [{resources: {requests: {cpu: "1", memory: 10Gi}}}]}}
  - {kind: Pod, metadata: {name: cache-1}, spec: {containers: [{resources: {requests: {cpu: "1", memory: 10Gi}}}]}}
  - {kind: Pod, metadata: {name: web-0}, spec: {containers: [{resources: {requests: {cpu: "4", memory: 3Gi}}}]}}
  - {kind: Pod, metadata: {name: web-1}, spec: {containers: [{resources: {requests: {cpu: "4", memory: 3Gi}}}]}}

answer:
  scaleUp: [{group: small, from: 0, to: 2}]
