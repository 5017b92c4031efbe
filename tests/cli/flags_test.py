"""The command line: spellings, refusals, help and exit statuses."""

import json
import re
import unittest

import msgpack
from support import EXACT, HOST, NOW, answer, group, node, pod, run

CLUSTER = [group(), node("n1"), node("n2"), pod("cache", "n1", volumes=[{"name": "scratch", "emptyDir": {}}])]

# As a Helm chart renders them.
AUTOSCALER_ARGUMENTS = """--cloud-provider=aws --namespace kube-system --v=4 -v=2 --stderrthreshold=info --logtostderr
    --node-group-auto-discovery=asg:tag=k8s.io/cluster-autoscaler/enabled --nodes=1:10:a --nodes 1:5:b
    --leader-elect=false --leader-elect-lease-duration 15s --feature-gates=DynamicResourceAllocation=true
    --skip_nodes_with_local_storage=false --log_file_max_size=10 --scale-down-unneeded-time=10m
    --write-status-configmap --expander=priority,least-waste --max-node-provision-time=15m0s --cores-total=0:3200
    --gpu-total=nvidia-tesla-k80:0:16 --expendable-pods-priority-cutoff -10 --balance-similar-node-groups""".split()

REFUSALS = {
    "": "no command",
    "plna": 'unknown command "plna"; did you mean plan?',
    "frobnicate": 'unknown command "frobnicate"; see',
    "plan --consoldate": "did you mean --consolidate?",
    "plan --scan-intervall=1s": "did you mean --scan-interval?",
    "plan --zzzzzz": "unknown flag --zzzzzz; see",
    "plan -x": "unknown flag -x",
    "plan -verbose": "two dashes",
    "plan --placement=tight": "scheduler",
    "fit --placement=exact": "fit does not take --placement",
    "plan --each": "plan does not take --each",
    "pack -o json": "pack does not take --output",
    "fit -o html": "only plan, drain and savings",
    "plan -o yaml": "one of text, json, msgpack, html",
    "plan --threads": "--threads needs a value",
    "plan --prices --stats": "--prices needs a value",
    "plan --prices=": "--prices takes a FILE",
    "plan --threads 0": "from 1 to 1024",
    "plan --max-moves=-1": "from 0 up",
    "plan --max-nodes-total=99999999999999999999": "from 0 up",
    "plan --min-savings=101": "a percentage",
    "plan --move-cost=-1": "an amount from 0 up",
    "plan --move-cost=nan": "an amount from 0 up",
    "plan --move-cost=5c": "an amount from 0 up",
    "plan --scale-down-utilization-threshold=nan": "a ratio",
    "plan --scale-down-utilization-threshold=50%": "a ratio",
    "plan --scale-down-enabled=no": "true or false",
    "plan --scale-down-enabled false": "write --scale-down-enabled=false",
    "plan --max-node-provision-time=15": "a duration",
    "plan --cores-total=9:1": "MIN <= MAX",
    "plan --cores-total=9": "MIN:MAX",
    "plan --gpu-total=0:8": "TYPE:MIN:MAX",
    "plan --expander=price,cheapest": 'not "cheapest"',
    "plan --fail-on=warnings,": 'not ""',
    "plan --now=yesterday": "a time such as",
    "plan --add -": "only once",
    "plan no-such-file": "no-such-file",
    "drain": "--each, --node NAME or -l SELECTOR",
    "drain --node n1 -l pool=a": "not both",
}


def removed(plan):
    return sorted(each["node"] for each in plan["scaleDown"])


class FlagsTest(unittest.TestCase):
    def test_bad_usage_is_refused_with_its_cause_and_no_output(self):
        for words, cause in REFUSALS.items():
            with self.subTest(words):
                process = run(*words.split(), stdin=CLUSTER, status=2)
                self.assertEqual(process.stdout, b"")
                self.assertIn(cause, process.stderr.decode())

    def test_every_spelling_of_a_flag_is_the_same(self):
        spellings = ["plan -o json", "plan -ojson -", "plan - -o=json", "--output json plan", "plan --output=json -- -"]
        outputs = {run(*words.split(), stdin=CLUSTER).stdout for words in spellings}
        self.assertEqual([json.loads(each)["kind"] for each in outputs], ["Plan"])

    def test_a_boolean_takes_the_spellings_of_go_and_the_last_one_wins(self):
        for value in "false", "False", "0", "f":
            self.assertEqual(removed(answer("plan", CLUSTER, f"--scale-down-enabled={value}")), [])
        self.assertEqual(removed(answer("plan", CLUSTER, "--scale-down-enabled=0", "--scale-down-enabled")), ["n2"])

    def test_an_autoscalers_arguments_paste_in(self):
        drain = answer("drain", CLUSTER, "--each", *AUTOSCALER_ARGUMENTS)
        self.assertEqual(removed(drain), ["n1", "n2"])
        idle = """cloud-provider feature-gates leader-elect leader-elect-lease-duration log-file-max-size logtostderr
            namespace node-group-auto-discovery nodes scale-down-unneeded-time stderrthreshold v
            write-status-configmap""".split()
        self.assertEqual([re.findall(r"--([a-z-]+)", each) for each in drain["warnings"] if "--v" in each], [idle])

    def test_the_grpc_expander_is_passed_over_with_a_warning(self):
        cluster = [group("a", priority=1), group("b", priority=2), pod("web")]
        for expander, winner in ("grpc,priority", "b"), ("grpc", "a"):
            plan = answer("plan", cluster, "--expander", expander)
            self.assertEqual([each["group"] for each in plan["scaleUp"]], [winner])
            self.assertEqual(sum("grpc" in each for each in plan["warnings"]), 1)

    def test_fail_on_exits_1_for_just_the_conditions_that_hold(self):
        cluster = [group(), node("n1"), pod("web", "n1"), pod("big", cpu=4)]
        statuses = {"scale-up": 1, "unschedulable": 0, "evictions": 0, "evictions,scale-up": 1, "warnings": 1}
        for conditions, status in statuses.items():
            with self.subTest(conditions):
                self.assertEqual(answer("plan", cluster, "--v=1", "--fail-on", conditions, status=status)["now"], NOW)
        answer("plan", [node("n1"), pod("huge", cpu=9)], "--fail-on=unschedulable", status=1)
        answer("plan", cluster, "--taint=n1:down:NoExecute", "--fail-on=evictions", "--fail-on=unschedulable", status=1)

    def test_a_pod_that_a_rehearsal_strands_counts_as_unschedulable(self):
        """A new node makes room for all, unless the other two fill n1 before the pinned pod has its turn."""
        cluster = [group(), node("n1"), pod("pinned", nodeSelector={HOST: "n1"})]
        cluster += [pod("large", cpu=3), pod("small", cpu="500m")]
        plan = answer("plan", cluster)
        self.assertLess(plan["rehearsal"]["clean"], plan["rehearsal"]["runs"])
        for flags, status in ((["--fail-on=unschedulable"], 1), (["--fail-on=unschedulable", EXACT], 0), ([], 0)):
            self.assertEqual(answer("plan", cluster, *flags, status=status)["unschedulable"], [])

    def test_drain_exits_1_only_when_named_nodes_must_go_together_and_cannot(self):
        answer("drain", CLUSTER, "--node", "n2")
        answer("drain", CLUSTER, "--node", "n1", "--each")
        self.assertEqual(removed(answer("drain", CLUSTER, "--node", "n1", "--node", "n2", status=1)), ["n2"])

    def test_the_default_time_is_the_newest_in_the_state(self):
        newest = node("n3")
        newest["metadata"]["creationTimestamp"] = "2025-12-24T18:00:00Z"
        plan = json.loads(run("plan", "-o", "json", stdin=[*CLUSTER, newest]).stdout)
        self.assertEqual(plan["now"], "2025-12-24T18:00:00Z")
        self.assertGreater(answer("plan", CLUSTER, now="clock")["now"], plan["now"])

    def test_stats_add_only_the_timings(self):
        plan = answer("plan", CLUSTER, "--stats")
        packed = msgpack.unpackb(run("plan", "--stats", "-o", "msgpack", "--now", NOW, stdin=CLUSTER).stdout)
        for document in plan, packed:
            stats = document.pop("stats")
            self.assertEqual(list(stats), ["readMs", "planMs", "writeMs"])
            self.assertGreater(stats["readMs"], 0)
            self.assertEqual(document, answer("plan", CLUSTER))

    def test_each_command_has_help_with_an_example(self):
        overview = run("--help").stdout.decode()
        commands = re.findall(r"^  ([a-z]+)  +[A-Z]", overview, re.M)
        names = "plan savings diff fit schedule drain rollout survive capacity explain verify groups catalog pack watch"
        self.assertEqual(set(commands), set(names.split()))
        for command in commands:
            text = run(command, "--help").stdout.decode()
            self.assertEqual(text, run("help", command).stdout.decode())
            self.assertRegex(text, rf"Example:\n  .*stowage {command} ")
            self.assertIn("--threads N", text)

    def test_version(self):
        self.assertRegex(run("--version").stdout.decode(), r"\Astowage \d+\.\d+\.\d+\n\Z")


if __name__ == "__main__":
    unittest.main()
