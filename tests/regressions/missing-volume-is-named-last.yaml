# One claim finds no volume to bind, and the other is bound to a volume that is gone. VolumeBinding names the first.
command: fit

state:
  - {kind: Node, metadata: {name: n1}, status: {capacity: {pods: "110"}}}
  - {kind: StorageClass, metadata: {name: local}, volumeBindingMode: WaitForFirstConsumer}
  - {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: local}}
  - kind: PersistentVolumeClaim
    metadata:
      name: db-logs
      annotations: {pv.kubernetes.io/bind-completed: "yes"}
      ownerReferences: [{kind: Pod, name: db, uid: db-uid, controller: true}]
    spec: {volumeName: gone}
  - kind: Pod
    metadata: {name: db, uid: db-uid}
    spec:
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
        - {name: logs, ephemeral: {}}

answer:
  classes:
    - message: "0/1 nodes are available: 1 node(s) didn't find available persistent volumes to bind."
