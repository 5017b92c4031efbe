"""Which new nodes a NodePool could give to a set of pods."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from . import filters, volume_filters
from .cluster import Cluster
from .karpenter import CAPACITY_TYPE, INSTANCE_TYPE, ZONE, NodePool, Offer
from .matching import selects
from .nodes import Node
from .pods import Pod
from .policy import Policy
from .pool_labels import choices, is_refused, labels_for
from .pool_templates import PoolTemplates
from .pools import Pools
from .state import State
from .templates import Template

# What Karpenter asks of a node that it has yet to buy. None of these depends on the pods of other nodes.
OWN_FILTERS = (
    filters.taint_toleration,
    filters.node_affinity,
    filters.node_ports,
    filters.node_resources_fit,
    volume_filters.node_volume_limits,
    volume_filters.volume_binding,
    volume_filters.volume_zone,
    filters.node_declared_features,
)


def capacity_of(nodes: Iterable[Node]) -> Counter[str]:
    total: Counter[str] = Counter()
    for node in nodes:
        total.update(node.capacity, nodes=1)
    return total


def passed_limits(pool: NodePool, nodes: Iterable[Node]) -> list[str]:
    total = capacity_of(nodes)
    return [resource for resource, most in pool.limits.items() if total[resource] > most]


def term_by_term(pod: Pod) -> list[Pod]:
    """As Karpenter tries a pod with several terms of node affinity."""
    needs, choice = pod.needs, pod.needs.choice
    narrowed = [needs._replace(choice=choice._replace(terms=(term,))) for term in choice.terms or ()]
    return [replace(pod, needs=each) for each in narrowed] or [pod]


class Offers:
    def __init__(self, state: State, policy: Policy, pools: Pools, templates: PoolTemplates, freed: set[str]) -> None:
        """The nodes in `freed` do not count toward the limits."""
        self._state, self._policy, self._pools, self._templates, self._freed = state, policy, pools, templates, freed

    @cached_property
    def _bench(self) -> Cluster:
        """The untouched cluster, in which nodes are tried."""
        return Cluster(self._state, self._policy, self._policy.now, self._templates.daemons)

    def counted(self, pool: NodePool) -> list[Node]:
        return [node for node in self._pools.counted(pool) if node.name not in self._freed]

    def holding(self, pool: NodePool, pods: list[Pod]) -> Iterator[tuple[Offer, Template]]:
        """By labels, taints and room. An offer comes once for each choice of custom labels that suits."""
        if not pool.can_grow or any(is_refused(pod, self._pools) for pod in pods):
            return
        for chosen in choices(pool, pods, self._pools):
            for offer in self._pools.offers(pool):
                if selects(pool.requirements, labels_for(offer, chosen, self._pools)):
                    template = self._templates.fresh(offer, chosen)
                    if not self._pools.is_lost(template.node) and self.holds(template, pods):
                        yield offer, template

    def holds(self, template: Template, pods: list[Pod]) -> bool:
        bench, node = self._bench, template.node
        if any(
            amount and resource not in node.allocatable
            for pod in template.pods
            for resource, amount in pod.held.items()
        ):
            return False  # its overhead alone does not fit
        bench.add_node(node, template.pods)
        for pod in pods:
            is_hopeless = any(check(bench, pod) for _, check in filters.OUTRIGHT)
            if is_hopeless or any(check(bench, pod, node) for check in OWN_FILTERS):
                break
            bench.add_pod(pod, node)
        return len(bench.remove_node(node)) == len(template.pods) + len(pods)

    def too_narrow(self, pool: NodePool, pods: list[Pod], counted: list[Node] | None = None) -> list[str]:
        """The keys whose minValues the types for these pods do not reach, in what `counted` leaves of the limits."""
        if not pool.min_values:
            return []
        counted = self.counted(pool) if counted is None else counted
        types = {
            str(offer.instance_type)
            for offer, each in self.holding(pool, pods)
            if not passed_limits(pool, [*counted, each.node])
        }
        return [
            key
            for key, least in pool.min_values
            if len(set().union(*(self._shown(each, key) for each in types))) < least
        ]

    def for_one(self, pool: NodePool, pod: Pod, counted: list[Node]) -> Iterator[Template]:
        """The nodes that the pod could have alone, within what these nodes leave of the limits."""
        for narrowed in [] if is_refused(pod, self._pools) else term_by_term(pod):
            if not self.too_narrow(pool, [narrowed], counted):
                templates = (template for _, template in self.holding(pool, [narrowed]))
                yield from (each for each in templates if not passed_limits(pool, [*counted, each.node]))

    def _shown(self, name: str, key: str) -> set[str]:
        model, prices = self._pools.types[name]
        shown = [model.labels | {INSTANCE_TYPE: name, ZONE: zone, CAPACITY_TYPE: terms} for zone, terms in prices]
        return {value for labels in shown if (value := labels.get(key))}
