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
from functools import cache
from pathlib import Path

from harness.chart import chart
from harness.inputs import Inputs
from harness.jobs import Job, suites
from harness.measure import Result, measure, peer_seconds
from harness.tables import replace_section, table

BENCH = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("suites", nargs="*", default=["main"], metavar="SUITE", help=f"any of {', '.join(suites(0, []))}, or all")
    add("--stowage", default="build/stowage", metavar="PATH", help="the program")
    add("--work", type=Path, default="build/workloads", metavar="DIR", help="keeps the input files")
    add("--only", default="", metavar="REGEX", help="only the workloads whose title matches")
    add("--nodes", type=int, default=1000, help="the size of all suites but `sizes`; at least 100")
    add("--sizes", default="500,1000,5000,50000,100000", help="for the suite of that name")
    add("--seed", type=int, default=1, help="of the workloads")
    add("--trace", type=Path, metavar="FOLDER", help="the production trace; without it, that workload is left out")
    add("--runs", type=int, default=7, help="a time is the median of so many")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="to compare with one")
    add("--peer", action="append", default=[], metavar="NAME=COMMAND", help="takes a file, and prints its seconds")
    add("--scheduler", action="store_true", help="the real kube-scheduler is a peer")
    add("--peer-nodes", type=int, default=1000, metavar="N", help="peers run on no larger cluster")
    add("--docs", type=Path, metavar="DIR", help="write the tables into performance.md there, and the chart")
    options = parser.parse_args()
    if unknown := set(options.suites) - {"all", *suites(0, [])}:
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
    return {f"{row['peer']} (baseline)": float(row["seconds"]) for row in rows}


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
    def result_of(job: Job) -> Result:
        print(f"measuring {job.title}, {job.nodes} nodes, {job.form}", file=sys.stderr)
        result = measure(job, inputs, options.threads, options.runs)
        if job.is_for_peers:
            result.peers = baselines(job) if options.seed == 1 else {}
            for name, command in peers.items() if job.nodes <= options.peer_nodes else ():
                if seconds := peer_seconds(command, inputs.file(job, "lines")):
                    result.peers[name] = seconds
        sys.stderr.writelines(result.violations)
        return result

    all_legal = True
    for name, jobs in suites(options.nodes, [int(size) for size in options.sizes.split(",")]).items():
        wanted = [
            job for job in jobs if re.search(options.only, job.title) and (options.trace or job.workload != "trace")
        ]
        if not wanted or not {name, "all"} & set(options.suites):
            continue
        results = list(map(result_of, wanted))
        all_legal &= not any(result.violations for result in results)
        text = f"{table(results, options.threads)}\n{machine(options.threads)}"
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
