"""Checks on the nodes that a document has its NodePools add."""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from .cluster import Cluster
from .documents import Json
from .karpenter import NodePool, Offer, offer_in, offer_of
from .matching import selects
from .nodes import Node
from .pods import Pod
from .policy import Policy
from .pool_labels import is_refused, labels_for, open_keys
from .pool_offers import Offers, passed_limits
from .pool_templates import PoolTemplates
from .pools import Pools
from .state import State
from .templates import Template
from .verdict import Verdict


class Addition(NamedTuple):
    step: str
    name: str
    pool: NodePool
    template: Template


def causes_among(pods: list[Pod]) -> list[Pod]:
    """No node is bought for a pod with claims, but it may land beside others."""
    return [pod for pod in pods if not pod.needs.devices] or pods


class Growth:
    def __init__(self, document: Json, state: State, policy: Policy, pools: Pools, verdict: Verdict) -> None:
        self._state, self._pools, self._verdict = state, pools, verdict
        self.templates = PoolTemplates(state, pools)
        self.unlisted = pools.in_flight()
        self.upcoming: set[str] = set()
        self._additions: list[Addition] = []
        freed = {entry["node"] for entry in document["scaleDown"] if policy.consolidate}
        self.offers = Offers(state, policy, pools, self.templates, freed)

    def announce(self, step: str, entry: Json) -> Template | None:
        """For an entry of `newNodes` whose group is a pool."""
        offer, pools = offer_in(entry), self._pools
        if entry.get("pricePerHour") != pools.price(offer):
            self._verdict.refute(step, f"{offer} costs {pools.price(offer)}, not {entry.get('pricePerHour')}")
        return self._claimed(step, entry, offer) if entry["upcoming"] else self._added(step, entry, offer)

    def adds(self, name: str) -> bool:
        return any(each.name == name for each in self._additions)

    def would_refuse(self, name: str, pods: list[Pod]) -> bool:
        """Whether this is an added node that Karpenter would not buy for all these pods together."""
        pools, pods = [each.pool for each in self._additions if each.name == name], causes_among(pods)
        return any(
            any(is_refused(pod, self._pools) for pod in pods) or self.offers.too_narrow(pool, pods) for pool in pools
        )

    def added_to(self, pool: NodePool) -> list[Node]:
        return [each.template.node for each in self._additions if each.pool is pool]

    def at_the_end(self, pool: NodePool) -> list[Node]:
        """What counts toward its limits."""
        return self.offers.counted(pool) + self.added_to(pool)

    def check_sizes(self, scale_up: list[Json]) -> None:
        for index, entry in enumerate(scale_up):
            pool = self._pools.by_name.get(entry["group"])
            if pool and entry["from"] != (size := len(self._pools.machines(pool))):
                self._verdict.fault(f"scaleUp[{index}]", f"from is {entry['from']}, but {pool.name} has {size} nodes")

    def check(self, landed: dict[Pod, Node], cluster: Cluster, by_scheduler: bool) -> None:
        """`landed` has the pods that were placed or moved, and `cluster` is as the document leaves it."""
        pods_on: dict[str, list[Pod]] = defaultdict(list)
        for pod, node in landed.items():
            pods_on[node.name].append(pod)
        for addition in self._additions:
            if by_scheduler:
                self._check_could_be_bought(addition, cluster)
            elif objection := self._objection(addition.pool, pods_on[addition.name], cluster):
                self._verdict.fault(addition.step, f"{addition.pool.name} would not add {addition.name}: {objection}")
        for pool in self._pools.by_name.values():
            if self.added_to(pool) and (passed := passed_limits(pool, self.at_the_end(pool))):
                self._verdict.fault(f"NodePool {pool.name}", f"grows past its limits of {', '.join(passed)}")

    def _claimed(self, step: str, entry: Json, offer: Offer) -> Template | None:
        name, named = entry["name"], entry.get("nodeClaim")
        claims = [each for each in self.unlisted if offer_of(each.model) == offer and named in (None, each.model.name)]
        if entry.get("labels"):
            self._verdict.fault(step, f"{name} is upcoming, so its labels are its claim's")
        if not claims:
            self._verdict.fault(step, f"{name} is upcoming, but no claim in flight is left for {offer}")
            return None
        self.unlisted.remove(claims[0])
        self.upcoming.add(name)
        return self.templates.upcoming(claims[0])

    def _added(self, step: str, entry: Json, offer: Offer) -> Template | None:
        pool, name, chosen = self._pools.by_name[entry["group"]], entry["name"], entry.get("labels") or {}
        if not self._pools.is_listed(offer):
            self._verdict.fault(step, f"{name} is {offer}, which is not on offer")
            return None
        if entry.get("nodeClaim"):
            self._verdict.fault(step, f"{name} stands for a claim, but is not upcoming")
        if not pool.can_grow:
            self._verdict.fault(step, f"{pool.name} cannot grow")
        for key in sorted(chosen.keys() - open_keys(pool, self._pools)):
            self._verdict.fault(step, f"{pool.name} does not leave the label {key} to choose")
        if not selects(pool.requirements, labels_for(offer, chosen, self._pools)):
            self._verdict.fault(step, f"the labels of {name} fail the requirements of {pool.name}")
        template = self.templates.fresh(offer, chosen)
        if self._pools.is_lost(template.node):
            self._verdict.fault(step, f"--lose bars {offer}")
        self._additions.append(Addition(step, name, pool, template))
        return template

    def _check_could_be_bought(self, addition: Addition, cluster: Cluster) -> None:
        """kube-scheduler chooses its pods, and knows nothing of Karpenter's rules."""
        pods = chain(self._state.pending, *self._state.pods_on.values())
        suited = (pod for pod in pods if not pod.daemon and self.offers.holds(addition.template, [pod]))
        if all(self._objection(addition.pool, [pod], cluster) for pod in suited):
            self._verdict.fault(
                addition.step, f"{addition.pool.name} would add {addition.name} for no pod of the input"
            )

    def _objection(self, pool: NodePool, pods: list[Pod], cluster: Cluster) -> str | None:
        pods = causes_among(pods)
        if refused := [pod.name for pod in pods if is_refused(pod, self._pools)]:
            return f"Karpenter refuses the node selector or the claims of {refused[0]}"
        if narrow := self.offers.too_narrow(pool, pods):
            return f"too few instance types hold its pods for the minValues of {narrow[0]}"
        if pods and all(self._is_outweighed(pool, pod, cluster) for pod in pods):
            return "each of its pods could have a node of a pool with more weight"
        return None

    def _is_outweighed(self, pool: NodePool, pod: Pod, cluster: Cluster) -> bool:
        if pod.heeds_neighbours or len(pod.needs.choice.terms or ()) > 1:
            return False
        return any(
            not cluster.census.repels(template.node, pod.identity)
            for other in self._pools.by_name.values()
            if other.weight > pool.weight and all(taint.effect != "PreferNoSchedule" for taint in other.taints)
            for template in self.offers.for_one(other, pod, self.at_the_end(other))
        )
