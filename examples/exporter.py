#!/usr/bin/env python3
"""Writes a small made-up cluster as plain msgpack objects: exporter.py | stowage plan

An exporter needs to write only the fields that it knows, under the names that Kubernetes gives them.
"""

import sys
from collections.abc import Iterator
from typing import Any

import msgpack

Object = dict[str, Any]

ROOM = {"cpu": "4", "memory": "16Gi", "pods": "110"}


def group(name: str, price: float) -> Object:
    spec = {"nodeSelector": {"pool": name}, "maxSize": 10, "pricePerHour": price}
    return {"apiVersion": "stowage/v1", "kind": "NodeGroup", "metadata": {"name": name}, "spec": spec}


def node(name: str, pool: str) -> Object:
    metadata = {"name": name, "labels": {"pool": pool, "kubernetes.io/hostname": name}}
    status = {"allocatable": ROOM, "conditions": [{"type": "Ready", "status": "True"}]}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status}


def pod(name: str, node_name: str | None) -> Object:
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": "web", "controller": True}
    container = {"name": "web", "resources": {"requests": {"cpu": "1500m", "memory": "2Gi"}}}
    metadata = {"name": name, "namespace": "shop", "ownerReferences": [owner]}
    spec = {"nodeName": node_name, "containers": [container]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def cluster() -> Iterator[Object]:
    yield group("general", price=0.2)
    yield node("general-1", "general")
    for index in range(6):
        yield pod(f"web-{index}", "general-1" if index < 2 else None)


if __name__ == "__main__":
    for each in cluster():
        sys.stdout.buffer.write(msgpack.packb(each))
