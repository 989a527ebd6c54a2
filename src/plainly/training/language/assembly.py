"""Makes one model of all the labels' lexicons."""

from collections.abc import Mapping

import numpy as np

from plainly.language.identifier import Identifier
from plainly.language.model import UNDETERMINED, IdentifierModel, ScoringSettings
from plainly.language.spelling import FoldingTable
from plainly.training.language.balance import balanced
from plainly.training.language.letter_model import LetterModel, letter_model
from plainly.training.language.lexicon import UnigramModel, with_loans
from plainly.training.language.likeness import TYPICAL_WORDS, heirs_of
from plainly.training.language.packing import empty_table
from plainly.training.language.scripts import SCRIPTS, traits_of
from plainly.training.language.tables import ROW_OFFSET, ROW_STEP, gram_tables
from plainly.training.language.texting import with_texting
from plainly.training.language.tuning import Hyperparameters, tuned
from plainly.training.language.vocabulary import SpelledWords, joined
from plainly.training.language.word_list import word_table
from plainly.traits import language_info, lingua_franca

#: Letter models are far too sure of themselves, and their scores are scaled down by this.
_LETTER_SCALE = 0.65
#: By order. Long n-grams learn a source's own vocabulary, so they hold less well in another genre.
_TRUST = (1.0, 1.0, 0.72, 0.54, 0.45)
_SPELLED_WORDS = 60_000
_UNSEEN_WORDS = 250


def assemble(
    lexicons: Mapping[str, UnigramModel], alphabet: FoldingTable, least_gain: float, room: int
) -> Identifier:
    """`least_gain` prunes the letter models. Words get what those leave of `room` entries."""
    named = sorted(
        lexicons, key=lambda label: (lexicons[label].script, -language_info(label).log_prior, label)
    )
    infos = list(map(language_info, named))
    numbers = [lexicons[label].script for label in named]
    scripts = np.zeros((len(SCRIPTS), 4), np.int32)
    for script, row in enumerate(scripts):
        low, high = np.searchsorted(numbers, [script, script + 1]) + 1
        row[:3] = low, high, traits_of(script).longest_gram * (high - low > 1)
    # A label with a script of its own needs no tables.
    rivals = {
        index: lexicons[label]
        for index, label in enumerate(named, 1)
        if numbers.count(lexicons[label].script) > 1
    }
    spaced = [index for index in rivals if traits_of(rivals[index].script).spaced]
    spellings: list[LetterModel | None] = [None] * (len(named) + 1)
    unseen: dict[int, SpelledWords] = {}
    for index, lexicon in rivals.items():
        spellings[index], unseen[index] = _spelling(lexicon, least_gain)
    grams, rows, scripts = gram_tables(spellings, scripts)
    scale = np.float32(_LETTER_SCALE)
    offsets = np.array([ROW_OFFSET if one else 0 for one in spellings], np.float32)
    per_gram = np.array([one.per_letter if one else 0 for one in spellings], np.float32)
    model = IdentifierModel(
        alphabet,
        empty_table(),
        grams._replace(weights=grams.weights * scale),
        rows,
        scripts,
        votes=np.array([traits_of(script).votes for script in range(len(SCRIPTS))], np.float32),
        per_word=np.array([one.per_word if one else 0 for one in spellings], np.float32) * scale,
        per_letter=offsets * scale,
        per_gram=(per_gram - offsets) * scale,
        prior=np.array([0, *(info.log_prior for info in infos)], np.float32),
        # A label gets back a little on every word, for the words left to its lenders.
        lift=np.array([0, *(sum(info.borrows.values()) for info in infos)], np.float32),
        heirs=heirs_of([lexicons[label] for label in named]),
        settings=ScoringSettings(
            True, row_step=ROW_STEP * _LETTER_SCALE, lender=named.index(lingua_franca()) + 1
        ),
    )
    owners = np.repeat(spaced, [len(unseen[index].codes) for index in spaced])
    model = balanced(model, joined([unseen[index] for index in spaced]), owners)
    model.per_word[spaced] += [_log_unlisted(rivals[index]) for index in spaced]
    listed = {}
    # Only now, or English would seem to be spelled in any way.
    english = model.settings.lender
    rivals[english] = with_texting(rivals[english], alphabet)
    for index in spaced:
        borrows = infos[index - 1].borrows
        lenders = [(lexicons[other], borrows[other]) for other in borrows if other in lexicons]
        listed[index] = with_loans(rivals[index], lenders)
    usual = {label: SCRIPTS[script] for label, script in zip(named, numbers, strict=True)}
    identifier = Identifier(model, [UNDETERMINED, *named], usual)
    word_room = room - grams.entries.size - rows.size // grams.entries.itemsize
    words = word_table(tuned(identifier, Hyperparameters()).model, listed, word_room)
    return identifier.with_model(model._replace(words=words))


def _log_unlisted(lexicon: UnigramModel) -> float:
    """The weight of the letter model beside the list: a short list misses more words."""
    return -2.0 - 0.2 * float(np.log(len(lexicon.probabilities) / TYPICAL_WORDS))


def _spelling(lexicon: UnigramModel, least_gain: float) -> tuple[LetterModel, SpelledWords]:
    """The label's letter model, and some of its rarer words, which that model has not seen."""
    traits = traits_of(lexicon.script)
    words, probabilities = lexicon.top(_SPELLED_WORDS)
    size = len(probabilities)
    unseen = np.arange(size // 3, size, max(size // _UNSEEN_WORDS, 10))
    seen = np.delete(np.arange(size), unseen)
    # Unlisted words are spelled like rare ones; without spaces, no word is listed.
    counts = probabilities / np.median(probabilities)
    if traits.spaced:
        counts = np.minimum((probabilities / probabilities.min()) ** 0.15, 4)
    least = least_gain * (size / 25_000) ** 0.6
    trust = _TRUST[: traits.longest_gram]
    model = letter_model(words.take(seen), counts[seen], trust, traits.letters, least)
    return model, words.take(unseen)
