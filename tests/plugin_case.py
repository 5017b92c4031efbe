"""What the plugin's tests share."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from fake_cluster import FakeCluster
from running import Running
from support import node, pod

SMALL = [node("n1"), pod("web", "n1")]
MANY = [node("n1"), *(pod(f"web-{index:03}") for index in range(250))]


def warned_of(process):
    return re.findall(r"warning: you may not list ([\w.-]+), so \w", process.stderr.decode())


def is_stale(plan):
    return any(each.startswith("the plan is stale") for each in plan["warnings"])


def next_plan(watch, holds):
    return next(plan for plan in iter(watch.document, None) if holds(plan))


class PluginCase(unittest.TestCase):
    def start(self, objects, **options):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cluster = self.enterContext(FakeCluster(self.folder / "cluster", objects, **options))
        self.scratch = self.folder / "tmp"
        self.scratch.mkdir()
        self.environment = {**self.cluster.environment, "TMPDIR": str(self.scratch)}

    def plugin(self, *arguments, status=0, stdin=b""):
        command = ["kubectl-stowage", *map(str, arguments)]
        before = set(self.scratch.iterdir())
        process = subprocess.run(
            command, env=self.environment, input=stdin, capture_output=True, timeout=120, check=False
        )
        self.assertEqual(process.returncode, status, process.stderr)
        self.assertEqual(set(self.scratch.iterdir()), before)
        return process

    def plan(self, *arguments, **options):
        return json.loads(self.plugin("plan", "-o", "json", *arguments, **options).stdout)

    def refusal(self, *arguments):
        process = self.plugin(*arguments, status=2)
        self.assertEqual(process.stdout, b"")
        return process.stderr.decode()

    def watch(self, *arguments):
        command = ["kubectl-stowage", "watch", "-o", "json", "--quiet-time=10ms", *arguments]
        return self.enterContext(Running(command, env=self.environment))
