"""The pods that a controller makes from its template."""

from collections import Counter
from copy import deepcopy
from itertools import count

from .admission import admitted_pod, containers_of, with_defaults
from .constraints import REQUIRED
from .documents import Json, dig, labels_of, namespace_of
from .new_claims import create_claim
from .objects import Objects
from .pods import FUTURE, REFUSAL
from .quotas import why_over_quota
from .resources import effective_request, thousandths
from .templates import daemon_spec

# The kinds that do not own their pods themselves, and the kind that does.
GO_BETWEEN = {"Deployment": "ReplicaSet", "CronJob": "Job"}
API_VERSIONS = {"Job": "batch/v1", "CronJob": "batch/v1", "ReplicationController": "v1"}


def spec_of(workload: Json) -> Json:
    return dict(dig(workload, "spec", "jobTemplate", "spec") or workload["spec"])


def reference_to(workload: Json) -> list[Json]:
    kind, name = workload["kind"], workload["metadata"]["name"]
    return [{"apiVersion": API_VERSIONS.get(kind, "apps/v1"), "kind": kind, "name": name, "controller": True}]


def controller_for(objects: Objects, workload: Json) -> Json:
    if workload["kind"] not in GO_BETWEEN:
        return workload
    name = f"{workload['metadata']['name']}-new"
    metadata = {"name": name, "namespace": namespace_of(workload), "ownerReferences": reference_to(workload)}
    controller = {"kind": GO_BETWEEN[workload["kind"]], "metadata": metadata, "spec": spec_of(workload)}
    objects.put(controller)
    return controller


def images_of(spec: Json) -> list[str]:
    return [each["image"] for each in containers_of(spec) if each.get("image")]


def injected_into(objects: Objects, workload: Json, pods: list[Json]) -> Counter[str]:
    """In thousandths, the most that a pod with the template's images, or with more containers, asks beyond it."""
    template = with_defaults(spec_of(workload)["template"]["spec"], namespace_of(workload), objects.all_of)
    most: Counter[str] = Counter()
    for spec in (pod["spec"] for pod in pods):
        if images_of(spec) == images_of(template) or len(containers_of(spec)) > len(containers_of(template)):
            most |= Counter(effective_request(spec, {})) - Counter(effective_request(template, {}))
    return Counter({name: amount if name == "cpu" else 1000 * amount for name, amount in most.items()})


class PodMaker:
    def __init__(self, objects: Objects, workload: Json, injected: Counter[str], now: str) -> None:
        self._objects, self._workload, self._injected, self._now = objects, workload, injected, now
        self._name, self._namespace = workload["metadata"]["name"], namespace_of(workload)
        self._controller = controller_for(objects, workload)
        self._taken = set(objects)
        self._drafts: list[Json] = []

    def replica(self) -> None:
        self._drafts.append(self._draft(self._fresh_name()))

    def daemon(self, node: str) -> None:
        pod = self._draft(self._fresh_name())
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
        pod["spec"] = daemon_spec(pod["spec"])
        pod["spec"].setdefault("affinity", {})["nodeAffinity"] = {REQUIRED: {"nodeSelectorTerms": [term]}}
        self._drafts.append(pod)

    def ordinal(self, number: int) -> None:
        name = f"{self._name}-{number}"
        pod = self._draft(name)
        own = {"statefulset.kubernetes.io/pod-name": name, "apps.kubernetes.io/pod-index": str(number)}
        pod["metadata"]["labels"] = labels_of(pod) | own
        for template in self._workload["spec"].get("volumeClaimTemplates") or []:
            claim = f"{template['metadata']['name']}-{name}"
            if ("PersistentVolumeClaim", f"{self._namespace}/{claim}") not in self._objects:
                create_claim(self._objects, {"name": claim, "namespace": self._namespace}, template["spec"])
            pod["spec"].setdefault("volumes", []).insert(0, {"persistentVolumeClaim": {"claimName": claim}})
        self._drafts.append(pod)

    def create_all(self) -> None:
        """Call it once the pods that leave have gone, since a quota counts the others."""
        for draft in self._drafts:
            pod = admitted_pod(draft, self._objects.all_of, self._now)
            overhead = thousandths(pod["spec"].get("overhead")) + self._injected
            pod["spec"]["overhead"] = {name: f"{amount}m" for name, amount in overhead.items()}
            self._objects.put(pod | {FUTURE: True, REFUSAL: why_over_quota(self._objects, pod, self._now)})

    def _fresh_name(self) -> str:
        names = (f"{self._name}-new-{number}" for number in count(1))
        name = next(each for each in names if ("Pod", f"{self._namespace}/{each}") not in self._taken)
        self._taken.add(("Pod", f"{self._namespace}/{name}"))
        return name

    def _draft(self, name: str) -> Json:
        pod: Json = {"kind": "Pod", **deepcopy(spec_of(self._workload)["template"])}
        owners = reference_to(self._controller)
        pod.setdefault("metadata", {}).update(name=name, namespace=self._namespace, ownerReferences=owners)
        return pod
