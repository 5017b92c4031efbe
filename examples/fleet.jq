# Sums plans: jq --slurp --from-file fleet.jq PLAN...

def total(figure): map(figure) | if any(. == null) then null else add end;
def cents: if . == null then null else . * 100 | round / 100 end;

{
  clusters: length,
  nodes: total(.summary.nodes),
  nodesAdded: total([.scaleUp[] | .to - .from] | add // 0),
  nodesRemoved: total(.scaleDown | length),
  unschedulablePods: total(.unschedulable | length),
  costPerHourBefore: total(.summary.costPerHourBefore) | cents,
  costPerHourAfter: total(.summary.costPerHourAfter) | cents
}
