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
from workloads.shapes import SHAPES

from .inputs import Inputs
from .jobs import HURTFUL, Job

CONFORM = Path(__file__).resolve().parents[2] / "tests" / "conform.py"
LARGEST_FOR_CHECKER = 1000  # nodes; past it only `stowage verify` judges
TIMED_OUT = 124  # the exit status of timeout(1)


@dataclass
class Result:
    job: Job
    peak_mib: float
    outcome: str
    violations: list[str]
    is_finished: bool = True  # else it has no figures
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
    outcome = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no change"
    if rehearsal := answer["rehearsal"]:
        outcome += ", clean" if rehearsal["clean"] == rehearsal["runs"] else ", not clean"
    return outcome


def violations_of(job: Job, answer: Path, inputs: Inputs) -> list[str]:
    if job.command == "fit":
        return []
    judges = [[inputs.stowage, "verify", "--plan", str(answer), str(inputs.file(job, job.form)), *job.flags]]
    if job.nodes <= LARGEST_FOR_CHECKER and job.workload not in (*HURTFUL, *SHAPES):  # those hurt the checker far more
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


def first_run(job: Job, inputs: Inputs, threads: int, timeout: float, scratch: Path) -> Result:
    """All but the times. It also warms the caches."""
    answer, peak = scratch / "answer.json", scratch / "peak"
    with answer.open("wb") as output:
        watchers = ["time", "--format=%M", f"--output={peak}", "timeout", "--foreground", str(timeout)]
        process = subprocess.run([*watchers, *command_for(job, inputs, threads)], stdout=output, check=False)
    if process.returncode == TIMED_OUT:
        return Result(job, 0, f"unfinished at {timeout:g} s", [], is_finished=False)
    process.check_returncode()
    outcome = outcome_of(json.loads(answer.read_bytes()))
    return Result(job, int(peak.read_text()) / 1024, outcome, violations_of(job, answer, inputs))


def measure(jobs: list[Job], inputs: Inputs, threads: int, runs: int, timeout: float, with_gain: bool) -> list[Result]:
    """Times jobs that are to be compared with one another. One whose first run outlasts `timeout` gets no other."""
    with TemporaryDirectory() as directory:
        results = [first_run(job, inputs, threads, timeout, Path(directory)) for job in jobs]
        finished = [result for result in results if result.is_finished]
        counts = (threads, 1)[: 1 + with_gain]
        commands = [command_for(result.job, inputs, count) for count in counts for result in finished]
        times = medians(commands, runs, Path(directory))
    for result, on_all in zip(finished, times, strict=False):
        result.seconds, result.read_ms, result.plan_ms = on_all
    for result, on_one in zip(finished, times[len(finished) :], strict=False):
        is_packed = result.job.form == "packed"
        result.thread_gain = on_one.plan_ms / result.plan_ms if is_packed else on_one.seconds / result.seconds
    return results


def peer_seconds(command: str, workload: Path) -> float | None:
    """A peer prints its seconds last, or nothing if the workload is not for it."""
    words = subprocess.check_output([*shlex.split(command), str(workload)]).split()
    return float(words[-1]) if words else None
