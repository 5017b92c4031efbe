"""The benchmark driver, at the smallest sizes. Nothing here depends on a time."""

import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import ROOT, STOWAGE, skip


def rows_of(text):
    """The first row of each table, by heading."""
    tables = [
        [re.split(r" *\| *", line) for line in part.splitlines()] for part in text.split("\n\n") if part[:1] == "|"
    ]
    return {heading: cell for headings, _, cells, *_ in tables for heading, cell in zip(headings, cells, strict=True)}


def number(cell):
    return float(cell.rstrip("x%").replace(",", ""))


class Driver(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = Path(shutil.copy(ROOT / "docs" / "performance.md", self.folder))
        shutil.copy(ROOT / "docs" / "packing.md", self.folder)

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
        self.assertRegex(process.stdout, r"(?s)At 100 nodes.*`empty` [^\n]*\| 30 removed .*`empty` +\| 12.5 ")
        self.assertRegex(process.stdout, r"`budgets` +\| [\d.]+; [\d.]+ +\| [\d.]+x ")
        for table in process.stdout.split("\n\n"):
            self.assertIn(table, self.page.read_text())
        labels = [each.text for each in ElementTree.parse(self.folder / "sizes.svg").iterfind("{*}text")]
        self.assertEqual(labels[-2:], ["stowage, grow", "Slow <peer>, grow"])

    def test_a_baseline_is_shown_only_for_a_peer_that_did_not_run_and_gives_no_ratio(self):
        for peer, shown in (("Cluster Autoscaler", "500"), ("Another", "(0.0290)")):
            with self.subTest(peer):
                row = rows_of(self.bench("--nodes=1000", "--only=^empty$", f"--peer={peer}=sh -c 'echo 500'").stdout)
                self.assertEqual(row["Cluster Autoscaler, s"], shown)
                compared_with = number(row["fastest / `planMs`"]) * number(row["`planMs`"]) / 1000
                self.assertAlmostEqual(compared_with / 500, 1, delta=0.02)

    def test_no_cost_beats_its_bound(self):
        for title, sign in (("^grow", 1), ("^shrink$", -1), ("consolidate", 1)):
            with self.subTest(title):
                process = self.bench("costs", f"--only={title}", "--other-seeds=6")
                self.assertEqual(process.returncode, 0, process.stderr)
                self.assertIn(process.stdout.strip(), (self.folder / "packing.md").read_text())
                row = rows_of(process.stdout)
                gap = sign * 100 * (number(row["stowage"]) / number(row["bound"]) - 1)
                self.assertAlmostEqual(number(row["gap to the bound"]), gap, delta=1)
                self.assertGreaterEqual(min(number(row["gap to the bound"]), number(row["worst on other seeds"])), 0)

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
    if not (shutil.which("hyperfine") and shutil.which("time") and importlib.util.find_spec("scipy")):
        skip("the benchmark driver needs hyperfine, GNU time and SciPy")
    unittest.main()
