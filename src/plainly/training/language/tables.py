"""Merges the labels' own models into the tables that they share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.language.feature_table import FIRST_ROW, LEVELS, MAX_ROWS, FeatureTable
from plainly.language.model import FIRST_LABEL, ROWS_START, STOP_LABEL
from plainly.training.language.letter_model import LetterModel
from plainly.training.language.packing import pack, quantized

ENTRIES_PER_BUCKET = 8
ROW_STEP = 0.125
#: Added to a row's costs, which can be negative: the letter before has paid for backing off.
ROW_OFFSET = 12.0
_GRAM_LEVELS = 128  # finer weights gain nothing, and compress worse


class GramTables(NamedTuple):
    grams: FeatureTable
    rows: U8
    scripts: I32


def gram_tables(models: Sequence[LetterModel | None], scripts: I32) -> GramTables:
    """`models` has an item per label. An n-gram that many labels weigh becomes one dense row."""
    scripts = scripts.copy()
    sparse, dense, rows = [], [], [np.zeros(0, np.uint8)]
    for script in scripts:
        low, high = int(script[FIRST_LABEL]), int(script[STOP_LABEL])
        members = [model for model in models[low:high] if model]
        if not members:
            continue
        codes = np.concatenate([model.codes for model in members])
        weights = np.concatenate([model.weights for model in members])
        columns = np.repeat(np.arange(high - low), [len(model.codes) for model in members])
        grams, firsts, which, sizes = np.unique(codes, True, True, True)
        common = np.argsort(-sizes, kind="stable")[:MAX_ROWS]
        common = common[sizes[common] >= max((high - low) / 4, 6)]
        suffixes = np.concatenate([model.suffixes for model in members])[firsts[common]]
        needed = np.unique(suffixes)
        used = np.isin(grams, needed)[which]
        matrix = np.zeros((len(needed), high - low))
        matrix[np.searchsorted(needed, codes[used]), columns[used]] = weights[used]
        sums = np.array([model.per_letter for model in members]) + sum(
            matrix[np.searchsorted(needed, suffix)] for suffix in suffixes.T
        )
        script[ROWS_START] = sum(map(len, rows))
        steps = np.rint((ROW_OFFSET - sums) / ROW_STEP)
        rows.append(np.clip(steps, 0, 255).astype(np.uint8).reshape(-1))
        dense.append((grams[common], FIRST_ROW + np.arange(len(common))))
        rare = ~np.isin(which, common)
        sparse.append((codes[rare], low + columns[rare], weights[rare]))
    codes, labels, weights = map(np.concatenate, zip(*sparse, strict=True))
    row_codes, row_payloads = map(np.concatenate, zip(*dense, strict=True))
    table, levels = quantized(np.clip(weights, -6, 12), _GRAM_LEVELS)
    payloads = np.concatenate([labels * LEVELS + levels, row_payloads])
    packed = pack(np.concatenate([codes, row_codes]), payloads, table, ENTRIES_PER_BUCKET)
    return GramTables(packed, np.concatenate(rows), scripts)
