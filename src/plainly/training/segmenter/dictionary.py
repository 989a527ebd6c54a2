"""What a segmenter knows before it is trained: letters, their types, and words with features."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, U16, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.machine import mix
from plainly.engine.unicode import (
    CASELESS,
    DIGIT,
    MARK,
    SPACE,
    UNSPACED,
    unicode_tables,
)
from plainly.extras import needs_extra
from plainly.segmentation.lattice import GOES_ON, find_slot
from plainly.segmentation.model import LETTERS, TYPES

with needs_extra("train"):
    from sklearn.cluster import KMeans

_SPACE_TYPE, _DIGIT_TYPE, _LETTER_TYPE, _SIGN_TYPE, _FIRST_LEARNED_TYPE = range(5)
_TRIE_LOAD = 0.5
_COMMONEST_TAGS = 12


class WordEntry(NamedTuple):
    """A word of a word list: its count or frequency, and its part of speech if that is known."""

    frequency: float
    tag: str = ""


WordList = Mapping[str, WordEntry]


def letter_table(variants: Mapping[int, str]) -> U16:
    """Per code point, its letter. Of the characters around a run only the sort matters."""
    classes = unicode_tables().classes[:LETTERS]
    letters = np.arange(LETTERS, dtype=np.uint16)
    for point in range(LETTERS):
        plain = unicodedata.normalize("NFKC", chr(point)).translate(variants)
        if len(plain) == 1 and ord(plain) < LETTERS:
            letters[point] = ord(plain)
    for sort, letter in (
        (classes <= CASELESS, "a"),
        (classes == DIGIT, "0"),
        (classes == SPACE, " "),
    ):
        letters[sort] = ord(letter)
    letters[-1] = ord("\N{CJK UNIFIED IDEOGRAPH-3400}")  # letters past the table are rare Han
    return letters


def spell(word: str, letters: U16) -> str:
    return "".join([chr(letters.item(min(ord(character), LETTERS - 1))) for character in word])


def fold_lexicon(lexicon: WordList, letters: U16, longest: int) -> dict[str, WordEntry]:
    """The words that a run can hold, spelled in letters, with frequencies that add up to 1."""
    classes = unicode_tables().classes
    total = sum(entry.frequency for entry in lexicon.values())
    folded: dict[str, WordEntry] = {}
    for word, entry in sorted(lexicon.items(), key=lambda item: item[1]):
        if 0 < len(word) <= longest and all(classes.item(ord(c)) in (UNSPACED, MARK) for c in word):
            folded[spell(word, letters)] = WordEntry(entry.frequency / total, entry.tag)
    return folded


def letter_types(lexicons: Sequence[WordList]) -> U8:
    """Group the letters by script and by the places that they take in words."""
    classes, scripts = unicode_tables().classes[:LETTERS], unicode_tables().scripts[:LETTERS]
    tags = Counter(entry.tag for lexicon in lexicons for entry in lexicon.values())
    columns = {tag: 8 + n for n, (tag, _) in enumerate(tags.most_common(_COMMONEST_TAGS))}
    counts = np.zeros((LETTERS, 9 + _COMMONEST_TAGS))
    for lexicon in lexicons:
        for word, (frequency, tag) in lexicon.items():
            weight, size = (frequency * 1e7) ** 0.4, len(word)
            for at, letter in enumerate(word):
                place = 0 if size == 1 else (1 if at == 0 else 2 if at == size - 1 else 3)
                counts[ord(letter), place + 3 * (size > 2)] += weight
                counts[ord(letter), columns.get(tag, -1)] += weight
    own = np.flatnonzero((classes == UNSPACED) | (classes == MARK))
    totals = counts[own, :8].sum(axis=1, keepdims=True)
    sorts = np.unique(scripts[own] * 2 + (classes[own] == MARK), return_inverse=True)[1]
    profiles = np.hstack(
        [
            np.sqrt(counts[own] / (totals + 3)),
            np.log1p(totals) / 12,
            2 * np.eye(sorts.max() + 1)[sorts],
        ]
    )
    seen = totals[:, 0] > 0
    groups = min(TYPES - _FIRST_LEARNED_TYPE, len(np.unique(profiles[seen], axis=0)))
    means = KMeans(groups, n_init=3, random_state=0)
    means.fit(profiles[seen], sample_weight=np.sqrt(totals[seen, 0]))
    types = np.full(LETTERS, _SIGN_TYPE, np.uint8)
    types[[ord(" "), ord("0"), ord("a")]] = _SPACE_TYPE, _DIGIT_TYPE, _LETTER_TYPE
    types[own] = _FIRST_LEARNED_TYPE + means.predict(profiles)
    return types


def build_trie(entries: Sequence[str]) -> tuple[U16, I32]:
    """The checks of a trie of `entries` and their beginnings, and the slot of each entry."""
    nodes = len({entry[:size] for entry in entries for size in range(1, len(entry) + 1)})
    checks = np.zeros(int(nodes / _TRIE_LOAD) + 2, np.uint16)
    letters = np.frombuffer("".join(entries).encode("utf-32-le", "surrogatepass"), np.int32)
    slots = np.empty(len(entries), np.int32)
    _insert(checks, letters, np.cumsum([0, *map(len, entries)]), slots)
    return checks, slots


@kernel
def _insert(checks: U16, letters: I32, offsets: I64, slots: I32) -> None:
    for entry in range(len(slots)):
        code = 0
        for at in range(offsets[entry], offsets[entry + 1]):
            code = mix(code, letters[at] + 1)
            slot, check = find_slot(checks, code)
            checks[slot] |= check | (GOES_ON if at + 1 < offsets[entry + 1] else 0)
            slots[entry] = slot


def word_features(words: Sequence[str], lexicons: Sequence[WordList]) -> I32Matrix:
    """Per word, the numbers of what the word lists say about it. 0 is no feature."""
    logs: dict[str, float] = {}
    for lexicon in reversed(lexicons):
        logs |= {word: math.log(entry.frequency) for word, entry in lexicon.items()}
    numbers: dict[object, int] = {None: 0}
    rows = [
        [numbers.setdefault(name, len(numbers)) for name in _describe(word, lexicons, logs)]
        for word in words
    ]
    return np.array(rows, np.int32)


def _describe(
    word: str, lexicons: Sequence[WordList], logs: Mapping[str, float]
) -> Iterable[object]:
    if word not in logs:
        return [None] * (2 * len(lexicons) + 5)
    size = min(len(word), 8)
    names: list[object] = []
    for source, lexicon in enumerate(lexicons):
        entry = lexicon.get(word)
        names.append(("frequency", source, size, entry and round(math.log(entry.frequency))))
        names.append(("tag", source, size, entry and entry.tag))
    # Word lists hold phrases too. How well the halves explain a word tells the two apart.
    halves = [
        (logs[word[:cut]] + logs[word[cut:]], cut)
        for cut in range(1, len(word))
        if word[:cut] in logs and word[cut:] in logs
    ]
    parted, cut = max(halves, default=(logs[word], 0))
    ending, beginning = word[cut:] if cut else None, word[:cut]
    return [
        *names,
        ("cohesion", size, cut and round((logs[word] - parted) / 1.5)),
        ("cut", size, min(cut, 8), len(halves) > 1),
        ("ending", min(size, 3), ending),
        ("beginning", min(size, 3), beginning),
        ("known",),
    ]
