"""ResourceSlices, DeviceClasses and DeviceTaintRules."""

from copy import deepcopy

from device_objects import GPU_DRIVER, device_class, only_on, resource, resource_slice
from support import ZONE

from .dice import GPU, ZONES

NIC_DRIVER, FABRIC_DRIVER = "nic.example.com", "fabric.example.com"
ROOT = "resource.kubernetes.io/pcieRoot"
EXTENDED = (GPU, "example.com/gpu", "deviceclass.resource.kubernetes.io/gpu")
BANDWIDTH_POLICIES = (
    {},
    {"requestPolicy": {"default": "2G", "validValues": ["2G", "5G"]}},
    {"requestPolicy": {"default": "4G", "validRange": {"min": "1G", "step": "3G", "max": "7G"}}},
)


def device_taint(dice):
    return {"key": "xid", **dice.maybe(0.7, value="79"), "effect": dice.one("NoSchedule", "NoSchedule", "None")}


def gpu(dice, name, index, model, memory):
    attributes = {
        "index": {"int": index},
        "model": {"string": model},
        "driverVersion": {"version": dice.one("1.9.0", "1.10.0", "1.10.0-rc.1")},
        **dice.maybe(0.5, fast={"bool": dice.chance(0.7)}),
        **dice.maybe(0.9, **{ROOT: {"string": f"pci{index // 2}"}}),
    }
    return {"name": name, "attributes": attributes, "capacity": {"memory": {"value": memory}}}


def plain_gpus(dice):
    model, memory = dice.one(("A100", "40Gi"), ("H100", "80Gi"))
    return [
        {"devices": [gpu(dice, f"gpu-{index}", index, model, memory) for index in range(dice.one(1, 2, 4, 4, 6, 8))]}
    ]


def partitionable_gpus(dice):
    """Each may be had whole or as two halves. Counters and devices have a slice each."""
    sets, devices = [], []
    for index in range(dice.one(1, 2, 3)):
        name, both = f"gpu-{index}", {"left": {"value": "1"}, "right": {"value": "1"}}
        sets.append({"name": name, "counters": both | {"memory": {"value": "40Gi"}}})
        for part in dice.sample(("left", "right", "whole"), 3):
            memory, counters = ("40Gi", both) if part == "whole" else ("20Gi", {part: both[part]})
            consumes = [{"counterSet": name, "counters": counters | {"memory": {"value": memory}}}]
            devices.append(gpu(dice, f"{name}-{part}", index, "A100", memory) | {"consumesCounters": consumes})
    return [{"sharedCounters": sets}, {"devices": devices}]


def nic(dice, index):
    return {
        "name": f"nic-{index}",
        "attributes": {"index": {"int": index}, ROOT: {"string": f"pci{index}"}},
        "allowMultipleAllocations": True,
        "capacity": {"bandwidth": {"value": "10G", **dice.choice(BANDWIDTH_POLICIES)}},
    }


def equipment(dice):
    """What the nodes of a group mostly share: by driver, the contents of each slice."""
    gpus = dice.one(plain_gpus, plain_gpus, partitionable_gpus)(dice)
    nics = [{"devices": [nic(dice, index) for index in range(dice.randint(1, 2))]}]
    return dice.maybe(0.92, **{GPU_DRIVER: gpus}) | dice.maybe(0.4, **{NIC_DRIVER: nics})


def spoil_pool(dice, slices):
    """Makes it unusable."""
    last = slices[-1]["spec"]
    if dice.chance(0.6):
        for each in slices:
            each["spec"]["pool"]["resourceSliceCount"] += 1
    elif len(slices) > 1:
        slices[0]["spec"]["sharedCounters"][0]["name"] = "renamed"
    else:
        last["pool"]["resourceSliceCount"] = 2
        slices.append(deepcopy(slices[0]))
        slices[1]["metadata"]["name"] += "-twin"


def own_pool(dice, node, driver, contents, may_be_unusable):
    slices = [
        resource_slice(f"{node}-{driver}-{index}", node, driver, len(contents), 2, nodeName=node, **deepcopy(each))
        for index, each in enumerate(contents)
    ]
    for device in slices[-1]["spec"]["devices"]:
        device |= dice.maybe(0.08, taints=[device_taint(dice)])
    if may_be_unusable and dice.chance(0.3):
        spoil_pool(dice, slices)
    if dice.chance(0.1):
        stale = [gpu(dice, "gone", 9, "H100", "80Gi")]
        slices.append(resource_slice(f"{node}-{driver}-old", node, driver, nodeName=node, devices=stale))
    return slices


def reach(dice, node_names):
    in_zone = {
        "nodeSelectorTerms": [{"matchExpressions": [{"key": ZONE, "operator": "In", "values": dice.some(ZONES)}]}]
    }
    elsewhere = {"nodeSelector": only_on(dice.choice(node_names))}
    return dice.one({"allNodes": True}, {"allNodes": True}, {"nodeSelector": in_zone}, elsewhere)


def network_pool(dice, name, node_names):
    """Of a driver of its own, or of the GPUs' with a name that is sorted before or after every node's."""
    devices = [gpu(dice, f"far-{index}", index, "H100", "80Gi") for index in range(dice.randint(1, 4))]
    binding = {"bindingConditions": ["Attached"], "bindingFailureConditions": ["Failed"]}
    traits = dice.maybe(0.3, bindsToNode=True) | (binding if dice.chance(0.25) else {})
    each_its_own = dice.chance(0.3)
    for device in devices:
        device |= traits | (dice.one(reach(dice, node_names), {"nodeName": node_names[0]}) if each_its_own else {})
    where = {"perDeviceNodeSelection": True} if each_its_own else reach(dice, node_names)
    return resource_slice(name, name, dice.one(FABRIC_DRIVER, FABRIC_DRIVER, GPU_DRIVER), devices=devices, **where)


def spanning_pool(dice, node_names):
    """Each of its slices names another node."""
    return [
        resource_slice(f"rack-{name}", "rack", FABRIC_DRIVER, len(node_names), nodeName=name, devices=[device])
        for index, name in enumerate(node_names)
        for device in [gpu(dice, f"near-{index}", index, "H100", "80Gi")]
    ]


def make_slices(dice, nodes, may_be_unusable):
    kinds, slices, names = {}, [], [each["metadata"]["name"] for each in nodes]
    for name, node in zip(names, nodes):
        usual = kinds.setdefault(node["metadata"]["labels"].get("pool"), equipment(dice))
        for driver, contents in (equipment(dice) if dice.chance(0.15) else usual).items():
            slices += own_pool(dice, name, driver, contents, may_be_unusable)
    if may_be_unusable and dice.chance(0.2):  # as a new node's copy of it is
        slices += spanning_pool(dice, dice.some(names))
    return slices + [network_pool(dice, name, names) for name in ("east", "west") if dice.chance(0.3)]


def make_classes(dice):
    classes = [
        device_class("gpu", **dice.maybe(0.7, extendedResourceName=dice.choice(EXTENDED[:2]))),
        device_class("nic", f"device.driver == '{NIC_DRIVER}'"),
        device_class("fabric", "device.driver.startsWith('fabric.')"),
        device_class(
            "large",
            f"device.driver == '{GPU_DRIVER}' && "
            f"device.capacity['{GPU_DRIVER}'].memory.compareTo(quantity('40Gi')) >= 0",
            **dice.maybe(0.3, extendedResourceName=EXTENDED[1]),
        ),
    ]
    classes[-1]["metadata"] |= dice.maybe(0.5, creationTimestamp=dice.ago(60))
    return [each for each in classes if dice.chance(0.97)]


def make_taint_rule(dice, node_names):
    selector = dice.maybe(0.6, driver=GPU_DRIVER, pool=dice.choice(node_names), device=dice.one("gpu-0", "gpu-1"))
    rule = resource(
        "DeviceTaintRule", "ailing", {"taint": device_taint(dice), **dice.maybe(0.9, deviceSelector=selector)}
    )
    return rule | {"apiVersion": "resource.k8s.io/v1beta2"}
