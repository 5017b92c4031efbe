"""Common shapes of cluster, each of which a packer can get wrong, or be quadratic on."""

import random
from collections.abc import Callable, Iterator

from .constraints import REQUIRED, affinity, anti_affinity, spreads
from .objects import HOST, UNLIMITED, ZONE, ZONES, App, Group, Object, list_price

EVEN = [Group(f"even-{zone}", 15840, 60800, 0.816, zone=zone) for zone in ZONES]


def node_names(nodes: int) -> list[str]:
    return [f"n{index}" for index in range(nodes)]


def neighbours(rng: random.Random, nodes: int, count: int) -> list[str]:
    first = rng.randrange(nodes)
    return [f"n{(first + step) % nodes}" for step in range(count)]


def cluster(nodes: int, groups: list[Group], filled: int = 0) -> Iterator[Object]:
    """`filled` is the millicores of one pod that each node already runs."""
    yield from (group.object(UNLIMITED) for group in groups)
    yield from (groups[index % len(groups)].node(name) for index, name in enumerate(node_names(nodes)))
    if filled:
        yield from App("filler", filled, 1000).run_on(node_names(nodes))


def varied_groups(rng: random.Random, nodes: int) -> list[Group]:
    """Two for every five nodes."""
    groups = []
    for index in range(nodes * 2 // 5):
        cores, gibibytes_each = rng.choice((8, 16, 32)), rng.choice((2, 4, 8))
        price = round(list_price(cores, gibibytes_each) * rng.uniform(0.8, 1.2), 4)
        groups.append(Group(f"g{index}", cores * 990, cores * gibibytes_each * 950, price, zone=ZONES[index % 3]))
    return groups


def pair(index: int, size: int, hosts: list[str]) -> Iterator[Object]:
    """A cache and a web service, each one to a node, and each web pod beside a cache."""
    cache, web = f"cache-{index}", f"web-{index}"
    beside = anti_affinity(web, HOST) | affinity(cache, HOST)
    yield from App(cache, size, size, one_per_host=True).run_on(hosts)
    yield from App(web, size, size, extra_spec={"affinity": beside}).run_on(hosts)


def pairs_running(nodes: int, seed: int) -> Iterator[Object]:
    """Running pairs of services that are tied by host affinity. Nothing is pending."""
    rng = random.Random(seed)
    yield from cluster(nodes, EVEN)
    for index in range(nodes * 20 // 12):
        yield from pair(index, 250, neighbours(rng, nodes, 6))


def pairs(nodes: int, seed: int) -> Iterator[Object]:
    """The same, with a fifth of the pairs pending. Every pod can be placed."""
    rng = random.Random(seed)
    yield from cluster(nodes, EVEN)
    for index in range(nodes * 20 // 12):
        yield from pair(index, 1000, [""] * 6) if rng.random() < 0.2 else pair(index, 250, neighbours(rng, nodes, 6))


def chain(nodes: int, _seed: int) -> Iterator[Object]:
    """Each pending service needs the next one in its zone. Every pod can be placed."""
    yield from cluster(nodes, EVEN, filled=4000)
    for index in range(nodes):
        needs = {"affinity": affinity(f"link-{index + 1:06}", ZONE)} if index + 1 < nodes else {}
        yield from App(f"link-{index:06}", 100, 100, extra_spec=needs).run_on([""] * 3)


def tenants(nodes: int, _seed: int) -> Iterator[Object]:
    """No two tenants share a node, by mismatchLabelKeys."""
    others = {"matchExpressions": [{"key": "tenant", "operator": "Exists"}]}
    term = {"labelSelector": others, "mismatchLabelKeys": ["tenant"], "topologyKey": HOST}
    apart = {"podAntiAffinity": {REQUIRED: [term]}}
    yield from cluster(nodes, EVEN)
    for index in range(nodes // 2 + nodes // 10):
        app = App(f"tenant-{index}", 250, 500, extra_spec={"affinity": apart})
        for replica in range(20):
            pod = app.pod(replica, f"n{2 * index + replica % 2}" if index < nodes // 2 else "")
            pod["metadata"]["labels"]["tenant"] = app.name
            yield pod


def priorities(nodes: int, seed: int) -> Iterator[Object]:
    """A priority of its own for each pending service."""
    rng = random.Random(seed)
    yield from cluster(nodes, EVEN, filled=15000)
    for index in range(nodes):
        cpu, spec = rng.choice((500, 1000, 2000)), {"priority": index, "preemptionPolicy": "Never"}
        yield from App(f"app-{index}", cpu, cpu * rng.choice((1, 2, 4)), extra_spec=spec).run_on([""] * 6)


def zone_apart(nodes: int, seed: int) -> Iterator[Object]:
    """Many groups, and large pending pods with anti-affinity between zones."""
    rng = random.Random(seed)
    yield from cluster(nodes, varied_groups(rng, nodes), filled=7900)
    for index in range(2 * nodes):
        name, cpu = f"app-{index}", rng.choice((4000, 6000, 7000))
        yield from App(name, cpu, cpu * 2, extra_spec={"affinity": anti_affinity(name, ZONE)}).run_on([""] * 3)


def stuck_everywhere(nodes: int, seed: int) -> Iterator[Object]:
    """Many groups, and pending pods that select none of them."""
    yield from cluster(nodes, varied_groups(random.Random(seed), nodes), filled=7000)
    for index in range(nodes):
        yield from App(f"app-{index}", 500, 500, extra_spec={"nodeSelector": {"no": "such"}}).run_on([""] * 6)


def budget_expressions(nodes: int, seed: int) -> Iterator[Object]:
    """A budget for each service, which selects with Exists and NotIn."""
    rng = random.Random(seed)
    yield from cluster(nodes, EVEN)
    for index in range(nodes * 20 // 6):
        app = App(f"app-{index}", 250, 500)
        for replica, host in enumerate(neighbours(rng, nodes, 6)):
            pod = app.pod(replica, host)
            pod["metadata"]["labels"][app.name] = "yes"
            yield pod
        wanted = [{"key": app.name, "operator": "Exists"}, {"key": "job", "operator": "NotIn", "values": ["x"]}]
        yield app.budget(6) | {"spec": {"selector": {"matchExpressions": wanted}}, "status": {"disruptionsAllowed": 1}}


def big_spread(nodes: int, _seed: int) -> Iterator[Object]:
    """Ten large services that spread over zones and hosts. Three of them are pending."""
    yield from cluster(nodes, EVEN)
    for index in range(10):
        name, is_pending = f"app-{index}", index < 3
        app = App(name, 500 if is_pending else 250, 1000, extra_spec=spreads(name, {ZONE: 1, HOST: 2}))
        yield from app.run_on([""] * 2 * nodes if is_pending else node_names(nodes) * 2)


def host_spread(nodes: int, _seed: int) -> Iterator[Object]:
    """No node yet, and 20 services that spread over hosts with a skew of 1. All fit on --nodes nodes."""
    yield Group("plain", 8000, 32768, 0.4).object(UNLIMITED)
    for index in range(20):
        name = f"app-{index}"
        yield from App(name, 100, 256, extra_spec=spreads(name, {HOST: 1})).run_on([""] * 3 * nodes)


def one_each(nodes: int, seed: int) -> Iterator[Object]:
    """Empty nodes, and as many pending pods, in services of 1,000, with no constraints."""
    rng = random.Random(seed)
    yield from cluster(nodes, EVEN)
    for first in range(0, nodes, 1000):
        yield from App(f"app-{first}", rng.choice((250, 500, 1000)), 1024).run_on([""] * min(1000, nodes - first))


SHAPES: dict[str, Callable[[int, int], Iterator[Object]]] = {
    "pairs": pairs,
    "pairs-running": pairs_running,
    "chain": chain,
    "tenants": tenants,
    "priorities": priorities,
    "zone-apart": zone_apart,
    "stuck-everywhere": stuck_everywhere,
    "budget-expressions": budget_expressions,
    "big-spread": big_spread,
    "host-spread": host_spread,
    "one-each": one_each,
}
