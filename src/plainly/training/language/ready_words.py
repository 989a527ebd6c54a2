"""Works out the scores of the most frequent words beforehand."""

from collections.abc import Mapping

import numpy as np

from plainly.language.identifier import Identifier
from plainly.language.model import FIRST_LABEL, READY_ROW_BITS, READY_STEP, STOP_LABEL
from plainly.training.language.lexicon import Counted, UnigramModel, mixed

_SLOTS = 1 << 16
_WORDS = 16_000
#: How far widely used languages are favoured: 1 would follow the prior.
_FAVOUR = 0.4


def with_ready_words(identifier: Identifier, lexicons: Mapping[str, UnigramModel]) -> Identifier:
    model = identifier.model
    lows, highs = model.scripts[:, FIRST_LABEL], model.scripts[:, STOP_LABEL]
    parts = [
        Counted(lexicons[label].top(_WORDS), float(np.exp(_FAVOUR * prior)))
        for label, prior in zip(identifier.labels[1:], model.prior[1:], strict=True)
        if highs[lexicons[label].script] - lows[lexicons[label].script] > 1
    ]
    words = mixed(parts).top(2 * _WORDS).words
    # Of the words that want one slot, the most frequent gets it.
    places = ((words.codes & 0xFFFFFFFF) * _SLOTS) >> 32
    chosen = np.sort(np.unique(places, return_index=True)[1])[:_WORDS]
    words = words.take(chosen)
    slots = np.zeros(_SLOTS, np.int32)
    fingerprints = words.codes >> (32 + READY_ROW_BITS) << READY_ROW_BITS
    slots[places[chosen]] = fingerprints | np.arange(1, len(chosen) + 1)
    steps = np.clip(np.rint(identifier.word_scores(words.to_list()) / READY_STEP), 0, 255)
    rows = np.zeros((len(chosen) + 1, -(-(highs - lows).max() // 64) * 64), np.uint8)
    for row, script in enumerate(words.scripts):
        rows[row + 1, : highs[script] - lows[script]] = steps[row, lows[script] : highs[script]]
    return identifier.with_model(model._replace(ready_slots=slots, ready_rows=rows))
