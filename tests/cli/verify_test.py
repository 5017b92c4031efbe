"""`stowage verify` accepts a plan, and names the step that an edit or a changed cluster has made illegal."""

import json
import tempfile
import unittest
from copy import deepcopy
from pathlib import Path

from support import ROOT, budget, claim, group, legal, mounting, node, pod, run, storage_class, violations, volume

STORED_PLAN = ROOT / "tests" / "fixtures" / "plan-v1.json"
WEB = {"app": "web"}
CLUSTER = [
    group("a", minSize=2, status={"unregistered": [{"name": "i-1", "since": "2025-12-31T00:00:00Z"}]}),
    group("b", cpu=8, price=2, maxSize=1),
    node("busy", cpu=8, taints=[{"key": "drill", "effect": "NoExecute"}]),
    pod("anchor", on="busy", cpu=5, tolerations=[{"operator": "Exists"}]),
    pod("visitor", on="busy", cpu="100m", owner=None),
    node("host", cpu=8),
    pod("debug", on="host", cpu=2, owner=None),
    *(node(f"idle-{index}", cpu=1) for index in (1, 2)),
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


class Verify(unittest.TestCase):
    """The stored plan places db-1, db-2 and large, and removes idle-1 and idle-2 in two waves."""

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

    def test_a_stored_plan_and_a_new_one_are_legal(self):
        self.assertEqual(violations(self.plan, CLUSTER), [])
        self.assert_legal()
        self.plan = legal("plan", CLUSTER)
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
        ):
            with self.subTest(words):
                process = self.verify(status=2)
                self.assertEqual(process.stdout, b"")
                self.assertIn(words, process.stderr.decode())
        self.assertIn(b"--plan", run("verify", stdin=CLUSTER, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
