"""What is measured."""

from typing import NamedTuple

from workloads.shapes import SHAPES

SCENARIOS = ("burst", "second-burst", "hopeless", "empty", "underused", "host-ports")
HURTFUL = (
    "distinct-shrink",
    "one-owner",
    "anti-affinity",
    "many-spreads",
    "budgets",
    "many-groups",
    "nothing-fits",
    "local-volumes",
)
NO_LIMITS = ("--cores-total=0:100000000", "--memory-total=0:1000000000")
LARGEST_WITHIN_LIMITS = 5000
PLACEMENTS = ("exact", "scheduler")
NODES_KARPENTER_CONSOLIDATED = 200  # the most for which it has a baseline


class Job(NamedTuple):
    workload: str
    nodes: int
    question: str = "plan"  # the command and its flags
    form: str = "packed"  # of the input: packed, kubectl, json or msgpack
    placement: str = "exact"

    @property
    def title(self) -> str:
        return (
            self.workload + self.question.removeprefix("plan") if self.is_plan else f"{self.workload}: {self.question}"
        )

    @property
    def name(self) -> str:
        """The title, less the flags that do not change what the job is."""
        return self.workload + (" --consolidate" if "--consolidate" in self.flags else "")

    @property
    def is_plan(self) -> bool:
        return self.question.startswith("plan")

    @property
    def is_for_peers(self) -> bool:
        return (self.question, self.form, self.placement) == ("plan", "packed", "exact")

    @property
    def flags(self) -> list[str]:
        placement = () if self.command == "fit" else (f"--placement={self.placement}",)
        limits = NO_LIMITS if self.nodes > LARGEST_WITHIN_LIMITS or self.workload in SHAPES else ()
        return [*self.question.split()[1:], *placement, *limits]

    @property
    def command(self) -> str:
        return self.question.split()[0]


def suites(nodes: int, sizes: list[int], growth: list[int], shapes: list[int]) -> dict[str, list[Job]]:
    return {
        "main": [
            *(Job(name, nodes) for name in (*SCENARIOS, "grow", "trace", "distinct", "shrink")),
            Job("shrink", nodes, "plan --consolidate"),
        ],
        "rehearsed": [
            *(Job(name, nodes, placement="scheduler") for name in ("grow", "trace", "shrink")),
            Job("shrink", nodes, "plan --consolidate", placement="scheduler"),
        ],
        "growth": [Job(name, size) for name in (*SCENARIOS, "distinct", *HURTFUL) for size in growth],
        "shapes": [
            Job(name, size, "plan --share-reasons" if name == "stuck-everywhere" else "plan", placement=placement)
            for placement in PLACEMENTS
            for name in SHAPES
            for size in shapes
        ],
        "gangs": [Job("gangs", size) for size in growth],
        "parallel": [
            *(Job("shrink", nodes * 5, form=form) for form in ("kubectl", "json", "msgpack")),
            Job("shrink", nodes * 5, "drain --each"),
            Job("distinct", nodes, "fit"),
        ],
        "sizes": [Job(name, size) for name in ("grow", "shrink") for size in sizes],
        "costs": [
            *(Job(name, nodes, "plan --scale-down-enabled=false") for name in ("trace", "grow", "distinct")),
            Job("shrink", nodes),
            Job("shrink", nodes, "plan --consolidate"),
            Job("shrink", NODES_KARPENTER_CONSOLIDATED, "plan --consolidate"),
        ],
        "mix": [Job("mix", 0)],
    }
