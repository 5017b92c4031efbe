"""The pods for which a ProvisioningRequest stands until its own are made."""

from collections.abc import Iterator
from copy import deepcopy

from .admission import admitted_pod
from .documents import Json, annotations_of, dig, namespace_of
from .gang_names import PROVISIONING, PROVISIONING_ANNOTATION, GangName
from .gangs import is_atomic
from .pods import FUTURE, true_condition
from .state import State

SETTLED = ("Provisioned", "Failed", "BookingExpired", "CapacityRevoked")


def is_open(request: Json) -> bool:
    is_settled = any(true_condition(request.get("status") or {}, each) for each in SETTLED)
    return is_atomic(request) and not is_settled and not request["metadata"].get("deletionTimestamp")


def pods_for(request: Json, state: State) -> Iterator[Json]:
    name, namespace = request["metadata"]["name"], namespace_of(request)
    for number, pod_set in enumerate(dig(request, "spec", "podSets") or []):
        source = state.of_kind("PodTemplate").get(f"{namespace}/{pod_set['podTemplateRef']['name']}")
        for index in range(pod_set["count"]) if source else ():
            pod: Json = {"kind": "Pod", "metadata": {}, FUTURE: True, **deepcopy(dig(source, "template"))}
            annotations = annotations_of(pod) | {PROVISIONING_ANNOTATION: name}
            pod["metadata"].update(name=f"{name}-{number}-{index}", namespace=namespace, annotations=annotations)
            yield admitted_pod(
                pod, lambda kind: state.of_kind(kind).values(), request["metadata"].get("creationTimestamp")
            )


def with_requested_pods(state: State) -> State:
    named = {pod.gang for pod in state.live_pods() if pod.deleted is None}
    requests = [each for name, each in state.of_kind(PROVISIONING).items() if GangName(PROVISIONING, name) not in named]
    return state.with_pending([pod for each in requests if is_open(each) for pod in pods_for(each, state)])
