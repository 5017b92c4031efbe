"""A training cluster: nodes of eight GPUs that a driver offers as devices, and gangs that claim them."""

import random
from collections.abc import Iterator

from .objects import ZONES, App, Group, Object, meta

DRIVER = "gpu.example.com"
GPUS_A_NODE = 8
PENDING_A_NODE = 4
MODELS = {"a100": ("40Gi", 29.0), "h100": ("80Gi", 88.0)}  # a GPU's memory, and a node's price
SELECTORS: dict[str, list[str]] = {
    "any": [],
    "large": [f"device.capacity['{DRIVER}'].memory.compareTo(quantity('80Gi')) >= 0"],
    "a100": [f"device.attributes['{DRIVER}'].model == 'a100'"],
}
GPUS_A_POD = (1, 1, 1, 1, 1, 2, 2, 4, 8)


def resource(kind: str, name: str, namespace: str, spec: Object) -> Object:
    return {"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": meta(name, namespace, kind), "spec": spec}


def slice_of(node: str, model: str) -> Object:
    def device(index: int) -> Object:
        values = {"model": model, "uuid": f"GPU-{node}-{index}", "pcieRoot": f"pci{index // 2}"}
        attributes: Object = {name: {"string": value} for name, value in values.items()}
        attributes |= {"index": {"int": index}, "driverVersion": {"version": "570.86.15"}}
        return {"name": f"gpu-{index}", "attributes": attributes, "capacity": {"memory": {"value": MODELS[model][0]}}}

    pool = {"name": node, "generation": 1, "resourceSliceCount": 1}
    devices = [device(index) for index in range(GPUS_A_NODE)]
    return resource("ResourceSlice", node, "", {"driver": DRIVER, "nodeName": node, "pool": pool, "devices": devices})


def asking(gpus: int, selector: str) -> Object:
    selectors = [{"cel": {"expression": each}} for each in SELECTORS[selector]]
    exactly = {"deviceClassName": DRIVER, "allocationMode": "ExactCount", "count": gpus, "selectors": selectors}
    return {"devices": {"requests": [{"name": "gpus", "exactly": exactly}]}}


def job(name: str, gpus: int, selector: str) -> App:
    entry = {"name": "gpus", "resourceClaimTemplateName": f"{selector}-{gpus}"}
    return App(name, cpu=5000 * gpus, memory=65536 * gpus, namespace="ml", extra_spec={"resourceClaims": [entry]})


def with_claim(pod: Object, asks: Object) -> tuple[Object, Object]:
    """The pod, and the claim that its template has given it."""
    owner = {key: pod["metadata"][key] for key in ("name", "uid")}
    claim = resource("ResourceClaim", f"{owner['name']}-gpus", "ml", asks)
    claim["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Pod", "controller": True, **owner}]
    pod["status"]["resourceClaimStatuses"] = [{"name": "gpus", "resourceClaimName": claim["metadata"]["name"]}]
    return pod, claim


def serving(nodes: list[str], dice: random.Random) -> Iterator[Object]:
    """Single pods hold one to three GPUs of every other node."""
    app = job("serve", 1, "any")
    seats = [(node, device) for node in nodes[::2] for device in dice.sample(range(GPUS_A_NODE), dice.randint(1, 3))]
    yield app.controller(len(seats))
    for index, (node, device) in enumerate(seats):
        pod, claim = with_claim(app.pod(index, node), asking(1, "any"))
        result = {"request": "gpus", "driver": DRIVER, "pool": node, "device": f"gpu-{device}"}
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
        claim["status"] = {
            "allocation": {"devices": {"results": [result]}, "nodeSelector": {"nodeSelectorTerms": [term]}},
            "reservedFor": [{"resource": "pods", **{key: pod["metadata"][key] for key in ("name", "uid")}}],
        }
        yield from (pod, claim)


def gang(name: str, size: int, gpus: int, selector: str) -> Iterator[Object]:
    app = job(name, gpus, selector)
    group = {"apiVersion": "scheduling.x-k8s.io/v1alpha1", "kind": "PodGroup", "metadata": meta(name, "ml", "PodGroup")}
    yield {**group, "spec": {"minMember": size}}
    yield app.controller(size)
    for index in range(size):
        pod = app.pod(index)
        pod["metadata"]["labels"]["scheduling.x-k8s.io/pod-group"] = name
        yield from with_claim(pod, asking(gpus, selector))


def gangs(nodes: int, seed: int) -> Iterator[Object]:
    """Four pending claims for each node, in gangs of 1 to 64. The groups may grow by a fifth, which is too little."""
    dice = random.Random(seed)
    kinds = [(model, zone) for model in MODELS for zone in ZONES]
    names = []
    selects_driver = {"cel": {"expression": f"device.driver == '{DRIVER}'"}}
    yield resource("DeviceClass", DRIVER, "", {"selectors": [selects_driver]})
    for selector in SELECTORS:
        for gpus in sorted(set(GPUS_A_POD)):
            yield resource("ResourceClaimTemplate", f"{selector}-{gpus}", "ml", {"spec": asking(gpus, selector)})
    for number, (model, zone) in enumerate(kinds):
        group = Group(f"{model}-{zone}", cpu=48000, memory=1 << 20, price=MODELS[model][1], zone=zone)
        members = [f"{group.name}-{index}" for index in range(number, nodes, len(kinds))]
        names += members
        yield group.object(max_size=len(members) * 6 // 5)
        for name in members:
            yield from (group.node(name), slice_of(name, model))
    yield from serving(names, dice)
    left = PENDING_A_NODE * nodes
    while left:
        size = min(round(64 ** dice.random()), left)
        left -= size
        yield from gang(f"train-{left}", size, dice.choice(GPUS_A_POD), dice.choice(["any", *SELECTORS]))
