"""Learns the cost of each edit, and rewrite rules, from pairs of written and standard words."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from plainly.engine.arrays import U8
from plainly.normalization import edit_costs as tables
from plainly.normalization.alphabet import EDGE, LETTERS, Alphabet
from plainly.normalization.candidates import LONGEST_PATTERN
from plainly.normalization.replacement_table import StoredRules, store_rules

#: A written word and its standard form, both encoded.
Pair = tuple[str, str]
_EDGE = chr(EDGE)
#: The pairs count for as much as the costs before learning when a context is seen this often.
_PRIOR_USES = 30
_LONGEST_EDIT, _MOST_CONTEXT = 4, 2
_LEAST_USES, _LEAST_CHANCE, _MOST_RULES = 2, 4, 4000


def are_alike(written: str, standard: str) -> bool:
    """Whether one can be aligned with the other, letter by letter."""
    is_near = Levenshtein.distance(written, standard) <= 1 + len(standard) // 3
    return is_near and written.isascii() and standard.isascii() and written != standard


def learn_costs(alphabet: Alphabet, pairs: Iterable[Pair]) -> U8:
    events, uses = np.zeros(tables.COSTS_SHAPE), np.zeros((LETTERS, LETTERS))
    for pair in filter(lambda pair: are_alike(*pair), pairs):
        written, standard = (f"{_EDGE}{word}{_EDGE}".encode() for word in pair)
        for first, second in pairwise(standard):
            uses[first, second] += 1
        for edit in Levenshtein.editops(standard, written):
            tag, at, place = edit.tag, edit.src_pos, edit.dest_pos
            if tag == "replace":
                events[tables.CHANGE, standard[at], written[place]] += 1
                continue
            table, word, at = (
                (tables.DROP_AFTER, standard, at)
                if tag == "delete"
                else (tables.ADD_AFTER, written, place)
            )
            events[table, word[at - 1], word[at]] += 1
            events[table + 1, word[min(at + 1, len(word) - 1)], word[at]] += 1
    letters = np.broadcast_to(uses.sum(axis=1)[:, None], uses.shape)
    out_of = np.stack([letters, uses, uses.T, letters, letters])
    # A pair is known to hold an edit, which makes each edit look commoner than it is.
    learned = np.maximum(events - 0.9, 0) / (out_of + _PRIOR_USES) / 3
    return tables.as_costs(tables.plain_chances(alphabet) + learned)


def _edits(written: str, standard: str) -> Iterator[tuple[int, int, str]]:
    """Each run of changed letters: its span in `written`, and what it becomes."""
    runs: list[list[int]] = []
    for tag, start, end, other_start, other_end in Levenshtein.opcodes(written, standard).as_list():
        if tag != "equal" and runs and runs[-1][1] == start and runs[-1][3] == other_start:
            runs[-1][1::2] = end, other_end
        elif tag != "equal":
            runs.append([start, end, other_start, other_end])
    for start, end, other_start, other_end in runs:
        if max(end - start, other_end - other_start) <= _LONGEST_EDIT:
            yield start, end, standard[other_start:other_end]


def learn_rules(alphabet: Alphabet, pairs: Collection[Pair]) -> StoredRules:
    """`pairs` are of words in no dictionary, and include those that stay."""
    bases = [base or letter for letter, base in enumerate(alphabet.bases[:LETTERS].tolist())]
    made = Counter[tuple[str, str]]()
    for pair in pairs:
        if are_alike(*pair) and pair[0].translate(bases) != pair[1].translate(bases):
            written, standard = (f"{_EDGE}{word}{_EDGE}" for word in pair)
            made.update(
                {
                    (written[left:right], written[left:start] + result + written[end:right])
                    for start, end, result in _edits(written, standard)
                    for left in range(max(start - _MOST_CONTEXT, 0), start + 1)
                    for right in range(end, min(end + _MOST_CONTEXT, len(written)) + 1)
                    if 0 < right - left <= LONGEST_PATTERN and start > 0 and end < len(written)
                }
            )
    uses = Counter(
        pattern
        for word in {f"{_EDGE}{written}{_EDGE}" for written, _ in pairs}
        for pattern in {
            word[at : at + size]
            for at in range(len(word))
            for size in range(1, LONGEST_PATTERN + 1)
        }
    )
    chances = {
        rule: chance
        for rule, count in sorted(made.items(), key=lambda item: (-item[1], item[0]))[:_MOST_RULES]
        if count >= _LEAST_USES and rule[0] != _EDGE
        if (chance := int(100 * (count - 0.7) / (uses[rule[0]] + 1.5))) >= _LEAST_CHANCE
    }
    return store_rules(chances)
