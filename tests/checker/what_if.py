"""The what-if flags, as edits to the input's objects."""

from collections.abc import Iterable
from copy import deepcopy

from .documents import Json, read_documents, unwrap
from .evictions import would_be_replaced
from .filters import pinned_names
from .matching import parse_selector_text, selects
from .nodes import Node, parse_node
from .pods import parse_pod
from .policy import Policy
from .state import WORKLOAD_KINDS, State, key_of
from .units import format_time
from .workloads import Objects, admitted, all_of, apply_workload, scale_workload


def add(objects: Objects, manifests: list[Json], now: str) -> None:
    """Admission sees all the other objects of the manifests, wherever they stand."""
    makes_pods = [each for each in manifests if each["kind"] in ("Pod", *WORKLOAD_KINDS)]
    objects.update((key_of(each), admitted(objects, each, now)) for each in manifests if each not in makes_pods)
    for each in makes_pods:
        if each["kind"] == "Pod":
            objects[key_of(each)] = admitted(objects, each, now)
        else:
            apply_workload(objects, each, now)


def scale(objects: Objects, text: str, now: str) -> None:
    target, _, replicas = text.rpartition("=")
    spelling, _, name = target.partition("/")
    kind = next(kind for kind in WORKLOAD_KINDS if kind.lower() == spelling.lower())
    scale_workload(objects, objects[kind, name], int(replicas), now)


def taint(objects: Objects, text: str, now: str) -> None:
    """As with kubectl, it replaces a taint of the same key and effect."""
    name, pair, effect = text.split(":")
    key, _, value = pair.partition("=")
    spec = objects["Node", name].setdefault("spec", {})
    others = [each for each in spec.get("taints") or [] if (each["key"], each["effect"]) != (key, effect)]
    spec["taints"] = [*others, {"key": key, "value": value, "effect": effect, "timeAdded": now}]


def lose(objects: Objects, selectors: tuple[str, ...]) -> list[Node]:
    nodes = map(parse_node, all_of(objects, "Node"))
    lost = {
        node.name: node for node in nodes if any(selects(parse_selector_text(each), node.labels) for each in selectors)
    }
    for name in lost:
        del objects["Node", name]
    for obj in all_of(objects, "Pod"):
        pod = parse_pod(obj)
        if pod.node in lost and would_be_replaced(pod) and pod.deleted is None and not pod.finished:
            del obj["spec"]["nodeName"]
            obj.get("status", {}).pop("nominatedNodeName", None)
        elif pod.node in lost or (pod.daemon and not pod.node and (pinned_names(pod) or {""}) <= lost.keys()):
            del objects[key_of(obj)]
    return list(lost.values())


def supposed_state(documents: Iterable[Json], policy: Policy) -> State:
    if not (policy.add or policy.scale or policy.taint or policy.lose):
        return State(documents)
    objects: Objects = {}
    for obj, deleted in unwrap(documents):
        objects[key_of(obj)] = deepcopy(obj)
        if deleted:
            del objects[key_of(obj)]
    listed_kinds, now = {kind for kind, _ in objects}, format_time(policy.now)
    add(objects, [obj for path in policy.add for obj, _ in unwrap(read_documents(path))], now)
    for text in policy.scale:
        scale(objects, text, now)
    for text in policy.taint:
        taint(objects, text, now)
    lost_nodes = lose(objects, policy.lose)
    return State(objects.values(), lost_nodes, listed_kinds)
