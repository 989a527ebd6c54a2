"""The plots of the two laws, as SVG for a page whose style sheet colours them."""

from collections.abc import Callable
from math import ceil, log10
from typing import Any
from xml.etree.ElementTree import Element, tostring

import leather
import numpy as np

from plainly.corpus.laws import Values, log_spaced
from plainly.corpus.statistics import Stats

_WIDTH, _HEIGHT = 460, 340
_DOTS = 70
_SUFFIXES = ("", "k", "M", "G", "T")


def zipf_plot(stats: Stats) -> str:
    """Empty if the corpus is too small for a fit, like `heaps_plot`."""
    if stats.zipf is None:
        return ""
    ranks = log_spaced(1, stats.types, _DOTS)
    counts = stats.frequencies["count"].to_numpy()[ranks - 1]
    return _log_log(ranks, counts, stats.zipf.count_at, "rank", "count")


def heaps_plot(stats: Stats) -> str:
    if stats.heaps is None:
        return ""
    words, types = np.array(stats.growth[:: -ceil(len(stats.growth) / _DOTS)][::-1]).T
    return _log_log(words, types, stats.heaps.types_at, "words read", "types")


def _log_log(x: Values, y: Values, fit: Callable[[Values], Any], across: str, up: str) -> str:
    line_x = np.geomspace(1, x[-1], _DOTS)
    dots, line = np.column_stack((x, y)), np.column_stack((line_x, fit(line_x)))
    line = line[line[:, 1] >= 1]
    right, top = np.vstack((dots, line)).max(axis=0).tolist()
    chart = leather.Chart()
    chart.set_x_scale(_Logarithmic(right))
    chart.set_y_scale(_Logarithmic(top))
    chart.add_x_axis(name=across)
    chart.add_y_axis(name=up)
    chart.add_dots(dots.tolist(), name="your texts", fill_color="var(--accent)")
    chart.add_line(line.tolist(), name="fit", stroke_color="var(--fit)")
    picture = Element("svg", viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img")
    picture.set("aria-label", f"{up} against {across}, on logarithmic axes")
    picture.append(chart.to_svg_group(_WIDTH, _HEIGHT))
    return tostring(picture, encoding="unicode")


class _Logarithmic:
    """A scale for Leather, from 1 to a little over `largest`."""

    def __init__(self, largest: float) -> None:
        self._decades = log10(largest) + 0.15

    def contains(self, value: float) -> bool:
        return 0 <= log10(value) <= self._decades

    def project(self, value: float, start: float, end: float) -> float:
        return round(start + (end - start) * log10(value) / self._decades, 1)

    def ticks(self) -> list[int]:
        return [10**power for power in range(int(self._decades) + 1)]

    def format_tick(self, _value: int, power: int, _count: int) -> str:
        return f"{10 ** (power % 3)}{_SUFFIXES[power // 3]}"
