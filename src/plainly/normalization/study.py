"""Works out, once for each distinct word, everything about it that needs no context."""

import math

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import LOWER, UPPER, copy_bytes, width
from plainly.normalization import alphabet as casings
from plainly.normalization import features as f
from plainly.normalization import lexicon as traits
from plainly.normalization import shortlist as entry
from plainly.normalization.alphabet import BLANK
from plainly.normalization.candidates import QUICK, Search, find_candidates
from plainly.normalization.contexts import ending_id, pair_count
from plainly.normalization.features import as_byte, signed_byte
from plainly.normalization.forest import log_odds
from plainly.normalization.hashed import STEPS, value_of
from plainly.normalization.lexicon import NOT_STANDARD, UNKNOWN, Lexicon, look_up
from plainly.normalization.model import Knowledge
from plainly.normalization.neighbours import BASE_KEY, SAME_LETTERS, SKELETON_KEY, make_keys
from plainly.normalization.notes import (
    CANDIDATES_USED,
    FIRST_CANDIDATE,
    FIRST_ID,
    LAST_ID,
    OWN_ID,
    SEEN_FROM_LEFT,
    SEEN_FROM_RIGHT,
    SIZE,
    WORDS_USED,
    Notes,
)
from plainly.normalization.rewriting import edit_key, oddness

_ZERO = ord("0")
_SURE, _OFTEN_RIGHT = 70, 10  # percent
#: Log odds under which a candidate is given up before the ranker sees it.
HOPELESS = -4.5


@kernel
def casing_of(data: U8, classes: U8, start: int, end: int) -> int:
    capitals = small = 0
    at = start
    while at < end:
        capitals += classes[at] == UPPER
        small += classes[at] == LOWER
        at += width(data[at])
    if capitals == 0:
        return casings.LOWER_CASE if small else casings.NO_CASE
    if small == 0:
        return casings.UPPER_CASE if capitals > 1 else casings.LONE_CAPITAL
    return casings.TITLE_CASE if capitals == 1 and classes[start] == UPPER else casings.MIXED_CASE


@kernel
def _count_marks(word: U8, size: int) -> tuple[int, int, int]:
    """A word's digits, letters with diacritics, and longest run of one letter."""
    digits = diacritics = run = longest = 0
    for at in range(size):
        digits += 0 <= word[at] - _ZERO <= 9
        diacritics += word[at] < BLANK
        run = run + 1 if at > 0 and word[at] == word[at - 1] else 1
        longest = max(longest, run)
    return digits, diacritics, longest


@kernel
def _copy_traits(lexicon: Lexicon, word: int, standing: int, out: U8) -> None:
    """A word without an id must look like one that only the training pairs gave an id."""
    copy_bytes(lexicon.traits[word], 0, traits.TRAITS, out, 0)
    out[traits.STANDING] = standing
    out[traits.FLAGS] &= traits.SETTLED - 1
    if word == UNKNOWN:
        out[traits.IN_CONTEXTS] = out[traits.WORD_CLASS] = 0


@kernel
def _in_context(knowledge: Knowledge, found: int, word: U8, start: int, end: int) -> int:
    """The id by which the context model knows a spelled word that has the id `found`."""
    if found != UNKNOWN and knowledge.lexicon.traits[found, traits.IN_CONTEXTS]:
        return found
    return ending_id(knowledge.contexts.shapes, word, start, end)


@kernel
def describe_target(knowledge: Knowledge, notes: Notes, row: int, word: U8, size: int) -> None:
    """Start a candidate's row with what the lexicon says of its words."""
    lexicon, out, links = knowledge.lexicon, notes.candidates[row], notes.candidate_links[row]
    links[SIZE] = copy_bytes(word, 0, size, notes.spellings[row], 0)
    for feature in range(f.CANDIDATE_FEATURES):
        out[feature] = 0
    start, flags = 0, 0
    for end in range(size + 1):
        if end == size or word[end] == BLANK:
            found, standing = look_up(lexicon, word, start, end)
            flags |= lexicon.traits[found, traits.FLAGS]
            if start == 0 or standing < out[traits.STANDING]:
                _copy_traits(lexicon, found, standing, out)
            found = _in_context(knowledge, found, word, start, end)
            if start == 0:
                links[FIRST_ID], out[f.SHORTEST_WORD] = found, end
            links[LAST_ID], out[f.SHORTEST_WORD] = found, min(out[f.SHORTEST_WORD] + 0, end - start)
            out[f.WORDS] += 1
            start = end + 1
    out[traits.FLAGS] = flags & (traits.SETTLED - 1)


@kernel
def _compare(knowledge: Knowledge, search: Search, own: U8, size: int, index: int, out: U8) -> None:
    """The features of how the shortlist's entry `index` differs from the written word."""
    shortlist, keys = search.shortlist, search.keys
    written, word, entries = shortlist.written, shortlist.words[index], shortlist.entries
    length, cost = entries[index, entry.SIZE], entries[index, entry.COST]
    frequency, rival = entries[index, entry.FREQUENCY], -1000
    for other in range(shortlist.state[entry.COUNT]):
        if other != index:
            rival = max(rival, entries[other, entry.FREQUENCY] - entries[other, entry.COST])
    out[f.SOURCE], out[traits.FREQUENCY] = entries[index, entry.SOURCE], as_byte(frequency)
    out[f.COST], out[f.COST_PER_LETTER] = as_byte(cost // 2), as_byte(2 * cost // size)
    out[f.SCORE] = signed_byte((frequency - cost) // 2)
    out[f.LEAD] = signed_byte(frequency - cost - rival)
    out[f.FREQUENCY_GAIN] = signed_byte((frequency - own[traits.FREQUENCY]) // 2)
    odd = oddness(knowledge.rewriter.letter_costs, word, length)
    out[f.ODDNESS_GAIN] = signed_byte((own[f.ODDNESS] * (size + 1) // 2 - odd) // 2)
    out[f.LENGTH_GAIN] = signed_byte(length - size)
    out[f.DIACRITICS_GAIN] = signed_byte(_count_marks(word, length)[1] - own[f.DIACRITICS])
    shared = 0
    while shared < min(size, length) and word[length - 1 - shared] == written[size - 1 - shared]:
        shared += 1
    out[f.SHARED_END], shared = shared, 0
    while shared < min(size, length) and word[shared] == written[shared]:
        shared += 1
    out[f.SHARED_START] = shared
    out[f.SAME_CLASS] = out[traits.WORD_CLASS] == own[traits.WORD_CLASS] != 0
    at_end = min(out[f.SHARED_END] + 0, min(size, length) - shared)
    for side in range(3):
        key = edit_key(written, size, word, length, shared - (side == 1), at_end - (side == 2))
        out[f.EDIT_CHANCE + side] = value_of(knowledge.rewriter.edit_chances, key)
    make_keys(knowledge.alphabet, written, 0, size, SAME_LETTERS, shortlist.letters, keys)
    base, skeleton = keys[BASE_KEY], keys[SKELETON_KEY]
    make_keys(knowledge.alphabet, word, 0, length, SAME_LETTERS, shortlist.letters, keys)
    if keys[BASE_KEY] == base:
        out[f.LIKENESS] = f.SAME_BASE
    elif shared == size:
        out[f.LIKENESS] = f.STARTS_ALIKE
    elif keys[SKELETON_KEY] == skeleton:
        out[f.LIKENESS] = f.SAME_SKELETON


@kernel
def is_harmless(own: U8, candidate: U8) -> bool:
    """Whether a replacement adds no slur or obscenity, and neither loses nor invents a negation."""
    written, standard = own[traits.FLAGS], candidate[traits.FLAGS]
    same_letters = candidate[f.LIKENESS] == f.SAME_BASE and candidate[f.WORDS] == 1
    if (written | standard) & traits.SLUR:
        return False
    if standard & traits.OBSCENE and not written & traits.OBSCENE:
        stretched = same_letters and own[f.LONGEST_RUN] > 2
        vouched = candidate[f.FIRST_EVIDENCE + traits.LABEL_SHARE] >= _SURE
        if own[traits.STANDING] > traits.RARE_FORM or not (stretched or vouched):
            return False
    if written & traits.NEGATION:
        return bool(standard & traits.NEGATION)
    invents = standard & traits.NEGATION and own[traits.STANDING] > traits.NAME
    return bool(same_letters or candidate[f.SOURCE] == f.LISTED or not invents)


@kernel
def _is_idle(own: U8, candidate: U8) -> bool:
    """A common word is not taken for a different one that is no commoner, unless a list says so."""
    is_guess = candidate[f.SOURCE] != f.LISTED and candidate[f.LIKENESS] != f.SAME_BASE
    is_common = own[traits.STANDING] == traits.COMMON and own[traits.IN_PROSE] > 2 * STEPS
    return bool(is_guess and is_common and candidate[f.FREQUENCY_GAIN] < signed_byte(STEPS // 2))


@kernel
def _plausibility(own: U8, candidate: U8) -> int:
    """A rough chance in percent that a candidate is right, whatever the context."""
    evidence = candidate[f.FIRST_EVIDENCE :]
    if own[traits.SEEN] > STEPS or (own[traits.SEEN] and not own[traits.LABEL_KEPT]):
        return int(evidence[traits.PAIR_SHARE])
    if own[traits.LABEL_KEPT]:
        return int(evidence[traits.LABEL_SHARE])
    return int(100 / (1 + math.exp((128 - candidate[f.PRIOR]) / STEPS)))


@kernel
def _passes_screen(knowledge: Knowledge, own: U8, candidate: U8, features: U8) -> bool:
    """Note the candidate's prior, and say whether any context could make it win."""
    copy_bytes(own, 0, f.WORD_FEATURES, features, 0)
    copy_bytes(candidate, 0, f.CANDIDATE_FEATURES, features, f.WORD_FEATURES)
    odds = log_odds(knowledge.screen, features, True)
    candidate[f.PRIOR] = signed_byte(int(odds * STEPS))
    evidence = candidate[f.FIRST_EVIDENCE :]
    share = max(evidence[traits.PAIR_SHARE], evidence[traits.LABEL_SHARE])
    return bool(odds > HOPELESS or share >= _OFTEN_RIGHT)


@kernel
def _note_candidates(
    knowledge: Knowledge, search: Search, effort: int, notes: Notes, row: int
) -> None:
    lexicon, shortlist = knowledge.lexicon, search.shortlist
    own, links = notes.words[row], notes.word_links[row]
    for index in range(shortlist.state[entry.COUNT]):
        new = notes.used[CANDIDATES_USED]
        out, ids = notes.candidates[new], notes.candidate_links[new]
        size, listing = (
            shortlist.entries[index, entry.SIZE],
            shortlist.entries[index, entry.LISTING],
        )
        describe_target(knowledge, notes, new, shortlist.words[index], size)
        _compare(knowledge, search, own, own[f.LENGTH], index, out)
        if listing != entry.NOT_LISTED:
            copy_bytes(lexicon.evidence[listing], 0, traits.EVIDENCE, out, f.FIRST_EVIDENCE)
        if out[f.WORDS] > 1:
            out[f.INNER_PAIR] = pair_count(knowledge.contexts, ids[FIRST_ID], ids[LAST_ID])
        if not is_harmless(own, out) or (_is_idle(own, out) and effort == QUICK):
            continue
        if not _passes_screen(knowledge, own, out, search.features) and effort == QUICK:
            continue
        notes.used[CANDIDATES_USED] += 1
        own[f.CANDIDATES] += 1
        chance = _plausibility(own, out)
        if chance > own[f.NOISINESS]:
            own[f.NOISINESS] = chance
            if chance >= 50:
                links[SEEN_FROM_LEFT], links[SEEN_FROM_RIGHT] = ids[FIRST_ID], ids[LAST_ID]


@kernel
def study_word(
    knowledge: Knowledge,
    index: I32,
    search: Search,
    size: int,
    casing: int,
    effort: int,
    notes: Notes,
) -> int:
    """Make the notes on the word that is spelled in the shortlist, and return their row."""
    lexicon, written = knowledge.lexicon, search.shortlist.written
    row = int(notes.used[WORDS_USED])
    notes.used[WORDS_USED] += 1
    own, links = notes.words[row], notes.word_links[row]
    word, standing = look_up(lexicon, written, 0, size) if size else (UNKNOWN, NOT_STANDARD)
    _copy_traits(lexicon, word, standing, own)
    own[f.LENGTH], own[f.CASING] = size, casing
    own[f.DIGITS], own[f.DIACRITICS], own[f.LONGEST_RUN] = _count_marks(written, size)
    own[f.ODDNESS] = own[f.NOISINESS] = own[f.CANDIDATES] = 0
    in_context = _in_context(knowledge, word, written, 0, 0 if own[f.DIGITS] else size)
    if size and own[f.DIGITS] == size:
        in_context = traits.A_NUMBER
    links[OWN_ID] = links[SEEN_FROM_LEFT] = links[SEEN_FROM_RIGHT] = in_context
    links[FIRST_CANDIDATE] = notes.used[CANDIDATES_USED]
    is_settled = (lexicon.traits[word, traits.FLAGS] & traits.SETTLED << casing) != 0
    if size and not (is_settled and effort == QUICK):
        find_candidates(knowledge, index, search, word, own, effort)
        if search.shortlist.state[entry.COUNT]:
            odd = oddness(knowledge.rewriter.letter_costs, written, size)
            own[f.ODDNESS] = as_byte(2 * odd // (size + 1))
            _note_candidates(knowledge, search, effort, notes, row)
    return row
