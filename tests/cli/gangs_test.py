"""Gangs get all of their minimum or none, in every command.

$SEEDS asks for more random clusters.
"""

import json
import os
import random
import unittest
from collections import Counter

from karpenter_objects import instance_type, node_pool
from manifests import WithFiles, manifest, running, simple
from support import EXACT, HOST, NOW, SANITIZED, ZONE, answer, group, legal, node, pod, run

SEEDS = range(int(os.environ.get("SEEDS", 15 if SANITIZED else 60)))
PLACEMENTS = (EXACT, "--placement=scheduler")
GANG = "scheduling.x-k8s.io/pod-group"
REQUESTS = "autoscaling.x-k8s.io/v1"


def pod_group(name, minimum, **spec):
    return simple("PodGroup", name, "scheduling.x-k8s.io/v1alpha1", spec={"minMember": minimum, **spec})


def members(name, count, on=(), day=1, first=0, **fields):
    """Pods of the gang, of which the first are on these nodes. They were made on this day of the month."""
    fields = {"owner": f"ReplicaSet/{name}", "labels": {GANG: name}, **fields}
    pods = [pod(f"{name}-{first + n}", on[n] if n < len(on) else None, **fields) for n in range(count)]
    for each in pods:
        each["metadata"]["creationTimestamp"] = f"2025-12-{day:02}T00:00:00Z"
    return pods


def gang(name, count, minimum=None, **fields):
    return [pod_group(name, minimum or count), *members(name, count, **fields)]


def request(name, *counts, conditions=()):
    """An atomic ProvisioningRequest, whose sets all have the PodTemplate `worker`."""
    sets = [{"podTemplateRef": {"name": "worker"}, "count": count} for count in counts]
    spec = {"provisioningClassName": "best-effort-atomic-scale-up.autoscaling.x-k8s.io", "podSets": sets}
    status = {"conditions": [{"type": each, "status": "True"} for each in conditions]}
    return simple("ProvisioningRequest", name, REQUESTS, spec=spec, status=status)


WORKER = simple("PodTemplate", "worker", template={"spec": pod("worker", cpu=4)["spec"]})


def placed(document):
    """How many pods of each name, less its number, are placed."""
    return Counter(each["pod"].removeprefix("default/").rsplit("-", 1)[0] for each in document["placements"])


def bought(plan):
    return sum(not each["upcoming"] for each in plan["newNodes"])


def stories(plan):
    return [(each["running"], each["placed"], each["short"], each["reason"]) for each in plan["gangs"]]


def has_warning(document, words):
    return any(words in each for each in document["warnings"])


class Plans(unittest.TestCase):
    def plans(self, objects, *flags):
        return [legal("plan", objects, placement, *flags) for placement in PLACEMENTS]

    def test_a_short_gang_buys_nothing_and_names_what_stops_it(self):
        pool = [instance_type(4), node_pool("main", limits={"cpu": "12"})]
        cases = [
            ([group(maxSize=3), *gang("job", 4, cpu=4)], [], 1, "MaxSize"),
            ([group(maxSize=3), *gang("job", 4, cpu=4)], ["--expander=least-waste"], 1, "MaxSize"),
            ([group(), *gang("job", 4, cpu=4)], ["--cores-total=0:8"], 2, "ResourceLimit"),
            ([*pool, *gang("job", 4, cpu=4)], [], 1, "NodePoolLimit"),
            ([group(), *gang("job", 4, cpu=5)], [], 4, "NoGroupFits"),
            ([group(), *gang("job", 3, minimum=5)], [], 2, "TooFewPods"),
        ]
        for objects, flags, short, reason in cases:
            for plan in self.plans(objects, *flags):
                with self.subTest(reason=reason, flags=flags, placement=plan["placement"]):
                    self.assertEqual((plan["newNodes"], plan["placements"]), ([], []))
                    self.assertEqual(stories(plan), [(0, 0, short, reason)])
                    self.assertEqual({each["message"] for each in plan["unschedulable"]}, {plan["gangs"][0]["message"]})

    def test_a_gang_that_fits_is_bought_for(self):
        for flags in ([], ["--expander=most-pods"], ["--balance-similar-node-groups"]):
            for plan in self.plans([group("a", maxSize=2), group("b", maxSize=2), *gang("job", 4, cpu=4)], *flags):
                self.assertEqual((bought(plan), stories(plan)), (4, [(0, 4, 0, None)]))

    def test_of_two_gangs_one_is_whole_by_priority_and_then_by_age(self):
        rest = [pod(f"web-{n}", cpu=4, priority=-1) for n in range(2)]
        for room in ([group(maxSize=6)], [node(f"n{n}") for n in range(6)]):
            for priority, winner in ((0, "old"), (5, "new")):
                gangs = [*gang("new", 4, cpu=4, day=2, priority=priority), *gang("old", 4, cpu=4)]
                for plan in self.plans([*room, *gangs, *rest]):
                    self.assertEqual(placed(plan), {winner: 4, "web": 2})

    def test_pods_beyond_a_minimum_starve_no_other_gang(self):
        objects = [node("n1", cpu=6), *gang("elastic", 6, minimum=2), *gang("rigid", 3, day=2)]
        for document in (*self.plans(objects), answer("schedule", objects)):
            self.assertEqual(placed(document), {"elastic": 3, "rigid": 3})

    def test_running_members_count_toward_the_minimum(self):
        for plan in self.plans([node("n1", cpu=3), *gang("job", 4, minimum=3, on=["n1", "n1"])]):
            self.assertEqual(stories(plan), [(2, 1, 0, None)])
            self.assertRegex(plan["unschedulable"][0]["message"], "^0/1 nodes")

    def test_min_resources_are_needed_too(self):
        for cpu, count in ((3, 0), (4, 4)):
            objects = [node("n1", cpu=cpu), pod_group("job", 2, minResources={"cpu": "4"}), *members("job", 5)]
            for plan in self.plans(objects):
                self.assertEqual(len(plan["placements"]), count)

    def test_an_older_gang_leaves_a_younger_one_the_only_group_that_suits_it(self):
        groups = [group("a", maxSize=2), group("b", price=2, maxSize=2)]
        gangs = [*gang("easy", 2, cpu=4), *gang("fussy", 2, cpu=4, day=2, nodeSelector={"pool": "a"})]
        plan = legal("plan", [*groups, *gangs, *gang("vast", 9, cpu=4, day=3)], EXACT)
        self.assertEqual(placed(plan), {"easy": 2, "fussy": 2})

    def test_a_gang_that_must_be_together_is_tried_in_each_zone(self):
        term = {"labelSelector": {"matchLabels": {GANG: "job"}}, "topologyKey": ZONE}
        together = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        nodes = [node(f"n{n}", labels={ZONE: zone}) for n, zone in enumerate("aabbb")]
        plan = legal("plan", [*nodes, *gang("job", 3, cpu=4, affinity=together)], EXACT)
        self.assertEqual({each["node"] for each in plan["placements"]}, {"n2", "n3", "n4"})

    def test_nothing_is_bought_for_a_gang_whose_room_the_scheduler_gives_to_another(self):
        objects = [node("n1"), node("n2"), group(maxSize=4), *gang("old", 4, cpu=4), *gang("new", 2, cpu=4, day=2)]
        plan = legal("plan", objects)
        self.assertEqual((placed(plan), bought(plan)), ({"new": 2}, 0))

    def test_a_gang_gets_the_further_node_that_the_scheduler_s_order_needs(self):
        workers = gang("job", 2, minimum=3, cpu=4) + members("job", 1, first=2)
        plan = legal("plan", [group(cpu=8), *workers, pod("web-0", cpu=3), pod("web-1", cpu=3)])
        self.assertEqual((placed(plan)["job"], plan["rehearsal"]["clean"]), (3, plan["rehearsal"]["runs"]))

    def test_a_gang_that_only_an_exact_placement_has_room_for_stays_short(self):
        launcher = members("job", 1, cpu=2)
        objects = [
            node("n1", pool=None),
            node("n2", cpu=2, pool=None),
            *gang("job", 1, 2, first=1, cpu=4, day=2),
            *launcher,
        ]
        exact, scheduled = self.plans(objects)
        self.assertEqual((stories(exact), stories(scheduled)), ([(0, 2, 0, None)], [(0, 0, 2, "SchedulerChoices")]))

    def test_what_is_not_modelled_gets_a_warning_and_the_cautious_answer(self):
        def volcano(**spec):
            pods = members("job", 4, labels={}, annotations={"scheduling.k8s.io/group-name": "job"})
            return [simple("PodGroup", "job", "scheduling.volcano.sh/v1beta1", spec={"minMember": 2, **spec}), *pods]

        cases = [
            (members("job", 4), "is not in the input"),
            (volcano(minTaskMember={"worker": 2}), "minimums by role"),
            (volcano(networkTopology={"mode": "hard"}), "topology domain"),
        ]
        for objects, words in cases:
            for plan in self.plans([node("n1", cpu=3), *objects]):
                self.assertEqual(plan["placements"], [])
                self.assertTrue(has_warning(plan, words), plan["warnings"])
        self.assertEqual(placed(legal("plan", [node("n1", cpu=3), *volcano()])), {"job": 3})

    def test_the_text_has_a_line_for_a_short_gang(self):
        text = run("plan", stdin=[group(maxSize=3), *gang("job", 4, cpu=4)]).stdout.decode()
        self.assertIn("gang default/job is 1 pod short of its minimum of 4: max node group size reached (a)\n", text)

    def test_kueue_s_pods_are_waiting_demand(self):
        held = {
            "labels": {"kueue.x-k8s.io/queue-name": "team"},
            "schedulingGates": [{"name": "kueue.x-k8s.io/admission"}],
        }
        claims = [{"name": "gpu", "resourceClaimTemplateName": "gpu"}]
        other = pod("other", schedulingGates=[{"name": "example.com/hold"}])
        objects = [group(), pod("a", cpu="1500m", **held), pod("b", resourceClaims=claims, **held), other]
        plan = legal("plan", objects)
        requests = {"cpu": "2500m", "memory": "2Gi"}
        self.assertEqual(
            plan["waiting"], [{"queue": "default/team", "pods": 2, "requests": requests, "resourceClaims": 1}]
        )
        self.assertEqual(plan["newNodes"], [])
        self.assertIn("2 pods, 2500m cpu, 2Gi memory, 1 resource claim", run("plan", stdin=objects).stdout.decode())


class ProvisioningRequests(WithFiles):
    def test_one_with_no_pods_stands_for_those_of_its_templates(self):
        objects = [group(), WORKER, request("train", 2, 1)]
        for placement in PLACEMENTS:
            plan = legal("plan", objects, placement)
            names = sorted(each["pod"] for each in plan["placements"])
            self.assertEqual(names, ["default/train-0-0", "default/train-0-1", "default/train-1-0"])
            self.assertEqual(answer("verify", objects, "--plan", self.file(plan))["violations"], [])

    def test_one_that_is_settled_or_cannot_be_met_buys_nothing(self):
        for conditions, size in ((["Provisioned"], 9), (["Failed"], 9), ([], 2)):
            plan = legal("plan", [group(maxSize=size), WORKER, request("train", 3, conditions=conditions)])
            self.assertEqual(plan["newNodes"], [])

    def test_one_with_pods_stands_for_no_more(self):
        consuming = {"autoscaling.x-k8s.io/consume-provisioning-request": "train"}
        pods = members("job", 2, labels={}, annotations=consuming)
        self.assertEqual(placed(legal("plan", [group(), WORKER, request("train", 2), *pods])), {"job": 2})

    def test_a_missing_template_gets_a_warning(self):
        plan = legal("plan", [group(), request("train", 2)])
        self.assertEqual(plan["newNodes"], [])
        self.assertTrue(has_warning(plan, "PodTemplate default/worker is not in the input"))


class Scheduling(unittest.TestCase):
    def test_a_short_gang_preempts_nothing_and_leaves_its_room_to_later_pods(self):
        nodes = [node("n1"), node("n2"), pod("low", "n1", cpu=4, priority=-5), pod("web-0", cpu=4)]
        schedule = answer("schedule", [*nodes, *gang("job", 3, cpu=4, priority=9)])
        self.assertEqual((placed(schedule), schedule["preemptions"]), ({"web": 1}, []))
        self.assertRegex(schedule["unschedulable"][0]["message"], "^gang default/job is 1 pod short")

    def test_a_gang_that_would_be_whole_preempts(self):
        objects = [node("n1"), node("n2"), pod("low", "n1", cpu=4), *gang("job", 2, cpu=4, priority=9)]
        for document in (answer("schedule", objects), legal("plan", objects)):
            self.assertEqual([each["victims"] for each in document["preemptions"]], [["default/low"]])

    def test_a_member_is_no_victim(self):
        objects = [node("n1"), *gang("job", 2, on=["n1", "n1"], cpu=2), pod("urgent", priority=9)]
        for document in (answer("schedule", objects), legal("plan", objects)):
            self.assertEqual((document["placements"], document["preemptions"]), ([], []))

    def test_fit_says_that_it_judges_single_pods(self):
        self.assertTrue(has_warning(answer("fit", [node("n1"), *gang("job", 9)]), "each pod is judged alone"))


class RunningGangs(WithFiles):
    OBJECTS = [group(), node("n1"), node("n2"), node("n3"), *gang("job", 2, on=["n1", "n2"])]

    def test_their_nodes_stay_under_any_rules(self):
        blocked = {"node": "n1", "reason": "BlockedByPod", "pod": "default/job-0", "podReason": "GangMember"}
        self.assertIn(blocked, legal("plan", self.OBJECTS, "--consolidate")["unremovable"])
        for rules in ("autoscaler", "kubectl"):
            drain = legal("drain", self.OBJECTS, "--node=n1", f"--rules={rules}", status=1)
            self.assertEqual(drain["unremovable"], [blocked])
        self.assertIn("runs in a gang", run("plan", "-o", "html", stdin=self.OBJECTS).stdout.decode())

    def test_any_other_blocker_comes_first(self):
        objects = [node("n1"), node("n2"), *gang("job", 2, on=["n1", "n2"], owner=None)]
        self.assertEqual(legal("drain", objects, "--node=n1", status=1)["unremovable"][0]["podReason"], "NotReplicated")

    def violations(self, objects, **steps):
        plan = self.file({"apiVersion": "stowage/v1", "kind": "Plan", "now": NOW, **steps})
        verdict = answer("verify", objects, "--plan", plan, "--steps-only", status=1)
        return " ".join(each["message"] for each in verdict["violations"])

    def test_verify_rejects_a_part_a_move_and_a_victim(self):
        part = [{"pod": "default/job-0", "node": "n1"}]
        self.assertIn("1 pod short", self.violations([node("n1"), *gang("job", 2)], placements=part))
        removal = {"node": "n1", "moves": [{"pod": "default/job-0", "to": "n3"}]}
        self.assertIn("GangMember", self.violations(self.OBJECTS, scaleDown=[removal]))
        landing = {"pod": "default/urgent", "node": "n1"}
        steps = {"placements": [landing], "preemptions": [{**landing, "victims": ["default/job-0"]}]}
        objects = [*self.OBJECTS, pod("urgent", cpu=4, priority=9)]
        self.assertIn("never preempted", self.violations(objects, placement="scheduler", **steps))

    def test_explain_tells_the_gang_s_story(self):
        self.assertEqual(answer("explain", self.OBJECTS, "pod/default/job-0")["gang"]["running"], 2)
        explanation = answer("explain", [node("n1", cpu=3), *gang("job", 4)], "pod/default/job-0")
        self.assertEqual((explanation["outcome"], explanation["gang"]["short"]), ("Unschedulable", 1))
        self.assertRegex(explanation["noPlace"]["message"], "^gang default/job is 1 pod short")


class ReleasesAndOutages(WithFiles):
    def test_a_new_gang_runs_whole_or_not_at_all(self):
        job = manifest("Job", "job", 4, labels={GANG: "job"})
        for release in (self.file(job, pod_group("job", 4)), self.file(job)):
            for cpu, updated in ((3, 0), (4, 4)):
                rollout = answer("rollout", [node("n1", cpu=cpu)], "--add", release, status=int(not updated))
                self.assertEqual(rollout["workloads"][0]["updated"], updated)

    def test_a_stateful_set_that_waits_for_its_first_pod_stalls(self):
        release = self.file(manifest("StatefulSet", "db", 3, labels={GANG: "db"}), pod_group("db", 3))
        rollout = answer("rollout", [node("n1")], "--add", release, status=1)
        self.assertIn("gang default/db is 2 pods short", rollout["workloads"][0]["cause"])

    def test_a_gang_that_cannot_regain_its_minimum_is_down(self):
        pods = running(manifest("Deployment", "job", 3, cpu=4, labels={GANG: "job"}), "n0", "n1", "n2")
        for nodes, minimum, left in ((3, 3, [0]), (3, 2, [2]), (4, 3, [])):
            objects = [*(node(f"n{n}", pool=None) for n in range(nodes)), pod_group("job", minimum), *pods]
            survival = answer("survive", objects, "--lose", f"{HOST}=n0", status=int(bool(left)))
            self.assertEqual([each["after"] for each in survival["scenarios"][0]["workloads"]], left)


def random_cluster(seed):
    """The objects, and each gang's minimum and running members."""
    dice = random.Random(seed)
    sizes = {name: dice.choice([4, 8]) for name in "ab"}
    objects = [group(name, cpu, price=cpu, maxSize=dice.randint(3, 7)) for name, cpu in sizes.items()]
    hosts = [f"{name}{n}" for name in sizes for n in range(dice.randint(0, 3))]
    objects += [node(host, sizes[host[0]], pool=host[0]) for host in hosts]
    objects += [pod(f"low-{host}", host, priority=-1) for host in hosts if dice.random() < 0.4]
    objects += [
        pod(f"web-{n}", cpu=dice.randint(1, 3), priority=dice.choice([0, 5])) for n in range(dice.randint(0, 4))
    ]
    gangs = {}
    for name in (f"job{n}" for n in range(dice.randint(1, 5))):
        count, on = dice.randint(2, 8), [hosts.pop()] if hosts and dice.random() < 0.3 else []
        fields = {"day": dice.randint(1, 9), "priority": dice.choice([0, 0, 5])}
        if dice.random() < 0.3:
            fields["nodeSelector"] = {"pool": dice.choice("ab")}
        gangs[name] = (max(count + dice.choice([-2, 0, 0, 0, 1]), 2), len(on))
        objects += gang(name, count, gangs[name][0], on=on, cpu=dice.randint(1, 3 if on else 6), **fields)
        if dice.random() < 0.3:
            objects += members(name, 1, first=count, **fields)
    return objects, gangs


class RandomClusters(WithFiles):
    def test_every_answer_is_all_or_none_whatever_the_input_s_order(self):
        seen = Counter()
        for seed in SEEDS:
            objects, gangs = random_cluster(seed)
            flags = [[], ["--expander=least-waste"], ["--cores-total=0:48"], ["--balance-similar-node-groups"]][
                seed % 4
            ]
            with self.subTest(seed=seed):
                plans = [legal("plan", objects, placement, *flags) for placement in PLACEMENTS]
                for document in (*plans, answer("schedule", objects)):
                    for name, (minimum, already) in gangs.items():
                        count = placed(document)[name]
                        self.assertTrue(count == 0 or count + already >= minimum, json.dumps(document))
                        seen[count > 0] += 1
                for plan, placement in zip(plans, PLACEMENTS):
                    answer("verify", objects, "--plan", self.file(plan), *flags)
                    self.assertEqual(answer("plan", objects[::-1], placement, *flags), plan)
        self.assertGreater(min(seen[True], seen[False]), len(SEEDS))

    def test_a_short_gang_would_not_fit_the_nodes_that_a_large_plan_leaves(self):
        """With enough nodes that the search skips those which it knows to be full."""
        dice = random.Random(0)
        objects = [node(f"n{n}", cpu=8, pool=None) for n in range(300)] + [group(cpu=8, maxSize=150)]
        asks = {f"job{n}": (dice.choice([2, 4, 16, 32]), dice.randint(1000, 8000)) for n in range(120)}
        for name, (count, cpu) in asks.items():
            objects += gang(name, count, cpu=f"{cpu}m", day=dice.randint(1, 28))
        plan = answer("plan", objects, EXACT)
        free = Counter({f"n{n}": 8000 for n in range(300)} | {each["name"]: 8000 for each in plan["newNodes"]})
        for each in plan["placements"]:
            free[each["node"]] -= asks[each["pod"].removeprefix("default/").split("-")[0]][1]
        rooms = [*free.values(), *[8000] * (150 - bought(plan))]
        self.assertGreaterEqual(min(rooms), 0)
        self.assertGreater(sum(each["short"] > 0 for each in plan["gangs"]), 10)
        for each in plan["gangs"]:
            count, cpu = asks[each["name"].removeprefix("default/")]
            if each["placed"] < count:
                self.assertEqual((each["placed"], each["short"]), (0, count - sum(room // cpu for room in rooms)))


if __name__ == "__main__":
    unittest.main()
