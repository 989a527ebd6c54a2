"""The top terms of each language, and the terms that set each group of texts apart.

Groups are compared by the z-score of the log-odds ratio with an informative Dirichlet prior
(Monroe, Colaresi and Quinn 2008, "Fightin' Words").
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plainly.corpus.tally import counted_rows
from plainly.engine.texts import from_strings, numbers_to_arrow
from plainly.forms.columns import are_stop_words
from plainly.forms.words import Words
from plainly.tokens.kinds import HASHTAG, WORD

#: The prior weighs as much as this many terms, spread as in the whole corpus.
_PRIOR_TERMS = 500
#: Two standard errors, and a count that one or two odd texts cannot reach.
_LEAST_SCORE, _LEAST_TEXTS = 1.96, 3


class GroupTerm(NamedTuple):
    word: str
    #: The texts of the group that have it.
    texts: int
    score: float


def terms_of(standard: Words) -> Any:
    """A table of each `text` of a chunk, by its row, with each distinct `word` of it.

    A term is a word or hashtag in its standard form and in lower case, but no stop word.
    """
    is_term = np.isin(standard.kinds, (WORD, HASHTAG))
    is_term &= ~are_stop_words(standard, keep_negations=False)
    places = np.flatnonzero(is_term)
    texts = standard.firsts.searchsorted(places, "right") - 1
    # Lower case keeps ß and the final sigma, which case folding would not.
    words = pc.utf8_lower(standard.spellings.to_arrow().take(numbers_to_arrow(places)))
    table = pa.Table.from_arrays([numbers_to_arrow(texts), words], ["text", "word"])
    is_word = pc.match_substring_regex(words, r"..|\p{Han}|\p{Hangul}")  # not a lone letter
    return table.filter(is_word).group_by(["text", "word"], use_threads=False).aggregate([])


def count_terms(terms: Any, labels: Any) -> Any:
    """`labels` has one for each text; a text with a null is left out."""
    table = pa.Table.from_arrays([labels.take(terms["text"]), terms["word"]], ["label", "word"])
    table = table.drop_null()
    return counted_rows({"label": table["label"], "word": table["word"]})


def commonest(counts: Any) -> Any:
    """A table of `language`, `word` and `texts`, from the tally of `count_terms`."""
    table = counts.select(["label", "word", "count"]).rename_columns(["language", "word", "texts"])
    return table.sort_by([("texts", "descending"), ("word", "ascending")])


def distinctive(counts: Any) -> Any:
    """A table of `group`, `word`, `texts` and `score`: each group against all the others."""
    own = counts["count"].to_numpy().astype(float)
    of_word, of_group, total = _sums(counts["word"], own), _sums(counts["label"], own), own.sum()
    prior = _PRIOR_TERMS * of_word / max(total, 1)
    inside, outside = own + prior, of_word - own + prior
    with np.errstate(divide="ignore", invalid="ignore"):  # a corpus of one term has no odds
        odds_inside = inside / (of_group + _PRIOR_TERMS - inside)
        odds_outside = outside / (total - of_group + _PRIOR_TERMS - outside)
        scores = np.log(odds_inside / odds_outside) / np.sqrt(1 / inside + 1 / outside)
    table = counts.select(["label", "word", "count"]).rename_columns(["group", "word", "texts"])
    table = table.append_column("score", numbers_to_arrow(scores.round(2)))
    kept = np.flatnonzero((scores >= _LEAST_SCORE) & (own >= _LEAST_TEXTS))
    return table.take(numbers_to_arrow(kept)).sort_by(
        [("score", "descending"), ("word", "ascending")]
    )


def tops(table: Any, labels: list[str], limit: int | None) -> Iterator[tuple[str, list[Any]]]:
    """Each label with its first rows in a table whose first column has the labels."""
    places = pc.index_in(table.column(0), from_strings(labels).to_arrow()).to_numpy()
    order = np.argsort(places, kind="stable")
    bounds = np.searchsorted(places[order], np.arange(len(labels) + 1))
    for label, start, stop in zip(labels, bounds, bounds[1:], strict=False):
        rows = table.take(numbers_to_arrow(order[start:stop][:limit]))
        yield label, list(zip(*(it.to_pylist() for it in rows.columns[1:]), strict=True))


def _sums(keys: Any, counts: Any) -> Any:
    """For each row, the sum over the rows with its key."""
    ids = pc.index_in(keys, keys.unique()).to_numpy()
    return np.bincount(ids, counts)[ids]
