"""Dynamic resource allocation in each command. The recorded cases have the filter's own rules."""

import unittest

from device_clusters import (
    GPU_CLASS,
    allocate,
    asking,
    by_name,
    claiming,
    from_template,
    gpu,
    gpu_node,
    request,
)
from device_objects import claim_template, device_class, reserve, resource, resource_claim, resource_slice
from karpenter_objects import instance_type, node_pool
from manifests import WithFiles, manifest, quota, running, with_image
from support import EXACT, NOW, answer, exact, group, legal, node, pod, run

MODEL = "device.attributes['gpu.example.com'].model"
YOUNG = "2025-12-31T23:58:00Z"


def pending(count, gpus=1, **fields):
    return [each for index in range(count) for each in claiming(f"train-{index}", asking(gpus), **fields)]


def network_pool(gpus):
    return resource_slice("fabric", "fabric", allNodes=True, devices=[gpu(index) for index in range(gpus)])


def removed(plan):
    return [each["node"] for each in plan["scaleDown"]]


def bought(plan):
    return {each["group"]: each["to"] - each["from"] for each in plan["scaleUp"]}


def stuck(document):
    return [each["pod"] for each in document["unschedulable"]]


class Planning(WithFiles):
    def test_the_idle_node_that_a_claim_waits_for_stays(self):
        cluster = [GPU_CLASS, group(), *gpu_node("a1"), *pending(1)]
        for plan in (exact("plan", cluster), legal("plan", cluster)):
            self.assertEqual([each["node"] for each in plan["placements"]], ["a1"])
            self.assertEqual(removed(plan), [])

    def test_new_nodes_are_packed_by_their_devices(self):
        small = [each for index in range(8) for each in claiming(f"small-{index}", cpu="10m", owner="Job/small")]
        cluster = [GPU_CLASS, group(), *gpu_node("a1", 4), *pending(8, 3, cpu="10m"), *small]
        self.assertEqual(bought(exact("plan", cluster)), {"a": 7})
        self.assertEqual(stuck(legal("plan", cluster)), [])

    def test_a_new_node_takes_no_name_that_a_slice_has(self):
        left_over = gpu_node("a-new-1")[1]
        plan = exact("plan", [GPU_CLASS, group(), *gpu_node("a1"), left_over, *pending(3)])
        self.assertEqual([each["name"] for each in plan["newNodes"]], ["a-new-2"])

    def test_a_group_without_a_price_is_dearer_for_its_devices(self):
        groups = [group("a", price=None), group("b", price=None)]
        full = [pod("x", "a1", cpu=4), pod("y", "b1", cpu=4), pod("web")]
        plan = exact("plan", [GPU_CLASS, *groups, *gpu_node("a1"), node("b1", pool="b"), *full])
        self.assertEqual(bought(plan), {"b": 1})

    def test_a_member_whose_driver_is_still_starting_stands_for_a_new_node(self):
        young = node("a2")
        young["metadata"]["creationTimestamp"] = YOUNG
        plan = exact("plan", [GPU_CLASS, group(), *gpu_node("a1"), young, *pending(4)])
        self.assertEqual((bought(plan), stuck(plan), removed(plan)), ({}, [], []))

    def test_a_label_that_promises_gpus_is_kept_by_devices(self):
        labelled = gpu_node("a1", labels={"cloud.google.com/gke-accelerator": "a100"})
        plan = exact("plan", [GPU_CLASS, group(), *labelled, *pending(3)])
        self.assertEqual((bought(plan), stuck(plan)), ({"a": 1}, []))

    def test_karpenter_launches_nothing_for_a_claim(self):
        plan = exact("plan", [GPU_CLASS, network_pool(1), node_pool("small"), instance_type(4), *pending(1)])
        self.assertEqual(bought(plan), {})
        self.assertIn("resource claims", str(plan["unschedulable"]))

    def test_a_drain_frees_a_device_that_other_nodes_reach(self):
        holder = claiming("web", on="a1", holds=[0], pool="fabric")
        cluster = [GPU_CLASS, group(), node("a1"), node("a2"), network_pool(1), *holder]
        for drain in (exact("drain", cluster, "--node=a1"), legal("drain", cluster, "--node=a1")):
            self.assertEqual(drain["scaleDown"][0]["moves"], [{"pod": "default/web", "to": "a2"}])

    def test_a_claim_has_at_most_256_users(self):
        users = [pod(f"p{index}", cpu="1m", memory="1Mi", resourceClaims=by_name("all")) for index in range(257)]
        big = gpu_node("a1", resources={"pods": "500"})
        plan = exact("plan", [GPU_CLASS, *big, resource_claim("all", asking(1)), *users])
        self.assertEqual(len(plan["placements"]), 256)
        self.assertIn("resourceclaim in use", plan["unschedulable"][0]["message"])

    def test_a_lost_pod_gets_a_new_claim(self):
        cluster = [GPU_CLASS, *gpu_node("a1"), *gpu_node("a2"), *claiming("web", on="a1", holds=[0])]
        plan = exact("plan", cluster, "--lose", "kubernetes.io/hostname=a1")
        self.assertEqual([each["node"] for each in plan["placements"]], ["a2"])

    def test_a_taint_rule_takes_a_device_away(self):
        taint = {"key": "broken", "effect": "NoSchedule"}
        rule = resource("DeviceTaintRule", "r", {"deviceSelector": {"pool": "a1", "device": "gpu-0"}, "taint": taint})
        plan = exact("plan", [GPU_CLASS, group(), *gpu_node("a1"), rule, *pending(3)])
        self.assertEqual((bought(plan), stuck(plan)), ({"a": 1}, []))


class Scheduling(unittest.TestCase):
    def test_pods_compete_for_devices(self):
        schedule = answer("schedule", [GPU_CLASS, *gpu_node("a1", 3), *pending(2, 2)], status=None)
        self.assertEqual((len(schedule["placements"]), len(schedule["unschedulable"])), (1, 1))

    def test_preemption_frees_cpu_and_no_device(self):
        for gpus, victims in ((2, [["default/low"]]), (1, [])):
            cluster = [GPU_CLASS, *gpu_node("a1", gpus), *claiming("low", on="a1", holds=[0], cpu=4)]
            schedule = answer("schedule", [*cluster, *pending(1, priority=100)], status=None)
            self.assertEqual([each["victims"] for each in schedule["preemptions"]], victims)

    def test_the_device_of_an_expendable_pod_counts_once(self):
        cluster = [GPU_CLASS, *gpu_node("a1"), *claiming("low", on="a1", holds=[0], priority=-100)]
        for count, left in ((1, []), (2, ["default/train-1"])):
            self.assertEqual(stuck(exact("plan", [*cluster, *pending(count, preemptionPolicy="Never")])), left)

    def test_a_nominated_pod_keeps_its_devices_in_a_plan(self):
        nominee = claiming("first", status={"phase": "Pending", "nominatedNodeName": "a1"})
        plan = exact("plan", [GPU_CLASS, *gpu_node("a1", 1), *nominee, *pending(1)])
        self.assertEqual(stuck(plan), ["default/train-0"])


class Releases(WithFiles):
    def setUp(self):
        super().setUp()
        self.template = claim_template("gpus", asking(1))
        self.web = manifest("Deployment", "web", 2, resourceClaims=from_template("gpus"))

    def serving(self, *seats):
        """The Deployment, with a pod that holds each of these GPUs."""
        objects = running(self.web, *(host for host, _ in seats))
        for made, (host, device) in zip(objects[2:], seats):
            claim = allocate(resource_claim(made["metadata"]["name"], asking(1), made), host, [device], host)
            reserve(claim, made)
            made["status"]["resourceClaimStatuses"] = [{"name": "gpus", "resourceClaimName": claim["metadata"]["name"]}]
            objects.append(claim)
        return [GPU_CLASS, self.template, *objects]

    def rollout(self, cluster, *manifests):
        return answer("rollout", cluster, "--add", self.file(*manifests), "--no-new-nodes", status=None)

    def test_each_added_pod_gets_a_claim_from_its_template(self):
        added = self.file(self.template, manifest("Deployment", "web", 5, resourceClaims=from_template("gpus")))
        plan = exact("plan", [GPU_CLASS, group(), *gpu_node("a1")], "--add", added)
        self.assertEqual((bought(plan), stuck(plan)), ({"a": 2}, []))

    def test_a_missing_template_is_named(self):
        plan = exact("plan", [GPU_CLASS, group(), *gpu_node("a1")], "--add", self.file(self.web))
        self.assertIn('ResourceClaimTemplate "default/gpus"', plan["unschedulable"][0]["message"])

    def test_a_claim_that_is_applied_again_keeps_its_devices(self):
        held = allocate(resource_claim("held", asking(2)), "a1", [0, 1], "a1")
        cluster = [GPU_CLASS, *gpu_node("a1"), held, *pending(1)]
        plan = answer("plan", cluster, EXACT, "--add", self.file(resource_claim("held", asking(2))))
        self.assertEqual(stuck(plan), ["default/train-0"])

    def test_capacity_counts_devices(self):
        cluster = [GPU_CLASS, self.template, *gpu_node("a1", 3), *gpu_node("a2", 1)]
        self.assertEqual(answer("capacity", cluster, "--pod", self.file(self.web))["copies"], 4)

    def test_a_surge_needs_a_free_device(self):
        for gpus, is_ok in ((3, True), (2, False)):
            cluster = [*gpu_node("a1", gpus), *self.serving(("a1", 0), ("a1", 1))]
            self.assertEqual(self.rollout(cluster, with_image(self.web))["ok"], is_ok)

    def test_recreated_pods_get_the_devices_of_the_old_ones(self):
        self.web["spec"]["strategy"] = {"type": "Recreate"}
        cluster = [*gpu_node("a1"), *self.serving(("a1", 0), ("a1", 1))]
        self.assertTrue(self.rollout(cluster, with_image(self.web))["ok"])

    def test_a_quota_counts_claims_and_their_devices(self):
        for resource_name in ("gpu.deviceclass.resource.k8s.io/devices", "count/resourceclaims.resource.k8s.io"):
            for most, is_ok in (("2", True), ("1", False)):
                cluster = [GPU_CLASS, self.template, *gpu_node("a1"), quota({resource_name: most})]
                self.assertEqual(self.rollout(cluster, self.web)["ok"], is_ok, resource_name)

    def survives(self, cluster):
        return answer("survive", cluster, "--lose", "kubernetes.io/hostname=a1", "--no-new-nodes", status=None)["ok"]

    def test_a_lost_pod_needs_a_device_elsewhere(self):
        for gpus, is_ok in ((2, True), (1, False)):
            cluster = [*gpu_node("a1"), *gpu_node("a2", gpus), *self.serving(("a1", 0), ("a2", 0))]
            self.assertEqual(self.survives(cluster), is_ok)

    def test_a_pod_on_a_dead_node_keeps_what_it_holds(self):
        nodes = [GPU_CLASS, *gpu_node("a1"), *gpu_node("a2")]
        user, named = pod("web", "a1", resourceClaims=by_name("one")), resource_claim("one", asking(1))
        reserve(allocate(named, "a1", [0], "a1"), user)
        self.assertFalse(self.survives([*nodes, user, named]))
        for gpus, is_ok in ((2, True), (1, False)):
            holder = claiming("web", on="a1", holds=[0], pool="fabric")
            self.assertEqual(self.survives([GPU_CLASS, node("a1"), node("a2"), network_pool(gpus), *holder]), is_ok)


class Doubts(unittest.TestCase):
    def test_a_selector_that_we_cannot_read_is_quoted_and_its_pod_stays(self):
        odd = f"{MODEL}.frobnicate()"
        holder = claiming("web", asking(1, odd), on="a1", holds=[0])
        plan = answer("plan", [GPU_CLASS, group(), *gpu_node("a1", 4), *gpu_node("a2", 4), *holder], EXACT)
        self.assertEqual(removed(plan), ["a2"])
        self.assertTrue([each for each in plan["warnings"] if f'1 pod with the device selector "{odd}"' in each])

    def test_a_selector_that_fails_on_a_later_device_lets_a_pod_fit_but_none_be_placed(self):
        devices = [gpu(0), {"name": "gpu-1"}]
        cluster = [GPU_CLASS, node("a1"), resource_slice("a1", "a1", nodeName="a1", devices=devices), *gpu_node("a2")]
        for count, nodes in ((1, ["a1", "a2"]), (2, [])):
            user = claiming("web", asking(count, f"{MODEL} == 'a100'"))
            self.assertEqual(answer("fit", [*cluster, *user], status=None)["classes"][0]["nodes"], nodes)
            self.assertIn("fails", exact("plan", [*cluster, *user])["unschedulable"][0]["message"])

    def message_for(self, asks):
        """On 32 GPUs, of which one is of another model."""
        devices = [gpu(index, "a100" if index else "h100") for index in range(32)]
        cluster = [GPU_CLASS, node("a1"), resource_slice("a1", "a1", nodeName="a1", devices=devices)]
        fit = answer("fit", [*cluster, *claiming("web", asks)], status=None)
        return fit["classes"][0]["message"]

    def test_like_devices_are_tried_once_and_a_long_search_is_given_up(self):
        halves = [request(16, f"{MODEL} == 'a100'", name=name) for name in ("left", "right")]
        self.assertIn("cannot allocate all claims", self.message_for({"requests": halves}))
        distinct = [{"distinctAttribute": "gpu.example.com/index"}]
        self.assertIn("timed out", self.message_for({"requests": halves, "constraints": distinct}))

    def test_a_taint_rule_that_selects_by_class_takes_every_device(self):
        spec = {"deviceSelector": {"deviceClassName": "nic"}, "taint": {"key": "broken", "effect": "NoSchedule"}}
        cluster = [GPU_CLASS, *gpu_node("a1"), resource("DeviceTaintRule", "r", spec), *pending(1)]
        fit = answer("fit", cluster, status=None)
        self.assertEqual(fit["classes"][0]["nodes"], [])
        self.assertIn("1 DeviceTaintRule that selects by class or CEL (r)", " ".join(fit["warnings"]))

    def test_what_is_not_simulated_draws_a_warning(self):
        taint = {"key": "broken", "effect": "NoExecute"}
        rule = resource("DeviceTaintRule", "r", {"deviceSelector": {"pool": "a1"}, "taint": taint})
        either = {"requests": [{"name": "any", "firstAvailable": [{"name": "one", "deviceClassName": "gpu"}]}]}
        agent = claiming("agent", on="a1", holds=[0], pool="fabric", owner="DaemonSet/agent")
        for objects, words in (
            ([rule, *claiming("web", on="a1", holds=[1])], "1 device in use with a NoExecute taint (a1/gpu-1)"),
            (claiming("web", either), "1 pod with firstAvailable in a claim (default/web)"),
            ([network_pool(1), *agent], "claims devices which nodes share (default/agent)"),
        ):
            self.assertIn(words, " ".join(answer("plan", [GPU_CLASS, group(), *gpu_node("a1"), *objects])["warnings"]))

    def test_a_dump_that_lacks_a_kind_draws_a_warning(self):
        user, claim = claiming("web")
        for objects, lacking in (([user], "ResourceClaim"), ([GPU_CLASS, user, claim], "ResourceSlice")):
            warnings = answer("fit", [node("a1"), *objects], status=None)["warnings"]
            self.assertIn(f"the input has no {lacking}", " ".join(warnings))


class Explaining(unittest.TestCase):
    def test_the_claim_and_what_fails_are_named(self):
        same_root = {"requests": [request(2)], "constraints": [{"matchAttribute": "gpu.example.com/root"}]}
        nics = device_class("nic", "device.driver == 'nic.example.com'")
        cluster = [GPU_CLASS, nics, *gpu_node("a1", 4), *claiming("other", on="a1", holds=[1, 2])]
        for asks, words in (
            (asking(1, f"{MODEL} == 'h100'"), f"request gpus: no device passes the selector \"{MODEL} == 'h100'\""),
            (asking(1, of_class="nic"), "nic.example.com'\" of class nic"),
            (asking(3), "needs 3 of class gpu; 2 of the 4 that match are free"),
            (asking(1, capacity={"requests": {"memory": "80Gi"}}), "has the capacity"),
            (same_root, "with the same gpu.example.com/root"),
        ):
            text = run("explain", "pod/default/web", "--now", NOW, stdin=[*cluster, *claiming("web", asks)]).stdout
            said = " ".join(text.decode().split())
            self.assertIn("claim default/web-gpus", said)
            self.assertIn(words, said)


if __name__ == "__main__":
    unittest.main()
