"""What controllers and admission would make of a manifest."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import count, islice

from .constraints import REQUIRED
from .documents import Json, annotations_of, controller_of, dig, labels_of, namespace_of
from .nodes import parse_node
from .state import key_of
from .templates import daemon_spec, daemons_for

Objects = dict[tuple[str, str], Json]

# The kinds that do not own their pods themselves, and the kind that does.
GO_BETWEEN = {"Deployment": "ReplicaSet", "CronJob": "Job"}
API_VERSIONS = {"Job": "batch/v1", "CronJob": "batch/v1", "ReplicationController": "v1"}
SYSTEM_PRIORITIES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}


def all_of(objects: Objects, kind: str) -> list[Json]:
    return [objects[key] for key in sorted(objects) if key[0] == kind]


def admitted(objects: Objects, obj: Json, now: str) -> Json:
    obj = deepcopy(obj)
    spec = obj.get("spec") or {}
    if obj["kind"] == "PersistentVolumeClaim" and spec.get("storageClassName") is None:
        for each in all_of(objects, "StorageClass"):
            if annotations_of(each).get("storageclass.kubernetes.io/is-default-class") == "true":
                spec["storageClassName"] = each["metadata"]["name"]
    if obj["kind"] == "Pod":
        obj["metadata"]["creationTimestamp"], obj["status"] = now, {"phase": "Pending"}
        classes = all_of(objects, "PriorityClass")
        values = SYSTEM_PRIORITIES | {each["metadata"]["name"]: each["value"] for each in classes}
        default = min((each["value"] for each in classes if each.get("globalDefault")), default=0)
        spec.setdefault(
            "priority", values.get(spec["priorityClassName"], 0) if "priorityClassName" in spec else default
        )
    return obj


def owner_key(obj: Json | None) -> tuple[str, str] | None:
    owner = controller_of(obj) if obj else None
    return (owner["kind"], f"{namespace_of(obj)}/{owner['name']}") if obj and owner else None


def pods_of(objects: Objects, workload: Json) -> list[Json]:
    def belongs(pod: Json) -> bool:
        owner = owner_key(pod)
        return owner is not None and key_of(workload) in (owner, owner_key(objects.get(owner)))

    return list(filter(belongs, all_of(objects, "Pod")))


def reference_to(workload: Json) -> list[Json]:
    kind, name = workload["kind"], workload["metadata"]["name"]
    return [{"apiVersion": API_VERSIONS.get(kind, "apps/v1"), "kind": kind, "name": name, "controller": True}]


def spec_of(workload: Json) -> Json:
    return dict(dig(workload, "spec", "jobTemplate", "spec") or workload["spec"])


def controller_for(objects: Objects, workload: Json) -> Json:
    if workload["kind"] not in GO_BETWEEN:
        return workload
    name = f"{workload['metadata']['name']}-new"
    metadata = {"name": name, "namespace": namespace_of(workload), "ownerReferences": reference_to(workload)}
    controller = {"kind": GO_BETWEEN[workload["kind"]], "metadata": metadata, "spec": spec_of(workload)}
    objects[key_of(controller)] = controller
    return controller


def new_pods(objects: Objects, workload: Json, now: str) -> Iterator[Json]:
    """Adds a pod, with its claims, each time that it is asked for one."""
    controller, namespace, stateful = (
        controller_for(objects, workload),
        namespace_of(workload),
        workload["kind"] == "StatefulSet",
    )
    for number in count(0 if stateful else 1):
        name = f"{workload['metadata']['name']}-{'' if stateful else 'new-'}{number}"
        if ("Pod", f"{namespace}/{name}") in objects:
            continue
        pod: Json = {"kind": "Pod", **deepcopy(spec_of(workload)["template"])}
        pod.setdefault("metadata", {}).update(name=name, namespace=namespace, ownerReferences=reference_to(controller))
        if stateful:
            own = {"statefulset.kubernetes.io/pod-name": name, "apps.kubernetes.io/pod-index": str(number)}
            pod["metadata"]["labels"] = labels_of(pod) | own
        for template in workload["spec"].get("volumeClaimTemplates") or []:
            claim_name = f"{template['metadata']['name']}-{name}"
            metadata = {"name": claim_name, "namespace": namespace}
            claim = admitted(
                objects, {"kind": "PersistentVolumeClaim", "metadata": metadata, "spec": template["spec"]}, now
            )
            objects.setdefault(key_of(claim), claim)
            pod["spec"].setdefault("volumes", []).insert(0, {"persistentVolumeClaim": {"claimName": claim_name}})
        objects[key_of(pod)] = admitted(objects, pod, now)
        yield objects[key_of(pod)]


def apply_workload(objects: Objects, workload: Json, now: str) -> None:
    for pod in pods_of(objects, workload):
        del objects[key_of(pod)]
    objects[key_of(workload)] = workload = deepcopy(workload)
    pods = new_pods(objects, workload, now)
    if workload["kind"] != "DaemonSet":
        list(islice(pods, spec_of(workload).get("replicas", spec_of(workload).get("parallelism", 1))))
        return
    hosts = [node for node in map(parse_node, all_of(objects, "Node")) if daemons_for(node, [workload])]
    for node, pod in zip(hosts, pods):
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node.name]}]}
        pod["spec"] = daemon_spec(pod["spec"])
        pod["spec"].setdefault("affinity", {})["nodeAffinity"] = {REQUIRED: {"nodeSelectorTerms": [term]}}


def scale_workload(objects: Objects, workload: Json, replicas: int, now: str) -> None:
    workload["spec"]["replicas"] = replicas
    live = [
        pod
        for pod in pods_of(objects, workload)
        if dig(pod, "status", "phase") not in ("Succeeded", "Failed") and not dig(pod, "metadata", "deletionTimestamp")
    ]
    for pod in sorted(live, key=lambda pod: not dig(pod, "spec", "nodeName"))[replicas:]:
        del objects[key_of(pod)]
    list(islice(new_pods(objects, workload, now), max(replicas - len(live), 0)))
