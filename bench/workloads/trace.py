"""A production trace as a cluster. docs/performance.md says where its two files come from."""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path

from .objects import App, Group, Object


def trace(folder: Path) -> Iterator[Object]:
    """Every pod of a production trace, pending, and a group for each of its machine shapes. GPU shares round up."""

    def rows(name: str) -> Iterator[dict[str, str]]:
        with gzip.open(folder / f"{name}.csv.gz", "rt") as lines:
            yield from csv.DictReader(lines)

    shapes = {(int(row["cpu_milli"]), int(row["memory_mib"]), int(row["gpu"]), row["model"]) for row in rows("nodes")}
    for index, (cpu, memory, gpus, model) in enumerate(sorted(shapes)):
        price = round(cpu * 0.033 / 1000 + memory * 0.0045 / 1024 + gpus * 0.7, 4)  # the trace has no prices
        yield Group(f"shape-{index}", cpu, memory, price, gpus, labels={"gpu-model": model or "none"}).object(10000)
    counts: dict[tuple[int, int, int, str], int] = {}
    for row in rows("pods"):
        key = (int(row["cpu_milli"]), int(row["memory_mib"]), int(row["num_gpu"]), row["gpu_spec"])
        counts[key] = counts.get(key, 0) + 1
    for index, ((cpu, memory, gpus, models), replicas) in enumerate(sorted(counts.items())):
        term = {"matchExpressions": [{"key": "gpu-model", "operator": "In", "values": sorted(set(models.split("|")))}]}
        affinity = {
            "affinity": {
                "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
            }
        }
        yield from App(f"task-{index}", cpu, memory, gpus, extra_spec=affinity if models else {}).run_on(
            [""] * replicas
        )
