"""The search for devices that serve a pod's claims on one node. Its first solution counts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .cel_values import CelError
from .device_claims import Allocation, Amounts, Asks, Constraint, Request, Result
from .device_pools import Device, DeviceId, DevicePool, Reach
from .matching import tolerates_all
from .nodes import Node

MOST_DEVICES = 32  # in one claim

Holdings = Mapping[DeviceId, list[Result]]


class SearchError(Exception):
    """It ends the scheduler's attempt for the whole pod."""


class Choice(NamedTuple):
    claim: int
    request: Request
    device: Device
    share: Amounts | None


def share_of(device: Device, request: Request, taken: list[Amounts | None]) -> Amounts | None:
    """What the request takes of each capacity, beside these shares; None where the device has too little."""
    asked, used = dict(request.capacity), sum((Counter(dict(each or ())) for each in taken), Counter[str]())
    if not asked.keys() <= device.capacities.keys():
        return None
    share = []
    for name, capacity in sorted(device.capacities.items()):
        amount = capacity.share(asked.get(name)) if device.is_shareable else asked.get(name, 0)
        if amount is None or used[name] + amount > capacity.total:
            return None
        share.append((name, amount))
    return tuple(share)


def is_kept(constraint: Constraint, devices: list[Device]) -> bool:
    values = [each.attributes.get(constraint.attribute) for each in devices]
    return None not in values and len(set(values)) == (len(values) if constraint.is_distinct else min(len(values), 1))


def reach_of(device: Device, node: Node) -> Reach:
    return Reach(node=node.name) if device.binds_to_node else device.reach


class Search:
    def __init__(
        self,
        claims: list[Asks],
        node: Node,
        pools: list[DevicePool],
        classes: dict[str, tuple[str, ...]],
        held: Holdings,
    ) -> None:
        """`pools` are those in the node's reach."""
        self._claims, self._node, self._pools, self._classes, self._held = claims, node, pools, classes, held
        offered = {pool: [each for each in pool.devices if each.reach.covers(node)] for pool in pools if pool.is_usable}
        order = sorted(
            offered,
            key=lambda pool: (any(each.has_binding_conditions for each in offered[pool]), pool.driver, pool.name),
        )
        self._pool_of = {device: pool for pool in order for device in offered[pool]}
        self._requests = [(index, each) for index, claim in enumerate(claims) for each in claim.requests]
        self._chosen: list[Choice] = []

    def check(self) -> None:
        """Raises each error that can be seen without choosing a device."""
        for claim in self._claims:
            fewest = sum(min(len(self._wanted(each)) for each in alternatives) for alternatives in claim.requests)
            if fewest > MOST_DEVICES:
                raise SearchError(f"a claim asks for {fewest} devices")

    def first_solution(self) -> list[Allocation] | None:
        """An allocation for each claim."""
        self.check()
        if not self._serve(0):
            return None
        chosen = [[each for each in self._chosen if each.claim == index] for index in range(len(self._claims))]
        return [
            Allocation(
                tuple(Result(each.device.id, each.share, each.request.has_admin_access) for each in choices),
                tuple(reach_of(each.device, self._node) for each in choices),
            )
            for choices in chosen
        ]

    def _shares(self, device: Device) -> list[Amounts | None]:
        return [each.share for each in self._held.get(device.id, [])]

    def _matches(self, request: Request) -> list[Device]:
        if request.count_wanted is None and not all(pool.is_usable for pool in self._pools):
            raise SearchError("a request for all devices meets an unusable pool")
        try:
            selectors = self._classes[request.device_class] + request.selectors
            matches = [each for each in self._pool_of if each.satisfies(selectors)]
        except CelError as error:
            raise SearchError(f"a selector fails: {error}") from error
        return [each for each in matches if share_of(each, request, self._shares(each)) is not None]

    def _wanted(self, request: Request) -> range:
        matches = self._matches(request)
        return range(request.count_wanted or len(matches))

    def _serve(self, position: int) -> bool:
        """Whether the requests from this one on can be served. If so, their devices stay chosen."""
        if position == len(self._requests):
            return True
        claim, alternatives = self._requests[position]
        for request in alternatives:
            matches = self._matches(request)
            count = request.count_wanted or len(matches)
            if 0 < count <= MOST_DEVICES - sum(each.claim == claim for each in self._chosen):
                if any(self._serve(position + 1) for _ in self._selections(claim, request, matches, count)):
                    return True
        return False

    def _selections(self, claim: int, request: Request, devices: list[Device], count: int) -> Iterator[None]:
        """Chooses each set of so many devices in turn, and yields while it is chosen."""
        if count == 0:
            yield
            return
        for index, device in enumerate(devices[: max(len(devices) - count + 1, 0)]):
            if choice := self._choice(claim, request, device):
                self._chosen.append(choice)
                yield from self._selections(claim, request, devices[index + 1 :], count - 1)
                self._chosen.pop()

    def _choice(self, claim: int, request: Request, device: Device) -> Choice | None:
        earlier = [each for each in self._chosen if each.device is device]
        taken = self._shares(device) + [each.share for each in earlier]
        if request.has_admin_access:
            is_free = device.is_shareable or all(each.claim != claim for each in earlier)
        else:
            is_free = None not in taken
        share = share_of(device, request, taken)
        if not is_free or share is None or not tolerates_all(request.tolerations, device.taints):
            return None
        if device.consumes and not (device.is_shareable and taken) and not self._has_counters_for(device):
            return None
        choice = Choice(claim, request, device, share if device.is_shareable else None)
        if self._keeps_constraints(choice):
            return choice
        if request.count_wanted is None:
            raise SearchError("a request for all devices breaks a constraint")
        return None

    def _has_counters_for(self, device: Device) -> bool:
        pool, chosen = self._pool_of[device], {each.device for each in self._chosen}
        used = Counter(device.consumes)
        for each in pool.devices:
            if each in chosen or self._held.get(each.id):
                used.update(each.consumes)
        return all(amount <= pool.counters[counter] for counter, amount in used.items())

    def _keeps_constraints(self, choice: Choice) -> bool:
        choices = [each for each in [*self._chosen, choice] if each.claim == choice.claim]
        return all(
            is_kept(constraint, [each.device for each in choices if constraint.covers(each.request)])
            for constraint in self._claims[choice.claim].constraints
        )
