"""The labels that a new node of a NodePool has, or could be given."""

from collections.abc import Iterable, Iterator
from itertools import product

from .karpenter import HOSTNAME, KARPENTER, NodePool, Offer, as_for_a_pod
from .matching import Labels, Requirement, is_int64, selects
from .pods import Pod
from .pools import Pools


def alternatives(pod: Pod) -> list[tuple[Requirement, ...]]:
    """The pod's nodeSelector, joined to each term of its required node affinity."""
    selector, terms = pod.needs.choice
    joined = [selector] if terms is None else [selector + term.labels for term in terms]
    return [tuple(map(as_for_a_pod, each)) for each in joined]


def is_refused(pod: Pod, pools: Pools) -> bool:
    """Whether it asks for what Karpenter buys no node for."""
    keys = {requirement.key for each in alternatives(pod) for requirement in each}
    is_restricted = HOSTNAME in keys or any(key.startswith(KARPENTER) for key in keys - pools.well_known)
    return is_restricted or bool(pod.needs.devices) or any(term.fields for term in pod.needs.choice.terms or ())


def telling_values(key: str, requirements: Iterable[Requirement]) -> list[Labels]:
    """No label, and enough values to pass or fail these requirements in every way that there is."""
    named = {value for each in requirements if each.key == key for value in each.values}
    near = {str(int(value) + step) for value in named if is_int64(value) for step in (-1, 1)}
    return [{}, *({key: value} for value in sorted(named | near | {"unnamed"}))]


def meeting(key: str, requirements: tuple[Requirement, ...], candidates: list[Labels]) -> list[Labels]:
    on_key = tuple(each for each in requirements if each.key == key)
    return [labels for labels in candidates if selects(on_key, labels)]


def contradicts(pool: NodePool, wanted: tuple[Requirement, ...], pools: Pools) -> bool:
    """Whether no labels meet both. The catalogue is not consulted."""
    both, settable = pool.requirements + wanted, pools.well_known | {each.key for each in pool.requirements}
    return not all(meeting(key, both, telling_values(key, both) if key in settable else [{}]) for key, _, _ in wanted)


def open_keys(pool: NodePool, pools: Pools) -> list[str]:
    """The custom labels whose values the pool leaves to choose."""
    return sorted({each.key for each in pool.requirements} - pools.well_known - pool.labels.keys())


def choices(pool: NodePool, pods: list[Pod], pools: Pools) -> Iterator[Labels]:
    """Each way to choose those that the pool allows and that these pods could tell apart."""
    heard = [*pool.requirements, *(each for pod in pods for wanted in alternatives(pod) for each in wanted)]
    for parts in product(
        *(meeting(key, pool.requirements, telling_values(key, heard)) for key in open_keys(pool, pools))
    ):
        yield {key: value for part in parts for key, value in part.items()}


def labels_for(offer: Offer, chosen: Labels, pools: Pools) -> dict[str, str]:
    custom = {key: value for key, value in pools.by_name[str(offer.pool)].labels.items() if key not in pools.well_known}
    return dict(chosen) | custom | pools.model_of(offer).labels | offer.labels()
