"""Generated scripts against a real API server, controller manager and scheduler, which this test starts on loopback."""

import json
import subprocess
import time
import unittest
from contextlib import ExitStack

from control_plane import control_plane, missing_programs, path_of, wait_for
from live_cluster import install_plugin, kubelet, pods_of, real_budget, workload
from support import group, node, pod, skip

# A machine registers under a name of its own, and with the not-ready taint that admission gives it.
CLOUD = """
change_group() {
  local count
  if [[ $1 == remove ]]; then
    kubectl delete node "$3"
    return
  fi
  count=$(kubectl get nodes --selector "pool=$2" -o name | wc -l)
  for (( ; count < $3; count++)); do sed "s/NAME/machine-$2-$count/g" "$2.json"; done | kubectl create -f -
}
"""
plane = None


def setUpModule():
    global plane
    stack = ExitStack()
    unittest.addModuleCleanup(stack.close)
    plane = stack.enter_context(control_plane())
    stack.enter_context(kubelet(plane))
    install_plugin(plane)
    (plane.directory / "cloud.sh").write_text(CLOUD)


def nodes():
    return {each["metadata"]["name"]: each for each in plane.items("/api/v1/nodes")}


def finish_booting():
    """A machine is slower than the script: it turns ready only once the script has cordoned it."""
    for name, each in nodes().items():
        if each["spec"].get("unschedulable") and each["spec"].get("taints"):
            plane.request("PATCH", path_of(node(name)), {"spec": {"taints": None}})


def plan_and_script(cores, *flags):
    """`cores` has each group's size of node, which is also its price. Writes plan.sh, and returns the plan."""
    groups = plane.directory / "groups"
    groups.write_text("".join(json.dumps(group(name, cpu, price=cpu)) for name, cpu in cores.items()))
    for name, cpu in cores.items():
        (plane.directory / f"{name}.json").write_text(json.dumps(node("NAME", cpu, pool=name)))
    words = ("stowage", "plan", str(groups), *flags, "-o")
    (plane.directory / "plan.sh").write_text(plane.kubectl(*words, "script").stdout)
    return json.loads(plane.kubectl(*words, "json").stdout)


def where(namespace):
    pods = [each for each in pods_of(plane, namespace) if "deletionTimestamp" not in each["metadata"]]
    return {f"{namespace}/{each['metadata']['name']}": each["spec"].get("nodeName") for each in pods}


def phases(namespace):
    return sorted(each["status"]["phase"] for each in pods_of(plane, namespace))


class Scripts(unittest.TestCase):
    def carry_out(self):
        log = plane.directory / "script.log"
        command = ["bash", "plan.sh", "--yes", "--source=cloud.sh", "--poll=0.5", "--quiet-time=3", "--timeout=120"]
        options = {"cwd": plane.directory, "env": plane.environment, "stdin": subprocess.DEVNULL}
        with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as script:
            while script.poll() is None:
                finish_booting()
                time.sleep(0.2)
        self.assertEqual(script.returncode, 0, log.read_text())
        return log.read_text()

    def test_a_plan_that_adds_and_drains_nodes_leaves_no_pod_pending(self):
        plane.create_namespaces(["shop"])
        plane.create_all(node(f"n{index}") for index in range(4))
        for each in [
            workload("Deployment", "shop/web", "500m", replicas=8, nodeSelector={"pool": "a"}),
            workload("Deployment", "shop/cache", 1, replicas=4, nodeSelector={"pool": "b"}),
            workload("Deployment", "shop/db", 8, replicas=1),
            real_budget("shop/web", {"app": "web"}, maxUnavailable=1),
        ]:
            plane.create(each)
        budget = "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/web"
        wait_for("the pods", lambda: phases("shop") == ["Pending"] * 5 + ["Running"] * 8)
        wait_for("the budget", lambda: plane.request("GET", budget)["status"]["disruptionsAllowed"] == 1)

        plan = plan_and_script({"a": 4, "b": 8})
        self.assertEqual(plan["placement"], "scheduler")
        self.assertEqual({entry["group"] for entry in plan["newNodes"]}, {"b"})
        self.assertGreater(plan["scaleDown"][-1]["wave"], 1)
        staying = set(nodes()) - {entry["node"] for entry in plan["scaleDown"]}

        self.carry_out()
        self.assertEqual(set(nodes()), staying | {f"machine-b-{index}" for index in range(len(plan["newNodes"]))})
        self.assertEqual([name for name, each in nodes().items() if each["spec"].get("unschedulable")], [])
        after = where("shop")
        self.assertEqual(len(after), 8 + 5)
        self.assertLessEqual(set(after.values()), set(nodes()))
        wait_for("all pods to run", lambda: phases("shop") == ["Running"] * (8 + 5))

        self.assertNotRegex(self.carry_out(), "cordon[ei]|resizing|draining")
        self.assertEqual(where("shop"), after)

    def test_an_exact_plan_puts_each_pod_on_its_node(self):
        """Left alone, the scheduler would spread the small pods, which come first, and strand the large ones."""
        plane.create_namespaces(["batch"])
        for index, cpu in enumerate([1] * 12 + [6] * 2):
            plane.create(pod(f"batch/p{index}", cpu=cpu, owner=None, nodeSelector={"pool": "c"}))
        wait_for("the scheduler", lambda: all(each["status"].get("conditions") for each in pods_of(plane, "batch")))

        plan = plan_and_script({"c": 6}, "--placement=exact", "--scale-down-enabled=false")
        self.carry_out()
        real = {f"c-new-{index + 1}": f"machine-c-{index}" for index in range(4)}
        self.assertEqual(where("batch"), {each["pod"]: real[each["node"]] for each in plan["placements"]})


if __name__ == "__main__":
    if missing := missing_programs():
        skip(f"the control-plane test needs these on PATH: {', '.join(missing)}")
    unittest.main()
