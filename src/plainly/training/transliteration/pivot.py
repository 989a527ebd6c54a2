"""Makes Urdu word pairs out of Hindi ones. The two share their everyday words and romanization.

Urdu's own pairs are mostly long, rare words. From those alone the model learns that vowels go
unwritten, and takes a short word for a commoner one with its consonants: `bhai` for `bhi`.
A Devanagari word has few possible Urdu spellings, and the Urdu lexicon says which one is used.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from plainly.training.transliteration.corpus import TransliterationCorpus


def _table(text: str) -> dict[str, list[str]]:
    """`क:ک,ق` gives a letter's spellings, the usual one first. One may be empty."""
    entries = (entry.split(":") for entry in text.split())
    return {letter: spellings.split(",") for letter, spellings in entries}


#: Hindi often leaves out the nukta that marks a Persian sound, so letters are read without it.
_ANYWHERE = _table("""
    क:ک,ق ख:کھ,خ ग:گ,غ घ:گھ च:چ छ:چھ ज:ج,ز,ذ,ض,ظ झ:جھ ट:ٹ ठ:ٹھ ड:ڈ,ڑ ढ:ڈھ,ڑھ ण:ن त:ت,ط थ:تھ द:د
    ध:دھ न:ن प:پ फ:پھ,ف ब:ب भ:بھ म:م य:ی,ئ र:ر ल:ل व:و श:ش ष:ش स:س,ص,ث ह:ہ,ح,ھ ्:
    ा:ا,ع,عا ि: ी:ی ु:,و ू:و े:ی, ै:ی ो:و ौ:و ॉ:ا ृ:ر ं:ن,م ँ:ن
    आ:ا,عا इ:ئ,ئی ई:ئی उ:ؤ ऊ:ؤ ए:ئی ओ:ؤ,و
""")
_AT_START = _table("अ:ا,ع आ:آ,عا इ:ا,ع ई:ای,عی उ:ا,ع ऊ:او ए:ای,ا ऐ:ای,عی ओ:او औ:او,عو ऑ:آ")
_AT_END = _table("ा:ا,ہ ि:ہ,ی ु:و,وع ू:و,وع े:ے,ہ ै:ے ो:و,وہ ं:ں ँ:ں ए:ئے इ:ئی")
_SILENT = re.compile(r"\N{DEVANAGARI SIGN NUKTA}")
_GEMINATE = re.compile(r"(.)्(?=\1)|च्(?=छ)|क्(?=ख)|त्(?=थ)|ट्(?=ठ)|द्(?=ध)")
_GLIDE = re.compile("(?<=[^ि्])य(?=[ीे])")  # गयी is गई
#: In Zipf units: the penalty for each unusual letter, and the most that two frequencies differ.
_PENALTY, _MOST_APART = 0.7, 1.5


def add_hindi_pairs(urdu: TransliterationCorpus, hindi: TransliterationCorpus) -> None:
    prefixes = {word[:end] for word in urdu.zipfs for end in range(len(word) + 1)}

    @cache
    def in_urdu(native: str) -> str | None:
        return urdu_spelling(native, hindi.zipfs.get(native, 0), urdu.zipfs, prefixes)

    urdu.pairs += [(roman, word) for roman, native in hindi.pairs if (word := in_urdu(native))]
    for (roman, native), count in hindi.attested.items():
        if word := in_urdu(native):
            urdu.attested[roman, word] = urdu.attested.get((roman, word), 0) + count


def urdu_spelling(
    native: str, zipf: float, zipfs: Mapping[str, float], prefixes: set[str]
) -> str | None:
    """The likeliest listed spelling that is about as frequent as the Devanagari word."""
    letters = _GLIDE.sub("ئ", _GEMINATE.sub("", _SILENT.sub("", native)))
    letters = letters.replace("िए", "िये")  # Urdu writes this glide: لیے
    scored = [
        (zipfs[word] - penalty, word)
        for word, penalty in _spellings(letters, 0, "", prefixes)
        if word in zipfs and abs(zipfs[word] - zipf) <= _MOST_APART
    ]
    return max(scored)[1] if scored else None


def _spellings(
    letters: str, at: int, written: str, prefixes: set[str]
) -> Iterator[tuple[str, float]]:
    if at == len(letters):
        yield written, 0.0
        return
    edge = _AT_START if at == 0 else _AT_END if at == len(letters) - 1 else {}
    letter = letters[at]
    for rank, spelling in enumerate(edge.get(letter) or _ANYWHERE.get(letter, [letter])):
        if written + spelling in prefixes:
            for word, penalty in _spellings(letters, at + 1, written + spelling, prefixes):
                yield word, penalty + _PENALTY * (rank > 0)
