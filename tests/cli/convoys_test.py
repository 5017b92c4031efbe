"""Pods that required affinity ties to one node move together."""

import unittest

from support import EXACT, HOST, answer, exact, group, node, pod, workload

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def beside(name, on, app, needs, cpu=1):
    """A pod of `app` that must share a node with one of `needs`, if that is not None."""
    term = {"labelSelector": {"matchLabels": {"app": needs}}, "topologyKey": HOST}
    spec = {"affinity": {"podAffinity": {REQUIRED: [term]}}} if needs else {}
    return pod(name, on, cpu, "10Mi", f"ReplicaSet/{app}", {"app": app}, **spec)


def hosts(*free):
    """Nodes in no group, with so many cores free."""
    return [node(f"host-{index:02}", cores, pool=None) for index, cores in enumerate(free)]


def targets(plan):
    return {move["pod"].removeprefix("default/"): move["to"] for each in plan["scaleDown"] for move in each["moves"]}


class Convoys(unittest.TestCase):
    def test_a_chain_goes_to_the_one_host_that_holds_it_all(self):
        chain = [beside("a", "x", "a", "b"), beside("b", "x", "b", "c"), beside("c", "x", "c", None)]
        objects = [group("a", 16), node("x", 16), *chain, *hosts(*[1, 2] * 15, 3)]
        for command, flags in (("plan", []), ("drain", ["--node=x"]), ("drain", ["--node=x", "--each"])):
            with self.subTest(command=command, flags=flags):
                self.assertEqual(targets(exact(command, objects, *flags)), dict.fromkeys("abc", "host-30"))

    def test_pods_that_need_one_another_go_together(self):
        flock = [beside(name, "x", "flock", "flock") for name in "abc"]
        plan = exact("drain", [node("x", 16), *flock, *hosts(*[1, 2] * 15, 3)], "--node=x")
        self.assertEqual(targets(plan), dict.fromkeys("abc", "host-30"))

    def test_a_convoy_that_no_host_holds_splits(self):
        pair = [beside("cache", "x", "cache", None, cpu=2), beside("web", "x", "web", "cache")]
        objects = [node("x", 16), *pair, *hosts(2, 2), beside("other", "host-01", "cache", None)]
        self.assertEqual(targets(exact("drain", objects, "--node=x")), {"cache": "host-00", "web": "host-01"})

    def test_running_pairs_are_packed_near_the_floor(self):
        summary = answer("plan", workload("pairs-running", 500), EXACT)["summary"]
        self.assertLess(summary["costPerHourAfter"], 1.05 * summary["costPerHourFloor"])


if __name__ == "__main__":
    unittest.main()
