"""What a language model holds, and the checks that make a stored one safe for kernels."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, F32Matrix, I32Matrix, U8Matrix
from plainly.engine.model_file import ModelFile
from plainly.language.feature_table import MAX_LABELS, FeatureTable, is_sound
from plainly.language.spelling import ALPHABET_POINTS, MAX_ORDER, SCRIPT_SHIFT, FoldingTable

KIND, VERSION = "language", 1
UNDETERMINED = "und"

# Columns of a model's `scripts`. Labels are ordered by script, so that each script has a range.
FIRST_LABEL, STOP_LABEL, LONGEST_GRAM, ROWS_START = range(4)
# Columns of `votes`: how far one word may set a label ahead of the others of its script,
# and, as a share of that, how far it sets them all ahead of the other scripts.
VOTE_BASE, VOTE_PER_LETTER, VOTE_MOST, SCRIPT_SHARE = range(4)
#: A precomputed word's slot holds a fingerprint above these bits, and its row in them.
READY_ROW_BITS = 14
READY_STEP = 0.125  # what one unit of a byte in such a row is worth


class ScoringSettings(NamedTuple):
    """The defaults make a linear classifier: a text's score is the sum of its features' weights.

    In a mixture, tables hold log probabilities, a word has the better of its listed probability
    and that of its letters, and no one word can rule a label out.
    """

    mixture: bool = False
    shortest_gram: int = 1
    unknown_feature: float = 0.0  # added to every label
    row_step: float = 0.0  # what one unit of a byte in `rows` costs
    lender: int = 0  # the label whose words turn up in every language
    loan_cost: float = 0.0
    guest_cost: float = 0.0  # what the lender pays at most for a word, such as a foreign name
    slope: float = 0.0  # how much of a score below the floor still counts
    letter_blend: float = 0.0  # how much the letters count even in a listed word
    unlisted: float = 0.0  # the log probability that the quick pass gives an unlisted word
    quick_words: int = 0  # shorter texts skip the quick pass
    listed_doubt: float = 0.0  # what a roughly scored word adds to the lead that it needs
    unlisted_doubt: float = 0.0
    lender_doubt: float = 1.0  # multiplies both when the lender leads: the rest may be foreign
    scale: float = 1.0
    damping: float = 0.0  # scores, and priors below 0, are multiplied by words ** -damping
    growth: float = 0.0  # what a prior above 0 gains instead: long posts hold more names and slang


class Backoff(NamedTuple):
    """A label with little data takes a word that it lacks from a close relative's list.

    The items from `firsts[i]` up to `firsts[i + 1]` are the heirs of label `i`.
    """

    firsts: I32
    labels: I32
    costs: F32
    ceilings: F32  # had the word been more frequent than this, the heir would list it


class IdentifierModel(NamedTuple):
    alphabet: FoldingTable
    words: FeatureTable
    grams: FeatureTable
    rows: U8  # for an n-gram that most labels know: their costs, its suffixes' included
    scripts: I32Matrix
    votes: F32Matrix
    per_word: F32  # by label
    per_letter: F32
    per_gram: F32  # in a mixture, for each letter that no row covers
    prior: F32
    heirs: Backoff
    settings: ScoringSettings
    lift: F32  # by label, for every word of a text
    ready_slots: I32 = np.zeros(1, np.int32)
    ready_rows: U8Matrix = np.zeros((1, MAX_LABELS), np.uint8)  # over a script's labels, then 0


def checked_model(file: ModelFile) -> tuple[IdentifierModel, list[str]]:
    """The model in `file` and its labels."""
    model, labels = file.tables(IdentifierModel), file.facts.get("labels")
    file.require(
        isinstance(labels, list)
        and all(isinstance(label, str) for label in labels)
        and labels[:1] == [UNDETERMINED]
        and 1 < len(set(labels)) == len(labels) <= MAX_LABELS,
        "its labels are not a list of distinct names",
    )
    names: list[str] = file.facts["labels"]
    count, scripts, settings = len(names), model.scripts, model.settings
    by_label = [model.per_word, model.per_letter, model.per_gram, model.prior, model.lift]
    file.require(
        all(len(weights) == count for weights in by_label)
        and np.isfinite(by_label).all()
        and 0 <= settings.lender < count
        and settings.shortest_gram >= 1,
        "its weights do not match its labels",
    )
    file.require(
        scripts.shape[1:] == (4,)
        and model.votes.shape == scripts.shape
        and (scripts >= 0).all()
        and (scripts[:, FIRST_LABEL] <= scripts[:, STOP_LABEL]).all()
        and (scripts[:, STOP_LABEL] <= count).all()
        and (scripts[:, LONGEST_GRAM] <= MAX_ORDER).all(),
        "its table of scripts is out of range",
    )
    rows, width = model.ready_rows.shape
    file.require(
        len(model.ready_slots) > 0
        and (model.ready_slots & ((1 << READY_ROW_BITS) - 1) < rows).all()
        and (scripts[:, STOP_LABEL] - scripts[:, FIRST_LABEL] <= width).all(),
        "its table of frequent words is out of range",
    )
    heirs = model.heirs
    file.require(
        len(heirs.firsts) == count + 1
        and len(set(map(len, heirs[1:]))) == 1
        and (np.diff(heirs.firsts, prepend=0, append=len(heirs.labels)) >= 0).all()
        and ((heirs.labels >= 0) & (heirs.labels < count)).all(),
        "its table of related labels is out of range",
    )
    letters = model.alphabet.letters
    file.require(
        len(letters) == ALPHABET_POINTS
        and letters.min() >= 0
        and letters.max() >> SCRIPT_SHIFT < len(scripts),
        "its alphabet is out of range",
    )
    file.require(is_sound(model.words, count, rows=False), "its table of words is out of range")
    file.require(is_sound(model.grams, count, rows=True), "its table of n-grams is out of range")
    return model, names
