"""Rules that random clusters seldom reach, each on both sides of its boundary."""

import unittest

from support import budget, group, legal, node, pod

WEB = {"app": "web"}


class Boundaries(unittest.TestCase):
    def test_no_pod_moves_to_a_cordoned_node_even_if_it_tolerates_that(self):
        tolerant = pod("web", on="n", tolerations=[{"operator": "Exists"}])
        for command, *flags in (["plan"], ["plan", "--consolidate"], ["drain", "--each"], ["drain", "--node=n"]):
            for cordoned in (False, True):
                with self.subTest(command, flags=flags, cordoned=cordoned):
                    objects = [group(), node("n"), node("spare", pool=None, unschedulable=cordoned), tolerant]
                    removed = [each["node"] for each in legal(command, objects, *flags, status=None)["scaleDown"]]
                    self.assertEqual("n" in removed, not cordoned)

    def test_removals_stop_at_the_lower_end_of_a_total(self):
        for least, removed in ((4, 2), (5, 1), (8, 1), (9, 0)):
            plan = legal("plan", [group(), *map(node, "xyz")], f"--cores-total={least}:99")
            self.assertEqual(len(plan["scaleDown"]), removed, least)

    def kubectl_blocker(self, *budgets, **status):
        objects = [node("n"), node("spare"), pod("web", on="n", labels=WEB, status=status), *budgets]
        kept = legal("drain", objects, "--each", "--node=n", "--rules=kubectl")["unremovable"]
        return kept[0]["podReason"] if kept else None

    def test_the_eviction_api_refuses_a_pod_under_two_budgets(self):
        self.assertIsNone(self.kubectl_blocker(budget("one", WEB, 1)))
        self.assertEqual(self.kubectl_blocker(budget("one", WEB, 1), budget("two", WEB, 1)), "MultiplePdbs")

    def test_an_unready_pod_passes_a_spent_budget_only_if_that_wants_some_pods_and_has_them(self):
        for current, desired, blocker in ((1, 1, None), (0, 1, "NotEnoughPdb"), (0, 0, "NotEnoughPdb")):
            spent = budget("one", WEB, 0, currentHealthy=current, desiredHealthy=desired)
            self.assertEqual(self.kubectl_blocker(spent, phase="Running"), blocker)


if __name__ == "__main__":
    unittest.main()
