"""Judging a stowage binary on one case. Each judge returns what is wrong."""

import json
import random
import subprocess
from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from .cases import Case
from .documents import Json
from .expectations import (
    compare_drain,
    compare_fit,
    compare_part,
    compare_placement,
    compare_plan,
    compare_scored_fit,
    differ,
)
from .fit import fit
from .replay import replay
from .shape import OPTIONAL_IN_ANSWER, shape_faults
from .spoil import spoilt
from .state import key_of

FRESH_RUNS, LEAST_CLEAN_SHARE = 40, 0.75


class NoAnswer(Exception):
    pass


def excerpt(output: bytes) -> str:
    return " ".join(output[:1000].decode(errors="replace").split())[:200] or "(nothing)"


class Product(NamedTuple):
    path: str
    timeout: float = 60

    def run(self, arguments: list[str], data: bytes, may_say_no: bool = False) -> bytes:
        try:
            process = subprocess.run(
                [self.path, *arguments], input=data, capture_output=True, timeout=self.timeout, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise NoAnswer(f"no answer in {self.timeout:g} s") from error
        if process.returncode != 0 and not (process.returncode == 1 and may_say_no):
            raise NoAnswer(
                f"{arguments[0]}: exit status {process.returncode}; standard error: {excerpt(process.stderr)}"
            )
        return process.stdout

    def ask(self, case: Case, *flags: str, data: bytes | None = None) -> bytes:
        may_say_no = case.command in ("rollout", "survive") or (case.command == "drain" and "--each" not in case.args)
        return self.run([*case.arguments(), *flags], data or case.input_text().encode(), may_say_no)

    def verdict(self, case: Case, document: Json, directory: Path, *flags: str) -> Json:
        path = directory / "document.json"
        path.write_text(json.dumps(document))
        arguments = ["verify", "--plan", str(path), *case.args, *flags, "-o", "json"]
        return dict(json.loads(self.run(arguments, case.input_text().encode(), may_say_no=True)))

    def verify(self, case: Case, document: Json, directory: Path) -> list[str]:
        """The violations that `stowage verify` finds."""
        return [f"{each['step']}: {each['message']}" for each in self.verdict(case, document, directory)["violations"]]


def judge(body: Callable[[Product, Case, Path], list[str]]) -> Callable[[Product, Case], list[str]]:
    """Gives the body a directory with the case's files, and turns a missing or garbled answer into a problem."""

    @wraps(body)
    def guarded(product: Product, case: Case) -> list[str]:
        try:
            with TemporaryDirectory() as directory:
                return body(product, case.staged_in(Path(directory)), Path(directory))
        except NoAnswer as error:
            return [str(error)]
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            return [f"the answer cannot be judged: {error!r}"]

    return guarded


def judge_answer(case: Case, answer: Json) -> list[str]:
    if differences := list(compare_part("answer", answer, case.answer)):
        return differences
    if case.command not in ("fit", "plan", "drain"):  # the checker knows no others
        return []
    if faults := shape_faults(answer, (case.command.capitalize(),), OPTIONAL_IN_ANSWER):
        return faults
    if case.policy().scores:  # nominated pods and the scheduler's configuration are beyond the checker's own `fit`
        return list(compare_scored_fit(answer, case.expect))
    if case.command == "fit":
        return [
            problem
            for expect in (case.expect, {"pods": fit(case.state(), case.policy().now)})
            if expect
            for problem in compare_fit(answer, expect)
        ]
    verdict = replay(answer, case.objects, case.policy())
    if problems := verdict.problems() or list(compare_placement(answer, case.policy().placement)):
        return problems
    if case.command == "drain":
        return list(compare_drain(answer, case.expect))
    return [*differ("now", answer["now"], case.now), *compare_plan(answer, case.expect, verdict)]


def judge_verify(product: Product, case: Case, answer: Json, directory: Path) -> list[str]:
    if violations := product.verify(case, answer, directory):
        return [f"verify refuses the answer: {violations[0]}"]
    edited = spoilt(answer, case.objects, case.name)
    found, expected = product.verify(case, edited, directory), replay(edited, case.objects, case.policy()).violations
    if bool(found) != bool(expected):
        return [f"only {'verify' if found else 'the checker'} refuses a spoilt answer: {(found or expected)[0]}"]
    return []


def judge_rehearsal(product: Product, case: Case, answer: Json, directory: Path) -> list[str]:
    """An answer that was clean in every run is so in most runs with other seeds."""
    claimed = answer["rehearsal"]
    if not claimed or claimed["clean"] < claimed["runs"]:
        return []
    found = product.verdict(case, answer, directory, f"--rehearse={FRESH_RUNS}")["rehearsal"]
    if found and found["clean"] < LEAST_CLEAN_SHARE * found["runs"]:
        return [f"the answer's rehearsal is {claimed}, but that of verify is {found}"]
    return []


def shuffled(case: Case) -> Case:
    """The versions of one object keep their order, since the last one counts."""
    dice = random.Random(case.name)
    places: dict[tuple[str, str], float] = defaultdict(dice.random)
    return case._replace(objects=sorted(case.objects, key=lambda each: places[key_of(each.get("object", each))]))


@judge
def judge_product(product: Product, case: Case, directory: Path) -> list[str]:
    """The answer is what the case expects and the checker allows, whatever the objects' order and the thread count."""
    output = product.ask(case, "--threads", "1")
    answer = json.loads(output)
    if problems := judge_answer(case, answer):
        return problems
    if product.ask(shuffled(case), "--threads", "2") != output:
        return ["the answer changes with shuffled objects on two threads"]
    if case.command not in ("plan", "drain"):
        return []
    return judge_verify(product, case, answer, directory) or judge_rehearsal(product, case, answer, directory)


@judge
def judge_packed(product: Product, case: Case, _directory: Path) -> list[str]:
    packed = product.run(["pack"], case.input_text().encode())
    return [] if product.ask(case, data=packed) == product.ask(case) else ["the answer changes with packed input"]
