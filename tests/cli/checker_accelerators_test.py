"""Each of the checker's rules for devices and gangs can fail. The documents are written here, and not by stowage."""

import unittest

from checker import cel
from checker.cel_syntax import Unsupported
from checker.cel_values import CelError, Domains, quantity, semver
from checker.policy import parse_policy
from checker.replay import replay
from checker.units import seconds_at
from device_objects import (
    GANG_SOURCES,
    GPU_DRIVER,
    claim_template,
    device_class,
    enlist,
    only_on,
    pod_group,
    pod_template,
    reserve,
    resource,
    resource_claim,
    resource_slice,
)
from manifests import WithFiles, manifest
from support import NOW, group, node, pod

ONE_GPU = {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu"}}]}


def machine(name, gpus, **options):
    devices = [{"name": f"gpu-{index}"} for index in range(gpus)]
    return [node(name, **options), resource_slice(name, name, nodeName=name, devices=devices)]


def hold(claim, on, device, *pods):
    result = {"request": "gpu", "driver": GPU_DRIVER, "pool": on, "device": device}
    claim["status"] = {"allocation": {"devices": {"results": [result]}, "nodeSelector": only_on(on)}}
    for each in pods:
        reserve(claim, each)
    return claim


def claimant(name, on=None, device="gpu-0", **options):
    """A pod, and its own claim for one GPU."""
    user = pod(name, on, resourceClaims=[{"name": "gpu", "resourceClaimTemplateName": "gpu"}], **options)
    user["status"]["resourceClaimStatuses"] = [{"name": "gpu", "resourceClaimName": name}]
    claim = resource_claim(name, ONE_GPU, user)
    return [user, hold(claim, on, device, user) if on else claim]


def sharer(name, on=None):
    return pod(name, on, resourceClaims=[{"name": "gpu", "resourceClaimName": "shared"}])


def removal(name, **moves):
    steps = [{"pod": f"default/{each}", "to": to} for each, to in moves.items()]
    return {"node": name, "group": "a", "wave": 1, "moves": steps}


def drain(*removals):
    return {"kind": "Drain", "scaleDown": list(removals), "unremovable": []}


def plan(objects, placed=(), left=(), bought=0, removals=(), message="gang ", **rest):
    """`placed` has the node of each pod. The new nodes are new-0, new-1 and so on."""
    names = [each["metadata"]["name"] for each in objects if each["kind"] == "Node"]
    staying = [name for name in names if name not in [each["node"] for each in removals]]
    return {
        "kind": "Plan",
        "repairs": [],
        "evictions": [],
        "scaleUp": [{"group": "a", "from": len(names), "to": len(names) + bought}] if bought else [],
        "newNodes": [{"name": f"new-{index}", "group": "a", "upcoming": False} for index in range(bought)],
        "placements": [{"pod": f"default/{name}", "node": to} for name, to in dict(placed).items()],
        "unschedulable": [{"pod": f"default/{name}", "message": message, "groups": {}} for name in left],
        "scaleDown": list(removals),
        "unremovable": [{"node": name, "reason": "NotUnneededOtherReason"} for name in staying],
        **rest,
    }


class Replays(WithFiles):
    def verdict(self, document, objects, *flags):
        policy = parse_policy(list(map(str, flags)), seconds_at(NOW))
        return replay(document, [group(), device_class("gpu"), *objects], policy)

    def assert_legal(self, *case):
        self.assertEqual(self.verdict(*case).violations, [])

    def assert_illegal(self, words, *case):
        self.assertIn(words, "\n".join(self.verdict(*case).violations))

    def assert_refuted(self, words, *case):
        self.assertIn(words, "\n".join(self.verdict(*case).falsehoods))


class Devices(Replays):
    def test_a_device_serves_one_claim(self):
        objects = [*machine("n1", 1), *machine("n2", 1), *claimant("p"), *claimant("q")]
        self.assert_legal(plan(objects, {"p": "n1", "q": "n2"}), objects)
        self.assert_illegal("cannot allocate all claims", plan(objects, {"p": "n1", "q": "n1"}), objects)
        self.assert_illegal("default/q would fit n2", plan(objects, {"p": "n1"}, ["q"]), objects)

    def test_pods_follow_the_claim_that_they_share(self):
        objects = [*machine("n1", 1), *machine("n2", 1), sharer("p"), sharer("q"), resource_claim("shared", ONE_GPU)]
        self.assert_legal(plan(objects, {"p": "n1", "q": "n1"}), objects)
        self.assert_illegal("not available on the node", plan(objects, {"p": "n1", "q": "n2"}), objects)

    def test_a_claim_has_at_most_256_pods(self):
        others = [pod(f"other-{index}") for index in range(256)]
        for count, check in ((255, self.assert_legal), (256, lambda *case: self.assert_illegal("in use", *case))):
            claim = hold(resource_claim("shared", ONE_GPU), "n1", "gpu-0", *others[:count])
            objects = [*machine("n1", 1), sharer("p"), claim]
            check(plan(objects, {"p": "n1"}), objects)

    def test_a_new_node_has_the_devices_of_the_best_member_less_its_daemons(self):
        objects = [node("n1"), *machine("n2", 2), *claimant("p"), *claimant("q")]
        both = plan(objects, {"p": "new-0", "q": "new-0"}, bought=1)
        self.assert_legal(both, objects)
        self.assert_illegal("q does not fit", both, objects + claimant("agent", "n2", owner="DaemonSet/agent"))

    def test_a_member_without_its_devices_is_not_ready(self):
        objects, flag = [node("n1"), *machine("n2", 1)], "--scale-down-unready-enabled=false"
        self.assert_legal(plan(objects, removals=[removal("n2")]), objects, flag)
        self.assert_illegal("ScaleDownUnreadyDisabled", plan(objects, removals=[removal("n1")]), objects, flag)

    def test_devices_make_the_utilization(self):
        others = [*machine("n2", 2), *claimant("p", "n1", cpu=3)]
        document = plan([node("n1"), *others], removals=[removal("n1", p="n2")])
        self.assert_legal(document, machine("n1", 2) + others)
        self.assert_illegal("NotUnderutilized", document, machine("n1", 1) + others)
        incomplete = [node("n1"), resource_slice("n1", "n1", slices=2, nodeName="n1")]
        self.assert_illegal("UnexpectedError", document, incomplete + others)

    def test_a_shared_claim_moves_only_with_all_of_its_pods(self):
        user = sharer("p", "n1")
        claim = hold(resource_claim("shared", ONE_GPU), "n1", "gpu-0", user)
        objects = [*machine("n1", 1), *machine("n2", 1), user, claim]
        self.assert_legal(drain(removal("n1", p="n2")), objects)
        reserve(claim, pod("absent"))
        self.assert_illegal("not available on the node", drain(removal("n1", p="n2")), objects)

    def test_each_drain_starts_with_the_devices_as_they_were(self):
        objects = [*machine("n1", 1), *machine("n2", 1), *machine("n3", 1), *claimant("p", "n1"), *claimant("q", "n2")]
        document = drain(removal("n1", p="n3"), removal("n2", q="n3"))
        self.assert_legal(document, objects, "--each", "--node=n1", "--node=n2")
        self.assert_illegal("cannot allocate all claims", document, objects)

    def test_a_victim_frees_no_device(self):
        preemptions = [{"pod": "default/p", "node": "n1", "victims": ["default/low"]}]
        pods = [*claimant("p", cpu=4, priority=9), *claimant("low", "n1", owner=None)]
        document = plan([node("n1")], {"p": "n1"}, placement="scheduler", preemptions=preemptions)
        self.assert_legal(document, machine("n1", 2) + pods)
        self.assert_illegal("cannot allocate all claims", document, machine("n1", 1) + pods)

    def test_a_moved_pod_leaves_a_claim_that_is_being_deleted(self):
        user, claim = claimant("p", "n1")
        claim["metadata"]["deletionTimestamp"] = NOW
        objects = [*machine("n1", 1), user, claim]
        self.assert_legal(drain(removal("n1", p="n2")), objects + machine("n2", 1))
        self.assert_illegal("cannot allocate all claims", drain(removal("n1", p="n2")), objects + machine("n2", 0))

    def test_a_rule_taints_the_devices_that_it_selects(self):
        objects = [*machine("n1", 1), *machine("n2", 1), *claimant("p")]
        spec = {"deviceSelector": {"pool": "n1"}, "taint": {"key": "broken", "effect": "NoSchedule"}}
        objects.append(resource("DeviceTaintRule", "broken", spec))
        self.assert_legal(plan(objects, {"p": "n2"}), objects)
        self.assert_illegal("cannot allocate all claims", plan(objects, {"p": "n1"}), objects)

    def test_a_new_pod_gets_a_claim_from_its_template(self):
        workload = manifest("Deployment", "api", 2)
        workload["spec"]["template"]["spec"]["resourceClaims"] = [{"name": "gpu", "resourceClaimTemplateName": "gpu"}]
        flags, template = ["--add", self.file(workload)], claim_template("gpu", ONE_GPU)
        document = plan([node("n1")], {"api-new-1": "n1", "api-new-2": "n1"})
        self.assert_legal(document, [*machine("n1", 2), template], *flags)
        self.assert_illegal("api-new-2 does not fit", document, [*machine("n1", 1), template], *flags)
        self.assert_illegal("api-new-1 does not fit", document, machine("n1", 2), *flags)

    def test_the_pod_of_a_lost_node_is_allocated_again(self):
        objects, flag = [*machine("n1", 1), *claimant("p", "n1")], "--lose=kubernetes.io/hostname=n1"
        self.assert_legal(plan([node("n2")], {"p": "n2"}), objects + machine("n2", 1), flag)
        self.assert_illegal("cannot allocate", plan([node("n2")], {"p": "n2"}), objects + machine("n2", 0), flag)


def members(source="volcano", on=(None, None, None), **options):
    return [enlist(pod(name, host, **options), source, "job") for name, host in zip("pqr", on)]


class Gangs(Replays):
    def test_all_of_the_minimum_or_none(self):
        for source in GANG_SOURCES:
            objects = [node("n1"), *members(source, cpu=2), pod_group(source, "job", 3)]
            self.assert_legal(plan(objects, {"p": "n1", "q": "n1", "r": "new-0"}, bought=1), objects)
            self.assert_legal(plan(objects, left="pqr"), objects)
            partial = plan(objects, {"p": "n1", "q": "n1"}, "r")
            self.assert_illegal("2 of its pods are on nodes, and it needs 3", partial, objects)
            self.assert_legal(partial, [*objects, pod_group(source, "job", 2)])
            self.assert_illegal("it needs 3", partial, objects[:-1])

    def test_running_members_count(self):
        objects = [node("n1"), *members(on=("n1", None, None), cpu=2), pod_group("volcano", "job", 2)]
        self.assert_legal(plan(objects, {"q": "n1"}, "r"), objects)
        objects[1]["metadata"]["deletionTimestamp"] = NOW
        self.assert_illegal("it needs 2", plan(objects, {"q": "n1"}, "r"), objects)

    def test_what_else_a_pod_group_may_demand(self):
        objects = [node("n1"), *members(cpu=2)]
        document = plan(objects, {"p": "n1", "q": "n1"}, "r")
        self.assert_legal(document, [*objects, pod_group("volcano", "job", 2, minResources={"cpu": "4"})])
        for words, spec in {
            "less cpu than its minResources": {"minResources": {"cpu": "5"}},
            "it needs 3": {"minTaskMember": {"worker": 1}},
            "topology": {"networkTopology": {"mode": "hard"}},
        }.items():
            self.assert_illegal(words, document, [*objects, pod_group("volcano", "job", 2, **spec)])

    def test_a_short_gang_buys_nothing(self):
        objects = [node("n1"), *members(cpu=3, nodeSelector={"pool": "a"}), pod_group("volcano", "job", 4)]
        self.assert_illegal("new-0 takes no pod", plan(objects, left="pqr", bought=1), objects)
        objects += [node("n2", pool=None, labels={"disk": "fast"}), pod("other", nodeSelector={"disk": "fast"})]
        document = plan(objects, {"other": "n2"}, "pqr", bought=1, placement="scheduler")
        self.assert_refuted("new-0 suits no pod but those of a gang", document, objects)

    def test_a_gang_is_called_short_only_if_it_is(self):
        objects = [node("n1"), *members(), pod_group("volcano", "job", 3)]
        self.assert_refuted("the nodes have room for it", plan(objects, left="pqr"), objects)
        self.assert_refuted("should say that the gang", plan(objects, left="pqr", message="no room"), objects)

    def test_a_member_is_not_moved(self):
        objects, document = [node("n1"), node("n2"), *members(on=("n1", "n2"))], drain(removal("n1", p="n2"))
        self.assert_legal(document, [*objects, pod_group("volcano", "job", 1)])
        for rules in ("autoscaler", "kubectl"):
            self.assert_illegal("GangMember", document, [*objects, pod_group("volcano", "job", 2)], "--rules", rules)

    def test_a_member_is_not_preempted(self):
        objects = [node("n1"), *members(on=("n1", "n1"), owner=None), pod("high", cpu=3, priority=9)]
        preemptions = [{"pod": "default/high", "node": "n1", "victims": ["default/p"]}]
        document = plan(objects, {"high": "n1"}, placement="scheduler", preemptions=preemptions)
        self.assert_legal(document, [*objects, pod_group("volcano", "job", 1)])
        self.assert_illegal("is a member of the gang", document, [*objects, pod_group("volcano", "job", 2)])

    def test_an_open_request_stands_for_its_pods(self):
        request = pod_group("provisioning", "job", 2)
        objects = [node("n1"), request, pod_template("job", {"spec": pod("model")["spec"]})]
        self.assert_legal(plan(objects, {"job-0-0": "n1", "job-0-1": "n1"}), objects)
        self.assert_illegal("it needs 2", plan(objects, {"job-0-0": "n1"}, ["job-0-1"]), objects)
        self.assert_illegal("default/job-0-0 is missing", plan(objects), objects)
        request["status"] = {"conditions": [{"type": "Provisioned", "status": "True"}]}
        self.assert_legal(plan(objects), objects)


class Selectors(unittest.TestCase):
    DEVICE = {
        "attributes": Domains(gpu={"index": 1, "fast": True, "version": semver("1.0.0-rc.2")}),
        "capacity": Domains(gpu={"memory": quantity("1Gi")}),
    }

    def test_values(self):
        for expression, expected in {
            "device.attributes['gpu'].index == device.attributes['gpu'].fast": False,
            "device.attributes['gpu'].absent || true": True,
            "has(device.attributes['other'].index)": False,
            "device.attributes['gpu'].version.isLessThan(semver('1.0.0-rc.10'))": True,
            "device.capacity['gpu'].memory == quantity('1024Mi')": True,
            "-3 % 2 == -1": True,
        }.items():
            self.assertEqual(cel.holds(expression, self.DEVICE), expected, expression)

    def test_errors(self):
        for expression in ("device.attributes['gpu'].absent || false", "device.attributes['gpu'].index", "1 < 'a'"):
            self.assertRaises(CelError, cel.holds, expression, self.DEVICE)

    def test_what_the_checker_does_not_know_is_not_judged(self):
        for expression in ("1 + 1 == 2", "'a'.upperAscii() == 'A'", "(true"):
            self.assertRaises(Unsupported, cel.holds, expression, self.DEVICE)


if __name__ == "__main__":
    unittest.main()
