"""How many more copies of a pod fit."""

import unittest

from manifests import WithFiles, apart, by_default, manifest
from support import HOST, ZONE, answer, claim, group, mounting, node, pod, run, storage_class, volume

APP = {"app": "copy"}


class Capacity(WithFiles):
    def capacity(self, cluster, *objects, flags=()):
        return answer("capacity", cluster, "--pod", self.file(*objects), *flags)

    def test_running_pods_hold_room_even_if_expendable_and_pending_ones_do_not(self):
        cluster = [node("n1"), node("n2"), node("n3", cpu="900m"), group(), pod("low", "n1", priority=-99), pod("late")]
        found = self.capacity(cluster, pod("copy"))
        self.assertEqual((found["copies"], found["nodes"]), (7, {"n1": 3, "n2": 4}))
        self.assertEqual(found["message"], "0/3 nodes are available: 3 Insufficient cpu.")

    def test_a_running_pod_and_a_template_count_alike(self):
        cluster = [node("n1"), node("n2")]
        gated = pod("copy", schedulingGates=[{"name": "quota"}])
        for model in (pod("copy", "n1"), gated, manifest("Deployment", "copy", 2), manifest("CronJob", "copy")):
            with self.subTest(model["kind"]):
                self.assertEqual(self.capacity(cluster, model)["copies"], 8)

    def test_the_copies_keep_each_other_away(self):
        cluster = [node("n1", labels={ZONE: "a"}), node("n2", labels={ZONE: "a"}), node("n3", 2, labels={ZONE: "b"})]
        spread = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
        with_port = pod("copy")
        with_port["spec"]["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80}]
        cases = [
            (pod("copy", labels=APP, affinity=apart(APP, HOST)), 3),
            (pod("copy", labels=APP, affinity=apart(APP, ZONE)), 2),
            (pod("copy", labels=APP, topologySpreadConstraints=[{**spread, "labelSelector": {"matchLabels": APP}}]), 5),
            (with_port, 3),
        ]
        for model, copies in cases:
            with self.subTest(model["spec"]):
                self.assertEqual(self.capacity(cluster, model)["copies"], copies)

    def test_each_copy_of_a_stateful_set_needs_its_own_volume(self):
        disks = [by_default(storage_class("local")), volume("d1", "1Gi", "n1"), volume("d2", "1Gi", "n2")]
        found = self.capacity([node("n1"), node("n2"), *disks], manifest("StatefulSet", "db", claims={"data": "1Gi"}))
        self.assertEqual(found["nodes"], {"n1": 1, "n2": 1})
        self.assertIn("didn't find available persistent volumes", found["message"])

    def test_each_copy_needs_its_own_ephemeral_volume(self):
        scratch = claim("copy-scratch", "1Gi")
        volumes = [{"name": "scratch", "ephemeral": {"volumeClaimTemplate": {"spec": scratch["spec"]}}}]
        cluster = [node("n1"), storage_class("local"), volume("d1", "1Gi"), volume("d2", "1Gi"), scratch]
        for model in (pod("copy", volumes=volumes), manifest("Deployment", "copy", volumes=volumes)):
            with self.subTest(model["kind"]):
                self.assertEqual(self.capacity(cluster, model)["copies"], 2)

    def test_copies_that_share_a_claim_follow_its_volume(self):
        disks = [storage_class("local"), volume("d1", "1Gi", "n1"), volume("d2", "1Gi", "n2")]
        model = pod("copy", volumes=mounting("data"))
        self.assertEqual(self.capacity([node("n1"), node("n2"), *disks], model, claim("data", "1Gi"))["copies"], 4)

    def test_thousands_are_counted_exactly(self):
        found = self.capacity([node(f"n{index}") for index in range(50)], pod("copy", cpu="1m", memory="1Mi"))
        self.assertEqual(found["copies"], 50 * 110)
        self.assertIn("50 Too many pods", found["message"])

    def test_it_follows_the_what_ifs(self):
        flags = ["--lose", "pool=b", "--add", self.file(node("n3", cpu=1))]
        found = self.capacity([node("n1"), node("n2", pool="b")], pod("copy"), flags=flags)
        self.assertEqual(found["nodes"], {"n1": 4, "n3": 1})

    def test_the_file_must_have_one_pod(self):
        for objects in ([node("n9")], [pod("one"), manifest("Job", "two")]):
            process = run("capacity", "--pod", self.file(*objects), stdin=[node("n1")], status=2)
            self.assertIn(b"one Pod or workload", process.stderr)


if __name__ == "__main__":
    unittest.main()
