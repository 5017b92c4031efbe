"""Results as Markdown."""

import re
from itertools import groupby, pairwise, takewhile
from pathlib import Path

from .measure import Result


def figure(value: float) -> str:
    """Three significant digits, or a whole number."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def name_cells(result: Result, results: list[Result]) -> dict[str, str]:
    """The size has a column only where the rows differ in it."""
    job = result.job
    row = {"workload": f"`{job.title}`" + ("" if job.form == "packed" else f" from {job.form}")}
    return row | ({"nodes": f"{job.nodes:,}"} if len({each.job.nodes for each in results}) > 1 else {})


def answer_of(result: Result) -> str:
    return "NOT LEGAL" if result.violations else result.outcome


def time_cells(result: Result, threads: int) -> dict[str, str]:
    return {
        "process, ms": figure(result.seconds * 1000),
        "`readMs`": figure(result.read_ms),
        "`planMs`": figure(result.plan_ms),
        "MiB": figure(result.peak_mib),
        **({"gain": f"{result.thread_gain:.2f}x"} if threads > 1 else {}),
        "answer": answer_of(result),
    }


def peer_cells(result: Result, peers: list[str]) -> dict[str, str]:
    """A baseline is from another machine, so it stands in brackets and gives no ratio."""
    times = {name: f"({figure(seconds)})" for name, seconds in result.baselines.items()}
    times |= {name: figure(seconds) for name, seconds in result.peers.items()}
    ratio = f"{figure(min(result.peers.values()) * 1000 / result.plan_ms)}x" if result.peers else ""
    return {f"{name}, s": times.get(name, "") for name in peers} | {"fastest / `planMs`": ratio}


def time_tables(results: list[Result], threads: int) -> str:
    """Our own times, and then the peers' if there are any."""
    sizes = {result.job.nodes for result in results}
    peers = sorted({name for result in results for name in result.peers | result.baselines})
    own = [name_cells(each, results) | time_cells(each, threads) for each in results]
    theirs = [name_cells(each, results) | peer_cells(each, peers) for each in results if each.peers or each.baselines]
    caption = f"At {min(sizes):,} nodes:\n\n" if len(sizes) == 1 else ""
    return caption + "\n".join(markdown(rows) for rows in (own, theirs) if rows)


def steps(values: list[float]) -> str:
    return ", ".join(f"{larger / smaller:.1f}x" for smaller, larger in pairwise(values))


def growth_cells(heading: str, growth: str, values: list[float]) -> dict[str, str]:
    return {heading: "; ".join(map(figure, values)), growth: steps(values)}


def sizes_of(results: list[Result]) -> str:
    return "; ".join(f"{nodes:,}" for nodes in sorted({result.job.nodes for result in results}))


def growth_tables(results: list[Result]) -> str:
    """One for time and one for memory, with a workload's sizes side by side."""
    times, memory = [], []
    for _, same in groupby(results, lambda result: result.job.workload):
        sizes = list(same)
        name = {"workload": f"`{sizes[0].job.title}`"}
        answer = "NOT LEGAL" if any(each.violations for each in sizes) else sizes[-1].outcome
        times.append(
            name
            | growth_cells("process, ms", "process grows", [each.seconds * 1000 for each in sizes])
            | growth_cells("`planMs`", "`planMs` grows", [each.plan_ms for each in sizes])
        )
        memory.append(
            name
            | growth_cells("MiB", "memory grows", [each.peak_mib for each in sizes])
            | {"answer, at the largest": answer}
        )
    return f"At {sizes_of(results)} nodes:\n\n{markdown(times)}\n{markdown(memory)}"


def shape_row(sizes: list[Result]) -> dict[str, str]:
    finished = list(takewhile(lambda result: result.is_finished, sizes))
    return (
        {"workload": f"`{sizes[0].job.name}`"}
        | growth_cells("`planMs`", "`planMs` grows", [each.plan_ms for each in finished])
        | growth_cells("MiB", "memory grows", [each.peak_mib for each in finished])
        | {"answers": "; ".join(map(answer_of, sizes))}
    )


def shape_tables(results: list[Result]) -> str:
    """One for each placement, with a workload's sizes side by side."""
    tables = []
    for placement, alike in groupby(results, lambda result: result.job.placement):
        rows = [shape_row(list(sizes)) for _, sizes in groupby(alike, lambda result: result.job.workload)]
        tables.append(f"With `--placement {placement}`, at {sizes_of(results)} nodes:\n\n{markdown(rows)}")
    return "\n".join(tables)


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
