# A pod that lists one claim twice chooses twice, as in kube-scheduler: the volume reserved for it, and then a free one.
command: fit

state:
  - {kind: Node, metadata: {name: n1}, status: {capacity: {pods: "110"}}}
  - {kind: StorageClass, metadata: {name: local}, volumeBindingMode: WaitForFirstConsumer}
  - {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: local}}
  - {kind: PersistentVolume, metadata: {name: free}, spec: {storageClassName: local}}
  - kind: PersistentVolume
    metadata: {name: reserved}
    spec: {storageClassName: local, claimRef: {namespace: default, name: data}}
  - kind: Pod
    metadata: {name: db}
    spec:
      volumes:
        - {name: logs, persistentVolumeClaim: {claimName: data}}
        - {name: tables, persistentVolumeClaim: {claimName: data}}

answer:
  classes: [{pods: [default/db], nodes: [n1]}]
