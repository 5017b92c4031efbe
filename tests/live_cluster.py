"""What the tests on a control plane share: a stand-in for the kubelets, and objects that the API server accepts."""

import os
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from control_plane import Refused, path_of, wait_for
from support import ROOT, STOWAGE, budget, pod

AS_STOWAGE = ("--as", "system:serviceaccount:stowage:stowage")


def install_plugin(plane):
    plane.environment["PATH"] = os.pathsep.join([str(Path(STOWAGE).parent), os.environ["PATH"]])


def grant_shipped_role(plane):
    plane.kubectl("apply", *(f"--filename={ROOT / 'deploy' / name}" for name in ("cluster-role.yaml", "cron-job.yaml")))
    wait_for(
        "the role", lambda: plane.kubectl("auth", "can-i", "list", "pods", *AS_STOWAGE, check=False).returncode == 0
    )


def pods_of(plane, namespace=None):
    path = f"/api/v1/namespaces/{namespace}/pods" if namespace else "/api/v1/pods"
    return [{"apiVersion": "v1", "kind": "Pod", **each} for each in plane.items(path)]


def tend(plane, each):
    """What a kubelet does for a pod. The label `acts` may keep it pending, unready, or slow to end."""
    acts, status = each["metadata"].get("labels", {}).get("acts"), each["status"]
    evicted = any(condition["type"] == "DisruptionTarget" for condition in status.get("conditions", []))
    if "deletionTimestamp" in each["metadata"]:
        if acts != "lingering" or evicted:
            plane.request("DELETE", path_of(each), {"gracePeriodSeconds": 0})
    elif "nodeName" in each["spec"] and status["phase"] == "Pending" and acts != "pending":
        ready = {"type": "Ready", "status": str(acts not in ("unready", "finished"))}
        running = {"phase": "Succeeded" if acts == "finished" else "Running", "conditions": [ready]}
        plane.request("PATCH", path_of(each) + "/status", {"status": running})


@contextmanager
def kubelet(plane):
    stop = threading.Event()

    def work():
        while not stop.wait(0.3):
            for each in pods_of(plane):
                with suppress(Refused):  # it has gone meanwhile
                    tend(plane, each)

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def workload(kind, name, cpu, memory="1Gi", replicas=None, **spec):
    namespace, short_name = name.split("/")
    labels = {"app": short_name}
    template = {"metadata": {"labels": labels}, "spec": pod(name, cpu=cpu, memory=memory, **spec)["spec"]}
    spec = {"selector": {"matchLabels": labels}, "template": template, **({"replicas": replicas} if replicas else {})}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": short_name, "namespace": namespace},
        "spec": spec,
    }


def real_budget(name, labels, **spec):
    result = budget(name, labels, 0)
    result["spec"] |= spec
    return result
