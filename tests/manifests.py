"""Workloads as people write them, for the tests of --add, --scale and capacity."""

import json
import tempfile
import unittest
from copy import deepcopy
from pathlib import Path

from support import as_lines, metadata, pod


def manifest(kind, name, replicas=None, cpu=1, labels=None, claims=None, owner=None, **pod_spec):
    """`claims` maps a claim template's name to its size. Further keywords are fields of the pods' spec."""
    template = {"metadata": {"labels": labels or {"app": name}}, "spec": pod(name, cpu=cpu, **pod_spec)["spec"]}
    count = "parallelism" if kind in ("Job", "CronJob") else "replicas"
    spec = {"template": template, **({} if replicas is None else {count: replicas})}
    if claims:
        spec["volumeClaimTemplates"] = [
            {
                "metadata": {"name": claim},
                "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}},
            }
            for claim, size in claims.items()
        ]
    return {
        "apiVersion": {"Job": "batch/v1", "CronJob": "batch/v1", "ReplicationController": "v1"}.get(kind, "apps/v1"),
        "kind": kind,
        "metadata": metadata(name, ownerReferences=pod(name, owner=owner)["metadata"].get("ownerReferences")),
        "spec": {"jobTemplate": {"spec": spec}} if kind == "CronJob" else spec,
    }


def changed(original, **spec):
    """A copy with these fields in its spec; None takes one out."""
    copy = deepcopy(original)
    copy["spec"] = {key: value for key, value in {**copy["spec"], **spec}.items() if value is not None}
    return copy


def container_of(workload):
    return workload["spec"]["template"]["spec"]["containers"][0]


def with_image(workload, image="app:2"):
    copy = deepcopy(workload)
    container_of(copy)["image"] = image
    return copy


def as_applied(workload, applied=None):
    """With the annotation that `kubectl apply` leaves."""
    copy = deepcopy(workload)
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(applied or workload)}
    copy["metadata"]["annotations"] = annotations
    return copy


def running(workload, *hosts):
    """The workload, a Deployment's ReplicaSet, and a ready pod on each of the hosts."""
    kind, name, template = workload["kind"], workload["metadata"]["name"], workload["spec"]["template"]
    objects, owner, labels = [workload], f"{kind}/{name}", template["metadata"]["labels"]
    if kind not in ("StatefulSet", "DaemonSet", "Job", "ReplicaSet"):
        labels, owner = {**labels, "pod-template-hash": "abc"}, f"ReplicaSet/{name}-abc"
        replica_set = manifest("ReplicaSet", f"{name}-abc", len(hosts), owner=f"{kind}/{name}")
        objects.append(changed(replica_set, template={**template, "metadata": {"labels": labels}}))
    for index, host in enumerate(hosts):
        made = pod(f"{name}-{index}", host, owner=owner, labels=labels)
        objects.append({**made, "spec": {**deepcopy(template["spec"]), "nodeName": host}})
    return objects


def simple(kind, name, version="v1", **fields):
    return {"apiVersion": version, "kind": kind, "metadata": metadata(name), **fields}


def quota(hard, **spec):
    return simple("ResourceQuota", "team", spec={"hard": hard, **spec})


def limit_range(**item):
    return simple("LimitRange", "sizes", spec={"limits": [{"type": "Container", **item}]})


def vertical_scaler(name, kind="Deployment", **targets):
    """Each keyword is a container, with the requests that are recommended for it."""
    recommended = [{"containerName": container, "target": target} for container, target in targets.items()]
    fields = {"spec": {"targetRef": {"kind": kind, "name": name}}}
    fields["status"] = {"recommendation": {"containerRecommendations": recommended}}
    return simple("VerticalPodAutoscaler", name, "autoscaling.k8s.io/v1", **fields)


def apart(labels, key):
    """An `affinity` that keeps the pods with these labels out of each other's domains."""
    term = {"labelSelector": {"matchLabels": labels}, "topologyKey": key}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def by_default(storage_class):
    storage_class["metadata"]["annotations"] = {"storageclass.kubernetes.io/is-default-class": "true"}
    return storage_class


class WithFiles(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, *objects):
        """The path of a new file with these objects."""
        path = self.folder / f"{len(list(self.folder.iterdir()))}.json"
        path.write_bytes(as_lines(objects))
        return path
