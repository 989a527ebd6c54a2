"""Chooses each token's best option, and writes it in the token's casing."""

import math
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.unicode import code_point, width
from plainly.normalization import features as f
from plainly.normalization.alphabet import (
    APOSTROPHE,
    LAST_POINT,
    LONGEST,
    LOWER_CASE,
    MIXED_CASE,
    ROW,
    TITLE_CASE,
    UPPER_CASE,
    Alphabet,
    decode,
    is_digit,
)
from plainly.normalization.contexts import Options
from plainly.normalization.forest import Forest, log_odds
from plainly.normalization.norms import MERGED, REPLACED, Norms
from plainly.normalization.repair_kinds import SLIP, SPACING, TEXTING

#: In bytes of UTF-8.
LONGEST_REPLACEMENT = 3 * LONGEST
_SHOUTING = 50  # percent of the other words
#: A wrong repair of a wrong word does less harm than a change to a good one, so rivals count less
#: against the best option than the word's staying does. That changes a chance by a limited factor.
_RIVAL_WEIGHT, _MOST_GAIN = 0.4, 2.0
#: Good text is punctuated and has this many other words, each under this percent chance of noise.
_GOOD_TEXT_WORDS, _NOISY = 6, 50
#: The trees stop at these log odds, either way: a chance of 99%, or of 1%.
SURE = 4.6


class Written(NamedTuple):
    """The tokens as their author wrote them."""

    data: U8
    starts: I32
    ends: I32
    span: int  # the tokens that each option replaces
    kept: I32  # scratch


def letter_scratch(_room: int) -> I32:
    return np.zeros(ROW, np.int32)


@kernel
def _is_slip_in_good_text(row: U8, has_case: bool) -> bool:
    is_sentence = row[f.IS_PUNCTUATED] > has_case and row[f.TEXT_WORDS] >= _GOOD_TEXT_WORDS
    is_good = is_sentence and row[f.TEXT_NOISIEST] < _NOISY
    return bool(is_good and row[f.WORD_FEATURES + f.KINDS] & (SLIP | SPACING))


@kernel
def rank(shared: Forest, own: Forest, slip_margin: float, has_case: bool, options: Options) -> None:
    """Add the trees to the options' log odds, and take off the margin."""
    for option in range(len(options.tokens)):
        row = options.features[option]
        total = log_odds(shared, row, options.log_odds[option] + 0.0, SURE)
        total = log_odds(own, row, total, SURE)
        options.log_odds[option] = total - slip_margin * _is_slip_in_good_text(row, has_case)


@kernel
def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@kernel
def _casing(row: U8, starts_with_digit: bool) -> int:
    """A lone capital, a digit or mixed case says little, so those follow their sentence."""
    casing: int = row[f.CASING] + 0
    if casing <= UPPER_CASE and not (starts_with_digit and casing == TITLE_CASE):
        return casing
    if row[f.UPPER_SHARE] > _SHOUTING:
        return UPPER_CASE
    has_capital = row[f.LENGTH] > row[f.DIGITS] or row[f.IS_PUNCTUATED] > 0
    return TITLE_CASE if row[f.STARTS_SENTENCE] and has_capital else LOWER_CASE


@kernel
def _keep_letters(
    alphabet: Alphabet, data: U8, start: int, end: int, word: U8, row: U8, kept: I32
) -> None:
    """Note the author's own forms of the letters that stay: ’, ё, the capitals of McDonald."""
    candidate, length = row[f.WORD_FEATURES :], row[f.LENGTH] + 0
    longer = candidate[f.SIZE] - length
    keeps_case = row[f.CASING] == MIXED_CASE and candidate[f.LIKENESS] == f.SAME_LETTERS
    for at in range(len(kept)):
        kept[at] = 0
    for at in range(length if row[f.LONGEST_RUN] <= 3 else 0):
        point = code_point(data, start)
        code = alphabet.codes[point] if point <= LAST_POINT and start < end else 0
        if code == 0:  # the places of the encoded word are not those of the letters
            return
        start += width(data[start])
        place = at + longer if at >= length - candidate[f.SHARED_END] else at
        is_other_form = point != alphabet.points[code] and point != alphabet.capitals[code]
        # A texting form is spelled anew: the ё of сёдня is none of сегодня's.
        is_other_form &= code == APOSTROPHE or not candidate[f.KINDS] & TEXTING
        if place < candidate[f.SIZE] and word[place] == code and (keeps_case or is_other_form):
            kept[place] = point


@kernel
def _write(
    alphabet: Alphabet, written: Written, token: int, word: U8, row: U8, norms: Norms
) -> None:
    start, last, at = written.starts[token], token + written.span - 1, norms.used[0]
    casing, size = _casing(row, is_digit(written.data[start])), row[f.WORD_FEATURES + f.SIZE]
    _keep_letters(alphabet, written.data, start, written.ends[last], word, row, written.kept)
    end = norms.used[0] = decode(alphabet, word, size, casing, written.kept, norms.data, at)
    for place in range(token, last + 1):
        norms.reasons[place] = REPLACED if place == token else MERGED
        norms.starts[place], norms.ends[place] = at if place == token else end, end


@kernel
def write_best(
    alphabet: Alphabet,
    options: Options,
    spellings: U8Matrix,
    written: Written,
    doubts: F32,
    threshold: float,
    editable: U8,
    norms: Norms,
) -> None:
    """Write the best option for each token, if it is sure enough, and mark it not `editable`.

    `doubts` are by text, and taken off the log odds.
    """
    best, total = 0, 0.0
    for option in range(len(options.tokens)):
        token = options.tokens[option]
        best = option if options.log_odds[option] > options.log_odds[best] else best
        doubt = doubts[options.texts[option]]
        total += _chance(options.log_odds[option] - doubt)
        if option + 1 < len(options.tokens) and options.tokens[option + 1] == token:
            continue
        chance = _chance(options.log_odds[best] - doubt)
        confidence = chance / (chance + max(1 - total, 0.0) + _RIVAL_WEIGHT * (total - chance))
        confidence = min(confidence, _MOST_GAIN * chance, 1 - (1 - chance) / _MOST_GAIN)
        if confidence >= threshold and editable[token]:
            word = spellings[options.candidates[best]]
            _write(alphabet, written, token, word, options.features[best], norms)
            for place in range(token, token + written.span):
                norms.confidences[place], editable[place] = confidence, 0
        best, total = option + 1, 0.0
