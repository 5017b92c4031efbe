"""Objects as kubectl prints them."""

import json
import sys
from collections.abc import Iterator

from .objects import CREATED, Object


def as_served(pod: Object) -> Object:
    """The pod with the bulk that a live one carries, none of which changes a plan."""
    uid = pod["metadata"]["uid"]
    token = f"kube-api-access-{uid[:5]}"
    probe = {
        "failureThreshold": 3,
        "httpGet": {"path": "/healthz", "port": 8080, "scheme": "HTTP"},
        "periodSeconds": 10,
        "timeoutSeconds": 1,
    }
    mount = {"mountPath": "/var/run/secrets/kubernetes.io/serviceaccount", "name": token, "readOnly": True}
    env = [{"name": f"SETTING_{index}", "value": f"value of setting {index}"} for index in range(8)]
    pod["spec"]["containers"][0].update(env=env, livenessProbe=probe, readinessProbe=probe, volumeMounts=[mount])
    sources = [
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"name": "kube-root-ca.crt"}},
    ]
    pod["spec"].setdefault("volumes", []).append({"name": token, "projected": {"defaultMode": 420, "sources": sources}})
    pod["metadata"]["annotations"] = {
        "example.com/checksum": uid * 2,
        "example.com/config": json.dumps({"probe": probe}),
    }
    if pod["status"]["phase"] == "Running":
        stages = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
        pod["status"]["conditions"] = [
            {"lastProbeTime": None, "lastTransitionTime": CREATED, "status": "True", "type": stage} for stage in stages
        ]
        state = {
            "containerID": f"containerd://{uid}",
            "name": "main",
            "ready": True,
            "state": {"running": {"startedAt": CREATED}},
        }
        pod["status"]["containerStatuses"] = [state]
    return pod


def write_as_kubectl(objects: Iterator[Object]) -> None:
    sys.stdout.write('{\n    "apiVersion": "v1",\n    "items": [')
    for index, item in enumerate(objects):
        text = json.dumps(item, indent=4, sort_keys=True)
        sys.stdout.write(("," if index else "") + ("\n" + text).replace("\n", "\n        "))
    sys.stdout.write('\n    ],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n')
