"""The checker refutes a plan that is legal but untrue. Without that, a planner that did nothing would pass."""

import json
import unittest

from support import group, node, violations
from verify_test import CLUSTER, STORED_PLAN


class Refutations(unittest.TestCase):
    def setUp(self):
        self.plan = json.loads(STORED_PLAN.read_text())

    def assert_refuted(self, words, objects=CLUSTER):
        self.assertIn(words, "\n".join(violations(self.plan, objects)))

    def keep_idle_2(self, reason):
        self.plan["scaleDown"].pop()
        self.plan["unremovable"].append({"node": "idle-2", "reason": reason})

    def test_a_pod_that_a_fresh_node_would_take(self):
        self.assert_refuted("would fit a fresh node of b", [*CLUSTER, group("b", cpu=8, price=2, maxSize=2)])

    def test_a_false_refusal(self):
        self.plan["unschedulable"][0]["groups"]["a"] = "Insufficient memory"
        self.plan["unschedulable"][0]["message"] = "0/5 nodes are available: 5 Insufficient cpu."
        self.assert_refuted("a refuses default/stuck with")
        self.assert_refuted("the message should be")

    def test_a_node_that_could_go(self):
        for reason in ("NoPlaceToMovePods", "NotUnderutilized", "NotUnneededOtherReason", "NodeGroupMinSizeReached"):
            self.setUp()
            self.keep_idle_2(reason)
            self.assert_refuted(f"{reason} is not why idle-2 stays")

    def test_a_false_blocker(self):
        self.plan["unremovable"][1]["podReason"] = "NotEnoughPdb"
        self.assert_refuted("'podReason': 'NotReplicated'")

    def test_a_move_to_a_cordoned_node(self):
        self.assert_refuted("moves to host, which is cordoned", [*CLUSTER, node("host", cpu=8, unschedulable=True)])

    def test_wrong_figures(self):
        for key in ("nodes", "pods", "pendingPods", "costPerHourBefore", "costPerHourAfter"):
            self.plan["summary"][key] += 1
            self.assert_refuted(f"summary: {key} is")
        self.plan["summary"]["costPerHourFloor"] = 4.5
        self.assert_refuted("the floor")


if __name__ == "__main__":
    unittest.main()
