"""Real output against the schemas, and msgpack against JSON."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema
import msgpack
import yaml
from clusters import CROWDED
from device_clusters import GPU_CLASS, claiming, gpu_node
from support import EXACT, EXAMPLES, LONG_AGO, NOW, ROOT, answer, as_lines, claim, group, mounting, node, pod
from support import run, storage_class, volume

# Something for every list and every optional field.
CLUSTER = [
    group(
        "a", status={"targetSize": 7, "sizeMismatchSince": LONG_AGO, "unregistered": [{"name": "i", "since": LONG_AGO}]}
    ),
    *(node(name) for name in ("full", "held", "spare")),
    node("tainted", pool=None, taints=[{"key": "down", "effect": "NoExecute", "timeAdded": LONG_AGO}]),
    pod("busy", "full", cpu=3),
    pod("bare", "held", owner=None),
    pod("evicted", "tainted", cpu="100m"),
    pod("small", "spare", cpu="100m"),
    pod("big", cpu=4),
    pod("huge", cpu=64),
    pod("db", cpu="100m", volumes=mounting("data")),
    *(pod(f"job-{n}", cpu=64, labels={"scheduling.x-k8s.io/pod-group": "job"}) for n in range(2)),
    pod("queued", schedulingGates=[{"name": "kueue.x-k8s.io/admission"}]),
    storage_class("local"),
    claim("data", "1Gi"),
    volume("disk", "1Gi", on="full"),
]


def closed(schema):
    """The schema, refusing any field that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return {"additionalProperties": False, **inner} if "properties" in schema else inner


def validate(document):
    name = re.sub(r"(?<=.)([A-Z])", r"-\1", document["kind"]).lower()
    jsonschema.validate(document, closed(json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())))


class DocumentsTest(unittest.TestCase):
    def check(self, *arguments, stdin=CLUSTER, status=0):
        document = json.loads(run(*arguments, "-o", "json", stdin=stdin, status=status).stdout)
        validate(document)
        self.assertEqual(msgpack.unpackb(run(*arguments, "-o", "msgpack", stdin=stdin, status=status).stdout), document)
        return document

    def file(self, objects):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "objects.json"
        path.write_bytes(as_lines(objects))
        return path

    def test_plan_with_shared_reasons(self):
        self.assertTrue(self.check("plan", "--now", NOW, "--share-reasons")["sharedReasons"]["entries"])

    def test_plan(self):
        plan = self.check("plan", "--now", NOW)
        self.assertEqual(
            [key for key, value in plan.items() if not value], ["autoscalers", "accelerators", "preemptions"]
        )
        self.assertTrue(any("volumes" in each for each in plan["placements"]))
        self.assertEqual(len({each["action"] for each in plan["repairs"]}), 2)
        validate(answer("plan", CLUSTER, "--stats"))

    def test_a_plan_with_accelerators(self):
        users = [*claiming("one", on="a1", holds=[0]), *claiming("two", on="a2", holds=[0])]
        found = self.check("plan", stdin=[GPU_CLASS, *gpu_node("a1"), *gpu_node("a2"), *users])["accelerators"]
        self.assertTrue(found["unusable"] and found["freeable"])

    def test_the_explanation_of_a_gang_s_member(self):
        self.assertEqual(self.check("explain", "pod/default/job-0")["gang"]["reason"], "NoGroupFits")

    def test_a_stored_plan_of_an_earlier_release(self):
        validate(json.loads((ROOT / "tests" / "fixtures" / "plan-v1.json").read_text()))

    def test_preemptions(self):
        expected = {"pod": "default/urgent", "node": "n1", "victims": ["default/low"]}
        for command in "plan", "schedule":
            self.assertEqual(self.check(command, stdin=CROWDED)["preemptions"], [expected])
        for subject in "pod/default/urgent", "pod/default/low":
            self.assertEqual(self.check("explain", subject, stdin=CROWDED)["preemption"], expected)
        (urgent,) = self.check("fit", "--scores", stdin=CROWDED)["classes"]
        self.assertEqual(urgent["preemption"], {"node": "n1", "victims": ["default/low"]})

    def test_fit_has_scores_only_with_the_flag(self):
        plain, scored = (self.check("fit", *flags)["classes"] for flags in ([], ["--scores"]))
        self.assertEqual({key for each in plain for key in each}, {"pods", "nodes", "rejected", "message"})
        self.assertEqual([list(each["scores"]) for each in scored], [each["nodes"] for each in plain])

    def test_schedule(self):
        schedule = self.check("schedule")
        self.assertTrue(schedule["unschedulable"] and schedule["placements"])

    def test_the_example(self):
        priced = ["plan", "--prices", EXAMPLES / "prices.csv"]
        for command in (
            ["plan"],
            priced,
            ["plan", EXACT],
            ["fit"],
            ["fit", "--scores"],
            ["schedule"],
            ["drain", "--each"],
        ):
            self.check(*command, EXAMPLES / "cluster.json.gz")

    def test_drain(self):
        self.assertNotIn("scaleUp", self.check("drain", "--node", "held", "--node", "spare", status=1))
        self.assertTrue(
            self.check("drain", "--node", "full", "--node", "spare", "--node", "held", "--replace", status=1)[
                "newNodes"
            ]
        )

    def test_capacity(self):
        self.assertTrue(self.check("capacity", "--pod", self.file([pod("copy")]))["nodes"])

    def test_explain(self):
        for subject in "node/full", "node/held", "node/spare", "pod/default/huge", "pod/default/big":
            self.check("explain", subject)
        self.assertTrue(self.check("explain", "pod/default/p", stdin=[node("n1"), node("n2"), pod("p")])["scores"])

    def test_verify(self):
        plan = answer("plan", CLUSTER)
        self.assertTrue(self.check("verify", "--plan", self.file([plan]))["legal"])
        self.assertEqual(self.check("verify", "--plan", self.file([plan]), "--rehearse=3")["rehearsal"]["runs"], 3)
        plan["placements"].pop()
        self.assertTrue(self.check("verify", "--plan", self.file([plan]), status=1)["violations"])

    def test_catalog(self):
        table = "instance_type,arch,cpu,memory\nnew,arm64,4,16Gi\n"
        catalog = self.check(
            "catalog", "--prices", EXAMPLES / "prices.csv", EXAMPLES / "cluster.json.gz", "-", stdin=table
        )
        self.assertTrue(catalog["items"] and catalog["warnings"])

    def test_node_groups(self):
        for output in run("groups", stdin=CLUSTER).stdout, run("groups", EXAMPLES / "cluster.json.gz").stdout:
            groups = list(filter(None, yaml.safe_load_all(output)))
            self.assertTrue(groups)
            for each in groups:
                validate(json.loads(json.dumps(each, default=str)))
        self.assertRaises(jsonschema.ValidationError, validate, group(maxSzie=3))

    def test_savings_a_diff_and_a_workload(self):
        self.assertTrue(self.check("savings", EXAMPLES / "cluster.json.gz")["levers"])
        self.assertTrue(self.check("savings", "--now", NOW)["notes"])
        self.assertTrue(self.check("explain", "rs/default/web", "--now", NOW)["workload"]["pods"])
        new = run("plan", "-o", "json", "--now", NOW, stdin=CLUSTER).stdout
        self.assertTrue(self.check("diff", ROOT / "tests/fixtures/plan-v1.json", "-", stdin=new, status=1)["changes"])

    def test_the_schemas_have_every_reason(self):
        header = (ROOT / "planners" / "documents" / "blockers.h").read_text()
        reasons = set(re.findall(r'X\(\w+, "(\w+)"\)', header)) - {"Vanishes", "Moves", "Waits"}
        self.assertGreater(len(reasons), 15)
        for name in "plan", "drain", "explanation":
            schema = (ROOT / "schemas" / f"{name}.schema.json").read_text()
            self.assertEqual([reason for reason in reasons if f'"{reason}"' not in schema], [])

    def test_the_documents_in_the_manual(self):
        examples = re.findall(r"```json\n(.*?)```", (ROOT / "docs" / "output.md").read_text(), re.S)
        self.assertEqual(len(examples), 6)
        for example in examples:
            validate(json.loads(example))

    def test_any_name_comes_through(self):
        names = [
            '"\\',
            "\x01\n\x1b\x7f\x9b",
            "é\u2028😀",
            "x" * 4000,
            *("y" * size + '"' + "z" * rest for size in range(35) for rest in range(20)),
        ]
        stdin = [node(name, pool=None) for name in names]
        self.assertEqual([each["node"] for each in self.check("plan", stdin=stdin)["unremovable"]], sorted(names))
        self.assertNotRegex(run("plan", "-o", "json", stdin=stdin).stdout.decode()[:-1], "[\x00-\x1f\x7f-\x9f]")

    def test_the_example_exporter(self):
        objects = subprocess.run([sys.executable, EXAMPLES / "exporter.py"], stdout=subprocess.PIPE, check=True).stdout
        self.assertEqual(
            self.check("plan", "--now", NOW, stdin=objects)["scaleUp"], [{"group": "general", "from": 1, "to": 3}]
        )


if __name__ == "__main__":
    unittest.main()
