"""What the sentence model knows before it is trained: signs, and where words stand in sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import regex

from plainly.engine.arrays import I32, U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import CODE_POINTS, unicode_tables
from plainly.sentences import model
from plainly.sentences.lexicon import CHECK_SHIFT, TRAIT_BITS, find_slot

# A later rule overrides an earlier one.
_SIGNS = (
    (model.INVERTED_MARK, r"[¡¿]"),
    (model.DASH, r"[\p{Pd}*+]"),
    (model.BULLET, r"[•‣⁃◦▪▫●○■□◆◇►▸]"),
    (model.OPENING_BRACKET, r"\p{Ps}"),
    (model.CLOSING_BRACKET, r"\p{Pe}"),
    (model.QUOTE, r"[\p{Pi}\p{Pf}\"'`´＂]"),
    (model.OPENING_QUOTE, r"[„‚]"),
    (model.COMMA, r"[,，、،՝፣၊]"),
    (model.SEMICOLON, r"[;；؛፤]"),
    (model.COLON, r"[:：]"),
    (model.FULL_STOP, r"[[\p{Sentence_Terminal}።፧។៕།༎\N{GREEK QUESTION MARK}]--၊]"),
    (model.ELLIPSIS, r"[…⋯‥]"),
    (model.DOT, r"[.․﹒．]"),
    (model.EXCLAIMING, r"[!?‼‽⁇⁈⁉！？﹖﹗]"),
)
_WORD = regex.compile(r"(?<![@#/\w])(\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?)(\W*)")
_ENDING = regex.compile(r"[\p{Sentence_Terminal}:…\"“„«—–-]")
_LONGEST_WORD_BYTES = 30
_LEAST_COUNT = 5
_STEPS = {
    model.STARTS: (0.01, 0.04, 0.1, 0.2, 0.35, 0.55),
    model.CAPITAL_STARTS: (0.1, 0.3, 0.55, 0.75, 0.88, 0.96),
    model.ENDS: (0.004, 0.015, 0.05, 0.12, 0.25),
    model.DOTTED: (0.02, 0.1, 0.3, 0.6),
}


def sign_table() -> U8:
    characters = "".join(map(chr, range(CODE_POINTS)))
    table = np.full(CODE_POINTS, model.OTHER_SIGN, np.uint8)
    for sign, pattern in _SIGNS:
        for found in regex.finditer(pattern, characters, regex.V1):
            table[found.start()] = sign
    return table


def word_traits(lines: Iterable[str], size: int) -> tuple[list[str], U8Matrix]:
    """The `size` commonest words of `lines`, most of which are one sentence, with their traits."""
    seen: Counter[str] = Counter()
    first: Counter[str] = Counter()
    capital: Counter[str] = Counter()  # inside a sentence
    last: Counter[str] = Counter()
    dotted: Counter[str] = Counter()  # inside a line
    for line in lines:
        found = _WORD.findall(line.replace("’", "'"))
        if len(found) < 2:
            continue
        words = [word.lower() for word, _ in found]
        seen.update(words)
        first[words[0]] += 1
        last[words[-1]] += 1
        for at in range(1, len(words)):
            signs = found[at - 1][1]
            if signs.startswith((". ", ".,")):
                dotted[words[at - 1]] += 1
            if found[at][0] != words[at] and (signs == " " or not _ENDING.search(signs)):
                capital[words[at]] += 1
    common = (word for word, count in seen.most_common() if count >= _LEAST_COUNT)
    words = [word for word in common if len(word.encode()) <= _LONGEST_WORD_BYTES][:size]
    n, firsts, capitals, lasts, dots = (
        np.array([counts[word] for word in words])
        for counts in (seen, first, capital, last, dotted)
    )
    shares = {
        model.STARTS: (firsts + 0.2) / (n + 2),
        model.CAPITAL_STARTS: (firsts + 1) / (firsts + capitals + 2),
        model.ENDS: (lasts + 0.3) / (n + 3),
        model.DOTTED: dots / (n - lasts + 1),
    }
    traits = np.zeros((len(words), model.TRAITS), np.uint8)
    for trait, share in shares.items():
        traits[:, trait] = 1 + np.digitize(share, _STEPS[trait])
    return words, traits


def lexicon_of(words: Sequence[str], traits: U8Matrix) -> I32:
    """The earlier a word, the nearer it lies to where its search starts."""
    packed = (traits.astype(np.int32) << TRAIT_BITS * np.arange(model.TRAITS)).sum(axis=1)
    entries = {
        spelling: entry
        for word, entry in zip(words, packed.tolist(), strict=True)
        for spelling in (word, word.replace("'", "’"))
    }
    slots = np.zeros(2 << len(entries).bit_length(), np.int32)
    spellings = from_strings([*entries, " " * 8])
    _enter(spellings, np.array([*entries.values()], np.int32), unicode_tables().lower_shift, slots)
    return slots


@kernel
def _enter(words: Texts, entries: I32, lower_shift: I32, slots: I32) -> None:
    for word in range(len(entries)):
        start, end = words.offsets[word], words.offsets[word + 1]
        slot, check = find_slot(slots, lower_shift, words.data, start, end)
        if slots[slot] == 0:
            slots[slot] = check << CHECK_SHIFT | entries[word]
