"""What a user's marks add to the ranker's log odds: a sparse linear model over hashed features.

Every feature holds the written word, so no other word is affected.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import F32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.machine import mix
from plainly.normalization import features as f
from plainly.normalization.alphabet import LOWER_CASE, MIXED_CASE, TITLE_CASE, UPPER_CASE
from plainly.normalization.contexts import Options, Proposals
from plainly.normalization.screening import HASH
from plainly.normalization.word_pairs import word_hash
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL, SIGN
from plainly.tokens.scanner import Tokens

#: An option's features: the written word; with its casing; with that and the candidate; and the
#: word and the candidate with the token before, the one after, and both.
WORD, CASED_WORD, PAIR, LEFT, RIGHT, BOTH, FEATURES = range(7)
_SHOUTING = 50  # percent of the other words


class Adaptation(NamedTuple):
    keys: I64  # sorted
    weights: F32


NO_ADAPTATION = Adaptation(np.zeros(0, np.int64), np.zeros(0, np.float32))


def feature_keys(
    data: U8, tokens: Tokens, options: Options, proposals: Proposals
) -> NDArray[np.int64]:
    """[option, feature]"""
    keys = np.empty(len(options.tokens) * FEATURES, np.int64)
    _write_keys(data, tokens, options, proposals, keys)
    return keys.reshape(-1, FEATURES)


def offsets(adaptation: Adaptation, keys: NDArray[np.int64]) -> F32:
    places = adaptation.keys[:-1].searchsorted(keys)
    found: F32 = (adaptation.weights[places] * (adaptation.keys[places] == keys)).sum(axis=1)
    return found


@kernel
def telling_casing(row: U8) -> int:
    """The casing of a likely name or acronym, or else lower case."""
    casing = row[f.CASING] + 0
    is_name = casing == TITLE_CASE and not row[f.STARTS_SENTENCE]
    is_acronym = casing == UPPER_CASE and row[f.UPPER_SHARE] <= _SHOUTING
    return casing if is_name or is_acronym or casing == MIXED_CASE else LOWER_CASE


@kernel
def _neighbour(data: U8, tokens: Tokens, text: int, token: int) -> int:
    """A link or handle counts as the text's edge, since a review table shows only its mask."""
    key = 0
    is_inside = tokens.firsts[text] <= token < tokens.firsts[text + 1]
    if is_inside and KIND_TRAITS[tokens.kinds[token]] & (LEXICAL | SIGN):
        for byte in data[tokens.starts[token] : tokens.ends[token]]:
            key = mix(key, (byte + 0) | 0x20)  # without ASCII's case
    return key


@kernel
def _write_keys(
    data: U8, tokens: Tokens, options: Options, proposals: Proposals, keys: I64
) -> None:
    for option in range(len(options.tokens)):
        text, token, row = options.texts[option], options.tokens[option], options.features[option]
        spelling = proposals.candidates.spellings[options.candidates[option]]
        word = mix(1, proposals.rows[proposals.places[token], HASH])
        pair = mix(word, word_hash(spelling, 0, row[f.WORD_FEATURES + f.SIZE]))
        left = _neighbour(data, tokens, text, token - 1)
        right = _neighbour(data, tokens, text, token + proposals.span)
        own, casing = keys[option * FEATURES :], telling_casing(row)
        own[WORD], own[CASED_WORD] = word, mix(mix(word, CASED_WORD), casing)
        own[PAIR] = mix(mix(pair, PAIR), casing)
        own[LEFT], own[RIGHT] = mix(mix(pair, LEFT), left), mix(mix(pair, RIGHT), right)
        own[BOTH] = mix(mix(mix(pair, BOTH), left), right)
