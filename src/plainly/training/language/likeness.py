"""Compares lexicons: which sources are mislabelled, and which language is a label's next of kin."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from plainly.engine.arrays import F64
from plainly.language.model import Backoff
from plainly.training.language.lexicon import Counted, UnigramModel, mixed

TYPICAL_WORDS = 30_000  # in a lexicon
_COMPARED_WORDS, _KNOWN_WORDS = 3000, 50_000
#: A source is dropped if it is this like another label, and this many times more than its own.
_SAME_LANGUAGE, _STRANGER = 0.5, 1.5
_RELATED, _MOST_RELATIVES = 0.25, 4
_FEWEST_TO_JUDGE = 1000  # words, in the label's other sources


def likeness(left: Sequence[UnigramModel], right: Sequence[UnigramModel]) -> F64:
    """The Bhattacharyya coefficient of the common words of each pair, from 0 to 1."""
    tops = [lexicon.top(_COMPARED_WORDS) for lexicon in (*left, *right)]
    _, columns = np.unique(np.concatenate([top.words.codes for top in tops]), return_inverse=True)
    roots = np.concatenate([np.sqrt(top.probabilities / top.probabilities.sum()) for top in tops])
    starts = np.cumsum([0, *(len(top.probabilities) for top in tops)])
    matrix: Any = sparse.csr_array((roots, columns, starts))
    return np.asarray((matrix[: len(left)] @ matrix[len(left) :].T).toarray())


def mislabelled(counted: Mapping[str, Mapping[str, Counted]]) -> dict[tuple[str, str], str]:
    """The (label, source) pairs that are far more like another label, and that label.

    A source is judged only by other sources: one that is translated into many languages
    resembles itself in all of them.
    """
    short = {
        label: {name: part._replace(lexicon=part.lexicon.top(5000)) for name, part in parts.items()}
        for label, parts in counted.items()
    }
    found = {}
    for name in sorted({name for parts in short.values() for name in parts}):
        judges = {
            label: mixed(others)
            for label, parts in short.items()
            if (others := [part for other, part in parts.items() if other != name])
        }
        labels = list(judges)
        judged = [
            label
            for label in labels
            if name in short[label] and len(judges[label].probabilities) >= _FEWEST_TO_JUDGE
        ]
        scores = likeness([short[label][name].lexicon for label in judged], list(judges.values()))
        for label, row in zip(judged, scores, strict=True):
            if row.max() > max(_SAME_LANGUAGE, _STRANGER * row[labels.index(label)]):
                found[label, name] = labels[row.argmax()]
    return found


def heirs_of(lexicons: Sequence[UnigramModel]) -> Backoff:
    """Ties each label to its closest relatives. `lexicons` starts at label 1.

    Until they are tuned, a tie's cost is the log of how few of the heir's words the relative
    lists, and its ceiling the log of how short the heir's list is. Both are 0 for a typical tie.
    """
    scores = likeness(lexicons, lexicons)
    np.fill_diagonal(scores, 0)
    sizes = np.array([len(lexicon.probabilities) for lexicon in lexicons])
    scores *= sizes[None, :] > sizes[:, None] / 2  # a much shorter list has little to add
    ties = sorted(
        (int(relative), heir)
        for heir, row in enumerate(scores)
        for relative in np.argsort(-row, kind="stable")[:_MOST_RELATIVES]
        if row[relative] >= _RELATED
    )
    relatives, heirs = np.array(ties, np.int64).reshape(-1, 2).T
    common = [lexicon.top(_COMPARED_WORDS).words.codes for lexicon in lexicons]
    known = {one: lexicons[one].top(_KNOWN_WORDS).words.codes for one in set(relatives.tolist())}
    shared = np.array([np.isin(common[heir], known[relative]).mean() for relative, heir in ties])
    costs, ceilings = np.log(0.5 / (shared + 0.01)), np.log(TYPICAL_WORDS / sizes[heirs])
    return Backoff(
        np.searchsorted(relatives + 1, np.arange(len(lexicons) + 2)).astype(np.int32),
        (heirs + 1).astype(np.int32),
        costs.astype(np.float32),
        ceilings.astype(np.float32),
    )
