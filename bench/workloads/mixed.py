"""Mixed clusters: 21 groups, DaemonSets, spread, anti-affinity, zonal disks, budgets."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .objects import MAX_PODS, PODS_PER_NODE, ZONES, App, Group, Object, meta

SHAPES = (  # each with its share of the nodes
    (Group("general-8", 7910, 29000, 0.384), 20),
    (Group("general-16", 15890, 59000, 0.768), 25),
    (Group("general-32", 31850, 121000, 1.536), 10),
    (Group("compute-16", 15890, 29000, 0.68), 15),
    (Group("memory-16", 15890, 121000, 1.008), 15),
    (Group("batch-16", 15890, 59000, 0.31, dedicated="batch"), 12),
    (Group("gpu-48", 47810, 182000, 3.912, gpus=4, dedicated="gpu", labels={"nvidia.com/gpu.present": "true"}), 3),
)
DAEMONS = tuple(
    App(
        name,
        cpu,
        memory,
        namespace="kube-system",
        kind="DaemonSet",
        host_port=port,
        extra_spec={"tolerations": [{"operator": "Exists"}]},
    )
    for name, cpu, memory, port in (
        ("network", 50, 128, 0),
        ("proxy", 100, 64, 0),
        ("metrics", 50, 96, 9100),
        ("logs", 100, 200, 0),
    )
)

CPU_SIZES, CPU_WEIGHTS = (50, 100, 250, 500, 1000, 2000, 4000), (10, 22, 25, 22, 14, 5, 2)
MEAN_CPU = sum(size * weight for size, weight in zip(CPU_SIZES, CPU_WEIGHTS, strict=True)) / sum(CPU_WEIGHTS)


@dataclass
class Host:
    name: str
    group: Group
    fill: float  # the share of the node that running pods may take
    cpu: int = sum(daemon.cpu for daemon in DAEMONS)
    memory: int = sum(daemon.memory for daemon in DAEMONS)
    gpus: int = 0
    pods: int = len(DAEMONS)

    def take(self, app: App) -> bool:
        cpu, memory, gpus = self.cpu + app.cpu, self.memory + app.memory, self.gpus + app.gpus
        if cpu > self.group.cpu * self.fill or memory > self.group.memory * self.fill:
            return False
        if gpus > self.group.gpus or self.pods == MAX_PODS:
            return False
        self.cpu, self.memory, self.gpus, self.pods = cpu, memory, gpus, self.pods + 1
        return True


def random_app(rng: random.Random, index: int, scale: float, nodes: int) -> tuple[App, int]:
    cpu = int(rng.choices(CPU_SIZES, CPU_WEIGHTS)[0] * scale)
    app = App(f"app-{index}", cpu, cpu * rng.choice((1, 2, 2, 4, 4, 8)), namespace=f"team-{index % 50}")
    replicas = min(int(2 * rng.paretovariate(0.8)), nodes // 2)
    draw = rng.random()
    if draw < 0.015:
        return replace(app, cpu=8000, memory=32000, gpus=rng.choice((1, 1, 2)), dedicated="gpu"), min(replicas, 12)
    if draw < 0.13:
        return replace(app, dedicated="batch"), replicas
    if draw < 0.19:
        return replace(app, kind="StatefulSet", one_per_host=True), min(replicas, 30)
    if draw < 0.21:
        return replace(app, host_port=10000 + index % 50000), min(replicas, nodes // 10)
    if draw < 0.31:
        return replace(app, one_per_host=True), min(replicas, nodes // 10)
    return replace(app, zone_spread=draw < 0.51), replicas


def scatter(rng: random.Random, app: App, replicas: int, pools: dict[tuple[str, str], list[Host]]) -> list[Host]:
    """Hosts for the replicas, zone by zone; it stops at the first replica that finds none."""
    chosen: list[Host] = []
    used: set[str] = set()
    first_zone = rng.randrange(len(ZONES))
    for index in range(replicas):
        pool = pools[app.dedicated, ZONES[(first_zone + index) % len(ZONES)]]
        probes = (rng.choice(pool) for _ in range(40))
        host = next((host for host in probes if host.name not in used and host.take(app)), None)
        if host is None:
            break
        chosen.append(host)
        if app.one_per_host or app.host_port:
            used.add(host.name)
    return chosen


def mixed(
    nodes: int, seed: int, fill: tuple[float, float], load: float, pending: float, distinct: bool = False
) -> Iterator[Object]:
    rng = random.Random(seed)
    groups = [replace(shape, name=f"{shape.name}-{zone}", zone=zone) for shape, _ in SHAPES for zone in ZONES]
    weights = [weight for _, weight in SHAPES for _ in ZONES]
    members = groups + rng.choices(groups, weights, k=nodes - len(groups))
    hosts = [Host(f"{group.name}-{index}", group, rng.uniform(*fill)) for index, group in enumerate(members)]
    pools: dict[tuple[str, str], list[Host]] = {}
    for host in hosts:
        pools.setdefault((host.group.dedicated, host.group.zone), []).append(host)

    yield from (group.object(max_size=nodes) for group in groups)
    provisioning = {"provisioner": "disk.example.com", "volumeBindingMode": "WaitForFirstConsumer"}
    yield {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": meta("zonal"), **provisioning}
    yield from (host.group.node(host.name) for host in hosts)
    for daemon in DAEMONS:
        yield from daemon.run_on([host.name for host in hosts])

    to_run, to_wait = nodes * (PODS_PER_NODE - len(DAEMONS)), int(nodes * PODS_PER_NODE * pending)
    cpu_left = load * sum(host.group.cpu for host in hosts) - sum(host.cpu for host in hosts)
    for index in itertools.count():
        if index >= nodes * PODS_PER_NODE * 2:  # full before every node got its share
            to_run = 0
        if to_run <= 0 and to_wait <= 0:
            break
        scale = min(max(round(cpu_left / to_run / MEAN_CPU, 1), 0.2), 1.5) if to_run > 0 else 1  # steers toward `load`
        app, replicas = random_app(rng, index, scale, nodes)
        if distinct:
            app, replicas = replace(app, cpu=app.cpu + rng.randrange(97), memory=app.memory + rng.randrange(389)), 1
        running = scatter(rng, app, min(replicas, to_run), pools) if to_run > 0 else []
        waiting = min(replicas, to_wait) if rng.random() < pending / 3 or to_run <= 0 else 0
        to_run, to_wait, cpu_left = to_run - len(running), to_wait - waiting, cpu_left - app.cpu * len(running)
        if not running and not waiting:
            continue
        yield from app.run_on([host.name for host in running] + [""] * waiting)
        if app.kind == "StatefulSet":
            zones = [host.group.zone for host in running] + rng.choices(ZONES, k=waiting)
            for ordinal, zone in enumerate(zones):
                yield from app.disk(ordinal, zone)
        if len(running) > 2 and rng.random() < 0.25:
            yield app.budget(len(running))
