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


def claiming(plan_ms):
    """Shell that makes the program report this `planMs`, which is an arithmetic expression."""
    return (
        f"""case "$*" in *--stats) "{STOWAGE}" "$@" | sed 's/"planMs":[0-9.]*/"planMs":'$(({plan_ms}))/; exit; esac"""
    )


class Driver(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = Path(shutil.copy(ROOT / "docs" / "performance.md", self.folder))
        shutil.copy(ROOT / "docs" / "packing.md", self.folder)

    def bench(self, *arguments, stowage=STOWAGE, publish=True):
        small = ("--nodes=100", "--sizes=50,100", "--growth=50,100", "--shapes=50,100", "--runs=1")
        folders = ("--work", self.folder, *(("--docs", self.folder) if publish else ()))
        command = [sys.executable, ROOT / "bench" / "run.py", "--stowage", stowage, *small, *folders, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def wrapped(self, line, name="wrapped"):
        """The program, behind a line of shell."""
        script = self.folder / name
        script.write_text(f'#!/bin/sh\n{line}\nexec "{STOWAGE}" "$@"\n')
        script.chmod(0o755)
        return script

    def test_it_writes_the_tables_and_the_chart_with_a_peer(self):
        only = "--only=^(empty|grow|budgets|distinct: fit|(grow|one-each): schedule)$"
        calls = self.folder / "calls"
        peers = (f"--peer=Slow <peer>=sh -c 'echo $0 >>{calls}; echo 12.5'", "--scheduler-peer=Seater=sh -c 'echo 7.5'")
        process = self.bench("all", only, "--threads=2", *peers)
        self.assertEqual(process.returncode, 0, process.stderr)
        self.assertRegex(process.stdout, r"(?s)At 100 nodes.*`empty` [^\n]*\| 30 removed .*`empty` +\| 12.5 ")
        self.assertRegex(process.stdout, r"`distinct: fit` .*\| [\d.]+x +\| [\d.]+x +\| 600 classes")
        self.assertRegex(process.stdout, r"`budgets` +\| [\d.]+; [\d.]+ +\| [\d.]+x ")
        self.assertRegex(process.stdout, r"`grow` +\| +\| 12.5 .*\n\| `grow: schedule` \| 7.50 +\| +\| [\d,.]+x ")
        self.assertRegex(process.stdout, r"`one-each: schedule` from lines .*\| 1,000 placed ")
        self.assertEqual(calls.read_text().count("grow-100-1.lines"), 1)
        for table in process.stdout.split("\n\n"):
            self.assertIn(table, self.page.read_text())
        labels = [each.text for each in ElementTree.parse(self.folder / "sizes.svg").iterfind("{*}text")]
        self.assertEqual(labels[-2:], ["stowage, grow", "Slow <peer>, grow"])

    def test_each_way_to_run_a_job_gives_its_own_ratio(self):
        # The driver's children are GNU time, and at times the busy loop.
        children = '$(grep -ls "^$(grep ^PPid /proc/$PPID/status)$" /proc/[0-9]*/status | wc -l)'
        ours = self.wrapped(f'case "$*" in *--threads=1*) ms=6;; *) ms="4 * {children}"; esac\n{claiming("$ms")}')
        unplaced = (
            'case "$*" in *--help) exit;; *--placement*) exit 2;; plan*) shift; set -- plan --placement=exact "$@"'
        )
        earlier = self.wrapped(f"{unplaced}; esac\n{claiming(12)}", "earlier")
        flags = ("earlier", "gains", "--only=^empty$", "--threads=2", "--growth=100", f"--earlier={earlier}")
        process = self.bench(*flags, stowage=ours)
        self.assertEqual(process.returncode, 0, process.stderr)
        row = rows_of(process.stdout)
        self.assertEqual((row["`planMs`"], row["`planMs` gains"]), ("12.0; 4.00", "3.00x"))
        self.assertEqual((row["least gain"], row["least busy gain"]), ("1.50x: `empty`, 100", "0.75x: `empty`, 100"))
        self.assertEqual(process.stderr.count("measuring"), 1)
        self.assertEqual(len(list(self.folder.rglob("empty-100-1.packed"))), 2)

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

    def test_one_placement_is_costed_on_each_seed(self):
        process = self.bench("costs", "--only=^grow", "--placement=exact", "--other-seeds=2-3", publish=False)
        row = rows_of(process.stdout)
        gaps = dict(cell.split(": ") for cell in row["gap on each seed"].split(", "))
        self.assertEqual(list(gaps), ["1", "2", "3"])
        self.assertEqual(row["worst gap"], max(gaps.values(), key=number))

    def test_a_shape_that_outlasts_the_timeout_keeps_its_other_figures(self):
        slow = self.wrapped('case "$*" in plan*exact*-100-*) exec sleep 600; esac')
        process = self.bench("shapes", "--only=^one-each$", "--timeout=3", "--threads=1", stowage=slow)
        self.assertEqual(process.returncode, 0, process.stderr)
        self.assertIn(process.stdout.strip(), self.page.read_text())
        exact, rehearsed = map(rows_of, process.stdout.split("`--placement scheduler`"))
        self.assertRegex(exact["answers"], r"^\d+ removed; unfinished at 3 s$")
        self.assertEqual((exact["`planMs`"].count(";"), exact["`planMs` grows"]), (0, ""))
        self.assertRegex(rehearsed["answers"], r"^\d+ removed, clean; \d+ removed, clean$")
        self.assertRegex(rehearsed["memory grows"], r"^[\d.]+x$")

    def test_a_seed_that_breaks_a_property_is_counted_and_listed(self):
        capped = self.wrapped('case "$*" in *--expander*) ;; *) set -- "$@" --max-nodes-total=3; esac')
        flags = ("mix", "--mix-seeds=5", "--properties=expander", "--offenders")
        process = self.bench(*flags, stowage=capped)
        self.assertEqual(process.returncode, 0, process.stderr)
        self.assertIn("expander, seed 5: stuck by priority", process.stdout)
        self.assertRegex((self.folder / "packing.md").read_text(), r"\| `expander` .*\| 1 +\|")

    def test_an_illegal_plan_fails_the_run_and_is_not_published(self):
        reckless = self.wrapped('set -- "$@" --expendable-pods-priority-cutoff=1')
        before = self.page.read_text()
        process = self.bench("--only=^empty$", stowage=reckless)
        self.assertEqual(process.returncode, 1, process.stderr)
        self.assertIn("NOT LEGAL", process.stdout)
        self.assertEqual(self.page.read_text(), before)


if __name__ == "__main__":
    if not (shutil.which("time") and importlib.util.find_spec("scipy")):
        skip("the benchmark driver needs GNU time and SciPy")
    unittest.main()
