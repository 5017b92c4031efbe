"""Whether a plan's figures are right."""

from .scene import Scene

COST_SLACK = 1e-3  # for rounding in the output


def cost(scene: Scene, sizes: dict[str, int]) -> float | None:
    prices = [(scene.groups[name].price, size) for name, size in sizes.items() if size > 0]
    unknown = any(price is None for price, _ in prices) or all(each.price is None for each in scene.groups.values())
    return None if unknown else sum((price or 0) * size for price, size in prices)


def agree(given: float | None, right: float | None) -> bool:
    return given is right if given is None or right is None else abs(given - right) <= COST_SLACK


def check_summary(scene: Scene) -> None:
    given, state, verdict = scene.document.get("summary"), scene.state, scene.verdict
    if given is None:
        return
    before = cost(scene, {name: group.size for name, group in scene.groups.items()})
    after = cost(scene, {name: scene.sizes.final_size(group) for name, group in scene.groups.items()})
    right = {
        "nodes": len(state.nodes),
        "pods": state.pod_count,
        "pendingPods": len(state.pending),
        "costPerHourBefore": before,
        "costPerHourAfter": after,
    }
    for key, value in right.items():
        if not agree(given[key], value):
            verdict.refute("summary", f"{key} is {value}, not {given[key]}")
    floor = given.get("costPerHourFloor")
    # A size may be below the nodes in use: a starting member also stands for an upcoming node.
    pays_for_all = all(
        each.size >= len(each.members) + scene.sizes.upcoming[each.name] for each in scene.groups.values()
    )
    if pays_for_all and floor is not None and after is not None and floor > after + COST_SLACK:
        verdict.refute("summary", f"the floor of {floor} is above the plan's own cost of {after}")
    saved = verdict.removed_cost - verdict.replacement_cost
    if before and after is not None and scene.moves() and saved + COST_SLACK < before * scene.policy.min_savings / 100:
        verdict.refute("scaleDown", f"pods move to save {saved} of {before}, which is below --min-savings")
