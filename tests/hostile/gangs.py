"""Gangs of each source: pending, partly running and running."""

from copy import deepcopy

from device_objects import GANG_SOURCES, enlist, pod_group, pod_template
from support import pod

from .applications import families


def make_job(dice, name, node_names):
    """Plain pods, of which often only some have room, since those of other workloads seldom all fit anywhere."""
    size, cpu = dice.randint(2, 5), dice.one("500m", 1, "1500m", 3)
    running = dice.one(0, 0, 0, 1, size - 1, size)
    hosts = [dice.choice(node_names) if index < running else None for index in range(size)]
    spec = dice.maybe(0.3, priority=dice.one(-5, 5, 1000))
    return [
        pod(f"default/{name}-{index}", host, dice.one(cpu, cpu, cpu, "250m"), owner=f"Job/{name}", **spec)
        for index, host in enumerate(hosts)
    ]


def extras(dice, source):
    """Further fields of the spec."""
    resources = dice.maybe(0.25, minResources=dice.one({"cpu": "2"}, {"cpu": "5", "memory": "2Gi"}, {"memory": "3Gi"}))
    return {
        "volcano": resources
        | dice.maybe(0.1, minTaskMember={"worker": 1}, networkTopology={"mode": dice.one("hard", "soft")}),
        "coscheduling": resources,
        "kubernetes": dice.maybe(
            0.1, schedulingPolicy={"basic": {}}, schedulingConstraints={"topology": [{"key": "rack"}]}
        ),
        "provisioning": dice.maybe(0.15, provisioningClassName="check-capacity.autoscaling.x-k8s.io"),
    }[source]


def make_gang(dice, members):
    """Of one family, or of two in one namespace. Its object may be missing."""
    source, name, namespace = dice.choice(GANG_SOURCES), members[0].name, members[0].namespace
    size = sum(len(each.pods) for each in members)
    for each in (each for family in members for each in family.pods + family.templates):
        enlist(each, source, name)
    minimum = max(dice.one(size, size, size, size - 1, size - 1, size + 1, 2, 1), 1)
    return [pod_group(source, f"{namespace}/{name}", minimum, **extras(dice, source))] * dice.chance(0.9)


def make_request(dice, model):
    """A ProvisioningRequest whose pods are yet to be made."""
    name = f"{model.namespace}/booking"
    request = pod_group("provisioning", name, dice.randint(1, 4))
    request["spec"]["podSets"] *= dice.one(1, 1, 2)
    condition = {"type": dice.one("Accepted", "Provisioned", "Failed", "BookingExpired"), "status": "True"}
    request |= dice.maybe(0.3, status={"conditions": [condition]})
    plain = {"spec": pod("plain", cpu=dice.one(1, 3))["spec"]}
    return [request, pod_template(name, deepcopy(dice.choice([plain, *model.templates])))]


def make_jobs(dice, node_names):
    return [each for name in ("train", "tune") if dice.chance(0.6) for each in make_job(dice, name, node_names)]


def make_gangs(dice, objects):
    """Returns the new objects, and makes members of some of the pods and workloads."""
    free = [each for each in families(objects) if each.kind != "DaemonSet" and each.name != "filler"]
    made = make_request(dice, dice.choice(free)) if free and dice.chance(0.3) else []
    while free:
        members = [free.pop()]
        if free and free[-1].namespace == members[0].namespace and dice.chance(0.2):
            members.append(free.pop())
        if dice.chance(0.9 if members[0].name in ("train", "tune") else 0.35):
            made += make_gang(dice, members)
    return made
