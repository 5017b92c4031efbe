"""Judging a stowage binary on one case."""

import json
import resource
import signal
import subprocess
from tempfile import TemporaryFile
from typing import NamedTuple

from .cases import Case
from .documents import Json
from .expectations import compare_drain, compare_fit, compare_plan, differ
from .replay import replay
from .shape import OPTIONAL_IN_ANSWER, shape_faults

MAX_OUTPUT_BYTES = 64 << 20


def judge_answer(case: Case, answer: Json) -> list[str]:
    if faults := shape_faults(answer, (case.command.capitalize(),), OPTIONAL_IN_ANSWER):
        return faults
    if case.command == "fit":
        return list(compare_fit(answer, case.expect))
    verdict = replay(answer, case.state(), case.policy())
    if verdict.violations:
        return verdict.violations
    if case.command == "drain":
        return list(compare_drain(answer, case.expect))
    return [*differ("now", answer["now"], case.now), *compare_plan(answer, case.expect, verdict)]


def limit_output() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_OUTPUT_BYTES, MAX_OUTPUT_BYTES))


class Product(NamedTuple):
    path: str
    timeout: float = 60
    packed: bool = False

    def run(self, arguments: list[str], data: bytes) -> tuple[int, bytes, bytes]:
        """The exit status, standard output and standard error. They go through files, whose size can be limited."""
        with TemporaryFile() as output, TemporaryFile() as errors:
            process = subprocess.run(
                [self.path, *arguments],
                input=data,
                stdout=output,
                stderr=errors,
                timeout=self.timeout,
                preexec_fn=limit_output,
                check=False,
            )
            output.seek(0)
            errors.seek(0)
            return process.returncode, output.read(), errors.read()

    def ask(self, case: Case) -> tuple[int, bytes, bytes]:
        data = case.input_text().encode()
        if self.packed:
            status, data, errors = self.run(["pack"], data)
            if status != 0:
                return status, data, errors
        return self.run(case.arguments(), data)


def excerpt(output: bytes) -> str:
    return " ".join(output[:1000].decode(errors="replace").split())[:200] or "(nothing)"


def judge_product(product: Product, case: Case) -> list[str]:
    try:
        status, output, errors = product.ask(case)
    except subprocess.TimeoutExpired:
        return [f"no answer in {product.timeout:g} s"]
    if status < 0:
        return [f"killed by a signal ({signal.strsignal(-status)}); standard error: {excerpt(errors)}"]
    may_say_no = case.command == "drain" and not case.policy().each
    if status != 0 and not (status == 1 and may_say_no):
        return [f"exit status {status}; standard error: {excerpt(errors)}"]
    try:
        answer = json.loads(output.decode())
    except (RecursionError, ValueError) as error:
        return [f"the answer is not JSON ({error}): {excerpt(output)}"]
    try:
        return judge_answer(case, answer)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        return [f"the answer cannot be judged: {error!r}"]
