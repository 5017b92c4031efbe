"""Whether a plan places all of each gang's minimum, or none of it."""

from itertools import chain

from .gangs import Gang
from .matching import tolerates_all
from .pods import Pod
from .reasons import MOST_NODES, MOST_PODS, always_land
from .scene import Scene


def check_gangs(scene: Scene, homeless: dict[str, Pod]) -> set[Pod]:
    """Call it after the placements. Returns the members of the gangs that stay short."""
    on_nodes, short = set(chain(*scene.cluster.pods_on.values())), set()
    for gang in {id(each): each for each in scene.steps.rules.gangs.values()}.values():
        why = "it must share a topology domain" if gang.has_topology else gang.shortfall(on_nodes)
        if why is None:
            continue
        short.update(gang.members)
        if placed := [pod.name for pod in gang.members if pod in scene.steps.landed]:
            scene.verdict.fault(f"gang {gang.name}", f"{placed[0]} is placed, but {why}")
        elif is_sure_to_fit(scene, gang, on_nodes, [pod for pod in gang.members if pod.name in homeless]):
            scene.verdict.refute(f"gang {gang.name}", "it is left short, but the nodes have room for it")
    return short


def is_sure_to_fit(scene: Scene, gang: Gang, on_nodes: set[Pod], waiting: list[Pod]) -> bool:
    """No planner is held to find more than what any order of landings would."""
    cluster = scene.cluster
    if scene.by_scheduler or len(waiting) > MOST_PODS or len(cluster.nodes) > MOST_NODES:
        return False
    if gang.has_topology or gang.shortfall(on_nodes.union(waiting)) or any(map(scene.policy.is_expendable, waiting)):
        return False
    hosts = [node for name, node in cluster.nodes.items() if not scene.growth.adds(name)]
    return not any(pod.needs.claims for pod in waiting) and always_land(cluster, waiting, hosts)


def may_serve(scene: Scene, new_node: str, pods: list[Pod]) -> bool:
    """Whether another run of the scheduler might need this node for one of the pods, if only as a spread's domain."""
    node, _ = scene.steps.announced[new_node].template.instance(new_node)
    return any(
        pod.needs.spreads or (pod.needs.choice.allows(node) and tolerates_all(pod.needs.tolerations, node.taints))
        for pod in pods
    )
