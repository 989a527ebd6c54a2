"""Fits a linear model that chooses one of several candidates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from plainly.engine.arrays import F64


def fit_choices(features: Any, groups: NDArray[Any], right: NDArray[Any], penalty: float) -> F64:
    """Weights that give the right rows of each run of equal `groups` the most probability."""
    group = np.cumsum(np.diff(groups, prepend=groups[0]) != 0)
    usable = (np.bincount(group, right) > 0)[group]
    features, right = features[usable], right[usable]
    group = np.unique(group[usable], return_inverse=True)[1]
    starts = np.flatnonzero(np.diff(group, prepend=-1))

    def loss(weights: F64) -> tuple[float, F64]:
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[group]) + 1e-30
        total, wanted = np.bincount(group, odds), np.bincount(group, odds * right)
        slopes = odds / total[group] - odds * right / wanted[group]
        value = np.log(total / wanted).sum() + penalty * weights @ weights / 2
        return value, features.T @ slopes + penalty * weights

    start = np.zeros(features.shape[1])
    found: F64 = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    return found
