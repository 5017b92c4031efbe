"""What a plan could not see, or does not model, is named once with a count and an example."""

import unittest

from manifests import apart, manifest
from support import EXACT, HOST, answer, budget, claim, group, mounting, node, pod, volume

COMPLETE = [node("n1"), group("a"), pod("web", "n1"), budget("other", {"app": "other"}, 1)]


def warnings(objects):
    return answer("plan", objects)["warnings"]


def bound_claim():
    bound = claim("data", "1Gi")
    bound["spec"]["volumeName"] = "disk"
    return bound


def csi_volume():
    disk = volume("disk", "1Gi")
    disk["spec"]["csi"] = {"driver": "ebs", "volumeHandle": "vol-1"}
    return disk


def across_namespaces():
    affinity = apart({"app": "db"}, HOST)
    term = affinity["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"][0]
    term["namespaceSelector"] = {"matchLabels": {"team": "data"}}
    return affinity


class Warnings(unittest.TestCase):
    def test_a_complete_state_has_none(self):
        harmless = [
            pod("done", "gone", status={"phase": "Succeeded"}),
            pod("polite", priority=9, preemptionPolicy="Never"),
            pod("equal", schedulerName="default-scheduler"),
            pod("agent", "n1", owner="DaemonSet/agent"),
            manifest("DaemonSet", "agent"),
        ]
        self.assertEqual(warnings(COMPLETE + harmless), [])

    def test_each_doubt_has_one(self):
        driver = {"apiVersion": "storage.k8s.io/v1", "kind": "CSIDriver", "metadata": {"name": "lvm"}}
        cases = [
            ([pod("z", "gone"), pod("y", "gone")], "2 pods on a node that is not in the input (such as default/y)"),
            ([pod("p", resourceClaims=[{"name": "gpu", "resourceClaimName": "c"}])], "1 pod with resource claims"),
            ([pod("p", "n1", schedulerName="volcano")], "1 pod of another scheduler (default/p)"),
            ([pod("p", tolerations=[{"key": "sla", "operator": "Gt", "value": "9"}])], "toleration operator"),
            ([pod("p", priorityClassName="high")], "priorityClassName but no priority (default/p)"),
            ([pod("p", affinity=across_namespaces())], "no Namespace"),
            ([pod("p", volumes=mounting("data"))], "no PersistentVolumeClaim"),
            ([bound_claim()], "(default/data): the input has no PersistentVolume,"),
            ([claim("data", "1Gi")], "no StorageClass"),
            ([csi_volume()], "no CSINode"),
            ([{**driver, "spec": {"storageCapacity": True}}], "no CSIStorageCapacity"),
            ([pod("agent", "n1", owner="DaemonSet/agent")], "no DaemonSet"),
            (
                [group("c", maxsize=3), group("b", maxsize=3)],
                "2 NodeGroups with the unknown field spec.maxsize (such as b)",
            ),
        ]
        for objects, said in cases:
            with self.subTest(said):
                found = warnings(COMPLETE + objects)
                self.assertEqual(len(found), 1, found)
                self.assertIn(said, found[0])
                self.assertEqual(warnings((COMPLETE + objects)[::-1]), found)

    def test_preemption_is_a_doubt_only_where_it_is_not_simulated(self):
        objects = [*COMPLETE, pod("p", priority=1), pod("q")]
        for command, *flags in (["plan", EXACT], ["fit"]):
            (warning,) = answer(command, objects, *flags)["warnings"]
            self.assertIn("1 pending pod that could preempt others (default/p)", warning)
        for command, *flags in (["plan"], ["fit", "--scores"], ["schedule"]):
            self.assertEqual(answer(command, objects, *flags)["warnings"], [], command)

    def test_a_dump_without_budgets(self):
        expected = "1 pod taken to be under no budget (default/web): the input has no PodDisruptionBudget"
        self.assertEqual(warnings(COMPLETE[:-1]), [expected])


if __name__ == "__main__":
    unittest.main()
