#!/usr/bin/env python3
"""A peer: the real kube-scheduler places a workload's pending pods, and this prints the seconds that it took.

The scheduler adds no nodes, so it is given those of stowage's plan. The time is that of its filtering and scoring, by
its own metric: talking to the API server and binding are left out. Prints nothing where no pod is pending.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from harness.applying import new_nodes
from workloads.objects import NOW, Object

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from control_plane import ControlPlane, control_plane, missing_programs, wait_for  # noqa: E402

# Controllers are left out, since they would make and delete pods of their own.
KINDS_IN_ORDER = ("StorageClass", "Node", "PersistentVolume", "PersistentVolumeClaim")


def without_references(obj: Object) -> Object:
    """The API server gives each object a new UID."""
    obj["metadata"].pop("ownerReferences", None)
    obj.get("spec", {}).get("claimRef", {}).pop("uid", None)
    return obj


def metric(plane: ControlPlane, name: str) -> float:
    return sum(map(float, re.findall(rf"^{name}\S* (\S+)$", plane.scheduler_metrics(), re.MULTILINE)))


def seconds_to_place(plane: ControlPlane, objects: list[Object]) -> float:
    pods = [each for each in objects if each["kind"] == "Pod"]
    pending = [each for each in pods if "nodeName" not in each["spec"]]
    plane.create_namespaces(each["metadata"]["namespace"] for each in pods)
    for kind in KINDS_IN_ORDER:
        plane.create_all(each for each in objects if each["kind"] == kind)
    plane.create_all(each for each in pods if "nodeName" in each["spec"])
    plane.create_all(pending)
    tried = "scheduler_scheduling_algorithm_duration_seconds"
    wait_for("the scheduler", lambda: metric(plane, f"{tried}_count") >= len(pending), 3600)
    return metric(plane, f"{tried}_sum")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stowage", required=True, metavar="PATH")
    parser.add_argument("workload", type=Path, help="a file of workload.py")
    options = parser.parse_args()
    if missing := missing_programs():
        parser.error(f"not on PATH: {', '.join(missing)}")

    plan = json.loads(
        subprocess.check_output(
            [options.stowage, "plan", "--placement=exact", "--now", NOW, "-o", "json", options.workload]
        )
    )
    if plan["summary"]["pendingPods"]:
        with options.workload.open() as lines:
            objects = [without_references(json.loads(line)) for line in lines]
        with control_plane() as plane:
            print(seconds_to_place(plane, [*objects, *new_nodes(plan, objects)]))


if __name__ == "__main__":
    main()
