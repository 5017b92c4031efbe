"""What an answer says, and whether it is legal."""

import json
import subprocess
import sys
from pathlib import Path

from workloads.shapes import SHAPES

from .inputs import Inputs
from .jobs import HURTFUL, Job

CONFORM = Path(__file__).resolve().parents[2] / "tests" / "conform.py"
LARGEST_FOR_CHECKER = 1000  # nodes; past it only `stowage verify` judges


def counted(**counts: int) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no change"


def outcome_of(path: Path) -> str:
    answer = json.loads(path.read_bytes())
    match answer["kind"]:
        case "Fit":
            return f"{len(answer['classes']):,} classes"
        case "Drain":
            return f"{len(answer['scaleDown']):,} can go"
        case "Schedule":
            return counted(placed=len(answer["placements"]), stuck=len(answer["unschedulable"]))
    added = sum(entry["to"] - entry["from"] for entry in answer["scaleUp"])
    outcome = counted(added=added, removed=len(answer["scaleDown"]), stuck=len(answer["unschedulable"]))
    if rehearsal := answer["rehearsal"]:
        outcome += ", clean" if rehearsal["clean"] == rehearsal["runs"] else ", not clean"
    return outcome


def judges_of(job: Job, answer: Path, inputs: Inputs) -> list[list[str]]:
    """Their commands. They take only plans and drains."""
    if job.command not in ("plan", "drain"):
        return []
    judges = [[inputs.stowage, "verify", "--plan", str(answer), str(inputs.file(job, job.form)), *job.flags]]
    if job.nodes <= LARGEST_FOR_CHECKER and job.workload not in (*HURTFUL, *SHAPES):  # those hurt the checker far more
        state = str(inputs.file(job, "lines"))
        judges.append([sys.executable, str(CONFORM), "check", "--plan", str(answer), state, "--", *job.flags])
    return judges


def violations_of(judges: list[list[str]]) -> list[str]:
    verdicts = [subprocess.run(judge, capture_output=True, text=True, check=False) for judge in judges]
    return [(each.stdout + each.stderr)[:2000] for each in verdicts if each.returncode != 0]
