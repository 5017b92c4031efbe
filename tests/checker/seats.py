"""A Drain's `seated`. The order of its landings is not known, so it is checked by what holds in any order."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from . import filters
from .cluster import Cluster
from .documents import Json, annotations_of
from .evictions import find_evictions
from .gangs import find_gangs
from .objects import Objects
from .pods import Pod, parse_pod
from .policy import Policy
from .pools import Pools
from .state import State
from .verdict import Verdict

LASTING_FILTERS = (
    filters.node_unschedulable,
    filters.taint_toleration,
    filters.node_affinity,
    filters.node_declared_features,
)


def hold_claims(objects: Objects, pod: Pod, node: str) -> None:
    for use in pod.needs.claims:
        claim = objects.get(("PersistentVolumeClaim", use.claim))
        if claim and not claim["spec"].get("volumeName"):
            claim["metadata"]["annotations"] = annotations_of(claim) | {"volume.kubernetes.io/selected-node": node}


def take_seat(objects: Objects, seat: Json, now: str) -> None:
    obj = objects["Pod", seat["pod"]]
    status = obj.setdefault("status", {})
    others = [each for each in status.get("conditions") or [] if each["type"] not in ("Ready", "PodScheduled")]
    gained = [{"type": name, "status": "True", "lastTransitionTime": now} for name in ("Ready", "PodScheduled")]
    obj["spec"]["nodeName"] = seat["node"]
    status.update(phase="Running" if seat["node"] else "Pending", nominatedNodeName=None)
    status.update(conditions=others + gained if seat["node"] else others, startTime=status.get("startTime") and now)
    if seat["node"]:
        hold_claims(objects, parse_pod(obj), seat["node"])


def pods_of(state: State) -> dict[str, Pod]:
    return {pod.name: pod for pod in chain(state.pending, *state.pods_on.values())}


def least_taken(pod: Pod, asks: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Of a node's seated pods, the last to land needed what it asks, and the others what they hold."""
    return {resource: min(amount, pod.held.get(resource, 0)) for resource, amount in asks}


def check_room(pod: Pod, after: State, seated: set[str], verdict: Verdict) -> None:
    """A terminating pod may have been preempted, or have ended."""
    node = after.nodes[str(pod.node)]
    others = [each for each in after.pods_on[node.name] if each is not pod and each.node and each.deleted is None]
    used = Counter(pods=len(others))
    for each in others:
        used.update(least_taken(each, each.needs.request) if each.name in seated else each.held)
    for resource, amount in [*least_taken(pod, after.inventory.asked_of(pod, node)).items(), ("pods", 1)]:
        if amount and amount + used[resource] > node.allocatable.get(resource, 0):
            if not resource.startswith(filters.TPU_PREFIX):
                verdict.refute("seated", f"{node.name} has too little {resource} for {pod.name}")
    if any(filters.ports_clash(one, two) for one in pod.needs.ports for each in others for two in each.needs.ports):
        verdict.refute("seated", f"a port of {pod.name} is taken on {node.name}")


def check_seats(seats: list[Json], before: State, after: State, policy: Policy, verdict: Verdict) -> None:
    """`before` is the state after the what-if, and `after` has the seats taken as well."""
    then, now, cluster = pods_of(before), pods_of(after), Cluster(after, None, policy.now)
    due = {name for name, each in find_evictions(before, policy.now).items() if each.at <= policy.now}
    highest = max((then[seat["pod"]].priority for seat in seats if seat["node"]), default=None)
    for seat in seats:
        old, pod = then[seat["pod"]], now.get(seat["pod"])
        home = before.nodes.get(old.node or "")
        if home and (old.deleted is not None or home.is_unreachable()):
            verdict.refute("seated", f"{old.name} cannot be taken to have left {home.name}")
        elif home and not (old.name in due or home.is_being_deleted(policy.now)):
            if highest is None or highest <= old.priority:
                verdict.refute("seated", f"nothing takes {old.name} off {home.name}")
        if pod and pod.node:
            check_room(pod, after, {each["pod"] for each in seats}, verdict)
            for reason in filter(None, (each(cluster, pod, after.nodes[pod.node]) for each in LASTING_FILTERS)):
                verdict.refute("seated", f"{pod.name} does not fit {pod.node}: {reason}")


def check_seated_gangs(after: State, verdict: Verdict) -> None:
    on_nodes = set(chain(*after.pods_on.values()))
    for pod, gang in find_gangs(after).items():
        if pod.name in after.seated and (why := gang.shortfall(on_nodes)):
            verdict.refute("seated", f"{pod.name} of the gang {gang.name} has a seat, but {why}")


def check_nobody_is_left(new: set[str], after: State, policy: Policy, verdict: Verdict) -> None:
    """Else the drain could give away the room of a pod that the what-if has made."""
    cluster, pools = Cluster(after, None, policy.now), Pools(after, policy)
    cluster.closed = pools.starting_nodes() | {name for name, claim in pools.claim_of.items() if claim.is_being_deleted}
    cluster.closed |= {name for name, node in after.nodes.items() if node.is_being_deleted(policy.now)}
    gangs = find_gangs(after)
    for pod in (each for each in after.pending if each.name in new and not each.needs.claims and each not in gangs):
        if hosts := [name for name, node in after.nodes.items() if not filters.refusal(cluster, pod, node)]:
            verdict.refute("seated", f"{pod.name} is missing, though it fits {hosts[0]}")
