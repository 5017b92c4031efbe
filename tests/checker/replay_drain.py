"""Replaying a Drain."""

from .matching import parse_selector_text, selects
from .reasons import Reasons
from .scene import Scene


def named_nodes(scene: Scene) -> set[str]:
    policy, nodes = scene.policy, scene.state.nodes
    named = set(policy.node)
    if policy.selector is not None:
        selector = parse_selector_text(policy.selector)
        named |= {name for name, node in nodes.items() if selects(selector, node.labels)}
    listed = {entry["node"] for entry in scene.document["scaleDown"] + scene.document["unremovable"]}
    return named or (set(nodes) if policy.each else listed & nodes.keys())


def replay_drain(scene: Scene) -> None:
    verdict, each, named = scene.verdict, scene.policy.each, named_nodes(scene)
    scene.announce_new_nodes()
    scene.steps.finish_stages()
    scene.require_each_node_once(named)
    reasons = Reasons(scene, barred=set() if each else named)
    for index, entry in enumerate(scene.document["scaleDown"]):
        step, name = f"scaleDown[{index}]", entry["node"]
        if name not in scene.state.nodes or name not in scene.cluster.nodes:
            continue
        if each:
            pods = list(scene.cluster.pods_on[name])
            with scene.cluster.devices.trial():
                scene.remove(step, entry)
            scene.steps.undo_removal(scene.state.nodes[name], pods)
            continue
        scene.remove(step, entry)
        if hosts := sorted(named.intersection(move["to"] for move in entry["moves"])):
            verdict.fault(step, f"a pod lands on {hosts[0]}, which was named")
    reasons.check()

    for index, entry in enumerate(scene.document.get("newNodes") or []):
        if not scene.policy.replace:
            verdict.refute(f"newNodes[{index}]", "only --replace adds nodes")
        if not entry["upcoming"] and not scene.needs_for_moves(entry["name"]):
            verdict.fault(f"newNodes[{index}]", f"{entry['name']} takes no pod")
