"""The input's devices, classes and claims. Nothing here changes after it is read."""

from collections import Counter, defaultdict
from collections.abc import Callable

from .device_claims import Asks, Request, parse_asks, parse_device_claim, parse_selectors
from .device_pools import DevicePool, gather_pools
from .documents import Json, dig
from .nodes import Node
from .pods import Pod
from .units import parse_time

IMPLICIT_RESOURCE = "deviceclass.resource.kubernetes.io/"


def classes_by_resource(classes: dict[str, Json]) -> dict[str, str]:
    """Of several for one extended resource, the newest serves it, and of those the first by name."""
    served = {IMPLICIT_RESOURCE + name: name for name in classes}
    for name in sorted(
        classes, key=lambda each: (-(parse_time(classes[each]["metadata"].get("creationTimestamp")) or 0), each)
    ):
        if resource := dig(classes[name], "spec", "extendedResourceName"):
            served.setdefault(resource, name)
    return served


class Inventory:
    def __init__(self, of_kind: Callable[[str], dict[str, Json]]) -> None:
        self.classes = {name: parse_selectors(obj.get("spec")) for name, obj in of_kind("DeviceClass").items()}
        self.claims = {name: parse_device_claim(obj) for name, obj in of_kind("ResourceClaim").items()}
        self.templates = {
            name: parse_asks(dig(obj, "spec", "spec")) for name, obj in of_kind("ResourceClaimTemplate").items()
        }
        self._served = classes_by_resource(of_kind("DeviceClass"))
        self._rules = list(of_kind("DeviceTaintRule").values())
        self.pools = gather_pools((obj["spec"] for _, obj in sorted(of_kind("ResourceSlice").items())), self._rules)
        self._own: dict[str | None, list[DevicePool]] = defaultdict(list)
        for pool in self.pools:
            for node in {each.get("nodeName") for each in pool.slices}:
                self._own[node].append(pool)

    def own_pools(self, node: str) -> list[DevicePool]:
        """Those with a slice that has this nodeName."""
        return self._own.get(node, [])

    def complete_pools(self, node: str) -> Counter[str]:
        """By driver."""
        return Counter(pool.driver for pool in self.own_pools(node) if pool.is_all_on(node))

    def copied_pools(self, model: str, node: str) -> list[DevicePool]:
        """What a new node gets of its model's slices."""
        copies = [
            spec | {"nodeName": node, "pool": spec["pool"] | {"name": copied_name(pool.name, node)}}
            for pool in self.own_pools(model)
            for spec in pool.slices
            if spec.get("nodeName") == model
        ]
        return gather_pools(copies, self._rules)

    def serves(self, resource: str, node: Node | None) -> bool:
        """Whether devices stand for the extended resource on this node, or with None on any that lacks it."""
        return resource in self._served and not (node and node.allocatable.get(resource))

    def asked_of(self, pod: Pod, node: Node) -> list[tuple[str, int]]:
        """Its request, but for the extended resources that devices stand for."""
        return [each for each in pod.needs.request if not self.serves(each[0], node)]

    def extended_asks(self, pod: Pod, node: Node | None) -> Asks | None:
        wanted = [(name, amount) for name, amount in pod.needs.request if amount and self.serves(name, node)]
        return Asks(tuple((Request(name, self._served[name], amount),) for name, amount in wanted)) if wanted else None


def copied_name(pool: str, node: str) -> str:
    return f"{pool}-{node}"
