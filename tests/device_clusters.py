"""Small clusters whose GPUs are devices."""

from device_objects import GPU_DRIVER, device_class, only_on, reserve, resource_claim, resource_slice, selectors
from support import node, pod

GPU_CLASS = device_class("gpu")


def gpu(index, model="a100", **fields):
    attributes = {"model": {"string": model}, "index": {"int": index}, "root": {"int": index // 2}}
    return {"name": f"gpu-{index}", "attributes": attributes, "capacity": {"memory": {"value": "40Gi"}}, **fields}


def gpu_node(name, gpus=2, model="a100", **fields):
    """The Node and its ResourceSlice. Further keywords are those of `node`."""
    devices = [gpu(index, model) for index in range(gpus)]
    return [node(name, **fields), resource_slice(name, name, nodeName=name, devices=devices)]


def request(count=1, *expressions, name="gpus", of_class="gpu", **fields):
    amount = {"allocationMode": "All"} if count == "all" else {"count": count}
    exactly = {"deviceClassName": of_class, "selectors": selectors(*expressions), **amount, **fields}
    return {"name": name, "exactly": exactly}


def asking(*arguments, **fields):
    """A claim's spec.devices, with one request."""
    return {"requests": [request(*arguments, **fields)]}


def from_template(template):
    """A pod's `resourceClaims`."""
    return [{"name": "gpus", "resourceClaimTemplateName": template}]


def by_name(claim):
    return [{"name": "gpus", "resourceClaimName": claim}]


def allocate(claim, pool, devices, tied_to=None):
    results = [{"request": "gpus", "driver": GPU_DRIVER, "pool": pool, "device": f"gpu-{each}"} for each in devices]
    reach = {"nodeSelector": only_on(tied_to)} if tied_to else {}
    claim["status"]["allocation"] = {"devices": {"results": results}, **reach}
    return claim


def claiming(name, asks=None, on=None, holds=(), pool=None, **fields):
    """A pod and the claim that a template has given it, which holds these GPUs of the pool or else of the node."""
    user = pod(name, on, resourceClaims=from_template("gpus"), **fields)
    claim = resource_claim(f"{name}-gpus", asks or asking(len(holds) or 1), user)
    user["status"] = user["status"] | {
        "resourceClaimStatuses": [{"name": "gpus", "resourceClaimName": claim["metadata"]["name"]}]
    }
    if holds:
        reserve(allocate(claim, pool or on, holds, None if pool else on), user)
    return [user, claim]
