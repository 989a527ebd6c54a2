"""What the tagger knows about a word out of context: an attribute of its lower-case lexeme."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, F32Matrix, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import prefetch
from plainly.engine.simd import BLOCK
from plainly.engine.texts import Texts
from plainly.engine.unicode import Unicode
from plainly.language.argmax import largest
from plainly.language.feature_table import bucket_of, find_feature, label_of, weight_of
from plainly.language.model import FIRST_LABEL, STOP_LABEL, IdentifierModel
from plainly.language.spelling import spell
from plainly.language.word_scores import WordScratch, score_word, word_scratch
from plainly.tagging.spelling import MAX_LETTERS, hash_letters, name_class, read_letters

# Columns of a word's facts. RARITY is its cost in its best language, against certainty, and SPREAD
# counts the labels in which it costs little more.
LENGTH, CODE, ENDING, NAME_CLASS, RARITY, SPREAD, IS_HAN = range(7)
#: Its cost in English, and the lowest in any language with that language's handicap.
IN_ENGLISH, RIVAL, WORD_FACTS = range(7, 10)
#: A token's facts are those of its word, then its row of `WordColumns`, kind, shape and role costs.
ROW, KIND, SHAPE, COSTS = range(WORD_FACTS, WORD_FACTS + 4)
#: A cost says how much less likely a word is in a language than in its best one, in nats times:
UNITS = 8
HIGHEST_COST = 255
_NEARBY = 3 * UNITS
_IMPOSSIBLE = -1e4
#: An English word has at least this length, with its marks, and this log probability...
_LONG, _RARE = 6, -17.0
#: ...and a language that does not list it pays so much a letter, and at least so much in all.
_LETTER_COST, _LEAST_LOAN_COST = 2.4, 5.0
_BATCH = 32  # words whose memory is prefetched together
_FIRST_HAN, _LAST_HAN = 0x3400, 0x9FFF


class LoanPenalty(NamedTuple):
    """Some languages' texts mix so often that the identifier lists English words as theirs.

    By label: a word whose cost is more than `starts` above that in English pays `slopes` times
    the excess again, up to `limits`.
    """

    english: int
    starts: F32
    slopes: F32
    limits: F32


class WordScorer(NamedTuple):
    identifier: IdentifierModel
    unicode: Unicode
    names: I32
    #: Rows of a label, another whose cost it may take (as `hi` that of `hi-Latn`), and a penalty.
    fallbacks: I32Matrix
    loans: LoanPenalty
    handicaps: U8  # by padded label


class WordColumns(NamedTuple):
    """A row for each word."""

    facts: I32Matrix
    costs: U8Matrix  # by padded label of the identifier
    emissions: F32Matrix  # what its own features add to each label of a tagger's general CRF


class _ScorerScratch(NamedTuple):
    word: WordScratch
    letters: I32
    codes: I64  # of a batch of words, as the identifier hashes them


def word_columns(scorer: WordScorer, words: Texts) -> WordColumns:
    """For words in lower case. A tagger adds the emissions."""
    facts = np.empty((words.size, WORD_FACTS), np.int32)
    costs = np.empty((words.size, len(scorer.handicaps)), np.uint8)
    letters, codes = np.empty(MAX_LETTERS, np.int32), np.empty(_BATCH, np.int64)
    _describe_words(scorer, words, _ScorerScratch(word_scratch(), letters, codes), facts, costs)
    return WordColumns(facts, costs, np.empty((words.size, 0), np.float32))


@inline_kernel
def _fill_costs(scores: F32, scorer: WordScorer, facts: I32, costs: U8) -> None:
    english, starts, slopes, limits = scorer.loans
    best, spread, zero = np.float32(largest(scores)), np.int32(0), np.float32(0)
    in_english = (best - scores[english]) * np.float32(UNITS)
    for label in range(len(costs)):
        cost = (best - scores[label]) * np.float32(UNITS)
        spread = np.int32(spread + (cost < np.float32(_NEARBY)))
        cost += min(max(cost - in_english - starts[label], zero) * slopes[label], limits[label])
        costs[label] = np.int32(min(cost, np.float32(HIGHEST_COST)))
    fallbacks = scorer.fallbacks
    for row in range(len(fallbacks)):
        label, other = fallbacks[row, 0], fallbacks[row, 1]
        costs[label] = min(costs[label] + 0, costs[other] + fallbacks[row, 2])
    rival = np.int16(HIGHEST_COST)
    for label in range(len(costs)):
        rival = min(rival, np.int16(costs[label] + scorer.handicaps[label]))
    facts[RARITY], facts[SPREAD] = int(max(-float(best), 0.0) * UNITS), spread
    facts[IN_ENGLISH], facts[RIVAL] = costs[english], rival


@inline_kernel
def _score_if_english(
    model: IdentifierModel, english: int, code: int, length: int, scores: F32
) -> bool:
    """Score a longer word by the word lists alone, if it is likeliest in English.

    Anywhere else it is a loan, so its n-grams, which take most of the time, would add nothing.
    """
    first, stop = find_feature(model.words, code)
    entries = model.words.entries[first:stop]  # the best first
    if length < _LONG or first == stop or label_of(entries[0]) != english:
        return False
    best = weight_of(model.words, entries[0])
    if best < _RARE:
        return False
    floor = min(-_LETTER_COST * length, best - _LEAST_LOAN_COST)
    for script in range(len(model.scripts)):
        low, high = model.scripts[script, FIRST_LABEL], model.scripts[script, STOP_LABEL]
        if low <= english < high:
            scores[low:high] = floor
            break
    for entry in entries:
        scores[label_of(entry)] = weight_of(model.words, entry)
    return True


@kernel
def _describe_word(
    scorer: WordScorer, word: U8, code: int, scratch: _ScorerScratch, facts: I32, costs: U8
) -> None:
    model, letters, scores = scorer.identifier, scratch.letters, scratch.word.scores
    length, _ = read_letters(scorer.unicode, word, 0, len(word), letters)
    facts[LENGTH], facts[IS_HAN] = length, _FIRST_HAN <= letters[1] <= _LAST_HAN
    facts[CODE] = hash_letters(letters, 0, length) >> 32
    facts[ENDING] = hash_letters(letters, max(length - 3, 0), length) >> 32
    prefetch(scorer.names, hash_letters(letters, 1, length - 1) & (len(scorer.names) - 1))
    scores[: len(costs)] = _IMPOSSIBLE  # only the labels of the word's script get a score
    if not _score_if_english(model, scorer.loans.english, code, length, scores):
        score_word(model, word, 0, len(word), scratch.word)
    _fill_costs(scores[: len(costs)], scorer, facts, costs)
    facts[NAME_CLASS] = name_class(scorer.names, letters, length)


@inline_kernel
def hash_words(model: IdentifierModel, data: U8, offsets: I64, letters: I32, codes: I64) -> None:
    """Hash a batch of words, and prefetch their entries in the identifier's word lists."""
    buckets, entries, size = model.words.buckets, model.words.entries, len(offsets) - 1
    for at in range(size):
        codes[at] = spell(model.alphabet, data, offsets[at], offsets[at + 1], letters)[2]
        prefetch(buckets, bucket_of(codes[at], len(buckets) - 1))
    for code in codes[:size]:
        first = buckets[bucket_of(code, len(buckets) - 1)]
        prefetch(entries, first)
        prefetch(entries, first + BLOCK)


@kernel
def _describe_words(
    scorer: WordScorer, words: Texts, scratch: _ScorerScratch, facts: I32Matrix, costs: U8Matrix
) -> None:
    data, codes = words.data, scratch.codes
    for first in range(0, len(facts), _BATCH):
        offsets = words.offsets[first : first + _BATCH + 1]
        hash_words(scorer.identifier, data, offsets, scratch.word.letters, codes)
        for at in range(len(offsets) - 1):
            word, row = data[offsets[at] : offsets[at + 1]], first + at
            _describe_word(scorer, word, codes[at], scratch, facts[row], costs[row])
