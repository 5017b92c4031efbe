"""Whether the pods that a plan gives up on really have no place, and for the reasons that it gives."""

from itertools import chain

from .documents import Json
from .filters import Refusal, node_resources_fit, refusal
from .fit import diagnose
from .groups import Group
from .karpenter import NodePool, offer_of
from .nodes import Node
from .pods import Identity, Needs, Pod
from .scene import Scene
from .templates import Template

SHUT_OUT = "pod never preempts, and expendable pods hold the room that it needs"


def refusal_of_fresh_node(scene: Scene, pod: Pod, template: Template) -> Refusal | None:
    node, pods = template.instance("a fresh node")
    with scene.cluster.devices.trial():
        scene.cluster.launch(node, pods)
        refused = refusal(scene.cluster, pod, node)
    scene.cluster.remove_node(node)
    return refused


def check_group(scene: Scene, step: str, pod: Pod, group: Group, given: str | None) -> None:
    if group.name in scene.templates:
        on_its_way = scene.sizes.upcoming[group.name] < group.upcoming
        true_reasons = set() if on_its_way else scene.sizes.limits_to_growth(group)
        if refused := refusal_of_fresh_node(scene, pod, scene.templates[group.name]):
            true_reasons.add(given if given and refused.is_in_free_words else refused.reason)
        if not true_reasons and (on_its_way or not scene.policy.why_no_node_for(pod)):
            scene.verdict.refute(step, f"{pod.name} would fit a fresh node of {group.name}")
    else:
        true_reasons = {"no node template"} | (
            {"max node group size reached"} if group.size >= group.max_size else set()
        )
    if true_reasons and sorted((given or "").split(", ")) not in [sorted(each.split(", ")) for each in true_reasons]:
        scene.verdict.refute(step, f"{group.name} refuses {pod.name} with {sorted(true_reasons)}, not {given!r}")


def check_pool(scene: Scene, step: str, pod: Pod, pool: NodePool, given: str | None) -> None:
    """Its reason is in free words. The room that removals free within its limits comes too late for the pod."""
    growth = scene.growth
    claims = [claim for claim in growth.unlisted if scene.pools.pool_of(claim.model) is pool]
    fresh = growth.offers.for_one(pool, pod, scene.pools.counted(pool) + growth.added_to(pool))
    for template in chain(map(growth.templates.upcoming, claims), () if pod.daemon else fresh):
        if not refusal_of_fresh_node(scene, pod, template):
            scene.verdict.refute(step, f"{pod.name} would fit a fresh node of {offer_of(template.node)}")
            return
    if not given:
        scene.verdict.refute(step, f"it does not say why {pool.name} refuses {pod.name}")


def may_be_shut_out(scene: Scene, pod: Pod) -> bool:
    """A replay has expendable pods on no node, but the scheduler moves them only for a pod that preempts."""
    never_preempts = pod.never_preempts or bool(scene.cluster.meek_schedulers)
    others = chain(scene.state.pending, *scene.state.pods_on.values())
    return scene.by_scheduler and never_preempts and any(map(scene.policy.is_expendable, others))


def takes(scene: Scene, node: Node, pod: Pod) -> bool:
    """Under exact placement, the pods of a NodePool's new node are those that it is bought for."""
    if refusal(scene.cluster, pod, node):
        return False
    landed = [each for each, host in scene.steps.landed.items() if host is node]
    return scene.by_scheduler or not scene.growth.would_refuse(node.name, [*landed, pod])


def check_pod(scene: Scene, step: str, pod: Pod, entry: Json) -> None:
    cluster = scene.cluster
    # Most nodes are full, and that one filter is much quicker than all of them.
    roomy = (node for node in cluster.nodes.values() if not node_resources_fit(cluster, pod, node))
    if host := next((node.name for node in roomy if takes(scene, node, pod)), None):
        if not may_be_shut_out(scene, pod):
            scene.verdict.fault(step, f"{pod.name} would fit {host}")
        elif entry["message"] != SHUT_OUT:
            scene.verdict.refute(step, f"the message should be {SHUT_OUT!r}, not {entry['message']!r}")
        return
    for group in scene.groups.values():
        check_group(scene, step, pod, group, entry["groups"].get(group.name))
    for pool in scene.pools.by_name.values():
        check_pool(scene, step, pod, pool, entry["groups"].get(pool.name))
    message = diagnose(cluster, pod, cluster.nodes.values()).get("message", entry["message"])
    if entry["message"] != message:
        scene.verdict.refute(step, f"the message should be {message!r}, not {entry['message']!r}")


def check_unschedulable(scene: Scene, homeless: dict[str, Pod], short: set[Pod]) -> None:
    """`short` has the members of the gangs that are so."""
    tried: set[tuple[Identity, Needs, bool, str, str | None]] = set()  # pods alike are tried once
    for index, entry in enumerate(scene.document["unschedulable"]):
        step, pod = f"unschedulable[{index}]", homeless.get(entry["pod"])
        if pod is None or pod in scene.steps.landed:
            continue
        if scene.policy.is_expendable(pod):
            if entry["message"] != "pod is expendable":
                scene.verdict.refute(step, f"{pod.name} is expendable")
        elif pod in short:
            if not entry["message"].startswith("gang "):
                scene.verdict.refute(step, f"the message should say that the gang of {pod.name} is short")
        elif (
            alike := (pod.identity, pod.needs, pod.never_preempts, pod.scheduler, scene.policy.why_no_node_for(pod))
        ) not in tried:
            tried.add(alike)
            check_pod(scene, step, pod, entry)
