"""Bad input exits 2 at once, with its place and cause, and prints no plan."""

import gzip
import itertools
import json
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

import msgpack

from support import SANITIZED, STOWAGE, as_lines, group, node, pod, run

MEMORY_CAP = 640 << 20
CPU_SECONDS_CAP = 60 if SANITIZED else 5


def apply_caps():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))
    if not SANITIZED:  # the sanitizers reserve terabytes
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def asking(**requests):
    return pod("shop/web", containers=[{"name": "main", "resources": {"requests": requests}}])


def laughs(levels):
    lines = ["kind: ConfigMap", "l0: &l0 [ha, ha, ha, ha, ha, ha, ha, ha, ha, ha]"]
    return "\n".join(lines + [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, levels)]) + "\n"


class Refusals(unittest.TestCase):
    def check(self, cases, *inputs):
        for data, message in cases:
            with self.subTest(message, input=repr(data)[:80]):
                process = run("plan", "--threads=2", *inputs, stdin=data, status=2, preexec_fn=apply_caps)
                self.assertEqual(process.stdout, b"")
                self.assertIn(message, process.stderr.decode())

    def test_no_input(self):
        self.check(
            (data, "standard input: the input is empty") for data in (b"", " \n", "# note\n---\n", gzip.compress(b""))
        )
        with tempfile.TemporaryDirectory() as folder:
            self.check([(b"", "the folder has no objects")], folder)
            self.check([(b"", "missing.json: No such file or directory")], Path(folder, "missing.json"))
            Path(folder, "nodes.json").write_bytes(as_lines([node("n1")]))
            Path(folder, "budgets.json").touch()
            self.check([(b"", "budgets.json: the input is empty")], folder)

    def test_cut_input(self):
        cluster = {"apiVersion": "v1", "items": [pod(f"web-{n}") for n in range(2000)], "kind": "List"}
        text, binary = json.dumps(cluster, indent=4).encode(), msgpack.packb(cluster)
        for whole in (
            text,
            binary,
            gzip.compress(text),
            text.decode().encode("utf-16"),
            run("pack", stdin=text).stdout,
        ):
            self.check((whole[:size], "cut short") for size in (40, len(whole) // 2, len(whole) - 1))
        self.check(
            [
                (text[: text.rindex(b"},") + 1], "cut short"),
                ("apiVersion: v1\nitems:\n- {kind: Node, metadata: {name: n1}}\n", "is the input cut short?"),
                (gzip.compress(text)[:-8] + bytes(8), "the gzip stream is damaged"),
            ]
        )

    def test_what_is_not_objects(self):
        status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": "pods is forbidden"}
        self.check(
            [
                ("NAME   READY   STATUS\nweb    1/1     Running\n", "add -o json"),
                ("NAMESPACE   NAME\nshop        web\n", "add -o json"),
                ("Name:         web\nNamespace:    shop\n", "kubectl describe"),
                ("Error from server (Forbidden): no\n", "a message from kubectl, not an object: Error from server"),
                (b"\x28\xb5\x2f\xfd\x00\x01", "zstd"),
                (b"\xff\x00\x01\x02", "byte 0: this is not JSON, YAML or a msgpack map"),
                ([node("n1"), status], "line 2: the API server answered with an error: pods is forbidden"),
                ([{"type": "ERROR", "object": {**status, "message": "too old"}}], "ERROR event: too old"),
                ([{"type": "CHANGED", "object": node("n1")}], 'found "CHANGED"'),
                ([{"kind": "Table", "apiVersion": "meta.k8s.io/v1"}], "table"),
                ([{"kind": "PodList", "metadata": {"continue": "x"}, "items": []}], "PodList is only one page"),
                ([{"kind": "List", "items": [7]}], "items[0]: expected a Kubernetes object, found 7"),
                ([{"metadata": {"name": "n1"}}], 'the object has no "kind"'),
                ([{**node("n1"), "kind": "node"}], 'kind: expected Node, found "node"'),
                ([{**node("n1"), "kind": "Node."}], "kind: expected the name of a kind"),
                ([{**group(), "kind": "NodeGrup"}], "kind: expected NodeGroup, InstanceType, Sync or Relist"),
                ([{**group(), "apiVersion": "stowage/v2"}], "expected stowage/v1"),
                ("kind: Node\nmetadata: {name: a}\nkind: Node\nmetadata: {name: b}\n", "line 3: a second object"),
            ]
        )

    def test_bad_syntax(self):
        self.check(
            [
                ('{"kind": "Node",\n"metadata": {"name": "a"}\n"spec": {}}', "line 3: bad JSON: expected ',' or '}'"),
                ('{"kind": "Node,\n"metadata": {}}', "line 1: bad JSON: a string is not closed"),
                ('{"kind": "Node",\n"unread": 01}', "line 2: bad JSON: expected a value"),
                (b'{"kind":\n"caf\xe9"}', "line 2: bad JSON: a string is not UTF-8"),
                ("# note\nkind: Node\nmetadata:\n\tname: a\n", "line 4: bad YAML"),
                (b"kind: Node\nmetadata:\n  name: caf\xe9 x\n", "line 3: bad YAML"),
                ("kind: Node\nspec: &a {x: *a}\n", "line 2: bad YAML: this alias"),
                ("kind: Node\n<<: 7\n", "only maps can be merged"),
                (b"\x81\xa4kind\xc1", "byte 6: this is not valid msgpack"),
                (b"\x81\x01\x02", "expected a string, found 1"),
            ]
        )

    def test_bad_fields(self):
        field = "Pod shop/web: spec.containers[0].resources.requests.cpu: expected a quantity"
        indented = json.dumps({"kind": "List", "items": [node("n1"), asking(cpu="lots")]}, indent=1)
        binary = msgpack.packb(node("n1")) + msgpack.packb(asking(cpu="lots"))
        self.check(
            [
                (indented, f"standard input: line {indented[: indented.index('lots')].count(chr(10)) + 1}: {field}"),
                (binary, f"byte {binary.index(b'lots') - 1}: {field}"),
                (
                    "kind: List\nitems:\n- kind: Job\n  metadata: {name: a}\n  spec: []\n",
                    "line 3: Job: spec: expected a map",
                ),
                *(([asking(cpu=bad)], field) for bad in ("", "1 Gi", "1K", "1e", "0x10", True, [1], "-1m", -0.5)),
                ([pod("web", priority="high")], 'spec.priority: expected a whole number, found "high"'),
                ([pod("web", priority=2**31)], "spec.priority: expected a number from -2147483648 to 2147483647"),
                ([pod("web", hostNetwork="true")], "spec.hostNetwork: expected true or false"),
                ([pod("web", nodeName=7)], "spec.nodeName: expected a string, found 7"),
                ([pod("web", tolerations={})], "spec.tolerations: expected a list, found a map"),
                ([pod("web", status={"startTime": "2026-02-30T00:00:00Z"})], "status.startTime: expected a time"),
                ([node("n1", taints=[{"key": "a"}])], 'Node n1: spec.taints[0]: "effect" is missing'),
                ([{"kind": "Pod"}], 'Pod: "metadata.name" is missing'),
                ([node("a\0b")], "metadata.name: the text is not UTF-8, or has a zero byte"),
                (msgpack.packb({"kind": "Node", "metadata": {"name": b"\xff"}}), "the text is not UTF-8"),
                ([group(price=-1)], "spec.pricePerHour: expected a price"),
                ([group(minSize=-1)], "spec.minSize: expected a number from 0"),
            ]
        )

    def test_a_misspelling_that_would_drop_a_constraint(self):
        def spread(**fields):
            return pod("web", topologySpreadConstraints=[{"maxSkew": 1, "topologyKey": "zone", **fields}])

        tainted = node("n1") | {"spec": {"taints": [{"key": "gpu", "effect": "NO_SCHEDULE"}]}}
        storage = {"kind": "StorageClass", "metadata": {"name": "fast"}, "volumeBindingMode": "Wait"}
        cases = [
            (spread(whenUnsatisfiable="doNotSchedule"), "whenUnsatisfiable: expected DoNotSchedule or ScheduleAnyway"),
            (spread(nodeTaintsPolicy="Honour"), 'nodeTaintsPolicy: expected Ignore or Honor, found "Honour"'),
            (spread(nodeAffinityPolicy="ignore"), "nodeAffinityPolicy: expected Honor or Ignore"),
            (tainted, "spec.taints[0].effect: expected NoSchedule, PreferNoSchedule or NoExecute"),
            (storage, "volumeBindingMode: expected Immediate or WaitForFirstConsumer"),
        ]
        self.check((as_lines([item]), message) for item, message in cases)

    def test_sums_that_overflow(self):
        half = {"resources": {"requests": {"memory": "3Ei"}}}
        self.check(
            [
                ([asking(memory="5Ei")], "the amount of memory is too large"),
                ([asking(cpu="1e999999999999")], "the amount of cpu is too large"),
                ([pod("web", containers=[half, half])], "the amount of memory is too large"),
                ([node("n1", memory="8Ei")], "Node n1: status.allocatable: the amount of memory is too large"),
                ([node("n1"), *(pod(f"web-{n}", on="n1", memory="3Ei") for n in range(4))], "n1"),
            ]
        )

    def test_limits(self):
        many_copies = laughs(6) + "items:\n" + "- [*l5]\n" * 100_000
        self.check(
            [
                ('{"a":' * 100_000 + "1" + "}" * 100_000, "deeper than the limit"),
                ("[" * 1_000_000, "deeper than the limit"),
                (b"\x81\xa1a" * 100_000 + b"\x01", "deeper than the limit"),
                ("a: " + "[" * 1_000_000, "deeper than the limit"),
                ("- " * 1_000_000, "deeper than the limit"),
                (laughs(30), "larger than the limit"),
                (many_copies, "aliases expand to more than the limit"),
                (b"\x81\xa1a\xdd\xff\xff\xff\xff", "cut short"),
                (b"\x81\xa1a\xdb\xff\xff\xff\xff", "cut short"),
                ([pod("web", containers=[{}] * 2000)], "2000 items are over the limit of 1024"),
                ([asking(**{f"r{n}": 1 for n in range(2000)})], "more resources than the limit"),
                ([node("n" * 5000)], "longer than the limit"),
            ]
        )

    def test_an_endless_object_is_refused_before_it_ends(self):
        for start, rest in (
            (b'{"a": "', b"x"),
            (b'{"a": [', b"1,"),
            (b"\x81\xa1a\xdd\xff\xff\xff\xff", b"\x01"),
            (b"a: b\nc: ", b"x"),
            (b"#", b"x"),
        ):
            for command in ("plan", "watch"):
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
                with self.subTest(start, command=command):
                    with subprocess.Popen(
                        [STOWAGE, command, "--threads=2"], bufsize=0, preexec_fn=apply_caps, **pipes
                    ) as process:
                        with self.assertRaises(BrokenPipeError):
                            for chunk in itertools.chain([start], itertools.repeat(rest * (1 << 20), 200)):
                                process.stdin.write(chunk)
                        self.assertEqual((process.wait(), process.stdout.read()), (2, b""))
                        self.assertIn(b"larger than the limit", process.stderr.read())

    def test_a_failed_write(self):
        for command in ("plan", "pack"):
            with open("/dev/full", "wb") as full:
                process = subprocess.run(
                    [STOWAGE, command],
                    input=as_lines([node("n1")]),
                    stdout=full,
                    stderr=subprocess.PIPE,
                    preexec_fn=apply_caps,
                )
            self.assertEqual(process.returncode, 2)
            self.assertIn(b"No space left", process.stderr)


if __name__ == "__main__":
    unittest.main()
