"""Building the objects of dynamic resource allocation, and those of gangs."""

from checker.gang_names import COSCHEDULING_LABEL, PROVISIONING_ANNOTATION, VOLCANO_ANNOTATION
from support import metadata

GPU_DRIVER = "gpu.example.com"
ATOMIC = "best-effort-atomic-scale-up.autoscaling.x-k8s.io"
GANG_SOURCES = ("volcano", "coscheduling", "kubernetes", "provisioning")


def resource(kind, name, spec, **rest):
    return {"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": metadata(name), "spec": spec, **rest}


def selectors(*expressions):
    return [{"cel": {"expression": each}} for each in expressions]


def device_class(name, expression=f"device.driver == '{GPU_DRIVER}'", **spec):
    return resource("DeviceClass", name, {"selectors": selectors(expression), **spec})


def resource_slice(name, pool, driver=GPU_DRIVER, slices=1, generation=1, **spec):
    pool = {"name": pool, "generation": generation, "resourceSliceCount": slices}
    return resource("ResourceSlice", name, {"driver": driver, "pool": pool, **spec})


def only_on(node):
    return {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}]}


def resource_claim(name, asks, owner=None):
    """`asks` is its spec.devices, and `owner` a pod."""
    claim = resource("ResourceClaim", name, {"devices": asks}, status={})
    if owner:
        fields = {key: owner["metadata"][key] for key in ("name", "uid")}
        claim["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Pod", "controller": True, **fields}]
    return claim


def claim_template(name, asks):
    return resource("ResourceClaimTemplate", name, {"spec": {"devices": asks}})


def reserve(claim, pod):
    fields = {key: pod["metadata"][key] for key in ("name", "uid")}
    claim["status"].setdefault("reservedFor", []).append({"resource": "pods", **fields})


def pod_group(source, name, minimum, **spec):
    """The object that defines a gang. A ProvisioningRequest's pods are those of the PodTemplate of its own name."""
    pod_sets = [{"podTemplateRef": {"name": name.rpartition("/")[2]}, "count": minimum}]
    version, kind, fields = {
        "volcano": ("scheduling.volcano.sh/v1beta1", "PodGroup", {"minMember": minimum}),
        "coscheduling": ("scheduling.x-k8s.io/v1alpha1", "PodGroup", {"minMember": minimum}),
        "kubernetes": ("scheduling.k8s.io/v1alpha2", "PodGroup", {"schedulingPolicy": {"gang": {"minCount": minimum}}}),
        "provisioning": (
            "autoscaling.x-k8s.io/v1",
            "ProvisioningRequest",
            {"provisioningClassName": ATOMIC, "podSets": pod_sets},
        ),
    }[source]
    return {"apiVersion": version, "kind": kind, "metadata": metadata(name), "spec": fields | spec}


def enlist(pod, source, gang):
    """Makes a pod, or a pod template, name a gang of its namespace. Returns the pod."""
    if source == "kubernetes":
        pod["spec"]["schedulingGroup"] = {"podGroupName": gang}
        return pod
    field, key = {
        "volcano": ("annotations", VOLCANO_ANNOTATION),
        "coscheduling": ("labels", COSCHEDULING_LABEL),
        "provisioning": ("annotations", PROVISIONING_ANNOTATION),
    }[source]
    pod["metadata"][field] = pod["metadata"].get(field, {}) | {key: gang}
    return pod


def pod_template(name, template):
    return {"apiVersion": "v1", "kind": "PodTemplate", "metadata": metadata(name), "template": template}
