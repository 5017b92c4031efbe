"""--move-cost: a removal must pay for its moves within a day."""

import json
import tempfile
import unittest

from support import EXACT, LONG_AGO, NOW, answer, exact, group, legal, node, pod, run, violations, workload

PLACEMENTS = (EXACT, "--placement=scheduler")
HOME = node("home", 32, "64Gi", pool=None)


def moves(plan):
    return sum(len(entry["moves"]) for entry in plan["scaleDown"])


def removed(plan):
    return sorted(entry["node"] for entry in plan["scaleDown"])


def pods_on(name, count, cpu="100m"):
    return [pod(f"{name}-{index}", name, cpu, "10Mi") for index in range(count)]


class SingleNodes(unittest.TestCase):
    """A day of a node costs 24."""

    objects = [group("a"), HOME, node("none"), node("one"), *pods_on("one", 1), node("three"), *pods_on("three", 3)]

    def test_each_node_pays_for_its_own_moves(self):
        cases = {0: ["none", "one", "three"], 8: ["none", "one", "three"], 8.01: ["none", "one"], 25: ["none"]}
        for placement in PLACEMENTS:
            for price, expected in cases.items():
                for flags in ([], ["--consolidate"]):
                    with self.subTest(placement=placement, price=price, flags=flags):
                        plan = legal("plan", self.objects, placement, f"--move-cost={price}", *flags)
                        self.assertEqual(removed(plan), expected)
                        reasons = {each["reason"] for each in plan["unremovable"] if each["node"] != "home"}
                        self.assertLessEqual(reasons, {"NotWorthTheMoves"})

    def test_the_default_keeps_a_node_that_is_nearly_free(self):
        objects = [group("a", price=0.01), HOME, node("four"), *pods_on("four", 4), node("five"), *pods_on("five", 5)]
        self.assertEqual(removed(exact("plan", objects)), ["four"])
        self.assertEqual(removed(exact("plan", objects, "--move-cost=0")), ["five", "four"])

    def test_a_node_with_no_price_is_weighed_by_its_resources(self):
        """4 cores and 16 GiB are worth 4.896 a day."""
        objects = [group("a", price=None), HOME, node("x"), *pods_on("x", 1)]
        self.assertEqual(removed(exact("plan", objects, "--move-cost=4.8")), ["x"])
        self.assertEqual(removed(exact("plan", objects, "--move-cost=5")), [])

    def test_the_pods_of_an_unready_node_move_for_nothing(self):
        broken = node("x")
        broken["status"]["conditions"] = [{"type": "Ready", "status": "False", "lastTransitionTime": LONG_AGO}]
        plan = exact("plan", [group("a"), HOME, broken, *pods_on("x", 3)], "--move-cost=1000")
        self.assertEqual((removed(plan), moves(plan)), (["x"], 3))

    def test_a_drain_is_not_judged_by_its_cost(self):
        objects = [group("a", price=0), HOME, node("x"), *pods_on("x", 3)]
        self.assertEqual(removed(exact("plan", objects)), [])
        self.assertEqual(removed(exact("drain", objects, "--node=x")), ["x"])

    def test_a_plan_that_does_not_pay_still_verifies(self):
        plan = exact("plan", self.objects, "--move-cost=0")
        self.assertIn("three does not pay", violations(plan, self.objects, "--move-cost=10")[0])
        with tempfile.NamedTemporaryFile("w") as file:
            json.dump(plan, file)
            file.flush()
            run("verify", "--plan", file.name, "--move-cost=10", stdin=self.objects)

    def test_the_text_and_explain_name_the_flag(self):
        for command, words in ((["plan"], "by --move-cost"), (["explain", "node/three"], "lower --move-cost")):
            with self.subTest(command):
                text = run(*command, "--move-cost=10", "--now", NOW, stdin=self.objects).stdout.decode()
                self.assertIn("NotWorthTheMoves", text)
                self.assertIn(words, text)


class Consolidation(unittest.TestCase):
    @staticmethod
    def part(name, price):
        """A full node of 1 $/h with four pods, which only it and a group at this price take."""
        labels = {"part": name}
        return [
            group(name, labels=labels),
            group(f"{name}-cheap", price=price, labels=labels),
            node(name, pool=name, labels=labels),
            *(pod(f"{name}-{index}", name, owner=f"ReplicaSet/{name}", nodeSelector=labels) for index in range(4)),
        ]

    def test_only_the_parts_that_pay_are_replaced(self):
        objects = [*self.part("much", 0.5), *self.part("little", 0.9)]  # each move saves 3 a day, and 0.6
        for placement in PLACEMENTS:
            for price, expected in ((0.5, ["little", "much"]), (0.7, ["much"]), (2.9, ["much"]), (3.1, [])):
                with self.subTest(placement=placement, price=price):
                    plan = legal("plan", objects, placement, "--consolidate", f"--move-cost={price}")
                    self.assertEqual(removed(plan), expected)

    def test_many_pods_do_not_move_for_under_a_hundredth_of_the_cost(self):
        for price, flag, expected in ((0.995, 0.001, []), (0.985, 0.001, ["x"]), (0.995, 0, ["x"])):
            with self.subTest(price=price, flag=flag):
                plan = exact("plan", self.part("x", price), "--consolidate", f"--move-cost={flag}")
                self.assertEqual(removed(plan), expected)

    def test_nor_do_they_when_a_busy_node_could_go_into_free_room(self):
        dear = [group("dear", price=200, minSize=1), node("kept", pool="dear")]
        objects = [group("a"), *dear, node("x"), *pods_on("x", 3, cpu=1)]
        self.assertEqual(removed(exact("plan", objects, "--consolidate", "--move-cost=0")), ["x"])
        plan = exact("plan", objects, "--consolidate")
        self.assertIn({"node": "x", "reason": "NotUnneededOtherReason"}, plan["unremovable"])

    def test_dearer_moves_give_fewer_and_each_plan_is_the_best_at_its_own_price(self):
        cluster = workload("shrink", 100)
        plans = {price: answer("plan", cluster, EXACT, "--consolidate", f"--move-cost={price}") for price in (0, 0.3)}
        self.assertLess(moves(plans[0.3]), 0.8 * moves(plans[0]))
        for price, plan in plans.items():
            days = [24 * each["summary"]["costPerHourAfter"] + price * moves(each) for each in (plan, *plans.values())]
            self.assertEqual(days[0], min(days))

    def test_it_beats_karpenter_in_cost_and_in_moves(self):
        plan = answer("plan", workload("shrink", 200), EXACT, "--consolidate")
        self.assertLess(plan["summary"]["costPerHourAfter"], 80.3)
        self.assertLess(moves(plan), 2634)


if __name__ == "__main__":
    unittest.main()
