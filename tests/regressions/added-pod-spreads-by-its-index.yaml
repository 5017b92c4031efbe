# matchLabelKeys may name a label that only the controller adds. With it, the old pod on n2 does not count.
command: fit --add release.yaml

state:
  - {kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1}}}
  - {kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2}}, status: {capacity: {pods: "110"}}}
  - {kind: Pod, metadata: {name: old, labels: {app: web}}, spec: {nodeName: n2}}

files:
  release.yaml:
    - kind: StatefulSet
      metadata: {name: web}
      spec:
        template:
          metadata: {labels: {app: web}}
          spec:
            topologySpreadConstraints:
              - maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: DoNotSchedule
                labelSelector: {matchLabels: {app: web}}
                matchLabelKeys: [apps.kubernetes.io/pod-index]

answer:
  classes: [{pods: [default/web-0], nodes: [n2]}]
