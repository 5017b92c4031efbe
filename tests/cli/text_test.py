"""Text for people: short, ranked, and safe on a terminal."""

import os
import pty
import re
import subprocess
import unittest
from collections import Counter

from clusters import CHANCY, CROWDED, STAGED
from manifests import WithFiles
from support import EXACT, LONG_AGO, NOW, SANITIZED, STOWAGE, answer, budget, group, node, pod, run, workload


def text(*arguments, stdin, status=0):
    return run(*arguments, "--now", NOW, stdin=stdin, status=status).stdout.decode()


def troubled(count=70):
    """A cluster with more of everything than a screen holds."""
    lost = {"unregistered": [{"name": "i-1", "since": LONG_AGO}]}
    objects = [node("spare", cpu=1000, memory="1Ti", pool=None), budget("all", {"app": "web"}, 1)]
    for index in range(count):
        pool, taint = f"g{index}", {"key": "fix", "effect": "NoExecute"}
        objects += [group(pool, status=lost, **{f"typo{index}": 1}), node(f"held{index}", pool=pool)]
        objects += [node(f"free{index}", pool=pool), node(f"bad{index}", pool=pool, taints=[taint])]
        objects += [pod(f"bare{index}", f"held{index}", owner=None), pod(f"evicted{index}", f"bad{index}", cpu=5)]
        objects += [pod(f"web{index}{each}", f"free{index}", labels={"app": "web"}) for each in "ab"]
        objects += [pod(f"huge{index}", cpu=2000, owner=f"Job/j{index}")]
    return objects


class Length(WithFiles):
    def assert_short(self, *arguments, stdin):
        output = text(*arguments, "--stats", stdin=stdin, status=None)
        self.assertIn(len(output.splitlines()), range(2, 61), output)
        return output

    def test_every_command_stays_within_60_lines(self):
        copy = self.file(pod("copy"))
        commands = [
            "plan",
            "plan --consolidate",
            "fit",
            "fit --scores",
            "schedule",
            "drain --each",
            "drain -l pool --replace",
        ]
        for command in commands + ["explain pod/default/huge1", "explain node/spare", f"capacity --pod {copy}"]:
            with self.subTest(command):
                self.assertIn("more (-v lists everything)", self.assert_short(*command.split(), stdin=troubled()))

    def test_no_section_crowds_out_another(self):
        output = text("plan", stdin=troubled())
        for row in ("Nodes ", "Pods ", "g0 ", "Job default/j0", "Pod default/bare0", "BlockedByPod", "i-1", "typo0"):
            self.assertIn(row, output)

    def test_large_workloads(self):
        for name in ("shrink", "grow", "many-groups", "nothing-fits"):
            cluster = workload(name, 100 if SANITIZED else 300)
            for command in ("plan", "fit", "schedule", "drain --each"):
                with self.subTest(name=name, command=command):
                    self.assert_short(*command.split(), stdin=cluster)

    def test_verbose_names_everything(self):
        plan, output = answer("plan", troubled()), text("plan", "-v", stdin=troubled())
        words = set(re.findall(r"[\w/-]+", output))
        names = [each["pod"] for part in ("evictions", "placements", "unschedulable") for each in plan[part]]
        names += [each["node"] for each in plan["scaleDown"] + plan["unremovable"]]
        names += [move["pod"] for each in plan["scaleDown"] for move in each["moves"]]
        self.assertGreater(len(names), 400)
        self.assertEqual(set(names) - words, set())
        self.assertNotIn("-v lists", output)


class Content(unittest.TestCase):
    def test_the_outcome_comes_first(self):
        cluster = [node("n1"), node("n2"), group(price=1.5), pod("a", "n1", cpu=3), pod("b", "n2"), pod("c", cpu=9)]
        lines = text("plan", stdin=cluster).splitlines()
        self.assertEqual(lines[0], "1 pod gets no node; remove 1 node")
        self.assertEqual(lines[2].split(), "Nodes 2 -> 1, 1 removed".split())
        self.assertIn("$3.00/h -> $1.50/h; removals save $1.50/h (50%)", lines[3])
        self.assertEqual(lines[4].split(), "Pods 3 in all, 1 pending, 1 stuck, 1 moved".split())

    def test_consolidation_shows_what_each_share_of_the_moves_saves(self):
        cluster = [node("spare", cpu=99, pool=None)]
        for pool, price, pods in (("a", 8, 1), ("b", 4, 4), ("c", 2, 5)):
            cluster += [group(pool, price=price), node(pool, pool=pool)]
            cluster += [pod(f"{pool}{index}", pool, cpu="700m") for index in range(pods)]
        output = text("plan", "--consolidate", stdin=cluster)
        self.assertRegex(output, r"first tenth +1 +1 +\$8.00/h\n.*first half +5 +2 +\$12.00/h\n +all +10 +3 +\$14.00/h")

    def test_those_savings_are_net_of_added_nodes(self):
        cluster = [group("a", cpu=16, price=8), group("b", price=3), node("n1", cpu=16), pod("p", "n1")]
        self.assertRegex(text("plan", "--consolidate", stdin=cluster), r"all +1 +1 +\$5.00/h")


class Scheduling(unittest.TestCase):
    CHOICE = [node("busy"), node("idle"), node("twin"), pod("anchor", "busy", cpu=2), pod("p")]

    def test_the_head_says_how_sure_the_answer_is(self):
        for question in (["plan"], ["drain", "--node=busy"]):
            with self.subTest(question):
                runs = answer(question[0], self.CHOICE, *question[1:])["rehearsal"]["runs"]
                sure, assumed = (text(*question, *flags, stdin=self.CHOICE).split("\n\n")[0] for flags in ([], [EXACT]))
                self.assertRegex(sure, f"clean in {runs} of {runs} rehearsals? under the simulated scheduler")
                self.assertIn("assumes that each pod lands where listed", assumed)

    def test_the_head_names_a_pod_that_may_be_stranded(self):
        self.assertRegex(text("plan", stdin=CHANCY), r"clean in \d+ of \d+ rehearsals .*; the worst strands default/")

    def test_each_stage_says_what_to_add(self):
        added = Counter(each["stage"] for each in answer("plan", STAGED)["newNodes"])
        self.assertGreater(len(added), 1)
        shown = re.findall(r"Stage (\d) +(\d+) to a\n", text("plan", stdin=STAGED))
        self.assertEqual([(int(stage), int(count)) for stage, count in shown], sorted(added.items()))
        self.assertNotIn("Stage", text("plan", EXACT, stdin=STAGED))

    def test_each_answer_names_a_preemption(self):
        for command in ("plan", "schedule"):
            self.assertIn("1 preemption\n  default/urgent  on n1  evicts default/low", text(command, stdin=CROWDED))
        self.assertIn("would preempt default/low on n1", text("fit", "--scores", stdin=CROWDED))
        self.assertIn("default/urgent evicts default/low from n1", text("explain", "pod/default/low", stdin=CROWDED))

    def test_fit_ranks_the_nodes(self):
        scores = answer("fit", self.CHOICE, "--scores")["classes"][0]["scores"]
        expected = f"score {scores['idle']['total']}: idle, twin\n      score {scores['busy']['total']}: busy\n"
        self.assertIn(expected, text("fit", "--scores", stdin=self.CHOICE))

    def test_explain_sets_the_winner_beside_the_others(self):
        output = text("explain", "pod/default/p", stdin=self.CHOICE)
        self.assertIn("is one of 2 nodes that tie for the best score, of 3 scored", output)
        self.assertRegex(output, r"first +(idle|twin) +(\d+)\n +second +(idle|twin) +\2\n +third +busy +\(-\d+\)")
        self.assertRegex(output, r"NodeResourcesFit +84 +84 +\(-28\) 56\n")


class Terminal(WithFiles):
    def on_terminal(self, **environment):
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, slave)
        inherited = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
        variables = {**inherited, "TERM": "xterm", **environment}
        subprocess.run([STOWAGE, "fit", self.file(node("n1"))], stdout=slave, env=variables, check=True)
        return os.read(master, 4096)

    def test_colour_is_for_a_terminal_that_wants_it(self):
        self.assertIn(b"\x1b[", self.on_terminal())
        self.assertNotIn(b"\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", text("plan", stdin=troubled(2)))

    def test_control_characters_in_names_are_escaped(self):
        evil = "é\x1b[2J\r\n\x07\x7f\x9b\u202e"
        cluster = [group(evil, **{evil: 1}), node(evil, pool=evil), pod(evil, evil, owner=None), pod("x" + evil, cpu=9)]
        for command in (
            ["plan"],
            ["plan", "-v"],
            ["fit"],
            ["fit", "--scores"],
            ["schedule"],
            ["drain", "--each"],
            ["explain", f"node/{evil}"],
            ["groups"],
        ):
            with self.subTest(command):
                output = text(*command, stdin=cluster)
                self.assertIn(r"é\x1b[2J\x0d\x0a\x07\x7f\xc2\x9b\xe2\x80\xae", output)
                self.assertTrue(output.replace("\n", "").isprintable())
        said = run("explain", f"node/{evil}x", stdin=cluster, status=2).stderr.decode()
        self.assertTrue(said.rstrip("\n").isprintable(), repr(said))


if __name__ == "__main__":
    unittest.main()
