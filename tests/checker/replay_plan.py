"""Replaying a Plan."""

from collections import Counter

from .drain import is_long_terminating
from .eligibility import ineligibility
from .evictions import find_evictions, would_be_replaced
from .gang_checks import check_gangs, may_serve
from .pods import Pod
from .pool_removal import reasons_to_stay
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
            scene.cluster.evict(eviction.pod, eviction.node)
    return [eviction.pod for eviction in due if would_be_replaced(eviction.pod)]


def let_go(scene: Scene) -> list[Pod]:
    """Takes off the displaced pods, which it returns, and the replaced ones that are about to end."""
    rules, cluster, now = scene.steps.rules, scene.cluster, scene.policy.now
    displaced, gone = set(rules.displaced()), []
    for node in scene.state.nodes.values():
        for pod in list(cluster.pods_on[node.name]) if displaced or rules.replaced else []:
            ends = pod in rules.replaced and not is_long_terminating(pod, now) and not node.is_unreachable()
            if ends or pod in displaced:
                cluster.evict(pod, node)
                gone.append(pod)
    return [pod for pod in gone if pod in displaced]


def place(scene: Scene, homeless: dict[str, Pod]) -> None:
    """The victims of preemptions join `homeless`."""
    verdict, placements, unschedulable = scene.verdict, scene.document["placements"], scene.document["unschedulable"]
    waiting = dict(homeless)
    for index, entry in enumerate(placements):
        step, pod = f"placements[{index}]", waiting.pop(entry["pod"], None)
        if pod is None:
            verdict.fault(step, f"{entry['pod']} needs no node at this point")
        elif scene.policy.is_expendable(pod):
            verdict.fault(step, f"{pod.name} is expendable")
        else:
            victims = scene.steps.land(step, pod, entry["node"], entry.get("volumes") or [])
            waiting |= victims
            homeless |= victims
    verdict.require_each_once("unschedulable", waiting, (entry["pod"] for entry in unschedulable))
    verdict.placed, verdict.unschedulable = len(placements), len(unschedulable)


def scale_down(scene: Scene) -> None:
    scene.require_each_node_once(set(scene.state.nodes))
    reasons = Reasons(scene, barred=set())
    members = scene.group_of.keys() & (entry["node"] for entry in scene.document["scaleDown"])
    before_moves = {name: ineligibility(scene.state.nodes[name], scene.cluster, scene.policy) for name in members}
    for index, entry in enumerate(scene.document["scaleDown"]):
        step, name = f"scaleDown[{index}]", entry["node"]
        if name not in scene.state.nodes or name not in scene.cluster.nodes:
            continue
        node = scene.cluster.nodes[name]
        if name in scene.group_of:
            reason = before_moves[name]
        else:
            reason = ", ".join(reasons_to_stay(node, scene.cluster.pods_on[name], scene.pools, scene.policy))
        if reason:
            scene.verdict.fault(step, f"{name} is not eligible: {reason}")
        moving = scene.steps.rules.judge(node, scene.cluster.pods_on[name]).moving
        if scene.pays_for_moves(node, len(moving)) is False:
            scene.verdict.refute(step, f"{name} does not pay for its {len(moving)} moves within a day")
        scene.remove(step, entry)
    reasons.check()
    if 0 <= scene.policy.max_moves < scene.steps.moved:
        scene.verdict.fault("scaleDown", f"{scene.steps.moved} pods move, past --max-moves")


def is_worth(pod: Pod, new_node: str, scene: Scene) -> bool:
    """Karpenter reads none of Cluster Autoscaler's flags and annotations."""
    return not (pod.daemon if scene.growth.adds(new_node) else scene.policy.why_no_node_for(pod))


def check_new_nodes_used(scene: Scene, homeless: dict[str, Pod]) -> None:
    verdict = scene.verdict
    placed_on = {
        entry["node"]
        for entry in scene.document["placements"]
        if entry["pod"] in homeless and is_worth(homeless[entry["pod"]], entry["node"], scene)
    }
    # Another run of the scheduler may need room that the listed one leaves empty.
    is_margin = scene.by_scheduler and bool(scene.document["placements"])
    spare: Counter[str] = Counter()
    for index, entry in enumerate(scene.document["newNodes"]):
        group = scene.groups.get(entry["group"])
        if entry["name"] not in scene.steps.announced or entry["upcoming"] or entry["name"] in placed_on or is_margin:
            continue
        if group and spare[group.name] < scene.sizes.spare_nodes_allowed(group):
            spare[group.name] += 1
        elif scene.policy.consolidate and scene.needs_for_moves(entry["name"]):
            verdict.replacement_cost += scene.price_of_new(entry) or 0
        else:
            verdict.fault(f"newNodes[{index}]", f"{entry['name']} takes no pod that is worth a node")
    priced = all(
        scene.price_of(node) is not None for node in scene.state.nodes.values() if node.name not in scene.cluster.nodes
    )
    if priced and 0 < verdict.replacement_cost >= verdict.removed_cost:
        verdict.fault("newNodes", "the nodes added for moved pods cost no less than the nodes removed")


def check_margin(scene: Scene, homeless: dict[str, Pod], short: set[Pod]) -> None:
    """Under the scheduler a new node may be empty, but not because its gang has been given up."""
    if not short or not scene.by_scheduler or scene.document["scaleDown"]:
        return
    others = [pod for pod in homeless.values() if pod not in short]
    for index, entry in enumerate(scene.document["newNodes"]):
        name, group = entry["name"], scene.groups.get(entry["group"])
        is_excused = entry["upcoming"] or (group and scene.sizes.spare_nodes_allowed(group))
        if name in scene.steps.announced and not is_excused and not may_serve(scene, name, others):
            scene.verdict.refute(f"newNodes[{index}]", f"{name} suits no pod but those of a gang that is short")


def replay_plan(scene: Scene) -> None:
    scene.announce_new_nodes()
    homeless = {pod.name: pod for pod in scene.state.pending + evict(scene) + let_go(scene)}
    place(scene, homeless)
    scene.steps.finish_stages()
    short = check_gangs(scene, homeless)
    check_unschedulable(scene, homeless, short)
    scale_down(scene)
    check_new_nodes_used(scene, homeless)
    check_margin(scene, homeless, short)
    check_summary(scene)
