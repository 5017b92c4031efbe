"""Timing one job, judging its answer, and timing the peers on it."""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from workloads.objects import NOW

from .inputs import Inputs
from .jobs import HURTFUL, Job

CONFORM = Path(__file__).resolve().parents[2] / "tests" / "conform.py"
LARGEST_FOR_CHECKER = 1000  # nodes; past it only `stowage verify` judges


@dataclass
class Result:
    job: Job
    seconds: float  # the whole process
    read_ms: float
    plan_ms: float
    peak_mib: float
    thread_gain: float  # in planMs where the input is packed, else in the whole process
    outcome: str
    violations: list[str]
    peers: dict[str, float] = field(default_factory=dict)  # seconds


def outcome_of(answer: dict[str, Any]) -> str:
    if answer["kind"] == "Fit":
        return f"{len(answer['classes']):,} classes"
    if answer["kind"] == "Drain":
        return f"{len(answer['scaleDown']):,} can go"
    added = sum(entry["to"] - entry["from"] for entry in answer["scaleUp"])
    cost = answer["summary"]["costPerHourAfter"] - answer["summary"]["costPerHourBefore"]
    counts = {"added": added, "removed": len(answer["scaleDown"]), "stuck": len(answer["unschedulable"])}
    return ", ".join([f"{cost:+,.1f} $/h", *(f"{count:,} {what}" for what, count in counts.items() if count)])


def violations_of(job: Job, answer: Path, inputs: Inputs) -> list[str]:
    if job.command == "fit":
        return []
    judges = [[inputs.stowage, "verify", "--plan", str(answer), str(inputs.file(job, job.form)), *job.flags]]
    if job.nodes <= LARGEST_FOR_CHECKER and job.workload not in HURTFUL:  # those hurt the checker far more
        state = str(inputs.file(job, "lines"))
        judges.append([sys.executable, str(CONFORM), "check", "--plan", str(answer), state, "--", *job.flags])
    verdicts = [subprocess.run(judge, capture_output=True, text=True, check=False) for judge in judges]
    return [(each.stdout + each.stderr)[:2000] for each in verdicts if each.returncode != 0]


def whole_seconds(command: list[str], runs: int, scratch: Path) -> float:
    report = scratch / "hyperfine.json"
    options = ["--shell=none", "--style=none", "--warmup=1", f"--runs={runs}", f"--export-json={report}"]
    subprocess.run(["hyperfine", *options, shlex.join(command)], capture_output=True, check=True)
    return float(json.loads(report.read_text())["results"][0]["median"])


def stats_of(command: list[str], runs: int) -> tuple[float, float]:
    """The median readMs and planMs."""
    outputs = (subprocess.check_output([*command, "--stats"]) for _ in range(runs))
    stats = [
        json.JSONDecoder().raw_decode(text[text.rindex(b'"stats"') :].partition(b":")[2].decode().lstrip())[0]
        for text in outputs
    ]
    return median(each["readMs"] for each in stats), median(each["planMs"] for each in stats)


def measure(job: Job, inputs: Inputs, threads: int, runs: int) -> Result:
    base = [inputs.stowage, job.command, *job.flags, "--now", NOW, "-o", "json", str(inputs.file(job, job.form))]
    on_one, on_all = [*base, "--threads=1"], [*base, f"--threads={threads}"]
    with TemporaryDirectory() as directory:
        scratch = Path(directory)
        answer, peak = scratch / "answer.json", scratch / "peak"
        with answer.open("wb") as output:
            subprocess.run(["time", "--format=%M", f"--output={peak}", *on_all], stdout=output, check=True)
        seconds, (read_ms, plan_ms) = whole_seconds(on_all, runs, scratch), stats_of(on_all, runs)
        gain = (
            stats_of(on_one, runs)[1] / plan_ms
            if job.form == "packed"
            else whole_seconds(on_one, runs, scratch) / seconds
        )
        outcome, violations = outcome_of(json.loads(answer.read_bytes())), violations_of(job, answer, inputs)
        return Result(job, seconds, read_ms, plan_ms, int(peak.read_text()) / 1024, gain, outcome, violations)


def peer_seconds(command: str, workload: Path) -> float | None:
    """A peer prints its seconds last, or nothing if the workload is not for it."""
    words = subprocess.check_output([*shlex.split(command), str(workload)]).split()
    return float(words[-1]) if words else None
