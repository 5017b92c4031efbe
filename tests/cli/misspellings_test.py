"""A manifest's misspelt or misplaced field is refused by name. One that is new, or that we don't read, is not."""

import gzip
import json
import unittest

import yaml

from manifests import WithFiles
from support import SAMPLES, node, pod, run

POD = "spec.template.spec"
CONTAINER = f"{POD}.containers[0]"
ANTI_AFFINITY = f"{POD}.affinity.podAntiAffinity"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
JOB = "spec.jobTemplate.spec"
REQUEST = "spec.devices.requests[0]"
POD_GROUPS = {
    "Volcano": "scheduling.volcano.sh/v1beta1",
    "Coscheduling": "scheduling.x-k8s.io/v1alpha1",
    "Kubernetes": "scheduling.k8s.io/v1alpha2",
}

# The kind, the field that is written, and the one that is meant.
MISSPELT = [
    ("Pod", "spec.containers[0].resources.request", "requests"),
    ("Pod", "spec.containers[0].resources.requests.Memory", "memory"),
    ("Pod", "spec.node_selector", "nodeSelector"),
    ("Pod", "metadata.lables", "labels"),
    ("Pod", "spec.priorityClass", "priorityClassName"),
    ("Deployment", "spec.Replicas", "replicas"),
    ("Deployment", "spec.strategy.rollingUpdate.maxUnavaliable", "maxUnavailable"),
    ("Deployment", f"{POD}.initContainers[0].resource", "resources"),
    ("Deployment", f"{ANTI_AFFINITY}.requiredDuringScheduling", REQUIRED),
    ("Deployment", f"{ANTI_AFFINITY}.{REQUIRED}[0].selector", "labelSelector"),
    ("ReplicaSet", f"{POD}.toleration", "tolerations"),
    ("ReplicationController", "spec.replica", "replicas"),
    ("StatefulSet", "spec.strategy", "updateStrategy"),
    ("StatefulSet", "spec.volumeClaimTemplates[0].spec.storageClass", "storageClassName"),
    ("DaemonSet", f"{CONTAINER}.ports[0].hostport", "hostPort"),
    ("Job", "spec.paralellism", "parallelism"),
    ("CronJob", f"{JOB}.template.spec.nodeselector", "nodeSelector"),
    ("PodDisruptionBudget", "spec.minAvaliable", "minAvailable"),
    ("PersistentVolumeClaim", "spec.accessMode", "accessModes"),
    ("LimitRange", "spec.limits[0].defaultRequests", "defaultRequest"),
    ("ResourceQuota", "spec.scope", "scopes"),
    ("RuntimeClass", "overhead.podfixed", "podFixed"),
    ("HorizontalPodAutoscaler", "spec.maxReplica", "maxReplicas"),
    ("PriorityClass", "globaldefault", "globalDefault"),
    ("StorageClass", "volumeBindMode", "volumeBindingMode"),
    ("Pod", "spec.resourceClaims[0].resourceClaimTemplate", "resourceClaimTemplateName"),
    ("Job", f"{POD}.schedulingGroups", "schedulingGroup"),
    ("PodTemplate", "template.spec.nodeselector", "nodeSelector"),
    ("DeviceClass", "spec.selector", "selectors"),
    ("DeviceTaintRule", "spec.deviceSelectors", "deviceSelector"),
    ("ResourceClaim", f"{REQUEST}.exactly.selector", "selectors"),
    ("ResourceClaim", f"{REQUEST}.firstAvailable[0].Count", "count"),
    ("ResourceClaimTemplate", "spec.spec.devices.constraint", "constraints"),
    ("Volcano", "spec.minMembers", "minMember"),
    ("Coscheduling", "spec.minResource", "minResources"),
    ("Kubernetes", "spec.schedulingConstraint", "schedulingConstraints"),
    ("ProvisioningRequest", "spec.podsets", "podSets"),
]
MISPLACED = [
    ("Deployment", "spec.resources", f"{POD}.containers.resources"),
    ("Deployment", "spec.nodeSelector", f"{POD}.nodeSelector"),
    ("Deployment", "spec.template.tolerations", f"{POD}.tolerations"),
    ("Deployment", f"{CONTAINER}.nodeSelector", f"{POD}.nodeSelector"),
    ("Deployment", f"{CONTAINER}.requests", f"{POD}.containers.resources.requests"),
    ("Deployment", f"{CONTAINER}.resources.cpu", f"{POD}.containers.resources.requests.cpu"),
    ("Deployment", f"{CONTAINER}.securityContext.resources", f"{POD}.containers.resources"),
    ("Deployment", f"{POD}.podAntiAffinity", ANTI_AFFINITY),
    ("Deployment", f"{POD}.replicas", "spec.replicas"),
    ("Deployment", "replicas", "spec.replicas"),
    ("Deployment", "spec.strategy.maxSurge", "spec.strategy.rollingUpdate.maxSurge"),
    ("Deployment", "spec.selector.app", "spec.selector.matchLabels"),
    ("CronJob", "spec.parallelism", f"{JOB}.parallelism"),
    ("PodDisruptionBudget", "spec.matchLabels", "spec.selector.matchLabels"),
    ("RuntimeClass", "nodeSelector", "scheduling.nodeSelector"),
    ("Pod", "namespace", "metadata.namespace"),
    ("ResourceClaim", "spec.requests", "spec.devices.requests"),
    ("ResourceClaim", f"{REQUEST}.exactly.capacity.memory", "spec.devices.requests.exactly.capacity.requests"),
    ("ResourceClaimTemplate", "spec.devices", "spec.spec.devices"),
    ("PodTemplate", "template.containers", "template.spec.containers"),
]
# Fields that may come one day, and real ones or their misspellings that no answer depends on.
HARMLESS = [
    ("Pod", "spec.scheduling"),
    ("DeviceClass", "spec.config[0].selectors"),
    ("Volcano", "spec.queue"),
    ("Pod", "spec.hostIPC"),
    ("Pod", "spec.hostPid"),
    ("Pod", "spec.tolerations[0].name"),
    ("Pod", "spec.containers[0].resourcePolicy"),
    ("Pod", "spec.containers[0].imagePullPolcy"),
    ("Pod", "spec.containers[0].resources.requests.gpu"),
    ("Pod", "spec.containers[0].livenessProbe.terminationGracePeriodSeconds"),
    ("Pod", "spec.containers[0].volumeMounts[0].readOnly"),
    ("Pod", "metadata.labels.replicas"),
    ("Pod", "spec.nodeSelector.resources"),
    ("Deployment", "spec.podReplacementPolicy"),
    ("Deployment", "x-defaults.resources"),
    ("StorageClass", "parameters.provisioner"),
]


def having(kind, path, **more):
    """An object with a field at this path."""
    value = "1"
    for step in reversed(path.split(".")):
        value = {step.removesuffix("[0]"): [value] if step.endswith("[0]") else value}
    if kind in POD_GROUPS:
        more = {"kind": "PodGroup", "apiVersion": POD_GROUPS[kind]}
    return {"kind": kind, **more, **value, "metadata": {"name": "web", **value.get("metadata", {})}}


class Misspellings(WithFiles):
    def added(self, manifest, status):
        return run("fit", "--add", self.file(manifest), stdin=[node("n1")], status=status)

    def test_the_place_and_the_likely_field_are_named(self):
        for kind, path, meant in MISSPELT + MISPLACED:
            with self.subTest(path, kind=kind):
                process = self.added(having(kind, path), status=2)
                self.assertEqual(process.stdout, b"")
                named = f"PodGroup.{POD_GROUPS[kind].partition('/')[0]}" if kind in POD_GROUPS else kind
                self.assertRegex(process.stderr.decode(), rf"json: line 1: {named} (default/)?web: ")
                self.assertIn(f" {path}: unknown field", process.stderr.decode())
                self.assertIn(f" {meant}?", process.stderr.decode())

    def test_other_unknown_fields_are_taken(self):
        for kind, path in HARMLESS:
            with self.subTest(path, kind=kind):
                self.added(having(kind, path), status=0)

    def test_a_null_is_absent_wherever_it_stands(self):
        self.added(pod("web", request=None, replicas=None), status=0)

    def test_a_custom_workload_has_a_pod_template_too(self):
        for version, kind in ("argoproj.io/v1alpha1", "Rollout"), ("apps.kruise.io/v1alpha1", "CloneSet"):
            manifest = having(kind, f"{CONTAINER}.resources.request", apiVersion=version)
            manifest["spec"]["replicas"] = 2
            self.assertIn(f"{CONTAINER}.resources.request: unknown".encode(), self.added(manifest, status=2).stderr)
        self.added(having("Prometheus", "spec.resources.request", apiVersion="monitoring.coreos.com/v1"), status=0)

    def test_the_pod_of_capacity_is_a_manifest_and_the_dump_is_not(self):
        misspelt = pod("web", containers=[{"name": "main", "resources": {"request": {"cpu": "1"}}}])
        path = self.folder / "pod.yaml"
        path.write_text(yaml.safe_dump(misspelt))
        self.assertIn(b"did you mean requests?", run("capacity", "--pod", path, stdin=[node("n1")], status=2).stderr)
        run("fit", stdin=[node("n1"), misspelt])

    def test_all_that_a_real_cluster_serves_is_a_good_manifest(self):
        objects = json.loads(gzip.decompress((SAMPLES / "cluster-managed.json.gz").read_bytes()))["items"]
        run("fit", "--add", self.file(*objects), SAMPLES / "cluster.json.gz")


if __name__ == "__main__":
    unittest.main()
