#!/usr/bin/python3
"""Build the workloads, time stowage and its peers on them, and print the tables of each suite.

Exit status: 0 every plan was legal; 1 one was not; 2 bad usage, or a program failed.
"""

import argparse
import math
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.baselines import baselines
from harness.chart import chart
from harness.costs import Cost, cost_of, cost_tables, seed_table
from harness.inputs import Inputs
from harness.jobs import PLACEMENTS, WITH_GAINS, Job, suites
from harness.judging import judges_of, outcome_of, violations_of
from harness.measure import EARLIER, FOR_GAINS, USUAL, Result, Stopwatch, Way, peer_seconds
from harness.properties import PROPERTIES, Trial, judge, offenders, property_table
from harness.tables import (
    earlier_table,
    gain_list,
    gain_table,
    growth_tables,
    replace_section,
    shape_tables,
    time_tables,
)

BENCH = Path(__file__).resolve().parent
SUITES = list(suites(0, [], [], []))
OF_PACKING = ("costs", "mix")  # the suites of that page, which time nothing
GROUPS = {"all": SUITES, "times": [suite for suite in SUITES if suite not in OF_PACKING]}


def numbers(text: str) -> list[int]:
    """Such as 1,5,10-12."""
    spans = [[int(end) for end in span.split("-")] for span in text.split(",")]
    if not all(len(span) <= 2 and span[0] <= span[-1] for span in spans):
        raise ValueError(text)
    return [number for span in spans for number in range(span[0], span[-1] + 1)]


def names(text: str) -> list[str]:
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("suites", nargs="*", default=["main"], metavar="SUITE", help=f"any of {', '.join([*SUITES, *GROUPS])}")
    add("--stowage", default="build/stowage", metavar="PATH", help="the program")
    add("--earlier", metavar="PATH", help="an earlier build, for the suite of that name")
    add("--work", type=Path, default="build/workloads", metavar="DIR", help="keeps the input files")
    add("--only", default="", metavar="REGEX", help="only the workloads whose title matches")
    add("--nodes", type=int, default=1000, help="the size for suites that have none of their own; at least 100")
    add("--sizes", type=numbers, default="500,5000,50000,100000", help="the nodes for the suite of that name")
    add("--growth", type=numbers, default="500,5000,50000", help="the same")
    add("--shapes", type=numbers, default="200,2000", help="the same")
    add("--seed", type=int, default=1, help="of the workloads")
    add("--other-seeds", type=numbers, default="6,7,8,9,10", help="for `costs`; the planners were tuned on 1 to 5")
    add("--placement", choices=PLACEMENTS, help="only this one, in `shapes` and `costs`, which then lists each seed")
    add("--mix-seeds", type=numbers, default="101-200", help="for `mix`; the planners were tuned on 1 to 100")
    add("--properties", type=names, default=",".join(PROPERTIES), help="those that `mix` judges")
    add("--offenders", action="store_true", help="list the seeds of `mix` that break a property, with their figures")
    add("--unverified", action="store_true", help="take the plans of `mix` and `costs` as legal, which is quicker")
    add("--trace", type=Path, metavar="FOLDER", help="the production trace; without it, that workload is left out")
    add("--runs", type=int, default=15, help="a time is the median of so many")
    add("--patience", type=float, default=3, metavar="SECONDS", help="a job that has taken so long gets no more runs")
    add("--each-gain", action="store_true", help="before the table of `gains`, print every job's")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for one run in `shapes`")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="to compare with one")
    add("--peer", action="append", default=[], metavar="NAME=COMMAND", help="takes a file, and prints its seconds")
    add("--scheduler-peer", action="append", default=[], metavar="NAME=COMMAND", help="the same, for `schedule`")
    add("--scheduler", action="store_true", help="the real kube-scheduler is a peer")
    add("--peer-nodes", type=int, default=1000, metavar="N", help="peers run on no larger cluster")
    add("--docs", type=Path, metavar="DIR", help="write the tables into the pages there, and the chart")
    options = parser.parse_args()
    if unknown := set(options.suites) - {*GROUPS, *SUITES}:
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if "earlier" in options.suites and not options.earlier:
        parser.error("the suite `earlier` needs --earlier PATH")
    if options.runs < 1:
        parser.error("--runs is at least 1")
    if unknown := set(options.properties) - set(PROPERTIES):
        parser.error(f"no such property: {', '.join(sorted(unknown))}")
    if options.docs and (options.unverified or options.placement):
        parser.error("--docs takes whole, verified tables: leave out --placement and --unverified")
    if not all("=" in peer for peer in options.peer + options.scheduler_peer):
        parser.error("--peer and --scheduler-peer take NAME=COMMAND")
    if missing := [name for name in ("time", options.stowage, options.earlier) if name and not shutil.which(name)]:
        parser.error(f"not found: {', '.join(missing)}")
    return options


def machine(threads: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"Measured on {threads} threads of {model[1] if model else platform.machine()}.\n"


class Runner:
    """Runs suites. Each gives its tables, and tells `complain` of the plans that were not legal."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.suites = suites(options.nodes, options.sizes, options.growth, options.shapes)
        self.inputs = Inputs(options.work, options.stowage, options.seed, options.trace)
        earlier = self.inputs.of_build(options.earlier) if options.earlier else None
        self.stopwatch = Stopwatch(self.inputs, earlier, options.threads, options.runs, options.patience)
        self.peers = {  # by the question that they answer
            "plan": dict(peer.split("=", 1) for peer in options.peer),
            "schedule": dict(peer.split("=", 1) for peer in options.scheduler_peer),
        }
        if options.scheduler:
            command = [sys.executable, str(BENCH / "scheduler.py"), "--stowage", options.stowage]
            self.peers["plan"]["kube-scheduler"] = shlex.join(command)
        self.peers_on = cache(self.time_peers)
        self.results: dict[Job, Result] = {}
        self.all_legal = True

    def is_wanted(self, suite: str) -> bool:
        is_named = any(suite in GROUPS.get(name, [name]) for name in self.options.suites)
        return is_named and bool(self.jobs(suite)) and (suite != "earlier" or bool(self.options.earlier))

    def jobs(self, suite: str) -> list[Job]:
        options = self.options
        return [
            job
            for job in dict.fromkeys(self.suites[suite])
            if re.search(options.only, job.title)
            and (options.trace or job.workload != "trace")
            and (suite != "shapes" or options.placement in (None, job.placement))
        ]

    def complain(self, violations: list[str]) -> None:
        sys.stderr.writelines(violations)
        self.all_legal &= not violations

    def time_peers(self, job: Job) -> dict[str, float]:
        times = {}
        for name, command in self.peers[job.question].items() if job.nodes <= self.options.peer_nodes else ():
            if seconds := peer_seconds(command, self.inputs.file(job, "lines")):
                times[name] = seconds
        return times

    def ways(self, suite: str, job: Job) -> list[Way]:
        """All that any suite will ask of the job."""
        later = {each for each in ("earlier", "gains") if self.is_wanted(each) and job in self.suites[each]}
        has_gains = self.options.threads > 1 and (suite in WITH_GAINS or "gains" in later)
        return [USUAL, *([EARLIER] if "earlier" in later else []), *(FOR_GAINS if has_gains else [])]

    def judge(self, results: list[Result]) -> None:
        """Side by side, since nothing is being timed."""
        judges = [judges_of(result.job, result.answer, self.inputs) for result in results]
        with ThreadPoolExecutor(self.options.threads) as pool:
            for result, violations in zip(results, pool.map(violations_of, judges), strict=True):
                result.outcome, result.violations = outcome_of(result.answer), violations
                self.complain(violations)

    def measured(self, suite: str) -> list[Result]:
        stopwatch = self.stopwatch._replace(patience=math.inf) if suite in ("main", "rehearsed") else self.stopwatch
        with TemporaryDirectory() as directory:
            fresh = [
                Result(job, self.ways(suite, job), Path(directory) / f"{index}.json")
                for index, job in enumerate(self.jobs(suite))
                if job not in self.results
            ]
            for (title, _), alike in groupby(fresh, lambda result: (result.job.title, result.job.placement)):
                print(f"measuring {title}, for {suite}", file=sys.stderr)
                stopwatch.measure(list(alike), self.options.timeout if suite == "shapes" else math.inf)
            self.judge([result for result in fresh if result.is_finished])
        self.results |= {result.job: result for result in fresh}
        return [self.results[job] for job in self.jobs(suite)]

    def times(self, suite: str) -> str:
        results = self.measured(suite)
        for result in results:
            if job := result.job.for_peers:
                result.peers = self.peers_on(job)
                result.baselines = baselines(job, self.options.seed, "seconds") if job.is_plan else {}
        return time_tables(results)

    def gains(self) -> str:
        results = {suite: [each for each in self.measured(suite) if each.has_gains] for suite in WITH_GAINS}
        if self.options.each_gain:
            print(gain_list(results))
        return gain_table(results)

    def costs_of(self, job: Job, placement: str) -> list[Cost]:
        print(f"costing {job.title}, {placement}", file=sys.stderr)
        options, job = self.options, job._replace(placement=placement)
        has_seeds = job.workload != "trace" and job.nodes == options.nodes
        judges = {"verifies": not options.unverified, "rehearses": not options.placement}
        seeds = [options.seed, *(options.other_seeds if has_seeds else ())]
        costs = [cost_of(job, self.inputs._replace(seed=seed), options.threads, **judges) for seed in seeds]
        self.complain([line for cost in costs for line in cost.violations])
        return costs

    def costs(self, jobs: list[Job]) -> str:
        if self.options.placement:
            return seed_table([self.costs_of(job, self.options.placement) for job in jobs])
        return cost_tables([(self.costs_of(job, "scheduler"), self.costs_of(job, "exact")) for job in jobs])

    def mix(self, job: Job) -> str:
        options, judgements = self.options, []
        for seed in options.mix_seeds:
            trial = Trial(options.stowage, self.inputs._replace(seed=seed).objects(job))
            judgements.append(judge(trial, seed, options.properties, verifies=not options.unverified))
            self.complain([f"seed {seed}: {line}" for line in judgements[-1].violations])
        if options.offenders:
            print(offenders(judgements))
        return property_table(judgements, options.properties)

    def tables(self, suite: str) -> str:
        match suite:
            case "costs":
                return self.costs(self.jobs(suite))
            case "mix":
                return self.mix(*self.jobs(suite))
            case "growth":
                text = growth_tables(self.measured(suite))
            case "shapes":
                text = shape_tables(self.measured(suite))
            case "earlier":
                text = earlier_table(self.measured(suite))
            case "gains":
                text = self.gains()
            case _:
                text = self.times(suite)
        return f"{text}\n{machine(self.options.threads)}"

    def publish(self, suite: str, text: str, docs: Path) -> None:
        if suite == "sizes":
            titles = {job.title for job in self.jobs(suite)}
            from_main = [job for job in self.jobs("main") if job.title in titles and job in self.results]
            (docs / "sizes.svg").write_text(chart([self.results[job] for job in self.jobs(suite) + from_main]))
            text = f"![Planning time against cluster size](sizes.svg)\n\n{text}"
        replace_section(docs / ("packing.md" if suite in OF_PACKING else "performance.md"), suite, text)


def main() -> int:
    options = parse_arguments()
    runner = Runner(options)
    for suite in filter(runner.is_wanted, SUITES):
        text = runner.tables(suite)
        print(text, flush=True)
        if options.docs and runner.all_legal:
            runner.publish(suite, text, options.docs)
    return 0 if runner.all_legal else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        sys.exit(2)
