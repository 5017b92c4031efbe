"""Random edits to a plan or a drain. Most make it illegal, and some do not."""

from collections import Counter
from copy import deepcopy
from random import Random

from .documents import Json, dig, labels_of
from .gangs import find_gangs
from .karpenter import POOL
from .pods import Pod
from .policy import Policy
from .pools import Pools
from .state import State
from .units import seconds_at

STEP_LISTS = ("repairs", "evictions", "scaleUp", "newNodes", "placements", "unschedulable", "scaleDown", "unremovable")


def step_lists(document: Json) -> list[list[Json]]:
    inner = [entry["moves"] for entry in document["scaleDown"]]
    inner += [entry.get("volumes") for entry in document.get("placements", [])]
    return [steps for steps in [*map(document.get, STEP_LISTS), document.get("preemptions"), *inner] if steps]


def drop(dice: Random, document: Json, _objects: list[Json]) -> None:
    steps = dice.choice(step_lists(document))
    steps.remove(dice.choice(steps))


def repeat(dice: Random, document: Json, _objects: list[Json]) -> None:
    steps = dice.choice(step_lists(document))
    steps.append(deepcopy(dice.choice(steps)))


def reorder(dice: Random, document: Json, _objects: list[Json]) -> None:
    for steps in step_lists(document):
        dice.shuffle(steps)


def of_kind(kind: str, objects: list[Json]) -> list[Json]:
    return [each for each in objects if each.get("kind") == kind]


def names_of(kind: str, objects: list[Json]) -> list[str]:
    return [each["metadata"]["name"] for each in of_kind(kind, objects)]


def any_node(dice: Random, document: Json, objects: list[Json]) -> str:
    return dice.choice(names_of("Node", objects) + [str(entry["name"]) for entry in document.get("newNodes", [])])


def redirect(dice: Random, document: Json, objects: list[Json]) -> None:
    step = dice.choice(
        document.get("placements", []) + [move for entry in document["scaleDown"] for move in entry["moves"]]
    )
    step["to" if "to" in step else "node"] = any_node(dice, document, objects)


def rebind(dice: Random, document: Json, objects: list[Json]) -> None:
    binding = dice.choice([each for entry in document.get("placements", []) for each in entry.get("volumes", [])])
    binding["volume"] = dice.choice([None, *names_of("PersistentVolume", objects)])


def hurry(_dice: Random, document: Json, _objects: list[Json]) -> None:
    for entry in document["scaleDown"]:
        entry["wave"] = 1


def place_the_unschedulable(dice: Random, document: Json, objects: list[Json]) -> None:
    entry = dice.choice(document.get("unschedulable", []))
    document["unschedulable"].remove(entry)
    document["placements"].append({"pod": entry["pod"], "node": any_node(dice, document, objects)})


def give_up(dice: Random, document: Json, _objects: list[Json]) -> None:
    entry = dice.choice(document.get("placements", []))
    document["placements"].remove(entry)
    document["unschedulable"].append({"pod": entry["pod"], "message": "", "groups": {}})


def remove_the_unremovable(dice: Random, document: Json, objects: list[Json]) -> None:
    remove(dice, document, objects, document["unremovable"])


def remove(dice: Random, document: Json, objects: list[Json], candidates: list[Json]) -> None:
    entry = dice.choice(candidates)
    document["unremovable"].remove(entry)
    pods = [
        each["metadata"]
        for each in objects
        if each["kind"] == "Pod" and each.get("spec", {}).get("nodeName") == entry["node"]
    ]
    moves = [
        {"pod": f"{each.get('namespace', 'default')}/{each['name']}", "to": any_node(dice, document, objects)}
        for each in pods
    ]
    document["scaleDown"].append({"node": entry["node"], "group": None, "wave": 9, "moves": moves})


def add_a_node(dice: Random, document: Json, _objects: list[Json]) -> None:
    growth = dice.choice(document.get("scaleUp", []))
    growth["to"] += 1
    like = dice.choice([entry for entry in document["newNodes"] if entry["group"] == growth["group"]])
    document["newNodes"].append(like | {"name": "extra", "upcoming": False, "nodeClaim": None})
    dice.choice(document.get("placements", []))["node"] = "extra"


def change_a_victim(dice: Random, document: Json, objects: list[Json]) -> None:
    victims = dice.choice(document.get("preemptions", []))["victims"]
    other = dice.choice([each["metadata"] for each in objects if each["kind"] == "Pod"])
    victims[dice.randrange(len(victims)) :] = dice.choice(
        [[], [f"{other.get('namespace', 'default')}/{other['name']}"]]
    )


def members_in(objects: list[Json]) -> dict[str, Pod]:
    return {pod.name: pod for pod in find_gangs(State(objects))}


def give_up_a_member(dice: Random, document: Json, objects: list[Json]) -> None:
    members = members_in(objects)
    entry = dice.choice([each for each in document.get("placements", []) if each["pod"] in members])
    document["placements"].remove(entry)
    document["unschedulable"].append({"pod": entry["pod"], "message": "gang ", "groups": {}})


def place_a_member(dice: Random, document: Json, objects: list[Json]) -> None:
    entry = dice.choice([each for each in document.get("unschedulable", []) if each["message"].startswith("gang ")])
    document["unschedulable"].remove(entry)
    document["placements"].append({"pod": entry["pod"], "node": any_node(dice, document, objects)})


def move_a_member(dice: Random, document: Json, objects: list[Json]) -> None:
    remove(dice, document, objects, [each for each in document["unremovable"] if each.get("podReason") == "GangMember"])


def preempt_a_member(dice: Random, document: Json, objects: list[Json]) -> None:
    entry = dice.choice(document.get("preemptions", []))
    victim = dice.choice([name for name, pod in members_in(objects).items() if pod.node == entry["node"]])
    entry["victims"].append(victim)
    document.get("unschedulable", []).append({"pod": victim, "message": "gang ", "groups": {}})


def crowd(dice: Random, document: Json, objects: list[Json]) -> None:
    """Sends a pod with claims where another has gone, to compete for its devices."""
    claimants = {pod.name for pod in State(objects).live_pods() if pod.needs.devices}
    steps = document.get("placements", []) + [move for entry in document["scaleDown"] for move in entry["moves"]]
    step, other = (dice.choice([each for each in steps if each["pod"] in claimants]) for _ in range(2))
    step["to" if "to" in step else "node"] = other.get("to") or other["node"]


def node_of_a_pool(dice: Random, document: Json) -> Json:
    entries: list[Json] = document.get("newNodes", [])
    return dice.choice([entry for entry in entries if entry.get("instanceType")])


def change_an_offering(dice: Random, document: Json, objects: list[Json]) -> None:
    entry, instance_type = node_of_a_pool(dice, document), dice.choice(of_kind("InstanceType", objects))
    entry.update(dice.choice(instance_type["spec"]["offerings"]), instanceType=instance_type["metadata"]["name"])


def change_a_label(dice: Random, document: Json, objects: list[Json]) -> None:
    entry, pool = node_of_a_pool(dice, document), dice.choice(of_kind("NodePool", objects))
    requirement = dice.choice(dig(pool, "spec", "template", "spec", "requirements") or [])
    entry["labels"] = dice.choice([{}, {requirement["key"]: dice.choice(requirement.get("values") or ["other"])}])


def change_a_pool(dice: Random, document: Json, objects: list[Json]) -> None:
    entry, pools = node_of_a_pool(dice, document), Pools(State(objects), Policy(seconds_at(document["now"])))
    entry["group"] = dice.choice(list(pools.by_name))
    added = Counter(each["group"] for each in document["newNodes"] if not each["upcoming"])
    sizes = {name: len(pools.machines(pool)) for name, pool in pools.by_name.items()}
    sizes |= {each["group"]: each["from"] for each in document["scaleUp"]}
    document["scaleUp"] = [{"group": name, "from": sizes[name], "to": sizes[name] + added[name]} for name in added]


def remove_as_if_empty(dice: Random, document: Json, objects: list[Json]) -> None:
    pools = {each["metadata"]["name"]: labels_of(each).get(POOL) for each in of_kind("Node", objects)}
    entry = dice.choice(
        [each for each in document["unremovable"] if pools.get(each["node"]) in names_of("NodePool", objects)]
    )
    document["unremovable"].remove(entry)
    wave = max((each["wave"] for each in document["scaleDown"]), default=1) + dice.randrange(2)
    document["scaleDown"].append({"node": entry["node"], "group": pools[entry["node"]], "wave": wave, "moves": []})


EDITS = (
    drop,
    repeat,
    reorder,
    redirect,
    redirect,
    rebind,
    hurry,
    place_the_unschedulable,
    give_up,
    remove_the_unremovable,
    add_a_node,
    change_a_victim,
)
POOL_EDITS = (change_an_offering, change_a_label, change_a_pool, remove_as_if_empty)
GANG_EDITS = (give_up_a_member, place_a_member, move_a_member, preempt_a_member)


def spoilt(document: Json, objects: list[Json], seed: str) -> Json:
    dice, edits = Random(seed), EDITS + (POOL_EDITS * 3 if of_kind("NodePool", objects) else ())
    edits += (GANG_EDITS * 2 if members_in(objects) else ()) + ((crowd,) * 4 if of_kind("DeviceClass", objects) else ())
    for edit in dice.sample(edits, len(edits)):
        copy = deepcopy(document)
        try:
            edit(dice, copy, objects)
        except IndexError:  # the document has no such step
            continue
        if copy != document:
            return copy
    return document
