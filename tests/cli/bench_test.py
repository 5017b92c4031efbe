"""The benchmark driver, at the smallest sizes. Nothing here depends on a time."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import ROOT, STOWAGE, skip


class Driver(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = Path(shutil.copy(ROOT / "docs" / "performance.md", self.folder))

    def bench(self, *arguments, stowage=STOWAGE):
        small = ("--nodes=100", "--sizes=50,100", "--growth=50,100", "--runs=1")
        folders = ("--work", self.folder, "--docs", self.folder)
        command = [sys.executable, ROOT / "bench" / "run.py", "--stowage", stowage, *small, *folders, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_it_writes_the_tables_and_the_chart_with_a_peer(self):
        process = self.bench(
            "all", "--only=^(empty|grow|budgets|distinct: fit)$", "--peer=Slow <peer>=sh -c 'echo 12.5'"
        )
        self.assertEqual(process.returncode, 0, process.stderr)
        self.assertRegex(process.stdout, r"`empty` +\| 100 .* -12.0 \$/h, 30 removed .*\| 12.5 ")
        self.assertRegex(process.stdout, r"`budgets` +\| [\d.]+; [\d.]+ +\| [\d.]+x ")
        for table in process.stdout.split("\n\n"):
            self.assertIn(table, self.page.read_text())
        labels = [each.text for each in ElementTree.parse(self.folder / "sizes.svg").iterfind("{*}text")]
        self.assertEqual(labels[-2:], ["stowage, grow", "Slow <peer>, grow"])

    def test_a_peer_that_runs_replaces_its_own_baseline_in_the_ratio(self):
        for peer, seconds in (("Cluster Autoscaler", 500), ("Another", 0.029)):
            with self.subTest(peer):
                process = self.bench("--nodes=1000", "--only=^empty$", f"--peer={peer}=sh -c 'echo 500'")
                headings, _, values = (re.split(r" *\| *", line) for line in process.stdout.splitlines()[:3])
                row = dict(zip(headings, (value.rstrip("x").replace(",", "") for value in values), strict=True))
                compared_with = float(row["fastest peer / `planMs`"]) * float(row["`planMs`"]) / 1000
                self.assertAlmostEqual(compared_with / seconds, 1, delta=0.02)

    def test_an_illegal_plan_fails_the_run_and_is_not_published(self):
        reckless = self.folder / "reckless"
        reckless.write_text(f'#!/bin/sh\nexec "{STOWAGE}" "$@" --expendable-pods-priority-cutoff=1\n')
        reckless.chmod(0o755)
        before = self.page.read_text()
        process = self.bench("--only=^empty$", stowage=reckless)
        self.assertEqual(process.returncode, 1, process.stderr)
        self.assertIn("NOT LEGAL", process.stdout)
        self.assertEqual(self.page.read_text(), before)


if __name__ == "__main__":
    if not (shutil.which("hyperfine") and shutil.which("time")):
        skip("the benchmark driver needs hyperfine and GNU time")
    unittest.main()
