"""A seed's cluster, and the questions to put about it."""

import json

from checker.cases import Case
from support import HOST, NOW, ZONE, claim

from .admission import make_admission
from .applications import make_applications, make_workload
from .device_claims import make_devices
from .dice import Dice
from .gangs import make_gangs, make_jobs
from .karpenter import make_pools
from .machines import PRICES, make_machines
from .scheduling import make_scheduling
from .storage import Storage
from .tenants import make_tenants

DRAIN_RULE_FLAGS = (
    "--skip-nodes-with-system-pods=false",
    "--skip-nodes-with-local-storage=false",
    "--skip-nodes-with-custom-controller-pods=false",
    "--min-replica-count=2",
    "--expendable-pods-priority-cutoff=1",
)
TEMPLATE_FLAGS = ("--force-ds", "--scale-from-unschedulable", "--startup-taint=booting", "--status-taint=dedicated")
PLAN_FLAGS = (
    "--ignore-daemonsets-utilization",
    "--ignore-mirror-pods-utilization",
    "--scale-down-unready-enabled=false",
    "--scale-down-gpu-utilization-threshold=1",
    "--balance-similar-node-groups",
    "--enforce-node-group-min-size",
    "--force-delete-unregistered-nodes",
)
EXPANDERS = ("least-waste", "most-pods", "least-nodes", "priority", "price", "random")


def switches(dice, flags, probability=0.12):
    return [flag for flag in flags if dice.chance(probability)]


def limit_flags(dice, node_count):
    def bounds(each):
        least = dice.randint(0, each * node_count)
        return f"{least}:{max(least, dice.randint(each * node_count // 2, each * (node_count + 3)))}"

    flags = [f"--max-nodes-total={node_count + dice.randint(0, 2)}", f"--cores-total={bounds(5)}"]
    flags += [f"--memory-total={bounds(10)}", f"--gpu-total=t4:{bounds(1)}"]
    return switches(dice, flags, 0.3 if "limits" in dice.features else 0)


def plan_flags(dice):
    flags = switches(dice, PLAN_FLAGS) + switches(dice, ["--scale-down-enabled=false"], 0.03)
    flags += switches(dice, ["--consolidate", f"--scale-down-utilization-threshold={dice.one(0.25, 0.75, 1)}"], 0.3)
    if dice.has_pools and "--consolidate" not in flags:
        flags += switches(dice, ["--consolidate"], 0.3)
    flags += switches(dice, [f"--allowed-scheduler-names={dice.one('spare', 'spare,default-scheduler')}"], 0.05)
    flags += switches(dice, [f"--max-moves={dice.randrange(4)}", f"--min-savings={dice.one(10, 40)}"])
    return flags + switches(dice, ["--expander=" + ",".join(dice.some(EXPANDERS))], 0.25)


def drain_flags(dice, node_names):
    named = [f"--node={name}" for name in dice.some(node_names, 1, 3)]
    which = dice.one(["--each"], ["--each"], ["--each", *named], named, named, ["-l", f"{HOST} notin (n1,n2),!absent"])
    return (
        which
        + switches(dice, ["--rules=kubectl"], 0.35)
        + switches(dice, ["--replace"], 0 if "--each" in which else 0.5)
    )


def workloads_among(objects):
    return [each for each in objects if each["kind"] in ("ReplicaSet", "StatefulSet", "Job", "DaemonSet")]


def changed_workload(dice, replaced):
    kind = replaced["kind"] if replaced else dice.one("Deployment", "StatefulSet", "Job", "DaemonSet")
    name = "{namespace}/{name}".format(**replaced["metadata"]) if replaced else "shop/release"
    workload = make_workload(dice, kind, name)
    if kind == "StatefulSet" and "volumes" in dice.features:
        workload["spec"]["volumeClaimTemplates"] = [claim("data", "1Gi", dice.one(None, "local"))]
    if dice.chance(0.3):
        workload["spec"]["template"]["spec"]["priorityClassName"] = "spare"
    if dice.has_devices and dice.aside.chance(0.7):
        template = dice.aside.one("w0", "w1", workload["metadata"]["name"])
        workload["spec"]["template"]["spec"]["resourceClaims"] = [
            {"name": "own", "resourceClaimTemplateName": template}
        ]
    return workload


def manifests(dice, workloads):
    replaced = dice.choice(workloads) if workloads and dice.chance(0.5) else None
    if replaced and dice.chance(0.3):
        resized = dice.maybe(0.5 if "replicas" in replaced["spec"] else 0, replicas=dice.randrange(7))
        workload = replaced | {"spec": replaced["spec"] | resized}
    else:
        workload = changed_workload(dice, replaced)
    spare = {
        "apiVersion": "scheduling.k8s.io/v1",
        "kind": "PriorityClass",
        "metadata": {"name": "spare"},
        "value": dice.one(-100, 100),
    }
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": [workload, spare]})


def what_if(dice, objects, nodes, may_lose):
    """The flags, and the files that they name."""
    flags, files = [], {}
    workloads = workloads_among(objects)
    if dice.chance(0.4):
        flags += ["--add", "manifests.json"]
        files["manifests.json"] = manifests(dice, workloads)
    if (scalable := [each for each in workloads if each["kind"] != "DaemonSet"]) and dice.chance(0.4):
        scaled = dice.choice(scalable)
        flags.append("--scale={}/{namespace}/{name}={}".format(scaled["kind"], dice.randrange(7), **scaled["metadata"]))
    labels = dice.choice(nodes)["metadata"]["labels"]
    if dice.chance(0.4):
        flags.append(f"--taint={labels[HOST]}:maintenance{dice.one('', '=x')}:{dice.one('NoExecute', 'NoSchedule')}")
    if may_lose and dice.chance(0.4):
        key = ZONE if ZONE in labels and dice.chance(0.5) else HOST
        flags.append(f"--lose={key}={labels[key]}")
    return flags, files


def make_cluster(dice):
    """Its nodes, what declares their groups and pools, and all its objects."""
    nodes, groups = make_machines(dice) if not dice.has_pools or dice.chance(0.3) else ([], [])
    if dice.has_pools:
        more_nodes, pools = make_pools(dice, len(nodes))
        nodes, groups = nodes + more_nodes, groups + pools
    node_names = [each["metadata"]["name"] for each in nodes]
    storage = Storage(dice, node_names)
    objects = nodes + groups + make_applications(dice, node_names, storage) + storage.objects + make_scheduling(dice)
    objects += make_admission(dice)
    objects += make_jobs(dice.aside, node_names) if dice.has_gangs or dice.has_devices else []
    objects += make_devices(dice.aside, nodes, objects) if dice.has_devices else []
    objects += make_gangs(dice.aside, objects) if dice.has_gangs else []
    if dice.has_tenants:
        make_tenants(dice.tenancy, objects)
    return nodes, groups, objects


def name_of(seed, dice):
    traits = {
        "nodepools": dice.has_pools,
        "devices": dice.has_devices,
        "gangs": dice.has_gangs,
        "tenants": dice.has_tenants,
    }
    return "-".join([f"seed-{seed}", *(name for name, has_it in traits.items() if has_it)])


def changes_of(seed, accelerated=False):
    """A `rollout` and a `survive` of one cluster, of which the checker knows nothing."""
    dice = Dice(seed, accelerated)
    nodes, _, objects = make_cluster(dice)
    files = {"manifests.json": manifests(dice, workloads_among(objects))}
    yield Case(f"{name_of(seed, dice)}/rollout", "rollout", ["--add", "manifests.json"], NOW, objects, {}, files)
    outage = dice.one(f"--lose={HOST}={dice.choice(nodes)['metadata']['labels'][HOST]}", f"--each={HOST}")
    yield Case(f"{name_of(seed, dice)}/survive", "survive", [outage], NOW, objects, {})


def cases_of(seed, accelerated=False):
    """A `fit`, a `plan` and a `drain` of one cluster. The checker alone says what to expect.

    With `accelerated`, some seeds have devices, gangs or tenants.
    """
    dice = Dice(seed, accelerated)
    nodes, groups, objects = make_cluster(dice)
    node_names = [each["metadata"]["name"] for each in nodes]
    common = switches(dice, DRAIN_RULE_FLAGS + TEMPLATE_FLAGS) + limit_flags(dice, len(nodes))
    for command, flags in (
        ("fit", []),
        ("plan", common + plan_flags(dice)),
        ("drain", common + drain_flags(dice, node_names)),
    ):
        may_lose = command != "drain" or (flags.count("--each") and not any("--node=" in flag for flag in flags))
        supposed, files = what_if(dice, objects, nodes, may_lose) if dice.chance(0.25) else ([], {})
        if not groups and dice.chance(0.7):
            supposed, files = [*supposed, "--prices", "prices.csv"], files | {"prices.csv": PRICES}
        yield Case(f"{name_of(seed, dice)}/{command}", command, flags + supposed, NOW, objects, {}, files)
