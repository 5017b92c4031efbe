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
WITH_GAINS = ("main", "rehearsed", "growth", "shapes", "gangs", "parallel", "sizes")  # suites
NODES_KARPENTER_CONSOLIDATED = 200  # the most for which it has a baseline


class Job(NamedTuple):
    workload: str
    nodes: int
    question: str = "plan"  # the command and its flags
    form: str = "packed"  # of the input: packed, lines, kubectl, json or msgpack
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
    def for_peers(self) -> "Job | None":
        """The job as the peers do it, who have no placements to choose from."""
        is_theirs = self.question in ("plan", "schedule") and self.form == "packed"
        return Job(self.workload, self.nodes, self.question) if is_theirs else None

    @property
    def flags(self) -> list[str]:
        placement = () if self.command in ("fit", "schedule") else (f"--placement={self.placement}",)
        limits = NO_LIMITS if self.nodes > LARGEST_WITHIN_LIMITS or self.workload in SHAPES else ()
        return [*self.question.split()[1:], *placement, *limits]

    @property
    def command(self) -> str:
        return self.question.split()[0]


def suites(nodes: int, sizes: list[int], growth: list[int], shapes: list[int]) -> dict[str, list[Job]]:
    """A job that stands in several is measured once, in the first."""
    main = [
        *(Job(name, nodes) for name in (*SCENARIOS, "grow", "trace", "distinct", "shrink")),
        Job("shrink", nodes, "plan --consolidate"),
    ]
    largest = max(sizes, default=0)
    jobs = {
        "main": main,
        "rehearsed": [
            *(Job(name, nodes, placement="scheduler") for name in ("grow", "trace", "shrink")),
            Job("shrink", nodes, "plan --consolidate", placement="scheduler"),
            Job("grow", nodes, "schedule"),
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
        "large": [
            *(Job("shrink", size, placement="scheduler") for size in (nodes * 5, largest)),
            *(Job("one-each", largest * 10, "schedule", form) for form in ("packed", "lines")),
        ],
        "earlier": [*main, Job("shrink", largest)],
        "costs": [
            *(Job(name, nodes, "plan --scale-down-enabled=false") for name in ("trace", "grow", "distinct")),
            Job("shrink", nodes),
            Job("shrink", nodes, "plan --consolidate"),
            Job("shrink", NODES_KARPENTER_CONSOLIDATED, "plan --consolidate"),
        ],
        "mix": [Job("mix", 0)],
    }
    return jobs | {"gains": [job for suite in WITH_GAINS for job in jobs[suite]]}
