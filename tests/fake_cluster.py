"""A cluster's objects, laid out for fake-kubectl.sh to serve as the API server would: in pages, without their kinds."""

import json
import os
from pathlib import Path
from typing import Any

from support import ROOT, STOWAGE

KINDS = """CSIDriver CSINode CSIStorageCapacity DaemonSet Deployment HorizontalPodAutoscaler Job LimitRange Namespace
    Node PersistentVolume PersistentVolumeClaim Pod PodDisruptionBudget PriorityClass ReplicaSet ReplicationController
    ResourceQuota RuntimeClass Service StatefulSet StorageClass VolumeAttachment ConfigMap""".split()
# These are served where the cluster has one.
CUSTOM_KINDS = """DeviceClass DeviceTaintRule MachineDeployment MachineSet NodeClaim NodePool PodGroup
    ProvisioningRequest ResourceClaim ResourceClaimTemplate ResourceSlice""".split()
PAGE_SIZE = 100
RESOURCE_VERSION = "4711"


def plural(kind: str) -> str:
    name = kind.lower()
    return name[:-1] + "ies" if name.endswith("y") else name + "es" if name.endswith("s") else name + "s"


def collection_of(each: dict[str, Any]) -> str:
    """As the plugin names it."""
    return plural(each["kind"]) + ("." + each["apiVersion"].partition("/")[0] if each["kind"] == "PodGroup" else "")


def write_pages(folder: Path, kind: str, objects: list[dict[str, Any]]) -> None:
    """Custom resources keep their kinds, and their list has its keys in order, so that its metadata comes last."""
    is_custom = kind in CUSTOM_KINDS
    left_out = () if is_custom else ("apiVersion", "kind")
    items = [{key: value for key, value in each.items() if key not in left_out} for each in objects]
    for start in range(0, max(len(items), 1), PAGE_SIZE):
        end = start + PAGE_SIZE
        metadata = {"resourceVersion": RESOURCE_VERSION, **({"continue": f"from{end}"} if end < len(items) else {})}
        version = objects[0]["apiVersion"] if objects else "v1"
        page = {"kind": f"{kind}List", "apiVersion": version, "metadata": metadata, "items": items[start:end]}
        name = (collection_of(objects[0]) if objects else plural(kind)) + (f".from{start}" if start else "")
        (folder / name).write_text(json.dumps(page, separators=(",", ":"), sort_keys=is_custom) + "\n")


def write_discovery(folder: Path, custom: list[dict[str, Any]]) -> None:
    """Each group prefers a version that has none of these kinds, as OpenShift's does."""
    served = sorted({(*each["apiVersion"].split("/"), plural(each["kind"])) for each in custom})
    versions = {group: ("v9", *sorted({each[1] for each in served if each[0] == group})) for group, _, _ in served}
    groups = [
        {"name": group, "versions": [{"groupVersion": f"{group}/{each}", "version": each} for each in listed]}
        for group, listed in versions.items()
    ]
    (folder / "apis").write_text(json.dumps({"kind": "APIGroupList", "groups": groups}))
    for version in set().union(*versions.values()):
        resources = [{"name": name} for _, its_version, name in served if its_version == version]
        (folder / version).write_text(json.dumps({"kind": "APIResourceList", "resources": resources}))


def serve(folder: Path, objects: list[dict[str, Any]]) -> dict[str, str]:
    """Fills a new folder. Returns an environment whose PATH has the fake kubectl, stowage and the plugin."""
    (folder / "bin").mkdir(parents=True)
    (folder / "bin" / "kubectl").symlink_to(ROOT / "tests" / "fake-kubectl.sh")
    (folder / "everything").write_text(json.dumps({"apiVersion": "v1", "items": objects, "kind": "List"}))
    custom = [each for each in objects if each["kind"] in CUSTOM_KINDS]
    write_discovery(folder, custom)
    for kind in *KINDS, "PodTemplate":
        write_pages(folder, kind, [each for each in objects if each["kind"] == kind])
    for name, kind in {collection_of(each): each["kind"] for each in custom}.items():
        write_pages(folder, kind, [each for each in custom if collection_of(each) == name])
    path = os.pathsep.join([str(folder / "bin"), str(Path(STOWAGE).parent), os.environ["PATH"]])
    return {**os.environ, "PATH": path, "FAKE_CLUSTER": str(folder)}
