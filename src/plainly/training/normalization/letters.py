"""Learns the rewriter: a model of letters from standard words, and rules from pairs."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from plainly.engine.arrays import I32
from plainly.normalization import rewriting
from plainly.normalization.hashed import STEPS, value_table
from plainly.normalization.rewriting import (
    ORDER,
    RULE_LETTERS,
    RULE_SIZE,
    WORD_END,
    Rewriter,
    edit_key,
)
from plainly.training.normalization.edits import Step

_END = bytes([WORD_END])
_MOST_RULES, _LEAST_USES, _LEAST_CHANCE = 160, 2, 0.04
_NO_EDITS = np.zeros(2, np.int32)


def letter_costs(words: Iterable[str]) -> I32:
    counts = Counter[bytes]()
    for word in words:
        letters = _END * (ORDER - 1) + word.encode() + _END
        counts.update(letters[end - ORDER : end] for end in range(ORDER, len(letters) + 1))
    for gram, count in list(counts.items()):
        for start in range(1, ORDER):
            counts[gram[start:]] += count
    histories = Counter[bytes]()
    for gram, count in counts.items():
        histories[gram[:-1]] += count
    chances = {b"": 1 / 40}
    for gram in sorted(counts, key=len):
        chances[gram] = (counts[gram] + 4 * chances[gram[1:]]) / (histories[gram[:-1]] + 4)
    kept = [gram for gram, count in counts.items() if count >= len(gram) - 1]
    costs = [min(255, 1 + round(-STEPS * math.log(chances[gram]))) for gram in kept]
    return value_table(
        np.array([int.from_bytes(g) for g in kept], np.int64), np.array(costs, np.uint8)
    )


def no_rules(costs: I32) -> Rewriter:
    return Rewriter(costs, np.zeros((0, RULE_SIZE), np.uint8), np.zeros(257, np.int32), _NO_EDITS)


def learn_rules(
    costs: I32, aligned: Sequence[tuple[list[Step], float]], kept: Iterable[str]
) -> Rewriter:
    """The rewrites that recur, and that often apply where they can: in changed and `kept` words."""
    uses = Counter(rule for steps, _ in aligned for rule in _rules_in(steps))
    words = [b"".join(written for _, written in steps) for steps, _ in aligned]
    text = _END.join([*words, *(word.encode() for word in kept), b""])
    chances = {
        rule: count / (text.count(rule[0]) + 2)
        for rule, count in uses.items()
        if count >= _LEAST_USES
    }
    rules: list[tuple[bytes, bytes]] = []
    for rule in sorted(chances, key=lambda rule: (-chances[rule] * uses[rule], rule)):
        simpler = [(rule[0][1:], rule[1][1:]), (rule[0][:-1], rule[1][:-1])]
        adds_nothing = any(s in rules and chances[s] * 2 > chances[rule] for s in simpler)
        if chances[rule] >= _LEAST_CHANCE and not adds_nothing and len(rules) < _MOST_RULES:
            rules.append(rule)
    rules.sort()
    table = np.zeros((len(rules), RULE_SIZE), np.uint8)
    for row, rule in zip(table, rules, strict=True):
        row[rewriting.RULE_COST] = max(0, round(-STEPS * math.log(chances[rule])))
        for at, side in zip((rewriting.WRITTEN_SIDE, rewriting.STANDARD_SIDE), rule, strict=True):
            row[at : at + 1 + len(side)] = len(side), *side
    firsts = np.searchsorted(table[:, rewriting.WRITTEN_SIDE + 1], np.arange(257))
    return Rewriter(costs, table, firsts.astype(np.int32), _NO_EDITS)


def edit_chances(changes: Iterable[tuple[str, str]], words: Iterable[str]) -> I32:
    """For each edit in `changes`: the share of the `words` with its letters that get it."""
    text = _END + _END.join(word.encode() for word in words) + _END
    places = cache(text.count)
    uses = Counter[tuple[int, bytes]]()
    for change in changes:
        written, standard = (word.encode() for word in change)
        shared = Prefix.similarity(written, standard)
        at_end = Postfix.similarity(written[shared:], standard[shared:])
        word, form = (np.frombuffer(side, np.uint8) for side in (written, standard))
        for start, end in ((shared, at_end), (shared - 1, at_end), (shared, at_end - 1)):
            letters = (_END + written + _END)[start + 1 : len(written) + 1 - end]
            uses[edit_key(word, len(word), form, len(form), start, end), letters] += 1
    chances = {
        key: 1 + min(round(100 * math.sqrt(count / (places(letters) + 2))), 100)
        for (key, letters), count in uses.items()
    }
    return value_table(np.array(list(chances), np.int64), np.array([*chances.values()], np.uint8))


def _rules_in(steps: list[Step]) -> Iterator[tuple[bytes, bytes]]:
    """Each run of edits as (written, standard), bare and with a letter on either side."""
    runs = [
        (is_kept, *(b"".join(side) for side in zip(*run, strict=True)))
        for is_kept, run in groupby([*steps, (_END, _END)], lambda step: step[0] == step[1])
    ]
    for index, (is_kept, standard, written) in enumerate(runs):
        left = runs[index - 1][1][-1:] if index else b""
        if is_kept or (not standard and written == left * len(written)):  # repeats need no rule
            continue
        right = runs[index + 1][1][:1]
        for before, after in {(b"", b""), (left, b""), (b"", right), (left, right)}:
            rule = before + written + after, before + standard + after
            if (
                rule[0]
                and max(map(len, rule)) <= RULE_LETTERS
                and all(max(s, default=0) < 128 for s in rule)
            ):
                yield rule
