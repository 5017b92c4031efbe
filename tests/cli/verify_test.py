"""`stowage verify` accepts a plan, and names the step that an edit or a changed cluster has made illegal."""

import json
import tempfile
import unittest
from copy import deepcopy
from pathlib import Path

from checker.policy import parse_policy
from checker.replay import replay
from manifests import manifest
from support import NOW, ROOT, ZONE, budget, claim, group, legal, mounting, node, pod, run, storage_class, violations
from support import volume

STORED_PLAN = ROOT / "tests" / "fixtures" / "plan-v1.json"
WEB = {"app": "web"}


def unsettled(member):
    """Ready for so short a time that no new node is a copy of it."""
    member["status"]["conditions"][0]["lastTransitionTime"] = "2025-12-31T23:59:30Z"
    return member


CLUSTER = [
    group("a", minSize=2, status={"unregistered": [{"name": "i-1", "since": "2025-12-31T00:00:00Z"}]}),
    group("b", cpu=8, price=2, maxSize=1),
    node("busy", cpu=8, taints=[{"key": "drill", "effect": "NoExecute"}]),
    pod("anchor", on="busy", cpu=5, tolerations=[{"operator": "Exists"}]),
    pod("visitor", on="busy", cpu="100m", owner=None),
    unsettled(node("host", cpu=8)),
    pod("debug", on="host", cpu=2, owner=None),
    *(unsettled(node(f"idle-{index}", cpu=1)) for index in (1, 2)),
    *(pod(f"web-{index}", on=f"idle-{index}", cpu="100m", labels=WEB) for index in (1, 2)),
    budget("web", WEB, 1),
    storage_class("local"),
    *(each for index in (1, 2) for each in (claim(f"data-{index}", "1Gi"), volume(f"disk-{index}", "1Gi", on="host"))),
    *(pod(f"db-{index}", volumes=mounting(f"data-{index}")) for index in (1, 2)),
    pod("large", cpu=7),
    pod("stuck", cpu=7, priority=-1),
]


def without(*names):
    return [each for each in CLUSTER if each["metadata"]["name"] not in names]


class WithPlan(unittest.TestCase):
    def setUp(self):
        self.plan = json.loads(STORED_PLAN.read_text())
        self.file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "plan"

    def verify(self, *flags, objects=CLUSTER, status=None):
        self.file.write_text(json.dumps(self.plan))
        return run("verify", "--plan", self.file, *flags, stdin=objects, status=status)

    def assert_legal(self, *flags, objects=CLUSTER):
        verdict = json.loads(self.verify("-o", "json", *flags, objects=objects).stdout)
        self.assertEqual((verdict["legal"], verdict["violations"]), (True, []))
        return verdict

    def assert_refused(self, step, words, *flags, objects=CLUSTER):
        verdict = json.loads(self.verify("-o", "json", *flags, objects=objects, status=1).stdout)
        self.assertFalse(verdict["legal"])
        self.assertEqual(verdict["violations"][0]["step"], step, verdict)
        self.assertIn(words, verdict["violations"][0]["message"])
        self.assertTrue(violations(self.plan, objects, *flags), "the checker finds nothing")


class Verify(WithPlan):
    """The stored plan places db-1, db-2 and large, and removes idle-1 and idle-2 in two waves."""

    def test_a_stored_plan_and_a_new_one_are_legal(self):
        self.assertEqual(violations(self.plan, CLUSTER), [])
        self.assert_legal()
        self.plan = legal("plan", CLUSTER)
        self.assert_legal()

    def test_a_stored_plan_with_stages_is_legal(self):
        self.plan = json.loads(STORED_PLAN.with_name("plan-v2.json").read_text())
        self.assertEqual(self.plan["placement"], "scheduler")
        self.assert_legal()

    def test_msgpack_and_yaml_are_read(self):
        yaml = b"kind: Drain\nscaleDown:\n- node: idle-1\n  moves: [{pod: default/web-1, to: host}]\n"
        for data in (yaml, run("plan", "-o", "msgpack", stdin=CLUSTER).stdout):
            self.file.write_bytes(data)
            run("verify", "--plan", self.file, stdin=CLUSTER)

    def test_an_overfull_node(self):
        self.plan["placements"][2]["node"] = "host"
        self.assert_refused("placements[2]", "default/large does not fit host: Insufficient cpu")

    def test_a_pod_left_out(self):
        del self.plan["placements"][1]
        self.assert_refused("placements", "default/db-2 needs a node")

    def test_a_pod_given_up_on(self):
        self.plan["unschedulable"].append({"pod": self.plan["placements"].pop(1)["pod"], "message": "", "groups": {}})
        self.assert_refused("unschedulable[1]", "default/db-2 would fit host")

    def test_a_move_dropped(self):
        self.plan["scaleDown"][1]["moves"] = []
        self.assert_refused("scaleDown[1]", "default/web-2 is left on idle-2")

    def test_a_move_to_a_node_that_has_gone(self):
        self.plan["scaleDown"][1]["moves"][0]["to"] = "idle-1"
        self.assert_refused("scaleDown[1].moves[0]", "not in the cluster at this point")

    def test_a_pod_moved_twice(self):
        self.plan["scaleDown"][0]["moves"][0]["to"] = "idle-2"
        self.plan["scaleDown"][1]["moves"].append({"pod": "default/web-1", "to": "host"})
        self.assert_refused("scaleDown[1].moves[1]", "moved already")

    def test_a_budget_overspent_in_a_wave(self):
        self.plan["scaleDown"][1]["wave"] = 1
        self.assert_refused("scaleDown[1]", "used up the budget default/web")

    def test_a_group_past_its_size(self):
        self.plan["scaleUp"][0]["to"] = 2
        self.plan["newNodes"].append({"name": "b-new-2", "group": "b", "upcoming": False})
        self.plan["placements"].append({"pod": self.plan["unschedulable"].pop()["pod"], "node": "b-new-2"})
        self.assert_refused("newNodes[1]", "max node group size reached")

    def test_a_group_below_its_size(self):
        raised = deepcopy(CLUSTER)
        raised[0]["spec"]["minSize"] = 3
        self.assert_refused("scaleDown[1]", "NodeGroupMinSizeReached", objects=raised)

    def test_a_volume_bound_twice(self):
        self.plan["placements"][1]["volumes"][0]["volume"] = "disk-1"
        self.assert_refused("placements[1]", "default/data-2 cannot have disk-1")

    def test_a_repair_or_an_eviction_left_out(self):
        for steps in ("evictions", "repairs"):
            self.plan[steps] = []
            self.assert_refused(steps, "is left out")

    def test_flags_bind(self):
        self.assert_refused("newNodes[0]", "max total nodes", "--max-nodes-total=4")
        self.assert_refused("scaleDown[0]", "NotUnderutilized", "--scale-down-utilization-threshold=0.05")
        self.assert_refused("scaleDown", "--max-moves", "--max-moves=1")
        self.assert_refused(
            "evictions", "default/db", "--taint=host:x:NoExecute", objects=[*CLUSTER, pod("db", on="host")]
        )

    def test_a_drain_is_judged_by_its_rules(self):
        objects = [*CLUSTER, pod("cache", on="idle-1", cpu="10m", volumes=[{"name": "scratch", "emptyDir": {}}])]
        self.plan = legal("drain", objects, "--node=idle-1", "--rules=kubectl")
        self.assert_legal("--rules=kubectl", objects=objects)
        self.assert_refused("scaleDown[0]", "blocked by default/cache: LocalStorageRequested", objects=objects)

    def test_steps_only_passes_what_the_plan_could_not_know(self):
        grown = [*CLUSTER, pod("newcomer"), node("other", pool=None)]
        self.assert_refused("placements", "default/newcomer", objects=grown)
        self.assert_legal("--steps-only", objects=grown)

    def test_steps_only_passes_over_what_has_happened(self):
        verdict = self.assert_legal("--steps-only", objects=without("web-2", "db-1"))
        self.assertTrue(any("2 steps" in each and "default/db-1" in each for each in verdict["warnings"]), verdict)

    def test_steps_only_refuses_what_would_do_harm(self):
        for words, step, change in (
            ("default/late is left on idle-2", "scaleDown[1]", pod("late", on="idle-2", cpu="10m")),
            ("Insufficient cpu", "placements[0]", pod("late", on="host", cpu=6)),
            ("NotEnoughPdb", "scaleDown[0]", budget("web", WEB, 0)),
            ("nothing calls for", "repairs[0]", group("a")),
        ):
            with self.subTest(words):
                self.assert_refused(step, words, "--steps-only", objects=[*CLUSTER, change])

    def test_text_says_the_outcome_and_escapes_control_characters(self):
        self.assertIn(b"The plan is legal", self.verify(status=0).stdout)
        self.plan["placements"][2]["node"] = "\x1b[2J"
        text = self.verify(status=1).stdout
        self.assertIn(b"placements[2]", text)
        self.assertNotIn(b"\x1b", text)

    def test_a_malformed_document_is_an_error_that_names_its_place(self):
        for self.plan, words in (
            ({"kind": "Fit"}, "expected Plan or Drain"),
            ({"kind": "Plan", "apiVersion": "stowage/v2"}, "expected stowage/v1"),
            ({"kind": "Plan", "placements": [{"pod": "a"}]}, "placements[0]"),
            ({"kind": "Plan", "scaleDown": [{"node": "a", "wave": "first"}]}, "scaleDown[0].wave"),
            ({"kind": "Plan", "placement": "tight"}, "expected scheduler or exact"),
            ({"kind": "Plan", "newNodes": [{"name": "a", "group": "a", "stage": 9}]}, "newNodes[0].stage"),
            (
                {"kind": "Plan", "preemptions": [{"pod": "a", "node": "n", "victims": [None]}]},
                "preemptions[0].victims[0]",
            ),
        ):
            with self.subTest(words):
                process = self.verify(status=2)
                self.assertEqual(process.stdout, b"")
                self.assertIn(words, process.stderr.decode())
        self.assertIn(b"--plan", run("verify", stdin=CLUSTER, status=2).stderr)


def by_scheduler(objects, placements=(), preemptions=(), stages=(), removals=(), stuck=()):
    """A plan with short names. Its new nodes, of these stages, are new-1, new-2 and so on, in the group a."""

    def full(name):
        return f"default/{name}"

    nodes = [each["metadata"] for each in objects if each["kind"] == "Node"]
    size, removals = sum("pool" in each["labels"] for each in nodes), dict(removals)
    return {
        "kind": "Plan",
        "now": NOW,
        "placement": "scheduler",
        "repairs": [],
        "evictions": [],
        "scaleUp": [{"group": "a", "from": size, "to": size + len(stages)}] if stages else [],
        "newNodes": [
            {"name": f"new-{number}", "group": "a", "upcoming": False, "stage": stage}
            for number, stage in enumerate(stages, 1)
        ],
        "placements": [{"pod": full(name), "node": host} for name, host in placements],
        "preemptions": [
            {"pod": full(name), "node": host, "victims": [*map(full, victims)]} for name, host, *victims in preemptions
        ],
        "unschedulable": [{"pod": full(name), "message": "", "groups": {}} for name in stuck],
        "scaleDown": [
            {"node": name, "group": "a", "wave": 1, "moves": [{"pod": full(each), "to": to} for each, to in moves]}
            for name, moves in removals.items()
        ],
        "unremovable": [{"node": each["name"], "reason": ""} for each in nodes if each["name"] not in removals],
    }


class UnderTheScheduler(WithPlan):
    """The checker and `verify` agree on each of these."""

    CROWDED = [node("large"), node("small", cpu=2), pod("low", "large"), pod("urgent", cpu=4, priority=9)]
    PLACEMENTS = [("urgent", "large"), ("low", "small")]
    PREEMPTION = ("urgent", "large", "low")

    def is_legal(self, objects, *flags, **steps):
        self.plan = by_scheduler(objects, **steps)
        return self.both_accept(objects, *flags)

    def both_accept(self, objects, *flags):
        verdict = json.loads(self.verify("-o", "json", *flags, objects=objects).stdout)
        found = replay(self.plan, objects, parse_policy(list(flags), 0)).violations
        self.assertEqual(verdict["legal"], not found, (verdict["violations"], found))
        return verdict["legal"]

    def test_a_victim_leaves_first_and_then_needs_a_node(self):
        self.assertTrue(self.is_legal(self.CROWDED, placements=self.PLACEMENTS, preemptions=[self.PREEMPTION]))
        for placements, preemptions in (
            (self.PLACEMENTS, []),
            (self.PLACEMENTS[:1], [self.PREEMPTION]),
            (self.PLACEMENTS[::-1], [self.PREEMPTION]),
            (self.PLACEMENTS, [self.PREEMPTION] * 2),
            (self.PLACEMENTS, [(*self.PREEMPTION, "absent")]),
        ):
            with self.subTest(placements=placements, preemptions=preemptions):
                self.assertFalse(self.is_legal(self.CROWDED, placements=placements, preemptions=preemptions))

    def test_a_victim_has_a_lower_priority(self):
        for priority in (8, 9):
            objects = [*self.CROWDED, pod("low", "large", priority=priority)]
            is_legal = self.is_legal(objects, placements=self.PLACEMENTS, preemptions=[self.PREEMPTION])
            self.assertEqual(is_legal, priority < 9)

    def test_no_pod_preempts_against_its_policy_or_in_an_exact_plan(self):
        polite = [*self.CROWDED, pod("urgent", cpu=4, priority=9, preemptionPolicy="Never")]
        self.assertFalse(self.is_legal(polite, placements=self.PLACEMENTS, preemptions=[self.PREEMPTION]))
        self.plan["placement"] = "exact"
        self.assertFalse(self.both_accept(self.CROWDED))

    def test_a_bare_or_an_expendable_victim_needs_none(self):
        for fields in ({"owner": None}, {"priority": -11}):
            objects = [*self.CROWDED, pod("low", "large", **fields)]
            self.assertTrue(self.is_legal(objects, placements=self.PLACEMENTS[:1], preemptions=[self.PREEMPTION]))

    def test_a_pod_is_placed_again_once_it_is_preempted(self):
        objects, placements = [*self.CROWDED, pod("low")], [("low", "large"), *self.PLACEMENTS]
        self.assertTrue(self.is_legal(objects, placements=placements, preemptions=[self.PREEMPTION]))

    def test_the_victim_of_a_move_is_among_the_moves_and_is_not_counted(self):
        objects = [*self.CROWDED, group(), node("old", cpu=16), pod("urgent", "old", cpu=4, priority=9)]
        for moves in (self.PLACEMENTS, self.PLACEMENTS[:1]):
            is_legal = self.is_legal(objects, "--max-moves=1", removals={"old": moves}, preemptions=[self.PREEMPTION])
            self.assertEqual(is_legal, len(moves) == 2)

    def test_a_new_node_may_stay_empty_but_not_in_an_exact_plan(self):
        objects = [group(), pod("p")]
        self.assertTrue(self.is_legal(objects, placements=[("p", "new-1")], stages=[1, 2]))
        self.plan["placement"] = "exact"
        self.assertFalse(self.both_accept(objects))

    def test_no_node_is_added_if_no_pod_is_placed_or_moved(self):
        self.assertFalse(self.is_legal([group(), node("n1")], "--consolidate", stages=[1]))

    def test_no_pod_is_given_up_on_that_an_empty_new_node_would_take(self):
        objects = [group(), pod("p", cpu=3), pod("q", cpu=3)]
        self.assertFalse(self.is_legal(objects, placements=[("p", "new-1")], stuck=["q"], stages=[1, 2]))

    def test_new_nodes_join_stage_by_stage_for_a_pod_that_needs_them(self):
        """Only a new node of the group brings the daemon pod that the pod must share a zone with."""
        term = {"labelSelector": {"matchLabels": {"app": "agent"}}, "topologyKey": ZONE}
        near = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        objects = [group(labels={ZONE: "z"}), node("n1", pool=None, labels={ZONE: "z"})]
        objects += [manifest("DaemonSet", "agent"), pod("p", affinity=near)]
        self.assertTrue(self.is_legal(objects, placements=[("p", "n1")], stages=[2]))
        self.assertFalse(self.is_legal(objects, placements=[("p", "n1")]))

    def test_a_legal_plan_can_strand_a_pod(self):
        """The scheduler spreads the two small pods, which leaves no node for the large one."""
        objects = [node("n1"), node("n2"), pod("large", cpu=4), *(pod(name, cpu=2, priority=1) for name in "ab")]
        self.plan = by_scheduler(objects, [("a", "n1"), ("b", "n1"), ("large", "n2")]) | {"placement": "exact"}
        self.assertIsNone(self.assert_legal(objects=objects)["rehearsal"])
        verdict = json.loads(self.verify("-o", "json", "--rehearse=5", objects=objects, status=1).stdout)
        self.assertEqual((verdict["legal"], verdict["rehearsal"]), (True, {"runs": 5, "clean": 0, "mostStranded": 1}))
        said = b"clean in 0 of 5 rehearsals under the simulated scheduler; the worst strands default/large"
        self.assertIn(said, self.verify("--rehearse=5", objects=objects, status=1).stdout)


if __name__ == "__main__":
    unittest.main()
