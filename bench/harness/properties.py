"""What the exact plans for any cluster should hold to, and the clusters that break it."""

import json
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from workloads.objects import NOW, Object

from .applying import applied, moves_of, pod_name
from .tables import markdown

ROUNDING = 1e-9  # of a cost


class Plan(NamedTuple):
    objects: list[Object]  # what it is for
    flags: tuple[str, ...]
    document: Object

    @property
    def cost(self) -> float:
        return float(self.document["summary"]["costPerHourAfter"])

    @property
    def cost_before(self) -> float:
        return float(self.document["summary"]["costPerHourBefore"])

    @property
    def moves(self) -> int:
        return len(moves_of(self.document))

    @property
    def pods(self) -> int:
        return sum(each["kind"] == "Pod" for each in self.objects)

    @property
    def stuck(self) -> list[int]:
        """How many pods it leaves out of each priority, highest first, so that the lesser list is the better."""
        priorities = {pod_name(each): each["spec"].get("priority", 0) for each in self.objects if each["kind"] == "Pod"}
        counts = Counter(priorities[each["pod"]] for each in self.document["unschedulable"])
        return [counts[priority] for priority in sorted(set(priorities.values()), reverse=True)]


def as_lines(objects: list[Object]) -> bytes:
    return "\n".join(map(json.JSONEncoder(separators=(",", ":"), check_circular=False).encode, objects)).encode()


def without_priority(each: Object) -> Object:
    return each | {"spec": each["spec"] | {"priority": 0}} if each["kind"] == "Pod" else each


class Trial:
    """The plans for one cluster. Each is made when a property first asks for it."""

    def __init__(self, stowage: str, objects: list[Object]) -> None:
        self.stowage, self.objects = stowage, objects
        self.plans: list[Plan] = []
        self._lines: dict[int, bytes] = {}  # by the id of a list that `plans` keeps alive

    def _run(self, command: str, objects: list[Object], *flags: str) -> subprocess.CompletedProcess[bytes]:
        if id(objects) not in self._lines:
            self._lines[id(objects)] = as_lines(objects)
        words = [self.stowage, command, "--threads=1", *flags]
        return subprocess.run(words, input=self._lines[id(objects)], stdout=subprocess.PIPE, check=command == "plan")

    def plan(self, objects: list[Object], *flags: str) -> Plan:
        flags = ("--placement=exact", *flags)
        document = json.loads(self._run("plan", objects, *flags, "--now", NOW, "-o", "json").stdout)
        self.plans.append(Plan(objects, flags, document))
        return self.plans[-1]

    def violations(self) -> list[str]:
        """What `stowage verify` holds against the plans that were made so far."""
        found = []
        for plan in self.plans:
            with NamedTemporaryFile("w") as file:
                file.write(json.dumps(plan.document))
                file.flush()
                verdict = self._run("verify", plan.objects, "--plan", file.name, *plan.flags)
            found += [verdict.stdout.decode()[:2000]] if verdict.returncode != 0 else []
        return found

    @cached_property
    def first(self) -> Plan:
        return self.plan(self.objects)

    @cached_property
    def again(self) -> Plan:
        return self.plan(applied(self.first.document, self.objects))

    @cached_property
    def consolidation(self) -> Plan:
        """Of the cluster that the first plan leaves."""
        return self.plan(self.again.objects, "--consolidate")

    @cached_property
    def second_consolidation(self) -> Plan:
        return self.plan(applied(self.consolidation.document, self.consolidation.objects), "--consolidate")


def change(before: float, after: float) -> str:
    return f"{before:,.3f} to {after:,.3f} $/h ({after / before - 1:+.1%})"


# Each of these gives the figures if the cluster breaks the property, and else an empty string.


def worse_than_expander(trial: Trial, expander: str = "least-waste") -> str:
    ours, theirs = trial.first, trial.plan(trial.objects, f"--expander={expander}")
    if ours.stuck != theirs.stuck:
        return f"stuck by priority: {ours.stuck}, not {theirs.stuck}" if ours.stuck > theirs.stuck else ""
    return change(theirs.cost, ours.cost) if ours.cost > theirs.cost + ROUNDING else ""


def pays_for_priorities(trial: Trial) -> str:
    ours = trial.first
    if len(ours.stuck) == 1 or any(ours.stuck):
        return ""
    level = trial.plan([without_priority(each) for each in trial.objects])
    return change(level.cost, ours.cost) if not any(level.stuck) and ours.cost > 1.02 * level.cost else ""


def changes_when_planned_again(trial: Trial) -> str:
    first, again = trial.first, trial.again
    if abs(again.cost / first.cost - 1) <= 0.01:
        return ""
    return f"{change(first.cost, again.cost)}, {len(again.document['placements'])} placed, {again.moves} moved"


def moved(plan: Plan) -> str:
    return f"{plan.moves:,} of {plan.pods:,} pods moved, {change(plan.cost_before, plan.cost)}"


def moves_much_for_little(trial: Trial) -> str:
    """A plan that also places pods is not judged: its cost is of both."""
    plans = {
        "planned again": trial.again,
        "consolidation": trial.consolidation,
        "second consolidation": trial.second_consolidation,
    }
    return "; ".join(
        f"{name}: {moved(plan)}"
        for name, plan in plans.items()
        if not plan.document["placements"] and 10 * plan.moves >= plan.pods and plan.cost > 0.99 * plan.cost_before
    )


def consolidates_twice(trial: Trial) -> str:
    plan = trial.second_consolidation
    return moved(plan) if 20 * plan.moves > plan.pods else ""


class Property(NamedTuple):
    broken_by: str
    judge: Callable[[Trial], str]


PROPERTIES = {
    "expander": Property("is worse than that of `--expander=least-waste`", worse_than_expander),
    "priorities": Property("costs over 2% more than with all priorities equal", pays_for_priorities),
    "rest": Property("changes its cost by over 1% when applied and planned again", changes_when_planned_again),
    "moves": Property("then moves a tenth of the pods to save under 1%", moves_much_for_little),
    "twice": Property("moves over a twentieth of the pods in a second `--consolidate`", consolidates_twice),
}


@dataclass
class Judgement:
    seed: int
    cost: float
    stuck: int
    broken: dict[str, str]  # by property, the figures
    violations: list[str]


def judge(trial: Trial, seed: int, properties: list[str], verifies: bool) -> Judgement:
    broken = {name: figures for name in properties if (figures := PROPERTIES[name].judge(trial))}
    return Judgement(seed, trial.first.cost, sum(trial.first.stuck), broken, trial.violations() if verifies else [])


def offenders(judgements: list[Judgement]) -> str:
    return "".join(
        f"{name}, seed {each.seed}: {each.broken[name]}\n"
        for name in PROPERTIES
        for each in judgements
        if name in each.broken
    )


def property_table(judgements: list[Judgement], properties: list[str]) -> str:
    rows = [
        {
            "property": f"`{name}`",
            "is broken where the plan": PROPERTIES[name].broken_by,
            "seeds": str(sum(name in each.broken for each in judgements)),
        }
        for name in properties
    ]
    seeds = [each.seed for each in judgements]
    cost, stuck = sum(each.cost for each in judgements), sum(each.stuck for each in judgements)
    totals = f"Together the plans cost {cost:,.2f} $/h, and leave {stuck:,} pods stuck."
    totals += " Some are NOT LEGAL." if any(each.violations for each in judgements) else ""
    return f"On {len(seeds):,} seeds from {min(seeds)} to {max(seeds)}:\n\n{markdown(rows)}\n{totals}\n"
