"""Results as Markdown."""

import re
from itertools import groupby, pairwise, takewhile
from pathlib import Path

from .measure import EARLIER, Result

GAINS = {"gain": False, "busy gain": True}  # by heading, whether a core is kept busy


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


def gain_cells(result: Result) -> dict[str, str]:
    return {heading: f"{result.gain(is_busy):.2f}x" for heading, is_busy in GAINS.items() if result.has_gains}


def time_cells(result: Result, with_gains: bool) -> dict[str, str]:
    times = result.median()
    return {
        "process, ms": figure(times.seconds * 1000),
        "`readMs`": figure(times.read_ms),
        "`planMs`": figure(times.plan_ms),
        "MiB": figure(times.peak_mib),
        **(gain_cells(result) if with_gains else {}),
        "answer": answer_of(result),
    }


def peer_cells(result: Result, peers: list[str]) -> dict[str, str]:
    """A baseline is from another machine, so it stands in brackets and gives no ratio."""
    times = {name: f"({figure(seconds)})" for name, seconds in result.baselines.items()}
    times |= {name: figure(seconds) for name, seconds in result.peers.items()}
    ratio = f"{figure(min(result.peers.values()) * 1000 / result.median().plan_ms)}x" if result.peers else ""
    return {f"{name}, s": times.get(name, "") for name in peers} | {"fastest / `planMs`": ratio}


def time_tables(results: list[Result]) -> str:
    """Our own times, and then the peers' if there are any."""
    sizes = {result.job.nodes for result in results}
    peers = sorted({name for result in results for name in result.peers | result.baselines})
    with_gains = all(result.has_gains for result in results)
    own = [name_cells(each, results) | time_cells(each, with_gains) for each in results]
    theirs = [name_cells(each, results) | peer_cells(each, peers) for each in results if each.peers or each.baselines]
    caption = f"At {min(sizes):,} nodes:\n\n" if len(sizes) == 1 else ""
    return caption + "\n".join(markdown(rows) for rows in (own, theirs) if rows)


def earlier_cells(result: Result) -> dict[str, str]:
    ours, theirs = result.median(), result.median(EARLIER)
    return {
        "process, ms": f"{figure(theirs.seconds * 1000)}; {figure(ours.seconds * 1000)}",
        "process gains": f"{theirs.seconds / ours.seconds:.2f}x",
        "`planMs`": f"{figure(theirs.plan_ms)}; {figure(ours.plan_ms)}",
        "`planMs` gains": f"{theirs.plan_ms / ours.plan_ms:.2f}x",
        "MiB": f"{figure(theirs.peak_mib)}; {figure(ours.peak_mib)}",
    }


def earlier_table(results: list[Result]) -> str:
    rows = [name_cells(each, results) | earlier_cells(each) for each in results]
    return f"The earlier build; this one:\n\n{markdown(rows)}"


def full_name(result: Result) -> str:
    job = result.job
    notes = [f"{job.nodes:,}", *(["rehearsed"] if job.placement == "scheduler" else [])]
    return ", ".join([name_cells(result, [result])["workload"], *notes])


def least_gain_cells(results: list[Result]) -> dict[str, str]:
    cells = {}
    for heading, is_busy in GAINS.items():
        gain, name = min((each.gain(is_busy), full_name(each)) for each in results)
        cells[f"least {heading}"] = f"{gain:.2f}x: {name}"
    return cells


def gain_table(suites: dict[str, list[Result]]) -> str:
    """The least gains of each suite, and where they are."""
    rows = [
        {"suite": f"`{suite}`", "jobs": str(len(results))} | least_gain_cells(results)
        for suite, results in suites.items()
        if results
    ]
    return markdown(rows) if rows else "No gain was measured.\n"


def gain_list(suites: dict[str, list[Result]]) -> str:
    return "".join(
        f"{suite}, {full_name(each)}: {each.gain(False):.2f}x, and {each.gain(True):.2f}x busy\n"
        for suite, results in suites.items()
        for each in results
    )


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
            | growth_cells("process, ms", "process grows", [each.median().seconds * 1000 for each in sizes])
            | growth_cells("`planMs`", "`planMs` grows", [each.median().plan_ms for each in sizes])
        )
        memory.append(
            name
            | growth_cells("MiB", "memory grows", [each.median().peak_mib for each in sizes])
            | {"answer, at the largest": answer}
        )
    return f"At {sizes_of(results)} nodes:\n\n{markdown(times)}\n{markdown(memory)}"


def shape_row(sizes: list[Result]) -> dict[str, str]:
    finished = list(takewhile(lambda result: result.is_finished, sizes))
    return (
        {"workload": f"`{sizes[0].job.name}`"}
        | growth_cells("`planMs`", "`planMs` grows", [each.median().plan_ms for each in finished])
        | growth_cells("MiB", "memory grows", [each.median().peak_mib for each in finished])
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
