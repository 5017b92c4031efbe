"""The four ways in which a pod names its gang."""

from typing import NamedTuple

from .documents import Json, annotations_of, dig, labels_of, namespace_of

# Three API groups have a PodGroup, so that kind is known by its group as well.
VOLCANO = "PodGroup.scheduling.volcano.sh"
COSCHEDULING = "PodGroup.scheduling.x-k8s.io"
KUBERNETES = "PodGroup.scheduling.k8s.io"
PROVISIONING = "ProvisioningRequest"
GANG_KINDS = (VOLCANO, COSCHEDULING, KUBERNETES, PROVISIONING)

VOLCANO_ANNOTATION = "scheduling.k8s.io/group-name"
COSCHEDULING_LABEL = "scheduling.x-k8s.io/pod-group"
PROVISIONING_ANNOTATION = "autoscaling.x-k8s.io/consume-provisioning-request"
OLD_PROVISIONING_ANNOTATION = "cluster-autoscaler.kubernetes.io/consume-provisioning-request"


class GangName(NamedTuple):
    kind: str
    name: str  # namespace/name


def parse_gang_name(pod: Json) -> GangName | None:
    """Of several, the first counts."""
    annotations, labels = annotations_of(pod), labels_of(pod)
    names = {
        VOLCANO: [annotations.get(key) for key in (VOLCANO_ANNOTATION, "scheduling.volcano.sh/group-name")],
        COSCHEDULING: [labels.get(key) for key in (COSCHEDULING_LABEL, "pod-group.scheduling.sigs.k8s.io")],
        KUBERNETES: [dig(pod, "spec", "schedulingGroup", "podGroupName")],
        PROVISIONING: [annotations.get(key) for key in (PROVISIONING_ANNOTATION, OLD_PROVISIONING_ANNOTATION)],
    }
    found = (GangName(kind, f"{namespace_of(pod)}/{name}") for kind in names for name in names[kind] if name)
    return next(found, None)
