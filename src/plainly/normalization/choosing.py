"""Chooses each token's best option, and writes it in the token's casing."""

import math

from plainly.engine.arrays import F32, U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.normalization import features as f
from plainly.normalization.alphabet import (
    LONGEST,
    LOWER_CASE,
    TITLE_CASE,
    UPPER_CASE,
    Alphabet,
    decode,
    is_digit,
)
from plainly.normalization.contexts import Options
from plainly.normalization.norms import MERGED, REPLACED, Norms
from plainly.normalization.repair_kinds import REAL_WORD, SLIP

#: In bytes of UTF-8.
LONGEST_REPLACEMENT = 3 * LONGEST
_SHOUTING = 50  # percent of the other words
#: A wrong repair of a wrong word does less harm than a change to a good one, so rivals count less
#: against the best option than the word's staying does. That changes a chance by a limited factor.
_RIVAL_WEIGHT, _MOST_GAIN = 0.4, 2.0
#: In log odds. A wrong real word changes the meaning unseen, and a capital in good text is a name.
_REAL_WORD_MARGIN, _NAME_MARGIN = 0.2, 0.7
#: Good text is punctuated and has this many other words, each under this percent chance of noise.
_GOOD_TEXT_WORDS, _NOISY = 6, 50


@kernel
def take_margins(options: Options, slip_margin: float) -> None:
    """Ask more than even odds where a wrong edit costs more than a missed one."""
    for option in range(len(options.tokens)):
        row = options.features[option]
        kinds = row[f.WORD_FEATURES + f.KINDS]
        margin = _REAL_WORD_MARGIN if kinds == REAL_WORD else 0.0
        is_sentence = row[f.IS_PUNCTUATED] == 2 and row[f.TEXT_WORDS] >= _GOOD_TEXT_WORDS
        if is_sentence and row[f.TEXT_NOISIEST] < _NOISY:
            margin += slip_margin if kinds & SLIP else 0.0
            margin += (
                _NAME_MARGIN if row[f.CASING] == TITLE_CASE and not row[f.STARTS_SENTENCE] else 0.0
            )
        options.log_odds[option] -= margin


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
def write_best(
    alphabet: Alphabet,
    options: Options,
    spellings: U8Matrix,
    first_bytes: U8,
    span: int,
    doubts: F32,
    threshold: float,
    editable: U8,
    norms: Norms,
) -> None:
    """Write the best option for each token, if it is sure enough, and mark it not `editable`.

    `doubts` are by text, and taken off the log odds. `first_bytes` are by option, of its token.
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
            row, at = options.features[best], norms.used[0]
            casing = _casing(row, is_digit(first_bytes[best]))
            word, size = spellings[options.candidates[best]], row[f.WORD_FEATURES + f.SIZE]
            end = norms.used[0] = decode(alphabet, word, size, casing, norms.data, at)
            for place in range(token, token + span):
                norms.reasons[place] = REPLACED if place == token else MERGED
                norms.starts[place], norms.ends[place] = at if place == token else end, end
                norms.confidences[place], editable[place] = confidence, 0
        best, total = option + 1, 0.0
