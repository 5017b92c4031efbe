"""The plan's reasoning about one pod or node."""

import unittest

from manifests import apart
from support import HOST, ZONE, answer, budget, group, node, pod, run

PINNED = {"cluster-autoscaler.kubernetes.io/scale-down-disabled": "true"}


def explain(subject, objects, *flags):
    return answer("explain", objects, subject, *flags)


def details(explanation, of="refusals"):
    return {each.get("group", each["reason"]): each["detail"] for each in explanation["noPlace"][of]}


def blockers(explanation):
    return [tuple(filter(None, each.values())) for each in explanation["blockers"]]


class Pods(unittest.TestCase):
    def test_each_outcome(self):
        cluster = [node("n1"), node("n2"), group(), pod("busy", "n1", cpu=3, owner=None), pod("light", "n2")]
        cluster += [
            pod("agent", "n2", cpu=0, memory="0", owner="DaemonSet/agent"),
            pod("done", status={"phase": "Succeeded"}),
        ]
        cluster += [pod("huge", cpu=9), pod("low", priority=-99), pod("big", cpu=4, memory="16Gi")]
        cases = {
            "busy": ("Kept", "n1", None),
            "light": ("Moved", "n2", "n1"),
            "agent": ("Removed", "n2", None),
            "done": ("Ignored", None, None),
            "huge": ("Unschedulable", None, None),
            "low": ("Unschedulable", None, None),
            "big": ("Placed", None, "a-new-1"),
        }
        for name, expected in cases.items():
            with self.subTest(name):
                found = explain(f"pod/default/{name}", cluster)
                self.assertEqual((found["outcome"], found["node"], found["to"]), expected)
        self.assertEqual(
            blockers(explain("pod/default/busy", cluster)), [("BlockedByPod", "default/busy", "NotReplicated")]
        )

    def test_a_shortfall_has_its_numbers_for_nodes_and_groups(self):
        cluster = [node("n1"), node("n7"), pod("x", "n1", cpu=3), pod("y", "n7", cpu="1900m"), pod("p", cpu=5)]
        found = explain("pod/default/p", [*cluster, group("a"), group("b", cpu=8, maxSize=0)])
        self.assertEqual(details(found), {"Insufficient cpu": "needs 5 cpu; the most free is 2.1, on n7"})
        self.assertEqual(details(found, "groups"), {"a": "needs 5 cpu; it has 4", "b": ""})
        self.assertEqual(found["noPlace"]["groups"][1]["reason"], "max node group size reached")

    def test_the_numbers_are_those_after_the_placements(self):
        found = explain("pod/default/second", [node("n1"), pod("first", cpu=3, priority=1), pod("second", cpu=2)])
        self.assertEqual(details(found), {"Insufficient cpu": "needs 2 cpu; the most free is 1, on n1"})

    def test_other_refusals_name_their_cause(self):
        cluster = [node(f"n{key}", taints=[{"key": key, "value": "v", "effect": "NoSchedule"}]) for key in "12"]
        cluster += [node("n3", pool="b"), node("n4", labels={ZONE: "z"}), pod("db", "n4", labels={"app": "db"})]
        cluster += [pod("p", nodeSelector={"pool": "a"}, affinity=apart({"app": "db"}, ZONE))]
        expected = [
            "does not tolerate 1=v:NoSchedule, 2=v:NoSchedule",
            "needs a node with pool=a",
            f"avoids pods with {{app=db}} in its {ZONE}",
        ]
        self.assertEqual(list(details(explain("pod/default/p", cluster)).values()), expected)

    def test_an_evicted_pod_is_placed_anew(self):
        found = explain("pod/default/p", [node("n1"), node("n2"), pod("p", "n1")], "--taint", "n1:fix:NoExecute")
        self.assertEqual((found["outcome"], found["node"], found["to"]), ("Placed", "n1", "n2"))


class Nodes(unittest.TestCase):
    def test_all_blockers_are_listed_and_not_only_the_first(self):
        cluster = [node("n1", annotations=PINNED), node("n2", cpu=2, pool=None), group(minSize=1)]
        cluster += [pod("bare", "n1", cpu="100m", owner=None), pod("db", "n1", cpu=3, labels={"app": "db"})]
        found = explain("node/n1", [*cluster, budget("db", {"app": "db"}, 0)])
        expected = [
            ("NodeGroupMinSizeReached",),
            ("ScaleDownDisabledAnnotation",),
            ("NotUnderutilized",),
            ("BlockedByPod", "default/bare", "NotReplicated"),
            ("BlockedByPod", "default/db", "NotEnoughPdb"),
            ("NoPlaceToMovePods", "default/db"),
        ]
        self.assertEqual(blockers(found), expected)
        self.assertEqual(found["utilization"], {"resource": "cpu", "value": 0.775, "threshold": 0.5})
        self.assertEqual(details(found), {"Insufficient cpu": "needs 3 cpu; the most free is 2, on n2"})

    def test_pods_that_have_no_place_only_together(self):
        one_each = {"labels": {"app": "x"}, "affinity": apart({"app": "x"}, HOST)}
        cluster = [node("n1"), node("n2", pool=None), group(), pod("x1", "n1", **one_each), pod("x2", "n1", **one_each)]
        self.assertEqual(blockers(explain("node/n1", cluster)), [("NoPlaceToMovePods", "default/x2")])

    def test_a_removed_node_and_a_new_one(self):
        cluster = [node("n1", cpu=1), group(), group("b"), pod("p", cpu=2)]
        self.assertEqual(explain("node/n1", cluster)["outcome"], "Removed")
        self.assertEqual(explain("node/b-new-1", cluster)["outcome"], "Added")


class Mistakes(unittest.TestCase):
    def test_a_misspelt_name_gets_the_nearest(self):
        cluster = [node("worker-1"), pod("shop/checkout-7d9f-x2x4k"), pod("shop/catalog-66b-aaaaa")]
        cases = {
            "node/wroker-1": "nearest: worker-1\n",
            "pod/shop/chekout": "nearest: shop/checkout-7d9f-x2x4k\n",
            "pod/catalog-66b-aaaaa": "nearest: shop/catalog-66b-aaaaa\n",
            "node/zzzzzzzz": 'no Node "zzzzzzzz" in the input\n',
            "deployment/shop/web": 'no Deployment "shop/web" in the input',
            "service/shop/web": "pod/NAMESPACE/NAME or node/NAME",
        }
        for subject, said in cases.items():
            with self.subTest(subject):
                self.assertIn(said, run("explain", subject, stdin=cluster, status=2).stderr.decode())


if __name__ == "__main__":
    unittest.main()
