"""Replaying a Plan."""

from collections import Counter

from .eligibility import ineligibility
from .evictions import find_evictions, would_be_replaced
from .pods import Pod
from .reasons import Reasons
from .scene import Scene
from .summary import check_summary
from .units import format_time
from .unschedulable import check_unschedulable


def evict(scene: Scene) -> list[Pod]:
    """Returns the evicted pods that need a node."""
    evictions, entries = find_evictions(scene.state, scene.policy.now), scene.document["evictions"]
    scene.verdict.require_each_once("evictions", evictions, (entry["pod"] for entry in entries))
    for index, entry in enumerate(entries):
        if eviction := evictions.get(entry["pod"]):
            right = {"node": eviction.node.name, "taint": str(eviction.taint), "at": format_time(eviction.at)}
            if not right.items() <= entry.items():
                scene.verdict.fault(f"evictions[{index}]", f"{entry['pod']} should have {right}")
    due = [eviction for eviction in evictions.values() if eviction.at <= scene.policy.now]
    for eviction in due:
        if not scene.policy.is_expendable(eviction.pod):
            scene.cluster.remove_pod(eviction.pod, eviction.node)
    return [eviction.pod for eviction in due if would_be_replaced(eviction.pod)]


def place(scene: Scene, homeless: dict[str, Pod]) -> None:
    verdict, placements, unschedulable = scene.verdict, scene.document["placements"], scene.document["unschedulable"]
    verdict.require_each_once(
        "placements and unschedulable", homeless, (entry["pod"] for entry in placements + unschedulable)
    )
    for index, entry in enumerate(placements):
        pod = homeless.get(entry["pod"])
        if pod and scene.policy.is_expendable(pod):
            verdict.fault(f"placements[{index}]", f"{pod.name} is expendable")
        elif pod and pod not in scene.steps.landed:
            scene.steps.land(f"placements[{index}]", pod, entry["node"], entry.get("volumes") or [])
    verdict.placed, verdict.unschedulable = len(placements), len(unschedulable)


def scale_down(scene: Scene) -> None:
    scene.require_each_node_once(set(scene.state.nodes))
    reasons = Reasons(scene, barred=set())
    before_moves = {name: list(pods) for name, pods in scene.cluster.pods_on.items()}
    for index, entry in enumerate(scene.document["scaleDown"]):
        step, name = f"scaleDown[{index}]", entry["node"]
        if name not in scene.state.nodes or name not in scene.cluster.nodes:
            continue
        node = scene.cluster.nodes[name]
        if (
            reason := ineligibility(node, before_moves[name], scene.policy)
            if name in scene.group_of
            else "NotAutoscaled"
        ):
            scene.verdict.fault(step, f"{name} is not eligible: {reason}")
        scene.remove(step, entry)
    reasons.check()
    if 0 <= scene.policy.max_moves < len(scene.moves()):
        scene.verdict.fault("scaleDown", f"{len(scene.moves())} pods move, past --max-moves")


def check_new_nodes_used(scene: Scene, homeless: dict[str, Pod]) -> None:
    verdict = scene.verdict
    worth_a_node = {name for name, pod in homeless.items() if not pod.daemon}
    placed_on = {entry["node"] for entry in scene.document["placements"] if entry["pod"] in worth_a_node}
    moved_to = {move["to"] for move in scene.moves()}
    spare: Counter[str] = Counter()
    for index, entry in enumerate(scene.document["newNodes"]):
        group = scene.groups.get(entry["group"])
        if group is None or entry["upcoming"] or entry["name"] in placed_on:
            continue
        if spare[group.name] < scene.sizes.spare_nodes_allowed(group):
            spare[group.name] += 1
        elif scene.policy.consolidate and entry["name"] in moved_to:
            verdict.replacement_cost += group.price or 0
        else:
            verdict.fault(f"newNodes[{index}]", f"{entry['name']} takes no pod that is worth a node")
    priced = all(scene.groups[name].price is not None for name in scene.sizes.removed)
    if priced and 0 < verdict.replacement_cost >= verdict.removed_cost:
        verdict.fault("newNodes", "the nodes added for moved pods cost no less than the nodes removed")


def replay_plan(scene: Scene) -> None:
    scene.announce_new_nodes()
    homeless = {pod.name: pod for pod in scene.state.pending + evict(scene)}
    place(scene, homeless)
    check_unschedulable(scene, homeless)
    scale_down(scene)
    check_new_nodes_used(scene, homeless)
    check_summary(scene)
