"""What the rules need to know of ResourceClaims, and of the pods that use them. Quantities are thousandths."""

from typing import NamedTuple

from .device_pools import DeviceId, Reach
from .documents import Json, controller_of, dig, namespace_of
from .matching import Toleration, parse_node_terms, parse_toleration
from .units import milli, parse_time

Amounts = tuple[tuple[str, int], ...]


class Request(NamedTuple):
    """An exact request, or one alternative."""

    name: str  # name, or name/alternative
    device_class: str
    count_wanted: int | None  # None for `All`
    selectors: tuple[str, ...] = ()
    tolerations: tuple[Toleration, ...] = ()
    capacity: Amounts = ()
    has_admin_access: bool = False


class Constraint(NamedTuple):
    requests: tuple[str, ...]
    attribute: str
    is_distinct: bool

    def covers(self, request: Request) -> bool:
        return not self.requests or request.name in self.requests or request.name.partition("/")[0] in self.requests


class Asks(NamedTuple):
    requests: tuple[tuple[Request, ...], ...]  # the alternatives of each
    constraints: tuple[Constraint, ...] = ()


class Result(NamedTuple):
    device: DeviceId
    share: Amounts | None  # None for the whole device
    has_admin_access: bool


class Allocation(NamedTuple):
    results: tuple[Result, ...]
    reaches: tuple[Reach, ...]  # a node must be within all
    binding_failed: bool = False
    unbound_since: float | None = None  # while a binding condition is not met


class DeviceClaim(NamedTuple):
    name: str  # namespace/name
    asks: Asks
    allocation: Allocation | None = None  # as the input has it
    owner_uid: str | None = None
    terminating: bool = False
    reserved_for: frozenset[str] = frozenset()  # a pod is namespace/name, and anything else has no slash


class DeviceUse(NamedTuple):
    """An entry of a pod's spec.resourceClaims."""

    entry: str
    claim: str | None  # None until the pod's status names the claim of a template
    template: str | None
    owner_uid: str | None  # set for a template, whose claim must belong to this pod
    is_future: bool = False  # the pod does not exist yet, and will get a claim of its own


def parse_selectors(holder: Json | None) -> tuple[str, ...]:
    return tuple(each["cel"]["expression"] for each in dig(holder, "selectors") or [])


def parse_amounts(quantities: Json | None) -> Amounts:
    return tuple((name, milli(quantity)) for name, quantity in sorted((quantities or {}).items()))


def parse_request(name: str, obj: Json) -> Request:
    return Request(
        name=name,
        device_class=obj["deviceClassName"],
        count_wanted=None if obj.get("allocationMode") == "All" else obj.get("count") or 1,
        selectors=parse_selectors(obj),
        tolerations=tuple(map(parse_toleration, obj.get("tolerations") or [])),
        capacity=parse_amounts(dig(obj, "capacity", "requests")),
        has_admin_access=bool(obj.get("adminAccess")),
    )


def parse_alternatives(obj: Json) -> tuple[Request, ...]:
    listed = tuple(parse_request(f"{obj['name']}/{each['name']}", each) for each in obj.get("firstAvailable") or [])
    return listed or (parse_request(obj["name"], obj["exactly"]),)


def parse_constraint(obj: Json) -> Constraint:
    distinct = obj.get("distinctAttribute")
    return Constraint(tuple(obj.get("requests") or ()), distinct or obj["matchAttribute"], bool(distinct))


def parse_asks(spec: Json | None) -> Asks:
    requests, constraints = (dig(spec, "devices", key) or [] for key in ("requests", "constraints"))
    return Asks(tuple(map(parse_alternatives, requests)), tuple(map(parse_constraint, constraints)))


def device_of(obj: Json) -> DeviceId:
    return DeviceId(obj["driver"], obj["pool"], obj["device"])


def parse_result(obj: Json) -> Result:
    share = parse_amounts(obj.get("consumedCapacity")) if obj.get("shareID") else None
    return Result(device_of(obj), share, bool(obj.get("adminAccess")))


def parse_allocation(status: Json) -> Allocation | None:
    allocation = status.get("allocation")
    if allocation is None:
        return None
    results = dig(allocation, "devices", "results") or []
    true = {
        (device_of(device), condition["type"])
        for device in status.get("devices") or []
        for condition in device.get("conditions") or []
        if condition.get("status") == "True"
    }

    def truths(key: str) -> list[bool]:
        return [(device_of(result), name) in true for result in results for name in result.get(key) or []]

    return Allocation(
        results=tuple(map(parse_result, results)),
        reaches=(Reach(terms=parse_node_terms(allocation.get("nodeSelector"))),),
        binding_failed=any(truths("bindingFailureConditions")),
        unbound_since=None if all(truths("bindingConditions")) else parse_time(allocation.get("allocationTimestamp")),
    )


def consumer_name(consumer: Json, namespace: str) -> str:
    is_pod = consumer.get("resource") == "pods" and not consumer.get("apiGroup")
    return f"{namespace}/{consumer['name']}" if is_pod else f"{consumer.get('resource')} {consumer['name']}"


def parse_device_claim(obj: Json) -> DeviceClaim:
    namespace, status, owner = namespace_of(obj), obj.get("status") or {}, controller_of(obj)
    return DeviceClaim(
        name=f"{namespace}/{obj['metadata']['name']}",
        asks=parse_asks(obj.get("spec")),
        allocation=parse_allocation(status),
        owner_uid=owner.get("uid", "") if owner else None,
        terminating=bool(obj["metadata"].get("deletionTimestamp")),
        reserved_for=frozenset(consumer_name(each, namespace) for each in status.get("reservedFor") or []),
    )


def parse_device_uses(obj: Json, is_future: bool) -> tuple[DeviceUse, ...]:
    namespace, uid = namespace_of(obj), obj["metadata"].get("uid", "")
    made = {each["name"]: each.get("resourceClaimName") for each in dig(obj, "status", "resourceClaimStatuses") or []}
    uses = []
    for entry in dig(obj, "spec", "resourceClaims") or []:
        name, template = entry["name"], f"{namespace}/{entry.get('resourceClaimTemplateName')}"
        if entry.get("resourceClaimName"):
            uses.append(DeviceUse(name, f"{namespace}/{entry['resourceClaimName']}", None, None))
        elif name not in made:
            uses.append(DeviceUse(name, None, template, uid, is_future))
        elif made[name]:
            uses.append(DeviceUse(name, f"{namespace}/{made[name]}", template, uid, is_future))
    return tuple(uses)
