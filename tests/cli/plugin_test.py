"""What `kubectl stowage` lists, and how it takes its flags, against a fake API server."""

import gzip
import json
import re
import time
import unittest
from itertools import product

import yaml
from checker.units import seconds_at
from control_plane import plural
from fake_cluster import CUSTOM_KINDS, KINDS, Reply, collection_of
from packed_stream import keys_of
from plugin_case import MANY, SMALL, PluginCase, warned_of
from protobuf import MEDIA_TYPE
from support import NOW, ROOT, SAMPLES, SAMPLES_NOW, as_lines, budget, group, kinds_read, node, pod, run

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
FORBIDDEN = Reply(403)


class Listing(PluginCase):
    def test_a_cluster_listed_in_pages_gives_the_plan_of_its_dump(self):
        dump = SAMPLES / "cluster.json.gz"
        flags = ["plan", "-o", "json", "--now", SAMPLES_NOW]
        for speaks_protobuf in True, False:
            self.start(json.loads(gzip.decompress(dump.read_bytes()))["items"], speaks_protobuf=speaks_protobuf)
            self.assertEqual(self.plugin(*flags).stdout, run(*flags, dump).stdout)
            self.assertEqual(len(self.cluster.asked("pods")), 3)

    def test_catalog_gives_the_types_of_the_nodes(self):
        self.start([node("n1", labels={"node.kubernetes.io/instance-type": "m4"})])
        written = self.plugin("catalog").stdout
        self.assertEqual([each["metadata"]["name"] for each in yaml.safe_load_all(written)], ["m4"])

    def test_the_role_grants_just_what_is_listed(self):
        self.start(SMALL + CUSTOM + OF_GPU_CLUSTERS)
        self.plugin("fit")
        listed = {
            (*found.groups(""), each.query.get("fieldSelector", "").removeprefix("metadata.name="))
            for each in self.cluster.requests
            if (found := re.fullmatch(r"(?:/apis/([^/]+)|/api)/v\w+/(\w+)", each.path))
        }
        rules = yaml.safe_load((ROOT / "deploy" / "cluster-role.yaml").read_text())["rules"]
        granted = {
            each
            for rule in rules
            for each in product(rule["apiGroups"], rule["resources"], rule.get("resourceNames", [""]))
        }
        self.assertEqual(listed, granted)
        self.assertEqual({resource for _, resource, _ in listed}, set(map(plural, [*KINDS, *CUSTOM_KINDS])))
        self.assertCountEqual([name for _, resource, name in listed if resource == "configmaps"], CONFIG_MAPS)
        self.assertEqual({verb for rule in rules for verb in rule["verbs"]}, {"list", "watch"})

    def test_every_kind_is_listed_but_those_that_only_files_bring(self):
        of_files = {"NodeGroup", "InstanceType", "CronJob", "KubeSchedulerConfiguration"}
        self.assertEqual(kinds_read() - {*KINDS, *CUSTOM_KINDS}, of_files)

    def test_protobuf_is_asked_for_just_where_it_can_be_read(self):
        older = {"apiVersion": "resource.k8s.io/v1beta1", "kind": "DeviceClass", "metadata": {"name": "old"}}
        self.start([*SMALL, *CUSTOM, older, *(each for each in OF_GPU_CLUSTERS if each["kind"] != "DeviceClass")])
        self.plugin("fit")
        asked = {each.what for each in self.cluster.requests if MEDIA_TYPE in each.headers["Accept"]}
        self.assertEqual(asked, set(map(plural, [*KINDS, "ResourceSlice", "ResourceClaim", "ResourceClaimTemplate"])))

    def test_custom_resources_are_listed_only_where_they_are_served(self):
        self.start([*SMALL, CUSTOM[1]])
        self.assertEqual(self.plugin("fit").stderr, b"")
        listed = [each.path for each in self.cluster.requests if each.what in map(plural, CUSTOM_KINDS)]
        self.assertEqual(listed, ["/apis/machine.openshift.io/v1beta1/machinesets"])
        self.assertEqual(len(self.cluster.asked("/apis")), 1)

    def test_devices_and_gangs_are_listed(self):
        self.start(SMALL + OF_GPU_CLUSTERS)
        self.assertEqual(self.plugin("pack").stdout, run("pack", stdin=SMALL + OF_GPU_CLUSTERS).stdout)

    def test_the_other_kinds_begin_after_the_first_page_of_pods(self):
        self.start(MANY)
        self.cluster.cues["pods"].append(Reply(429, retry_after=1))
        self.plugin("fit")
        self.assertEqual([each.what for each in self.cluster.requests[:2]], ["pods", "pods"])


class MissingKinds(PluginCase):
    def test_failed_discovery_plans_nothing(self):
        for path, named in ("/apis", "the API groups"), ("/apis/machine.openshift.io/v1beta1", "machinesets"):
            for reply in FORBIDDEN, Reply(200, b"<html>"):
                self.start([*SMALL, CUSTOM[1]])
                self.cluster.always[path] = reply
                self.assertIn(f"cannot list {named},", self.refusal("plan"))

    def test_a_failed_listing_is_named_and_nothing_is_planned(self):
        for command, name in ("plan", "poddisruptionbudgets"), ("watch", "nodes"), ("pack", "pods"):
            with self.subTest(name):
                self.start(SMALL)
                self.cluster.always[name] = FORBIDDEN
                self.assertIn(f"cannot list {name}, so nothing is planned: refused with 403", self.refusal(command))

    def test_the_role_of_an_earlier_release_gives_warnings_and_the_plan(self):
        self.start(SMALL)
        allowed = self.plugin("plan", "--now", NOW)
        self.cluster.always.update(dict.fromkeys(OPTIONAL, FORBIDDEN))
        forbidden = self.plugin("plan", "--now", NOW)
        self.assertEqual((allowed.stderr, forbidden.stdout), (b"", allowed.stdout))
        self.assertCountEqual(warned_of(forbidden), OPTIONAL)

    def test_an_autoscalers_kind_that_is_there_but_forbidden_gives_a_warning(self):
        self.start(SMALL + CUSTOM)
        self.cluster.always.update(dict.fromkeys(map(plural, ["ConfigMap", *CUSTOM_KINDS]), FORBIDDEN))
        self.assertCountEqual(warned_of(self.plugin("plan")), [*CONFIG_MAPS, *map(collection_of, CUSTOM)])

    def test_devices_and_gangs_that_are_forbidden_give_warnings_only_where_they_are_served(self):
        names = set(map(collection_of, OF_GPU_CLUSTERS)) - {"resourceclaims", "provisioningrequests"}
        for objects, expected in (SMALL, []), (SMALL + OF_GPU_CLUSTERS, names):
            self.start(objects)
            self.cluster.always.update(dict.fromkeys(names, FORBIDDEN))
            self.assertCountEqual(warned_of(self.plugin("plan")), expected)

    def test_devices_are_left_out_where_their_claims_are_not_known(self):
        self.start(SMALL + OF_GPU_CLUSTERS)
        self.cluster.always["resourceclaims"] = FORBIDDEN
        kinds = {key.partition("/")[0] for key in keys_of(self.plugin("pack").stdout)}
        self.assertEqual(kinds & {"ResourceSlice", "DeviceClass"}, {"DeviceClass"})

    def test_any_other_failure_to_list_an_optional_kind_plans_nothing(self):
        self.start(SMALL)
        self.cluster.always["services"] = Reply(500, b"the storage is away\n")
        self.assertIn("cannot list services, so nothing is planned: the storage is away\n", self.refusal("plan"))

    def test_allow_missing_goes_on_with_a_warning_in_the_answer(self):
        self.start(SMALL)
        self.cluster.always.update(poddisruptionbudgets=FORBIDDEN, csinodes=FORBIDDEN)
        for flags in ["--allow-missing", "pdb,CSINode"], ["--allow-missing=csinodes", "--allow_missing=pdb.policy"]:
            process = self.plugin("plan", "-o", "json", *flags)
            self.assertEqual(warned_of(process), ["poddisruptionbudgets", "csinodes"])
            self.assertIn(
                "you may not list poddisruptionbudgets, so a drain that a budget forbids may seem allowed",
                json.loads(process.stdout)["warnings"],
            )
        self.assertIn("cannot list csinodes,", self.refusal("plan", "--allow-missing=pdb"))

    def test_allow_missing_excuses_no_other_failure_and_drops_nothing(self):
        self.start([*SMALL, budget("web", {}, 0)])
        self.assertIn("PodDisruptionBudget/default/web", keys_of(self.plugin("pack", "--allow-missing=pdb").stdout))
        self.cluster.always["poddisruptionbudgets"] = Reply(401)
        self.assertIn("cannot list poddisruptionbudgets,", self.refusal("plan", "--allow-missing=pdb"))

    def test_allow_missing_refuses_what_it_cannot_mean(self):
        self.start(SMALL)
        self.assertIn("without pods", self.refusal("plan", "--allow-missing=po"))
        self.assertIn('"budgets" is no kind', self.refusal("plan", "--allow-missing=budgets"))

    def test_an_older_server_gives_its_older_version_of_a_kind(self):
        self.start([*SMALL, budget("web", {}, 0)])
        self.cluster.served ^= {("policy/v1", "PodDisruptionBudget"), ("policy/v1beta1", "PodDisruptionBudget")}
        process = self.plugin("pack")
        self.assertIn("PodDisruptionBudget/default/web", keys_of(process.stdout))
        self.assertEqual(process.stderr, b"")

    def test_a_kind_that_an_older_server_lacks_has_no_objects(self):
        self.start(SMALL)
        self.cluster.served.remove(("storage.k8s.io/v1", "CSIStorageCapacity"))
        self.assertRegex(" ".join(self.plan()["warnings"]), "the server has no csistoragecapacities")

    def test_a_kind_that_discovery_has_is_never_taken_for_lacking(self):
        for name in "poddisruptionbudgets", "persistentvolumes":
            self.start(SMALL)
            self.cluster.always[name] = Reply(404)
            self.assertIn(f"cannot list {name},", self.refusal("plan"))


class Flags(PluginCase):
    def test_kubectl_gets_its_own_flags(self):
        self.start(SMALL)
        names = """kubeconfig cluster user as as-group as-uid cache-dir server token username password tls-server-name
            certificate-authority client-certificate client-key""".split()
        flags = [word for name in names for word in (f"--{name}", "a value", f"--{name}=b")]
        flags += ["-s", "c", "--request-timeout=1m30s", "--insecure-skip-tls-verify", "--disable-compression=false"]
        self.plugin("--context", "prod eu", "plan", *flags, "-o", "json")
        (call,) = self.cluster.kubectl_calls()
        self.assertEqual(call["words"][-len(flags) - 2 :], ["--context", "prod eu", *flags])

    def test_a_flag_of_kubectl_needs_a_fit_value(self):
        self.start(SMALL)
        self.assertIn("--context needs a value", self.refusal("plan", "--context"))
        self.assertIn("--request-timeout: expected a duration", self.refusal("plan", "--request-timeout=soon"))

    def test_the_namespace_of_manifests_goes_to_stowage(self):
        self.start(SMALL)
        plan = self.plan("--add", "-", "-n", "shop", stdin=as_lines([pod("new")]))
        self.assertEqual([each["pod"] for each in plan["placements"]], ["shop/new"])
        self.assertNotIn("shop", str([self.cluster.kubectl_calls(), self.cluster.requests]))

    def test_a_further_input_adds_objects_and_the_cluster_outranks_it(self):
        self.start([*SMALL, pod("big", cpu=4)])
        (self.folder / "more.json").write_bytes(as_lines([group("a"), node("n1", cpu=64)]))
        plan = self.plan(self.folder / "more.json", "--fail-on=scale-up", status=1)
        self.assertEqual(plan["scaleUp"], [{"group": "a", "from": 1, "to": 2}])

    def test_the_time_is_the_clock_unless_a_flag_gives_one(self):
        self.start(SMALL)
        before = int(time.time())
        self.assertGreaterEqual(seconds_at(self.plan()["now"]), before)
        self.assertEqual(self.plan("--now", NOW)["now"], NOW)

    def test_help_and_bad_usage_run_no_kubectl(self):
        self.start(SMALL)
        self.assertIn(b"--context", self.plugin().stdout)
        self.assertIn(b"--allow-missing", self.plugin("help", "plan").stdout)
        self.assertIn(b"--replace", self.plugin("drain", "--help").stdout)
        self.assertEqual(self.plugin("--version").stdout, run("--version").stdout)
        self.assertIn("did you mean plan?", self.refusal("plna"))
        self.assertIn("needs a value", self.refusal("rollout", "-n"))
        self.assertIn("needs a value", self.refusal("survive", "--each"))
        self.assertIn("missing.json", self.refusal("plan", "missing.json"))
        self.assertEqual(self.cluster.kubectl_calls(), [])


if __name__ == "__main__":
    unittest.main()
