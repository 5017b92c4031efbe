"""--requests, as typed and as recommended."""

import json
import unittest
from copy import deepcopy

from manifests import WithFiles, container_of, limit_range, manifest, quota, running, simple, vertical_scaler
from support import NOW, answer, group, node, pod, run

NODES = [group(), node("n1"), node("n2"), node("n3")]
RECOMMENDED = "--requests=recommended"


def web(cpu, *hosts):
    return running(manifest("Deployment", "web", len(hosts), cpu=cpu), *hosts)


def with_sidecar(objects, cpu="500m"):
    """As a webhook adds one: to the pods, and not to their template."""
    objects = deepcopy(objects)
    for each in objects:
        if each["kind"] == "Pod":
            each["spec"]["containers"].append({"name": "mesh", "resources": {"requests": {"cpu": cpu}}})
    return objects


def cores_asked(cluster, *flags):
    """On the node n1, with the warnings."""
    document = json.loads(run("explain", "node/n1", "-o", "json", "--now", NOW, *flags, stdin=cluster).stdout)
    return 4 * document["utilization"]["value"], " ".join(document["warnings"])


class Typed(WithFiles):
    def test_the_plan_is_that_of_the_edited_dump(self):
        hosts = "n1", "n2", "n3"
        supposed = answer("plan", [*NODES, *web(3, *hosts)], "--requests", "deploy/default/web=cpu:500m, memory:1Gi")
        self.assertEqual(supposed, answer("plan", [*NODES, *web("500m", *hosts)]))
        self.assertEqual(len(supposed["scaleDown"]), 2)

    def test_a_dump_of_only_pods_will_do(self):
        self.assertEqual(cores_asked([*NODES, *web(3, "n1")[2:]], "--requests=deployment/default/web=cpu:2")[0], 2)

    def test_a_pod_that_outgrows_its_node_needs_another(self):
        plan = answer("plan", [group(), node("n1"), *web(1, "n1", "n1")], "--requests=deploy/default/web=cpu:3")
        self.assertEqual(plan["placements"], [{"pod": "default/web-1", "node": "a-new-1"}])
        self.assertIn("no room for its new requests (default/web-1)", " ".join(plan["warnings"]))

    def test_a_new_node_has_the_resized_daemon(self):
        cluster = [group(), manifest("DaemonSet", "agent", cpu=2), pod("big", cpu=3)]
        self.assertEqual(len(answer("plan", cluster)["unschedulable"]), 1)
        self.assertEqual(answer("plan", cluster, "--requests=ds/default/agent=cpu:1")["unschedulable"], [])

    def test_what_admission_would_refuse_changes_nothing(self):
        cases = {
            "cpu:100m": (limit_range(min={"cpu": "500m"}), "LimitRange default/sizes"),
            "cpu:3": (quota({"requests.cpu": "2"}), "ResourceQuota default/team"),
        }
        for requests, (rule, cause) in cases.items():
            with self.subTest(cause):
                cluster = [*NODES, rule, *web(1, "n1")]
                cores, warnings = cores_asked(cluster, f"--requests=deploy/default/web={requests}")
                self.assertEqual(cores, 1)
                self.assertRegex(warnings, f"keeps its requests.*{cause}")
                self.assertEqual(cores_asked(cluster, "--requests=deploy/default/web=cpu:2")[0], 2)

    def test_mistakes_are_named(self):
        cases = {
            "web=cpu:1": "KIND/NAMESPACE/NAME=",
            "service/default/web=cpu:1": "the kind must be",
            "deploy/default/wob=cpu:1": "nearest: default/web",
            "deploy/default/web=": "RESOURCE:AMOUNT",
            "deploy/default/web=cpu=1": 'found "cpu=1"',
            "deploy/default/web=cpu:1,memory:1GB": 'found "memory:1GB"',
            "deploy/default/web=cpu:-1": 'found "cpu:-1"',
            "deploy/default/web=mem:1Gi": 'not "mem"',
            "deploy/default/web=memory:99Ei": "past the limit",
        }
        for text, cause in cases.items():
            for command in "plan", "savings":
                with self.subTest(text):
                    process = run(command, "--requests", text, stdin=[*NODES, *web(1, "n1")], status=2)
                    self.assertIn(cause, process.stderr.decode())


class Recommended(unittest.TestCase):
    def test_each_container_counts_once(self):
        two = manifest("Deployment", "web", 1, cpu=2)
        two["spec"]["template"]["spec"]["containers"].append({**container_of(two), "name": "log"})
        resized_already = [*web(3, "n1")[:2], *web(1, "n1")[2:]]
        main, mesh = {"main": {"cpu": "250m"}}, {"mesh": {"cpu": "125m"}}
        cases = {
            "one": (web(3, "n1"), main, 0.25),
            "one of two": (running(two, "n1"), main, 2.25),
            "an injected one": (with_sidecar(web(3, "n1")), main | mesh, 0.375),
            "resized already": (resized_already, main, 0.25),
            "only pods": (web(3, "n1")[2:], main, 0.25),
        }
        for name, (objects, targets, expected) in cases.items():
            with self.subTest(name):
                cluster = [node("n1", memory="1Ti"), *objects, vertical_scaler("web", **targets)]
                self.assertEqual(cores_asked(cluster, RECOMMENDED)[0], expected)
                self.assertEqual(cores_asked(run("pack", stdin=cluster).stdout, RECOMMENDED)[0], expected)

    def test_where_it_is_not_safe_nothing_is_lowered_and_a_warning_says_so(self):
        scaled = {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "maxReplicas": 9}
        hpa = simple("HorizontalPodAutoscaler", "web", "autoscaling/v2", spec=scaled)
        scaler = vertical_scaler("web", main={"cpu": "1"})
        cases = {
            "other containers": ([*with_sidecar(web(2, "n1")), scaler], 2.5),
            "raised but not lowered": ([*web(2, "n1"), scaler, hpa], 2),
            "no requests are recommended": ([*web(2, "n1"), {**scaler, "status": {}}], 2),
        }
        for cause, (objects, expected) in cases.items():
            with self.subTest(cause):
                cores, warnings = cores_asked([*NODES, *objects], RECOMMENDED)
                self.assertEqual(cores, expected)
                self.assertIn(cause, warnings)
        self.assertEqual(cores_asked([*NODES, *web("500m", "n1"), scaler, hpa], RECOMMENDED)[0], 1)

    def test_what_is_typed_overrides_it(self):
        cluster = [*NODES, *web(3, "n1"), vertical_scaler("web", main={"cpu": "1"})]
        self.assertEqual(cores_asked(cluster, "--requests=deploy/default/web=cpu:2", RECOMMENDED)[0], 2)
        self.assertEqual(cores_asked(cluster)[0], 3)


if __name__ == "__main__":
    unittest.main()
