"""Clusters made to show a quadratic cost, if the planner has one."""

import random
from collections.abc import Iterator
from dataclasses import replace

from .constraints import REQUIRED, spreads
from .objects import HOST, PODS_PER_NODE, ZONES, App, Group, Object, list_price, meta
from .scenarios import PLAIN, plain_cluster, plain_names


def half_idle(rng: random.Random, nodes: int, replicas: int, pending: float) -> Iterator[tuple[int, list[str]]]:
    """Numbers applications, and gives each its hosts. Every other node gets a third of its neighbour's pods."""
    names = plain_names(nodes)
    weighted = names + 2 * names[::2]
    for index in range(nodes * PODS_PER_NODE // replicas):
        hosts = dict.fromkeys(rng.sample(weighted, replicas))
        yield index, [""] * replicas if rng.random() < pending else list(hosts)


def small_app(rng: random.Random, index: int) -> App:
    return App(f"app-{index}", cpu=rng.choice((50, 100, 150)), memory=rng.choice((200, 400, 600)))


def one_owner(nodes: int, seed: int) -> Iterator[Object]:
    """One controller, and no two of its pods ask for the same."""
    rng, app = random.Random(seed), App("tuned", 0, 0)
    yield from plain_cluster(nodes, 2 * nodes)
    yield app.controller(nodes * PODS_PER_NODE)
    for index, (host,) in half_idle(rng, nodes, 1, 0.2):
        yield replace(app, cpu=rng.randrange(50, 150), memory=rng.randrange(200, 600)).pod(index, host)


def anti_affinity(nodes: int, seed: int) -> Iterator[Object]:
    """Five selectors a node: each application keeps off its own hosts and those of the next."""
    rng = random.Random(seed)
    yield from plain_cluster(nodes, 2 * nodes)
    for index, hosts in half_idle(rng, nodes, 6, 0.2):
        rivals = {"key": "app", "operator": "In", "values": [f"app-{index}", f"app-{index + 1}"]}
        term = {"labelSelector": {"matchExpressions": [rivals]}, "topologyKey": HOST}
        affinity = {"podAntiAffinity": {REQUIRED: [term]}}
        yield from replace(small_app(rng, index), extra_spec={"affinity": affinity}).run_on(hosts)


def many_spreads(nodes: int, seed: int) -> Iterator[Object]:
    """Every application spreads over the hosts, so each has as many domains as there are nodes."""
    rng = random.Random(seed)
    yield from plain_cluster(nodes, 2 * nodes)
    for index, hosts in half_idle(rng, nodes, 10, 0.2):
        app = small_app(rng, index)
        yield from replace(app, extra_spec=spreads(app.name, {HOST: 1})).run_on(hosts)


def budgets(nodes: int, seed: int) -> Iterator[Object]:
    """In one namespace, a budget for each application but every third, and one over all of those."""
    rng = random.Random(seed)
    yield from plain_cluster(nodes, nodes)
    everything = App("everything", 0, 0).budget(4)
    unguarded = []
    for index, hosts in half_idle(rng, nodes, 6, 0):
        app = small_app(rng, index)
        yield from app.run_on(hosts)
        if index % 3:
            yield app.budget(len(hosts))
        else:
            unguarded.append(app.name)
    selector = {"matchExpressions": [{"key": "app", "operator": "In", "values": unguarded}]}
    yield everything | {"spec": {"maxUnavailable": 1, "selector": selector}}


def many_groups(nodes: int, seed: int) -> Iterator[Object]:
    """500 empty groups of unlike shapes and prices, and 30 pending pods for each of --nodes."""
    rng = random.Random(seed)
    for index in range(500):
        cores, gibibytes_each = rng.choice((4, 8, 16, 32, 48, 64)), rng.choice((2, 4, 8))
        price = round(list_price(cores, gibibytes_each) * rng.uniform(0.8, 1.2), 4)
        yield Group(f"type-{index}", cores * 990, cores * gibibytes_each * 950, price, zone=ZONES[index % 3]).object(
            nodes
        )
    for index in range(nodes):
        cpu = rng.randrange(100, 1500, 10)
        app = App(f"app-{index}", cpu, cpu * rng.choice((1, 2, 4, 8)), zone_spread=rng.random() < 0.2)
        yield from app.run_on([""] * PODS_PER_NODE)


def nothing_fits(nodes: int, seed: int) -> Iterator[Object]:
    """A group at its greatest size, and six unlike pods a node that each find too little of cpu or of memory."""
    rng, filler = random.Random(seed), App("filler", 0, 0)
    yield from plain_cluster(nodes, nodes)
    for index, name in enumerate(plain_names(nodes)):
        cpu_free, memory_free = rng.choice(((rng.randrange(999), rng.randrange(9999)), (rng.randrange(4000), 999)))
        yield replace(filler, cpu=PLAIN.cpu - cpu_free, memory=PLAIN.memory - memory_free).pod(index, name)
    for index in range(6 * nodes):
        yield App(f"app-{index}", rng.randrange(1000, 4000), rng.randrange(1000, 9999)).pod(0)


def local_volumes(nodes: int, seed: int) -> Iterator[Object]:
    """Four free local volumes on each node, and three pending pods a node whose claims wait for them."""
    rng, app = random.Random(seed), App("store", 500, 2000, kind="StatefulSet")
    terms: Object = {"accessModes": ["ReadWriteOnce"], "storageClassName": "local"}
    binding = {"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"}
    yield from plain_cluster(nodes, nodes)
    yield {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": meta("local"), **binding}
    for index, name in enumerate(plain_names(nodes) * 4):
        term = {"matchExpressions": [{"key": HOST, "operator": "In", "values": [name]}]}
        spec: Object = {
            **terms,
            "capacity": {"storage": f"{rng.randrange(100, 1000)}Gi"},
            "local": {"path": f"/disks/{index}"},
        }
        spec["nodeAffinity"] = {"required": {"nodeSelectorTerms": [term]}}
        yield {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": meta(f"disk-{index}"), "spec": spec}
    yield from app.run_on([""] * 3 * nodes)
    for index in range(3 * nodes):
        spec = {**terms, "resources": {"requests": {"storage": f"{rng.randrange(50, 700)}Gi"}}}
        metadata = meta(f"data-store-{index}", "default", "PVC")
        yield {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec}
