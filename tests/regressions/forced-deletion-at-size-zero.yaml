# Deleting an instance of a group whose target is already 0 leaves no negative size or cost.
command: plan --force-delete-unregistered-nodes

state:
  - kind: NodeGroup
    metadata: {name: a}
    spec: {pricePerHour: 0.19}
    status:
      targetSize: 0
      unregistered: [{name: i-2, since: "2025-12-31T22:00:00Z"}]

answer:
  repairs: [{group: a, instance: i-2}]
  summary: {costPerHourBefore: 0, costPerHourAfter: 0}
