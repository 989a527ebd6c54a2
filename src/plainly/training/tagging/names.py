"""Builds the name lexicon from how often each word is capitalized inside a sentence."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.model_file import save_model
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import Unicode, unicode_tables
from plainly.language.identifier import load_identifier
from plainly.tagging.languages import code_of
from plainly.tagging.spelling import (
    ACRONYM,
    KIND,
    LISTED_NAME,
    MAX_LETTERS,
    VERSION,
    NameLexicon,
    hash_letters,
    name_slot,
    read_letters,
)
from plainly.training.corpora import read_texts
from plainly.training.tagging.observing import latest_model
from plainly.training.treebanks import read_treebank
from plainly.traits import has_trait

DATES = {word.lower() for word in (*calendar.day_name, *calendar.month_name[1:])}
SCOWL = Path("/usr/share/dict/scowl")
#: From repositories under the GPL or the LGPL, or chat about software, where case says little.
_LEFT_OUT = ("hi-Latn.sarcasm", "en.sarcasm", "en.irc", "fr.more", "pt.more", "tl.more")
_CASED_SCRIPTS = ("Latn", "Cyrl", "Grek", "Armn")
_LEAST_USES, _LEAST_ORDINARY_USES, _MANY_USES = 3, 5, 12
_SHARES = (0.05, 0.2, 0.45, 0.7, 0.9)
_ORDINARY = 4  # the class of a frequent word that now and then has a capital

_CARELESS_WEIGHT = 0.4

#: A word after another word or a comma. After a handle, a tag or a link, a sentence may start.
_INNER_WORD = re.compile(
    r"[@#/]\w+ \w*|(?<=[^\W\d_] |, )([^\W\d_]++(?:['’][a-z]{1,2}\b)?+)(?![\w@])"
)
_AFTER_DETERMINER = regex.compile(
    r"\b(?:d(?:er|ie|as|e[mns])|[dkms]?ein(?:e[mnrs]?)?|[iz]um?|am|im|zur|viele?) (\p{Lu}\p{Ll}+)"
)


class Uses(NamedTuple):
    careful: Counter[str]  # in lines with a capital inside a sentence
    careless: Counter[str]  # in the others, whose writers may not use any


def build(data: Path, models: Path) -> None:
    uses = Uses(Counter(), Counter())
    identifier = load_identifier(latest_model(models, "language.plainly"))
    for language, lines in _texts(data, identifier.scripts):
        count_uses(lines, uses, capital_nouns=has_trait(language, "capital_nouns"))
    classes = dict.fromkeys(sorted(_listed_names()), LISTED_NAME) | classes_of(uses)
    classes |= dict.fromkeys(sorted(capitalized_words(data)), _ORDINARY)
    save_model(models / "names.plainly", KIND, VERSION, lexicon_of(classes))


def _texts(data: Path, scripts: Mapping[str, str]) -> Iterator[tuple[str, list[str]]]:
    for path in sorted([*data.glob("raw/*.txt.xz"), *data.glob("langid/train/*.tsv.xz")]):
        label = path.name.partition(".")[0]
        script = scripts.get(label) if path.parent.name == "train" else "Latn"
        if not path.name.startswith(_LEFT_OUT) and script in _CASED_SCRIPTS:
            yield code_of(label), read_texts(path)


def capitalized_words(data: Path) -> set[str]:
    """Words that English writes with a capital, though they name nothing: I, Monday, Indian."""
    tags: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for path in data.glob("treebanks/en.*.train.conllu.xz"):
        for sentence in read_treebank(path):
            for token in sentence.tokens[1:]:
                tag = token.words[0].upos if token.form.istitle() or token.form[0] == "I" else None
                tags[token.form.lower().replace("’", "'")][tag] += 1
    words = {
        word
        for word, uses in tags.items()
        if uses["ADJ"] + uses["PRON"] > max(uses["PROPN"], 0.3 * uses.total())
    }
    return words | DATES


def _listed_names() -> set[str]:
    """The words that Debian's scowl package has only with a capital."""
    if not SCOWL.is_dir():
        raise SystemExit(f"{SCOWL} is missing: install the package scowl")

    def words(*lists: str) -> set[str]:
        paths = [path for name in lists for path in SCOWL.glob(f"english-{name}")]
        return {word.lower() for path in paths for word in path.read_text("utf-8").split()}

    names = words("upper.[1-7]*", "proper-names.[1-8]*") - words("words.[1-7]*")
    return {name for name in names if name.isalpha() and len(name) > 3}


def count_uses(lines: Iterable[str], uses: Uses, *, capital_nouns: bool = False) -> None:
    """Count words as they are written, except in lines that are mostly capitalized."""
    for line in lines:
        words = list(filter(None, _INNER_WORD.findall(line)))
        small = list(filter(str.islower, words))
        if 2 * len(small) <= len(words) or line.islower():
            continue
        counter = uses.careful if len(small) < len(words) else uses.careless
        if capital_nouns:
            words = small + [noun.lower() for noun in _AFTER_DETERMINER.findall(line)]
        counter.update(words)


def classes_of(uses: Uses) -> dict[str, int]:
    totals = uses.careless.copy()
    capitals: Counter[str] = Counter()
    for word, count in uses.careful.items():
        totals[word.lower()] += count
        if word.isupper():
            capitals[word.lower()] += count
    classes = {}
    for word, total in totals.items():
        small = uses.careful[word] + uses.careless[word]
        if total < (_LEAST_ORDINARY_USES if small == total else _LEAST_USES):
            continue
        titled, many = total - small - capitals[word], total >= _MANY_USES
        weighed = uses.careful[word] + _CARELESS_WEIGHT * uses.careless[word]
        if capitals[word] > titled + weighed:
            classes[word] = ACRONYM + many
        else:
            share = titled / (titled + weighed)
            classes[word] = 1 + 2 * sum(share >= limit for limit in _SHARES) + many
    return dict(sorted(classes.items(), key=lambda item: totals[item[0]]))


def lexicon_of(classes: Mapping[str, int]) -> NameLexicon:
    """Where two words are read alike, the later one counts."""
    slots = np.zeros(1 << (len(classes) * 4 // 3).bit_length(), np.int32)
    values, letters = np.array(list(classes.values()), np.uint8), np.zeros(MAX_LETTERS, np.int32)
    _fill(unicode_tables(), from_strings(list(classes)), values, letters, slots)
    return NameLexicon(slots)


@kernel
def _fill(unicode: Unicode, words: Texts, classes: U8, letters: I32, slots: I32) -> None:
    for word in range(len(classes)):
        start, end = words.offsets[word], words.offsets[word + 1]
        length, _ = read_letters(unicode, words.data, start, end, letters)
        key = hash_letters(letters, 1, length - 1)
        slots[name_slot(slots, key)] = key >> 40 << 4 | classes[word]
