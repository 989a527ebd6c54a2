"""Tells an inflected or derived form that the lexicon lacks from a slip, by analogy.

Where words in -ada mostly have a relative in -ado, `anualizado` vouches for `anualizada`. The rules
that swap one ending or beginning for another are counted from the lexicon itself.
"""

import math

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import copy_bytes
from plainly.engine.word_table import ABSENT, find_word
from plainly.normalization import lexicon as lex
from plainly.normalization.alphabet import EDGE
from plainly.normalization.lexicon import STEPS, RewriteRules, WordLexicon

LONGEST_AFFIX, SHORTEST_STEM = 6, 3


@kernel
def with_edges(word: U8, size: int, out: U8) -> int:
    """Write a word as rules match it, and return its new size."""
    out[0] = out[copy_bytes(word, 0, size, out, 1)] = EDGE
    return size + 2


@kernel
def rewrite(
    rules: RewriteRules, rule: int, word: U8, start: int, end: int, size: int, out: U8
) -> int:
    """Apply a rule to `word[start:end]`, which is `with_edges`. The result has no edges."""
    patterns, result = rules.patterns, rules.results[rule]
    length = copy_bytes(word, 0, start, out, 0)
    length = copy_bytes(
        patterns.data, patterns.offsets[result], patterns.offsets[result + 1], out, length
    )
    return copy_bytes(out, 1, copy_bytes(word, end, size, out, length) - 1, out, 0)


@kernel
def _longest_affix(rules: RewriteRules, word: U8, size: int, is_end: bool) -> tuple[int, int, int]:
    """The pattern and its span; ABSENT if no rule has the word's ending, or else its beginning."""
    for letters in range(min(LONGEST_AFFIX, size - 2 - SHORTEST_STEM), 0, -1):
        start, end = (size - letters - 1, size) if is_end else (0, letters + 1)
        pattern = find_word(rules.patterns, word, start, end)
        if pattern != ABSENT and rules.firsts[pattern + 1] > rules.firsts[pattern]:
            return pattern, start, end
    return ABSENT, 0, 0


@kernel
def by_analogy(
    lexicon: WordLexicon, rules: RewriteRules, letters: U8, length: int, word: U8, draft: U8
) -> tuple[int, int]:
    """The summed chances of the rules that find a relative, and the frequency that they predict."""
    size, chances, frequency = with_edges(letters, length, word), 0, 0
    for side in range(2):
        pattern, start, end = _longest_affix(rules, word, size, side == 0)
        if pattern == ABSENT:
            continue
        for rule in range(rules.firsts[pattern], rules.firsts[pattern + 1]):
            written = rewrite(rules, rule, word, start, end, size, draft)
            relative = lexicon.traits[find_word(lexicon.words, draft, 0, written) + 1]
            if relative[lex.STANDING] or relative[lex.IN_PROSE]:
                chance = max(rules.chances[rule], 1)
                chances += chance
                rarer = int(-STEPS * math.log(chance / 100))
                frequency = max(frequency, relative[lex.FREQUENCY] - rarer)
    return chances, frequency
