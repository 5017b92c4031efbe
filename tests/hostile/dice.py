"""The source of chance, and the words that all the objects of a cluster draw on."""

import random

from checker.units import format_time, seconds_at
from support import HOST, NOW, ZONE

ZONES = ("z1", "z2", "z3")
APPS = ("web", "db", "cache")
NAMESPACES = ("default", "shop", "kube-system")
AUTOSCALER = "cluster-autoscaler.kubernetes.io/"
GPU = "nvidia.com/gpu"
DISK_HOST = "topology.example.com/node"
DRIVER_ZONE = "topology.ebs.csi.aws.com/zone"
IMAGES = {"app:latest": 900 << 20, "db:16": 400 << 20, "registry.example:5000/proxy:latest": 60 << 20}
POOLS = ("general", "batch", "spare")
CAPACITY_TYPES = ("spot", "on-demand")
INSTANCE_TYPES = {
    "c2": (2, "4Gi", 0.1),
    "r2": (2, "16Gi", 0.15),
    "c4": (4, "8Gi", 0.19),
    "m4": (4, "16Gi", 0.24),
    "c8": (8, "16Gi", 0.45),
}
ARCH, GENERATION = "kubernetes.io/arch", "example.com/generation"
SEEDS_PER_NODE_POOL_CLUSTER = 5
DEVICE_SHARE, GANG_SHARE, TENANT_SHARE = 0.3, 0.25, 0.15
TOPOLOGY_KEYS = (HOST, HOST, ZONE, ZONE, "rack")
FEATURES = (
    "admission", "affinity", "anti-affinity", "blockers", "budgets", "daemons", "disks", "evictions", "gpus",
    "lifecycle", "limits", "node-choice", "ports", "preemption", "preferences", "priorities", "requests", "spread",
    "taints", "unhealthy", "volumes",
)  # fmt: skip
MILD_FEATURES = {"daemons", "evictions", "lifecycle", "preemption", "priorities", "unhealthy"}


class PlainDice(random.Random):
    def chance(self, probability):
        return self.random() < probability

    def one(self, *choices):
        return self.choice(choices)

    def some(self, choices, least=1, most=2):
        return self.sample(list(choices), self.randint(least, min(most, len(choices))))

    def times(self, make, least=1, most=2):
        return [make() for _ in range(self.randint(least, most))]

    def maybe(self, probability, **fields):
        """Each of these fields, or not."""
        return {key: value for key, value in fields.items() if self.chance(probability)}

    def ago(self, *seconds):
        return format_time(seconds_at(NOW) - self.choice(seconds))

    def namespace(self):
        return self.choices(NAMESPACES, (6, 3, 1))[0]


class Dice(PlainDice):
    """Each cluster has its own mix of features: with all of them in every cluster, hardly a pod would fit anywhere."""

    def __init__(self, seed, accelerated):
        super().__init__(seed)
        share = self.choice((0.15, 0.3, 0.5, 1))
        self.features = {feature for feature in FEATURES if self.chance(share)}
        self.intensity = 0.5 if share == 1 else 1
        self.has_pools = seed % SEEDS_PER_NODE_POOL_CLUSTER == SEEDS_PER_NODE_POOL_CLUSTER - 1
        # Devices, gangs and tenants have dice of their own, which leave the clusters without them as they are.
        self.aside = PlainDice(f"aside {seed}")
        self.has_devices = accelerated and self.aside.chance(DEVICE_SHARE)
        self.has_gangs = accelerated and self.aside.chance(GANG_SHARE)
        self.tenancy = PlainDice(f"tenancy {seed}")
        self.has_tenants = accelerated and self.tenancy.chance(TENANT_SHARE)
        if self.has_tenants and self.tenancy.chance(0.6):
            self.features &= MILD_FEATURES
        if (self.has_devices or self.has_gangs) and self.aside.chance(0.6):  # or else few of their pods fit anywhere
            self.features &= MILD_FEATURES

    def uses(self, feature, probability):
        return feature in self.features and self.chance(probability * self.intensity)
