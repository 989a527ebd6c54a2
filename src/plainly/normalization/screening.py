"""Describes words and their candidates, and screens those without context, once for each word."""

import math
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.ragged import Ragged, with_room
from plainly.engine.texts import Texts
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT, WordTable, find_word
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization import shortlist as sl
from plainly.normalization.alphabet import (
    APOSTROPHE,
    BLANK,
    LONGEST,
    LOWER_CASE,
    ROW,
    encode,
    is_digit,
)
from plainly.normalization.analogy import by_analogy
from plainly.normalization.candidates import (
    SearchScratch,
    SearchTables,
    empty_search,
    letters_between_words,
)
from plainly.normalization.character_model import surprisal
from plainly.normalization.comparison import compare, count_letters, keeps_promises, known_share
from plainly.normalization.context_network import PARTS, input_rows, output_rows
from plainly.normalization.features import as_byte, signed_byte
from plainly.normalization.forest import SETTLED, Forest, log_odds
from plainly.normalization.lexicon import BILLION, STEPS
from plainly.normalization.repair_kinds import DIACRITICS, REAL_WORD
from plainly.normalization.search import find_candidates
from plainly.normalization.shortlist import MOST_CANDIDATES, Shortlist
from plainly.normalization.word_pairs import ANY_WORD, has_pair, word_hash

#: A candidate with lower log odds than this is given up, whatever its context. A dictionary's word
#: needs more, or else a cue, since it would be weighed so often, and could so often be harmed.
_LEAST_PRIOR, _LEAST_PRIOR_IF_STANDARD = -5.5, -4.0
_FREQUENT = 13 * STEPS  # about once in 2,000 words; from here on it needs ever more
#: A usual reading of a form is always weighed in context, however seldom prose needs it.
#: So are diacritics that some post was seen to lack.
_USUAL_SHARE, _LEAST_PRIOR_IF_USUAL = 20, -3.5
#: The screen's trees start from these log odds.
SCREEN_START = -3.0
# The columns of a word's or a candidate's network rows: as an input, as an output, and for a
# phrase the output rows of its last word. A written word has in their place its hash, whether
# it may be the first half of a word, and whether it is weighed only beside a cue.
AS_INPUT, AS_OUTPUT, LAST_WORD, ROW_COLUMNS = range(0, 4 * PARTS, PARTS)
HASH, STARTS_MERGE, NEEDS_CUE = range(LAST_WORD, ROW_COLUMNS)
_SURE_PRIOR = STEPS
_RARE_IN_PROSE = 6 * STEPS
#: A form that no source holds is this much rarer than its letters or its relatives predict.
_UNSEEN = 3 * STEPS


class Candidates(NamedTuple):
    features: U8Matrix
    rows: I32Matrix
    spellings: U8Matrix  # encoded


class ScreenedWords(NamedTuple):
    features: U8Matrix
    rows: I32Matrix
    candidates: Ragged  # of Candidates


class Screen(NamedTuple):
    """Without trees, it lets every candidate through."""

    trees: Forest
    priors: U8
    input_words: WordTable
    output_words: WordTable
    kinds: int  # of repair, that the language has
    wide: bool  # whether to search far and keep everything, for suggestions


#: Scratch space that no thread is using.
_idle: list[tuple[SearchScratch, U8Matrix]] = []


def screen_words(tables: SearchTables, screen: Screen, words: Texts) -> ScreenedWords:
    count, done = words.size, 0
    features = np.zeros((count, f.WORD_FEATURES), np.uint8)
    rows, offsets = np.zeros((count, ROW_COLUMNS), np.int32), np.zeros(count + 1, np.int64)
    room = count + MOST_CANDIDATES
    found = Candidates(
        np.zeros((room, f.CANDIDATE_FEATURES), np.uint8),
        np.zeros((room, ROW_COLUMNS), np.int32),
        np.zeros((room, LONGEST + 1), np.uint8),
    )
    try:
        scratch = _idle.pop()
    except IndexError:
        scratch = empty_search(), np.zeros((3, max(2 * ROW, f.SCREEN_FEATURES)), np.uint8)
    while (
        done := screen_some(tables, screen, *scratch, words, done, features, rows, offsets, found)
    ) < count:
        room = count - done + MOST_CANDIDATES
        found = Candidates(*(with_room(column, offsets.item(done), room) for column in found))
    _idle.append(scratch)
    return ScreenedWords(features, rows, Ragged(found, offsets))


@kernel
def _describe_word(tables: SearchTables, priors: U8, word: U8, size: int, own: U8) -> int:
    """Fill the features of a written word, and return its id as a form."""
    traits = tables.lexicon.traits[find_word(tables.lexicon.words, word, 0, size) + 1]
    copy_bytes(traits, 0, lex.TRAITS, own, 0)
    form = find_word(tables.replacements.forms, word, 0, size)
    if form != ABSENT:
        copy_bytes(tables.replacements.forms_seen[form], 0, lex.FORM_COLUMNS, own, f.FIRST_SEEN)
    copy_bytes(priors, 0, f.PRIORS, own, f.FIRST_PRIOR)
    own[f.LENGTH], own[f.ACCENTS] = size, count_letters(tables.alphabet.bases, word, size)[0]
    for at in range(size):
        own[f.DIGITS] += is_digit(word[at])
    own[f.INFORMALITY] = as_byte(own[lex.IN_POSTS] - max(own[lex.IN_PROSE] + 0, _RARE_IN_PROSE))
    return form


@kernel
def _describe_spelling(tables: SearchTables, word: U8, own: U8, drafts: U8Matrix) -> int:
    """Fill in how much the written word looks like one of the language. Return its surprisal."""
    size, own[f.EXPECTED] = own[f.LENGTH] + 0, own[lex.FREQUENCY]
    if own[lex.STANDING] == lex.STANDARD:
        return 0
    cost, worst = surprisal(tables.characters.counts, word, size)
    own[f.SURPRISAL], own[f.WORST_LETTER] = as_byte(4 * cost // (size + 1)), as_byte(worst)
    chances, predicted = by_analogy(
        tables.lexicon, tables.affixes, word, size, drafts[0], drafts[1]
    )
    own[f.ANALOGY] = as_byte(chances)
    own[f.EXPECTED] = as_byte(
        max(own[lex.FREQUENCY] + 0, predicted - _UNSEEN, BILLION - cost - _UNSEEN)
    )
    own[f.BETWEEN_WORDS] = signed_byte(
        letters_between_words(tables.lexicon, word, size, own[f.AFTER_STEM])
    )
    return cost


@kernel
def _describe_candidate(
    tables: SearchTables, shortlist: Shortlist, at: int, own: U8, row: U8, drafts: U8Matrix
) -> None:
    entry, word = shortlist.entries[at], shortlist.words[at]
    for feature in range(f.CANDIDATE_FEATURES):
        row[feature] = 0
    copy_bytes(tables.lexicon.traits[entry[sl.WORD] + 1], 0, lex.TRAITS, row, 0)
    if entry[sl.LISTING] != sl.NOT_LISTED:
        evidence = tables.replacements.evidence[entry[sl.LISTING]]
        copy_bytes(evidence, 0, lex.EVIDENCE_COLUMNS, row, f.FIRST_EVIDENCE)
    score, rival = entry[sl.FREQUENCY] - entry[sl.COST], -f.EVEN
    for other in range(shortlist.state[sl.COUNT]):
        if other != at:
            rival = max(
                rival, shortlist.entries[other, sl.FREQUENCY] - shortlist.entries[other, sl.COST]
            )
    row[lex.FLAGS], row[f.SIZE], row[f.SOURCE] = entry[sl.FLAGS], entry[sl.SIZE], entry[sl.SOURCE]
    row[f.COST], row[f.RULE_CHANCE] = as_byte(entry[sl.COST]), entry[sl.RULE_CHANCE]
    row[f.SCORE], row[f.LEAD] = signed_byte(score), signed_byte(score - rival)
    row[f.MARGIN] = signed_byte(score - own[lex.FREQUENCY])
    row[f.OVER_EXPECTED] = signed_byte(score - own[f.EXPECTED])
    if entry[sl.WORD] == ABSENT and entry[sl.SOURCE] != f.SPLIT:
        size = entry[sl.SIZE]
        chances = by_analogy(tables.lexicon, tables.affixes, word, size, drafts[0], drafts[1])[0]
        row[f.RELATIVES] = as_byte(chances)
    row[f.PROSE_GAIN] = signed_byte(row[lex.IN_PROSE] + 0 - own[lex.IN_PROSE])
    compare(tables.alphabet, shortlist.written, own, word, row, drafts)


@kernel
def _network_rows(
    screen: Screen, bases: U8, word: U8, size: int, casing: int, draft: U8, out: I32
) -> None:
    """A phrase is known by its first word and its last. An elided word ends with its apostrophe."""
    end, last = size, 0
    if find_word(screen.output_words, word, 0, size) == ABSENT:
        for at in range(1, size - 1):
            if word[at] == BLANK or (word[at] == APOSTROPHE and at < 3):
                end, last = min(end, at + (word[at] != BLANK)), at + 1
    input_rows(screen.input_words, bases, word, 0, end, casing, draft, out[AS_INPUT:])
    output_rows(screen.output_words, word, 0, end, out[AS_OUTPUT:])
    out[LAST_WORD] = ABSENT
    if last:
        output_rows(screen.output_words, word, last, size, out[LAST_WORD:])


@kernel
def _lowest_prior(row: U8) -> float:
    if known_share(row) >= _USUAL_SHARE:
        return _LEAST_PRIOR_IF_USUAL
    was_lacking = row[f.KINDS] == DIACRITICS and row[f.FIRST_EVIDENCE + lex.PAIR_COUNT] > 0
    return _LEAST_PRIOR if was_lacking or row[f.FIRST_EVIDENCE + lex.CONFUSABLE] else -100.0


@kernel
def _needed_prior(own: U8, row: U8) -> float:
    if own[lex.STANDING] != lex.STANDARD or row[f.KINDS] & DIACRITICS:
        return _LEAST_PRIOR
    is_mistake = row[f.KINDS] == REAL_WORD and known_share(row) < _USUAL_SHARE
    return (
        _LEAST_PRIOR_IF_STANDARD + is_mistake * max(own[lex.FREQUENCY] - _FREQUENT, 0) / STEPS / 2
    )


@kernel
def _needs_cue(own: U8, candidates: U8Matrix) -> bool:
    for at in range(len(candidates)):
        if candidates[at, f.PRIOR] - f.EVEN >= STEPS * _needed_prior(own, candidates[at]):
            return False
    return True


@kernel
def _screen_candidates(
    tables: SearchTables,
    screen: Screen,
    shortlist: Shortlist,
    drafts: U8Matrix,
    own: U8,
    found: Candidates,
    used: int,
) -> int:
    """Append the candidates that may be right somewhere, and return the new number in `found`."""
    both, first, counts = drafts[2], used, tables.characters.counts
    row, written_cost = (
        both[f.WORD_FEATURES :],
        _describe_spelling(tables, shortlist.written, own, drafts),
    )
    own[f.RIVALS] = shortlist.state[sl.COUNT]
    copy_bytes(own, 0, f.WORD_FEATURES, both, 0)
    for at in range(shortlist.state[sl.COUNT]):
        entry, word = shortlist.entries[at], shortlist.words[at]
        is_behind = entry[sl.FREQUENCY] - entry[sl.COST] < shortlist.state[sl.FLOOR]
        if is_behind and entry[sl.LISTING] == sl.NOT_LISTED and not entry[sl.RULE_CHANCE]:
            continue
        _describe_candidate(tables, shortlist, at, own, row, drafts)
        if row[lex.FLAGS] & lex.SLUR and row[f.LIKENESS] >= f.SAME_BASE and not own[lex.STANDING]:
            return first  # the author wrote this slur, and no other word
        if not row[f.KINDS] or row[f.KINDS] & ~screen.kinds or not keeps_promises(own, row):
            continue
        gain = written_cost - surprisal(counts, word, entry[sl.SIZE])[0] if written_cost else 0
        row[f.SURPRISAL_GAIN] = signed_byte(gain // 2)
        prior = max(log_odds(screen.trees, both, SCREEN_START, SETTLED), _lowest_prior(row))
        is_confusable = row[f.FIRST_EVIDENCE + lex.CONFUSABLE] > 0
        if prior < _needed_prior(own, row) and not is_confusable and not screen.wide:
            continue
        row[f.PRIOR], percent = signed_byte(int(STEPS * prior)), int(100 / (1 + math.exp(-prior)))
        own[f.NOISE] = min(own[f.NOISE] + percent, 100)
        if row[f.KINDS] == DIACRITICS and row[f.ACCENT_GAIN] > f.EVEN:
            own[f.STRIPPED] = min(own[f.STRIPPED] + percent, 100)
        copy_bytes(row, 0, f.CANDIDATE_FEATURES, found.features[used], 0)
        copy_bytes(word, 0, entry[sl.SIZE], found.spellings[used], 0)
        _network_rows(
            screen,
            tables.alphabet.bases,
            word,
            entry[sl.SIZE],
            LOWER_CASE,
            drafts[0],
            found.rows[used],
        )
        used += 1
    return used


@kernel
def _read_as_repaired(found: Candidates, first: int, stop: int, rows: I32) -> None:
    """In the contexts of other words, a word that is surely noise counts as its repair."""
    least = f.EVEN + _SURE_PRIOR
    for at in range(first, stop):
        if found.features[at, f.PRIOR] > least and found.rows[at, LAST_WORD] == ABSENT:
            least = found.features[at, f.PRIOR] + 0
            meant = found.rows[at]
            rows[AS_INPUT], rows[AS_INPUT + 1] = meant[AS_INPUT], meant[AS_INPUT + 1]


@kernel
def screen_some(
    tables: SearchTables,
    screen: Screen,
    search: SearchScratch,
    drafts: U8Matrix,
    words: Texts,
    first: int,
    features: U8Matrix,
    rows: I32Matrix,
    offsets: I64,
    found: Candidates,
) -> int:
    """Go through the words from `first` on while `found` has room, and return the next one."""
    word = search.shortlist.written
    for at in range(first, len(features)):
        used, own = offsets[at], features[at]
        if used + MOST_CANDIDATES > len(found.features):
            return at
        size, casing, run = encode(
            tables.alphabet, words.data, words.offsets[at], words.offsets[at + 1], word
        )
        own[f.CASING], own[f.LONGEST_RUN] = casing, min(run, 8)
        _network_rows(screen, tables.alphabet.bases, word, size, casing, drafts[0], rows[at])
        rows[at, HASH] = word_hash(word, 0, size)
        rows[at, STARTS_MERGE] = size > 0 and has_pair(
            tables.replacements.merges, rows[at, HASH], ANY_WORD
        )
        if size:
            form = _describe_word(tables, screen.priors, word, size, own)
            find_candidates(tables, search, form, own, screen.wide)
            if search.shortlist.state[sl.COUNT]:
                used = _screen_candidates(
                    tables, screen, search.shortlist, drafts, own, found, used
                )
        _read_as_repaired(found, offsets[at], used, rows[at])
        rows[at, NEEDS_CUE] = _needs_cue(own, found.features[offsets[at] : used])
        offsets[at + 1] = used
    return len(features)
