"""Gangs: pods of which a minimum must be on nodes, or no more may be placed."""

from collections import Counter, defaultdict
from collections.abc import Container
from typing import NamedTuple

from .documents import Json, dig
from .gang_names import KUBERNETES, PROVISIONING, GangName
from .pods import Pod
from .resources import in_scheduler_units, thousandths
from .state import State

ATOMIC_CLASSES = (
    "best-effort-atomic-scale-up.autoscaling.x-k8s.io",
    "atomic-scale-up.kubernetes.io",
    "queued-provisioning.gke.io",
)


class Gang(NamedTuple):
    name: str
    members: list[Pod]
    minimum: int
    min_resources: dict[str, int]
    has_topology: bool

    def shortfall(self, on_nodes: Container[Pod]) -> str | None:
        """Why these pods are not enough."""
        seated = [pod for pod in self.members if pod in on_nodes]
        if len(seated) < self.minimum:
            return f"{len(seated)} of its pods are on nodes, and it needs {self.minimum}"
        asked = sum((Counter(dict(pod.needs.request)) for pod in seated), Counter[str]())
        lacking = [resource for resource, amount in self.min_resources.items() if asked[resource] < amount]
        if lacking and len(seated) < len(self.members):
            return f"its pods on nodes ask for less {lacking[0]} than its minResources"
        return None


def is_atomic(request: Json) -> bool:
    return dig(request, "spec", "provisioningClassName") in ATOMIC_CLASSES


def stated_minimum(kind: str, obj: Json) -> int:
    if kind == PROVISIONING:
        return sum(each["count"] for each in dig(obj, "spec", "podSets") or []) if is_atomic(obj) else 0
    path = ("schedulingPolicy", "gang", "minCount") if kind == KUBERNETES else ("minMember",)
    return dig(obj, "spec", *path) or 0


def has_topology(spec: Json) -> bool:
    networks = [each.get("networkTopology") for each in [spec, *(spec.get("subGroupPolicy") or [])]]
    is_hard = any(each is not None and each.get("mode") != "soft" for each in networks)
    return is_hard or bool(dig(spec, "schedulingConstraints", "topology") or spec.get("parentCompositePodGroupName"))


def min_resources(spec: Json) -> dict[str, int]:
    """They may be written as a quota's are, of which only requests count."""
    written = in_scheduler_units(thousandths(spec.get("minResources")))
    asked = (name for name in written if name != "pods" and not name.startswith(("count/", "limits.")))
    return {name.removeprefix("requests."): written[name] for name in asked}


def gang_of(name: GangName, members: list[Pod], state: State) -> Gang | None:
    obj = state.of_kind(name.kind).get(name.name)
    spec, minimum = dig(obj, "spec") or {}, stated_minimum(name.kind, obj or {})
    if obj is None or any((spec.get("minTaskMember") or {}).values()) or spec.get("subGroupPolicy"):
        minimum = max(minimum, len(members))
    if minimum <= 1:
        return None
    return Gang(name.name, members, minimum, min_resources(spec), has_topology(spec))


def find_gangs(state: State) -> dict[Pod, Gang]:
    """By member."""
    members: dict[GangName, list[Pod]] = defaultdict(list)
    for pod in state.live_pods():
        if pod.gang and pod.deleted is None:
            members[pod.gang].append(pod)
    gangs = filter(None, (gang_of(name, pods, state) for name, pods in sorted(members.items())))
    return {pod: gang for gang in gangs for pod in gang.members}
