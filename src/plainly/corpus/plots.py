"""The plots of the two laws, as SVG for a page whose style sheet colours them."""

from collections.abc import Callable
from math import ceil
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
    """Leather has linear scales only, so it is given logarithms."""
    line_x = np.geomspace(1, x[-1], _DOTS)
    line = np.log10([line_x, np.maximum(fit(line_x), np.finfo(float).tiny)]).T
    dots, line = np.log10([x, y]).T, line[line[:, 1] >= 0]
    right, top = (np.vstack((dots, line)).max(axis=0) + 0.15).tolist()
    chart = leather.Chart()
    chart.add_x_scale(0.0, right)
    chart.add_y_scale(0.0, top)
    chart.add_x_axis(list(range(int(right) + 1)), _power_of_ten, across)
    chart.add_y_axis(list(range(int(top) + 1)), _power_of_ten, up)
    chart.add_dots(dots.tolist(), name="your texts", fill_color="var(--accent)", radius=3)
    chart.add_line(line.tolist(), name="fit", stroke_color="var(--fit)")
    picture = Element("svg", viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img")
    picture.set("aria-label", f"{up} against {across}, on logarithmic axes")
    picture.append(chart.to_svg_group(_WIDTH, _HEIGHT))
    return tostring(picture, encoding="unicode")


def _power_of_ten(power: int, *_: int) -> str:
    return f"{10 ** (power % 3)}{_SUFFIXES[power // 3]}"
