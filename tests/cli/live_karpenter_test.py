"""NodePools on a real API server, read through the plugin with no more rights than the shipped role gives."""

import json
import unittest
from contextlib import ExitStack

from control_plane import control_plane, missing_programs, path_of
from karpenter_objects import instance_type, node_pool, pool_node
from live_cluster import AS_STOWAGE, grant_shipped_role, install_plugin
from running import Running
from support import as_lines, pod, skip

CONFIG_MAPS = ("cluster-autoscaler-status", "cluster-autoscaler-priority-expander", "cluster-autoscaler-other")
plane = warnings_without_definitions = None


def definition(kind):
    """It keeps every field, and checks none."""
    plural, schema = f"{kind.lower()}s", {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.karpenter.sh"},
        "spec": {
            "group": "karpenter.sh",
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [version | {"subresources": {"status": {}}}],
        },
    }


def create(*objects):
    for each in objects:
        plane.create(each)
        if each["kind"] == "NodeClaim":
            plane.request("PATCH", f"{path_of(each)}/status", {"status": each["status"]})


def disruption(nodes):
    return {"consolidateAfter": "0s", "budgets": [{"nodes": nodes}]}


def setUpModule():
    global plane, warnings_without_definitions
    stack = ExitStack()
    unittest.addModuleCleanup(stack.close)
    plane = stack.enter_context(control_plane())
    install_plugin(plane)
    grant_shipped_role(plane)
    create(*pool_node("n1", "small")[:1])
    warnings_without_definitions = plane.kubectl("stowage", "fit", *AS_STOWAGE).stderr

    create(definition("NodePool"), definition("NodeClaim"))
    plane.kubectl("wait", "--for=condition=Established", "crd", "--all")
    plane.create_namespaces(["shop"])
    create(node_pool("small", limits={"cpu": "28"}, disruption=disruption("2")), pool_node("n1", "small")[1])
    create(*pool_node("n2", "small"), *pool_node("n3", "small"))
    create(*(pod(f"shop/big-{index}", cpu=6, owner=None) for index in range(4)))
    (plane.directory / "catalog.json").write_bytes(as_lines([instance_type(4), instance_type(8)]))


def command(name):
    return ["stowage", name, str(plane.directory / "catalog.json"), "-o", "json", *AS_STOWAGE]


def waves(plan):
    return [entry["wave"] for entry in plan["scaleDown"]]


class LiveKarpenter(unittest.TestCase):
    def test_a_cluster_without_the_definitions_draws_no_warning(self):
        self.assertEqual(warnings_without_definitions, "")

    def test_a_plan_keeps_within_the_limit_and_the_budget(self):
        process = plane.kubectl(*command("plan"))
        plan = json.loads(process.stdout)
        self.assertEqual(process.stderr, "")
        self.assertEqual(plan["scaleUp"], [{"group": "small", "from": 3, "to": 5}])
        self.assertEqual([entry["instanceType"] for entry in plan["newNodes"]], ["c8", "c8"])
        self.assertEqual(len(plan["unschedulable"]), 2)
        self.assertEqual(waves(plan), [1, 1, 2])

    def test_watch_follows_a_budget(self):
        path = path_of(node_pool("small"))
        self.addCleanup(plane.request, "PATCH", path, {"spec": {"disruption": disruption("2")}})
        with Running(["kubectl", *command("watch")], env=plane.environment) as watch:
            self.assertEqual(waves(watch.document()), [1, 1, 2])
            plane.request("PATCH", path, {"spec": {"disruption": disruption("0")}})
            plan = next(each for each in iter(watch.document, None) if not waves(each))
        self.assertEqual([entry["reason"] for entry in plan["unremovable"]], ["DisruptionBudgetSpent"] * 3)

    def test_the_role_reads_two_config_maps_in_any_namespace_and_no_other(self):
        def listed(name):
            query = ("get", "configmaps", "-A", "-o", "name", f"--field-selector=metadata.name={name}")
            return plane.kubectl(*query, *AS_STOWAGE, check=False).stdout

        for name in CONFIG_MAPS:
            create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "shop"}})
        self.addCleanup(plane.kubectl, "delete", "configmaps", "-n", "shop", *CONFIG_MAPS)
        self.assertEqual(list(map(listed, CONFIG_MAPS)), [*(f"configmap/{name}\n" for name in CONFIG_MAPS[:2]), ""])


if __name__ == "__main__":
    if missing := missing_programs():
        skip(f"the control-plane test needs these on PATH: {', '.join(missing)}")
    unittest.main()
