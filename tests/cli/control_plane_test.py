"""Plans against a real API server, controller manager and scheduler, which this test starts on loopback."""

import json
import os
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import groupby

from control_plane import Refused, control_plane, missing_programs, wait_for
from live_cluster import install_plugin, kubelet, pods_of, real_budget, workload
from metrics import address_of, fetch, samples_in
from running import Running
from support import HOST, ROOT, group, node, pod, skip

SERVICE_ACCOUNT = "system:serviceaccount:stowage:stowage"
AUTOSCALER = "cluster-autoscaler.kubernetes.io/"
plane = None


def pods(namespace=None):
    return pods_of(plane, namespace)


def setUpModule():
    global plane
    stack = ExitStack()
    unittest.addModuleCleanup(stack.close)
    os.environ["CONTROLLERS"] = "-garbage-collector-controller"  # so that a pod may outlive its controller
    plane = stack.enter_context(control_plane())
    stack.enter_context(kubelet(plane))
    install_plugin(plane)
    for name in "cluster-role.yaml", "cron-job.yaml":
        plane.kubectl("apply", "--warnings-as-errors", "-f", str(ROOT / "deploy" / name))
    may_list = ("auth", "can-i", "list", "pods", "--as", SERVICE_ACCOUNT)
    wait_for("the role", lambda: plane.kubectl(*may_list, check=False).returncode == 0)


def ask(*arguments):
    """Through the plugin, with no more rights than the shipped role gives."""
    return json.loads(plane.kubectl("stowage", *arguments, "-o", "json", "--as", SERVICE_ACCOUNT).stdout)


def budgets_of(namespace):
    return plane.items(f"/apis/policy/v1/namespaces/{namespace}/poddisruptionbudgets")


class CarryingOutAPlan(unittest.TestCase):
    def unplaced(self):
        return sorted(f"shop/{each['metadata']['name']}" for each in pods("shop") if "nodeName" not in each["spec"])

    def settle(self, running, unplaced):
        def settled():
            phases = [each["status"]["phase"] for each in pods("shop") if "deletionTimestamp" not in each["metadata"]]
            return (phases.count("Running"), len(self.unplaced())) == (running, unplaced)

        wait_for(f"{running} running pods and {unplaced} without a node", settled)

    def evict(self, name):
        namespace, short_name = name.split("/")
        eviction = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": short_name, "namespace": namespace},
        }
        try:
            return plane.request("POST", f"/api/v1/namespaces/{namespace}/pods/{short_name}/eviction", eviction)
        except Refused as refusal:
            if refusal.status != 429:  # the budget is spent until the last replacement is ready
                raise

    def carry_out(self, plan):
        for entry in plan["scaleDown"]:
            plane.kubectl("cordon", entry["node"])
        plane.create_all(node(entry["name"], cpu=8, pool=entry["group"]) for entry in plan["newNodes"])
        for _, wave in groupby(plan["scaleDown"], key=lambda entry: entry["wave"]):
            for entry in wave:
                for move in entry["moves"]:
                    wait_for(f"the eviction of {move['pod']}", lambda: self.evict(move["pod"]))
                plane.kubectl("delete", "node", entry["node"])
                for name in entry["daemonPods"]:
                    plane.kubectl("delete", "pod", "--ignore-not-found", "--wait=false", "-n", *name.split("/"))

    def test_the_scheduler_places_the_pods_and_nothing_is_left_to_plan(self):
        groups = plane.directory / "groups.json"
        groups.write_text(json.dumps(group("a", price=1)) + json.dumps(group("b", cpu=8, price=2)))
        apart = {"labelSelector": {"matchLabels": {"app": "db"}}, "topologyKey": HOST}
        one_per_node = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]}}
        plane.create_namespaces(["shop"])
        plane.create_all(node(f"n{index}") for index in range(4))
        plane.create_all(
            [
                workload("DaemonSet", "shop/agent", "100m", "64Mi", nodeSelector={"pool": "a"}),
                workload("Deployment", "shop/web", "500m", replicas=8, nodeSelector={"pool": "a"}),
                workload("Deployment", "shop/db", 5, replicas=3, affinity=one_per_node),
                workload("Deployment", "shop/huge", 64, replicas=1),
                real_budget("shop/web", {"app": "web"}, maxUnavailable=1),
                pod("shop/debug", on="n0", cpu="100m", owner=None),
            ]
        )
        self.settle(running=4 + 8 + 1, unplaced=3 + 1)
        wait_for("the budget", lambda: budgets_of("shop")[0]["status"]["disruptionsAllowed"] == 1)
        self.assertEqual(
            sorted(name for each in ask("fit")["classes"] if not each["nodes"] for name in each["pods"]),
            self.unplaced(),
        )

        flags = (str(groups), "--scale-down-utilization-threshold=0.7")
        plan = ask("plan", *flags)
        self.assertEqual(plan["scaleUp"], [{"group": "b", "from": 0, "to": 3}])
        self.assertEqual(len(plan["scaleDown"]), 2)
        saved = plane.directory / "plan.json"
        saved.write_text(json.dumps(plan))
        self.assertTrue(ask("verify", "--plan", str(saved), "--steps-only", *flags)["legal"])

        self.carry_out(plan)
        self.settle(running=2 + 8 + 1 + 3, unplaced=1)
        self.assertEqual(self.unplaced(), [entry["pod"] for entry in plan["unschedulable"]])
        again = ask("plan", *flags)
        self.assertEqual((again["scaleUp"], again["placements"], again["scaleDown"]), ([], [], []))
        self.assertEqual(again["summary"]["costPerHourBefore"], plan["summary"]["costPerHourAfter"])


SPENT, SLACK = {"minAvailable": 1}, {"minAvailable": 0}
# For each case: the reason that blocks the drain, the pod, its budgets' specs, and how many ready fellows they cover.
DRAIN_CASES = {
    "controlled": (None, {}, [], 0),
    "custom-controller": (None, {"owner": "Rollout/web"}, [], 0),
    "bare": ("NotReplicated", {"owner": None}, [], 0),
    "bare-finished": (None, {"owner": None, "acts": "finished"}, [], 0),
    "bare-expendable": ("NotReplicated", {"owner": None, "priorityClassName": "spare"}, [], 0),
    "bare-safe-to-evict": (
        "NotReplicated",
        {"owner": None, "annotations": {AUTOSCALER + "safe-to-evict": "true"}},
        [],
        0,
    ),
    "bare-called-daemon": (
        "NotReplicated",
        {"owner": None, "annotations": {AUTOSCALER + "daemonset-pod": "true"}},
        [],
        0,
    ),
    "unsafe-to-evict": (None, {"annotations": {AUTOSCALER + "safe-to-evict": "false"}}, [], 0),
    "local-storage": (
        None,
        {"volumes": [{"name": "a", "emptyDir": {}}, {"name": "b", "hostPath": {"path": "/b"}}]},
        [],
        0,
    ),
    "mirror": (None, {"owner": None, "annotations": {"kubernetes.io/config.mirror": "hash"}}, [], 0),
    "orphaned-daemon": ("ControllerNotFound", {"owner": "DaemonSet/gone"}, [], 0),
    "slack-budget": (None, {}, [SLACK], 0),
    "spent-budget": ("NotEnoughPdb", {}, [SPENT], 0),
    "two-budgets": ("MultiplePdbs", {}, [SLACK, SLACK], 0),
    "pending-two-budgets": (None, {"acts": "pending"}, [SPENT, SPENT], 0),
    "terminating-spent": (None, {"acts": "lingering", "terminationGracePeriodSeconds": 3600}, [SPENT], 0),
    "unready-healthy-budget": (None, {"acts": "unready"}, [SPENT], 1),
    "unready-broken-budget": ("NotEnoughPdb", {"acts": "unready"}, [SPENT], 0),
    "unready-always-allowed": (None, {"acts": "unready"}, [SPENT | {"unhealthyPodEvictionPolicy": "AlwaysAllow"}], 0),
}


class KubectlRules(unittest.TestCase):
    """Each case has a node of its own, which also runs a daemon pod."""

    def create_nodes(self):
        plane.create_all(node(name, pool="drained") for name in DRAIN_CASES)
        plane.create(node("refuge", pool="refuge"))
        self.addCleanup(plane.kubectl, "delete", "nodes", "-l", "pool in (drained, refuge)")

    def create_pods(self):
        spare = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "spare"}}
        plane.create(spare | {"value": -100})
        plane.create(workload("DaemonSet", "rules/agent", "100m", nodeSelector={"pool": "drained"}))
        for name, (_, fields, _, fellows) in DRAIN_CASES.items():
            fields = dict(fields)
            labels = {"case": name, "acts": fields.pop("acts", "well")}
            plane.create(pod(f"rules/{name}", on=name, labels=labels, **fields))
            plane.create_all(pod(f"rules/{name}-{index}", "refuge", labels={"case": name}) for index in range(fellows))
        plane.kubectl("rollout", "status", "daemonset/agent", "-n", "rules")
        wait_for(
            "all pods but one to run", lambda: [each["status"]["phase"] for each in pods("rules")].count("Pending") == 1
        )
        plane.kubectl("delete", "pod", "-n", "rules", "terminating-spent", "--wait=false")

    def create_budgets(self):
        """They come last: when a pod changes, the controller updates only one of the budgets over it."""
        for name, (_, _, specs, _) in DRAIN_CASES.items():
            plane.create_all(
                real_budget(f"rules/{name}-{index}", {"case": name}, **spec) for index, spec in enumerate(specs)
            )
        wait_for("the budgets", lambda: all(each["status"].get("observedGeneration") for each in budgets_of("rules")))

    def really_drains(self, name):
        flags = ("--ignore-daemonsets", "--delete-emptydir-data", "--timeout=20s")
        return plane.kubectl("drain", name, *flags, check=False).returncode == 0

    def test_each_rule_agrees_with_kubectl_drain(self):
        plane.create_namespaces(["rules"])
        self.create_nodes()
        self.create_pods()
        self.create_budgets()
        drain = ask("drain", "--each", "--rules=kubectl", "-l", "pool=drained")
        blockers = {entry["node"]: entry.get("podReason", entry["reason"]) for entry in drain["unremovable"]}
        with ThreadPoolExecutor(len(DRAIN_CASES)) as pool:
            drained = dict(zip(DRAIN_CASES, pool.map(self.really_drains, DRAIN_CASES)))
        for name, (reason, *_) in DRAIN_CASES.items():
            with self.subTest(name):
                self.assertEqual(drained[name], reason is None)
                self.assertEqual(blockers.get(name), reason)


class Deployed(unittest.TestCase):
    def test_the_cron_job_makes_a_pod_that_is_admitted(self):
        plane.kubectl("create", "job", "once", "--from=cronjob/stowage", "-n", "stowage")
        self.addCleanup(plane.kubectl, "delete", "job,pod", "--all", "-n", "stowage")
        (made,) = wait_for("the Job's pod", lambda: pods("stowage"))
        command = made["spec"]["containers"][0]["command"]
        user = f"system:serviceaccount:stowage:{made['spec']['serviceAccountName']}"
        self.assertEqual(command[0], "kubectl-stowage")
        self.assertEqual(json.loads(plane.kubectl("stowage", *command[1:], "--as", user).stdout)["kind"], "Plan")

    def test_the_deployment_makes_a_pod_that_is_admitted_and_serves_metrics(self):
        plane.kubectl("apply", "--warnings-as-errors", "-f", str(ROOT / "deploy" / "deployment.yaml"))
        self.addCleanup(plane.kubectl, "delete", "deployment,replicaset,pod,service", "--all", "-n", "stowage")
        (made,) = wait_for("the Deployment's pod", lambda: pods("stowage"))
        container = made["spec"]["containers"][0]
        port, probe = container["ports"][0]["containerPort"], container["readinessProbe"]["httpGet"]["path"]
        self.assertIn(f"--listen=0.0.0.0:{port}", container["command"])
        user = f"system:serviceaccount:stowage:{made['spec']['serviceAccountName']}"
        with Running([*container["command"], "--listen=0", "--as", user], env=plane.environment) as watch:
            address = address_of(watch)
            self.assertEqual(watch.document()["kind"], "Plan")
            self.assertEqual(fetch(address + probe)[0], 200)
            self.assertIn("stowage_nodes", samples_in(fetch(address + "/metrics")[1]))

    def test_the_role_only_reads_and_reads_no_secret(self):
        for verb, resource in (("list", "secrets"), ("list", "configmaps"), ("delete", "pods"), ("patch", "nodes")):
            self.assertEqual(
                plane.kubectl("auth", "can-i", verb, resource, "--as", SERVICE_ACCOUNT, check=False).stdout, "no\n"
            )

    def test_a_forbidden_listing_plans_nothing(self):
        plane.kubectl("create", "clusterrole", "pods-only", "--verb=list", "--resource=pods,nodes")
        plane.kubectl("create", "clusterrolebinding", "pods-only", "--clusterrole=pods-only", "--user=visitor")
        wait_for("the role", lambda: plane.kubectl("get", "pods", "--as", "visitor", check=False).returncode == 0)
        process = plane.kubectl("stowage", "plan", "--as", "visitor", check=False)
        self.assertEqual((process.returncode, process.stdout), (2, ""))
        self.assertRegex(process.stderr, "cannot list .*poddisruptionbudgets")

    def test_watch_follows_a_change(self):
        command = ["timeout", "120", "kubectl", "stowage", "watch", "-o", "json", "--as", SERVICE_ACCOUNT]
        with subprocess.Popen(command, env=plane.environment, stdout=subprocess.PIPE) as watch:
            try:
                counts = (json.loads(line)["summary"]["nodes"] for line in watch.stdout)
                before = next(counts)
                plane.create(node("late", pool=None))
                self.addCleanup(plane.kubectl, "delete", "node", "late")
                self.assertIn(before + 1, counts)
            finally:
                watch.terminate()


if __name__ == "__main__":
    if missing := missing_programs():
        skip(f"the control-plane test needs these on PATH: {', '.join(missing)}")
    unittest.main()
