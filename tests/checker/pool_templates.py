"""What a new node of a NodePool looks like, and which pods it starts with."""

from dataclasses import replace
from itertools import chain

from .census import NOBODY
from .documents import Json
from .filters import pinned_names
from .karpenter import INSTANCE_TYPE, POOL, STABLE_KEYS, NodeClaim, Offer, offer_of, stable_labels
from .matching import Labels, tolerates_all
from .nodes import Node
from .pods import Pod
from .pool_labels import alternatives, contradicts, labels_for
from .pools import Pools
from .state import State
from .template_labels import with_driver_zones
from .templates import Template, daemon_pod, daemon_sets_of, renamed, would_run


def as_ballast(pod: Pod) -> Pod:
    """It holds its room and its host ports, and no other rule sees it."""
    return replace(pod, identity=NOBODY, needs=pod.needs._replace(anti_affinity=(), claims=(), disks=()))


def daemon_of(name: str, daemon_set: Json, state: State) -> Pod:
    """Its template, with the requests, ports, tolerations and nodeSelector of its newest pod."""
    daemon = daemon_pod(daemon_set, lambda kind: state.of_kind(kind).values())
    pods = [pod for pod in state.live_pods() if daemon_sets_of([pod]) == [name]]
    if not pods:
        return daemon
    newest = max(pods, key=lambda pod: pod.created or 0).needs
    choice = daemon.needs.choice._replace(selector=newest.choice.selector)
    needs = daemon.needs._replace(
        choice=choice, request=newest.request, ports=newest.ports, tolerations=newest.tolerations
    )
    return replace(daemon, needs=needs, held=dict(newest.request))


def daemons_shown(pool: str, state: State) -> list[Pod]:
    """Those of the pool's first node, free of it."""
    first = min((node.name for node in state.nodes.values() if node.labels.get(POOL) == pool), default=None)
    pods = [pod for pod in state.pods_on[first] if daemon_sets_of([pod]) and pod.deleted is None] if first else []

    def freed(pod: Pod) -> Pod:
        choice = pod.needs.choice._replace(terms=None) if pinned_names(pod) else pod.needs.choice
        return replace(pod, node=None, needs=pod.needs._replace(choice=choice))

    return [freed(pod) for pod in pods]


class PoolTemplates:
    def __init__(self, state: State, pools: Pools) -> None:
        self._state, self._pools = state, pools
        daemon_sets = state.of_kind("DaemonSet") if pools.by_name else {}
        declared = [daemon_of(name, each, state) for name, each in sorted(daemon_sets.items())]
        self._shown = {name: [] if declared else daemons_shown(name, state) for name in pools.by_name}
        self._declared, self.daemons = declared, declared + list(chain(*self._shown.values()))
        self._overhead = {
            name: self._shown[name]
            or [
                daemon
                for daemon in declared
                if tolerates_all(daemon.needs.tolerations, pool.taints)
                and not all(contradicts(pool, wanted, pools) for wanted in alternatives(daemon))
            ]
            for name, pool in pools.by_name.items()
        }

    def fresh(self, offer: Offer, chosen: Labels) -> Template:
        pool = self._pools.by_name[str(offer.pool)]
        model = replace(self._pools.model_of(offer), taints=pool.taints)
        node = self._joined(model, labels_for(offer, chosen, self._pools))
        running = self._running_on(node)
        return Template(node, running + [as_ballast(each) for each in self._overhead[pool.name] if each not in running])

    def upcoming(self, claim: NodeClaim) -> Template:
        node, begun = self._joined(claim.model, stable_labels(claim.model.labels)), self._pools.node_of[claim]
        early = [pod for pod in self._state.pods_on[begun.name] if not pod.daemon] if begun else []
        return Template(node, self._running_on(node) + early)

    def _running_on(self, node: Node) -> list[Pod]:
        return [daemon for daemon in self._declared + self._shown[node.labels[POOL]] if would_run(daemon, node)]

    def _joined(self, model: Node, labels: dict[str, str]) -> Node:
        """It has the attach limits and the features of its pool's first node, one of its type if there is any."""
        members = [node for node in self._state.nodes.values() if node.labels.get(POOL) == labels[POOL]]
        alike = [node for node in members if offer_of(node).instance_type == labels.get(INSTANCE_TYPE)]
        if member := next(iter(alike + members), None):
            model = replace(model, csi_node=member.name, features=member.features)
        else:
            model = replace(model, csi_node="")
        twins = {beta: labels[stable] for beta, stable in STABLE_KEYS.items() if stable in labels}
        return renamed(replace(model, labels=with_driver_zones(labels | twins, self._state)), "a fresh node")
