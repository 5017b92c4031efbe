"""Dumps as people have them: bundles with other files, kubectl's prose, and dumps that lack pods."""

import gzip
import io
import json
import tarfile
import tempfile
import unittest
from pathlib import Path

import yaml

from manifests import manifest
from support import answer, as_lines, node, pod, run

NODES = {"kind": "NodeList", "apiVersion": "v1", "items": [node("n1"), node("n2")]}
PODS = {"kind": "PodList", "apiVersion": "v1", "items": [pod("web-1", "n1"), pod("web-2", "n2")]}
KINDLESS_POD = {"metadata": {"name": "web-3"}, "spec": {"containers": [{"name": "main"}]}}
CLOSING_LINE = b"Cluster info dumped to standard output\n"
LOGS = b"==== START logs for container a of pod b/c ====\nkind: [\n---\n==== END logs for container a of pod b/c ====\n"

# The files with the cluster, and the others.
TROUBLESHOOT = {"cluster-resources/nodes.json": NODES, "cluster-resources/pods/default.json": PODS}, {
    "analysis.json": [{"name": "disk.check", "severity": "debug"}],
    "cluster-info/cluster_version.json": {"info": {"major": "1"}, "string": "v1.34.3"},
    "cluster-resources/auth-cani-list/jobs.json": [{"verbs": ["get"], "resources": ["pods"]}],
    "cluster-resources/resources.json": [{"groupVersion": "v1", "resources": [{"name": "pods", "kind": "Pod"}]}],
    "helm/errors.json": ["release: not found"],
    "run/run-events.json": {"metadata": {}, "items": [{"metadata": {}, "involvedObject": {"kind": "Pod"}}]},
    "run/run.json": {**KINDLESS_POD, "metadata": {"name": "run", "labels": {"troubleshoot-role": "run-collector"}}},
}
SONOBUOY = {
    "resources/cluster/core_v1_nodes.json": NODES["items"],
    "resources/ns/default/core_v1_pods.json": PODS["items"],
}, {
    "hosts/n1/configz.json": {"kubeletconfig": {"kind": "KubeletConfiguration", "maxPods": 110}},
    "meta/query-time.json": [{"queryobj": "Nodes", "time": "3ms"}],
    "plugins/e2e/sonobuoy_results.yaml": {"name": "e2e", "status": "passed", "items": [{"name": "junit.xml"}]},
}
MUST_GATHER = {
    **{f"image/cluster-scoped-resources/core/nodes/{at}.yaml": each for at, each in enumerate(NODES["items"])},
    "image/namespaces/default/core/pods.yaml": PODS,
    "image/namespaces/default/pods/web-1/web-1.yaml": PODS["items"][0],
}, {
    "image/etcd_info/alarm_list.json": b"",
    "image/etcd_info/endpoint_health.json": b'{"level":"warn"}\n[{"health":true}]\nError: unhealthy cluster\n',
    "image/monitoring/rules.json.gz": gzip.compress(b'{"status": "success", "data": {"groups": ['),
    "image/network_logs/notes.yaml": b"nothing to say\n",
}


def state_of(*inputs, stdin=b""):
    return run("pack", *inputs, stdin=stdin).stdout


def namespace(name):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


class Folders(unittest.TestCase):
    def folder(self, files):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, content in files.items():
            if not isinstance(content, bytes):
                content = (yaml.safe_dump if name.endswith(".yaml") else json.dumps)(content).encode()
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        return root

    def test_the_other_files_of_a_bundle_are_passed_over_and_counted(self):
        for cluster, others in TROUBLESHOOT, SONOBUOY, MUST_GATHER:
            with self.subTest(next(iter(cluster))):
                bundle = self.folder({**cluster, **others, "pod.log": b"a line"})
                self.assertEqual(state_of(bundle), state_of(stdin=[NODES, PODS]))
                (warning,) = [each for each in answer("plan", b"", bundle)["warnings"] if "passed over" in each]
                self.assertIn(f"{len(others)} files with no Kubernetes objects (such as ", warning)
                self.assertIn(warning.partition("such as ")[2].partition(")")[0], others)
                self.assertNotIn("passed over", " ".join(answer("plan", b"", self.folder(cluster))["warnings"]))

    def test_a_broken_part_of_the_cluster_is_refused_in_a_bundle_too(self):
        whole = json.dumps(PODS).encode()
        status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": "pods is forbidden"}
        for name, content, message in [
            ("more.json", whole[:30], "cut short"),
            ("more.json", whole[:-30], "cut short"),
            ("more.json.gz", gzip.compress(whole)[:20], "cut short"),
            ("more.stw", state_of(stdin=[PODS])[:30], "cut short"),
            ("more.yaml", b"metadata:\n\tname: web\nkind: Pod\n", "bad YAML"),
            ("more.yaml", b"note: hello\n---\nkind: Pod\nmetadata: {name: web}\n", 'no "kind"'),
            ("more.json", [{"note": "hello"}, pod("web")], 'no "kind"'),
            ("more.json", {"apiVersion": "v1", "metadata": {"name": "web"}}, 'no "kind"'),
            ("more.json", [KINDLESS_POD], 'no "kind"'),
            ("more.json", {"metadata": {}, "items": [KINDLESS_POD]}, 'no "kind"'),
            ("more.json", pod("web", cpu="lots"), "expected a quantity"),
            ("more.json", {"type": "ERROR", "object": status}, "pods is forbidden"),
            ("more.json", status, "pods is forbidden"),
            ("more.json", b"Error from server (Forbidden): no\n", "a message from kubectl"),
            ("pod-disruption-budgets/shop.json", b"", "the input is empty"),
            ("storage.k8s.io_v1_storageclasses.json", b"{", "cut short"),
            ("pods.json", b"<html>Bad gateway</html>", "expected a Kubernetes object"),
        ]:
            with self.subTest(name, content=content):
                process = run("plan", self.folder({**TROUBLESHOOT[0], **TROUBLESHOOT[1], name: content}), status=2)
                self.assertEqual(process.stdout, b"")
                self.assertRegex(process.stderr.decode(), f"/{name}: .*{message}")

    def test_nothing_is_passed_over_that_was_named_or_is_among_manifests(self):
        folder = self.folder({"values.yaml": {"replicas": 3}, "web.json": pod("web")})
        self.assertIn(b"values.yaml", run("plan", folder / "values.yaml", status=2).stderr)
        self.assertIn(b"values.yaml", run("plan", "--add", folder, stdin=[NODES], status=2).stderr)

    def test_a_folder_of_only_other_files_is_no_cluster(self):
        self.assertIn(b"the folder has no objects", run("plan", self.folder(SONOBUOY[1]), status=2).stderr)

    def test_a_packed_stream_is_read(self):
        files = {"nodes.stw": state_of(stdin=[NODES]), "pods.stw.gz": gzip.compress(state_of(stdin=[PODS]))}
        self.assertEqual(state_of(self.folder(files)), state_of(stdin=[NODES, PODS]))

    def test_a_tar_is_to_be_unpacked(self):
        for mode in "w", "w:gz":
            for layout in tarfile.GNU_FORMAT, tarfile.PAX_FORMAT, tarfile.USTAR_FORMAT:
                data = io.BytesIO()
                with tarfile.open(fileobj=data, mode=mode, format=layout) as archive:
                    archive.add(self.folder(SONOBUOY[0]), "bundle")
                self.assertIn(b"a tar archive; unpack it", run("plan", stdin=data.getvalue(), status=2).stderr)


class Prose(unittest.TestCase):
    def test_the_logs_and_the_closing_line_of_cluster_info_dump(self):
        many = {**PODS, "items": [pod(f"web-{index}", "n1") for index in range(400)]}
        for write in (lambda each: as_lines([each]), lambda each: yaml.safe_dump(each, explicit_start=True).encode()):
            for parts in (
                [write(NODES), write(many), CLOSING_LINE],
                [write(NODES), LOGS, LOGS, write(many), LOGS, CLOSING_LINE.rstrip()],
                [write(NODES), CLOSING_LINE, write(many), CLOSING_LINE],
            ):
                for ending in b"\n", b"\r\n":
                    dump = b"".join(parts).replace(b"\n", ending)
                    self.assertEqual(state_of(stdin=dump), state_of(stdin=[NODES, many]))

    def test_lines_are_still_counted_after_logs_in_yaml(self):
        dump = b"kind: Node\nmetadata: {name: n1}\n" + LOGS + b"---\nkind: Pod\n"
        self.assertIn(b"line 8: Pod", run("plan", stdin=dump, status=2).stderr)

    def test_the_closing_line_alone_means_that_the_dump_went_elsewhere(self):
        self.assertIn(b"name the folder", run("plan", stdin="Cluster info dumped to out\n", status=2).stderr)


class MissingPods(unittest.TestCase):
    def gaps(self, objects, *flags, command="plan"):
        return [each for each in answer(command, [NODES, *objects], *flags)["warnings"] if "look emptier" in each]

    def test_no_namespace_is_stepped_over_among_pods_in_order(self):
        sizes = {f"team-{index:02}": size for index, size in enumerate([1, 2, 3, 1, 4, 1, 7, 1, 8, 1, 9, 1, 16, 1])}
        pods = [pod(f"{name}/web-{number:02}", "n1") for name, size in sizes.items() for number in range(size)]
        template = {"spec": {"containers": [{"name": "main"}]}}
        sets = [
            {
                "apiVersion": "apps/v1",
                "kind": "ReplicaSet",
                "metadata": {"name": "web", "namespace": name},
                "spec": {"template": template},
            }
            for name in sizes
        ]
        self.assertEqual(self.gaps(pods + sets), [])
        self.assertIn("no pods in the namespace team-13", self.gaps(pods[:-1] + sets)[0])

    def test_a_dump_that_lacks_pods_is_told_so(self):
        system, shop = pod("kube-system/dns", "n1"), pod("shop/web", "n1")
        real = node("n3")
        real["status"]["images"] = [{"names": ["app:1"], "sizeBytes": 1000}]
        for objects, said in [
            ([], "nodes but no pods"),
            ([system], "pods of only 1 namespace (kube-system)"),
            ([system, shop], "pods of only 2 namespaces (such as kube-system)"),
            ([system, shop, namespace("shop"), namespace("billing")], "pods of only 2 namespaces"),
            ([pod("openshift-dns/dns", "n1"), namespace("openshift-dns")], "pods of only 1 namespace"),
            ([shop, real], "pods of only 1 namespace (shop)"),
            ([shop, manifest("Deployment", "billing/api")], "no pods in the namespace billing"),
        ]:
            with self.subTest(said):
                (warning,) = self.gaps(objects)
                self.assertIn(said, warning)
                self.assertEqual(self.gaps(objects[::-1], "--each", command="drain"), [warning])

    def test_a_whole_dump_is_not(self):
        system, shop = pod("kube-system/dns", "n1"), pod("shop/web", "n1")
        for objects in [
            [shop],
            [system, shop, pod("billing/api", "n2")],
            [system, shop, *map(namespace, ["default", "kube-public", "kube-system", "shop"])],
            [shop, manifest("Deployment", "billing/api", replicas=0)],
        ]:
            self.assertEqual(self.gaps(objects), [])

    def test_pods_that_a_what_if_adds_hide_no_gap(self):
        with tempfile.NamedTemporaryFile() as added:
            Path(added.name).write_bytes(as_lines([pod("web")]))
            self.assertEqual(len(self.gaps([], "--add", added.name)), 1)

    def test_groups_need_no_pods(self):
        process = run("groups", stdin=[NODES])
        self.assertNotIn(b"no pods", process.stdout + process.stderr)


if __name__ == "__main__":
    unittest.main()
