"""Plans for the scheduler: what strands an exact plan's pods, and how repair answers it."""

import json
import unittest
from collections import Counter

from manifests import WithFiles, apart, simple
from support import HOST, NOW, ROOT, SANITIZED, answer, exact, group, legal, node, pod, run, workload


def replicas(name, count, **fields):
    return [pod(f"{name}-{n}", owner=f"ReplicaSet/{name}", labels={"app": name}, **fields) for n in range(count)]


def pair(index, count, cpu=1):
    """A cache and a web service, each one to a node, and each web pod beside a cache."""
    cache, web = {"app": f"cache{index}"}, {"app": f"web{index}"}
    beside = {"podAffinity": apart(cache, HOST)["podAntiAffinity"], **apart(web, HOST)}
    caches = replicas(cache["app"], count, cpu=cpu, affinity=apart(cache, HOST))
    return caches + replicas(web["app"], count, cpu=cpu, affinity=beside)


class Rehearsing(WithFiles):
    def fresh(self, document, objects, *flags, runs=100):
        """The rehearsal on seeds that the planner does not use."""
        verdict = answer("verify", objects, "--plan", self.file(document), f"--rehearse={runs}", *flags, status=None)
        self.assertEqual(verdict["violations"], [])
        return verdict["rehearsal"]

    def assert_comes_true(self, document, objects, *flags):
        self.assertEqual(document["rehearsal"]["clean"], document["rehearsal"]["runs"])
        self.assertEqual(self.fresh(document, objects, *flags), {"runs": 100, "clean": 100, "mostStranded": 0})


class ScaleUp(Rehearsing):
    def test_a_plan_that_holds_as_it_is_has_one_stage_and_no_more_nodes(self):
        objects = [group(), *replicas("web", 12)]
        plan = legal("plan", objects)
        self.assertEqual([each["stage"] for each in plan["newNodes"]], [1, 1, 1])
        self.assertEqual(plan["rehearsal"], {"runs": 100, "clean": 100, "mostStranded": 0})

    def test_large_pods_get_a_later_stage_in_place_of_more_nodes(self):
        objects = [group(), *replicas("small", 8), *replicas("large", 2, cpu=4)]
        self.assertEqual(self.fresh(exact("plan", objects), objects)["mostStranded"], 2)
        plan = legal("plan", objects)
        self.assertEqual(len(plan["newNodes"]), 4)
        stages = sorted({each["stage"] for each in plan["newNodes"]})
        self.assertEqual(stages, list(range(1, len(stages) + 1)))
        self.assertGreater(len(stages), 1)
        self.assert_comes_true(plan, objects)

    def test_a_pod_that_never_preempts_may_take_the_room_that_another_frees(self):
        cluster = [
            node("n1", pool=None),
            pod("spare", "n1", cpu=3, owner="ReplicaSet/spare", priority=-99),
            pod("cart", cpu=3, owner="ReplicaSet/cart", priority=5),
        ]
        for priority, clean in ((9, 50), (5, 100)):
            with self.subTest(priority=priority):
                objects = [*cluster, pod("api", cpu=3, priority=priority, preemptionPolicy="Never")]
                plan = legal("plan", objects)
                self.assertEqual(100 * plan["rehearsal"]["clean"], clean * plan["rehearsal"]["runs"])
                self.assertEqual(self.fresh(plan, objects)["clean"], clean)

    def test_the_stages_are_what_makes_it_hold(self):
        objects = [group(), *replicas("small", 8), *replicas("large", 2, cpu=4)]
        plan = legal("plan", objects)
        at_once = {**plan, "newNodes": [{**each, "stage": 1} for each in plan["newNodes"]]}
        self.assertLess(self.fresh(at_once, objects)["clean"], 100)

    def test_replicas_that_must_be_apart_find_hosts_though_they_come_last(self):
        lone = replicas("lone", 6, cpu="500m", affinity=apart({"app": "lone"}, HOST))
        objects = [group(), *replicas("web", 30), *lone]
        self.assert_comes_true(legal("plan", objects), objects)

    def test_a_lopsided_node_is_not_bought_for_pods_that_will_be_mixed(self):
        groups = [group("even", 8, "32Gi", 1.0), group("cpu", 8, "8Gi", 0.6), group("memory", 2, "32Gi", 0.45)]
        objects = [*groups, *replicas("busy", 90, memory="1Gi"), *replicas("big", 90, cpu="250m", memory="4Gi")]
        self.assertIn("cpu", {each["group"] for each in exact("plan", objects)["newNodes"]})
        self.assertEqual({each["group"] for each in legal("plan", objects)["newNodes"]}, {"even"})

    def test_at_a_limit_replicas_stand_in_for_each_other(self):
        objects = [group(maxSize=1), *replicas("web", 6)]
        plan = legal("plan", objects)
        self.assertEqual(len(plan["unschedulable"]), 2)
        self.assert_comes_true(plan, objects)

    def test_at_a_limit_unlike_pods_leave_it_unsure_and_it_says_so(self):
        objects = [group(maxSize=1), pod("one", cpu=3, owner="Job/one"), pod("other", cpu=3, owner="Job/other")]
        plan = legal("plan", objects)
        self.assertLess(plan["rehearsal"]["clean"], plan["rehearsal"]["runs"])
        self.assertRegex(" ".join(plan["warnings"]), r"\d+ of \d+ rehearsals left a listed pod without a node")

    def test_nodes_are_not_added_for_ever_where_none_would_help(self):
        beside = {"labelSelector": {"matchLabels": {"app": "cache"}}, "topologyKey": HOST}
        web = pod("web", cpu=3, affinity={"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [beside]}})
        objects = [node("tiny", cpu=1, pool=None), group(), *replicas("cache", 1), web]
        self.assertLessEqual(len(legal("plan", objects)["newNodes"]), 1)

    def test_nodes_stay_where_pending_pairs_need_room_beside_each_other(self):
        objects = [group(cpu=16, memory="64Gi"), *(node(f"n{n}", cpu=16, memory="64Gi") for n in range(12))]
        objects += [pod(f"ballast-{n}", on=f"n{n % 12}", owner="ReplicaSet/ballast") for n in range(24)]
        objects += [each for index in range(8) for each in pair(index, 6)]
        plan = legal("plan", objects)
        self.assertEqual(plan["unschedulable"], [])
        self.assert_comes_true(plan, objects)

    def test_spare_nodes_keep_room_on_the_new_hosts_that_pods_must_join(self):
        objects = [group(cpu=8, memory="32Gi"), *(each for index in range(10) for each in pair(index, 4))]
        plan = legal("plan", objects)
        self.assertEqual(plan["unschedulable"], [])
        self.assertIn(len(plan["newNodes"]), range(11, 17))  # 10 hold them exactly
        self.assert_comes_true(plan, objects)

    def test_spare_nodes_end_where_no_number_of_them_would_do(self):
        sizes = ["500m", 1, "2500m"] * 10
        objects = [
            group(cpu="7920m", memory="32Gi"),
            *(each for n, cpu in enumerate(sizes) for each in pair(n, 6, cpu)),
        ]
        plan = legal("plan", objects)
        self.assertLessEqual(len(plan["newNodes"]), 4 * len(exact("plan", objects)["newNodes"]))
        self.assertLess(plan["rehearsal"]["clean"], plan["rehearsal"]["runs"])

    def test_small_gangs_fill_early_stages_and_leave_whole_nodes_to_large_ones(self):
        objects = [group(cpu=8, memory="64Gi")]
        for index, (count, cpu) in enumerate([(8, 1)] * 6 + [(3, 8)] * 2):
            name = f"job{index}"
            objects.append(simple("PodGroup", name, "scheduling.x-k8s.io/v1alpha1", spec={"minMember": count}))
            labels = {"scheduling.x-k8s.io/pod-group": name}
            objects += [pod(f"{name}-{n}", cpu=cpu, owner=f"Job/{name}", labels=labels) for n in range(count)]
        plan = legal("plan", objects)
        self.assertEqual((len(plan["newNodes"]), plan["unschedulable"]), (12, []))
        self.assert_comes_true(plan, objects)


class Drains(Rehearsing):
    # The small pod prefers the emptier node, which is the large pod's only place.
    ORDER_MATTERS = [
        node("going", cpu=8),
        node("roomy", cpu=4),
        node("tight", cpu=4),
        pod("ballast", on="tight", cpu=3, owner="ReplicaSet/ballast"),
        pod("large", on="going", cpu=4, owner="ReplicaSet/large"),
        pod("small", on="going", cpu=1, owner="ReplicaSet/small"),
    ]

    def test_yes_only_if_it_holds_in_any_order(self):
        exact("drain", self.ORDER_MATTERS, "--node=going")
        drain = legal("drain", self.ORDER_MATTERS, "--node=going", status=1)
        self.assertEqual(
            drain["unremovable"], [{"node": "going", "reason": "NoPlaceToMovePods", "pod": "default/large"}]
        )

    def test_each_node_alone_is_judged_the_same_way(self):
        for placement, can_go in (("exact", True), ("scheduler", False)):
            drain = legal("drain", self.ORDER_MATTERS, "--each", f"--placement={placement}")
            self.assertEqual("going" in [each["node"] for each in drain["scaleDown"]], can_go)

    def test_replace_adds_the_node_that_makes_it_hold(self):
        objects, flags = [*self.ORDER_MATTERS, group()], ("--node=going", "--replace")
        self.assertEqual(exact("drain", objects, *flags)["newNodes"], [])
        drain = legal("drain", objects, *flags)
        self.assertEqual(len(drain["newNodes"]), 1)
        self.assert_comes_true(drain, objects, *flags)

    def test_kubectl_leaves_the_drained_node_as_a_spread_domain(self):
        spread = {"maxSkew": 1, "topologyKey": HOST, "labelSelector": {"matchLabels": {"app": "web"}}}
        objects = [node("n0"), node("n1")]
        objects += [
            pod(f"web-{n}", on=f"n{n}", labels={"app": "web"}, topologySpreadConstraints=[spread]) for n in (0, 1)
        ]
        legal("drain", objects, "--node=n0")
        legal("drain", objects, "--node=n0", "--rules=kubectl", status=1)

    def test_no_drain_costs_a_bare_pod_its_life(self):
        objects = [node("going"), node("roomy"), node("tight"), pod("bare", on="tight", cpu=3, owner=None)]
        objects += [pod("large", on="going", cpu=4, priority=9, owner="ReplicaSet/large")]
        legal("drain", objects, "--node=going")
        objects += [pod("small", on="going", cpu=0, memory="15Gi", priority=9, owner="ReplicaSet/small")]
        objects += [pod("other", on="going", cpu=1, memory="1Gi", priority=9, owner="ReplicaSet/other")]
        exact("drain", objects, "--node=going")
        legal("drain", objects, "--node=going", status=1)


class Workloads(Rehearsing):
    def test_the_exact_plan_strands_pods_and_the_default_one_does_not(self):
        for name, flags in (("grow", ()), ("shrink", ()), ("shrink", ("--consolidate",))):
            with self.subTest(name, flags=flags):
                objects = workload(name, 100, "--seed=11")
                tight = answer("plan", objects, *flags, "--placement=exact")
                self.assertLess(self.fresh(tight, objects, *flags, runs=20)["clean"], 10)
                self.assertGreaterEqual(self.fresh(answer("plan", objects, *flags), objects, *flags)["clean"], 95)

    @unittest.skipIf(SANITIZED, "it takes minutes")
    def test_a_scale_down_with_steps_for_few_runs_holds_and_still_saves(self):
        objects = run("pack", stdin=workload("shrink", 3000, "--seed=11")).stdout
        tight, plan = answer("plan", objects, "--placement=exact"), answer("plan", objects)
        self.assertEqual(self.fresh(tight, objects, runs=4)["clean"], 0)
        self.assertEqual(plan["rehearsal"], {"runs": 4, "clean": 4, "mostStranded": 0})
        self.assertGreaterEqual(self.fresh(plan, objects, runs=12)["clean"], 11)
        self.assertGreater(len(plan["scaleDown"]), 0.95 * len(tight["scaleDown"]))

    def test_consolidation_keeps_the_zones_in_balance(self):
        objects = [json.loads(line) for line in workload("shrink", 100, "--seed=11").splitlines()]
        plan = answer("plan", objects, "--consolidate")
        zones = Counter(move["to"].partition("-zone-")[2][0] for each in plan["scaleDown"] for move in each["moves"])
        self.assertLess(max(zones.values()), 2 * min(zones.values()))

    def test_the_seeds_and_not_the_threads_decide_a_rehearsal(self):
        objects = workload("grow", 50, "--seed=11")
        tight = answer("plan", objects, "--placement=exact")
        first = self.fresh(tight, objects, "--threads=1", runs=1)
        self.assertEqual(self.fresh(tight, objects, "--threads=3", "--seed=1000", runs=1), first)
        others = {self.fresh(tight, objects, f"--seed={seed}", runs=1)["mostStranded"] for seed in range(8)}
        self.assertGreater(len(others), 1)


class Warnings(unittest.TestCase):
    def test_a_stream_of_version_1_plans_and_says_what_it_lacks(self):
        for placement, count in (("scheduler", 1), ("exact", 0)):
            stream = ROOT / "tests" / "fixtures" / "every-field.v1.pack"
            plan = json.loads(run("plan", stream, "--now", NOW, f"--placement={placement}", "-o", "json").stdout)
            self.assertEqual(sum("packed stream of version 1" in each for each in plan["warnings"]), count)

    def test_an_extender_is_named(self):
        configuration = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "extenders": [{"urlPrefix": "http://extender.example"}],
        }
        self.assertIn("(extenders)", " ".join(answer("plan", [node("n0"), configuration])["warnings"]))


if __name__ == "__main__":
    unittest.main()
