"""Weighs each candidate in its place, by the context network, and gives it a row of features."""

import math
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I16, I32, I64, U8, F32Matrix, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import copy_bytes
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import NO_CASE, TITLE_CASE
from plainly.normalization.comparison import is_texting_form, known_share
from plainly.normalization.context_network import (
    MOST_DIMENSIONS,
    MOST_UNITS,
    PARTS,
    REACH,
    TEXT_EDGE,
    ContextNetwork,
    pmi,
    read_context,
    sign_row,
)
from plainly.normalization.features import as_byte, signed_byte
from plainly.normalization.free_words import is_bound
from plainly.normalization.lexicon import STEPS
from plainly.normalization.places import SUMMED_FROM, SUMS, ScreenedTokens, describe_place
from plainly.normalization.screening import (
    AS_OUTPUT,
    HASH,
    LAST_WORD,
    NEEDS_CUE,
    STARTS_MERGE,
    Candidates,
)
from plainly.normalization.shortlist import MOST_CANDIDATES
from plainly.normalization.word_pairs import NO_WORD, has_pair
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL, SIGN

#: The weight of the network's gain beside the screen's log odds, and the most that it counts.
_GAIN_WEIGHT, _MOST_GAIN = 0.6, 10.0
#: A candidate whose log odds are then under this is not shown to the ranker.
_LEAST_POSTERIOR, _NO_POSTERIOR = -6.5, -100.0
_WRITTEN = MOST_CANDIDATES


class Proposals(NamedTuple):
    """Written forms, of one token or of two, with their candidates."""

    places: I32  # per token: the row of the form that starts there, or 0
    features: U8Matrix
    rows: I32Matrix
    offsets: I64
    candidates: Candidates
    span: int  # the tokens in each form
    kinds: int  # of repair, that are allowed
    strict: bool


class Options(NamedTuple):
    """A row for each candidate in each place, in the order of the tokens."""

    texts: I32
    tokens: I32
    candidates: I32
    features: U8Matrix
    log_odds: F32


class WeighingScratch(NamedTuple):
    window: I32Matrix
    inputs: I16
    units: I16
    contexts: F32Matrix  # of a word, and of the last word of a phrase
    sums: I32
    posteriors: F32  # by candidate
    fits: F32  # by candidate, and then the written word's


def weighing_scratch(_room: int) -> WeighingScratch:
    return WeighingScratch(
        np.zeros((2 * REACH, PARTS), np.int32),
        np.zeros(2 * REACH * MOST_DIMENSIONS, np.int16),
        np.zeros(MOST_UNITS, np.int16),
        np.zeros((2, MOST_DIMENSIONS), np.float32),
        np.zeros(SUMS, np.int32),
        np.zeros(MOST_CANDIDATES, np.float32),
        np.zeros(MOST_CANDIDATES + 1, np.float32),
    )


def describe_options(
    network: ContextNetwork,
    words: ScreenedTokens,
    proposals: Proposals,
    texts: I32,
    editable: U8,
    scratch: WeighingScratch,
) -> Options | None:
    """For the `editable` tokens of these texts. The log odds are the screen's and the network's."""
    room = _count_candidates(words.tokens.firsts, texts, proposals.places, proposals.offsets)
    if not room:
        return None
    numbers, features = np.empty((3, room), np.int32), np.empty((room, f.FEATURES), np.uint8)
    out = Options(numbers[0], numbers[1], numbers[2], features, np.empty(room, np.float32))
    used = describe_places(network, words, proposals, texts, editable, scratch, out)
    return Options._make([column[:used] for column in out]) if used else None


@kernel
def _count_candidates(firsts: I32, texts: I32, places: I32, offsets: I64) -> int:
    count = 0
    for text in texts:
        for place in places[firsts[text] : firsts[text + 1]]:
            count += offsets[place + 1] - offsets[place]
    return count


@kernel
def find_merges(merges: I64, words: ScreenedTokens, texts: I32, editable: U8, found: I32) -> int:
    """Write the tokens that may make one word with the next, and return how many."""
    count, tokens, places = 0, words.tokens, words.places
    for text in texts:
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] - 1):
            if words.rows[places[token], STARTS_MERGE] and editable[token] and editable[token + 1]:
                end = tokens.ends[token]
                is_next = tokens.starts[token + 1] == end + 1 and words.buffer.data[end] == 0x20
                hashes = words.rows[places[token], HASH], words.rows[places[token + 1], HASH]
                found[count] = token
                count += is_next and has_pair(merges, hashes[0], hashes[1])
    return count


@kernel
def _fill_window(
    words: ScreenedTokens, token: int, last: int, first: int, stop: int, window: I32Matrix
) -> None:
    for place in range(2 * REACH):
        other = token - REACH + place if place < REACH else last + 1 - REACH + place
        window[place, 0] = window[place, 1] = window[place, 2] = TEXT_EDGE
        if first <= other < stop:
            kind = words.tokens.kinds[other]
            if KIND_TRAITS[kind] & LEXICAL:
                for part in range(PARTS):
                    window[place, part] = words.rows[words.places[other], part]
            else:
                byte = words.buffer.data[words.tokens.starts[other]]
                window[place, 0] = sign_row(kind, KIND_TRAITS[kind] & SIGN > 0, byte)


@kernel
def _fit(network: ContextNetwork, scratch: WeighingScratch, rows: I32) -> float:
    """A word's PMI with the context. A phrase's is mostly its last word's, after its first."""
    fit, window = pmi(network.outputs, scratch.contexts[0], rows[AS_OUTPUT:]), scratch.window
    if rows[LAST_WORD] < 0:
        return fit
    for part in range(PARTS):
        for place in range(REACH - 1):
            window[place, part] = window[place + 1, part]
        window[REACH - 1, part] = rows[part]
    read_context(network, window, scratch.inputs, scratch.units, scratch.contexts[1])
    return (fit + 3 * pmi(network.outputs, scratch.contexts[1], rows[LAST_WORD:])) / 4


@kernel
def _weigh(
    network: ContextNetwork,
    words: ScreenedTokens,
    proposals: Proposals,
    token: int,
    first: int,
    stop: int,
    scratch: WeighingScratch,
) -> float:
    """Fill the `fits` and `posteriors` of a token's candidates, and return the best posterior."""
    place, last, best = proposals.places[token], token + proposals.span - 1, _NO_POSTERIOR
    begin, candidates = proposals.offsets[place], proposals.candidates
    _fill_window(words, token, last, first, stop, scratch.window)
    read_context(network, scratch.window, scratch.inputs, scratch.units, scratch.contexts[0])
    written_fit = pmi(network.outputs, scratch.contexts[0], proposals.rows[place, AS_OUTPUT:])
    scratch.fits[_WRITTEN] = written_fit
    for at in range(proposals.offsets[place + 1] - begin):
        fit = scratch.fits[at] = _fit(network, scratch, candidates.rows[begin + at])
        if candidates.rows[begin + at, LAST_WORD] >= 0:  # a phrase has moved the window
            _fill_window(words, token, last, first, stop, scratch.window)
        prior = (candidates.features[begin + at, f.PRIOR] - f.EVEN) / STEPS
        posterior = prior + _GAIN_WEIGHT * max(min(fit - written_fit, _MOST_GAIN), -_MOST_GAIN)
        scratch.posteriors[at], best = posterior, max(best, posterior)
    return best


@kernel
def _has_cue(cues: I64, words: ScreenedTokens, token: int, first: int, stop: int) -> bool:
    rows, places = words.rows, words.places
    before = rows[places[token - 1], HASH] if token > first else NO_WORD
    after = rows[places[token + 1], HASH] if token + 1 < stop else NO_WORD
    own = rows[places[token], HASH]
    return has_pair(cues, before, own) or has_pair(cues, own, after)


@inline_kernel
def _is_allowed(proposals: Proposals, own: U8, row: U8) -> bool:
    if row[f.KINDS] & ~proposals.kinds:
        return False
    is_name = own[lex.STANDING] == lex.NAME and own[f.CASING] == TITLE_CASE
    is_word = own[lex.STANDING] == lex.STANDARD and not is_texting_form(own)
    is_word |= is_name or own[f.CASING] == NO_CASE
    return not (proposals.strict and (is_word or row[f.WORDS] != f.EVEN))


@kernel
def _is_worth_weighing(
    cues: I64, words: ScreenedTokens, proposals: Proposals, token: int, first: int, stop: int
) -> bool:
    place, tokens, wanted = proposals.places[token], words.tokens, False
    if proposals.rows[place, NEEDS_CUE] and not _has_cue(cues, words, token, first, stop):
        return False
    for at in range(proposals.offsets[place], proposals.offsets[place + 1]):
        wanted |= _is_allowed(
            proposals, proposals.features[place], proposals.candidates.features[at]
        )
    start, end = tokens.starts[token], tokens.ends[token + proposals.span - 1]
    return wanted and not is_bound(words.buffer.data, words.buffer.classes, start, end)


@kernel
def describe_places(
    network: ContextNetwork,
    words: ScreenedTokens,
    proposals: Proposals,
    texts: I32,
    editable: U8,
    scratch: WeighingScratch,
    out: Options,
) -> int:
    used, firsts, scratch.sums[SUMMED_FROM] = 0, words.tokens.firsts, -1
    for text in texts:
        first, stop = firsts[text] + 0, firsts[text + 1] + 0
        for token in range(first, stop):
            place = proposals.places[token]
            if (
                proposals.offsets[place] < proposals.offsets[place + 1]
                and editable[token]
                and _is_worth_weighing(network.cues, words, proposals, token, first, stop)
                and _weigh(network, words, proposals, token, first, stop, scratch)
                >= _LEAST_POSTERIOR
            ):
                row, last = out.features[used], token + proposals.span - 1
                copy_bytes(proposals.features[place], 0, f.WORD_FEATURES, row, 0)
                describe_place(words, token, last, first, stop, scratch.sums, row)
                used = _add_options(proposals, text, token, scratch, out, used)
    return used


@kernel
def _add_options(
    proposals: Proposals, text: int, token: int, scratch: WeighingScratch, out: Options, used: int
) -> int:
    """The row at `used` describes the word and its place already. Return the new number of rows."""
    place, described = proposals.places[token], out.features[used]
    begin, end = proposals.offsets[place], proposals.offsets[place + 1]
    candidates = proposals.candidates.features[begin:end]
    for at, posterior in enumerate(scratch.posteriors[: end - begin]):
        if posterior >= _LEAST_POSTERIOR and _is_allowed(proposals, described, candidates[at]):
            row = out.features[used]
            copy_bytes(described, 0, f.FEATURES, row, 0)
            copy_bytes(candidates[at], 0, f.CANDIDATE_FEATURES, row, f.WORD_FEATURES)
            _describe_fit(candidates, at, scratch, row)
            out.texts[used], out.tokens[used], out.candidates[used] = text, token, begin + at
            out.log_odds[used] = posterior
            used += 1
    return used


@inline_kernel
def _in_steps(nats: float) -> int:
    return signed_byte(int(STEPS * nats))


@inline_kernel
def _reading_score(candidate: U8, fit: float) -> float:
    return math.log(known_share(candidate) + 0.5) + fit


@kernel
def _describe_fit(candidates: U8Matrix, chosen: int, scratch: WeighingScratch, row: U8) -> None:
    fits, posteriors = scratch.fits, scratch.posteriors
    rival = rival_reading = _NO_POSTERIOR
    for at in range(len(candidates)):
        if at != chosen:
            rival = max(rival, posteriors[at])
            rival_reading = max(rival_reading, _reading_score(candidates[at], fits[at]))
    gain = int(STEPS * (fits[chosen] - fits[_WRITTEN]))
    row[f.WRITTEN_FIT], row[f.CANDIDATE_FIT] = _in_steps(fits[_WRITTEN]), _in_steps(fits[chosen])
    row[f.FIT_GAIN], row[f.POSTERIOR] = signed_byte(gain), _in_steps(posteriors[chosen])
    row[f.POSTERIOR_LEAD] = _in_steps(posteriors[chosen] - rival)
    row[f.READING_LEAD] = _in_steps(
        _reading_score(candidates[chosen], fits[chosen]) - rival_reading
    )
    row[f.NOISY_CHANNEL] = as_byte(candidates[chosen, f.OVER_EXPECTED] + gain)
