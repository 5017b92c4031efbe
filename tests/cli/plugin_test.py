"""`kubectl stowage`, against a fake kubectl."""

import gzip
import json
import os
import re
import signal
import subprocess
import tempfile
import unittest
from itertools import product
from pathlib import Path

import yaml
from control_plane import wait_for
from fake_cluster import CUSTOM_KINDS, KINDS, RESOURCE_VERSION, collection_of, plural, serve
from packed_stream import keys_of
from running import Running
from support import ROOT, SAMPLES, SAMPLES_NOW, as_lines, group, kinds_read, node, pod, run

SMALL = [node("n1"), pod("web", "n1")]
OPTIONAL = ["services", "limitranges", "resourcequotas", "runtimeclasses", "horizontalpodautoscalers"]
CONFIG_MAPS = ["cluster-autoscaler-priority-expander", "cluster-autoscaler-status"]
CUSTOM = [
    {"apiVersion": version, "kind": kind, "metadata": {"name": "x"}, "spec": {"template": {"spec": {}}}}
    for kind, version in (
        ("MachineDeployment", "cluster.x-k8s.io/v1beta2"),
        ("MachineSet", "machine.openshift.io/v1beta1"),
        ("NodeClaim", "karpenter.sh/v1"),
        ("NodePool", "karpenter.sh/v1"),
    )
]
EVERY_FIELD = list(yaml.safe_load_all((ROOT / "tests" / "fixtures" / "every-field.yaml").read_text()))
OF_GPU_CLUSTERS = [
    *(each for each in EVERY_FIELD if each["kind"] in set(CUSTOM_KINDS) - {each["kind"] for each in CUSTOM}),
    {"apiVersion": "scheduling.sigs.k8s.io/v1alpha1", "kind": "PodGroup", "metadata": {"name": "old"}},
    *(each for each in EVERY_FIELD if each["kind"] == "PodTemplate"),
]


class PluginTest(unittest.TestCase):
    def start(self, objects):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cluster = self.folder / "cluster"
        self.scratch = self.folder / "tmp"
        self.scratch.mkdir()
        self.environment = {**serve(self.cluster, objects), "TMPDIR": str(self.scratch)}

    def plugin(self, *arguments, status=0):
        command = ["kubectl-stowage", *map(str, arguments)]
        process = subprocess.run(command, env=self.environment, capture_output=True, timeout=120, check=False)
        self.assertEqual(process.returncode, status, process.stderr)
        self.assertEqual(list(self.scratch.iterdir()), [])
        return process

    def watch(self):
        command = ["kubectl-stowage", "watch", "-o", "json", "--quiet-time=10ms"]
        return self.enterContext(Running(command, env=self.environment))

    def calls(self):
        log = self.cluster / "calls"
        return log.read_text().splitlines() if log.exists() else []

    def test_a_cluster_listed_in_pages_gives_the_plan_of_its_dump(self):
        dump = SAMPLES / "cluster.json.gz"
        self.start(json.loads(gzip.decompress(dump.read_bytes()))["items"])
        flags = ["plan", "-o", "json", "--now", SAMPLES_NOW]
        self.assertEqual(self.plugin(*flags).stdout, run(*flags, dump).stdout)
        self.assertEqual(sum("/pods?" in call for call in self.calls()), 3)

    def test_catalog_gives_the_types_of_the_nodes(self):
        typed = [node("n1", labels={"node.kubernetes.io/instance-type": "m4"})]
        self.start(typed)
        written = self.plugin("catalog").stdout
        self.assertEqual([each["metadata"]["name"] for each in yaml.safe_load_all(written)], ["m4"])

    def test_the_role_grants_just_what_is_listed(self):
        self.start(SMALL + CUSTOM + OF_GPU_CLUSTERS)
        self.plugin("fit")
        listing = r"(?:/apis/([^/]+)|/api)/v\w+/(\w+)\?(?:fieldSelector=metadata.name=([\w-]+)&)?"
        listed = set(re.findall(listing, "\n".join(self.calls())))
        rules = yaml.safe_load((ROOT / "deploy" / "cluster-role.yaml").read_text())["rules"]
        granted = {
            each
            for rule in rules
            for each in product(rule["apiGroups"], rule["resources"], rule.get("resourceNames", [""]))
        }
        self.assertEqual(listed, granted)
        self.assertEqual(
            {resource for _, resource, _ in listed}, set(map(plural, [*KINDS, *CUSTOM_KINDS, "PodTemplate"]))
        )
        self.assertCountEqual([name for _, resource, name in listed if resource == "configmaps"], CONFIG_MAPS)
        self.assertEqual({verb for rule in rules for verb in rule["verbs"]}, {"list", "watch"})

    def test_every_kind_is_listed_but_those_that_only_files_bring(self):
        of_files = {"NodeGroup", "InstanceType", "CronJob", "KubeSchedulerConfiguration"}
        self.assertEqual(kinds_read() - {*KINDS, *CUSTOM_KINDS, "PodTemplate"}, of_files)

    def test_custom_resources_are_listed_only_where_they_are_served(self):
        self.start([*SMALL, CUSTOM[1]])
        for kind in "MachineDeployment", "NodeClaim", "NodePool":
            (self.cluster / f"{plural(kind)}.forbidden").touch()
        self.assertEqual(self.plugin("fit").stderr, b"")
        listed = re.findall(r"/apis/\S+/(?:machine|node)\w+", "\n".join(self.calls()))
        self.assertEqual(listed, ["/apis/machine.openshift.io/v1beta1/machinesets"])

    def test_custom_resources_are_listed_in_pages_and_watched_from_their_version(self):
        sets = [CUSTOM[1] | {"metadata": {"name": f"s{index}", "resourceVersion": "1"}} for index in range(150)]
        self.start(SMALL + sets)
        self.watch().document()
        wait_for("the watches", lambda: sum("watch=" in call for call in self.calls()) == len(KINDS) + 2)
        queries = [call.partition("/machinesets?")[2] for call in self.calls() if "/machinesets?" in call]
        self.assertRegex(" ".join(queries), rf"^limit=\d+ \S+continue=from100 watch=\S+Version={RESOURCE_VERSION}$")
        self.assertCountEqual(re.findall(r"metadata.name=([\w-]+)&watch=", "\n".join(self.calls())), CONFIG_MAPS)

    def test_failed_discovery_plans_nothing(self):
        for page, named in ("apis", "the API groups"), ("v1beta1", "machinesets"):
            self.start([*SMALL, CUSTOM[1]])
            (self.cluster / f"{page}.forbidden").touch()
            self.assertIn(f"cannot list {named},".encode(), self.plugin("plan", status=2).stderr)

    def test_kubectl_gets_its_own_flags(self):
        self.start(SMALL)
        self.plugin("--context", "prod eu", "plan", "--kubeconfig=/some/file", "-o", "json")
        starts = {call.partition(" get ")[0] for call in self.calls()}
        self.assertEqual(starts, {"--context prod eu --kubeconfig=/some/file"})

    def test_the_namespace_of_manifests_goes_to_stowage(self):
        self.start(SMALL)
        (self.folder / "release.json").write_bytes(as_lines([pod("new")]))
        process = self.plugin("plan", "--add", self.folder / "release.json", "-n", "shop", "-o", "json")
        self.assertEqual([each["pod"] for each in json.loads(process.stdout)["placements"]], ["shop/new"])
        self.assertEqual([call for call in self.calls() if "shop" in call], [])

    def test_no_listing_is_taken_for_the_value_of_a_flag(self):
        self.start(SMALL)
        self.assertIn(b"-n needs a value", self.plugin("rollout", "-n", status=2).stderr)
        self.assertIn(b"--each needs a value", self.plugin("survive", "--each", status=2).stderr)
        self.assertIn(b"n1", self.plugin("drain", "--each").stdout)

    def test_a_further_input_adds_node_groups(self):
        self.start([*SMALL, pod("big", cpu=4)])
        (self.folder / "groups.json").write_bytes(as_lines([group("a")]))
        process = self.plugin("plan", self.folder / "groups.json", "-o", "json", "--fail-on=scale-up", status=1)
        self.assertEqual(json.loads(process.stdout)["scaleUp"], [{"group": "a", "from": 1, "to": 2}])

    def test_a_failed_listing_is_named_and_nothing_is_planned(self):
        for command, page in ("plan", "poddisruptionbudgets"), ("watch", "nodes"), ("pack", "pods.from100"):
            with self.subTest(page):
                self.start([node("n1"), *(pod(f"web-{index}") for index in range(150))])
                (self.cluster / f"{page}.forbidden").touch()
                process = self.plugin(command, status=2)
                self.assertEqual(process.stdout, b"")
                self.assertIn(f"cannot list {page.partition('.')[0]},", process.stderr.decode())

    def test_the_role_of_an_earlier_release_gives_warnings_and_the_plan(self):
        self.start(SMALL)
        allowed = self.plugin("plan")
        for name in OPTIONAL:
            (self.cluster / f"{name}.forbidden").touch()
        forbidden = self.plugin("plan")
        self.assertEqual((allowed.stderr, forbidden.stdout), (b"", allowed.stdout))
        self.assertCountEqual(
            re.findall(r"warning: you may not list (\w+), so \w", forbidden.stderr.decode()), OPTIONAL
        )

    def test_an_autoscalers_kind_that_is_there_but_forbidden_gives_a_warning(self):
        self.start(SMALL + CUSTOM)
        for kind in "ConfigMap", *CUSTOM_KINDS:
            (self.cluster / f"{plural(kind)}.forbidden").touch()
        warned = re.findall(r"warning: you may not list ([\w-]+), so \w", self.plugin("plan").stderr.decode())
        self.assertCountEqual(warned, [*CONFIG_MAPS, *map(collection_of, CUSTOM)])

    def test_devices_and_gangs_are_listed_after_the_pods(self):
        self.start(SMALL + OF_GPU_CLUSTERS)
        self.assertEqual(self.plugin("pack").stdout, run("pack", stdin=SMALL + OF_GPU_CLUSTERS).stdout)
        self.assertIn("/pods?", self.calls()[0])

    def test_devices_and_gangs_that_are_forbidden_give_warnings_only_where_they_are_served(self):
        names = set(map(collection_of, OF_GPU_CLUSTERS))
        for objects, expected in (SMALL, []), (SMALL + OF_GPU_CLUSTERS, names):
            self.start(objects)
            for name in names:
                (self.cluster / f"{name}.forbidden").touch()
            warned = re.findall(r"warning: you may not list ([\w.-]+), so \w", self.plugin("plan").stderr.decode())
            self.assertCountEqual(warned, expected)

    def test_devices_are_left_out_where_their_claims_are_not_known(self):
        self.start(SMALL + OF_GPU_CLUSTERS)
        (self.cluster / "resourceclaims.forbidden").touch()
        kinds = {key.partition("/")[0] for key in keys_of(self.plugin("pack").stdout)}
        self.assertEqual(kinds & {"ResourceSlice", "DeviceClass"}, {"DeviceClass"})

    def test_watch_leaves_out_the_services_that_it_may_not_list(self):
        self.start(SMALL)
        for name in "services.forbidden", "services.events.forbidden":
            (self.cluster / name).touch()
        watch = self.watch()
        self.assertEqual(watch.document()["summary"]["pods"], 1)
        watch.process.send_signal(signal.SIGTERM)
        self.assertEqual(watch.status(), 0)
        self.assertEqual([call for call in self.calls() if "/services?watch" in call], [])

    def test_any_other_failure_to_list_an_optional_kind_plans_nothing(self):
        for name in OPTIONAL:
            self.start(SMALL)
            (self.cluster / name).unlink()
            self.assertIn(f"cannot list {name},".encode(), self.plugin("plan", status=2).stderr)

    def test_an_empty_reply_is_not_an_empty_list(self):
        self.start(SMALL)
        (self.cluster / "poddisruptionbudgets").write_text("")
        self.assertIn(b"poddisruptionbudgets", self.plugin("plan", status=2).stderr)

    def test_help_and_a_mistyped_command_list_nothing(self):
        self.start(SMALL)
        self.assertIn(b"--context", self.plugin().stdout)
        self.assertIn(b"--replace", self.plugin("drain", "--help").stdout)
        self.assertIn(b"did you mean plan?", self.plugin("plna", status=2).stderr)
        self.assertEqual(self.calls(), [])

    def test_watch_follows_on_from_the_listing_and_lists_again_when_a_watch_ends(self):
        self.start(SMALL)
        os.mkfifo(self.cluster / "pods.events")
        watch = self.watch()
        self.assertEqual(watch.document()["summary"]["pods"], 1)
        with open(self.cluster / "pods.events", "wb", buffering=0) as events:
            events.write(as_lines([{"type": "ADDED", "object": pod("new")}]))
            self.assertEqual(watch.document()["summary"]["pods"], 2)
            (self.cluster / "pods.events").unlink()
        self.assertEqual(watch.document()["summary"]["pods"], 1)
        watch.process.send_signal(signal.SIGTERM)
        self.assertEqual(watch.status(), 0)
        self.assertEqual(watch.errors(), "")  # which also waits for every child to be gone
        self.assertEqual({call.rpartition("=")[2] for call in self.calls() if "watch=" in call}, {RESOURCE_VERSION})
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_watch_ends_when_one_kind_cannot_be_watched(self):
        self.start(SMALL)
        (self.cluster / "poddisruptionbudgets.events.forbidden").touch()
        watch = self.watch()
        self.assertEqual(watch.status(), 2)
        self.assertIn("cannot watch poddisruptionbudgets", watch.errors())

    def test_watch_ends_when_its_output_is_closed(self):
        self.start(SMALL)
        watch = self.watch()
        watch.document()
        watch.process.stdout.close()
        self.assertEqual(watch.status(), 0)


if __name__ == "__main__":
    unittest.main()
