"""Results as Markdown."""

import re
from itertools import groupby, pairwise
from pathlib import Path

from .measure import Result

ESTIMATED_CORES = 16


def figure(value: float) -> str:
    """Three significant digits, or a whole number."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def parallel_share(gain: float, threads: int) -> float:
    """Amdahl's law, solved for the share."""
    return min(max((1 - 1 / gain) / (1 - 1 / threads), 0), 1)


def cells(result: Result, threads: int, peers: list[str]) -> dict[str, str]:
    job = result.job
    row = {
        "workload": f"`{job.title}`" + ("" if job.form == "packed" else f" from {job.form}"),
        "nodes": "" if job.workload == "trace" else f"{job.nodes:,}",
        "process, ms": figure(result.seconds * 1000),
        "`readMs`": figure(result.read_ms),
        "`planMs`": figure(result.plan_ms),
        "MiB": figure(result.peak_mib),
    }
    if threads > 1:
        share = parallel_share(result.thread_gain, threads)
        row[f"gain on {threads} threads"] = f"{result.thread_gain:.2f}x"
        row["parallel"] = f"{share:.0%}"
        row[f"estimate on {ESTIMATED_CORES}"] = f"{1 / (1 - share + share / ESTIMATED_CORES):.1f}x"
    row["answer"] = "NOT LEGAL" if result.violations else result.outcome
    row |= {f"{name}, s": figure(result.peers[name]) if name in result.peers else "" for name in peers}
    if peers:
        row["fastest peer / `planMs`"] = (
            f"{figure(result.fastest_peer * 1000 / result.plan_ms)}x" if result.peers else ""
        )
    return row


def table(results: list[Result], threads: int) -> str:
    peers = sorted({name for result in results for name in result.peers})
    return markdown([cells(result, threads, peers) for result in results])


def steps(values: list[float]) -> str:
    return ", ".join(f"{larger / smaller:.1f}x" for smaller, larger in pairwise(values))


def growth_cells(sizes: list[Result]) -> dict[str, str]:
    row = {"workload": f"`{sizes[0].job.title}`"}
    for heading, short, values in (
        ("process, ms", "time grows", [each.seconds * 1000 for each in sizes]),
        ("`planMs`", "`planMs` grows", [each.plan_ms for each in sizes]),
        ("MiB", "memory grows", [each.peak_mib for each in sizes]),
    ):
        row |= {heading: "; ".join(map(figure, values)), short: steps(values)}
    is_legal = not any(each.violations for each in sizes)
    return row | {"answer, at the largest": sizes[-1].outcome if is_legal else "NOT LEGAL"}


def growth_table(results: list[Result]) -> str:
    """A row for each workload, with its sizes side by side."""
    sizes = "; ".join(f"{nodes:,}" for nodes in sorted({result.job.nodes for result in results}))
    rows = [growth_cells(list(same)) for _, same in groupby(results, lambda result: result.job.workload)]
    return f"At {sizes} nodes:\n\n{markdown(rows)}"


def markdown(rows: list[dict[str, str]]) -> str:
    widths = {heading: max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]}
    lines = [
        {heading: heading for heading in widths},
        {heading: "-" * width for heading, width in widths.items()},
        *rows,
    ]
    return "".join(
        "| " + " | ".join(line[key].ljust(width) for key, width in widths.items()) + " |\n" for line in lines
    )


def replace_section(page: Path, name: str, text: str) -> None:
    """Replaces what stands between <!-- bench NAME --> and the next <!-- end -->."""
    pattern = re.compile(f"(<!-- bench {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    changed, count = pattern.subn(lambda match: f"{match[1]}\n{text}\n{match[2]}", page.read_text())
    if count != 1:
        raise ValueError(f"{page} must have one section <!-- bench {name} -->")
    page.write_text(changed)
