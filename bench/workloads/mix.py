"""A new cluster whose size, groups, limits, priorities and constraints are all drawn from the seed."""

import random
from collections.abc import Iterator
from dataclasses import replace

from .constraints import anti_affinity, spreads
from .objects import HOST, UNLIMITED, ZONE, ZONES, App, Group, Object, list_price

MACHINES = [(cores, gibibytes_each) for cores in (2, 4, 8, 16, 32, 64) for gibibytes_each in (2, 4, 8)]
CONSTRAINTS = ("one-per-host", "zone-spread", "host-spread", "host-port", "both-spreads", "one-per-zone")


def groups_and_nodes(rng: random.Random, pods: int, is_tight: bool) -> Iterator[Object]:
    """A group in each zone for each of a few machines, and a node of the first machine in each zone."""
    groups = []
    for cores, gibibytes_each in rng.sample(MACHINES, rng.choice((2, 4, 8))):
        price = round(list_price(cores, gibibytes_each) * rng.choice((1, 1, 0.9, 0.7)), 4)
        max_size = rng.randint(1, max(2, pods // 40)) if is_tight else UNLIMITED
        for zone in ZONES:
            name = f"c{cores}m{gibibytes_each}-{zone}"
            groups.append(Group(name, cores * 1000 - 100, cores * gibibytes_each * 950, price, zone=zone))
            yield groups[-1].object(max_size)
    yield from (group.node(f"first-{group.name}") for group in groups[: len(ZONES)])


def constrained(app: App, constraint: str, port: int) -> App:
    spec = {
        "zone-spread": spreads(app.name, {ZONE: 1}),
        "host-spread": spreads(app.name, {HOST: 1}),
        "both-spreads": spreads(app.name, {ZONE: 1, HOST: 1}),
        "one-per-zone": {"affinity": anti_affinity(app.name, ZONE)},
    }.get(constraint, {})
    return replace(
        app,
        one_per_host=constraint == "one-per-host",
        host_port=port if constraint == "host-port" else 0,
        extra_spec=spec | app.extra_spec,
    )


def mix(seed: int) -> Iterator[Object]:
    rng = random.Random(seed)
    pods, is_tight = rng.choice((30, 100, 300, 1000, 3000)), rng.random() < 0.25
    share_constrained, constraints = rng.choice((0, 0, 0.3, 0.9)), rng.sample(CONSTRAINTS, rng.randint(1, 3))
    priorities, scale = rng.choice((1, 1, 1, 3, 10)), rng.choice((1, 1, 4))
    yield from groups_and_nodes(rng, pods, is_tight)
    made = 0
    while made < pods:
        cpu = rng.choice((50, 100, 250, 500, 1000, 1500)) * scale
        memory, replicas = cpu * rng.choice((1, 2, 4, 8)), min(int(2 * rng.paretovariate(0.9)), pods // 4)
        app = App(f"app-{made}", cpu, memory, extra_spec={"priority": rng.randrange(priorities)})
        constraint = rng.choice(constraints) if rng.random() < share_constrained else ""
        replicas = min(replicas, len(ZONES)) if constraint == "one-per-zone" else replicas
        yield from constrained(app, constraint, port=9000 + made % 20).run_on([""] * replicas)
        made += replicas
