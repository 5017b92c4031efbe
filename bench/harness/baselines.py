"""The peers' recorded results, which are for seed 1."""

import csv
from pathlib import Path

from .jobs import Job

FILE = Path(__file__).resolve().parent.parent / "baselines.csv"


def baselines(job: Job, seed: int, column: str) -> dict[str, float]:
    """By peer. `column` is seconds, cost or moves."""
    with FILE.open() as file:
        rows = [row for row in csv.DictReader(file) if (row["workload"], int(row["nodes"])) == (job.name, job.nodes)]
    return {row["peer"]: float(row[column]) for row in rows if row[column] and seed == 1}
