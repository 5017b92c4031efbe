"""`schedule`: its queue, nominations and preemptions, and each of its choices against `fit --scores`.

$SEEDS asks for more random clusters.
"""

import json
import os
import random
import unittest
from collections import Counter
from copy import deepcopy

from checker.pods import parse_pod
from checker.state import key_of
from hostile.questions import cases_of
from manifests import WithFiles, apart, manifest
from support import HOST, NOW, SANITIZED, answer, budget, legal, node, pod, run, workload

SEEDS = range(int(os.environ.get("SEEDS", 30 if SANITIZED else 150)))


def short(name):
    return name.removeprefix("default/")


def outcome(*objects):
    """The placements in order, the victims of each preemption, and the pods left pending."""
    schedule = answer("schedule", objects)
    return (
        [(short(each["pod"]), each["node"]) for each in schedule["placements"]],
        [[short(victim) for victim in each["victims"]] for each in schedule["preemptions"]],
        [short(each["pod"]) for each in schedule["unschedulable"]],
    )


def nominee(name, to, **rest):
    return pod(name, status={"phase": "Pending", "nominatedNodeName": to}, **rest)


def hostile_clusters():
    return ((seed, next(cases_of(seed)).objects) for seed in SEEDS)


def link(index, key, **fields):
    """A pod that needs the next one in its domain."""
    near = {"podAffinity": apart({"link": str(index + 1)}, key)["podAntiAffinity"]}
    return pod(f"link-{index}", cpu="10m", memory="1Mi", labels={"link": str(index)}, affinity=near, **fields)


def full_cluster(seed):
    """Many like pods that preempt, so that what was found for one is still at hand for the next."""
    dice = random.Random(seed)
    objects = [node(f"n{n}", cpu=dice.choice((4, 6))) for n in range(6)]
    for n in range(24):
        labels = {"app": dice.choice(("old", "old", "shy"))}
        objects.append(pod(f"low-{n}", f"n{n % 6}", labels=labels, priority=dice.randrange(3)))
    for n in range(12):
        rule = dice.choice(
            ({}, {}, {"affinity": apart({"app": "new"}, HOST)}, {"affinity": apart({"app": "shy"}, HOST)})
        )
        objects.append(
            pod(
                f"new-{n}",
                cpu=dice.choice((2, 5)),
                labels={"app": "new"} if rule else {},
                priority=dice.choice((2, 9)),
                **rule,
            )
        )
    return objects


class Queue(WithFiles):
    def test_the_higher_priority_goes_first(self):
        pods = [pod(name, cpu=2, priority=priority) for name, priority in (("a", 1), ("b", 3), ("c", -1), ("d", 2))]
        self.assertEqual(outcome(node("n1"), *pods), ([("b", "n1"), ("d", "n1")], [], ["a", "c"]))

    def test_a_pod_sees_those_placed_before_it(self):
        placed, _, _ = outcome(node("n1"), node("n2"), *map(pod, "abcd"))
        self.assertEqual(Counter(host for _, host in placed), {"n1": 2, "n2": 2})

    def test_a_refused_pod_is_tried_again_once_another_has_landed(self):
        term = {"labelSelector": {"matchLabels": {"app": "db"}}, "topologyKey": HOST}
        near = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        pods = [pod("follower", priority=9, affinity=near), pod("db", labels={"app": "db"})]
        self.assertEqual(outcome(node("n1"), *pods), ([("db", "n1"), ("follower", "n1")], [], []))

    def test_a_chain_lands_from_its_far_end(self):
        last = pod("link-100", labels={"link": "100"})
        placed, _, left = outcome(node("n1"), *(link(index, HOST) for index in range(100)), last)
        self.assertEqual(([name for name, _ in placed], left), ([f"link-{n}" for n in range(100, -1, -1)], []))

    def test_a_pod_that_a_landing_wakes_may_preempt(self):
        objects = [node("n1"), pod("low", "n1", cpu=3, priority=-1), link(0, HOST), link(1, HOST)]
        objects[-1]["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "2"
        placed, victims, left = outcome(*objects, pod("link-2", labels={"link": "2"}))
        self.assertEqual(([name for name, _ in placed], victims, left), (["link-2", "link-1", "link-0"], [["low"]], []))

    def test_the_seed_breaks_ties_and_is_0_by_default(self):
        objects = [*map(node, "wxyz"), pod("p")]
        winners = {answer("schedule", objects, "--seed", seed)["placements"][0]["node"] for seed in range(60)}
        self.assertEqual(winners, set("wxyz"))
        objects += map(pod, "abcdefgh")
        self.assertEqual(answer("schedule", objects), answer("schedule", objects, "--seed=0"))

    def test_among_equals_the_older_goes_first(self):
        young = pod("a", cpu=3)
        young["metadata"]["creationTimestamp"] = NOW
        self.assertEqual(outcome(node("n1"), young, pod("b", cpu=3)), ([("b", "n1")], [], ["a"]))

    def test_a_pod_of_another_scheduler_is_left_pending(self):
        self.assertEqual(outcome(node("n1"), pod("p", schedulerName="volcano")), ([], [], ["p"]))

    def test_it_takes_a_what_if_and_a_pod_left_pending_is_no_failure(self):
        schedule = answer("schedule", [node("n1")], "--add", self.file(manifest("Deployment", "web", replicas=5)))
        self.assertEqual(len(schedule["placements"]), 4)
        (left,) = schedule["unschedulable"]
        self.assertEqual(left["message"], "0/1 nodes are available: 1 Insufficient cpu.")


class Nominations(unittest.TestCase):
    def test_a_nominee_takes_its_node_over_a_better_one(self):
        cluster = [node("busy"), node("idle"), pod("anchor", "busy", cpu=3)]
        self.assertEqual(outcome(*cluster, pod("p"))[0], [("p", "idle")])
        self.assertEqual(outcome(*cluster, nominee("p", "busy"))[0], [("p", "busy")])

    def test_it_goes_elsewhere_if_its_node_refuses_it(self):
        cluster = [node("full"), node("idle"), pod("anchor", "full", cpu=4)]
        self.assertEqual(outcome(*cluster, nominee("p", "full"))[0], [("p", "idle")])

    def test_it_holds_its_room_against_all_but_a_higher_priority(self):
        for priority, winner, loser in ((4, "nominee", "a"), (5, "nominee", "a"), (6, "a", "nominee")):
            with self.subTest(priority):
                pods = [nominee("nominee", "n1", cpu=3, priority=5), pod("a", cpu=3, priority=priority)]
                self.assertEqual(outcome(node("n1"), *pods), ([(winner, "n1")], [], [loser]))


class Preemption(unittest.TestCase):
    URGENT = pod("urgent", cpu=4, priority=9, owner="Job/urgent")
    SPARE = [node("large"), node("small", cpu=2), pod("low", "large")]

    def test_a_victim_is_listed_and_its_replacement_is_not_scheduled(self):
        self.assertEqual(outcome(*self.SPARE, self.URGENT), ([("urgent", "large")], [["low"]], []))

    def test_a_plan_finds_the_replacement_a_node(self):
        placements = legal("plan", [*self.SPARE, self.URGENT])["placements"]
        self.assertEqual(
            [(short(each["pod"]), each["node"]) for each in placements], [("urgent", "large"), ("low", "small")]
        )

    def test_only_a_victim_that_is_replaced_can_be_stuck_in_a_plan(self):
        terminating = pod("low", "n1")
        terminating["metadata"]["deletionTimestamp"] = NOW
        victims = {
            "replica": (pod("low", "n1"), ["default/low"]),
            "bare": (pod("low", "n1", owner=None), []),
            "daemon": (pod("low", "n1", owner="DaemonSet/agent"), []),
            "terminating": (terminating, []),
        }
        for sort, (victim, stuck) in victims.items():
            with self.subTest(sort):
                plan = legal("plan", [node("n1"), victim, self.URGENT])
                self.assertEqual([each["victims"] for each in plan["preemptions"]], [["default/low"]])
                self.assertEqual([each["pod"] for each in plan["unschedulable"]], stuck)

    def test_in_a_plan_a_replacement_may_preempt_too(self):
        objects = [node("large"), pod("middle", "large", cpu=2, priority=5), node("small", cpu=2), pod("low", "small")]
        plan = legal("plan", [*objects, self.URGENT])
        self.assertEqual([each["victims"] for each in plan["preemptions"]], [["default/middle"], ["default/low"]])

    def test_a_budget_steers_it_but_does_not_stop_it(self):
        guarded = [node("n1"), pod("db", "n1", labels={"app": "db"}), budget("db", {"app": "db"}, 0), self.URGENT]
        self.assertEqual(outcome(*guarded)[1], [["db"]])
        self.assertEqual(outcome(*guarded, node("n2"), pod("web", "n2", priority=5, owner=None))[1], [["web"]])

    def test_no_pod_preempts_its_equal_or_against_its_policy(self):
        for fields in ({"priority": 0}, {"priority": 9, "preemptionPolicy": "Never"}):
            self.assertEqual(outcome(node("n1"), pod("low", "n1"), pod("p", cpu=4, **fields)), ([], [], ["p"]))


class Replay:
    """A cluster's objects, edited as a schedule goes on."""

    def __init__(self, objects):
        self.objects = {key_of(each): deepcopy(each) for each in objects}

    def pod(self, name):
        return parse_pod(self.objects["Pod", name])

    def pending(self):
        classes = answer("fit", self.objects.values(), "--scores")["classes"]
        return {name: each for each in classes for name in each["pods"]}

    def has_unbound_claim(self, name):
        claims = [self.objects["PersistentVolumeClaim", use.claim] for use in self.pod(name).needs.claims]
        return any("volumeName" not in each["spec"] for each in claims)

    def bind(self, name, host):
        self.objects["Pod", name]["spec"]["nodeName"] = host
        self.objects["Pod", name]["status"].pop("nominatedNodeName", None)

    def preempt(self, preemption):
        for name in preemption["victims"]:
            del self.objects["Pod", name]
        priority = self.pod(preemption["pod"]).priority
        for other in [self.pod(name) for kind, name in self.objects if kind == "Pod"]:
            if other.nominated_node == preemption["node"] and other.priority < priority:
                del self.objects["Pod", other.name]["status"]["nominatedNodeName"]


class RandomClusters(unittest.TestCase):
    def test_each_choice_is_one_that_fit_ranks_first(self):
        self.seen = Counter()
        for seed, objects in hostile_clusters():
            with self.subTest(seed=seed):
                self.check_schedule(answer("schedule", objects, "--seed", seed), Replay(objects))
        self.assertEqual(set(self.seen), {"contest", "preemption", "left pending"})

    def test_so_is_each_of_many_preemptions_in_a_row(self):
        self.seen = Counter()
        for seed in SEEDS[:15]:
            with self.subTest(seed=seed):
                self.check_schedule(answer("schedule", full_cluster(seed)), Replay(full_cluster(seed)))
        self.assertGreater(self.seen["preemption"], 3 * len(SEEDS[:15]))

    def check_schedule(self, schedule, replay):
        preemptions = list(schedule["preemptions"])
        for placement in schedule["placements"]:
            name, host = placement["pod"], placement["node"]
            fit = replay.pending()[name]
            if fit["nodes"]:
                self.check_winner(replay.pod(name), host, fit)
            else:
                self.check_preemption(replay, placement, preemptions.pop(0), fit)
            if replay.has_unbound_claim(name):
                return  # a schedule does not say which volume it gets
            replay.bind(name, host)
        self.assertEqual(preemptions, [])
        left = replay.pending()
        self.assertEqual([each["pod"] for each in schedule["unschedulable"]], sorted(left))
        for each in schedule["unschedulable"]:
            fit = left[each["pod"]]
            self.assertEqual((fit["nodes"], fit["preemption"], fit["message"]), ([], None, each["message"]), each)
            self.seen["left pending"] += 1

    def check_winner(self, pending, host, fit):
        totals = {name: scores["total"] for name, scores in fit["scores"].items()}
        if pending.nominated_node in totals:
            self.assertEqual(host, pending.nominated_node, pending.name)
            return
        self.assertEqual(totals.get(host), max(totals.values()), (pending.name, host, totals))
        if len(set(totals.values())) > 1:
            self.seen["contest"] += 1

    def check_preemption(self, replay, placement, preemption, fit):
        """Where nodes tie, `fit` names only one of them."""

        def harm(choice):
            priorities = [replay.pod(name).priority for name in choice["victims"]]
            return len(priorities), max(priorities), sum(priorities)

        self.assertEqual((preemption["pod"], preemption["node"]), (placement["pod"], placement["node"]))
        self.assertIsNotNone(fit["preemption"], preemption)
        self.assertEqual(harm(preemption), harm(fit["preemption"]), (preemption, fit["preemption"]))
        replay.preempt(preemption)
        self.assertIn(placement["node"], replay.pending()[placement["pod"]]["nodes"], preemption)
        self.seen["preemption"] += 1

    def test_the_order_and_the_format_of_the_input_change_no_byte(self):
        for seed, objects in hostile_clusters():
            inputs = objects, objects[::-1], run("pack", stdin=objects).stdout
            for question in (["schedule", "--seed", seed], ["fit", "--scores"]):
                with self.subTest(seed=seed, question=question):
                    answers = {run(*question, "--now", NOW, "-o", "json", stdin=each).stdout for each in inputs}
                    self.assertEqual(len(answers), 1)

    def test_threads_and_vectors_change_no_byte(self):
        """With over 100 nodes the scheduler samples them, and with over 4,000 pods threads share the work."""
        variants = ("portable", "avx2", "avx512")
        usable = [
            name for name in variants if not run("fit", "--vectors", name, stdin=[node("n")], status=None).returncode
        ]
        self.assertIn("portable", usable)
        settings = [*(["--threads", count] for count in (1, 2, 5)), *(["--vectors", name] for name in usable)]
        for name in ("grow", "distinct", "anti-affinity", "many-spreads"):
            with self.subTest(name):
                cluster = workload(name, 150)
                question = ["schedule", "--seed=7", "--now", NOW, "-o", "json"]
                (output,) = {run(*question, *flags, stdin=cluster).stdout for flags in settings}
                self.assertTrue(json.loads(output)["placements"])


if __name__ == "__main__":
    unittest.main()
