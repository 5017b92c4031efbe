"""What a plan says of free GPUs."""

import random
import unittest

from device_clusters import GPU_CLASS, asking, claiming, gpu, gpu_node
from device_objects import enlist, pod_group, resource_slice
from support import EXACT, NOW, answer, node, pod, run

GPU = "nvidia.com/gpu"


class AsResource:
    @staticmethod
    def machine(name, **fields):
        return [node(name, resources={GPU: "4"}, **fields)]

    @staticmethod
    def user(name, gpus, on=None, first=0, **fields):
        made = pod(name, on, **fields)
        made["spec"]["containers"][0]["resources"]["requests"][GPU] = str(gpus)
        return [made]


class AsDevices:
    @staticmethod
    def machine(name, **fields):
        return gpu_node(name, 4, **fields)

    @staticmethod
    def user(name, gpus, on=None, first=0, **fields):
        return claiming(name, asking(gpus), on, range(first, first + gpus) if on else (), **fields)


def survey(*parts):
    return answer("plan", [GPU_CLASS, *(each for part in parts for each in part)], EXACT)["accelerators"]


def unusable(accelerators):
    return {each["reason"]: (each["gpus"], each["nodes"]) for each in accelerators["unusable"]}


class Fragmentation(unittest.TestCase):
    def test_a_cluster_without_gpus_has_no_survey(self):
        self.assertIsNone(survey([node("a1"), pod("web")]))

    def test_each_unusable_gpu_has_its_reason(self):
        for form in (AsResource, AsDevices):
            tainted = form.machine("tainted", taints=[{"key": "own", "effect": "NoSchedule"}])
            port = {"containerPort": 80, "hostPort": 80}
            listener, waiting = pod("listener", "listening"), form.user("waiting", 2)
            for each in (listener, waiting[0]):
                each["spec"]["containers"][0]["ports"] = [port]
            found = survey(
                *map(form.machine, ("free", "busy", "scrap", "listening")),
                tainted,
                form.user("hungry", 1, "busy", cpu=4),
                form.user("three", 3, "scrap"),
                [listener],
                waiting,
            )
            self.assertEqual((found["total"], found["free"], found["freeNodes"]), (20, 16, 3))
            self.assertEqual(
                unusable(found),
                {
                    "OtherConstraint": (4, ["listening"]),
                    "NoCpuOrMemory": (3, ["busy"]),
                    "WholeNodeNeeded": (1, ["scrap"]),
                    "NoPendingPod": (4, ["tainted"]),
                },
            )

    def test_the_fewest_moves_free_a_whole_node(self):
        for form in (AsResource, AsDevices):
            nodes = [form.machine("a1"), form.machine("a2"), form.user("whole", 4)]
            parts = [*nodes, form.user("one", 1, "a1"), form.user("two", 2, "a2"), [pod("web", "a1")]]
            moves = [{"pod": "default/one", "to": "a2"}]
            self.assertEqual(survey(*parts)["freeable"], [{"node": "a1", "gpus": 4, "moves": moves}])
            text = run("plan", "--now", NOW, stdin=[GPU_CLASS, *sum(parts, [])]).stdout.decode()
            self.assertRegex(text, "5 of 8 GPUs free.*\n +5 unusable +the pending pods need a whole node")
            self.assertIn("all of a1, by moving default/one to a2", text)

    def test_a_pod_that_may_not_move_frees_nothing(self):
        bare, member = AsResource.user("bare", 1, "a1", owner=None), AsResource.user("member", 1, "a2")
        gang = [pod_group("volcano", "job", 2), enlist(member[0], "volcano", "job")]
        self.assertEqual(survey(AsResource.machine("a1"), AsResource.machine("a2"), bare, gang)["freeable"], [])

    def test_a_gpu_that_is_cut_up_counts_once(self):
        def part(index, of):
            return gpu(index, consumesCounters=[{"counterSet": of, "counters": {"memory": {"value": "20Gi"}}}])

        sets = [{"name": name, "counters": {"memory": {"value": "40Gi"}}} for name in ("left", "right")]
        parts = [part(0, "left"), part(1, "left"), part(2, "right"), part(3, "right")]
        slices = [
            resource_slice("counters", "a1", slices=2, nodeName="a1", sharedCounters=sets),
            resource_slice("parts", "a1", slices=2, nodeName="a1", devices=parts),
        ]
        found = survey([node("a1")], slices, claiming("web", on="a1", holds=[0]))
        self.assertEqual((found["total"], found["free"]), (2, 1))

    def test_the_moves_keep_within_every_node_and_free_what_they_say(self):
        freed = 0
        for seed in range(20):
            dice, form = random.Random(seed), (AsResource, AsDevices)[seed % 2]
            sizes = {f"p{host}{slot}": (f"n{host}", dice.randint(1, 2)) for host in range(6) for slot in range(2)}
            sizes = {name: seat for name, seat in sizes.items() if dice.random() < 0.6}
            users = [form.user(name, gpus, host, 2 * int(name[2]), cpu="1500m") for name, (host, gpus) in sizes.items()]
            freeable = survey(*(form.machine(f"n{host}") for host in range(6)), *users)["freeable"]
            for move in (move for each in freeable for move in each["moves"]):
                name = move["pod"].removeprefix("default/")
                sizes[name] = (move["to"], sizes[name][1])
            for host in (f"n{host}" for host in range(6)):
                held = [gpus for on, gpus in sizes.values() if on == host]
                self.assertLessEqual(len(held), 2, seed)
                self.assertLessEqual(sum(held), 0 if host in [each["node"] for each in freeable] else 4, seed)
            freed += len(freeable)
        self.assertGreater(freed, 10)


if __name__ == "__main__":
    unittest.main()
