"""A document's preemptions, which the replay takes in their order."""

from itertools import chain

from .cluster import Cluster
from .documents import Json
from .evictions import would_be_replaced
from .gangs import find_gangs
from .nodes import Node
from .pods import Pod
from .policy import Policy
from .state import State
from .verdict import Verdict


def needs_a_node(victim: Pod) -> bool:
    return would_be_replaced(victim) and victim.deleted is None


class Preemptions:
    def __init__(self, entries: list[Json], state: State, policy: Policy, verdict: Verdict) -> None:
        self._entries, self._verdict = entries, verdict
        pods = chain(state.pending, *state.pods_on.values())
        self._expendable = {pod.name for pod in pods if policy.is_expendable(pod)}  # a replay has them on no node
        self._gangs = find_gangs(state)
        self._next = 0

    def victims_of(self, pod: Pod, node: Node, cluster: Cluster) -> list[Pod]:
        """Those that must leave for this landing: none, unless the next entry names the pod and the node."""
        entry = self._entries[self._next] if self._next < len(self._entries) else {}
        if (entry.get("pod"), entry.get("node")) != (pod.name, node.name):
            return []
        step, victims = f"preemptions[{self._next}]", []
        self._next += 1
        if pod.never_preempts:
            self._verdict.fault(step, f"{pod.name} never preempts")
        present = {each.name: each for each in cluster.pods_on[node.name]}
        for name in entry["victims"]:
            if name in self._expendable:
                continue
            if name not in present:
                self._verdict.fault(step, f"{name} is not on {node.name}")
            elif present[name].priority >= pod.priority:
                self._verdict.fault(step, f"{name} has no lower priority than {pod.name}")
            elif present[name] in self._gangs:
                self._verdict.fault(step, f"{name} is a member of the gang {self._gangs[present[name]].name}")
            else:
                victims.append(present.pop(name))
        return victims

    def require_all_used(self) -> None:
        if self._next < len(self._entries):
            self._verdict.fault(f"preemptions[{self._next}]", "no placement or move makes it at this point")
