"""Counts the languages of a corpus's words, and the texts that mix them."""

from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow.compute as pc

from plainly.analysis.doc import Doc
from plainly.analysis.drawing import draw
from plainly.analysis.views import Views
from plainly.corpus.privacy import HiddenByRow, masked_doc
from plainly.corpus.statistics import count_names
from plainly.tagging.model import NOT_LANGUAGES
from plainly.tokens.kinds import WORD

#: In a large corpus, the doubtful labels of odd words would outnumber real mixing.
_SURE = 0.9
_ESCAPE = r"&#?\w+;|\\[ux]"
_LONGEST_EXAMPLE_BYTES, _EXAMPLE_WORDS = 200, 4


class Mixing:
    def __init__(self, analyzed: Views | None = None, hidden: HiddenByRow | None = None) -> None:
        #: Words by their label, which may be `name`.
        self.words: Counter[str] = Counter()
        #: Texts by their two main languages, in alphabetical order.
        self.pairs: Counter[tuple[str, ...]] = Counter()
        #: For each pair, a short text, drawn, after its words in its second language (up to four).
        self.examples: dict[tuple[str, ...], tuple[int, str]] = {}
        if analyzed is not None:
            self._count(analyzed, hidden or {})

    def add(self, later: "Mixing") -> None:
        self.words += later.words
        self.pairs += later.pairs
        for pair, example in later.examples.items():
            if example[0] > self.examples.get(pair, (0, ""))[0]:
                self.examples[pair] = example

    def _count(self, analyzed: Views, hidden: HiddenByRow) -> None:
        columns: Any = analyzed.columns
        tokens, sizes = columns["tokens"].items.columns, np.diff(columns["text"].offsets)
        names, labels = tokens["lang"]
        is_word = tokens["kind"].chosen == WORD
        self.words = count_names(names, labels[is_word])
        has_language = is_word & np.array([name not in NOT_LANGUAGES for name in names])[labels]
        has_language &= tokens["confidence"].values >= _SURE
        text_of = np.repeat(np.arange(len(sizes)), np.diff(columns["tokens"].firsts))
        keys, counts = np.unique((text_of * len(names) + labels)[has_language], return_counts=True)
        texts, labels = np.divmod(keys, len(names))
        is_mixed = np.bincount(texts)[texts] > 1
        rows = sorted(np.column_stack((texts, -counts, labels))[is_mixed].tolist())
        # An escape may hide an address from the scanner, though not from a reader.
        has_escapes = pc.match_substring_regex(columns["text"].to_arrow(), _ESCAPE).to_pylist()
        best: dict[tuple[str, ...], tuple[int, int]] = {}
        for text, own in groupby(rows, key=lambda row: row[0]):
            (_, _, main), (_, minus_words, second), *_ = own
            pair = tuple(sorted((names[main], names[second])))
            self.pairs[pair] += 1
            words = min(-minus_words, _EXAMPLE_WORDS)
            is_fit = sizes[text] <= _LONGEST_EXAMPLE_BYTES and not has_escapes[text]
            if is_fit and words > best.get(pair, (0, 0))[0]:
                best[pair] = words, text
        for pair, (words, text) in best.items():
            doc: Doc = analyzed.rows(text, text + 1).to_list()[0]
            shown = masked_doc(doc, hidden[text]) if text in hidden else doc
            self.examples[pair] = words, draw(shown)
