"""What our plans cost, under either placement, beside the peers' and the best possible."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .applying import moves_of
from .baselines import baselines
from .inputs import Inputs
from .jobs import Job
from .judging import judges_of, violations_of
from .measure import command_for
from .tables import markdown

BOUNDS = Path(__file__).resolve().parent.parent / "bounds.py"
TRACE_BOUND = 9681.5  # from a linear program over whole-node packings, which bounds.py does not solve
FRESH_RUNS = 100


@dataclass
class Cost:
    job: Job
    seed: int
    measure: str  # added, removed or left
    ours: float
    bound: float
    moves: int
    floor_share: float
    violations: list[str]
    clean: int  # of the fresh rehearsals

    @property
    def gap(self) -> float:
        return (self.ours / self.bound - 1) * (-1 if self.measure == "removed" else 1)


def bounds_of(job: Job, inputs: Inputs) -> Any:
    """They take minutes, so they are kept beside the workload."""
    if job.workload == "trace":
        return {"addedAtLeast": {"total": TRACE_BOUND}}
    state = inputs.file(job, "lines")
    kept = state.with_suffix(".bounds")
    if not kept.exists():
        kept.write_bytes(subprocess.check_output([sys.executable, str(BOUNDS), str(state)]))
    return json.loads(kept.read_text())


def clean_runs(job: Job, answer: Path, inputs: Inputs) -> int:
    """`verify` rehearses on seeds that the planner never uses."""
    command = [inputs.stowage, "verify", "--plan", str(answer), f"--rehearse={FRESH_RUNS}", *job.flags, "-o", "json"]
    verdict = subprocess.run([*command, str(inputs.file(job, job.form))], stdout=subprocess.PIPE, check=False)
    return int(json.loads(verdict.stdout)["rehearsal"]["clean"])


def cost_of(job: Job, inputs: Inputs, threads: int, verifies: bool, rehearses: bool) -> Cost:
    with TemporaryDirectory() as directory:
        path = Path(directory) / "answer.json"
        path.write_bytes(subprocess.check_output(command_for(job, inputs, threads)))
        plan = json.loads(path.read_bytes())
        violations = violations_of(judges_of(job, path, inputs)) if verifies else []
        clean = clean_runs(job, path, inputs) if rehearses else 0
    before, after, floor = (plan["summary"][f"costPerHour{part}"] for part in ("Before", "After", "Floor"))
    bounds = bounds_of(job, inputs)
    if "addedAtLeast" in bounds:
        measure, ours, bound = "added", after - before, bounds["addedAtLeast"]["total"]
    elif "--consolidate" in job.flags:
        measure, ours, bound = "left", after, bounds["consolidatedAtLeast"]
    else:
        measure, ours, bound = "removed", before - after, bounds["removedAtMost"]["total"]
    return Cost(job, inputs.seed, measure, ours, bound, len(moves_of(plan)), floor / after, violations, clean)


def shown(costs: list[Cost]) -> str:
    return "NOT LEGAL" if any(each.violations for each in costs) else f"{costs[0].ours:,.1f}"


def gap_row(costs: list[Cost]) -> dict[str, str]:
    cost, *others = costs
    return {
        "placement": cost.job.placement,
        "gap to the bound": f"{cost.gap:.1%}",
        "worst on other seeds": f"{max(each.gap for each in others):.1%}" if others else "",
        f"clean of {FRESH_RUNS}": str(cost.clean),
        "on other seeds": ", ".join(str(each.clean) for each in others),
        "pods moved": f"{cost.moves:,}",
        "floor / cost": f"{cost.floor_share:.0%}",
    }


def name_cell(job: Job, usual_nodes: int) -> dict[str, str]:
    return {"workload": f"`{job.name}`" + ("" if job.nodes == usual_nodes else f", {job.nodes:,} nodes")}


def peer_cells(cost: Cost) -> dict[str, str]:
    costs, moves = (baselines(cost.job, cost.seed, column) for column in ("cost", "moves"))
    cells = {
        peer: f"{each:,g}" + (f", {moves[peer]:,g} moved" if peer in moves else "") for peer, each in costs.items()
    }
    return {peer: cells.get(peer, "") for peer in ("Cluster Autoscaler", "Karpenter")}


def cost_tables(costs: list[tuple[list[Cost], list[Cost]]]) -> str:
    """Each job has its costs under the scheduler and exact; each of those on the main seed, and then on the others."""
    first, seeds = costs[0][0][0], sorted({each.seed for (_, *others), _ in costs for each in others})
    prices, gaps = [], []
    for rehearsed, exact in costs:
        cost, name = exact[0], name_cell(exact[0].job, first.job.nodes)
        prices.append(
            name
            | {"$/h": cost.measure, "stowage": shown(rehearsed), "exact": shown(exact)}
            | peer_cells(cost)
            | {"bound": f"{cost.bound:,.1f}"}
        )
        gaps += [name | gap_row(rehearsed), name | gap_row(exact)]
    caption = f"At {first.job.nodes:,} nodes, on seed {first.seed}."
    caption += f" The other seeds are {', '.join(map(str, seeds))}." if seeds else ""
    return f"{caption}\n\n{markdown(prices)}\n{markdown(gaps)}"


def seed_table(costs: list[list[Cost]]) -> str:
    """Each job has its costs under one placement, on each seed."""
    first = costs[0][0].job
    rows = [
        name_cell(seeds[0].job, first.nodes)
        | {"$/h": seeds[0].measure, "first seed": shown(seeds), "pods moved": f"{seeds[0].moves:,}"}
        | {"worst gap": f"{max(each.gap for each in seeds):.2%}"}
        | {"gap on each seed": ", ".join(f"{each.seed}: {each.gap:.2%}" for each in seeds)}
        for seeds in costs
    ]
    return f"With `--placement {first.placement}`, at {first.nodes:,} nodes:\n\n{markdown(rows)}"
