"""CEL's values beyond Python's own, and its functions."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .units import milli

SEMVER = re.compile(r"(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z.-]+)?")


class CelError(Exception):
    pass


@dataclass(frozen=True, order=True)
class Quantity:
    thousandths: int


@dataclass(frozen=True, order=True)
class Version:
    """The fields compare as SemVer 2 has it."""

    numbers: tuple[int, ...]
    is_release: bool
    pre_release: tuple[tuple[bool, int | str], ...]  # a number comes before a word


@dataclass(frozen=True)
class Maybe:
    value: Any  # None where there is none


class Domains(dict[str, dict[str, Any]]):
    def __missing__(self, domain: str) -> dict[str, Any]:
        return {}


def quantity(text: str) -> Quantity:
    try:
        return Quantity(milli(text))
    except ValueError as error:
        raise CelError(error) from error


def semver(text: str) -> Version:
    match = SEMVER.fullmatch(text)
    if not match:
        raise CelError(f"bad version {text!r}")
    words = match[4].split(".") if match[4] else []
    pre_release = tuple((not word.isdigit(), int(word) if word.isdigit() else word) for word in words)
    return Version(tuple(map(int, match.groups()[:3])), not words, pre_release)


def equal(one: Any, other: Any) -> bool:
    if type(one) is not type(other):
        if isinstance(one, (Quantity, Version)):
            raise CelError("no such overload")
        return False
    return len(one) == len(other) and all(map(equal, one, other)) if isinstance(one, list) else bool(one == other)


def remainder(dividend: int, divisor: int) -> int:
    """It has the dividend's sign."""
    if divisor == 0:
        raise CelError("modulus by zero")
    return abs(dividend) % abs(divisor) * (-1 if dividend < 0 else 1)


def matches(text: str, pattern: str) -> bool:
    try:
        return re.search(pattern, text) is not None
    except re.error as error:
        raise CelError(error) from error


ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS = {
    "compareTo": lambda one, other: (one > other) - (one < other),
    "isGreaterThan": operator.gt,
    "isLessThan": operator.lt,
}

# By name and the types of the arguments, of which a method's receiver is the first.
FUNCTIONS: dict[tuple[Any, ...], Callable[..., Any]] = {
    **{(name, each, each): body for name, body in ORDERINGS.items() for each in (bool, int, str)},
    **{(name, each, each): body for name, body in COMPARISONS.items() for each in (Quantity, Version)},
    **{("size", each): len for each in (str, list, dict, Domains)},
    ("!", bool): operator.not_,
    ("-", int): operator.neg,
    ("%", int, int): remainder,
    ("startsWith", str, str): str.startswith,
    ("endsWith", str, str): str.endswith,
    ("contains", str, str): operator.contains,
    ("lowerAscii", str): lambda text: text.encode().lower().decode(),
    ("matches", str, str): matches,
    ("quantity", str): quantity,
    ("semver", str): semver,
    ("major", Version): lambda version: version.numbers[0],
    ("minor", Version): lambda version: version.numbers[1],
    ("patch", Version): lambda version: version.numbers[2],
}
