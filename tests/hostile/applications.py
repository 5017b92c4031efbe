"""Workloads, their pods and their budgets."""

from copy import deepcopy
from typing import NamedTuple

from checker.constraints import REQUIRED
from support import budget, metadata, pod

from .admission import keep_pod_level_valid, leave_to_admission
from .constraints import POD_INDEX, amounts, pod_selector, pod_spec
from .dice import APPS, AUTOSCALER

DRAIN_ANNOTATIONS = (
    {AUTOSCALER + "safe-to-evict": "true"},
    {AUTOSCALER + "safe-to-evict": "false"},
    {AUTOSCALER + "safe-to-evict": "on-completion"},
    {AUTOSCALER + "safe-to-evict-local-volumes": "other,scratch"},
    {AUTOSCALER + "safe-to-evict": "true", "karpenter.sh/do-not-disrupt": "true"},
    {"karpenter.sh/do-not-disrupt": "1h"},
    {"karpenter.sh/do-not-disrupt": "1d"},
    {AUTOSCALER + "pod-scale-up-delay": "1h"},
    {AUTOSCALER + "daemonset-pod": "true"},
    {"kubernetes.io/config.mirror": "hash"},
)


class Family(NamedTuple):
    """The pods of one workload, and its template if it is listed."""

    kind: str
    namespace: str
    name: str
    pods: list
    templates: list


def families(objects):
    found = {}
    for each in (each for each in objects if each["kind"] == "Pod"):
        fields = each["metadata"]
        key, owners = (fields["namespace"], fields["name"].rpartition("-")[0]), fields.get("ownerReferences")
        found.setdefault(key, Family(owners[0]["kind"] if owners else "Pod", *key, [], [])).pods.append(each)
    for each in (each for each in objects if "template" in each.get("spec", {})):
        if family := found.get((each["metadata"].get("namespace"), each["metadata"]["name"])):
            family.templates.append(each["spec"]["template"])
    return list(found.values())


def make_workload(dice, kind, name):
    """`name` is namespace/name."""
    app = dice.choice(APPS)
    template = {
        "metadata": {"labels": {"app": app, **dice.maybe(0.4, tier=dice.one("front", "back", ""))}},
        "spec": pod_spec(dice, app),
    }
    spec = {"template": template}
    if kind != "Job":
        spec["selector"] = {"matchLabels": {"app": app}}
    if kind == "DaemonSet":
        template["spec"] |= dice.maybe(0.3, priorityClassName="system-node-critical")
        template["spec"]["containers"][0]["resources"] = {"requests": {"cpu": dice.one("0", "100m", "500m")}}
    else:
        spec["parallelism" if kind == "Job" else "replicas"] = dice.one(1, 1, 2, 3, 4, 6)
    if kind == "Job":
        spec |= dice.maybe(0.15, completions=dice.one(1, 3), suspend=dice.one(True, False))
    if kind in ("DaemonSet", "StatefulSet"):
        spec |= dice.maybe(0.2, updateStrategy={"type": "OnDelete"})
    leave_to_admission(dice, template["spec"])
    keep_pod_level_valid(dice, template["spec"])
    return {
        "apiVersion": "batch/v1" if kind == "Job" else "apps/v1",
        "kind": kind,
        "metadata": metadata(name),
        "spec": spec,
    }


def vary(dice, replica):
    """Sets a pod apart from the others of its controller."""
    fields, spec, status = replica["metadata"], replica["spec"], replica["status"]
    if dice.chance(0.08):
        other = pod_spec(dice, fields["labels"]["app"])
        key = dice.choice(list(other))
        spec[key] = other[key]
        keep_pod_level_valid(dice, spec)
    if dice.chance(0.05):
        fields["labels"]["tier"] = dice.one("front", "back")
    if dice.uses("blockers", 0.2):
        fields["annotations"] = dice.choice(DRAIN_ANNOTATIONS)
        fields["creationTimestamp"] = dice.ago(10, 3600, 3601)
    if dice.uses("budgets", 0.25):
        status |= dice.one({"conditions": []}, {"conditions": [], "phase": "Pending"})
        status |= dice.maybe(0.5, conditions=[{"type": "Ready", "status": "False"}]) if dice.has_pools else {}
    if dice.uses("evictions", 0.3) or dice.uses("preemption", 0.3):
        status["startTime"] = dice.ago(0, 30, 4000)
    if "nodeName" in spec and dice.uses("requests", 0.2):
        granted = {"resources": {"requests": amounts(dice)}, **dice.maybe(0.5, allocatedResources=amounts(dice))}
        status["containerStatuses"] = [{"name": "main", **granted}]
        status |= dice.maybe(0.3, conditions=[{"type": "PodResizePending", "status": "True", "reason": "Infeasible"}])
    if dice.uses("lifecycle", 0.3):
        target, change = dice.one(
            (fields, {"deletionTimestamp": dice.ago(10, 60, 61)}),
            (fields, {"deletionTimestamp": dice.ago(10, 500)}),
            (status, {"phase": dice.one("Succeeded", "Failed")}),
            (status, {"nominatedNodeName": dice.one("n0", "n1", "gone")}),
            (spec, dice.one({"schedulingGates": [{"name": "wait"}]}, {"nodeName": "gone"})),
        )
        target.update(change)


def make_pods(dice, workload, hosts, storage):
    """One pod for each of the hosts, of which None is pending."""
    kind, fields, template = workload["kind"], workload["metadata"], workload["spec"]["template"]
    has_claims = kind != "DaemonSet" and dice.uses("volumes", 0.6)
    for index, host in enumerate(hosts):
        owner = None if kind == "Pod" else f"{kind}/{fields['name']}"
        labels = template["metadata"]["labels"] | ({POD_INDEX: str(index)} if kind == "StatefulSet" else {})
        replica = pod(
            f"{fields['namespace']}/{fields['name']}-{index}",
            host,
            owner=owner,
            labels=labels,
            **deepcopy(template["spec"]),
        )
        if kind == "DaemonSet":
            term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [host or "n0"]}]}
            replica["spec"].setdefault("affinity", {})["nodeAffinity"] = {REQUIRED: {"nodeSelectorTerms": [term]}}
        vary(dice, replica)
        if kind == "DaemonSet" and dice.has_pools:  # the newest one counts, so there must be no tie
            replica["metadata"]["creationTimestamp"] = dice.ago(4000 + index)
        if has_claims:
            replica["spec"].setdefault("volumes", []).extend(
                storage.volume_for(replica, name) for name in dice.some(("data", "logs"))
            )
        yield replica


def make_filler(dice, node_names, storage):
    """Large pods of a low priority, which leave others little room but for preempting them."""
    workload = make_workload(dice, dice.one("ReplicaSet", "ReplicaSet", "Job", "Pod"), "default/filler")
    container = {"name": "main", "resources": {"requests": {"cpu": dice.one("900m", "1800m"), "memory": "1Gi"}}}
    workload["spec"]["template"]["spec"] = {"containers": [container], "priority": dice.one(-5, 0, 1)}
    hosts = [name for name in node_names for _ in range(dice.one(1, 2, 2, 4))]
    return workload, list(make_pods(dice, workload, hosts, storage))


def make_budget(dice, name):
    health = {"currentHealthy": dice.randrange(3), "desiredHealthy": dice.randrange(3)}
    result = budget(f"{dice.namespace()}/{name}", {}, dice.one(0, 1, 1, 1, 2), **health)
    result["spec"] = {
        "selector": pod_selector(dice, "web"),
        **dice.maybe(0.2, unhealthyPodEvictionPolicy="AlwaysAllow"),
        **dice.maybe(0.8, **{dice.one("minAvailable", "maxUnavailable"): dice.one(0, 1, 2, "34%", "100%")}),
    }
    return result


def make_applications(dice, node_names, storage):
    """Running pods lie where they fall, whether they fit there or not."""
    objects, pending_share, lists_controllers = [], dice.one(0, 0.15, 0.5, 0.9), dice.chance(0.6)
    for index in range(dice.randint(1, 7)):
        kind = dice.one("ReplicaSet", "ReplicaSet", "ReplicaSet", "StatefulSet", "Job")
        kind = dice.one("Pod", "Rollout") if dice.uses("blockers", 0.2) else kind
        kind = "DaemonSet" if dice.uses("daemons", 0.3) else kind
        workload = make_workload(dice, kind, f"{dice.namespace()}/w{index}")
        if kind == "DaemonSet":
            hosts = dice.some([*node_names, None], 0, 9)
        else:
            count = workload["spec"].get("replicas") or workload["spec"]["parallelism"]
            count += dice.uses("lifecycle", 0.5)
            hosts = [None if dice.chance(pending_share) else dice.choice(node_names) for _ in range(count)]
        objects += make_pods(dice, workload, hosts, storage)
        if (lists_controllers or kind == "DaemonSet") and kind != "Pod" and not dice.uses("blockers", 0.15):
            objects.append(workload)
    if "preemption" in dice.features:
        workload, pods = make_filler(dice, node_names, storage)
        objects += pods + [workload] * (lists_controllers and workload["kind"] != "Pod")
    if "budgets" in dice.features:
        objects += [make_budget(dice, f"budget-{index}") for index in range(dice.randint(1, 3))]
    for name in dice.some(("default", "shop"), 0):
        objects.append(
            {
                "apiVersion": "v1",
                "kind": "Namespace",
                "metadata": metadata(name, labels={"team": dice.one("red", "blue")}),
            }
        )
    return objects
