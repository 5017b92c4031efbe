"""Replaying a Plan."""

from collections import Counter

from .cluster import Cluster
from .documents import Json
from .drain import DrainRules
from .eligibility import ineligibility
from .evictions import find_evictions, would_be_replaced
from .filters import node_resources_fit, refusal
from .groups import find_groups
from .pods import Identity, Needs, Pod
from .policy import Policy
from .sizes import Sizes
from .state import State
from .steps import Steps
from .templates import template_of
from .units import format_time
from .verdict import Verdict


class PlanReplay:
    def __init__(self, plan: Json, state: State, policy: Policy) -> None:
        self._plan, self._state, self._policy = plan, state, policy
        self._verdict = Verdict()
        self._groups = find_groups(state, policy)
        templates = {name: template_of(group, state, policy) for name, group in self._groups.items()}
        self._templates = {name: template for name, template in templates.items() if template}
        self._cluster = Cluster(state, policy, (pod for each in self._templates.values() for pod in each.pods))
        self._steps = Steps(self._cluster, DrainRules(state, policy), self._verdict)
        self._sizes = Sizes(plan, state, policy, self._groups, self._verdict)

    def run(self) -> Verdict:
        self._sizes.check(self._templates)
        self._announce_new_nodes()
        homeless = {pod.name: pod for pod in self._state.pending + self._evict()}
        self._place(homeless)
        self._check_unschedulable(homeless)
        self._scale_down()
        self._check_new_nodes_used(homeless)
        return self._verdict

    def _announce_new_nodes(self) -> None:
        for index, entry in enumerate(self._plan["newNodes"]):
            step, name, group = f"newNodes[{index}]", entry["name"], entry["group"]
            if name in self._state.nodes or name in self._steps.unborn:
                self._verdict.fault(step, f"the name {name} is taken")
            elif group not in self._templates:
                self._verdict.fault(step, f"{group} is not a group with a template")
            else:
                self._steps.unborn[name] = self._templates[group]
                if not entry["upcoming"]:
                    self._verdict.added += 1
                    self._verdict.added_cost += self._groups[group].price

    def _evict(self) -> list[Pod]:
        """Returns the evicted pods that need a node."""
        evictions = find_evictions(self._state, self._policy.now)
        self._verdict.require_each_once("evictions", evictions, (entry["pod"] for entry in self._plan["evictions"]))
        for index, entry in enumerate(self._plan["evictions"]):
            if eviction := evictions.get(entry["pod"]):
                right = {"node": eviction.node.name, "taint": str(eviction.taint), "at": format_time(eviction.at)}
                if not right.items() <= entry.items():
                    self._verdict.fault(f"evictions[{index}]", f"{entry['pod']} should have {right}")
        due = [eviction for eviction in evictions.values() if eviction.at <= self._policy.now]
        for eviction in due:
            if not self._policy.is_expendable(eviction.pod):
                self._cluster.remove_pod(eviction.pod, eviction.node)
        return [eviction.pod for eviction in due if would_be_replaced(eviction.pod)]

    def _place(self, homeless: dict[str, Pod]) -> None:
        placements, unschedulable = self._plan["placements"], self._plan["unschedulable"]
        listed = (entry["pod"] for entry in placements + unschedulable)
        self._verdict.require_each_once("placements and unschedulable", homeless, listed)
        for index, entry in enumerate(placements):
            pod = homeless.get(entry["pod"])
            if pod and self._policy.is_expendable(pod):
                self._verdict.fault(f"placements[{index}]", f"{pod.name} is expendable")
            elif pod and pod not in self._steps.landed:
                self._steps.land(f"placements[{index}]", pod, entry["node"], entry.get("volumes") or [])
        self._verdict.placed, self._verdict.unschedulable = len(placements), len(unschedulable)

    def _check_unschedulable(self, homeless: dict[str, Pod]) -> None:
        room_for: dict[tuple[Identity, Needs], str | None] = {}  # pods alike are tried once
        for index, entry in enumerate(self._plan["unschedulable"]):
            pod = homeless.get(entry["pod"])
            if pod is None or pod in self._steps.landed or self._policy.is_expendable(pod):
                continue
            alike = (pod.identity, pod.needs)
            if alike not in room_for:
                # Most nodes are full, and that one filter is much quicker than all of them.
                roomy = (
                    node for node in self._cluster.nodes.values() if not node_resources_fit(self._cluster, pod, node)
                )
                room_for[alike] = next((node.name for node in roomy if not refusal(self._cluster, pod, node)), None)
            if room_for[alike]:
                self._verdict.fault(f"unschedulable[{index}]", f"{pod.name} would fit {room_for[alike]}")

    def _scale_down(self) -> None:
        listed = (entry["node"] for entry in self._plan["scaleDown"] + self._plan["unremovable"])
        self._verdict.require_each_once("scaleDown and unremovable", self._state.nodes, listed)
        group_of = {node.name: group for group in self._groups.values() for node in group.members}
        for index, entry in enumerate(self._plan["scaleDown"]):
            step, name = f"scaleDown[{index}]", entry["node"]
            if name not in self._state.nodes or name not in self._cluster.nodes:
                continue
            group = group_of.get(name)
            node, pods = self._cluster.nodes[name], self._cluster.pods_on[name]
            if reason := ineligibility(node, pods, self._policy) if group else "NotAutoscaled":
                self._verdict.fault(step, f"{name} is not eligible: {reason}")
            if group and group.name != entry["group"]:
                self._verdict.fault(step, f"{name} belongs to {group.name}, not {entry['group']}")
            self._steps.remove(step, entry)
            self._verdict.removed += 1
            self._verdict.removed_cost += group.price if group else 0

    def _check_new_nodes_used(self, homeless: dict[str, Pod]) -> None:
        worth_a_node = {name for name, pod in homeless.items() if not pod.daemon}
        placed_on = {entry["node"] for entry in self._plan["placements"] if entry["pod"] in worth_a_node}
        moved_to = {move["to"] for entry in self._plan["scaleDown"] for move in entry["moves"]}
        spare: Counter[str] = Counter()
        for index, entry in enumerate(self._plan["newNodes"]):
            group = self._groups.get(entry["group"])
            if group is None or entry["upcoming"] or entry["name"] in placed_on:
                continue
            if self._policy.consolidate and entry["name"] in moved_to:
                self._verdict.replacement_cost += group.price
                continue
            spare[group.name] += 1
            if spare[group.name] > self._sizes.spare_nodes_allowed(group):
                self._verdict.fault(f"newNodes[{index}]", f"{entry['name']} takes no pod that is worth a node")
        if 0 < self._verdict.replacement_cost >= self._verdict.removed_cost:
            self._verdict.fault("newNodes", "the nodes added for moved pods cost no less than the nodes removed")
