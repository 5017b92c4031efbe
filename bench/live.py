#!/usr/bin/env python3
"""Time `kubectl stowage fit` on a real API server, beside curl fetching only the pods as protobuf.

The cluster is `shrink` with full-size pods, made through the API. The commands take turns of several runs each, and the
mean counts. The server collects its garbage about every second listing, so turns of one run would bill one command for
that of both.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from workloads.objects import Object

BENCH = Path(__file__).resolve().parent
sys.path.append(str(BENCH.parent / "tests"))
from control_plane import ControlPlane, control_plane, missing_programs, path_of  # noqa: E402

PODS_PER_NODE = 16  # a few less than the workload has
RUNS_IN_A_TURN = 5


def cluster_of(pods: int) -> list[Object]:
    command = [sys.executable, str(BENCH / "workload.py"), "shrink", "--served", f"--nodes={pods // PODS_PER_NODE}"]
    objects = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    others = [each for each in objects if each["kind"] not in ("Pod", "NodeGroup")]
    return others + [each for each in objects if each["kind"] == "Pod"][:pods]


def create(plane: ControlPlane, obj: Object) -> None:
    plane.create(obj)
    if obj["kind"] == "Pod":
        plane.request("PATCH", f"{path_of(obj)}/status", {"status": obj["status"]})


def fill(plane: ControlPlane, objects: list[Object]) -> None:
    """No controller runs, so nothing changes while it is timed."""
    for name in sorted({each["metadata"].get("namespace", "default") for each in objects}):
        if name not in ("default", "kube-system"):
            plane.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        account = {"name": "default", "namespace": name}
        plane.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: create(plane, each), objects))


def curl_of(plane: ControlPlane) -> list[str]:
    accept, login = "Accept: application/vnd.kubernetes.protobuf", f"Authorization: Bearer {plane.token}"
    certificate = str(plane.directory / "pki" / "apiserver.crt")
    return ["curl", "-sSf", "--cacert", certificate, "-H", accept, "-H", login, f"{plane.address}/api/v1/pods"]


def seconds_of(command: list[str], environment: dict[str, str]) -> float:
    start = time.monotonic()
    for _ in range(RUNS_IN_A_TURN):
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return (time.monotonic() - start) / RUNS_IN_A_TURN


def compare(plane: ControlPlane, builds: list[Path], turn_count: int) -> None:
    commands = {"curl, only the pods": (curl_of(plane), plane.environment)}
    for build in builds:
        path = f"{build.resolve()}{os.pathsep}{os.environ['PATH']}"
        commands[f"kubectl stowage fit, {build}"] = (["kubectl", "stowage", "fit"], plane.environment | {"PATH": path})
    turns = [[seconds_of(*each) for each in commands.values()] for _ in range(1 + turn_count)][1:]
    means = [statistics.mean(times) for times in zip(*turns)]
    for name, mean, times in zip(commands, means, zip(*turns)):
        print(f"{name}: {mean:.2f} s ({min(times):.2f} to {max(times):.2f}), {mean / means[0]:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, metavar="BUILD", help="a folder that has kubectl-stowage")
    parser.add_argument("--pods", type=int, default=9000)
    parser.add_argument("--turns", type=int, default=8)
    options = parser.parse_args()
    if missing := missing_programs():
        parser.error(f"not on PATH: {', '.join(missing)}")

    objects = cluster_of(options.pods)
    print(", ".join(f"{sum(each['kind'] == kind for each in objects)} {kind}s" for kind in ("Node", "Pod")))
    with control_plane(only_api_server=True) as plane:
        fill(plane, objects)
        compare(plane, options.builds, options.turns)


if __name__ == "__main__":
    main()
