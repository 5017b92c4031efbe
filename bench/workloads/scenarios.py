"""Cluster Autoscaler's six scalability scenarios: one group, and memory decides."""

from collections.abc import Iterator

from .objects import PODS_PER_NODE, App, Group, Object

PLAIN = Group("plain", cpu=8000, memory=30000, price=0.4)


def share(name: str, percent: float, host_port: int = 0) -> App:
    return App(name, cpu=10, memory=int(PLAIN.memory * percent / 100), host_port=host_port)


def plain_names(count: int) -> list[str]:
    return [f"plain-{index}" for index in range(count)]


def plain_cluster(registered: int, max_size: int, target_size: int | None = None) -> Iterator[Object]:
    yield PLAIN.object(max_size, target_size)
    yield from map(PLAIN.node, plain_names(registered))


def burst(nodes: int, target_size: int | None = None) -> Iterator[Object]:
    """One full node and 30 pending pods for each other: grow to --nodes."""
    yield from plain_cluster(1, 2 * nodes, target_size)
    yield from share("first", 49).run_on(plain_names(1) * 2)
    pending = (nodes - 1) * PODS_PER_NODE
    first_wave = pending if target_size is None else (target_size - 1) * PODS_PER_NODE
    yield from share("extra-1", 3.3).run_on([""] * first_wave)
    yield from share("extra-2", 3.3).run_on([""] * (pending - first_wave))


def second_burst(nodes: int) -> Iterator[Object]:
    """As burst, with 70% of the nodes already on their way: add only the other 30%."""
    return burst(nodes, target_size=nodes * 7 // 10)


def hopeless(nodes: int) -> Iterator[Object]:
    """As burst, beside --nodes pods that no node can hold."""
    yield from burst(nodes)
    yield from share("hopeless", 200).run_on([""] * nodes)


def empty(nodes: int) -> Iterator[Object]:
    """30% of the nodes are empty: remove them."""
    yield from plain_cluster(nodes, nodes)
    yield from share("large", 70).run_on(plain_names(nodes * 7 // 10))


def underused(nodes: int) -> Iterator[Object]:
    """70% of the nodes are 70% full and the rest 10% full: remove the rest."""
    names, busy = plain_names(nodes), nodes * 7 // 10
    yield from plain_cluster(nodes, nodes)
    yield from share("small", 1).run_on(names[:busy] * 70 + names[busy:] * 10)


def host_ports(nodes: int) -> Iterator[Object]:
    """The underused nodes all hold the same host port: remove none."""
    names, busy = plain_names(nodes), nodes * 7 // 10
    yield from plain_cluster(nodes, nodes)
    yield from share("filling", 90).run_on(names[:busy])
    yield from share("port", 30, host_port=4321).run_on(names[busy:])
