"""A token's features, as rows of a table of weights. Training and tagging both take them here.

The first rows of the table are for templates, which combine binned facts. The rest are for words
and character n-grams, by feature hashing (Weinberger et al., 2009).
"""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, U8, I32Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.engine.texts import Texts
from plainly.engine.unicode import Unicode
from plainly.tagging.roles import ROLES, VACANT
from plainly.tagging.spelling import (
    CAPITALS,
    EDGE,
    MARKS,
    MAX_LETTERS,
    NAME_CLASSES,
    NUMERAL,
    SHAPES,
    SMALL,
    STOP,
    TITLE,
    hash_letters,
    read_letters,
)
from plainly.tagging.words import (
    CODE,
    COSTS,
    ENDING,
    LENGTH,
    NAME_CLASS,
    RARITY,
    SHAPE,
    SPREAD,
    UNITS,
)

_TEMPLATE_ROWS = 1 << 11
CONTEXT_FEATURES, TEMPLATES = 33, 27
FIRST_HASHED_ROW = TEMPLATES * _TEMPLATE_ROWS
TABLE_ROWS = 1 << 18
MOST_WORD_FEATURES = 2 * MAX_LETTERS + 4

_WINDOW = 3
#: A word's leaning is the role that suits it best and by how much; 0 stands for no word.
_LEADS = 5
_LEANINGS = 1 + ROLES * _LEADS
_MOST_EVIDENCE = 6 * UNITS
_ROOTS = np.sqrt(np.arange(256)).astype(np.uint8)


class TextSummary(NamedTuple):
    """What a text's tokens need to know about each other."""

    leanings: I32  # of its words, with `_WINDOW` zeros on both sides
    places: I32  # by token: the words before it
    evidence: I32  # by role: the words' summed leads; then the text's style of capitals


def empty_summary(tokens: int) -> TextSummary:
    leanings, places = np.empty((2, tokens + 2 * _WINDOW + 1), np.int32)
    return TextSummary(leanings, places, np.empty(ROLES + 1, np.int32))


@inline_kernel
def _hashed(code: int) -> int:
    return FIRST_HASHED_ROW + (((code & 0xFFFFFFFF) * (TABLE_ROWS - FIRST_HASHED_ROW)) >> 32)


@inline_kernel
def _bin(value: int, unit: float, bins: int) -> int:
    """Which of `bins` ranges holds `value`. They start at 0, 1, 4, 9 ... units."""
    return int(_ROOTS[min(max(value, 0) * int(1024 / unit + 1) >> 10, bins * bins - 1)])


@inline_kernel
def _lead(facts: I32, role: int) -> int:
    """How much cheaper the word is in `role` than in the best other one."""
    others = min(facts[COSTS + (role + 1) % ROLES], facts[COSTS + (role + 2) % ROLES])
    return int(others - facts[COSTS + role])


@kernel
def word_features(unicode: Unicode, words: Texts, word: int, letters: I32, rows: I32) -> int:
    """Write the rows of a word, its affixes and its inner n-grams. Return their number."""
    if words.offsets[word] == words.offsets[word + 1]:
        return 0
    length, _ = read_letters(
        unicode, words.data, words.offsets[word], words.offsets[word + 1], letters
    )
    rows[0], count = _hashed(hash_letters(letters, 0, length)), 1
    for start in range(length - 1):
        code = 0
        for end in range(start + 1, min(start + 5, length) + 1):
            code, size = mix(code + 1, letters[end - 1]), end - start
            if size == 3 or size == 4 or (size > 1 and (start == 0 or end == length)):
                rows[count] = _hashed(code)
                count += 1
    return count


@kernel
def summarize_text(facts: I32Matrix, out: TextSummary) -> None:
    out.evidence[:] = 0
    out.leanings[:_WINDOW] = 0
    words = small = titled = capitals = 0
    for token in range(len(facts)):
        out.places[token], shape = words, facts[token, SHAPE]
        if shape >= NUMERAL:
            continue
        leader = 0
        for role in range(ROLES):
            leader = role if facts[token, COSTS + role] <= facts[token, COSTS + leader] else leader
        lead = _lead(facts[token], leader)
        out.leanings[_WINDOW + words] = 1 + leader * _LEADS + _bin(lead, 0.6 * UNITS, _LEADS)
        out.evidence[leader] += min(lead, _MOST_EVIDENCE)
        words += 1
        small += shape == SMALL
        titled += shape == TITLE
        capitals += shape == CAPITALS
    out.leanings[_WINDOW + words : 2 * _WINDOW + words + 1] = 0
    style = 3 if capitals > max(small, 1) else 2 if titled > max(small, 2) else int(small < words)
    out.evidence[ROLES] = style


@inline_kernel
def _neighbour(facts: I32Matrix, token: int) -> tuple[int, int, int, int]:
    if not 0 <= token < len(facts):
        return EDGE, 0, 0, 0
    row = facts[token]
    return row[SHAPE] + 0, (row[NAME_CLASS] + 1) // 2, row[CODE] + 0, row[ENDING] + 0


@inline_kernel
def context_features(
    facts: I32Matrix, token: int, roles: I32, capital_nouns: U8, summary: TextSummary, rows: I32
) -> None:
    """Write the `CONTEXT_FEATURES` rows of one token of a text."""
    own = facts[token]
    shape, name, is_word = own[SHAPE] + 0, own[NAME_CLASS] + 0, own[SHAPE] < NUMERAL
    shape_before, name_before, before, ending_before = _neighbour(facts, token - 1)
    shape_after, name_after, after, ending_after = _neighbour(facts, token + 1)
    near, at = summary.leanings, summary.places[token] + _WINDOW
    leaning, left, right = near[at] * is_word, near[at - 1], near[at + is_word]
    leader, length = max(leaning - 1, 0) // _LEADS, _bin(own[LENGTH] - 3, 0.6, 5)

    for role in range(ROLES):
        lead = _lead(own, role)
        support = summary.evidence[role] - min(max(lead, 0), _MOST_EVIDENCE)
        support = _bin(support, 1.0 * UNITS, 7) + 1 if roles[role] != VACANT else 0
        size = _bin(abs(lead), 0.15 * UNITS, 14)
        rows[3 * role] = (2 * (size // 2) + (lead < 0)) * 5 + length + 1 if is_word else 0
        rows[3 * role + 1] = (2 * size + (lead < 0) + 1) * is_word
        rows[3 * role + 2] = support * _LEANINGS + leaning
    rows[9] = (left * _LEANINGS + right) * (ROLES + 1) + (leader + 1) * is_word
    rows[10] = left * _LEANINGS + leaning
    rows[11] = right * _LEANINGS + leaning
    rows[12] = near[at - 2] * _LEANINGS + near[at - 3]
    rows[13] = near[at + is_word + 1] * _LEANINGS + near[at + is_word + 2]

    cheapest = own[COSTS + leader] * is_word
    foreign, rarity = _bin(cheapest, 0.4 * UNITS, 6), min((own[RARITY] + cheapest) // 16, 15)
    opens = shape_before >= STOP
    case = (shape * 2 + opens) * 4 + summary.evidence[ROLES]
    nouns = capital_nouns[roles[leader]] + 0
    kinship = (name + 1) // 2
    rows[14] = case * NAME_CLASSES + name
    rows[15] = case * 16 + rarity
    rows[16] = (shape * 6 + foreign) * 8 + _bin(own[SPREAD], 1.0, 8)
    rows[17] = ((nouns * SHAPES + shape) * 2 + opens) * NAME_CLASSES + name
    rows[18] = (name * 16 + rarity) * 2 + (shape == SMALL)
    rows[19] = (name * _LEANINGS + leaning) * 2 + (shape == SMALL)
    rows[20] = (shape * 5 + length) * NAME_CLASSES + name
    rows[21] = (shape_before * SHAPES + shape_after) * (MARKS + 1) + min(shape, MARKS)
    rows[22] = ((name_before * 9 + kinship) * 5 + min(shape_before, 4)) * 5 + min(shape, 4)
    rows[23] = ((name_after * 9 + kinship) * 5 + min(shape_after, 4)) * 5 + min(shape, 4)
    rows[24] = (name * 6 + foreign) * 8 + _bin(own[SPREAD], 1.0, 8)
    rows[25] = ((nouns * 16 + rarity) * ROLES + leader) * SHAPES + shape
    rows[26] = shape
    for template in range(TEMPLATES):
        rows[template] += template * _TEMPLATE_ROWS

    rows[27] = _hashed(mix(1 << 40, before))
    rows[28] = _hashed(mix(2 << 40, after))
    rows[29] = _hashed(mix(3 << 40, ending_before))
    rows[30] = _hashed(mix(4 << 40, ending_after))
    rows[31] = _hashed(mix(mix(5 << 40, before), own[CODE]))
    rows[32] = _hashed(mix(mix(6 << 40, after), own[CODE]))
