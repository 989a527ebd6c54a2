"""What a language model holds, and the checks that make a stored one safe for kernels."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, U8, F32Matrix, I32Matrix
from plainly.engine.model_file import ModelFile
from plainly.language.feature_table import MAX_LABELS, FeatureTable, is_sound
from plainly.language.spelling import ALPHABET_POINTS, MAX_ORDER, SCRIPT_SHIFT, Alphabet

KIND, VERSION = "language", 1
UNDETERMINED = "und"

# Columns of `Model.scripts`. Labels are ordered by script, so that each script has a range.
FIRST_LABEL, STOP_LABEL, LONGEST_GRAM, ROWS_START = range(4)
# Columns of `Model.votes`: how far one word may set a label ahead of the others of its script,
# and, as a share of that, how far it sets them all ahead of the other scripts.
VOTE_BASE, VOTE_PER_LETTER, VOTE_MOST, SCRIPT_SHARE = range(4)
#: A byte in `Model.rows` is a cost in these units.
ROW_STEP = 0.125


class Settings(NamedTuple):
    """The defaults make a linear classifier: a text's score is the sum of its features' weights.

    In a mixture, tables hold log probabilities, a word has the better of its listed probability
    and that of its letters, and no one word can rule a label out.
    """

    mixture: bool = False
    shortest_gram: int = 1
    unknown_feature: float = 0.0  # added to every label
    lender: int = 0  # the label whose words turn up in every language
    loan_cost: float = 0.0
    slope: float = 0.0  # how much of a score below the floor still counts
    letter_blend: float = 0.0  # how much the letters count even in a listed word
    unlisted: float = 0.0  # the log probability that the quick pass gives an unlisted word
    sure_margin: float = 0.0  # the lead that lets the quick pass decide
    doubt: float = 0.0  # what each word unknown to the quick pass adds to that
    scale: float = 1.0  # scores are multiplied by scale * words ** -damping
    quick_scale: float = 1.0
    damping: float = 0.0


class Model(NamedTuple):
    alphabet: Alphabet
    words: FeatureTable
    grams: FeatureTable
    rows: U8  # for an n-gram that most labels know: their costs, its suffixes' included
    scripts: I32Matrix
    votes: F32Matrix
    per_word: F32  # by label
    per_gram: F32  # in a mixture, per letter
    prior: F32
    settings: Settings


def checked_model(file: ModelFile) -> tuple[Model, list[str]]:
    """The model in `file` and its labels."""
    model, labels = file.tables(Model), file.facts.get("labels")
    file.require(
        isinstance(labels, list)
        and all(isinstance(label, str) for label in labels)
        and labels[:1] == [UNDETERMINED]
        and 1 < len(set(labels)) == len(labels) <= MAX_LABELS,
        "its labels are not a list of distinct names",
    )
    names: list[str] = file.facts["labels"]
    count, scripts, settings = len(names), model.scripts, model.settings
    file.require(
        len(model.per_word) == len(model.per_gram) == len(model.prior) == count
        and np.isfinite([model.per_word, model.per_gram, model.prior]).all()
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
