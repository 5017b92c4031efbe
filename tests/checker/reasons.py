"""Whether the reasons for which nodes stay are true."""

import math

from .cluster import Cluster
from .documents import Json
from .eligibility import ineligibility
from .filters import refusal
from .nodes import Node
from .pods import Pod
from .pool_removal import disruption_reason, reasons_to_stay
from .scene import Scene

NO_PLACE = "NoPlaceToMovePods"
# Past these, trying every way to land a node's pods takes too long, and NoPlaceToMovePods is believed.
MOST_PODS, MOST_NODES = 3, 12


def always_land(cluster: Cluster, pods: list[Pod], hosts: list[Node]) -> bool:
    """Whether the pods all find a place, in whatever order they go and whichever node each one picks."""
    for pod in pods:
        fitting = [node for node in hosts if not refusal(cluster, pod, node)]
        if not fitting:
            return False
        for node in fitting if len(pods) > 1 else []:
            with cluster.devices.trial():
                cluster.land(pod, node)
                others_land = always_land(cluster, [each for each in pods if each is not pod], hosts)
            cluster.remove_pod(pod, node)
            if not others_land:
                return False
    return True


class Reasons:
    """Make it after the placements, and check it after the removals. No pod may land on a `barred` node."""

    def __init__(self, scene: Scene, barred: set[str]) -> None:
        self._scene, self._barred, self._is_plan = (
            scene,
            barred | scene.growth.upcoming,
            scene.document["kind"] == "Plan",
        )
        entries = enumerate(scene.document["unremovable"])
        self._entries = {
            f"unremovable[{index}]": entry for index, entry in entries if entry["node"] in scene.state.nodes
        }
        self._fixed = {
            step: self._fixed_reasons(scene.state.nodes[entry["node"]]) for step, entry in self._entries.items()
        }
        self._had_room = {
            step
            for step, entry in self._entries.items()
            if entry["reason"] == NO_PLACE and self._has_room(entry["node"])
        }

    def check(self) -> None:
        for step, entry in self._entries.items():
            if entry["node"] not in self._scene.cluster.nodes:
                continue
            fixed, given = self._fixed[step], entry["reason"]
            if any(each.items() <= entry.items() for each in fixed):
                continue
            if fixed and not self._is_pools_and_took_pods(entry["node"]):
                self._scene.verdict.refute(step, f"{entry} should have {' or '.join(map(str, fixed))}")
            elif given not in self._possible_reasons(step, entry):
                self._scene.verdict.refute(step, f"{given} is not why {entry['node']} stays")

    def _fixed_reasons(self, node: Node) -> list[Json]:
        """Those that do not depend on which other nodes go. A group's node gives its first, and a pool's any."""
        scene, pods = self._scene, self._scene.cluster.pods_on[node.name]
        blockers = scene.steps.rules.judge(node, pods).blockers
        blocked = [{"reason": "BlockedByPod", "pod": pod, "podReason": blockers[pod]} for pod in sorted(blockers)[:1]]
        if not self._is_plan:
            return blocked
        group = scene.group_of.get(node.name)
        if group is None:
            reasons = self._karpenters_reasons(node)
            return [{"reason": each} for each in reasons] + ([] if "NotAutoscaled" in reasons else blocked)
        if group.size + scene.sizes.added[group.name] <= group.min_size:
            return [{"reason": "NodeGroupMinSizeReached"}]
        reason = ineligibility(node, scene.cluster, scene.policy)
        return [{"reason": reason}] if reason else blocked

    def _is_pools_and_took_pods(self, name: str) -> bool:
        """It then stays for that alone, whatever else holds of the pods that it took."""
        node = self._scene.state.nodes[name]
        return self._is_plan and self._scene.state.is_karpenters(node) and node in self._scene.steps.landed.values()

    def _karpenters_reasons(self, node: Node) -> list[str]:
        """As the removals so far leave the node and its pool."""
        scene, pods, pool = self._scene, self._scene.cluster.pods_on[node.name], self._scene.pools.pool_of(node)
        is_spent = pool and not scene.allowances.allowance(pool, disruption_reason(pods), math.inf)
        return reasons_to_stay(node, pods, scene.pools, scene.policy) + (["DisruptionBudgetSpent"] if is_spent else [])

    def _possible_reasons(self, step: str, entry: Json) -> set[str]:
        scene, name = self._scene, entry["node"]
        node, policy = scene.state.nodes[name], scene.policy
        drain = scene.steps.rules.judge(node, scene.cluster.pods_on[name])
        holds = {
            NO_PLACE: self._shares_room()
            or (bool(drain.moving) and not (step in self._had_room and self._has_room(name))),
            "BlockedByOnCompletionPod": bool(drain.waiting),
        }
        if self._is_plan and not drain.waiting:
            moves_are_weighed = policy.consolidate or policy.max_moves >= 0 or policy.min_savings > 0
            own_pods = [pod for pod in drain.moving if pod not in scene.steps.landed]
            holds["NotWorthTheMoves"] = not scene.pays_for_moves(node, len(own_pods))
            # Under the scheduler, another run may put pods on any node.
            holds["NotUnneededOtherReason"] = scene.by_scheduler or any(
                moves_are_weighed or pod in scene.steps.landed for pod in drain.moving
            )
            if group := scene.group_of.get(name):
                holds["NodeGroupMinSizeReached"] = scene.sizes.final_size(group) <= group.min_size
                holds["MinimalResourceLimitExceeded"] = scene.sizes.is_needed_for_totals(node)
            else:
                took_pods = self._is_pools_and_took_pods(name)
                holds["NotUnneededOtherReason"] |= took_pods or self._fills_a_heavier_pool(node)
                holds[NO_PLACE] |= took_pods and bool(drain.blockers)
                holds |= dict.fromkeys(self._karpenters_reasons(node), True)
        return {reason for reason, is_true in holds.items() if is_true}

    def _fills_a_heavier_pool(self, node: Node) -> bool:
        """Its going might leave its pool room for the pods of a lighter pool's new node."""
        scene, pool = self._scene, self._scene.pools.pool_of(node)
        if not (scene.policy.consolidate and pool and pool.limits):
            return False
        return any(each.weight < pool.weight and scene.growth.added_to(each) for each in scene.pools.by_name.values())

    def _shares_room(self) -> bool:
        """A drain leaves room for the displaced pods, and does not say where."""
        return not self._is_plan and bool(self._scene.steps.rules.displaced())

    def _has_room(self, name: str) -> bool:
        """Whether the node's pods are certain to find a place now. Under the scheduler, that is not judged."""
        cluster, node = self._scene.cluster, self._scene.state.nodes[name]
        moving = self._scene.steps.rules.judge(node, cluster.pods_on[name]).moving
        if self._scene.by_scheduler or len(moving) > MOST_PODS or len(cluster.nodes) > MOST_NODES:
            return False
        with cluster.devices.trial():
            pods = cluster.drain(node)
            hosts = [each for each in cluster.nodes.values() if not each.cordoned and each.name not in self._barred]
            certain = always_land(cluster, moving, hosts)
        cluster.add_node(node, pods)
        return certain
