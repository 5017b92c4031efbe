"""What the API server and the controllers make of --add and --scale: merging, admission and budgets."""

import unittest
from copy import deepcopy

from manifests import (
    WithFiles,
    apart,
    as_applied,
    by_default,
    changed,
    container_of,
    limit_range,
    manifest,
    quota,
    running,
    simple,
    with_image,
)
from support import HOST, LONG_AGO, NOW, ZONE, answer, budget, group, node, pod, run, storage_class, volume

WEB = manifest("Deployment", "web", 2)


def sized(resources, replicas=1, **pod_spec):
    workload = manifest("Deployment", "api", replicas, **pod_spec)
    container_of(workload)["resources"] = resources
    return workload


class Applying(WithFiles):
    def plan(self, cluster, *added, flags=()):
        return answer("plan", cluster, "--scale-down-enabled=false", "--add", self.file(*added), *flags)

    def pending(self, cluster, *added):
        return self.plan(cluster, *added)["summary"]["pendingPods"]

    def outcome(self, cluster, *added):
        """How many are placed, and why each of the others is not."""
        plan = self.plan(cluster, *added)
        return len(plan["placements"]), [each["message"] for each in plan["unschedulable"]]

    def assert_refused(self, cluster, added, placed, why):
        count, messages = self.outcome(cluster, added)
        self.assertEqual(count, placed)
        self.assertRegex(messages[0], why)

    def warnings(self, cluster, *added):
        return " ".join(self.plan(cluster, *added)["warnings"])


class Merging(Applying):
    def test_an_unchanged_manifest_changes_nothing_however_it_is_spelt(self):
        live = deepcopy(WEB)
        container_of(live).update(imagePullPolicy="Always", terminationMessagePolicy="File")
        container_of(live)["resources"]["requests"] = {"memory": "1024Mi", "cpu": "1000m"}
        live["spec"]["template"]["spec"].update(dnsPolicy="ClusterFirst", securityContext={}, restartPolicy="Always")
        live["spec"]["template"]["metadata"]["annotations"] = {"kubectl.kubernetes.io/restartedAt": "2025-01-01"}
        self.assertEqual(self.pending([node("n1"), *running(live, "n1", "n1")], WEB), 0)

    def test_a_field_that_planning_never_reads_is_a_change_too(self):
        release = deepcopy(WEB)
        container_of(release)["env"] = [{"name": "MODE", "value": "fast"}]
        self.assertEqual(self.pending([node("n1"), *running(WEB, "n1", "n1")], release), 2)
        self.assertEqual(self.pending([node("n1"), *running(as_applied(release), "n1", "n1")], WEB), 2)

    def test_what_someone_else_added_stays_and_what_they_changed_is_put_back(self):
        added, edited = deepcopy(WEB), with_image(WEB)
        added["spec"]["template"]["spec"]["nodeSelector"] = {"pool": "a"}
        cluster = [node("n1"), node("n2", pool=None, cpu=64), *running(as_applied(added, WEB), "n1", "n1")]
        self.assertEqual(self.pending(cluster, WEB), 0)
        self.assertEqual({each["node"] for each in self.plan(cluster, edited)["placements"]}, {"n1"})
        self.assertEqual(self.pending([node("n1"), *running(as_applied(edited, WEB), "n1", "n1")], WEB), 2)

    def test_requests_that_were_set_by_hand_stay(self):
        bare, live = sized({}, 3), sized({"requests": {"cpu": "2"}}, 3)
        cluster = [node("n1", pool=None), *running(as_applied(live, bare), "n1", "n1")]
        self.assert_refused(cluster, with_image(bare), 2, "Insufficient cpu")

    def test_omitted_replicas_stay_unless_they_were_applied(self):
        release = with_image(changed(WEB, replicas=None))
        self.assertEqual(self.pending([node("n1"), *running(WEB, "n1", "n1")], release), 2)
        self.assertEqual(self.pending([node("n1"), *running(as_applied(WEB), "n1", "n1")], release), 1)

    def test_an_unchanged_manifest_does_not_make_a_drain_possible(self):
        cluster = [node("n1"), node("n2", cpu=1), *running(WEB, "n1", "n1")]
        answer("drain", cluster, "--node", "n1", "--add", self.file(WEB), status=1)

    def test_new_nodes_keep_an_unchanged_daemon_set_and_get_a_new_or_larger_one(self):
        agent, big = manifest("DaemonSet", "agent", cpu=1), manifest("DaemonSet", "agent", cpu=2)
        waiting = [pod(f"job-{index}", cpu=1) for index in range(7)]
        for live, release, nodes in (([], agent, 2), (running(agent, "n1"), agent, 2), (running(agent, "n1"), big, 3)):
            with self.subTest(is_new=not live, nodes=nodes):
                self.assertEqual(len(self.plan([node("n1"), group(), *live, *waiting], release)["newNodes"]), nodes)

    def test_a_namespace_keeps_its_labels(self):
        live = {**simple("Namespace", "default"), "metadata": {"name": "default", "labels": {"team": "shop"}}}
        term = {"labelSelector": {}, "namespaceSelector": {"matchLabels": {"team": "shop"}}, "topologyKey": HOST}
        loner = pod(
            "other/loner", affinity={"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        )
        cluster = [node("n1", pool=None), live, pod("web", "n1"), loner]
        self.assertEqual(self.outcome(cluster, simple("Namespace", "default"))[0], 0)

    def test_the_namespace_flag_is_for_manifests_that_name_none(self):
        plan = self.plan([node("n1")], manifest("Job", "one"), manifest("Job", "own/two"), flags=("-n", "shop"))
        self.assertEqual(sorted(each["pod"] for each in plan["placements"]), ["own/two-new-1", "shop/one-new-1"])

    def test_of_helms_hooks_only_those_of_a_release_are_pods(self):
        for hook, count in (("test", 0), ("test-success", 0), ("pre-delete", 0), ("pre-install,pre-upgrade", 1)):
            with self.subTest(hook):
                self.assertEqual(self.pending([node("n1")], pod("check", annotations={"helm.sh/hook": hook})), count)

    def test_any_kind_with_replicas_and_a_template_counts_and_other_kinds_are_warned_of(self):
        argo = {**manifest("Rollout", "web", 3), "apiVersion": "argoproj.io/v1alpha1"}
        clones = {**manifest("CloneSet", "web", 1), "apiVersion": "apps.kruise.io/v1alpha1"}
        self.assertEqual(self.pending([node("n1")], argo, clones), 4)
        self.assertEqual(self.pending([node("n1"), *running(argo, "n1", "n1", "n1")], argo), 0)
        self.assertIn(
            "a Kafka", self.warnings([node("n1")], simple("Kafka", "bus", "kafka.strimzi.io/v1beta2", spec={}))
        )
        self.assertNotIn("Ingress", self.warnings([node("n1")], WEB, simple("Ingress", "web", "networking.k8s.io/v1")))


class Admission(Applying):
    NODE = node("n1", pool=None)

    def test_a_limit_range_gives_requests(self):
        self.assert_refused([self.NODE, limit_range(default={"cpu": "1"})], sized({}, 5), 4, "Insufficient cpu")
        self.assertEqual(
            self.outcome([self.NODE, limit_range(default={"cpu": "1"})], sized({"requests": {"cpu": "0"}}, 5))[0], 5
        )

    def test_a_limit_range_refuses(self):
        for item, why in (
            ({"max": {"cpu": "500m"}}, "more cpu than its limit of 500m"),
            ({"min": {"cpu": "2"}}, "at least 2 cpu"),
            ({"type": "Pod", "max": {"memory": "1Gi"}}, "the pod needs a limit of at most 1Gi"),
        ):
            with self.subTest(why):
                self.assert_refused([self.NODE, limit_range(**item)], WEB, 0, why)

    def test_a_limit_range_s_default_may_exceed_the_pod_level_request(self):
        workload = sized({}, 2)
        workload["spec"]["template"]["spec"]["resources"] = {"limits": {"cpu": "500m"}}
        why = "with the defaults of its LimitRanges, its containers request 1 cpu, above the pod-level request of 500m"
        self.assert_refused([self.NODE, limit_range(defaultRequest={"cpu": "1"})], workload, 0, why)
        self.assertEqual(self.outcome([self.NODE, limit_range(defaultRequest={"cpu": "500m"})], workload), (2, []))

    def test_a_quota_counts_the_pods_that_stay_and_not_those_replaced(self):
        cluster = [self.NODE, quota({"requests.cpu": "3"}), *running(WEB, "n1", "n1")]
        self.assertEqual(self.outcome(cluster, with_image(changed(WEB, replicas=3))), (3, []))
        self.assert_refused(cluster, manifest("Job", "sum", 2), 1, "ResourceQuota default/team has 3 of 3 requests.cpu")

    def test_a_quota_does_not_count_the_terminating_pod_whose_name_is_needed(self):
        cluster = [self.NODE, quota({"pods": "1"}), *running(manifest("StatefulSet", "db", 1), "n1")]
        cluster[-1]["metadata"]["deletionTimestamp"] = NOW
        self.assertEqual(self.outcome(cluster, with_image(cluster[2])), (1, []))

    def test_a_quota_does_not_count_the_pods_that_it_has_refused(self):
        api = manifest("Deployment", "api", 3)
        cluster = [self.NODE, quota({"pods": "3"}), *running(WEB, "n1", "n1")]
        plan = self.plan(cluster, api, flags=["--scale", "deploy/default/web=3"])
        self.assertEqual(["3 of 3 pods" in each["message"] for each in plan["unschedulable"]], [True] * 3)

    def test_fit_tells_a_refused_pod_from_its_admitted_twin(self):
        classes = answer("fit", [self.NODE, quota({"pods": "1"})], "--add", self.file(WEB))["classes"]
        self.assertEqual([each["nodes"] for each in classes], [["n1"], []])

    def test_a_quotas_status_counts_where_it_knows_of_more(self):
        self.assert_refused(
            [self.NODE, {**quota({"pods": "5"}), "status": {"used": {"pods": "4"}}}], WEB, 1, "5 of 5 pods"
        )

    def test_a_quota_takes_only_the_pods_in_its_scopes(self):
        for scope, placed in (("BestEffort", 2), ("NotBestEffort", 0), ("Terminating", 2), ("NotTerminating", 0)):
            with self.subTest(scope):
                self.assertEqual(self.outcome([self.NODE, quota({"pods": "0"}, scopes=[scope])], WEB)[0], placed)

    def test_a_quota_on_storage_refuses_claims(self):
        cluster = [
            self.NODE,
            quota({"requests.storage": "15Gi"}),
            by_default(storage_class("fast", "example.com/disk")),
        ]
        self.assert_refused(cluster, manifest("StatefulSet", "db", 2, claims={"data": "10Gi"}), 1, "10Gi of 15Gi")

    def test_a_runtime_class_adds_overhead_and_a_selector(self):
        sandbox = simple("RuntimeClass", "vm", "node.k8s.io/v1", handler="vm", overhead={"podFixed": {"cpu": "1"}})
        release = manifest("Deployment", "api", 3, runtimeClassName="vm")
        self.assert_refused([self.NODE, sandbox], release, 2, "Insufficient cpu")
        self.assert_refused(
            [self.NODE, {**sandbox, "scheduling": {"nodeSelector": {"vm": "yes"}}}], release, 0, "selector"
        )
        self.assert_refused([self.NODE], release, 0, "no RuntimeClass vm")

    def test_a_gpu_pod_tolerates_the_gpu_taint_where_the_cluster_says_so(self):
        gpus = {"resources": {"nvidia.com/gpu": "1"}, "taints": [{"key": "nvidia.com/gpu", "effect": "NoSchedule"}]}
        release = sized({"limits": {"nvidia.com/gpu": "1"}})
        self.assertEqual(
            self.outcome([node("g", labels={"cloud.google.com/gke-nodepool": "g"}, **gpus)], release)[0], 1
        )
        self.assertEqual(self.outcome([node("g", **gpus)], release)[0], 0)
        self.assertIn("ExtendedResourceToleration", self.warnings([node("g", **gpus)], release))

    def test_new_pods_get_the_sidecar_that_the_live_ones_show(self):
        *owners, live = running(changed(WEB, replicas=1), "n1")
        live["spec"]["containers"].append({"name": "proxy", "image": "proxy", "resources": {"requests": {"cpu": "1"}}})
        cluster = [self.NODE, *owners, live]
        self.assert_refused(cluster, with_image(changed(WEB, replicas=3)), 2, "Insufficient cpu")
        self.assertEqual(len(answer("plan", cluster, "--scale", "deploy/default/web=3")["unschedulable"]), 1)
        self.assertEqual(answer("capacity", cluster, "--pod", self.file(WEB))["copies"], 1)

    def test_capacity_heeds_limit_ranges_and_quotas(self):
        bare = self.file(sized({}))
        self.assertEqual(
            answer("capacity", [self.NODE, limit_range(default={"cpu": "500m"})], "--pod", bare)["copies"], 8
        )
        self.assertEqual(answer("capacity", [self.NODE, quota({"pods": "3"})], "--pod", bare)["copies"], 3)

    def test_a_new_default_class_is_the_newest(self):
        old, new = (by_default(storage_class(name, "example.com/disk")) for name in ("a-old", "b-new"))
        new["allowedTopologies"] = [{"matchLabelExpressions": [{"key": ZONE, "values": ["elsewhere"]}]}]
        database = manifest("StatefulSet", "db", claims={"data": "1Gi"})
        self.assertEqual([self.outcome([self.NODE, old], database, *more)[0] for more in ([], [new])], [1, 0])

    def test_a_claim_of_an_immediate_class_binds_at_once(self):
        database = manifest("StatefulSet", "db", 2, claims={"data": "1Gi"})
        for provisioner, placed in (("example.com/disk", 2), ("kubernetes.io/no-provisioner", 1)):
            immediate = {**by_default(storage_class("local", provisioner)), "volumeBindingMode": "Immediate"}
            self.assertEqual(self.outcome([self.NODE, immediate, volume("free", "1Gi", "n1")], database)[0], placed)

    def test_admission_that_is_not_modelled_is_warned_of(self):
        labels = {"pod-security.kubernetes.io/enforce": "restricted", "istio-injection": "enabled"}
        home = {**simple("Namespace", "default"), "metadata": {"name": "default", "labels": labels}}
        full = {**quota({"secrets": "2"}), "status": {"used": {"secrets": "2"}}}
        self.assertRegex(
            self.warnings([self.NODE, home, full], WEB), "level restricted.*injects a sidecar.*used up for secrets"
        )


class Controllers(Applying):
    def test_a_job_runs_no_more_than_its_completions_and_none_while_suspended(self):
        job = manifest("Job", "sum", 9)
        self.assertEqual(
            [self.pending([node("n1")], changed(job, **spec)) for spec in ({"completions": 2}, {"suspend": True})],
            [2, 0],
        )

    def test_a_cron_job_leaves_its_running_jobs_alone(self):
        nightly = manifest("CronJob", "etl")
        cluster = [node("n1"), nightly, *running(manifest("Job", "etl-1", owner="CronJob/etl"), "n1")]
        self.assertEqual(self.plan(cluster, nightly)["summary"]["pods"], 1)
        self.assertEqual(self.plan(cluster, manifest("CronJob", "etl", cpu=2))["summary"]["pods"], 2)

    def test_the_pods_of_one_template_share_a_hash(self):
        other_revisions = apart({"app": "web"}, HOST)
        other_revisions["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"][0]["mismatchLabelKeys"] = [
            "pod-template-hash"
        ]
        self.assertEqual(
            self.outcome([node("n1", pool=None)], manifest("Deployment", "web", 2, affinity=other_revisions))[0], 2
        )

    def test_a_stateful_set_gives_up_its_highest_ordinals(self):
        cluster = [
            node("n1", cpu=16),
            node("n2", cpu=16),
            *running(manifest("StatefulSet", "db", 12), *["n2"] * 8, *["n1"] * 4),
        ]
        drain = answer("drain", cluster, "--node", "n1", "--scale", "sts/default/db=10")
        self.assertEqual(
            sorted(move["pod"] for move in drain["scaleDown"][0]["moves"]), ["default/db-8", "default/db-9"]
        )

    def test_a_partition_keeps_the_lower_ordinals(self):
        database = manifest("StatefulSet", "db", 3)
        release = changed(with_image(database), updateStrategy={"rollingUpdate": {"partition": 2}})
        plan = self.plan([node("n1"), *running(database, "n1", "n1", "n1")], release)
        self.assertEqual([each["pod"] for each in plan["placements"]], ["default/db-2"])


class Daemons(Applying):
    def test_the_controller_does_not_know_what_a_runtime_class_selects(self):
        sandbox = simple("RuntimeClass", "sandbox", "node.k8s.io/v1", scheduling={"nodeSelector": {"pool": "a"}})
        agent = manifest("DaemonSet", "agent", runtimeClassName="sandbox")
        self.assert_refused([node("n1"), node("n2", pool=None), sandbox], agent, 1, "node affinity/selector")

    def test_a_pod_stays_under_a_no_execute_taint_that_it_tolerates(self):
        taints = [{"key": "full", "effect": "NoSchedule"}, {"key": "gpu", "effect": "NoExecute"}]
        agent = manifest("DaemonSet", "agent", tolerations=[{"key": "gpu", "operator": "Exists"}])
        plan = self.plan([node("n1", taints=taints), *running(agent, "n1")], with_image(agent))
        self.assertEqual(plan["summary"]["pods"], 1)

    def test_of_two_pods_for_a_node_the_one_that_runs_stays(self):
        agent = changed(manifest("DaemonSet", "agent"), updateStrategy={"type": "OnDelete"})
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["n1"]}]}
        pinned = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}}
        twin = pod("agent-twin", owner="DaemonSet/agent", affinity=pinned)
        self.assertEqual(self.pending([node("n1"), *running(agent, "n1"), twin], with_image(agent)), 0)


class Drains(Applying):
    BUDGET = changed(budget("web", {"app": "web"}, 1, currentHealthy=2, desiredHealthy=1), minAvailable=1)
    CLUSTER = [node("n1"), node("n2"), *running(WEB, "n1", "n2"), BUDGET]

    def drain(self, *flags, status):
        return answer("drain", self.CLUSTER, "--rules", "kubectl", "--node", "n1", *flags, status=status)

    def test_a_budget_that_is_applied_again_keeps_its_status(self):
        self.drain("--add", self.file({**self.BUDGET, "status": {}}), status=0)

    def test_a_budget_is_worked_out_after_a_change_to_it_or_to_its_pods(self):
        self.drain("--add", self.file({**changed(self.BUDGET, minAvailable="100%"), "status": {}}), status=1)
        self.drain("--scale", "deploy/default/web=1", status=1)

    def test_the_pods_that_a_what_if_leaves_pending_hold_room(self):
        self.drain("--add", self.file(manifest("Deployment", "api", 2)), status=0)
        self.drain("--add", self.file(manifest("Deployment", "api", 3)), status=1)

    def test_a_status_that_counts_more_than_the_ready_pods_is_not_believed(self):
        stale = changed(budget("web", {"app": "web"}, 2, currentHealthy=3, desiredHealthy=1), minAvailable=2)
        cluster = [node("n1"), node("n2"), *running(changed(WEB, replicas=3), "n1", "n2", "n2"), stale]
        cluster[-2]["status"] = {"phase": "Running"}
        cluster.append(pod("other", labels={"app": "web"}, owner=None, cpu=99))
        answer("drain", cluster, "--node", "n1", "--scale", "deploy/default/web=2", status=1)

    def test_the_seats_are_listed(self):
        flags = ["--add", self.file(manifest("Deployment", "api", 1, nodeSelector={HOST: "n2"}))]
        self.assertEqual(self.drain(status=0)["seated"], [])
        self.assertEqual(self.drain(*flags, status=0)["seated"], [{"pod": "default/api-new-1", "node": "n2"}])
        self.assertIn(b"first seats 1 pod", run("drain", "--node", "n1", *flags, stdin=self.CLUSTER).stdout)

    def test_a_victim_with_no_node_is_listed(self):
        urgent = manifest("Deployment", "api", 2, cpu=4, priority=10)
        seats = self.drain("--add", self.file(urgent), status=1)["seated"]
        self.assertEqual([each["pod"] for each in seats if not each["node"]], ["default/web-0", "default/web-1"])

    def test_a_pod_that_cannot_end_still_blocks_after_a_what_if(self):
        stuck = pod("web-old", "n1", owner="ReplicaSet/web-abc")
        stuck["metadata"]["deletionTimestamp"] = LONG_AGO
        dead = node("n1", taints=[{"key": "node.kubernetes.io/unreachable", "effect": "NoExecute"}])
        dead["status"]["conditions"][0]["status"] = "Unknown"
        clusters = {"StuckTerminating": [*self.CLUSTER, stuck], "KubeletUnreachable": [dead, *self.CLUSTER[1:]]}
        for reason, cluster in clusters.items():
            flags = ["--rules", "kubectl", "--node", "n1", "--taint", "n2:a:PreferNoSchedule"]
            self.assertEqual(answer("drain", cluster, *flags, status=1)["unremovable"][0]["podReason"], reason)

    def test_verify_needs_no_seats_in_the_document(self):
        flags = ["--rules", "kubectl", "--node", "n1", "--add", self.file(manifest("Deployment", "api", 2))]
        drain = answer("drain", self.CLUSTER, *flags)
        del drain["seated"]
        run("verify", "--plan", self.file(drain), *flags, stdin=self.CLUSTER)

    def test_verify_seats_them_as_the_drain_did(self):
        flags = ["--rules", "kubectl", "--node", "n1", "--add", self.file(manifest("Deployment", "api", 2))]
        run("verify", "--plan", self.file(answer("drain", self.CLUSTER, *flags)), *flags, stdin=self.CLUSTER)


if __name__ == "__main__":
    unittest.main()
