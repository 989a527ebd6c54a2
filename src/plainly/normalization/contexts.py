"""Describes each candidate in its place: how it suits the sentence, and how noisy the text is."""

import math
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I16, I32, I64, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import SPACE, copy_bytes
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import LONE_CAPITAL, NO_CASE, TITLE_CASE, UPPER_CASE
from plainly.normalization.comparison import is_texting_form, known_share
from plainly.normalization.context_network import (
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
from plainly.normalization.screening import (
    AS_OUTPUT,
    HASH,
    LAST_WORD,
    STARTS_MERGE,
    Candidates,
    may_merge,
)
from plainly.normalization.shortlist import MOST_CANDIDATES
from plainly.tokens.ascii import byte_set
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL, NUMERIC, REFERENCE, SIGN
from plainly.tokens.scanner import Tokens

#: The weight of the network's gain beside the screen's log odds, and the most that it counts.
_GAIN_WEIGHT, _MOST_GAIN = 0.6, 10.0
#: A candidate whose log odds are then under this is not shown to the ranker.
_LEAST_POSTERIOR = -6.5
#: A long text is judged for noise in stretches of at most this many tokens.
_STRETCH = 96
_STOPS, _PAUSES, _OPERATORS = byte_set(b".!?"), byte_set(b",;:"), byte_set(b"=+<>*^/-")
# The classes of neighbours. Those of words are their casings, and a lone letter has its own.
_LONE_LETTER, _NUMBER, _OPERATOR, _OTHER_SIGN, _PAUSE, _PICTURE, _REFERENCE, _STOP, _EDGE = range(
    NO_CASE + 1, NO_CASE + 10
)
# The sums over a stretch's words.
_WORDS, _NOISE, _STRIPPED, _ACCENTED, _UNKNOWN, _FOREIGN, _TITLE, _UPPER, _INFORMAL = range(9)
_NOISIEST, _SECOND_NOISIEST, _SUMS = range(9, 12)
_INFORMAL_FROM = 2 * STEPS


class ScreenedTokens(NamedTuple):
    """The tokens of a chunk, with what is known of their words."""

    buffer: TextBuffer
    tokens: Tokens
    places: I32  # per token of the wanted texts: its word's row in the next two, or 0
    features: U8Matrix
    rows: I32Matrix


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


class _Scratch(NamedTuple):
    window: I32Matrix
    inputs: I16
    units: I16
    context: F32
    inner_context: F32
    sums: I32
    posteriors: F32
    fits: F32


def describe_options(
    network: ContextNetwork, words: ScreenedTokens, proposals: Proposals, texts: I32, editable: U8
) -> Options:
    """For the `editable` tokens of these texts. The log odds are the screen's and the network's."""
    size = len(network.projection_bias)
    context, inner_context = np.zeros((2, size), np.float32)
    posteriors, fits = np.zeros((2, MOST_CANDIDATES), np.float32)
    scratch = _Scratch(
        np.zeros((2 * REACH, PARTS), np.int32),
        np.zeros(2 * REACH * size, np.int16),
        np.zeros(len(network.hidden), np.int16),
        context,
        inner_context,
        np.zeros(_SUMS, np.int32),
        posteriors,
        fits,
    )
    room = _count_candidates(words.tokens.firsts, texts, proposals.places, proposals.offsets)
    numbers, features = np.empty((3, room), np.int32), np.empty((room, f.FEATURES), np.uint8)
    out = Options(numbers[0], numbers[1], numbers[2], features, np.empty(room, np.float32))
    used = describe_places(network, words, proposals, texts, editable, scratch, out) if room else 0
    return Options._make(column[:used] for column in out)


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
                count += is_next and may_merge(merges, hashes[0], hashes[1])
    return count


@inline_kernel
def _tally(own: U8, sign: int, sums: I32) -> None:
    casing, standing = own[f.CASING], own[lex.STANDING]
    if casing != NO_CASE:
        sums[_WORDS] += sign
        sums[_NOISE] += sign * own[f.NOISE]
        sums[_STRIPPED] += sign * own[f.STRIPPED]
        sums[_ACCENTED] += sign * (own[f.ACCENTS] > 0)
        sums[_UNKNOWN] += sign * (standing == lex.UNLISTED and casing != TITLE_CASE)
        sums[_FOREIGN] += sign * (own[lex.FOREIGNNESS] > 1)
        sums[_TITLE] += sign * (casing == TITLE_CASE)
        sums[_UPPER] += sign * (casing == UPPER_CASE)
        sums[_INFORMAL] += sign * (own[f.INFORMALITY] > _INFORMAL_FROM)


@kernel
def _sum_stretch(places: I32, features: U8Matrix, start: int, stop: int, sums: I32) -> None:
    for at in range(_SUMS):
        sums[at] = 0
    for place in places[start:stop]:
        noise = features[place, f.NOISE] + 0
        _tally(features[place], 1, sums)
        sums[_SECOND_NOISIEST] = max(sums[_SECOND_NOISIEST], min(sums[_NOISIEST], noise))
        sums[_NOISIEST] = max(sums[_NOISIEST], noise)


@kernel
def _describe_text(own: U8, sums: I32, row: U8) -> None:
    """Fill the features of the other words in the stretch."""
    _tally(own, -1, sums)
    words = max(sums[_WORDS], 1)
    row[f.TEXT_WORDS], row[f.TEXT_ACCENTED] = sums[_WORDS], sums[_ACCENTED]
    row[f.TEXT_NOISE], row[f.TEXT_STRIPPED] = (
        as_byte(sums[_NOISE] // 4),
        as_byte(sums[_STRIPPED] // 4),
    )
    row[f.TEXT_NOISIEST] = sums[_SECOND_NOISIEST if own[f.NOISE] == sums[_NOISIEST] else _NOISIEST]
    row[f.NOISE_SHARE] = sums[_NOISE] // words
    for at in range(_INFORMAL + 1 - _ACCENTED):
        row[f.ACCENTED_SHARE + at] = 100 * sums[_ACCENTED + at] // words
    _tally(own, 1, sums)


@kernel
def _class_of(words: ScreenedTokens, token: int, first: int, stop: int) -> int:
    if not first <= token < stop:
        return _EDGE
    traits, own = KIND_TRAITS[words.tokens.kinds[token]], words.features[words.places[token]]
    if traits & NUMERIC:
        return _NUMBER
    if traits & LEXICAL:
        return (
            _LONE_LETTER
            if own[f.LENGTH] == 1 and own[f.CASING] != LONE_CAPITAL
            else own[f.CASING] + 0
        )
    if not traits & SIGN:
        return _REFERENCE if traits & REFERENCE else _PICTURE
    byte = words.buffer.data[words.tokens.starts[token]]
    return (
        _STOP
        if _STOPS[byte]
        else _PAUSE
        if _PAUSES[byte]
        else _OPERATOR
        if _OPERATORS[byte]
        else _OTHER_SIGN
    )


@kernel
def _describe_place(
    words: ScreenedTokens, token: int, last: int, first: int, stop: int, row: U8
) -> None:
    """Describe the tokens around `token` to `last`, in a text from `first` to `stop`."""
    for side in range(2):
        other = last + 1 if side else token - 1
        own = words.features[words.places[other] if first <= other < stop else 0]
        beside = words.tokens.ends[last] if side else words.tokens.starts[token] - 1
        row[f.LEFT_CLASS + side] = _class_of(words, other, first, stop)
        row[f.LEFT_GLUED + side] = words.buffer.classes[beside] < SPACE
        row[f.LEFT_NOISE + side], row[f.LEFT_FREQUENCY + side] = own[f.NOISE], own[lex.FREQUENCY]
        row[f.LEFT_FOREIGN + side] = own[lex.FOREIGNNESS]
    left = row[f.LEFT_CLASS] + 0
    if left == _OTHER_SIGN or left == _REFERENCE:  # a quotation mark or a handle may come first
        left = max(_class_of(words, token - 2, first, stop), _STOP if token - 1 == first else 0)
    row[f.STARTS_SENTENCE] = left >= _STOP
    opens, closes = _class_of(words, first, first, stop), _class_of(words, stop - 1, first, stop)
    row[f.IS_PUNCTUATED] = (opens == TITLE_CASE or opens == LONE_CAPITAL) + (closes == _STOP)
    recurs = -1
    for place in words.places[max(first, token - _STRETCH // 2) : min(stop, token + _STRETCH // 2)]:
        recurs += place == words.places[token]
    row[f.RECURS] = recurs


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
def _fit(network: ContextNetwork, scratch: _Scratch, rows: I32, is_phrase: bool) -> float:
    """A word's PMI with the context. A phrase's is mostly its last word's, after its first."""
    fit = pmi(network.outputs, scratch.context, rows[AS_OUTPUT:])
    if not is_phrase:
        return fit
    window = scratch.window
    for part in range(PARTS):
        window[0, part], window[1, part], window[2, part] = (
            window[1, part],
            window[2, part],
            rows[part],
        )
    read_context(network, window, scratch.inputs, scratch.units, scratch.inner_context)
    return (fit + 3 * pmi(network.outputs, scratch.inner_context, rows[LAST_WORD:])) / 4


@inline_kernel
def _is_allowed(proposals: Proposals, own: U8, row: U8) -> bool:
    if row[f.KINDS] & ~proposals.kinds:
        return False
    is_name = own[lex.STANDING] == lex.NAME and own[f.CASING] == TITLE_CASE
    is_word = own[lex.STANDING] == lex.STANDARD and not is_texting_form(own)
    is_word |= is_name or own[f.CASING] == NO_CASE
    return not (proposals.strict and (is_word or row[f.WORDS] != f.EVEN))


@kernel
def describe_places(
    network: ContextNetwork,
    words: ScreenedTokens,
    proposals: Proposals,
    texts: I32,
    editable: U8,
    scratch: _Scratch,
    out: Options,
) -> int:
    used, tokens, candidates = 0, words.tokens, proposals.candidates
    for text in texts:
        first, stop = tokens.firsts[text] + 0, tokens.firsts[text + 1] + 0
        summed, size = -1, (stop - first) // ((stop - first) // _STRETCH + 1) + 1
        for token in range(first, stop):
            place, last = proposals.places[token], token + proposals.span - 1
            begin, end = proposals.offsets[place], proposals.offsets[place + 1]
            if begin == end or not editable[token]:
                continue
            own, wanted = proposals.features[place], False
            for candidate in range(begin, end):
                wanted |= _is_allowed(proposals, own, candidates.features[candidate])
            if not wanted or is_bound(
                words.buffer.data, words.buffer.classes, tokens.starts[token], tokens.ends[last]
            ):
                continue
            best = second = -100.0
            _fill_window(words, token, last, first, stop, scratch.window)
            read_context(network, scratch.window, scratch.inputs, scratch.units, scratch.context)
            written_fit = pmi(network.outputs, scratch.context, proposals.rows[place, AS_OUTPUT:])
            for candidate in range(begin, end):
                is_phrase = candidates.rows[candidate, LAST_WORD] >= 0
                fit = scratch.fits[candidate - begin] = _fit(
                    network, scratch, candidates.rows[candidate], is_phrase
                )
                if is_phrase:
                    _fill_window(words, token, last, first, stop, scratch.window)
                prior = (candidates.features[candidate, f.PRIOR] - f.EVEN) / STEPS
                posterior = prior + _GAIN_WEIGHT * max(
                    min(fit - written_fit, _MOST_GAIN), -_MOST_GAIN
                )
                scratch.posteriors[candidate - begin] = posterior
                best, second = max(best, posterior), max(second, min(best, posterior))
            if best < _LEAST_POSTERIOR:
                continue
            stretch = first + (token - first) // size * size
            if stretch != summed:
                _sum_stretch(
                    words.places, words.features, stretch, min(stretch + size, stop), scratch.sums
                )
                summed = stretch
            described = -1
            for candidate in range(begin, end):
                fit, posterior = (
                    scratch.fits[candidate - begin],
                    scratch.posteriors[candidate - begin],
                )
                if posterior < _LEAST_POSTERIOR or not _is_allowed(
                    proposals, own, candidates.features[candidate]
                ):
                    continue
                row = out.features[used]
                if described < 0:
                    copy_bytes(own, 0, f.WORD_FEATURES, row, 0)
                    _describe_place(words, token, last, first, stop, row)
                    _describe_text(words.features[words.places[token]], scratch.sums, row)
                    described = used
                else:
                    copy_bytes(out.features[described], 0, f.FEATURES, row, 0)
                copy_bytes(
                    candidates.features[candidate], 0, f.CANDIDATE_FEATURES, row, f.WORD_FEATURES
                )
                _describe_fit(
                    written_fit, fit, posterior, second if posterior >= best - 1e-4 else best, row
                )
                row[f.READING_LEAD] = _reading_lead(
                    candidates.features[begin:end], scratch.fits, candidate - begin
                )
                out.texts[used], out.tokens[used], out.candidates[used] = text, token, candidate
                out.log_odds[used] = posterior
                used += 1
    return used


@kernel
def _reading_lead(candidates: U8Matrix, fits: F32, chosen: int) -> int:
    own = rival = -100.0
    for at in range(len(candidates)):
        score = math.log(known_share(candidates[at]) + 0.5) + fits[at]
        own, rival = (score, rival) if at == chosen else (own, max(rival, score))
    return signed_byte(int(STEPS * (own - rival)))


@kernel
def _describe_fit(written_fit: float, fit: float, posterior: float, rival: float, row: U8) -> None:
    gain = int(STEPS * (fit - written_fit))
    row[f.WRITTEN_FIT], row[f.CANDIDATE_FIT] = (
        signed_byte(int(STEPS * written_fit)),
        signed_byte(int(STEPS * fit)),
    )
    row[f.FIT_GAIN], row[f.POSTERIOR] = signed_byte(gain), signed_byte(int(STEPS * posterior))
    row[f.POSTERIOR_LEAD] = signed_byte(int(STEPS * (posterior - rival)))
    row[f.NOISY_CHANNEL] = as_byte(row[f.WORD_FEATURES + f.MARGIN] + gain)
