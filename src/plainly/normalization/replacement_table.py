"""Known replacements and rewrite rules, as a model file holds them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, U8Matrix
from plainly.engine.word_table import words_of
from plainly.normalization.lexicon import EVIDENCE_COLUMNS, FORM_COLUMNS
from plainly.normalization.packed_words import PackedWords, pack_words, unpacked

MOST_REPLACEMENTS = 8
#: By form, its columns of `Replacements.forms_seen`.
FormRows = dict[str, list[int]]
#: By form and replacement, the columns of `Replacements.evidence`.
EvidenceRows = dict[str, dict[str, list[int]]]


class StoredReplacements(NamedTuple):
    """Matrices have a row for each column of the loaded ones, since those deflate better."""

    forms: PackedWords
    forms_seen: U8Matrix
    counts: U8  # of each form's replacements
    targets: I32
    evidence: U8Matrix


class StoredRules(NamedTuple):
    patterns: PackedWords
    counts: U8
    results: I32
    chances: U8


def store_replacements(
    seen: Mapping[str, Sequence[int]], evidence: Mapping[str, Mapping[str, Sequence[int]]]
) -> StoredReplacements:
    """Each form keeps its first few replacements."""
    targets = {form: list(own)[:MOST_REPLACEMENTS] for form, own in evidence.items()}
    forms = sorted({*seen, *targets}.union(*targets.values()) - {""})
    id_of = {form: at for at, form in enumerate(forms)}
    pairs = [(form, target) for form in forms for target in targets.get(form, ())]
    return StoredReplacements(
        pack_words(forms),
        _transposed([seen.get(form, [0] * FORM_COLUMNS) for form in forms], FORM_COLUMNS),
        np.array([len(targets.get(form, ())) for form in forms], np.uint8),
        np.array([id_of[target] for _, target in pairs], np.int32),
        _transposed([evidence[form][target] for form, target in pairs], EVIDENCE_COLUMNS),
    )


def _transposed(rows: Sequence[Sequence[int]], columns: int) -> U8Matrix:
    return np.ascontiguousarray(np.array(rows, np.uint8).reshape(-1, columns).T)


def as_rows(stored: StoredReplacements) -> tuple[FormRows, EvidenceRows]:
    forms, evidence = words_of(unpacked(stored.forms)), EvidenceRows()
    owners = np.repeat(np.arange(len(forms)), stored.counts).tolist()
    for owner, target, row in zip(
        owners, stored.targets.tolist(), stored.evidence.T.tolist(), strict=True
    ):
        evidence.setdefault(forms[owner], {})[forms[target]] = row
    return dict(zip(forms, stored.forms_seen.T.tolist(), strict=True)), evidence


def overlaid(base: StoredReplacements, new: StoredReplacements) -> StoredReplacements:
    """What `new` has seen of a form takes the place of what `base` has."""
    (seen, evidence), (new_seen, new_evidence) = as_rows(base), as_rows(new)
    for form, row in new_seen.items():
        if any(row[:-1]) or form not in seen:
            seen[form], evidence[form] = row, new_evidence.get(form, {})
    return store_replacements(seen, evidence)


def store_rules(chances: dict[tuple[str, str], int], most_each: int = 4) -> StoredRules:
    """`chances` holds in percent how often a pattern is rewritten as a result."""
    by_pattern = defaultdict[str, list[str]](list)
    for pattern, result in sorted(chances, key=lambda rule: -chances[rule]):
        by_pattern[pattern] += [result][: most_each - len(by_pattern[pattern])]
    starts = {pattern[:size] for pattern in by_pattern for size in range(1, len(pattern) + 1)}
    patterns = sorted(starts.union(*by_pattern.values()))
    id_of = {pattern: at for at, pattern in enumerate(patterns)}
    rules = [(pattern, result) for pattern in patterns for result in by_pattern.get(pattern, ())]
    return StoredRules(
        pack_words(patterns),
        np.array([len(by_pattern.get(pattern, ())) for pattern in patterns], np.uint8),
        np.array([id_of[result] for _, result in rules], np.int32),
        np.array([min(chances[rule], 100) for rule in rules], np.uint8),
    )
