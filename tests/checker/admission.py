"""What the API server does to a new pod."""

from collections import Counter
from collections.abc import Callable, Iterable
from copy import deepcopy

from .documents import Json, dig, namespace_of
from .resources import pod_level_request, written_request
from .units import milli

Listing = Callable[[str], Iterable[Json]]  # the objects of a kind

SYSTEM_PRIORITIES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}
FAILED_NODE_TAINTS = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")


def containers_of(spec: Json) -> list[Json]:
    return [*(spec.get("initContainers") or []), *(spec.get("containers") or [])]


def give_priority(spec: Json, listing: Listing) -> None:
    classes = list(listing("PriorityClass"))
    values = SYSTEM_PRIORITIES | {each["metadata"]["name"]: each["value"] for each in classes}
    default = min((each["value"] for each in classes if each.get("globalDefault")), default=0)
    spec.setdefault("priority", values.get(spec["priorityClassName"], 0) if "priorityClassName" in spec else default)


def default_requests(namespace: str, listing: Listing) -> Json:
    defaults: Counter[str] = Counter()
    for each in listing("LimitRange"):
        for item in each["spec"]["limits"] if namespace_of(each) == namespace else ():
            amounts = (item.get("default") or {}) | (item.get("defaultRequest") or {})
            defaults |= Counter({name: milli(amount) for name, amount in amounts.items()})
    return {name: f"{amount}m" for name, amount in defaults.items()}


def apply_limit_ranges(spec: Json, namespace: str, listing: Listing) -> None:
    if defaults := default_requests(namespace, listing):
        for container in containers_of(spec):
            container.setdefault("resources", {})["requests"] = defaults | written_request(container)


def apply_runtime_class(spec: Json, listing: Listing) -> None:
    for each in listing("RuntimeClass"):
        if each["metadata"]["name"] == spec.get("runtimeClassName"):
            spec["overhead"] = dig(each, "overhead", "podFixed")
            spec["nodeSelector"] = (spec.get("nodeSelector") or {}) | (dig(each, "scheduling", "nodeSelector") or {})
            spec["tolerations"] = (spec.get("tolerations") or []) + (dig(each, "scheduling", "tolerations") or [])


def tolerate_failed_nodes(spec: Json) -> None:
    own = spec.get("tolerations") or []
    covered = {each.get("key") or "" for each in own if each.get("effect") in (None, "", "NoExecute")}
    spec["tolerations"] = own + [
        {"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for key in FAILED_NODE_TAINTS
        if not covered & {key, ""}
    ]


def with_defaults(spec: Json, namespace: str, listing: Listing) -> Json:
    """A copy of a pod's spec with all that admission adds, but for its priority."""
    spec = deepcopy(spec)
    if spec.get("resources"):  # the pod's own defaults come before those of a LimitRange
        spec["resources"]["requests"] = {name: f"{amount}m" for name, amount in pod_level_request(spec).items()}
    apply_limit_ranges(spec, namespace, listing)
    apply_runtime_class(spec, listing)
    tolerate_failed_nodes(spec)
    return spec


def admitted_pod(pod: Json, listing: Listing, now: str) -> Json:
    spec = with_defaults(pod["spec"], namespace_of(pod), listing)
    give_priority(spec, listing)
    metadata = deepcopy(pod["metadata"]) | {"creationTimestamp": now}
    return pod | {"metadata": metadata, "spec": spec, "status": {"phase": "Pending"}}
