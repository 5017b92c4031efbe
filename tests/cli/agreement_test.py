"""On random hostile clusters, the answers that build on a plan or a fit agree with it. $SEEDS asks for more of them."""

import json
import os
import unittest

from checker.unschedulable import SHUT_OUT
from hostile.questions import cases_of
from manifests import WithFiles, changed
from support import NOW, SANITIZED, run

SEEDS = range(int(os.environ.get("SEEDS", 6 if SANITIZED else 20)))


class Agreement(WithFiles):
    def cases(self, *commands):
        for case in (case for seed in SEEDS for case in cases_of(seed, accelerated=True) if case.command in commands):
            for name, text in case.files.items():
                (self.folder / name).write_text(text)
            yield case

    def ask(self, *arguments, objects, status=0):
        return run(*arguments, "--now", NOW, stdin=objects, status=status, cwd=self.folder)

    def document(self, *arguments, objects):
        return json.loads(self.ask(*arguments, "-o", "json", objects=objects).stdout)

    def test_text_and_html_do_not_depend_on_the_order_of_objects(self):
        for case in self.cases("plan", "drain"):
            for form in (["-v"], ["-o", "html"]):
                with self.subTest(case.name, form=form):
                    arguments = [case.command, *case.args, *form]
                    first = self.ask(*arguments, objects=case.objects, status=None)
                    self.assertIn(first.returncode, (0, 1), first.stderr)
                    second = self.ask(*arguments, objects=case.objects[::-1], status=first.returncode)
                    self.assertEqual(first.stdout, second.stdout)

    def test_explain_tells_what_the_plan_does(self):
        for case in self.cases("plan"):
            with self.subTest(case.name):
                self.check_explanations(case, self.document("plan", *case.args, objects=case.objects))

    def check_explanations(self, case, plan):
        def explain(subject):
            return self.document("explain", subject, *case.args, objects=case.objects)

        for kept in plan["unremovable"]:
            blockers = explain(f"node/{kept['node']}")["blockers"]
            self.assertIn((kept["reason"], kept.get("podReason")), [(b["reason"], b["podReason"]) for b in blockers])
        for move in [move for removal in plan["scaleDown"] for move in removal["moves"]][:2]:
            self.assertEqual(explain(f"pod/{move['pod']}")["to"], move["to"])
        for stuck in plan["unschedulable"][:4]:
            found = explain(f"pod/{stuck['pod']}")
            self.assertEqual(found["outcome"], "Unschedulable")
            if found["noPlace"] and found["noPlace"]["refusals"] and stuck["message"] != SHUT_OUT:
                counted = sorted(f"{each['nodes']} {each['reason']}" for each in found["noPlace"]["refusals"])
                self.assertEqual(stuck["message"].partition(": ")[2], ", ".join(counted) + ".")

    def test_groups_fed_back_give_the_same_scale_up(self):
        for case in self.cases("fit"):
            with self.subTest(case.name):
                written = self.ask("groups", objects=case.objects).stdout
                (self.folder / "groups.yaml").write_bytes(written)
                before = self.document("plan", objects=case.objects)
                after = self.document("plan", "-", "groups.yaml", objects=case.objects)
                if b"no label sets apart" not in written:
                    self.assertEqual((after["scaleUp"], after["summary"]), (before["scaleUp"], before["summary"]))

    def test_there_is_capacity_for_a_pending_pod_just_where_it_fits(self):
        """A copy has yet to be admitted, and the pod has been, so admission is given nothing to do."""
        for case in self.cases("fit"):
            objects = [each for each in case.objects if each["kind"] not in ("LimitRange", "ResourceQuota")]
            pods = {
                "{}/{}".format(each["metadata"].get("namespace", "default"), each["metadata"]["name"]): each
                for each in case.objects
                if each["kind"] == "Pod" and "ephemeral" not in json.dumps(each["spec"].get("volumes"))
            }
            for each in self.document("fit", objects=case.objects)["classes"][:3]:
                if model := pods.get(each["pods"][0]):
                    with self.subTest(case.name, pod=each["pods"][0]):
                        copy = changed(model, runtimeClassName=None)
                        capacity = self.document("capacity", "--pod", self.file(copy), objects=objects)
                        self.assertEqual(capacity["copies"] > 0, bool(each["nodes"]))


if __name__ == "__main__":
    unittest.main()
