"""Trains a word segmenter from texts that are cut into words, helped by word lists."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from os import PathLike
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I8, I32, I64, I32Matrix
from plainly.engine.model_file import save_model
from plainly.engine.texts import from_strings
from plainly.engine.unicode import UNSPACED, script_codes, unicode_tables
from plainly.engine.workspace import Workspace
from plainly.errors import InputError
from plainly.segmentation.lattice import empty_lattice, look_up, read_letters, types_row
from plainly.segmentation.model import (
    EMPTY_ROW,
    KIND,
    LETTERS,
    LONGEST_GRAM,
    OWN,
    ROW,
    SHARED,
    TYPES,
    VERSION,
    SegmenterTables,
)
from plainly.tokens.conventions import COMMON
from plainly.tokens.kinds import WORD
from plainly.tokens.tokenizer import tokenizer_for
from plainly.training.segmenter.dictionary import (
    WordEntry,
    WordList,
    build_trie,
    fold_lexicon,
    letter_table,
    letter_types,
    word_features,
)
from plainly.training.segmenter.learning import SegmentedRuns, learn

_FOLDS = 10
_EPOCHS, _ROUNDS = 12, 3
_COUNT_STEPS, _SHARE_STEPS = (1, 2, 3, 6, 20), (0.05, 0.2, 0.4, 0.6, 0.8, 0.95)
_USAGES = 8 * 64
# After the rows for three types come those for two and for one, which are folded into them.
_PAIR_ROWS = 1 + TYPES**3
_SINGLE_ROWS = _PAIR_ROWS + TYPES**2
_GRAM_ROWS = _SINGLE_ROWS + TYPES
_LEAST_SCRIPT_SHARE = 0.005
_NEGLIGIBLE = 2  # a row with no larger weight is dropped


class _UnspacedRun(NamedTuple):
    letters: str  # with a neighbour on each side
    lengths: list[int]  # per letter: of the word that starts there, or 0
    text: int


def train_segmenter(
    texts: Sequence[Sequence[str]],
    path: str | PathLike[str],
    language: str,
    *,
    lexicons: Sequence[WordList] = (),
    variants: Mapping[int, str] | None = None,
    repeats: Sequence[int] | None = None,
    longest: int = 24,
) -> None:
    """Train on `texts`, each a list of words (and spaces) that spells it, and write the model.

    `variants` maps characters to the form to read them as, `repeats` gives each text a weight,
    and no word will be longer than `longest` characters.
    """
    letters = letter_table(variants or {})
    empty = np.zeros((0, 0), np.int8)
    blank = SegmenterTables(
        letters,
        np.zeros(LETTERS, np.uint8),
        letters,
        empty.ravel(),
        np.zeros(0, np.int32),
        empty,
        empty,
    )
    runs = [run for run in _runs(texts, blank) if max(run.lengths) <= longest]
    if not runs:
        raise InputError("the corpus has no text in a script that is written without spaces")
    used = Counter(r.letters[at : at + n] for r in runs for at, n in enumerate(r.lengths) if n)
    lexicons = [fold_lexicon(lexicon, letters, longest) for lexicon in lexicons]
    own = fold_lexicon({word: WordEntry(count) for word, count in used.items()}, letters, longest)
    types = letter_types([*lexicons, own])
    words = sorted({*used, *(word for lexicon in lexicons for word in lexicon)})
    grams = _grams(runs)
    checks, slots = build_trie([*grams, *words])
    rows = np.zeros(len(checks), np.int32)
    rows[slots[: len(grams)]] = _GRAM_ROWS + np.arange(len(grams))
    described = word_features(words, lexicons)
    features = np.zeros((len(checks), described.shape[1]), np.int32)
    features[slots[len(grams) :]] = described
    lengths = np.zeros(len(checks), np.int64)
    lengths[slots[len(grams) :]] = list(map(len, words))

    layout = _WeightOffsets(ROW * (_GRAM_ROWS + len(grams)), longest, features, lengths)
    tables = blank._replace(types=types, checks=checks, rows=rows)
    examples, final_features = _examples(runs, tables, layout)
    visits = np.repeat(np.arange(len(runs)), [repeats[r.text] if repeats else 1 for r in runs])
    weights = learn(examples, layout.size, visits, _EPOCHS, _ROUNDS)
    facts = {"language": language, "scripts": _scripts(used)}
    save_model(path, KIND, VERSION, _export(tables, layout, weights, final_features), facts)


class _WeightOffsets:
    """Where each sort of weight starts in the one vector that is learned. Rows come first."""

    def __init__(self, row_weights: int, longest: int, features: I32Matrix, lengths: I64) -> None:
        self.longest, self.lengths = longest, lengths
        self.by_length = row_weights
        self.usages = self.by_length + TYPES * longest
        listed = self.usages + _USAGES
        self.features = np.where(features, features + np.int32(listed), np.int32(0))
        self.size = listed + int(features.max()) + 1

    def describe(self, slots: I32, as_word: I64, in_all: I64) -> I32Matrix:
        """The entries' features, with how often the corpus has each as a word, and at all."""
        count = np.digitize(np.where(as_word, as_word, in_all), _COUNT_STEPS)
        share = np.where(as_word, 1 + np.digitize(as_word / np.maximum(in_all, 1), _SHARE_STEPS), 0)
        usage = self.usages + 8 * count + share
        known = (as_word > 0) | self.features[slots].any(axis=1)
        by_length = usage + 64 * self.lengths[slots].clip(1, 7)
        columns = [self.features[slots], known * usage, known * by_length]
        return np.column_stack(columns).astype(np.int32)


def _runs(texts: Sequence[Sequence[str]], blank: SegmenterTables) -> Iterator[_UnspacedRun]:
    """The runs that the scanner leaves to a segmenter, read as it will read them."""
    column, lattice = from_strings(["".join(words) for words in texts]), empty_lattice()
    tokenizer = tokenizer_for(Workspace(), column)
    tokens, buffer = tokenizer.cut(column, COMMON), tokenizer.buffer
    for text, words in enumerate(texts):
        sizes = np.diff(from_strings(words).offsets).tolist()
        cuts = set(accumulate(sizes, initial=buffer.starts.item(text)))
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            start, end = tokens.starts.item(token), tokens.ends.item(token)
            while start < end and tokens.kinds[token] == WORD and buffer.classes[start] == UNSPACED:
                count = read_letters(blank, buffer.data, start, end, lattice)
                offsets, lengths = lattice.offsets[:count].tolist(), [0] * count
                inner = (at for at in range(2, count - 1) if offsets[at] in cuts)
                for first, following in pairwise([1, *inner, count - 1]):
                    lengths[first] = following - first
                yield _UnspacedRun(
                    "".join(map(chr, lattice.letters[:count].tolist())), lengths, text
                )
                start = offsets[-1]


def _grams(runs: Sequence[_UnspacedRun]) -> list[str]:
    counts = Counter(
        run.letters[at : at + size]
        for run in runs
        for size in range(1, LONGEST_GRAM + 1)
        for at in range(len(run.letters) - size + 1)
    )
    return [gram for gram, count in counts.items() if count >= max(len(gram) - 1, 1)]


def _examples(
    runs: Sequence[_UnspacedRun], tables: SegmenterTables, layout: _WeightOffsets
) -> tuple[SegmentedRuns, I32Matrix]:
    """The examples, and the features that each slot has once the whole corpus is counted."""
    lattice, parts = empty_lattice(), []
    for run in runs:
        count = len(run.letters)
        lattice.letters[:count] = list(map(ord, run.letters))
        lattice.types[: count + 2] = [*tables.types[lattice.letters[:count]], 0, 0]
        look_up(tables, layout.longest, count, lattice)
        triples = [types_row(lattice.types, at) for at in range(count)]
        parts.append(
            (np.array(triples), lattice.depths[:count].copy(), lattice.slots[:count].copy())
        )
    triple, depths, found = map(np.concatenate, zip(*parts, strict=True))
    is_found = np.arange(found.shape[1]) < depths[:, None]
    grams = (tables.rows[found] * is_found)[:, :LONGEST_GRAM]
    single = triple // TYPES**2
    rows = np.column_stack([1 + triple, _PAIR_ROWS + triple // TYPES, _SINGLE_ROWS + single, grams])

    firsts = np.cumsum([0, *(len(run.letters) for run in runs)])
    lengths = np.concatenate([run.lengths for run in runs]).astype(np.int32)
    letter, more = np.nonzero(is_found)
    slots, is_word, size = found[is_found], lengths[letter] == more + 1, len(tables.checks)
    as_word, in_all = (
        np.bincount(slots[is_word], minlength=size),
        np.bincount(slots, minlength=size),
    )
    # A run sees only the counts of other parts of the corpus, as a new text will.
    words = np.zeros((len(slots), layout.features.shape[1] + 2), np.int32)
    folds = np.repeat([run.text // 20 % _FOLDS for run in runs], np.diff(firsts))[letter]
    for fold in range(_FOLDS):
        inside = folds == fold
        own = slots[inside]
        words[inside] = layout.describe(
            own,
            (as_word - np.bincount(slots[inside & is_word], minlength=size))[own],
            (in_all - np.bincount(own, minlength=size))[own],
        )
    examples = SegmentedRuns(
        firsts,
        lengths,
        (ROW * rows).astype(np.int32),
        (layout.by_length + layout.longest * single).astype(np.int32),
        np.cumsum(np.append(0, depths)),
        words,
        layout.longest,
    )
    return examples, layout.describe(np.arange(size, dtype=np.int32), as_word, in_all)


def _export(
    tables: SegmenterTables, layout: _WeightOffsets, weights: F32, features: I32Matrix
) -> SegmenterTables:
    """Fold and round the weights to bytes."""
    rows, triple = weights[: layout.by_length].reshape(-1, ROW), np.arange(TYPES**3)
    by_types = rows[1 + triple] + rows[_PAIR_ROWS + triple // TYPES]
    by_types += rows[_SINGLE_ROWS + triple // TYPES**2]
    by_word = weights[features].sum(axis=1)
    by_length = weights[layout.by_length : layout.usages].reshape(TYPES, -1)
    scale = 127 / max(np.abs(by_word).max(), np.abs(by_length).max(), np.abs(rows).max(), 1)

    def rounded(values: F32) -> I8:
        return np.array(np.rint(values * scale).clip(-127, 127), np.int8)

    by_gram = rounded(rows[tables.rows])
    matters = np.abs(by_gram).max(axis=1) > _NEGLIGIBLE
    return tables._replace(
        word_weights=rounded(by_word),
        rows=(EMPTY_ROW + matters * np.cumsum(matters)).astype(np.int32),
        weights=np.vstack([rounded(by_types), np.zeros((1, ROW), np.int8), by_gram[matters]]),
        length_weights=rounded(by_length),
    )


def _scripts(used: Counter[str]) -> dict[str, int]:
    """The scripts of the corpus. Han is Chinese unless others stand beside it."""
    scripts, codes = unicode_tables().scripts, script_codes()
    counts = Counter(codes[scripts[ord(letter)]] for word in used.elements() for letter in word)
    found = {code for code, n in counts.items() if n >= _LEAST_SCRIPT_SHARE * counts.total()}
    return {code: SHARED if code == "Hani" and len(found) > 1 else OWN for code in sorted(found)}
