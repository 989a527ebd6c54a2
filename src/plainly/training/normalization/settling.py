"""Marks the words of a lexicon for which a quick search finds nothing, so that none is run."""

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import copy_bytes
from plainly.normalization import features as f
from plainly.normalization.alphabet import UPPER_CASE
from plainly.normalization.candidates import QUICK, Search, empty_search
from plainly.normalization.lexicon import FIRST_WORD, FLAGS, SETTLED
from plainly.normalization.model import Knowledge
from plainly.normalization.neighbours import build_index
from plainly.normalization.notes import Notes, empty_notes
from plainly.normalization.study import study_word


def settled(knowledge: Knowledge) -> Knowledge:
    """The flags hold for just this knowledge: any change to it must clear them."""
    lexicon = knowledge.lexicon
    flags = np.zeros(len(lexicon.traits), np.uint8)
    index = build_index(knowledge.alphabet, lexicon)
    _find_settled(knowledge, index, empty_search(), empty_notes(0), flags)
    table = lexicon.traits.copy()
    table[:, FLAGS] |= flags
    return knowledge._replace(lexicon=lexicon._replace(traits=table))


@kernel
def _find_settled(knowledge: Knowledge, index: I32, search: Search, notes: Notes, out: U8) -> None:
    words = knowledge.lexicon.words
    for word in range(FIRST_WORD, len(out)):
        for casing in range(UPPER_CASE + 1):
            start, end = words.offsets[word], words.offsets[word + 1]
            size = copy_bytes(words.data, start, end, search.shortlist.written, 0)
            notes.used[0] = notes.used[1] = 1
            row = study_word(knowledge, index, search, size, casing, QUICK, notes)
            if notes.words[row, f.CANDIDATES] == 0:
                out[word] |= SETTLED << casing
