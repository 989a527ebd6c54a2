"""Finds the neighbours beside which a word is more likely its rival: `to much`, `there car`."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from plainly.engine.arrays import I32
from plainly.normalization.alphabet import LONGEST

_MOST_CUES, _LEAST_USES = 20_000, 3
#: The meant word is at least this many times commoner beside a cue than the written one.
_LEAST_RATIO = 1.5


def find_cues(
    confusable: Collection[tuple[str, str]], words: Sequence[str], types: I32
) -> list[str]:
    """`types` is a text, as indexes of `words`. Those are encoded; a sign is an empty one."""
    id_of = {word: at for at, word in enumerate(dict.fromkeys(words))}
    names, ids = list(id_of), np.array([id_of[word] for word in words], np.int32)[types]
    rivals = [(id_of[a], id_of[b]) for a, b in sorted(confusable) if a in id_of and b in id_of]
    uses, worth = np.bincount(ids, minlength=len(names)), dict[str, float]()
    is_rival = np.zeros(len(names), bool)
    is_rival[[at for pair in rivals for at in pair]] = True
    for step, places in (
        (1, np.flatnonzero(is_rival[ids[:-1]])),
        (-1, 1 + np.flatnonzero(is_rival[ids[1:]])),
    ):
        keys, counts = np.unique(
            ids[places] * np.int64(len(names)) + ids[places + step], return_counts=True
        )
        beside = defaultdict[int, dict[int, int]](dict)
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            beside[key // len(names)][key % len(names)] = count
        for written, meant in rivals:
            # A common word is seldom miswritten as a rare one.
            readiness = min(1, uses[written] / max(uses[meant], 1))
            for other, count in beside[meant].items():
                if count >= max(_LEAST_USES, _LEAST_RATIO * beside[written].get(other, 0)):
                    cue = " ".join([names[written], names[other]][::step])
                    worth[cue] = worth.get(cue, 0) + count * readiness
    fitting = (cue for cue in worth if len(cue.encode()) <= LONGEST)
    return sorted(sorted(fitting, key=lambda cue: -worth[cue])[:_MOST_CUES])
