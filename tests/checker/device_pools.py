"""The devices that ResourceSlices offer, by pool. Quantities are thousandths."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from . import cel
from .cel_values import Domains, Quantity, semver
from .documents import Json, dig
from .matching import NodeTerms, Taint, parse_node_terms, parse_taint, terms_match
from .nodes import Node
from .units import milli

Counters = dict[tuple[str, str], int]  # by set and name
Attribute = tuple[str, Any]  # its type, and its value as written


class DeviceId(NamedTuple):
    driver: str
    pool: str
    name: str


class Reach(NamedTuple):
    """The default is every node."""

    node: str | None = None
    terms: NodeTerms = None

    def covers(self, node: Node) -> bool:
        return self.node in (None, node.name) and terms_match(self.terms, node.labels, node.name)


class Capacity(NamedTuple):
    total: int
    policy: Json

    def share(self, asked: int | None) -> int | None:
        """What a request takes of a shareable device; None where the policy forbids it."""
        if asked is None:
            return milli(self.policy["default"]) if "default" in self.policy else self.total
        if values := self.policy.get("validValues"):
            return min((each for each in map(milli, values) if each >= asked), default=None)
        bounds = {key: milli(value) for key, value in (self.policy.get("validRange") or {}).items()}
        least = bounds.get("min", 0)
        rounded = max(asked, least)
        rounded += (least - rounded) % bounds.get("step", 1)
        return rounded if rounded <= bounds.get("max", rounded) else None


@dataclass(eq=False)
class Device:
    id: DeviceId
    reach: Reach
    attributes: dict[str, Attribute]  # by domain/name
    capacities: dict[str, Capacity]  # by the name as written
    consumes: Counters
    taints: list[Taint]
    is_shareable: bool
    binds_to_node: bool
    has_binding_conditions: bool
    _verdicts: dict[str, bool] = field(default_factory=dict)

    def satisfies(self, selectors: Iterable[str]) -> bool:
        """Raises CelError for the first that fails, unless an earlier one is false."""
        for each in selectors:
            if each not in self._verdicts:
                self._verdicts[each] = cel.holds(each, self._variable)
            if not self._verdicts[each]:
                return False
        return True

    @cached_property
    def _variable(self) -> Json:
        driver = self.id.driver
        values = {
            name: semver(value) if sort == "version" else value for name, (sort, value) in self.attributes.items()
        }
        totals = {qualified(name, driver): Quantity(each.total) for name, each in self.capacities.items()}
        return {
            "driver": driver,
            "allowMultipleAllocations": self.is_shareable,
            "attributes": by_domain(values),
            "capacity": by_domain(totals),
        }


@dataclass(eq=False)
class DevicePool:
    driver: str
    name: str
    slices: list[Json]  # the specs of its highest generation, by their names
    devices: list[Device]
    counters: Counters

    @property
    def is_complete(self) -> bool:
        return len(self.slices) == int(self.slices[0]["pool"].get("resourceSliceCount", 0))

    @cached_property
    def is_usable(self) -> bool:
        has_counters = all(each.consumes.keys() <= self.counters.keys() for each in self.devices)
        sets = [each["name"] for spec in self.slices for each in spec.get("sharedCounters") or []]
        names = [each.id.name for each in self.devices]
        return self.is_complete and has_counters and all(len(set(each)) == len(each) for each in (sets, names))

    def is_all_on(self, node: str) -> bool:
        return self.is_complete and all(each.get("nodeName") == node for each in self.slices)

    @cached_property
    def reaches(self) -> set[Reach]:
        return {parse_reach(each) for each in self.slices} | {each.reach for each in self.devices}


def qualified(name: str, driver: str) -> str:
    return name if "/" in name else f"{driver}/{name}"


def by_domain(values: Json) -> Domains:
    domains = Domains()
    for key, value in values.items():
        domain, _, name = key.partition("/")
        domains.setdefault(domain, {})[name] = value
    return domains


def parse_reach(holder: Json) -> Reach:
    if holder.get("nodeName"):
        return Reach(node=holder["nodeName"])
    return Reach() if holder.get("allNodes") else Reach(terms=parse_node_terms(holder.get("nodeSelector") or {}))


def parse_counters(sets: Iterable[Json], key: str) -> Counters:
    return {
        (each[key], name): milli(counter["value"])
        for each in sets
        for name, counter in (each.get("counters") or {}).items()
    }


def taints_by_rule(device: DeviceId, rules: Iterable[Json]) -> list[Json]:
    """A rule with no selector takes no device, and one with an empty selector all."""
    facts = dict(zip(("driver", "pool", "device"), device))
    return [
        rule["spec"]["taint"]
        for rule in rules
        if (selector := dig(rule, "spec", "deviceSelector")) is not None
        and all(selector.get(key) in (None, value) for key, value in facts.items())
    ]


def parse_device(obj: Json, spec: Json, rules: Iterable[Json]) -> Device:
    identity = DeviceId(spec["driver"], spec["pool"]["name"], obj["name"])
    return Device(
        id=identity,
        reach=parse_reach(obj if spec.get("perDeviceNodeSelection") else spec),
        attributes={
            qualified(name, identity.driver): typed
            for name, value in (obj.get("attributes") or {}).items()
            for typed in value.items()
        },
        capacities={
            name: Capacity(milli(each["value"]), each.get("requestPolicy") or {})
            for name, each in (obj.get("capacity") or {}).items()
        },
        consumes=parse_counters(obj.get("consumesCounters") or [], "counterSet"),
        taints=[parse_taint(each) for each in (obj.get("taints") or []) + taints_by_rule(identity, rules)],
        is_shareable=bool(obj.get("allowMultipleAllocations")),
        binds_to_node=bool(obj.get("bindsToNode")),
        has_binding_conditions=bool(obj.get("bindingConditions")),
    )


def gather_pools(slices: Iterable[Json], rules: list[Json]) -> list[DevicePool]:
    """From the specs of slices, in the order of their names, and the DeviceTaintRules."""
    grouped: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for spec in slices:
        grouped[spec["driver"], spec["pool"]["name"]].append(spec)
    pools = []
    for (driver, name), specs in sorted(grouped.items()):
        newest = max(each["pool"].get("generation", 0) for each in specs)
        current = [each for each in specs if each["pool"].get("generation", 0) == newest]
        devices = [parse_device(obj, spec, rules) for spec in current for obj in spec.get("devices") or []]
        counters = parse_counters((each for spec in current for each in spec.get("sharedCounters") or []), "name")
        pools.append(DevicePool(driver, name, current, devices, counters))
    return pools
