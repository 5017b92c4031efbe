#!/usr/bin/python3
"""Build the workloads, time stowage and its peers on them, and print a table for each suite.

Exit status: 0 every plan was legal; 1 one was not; 2 bad usage, or a program failed.
"""

import argparse
import csv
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

from harness.chart import chart
from harness.inputs import Inputs
from harness.jobs import Job, suites
from harness.measure import BASELINE, Result, measure, peer_seconds
from harness.tables import growth_table, replace_section, table

BENCH = Path(__file__).resolve().parent


def numbers(text: str) -> list[int]:
    return [int(number) for number in text.split(",")]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("suites", nargs="*", default=["main"], metavar="SUITE", help=f"any of {', '.join(suites(0, [], []))}, or all")
    add("--stowage", default="build/stowage", metavar="PATH", help="the program")
    add("--work", type=Path, default="build/workloads", metavar="DIR", help="keeps the input files")
    add("--only", default="", metavar="REGEX", help="only the workloads whose title matches")
    add("--nodes", type=int, default=1000, help="the size of the suites `main` and `parallel`; at least 100")
    add("--sizes", type=numbers, default="500,1000,5000,50000,100000", help="the nodes for the suite of that name")
    add("--growth", type=numbers, default="500,5000,50000", help="the same")
    add("--seed", type=int, default=1, help="of the workloads")
    add("--trace", type=Path, metavar="FOLDER", help="the production trace; without it, that workload is left out")
    add("--runs", type=int, default=7, help="a time is the median of so many")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="to compare with one")
    add("--peer", action="append", default=[], metavar="NAME=COMMAND", help="takes a file, and prints its seconds")
    add("--scheduler", action="store_true", help="the real kube-scheduler is a peer")
    add("--peer-nodes", type=int, default=1000, metavar="N", help="peers run on no larger cluster")
    add("--docs", type=Path, metavar="DIR", help="write the tables into performance.md there, and the chart")
    options = parser.parse_args()
    if unknown := set(options.suites) - {"all", *suites(0, [], [])}:
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if not all("=" in peer for peer in options.peer):
        parser.error("--peer takes NAME=COMMAND")
    if missing := [name for name in ("hyperfine", "time", options.stowage) if not shutil.which(name)]:
        parser.error(f"not found: {', '.join(missing)}")
    return options


def baselines(job: Job) -> dict[str, float]:
    with (BENCH / "baselines.csv").open() as file:
        rows = [
            row for row in csv.DictReader(file) if (row["workload"], int(row["nodes"])) == (job.workload, job.nodes)
        ]
    return {row["peer"] + BASELINE: float(row["seconds"]) for row in rows}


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
        times = baselines(job) if options.seed == 1 else {}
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
                sys.stderr.writelines(result.violations)
                yield result

    all_legal = True
    for name, jobs in suites(options.nodes, options.sizes, options.growth).items():
        wanted = [
            job for job in jobs if re.search(options.only, job.title) and (options.trace or job.workload != "trace")
        ]
        if not wanted or not {name, "all"} & set(options.suites):
            continue
        results = list(results_of(wanted, name == "growth"))
        all_legal &= not any(result.violations for result in results)
        text = growth_table(results) if name == "growth" else table(results, options.threads)
        text += f"\n{machine(options.threads)}"
        print(text)
        if options.docs and all_legal:
            if name == "sizes":
                (options.docs / "sizes.svg").write_text(chart(results))
                text = f"![Planning time against cluster size](sizes.svg)\n\n{text}"
            replace_section(options.docs / "performance.md", name, text)
    return 0 if all_legal else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        sys.exit(2)
