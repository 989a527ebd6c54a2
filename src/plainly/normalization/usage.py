"""How well a word suits its place: a linear model over the words around it and their classes.

Counts of pairs say nothing of a pair that was never seen. Classes do: `your` goes before nouns.
"""

from plainly.engine.arrays import I8, I64, U8Matrix
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.machine import mix
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import ID_BITS, IN_CONTEXTS, WORD_CLASS

#: A place has this many clues: first those made of classes, then those made of words.
#: The even ones lie to its left.
CLASS_CLUES, CLUES = 5, 9
#: Stored weights count in this many parts of a step.
PARTS = 2
_OWN_WEIGHTS_FROM = 4 * STEPS  # a count of about 50; rarer words have only their class's


@inline_kernel
def _clue(kind: int, first: int, second: int) -> int:
    return mix(kind + 1, (first << ID_BITS | second) << 4)


@kernel
def find_clues(
    traits: U8Matrix, earlier: int, before: int, after: int, later: int, out: I64
) -> None:
    """Describe the place between two words on its left and two on its right."""
    left, right = traits[before, WORD_CLASS], traits[after, WORD_CLASS]
    out[0], out[1] = _clue(0, 0, left), _clue(1, 0, right)
    out[2] = _clue(2, traits[earlier, WORD_CLASS], left)
    out[3] = _clue(3, traits[later, WORD_CLASS], right)
    out[4] = _clue(4, left, right)
    out[5], out[6] = _clue(5, 0, after), _clue(6, 0, before)
    out[7], out[8] = _clue(7, 0, later), _clue(8, 0, earlier)


@kernel
def find_slots(traits: U8Matrix, clues: I64, first: int, last: int, size: int, out: I64) -> int:
    """Where the weights of the words from `first` to `last` are, and how many there are."""
    count = 0
    for clue in range(CLUES):
        word = last if clue & 1 else first
        if clue < CLASS_CLUES:
            out[count] = mix(clues[clue], -1 - traits[word, WORD_CLASS]) & (size - 1)
            count += 1
        out[count] = mix(clues[clue], word) & (size - 1)
        count += traits[word, IN_CONTEXTS] > _OWN_WEIGHTS_FROM
    return count


@kernel
def suitability(
    weights: I8, traits: U8Matrix, clues: I64, first: int, last: int, slots: I64
) -> int:
    """The logarithm of how much likelier the words are in this place than at large."""
    total = 0
    for slot in range(find_slots(traits, clues, first, last, len(weights), slots)):
        total += weights[slots[slot]]
    return total // PARTS
