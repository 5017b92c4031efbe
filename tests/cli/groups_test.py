"""The YAML of `groups`, fed back unchanged, gives the same plan."""

import json
import unittest

from manifests import WithFiles
from support import EXAMPLES, LONG_AGO, NOW, ZONE, group, node, pod, run, workload

TYPE = "node.kubernetes.io/instance-type"


def owned_by(name):
    return {"cluster.x-k8s.io/owner-name": name}


class FedBack(WithFiles):
    def round_trip(self, cluster, *flags, without=None):
        """Returns the YAML and the plan. `without` is the cluster less its own groups, where it has some."""
        path = self.folder / "groups.yaml"
        path.write_bytes(run("groups", *flags, stdin=cluster).stdout)
        before = json.loads(run("plan", "-o", "json", *flags, stdin=cluster).stdout)
        after = json.loads(run("plan", "-o", "json", *flags, "-", path, stdin=without or cluster).stdout)
        self.assertEqual({**after, "warnings": []}, {**before, "warnings": []})
        self.assertNotIn("unknown field", " ".join(after["warnings"]))
        return path.read_text(), before

    def test_the_example_with_and_without_healthy_members(self):
        cluster = (EXAMPLES / "cluster.json.gz").read_bytes()
        for flags in (["--prices", EXAMPLES / "prices.csv"], ["--now", "2027-01-01T00:00:00Z"]):
            with self.subTest(flags):
                self.assertTrue(self.round_trip(cluster, *flags)[1]["scaleUp"])

    def test_a_workload(self):
        self.assertTrue(self.round_trip(workload("grow", 50), "--now", NOW)[1]["scaleUp"])

    def test_declared_groups_keep_every_field(self):
        status = {"targetSize": 3, "sizeMismatchSince": LONG_AGO, "unregistered": [{"name": "i-1", "since": LONG_AGO}]}
        empty = group(
            "no", "7910m", "30Gi", 0.0000125, {"on": "true", "007": "1e3", 'ü"\\\t': ""}, maxSize=2, priority=-4
        )
        empty["spec"]["template"]["spec"]["taints"] = [{"key": "k", "effect": "PreferNoSchedule"}]
        pods = [pod(f"p{index}", cpu="7910m", nodeSelector={"007": "1e3", 'ü"\\\t': ""}) for index in range(3)]
        rest = [node("n1"), *pods]
        text, plan = self.round_trip([*rest, group("a", status=status, minSize=1), empty], "--now", NOW, without=rest)
        self.assertEqual((plan["scaleUp"], len(plan["repairs"])), ([{"group": "no", "from": 0, "to": 2}], 2))
        self.assertEqual(run("groups", stdin=text).stdout.decode().replace("# 0 nodes", "# 1 node", 1), text)
        self.assertTrue(text.isascii())

    def test_pools_that_no_one_label_names(self):
        cluster = [
            node("master", pool=None, labels={TYPE: "m5", "node-role.kubernetes.io/control-plane": ""}),
            node("plain", pool=None, labels={TYPE: "m5", "role": "worker"}),
            node("api-1", pool=None, labels={TYPE: "m5", "team": "one"}, annotations=owned_by("one")),
            node("api-2", cpu=8, pool=None, labels={TYPE: "m5", "team": "two"}, annotations=owned_by("two")),
            node("zoned", pool=None, labels={"agentpool": "main", ZONE: "a"}),
            node("zoneless", pool=None, labels={"agentpool": "main"}),
        ]
        text, plan = self.round_trip(cluster + [pod(f"p{index}", cpu=8) for index in range(3)], "--now", NOW)
        self.assertEqual(plan["scaleUp"], [{"group": "two", "from": 1, "to": 3}])
        self.assertNotIn("Warning", text)

    def test_groups_that_labels_cannot_tell_apart_are_warned_of(self):
        cluster = [node(f"{name}{index}", annotations=owned_by(name)) for name in "xy" for index in (1, 2)]
        self.assertIn(b"# Warning: 2 nodes that no label sets apart", run("groups", stdin=cluster).stdout)

    def test_no_groups(self):
        self.round_trip([node("n1"), pod("p", cpu=9)], "--now", NOW)


if __name__ == "__main__":
    unittest.main()
