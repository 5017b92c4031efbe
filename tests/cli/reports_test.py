"""On hostile clusters, every format is written, and `savings` agrees with `plan`."""

import json
import os
import re
import unittest

from hostile.questions import cases_of
from manifests import WithFiles
from support import EXACT, run

FIRST, COUNT = map(int, os.environ.get("STOWAGE_SEEDS", "0:24").split(":"))


class AnyCluster(WithFiles):
    def each_case(self, command):
        """With a function that runs a command on its cluster, under its flags."""
        for seed in range(FIRST, FIRST + COUNT):
            (case,) = (each for each in cases_of(seed, accelerated=True) if each.command == command)
            flags = [*case.staged_in(self.folder).args, "--now", case.now, *[EXACT] * (seed % 2)]

            def ask(*words, last=()):
                process = run(*words, *flags, *last, stdin=case.objects, status=None)
                self.assertIn(process.returncode, (0, 1), process.stderr)
                return process.stdout.decode()

            yield case, ask

    def test_text_and_html_tell_of_every_plan_and_drain(self):
        for command in "plan", "drain":
            for case, ask in self.each_case(command):
                with self.subTest(case.name):
                    text, page = ask(command), ask(command, "-o", "html")
                    report = json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])
                    self.assertEqual(report["sections"][0]["heading"], text.splitlines()[0])
                    self.assertLessEqual(len(text.splitlines()), 60)
                    self.assertNotRegex(text, r"\(null\)|nan\b|NotUnneededOtherReason")

    def test_a_row_that_takes_only_flags_is_what_those_plans_differ_by(self):
        checked = 0
        for case, ask in self.each_case("plan"):

            def cost_with(*flags):
                plan = json.loads(ask("plan", "-o", "json", last=["--consolidate=false", *flags]))
                return plan["summary"]["costPerHourAfter"], len(plan["unschedulable"])

            with self.subTest(case.name):
                savings = json.loads(ask("savings", "-o", "json"))
                self.assertNotRegex(ask("savings"), r"\(null\)|nan\b")
                cost, stuck = cost_with("--scale-down-enabled=false")
                for row in savings["levers"]:
                    if row["lever"] in ("ScaleDown", "Consolidate") and cost is not None:
                        planned, left = cost_with(*row["flags"])
                        cost = None if row["savingPerHour"] is None else cost - row["savingPerHour"]
                        self.assertAlmostEqual(planned, cost)
                        self.assertLessEqual(left, stuck)
                        checked += 1
        self.assertGreater(checked, 0)


if __name__ == "__main__":
    unittest.main()
