"""Timing jobs, in each of the ways that are compared, and timing the peers on them."""

import json
import math
import os
import shlex
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workloads.objects import NOW

from .inputs import Inputs
from .jobs import Job

TIMED_OUT = 124  # the exit status of timeout(1)
STATS_BYTES = 200  # the end of an answer, which holds its `stats`
SETTLING_SECONDS = 0.05  # until the system counts a new loop as load, it may start a job on the same core
TURNS_FOR_A_RATIO = 3  # however long they take


class Way(NamedTuple):
    """How a job is run. By default: this build, on all threads, with the machine to itself."""

    is_serial: bool = False
    is_busy: bool = False  # another process keeps a core busy
    is_earlier: bool = False


USUAL, EARLIER = Way(), Way(is_earlier=True)
FOR_GAINS = (Way(is_serial=True), Way(is_busy=True), Way(is_serial=True, is_busy=True))


class Sample(NamedTuple):
    seconds: float  # the whole process
    read_ms: float
    plan_ms: float
    peak_mib: float


@dataclass
class Result:
    job: Job
    ways: list[Way]
    answer: Path  # of the first run
    samples: dict[Way, list[Sample]] = field(default_factory=lambda: defaultdict(list))
    is_finished: bool = True  # else it has no figures
    outcome: str = ""
    violations: list[str] = field(default_factory=list)
    peers: dict[str, float] = field(default_factory=dict)  # seconds, in this run
    baselines: dict[str, float] = field(default_factory=dict)  # seconds, as recorded on another machine

    def median(self, way: Way = USUAL) -> Sample:
        return Sample(*(statistics.median(figures) for figures in zip(*self.samples[way], strict=True)))

    @property
    def has_gains(self) -> bool:
        return self.is_finished and FOR_GAINS[0] in self.ways

    def gain(self, is_busy: bool) -> float:
        """Of all threads over one: in planMs where the input is packed, else in the whole process."""
        on_one, on_all = (self.median(Way(is_serial, is_busy)) for is_serial in (True, False))
        return on_one.plan_ms / on_all.plan_ms if self.job.form == "packed" else on_one.seconds / on_all.seconds


@cache
def knows_placement(stowage: str) -> bool:
    """The first release had only exact plans, and no flag for them."""
    return b"--placement" in subprocess.check_output([stowage, "plan", "--help"])


def command_for(job: Job, inputs: Inputs, threads: int) -> list[str]:
    flags = [flag for flag in job.flags if flag != "--placement=exact" or knows_placement(inputs.stowage)]
    flags += ["--now", NOW, "-o", "json", f"--threads={threads}"]
    return [inputs.stowage, job.command, *flags, str(inputs.file(job, job.form))]


@contextmanager
def busy_core() -> Iterator[None]:
    """The loop also ends by itself, if this process is killed."""
    with subprocess.Popen(["sh", "-c", "echo; while kill -0 $PPID; do :; done"], stdout=subprocess.PIPE) as loop:
        try:
            assert loop.stdout
            loop.stdout.readline()
            time.sleep(SETTLING_SECONDS)
            yield
        finally:
            loop.kill()


def sample(command: list[str], answer: Path) -> Sample:
    """One run. GNU time takes its memory, since a child of this process would inherit this one's peak."""
    peak = answer.with_suffix(".peak")
    with answer.open("w+b") as output:
        start = time.perf_counter()
        subprocess.run(["time", "--format=%M", f"--output={peak}", *command, "--stats"], stdout=output, check=True)
        seconds = time.perf_counter() - start
        output.seek(max(0, output.seek(0, os.SEEK_END) - STATS_BYTES))
        stats = json.loads(b'{"stats"' + output.read().rpartition(b'"stats"')[2])["stats"]
    return Sample(seconds, stats["readMs"], stats["planMs"], int(peak.read_text()) / 1024)


def read_into_cache(path: Path) -> None:
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


class Stopwatch(NamedTuple):
    inputs: Inputs
    earlier: Inputs | None
    threads: int
    runs: int
    patience: float  # the seconds after which a job gets no further turn

    def measure(self, results: list[Result], timeout: float) -> None:
        """The jobs and their ways take turns, so that a slow spell of the machine does not skew their ratios.

        A job whose first run outlasts `timeout` gets no other.
        """
        for path in {self._inputs(way).file(each.job, each.job.form) for each in results for way in each.ways}:
            read_into_cache(path)
        while due := [result for result in results if self._is_due(result)]:
            for result in due:
                self._take_turn(result, timeout)

    def _inputs(self, way: Way) -> Inputs:
        return self.earlier if self.earlier and way.is_earlier else self.inputs

    def _is_due(self, result: Result) -> bool:
        turns = len(result.samples[USUAL])
        if not result.is_finished or turns >= self.runs:
            return False
        seconds = sum(each.seconds for samples in result.samples.values() for each in samples)
        return turns < (TURNS_FOR_A_RATIO if len(result.ways) > 1 else 1) or seconds < self.patience

    def _take_turn(self, result: Result, timeout: float) -> None:
        is_backwards = len(result.samples[USUAL]) % 2  # so that no way always follows the same one
        for way in reversed(result.ways) if is_backwards else result.ways:
            is_first = not result.samples[USUAL]
            command = command_for(result.job, self._inputs(way), 1 if way.is_serial else self.threads)
            limit = ["timeout", "--foreground", str(timeout)] if is_first and timeout < math.inf else []
            answer = result.answer if is_first else result.answer.with_name("again.json")
            try:
                with busy_core() if way.is_busy else nullcontext():
                    result.samples[way].append(sample([*limit, *command], answer))
            except subprocess.CalledProcessError as error:
                if not limit or error.returncode != TIMED_OUT:
                    raise
                result.is_finished, result.outcome = False, f"unfinished at {timeout:g} s"
                return


def peer_seconds(command: str, workload: Path) -> float | None:
    """A peer prints its seconds last, or nothing if the workload is not for it."""
    words = subprocess.check_output([*shlex.split(command), str(workload)]).split()
    return float(words[-1]) if words else None
