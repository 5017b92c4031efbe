"""DynamicResources. Each function returns the reason for refusing, or None."""

from .allocator import MOST_DEVICES, SearchError
from .cluster import Cluster
from .constraints import CORDON
from .device_claims import Allocation, DeviceUse
from .matching import tolerates_all
from .nodes import Node
from .pods import Pod

BINDING_SECONDS = 600
MOST_CONSUMERS = 256
CANNOT_ALLOCATE = "cannot allocate all claims"
SEARCH_FAILS = "failed to allocate devices"


def objection(cluster: Cluster, pod: Pod, use: DeviceUse) -> str | None:
    claim = cluster.devices.claim_for(pod, use)
    if claim is None:
        return f"the claim for {use.entry} is missing"
    if claim.terminating:
        return f"{claim.name} is being deleted"
    if use.template and claim.owner_uid != use.owner_uid:
        return f"{claim.name} belongs to another pod"
    return None


def unusable_claim(cluster: Cluster, pod: Pod) -> str | None:
    return next(filter(None, (objection(cluster, pod, use) for use in pod.needs.devices)), None)


def missing_class(cluster: Cluster, pod: Pod) -> str | None:
    missing = next(filter(None, map(cluster.devices.missing_class, cluster.devices.unallocated(pod, None))), None)
    return missing and "request {}: device class {} does not exist".format(*missing)


def oversized_claim(cluster: Cluster, pod: Pod) -> str | None:
    for claim in cluster.devices.unallocated(pod, None) if pod.needs.devices else ():
        if sum(min(each.count_wanted or 0 for each in request) for request in claim.asks.requests) > MOST_DEVICES:
            return f"{claim.name} asks for more than {MOST_DEVICES} devices"
    return None


def might_be_searched(cluster: Cluster, pod: Pod, node: Node) -> bool:
    """Whether the node would pass the earlier filters, were no other pod in the way."""
    taints = [*node.taints, CORDON] if node.cordoned else node.taints
    asked = cluster.devices.inventory.asked_of(pod, node)
    is_large_enough = all(amount <= node.allocatable.get(resource, 0) for resource, amount in asked)
    return is_large_enough and pod.needs.choice.allows(node) and tolerates_all(pod.needs.tolerations, taints)


def failing_search(cluster: Cluster, pod: Pod) -> str | None:
    """An error on one node refuses the pod on all."""
    nodes = (cluster.existing[name] for name in cluster.devices.nodes_with_errors(pod))
    return SEARCH_FAILS if any(might_be_searched(cluster, pod, node) for node in nodes) else None


def is_available(allocation: Allocation, node: Node, now: float) -> bool:
    timed_out = allocation.unbound_since is not None and allocation.unbound_since + BINDING_SECONDS < now
    return all(reach.covers(node) for reach in allocation.reaches) and not allocation.binding_failed and not timed_out


def dynamic_resources(cluster: Cluster, pod: Pod, node: Node) -> str | None:
    devices = cluster.devices
    for claim in devices.claims_for(pod, node):
        allocation = devices.allocation(claim.name)
        if allocation and not is_available(allocation, node, cluster.now):
            return "resourceclaim not available on the node"
        if not cluster.is_schedulers and len(devices.consumers(claim) | {pod.name}) > MOST_CONSUMERS:
            return "resourceclaim in use"
    try:
        return CANNOT_ALLOCATE if devices.choose(pod, node) is None else None
    except SearchError:
        return SEARCH_FAILS
