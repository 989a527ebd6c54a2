"""Which sources of candidates are asked about a word. Most words need few of them."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.machine import prefetch
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization import shortlist as sl
from plainly.normalization.alphabet import (
    APOSTROPHE,
    LETTERS,
    LOWER_CASE,
    MIXED_CASE,
    TITLE_CASE,
    UPPER_CASE,
    is_digit,
)
from plainly.normalization.candidates import (
    SearchScratch,
    SearchTables,
    look_up_draft,
    offer_for_digits,
    offer_listed,
    offer_listed_longer,
    offer_listed_shorter,
    offer_rewrites,
    offer_same_start,
    offer_slips,
    offer_splits,
    offer_word,
    read_out,
)
from plainly.normalization.character_model import respell
from plainly.normalization.lexicon import STEPS
from plainly.normalization.neighbours import (
    CLOSE,
    FAR,
    NEAR,
    find_neighbours,
    make_keys,
)
from plainly.normalization.shortlist import offer
from plainly.tokens.ascii import byte_set

#: How far a score may fall below the written word's own frequency, and below the best score.
_SLACK, _SPREAD, _WIDE_SPREAD = 8 * STEPS, 6 * STEPS, 14 * STEPS
_ALWAYS = 95  # percent
_LEAST_SCORE = -7 * STEPS
#: A word of the dictionary that is commoner than this is not taken for a slip.
_COMMON = 5 * STEPS
#: With the floor this high, a better candidate has been found than any rare word could be.
_BEYOND_RARE_WORDS = -2 * STEPS
#: Only a list can say what a form with these stands for: w/, u.s., f*ck.
_IN_SHORT_FORMS = byte_set(b"./*")
_S = ord("s")


@kernel
def _is_possessive(word: U8, length: int) -> bool:
    return bool(length > 3 and word[length - 2] == APOSTROPHE and word[length - 1] == _S)


@kernel
def _reach(own: U8, word: U8) -> int:
    """How far to search, or -1 for not at all. Most new words are names, and need little."""
    length, casing, is_stretched = own[f.LENGTH] + 0, own[f.CASING], own[f.LONGEST_RUN] > 2
    for at in range(length):
        if word[at] >= LETTERS or _IN_SHORT_FORMS[word[at]]:
            return -1
    if own[f.DIGITS] > 3 or 2 * own[f.DIGITS] > length:
        return -1
    is_word = own[lex.STANDING] >= lex.NAME and own[lex.FREQUENCY] > _COMMON
    is_name = casing != LOWER_CASE and (own[lex.CAPITALIZED] > 3 or own[lex.STANDING] >= lex.NAME)
    is_name |= casing == TITLE_CASE and _is_possessive(word, length)  # few of those are listed
    is_code = (casing == MIXED_CASE and not own[f.DIGITS]) or (casing == UPPER_CASE and length < 5)
    is_listed = (
        own[f.FIRST_SEEN + lex.LIST_KEPT] > 0 or own[f.FIRST_SEEN + lex.IN_PAIRS] > 2 * STEPS
    )
    if is_word or is_listed or length == 1 or ((is_name or is_code) and not is_stretched):
        return CLOSE
    return FAR if own[lex.STANDING] == lex.UNLISTED and casing == LOWER_CASE else NEAR


@kernel
def find_candidates(
    tables: SearchTables, search: SearchScratch, form: int, own: U8, wide: bool
) -> None:
    """Fill the shortlist for the word in it, which has the features `own` and this id of a form."""
    alphabet, lexicon, costs, shortlist = (
        tables.alphabet,
        tables.lexicon,
        tables.costs,
        search.shortlist,
    )
    state, size, is_stretched = shortlist.state, own[f.LENGTH] + 0, own[f.LONGEST_RUN] > 2
    state[sl.COUNT], state[sl.WRITTEN_SIZE] = 0, size
    state[sl.SPREAD] = _WIDE_SPREAD if wide else _SPREAD
    state[sl.FLOOR] = own[lex.FREQUENCY] - _SLACK if own[lex.STANDING] else _LEAST_SCORE
    if wide:
        state[sl.FLOOR] = -3 * _WIDE_SPREAD
    read_out(alphabet, costs, shortlist)
    if form != ABSENT:
        offer_listed(tables, shortlist, form, f.LISTED)
    reach = _reach(own, shortlist.written)
    if reach < 0:
        return
    reach, length = FAR if wide else reach, state[sl.READ_SIZE] + 0
    if own[f.DIGITS]:
        offer_for_digits(tables, shortlist)
        for at in range(length):
            if is_digit(shortlist.read[at]):  # no edit drops a digit that has no reading
                return
    stays = own[f.FIRST_SEEN + lex.LIST_KEPT] > _ALWAYS and not is_stretched
    if own[lex.STANDING] != lex.STANDARD and not own[f.DIGITS] and not stays:
        offer_listed_shorter(tables, shortlist, search.letters)
    keys = make_keys(
        alphabet.bases,
        alphabet.sounds,
        shortlist.read,
        0,
        length,
        reach,
        search.letters,
        search.keys,
    )
    neighbours = search.neighbours[
        : find_neighbours(tables.neighbours, search.keys, keys, search.neighbours)
    ]
    for word in neighbours:
        prefetch(lexicon.traits, (word + 1) * lex.TRAITS)
        prefetch(lexicon.words.data, lexicon.words.offsets[word])
    for word in neighbours:
        offer_word(lexicon, costs, shortlist, word)
    may_lack_accents = own[f.FIRST_PRIOR + f.DIACRITICS_RATE] > 0 and not own[f.ACCENTS]
    if is_stretched or (may_lack_accents and reach != CLOSE and not own[lex.STANDING]):
        guess = respell(tables.characters, shortlist.written, size, is_stretched, search.beam)
        length = copy_bytes(
            search.beam.words[guess], 0, search.beam.lengths[guess] - 1, shortlist.draft, 0
        )
        if (
            look_up_draft(lexicon, tables.characters, shortlist, length, f.RESPELLED)
            or is_stretched
        ):
            offer(shortlist, costs)
    if reach == CLOSE:
        return
    offer_rewrites(tables, shortlist, search.letters)
    offer_splits(lexicon, costs, shortlist, own)
    may_slip = own[f.CASING] == LOWER_CASE or (size > 7 and not own[lex.FREQUENCY])
    may_slip &= own[lex.STANDING] != lex.STANDARD
    if size > 4 and (wide or (may_slip and state[sl.FLOOR] < _BEYOND_RARE_WORDS)):
        offer_slips(tables, search)
    if wide:
        offer_listed_longer(tables, shortlist, search.letters)
        offer_same_start(lexicon, costs, shortlist)
