"""Plans for resource claims, carried out under the real scheduler."""

import json
import unittest
from collections import Counter
from contextlib import ExitStack

from control_plane import control_plane, missing_programs, path_of, wait_for
from device_clusters import GPU_CLASS, asking, from_template, gpu_node, request
from device_objects import claim_template
from live_cluster import AS_STOWAGE, grant_shipped_role, install_plugin, kubelet, pods_of, workload
from support import EXACT, HOST, as_lines, group, run, skip

MODEL = "device.attributes['gpu.example.com'].model"
GPUS = 4
MODELS = {"a": "a100", "h": "h100"}  # by group
GROUPS = [group("a", 32, "64Gi", 1), group("h", 32, "64Gi", 3)]
ASKS = {
    "one": asking(1),
    "three": asking(3),
    "fast": asking(2, f"{MODEL}.matches('^h[0-9]+$')"),
    "pair": {"requests": [request(2)], "constraints": [{"matchAttribute": "gpu.example.com/root"}]},
    "none": asking(1, "device.capacity['gpu.example.com'].memory.compareTo(quantity('80Gi')) >= 0"),
}
plane = None


def setUpModule():
    global plane
    stack = ExitStack()
    unittest.addModuleCleanup(stack.close)
    plane = stack.enter_context(control_plane())
    stack.enter_context(kubelet(plane))
    install_plugin(plane)
    grant_shipped_role(plane)
    plane.create_namespaces(["ml"])
    plane.create_all([GPU_CLASS, *(claim_template(f"ml/{name}", asks) for name, asks in ASKS.items())])
    (plane.directory / "groups.json").write_bytes(as_lines(GROUPS))


def add_node(name, pool):
    plane.create_all(gpu_node(name, GPUS, MODELS[pool], cpu=32, memory="64Gi", pool=pool))


def ask(*arguments):
    groups = str(plane.directory / "groups.json")
    return json.loads(plane.kubectl("stowage", *arguments, groups, "-o", "json", *AS_STOWAGE).stdout)


def claims():
    return plane.items("/apis/resource.k8s.io/v1/namespaces/ml/resourceclaims")


def waiting():
    return sorted(f"ml/{each['metadata']['name']}" for each in pods_of(plane, "ml") if "nodeName" not in each["spec"])


def is_at_rest(count):
    """So many pods exist, each has its claim, and the scheduler has tried each."""
    pods = pods_of(plane, "ml")
    tried = [each for each in pods if each["status"].get("conditions") and each["status"].get("resourceClaimStatuses")]
    return len(pods) == len(tried) == len(claims()) == count


def held_by_node():
    allocations = [each["status"]["allocation"] for each in claims() if "allocation" in each["status"]]
    return Counter(result["pool"] for each in allocations for result in each["devices"]["results"])


class LiveDevices(unittest.TestCase):
    def setUp(self):
        self.addCleanup(self.clear)

    def clear(self):
        plane.kubectl("delete", "deployments,pods", "-n", "ml", "--all", "--force")
        plane.kubectl("delete", "nodes,resourceslices", "--all")
        wait_for("the claims to go", lambda: is_at_rest(0))

    def deploy(self, replicas, **spec):
        for name, count in replicas.items():
            claims_of_pod = from_template(name)
            plane.create(workload("Deployment", f"ml/{name}", 1, replicas=count, resourceClaims=claims_of_pod, **spec))

    def test_the_scheduler_allocates_each_claim_of_an_exact_plan_on_its_node(self):
        add_node("a1", "a")
        add_node("h1", "h")
        self.deploy({"one": 5, "three": 5, "fast": 3, "pair": 2, "none": 1}, schedulingGates=[{"name": "a.io/hold"}])
        wait_for("the claims", lambda: is_at_rest(16))
        kinds = "nodes,pods,replicasets,deviceclasses,resourceslices,resourceclaims"
        objects = json.loads(plane.kubectl("get", kinds, "-A", "-o", "json").stdout)["items"]
        for each in objects:
            each["spec"].pop("schedulingGates", None)
        plan = json.loads(run("plan", EXACT, "-o", "json", stdin=[*objects, *GROUPS]).stdout)
        self.assertEqual(len(plan["placements"]), 15)
        for each in plan["newNodes"]:
            add_node(each["name"], each["group"])
        pods = {f"ml/{each['metadata']['name']}": each for each in pods_of(plane, "ml")}
        for each in plan["placements"]:
            steered = {"nodeSelector": {HOST: each["node"]}, "schedulingGates": None}
            plane.request("PATCH", path_of(pods[each["pod"]]), {"spec": steered})
            wait_for(each["pod"], lambda: each["pod"] not in waiting(), pause=0.05)
        self.assertEqual(waiting(), [each["pod"] for each in plan["unschedulable"]])
        self.assertEqual(sum(held_by_node().values()), 30)
        self.assertEqual(len(held_by_node()), 8)

    def test_the_scheduler_allocates_the_claims_of_a_default_plan_and_of_a_drain(self):
        add_node("a1", "a")
        add_node("h1", "h")
        self.deploy({"one": 6, "three": 4, "fast": 3, "none": 1})
        wait_for("the scheduler", lambda: is_at_rest(14))
        plan = wait_for("a plan that no binding overtakes", self.steady_plan)
        self.assertEqual([each["pod"].split("-")[0] for each in plan["unschedulable"]], ["ml/none"])
        for stage in sorted({each["stage"] for each in plan["newNodes"]}):
            self.join([each for each in plan["newNodes"] if each["stage"] == stage])
        wait_for("the pods to land", lambda: waiting() == [each["pod"] for each in plan["unschedulable"]])
        self.assertEqual(sum(held_by_node().values()), 24)

        add_node("spare", "h")
        self.assertEqual([each["node"] for each in ask("drain", "--node=h1")["scaleDown"]], ["h1"])
        plane.kubectl("drain", "h1")
        wait_for("the moved pods", lambda: is_at_rest(14) and len(waiting()) == 1 and not held_by_node()["h1"])
        self.assertEqual(sum(held_by_node().values()), 24)

    def steady_plan(self):
        """One that places no pod on a node that exists: the scheduler has done all that it can."""
        plan = ask("plan", "--scale-down-enabled=false")
        new = {each["name"] for each in plan["newNodes"]}
        return plan if all(each["node"] in new for each in plan["placements"]) else None

    def join(self, nodes):
        """They join, and the scheduler places what it can."""
        for each in nodes:
            add_node(each["name"], each["group"])
        wait_for("the stage", self.steady_plan)


if __name__ == "__main__":
    if missing := missing_programs():
        skip(f"the control-plane test needs these on PATH: {', '.join(missing)}")
    unittest.main()
