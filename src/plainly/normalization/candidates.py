"""Where a word's candidates come from: lists, neighbours, slips, rules, respelling and splits."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT, find_word
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization import shortlist as sl
from plainly.normalization.alphabet import (
    APOSTROPHE,
    BLANK,
    EDGE,
    HYPHEN,
    LONGEST,
    ROW,
    ZERO,
    Alphabet,
    is_digit,
)
from plainly.normalization.character_model import (
    Beam,
    CharacterModel,
    empty_beam,
    is_trigram,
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

LONGEST_PATTERN = 5
_FREQUENT, _WORTH_GUESSING = 8 * STEPS, 5 * STEPS
_RAREST, _LIKELIEST_UNKNOWN = STEPS, 4 * STEPS
#: A rule must be this sure, in percent, to make a word that the lexicon lacks.
_SURE_RULE = 25


class SearchTables(NamedTuple):
    alphabet: Alphabet
    lexicon: WordLexicon
    neighbours: I32  # their index
    characters: CharacterModel
    costs: EditCosts
    replacements: Replacements
    rules: RewriteRules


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
def offer_slips(
    lexicon: WordLexicon, costs: EditCosts, characters: CharacterModel, search: SearchScratch
) -> None:
    """Every word one edit away, however rare. Only spellings of known trigrams are tried."""
    shortlist, draft, trigrams = search.shortlist, search.letters, characters.trigrams
    word, size = shortlist.read, shortlist.state[sl.READ_SIZE] + 0
    first, second = 0, EDGE
    for at in range(size + 1):
        copy_bytes(word, 0, at, draft, 0)
        for cut in range(min(3, size - at + 1)):  # the letters that the edit replaces
            rest = at + cut
            after = word[rest] + 0 if rest < size else EDGE
            # The edit writes one letter, or else undoes an insertion or a swap.
            for option in range(-1, len(characters.letters) if cut < 2 else 0):
                length = at
                if option >= 0:
                    letter = characters.letters[option] + 0
                    if not is_trigram(trigrams, second, letter, after):
                        continue
                    if not is_trigram(trigrams, first, second, letter):
                        continue
                    if rest < size and not is_trigram(
                        trigrams, letter, after, word[rest + 1] + 0 if rest + 1 < size else EDGE
                    ):
                        continue
                    draft[at], length = letter, at + 1
                elif cut == 2:
                    draft[at], draft[at + 1], length = word[at + 1], word[at], at + 2
                found = find_word(
                    lexicon.words, draft, 0, copy_bytes(word, rest, size, draft, length)
                )
                if found != ABSENT:
                    offer_word(lexicon, costs, shortlist, found)
        if at < size and not is_trigram(trigrams, first, second, word[at]):
            return  # no later edit can mend this
        first, second = second, word[at] + 0


@kernel
def offer_rewrites(tables: SearchTables, shortlist: Shortlist, word: U8) -> None:
    rules, draft, size = tables.rules, shortlist.draft, shortlist.state[sl.WRITTEN_SIZE] + 2
    word[0] = word[copy_bytes(shortlist.written, 0, size - 2, word, 1)] = EDGE
    for start in range(size - 1):
        for end in range(start + 1, min(start + LONGEST_PATTERN, size) + 1):
            pattern = find_word(rules.patterns, word, start, end)
            if pattern == ABSENT:  # every start of a pattern is in the table
                break
            for rule in range(rules.firsts[pattern], rules.firsts[pattern + 1]):
                offsets, result = rules.patterns.offsets, rules.results[rule]
                length = copy_bytes(word, 0, start, draft, 0)
                length = copy_bytes(
                    rules.patterns.data, offsets[result], offsets[result + 1], draft, length
                )
                length = copy_bytes(
                    draft, 1, copy_bytes(word, end, size, draft, length) - 1, draft, 0
                )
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
        if lexicon.traits[word + 1, lex.FREQUENCY] > _WORTH_GUESSING:
            longer = words.offsets[word + 1] - words.offsets[word] - shortlist.state[sl.READ_SIZE]
            if words.data[words.offsets[word]] == shortlist.read[0] and -2 <= longer <= 4:
                offer_word(lexicon, costs, shortlist, word)
