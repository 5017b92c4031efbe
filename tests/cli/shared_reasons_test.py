"""--share-reasons, and the reasons of classes that the groups are asked about only once."""

import itertools
import json
import tempfile
import unittest
from pathlib import Path

from checker.constraints import REQUIRED
from support import EXACT, HOST, NOW, ZONE, answer, exact, group, mounting, node, pod, run

FLAG = "--share-reasons"
TAINT = {"key": "dedicated", "effect": "NoSchedule"}


def spelt_out(plan):
    """The plan as it is without the flag."""
    shared = plan["sharedReasons"]

    def groups(number):
        if number is None:
            return {}
        entry = shared["entries"][number]
        return {name: entry["except"].get(name, entry["usual"]) for name in shared["groups"]}

    stuck = [
        {"pod": each["pod"], "message": each["message"], "groups": groups(each["reasons"])}
        for each in plan["unschedulable"]
    ]
    return {key: value for key, value in plan.items() if key != "sharedReasons"} | {"unschedulable": stuck}


def full_groups():
    """Of many sizes, zones and taints. None may grow."""
    for cpu, memory, zone in itertools.product((2, 4, 8), ("4Gi", "16Gi"), ("z1", "z2")):
        each = group(f"c{cpu}-{memory}-{zone}".lower(), cpu, memory, labels={ZONE: zone}, maxSize=0)
        each["spec"]["template"]["spec"] = {"taints": [TAINT]} if cpu == 8 else {}
        yield each


def term(kind, app, key):
    return {"affinity": {kind: {REQUIRED: [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}]}}}


def varied_cluster():
    """Classes that differ in one thing each, some of which a group minds."""
    nodes = [node(zone, cpu=1, pool=None, labels={ZONE: zone}) for zone in ("z1", "z2")]
    running = [pod(f"in-{zone}", zone, labels={"app": zone}) for zone in ("z1", "z2")]
    places = ({}, {"nodeSelector": {ZONE: "z1"}}, {"nodeSelector": {HOST: "z2"}}, {"tolerations": [TAINT]})
    rules = (
        {},
        term("podAntiAffinity", "z1", ZONE),
        term("podAntiAffinity", "z2", ZONE),
        term("podAffinity", "z1", HOST),
        {"volumes": mounting("missing")},
    )
    kinds = itertools.product(("1500m", 2, "2001m", 4, 9), ("1Gi", "5Gi"), places, rules)
    pending = [pod(f"p{n}", None, cpu, memory, **place, **rule) for n, (cpu, memory, place, rule) in enumerate(kinds)]
    return [*full_groups(), *nodes, *running, *pending]


class SharedReasons(unittest.TestCase):
    def test_each_class_gets_its_own_reasons_in_either_form(self):
        objects = varied_cluster()
        plain, shared = exact("plan", objects), answer("plan", objects, EXACT, FLAG)
        self.assertEqual(len(plain["unschedulable"]), 200)
        self.assertEqual(spelt_out(shared), plain)
        distinct = {json.dumps(each["groups"]) for each in plain["unschedulable"]}
        self.assertEqual(len(shared["sharedReasons"]["entries"]), len(distinct))

    def test_classes_that_are_refused_alike_share_an_entry(self):
        pods = [pod(f"p{n}", cpu=f"{n + 1}m", nodeSelector={f"key-{n}": "x"}) for n in range(50)]
        plan = answer("plan", [*(group(f"g{n}") for n in range(40)), *pods], FLAG)
        self.assertEqual([each["reasons"] for each in plan["unschedulable"]], [0] * 50)
        usual = "node(s) didn't match Pod's node affinity/selector"
        self.assertEqual(plan["sharedReasons"]["entries"], [{"usual": usual, "except": {}}])

    def test_gangs_share_an_entry_and_an_expendable_pod_has_none(self):
        members = [pod(f"{job}-0", cpu=64, labels={"scheduling.x-k8s.io/pod-group": job}) for job in "ab"]
        objects = [group(), group("b"), *members, pod("spare", priority=-100)]
        plan = answer("plan", objects, FLAG)
        self.assertEqual([each["reasons"] for each in plan["unschedulable"]], [0, 0, None])
        self.assertEqual(spelt_out(plan), answer("plan", objects))

    def test_verify_reads_it(self):
        objects = varied_cluster()
        for form in ("json", "msgpack"):
            with self.subTest(form), tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "plan"
                path.write_bytes(run("plan", "--now", NOW, FLAG, "-o", form, stdin=objects).stdout)
                self.assertTrue(answer("verify", objects, "--plan", path, FLAG)["legal"])

    def test_watch_takes_it(self):
        self.assertEqual(answer("watch", [group(), pod("huge", cpu=64)], FLAG)["unschedulable"][0]["reasons"], 0)


if __name__ == "__main__":
    unittest.main()
