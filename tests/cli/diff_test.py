"""`diff`, and `watch --changes-only`."""

import json
import unittest
from copy import deepcopy

from manifests import WithFiles
from running import Running
from support import EXACT, NOW, ROOT, STOWAGE, answer, group, node, pod, run

START = [group(), node("n1"), node("n2"), pod("web", "n1", cpu=3), pod("small", "n2"), pod("next", cpu=4)]
SYNC = {"apiVersion": "stowage/v1", "kind": "Sync"}


class Diff(WithFiles):
    def changes(self, old, new):
        process = run("diff", self.file(old), self.file(new), "-o", "json", status=None)
        document = json.loads(process.stdout)
        self.assertEqual((process.returncode, document["changed"]), (bool(document["changes"]),) * 2)
        return {(each["topic"], each["subject"]): (each["before"], each["after"]) for each in document["changes"]}

    def test_time_timings_and_format_are_no_change(self):
        packed = self.folder / "plan.msgpack"
        packed.write_bytes(run("plan", "-o", "msgpack", "--stats", "--share-reasons", stdin=START).stdout)
        said = run("diff", self.file(answer("plan", START, now="2026-03-01T00:00:00Z")), packed).stdout.decode()
        self.assertEqual(said.splitlines()[0], "No: the plans are the same")

    def test_it_names_what_changed(self):
        later = [*START, pod("small", "n2", owner=None), pod("huge", cpu=9)]
        changes = self.changes(answer("plan", START), answer("plan", later))
        self.assertEqual(
            changes["node", "n2"], ("removed in wave 1", "kept: BlockedByPod, by default/small, for NotReplicated")
        )
        self.assertEqual(changes["pod", "default/small"], ("moved to n1", None))
        self.assertEqual(changes["total", "cost after"], ("2 an hour", "3 an hour"))
        self.assertEqual(changes["blocker", "Pod default/small"], (None, "BlockedByPod, NotReplicated, on n2"))
        self.assertIn("Insufficient cpu", changes["stuck pod", "default/huge"][1])
        self.assertNotIn(("pod", "default/next"), changes)

    def test_any_step_counts(self):
        plan = answer("plan", START)
        edits = [("scaleUp", "to", 9), ("newNodes", "stage", 2), ("placements", "node", "x"), ("scaleDown", "wave", 2)]
        for steps, field, value in edits:
            with self.subTest(steps):
                edited = deepcopy(plan)
                edited[steps][0][field] = value
                self.assertEqual(len(self.changes(plan, edited)), 1)

    def test_a_warning_counts_without_its_number_and_examples(self):
        def plan(*lost):
            return answer("plan", [*START, *(pod(name, "absent") for name in lost)])

        gist = "pod on a node that is not in the input: ignored"
        for lost in ["b"], ["b", "c"]:
            with self.subTest(lost):
                self.assertEqual(self.changes(plan("a"), plan(*lost)), {})
                self.assertEqual(self.changes(plan(), plan(*lost)), {("warning", gist): (None, "given")})

    def test_a_plan_of_the_first_release_is_not_blamed_for_what_it_lacks(self):
        old = json.loads((ROOT / "tests" / "fixtures" / "plan-v1.json").read_text())
        blocker = answer("plan", [group(), node("n1"), pod("bare", "n1", owner=None)])["blockers"]
        new = {**old, "placement": "exact", "blockers": blocker, "gangs": [], "preemptions": [], "rehearsal": None}
        self.assertEqual(self.changes(old, new), {})

    def test_what_is_no_pair_of_plans_is_refused(self):
        plan, drain = self.file(answer("plan", START)), self.file(answer("drain", START, "--each"))
        cases = {(plan,): "OLD NEW", (plan, drain): f"{drain}", (plan, "absent.json"): "absent.json"}
        cases[plan, self.file({"kind": "Plan", "scaleDown": [{}]})] = 'scaleDown[0]: "node" is missing'
        for paths, cause in cases.items():
            with self.subTest(cause):
                process = run("diff", *paths, status=2)
                self.assertEqual(process.stdout, b"")
                self.assertIn(cause, process.stderr.decode())


class ChangesOnly(unittest.TestCase):
    def test_only_a_plan_that_differs_is_printed(self):
        idle = pod("idle", "n1", cpu=0, memory="0")
        stream = [*START, SYNC, SYNC, idle, SYNC, pod("huge", cpu=9), SYNC, SYNC]
        for flags, stuck in ([], [0, 0, 0, 1, 1]), (["--changes-only"], [0, 1]):
            lines = run("watch", "-o", "json", EXACT, *flags, stdin=stream).stdout.splitlines()
            self.assertEqual([len(json.loads(line)["unschedulable"]) for line in lines], stuck)
        self.assertEqual(run("watch", "--changes-only", stdin=stream).stdout.count(b"Plan at"), 2)

    def test_a_quiet_cluster_is_planned_again_on_request(self):
        with Running([STOWAGE, "watch", "-o", "json", "--now", NOW, "--plan-every=20ms"]) as watch:
            watch.send([*START, SYNC])
            self.assertEqual(watch.document(), watch.document())


if __name__ == "__main__":
    unittest.main()
