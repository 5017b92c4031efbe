"""Node groups and applications, and the objects that they stand for."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

Object = dict[str, Any]

NOW = "2026-01-01T00:00:00Z"
CREATED = "2025-12-01T00:00:00Z"
HOST = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
GPU = "nvidia.com/gpu"
ZONES = ("zone-a", "zone-b", "zone-c")
PODS_PER_NODE = 30
MAX_PODS = 110
UNLIMITED = 1_000_000  # as a group's greatest size


@lru_cache  # each pod asks for its owner's
def uid_of(name: str, namespace: str, kind: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"{kind}/{namespace}/{name}"))


def meta(name: str, namespace: str = "", kind: str = "", **rest: Any) -> Object:
    scope = {"namespace": namespace} if namespace else {}
    return {"name": name, **scope, "uid": uid_of(name, namespace, kind), "creationTimestamp": CREATED, **rest}


def list_price(cores: int, gibibytes_each: int) -> float:
    return cores * (0.033 + 0.0045 * gibibytes_each)


@dataclass
class Group:
    name: str
    cpu: int  # millicores
    memory: int  # MiB
    price: float
    gpus: int = 0
    zone: str = ZONES[0]
    dedicated: str = ""
    labels: dict[str, str] = field(default_factory=dict)

    def node(self, name: str) -> Object:
        labels = {HOST: name, ZONE: self.zone, "kubernetes.io/os": "linux", "pool": self.name, **self.labels}
        room = {"cpu": f"{self.cpu}m", "memory": f"{self.memory}Mi", "pods": str(MAX_PODS)}
        spec: Object = {"providerID": f"example://{name}"}
        if self.gpus:
            room[GPU] = str(self.gpus)
        if self.dedicated:
            labels["dedicated"] = self.dedicated
            spec["taints"] = [{"key": "dedicated", "value": self.dedicated, "effect": "NoSchedule"}]
        ready = {"type": "Ready", "status": "True", "lastTransitionTime": CREATED}
        status = {"capacity": room, "allocatable": room, "conditions": [ready]}
        return {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": meta(name, labels=labels),
            "spec": spec,
            "status": status,
        }

    def object(self, max_size: int, target_size: int | None = None) -> Object:
        template = self.node(f"{self.name}-template")
        spec = {"minSize": 0, "maxSize": max_size, "nodeSelector": {"pool": self.name}, "pricePerHour": self.price}
        spec["template"] = {key: template[key] for key in ("metadata", "spec", "status")}
        status = {} if target_size is None else {"status": {"targetSize": target_size}}
        return {
            "apiVersion": "stowage/v1",
            "kind": "NodeGroup",
            "metadata": {"name": self.name},
            "spec": spec,
            **status,
        }


@dataclass
class App:
    name: str
    cpu: int
    memory: int
    gpus: int = 0
    namespace: str = "default"
    kind: str = "ReplicaSet"
    dedicated: str = ""
    host_port: int = 0
    one_per_host: bool = False
    zone_spread: bool = False
    extra_spec: Object = field(default_factory=dict)

    def selector(self) -> Object:
        return {"matchLabels": {"app": self.name}}

    def spec(self) -> Object:
        requests = {"cpu": f"{self.cpu}m", "memory": f"{self.memory}Mi"}
        container: Object = {"name": "main", "image": "example.com/app:1", "resources": {"requests": requests}}
        spec: Object = {"containers": [container], **self.extra_spec}
        if self.gpus:
            requests[GPU] = str(self.gpus)
            container["resources"]["limits"] = {GPU: str(self.gpus)}
        if self.host_port:
            container["ports"] = [{"containerPort": 80, "hostPort": self.host_port, "protocol": "TCP"}]
        if self.dedicated:
            spec["nodeSelector"] = {"dedicated": self.dedicated}
            spec["tolerations"] = [
                {"key": "dedicated", "operator": "Equal", "value": self.dedicated, "effect": "NoSchedule"}
            ]
        if self.one_per_host:
            term = {"labelSelector": self.selector(), "topologyKey": HOST}
            spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        if self.zone_spread:
            spread = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
            spec["topologySpreadConstraints"] = [{**spread, "labelSelector": self.selector()}]
        return spec

    def controller(self, replicas: int) -> Object:
        spec: Object = {
            "selector": self.selector(),
            "template": {"metadata": {"labels": {"app": self.name}}, "spec": self.spec()},
        }
        if self.kind != "DaemonSet":
            spec["replicas"] = replicas
        return {
            "apiVersion": "apps/v1",
            "kind": self.kind,
            "metadata": meta(self.name, self.namespace, self.kind),
            "spec": spec,
        }

    def pod(self, index: int, node: str = "") -> Object:
        owner_uid = uid_of(self.name, self.namespace, self.kind)
        owner = {"apiVersion": "apps/v1", "kind": self.kind, "name": self.name, "uid": owner_uid, "controller": True}
        metadata = meta(
            f"{self.name}-{index}", self.namespace, "Pod", labels={"app": self.name}, ownerReferences=[owner]
        )
        spec = self.spec()
        status: Object = {"phase": "Running", "startTime": CREATED}
        if node:
            spec["nodeName"] = node
        else:
            status = {
                "phase": "Pending",
                "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}],
            }
        if self.kind == "StatefulSet":
            spec["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": f"data-{self.name}-{index}"}}]
        if self.kind == "DaemonSet":
            term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
            spec["affinity"] = {
                "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
            }
        return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}

    def run_on(self, nodes: list[str]) -> Iterator[Object]:
        """The controller and one pod for each name; an empty name is a pending pod."""
        yield self.controller(len(nodes))
        for index, node in enumerate(nodes):
            yield self.pod(index, node)

    def budget(self, replicas: int) -> Object:
        allowed = max(1, replicas // 4)
        status = {
            "disruptionsAllowed": allowed,
            "currentHealthy": replicas,
            "desiredHealthy": replicas - allowed,
            "expectedPods": replicas,
        }
        spec = {"maxUnavailable": allowed, "selector": self.selector()}
        return {
            "apiVersion": "policy/v1",
            "kind": "PodDisruptionBudget",
            "metadata": meta(self.name, self.namespace, "PDB"),
            "spec": spec,
            "status": status,
        }

    def disk(self, index: int, zone: str) -> Iterator[Object]:
        claim, volume = f"data-{self.name}-{index}", f"pv-{self.name}-{index}"
        common: Object = {"accessModes": ["ReadWriteOnce"], "storageClassName": "zonal", "volumeMode": "Filesystem"}
        term = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}
        claim_meta = meta(claim, self.namespace, "PVC", annotations={"pv.kubernetes.io/bind-completed": "yes"})
        volume_spec: Object = {
            **common,
            "capacity": {"storage": "100Gi"},
            "csi": {"driver": "disk.example.com", "volumeHandle": volume},
        }
        volume_spec["nodeAffinity"] = {"required": {"nodeSelectorTerms": [term]}}
        volume_spec["claimRef"] = {key: claim_meta[key] for key in ("name", "namespace", "uid")}
        claim_spec: Object = {**common, "resources": {"requests": {"storage": "100Gi"}}, "volumeName": volume}
        bound = {"apiVersion": "v1", "status": {"phase": "Bound"}}
        yield {**bound, "kind": "PersistentVolume", "metadata": meta(volume), "spec": volume_spec}
        yield {**bound, "kind": "PersistentVolumeClaim", "metadata": claim_meta, "spec": claim_spec}
