"""`savings`: each row comes true when its change is made to the dump, and that is planned."""

import gzip
import json
import re
import unittest
from copy import deepcopy

import yaml
from checker.karpenter import INSTANCE_TYPE
from karpenter_objects import instance_type, node_pool, offering, pool_node
from manifests import manifest, running, vertical_scaler
from support import EXACT, EXAMPLES, HOST, NOW, ZONE, answer, budget, group, legal, node, pod, run

CA = "cluster-autoscaler.kubernetes.io/"
DO_NOT_DISRUPT = {"karpenter.sh/do-not-disrupt": "true"}
BUSY = [group(), node("busy"), pod("resident", "busy", cpu="2500m", nodeSelector={HOST: "busy"})]


def objects_of(cluster, kind):
    return [each for each in cluster if each["kind"] == kind]


def pods_of(cluster, subject):
    kind, key = subject.split()
    name = key.split("/")[1]

    def is_its(each):
        owner = each["metadata"].get("ownerReferences", [{"kind": "Pod", "name": each["metadata"]["name"]}])[0]
        return owner["name"].rpartition("-")[0] == name if kind == "Deployment" else owner["name"] == name

    return list(filter(is_its, objects_of(cluster, "Pod")))


def named(cluster, kind, name):
    (found,) = (each for each in objects_of(cluster, kind) if each["metadata"]["name"] == name.rpartition("/")[2])
    return found


def annotate(objects, key, value):
    for each in objects:
        annotations = {**each["metadata"].get("annotations", {}), key: value}
        each["metadata"]["annotations"] = {key: value for key, value in annotations.items() if value}


def unblock(cluster, subject, change):
    """Does what the words say, as an operator would."""
    kind, name = subject.split()
    if found := re.match(r"loosen the budget (\S+)", change):
        status = named(cluster, "PodDisruptionBudget", found[1])["status"]
        status.update(disruptionsAllowed=1, desiredHealthy=max(status.get("currentHealthy", 0) - 1, 0))
    elif found := re.match(r"add (\S+) to its pods' annotation (\S+)", change):
        annotate(pods_of(cluster, subject), found[2], found[1])
    elif found := re.match(r"annotate .* with (\S+)=true", change):
        annotate(pods_of(cluster, subject), found[1], "true")
    elif change.startswith("remove its pods' annotation"):
        for key in CA + "safe-to-evict", *DO_NOT_DISRUPT:
            annotate(pods_of(cluster, subject), key, None)
    elif found := re.match(r"remove its annotation (\S+)", change):
        annotate([named(cluster, kind, name)], found[1], None)
    elif found := re.match(r"lower its minSize from \d+ to (\d+)", change):
        named(cluster, kind, name)["spec"]["minSize"] = int(found[1])
    elif change.startswith("give it a PodDisruptionBudget"):
        cluster.append(budget(name, pods_of(cluster, subject)[0]["metadata"]["labels"], 1))
    elif found := re.match(r"delete the budgets over its pods, but for (\S+)", change):
        kept = named(cluster, "PodDisruptionBudget", found[1])
        cluster[:] = [each for each in cluster if each["kind"] != kept["kind"] or each is kept]
    elif change.startswith("delete its pods"):
        cluster[:] = [each for each in cluster if each not in pods_of(cluster, subject)]
    elif found := re.match(r"set its consolidationPolicy to (\w+)", change):
        named(cluster, kind, name)["spec"]["disruption"]["consolidationPolicy"] = found[1]
    elif found := re.match(r"give it one disruption budget, of (\S+)", change):
        named(cluster, kind, name)["spec"]["disruption"]["budgets"] = [{"nodes": found[1]}]
    elif not change.startswith("set --min-replica-count"):
        raise AssertionError(f"no operator knows how to {change}")


def allow_other_types(cluster, row):
    cluster += filter(None, yaml.safe_load_all(row["nodeGroups"] or ""))
    for name, keys in re.findall(r"remove the requirements of NodePool (\S+) on (.*?), so", row["change"]):
        spec = named(cluster, "NodePool", name)["spec"]["template"]["spec"]
        spec["requirements"] = [each for each in spec["requirements"] if each["key"] not in keys.split(", ")]


def right_size(cluster, row):
    """Only for a workload of one container."""
    if "recommend" in row["change"]:
        (scaler,) = objects_of(cluster, "VerticalPodAutoscaler")
        requests = scaler["status"]["recommendation"]["containerRecommendations"][0]["target"]
    else:
        requests = dict(each.split(":") for each in row["change"].split()[-1].split(","))
    for each in pods_of(cluster, row["subject"]):
        each["spec"]["containers"][0]["resources"]["requests"].update(requests)


def figures_of(plan):
    """The cost, the nodes and the moves at its end."""
    added = sum(not each["upcoming"] for each in plan["newNodes"])
    moves = sum(len(each["moves"]) for each in plan["scaleDown"])
    return plan["summary"]["costPerHourAfter"], added - len(plan["scaleDown"]), moves


class Rows(unittest.TestCase):
    def rows(self, cluster, *flags, requests=(), planner=legal):
        """The levers and savings of the rows, each of which has been seen to come true."""
        savings = answer("savings", cluster, *flags, *requests)
        cluster = deepcopy(cluster)
        before = figures_of(planner("plan", cluster, *flags, "--scale-down-enabled=false"))
        self.assertAlmostEqual(savings["costPerHour"] + savings["growth"]["costPerHour"], before[0])
        for row in savings["levers"]:
            if row["lever"] == "Unblock":
                unblock(cluster, row["subject"], row["change"])
            elif row["lever"] == "InstanceTypes":
                allow_other_types(cluster, row)
            elif row["lever"] == "Requests":
                right_size(cluster, row)
            plan = planner("plan", cluster, *flags, *(each for each in row["flags"] if "--requests" not in each))
            after = figures_of(plan)
            self.assertAlmostEqual(row["savingPerHour"], before[0] - after[0], msg=row)
            self.assertEqual((row["nodes"], row["moves"]), (before[1] - after[1], after[2] - before[2]), row)
            self.assertEqual(row["rehearsal"], plan["rehearsal"])
            before = after
        self.assertAlmostEqual(
            savings["total"]["savingPerHour"], sum(row["savingPerHour"] for row in savings["levers"])
        )
        return [(row["lever"], round(row["savingPerHour"], 6)) for row in savings["levers"]]

    def test_scale_down(self):
        cluster = [*BUSY, node("idle"), node("light"), pod("web", "light")]
        for flags in [], [EXACT], ["--scale-down-enabled=false"]:
            self.assertEqual(self.rows(cluster, *flags), [("ScaleDown", 2)])
        (row,) = answer("savings", cluster)["levers"]
        self.assertEqual([row[key] for key in ("nodes", "cpu", "memoryGiB", "restarts")], [2, 8, 32, 1])

    def test_consolidation(self):
        cluster = [group("a", price=8), group("b", price=3), node("n1"), node("idle"), pod("web", "n1", cpu=3)]
        self.assertEqual(self.rows(cluster), [("ScaleDown", 8), ("Consolidate", 5)])

    def test_each_kind_of_blocker(self):
        app = {"labels": {"app": "db"}, "owner": "StatefulSet/db"}
        young = pod("kube-system/dns", "held", owner="ReplicaSet/dns", labels={"app": "dns"})
        young["metadata"]["creationTimestamp"] = NOW
        disks = [{"name": "cache", "emptyDir": {}}, {"name": "logs", "hostPath": {"path": "/"}}]
        cases = {
            "a spent budget": [pod("db", "held", **app), budget("db", {"app": "db"}, 0)],
            "two budgets": [pod("db", "held", **app), budget("db", {"app": "db"}, 1), budget("all", {}, 1)],
            "no controller": [pod("bare", "held", owner=None)],
            "a lost controller": [pod("db", "held", **app), manifest("StatefulSet", "other")],
            "not safe": [pod("db", "held", annotations={CA + "safe-to-evict": "false"}, **app)],
            "not disrupted": [pod("db", "held", annotations=DO_NOT_DISRUPT, **app)],
            "on completion": [pod("db", "held", annotations={CA + "safe-to-evict": "on-completion"}, **app)],
            "local storage": [pod("db", "held", volumes=disks, **app)],
            "kube-system": [young],
            "the node": [node("held", annotations={CA + "scale-down-disabled": "true"})],
            "the group": [group(minSize=2)],
        }
        for name, objects in cases.items():
            with self.subTest(name):
                cluster = {(each["kind"], each["metadata"]["name"]): each for each in [*BUSY, node("held"), *objects]}
                self.assertEqual(self.rows(list(cluster.values())), [("Unblock", 1)])
        few = [*BUSY, node("held"), pod("web", "held"), manifest("ReplicaSet", "web", 1)]
        self.assertEqual(self.rows(few, "--min-replica-count=2"), [("Unblock", 1)])

    def test_the_blockers_of_a_node_pool(self):
        nodes = [instance_type(4), *pool_node("n1", "p"), *pool_node("n2", "p"), pod("a", "n1"), pod("b", "n2")]
        for disruption in {"consolidationPolicy": "WhenEmpty"}, {"budgets": [{"nodes": "0"}]}:
            with self.subTest(disruption):
                pool = node_pool("p", disruption={"consolidateAfter": "0s", **disruption})
                self.assertEqual(self.rows([pool, *nodes]), [("Unblock", 0.4)])

    def test_blockers_that_share_a_node_save_only_together(self):
        stubborn = pod("db", "held", cpu="500m", labels={"app": "db"}, annotations={CA + "safe-to-evict": "false"})
        cluster = [
            *BUSY,
            node("held"),
            stubborn,
            budget("db", {"app": "db"}, 0),
            pod("bare", "held", "500m", owner=None),
        ]
        self.assertEqual(self.rows(cluster), [("Unblock", 0), ("Unblock", 0), ("Unblock", 1)])
        limited = answer("savings", cluster, "--max-blockers=2")
        self.assertEqual(limited["levers"], [])
        self.assertIn("--max-blockers", " ".join(limited["notes"]))

    def test_a_blocker_whose_pods_have_nowhere_to_go_saves_nothing(self):
        self.assertEqual(self.rows([*BUSY, node("held"), pod("bare", "held", cpu=3, owner=None)]), [])

    def test_other_instance_types_for_a_node_pool(self):
        pool = node_pool("p", [{"key": INSTANCE_TYPE, "operator": "In", "values": ["c8"]}])
        cluster = [pool, instance_type(8), instance_type(2), *pool_node("n1", "p", 8), pod("web", "n1")]
        self.assertEqual(self.rows(cluster), [("InstanceTypes", 0.6)])

    def test_other_instance_types_for_a_group(self):
        place = {ZONE: "a", INSTANCE_TYPE: "c8", "kubernetes.io/arch": "amd64"}
        unfit = [
            instance_type(2, 0.01, {"kubernetes.io/arch": "arm64"}, "arm"),
            instance_type(2, name="spot", offerings=[offering(0.01, capacity_type="spot")]),
            instance_type(2, name="far", offerings=[offering(0.01, zone="b")]),
        ]
        cluster = [group(cpu=8, labels=place), node("n1", 8, labels=place), *unfit, instance_type(2), instance_type(4)]
        cluster.append(pod("web", "n1", nodeSelector={"pool": "a"}))
        self.assertEqual(self.rows(cluster), [("InstanceTypes", 0.8)])
        (twin,) = yaml.safe_load_all(answer("savings", cluster)["levers"][0]["nodeGroups"])
        joined = node("n2", 2, labels=twin["spec"]["template"]["metadata"]["labels"])
        self.assertEqual(answer("plan", [*cluster, twin, joined])["nodeCosts"]["n2"], 0.2)
        daemon = pod("agent", "n1", cpu="1500m", owner="DaemonSet/agent")
        self.assertEqual(self.rows([*cluster, daemon]), [("InstanceTypes", 0.6)])

    def test_requests(self):
        hosts = "n1", "n2", "n3"
        cluster = [group(), *map(node, hosts), *running(manifest("Deployment", "web", 3, cpu=3), *hosts)]
        self.assertEqual(self.rows(cluster), [])
        self.assertEqual(self.rows(cluster, requests=["--requests=deploy/default/web=cpu:2"]), [("Requests", 1)])
        cluster.append(vertical_scaler("web", main={"cpu": "1"}))
        self.assertEqual(self.rows(cluster), [("Requests", 2)])
        self.assertEqual(answer("savings", cluster)["levers"][0]["restarts"], 5)

    def test_requests_that_leave_a_pod_with_no_node_save_nothing(self):
        web = manifest("Deployment", "web", 1, cpu=3)
        cluster = [group(), node("n1"), *running(web, "n1"), vertical_scaler("web", main={"cpu": "9"})]
        savings = answer("savings", cluster)
        self.assertEqual(savings["levers"], [])
        self.assertIn("the other requests would leave more pods with no node", savings["notes"])

    def test_the_example_with_and_without_a_catalog(self):
        objects = json.loads(gzip.decompress((EXAMPLES / "cluster.json.gz").read_bytes()))["items"]
        prices = "--prices", EXAMPLES / "prices.csv"
        self.assertEqual(
            [lever for lever, _ in self.rows(objects, *prices, planner=answer)][:2], ["ScaleDown", "Unblock"]
        )
        places = [offering(0.2, f"eu-west-1{zone}") for zone in "abc"]
        objects.append(instance_type(8, labels={"kubernetes.io/arch": "amd64"}, offerings=places))
        self.assertEqual(self.rows(objects, *prices, planner=answer)[-1][0], "InstanceTypes")


class Words(unittest.TestCase):
    CLUSTER = [*BUSY, group("b", cpu=8, price=3), node("idle"), pod("big", cpu=8)]

    def test_growth_is_no_part_of_a_saving(self):
        savings = answer("savings", self.CLUSTER)
        self.assertEqual(
            [savings["growth"][key] for key in ("pendingPods", "nodes", "cpu", "costPerHour")], [1, 1, 8, 3]
        )
        lines = run("savings", stdin=self.CLUSTER).stdout.decode().splitlines()
        self.assertEqual(lines[0], "You can save $730 a month, 20% of $3,650 after growth")
        self.assertIn("1 pending pod adds 1 node, for $2,190 a month", lines[3])

    def test_with_no_price_there_is_still_a_figure(self):
        cluster = [group(price=None), node("idle")]
        text = run("savings", stdin=cluster).stdout.decode()
        self.assertEqual(text.splitlines()[0], "You can do without 1 node, 4 cores and 16 GiB")
        self.assertNotIn("$", text)
        self.assertIsNone(answer("savings", cluster)["levers"][0]["savingPerHour"])

    def test_threads_change_no_byte(self):
        example = EXAMPLES / "cluster.json.gz"
        self.assertEqual(*(run("savings", example, "-o", "json", "--threads", count).stdout for count in (1, 3)))


if __name__ == "__main__":
    unittest.main()
