"""The sources of a word's candidates: lists, neighbours, rewrites, splits and doubling."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.machine import prefetch
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import find_word
from plainly.normalization import features, rewriting
from plainly.normalization.alphabet import (
    BLANK,
    FOREIGN,
    LONGEST,
    LOWER_CASE,
    MIXED_CASE,
    ROW,
    UPPER_CASE,
    Alphabet,
)
from plainly.normalization.channel import number_letters
from plainly.normalization.contexts import attraction
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import (
    CAPITALIZED,
    FIRST_WORD,
    FREQUENCY,
    IN_POSTS,
    LABEL_KEPT,
    NAME,
    NOT_STANDARD,
    RARE_FORM,
    SEEN,
    STANDING,
    TRAITS,
    look_up,
)
from plainly.normalization.model import Knowledge
from plainly.normalization.neighbours import (
    FAR,
    MOST_KEYS,
    MOST_NEIGHBOURS,
    NEAR,
    SAME_LETTERS,
    find_neighbours,
    make_keys,
)
from plainly.normalization.rewriting import BEAM, NO_GUESS, Guesses, empty_guesses, oddness, rewrite
from plainly.normalization.shortlist import (
    CAPACITY,
    COUNT,
    FLOOR,
    MOST_CANDIDATES,
    NOT_LISTED,
    READ_SIZE,
    WRITTEN_SIZE,
    Shortlist,
    empty_shortlist,
    offer,
)

#: How hard to look: for normalizing, for correcting, for suggesting.
QUICK, THOROUGH, WIDE = range(3)
USUAL_CANDIDATES = 5
#: The logarithm of a billion: frequencies are per billion words.
_BILLION = round(STEPS * np.log(1e9))
_ZERO, _HYPHEN = b"0-"
_FAR_FROM_LETTERS = 7
_PARTICLES = FIRST_WORD + 60  # the commonest words
_WORDS_SCANNED = 25_000
_SEEN_ENOUGH = 2 * STEPS  # seven uses in the pairs tell what a word can stand for
# How far a candidate's frequency less its cost may fall below the written word's own frequency.
_SLACK = 4 * STEPS
# And how low it may be for a word that is not standard.
_LEAST_SCORES = (-2 * STEPS, -7 * STEPS, -24 * STEPS)  # by effort


class Search(NamedTuple):
    """Scratch space."""

    shortlist: Shortlist
    guesses: Guesses
    draft: U8
    keys: I64
    neighbours: I32
    features: U8  # of a word and a candidate, for the screen


def empty_search() -> Search:
    return Search(
        empty_shortlist(),
        empty_guesses(),
        np.zeros(2 * ROW, np.uint8),
        np.zeros(MOST_KEYS, np.int64),
        np.zeros(MOST_NEIGHBOURS + 1, np.int32),
        np.zeros(features.FEATURES, np.uint8),
    )


@kernel
def _read_out(alphabet: Alphabet, word: U8, size: int, out: U8) -> int:
    """Write the word with its digits as syllables and no letter thrice: `2dayyy` as `todayy`."""
    length = 0
    for at in range(size):
        digit = word[at] - _ZERO
        if 0 <= digit <= 9 and alphabet.syllables[digit, 0] and length + size - at + 7 <= LONGEST:
            letter = 0
            while alphabet.syllables[digit, letter]:
                letter += 1
            length = copy_bytes(alphabet.syllables[digit], 0, letter, out, length)
        elif at < 2 or not word[at] == word[at - 1] == word[at - 2]:
            out[length] = word[at]
            length += 1
    return length


@kernel
def _offer_word(knowledge: Knowledge, shortlist: Shortlist, word: int, listing: int) -> None:
    words = knowledge.lexicon.words
    offer(
        shortlist,
        knowledge.alphabet.numbers,
        knowledge.costs,
        words.data,
        words.offsets[word],
        words.offsets[word + 1],
        knowledge.lexicon.traits[word, FREQUENCY],
        features.NEIGHBOUR if listing == NOT_LISTED else features.LISTED,
        listing,
    )


@kernel
def _offer_same_start(knowledge: Knowledge, shortlist: Shortlist, length: int) -> None:
    """Poor spellers get little right but the first letter, and no key can find such a word."""
    words, numbers = knowledge.lexicon.words, knowledge.alphabet.numbers
    for word in range(FIRST_WORD, min(knowledge.lexicon.targets, _WORDS_SCANNED)):
        start = words.offsets[word]
        longer = words.offsets[word + 1] - start - length
        if numbers[words.data[start]] == shortlist.read[1] and -2 <= longer <= 4:
            _offer_word(knowledge, shortlist, word, NOT_LISTED)


@kernel
def _offer_draft(
    knowledge: Knowledge, shortlist: Shortlist, draft: U8, size: int, frequency: int, source: int
) -> None:
    numbers = knowledge.alphabet.numbers
    offer(shortlist, numbers, knowledge.costs, draft, 0, size, frequency, source, NOT_LISTED)


@kernel
def _offer_rewrites(knowledge: Knowledge, search: Search, size: int) -> None:
    lexicon, guesses = knowledge.lexicon, search.guesses
    first = rewrite(knowledge.rewriter, search.shortlist.written, size, guesses)
    for guess in range(first, first + BEAM):
        word, length = guesses.words[guess], guesses.states[guess, rewriting.LENGTH] - 1
        if guesses.states[guess, rewriting.COST] == NO_GUESS or length < 1:
            continue
        found, standing = look_up(lexicon, word, 0, length)
        frequency = lexicon.traits[found, FREQUENCY] + 0
        if frequency == 0:
            by_letters = _BILLION - oddness(knowledge.rewriter.letter_costs, word, length)
            frequency = max(min(by_letters, 4 * STEPS), STEPS) + standing * 3 * STEPS
        _offer_draft(knowledge, search.shortlist, word, length, frequency, features.REWRITTEN)


@kernel
def _offer_splits(knowledge: Knowledge, search: Search, size: int) -> None:
    lexicon, word, draft = knowledge.lexicon, search.shortlist.written, search.draft
    for cut in range(1, size):
        second = find_word(lexicon.words, word, cut, size)
        if not FIRST_WORD <= second < lexicon.targets:
            continue
        first, standing = look_up(lexicon, word, 0, cut)
        # A particle can follow any form, and some languages have more of those than any list.
        if FIRST_WORD <= first < lexicon.targets or (second < _PARTICLES and standing and cut > 4):
            lift = attraction(knowledge.contexts, lexicon.traits, first, second)[1]
            frequency = max(lexicon.traits[first, FREQUENCY] + 0, 3 * STEPS) + lift
            frequency += lexicon.traits[second, FREQUENCY]
            draft[copy_bytes(word, 0, cut, draft, 0)] = BLANK
            copy_bytes(word, cut, size, draft, cut + 1)
            frequency = max(frequency - _BILLION, 1)
            _offer_draft(knowledge, search.shortlist, draft, size + 1, frequency, features.SPLIT)


@kernel
def _offer_doubling(knowledge: Knowledge, search: Search, size: int) -> None:
    """`anak2nya` as `anak-anaknya`."""
    word, draft = search.shortlist.written, search.draft
    for mark in range(2, size):
        if word[mark] == knowledge.alphabet.repeat_mark:
            draft[copy_bytes(word, 0, mark, draft, 0)] = _HYPHEN
            length = copy_bytes(word, 0, mark, draft, mark + 1)
            length = copy_bytes(word, mark + 1, size, draft, length)
            _offer_draft(knowledge, search.shortlist, draft, length, _BILLION * 4, features.DOUBLED)


@kernel
def _is_searchable(numbers: U8, word: U8, size: int) -> bool:
    """Whether the word is in the language's letters, and is not a code or a number."""
    digits = 0
    for at in range(size):
        digits += 0 <= word[at] - _ZERO <= 9
        if numbers[word[at]] == FOREIGN:
            return False
    return digits <= 2 and digits * 2 <= size


@kernel
def _reach(own: U8, length: int, effort: int) -> int:
    """How far to search. Most new words are names, and searching far for those is wasted."""
    casing, standing = own[features.CASING], own[STANDING]
    if effort == WIDE:
        return FAR
    is_name = casing != LOWER_CASE and own[CAPITALIZED] > 70 and own[features.LONGEST_RUN] < 3
    is_code = (casing == MIXED_CASE and not own[features.DIGITS]) or (
        casing == UPPER_CASE and length < 4
    )
    if standing > RARE_FORM or is_name or is_code:
        return SAME_LETTERS
    is_long = length >= _FAR_FROM_LETTERS or effort == THOROUGH
    return FAR if standing == NOT_STANDARD and casing == LOWER_CASE and is_long else NEAR


@kernel
def find_candidates(
    knowledge: Knowledge, index: I32, search: Search, word: int, own: U8, effort: int
) -> None:
    """Fill the shortlist for the spelled word in it, which has this id and the features `own`."""
    alphabet, lexicon, shortlist = knowledge.alphabet, knowledge.lexicon, search.shortlist
    state, draft, size = shortlist.state, search.draft, own[features.LENGTH]
    length = _read_out(alphabet, shortlist.written, size, draft)
    number_letters(alphabet.numbers, draft, 0, length, shortlist.read)
    state[COUNT], state[WRITTEN_SIZE], state[READ_SIZE] = 0, size, length
    state[CAPACITY] = MOST_CANDIDATES if effort == WIDE else USUAL_CANDIDATES
    is_word = own[STANDING] >= NAME and effort != WIDE
    state[FLOOR] = own[FREQUENCY] - _SLACK if is_word else _LEAST_SCORES[effort]
    for listing in range(lexicon.firsts[word], lexicon.firsts[word + 1]):
        _offer_word(knowledge, shortlist, lexicon.replacements[listing], listing)
    is_known = own[LABEL_KEPT] > 0 or own[SEEN] > _SEEN_ENOUGH
    if effort == THOROUGH:
        is_known = own[LABEL_KEPT] > 0 and own[IN_POSTS] > _SEEN_ENOUGH
    if not _is_searchable(alphabet.numbers, shortlist.written, size):
        return
    reach = SAME_LETTERS if is_known and effort != WIDE else _reach(own, length, effort)
    keys = make_keys(alphabet, draft, 0, length, reach, shortlist.letters, search.keys)
    neighbours = find_neighbours(index, search.keys, keys, search.neighbours)
    for found in range(neighbours):
        prefetch(lexicon.traits, search.neighbours[found] * TRAITS)
        prefetch(lexicon.words.data, lexicon.words.offsets[search.neighbours[found]])
    for found in range(neighbours):
        _offer_word(knowledge, shortlist, search.neighbours[found], NOT_LISTED)
    if reach == FAR and effort != QUICK:
        _offer_same_start(knowledge, shortlist, length)
    if reach != SAME_LETTERS:
        if effort != QUICK or not alphabet.few_forms or own[features.LONGEST_RUN] > 2:
            _offer_rewrites(knowledge, search, size)
        _offer_splits(knowledge, search, size)
        _offer_doubling(knowledge, search, size)
