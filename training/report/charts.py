"""Lay out charts in numbers. The page's template draws them as SVG, and escapes every label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hearthwise.core.arrays import Floats, Integers

WIDTH, HEIGHT = 860, 230
LEFT, RIGHT, TOP, BOTTOM = 56, WIDTH - 12, 10, HEIGHT - 26

type Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class LineChart:
    lines: dict[str, str]  # SVG paths, by name
    band: str
    x_ticks: Ticks
    y_ticks: Ticks


@dataclass(frozen=True)
class Dots:
    label: str
    positions: list[float]  # in % of the row's width
    mean: float
    best: bool


def line_chart(
    x: Integers, lines: Mapping[str, Floats], band: tuple[Floats, Floats], x_ticks: Sequence[tuple[int, str]]
) -> LineChart:
    everything = np.concatenate([*lines.values(), *band])
    levels = _round_levels(float(np.nanmin(everything)), float(np.nanmax(everything)))

    def across(values: Integers | int) -> Floats:
        return np.asarray(np.interp(values, [x[0], x[-1]], [LEFT, RIGHT]))

    def up(values: Floats) -> Floats:
        return np.interp(values, levels[[0, -1]], [BOTTOM, TOP])

    outline = _path(across(np.append(x, x[::-1])), up(np.append(band[0], band[1][::-1])))
    return LineChart(
        {name: _path(across(x), up(values)) for name, values in lines.items()},
        outline,
        [(float(across(at)), label) for at, label in x_ticks],
        [(float(at), f"{level:zg}") for at, level in zip(up(levels), levels, strict=True)],
    )


def dot_rows(groups: Mapping[str, Sequence[float]], reference: float) -> tuple[list[Dots], float]:
    """Place each group's errors, and a reference error, on one scale."""
    everything = [reference, *(error for errors in groups.values() for error in errors)]
    scale = [min(everything), max(everything) + 1e-12], [3, 97]
    means = {label: float(np.mean(errors)) for label, errors in groups.items()}
    rows = [
        Dots(label, np.interp(errors, *scale).tolist(), means[label], means[label] == min(means.values()))
        for label, errors in groups.items()
    ]
    return rows, float(np.interp(reference, *scale))


def _round_levels(low: float, high: float) -> Floats:
    rough = max(high - low, 0.01) / 4
    step = min(step for step in np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough)) if step >= rough)
    first = np.floor(low / step)
    levels: Floats = np.arange(first, max(np.ceil(high / step), first + 1) + 1) * step
    return levels


def _path(x: Floats, y: Floats) -> str:
    """The pen lifts over unknown values."""
    known = np.isfinite(y)
    pens = np.where(np.append(False, known[:-1]), "L", "M")
    return "".join(f"{pen}{a:.1f} {b:.1f}" for pen, a, b in zip(pens[known], x[known], y[known], strict=True))
