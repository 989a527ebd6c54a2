"""Fits a linear model that chooses one of several candidates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from plainly.engine.arrays import F64


def fit_choices(
    features: Any,
    groups: NDArray[Any],
    right: NDArray[Any],
    penalty: float,
    importance: F64 | None = None,
) -> F64:
    """Weights that give the right rows of each run of equal `groups` the most probability.

    `importance` has for each row what its group counts for.
    """
    group = np.cumsum(np.diff(groups, prepend=groups[0]) != 0)
    usable = (np.bincount(group, right) > 0)[group]
    features, right = features[usable], right[usable]
    group = np.unique(group[usable], return_inverse=True)[1]
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    counts = np.ones(len(starts)) if importance is None else importance[usable][starts]

    def loss(weights: F64) -> tuple[float, F64]:
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[group]) + 1e-30
        total, wanted = np.bincount(group, odds), np.bincount(group, odds * right)
        slopes = odds * ((counts / total)[group] - right * (counts / wanted)[group])
        value = counts @ np.log(total / wanted) + penalty * weights @ weights / 2
        return float(value), features.T @ slopes + penalty * weights

    start = np.zeros(features.shape[1])
    options = {"maxiter": 80 if importance is None else 250}  # mixed examples converge slowly
    found: F64 = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return found
