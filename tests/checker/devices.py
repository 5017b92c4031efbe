"""Which claims hold which devices, as a replay changes it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from itertools import chain
from typing import NamedTuple

from .allocator import Search, SearchError
from .device_claims import Allocation, Asks, DeviceClaim, DeviceUse, Result
from .device_pools import DeviceId, DevicePool, Reach
from .inventory import copied_name
from .nodes import Node
from .pods import Pod
from .policy import Policy
from .state import State

EXTENDED = "extended resources"  # in place of the name of an entry


class Ledger(NamedTuple):
    """Its values are replaced and never changed, so a shallow copy keeps it."""

    allocations: dict[str, Allocation]  # by claim
    held: dict[DeviceId, list[Result]]
    users: dict[str, frozenset[Pod]]  # by claim: the pods on nodes
    claims_of: dict[Pod, list[str]]
    lasting: set[str]
    preempted: Counter[Pod]  # how often


def claims_in_use(pod: Pod) -> list[str]:
    """Those of the input that a pod on a node has."""
    named = [use.claim for use in pod.needs.devices if not use.is_future]
    return list(dict.fromkeys(filter(None, [*named, pod.extended_claim])))


def claims_reserved_for_others(state: State) -> set[str]:
    """For anything but pods that are on nodes and use them."""
    users = {(claim, pod.name) for pod in chain(*state.pods_on.values()) for claim in claims_in_use(pod)}
    claims = state.inventory.claims.values()
    return {claim.name for claim in claims if any((claim.name, each) not in users for each in claim.reserved_for)}


def lasting_claims(state: State, policy: Policy | None) -> set[str]:
    """Those that keep their devices whichever pods leave."""
    pods = chain(*state.pods_on.values())
    staying = [pod for pod in pods if pod.daemon or pod.mirror or (policy and policy.is_expendable(pod))]
    return claims_reserved_for_others(state).union(*map(claims_in_use, staying))


class Devices:
    def __init__(self, state: State, policy: Policy | None) -> None:
        self.inventory, self._nodes = state.inventory, state.nodes
        self._ledger = Ledger({}, {}, {}, {}, lasting_claims(state, policy), Counter())
        self._errors: dict[tuple[Asks, ...], set[str]] = {}
        self._copies: dict[str, list[DevicePool]] = {}  # by new node
        self._pools_at: dict[str | None, list[DevicePool]] = defaultdict(list)  # None has those that name no node
        for pool in self.inventory.pools:
            for name in {reach.node for reach in pool.reaches}:
                self._pools_at[name].append(pool)
        for claim in self.inventory.claims.values():
            if claim.allocation:
                self._hold(claim.name, claim.allocation)
        for pod in chain(*state.pods_on.values()):
            self._join(pod, claims_in_use(pod))

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Takes back whatever is allocated or released within."""
        kept, self._ledger = self._ledger, Ledger._make(map(copy, self._ledger))
        yield
        self._ledger = kept

    def allocation(self, claim: str) -> Allocation | None:
        return self._ledger.allocations.get(claim)

    def consumers(self, claim: DeviceClaim) -> set[str]:
        """What its reservedFor would be."""
        pods = {pod.name for pod in self._ledger.users.get(claim.name, ())}
        return pods | claim.reserved_for if claim.name in self._ledger.lasting else pods

    def held_by(self, pods: Iterable[Pod]) -> set[DeviceId]:
        allocations = [self.allocation(claim) for pod in pods for claim in self._ledger.claims_of.get(pod, [])]
        results = [result for each in allocations if each for result in each.results]
        return {each.device for each in results if not each.has_admin_access}

    def claim_for(self, pod: Pod, use: DeviceUse) -> DeviceClaim | None:
        """What a pod that lands will have."""
        claim = self.inventory.claims.get(use.claim or "")
        if use.template is None or not self._gets_new_claim(pod, use, claim):
            return claim
        asks = claim.asks if claim else self.inventory.templates.get(use.template)
        return asks and DeviceClaim(self._new_name(pod, use.entry), asks, owner_uid=use.owner_uid)

    def claims_for(self, pod: Pod, node: Node | None) -> list[DeviceClaim]:
        """Each once, and last the one for its extended resources on this node."""
        claims = [self.claim_for(pod, use) for use in pod.needs.devices]
        extended = self.inventory.extended_asks(pod, node)
        return list(
            dict.fromkeys(filter(None, [*claims, extended and DeviceClaim(self._new_name(pod, EXTENDED), extended)]))
        )

    def unallocated(self, pod: Pod, node: Node | None) -> list[DeviceClaim]:
        return [claim for claim in self.claims_for(pod, node) if not self.allocation(claim.name)]

    def choose(self, pod: Pod, node: Node) -> dict[str, Allocation] | None:
        """For each of its unallocated claims; None where they cannot all be served. Raises SearchError."""
        claims = self.unallocated(pod, node)
        solution = self._search([claim.asks for claim in claims], node).first_solution() if claims else []
        return None if solution is None else {claim.name: each for claim, each in zip(claims, solution)}

    def nodes_with_errors(self, pod: Pod) -> set[str]:
        """The nodes of the input on which its search could meet one."""
        asks = tuple(claim.asks for claim in self.unallocated(pod, None))
        if asks and asks not in self._errors:
            self._errors[asks] = {name for name, node in self._nodes.items() if self._meets_error(pod, node)}
        return self._errors.get(asks, set())

    def missing_class(self, claim: DeviceClaim) -> tuple[str, str] | None:
        """The first request that names one, and the class."""
        named = ((each.name, each.device_class) for each in chain(*claim.asks.requests))
        return next((each for each in named if each[1] not in self.inventory.classes), None)

    def allocate(self, pod: Pod, node: Node) -> None:
        """For a pod that lands. Where it does not fit, its claims stay as they are."""
        if not any(map(self.missing_class, self.unallocated(pod, node))):
            with suppress(SearchError):
                for claim, allocation in (self.choose(pod, node) or {}).items():
                    self._hold(claim, allocation)
        claims = [claim.name for claim in self.claims_for(pod, node)]
        self._ledger.lasting.update(claims if pod.daemon or pod.mirror else [])
        self._join(pod, claims)

    def release(self, pod: Pod) -> None:
        """For a pod that has left its node."""
        users = self._ledger.users
        for claim in self._ledger.claims_of.pop(pod, []):
            users[claim] -= {pod}
            if not users[claim] and claim not in self._ledger.lasting:
                self._free(claim)

    def abandon(self, victim: Pod) -> None:
        """Preemption frees no device."""
        self._ledger.lasting.update(self._ledger.claims_of.get(victim, []))
        self._ledger.preempted[victim] += 1
        self.release(victim)

    def equip(self, node: Node, pods: list[Pod]) -> None:
        """Gives a new node its model's devices, and its pods their claims."""
        self._copies[node.name] = self.inventory.copied_pools(node.device_model, node.name)
        for pod in pods:
            models = {use.entry: use.claim for use in pod.needs.devices if use.template} | {
                EXTENDED: pod.extended_claim
            }
            for entry, name in models.items():
                model = self.inventory.claims.get(name or "")
                if model and model.allocation:
                    self._hold(self._new_name(pod, entry), self._copied(model.allocation, node))
        for pod in pods:
            self.allocate(pod, node)

    def _gets_new_claim(self, pod: Pod, use: DeviceUse, claim: DeviceClaim | None) -> bool:
        """A pod that leaves a node stands for its replacement, which the state of the old claim does not hinder."""
        is_unusable = claim is not None and (claim.terminating or claim.owner_uid != use.owner_uid)
        is_replaced = pod.deleted is not None or pod in self._ledger.preempted or bool(pod.node and is_unusable)
        return use.is_future or is_replaced

    def _new_name(self, pod: Pod, entry: str) -> str:
        return f"{pod.name} {entry} {self._ledger.preempted[pod]}"

    def _copied(self, model: Allocation, node: Node) -> Allocation:
        """What it takes from a pool that nodes share is not counted again."""
        results = (
            each._replace(device=each.device._replace(pool=copied_name(each.device.pool, node.name)))
            for each in model.results
        )
        own = {device.id for pool in self._copies[node.name] for device in pool.devices}
        return Allocation(tuple(each for each in results if each.device in own), (Reach(node=node.name),))

    def _search(self, claims: list[Asks], node: Node) -> Search:
        near = dict.fromkeys(self._copies.get(node.name, []) + self._pools_at[node.name] + self._pools_at[None])
        pools = [pool for pool in near if any(reach.covers(node) for reach in pool.reaches)]
        return Search(claims, node, pools, self.inventory.classes, self._ledger.held)

    def _meets_error(self, pod: Pod, node: Node) -> bool:
        claims = [claim.asks for claim in self.unallocated(pod, node)]
        search = self._search(claims, node)
        try:
            search.check()
            if any(each.constraints and not all(one.count_wanted for one in chain(*each.requests)) for each in claims):
                search.first_solution()
        except SearchError:
            return True
        return False

    def _join(self, pod: Pod, claims: list[str]) -> None:
        if claims:
            self._ledger.claims_of[pod] = claims
        for claim in claims:
            self._ledger.users[claim] = self._ledger.users.get(claim, frozenset()) | {pod}

    def _hold(self, claim: str, allocation: Allocation) -> None:
        self._ledger.allocations[claim] = allocation
        for result in (each for each in allocation.results if not each.has_admin_access):
            self._ledger.held[result.device] = [*self._ledger.held.get(result.device, []), result]

    def _free(self, claim: str) -> None:
        allocation, held = self._ledger.allocations.pop(claim, None), self._ledger.held
        for result in allocation.results if allocation else ():
            held[result.device] = [each for each in held.get(result.device, []) if each is not result]
