"""Timing one job, judging its answer, and timing the peers on it."""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from workloads.objects import NOW

from .inputs import Inputs
from .jobs import HURTFUL, Job

CONFORM = Path(__file__).resolve().parents[2] / "tests" / "conform.py"
LARGEST_FOR_CHECKER = 1000  # nodes; past it only `stowage verify` judges


@dataclass
class Result:
    job: Job
    peak_mib: float
    outcome: str
    violations: list[str]
    seconds: float = 0  # the whole process
    read_ms: float = 0
    plan_ms: float = 0
    thread_gain: float = 1  # in planMs where the input is packed, else in the whole process
    peers: dict[str, float] = field(default_factory=dict)  # seconds, in this run
    baselines: dict[str, float] = field(default_factory=dict)  # seconds, as recorded on another machine


def outcome_of(answer: dict[str, Any]) -> str:
    if answer["kind"] == "Fit":
        return f"{len(answer['classes']):,} classes"
    if answer["kind"] == "Drain":
        return f"{len(answer['scaleDown']):,} can go"
    added = sum(entry["to"] - entry["from"] for entry in answer["scaleUp"])
    counts = {"added": added, "removed": len(answer["scaleDown"]), "stuck": len(answer["unschedulable"])}
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no change"


def violations_of(job: Job, answer: Path, inputs: Inputs) -> list[str]:
    if job.command == "fit":
        return []
    judges = [[inputs.stowage, "verify", "--plan", str(answer), str(inputs.file(job, job.form)), *job.flags]]
    if job.nodes <= LARGEST_FOR_CHECKER and job.workload not in HURTFUL:  # those hurt the checker far more
        state = str(inputs.file(job, "lines"))
        judges.append([sys.executable, str(CONFORM), "check", "--plan", str(answer), state, "--", *job.flags])
    verdicts = [subprocess.run(judge, capture_output=True, text=True, check=False) for judge in judges]
    return [(each.stdout + each.stderr)[:2000] for each in verdicts if each.returncode != 0]


def command_for(job: Job, inputs: Inputs, threads: int) -> list[str]:
    flags = [*job.flags, "--now", NOW, "-o", "json", f"--threads={threads}"]
    return [inputs.stowage, job.command, *flags, str(inputs.file(job, job.form))]


class Sample(NamedTuple):
    seconds: float
    read_ms: float
    plan_ms: float


def sample(command: list[str], scratch: Path) -> Sample:
    """One run under hyperfine, whose output is thrown away, and another for the program's own times."""
    report = scratch / "hyperfine.json"
    options = ["--shell=none", "--style=none", "--runs=1", f"--export-json={report}"]
    subprocess.run(["hyperfine", *options, shlex.join(command)], capture_output=True, check=True)
    text = subprocess.check_output([*command, "--stats"])
    stats = json.JSONDecoder().raw_decode(text[text.rindex(b'"stats"') :].partition(b":")[2].decode().lstrip())[0]
    return Sample(json.loads(report.read_text())["results"][0]["median"], stats["readMs"], stats["planMs"])


def medians(commands: list[list[str]], runs: int, scratch: Path) -> list[Sample]:
    """The commands take turns, so that a slow spell of the machine does not skew their ratios."""
    rounds = [[sample(command, scratch) for command in commands] for _ in range(runs)]
    return [
        Sample(*(median(float(each[part]) for each in samples) for part in range(len(Sample._fields))))
        for samples in zip(*rounds, strict=True)
    ]


def first_run(job: Job, inputs: Inputs, threads: int, scratch: Path) -> Result:
    """All but the times. It also warms the caches."""
    answer, peak = scratch / "answer.json", scratch / "peak"
    with answer.open("wb") as output:
        command = ["time", "--format=%M", f"--output={peak}", *command_for(job, inputs, threads)]
        subprocess.run(command, stdout=output, check=True)
    outcome = outcome_of(json.loads(answer.read_bytes()))
    return Result(job, int(peak.read_text()) / 1024, outcome, violations_of(job, answer, inputs))


def measure(jobs: list[Job], inputs: Inputs, threads: int, runs: int, with_gain: bool) -> list[Result]:
    """Times jobs that are to be compared with one another."""
    with TemporaryDirectory() as directory:
        results = [first_run(job, inputs, threads, Path(directory)) for job in jobs]
        commands = [command_for(job, inputs, count) for count in (threads, 1)[: 1 + with_gain] for job in jobs]
        times = medians(commands, runs, Path(directory))
    for result, on_all in zip(results, times, strict=False):
        result.seconds, result.read_ms, result.plan_ms = on_all
    for result, on_one in zip(results, times[len(jobs) :], strict=False):
        is_packed = result.job.form == "packed"
        result.thread_gain = on_one.plan_ms / result.plan_ms if is_packed else on_one.seconds / result.seconds
    return results


def peer_seconds(command: str, workload: Path) -> float | None:
    """A peer prints its seconds last, or nothing if the workload is not for it."""
    words = subprocess.check_output([*shlex.split(command), str(workload)]).split()
    return float(words[-1]) if words else None
