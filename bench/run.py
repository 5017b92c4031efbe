#!/usr/bin/python3
"""Build the workloads, time stowage and its peers on them, and print the tables of each suite.

Exit status: 0 every plan was legal; 1 one was not; 2 bad usage, or a program failed.
"""

import argparse
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

from harness.baselines import baselines
from harness.chart import chart
from harness.costs import Cost, cost_of, cost_tables
from harness.inputs import Inputs
from harness.jobs import Job, suites
from harness.measure import Result, measure, peer_seconds
from harness.properties import PROPERTIES, Judgement, Trial, judge, offenders, property_table
from harness.tables import growth_tables, replace_section, time_tables

BENCH = Path(__file__).resolve().parent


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
    add("suites", nargs="*", default=["main"], metavar="SUITE", help=f"any of {', '.join(suites(0, [], []))}, or all")
    add("--stowage", default="build/stowage", metavar="PATH", help="the program")
    add("--work", type=Path, default="build/workloads", metavar="DIR", help="keeps the input files")
    add("--only", default="", metavar="REGEX", help="only the workloads whose title matches")
    add("--nodes", type=int, default=1000, help="the size of all suites but `sizes` and `growth`; at least 100")
    add("--sizes", type=numbers, default="500,5000,50000,100000", help="the nodes for the suite of that name")
    add("--growth", type=numbers, default="500,5000,50000", help="the same")
    add("--seed", type=int, default=1, help="of the workloads")
    add("--other-seeds", type=numbers, default="6,7,8,9,10", help="for `costs`; the planners were tuned on 1 to 5")
    add("--mix-seeds", type=numbers, default="101-200", help="for `mix`; the planners were tuned on 1 to 100")
    add("--properties", type=names, default=",".join(PROPERTIES), help="those that `mix` judges")
    add("--offenders", action="store_true", help="list the seeds of `mix` that break a property, with their figures")
    add("--unverified", action="store_true", help="take the plans for `mix` as legal, which is quicker")
    add("--trace", type=Path, metavar="FOLDER", help="the production trace; without it, that workload is left out")
    add("--runs", type=int, default=7, help="a time is the median of so many")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="to compare with one")
    add("--peer", action="append", default=[], metavar="NAME=COMMAND", help="takes a file, and prints its seconds")
    add("--scheduler", action="store_true", help="the real kube-scheduler is a peer")
    add("--peer-nodes", type=int, default=1000, metavar="N", help="peers run on no larger cluster")
    add("--docs", type=Path, metavar="DIR", help="write the tables into the pages there, and the chart")
    options = parser.parse_args()
    if unknown := set(options.suites) - {"all", *suites(0, [], [])}:
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if unknown := set(options.properties) - set(PROPERTIES):
        parser.error(f"no such property: {', '.join(sorted(unknown))}")
    if not all("=" in peer for peer in options.peer):
        parser.error("--peer takes NAME=COMMAND")
    if missing := [name for name in ("hyperfine", "time", options.stowage) if not shutil.which(name)]:
        parser.error(f"not found: {', '.join(missing)}")
    return options


def machine(threads: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"Measured on {threads} threads of {model[1] if model else platform.machine()}.\n"


def main() -> int:
    options = parse_arguments()
    inputs = Inputs(options.work, options.stowage, options.seed, options.trace)
    peers = dict(peer.split("=", 1) for peer in options.peer)
    if options.scheduler:
        peers["kube-scheduler"] = shlex.join(
            [sys.executable, str(BENCH / "scheduler.py"), "--stowage", options.stowage]
        )

    @cache
    def peers_on(job: Job) -> dict[str, float]:
        times = {}
        for name, command in peers.items() if job.nodes <= options.peer_nodes else ():
            if seconds := peer_seconds(command, inputs.file(job, "lines")):
                times[name] = seconds
        return times

    def results_of(jobs: list[Job], is_growth: bool) -> Iterator[Result]:
        for title, alike in groupby(jobs, lambda job: job.title):
            print(f"measuring {title}", file=sys.stderr)
            for result in measure(list(alike), inputs, options.threads, options.runs, with_gain=not is_growth):
                if result.job.is_for_peers and not is_growth:
                    result.peers = peers_on(result.job)
                    result.baselines = baselines(result.job, options.seed, "seconds")
                sys.stderr.writelines(result.violations)
                yield result

    def costs_of(job: Job) -> list[Cost]:
        print(f"costing {job.title}, {job.placement}", file=sys.stderr)
        seeds = [options.seed, *(options.other_seeds if job.workload != "trace" else ())]
        costs = [cost_of(job, inputs._replace(seed=seed), options.threads) for seed in seeds]
        sys.stderr.writelines(line for cost in costs for line in cost.violations)
        return costs

    def judgement_of(job: Job, seed: int) -> Judgement:
        trial = Trial(options.stowage, inputs._replace(seed=seed).objects(job))
        judgement = judge(trial, seed, options.properties, verifies=not options.unverified)
        sys.stderr.writelines(f"seed {seed}: {line}" for line in judgement.violations)
        return judgement

    all_legal, main_results = True, []
    for name, jobs in suites(options.nodes, options.sizes, options.growth).items():
        wanted = [
            job for job in jobs if re.search(options.only, job.title) and (options.trace or job.workload != "trace")
        ]
        if not wanted or not {name, "all"} & set(options.suites):
            continue
        if name == "costs":
            costs = [(costs_of(job._replace(placement="scheduler")), costs_of(job)) for job in wanted]
            all_legal &= not any(cost.violations for rehearsed, exact in costs for cost in (*rehearsed, *exact))
            text = cost_tables(costs)
        elif name == "mix":
            judgements = [judgement_of(wanted[0], seed) for seed in options.mix_seeds]
            all_legal &= not any(each.violations for each in judgements)
            text = property_table(judgements, options.properties)
            if options.offenders:
                print(offenders(judgements))
        else:
            results = list(results_of(wanted, name == "growth"))
            main_results += results if name == "main" else []
            all_legal &= not any(result.violations for result in results)
            text = growth_tables(results) if name == "growth" else time_tables(results, options.threads)
            text += f"\n{machine(options.threads)}"
        print(text)
        if options.docs and all_legal:
            if name == "sizes":
                titles = {job.title for job in wanted}
                points = results + [result for result in main_results if result.job.title in titles]
                (options.docs / "sizes.svg").write_text(chart(points))
                text = f"![Planning time against cluster size](sizes.svg)\n\n{text}"
            replace_section(options.docs / ("packing.md" if name in ("costs", "mix") else "performance.md"), name, text)
    return 0 if all_legal else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        sys.exit(2)
