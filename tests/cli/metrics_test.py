"""-o prometheus, and the example alerts."""

import json
import re
import shutil
import subprocess
import unittest

from manifests import WithFiles
from metrics import complaints_about, samples_in
from support import EXAMPLES, NOW, answer, group, node, pod, run, skip

EXAMPLE = [EXAMPLES / "cluster.json.gz", "--prices", EXAMPLES / "prices.csv"]
TROUBLED = [group(price=2), node("n1"), node("n2"), node("n3"), pod("bare", "n1", owner=None), pod("huge", cpu=9)]


def exposition(command, *flags, stdin=b"", status=0):
    return run(command, "-o", "prometheus", *flags, stdin=stdin, status=status).stdout.decode()


class Metrics(WithFiles):
    def test_promtool_accepts_each_command_and_every_name_is_ours(self):
        for command, *flags in ["plan"], ["savings"], ["survive", "--each=zone"], ["watch"]:
            with self.subTest(command):
                text = exposition(command, *flags, *EXAMPLE, status=None)
                self.assertIsNone(complaints_about(text))
                self.assertGreater(len(samples_in(text)), 5)
                self.assertEqual([name for name in samples_in(text) if not name.startswith("stowage_")], [])
                self.assertNotRegex(text, r"ip-10-|shop/")

    def test_a_plan_has_the_figures_of_its_document(self):
        samples = samples_in(exposition("plan", "--now", NOW, stdin=TROUBLED))
        expected = {
            "stowage_plan_timestamp_seconds": 1767225600,
            "stowage_nodes": 3,
            "stowage_nodes_to_remove": 2,
            "stowage_unschedulable_pods": 1,
            "stowage_hourly_cost": 6,
            "stowage_planned_hourly_cost": 2,
            "stowage_blocked_nodes": 1,
            'stowage_kept_nodes{reason="BlockedByPod"}': 1,
            'stowage_kept_nodes{reason="NotUnderutilized"}': 0,
            'stowage_group_requested_cpu_cores{group="a"}': 1,
            'stowage_group_allocatable_memory_bytes{group="a"}': 48 << 30,
        }
        self.assertEqual({name: samples[name] for name in expected}, expected)

    def test_savings_and_outages_have_theirs(self):
        samples = samples_in(exposition("savings", stdin=TROUBLED))
        self.assertEqual(samples['stowage_savings_hourly_cost{lever="ScaleDown"}'], 4)
        self.assertEqual(samples['stowage_savings_nodes{lever="Requests"}'], 0)
        samples = samples_in(exposition("survive", "--each=node", stdin=TROUBLED, status=1))
        self.assertEqual(
            [samples[f"stowage_survive_{name}"] for name in ("ok", "failed_outages", "lost_pods")], [0, 1, 1]
        )

    def test_an_unknown_cost_has_no_sample(self):
        for command in "plan", "savings":
            self.assertNotIn("cost", exposition(command, stdin=[group(price=None), node("n1")]))

    def test_labels_are_escaped_and_few(self):
        names = [f'g{index}"\\\n' for index in range(300)]
        cluster = [each for name in names for each in (group(name), node(f"n-{name}", pool=name))]
        text = exposition("plan", stdin=cluster)
        sizes = [value for name, value in samples_in(text).items() if name.startswith("stowage_group_nodes{")]
        self.assertIsNone(complaints_about(text))
        self.assertEqual((len(sizes), sum(sizes)), (51, 300))
        self.assertEqual(len(answer("plan", cluster)["nodeCosts"]), 300)

    def test_watch_ends_each_exposition(self):
        sync = {"apiVersion": "stowage/v1", "kind": "Sync"}
        *parts, rest = exposition("watch", stdin=[*TROUBLED, sync, node("n4"), sync]).split("# EOF\n")
        self.assertEqual(([samples_in(part)["stowage_nodes"] for part in parts], rest), ([3, 4], ""))

    def test_each_alert_fires_on_a_troubled_cluster_and_none_on_a_calm_one(self):
        rules = EXAMPLES / "alerts.yaml"
        alerts = re.findall(r"alert: (\w+)", rules.read_text())
        self.assertEqual(len(alerts), 3)
        cases = []
        for cluster, is_stale in (TROUBLED, 1), ([group(), node("n1")], 0):
            samples = samples_in(exposition("plan", stdin=cluster)) | {"stowage_stale": is_stale}
            series = {name: f"{value}+0x400" for name, value in samples.items() if "{" not in name}
            series["stowage_plan_timestamp_seconds"] = "0+240x400"
            firing = {"expr": 'count(ALERTS{alertstate="firing"}) or vector(0)', "eval_time": "25h"}
            firing["exp_samples"] = [{"labels": "{}", "value": 3 * is_stale}]
            inputs = [{"series": name, "values": values} for name, values in series.items()]
            cases.append({"interval": "4m", "input_series": inputs, "promql_expr_test": [firing]})
        script = self.folder / "alerts.json"
        script.write_text(json.dumps({"rule_files": [str(rules)], "evaluation_interval": "4m", "tests": cases}))
        process = subprocess.run(["promtool", "test", "rules", script], capture_output=True, text=True, check=False)
        self.assertEqual(process.returncode, 0, process.stdout + process.stderr)


if __name__ == "__main__":
    if not shutil.which("promtool"):
        skip("promtool is not on PATH")
    unittest.main()
