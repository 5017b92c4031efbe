"""What holds of the exact plans for any cluster, on the small seeds of `mix` and on the shapes."""

import sys
import unittest
from functools import cache

from support import ROOT, STOWAGE, violations

sys.path.append(str(ROOT / "bench"))
from harness import properties  # noqa: E402
from workloads.mix import mix  # noqa: E402
from workloads.shapes import SHAPES  # noqa: E402

SEEDS = range(1, 41)
MOST_OBJECTS = 250  # which keeps the clusters of 30 and of 100 pods
NODES = 20
EXPANDERS = ("least-waste", "least-nodes", "most-pods", "price", "priority", "random")


@cache
def trials():
    """By name. The tests share them, so that each plan is made once."""
    mixes = {f"mix, seed {seed}": list(mix(seed)) for seed in SEEDS}
    clusters = {name: objects for name, objects in mixes.items() if len(objects) <= MOST_OBJECTS}
    clusters |= {name: list(shape(NODES, 1)) for name, shape in SHAPES.items()}
    return {name: properties.Trial(STOWAGE, objects) for name, objects in clusters.items()}


class AnyCluster(unittest.TestCase):
    def holds(self, judge):
        self.assertEqual({name: figures for name, trial in trials().items() if (figures := judge(trial))}, {})

    def test_no_expander_does_better(self):
        for expander in EXPANDERS:
            with self.subTest(expander):
                self.holds(lambda trial: properties.worse_than_expander(trial, expander))

    def test_priorities_cost_nothing_where_every_pod_is_placed(self):
        self.holds(properties.pays_for_priorities)

    def test_a_plan_that_has_been_applied_is_at_rest(self):
        """But for `big-spread`, whose skew forces pods onto every node. No plan moves a pod that it has placed."""
        restless = {name for name, trial in trials().items() if properties.changes_when_planned_again(trial)}
        self.assertEqual(restless, {"big-spread"})

    def test_many_pods_never_move_to_save_little(self):
        self.holds(properties.moves_much_for_little)

    def test_a_second_consolidation_moves_much_in_at_most_one_cluster_of_twenty(self):
        restless = {name: moved for name, trial in trials().items() if (moved := properties.consolidates_twice(trial))}
        self.assertLessEqual(20 * len(restless), len(trials()), restless)

    def test_the_plans_are_legal(self):
        for name, trial in trials().items():
            with self.subTest(name):
                for plan in (trial.first, trial.again, trial.consolidation, trial.second_consolidation):
                    self.assertEqual(violations(plan.document, plan.objects, *plan.flags), [])
                self.assertEqual(trial.violations(), [])


class Shapes(unittest.TestCase):
    def test_no_pod_is_stuck_where_all_can_be_placed(self):
        for name in sorted(SHAPES.keys() - {"stuck-everywhere"}):
            with self.subTest(name):
                self.assertEqual(trials()[name].first.document["unschedulable"], [])

    def test_spreads_over_hosts_share_their_nodes(self):
        self.assertLessEqual(len(trials()["host-spread"].first.document["newNodes"]), NODES)

    def test_applying_a_plan_gives_the_cost_that_it_promised(self):
        for name, trial in trials().items():
            with self.subTest(name):
                self.assertAlmostEqual(trial.again.cost_before, trial.first.cost)
                self.assertEqual(trial.again.document["summary"]["pendingPods"], sum(trial.first.stuck))


if __name__ == "__main__":
    unittest.main()
