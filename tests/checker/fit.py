"""Which nodes take a pod, and why the others do not."""

from collections import Counter
from collections.abc import Iterable

from .cluster import Cluster
from .documents import Json
from .filters import refusal
from .nodes import Node
from .pods import Pod
from .state import State


def diagnose(cluster: Cluster, pod: Pod, nodes: Iterable[Node]) -> Json:
    refusals = {node.name: refusal(cluster, pod, node) for node in nodes}
    refused = [each for each in refusals.values() if each]
    if refused and refused[0].outright:
        causes = refused[0].reason
    else:
        counts = Counter(reason for each in refused for reason in each.reason.split(", "))
        causes = ", ".join(sorted(f"{count} {reason}" for reason, count in counts.items()))
    available = f"{len(refusals) - len(refused)}/{len(refusals)} nodes are available"
    return {
        "nodes": sorted(name for name, each in refusals.items() if not each),
        "rejected": dict(Counter(each.plugin for each in refused)),
        # The rules fix no wording for a message without a cause.
        **({"message": f"{available}: {causes}."} if refused and not refused[0].is_in_free_words else {}),
    }


def fit(state: State, now: float) -> dict[str, Json]:
    """The diagnosis of each pending pod."""
    cluster = Cluster(state, None, now)
    return {pod.name: diagnose(cluster, pod, cluster.nodes.values()) for pod in state.pending}
