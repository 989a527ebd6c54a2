"""Chooses, for each token in its context, between leaving it and one of its candidates."""

import math
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT
from plainly.normalization import features as f
from plainly.normalization import lexicon as traits
from plainly.normalization import notes as links
from plainly.normalization.alphabet import BLANK, LONGEST, spell, write_word
from plainly.normalization.candidates import QUICK, THOROUGH, WIDE, Search, empty_search
from plainly.normalization.contexts import UNLABELLED, merge_label, pair_count
from plainly.normalization.features import as_byte, signed_byte
from plainly.normalization.forest import Forest, log_odds
from plainly.normalization.guards import (
    belongs_to_next,
    casing_for,
    is_allowed,
    is_bound,
    is_counting,
    is_spelled_out,
    is_unit,
    leads_to_a_tag,
)
from plainly.normalization.hashed import STEPS
from plainly.normalization.model import Knowledge
from plainly.normalization.norms import MERGED, REPLACED, Norms
from plainly.normalization.notes import MERGE_ROW, NO_WORD, Notes, are_full, prefetch_notes
from plainly.normalization.shortlist import MOST_CANDIDATES
from plainly.normalization.study import (
    HOPELESS,
    casing_of,
    describe_target,
    is_harmless,
    study_word,
)
from plainly.normalization.surroundings import (
    MARGIN,
    STRETCH,
    Window,
    class_of,
    describe_fit,
    describe_place,
    empty_window,
    look_around,
    tally_stretch,
)
from plainly.normalization.usage import suitability
from plainly.tokens.ascii import DOT
from plainly.tokens.kinds import NUMBER
from plainly.tokens.scanner import Tokens

#: The most that one replacement can add to `Norms.data`.
LONGEST_REPLACEMENT = 3 * LONGEST
_LOG_SHARES = (STEPS * np.log(np.arange(256) + 0.1)).astype(np.int64)


class Task(NamedTuple):
    forest: Forest
    threshold: float  # the least chance at which a candidate is taken
    strict: bool  # only words outside the dictionary change, each to one word
    effort: int  # QUICK to normalize, THOROUGH to correct spelling only, WIDE to suggest


class Trace(NamedTuple):
    """Every candidate that was weighed, for training and for suggestions. It may have no rows."""

    features: U8Matrix
    spellings: U8Matrix  # ended by a zero
    tokens: I32
    log_odds: F32
    used: I64


def empty_trace(rows: int) -> Trace:
    return Trace(
        np.zeros((rows, f.FEATURES), np.uint8),
        np.zeros((rows, LONGEST + 1), np.uint8),
        np.zeros(rows, np.int32),
        np.zeros(rows, np.float32),
        np.zeros(1, np.int64),
    )


class Desk(NamedTuple):
    """Scratch space."""

    search: Search
    window: Window
    features: U8
    fits: U8Matrix  # per candidate
    totals: I64  # per candidate: its score with its lifts
    posteriors: I64  # per candidate: its prior with its gain in usage
    usages: I64  # per candidate
    readings: I64  # per candidate, then the word itself: its share in the list with its usage
    rows: I64  # per candidate: its row in the notes


def empty_desk(_room: int) -> Desk:
    most = MOST_CANDIDATES + 2
    return Desk(
        empty_search(),
        empty_window(),
        np.zeros(256, np.uint8),
        np.zeros((most, f.FIT_FEATURES), np.uint8),
        *(np.zeros(most, np.int64) for _ in range(5)),
    )


class Page(NamedTuple):
    """The texts in hand."""

    buffer: TextBuffer
    tokens: Tokens
    editable: U8  # per token
    lower_shift: I32


@inline_kernel
def _fill_window(
    knowledge: Knowledge,
    index: I32,
    effort: int,
    page: Page,
    text: int,
    first: int,
    notes: Notes,
    desk: Desk,
) -> bool:
    """Look up the stretch that starts at `first`, and study its new words while there is room."""
    buffer, tokens, window = page.buffer, page.tokens, desk.window
    end = tokens.firsts[text + 1]
    for at in range(min(end - first, STRETCH) + 2 * MARGIN):
        token, row, known_as = first + at - MARGIN, NO_WORD, traits.TEXT_EDGE
        if tokens.firsts[text] <= token < end:
            prefetch_notes(notes, tokens.words, token, len(page.editable))
            word, start, stop = tokens.words[token], tokens.starts[token], tokens.ends[token]
            if word == ABSENT:
                known_as = class_of(tokens.kinds[token], buffer.data[start])
            else:
                if notes.rows[word] == NO_WORD:
                    if are_full(notes):
                        return False
                    written = desk.search.shortlist.written
                    size = spell(
                        knowledge.alphabet, page.lower_shift, buffer.data, start, stop, written
                    )
                    casing = casing_of(buffer.data, buffer.classes, start, stop)
                    notes.rows[word] = study_word(
                        knowledge, index, desk.search, size, casing, effort, notes
                    )
                row = notes.rows[word]
                known_as = class_of(tokens.kinds[token], 0)
        window.rows[at], window.from_left[at], window.from_right[at] = row, known_as, known_as
        if row != NO_WORD and notes.word_links[row, links.SEEN_FROM_LEFT] != traits.UNKNOWN:
            window.from_left[at] = notes.word_links[row, links.SEEN_FROM_LEFT]
            window.from_right[at] = notes.word_links[row, links.SEEN_FROM_RIGHT]
    return True


@kernel
def _note_merge(
    knowledge: Knowledge, page: Page, token: int, at: int, notes: Notes, desk: Desk
) -> bool:
    """If this token and the next may be one word, describe that word in MERGE_ROW."""
    data, tokens, window = page.buffer.data, page.tokens, desk.window
    first = notes.word_links[window.rows[at], links.OWN_ID]
    second = notes.word_links[window.rows[at + 1], links.OWN_ID]
    label = merge_label(knowledge.contexts, first, second) if second >= traits.FIRST_WORD else 0
    if not label:
        return False
    gap = tokens.ends[token]
    if not page.editable[token + 1] or tokens.starts[token + 1] != gap + 1 or data[gap] != BLANK:
        return False
    if is_bound(page.buffer, gap + 1, tokens.ends[token + 1]):
        return False
    words, draft = knowledge.lexicon.words, desk.search.draft
    size = copy_bytes(words.data, words.offsets[first], words.offsets[first + 1], draft, 0)
    size = copy_bytes(words.data, words.offsets[second], words.offsets[second + 1], draft, size)
    if size > LONGEST:
        return False
    describe_target(knowledge, notes, MERGE_ROW, draft, size)
    merged = notes.candidate_links[MERGE_ROW, links.FIRST_ID]
    if belongs_to_next(knowledge, second, merged, window.from_left[at + 2]):
        return False
    out, following = notes.candidates[MERGE_ROW], notes.words[window.rows[at + 1]]
    out[f.SOURCE], out[f.SCORE] = f.MERGED_WITH_NEXT, signed_byte(out[traits.FREQUENCY] // 2)
    out[f.INNER_PAIR] = pair_count(knowledge.contexts, first, second)
    out[f.FREQUENCY_GAIN] = signed_byte(out[traits.IN_CONTEXTS] + 0 - out[f.INNER_PAIR])
    out[f.SHORTEST_WORD], out[f.COST] = following[f.LENGTH], following[traits.STANDING]
    out[f.PRIOR] = signed_byte(0)
    if label != UNLABELLED:
        out[f.FIRST_EVIDENCE + traits.LABEL_SHARE] = label - 1
    is_word = out[traits.STANDING] != traits.NOT_STANDARD
    return (
        bool(is_word)
        and is_harmless(notes.words[window.rows[at]], out)
        and is_harmless(following, out)
    )


@kernel
def _is_off_limits(knowledge: Knowledge, page: Page, token: int, window: Window, at: int) -> bool:
    start, end = page.tokens.starts[token], page.tokens.ends[token]
    if page.tokens.kinds[token] == NUMBER and (
        end - start > 1 or is_counting(knowledge, page.buffer, end, window, at)
    ):
        return True
    if window.from_right[at - 1] == traits.A_NUMBER and is_unit(page.buffer.data, start, end):
        return True
    return is_bound(page.buffer, start, end)


@kernel
def _lead(scores: I64, count: int, candidate: int) -> int:
    rival = -1000
    for other in range(count):
        if other != candidate:
            rival = max(rival, scores[other])
    return signed_byte(scores[candidate] - rival)


@kernel
def _describe_gains(features: U8, desk: Desk, count: int, candidate: int) -> None:
    written, standard = features[f.WRITTEN_FIT :], features[f.CANDIDATE_FIT :]
    lift = pairs = triples = 0
    for side in (f.LEFT_COUNT, f.RIGHT_COUNT):
        pairs += standard[side] + 0 - written[side]
        lift += standard[side + 1] + 0 - written[side + 1]
    for place in range(f.BEFORE, f.FIT_FEATURES):
        triples += standard[place] + 0 - written[place]
    features[f.LIFT_GAIN], features[f.PAIRS_GAIN] = signed_byte(lift), signed_byte(pairs // 2)
    features[f.TRIPLES_GAIN] = signed_byte(triples // 2)
    features[f.USAGE_GAIN] = signed_byte(standard[f.USAGE] + 0 - written[f.USAGE])
    kept = features[traits.LABEL_KEPT]
    desk.readings[count] = _LOG_SHARES[max(kept + 0, 1) - 1] + written[f.USAGE] - 128
    features[f.READING_LEAD] = _lead(desk.readings, count + 1, candidate) if kept else 128
    features[f.CONTEXT_LEAD] = _lead(desk.totals, count, candidate)
    features[f.POSTERIOR] = as_byte(desk.posteriors[candidate])
    features[f.POSTERIOR_LEAD] = _lead(desk.posteriors, count, candidate)


@kernel
def _record(trace: Trace, features: U8, spelling: U8, size: int, token: int, odds: float) -> None:
    row = trace.used[0]
    copy_bytes(features, 0, f.FEATURES, trace.features[row], 0)
    copy_bytes(spelling, 0, size, trace.spellings[row], 0)
    trace.tokens[row], trace.log_odds[row] = token, odds
    trace.used[0] = row + 1


@kernel
def _gather(
    knowledge: Knowledge, effort: int, at: int, merges: bool, notes: Notes, desk: Desk
) -> int:
    """Put on the desk the candidates that stand a chance in this place, and return how many."""
    window, weights, word_traits = desk.window, knowledge.contexts.usage, knowledge.lexicon.traits
    own, own_links = notes.words[window.rows[at]], notes.word_links[window.rows[at]]
    look_around(word_traits, window, at, 1)
    word, count = own_links[links.OWN_ID], 0
    written = suitability(weights, word_traits, window.clues, word, word, window.slots)
    desk.features[f.WRITTEN_FIT + f.USAGE] = signed_byte(written)
    for offset in range(own[f.CANDIDATES] + 0 + merges):
        row = own_links[links.FIRST_CANDIDATE] + offset
        if offset == own[f.CANDIDATES]:
            row = MERGE_ROW
            look_around(word_traits, window, at, 2)
        ids = notes.candidate_links[row]
        first, last = ids[links.FIRST_ID], ids[links.LAST_ID]
        usage = suitability(weights, word_traits, window.clues, first, last, window.slots)
        posterior = notes.candidates[row, f.PRIOR] + usage - written
        desk.rows[count], desk.usages[count], desk.posteriors[count] = row, usage, posterior
        ends_in_dot = notes.spellings[row, ids[links.SIZE] - 1] == DOT
        if not (ends_in_dot and window.from_left[at + 1] == traits.A_STOP):
            count += effort != QUICK or posterior > 128 + HOPELESS * STEPS
    return count


@kernel
def _best_candidate(
    knowledge: Knowledge,
    task: Task,
    token: int,
    at: int,
    gathered: int,
    notes: Notes,
    desk: Desk,
    trace: Trace,
) -> tuple[int, float]:
    """The row of the likeliest candidate for the token at `at` in the window, and its chance."""
    window, features, contexts = desk.window, desk.features, knowledge.contexts
    copy_bytes(notes.words[window.rows[at]], 0, f.WORD_FEATURES, features, 0)
    describe_place(notes, window, at, features)
    count, word_traits = 0, knowledge.lexicon.traits
    for offered in range(gathered):
        row, usage, fit = desk.rows[offered], desk.usages[offered], desk.fits[count]
        candidate, ids = notes.candidates[row], notes.candidate_links[row]
        if task.effort == WIDE or is_allowed(
            features,
            candidate,
            usage,
            task.strict,
            task.effort == THOROUGH,
            knowledge.alphabet.capital_nouns,
        ):
            span, first, last = 1 + (row == MERGE_ROW), ids[links.FIRST_ID], ids[links.LAST_ID]
            lift = describe_fit(contexts, word_traits, window, at, span, first, last, fit)
            desk.rows[count], desk.totals[count] = row, 2 * candidate[f.SCORE] + lift
            desk.posteriors[count], fit[f.USAGE] = desk.posteriors[offered], signed_byte(usage)
            share = candidate[f.FIRST_EVIDENCE + traits.LABEL_SHARE]
            desk.readings[count] = _LOG_SHARES[share] + usage
            count += 1
    if count:
        word, fit = notes.word_links[window.rows[at], links.OWN_ID], features[f.WRITTEN_FIT :]
        describe_fit(contexts, word_traits, window, at, 1, word, word, fit)
    best, best_odds = MERGE_ROW, -100.0
    for weighed in range(count):
        row, tracing = desk.rows[weighed], trace.used[0] < len(trace.tokens)
        is_reading = notes.candidates[row, f.FIRST_EVIDENCE + traits.LABEL_SHARE] > 0
        is_outdone = _lead(desk.readings, count, weighed) < signed_byte(-STEPS)
        if is_reading and is_outdone and task.effort != WIDE:
            continue  # between the word list's own readings, usage decides
        copy_bytes(notes.candidates[row], 0, f.CANDIDATE_FEATURES, features, f.WORD_FEATURES)
        copy_bytes(desk.fits[weighed], 0, f.FIT_FEATURES, features, f.CANDIDATE_FIT)
        _describe_gains(features, desk, count, weighed)
        odds = log_odds(task.forest, features, tracing)
        if tracing:
            size = notes.candidate_links[row, links.SIZE]
            _record(trace, features, notes.spellings[row], size, token, odds)
        if odds > best_odds:
            best, best_odds = row, odds
    return best, 1 / (1 + math.exp(-best_odds)) if best_odds > -100 else -1.0


@kernel
def choose_norms(
    knowledge: Knowledge,
    index: I32,
    task: Task,
    page: Page,
    wanted: U8,
    first_text: int,
    notes: Notes,
    desk: Desk,
    norms: Norms,
    trace: Trace,
) -> int:
    """Fill `norms` for the wanted texts, and return the first that found no room."""
    tokens, window = page.tokens, desk.window
    for text in range(first_text, len(wanted)):
        merged = tallied = ABSENT
        for token in range(tokens.firsts[text], tokens.firsts[text + 1] if wanted[text] else 0):
            at = (token - tokens.firsts[text]) % STRETCH + MARGIN
            if at == MARGIN and not _fill_window(
                knowledge, index, task.effort, page, text, token, notes, desk
            ):
                return text
            own = notes.words[window.rows[at]]
            if not page.editable[token] or token == merged:
                continue
            merges = (own[traits.FLAGS] & traits.STARTS_MERGE) != 0
            merges = merges and _note_merge(knowledge, page, token, at, notes, desk)
            if not (merges or own[f.CANDIDATES]):
                continue
            count = _gather(knowledge, task.effort, at, merges, notes, desk)
            stretch = token - at + MARGIN
            if count and tallied != stretch:
                tally_stretch(notes, window, tokens.firsts[text + 1] - stretch)
                tallied = stretch
            if not count or _is_off_limits(knowledge, page, token, window, at):
                continue
            if own[f.LENGTH] == 1 and is_spelled_out(notes.words, window, at):
                continue
            is_word = task.effort == THOROUGH and own[traits.STANDING] >= traits.UNCOMMON
            if is_word and leads_to_a_tag(tokens.kinds, token, tokens.firsts[text + 1]):
                continue
            row, chance = _best_candidate(knowledge, task, token, at, count, notes, desk, trace)
            if chance < task.threshold:
                continue
            start, size = norms.used[0], notes.candidate_links[row, links.SIZE]
            if start + LONGEST_REPLACEMENT > len(norms.data):
                return text
            casing = casing_for(desk.features)
            end = write_word(
                knowledge.alphabet, notes.spellings[row], size, casing, norms.data, start
            )
            norms.reasons[token], norms.confidences[token] = REPLACED, chance
            norms.starts[token], norms.ends[token], norms.used[0] = start, end, end
            if row == MERGE_ROW:
                merged = token + 1
                norms.reasons[merged], norms.starts[merged], norms.ends[merged] = MERGED, end, end
    return len(wanted)
