"""The what-if flags, as edits to the input's objects."""

from collections.abc import Iterable
from copy import deepcopy

from .admission import admitted_pod
from .budgets import budgets_kept_up
from .documents import Json, namespace_of, read_documents, unwrap
from .evictions import would_be_replaced
from .filters import pinned_names
from .freed_claims import claims_let_go
from .matching import parse_selector_text, selects
from .new_claims import create_claim
from .nodes import Node, parse_node
from .objects import Objects
from .pods import FUTURE, Pod, parse_pod
from .policy import Policy
from .seats import check_nobody_is_left, check_seated_gangs, check_seats, pods_of, take_seat
from .state import WORKLOAD_KINDS, State, key_of
from .units import format_time
from .verdict import Verdict
from .workloads import apply_workload, scale_workload


def add(objects: Objects, manifests: list[Json], now: str) -> None:
    """Admission sees all the other objects of the manifests, wherever they stand."""
    for each in manifests:
        if each["kind"] not in ("Pod", "PersistentVolumeClaim", *WORKLOAD_KINDS):
            objects.put(deepcopy(each))
    for each in manifests:
        if each["kind"] == "PersistentVolumeClaim" and key_of(each) not in objects:
            create_claim(objects, each["metadata"], each["spec"])
        elif each["kind"] == "Pod":
            objects.put(admitted_pod(each, objects.all_of, now) | {FUTURE: True})
        elif each["kind"] in WORKLOAD_KINDS:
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


def renew_ephemeral_claims(objects: Objects, pod: Pod) -> None:
    for use in pod.needs.claims:
        if use.owner_uid is not None and (old := objects.get(("PersistentVolumeClaim", use.claim))):
            metadata = {key: old["metadata"].get(key) for key in ("name", "ownerReferences")}
            spec = {key: value for key, value in old["spec"].items() if key != "volumeName"}
            create_claim(objects, metadata | {"namespace": namespace_of(old)}, spec)


def lose(objects: Objects, selectors: tuple[str, ...]) -> list[Node]:
    nodes = map(parse_node, objects.all_of("Node"))
    lost = {
        node.name: node for node in nodes if any(selects(parse_selector_text(each), node.labels) for each in selectors)
    }
    for name in lost:
        del objects["Node", name]
    for obj in objects.all_of("Pod"):
        pod = parse_pod(obj)
        if pod.node in lost and would_be_replaced(pod) and pod.deleted is None and not pod.finished:
            del obj["spec"]["nodeName"]
            obj[FUTURE] = True
            obj.get("status", {}).update(nominatedNodeName=None, startTime=None)
            renew_ephemeral_claims(objects, pod)
        elif pod.node in lost or (pod.daemon and not pod.node and (pinned_names(pod) or {""}) <= lost.keys()):
            del objects[key_of(obj)]
    return list(lost.values())


class Supposition:
    def __init__(self, documents: Iterable[Json], policy: Policy) -> None:
        self._policy, self._now = policy, format_time(policy.now)
        self._objects = objects = Objects()
        for obj, deleted in unwrap(documents):
            objects.put(deepcopy(obj))
            if deleted:
                del objects[key_of(obj)]
        self._listed_kinds = {kind for kind, _ in objects}
        self._old_pods = {name for kind, name in objects if kind == "Pod"}
        with budgets_kept_up(objects), claims_let_go(objects):
            add(objects, [obj for path in policy.add for obj, _ in unwrap(read_documents(path))], self._now)
            for text in policy.scale:
                scale(objects, text, self._now)
            for text in policy.taint:
                taint(objects, text, self._now)
            self._lost_nodes = lose(objects, policy.lose)

    def state(self) -> State:
        return State(self._objects.values(), self._lost_nodes, self._listed_kinds)

    def seated(self, seats: list[Json], verdict: Verdict) -> State:
        before = self.state()
        pods = pods_of(before)
        known = [each for each in seats if each["pod"] in pods and each["node"] in (None, *before.nodes)]
        verdict.require_each_once("seated", (each["pod"] for each in known), (each["pod"] for each in seats))
        with claims_let_go(self._objects), budgets_kept_up(self._objects):
            for seat in known:
                take_seat(self._objects, seat, self._now)
        after = self.state()
        after.seated = [each["pod"] for each in known if each["node"]]
        check_seated_gangs(after, verdict)
        check_seats(known, before, after, self._policy, verdict)
        check_nobody_is_left(pods.keys() - self._old_pods, after, self._policy, verdict)
        return after


def supposes_anything(policy: Policy) -> bool:
    return bool(policy.add or policy.scale or policy.taint or policy.lose)


def supposed_state(documents: Iterable[Json], policy: Policy) -> State:
    return Supposition(documents, policy).state() if supposes_anything(policy) else State(documents)


def state_to_drain(documents: Iterable[Json], policy: Policy, seats: list[Json], verdict: Verdict) -> State:
    if supposes_anything(policy):
        return Supposition(documents, policy).seated(seats, verdict)
    if seats:
        verdict.refute("seated", "only a what-if seats pods")
    return State(documents)
