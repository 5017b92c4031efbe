"""Clusters that are large and constrained enough for the improving search to move pods of every sort."""

import random
import unittest

from support import HOST, exact, group, node, pod

ZONE = "topology.kubernetes.io/zone"
SEEDS = 8


def term(kind, app, key):
    terms = [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}]
    return {"affinity": {kind: {"requiredDuringSchedulingIgnoredDuringExecution": terms}}}


def spread(app, *keys):
    common = {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": app}}}
    return {"topologySpreadConstraints": [{"topologyKey": key, **common} for key in keys]}


def cluster(seed):
    dice, objects = random.Random(seed), []
    for cores in dice.sample((4, 8, 16, 32), 3):
        gibibytes = cores * dice.choice((2, 4, 8))
        price = round((cores * 0.033 + gibibytes * 0.0045) * dice.uniform(0.8, 1.2), 3)
        for zone in "abc":
            objects.append(group(f"c{cores}-{zone}", cores, f"{gibibytes}Gi", price, labels={ZONE: zone}))
    objects += [node(f"old-{zone}", pool=None, labels={ZONE: zone}) for zone in "abc"]
    for number in range(40):
        app, cpu = f"app-{number}", dice.randint(200, 2000)
        choices = [{}, {}, spread(app, ZONE), spread(app, HOST), spread(app, ZONE, HOST)]
        choices += [term("podAntiAffinity", app, HOST), term("podAffinity", "app-0", dice.choice((ZONE, HOST)))]
        rules, memory = dice.choice(choices) if number else {}, f"{cpu * dice.choice((1, 2, 4))}Mi"
        common = {"cpu": f"{cpu}m", "memory": memory, "owner": f"ReplicaSet/{app}", "labels": {"app": app}}
        objects += [pod(f"{app}-{replica}", **common, **rules) for replica in range(dice.randint(2, 10))]
    return objects


def merit(plan):
    """Less is better."""
    return len(plan["unschedulable"]), round(plan["summary"]["costPerHourAfter"], 6)


class Improve(unittest.TestCase):
    def test_a_plan_is_legal_and_no_worse_than_an_expanders(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                ours, theirs = exact("plan", cluster(seed)), exact("plan", cluster(seed), "--expander=least-waste")
                self.assertLessEqual(merit(ours), merit(theirs))


if __name__ == "__main__":
    unittest.main()
