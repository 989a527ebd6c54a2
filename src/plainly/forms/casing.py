"""Folds case, sparing names on request, and restores it in English."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64, Flags
from plainly.engine.lexemes import EMPTY, Attribute, NewWords
from plainly.forms.contractions import english_facts
from plainly.forms.groups import LanguageGroup, by_language
from plainly.forms.stop_words import stop_words
from plainly.forms.words import Words
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL, NUMERIC, WORD
from plainly.traits import has_trait, lower_case_of

_UNLISTED = -1
_BREAKS_HARMONY = re.compile("I[^aeiouAEIOU]*[eiouEOU]")
_ENDS = frozenset(".!?…。！？؟।")


class _Shapes(NamedTuple):
    has_lower: Flags
    has_capital: Flags
    is_shouted: Flags
    ends_sentence: Flags
    is_ordinary: Flags  # known to be in lower case as a rule
    is_name: Flags  # known not to be
    is_stop: Flags


class _Usual(NamedTuple):
    forms: I32
    numbers: I32  # in the model


class _CaseModel(NamedTuple):
    words: list[str]  # each in its usual case
    numbers: dict[str, int]
    pair_keys: I64
    pairs: list[list[str]]  # two words whose case together is not their usual one


@cache
def _model() -> _CaseModel:
    facts = english_facts()
    words = facts["cased_words"].split()
    numbers = {word.lower(): number for number, word in enumerate(words)}
    pairs = {
        numbers[pair[0].lower()] * len(words) + numbers[pair[1].lower()]: pair
        for pair in map(str.split, facts["cased_pairs"].split("\n"))
    }
    keys = sorted(pairs)
    return _CaseModel(words, numbers, np.array(keys, np.int64), [pairs[key] for key in keys])


def caseless_ids(words: Words, spare_names: bool = False) -> I32:
    ids = words.lowered + words.values(_CASELESS, words.inflected * (words.lowered == EMPTY))
    return words.or_forms(np.where(_names(words), EMPTY, ids) if spare_names else ids)


def restored_ids(words: Words) -> I32:
    """A word that has a capital is left as it is, unless its whole text is in capitals."""
    has_model = words.has_trait("case_model")
    if not has_model.any():
        return words.forms
    shapes, model = _shapes_of_tokens(words), _model()
    is_open = (words.kinds == WORD) & (words.inflected != EMPTY) & has_model
    is_open &= ~shapes.has_capital | _is_shouting(words, shapes)
    rows, usual = words.store.look_up(_USUAL, words.inflected)
    forms = np.where(is_open, usual.forms.take(rows), words.forms)

    is_pair, places = _pairs(words)
    changes = {
        token: word
        for left in np.flatnonzero(is_pair).tolist()
        for token, word in enumerate(model.pairs[places[left]], left)
        if is_open[token]
    }
    openers = np.flatnonzero(_opens_sentence(words, shapes) & is_open)
    for token, word in zip(
        openers.tolist(), words.store.spellings(forms[openers]).to_list(), strict=True
    ):
        word = changes.get(token, word)
        changes[token] = word[0].title() + word[1:] if word.islower() else word
    forms[list(changes)] = words.store.add_strings(list(changes.values()))
    return forms


def _names(words: Words) -> Flags:
    shapes, ids = _shapes_of_tokens(words), words.ids
    is_capital = shapes.has_capital & (words.kinds == WORD)
    is_shouting, opens = _is_shouting(words, shapes), _opens_sentence(words, shapes)
    is_free = is_capital & ~is_shouting & ~shapes.is_stop  # the author chose the capital
    inside = is_free & ~opens & ~(shapes.is_shouted & shapes.is_ordinary)
    is_unlisted = ~shapes.is_ordinary & words.has_trait("case_model")
    # An opening capital proves nothing, unless a name follows or the word is one elsewhere.
    leads = np.roll(inside & ~_starts_text(words), -1)
    leads &= ~words.has_trait("capital_nouns")
    leads &= ~shapes.is_ordinary | _leads_pair(words)
    in_text = _texts(words) << 32 | ids
    recurs = np.isin(in_text, in_text[inside])
    is_acronym = is_capital & ~is_shouting & shapes.is_shouted & ~shapes.is_ordinary
    known = is_capital & shapes.is_name & ~shapes.is_stop
    names: Flags = inside | known | is_acronym | (is_free & (is_unlisted | leads | recurs))
    return names


def _leads_pair(words: Words) -> Flags:
    has_model = words.has_trait("case_model")
    return _pairs(words)[0] & has_model if has_model.any() else has_model


def _pairs(words: Words) -> tuple[Flags, I64]:
    """Whether each token starts one of the model's pairs, and which."""
    rows, usual = words.store.look_up(_USUAL, words.inflected)
    model, numbers = _model(), usual.numbers.take(rows).astype(np.int64)
    following = np.roll(np.where(_starts_text(words), _UNLISTED, numbers), -1)
    keys = numbers * len(model.words) + following
    places = np.minimum(np.searchsorted(model.pair_keys, keys), len(model.pairs) - 1)
    return (model.pair_keys[places] == keys) & (following != _UNLISTED), places


def _texts(words: Words) -> NDArray[Any]:
    return np.repeat(np.arange(len(words.firsts) - 1), np.diff(words.firsts))


def _starts_text(words: Words) -> Flags:
    starts: Flags = np.diff(_texts(words), prepend=-1) != 0
    return starts


def _is_shouting(words: Words, shapes: _Shapes) -> Flags:
    """Per token: whether its text has several words, and none with a small letter."""
    texts, is_word = _texts(words), words.kinds == WORD
    lower = np.bincount(texts, shapes.has_lower & is_word)
    capitals = np.bincount(texts, shapes.has_capital & is_word)
    is_shouting: Flags = ((lower == 0) & (capitals > 1))[texts]
    return is_shouting


def _opens_sentence(words: Words, shapes: _Shapes) -> Flags:
    """Whether each token is the first word or number of its text, or after a closing mark."""
    sentences = np.cumsum(shapes.ends_sentence | _starts_text(words))
    spoken = np.flatnonzero(KIND_TRAITS[words.kinds] & (LEXICAL | NUMERIC))
    opens = np.zeros(len(words.ids), bool)
    opens[spoken[np.diff(sentences[spoken], prepend=-1) != 0]] = True
    return opens


def _shapes_of_tokens(words: Words) -> _Shapes:
    rows, shapes = words.look_up(_SHAPES)
    return _Shapes(*(column.take(rows) for column in shapes))


def _shapes(words: NewWords) -> _Shapes:
    rows = [row for group in by_language(words) for row in _shapes_of(group)]
    return _Shapes(*np.array(rows, bool).T.copy())


def _shapes_of(group: LanguageGroup) -> Iterator[tuple[bool, ...]]:
    model = _model() if has_trait(group.language, "case_model") else None
    stops = stop_words(group.language, keep_negations=False)
    for word, folded in zip(group.written, group.folded, strict=True):
        host = folded.partition("'")[0]
        usual = model.words[model.numbers[host]] if model and host in model.numbers else ""
        yield (
            word != word.upper(),
            word != word.lower(),
            len(word) > 1 and word.isupper(),
            word != "" and _ENDS.issuperset(word) and ".." not in word,
            usual.islower(),
            usual != usual.lower(),
            host in stops or folded in stops,
        )


def _caseless(words: NewWords) -> I32:
    forms: list[str] = []
    for language, _, written, _, _ in by_language(words):
        is_dotless = has_trait(language, "dotless_i")
        forms += [
            form.lower() if form.isascii() and not is_dotless else _case_folded(form, language)
            for form in written
        ]
    return words.store.add_strings(forms)


def _case_folded(form: str, language: str) -> str:
    form = unicodedata.normalize("NFC", form)
    if has_trait(language, "dotless_i"):
        form = _with_foreign_i(form)
    # Outside Turkish, İ folds to an i with a second dot, which no one would search for.
    folded = lower_case_of(language)(form).casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", folded)


def _with_foreign_i(word: str) -> str:
    """In `Instagram` and `IKEA'ya`, I is the capital of i. After ı, the next vowel is a or ı."""
    host = word.lstrip("#").replace("’", "'").partition("'")[0]
    if not (host.startswith("I") and host.isascii()):
        return word
    is_english = len(host) > 3 and host.lower() in _model().numbers  # shorter ones collide: ISI
    is_foreign = is_english or _BREAKS_HARMONY.match(host)
    return word.replace(host, host.lower(), 1) if is_foreign else word


def _usual(words: NewWords) -> _Usual:
    model, lowered = _model(), list(map(str.lower, words.spellings.to_list()))

    def usual(word: str) -> str:
        host = word if word in model.numbers else word.replace("’", "'").partition("'")[0]
        return (
            model.words[model.numbers[host]] + word[len(host) :] if host in model.numbers else word
        )

    forms = [" ".join(map(usual, form.split(" "))) for form in lowered]
    numbers = [model.numbers.get(form.replace("’", "'"), _UNLISTED) for form in lowered]
    return _Usual(words.store.add_strings(forms), np.array(numbers, np.int32))


_SHAPES = Attribute(_shapes)
_CASELESS = Attribute(_caseless)
_USUAL = Attribute(_usual)
