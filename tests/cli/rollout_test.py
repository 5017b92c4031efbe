"""`rollout`, beyond the cases recorded on a control plane: fixes, new nodes, autoscalers and refusals."""

import unittest

from manifests import WithFiles, apart, changed, manifest, quota, running, simple, with_image
from support import HOST, NOW, ZONE, answer, group, node, pod, run

WEB = manifest("Deployment", "web", 3, affinity=apart({"app": "web"}, ZONE))
ZONES = [node(zone, pool=None, labels={ZONE: zone}) for zone in "abc"]


class Rollouts(WithFiles):
    def rollout(self, cluster, release, *flags, status):
        document = answer("rollout", cluster, "--add", self.file(release), *flags, status=status)
        return {**document, **document["workloads"][0]}

    def test_it_names_the_cause_and_a_fix_that_works(self):
        cluster = [*ZONES, *running(WEB, *"abc")]
        text = run("rollout", "--add", self.file(with_image(WEB)), stdin=cluster, status=1).stdout.decode()
        self.assertRegex(text, r"(?s)^No: .*default/web stalls at 0 of 3\s+its surge pod has no node.*anti-affinity")
        self.assertIn("fix: allow maxUnavailable: 1", text)
        self.rollout(cluster, changed(with_image(WEB), strategy={"rollingUpdate": {"maxUnavailable": 1}}), status=0)

    def test_a_pod_that_never_preempts_may_take_the_room_that_a_surge_pod_frees(self):
        cart = manifest("Deployment", "cart", 1, cpu=2, priority=5)
        cluster = [node("n1", pool=None), *running(cart, "n1"), pod("spare", "n1", cpu=2, priority=-99)]
        for priority, status in ((9, 1), (5, 0)):
            with self.subTest(priority=priority):
                patient = pod("api", cpu=2, owner="ReplicaSet/api", priority=priority, preemptionPolicy="Never")
                self.rollout([*cluster, patient], with_image(cart), status=status)

    def test_recreate_is_named_where_only_that_works(self):
        small = manifest("Deployment", "web", 4)
        cluster = [node("n1", pool=None), *running(small, *["n1"] * 4)]
        release = manifest("Deployment", "web", 2, cpu=2, affinity=apart({"pod-template-hash": "abc"}, HOST))
        self.assertIn("Recreate", self.rollout(cluster, release, status=1)["fix"])

    def test_no_fix_is_named_where_none_of_the_strategies_helps(self):
        stalled = self.rollout([*ZONES, *running(WEB, *"abc")], manifest("Deployment", "web", 3, cpu=5), status=1)
        self.assertIsNone(stalled["fix"])

    def test_a_plan_warns_and_fails_where_the_way_to_its_end_is_blocked(self):
        flags = ["--add", self.file(with_image(WEB)), "--fail-on", "unschedulable"]
        plan = answer("plan", [*ZONES, *running(WEB, *"abc")], *flags, status=1)
        self.assertEqual(plan["unschedulable"], [])
        self.assertIn("the rollout of Deployment default/web stalls", " ".join(plan["warnings"]))

    def test_a_plan_plays_the_way_there_on_its_own_spare_nodes(self):
        release = []
        for index in range(6):
            cache, web = {"app": f"cache{index}"}, {"app": f"web{index}"}
            beside = {"podAffinity": apart(cache, HOST)["podAntiAffinity"], **apart(web, HOST)}
            release.append(manifest("Deployment", cache["app"], 4, affinity=apart(cache, HOST)))
            release.append(manifest("Deployment", web["app"], 4, affinity=beside))
        cluster, flags = [group(cpu=8, memory="32Gi")], ["--add", self.file(*release)]
        self.assertFalse(answer("rollout", cluster, *flags, status=1)["ok"])
        self.assertEqual(answer("plan", cluster, *flags, "--fail-on", "unschedulable")["warnings"], [])

    def test_a_group_grows_for_the_surge_unless_it_may_not(self):
        full = manifest("Deployment", "web", 2, cpu=2)
        cluster, release = [node("n1"), *running(full, "n1", "n1")], with_image(full)
        self.assertEqual(
            self.rollout([*cluster, group()], release, status=0)["scaleUp"], [{"group": "a", "from": 1, "to": 2}]
        )
        self.assertEqual(self.rollout([*cluster, group()], release, "--no-new-nodes", status=1)["scaleUp"], [])
        self.rollout([*cluster, group(maxSize=1)], release, status=1)

    def test_the_clusters_old_troubles_are_not_judged(self):
        document = self.rollout(
            [node("n1"), group(), pod("huge", cpu=99), pod("large", cpu=4)], WEB, "--no-new-nodes", status=1
        )
        self.assertEqual(len(document["workloads"]), 1)
        self.rollout([node("n1"), pod("huge", cpu=99)], manifest("Job", "sum"), status=0)

    def test_an_autoscaler_gives_the_replicas(self):
        web = manifest("Deployment", "web", 3)
        target = {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "minReplicas": 2, "maxReplicas": 6}
        scaler = simple("HorizontalPodAutoscaler", "web", "autoscaling/v2", spec=target)
        cluster, release = [node("n1", pool=None), scaler, *running(web, *["n1"] * 3)], with_image(
            changed(web, replicas=1)
        )
        self.assertEqual(self.rollout(cluster, release, status=0)["replicas"], 3)
        self.assertEqual(self.rollout(cluster, release, "--hpa", "max", status=1)["replicas"], 6)

    def test_a_release_that_holds_only_in_some_orders_is_no_yes(self):
        cluster = [node("roomy", pool=None), node("tight", cpu=1, pool=None)]
        flags = ["--add", self.file(manifest("Deployment", "large", cpu=4), manifest("Deployment", "small"))]
        first = answer("rollout", cluster, *flags, status=1)["workloads"][0]
        self.assertRegex(f"{first['workload']}: {first['cause']}", r"default/large: in \d+ of 200 runs, ")

    def test_what_the_api_server_refuses_never_starts(self):
        web, job = changed(WEB, selector={"matchLabels": {"app": "web"}}), manifest("Job", "sum")
        database = manifest("StatefulSet", "db", 0, claims={"data": "1Gi"})
        cluster = [*ZONES, *running(web, *"abc"), job, database, quota({"count/daemonsets.apps": "0"})]
        for release, why in (
            (
                changed(web, selector={"matchExpressions": [{"key": "app", "operator": "Exists"}]}),
                "selector cannot be changed",
            ),
            (changed(manifest("Deployment", "api"), selector={"matchLabels": {"app": "other"}}), "does not match"),
            (with_image(job), "template cannot be changed"),
            (manifest("StatefulSet", "db", 0, claims={"data": "2Gi"}), "volumeClaimTemplates"),
            (manifest("DaemonSet", "agent"), "count/daemonsets.apps"),
            (changed(with_image(web), paused=True), "paused"),
        ):
            with self.subTest(why):
                self.assertIn(why, self.rollout(cluster, release, status=1)["cause"])

    def test_lowering_a_partition_goes_on_with_the_same_template(self):
        database = changed(manifest("StatefulSet", "db", 2, cpu=3), updateStrategy={"rollingUpdate": {"partition": 1}})
        live, first, second = running({**database, "status": {"updateRevision": "new"}}, "n1", "n1")
        first["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "1"
        for each, revision in ((first, "old"), (second, "new")):
            each["metadata"]["labels"] = {"app": "db", "controller-revision-hash": revision}
        cluster = [node("n1", pool=None), live, first, second]
        self.assertEqual(self.rollout(cluster, database, status=0)["updated"], 1)
        self.rollout(cluster, changed(database, updateStrategy={"rollingUpdate": {"partition": 0}}), status=1)

    def test_pods_that_it_preempts_for_good_are_warned_of(self):
        cluster = [node("n1", pool=None), pod("batch", "n1", cpu=4)]
        document = self.rollout(cluster, manifest("Deployment", "api", priority=10), status=0)
        self.assertIn("of other workloads preempted (default/batch)", " ".join(document["warnings"]))

    def test_a_job_that_allows_no_failure_does_not_outlive_a_preemption(self):
        job, api = manifest("Job", "sum"), manifest("Deployment", "api", cpu=4, priority=10)
        for limit, status in ((1, 0), (0, 1)):
            live = changed(job, backoffLimit=limit)
            cluster = [node("n1", pool=None), node("n2", cpu=1, pool=None), *running(live, "n1")]
            answer("rollout", cluster, "--add", self.file(live, api), status=status)

    def test_it_needs_a_release(self):
        self.assertIn(b"rollout needs --add", run("rollout", "--now", NOW, stdin=ZONES, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
