"""Fits Heaps' law and the Zipf-Mandelbrot law.

Both are least-squares fits of logarithms, at points spread evenly on a logarithmic axis. With a
point for every rank or position, the last decade would outweigh all the others.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]

_POINTS = 200
_FEWEST_WORDS, _FEWEST_RANKS = 100, 10
#: The share of a corpus before Heaps' law is fitted: at first nearly every word is new.
_OPENING = 0.001
#: Rarer words are ranked by chance as much as by their frequency.
_STEADY_COUNT = 10
_SMALL_CORPUS_RANKS = 100
_ZOOMS, _GRID = 4, 21


class Heaps(NamedTuple):
    """types = k * words ** beta"""

    k: float
    beta: float
    r_squared: float

    def types_at(self, words: Any) -> Any:
        return self.k * words**self.beta

    def __str__(self) -> str:
        return f"types = {self.k:.2f} × words^{self.beta:.3f}  (R² {self.r_squared:.3f})"


class ZipfMandelbrot(NamedTuple):
    """count = scale * (rank + beta) ** -alpha"""

    alpha: float
    beta: float
    scale: float
    r_squared: float
    #: The fit covers the ranks up to this one.
    last_rank: int

    def count_at(self, rank: Any) -> Any:
        return self.scale * (rank + self.beta) ** -self.alpha

    def __str__(self) -> str:
        shifted = f"rank {'-' if self.beta < 0 else '+'} {abs(self.beta):.2f}"
        return (
            f"count = {self.scale:,.0f} / ({shifted})^{self.alpha:.3f}  (R² {self.r_squared:.3f})"
        )


def log_spaced(first: int, last: int, points: int = _POINTS) -> Values:
    """Distinct whole numbers from `first` to `last`."""
    return np.unique(np.geomspace(first, last, points).round().astype(np.int64))


def fit_heaps(words: Values, types: Values) -> Heaps | None:
    """`types[i]` distinct words were among the first `words[i]`. None if they are too few."""
    if len(words) == 0 or words[-1] < _FEWEST_WORDS:
        return None
    fitted = words >= max(_OPENING * words[-1], _FEWEST_WORDS / 10)
    beta, log_k, r_squared = _line(np.log(words[fitted]), np.log(types[fitted]))
    return Heaps(float(np.exp(log_k)), beta, r_squared)


def fit_zipf_mandelbrot(counts: Values) -> ZipfMandelbrot | None:
    """`counts` descend. None if too few words recur."""
    steady, recurring = (int(np.count_nonzero(counts >= least)) for least in (_STEADY_COUNT, 2))
    last = max(steady, min(recurring, _SMALL_CORPUS_RANKS))
    if last < _FEWEST_RANKS:
        return None
    ranks = log_spaced(1, last)
    log_counts = np.log(counts[ranks - 1])
    # For each beta the rest is a straight line, so only log(1 + beta) is searched for.
    low, high = np.log(0.1), np.log(last)
    for _ in range(_ZOOMS):
        grid = np.linspace(low, high, _GRID)
        lines = [_line(np.log(ranks + beta), log_counts) for beta in np.expm1(grid)]
        best = int(np.argmax([r_squared for _, _, r_squared in lines]))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, _GRID - 1)]
    slope, log_scale, r_squared = lines[best]
    beta = float(np.expm1(grid[best])) if slope else 0.0
    return ZipfMandelbrot(abs(slope), beta, float(np.exp(log_scale)), r_squared, last)


def _line(x: Values, y: Values) -> tuple[float, float, float]:
    """The slope, the intercept, and the share of the variance that they explain."""
    if y.min() == y.max():
        return 0.0, float(y[0]), 1.0
    slope, intercept = np.polyfit(x, y, 1)
    return float(slope), float(intercept), float(np.corrcoef(x, y)[0, 1] ** 2)
