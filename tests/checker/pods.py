"""What the rules need to know of a Pod."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .constraints import AffinityTerm, NodeChoice, Spread, parse_affinity_terms, parse_node_choice, parse_spreads
from .device_claims import DeviceUse, parse_device_uses
from .disks import Disk, parse_disks
from .documents import Json, annotations_of, controller_of, dig, labels_of, namespace_of
from .gang_names import GangName, parse_gang_name
from .matching import Toleration, parse_toleration
from .resources import effective_request, is_sidecar
from .units import parse_duration, parse_time

DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt"
AUTOSCALER = "cluster-autoscaler.kubernetes.io/"
ANY_ADDRESS = "0.0.0.0"
REFUSAL = "refusal"  # a key that only the pods of a what-if have
FUTURE = "future"  # another, for a pod that has yet to be made


class Identity(NamedTuple):
    """All that a selector can see of a pod."""

    namespace: str
    labels: frozenset[tuple[str, str]]
    terminating: bool


class HostPort(NamedTuple):
    address: str
    protocol: str
    port: int


class ClaimUse(NamedTuple):
    claim: str  # namespace/name
    owner_uid: str | None  # set for an ephemeral volume, whose claim must belong to this pod


class Needs(NamedTuple):
    """All that the filters can see of a pod, beside its identity."""

    request: tuple[tuple[str, int], ...]
    choice: NodeChoice
    tolerations: tuple[Toleration, ...]
    ports: tuple[HostPort, ...]
    claims: tuple[ClaimUse, ...]
    disks: tuple[Disk, ...]
    spreads: tuple[Spread, ...]
    affinity: tuple[AffinityTerm, ...]
    anti_affinity: tuple[AffinityTerm, ...]
    features: frozenset[str]
    devices: tuple[DeviceUse, ...]
    refusal: str | None  # why admission would not have it


class Owner(NamedTuple):
    api_group: str
    kind: str
    name: str


@dataclass(frozen=True, eq=False, slots=True)
class Pod:
    name: str  # namespace/name
    identity: Identity
    needs: Needs
    held: dict[str, int]  # what it takes from a node: the request, but for a resize under way
    node: str | None
    nominated_node: str | None
    phase: str | None
    ready: bool
    unready: bool  # Ready is False, and not just absent
    heeds_neighbours: bool  # it has a spread or a pod (anti-)affinity, be it only preferred
    gated: bool
    priority: int
    never_preempts: bool
    owner: Owner | None
    daemon: bool
    mirror: bool
    safe_to_evict: str | None
    undisrupted_until: float
    scale_up_delay: float
    scheduler: str
    local_storage: bool
    created: float | None
    started: float | None
    deleted: float | None
    grace_seconds: int
    extended_claim: str | None  # the ResourceClaim that the scheduler made for its extended resources
    gang: GangName | None

    @property
    def namespace(self) -> str:
        return self.identity.namespace

    @property
    def finished(self) -> bool:
        return self.phase in ("Succeeded", "Failed")


def parse_ports(spec: Json) -> tuple[HostPort, ...]:
    containers = [*filter(is_sidecar, spec.get("initContainers") or []), *(spec.get("containers") or [])]
    ports = []
    for container in containers:
        for port in container.get("ports") or []:
            number = port.get("hostPort") or (port.get("containerPort") if spec.get("hostNetwork") else None)
            if number:
                ports.append(HostPort(port.get("hostIP") or ANY_ADDRESS, port.get("protocol") or "TCP", number))
    return tuple(ports)


def parse_claims(obj: Json) -> tuple[ClaimUse, ...]:
    namespace, metadata = namespace_of(obj), obj["metadata"]
    uses = []
    for volume in dig(obj, "spec", "volumes") or []:
        if volume.get("persistentVolumeClaim") is not None:
            uses.append(ClaimUse(f"{namespace}/{volume['persistentVolumeClaim']['claimName']}", None))
        elif volume.get("ephemeral") is not None:
            uses.append(ClaimUse(f"{namespace}/{metadata['name']}-{volume['name']}", metadata.get("uid", "")))
    return tuple(uses)


def required_features(spec: Json) -> frozenset[str]:
    containers = (spec.get("initContainers") or []) + (spec.get("containers") or [])
    rules = [rule for container in containers for rule in container.get("restartPolicyRules") or []]
    features = set()
    if any(rule.get("action") == "RestartAllContainers" for rule in rules):
        features.add("RestartAllContainersOnContainerExits")
    if spec.get("hostNetwork") and spec.get("hostUsers") is False:
        features.add("UserNamespacesHostNetworkSupport")
    return frozenset(features)


def has_local_storage(spec: Json, annotations: dict[str, str]) -> bool:
    excused = annotations.get(AUTOSCALER + "safe-to-evict-local-volumes", "").split(",")
    return any(
        volume.get("hostPath") is not None
        or (volume.get("emptyDir") is not None and volume["emptyDir"].get("medium") != "Memory")
        for volume in spec.get("volumes") or []
        if volume.get("name") not in excused
    )


def parse_needs(obj: Json) -> Needs:
    spec, namespace, labels = obj.get("spec") or {}, namespace_of(obj), labels_of(obj)
    choice = parse_node_choice(spec)
    tolerations = tuple(parse_toleration(each) for each in spec.get("tolerations") or [])
    return Needs(
        request=tuple(effective_request(spec, {}).items()),
        choice=choice,
        tolerations=tolerations,
        ports=parse_ports(spec),
        claims=parse_claims(obj),
        disks=tuple(disk for volume in spec.get("volumes") or [] for disk in parse_disks(volume)),
        spreads=parse_spreads(spec, namespace, labels, choice, tolerations),
        affinity=parse_affinity_terms(spec, "podAffinity", namespace, labels),
        anti_affinity=parse_affinity_terms(spec, "podAntiAffinity", namespace, labels),
        features=required_features(spec),
        devices=parse_device_uses(obj, FUTURE in obj),
        refusal=obj.get(REFUSAL),
    )


def heeds_neighbours(spec: Json) -> bool:
    affinities = (dig(spec, "affinity", field) or {} for field in ("podAffinity", "podAntiAffinity"))
    return bool(spec.get("topologySpreadConstraints")) or any(any(each.values()) for each in affinities)


def parse_owner(obj: Json) -> Owner | None:
    reference = controller_of(obj)
    if reference is None:
        return None
    return Owner(reference.get("apiVersion", "").rpartition("/")[0], reference["kind"], reference["name"])


def true_condition(status: Json, name: str) -> Json | None:
    conditions = status.get("conditions") or []
    return next((each for each in conditions if (each["type"], each.get("status")) == (name, "True")), None)


def duration_in(annotation: str | None) -> float:
    """0 for what is no positive duration."""
    try:
        return max(parse_duration(annotation or "0s"), 0)
    except ValueError:
        return 0


def undisrupted_until(annotation: str | None, start: float | None) -> float:
    duration = math.inf if annotation == "true" else duration_in(annotation)
    if not duration:
        return -math.inf
    return math.inf if start is None else start + duration


def parse_pod(obj: Json) -> Pod:
    metadata, spec, status = obj["metadata"], obj.get("spec") or {}, obj.get("status") or {}
    annotations, owner = annotations_of(obj), parse_owner(obj)
    created, deleted = parse_time(metadata.get("creationTimestamp")), parse_time(metadata.get("deletionTimestamp"))
    grace = spec.get("terminationGracePeriodSeconds")
    extended_claim = dig(status, "extendedResourceClaimStatus", "resourceClaimName")
    return Pod(
        name=f"{namespace_of(obj)}/{metadata['name']}",
        identity=Identity(namespace_of(obj), frozenset(labels_of(obj).items()), deleted is not None),
        needs=parse_needs(obj),
        held=effective_request(spec, status),
        node=spec.get("nodeName") or None,
        nominated_node=status.get("nominatedNodeName") or None,
        phase=status.get("phase"),
        ready=true_condition(status, "Ready") is not None,
        unready=any(
            (each["type"], each.get("status")) == ("Ready", "False") for each in status.get("conditions") or []
        ),
        heeds_neighbours=heeds_neighbours(spec),
        gated=bool(spec.get("schedulingGates")),
        priority=spec.get("priority") or 0,
        never_preempts=spec.get("preemptionPolicy") == "Never",
        owner=owner,
        daemon=bool(owner and owner.kind == "DaemonSet") or annotations.get(AUTOSCALER + "daemonset-pod") == "true",
        mirror="kubernetes.io/config.mirror" in annotations,
        safe_to_evict="false"
        if annotations.get(DO_NOT_DISRUPT) == "true"
        else annotations.get(AUTOSCALER + "safe-to-evict"),
        undisrupted_until=undisrupted_until(annotations.get(DO_NOT_DISRUPT), parse_time(status.get("startTime"))),
        scale_up_delay=duration_in(annotations.get(AUTOSCALER + "pod-scale-up-delay")),
        scheduler=spec.get("schedulerName") or "default-scheduler",
        local_storage=has_local_storage(spec, annotations),
        created=created,
        started=parse_time(status.get("startTime") or dig(true_condition(status, "PodScheduled"), "lastTransitionTime"))
        or created,
        deleted=deleted,
        grace_seconds=30 if grace is None else grace,
        extended_claim=extended_claim and f"{namespace_of(obj)}/{extended_claim}",
        gang=parse_gang_name(obj),
    )
