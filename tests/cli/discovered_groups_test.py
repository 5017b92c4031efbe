"""Groups from Cluster Autoscaler's status, its --nodes, the machine sets and the priority expander."""

import json
import unittest

import yaml
from manifests import WithFiles
from support import ZONE, answer, group, legal, metadata, node, pod, run

TYPE = "node.kubernetes.io/instance-type"
EKS = "eks.amazonaws.com/nodegroup"
UUID = "aec5f7d2-1b3c-4d5e-8f90-0123456789ab"
CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/"


def machine(name, labels=None, kind="m", **rest):
    """A node, and a pod that leaves it one core."""
    return [node(name, pool=None, labels={TYPE: kind, **(labels or {})}, **rest), pod(f"on-{name}", name, cpu=3)]


def pending(count, **spec):
    return [pod(f"new-{index}", cpu=3, **spec) for index in range(count)]


def config_map(name, **data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata(f"kube-system/{name}"), "data": data}


def sized(name, target=1, least=0, most=3, **rest):
    health = {"status": "Healthy", "cloudProviderTarget": target, "minSize": least, "maxSize": most}
    return {"name": name, "health": health, **rest}


def status(*groups):
    return config_map("cluster-autoscaler-status", status=f"nodeGroups: {json.dumps(groups)}\n")


def priorities(*patterns):
    """Each pattern outranks those before it."""
    lines = [f"{10 * (rank + 1)}: [{json.dumps(pattern)}]\n" for rank, pattern in enumerate(patterns)]
    return config_map("cluster-autoscaler-priority-expander", priorities="".join(lines))


def machine_set(name, replicas, most=3, cluster=None, **capacity):
    """OpenShift's, or with a cluster a MachineDeployment."""
    prefix = "cluster.x-k8s.io" if cluster else "machine.openshift.io"
    sizes = {"min": "0", "max": str(most)} if most else {}
    annotations = {f"{prefix}/cluster-api-autoscaler-node-group-{end}-size": size for end, size in sizes.items()}
    annotations |= {CAPACITY + key: value for key, value in capacity.items()}
    return {
        "apiVersion": f"{prefix}/v1beta1",
        "kind": "MachineDeployment" if cluster else "MachineSet",
        "metadata": metadata(f"machines/{name}", annotations=annotations),
        "spec": {"replicas": replicas, **({"clusterName": cluster} if cluster else {})},
    }


def of_machine_set(name):
    return machine(f"{name}-1", {"set": name}, annotations={"machine.openshift.io/machine": f"machines/{name}-x7k2p"})


def sizes(plan):
    return {each["group"]: (each["from"], each["to"]) for each in plan["scaleUp"]}


class Discovery(WithFiles):
    def plan(self, cluster, *flags):
        """The plan, which must be the legal one that the printed groups give."""
        declared = list(yaml.safe_load_all(run("groups", stdin=cluster).stdout))
        plan, fed_back = answer("plan", cluster, *flags), legal("plan", [*cluster, *declared], *flags)
        for key in ("scaleUp", "newNodes", "placements", "unschedulable", "scaleDown", "unremovable"):
            self.assertEqual(fed_back[key], plan[key])
        return plan

    def assert_warns(self, plan, pattern):
        self.assertRegex("\n".join(plan["warnings"]), pattern)

    def test_each_cloud_s_names(self):
        gke = "https://www.googleapis.com/compute/v1/projects/p/zones/z/instanceGroups/"
        scale_set = (
            "azure:///subscriptions/s/providers/Microsoft.Compute/virtualMachineScaleSets/akswin/virtualMachines/0"
        )
        for name, member in {
            f"eks-web-{UUID}": machine("n", {EKS: "web"}),
            "eksctl-c-nodegroup-web-NodeGroup-1A2B": machine("n", {"alpha.eksctl.io/nodegroup-name": "web"}),
            "web.c.example.com": machine("n", {"kops.k8s.io/instancegroup": "web"}),
            "aks-web-12345678-vmss": machine("aks-web-12345678-vmss00000a"),
            "akswin": machine("akswin000000", providerID=scale_set),
            f"{gke}gke-long-na-web-0a1b2c3d-grp": machine("gke-long-name-web-0a1b2c3d-x9zq"),
            f"{gke}workers": machine("workers-x9zq"),
            UUID: machine("n", {"doks.digitalocean.com/node-pool": "web", "doks.digitalocean.com/node-pool-id": UUID}),
            "web": machine("n", {"hcloud/node-group": "web"}),
            "MachineSet/machines/web": of_machine_set("web"),
        }.items():
            with self.subTest(name):
                plan = self.plan([*member, status(sized(name)), *pending(4)])
                self.assertEqual((list(sizes(plan).values()), len(plan["unschedulable"])), ([(1, 3)], 2))

    def test_discovery_can_be_turned_off(self):
        cluster = [*machine("n", {EKS: "web"}), status(sized(f"eks-web-{UUID}")), *pending(4)]
        self.assertEqual(sizes(legal("plan", cluster, "--discover=false")), {"web": (1, 5)})

    def test_a_group_is_one_across_its_zones(self):
        nodes = [each for zone in "xy" for each in machine(f"n{zone}", {EKS: "web", ZONE: zone})]
        plan = self.plan([*nodes, status(sized(f"eks-web-{UUID}", 2)), *pending(3, nodeSelector={ZONE: "x"})])
        self.assertEqual(sizes(plan), {"web": (2, 3)})
        self.assert_warns(plan, "may span zones")

    def test_minimum_and_target(self):
        empty = [machine(name, {EKS: "web"})[0] for name in ("a", "b", "c")]
        self.assertEqual(len(self.plan([*empty, status(sized(f"eks-web-{UUID}", 3, least=2))])["scaleDown"]), 1)
        cluster = [*machine("n", {EKS: "web"}), *pending(1)]
        plan = self.plan([*cluster, status(sized(f"eks-web-{UUID}", 2))])
        self.assertEqual((sizes(plan), [each["upcoming"] for each in plan["newNodes"]]), ({}, [True]))
        self.assertEqual(sizes(self.plan([*cluster, status(sized(f"eks-web-{UUID}", 0, most=1))])), {})

    def test_a_lost_node_is_not_on_its_way(self):
        nodes = [*machine("a", {EKS: "web"}), *machine("b", {EKS: "web"})]
        plan = self.plan([*nodes, status(sized(f"eks-web-{UUID}", 2))], "--lose", "kubernetes.io/hostname=a")
        self.assertEqual((plan["newNodes"], len(plan["unschedulable"])), ([], 1))

    def test_a_group_that_is_backed_off_does_not_grow(self):
        backed_off = sized(f"eks-web-{UUID}", 2, scaleUp={"status": "Backoff"})
        plan = self.plan([*machine("n", {EKS: "web"}), status(backed_off), *pending(1)])
        self.assertEqual(plan["newNodes"], [])
        self.assert_warns(plan, "backed off")

    def test_what_matches_no_node_or_several_groups_is_not_used(self):
        for groups in ([sized("web-asg")], [sized(f"eks-web-{UUID}"), sized(f"eks-web-{UUID[:-1]}0")]):
            plan = legal("plan", [*machine("n", {EKS: "web"}), status(*groups), *pending(4)])
            self.assertEqual(sizes(plan), {"web": (1, 5)})
            self.assert_warns(plan, "from cluster-autoscaler-status that cannot be matched")

    def test_nodes_outside_a_status_that_is_wholly_matched_are_left_alone(self):
        fixed = machine("fixed", {EKS: "fixed"})[0]
        cluster = [*machine("n", {EKS: "web"}), fixed, status(sized(f"eks-web-{UUID}"), sized("batch", 0))]
        plan = self.plan(cluster)
        self.assertIn({"node": "fixed", "reason": "NotAutoscaled"}, plan["unremovable"])
        self.assert_warns(plan, r"from cluster-autoscaler-status with no node to copy \(batch\)")
        self.assertEqual(len(answer("plan", cluster, "--infer-groups")["scaleDown"]), 1)

    def test_declared_groups_win(self):
        nodes = [*machine("a", {EKS: "one", "pool": "a"}), *machine("b", {EKS: "two"})]
        both = status(sized(f"eks-one-{UUID}", most=9), sized(f"eks-two-{UUID}"))
        plan = answer("plan", [*nodes, both, group(maxSize=2), *pending(9)])
        self.assertEqual(sizes(plan), {"a": (1, 2), "two": (1, 3)})

    def test_the_nodes_argument(self):
        container = {"name": "main", "image": "cluster-autoscaler:v1", "args": ["--nodes=1:2:web"]}
        template = {"metadata": {"labels": {"app": "ca"}}, "spec": {"containers": [container]}}
        deployment = {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": metadata("kube-system/cluster-autoscaler"),
            "spec": {"replicas": 1, "selector": {"matchLabels": {"app": "ca"}}, "template": template},
        }
        plan = self.plan([*machine("n", {"nodepool": "web"}), deployment, *pending(3)])
        self.assertEqual(sizes(plan), {"m": (1, 2)})

    def test_machine_sets(self):
        gpu = machine_set("gpu", 0, 2, cpu="8", memory="32Gi", labels="accelerator=yes")
        sets = [machine_set("web", 1), machine_set("infra", 1, most=0), gpu]
        plan = self.plan([*of_machine_set("web"), *of_machine_set("infra"), *sets, *pending(9)])
        self.assertEqual(sizes(plan), {"gpu": (0, 2), "web": (1, 3)})
        self.assert_warns(plan, "known only by its annotations")

    def test_machine_deployments_of_other_clusters_give_no_nodes(self):
        member = machine("n", annotations={"cluster.x-k8s.io/owner-name": "md-0-7xk2p"})
        empty = [machine_set(f"{name}-big", 0, 1, name, cpu="4", memory="8Gi") for name in ("ours", "theirs")]
        plan = self.plan([*member, machine_set("md-0", 1, 2, "ours"), *empty, *pending(5)])
        self.assertEqual(sizes(plan), {"md-0-7xk2p": (1, 2), "ours-big": (0, 1)})
        self.assert_warns(plan, "from MachineDeployments that cannot be matched.*theirs-big")

    def test_each_node_of_a_mixed_group_has_its_own_price(self):
        prices = self.folder / "prices.csv"
        prices.write_text("instance_type,price_per_hour\nm,1\ndear,4\n")
        dear = machine("a", {EKS: "web"}, "dear")
        rest = [*machine("b", {EKS: "web"}), *machine("c", {EKS: "web"}), status(sized(f"eks-web-{UUID}", 3, most=9))]
        for cluster, after in (([*dear, *rest, *pending(1)], 7), ([dear[0], *rest], 2)):
            summary = answer("plan", cluster, "--prices", prices)["summary"]
            self.assertEqual((summary["costPerHourBefore"], summary["costPerHourAfter"]), (6, after))
            self.assertLessEqual(summary["costPerHourFloor"], after)
        self.assertIn(b"differ in price", run("groups", "--prices", prices, stdin=[*dear, *rest]).stdout)

    def test_a_mixed_group_s_upcoming_nodes_count_once(self):
        prices = self.folder / "prices.csv"
        prices.write_text("instance_type,price_per_hour\nm,1\ndear,4\n")
        nodes = [*machine("a", {EKS: "web"}), *machine("b", {EKS: "web"}, "dear")]
        plan = answer("plan", [*nodes, status(sized(f"eks-web-{UUID}", 3, most=9)), *pending(2)], "--prices", prices)
        self.assertEqual(sorted(each["upcoming"] for each in plan["newNodes"]), [False, True])

    def preferring(self, *patterns):
        names = ("a-demand", "b-spot-12")
        nodes = [each for name in names for each in machine(name, {EKS: name})]
        report = status(*(sized(f"eks-{name}-{UUID}") for name in names))
        return self.plan([*nodes, report, priorities(*patterns), *pending(1)], "--expander=priority")

    def test_priorities_are_regular_expressions(self):
        usual = ".*spot.*", r"^eks-b-\w+?-\d{2}-", "(?i)SPOT", "(?:x|spot)-[0-9]+", r"b\-[^\d\-]+\-1"
        for pattern in (*usual, r"\b\pL{4}-\Q12\E", "-(?i:S)(((([[:lower:]])))){3}-", "x" * 300 + "|spot"):
            with self.subTest(pattern):
                self.assertEqual(list(sizes(self.preferring(".*", pattern))), ["b-spot-12"])
        self.assertEqual(list(sizes(self.preferring("spot", "demand", "^spot"))), ["a-demand"])
        self.assertEqual(list(sizes(self.preferring("spot"))), ["b-spot-12"])

    def test_a_pattern_that_cannot_be_read_gives_no_priorities(self):
        for pattern in ("*spot", "(spot", r"\C", "(?=a)", "[a", "(a{99}){99}", "a" * 11000, "a\\"):
            with self.subTest(pattern):
                plan = self.preferring("spot", pattern)
                self.assertEqual(list(sizes(plan)), ["a-demand"])
                self.assert_warns(plan, "priority-expander has a pattern that cannot be read")

    def test_priorities_are_not_matched_to_inferred_names(self):
        plan = legal("plan", [*machine("n", {EKS: "spot"}), priorities("spot")])
        self.assert_warns(plan, "cluster-autoscaler-priority-expander cannot be matched")

    def test_beside_node_pools_groups_are_inferred_only_for_cluster_autoscaler(self):
        pool = {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "default"}, "spec": {}}
        cluster = [*machine("n", {EKS: "web"}), pool]
        self.assertNotIn(b"name: web", run("groups", stdin=cluster).stdout)
        self.assertIn(b"name: web", run("groups", stdin=[*cluster, status(sized("unknown"))]).stdout)


if __name__ == "__main__":
    unittest.main()
