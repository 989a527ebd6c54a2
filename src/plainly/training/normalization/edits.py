"""Learns the cost of each edit from pairs of written and standard words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from plainly.engine.arrays import F64, U8
from plainly.normalization import channel
from plainly.normalization.alphabet import BLANK, EDGE, LETTERS, ROW, Alphabet
from plainly.normalization.channel import number_letters, writing_cost
from plainly.normalization.hashed import STEPS

#: A written word, its standard form (both spelled), and the pair's weight.
Pair = tuple[str, str, float]
#: The standard and the written side of one step: each a letter or nothing, or two in a swap.
Step = tuple[bytes, bytes]

_CUBE = (LETTERS,) * 3
_NEVER = 255
_JOINING = 0.01
_READ = {  # how many standard and written letters a step reads
    channel.KEEP_STEP: (1, 1),
    channel.CHANGE_STEP: (1, 1),
    channel.DROP_STEP: (1, 0),
    channel.ADD_STEP: (0, 1),
    channel.SWAP_STEP: (2, 2),
}
_SAME = np.eye(LETTERS, dtype=bool)


def plain_costs(alphabet: Alphabet) -> U8:
    """Costs to start from: cheap for diacritics and doubled letters, else all alike."""
    tables = np.full((channel.TABLES, *_CUBE), _NEVER, np.uint8)
    base = np.zeros(LETTERS, int)
    base[alphabet.numbers[:128]] = alphabet.bases[:128]
    vowel = alphabet.sounds[:, EDGE] == 1
    halves = np.where(base[:, None] == base, 1, np.where(vowel[:, None] == vowel, 2.4, 3)) * STEPS
    tables[channel.CHANGE_AFTER] = tables[channel.CHANGE_BEFORE] = halves * ~_SAME
    tables[channel.DROP] = tables[channel.ADD] = np.where(_SAME, 2, 4)[:, :, None] * STEPS
    return np.append(tables.ravel(), np.uint8(5 * STEPS))


def align(alphabet: Alphabet, pairs: Sequence[Pair]) -> Iterator[tuple[list[Step], float]]:
    """The steps from standard to written, for the pairs that are alike enough to learn from."""
    costs, grid = plain_costs(alphabet), np.zeros(channel.GRID_SIZE, np.int32)
    numbered = np.zeros((2, ROW), np.uint8)
    for written_word, standard_word, weight in pairs:
        standard, written = words = standard_word.encode(), written_word.encode()
        i, j = len(standard), len(written)
        for word, out in zip(words, numbered, strict=True):
            number_letters(alphabet.numbers, np.frombuffer(word, np.uint8), 0, len(word), out)
        cost = writing_cost(costs, numbered[0], i, numbered[1], j, channel.TOO_COSTLY, grid)
        if cost > STEPS * min(6 + 1.6 * i, 20) or standard.count(BLANK) > 1:
            continue
        steps = []
        while i or j:
            back_i, back_j = _READ[grid.item(i * ROW + j) & 7]
            steps.append((standard[i - back_i : i], written[j - back_j : j]))
            i, j = i - back_i, j - back_j
        yield steps[::-1], weight


def learn_costs(alphabet: Alphabet, aligned: Sequence[tuple[list[Step], float]]) -> U8:
    events = np.zeros((channel.TABLES, *_CUBE))
    seen, gaps = np.zeros(_CUBE), np.zeros((LETTERS, LETTERS))
    numbers, swaps = alphabet.numbers.tobytes(), 1.0
    for steps, weight in aligned:
        standard, written = (
            b"\0" + b"".join(side).translate(numbers) + b"\0" for side in zip(*steps, strict=True)
        )
        for triple in zip(standard, standard[1:], standard[2:], strict=False):
            seen[triple] += weight
        for gap in pairwise(written):
            gaps[gap] += weight
        swaps += weight * sum(len(side) == 2 for side, _ in steps)
        for event in _events(steps, standard, written):
            events[event] += weight

    tables = np.empty((channel.TABLES, *_CUBE))
    letters = seen.sum(axis=(0, 2))
    changes = events[channel.CHANGE_AFTER].sum(axis=0)
    overall = (changes.sum() + 1) / (letters.sum() + 1) / 26
    plain = _rate(changes, letters[:, None], overall, 60)
    for table, beside in (
        (channel.CHANGE_AFTER, seen.sum(2)),
        (channel.CHANGE_BEFORE, seen.sum(0).T),
    ):
        tables[table] = np.where(
            _SAME, 1, _rate(events[table], beside[:, :, None], plain, 60) ** 0.5
        )
    tables[channel.DROP] = _rate_between(events[channel.DROP], seen)
    # Every phrase in the pairs lost its space, which says nothing about phrases at large.
    tables[channel.DROP, :, alphabet.numbers[BLANK]] = _JOINING
    added = events[channel.ADD]
    tables[channel.ADD] = _rate_between(added, (gaps + added.sum(axis=1))[:, None, :])
    for table, out_of in (
        (channel.TWO_AS_ONE, seen.sum(axis=2)[:, :, None]),
        (channel.ONE_AS_TWO, letters[:, None, None]),
    ):
        tables[table] = np.maximum(events[table] - 1, 0) / (out_of + 10)
    chances = np.append(tables.ravel(), min(swaps / (letters.sum() + 1), 1))
    return np.asarray(
        np.minimum(-STEPS * np.log(np.clip(chances, 1e-12, 1)), _NEVER).round(), np.uint8
    )


def _events(steps: list[Step], standard: bytes, written: bytes) -> Iterator[tuple[int, ...]]:
    """The cells of the cost tables that an alignment uses. The words are numbered, with edges."""
    i = j = 0
    last = (0, 0)  # the letters read by the step before, if it was an edit
    for source, result in steps:
        read = len(source), len(result)
        i, j = i + read[0], j + read[1]
        if source == result or read == (2, 2):
            last = (0, 0)
            continue
        if read == (1, 1):
            yield channel.CHANGE_AFTER, standard[i - 1], standard[i], written[j]
            yield channel.CHANGE_BEFORE, standard[i + 1], standard[i], written[j]
        elif source:
            yield channel.DROP, *standard[i - 1 : i + 2]
        else:
            yield channel.ADD, *written[j - 1 : j + 2]
        together = last[0] + read[0], last[1] + read[1]
        if together == (2, 1):
            yield channel.TWO_AS_ONE, standard[i - 1], standard[i], written[j]
        elif together == (1, 2):
            yield channel.ONE_AS_TWO, standard[i], written[j - 1], written[j]
        last = read


def _rate(count: F64, out_of: F64, prior: F64 | float, strength: float) -> F64:
    return (count + strength * prior) / (out_of + strength)


def _rate_between(events: F64, chances: F64) -> F64:
    """The rate of an event at a letter between two others, backing off to less context."""
    doubled = _SAME[:, :, None] | _SAME[None, :, :]
    rates = np.zeros(_CUBE)
    for group in (doubled, ~doubled):
        count, out_of = events * group, chances * group
        overall = (count.sum() + 1e-3) / (out_of.sum() + 1)
        letter = _rate(count.sum((0, 2)), out_of.sum((0, 2)), overall, 30)[None, :, None]
        left = _rate(count.sum(2, keepdims=True), out_of.sum(2, keepdims=True), letter, 20)
        right = _rate(count.sum(0, keepdims=True), out_of.sum(0, keepdims=True), letter, 20)
        rates += group * _rate(count, out_of, np.minimum(left * right / letter, 0.8), 12)
    return rates
