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


class GangName(NamedTuple):
    kind: str
    name: str  # namespace/name


def parse_gang_name(pod: Json) -> GangName | None:
    names = {
        KUBERNETES: dig(pod, "spec", "schedulingGroup", "podGroupName"),
        VOLCANO: annotations_of(pod).get(VOLCANO_ANNOTATION),
        COSCHEDULING: labels_of(pod).get(COSCHEDULING_LABEL),
        PROVISIONING: annotations_of(pod).get(PROVISIONING_ANNOTATION),
    }
    return next((GangName(kind, f"{namespace_of(pod)}/{name}") for kind, name in names.items() if name), None)
