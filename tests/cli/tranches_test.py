"""Scale-downs with enough moves to be cut into tranches, in clusters whose parts are tied together."""

import json
import random
import re
import tempfile
import unittest

from support import EXACT, HOST, NOW, ROOT, SANITIZED, ZONE, budget, group, node, pod, run, violations

NODES = 900
PODS_A_NODE = 46
ZONES = ("a", "b", "c")
FLAGS = [EXACT, "--move-cost=0"]


def tuned(name):
    return int(re.search(rf"#define {name} (\d+)", (ROOT / "planners" / "tuning" / "removals.h").read_text())[1])


def term(app, key):
    return {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}


def required(kind, app, key):
    return {"affinity": {kind: {"requiredDuringSchedulingIgnoredDuringExecution": [term(app, key)]}}}


def spread(app, key, skew):
    return {"topologySpreadConstraints": [{**term(app, key), "maxSkew": skew, "whenUnsatisfiable": "DoNotSchedule"}]}


def apps_on(index):
    """Each is a name and the rest of a spec."""
    yield "zonal", spread("zonal", ZONE, 1)
    yield f"leader-{index % 5}", {}
    yield f"follower-{index % 5}", required("podAffinity", f"leader-{index % 5}", HOST)
    yield f"apart-{index % 4}", required("podAntiAffinity", f"apart-{index % 4}", HOST)
    if index % 3 == 0:
        yield "level", spread("level", HOST, 2)
    if index % 7 == 0:
        yield "near", required("podAffinity", "zonal", ZONE)
    if index % 60 == 0:
        yield "picky", {"nodeSelector": {"rack": "0"}}


def tied_cluster(least_in_zone_a):
    rng = random.Random(1)
    sizes = [(f"{rng.choice((50, 100, 200, 400))}m", f"{rng.choice((128, 256, 1024))}Mi") for _ in range(200)]
    objects = [
        group(zone, 20, "64Gi", labels={ZONE: zone}, minSize=least_in_zone_a if zone == "a" else 0, maxSize=NODES)
        for zone in ZONES
    ]
    objects += [budget(app, {"app": app}, allowed) for app, allowed in (("zonal", 100), ("apart-1", 20), ("web-1", 9))]
    for index in range(NODES):
        name, zone = f"n{index}", ZONES[index % len(ZONES)]
        objects.append(node(name, 20, "64Gi", zone, {ZONE: zone, "rack": str(index % 30)}, resources={"pods": "250"}))
        apps = [(app, spec, ("100m", "128Mi")) for app, spec in apps_on(index)]
        apps += [(f"web-{each}", {}, sizes[each]) for each in rng.choices(range(200), k=PODS_A_NODE - len(apps))]
        for number, (app, spec, size) in enumerate(apps):
            objects.append(pod(f"{app}-{index}-{number}", name, *size, f"ReplicaSet/{app}", {"app": app}, **spec))
    return objects


class TranchesTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.objects = tied_cluster(least_in_zone_a=150)
        cls.file = cls.enterClassContext(tempfile.NamedTemporaryFile())
        cls.file.write(run("pack", stdin=cls.objects).stdout)
        cls.file.flush()

    def planned(self, *flags):
        """The plan, which must be large, legal, and the same on any number of threads."""
        answers = {
            run("plan", *flags, "--now", NOW, "-o", "json", "--threads", count, self.file.name).stdout
            for count in (1, 2, 3)
        }
        self.assertEqual(len(answers), 1)
        written = answers.pop()
        plan = json.loads(written)
        moves = sum(len(removal["moves"]) for removal in plan["scaleDown"])
        self.assertGreaterEqual(moves, tuned("STW_LEAST_TRANCHES") * tuned("STW_MOVES_A_TRANCHE"))
        run("verify", "--plan", "-", *flags[1:], "--now", NOW, self.file.name, stdin=written)
        return plan

    def test_the_checker_finds_it_legal_and_nearly_all_spare_nodes_go(self):
        plan = self.planned(*FLAGS)
        if not SANITIZED:
            self.assertEqual(violations(plan, self.objects, *FLAGS), [])
        requests = [
            each["spec"]["containers"][0]["resources"]["requests"] for each in self.objects if "Pod" == each["kind"]
        ]
        needed = sum(int(each["cpu"].removesuffix("m")) for each in requests) / 20_000
        self.assertLess(NODES - len(plan["scaleDown"]), 1.03 * needed)

    def test_a_limit_on_the_whole_cluster_holds_across_tranches(self):
        plan = self.planned(*FLAGS, "--cores-total=9000:100000")
        self.assertEqual(NODES - len(plan["scaleDown"]), 9000 // 20)

    def test_a_consolidation(self):
        self.planned(*FLAGS, "--consolidate")


if __name__ == "__main__":
    unittest.main()
