"""An edit's reason: the operators that turned the standard word into the written one."""

import re
import unicodedata
from functools import lru_cache, reduce

from rapidfuzz.distance import LCSseq, Levenshtein

_DELIBERATE = {
    "informal",
    "abbreviation",
    "tail cut",
    "head cut",
    "syllable",
    "vowels dropped",
    "repetition",
}
_VOWELS = "aeiou"
_PLAIN = str.maketrans({"ß": "ss", "æ": "ae", "ø": "o", "đ": "d", "ı": "i", "ł": "l", "’": "'"})
_DIGITS = str.maketrans({"0": "o", "1": "one", "2": "to", "3": "e", "4": "for", "8": "ate"})
# Spellings of one sound, in order, and what stands for them.
_SOUNDS = [
    (re.compile(spellings), sound)
    for spellings, sound in [
        ("^p(?=s)|^k(?=n)|^w(?=r)|gh|(?<=w)h|(?<=m)b$", ""),
        ("ph|v", "f"),
        ("th", "d"),
        ("x", "ks"),
        ("c(?=[eiy])|z", "s"),
        ("ch|ck|c|q", "k"),
        ("(?<=.[^aeiou])er$", "a"),
        ("(?<=.[^aeiou])e$", ""),
        ("[aeiouy]+w?", "a"),
        (r"(.)\1+", r"\1"),
    ]
]


def _squeezed(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _sound(word: str) -> str:
    return reduce(lambda sounds, rule: rule[0].sub(rule[1], sounds), _SOUNDS, word)


@lru_cache(maxsize=1 << 16)
def reason_for(written: str, standard: str) -> str:
    """The operators in the order in which they took effect, joined by ` + `."""
    return " + ".join(_operators(written.lower(), standard.lower())) or "substitution"


def is_spelling_error(written: str, standard: str) -> bool:
    """Whether the written form looks like an accident, and not like a way of writing."""
    return _DELIBERATE.isdisjoint(reason_for(written, standard).split(" + "))


def _operators(written: str, standard: str) -> list[str]:
    """Undoes the outermost operator, and explains the rest."""
    if written == standard:
        return []
    if " " in written:
        return [*_operators(written.replace(" ", ""), standard), "split"]
    if re.search(r"(.)\1\1", written) and not re.search(r"(.)\1\1", standard):
        if _squeezed(written) == _squeezed(standard):
            return ["repetition"]
        return [*_operators(re.sub(r"(.)\1\1+", r"\1", written), standard), "repetition"]
    if " " in standard:
        if written == "".join(word[:1] for word in standard.split(" ")):
            return ["abbreviation"]
        rest = _operators(written, standard.replace(" ", ""))
        return ["informal"] if set(rest) - {"apostrophe", "diacritics"} else ["joined", *rest]
    if _plain(written) != written or _plain(standard) != standard:
        lost = len(set(standard) - set(written) - set(_plain(standard))) or _plain(
            written
        ) == _plain(standard)
        return [*["diacritics"] * bool(lost), *_operators(_plain(written), _plain(standard))]
    if written.endswith("in'"):
        written = written[:-1]
    if "'" in written + standard:
        return ["apostrophe", *_operators(written.replace("'", ""), standard.replace("'", ""))]
    if written != written.translate(_DIGITS):
        read = written.translate(_DIGITS)
        consonants = {_sound(word).replace("a", "") for word in (read, standard)}
        same = len(consonants) == 1 and len(standard) < 7
        return [*([] if same else _operators(read, standard)), "syllable"]
    return ["syllable"] if len(written) == 1 else _letter_operators(written, standard)


def _letter_operators(written: str, standard: str) -> list[str]:
    if _squeezed(written) == _squeezed(standard):
        runs = (re.findall(r"((.)\2*)", word) for word in (written, standard))
        longer = {len(a) > len(b) for (a, _), (b, _) in zip(*runs, strict=True) if a != b}
        if len(longer) == 2:
            return ["wrong letter doubled"]
        return ["letter doubled" if True in longer else "double letter dropped"]
    missing = len(standard) - len(written)
    if standard == written + "g":
        return ["informal"]
    if standard.startswith(written) and missing > 1:
        return ["tail cut"]
    if standard.endswith(written) and missing > 1:
        return ["head cut"]
    slips = _slips(written, standard)
    if LCSseq.similarity(written, standard) == len(written):
        consonants = (_squeezed(re.sub(f"[{_VOWELS}]", "", word)) for word in (written, standard))
        is_bare = not re.search(f".[{_VOWELS}]", written)
        if len(set(consonants)) == 1 and (missing > 1 or is_bare):
            return ["vowels dropped"]
        if is_bare and missing > 1:
            return ["abbreviation"]
    if _sound(written) == _sound(standard) and slips != ["swap"] and slips != ["deletion"]:
        return ["sound"]
    for cut in range(2, len(standard) - 1) if len(slips) > 2 or missing > 1 else ():
        if _sound(written) == _sound(standard[cut:]):
            return ["head cut", "sound"]
        if _sound(written) == _sound(standard[:-cut]):
            return ["tail cut", "sound"]
    return list(dict.fromkeys(slips)) if len(slips) <= 1 + len(standard) // 5 else ["informal"]


def _slips(written: str, standard: str) -> list[str]:
    for at in range(len(written) - 1):
        if written[:at] + written[at + 1] + written[at] + written[at + 2 :] == standard:
            return ["swap"]
    names = {"replace": "substitution", "delete": "deletion", "insert": "insertion"}
    return [names[step.tag] for step in Levenshtein.editops(standard, written)]
