"""Random pods with pod-level resources, under LimitRanges: stowage refuses just those that a real API server does."""

import random
import unittest

from control_plane import Refused, collection_of, control_plane, missing_programs
from manifests import WithFiles, limit_range
from support import answer, node, skip

SEEDS = range(400)
AMOUNTS = {"cpu": ("100m", "250m", "500m", "1"), "memory": ("128Mi", "256Mi", "512Mi", "1Gi")}
RANGES = {  # by namespace
    "plain": {},
    "requests": {"defaultRequest": {"cpu": "250m"}},
    "limits": {"default": {"cpu": "500m", "memory": "256Mi"}},
}


def resources(dice, chance):
    def amounts():
        return {name: dice.choice(each) for name, each in AMOUNTS.items() if dice.random() < chance}

    return {"requests": amounts(), "limits": amounts()}


def random_pod(seed):
    dice = random.Random(seed)

    def containers(name, count):
        return [
            {"name": f"{name}{index}", "image": "app", "resources": resources(dice, 0.15)} for index in range(count)
        ]

    first = [each | dice.choice([{}, {"restartPolicy": "Always"}]) for each in containers("init", dice.randint(0, 2))]
    spec = {"initContainers": first, "containers": containers("main", dice.randint(1, 2))}
    metadata = {"name": f"p{seed}", "namespace": dice.choice(list(RANGES))}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec | {"resources": resources(dice, 0.4)}}


def is_refused(plane, pod):
    try:
        plane.request("POST", f"{collection_of(pod)}?dryRun=All", pod)
    except Refused as refusal:
        if refusal.status != 422:
            raise
        return True
    return False


class PodLevel(WithFiles):
    def test_the_same_pods_are_refused(self):
        pods = [random_pod(seed) for seed in SEEDS]
        ranges = [
            limit_range(**item) | {"metadata": {"name": "sizes", "namespace": name}} for name, item in RANGES.items()
        ]
        with control_plane() as plane:
            plane.create_namespaces(RANGES)
            plane.create_all(ranges)
            refused = {each["metadata"]["name"] for each in pods if is_refused(plane, each)}
        cluster = [node(f"n{index}", 64, "256Gi", pool=None) for index in range(30)]
        plan = answer("plan", [*cluster, *ranges], "--add", self.file(*pods))
        self.assertEqual({each["pod"].split("/")[1] for each in plan["unschedulable"]}, refused)
        self.assertTrue(len(pods) / 4 < len(refused) < len(pods) * 3 / 4, len(refused))


if __name__ == "__main__":
    if missing := missing_programs():
        skip(f"not on PATH: {', '.join(missing)}")
    unittest.main()
