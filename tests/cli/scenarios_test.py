"""The benchmark workloads give legal plans, and Cluster Autoscaler's six scalability scenarios the right ones.

SCENARIO_NODES=50,1000,5000 runs the six at other sizes.
"""

import json
import os
import unittest
from itertools import product

from support import EXACT, legal, workload

SIZES = [int(size) for size in os.environ.get("SCENARIO_NODES", "50,130").split(",")]
PLACEMENTS = (EXACT, "--placement=scheduler")
OTHERS = (
    "grow",
    "shrink",
    "distinct",
    "distinct-shrink",
    "one-owner",
    "anti-affinity",
    "many-spreads",
    "budgets",
    "many-groups",
    "nothing-fits",
    "local-volumes",
)


def plan_of(name, nodes, *flags):
    return legal("plan", [json.loads(line) for line in workload(name, nodes).splitlines()], *flags)


def outcome(plan):
    return (
        sum(each["to"] - each["from"] for each in plan["scaleUp"]),
        len(plan["scaleDown"]),
        len(plan["unschedulable"]),
    )


class Workloads(unittest.TestCase):
    def test_the_six_scenarios(self):
        for nodes in SIZES:
            rest = nodes - nodes * 7 // 10
            added_removed_stuck = {
                "burst": (nodes - 1, 0, 0),
                "second-burst": (rest, 0, 0),
                "hopeless": (nodes - 1, 0, nodes),
                "empty": (0, rest, 0),
                "underused": (0, rest, 0),
                "host-ports": (0, 0, 0),
            }
            for name, expected in added_removed_stuck.items():
                with self.subTest(name, nodes=nodes):
                    self.assertEqual(outcome(plan_of(name, nodes, EXACT)), expected)

    def test_the_others_are_legal_and_do_something(self):
        for name, placement in product(OTHERS, PLACEMENTS):
            with self.subTest(name, placement=placement):
                plan = plan_of(name, 50, placement)
                self.assertTrue(plan["placements"] or plan["scaleDown"] or name == "nothing-fits")

    def test_consolidating_is_never_dearer(self):
        plain, consolidated = (plan_of("shrink", 100, EXACT, *flags)["summary"] for flags in ([], ["--consolidate"]))
        self.assertLessEqual(consolidated["costPerHourAfter"], plain["costPerHourAfter"])


if __name__ == "__main__":
    unittest.main()
