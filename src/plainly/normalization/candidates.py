"""Where a word's candidates come from: lists, neighbours, slips, rules, respelling and splits."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.machine import mix
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT, find_word
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization import shortlist as sl
from plainly.normalization.alphabet import (
    APOSTROPHE,
    BLANK,
    HYPHEN,
    LONGEST,
    ROW,
    ZERO,
    Alphabet,
    is_digit,
)
from plainly.normalization.analogy import rewrite, with_edges
from plainly.normalization.character_model import (
    Beam,
    CharacterModel,
    empty_beam,
    surprisal,
)
from plainly.normalization.edit_costs import EditCosts, addition_costs
from plainly.normalization.lexicon import BILLION, STEPS, Replacements, RewriteRules, WordLexicon
from plainly.normalization.neighbours import (
    MOST_KEYS,
    MOST_NEIGHBOURS,
)
from plainly.normalization.packed_words import copy_word
from plainly.normalization.shortlist import NOT_LISTED, Shortlist, empty_shortlist, offer
from plainly.normalization.word_parts import NO_END, NO_START, is_part

LONGEST_PATTERN, _SHORTEST_PART = 5, 4
_FREQUENT, _WORTH_GUESSING = 8 * STEPS, 5 * STEPS
_RAREST, _LIKELIEST_UNKNOWN = STEPS, 4 * STEPS
#: A rule must be this sure, in percent, to make a word that the lexicon lacks.
_SURE_RULE = 25


class SearchTables(NamedTuple):
    alphabet: Alphabet
    lexicon: WordLexicon
    neighbours: I32  # their index
    parts: U8  # by `word_parts`
    characters: CharacterModel
    costs: EditCosts
    replacements: Replacements
    rules: RewriteRules
    affixes: RewriteRules


class SearchScratch(NamedTuple):
    shortlist: Shortlist
    beam: Beam
    letters: U8
    keys: I64
    neighbours: I32


def empty_search() -> SearchScratch:
    keys, found = np.zeros(MOST_KEYS, np.int64), np.zeros(MOST_NEIGHBOURS + 1, np.int32)
    return SearchScratch(empty_shortlist(), empty_beam(), np.zeros(2 * ROW, np.uint8), keys, found)


@kernel
def _prepare(offered: I32, size: int, word: int, frequency: int, flags: int, source: int) -> None:
    offered[sl.SIZE], offered[sl.WORD], offered[sl.SOURCE] = size, word, source
    offered[sl.FREQUENCY], offered[sl.FLAGS] = frequency, flags
    offered[sl.LISTING], offered[sl.RULE_CHANCE] = NOT_LISTED, 0


@kernel
def offer_word(lexicon: WordLexicon, costs: EditCosts, shortlist: Shortlist, word: int) -> None:
    frequency, flags = lexicon.traits[word + 1, lex.FREQUENCY], lexicon.traits[word + 1, lex.FLAGS]
    if frequency > shortlist.state[sl.FLOOR] and not flags & lex.NO_TARGET:
        size = copy_word(lexicon.words, word, shortlist.draft)
        _prepare(shortlist.offered, size, word, frequency, flags, f.NEIGHBOUR)
        offer(shortlist, costs)


@kernel
def look_up_draft(
    lexicon: WordLexicon, characters: CharacterModel, shortlist: Shortlist, size: int, source: int
) -> bool:
    """Prepare to offer the draft, which the lexicon may lack. False if it is no target."""
    word = find_word(lexicon.words, shortlist.draft, 0, size)
    frequency, flags = (
        lexicon.traits[word + 1, lex.FREQUENCY] + 0,
        lexicon.traits[word + 1, lex.FLAGS],
    )
    if word == ABSENT:
        by_letters = BILLION - surprisal(characters.counts, shortlist.draft, size)[0]
        frequency = max(min(by_letters, _LIKELIEST_UNKNOWN), _RAREST)
    _prepare(shortlist.offered, size, word, frequency, flags, source)
    return 0 < size <= LONGEST and not flags & lex.NO_TARGET


@kernel
def offer_listed(tables: SearchTables, shortlist: Shortlist, form: int, source: int) -> None:
    replacements = tables.replacements
    for listing in range(replacements.firsts[form], replacements.firsts[form + 1]):
        target = replacements.targets[listing]
        size = copy_word(replacements.forms, target, shortlist.draft)
        look_up_draft(tables.lexicon, tables.characters, shortlist, size, source)
        shortlist.offered[sl.LISTING] = listing
        shortlist.offered[sl.FLAGS] |= replacements.forms_seen[target, lex.FORM_FLAGS]
        offer(shortlist, tables.costs)


@kernel
def read_out(alphabet: Alphabet, costs: EditCosts, shortlist: Shortlist) -> None:
    """Fill `read`, so that `2dayyy` is `todayy`. The second letter of a long run comes cheap."""
    word, out, size = shortlist.written, shortlist.read, shortlist.state[sl.WRITTEN_SIZE]
    length = stretched = 0
    for at in range(size):
        digit = word[at] - ZERO if is_digit(word[at]) and length + size - at + 7 <= LONGEST else -1
        if digit >= 0 and alphabet.syllables[digit, 0]:
            for letter in alphabet.syllables[digit]:
                out[length] = letter
                length += letter != 0
        elif at >= 2 and word[at] == word[at - 1] == word[at - 2]:
            stretched |= 1 << length - 1
        else:
            out[length] = word[at]
            length += 1
    shortlist.state[sl.READ_SIZE] = length
    addition_costs(costs, out, length, shortlist.adding)
    for at in range(1, length if stretched else 0):
        if out[at] == out[at - 1]:
            shortlist.adding[at] = 1 if stretched >> at & 1 else STEPS


@kernel
def offer_listed_shorter(tables: SearchTables, shortlist: Shortlist, letters: U8) -> None:
    """What the lists have for a word with its repeated letters cut: `plsss` as `pls`."""
    for keeps_doubles in range(2):
        length = 0
        for at in range(shortlist.state[sl.READ_SIZE]):
            letters[length] = shortlist.read[at]
            is_repeat = at > 0 and letters[length] == shortlist.read[at - 1]
            length += not is_repeat or (keeps_doubles and shortlist.adding[at] > 1)
        form = find_word(tables.replacements.forms, letters, 0, length)
        if form != ABSENT and length < shortlist.state[sl.WRITTEN_SIZE]:
            offer_listed(tables, shortlist, form, f.LISTED_SHORTER)


@kernel
def offer_listed_longer(tables: SearchTables, shortlist: Shortlist, letters: U8) -> None:
    """What the lists have for a word after a syllable that is a digit: `moro` as `2moro`."""
    length = copy_bytes(shortlist.written, 0, shortlist.state[sl.WRITTEN_SIZE], letters, 1)
    for digit in range(10):
        letters[0] = ZERO + digit
        form = find_word(tables.replacements.forms, letters, 0, length)
        if form != ABSENT:
            offer_listed(tables, shortlist, form, f.LISTED_SHORTER)


@kernel
def _offer_edit(tables: SearchTables, search: SearchScratch, at: int, size: int, rest: int) -> None:
    """Offer the word with `search.letters[at:size]` in place of its letters from `at` to `rest`."""
    shortlist, draft = search.shortlist, search.letters
    copy_bytes(shortlist.read, 0, at, draft, 0)
    size = copy_bytes(shortlist.read, rest, shortlist.state[sl.READ_SIZE], draft, size)
    found = find_word(tables.lexicon.words, draft, 0, size)
    if found != ABSENT:
        offer_word(tables.lexicon, tables.costs, shortlist, found)


@kernel
def offer_slips(tables: SearchTables, search: SearchScratch) -> None:
    """Every word one edit away, however rare."""
    word, size = search.shortlist.read, search.shortlist.state[sl.READ_SIZE] + 0
    draft, parts, ends = search.letters, tables.parts, search.keys
    ends[size], known_from, start = NO_END, size, NO_START
    while known_from > 0 and is_part(parts, mix(ends[known_from], word[known_from - 1] + 0)):
        known_from -= 1
        ends[known_from] = mix(ends[known_from + 1], word[known_from] + 0)
    for at in range(size + 1):
        for rest in range(max(at, known_from), min(at + 1, size) + 1):  # insert, or replace
            for letter in tables.characters.letters:
                if is_part(parts, mix(start, letter + 0)) and is_part(
                    parts, mix(ends[rest], letter + 0)
                ):
                    draft[at] = letter
                    _offer_edit(tables, search, at, at + 1, rest)
        if known_from <= at + 1 <= size:
            _offer_edit(tables, search, at, at, at + 1)
        if known_from <= at + 2 <= size:
            draft[at], draft[at + 1] = word[at + 1], word[at]
            _offer_edit(tables, search, at, at + 2, at + 2)
        start = mix(start, word[at] + 0)
        if not is_part(parts, start):
            return


@kernel
def offer_rewrites(tables: SearchTables, shortlist: Shortlist, word: U8) -> None:
    rules, draft = tables.rules, shortlist.draft
    size = with_edges(shortlist.written, shortlist.state[sl.WRITTEN_SIZE], word)
    for start in range(size - 1):
        for end in range(start + 1, min(start + LONGEST_PATTERN, size) + 1):
            pattern = find_word(rules.patterns, word, start, end)
            if pattern == ABSENT:  # every start of a pattern is in the table
                break
            for rule in range(rules.firsts[pattern], rules.firsts[pattern + 1]):
                length = rewrite(rules, rule, word, start, end, size, draft)
                is_known = (
                    length > 0 and find_word(tables.lexicon.words, draft, 0, length) != ABSENT
                )
                if not is_known and rules.chances[rule] < _SURE_RULE:
                    continue
                if look_up_draft(tables.lexicon, tables.characters, shortlist, length, f.REWRITTEN):
                    shortlist.offered[sl.RULE_CHANCE] = rules.chances[rule]
                    offer(shortlist, tables.costs)


@kernel
def offer_splits(lexicon: WordLexicon, costs: EditCosts, shortlist: Shortlist, own: U8) -> None:
    """Also note in `own` how the word may be built of known ones."""
    word, draft, size = shortlist.written, shortlist.draft, shortlist.state[sl.WRITTEN_SIZE] + 0
    traits, own[f.AFTER_STEM] = lexicon.traits, LONGEST
    for cut in range(1, size):
        draft[copy_bytes(word, 0, cut, draft, 0)] = BLANK
        first = find_word(lexicon.words, word, 0, cut) + 1
        if cut <= 2:  # an elided word, as in l'homme
            draft[cut] = APOSTROPHE
            elided = find_word(lexicon.words, draft, 0, cut + 1) + 1
            if traits[elided, lex.IN_PROSE] > traits[first, lex.IN_PROSE]:
                first = elided
            else:
                draft[cut] = BLANK
        if not traits[first, lex.STANDING]:
            continue
        own[f.AFTER_STEM] = size - cut if cut > 3 else LONGEST
        second = find_word(lexicon.words, word, cut, size) + 1
        if not traits[second, lex.STANDING]:
            continue
        frequencies = traits[first, lex.FREQUENCY] + 0, traits[second, lex.FREQUENCY] + 0
        if 3 <= cut <= size - 3:
            own[f.COMPOUND] = max(own[f.COMPOUND] + 0, min(frequencies))
        flags = traits[first, lex.FLAGS] | traits[second, lex.FLAGS]
        if not flags & lex.NO_TARGET and size < LONGEST:
            copy_bytes(word, cut, size, draft, cut + 1)
            frequency = frequencies[0] + frequencies[1] - BILLION
            _prepare(shortlist.offered, size + 1, ABSENT, frequency, flags, f.SPLIT)
            offer(shortlist, costs)


@kernel
def letters_between_words(lexicon: WordLexicon, word: U8, size: int, after_stem: int) -> int:
    """Few in a compound, however its parts are linked. `after_stem` follow its longest start."""
    for start in range(_SHORTEST_PART, size - _SHORTEST_PART + 1):
        if lexicon.traits[find_word(lexicon.words, word, start, size) + 1, lex.STANDING]:
            return start - max(size - after_stem, 0)
    return LONGEST


@kernel
def offer_for_digits(tables: SearchTables, shortlist: Shortlist) -> None:
    """`fr33` as `free`, and `anak2nya` as `anak-anaknya`."""
    word, draft, size = shortlist.written, shortlist.draft, shortlist.state[sl.WRITTEN_SIZE] + 0
    alphabet, mark = tables.alphabet, 0
    for at in range(size):
        draft[at] = alphabet.lookalikes[word[at] - ZERO] if is_digit(word[at]) else word[at]
        mark = at if word[at] == alphabet.repeat_mark else mark
    is_target = look_up_draft(tables.lexicon, tables.characters, shortlist, size, f.UNMASKED)
    if is_target and shortlist.offered[sl.WORD] != ABSENT:
        shortlist.offered[sl.RULE_CHANCE] = 1
        offer(shortlist, tables.costs)
    if mark > 1:
        draft[copy_bytes(word, 0, mark, draft, 0)] = HYPHEN
        length = copy_bytes(word, mark + 1, size, draft, copy_bytes(word, 0, mark, draft, mark + 1))
        if look_up_draft(tables.lexicon, tables.characters, shortlist, length, f.DOUBLED):
            shortlist.offered[sl.RULE_CHANCE] = 100
            shortlist.offered[sl.FREQUENCY] = max(shortlist.offered[sl.FREQUENCY], _FREQUENT)
            offer(shortlist, tables.costs)


@kernel
def offer_same_start(lexicon: WordLexicon, costs: EditCosts, shortlist: Shortlist) -> None:
    """Poor spellers get little right but the first letter, and no key can find such a word."""
    words = lexicon.words
    for word in range(len(lexicon.traits) - 1):
        traits = lexicon.traits[word + 1]
        if traits[lex.FREQUENCY] > _WORTH_GUESSING or traits[lex.MISSPELT]:
            longer = words.offsets[word + 1] - words.offsets[word] - shortlist.state[sl.READ_SIZE]
            if words.data[words.offsets[word]] == shortlist.read[0] and -2 <= longer <= 4:
                offer_word(lexicon, costs, shortlist, word)
