"""Workloads as people write them, for the tests of --add, --scale and capacity."""

import tempfile
import unittest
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
