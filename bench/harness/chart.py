"""Time against cluster size, on logarithmic axes, as SVG."""

import math
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from .measure import Result

WIDTH, HEIGHT = 860, 440
LEFT, RIGHT, TOP, BOTTOM = 70, 560, 20, 390
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000", "#56b4e9", "#999999")

Points = list[tuple[int, float]]  # nodes and seconds


class Axis:
    def __init__(self, values: list[float], start: float, end: float) -> None:
        least = math.floor(math.log10(min(values)))
        self.powers = range(least, max(math.ceil(math.log10(max(values))), least + 1) + 1)
        self._start, self._decade = start, (end - start) / (len(self.powers) - 1)

    def at(self, value: float) -> float:
        return round(self._start + (math.log10(value) - self.powers[0]) * self._decade, 1)


def series_of(results: list[Result]) -> dict[tuple[str, str], Points]:
    """By program and workload."""
    series: dict[tuple[str, str], Points] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.job.nodes):
        for program, seconds in {"stowage": result.median().plan_ms / 1000, **result.peers}.items():
            series[program, result.job.workload].append((result.job.nodes, seconds))
    return dict(sorted(series.items(), key=lambda item: (item[0][0] != "stowage", item[0])))


def grid(across: Axis, up: Axis) -> Iterator[str]:
    for power in across.powers:
        x = across.at(10**power)
        yield f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>'
        yield f'<text x="{x}" y="{BOTTOM + 18}" text-anchor="middle">{10**power:,}</text>'
    for power in up.powers:
        y, label = up.at(10**power), f"{10 ** (power + 3):g} ms" if power < 0 else f"{10**power:,} s"
        yield f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>'
        yield f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{label}</text>'
    yield f'<text x="{(LEFT + RIGHT) / 2}" y="{BOTTOM + 40}" text-anchor="middle">nodes, with 30 pods each</text>'


def line(points: list[tuple[float, float]], colour: str, is_hollow: bool) -> Iterator[str]:
    dashes, fill = (' stroke-dasharray="5 4"', "white") if is_hollow else ("", colour)
    path = " ".join(f"{x},{y}" for x, y in points)
    yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"{dashes}/>'
    for x, y in points:
        yield f'<circle cx="{x}" cy="{y}" r="4" fill="{fill}" stroke="{colour}" stroke-width="2"/>'


def chart(results: list[Result]) -> str:
    series = series_of(results)
    across = Axis([nodes for points in series.values() for nodes, _ in points], LEFT, RIGHT)
    up = Axis([seconds for points in series.values() for _, seconds in points], BOTTOM, TOP)
    programs = list(dict.fromkeys(program for program, _ in series))
    parts = [
        "<title>Planning time against cluster size</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        *grid(across, up),
    ]
    for index, ((program, workload), points) in enumerate(series.items()):
        style = COLOURS[programs.index(program) % len(COLOURS)], workload != results[0].job.workload
        legend_y = TOP + 10 + 22 * index
        parts += line([(across.at(nodes), up.at(seconds)) for nodes, seconds in points], *style)
        parts += line([(RIGHT + 25, legend_y), (RIGHT + 50, legend_y)], *style)
        parts.append(f'<text x="{RIGHT + 62}" y="{legend_y + 4}">{escape(program)}, {workload}</text>')
    frame = f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])
