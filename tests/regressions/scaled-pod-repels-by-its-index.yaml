# The term takes every pod, but matchLabelKeys narrows it to the index that the controller gives, which cache lacks.
command: fit --scale StatefulSet/default/db=1

state:
  - {kind: Node, metadata: {name: n1, labels: {topology.kubernetes.io/zone: a}}, status: {capacity: {pods: "110"}}}
  - {kind: Pod, metadata: {name: cache}, spec: {nodeName: n1}}
  - kind: StatefulSet
    metadata: {name: db}
    spec:
      template:
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: topology.kubernetes.io/zone
                  labelSelector: {}
                  matchLabelKeys: [apps.kubernetes.io/pod-index]

answer:
  classes: [{pods: [default/db-0], nodes: [n1]}]
