"""What the method learns, and its file."""

from pathlib import Path
from typing import NamedTuple

from plainly.engine.arrays import F32
from plainly.engine.model_file import open_model
from plainly.engine.word_table import is_sound
from plainly.normalization.han_baldwin.bank import Bank
from plainly.normalization.han_baldwin.evidence import FIT_FEATURES, SCORES
from plainly.normalization.han_baldwin.trigrams import Trigrams

KIND, VERSION, FILE_NAME = "han-baldwin", 2, "han-baldwin.plainly"


class HanBaldwinModel(NamedTuple):
    bank: Bank
    trigrams: Trigrams
    detector: F32  # the linear SVM's weights
    bias: float
    selector: F32  # the weight of each score of a candidate


def load(path: Path) -> HanBaldwinModel:
    file = open_model(path, KIND, VERSION)
    model = file.tables(HanBaldwinModel)
    file.require(is_sound(model.bank.words), "its words are wrong")
    file.require(len(model.bank.counts) > 1 and model.bank.counts[-1] == 0, "its bank has no end")
    sizes = len(model.detector), len(model.selector)
    file.require(sizes == (FIT_FEATURES, SCORES), "its weights are wrong")
    return model
