"""What the text says first, and how exactly it names a cause and its fix."""

import json
import re
import unittest

from karpenter_objects import instance_type, node_pool, pool_node
from manifests import WithFiles, manifest, running
from support import EXACT, EXAMPLES, HOST, answer, budget, claim, group, mounting, node, pod, run

EXAMPLE = EXAMPLES / "cluster.json.gz"
SMALL = [group(), node("n1"), node("n2"), *running(manifest("Deployment", "web", 2), "n1", "n2")]


def text(*arguments, stdin=b""):
    process = run(*arguments, stdin=stdin, status=None)
    assert process.returncode in (0, 1), process.stderr
    return process.stdout.decode()


class Heads(WithFiles):
    def test_the_verdict_has_the_question_and_any_what_if_under_it(self):
        release = self.file(manifest("Deployment", "api"))
        cases = {
            ("plan",): ("No pod waits", "which nodes are needed"),
            ("savings",): ("You can save", "what can we save"),
            ("drain", "-l", "pool=a"): ("No: ", "can the nodes with pool=a be drained together"),
            ("drain", "--node", "n1", "--replace"): ("Yes: ", "can n1 be drained, with new nodes"),
            ("rollout", "--add", release): ("Yes: ", f"the release of {release} finish"),
            ("survive", "--each", "node"): ("Yes: ", "loss of any one node"),
            ("explain", "node/n1"): ("Node n1 ", "do with node/n1"),
            ("fit",): ("No pod is pending", "Which nodes take"),
        }
        for arguments, (verdict, question) in cases.items():
            with self.subTest(arguments):
                lines = text(*arguments, "--taint", "n1:soft:PreferNoSchedule", stdin=SMALL).splitlines()
                self.assertTrue(lines[0].startswith(verdict), lines[0])
                self.assertRegex(lines[1], re.escape(question) + r".*\?$")
                self.assertIn("What if: --taint n1:soft:PreferNoSchedule.", lines[2])
                self.assertNotIn("What if", text(*arguments, stdin=SMALL))

    def test_growth_and_savings_stand_apart_and_the_floor_is_no_promise(self):
        flags = EXAMPLE, "--consolidate", "--prices", EXAMPLES / "prices.csv"
        output = text("plan", *flags)
        self.assertIn("removals save $0.77/h (8%); growth adds $1.59/h\n", output)
        self.assertLess(output.index("pods stuck"), output.index("Groups"))
        self.assertNotRegex(output, r"floor|shared\)|NotUnneededOtherReason")
        self.assertIn("no plan for these pods can cost less than $3.68/h", text("plan", "-v", *flags))

    def test_a_group_shows_what_is_requested_of_its_allocatable(self):
        self.assertRegex(text("plan", stdin=SMALL), r"\n  a +2/8 +2/32 +2 ")

    def test_an_unknown_price_is_never_nothing(self):
        unpriced = instance_type(4, offerings=[{"zone": "a", "capacityType": "on-demand"}])
        pools = [node_pool("p"), node_pool("empty"), unpriced, *pool_node("n1", "p"), *pool_node("n2", "p")]
        for cluster in [node("n1", pool=None), group(price=None)], [*pools, pod("a", "n1"), pod("b", "n2")]:
            for arguments in ["plan", "--consolidate", "-v"], ["savings"], ["plan", "-o", "html"]:
                self.assertNotRegex(text(*arguments, stdin=cluster), r"\$0")


class Blockers(unittest.TestCase):
    CLUSTER = [group("a", price=1), group("b", price=10), node("big", pool="b"), node("spare", cpu=2, pool=None)]
    CLUSTER += [pod("debug", "big", owner=None), budget("db", {"app": "db"}, 0, currentHealthy=3, desiredHealthy=3)]
    for name in "n1", "n2", "n3":
        CLUSTER += [node(name), pod(f"db-{name}", name, cpu=2, owner="StatefulSet/db", labels={"app": "db"})]
    CLUSTER += [pod("twin", "n3", cpu=0, volumes=[{"name": "cache", "emptyDir": {}}, {"name": "tmp", "emptyDir": {}}])]

    def test_each_says_what_its_fix_saves_and_names_what_to_change(self):
        lines = text("plan", stdin=self.CLUSTER).split("3 workloads pin 4 nodes")[1].splitlines()[1:]
        self.assertRegex(lines[0], r"Pod default/debug +1 node +fix saves \$10.00/h .*NotReplicated")
        self.assertIn("safe-to-evict=true", lines[1])
        self.assertRegex(lines[2], r"StatefulSet default/db +3 nodes +fix saves \$2.00/h .*NotEnoughPdb")
        self.assertIn("PodDisruptionBudget default/db (3 healthy, 3 desired)", lines[3])
        self.assertRegex(lines[4], r"ReplicaSet default/web +1 node +fix alone saves nothing .*LocalStorage")
        self.assertIn("add cache, tmp to the pods' annotation", lines[5])

    def test_the_document_has_the_same_list_and_each_nodes_cost(self):
        plan = answer("plan", self.CLUSTER)
        keys = "subject", "nodes", "costPerHour", "nodesAlone", "budget"
        expected = [
            ("Pod default/debug", ["big"], 10, 1, None),
            ("StatefulSet default/db", ["n1", "n2", "n3"], 3, 2, "default/db"),
            ("ReplicaSet default/web", ["n3"], 1, 0, None),
        ]
        self.assertEqual([tuple(each[key] for key in keys) for each in plan["blockers"]], expected)
        self.assertEqual(plan["nodeCosts"], {"big": 10, "n1": 1, "n2": 1, "n3": 1, "spare": None})
        self.assertEqual(answer("plan", [group(price=2), pod("new")])["nodeCosts"], {"a-new-1": 2})


class Causes(unittest.TestCase):
    def test_a_stuck_pods_fix_names_its_claim(self):
        cluster = [group(), claim("data", "1Gi", ""), pod("db", volumes=mounting("data"))]
        self.assertIn("fix: get a volume bound to the claim default/data", text("plan", stdin=cluster))
        self.assertIn("fix: create the claim default/data", text("plan", stdin=[cluster[0], cluster[2]]))

    def test_a_pod_that_only_arrives_is_not_said_to_have_no_place(self):
        cluster = [group(), node("n1"), pod("new", nodeSelector={HOST: "n1"})]
        self.assertEqual(answer("plan", cluster, EXACT)["unremovable"][0]["reason"], "NoPlaceToMovePods")
        for arguments in ["plan"], ["plan", "-v"], ["explain", "node/n1"], ["plan", "-o", "html"]:
            for flags in [], [EXACT]:
                output = text(*arguments, *flags, stdin=cluster)
                self.assertIn("it takes pods in this plan", output)
                self.assertNotRegex(output, "no place for|fits nowhere|Why no node|NotUnneeded")

    def test_a_drain_gives_each_nodes_cause(self):
        output = text("drain", "-l", "eks.amazonaws.com/nodegroup=memory", "--rules=kubectl", EXAMPLE)
        causes = re.findall(r"no place for (\S+): needs a node with eks.amazonaws.com/nodegroup=memory", output)
        self.assertEqual(sorted(causes), [f"data/broker-{index}" for index in range(3)])

    def test_a_reason_is_given_once_for_all_its_groups(self):
        cluster = [*(group(f"g{index}", cpu=index + 1) for index in range(19)), pod("huge", cpu=64)]
        output = text("explain", "pod/default/huge", stdin=cluster)
        self.assertEqual(output.count("needs 64 cpu"), 1)
        self.assertIn("and 18 more", output)
        self.assertEqual(text("explain", "pod/default/huge", "-v", stdin=cluster).count("needs 64 cpu"), 19)


class Workloads(WithFiles):
    def test_explain_counts_the_pods_and_tells_of_the_worst_off(self):
        cluster = [*SMALL, {**pod("web-9", cpu=9, owner="ReplicaSet/web-abc")}]
        document = json.loads(text("explain", "deployment/default/web", "-o", "json", stdin=cluster))
        alone = json.loads(text("explain", "pod/default/web-9", "-o", "json", stdin=cluster))
        self.assertEqual({**document, "workload": None}, alone)
        for name, outcome in document["workload"]["pods"].items():
            self.assertEqual(
                json.loads(text("explain", f"pod/{name}", "-o", "json", stdin=cluster))["outcome"], outcome
            )
        first = text("explain", "deploy/default/web", stdin=cluster).splitlines()[0]
        self.assertEqual(first, "Deployment default/web has 3 pods: 1 stuck, 1 moved, 1 staying")
        self.assertIn(
            "has no pods", text("explain", "sts/default/db", stdin=[*SMALL, manifest("StatefulSet", "db", 0)])
        )

    def test_capacity_copies_a_live_workload_or_pod(self):
        by_file = answer("capacity", SMALL, "--pod", self.file(SMALL[3]))
        self.assertEqual(by_file["copies"], 6)
        for reference in "deployment/default/web", "pod/default/web-0":
            self.assertEqual(answer("capacity", SMALL, "--pod", reference), by_file)
        self.assertIn(
            "nearest: default/web", run("capacity", "--pod=deploy/default/wb", stdin=SMALL, status=2).stderr.decode()
        )


if __name__ == "__main__":
    unittest.main()
