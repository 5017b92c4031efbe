#!/usr/bin/python3
"""Put random hostile clusters to stowage and to the checker, and report where they disagree.

Exit status: 0 they agree on all; 1 they do not.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

from checker.cases import judge_all, under_each_placement
from checker.product import Product, judge_packed, judge_product
from checker.regressions import write_regression
from hostile.questions import cases_of, changes_of
from hostile.shrink import shrink

CLUSTERS_PER_CHANGE = 4  # how seldom `rollout` and `survive` are asked


def questions(seeds):
    for seed in seeds:
        yield from under_each_placement(cases_of(seed, accelerated=True))
        if seed % CLUSTERS_PER_CHANGE == 0:
            yield from changes_of(seed, accelerated=True)


def judge(product, case):
    return judge_product(product, case) or judge_packed(product, case)


def judge_and_save(product, directory, case):
    problems = judge(product, case)
    if problems and directory:
        small = shrink(case, partial(judge, product))
        directory.mkdir(parents=True, exist_ok=True)
        path = directory / f"{case.name.replace('/', '-')}.yaml"
        problem = judge(product, small)[0]
        write_regression(small, problem, path)
        return [f"{problem} (shrunk to {path})"]
    return problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stowage", required=True, metavar="PATH")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="default 0")
    parser.add_argument("--clusters", type=int, default=300, metavar="N", help="default 300")
    parser.add_argument("--only", default="", metavar="SUBSTRING", help="only the cases with this in their name")
    parser.add_argument("--shrink", type=Path, metavar="DIR", help="shrink each failure to a case file here")
    options = parser.parse_args()

    seeds = range(options.first, options.first + options.clusters)
    cases = (case for case in questions(seeds) if options.only in case.name)
    return 0 if judge_all(cases, partial(judge_and_save, Product(options.stowage), options.shrink), None) else 1


if __name__ == "__main__":
    sys.exit(main())
