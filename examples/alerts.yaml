# Prometheus rules for the metrics of `kubectl stowage watch --listen`.
groups:
  - name: stowage
    rules:
      - alert: PodsFitNowhere
        expr: stowage_unschedulable_pods > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} pods get no node, even with new ones. kubectl stowage plan says why."
      - alert: BlockersHoldNodes
        expr: stowage_blocked_nodes / stowage_nodes > 0.1
        for: 1d
        labels: {severity: info}
        annotations:
          summary: "Blockers hold {{ $value | humanizePercentage }} of the nodes. kubectl stowage savings says what that costs."
      - alert: PlanIsStale
        expr: stowage_stale == 1 or time() - stowage_plan_timestamp_seconds > 600 or absent(stowage_plan_timestamp_seconds)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The planner is down or cannot follow the cluster, so its other alerts mean nothing.
