"""Folds case, sparing names on request, and restores it in English."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, I64
from plainly.engine.texts import Texts, from_strings
from plainly.forms.contractions import english_facts
from plainly.forms.stop_words import stop_words
from plainly.forms.vocabulary import NO_WORD, Batch, Run, Vocabulary
from plainly.forms.words import ITSELF, pick, replaced, take
from plainly.tokens.kinds import NUMBER, PHONE, WORD
from plainly.traits import has_trait, lower_case_of

Mask = NDArray[np.bool_]
_UNLISTED = -1
_BREAKS_HARMONY = re.compile("I[^aeiouAEIOU]*[eiouEOU]")
_ENDS = frozenset(".!?…。！？؟।")


class _Shapes(NamedTuple):
    has_lower: Mask
    has_capital: Mask
    is_shouted: Mask
    ends_sentence: Mask
    is_ordinary: Mask  # known to be in lower case as a rule
    is_name: Mask  # known not to be
    is_stop: Mask


class _Folded(NamedTuple):
    forms: Texts


class _Usual(NamedTuple):
    forms: Texts
    numbers: I32  # in the model


class _Model(NamedTuple):
    words: list[str]  # each in its usual case
    numbers: dict[str, int]
    pair_keys: I64
    pairs: list[list[str]]  # two words whose case together is not their usual one


@cache
def _model() -> _Model:
    facts = english_facts()
    words = facts["cased_words"].split()
    numbers = {word.lower(): number for number, word in enumerate(words)}
    pairs = {
        numbers[pair[0].lower()] * len(words) + numbers[pair[1].lower()]: pair
        for pair in map(str.split, facts["cased_pairs"].split("\n"))
    }
    keys = sorted(pairs)
    return _Model(words, numbers, np.array(keys, np.int64), [pairs[key] for key in keys])


def folded_of(run: Run, spare_names: bool = False) -> Texts:
    kept = (run.ids == NO_WORD) | (_names(run) if spare_names else False)
    forms = run.vocabulary.notes(_fold).forms
    return pick(forms, np.where(kept, ITSELF, run.ids), run.words.forms)


def restored_of(run: Run) -> Texts:
    """A word that has a capital is left as it is, unless its whole text is in capitals."""
    has_model = run.has_trait("case_model")
    if not has_model.any():
        return run.words.forms
    shapes, usual, model = run.vocabulary.notes(_shapes), run.vocabulary.notes(_usual), _model()
    is_open = (run.words.kinds == WORD) & (run.ids != NO_WORD) & has_model
    is_open &= ~shapes.has_capital[run.ids] | _is_shouting(run, shapes)
    forms = pick(usual.forms, np.where(is_open, run.ids, ITSELF), run.words.forms)

    is_pair, places = _pairs(run)
    changes = {
        token: word
        for left in np.flatnonzero(is_pair).tolist()
        for token, word in enumerate(model.pairs[places[left]], left)
        if is_open[token]
    }
    openers = np.flatnonzero(_opens_sentence(run, shapes) & is_open)
    for token, word in zip(openers.tolist(), take(forms, openers).to_list(), strict=True):
        word = changes.get(token, word)
        changes[token] = word[0].title() + word[1:] if word.islower() else word
    return replaced(forms, changes)


def _names(run: Run) -> Mask:
    shapes, ids = run.vocabulary.notes(_shapes), run.ids
    is_capital = shapes.has_capital[ids] & (run.words.kinds == WORD)
    is_shouting, opens = _is_shouting(run, shapes), _opens_sentence(run, shapes)
    is_free = is_capital & ~is_shouting & ~shapes.is_stop[ids]  # the author chose the capital
    inside = is_free & ~opens & ~(shapes.is_shouted[ids] & shapes.is_ordinary[ids])
    is_unlisted = ~shapes.is_ordinary[ids] & run.has_trait("case_model")
    # An opening capital proves nothing, unless a name follows or the word is one elsewhere.
    leads = np.roll(inside & ~_starts_text(run), -1)
    leads &= ~run.has_trait("capital_nouns")
    leads &= ~shapes.is_ordinary[ids] | _leads_pair(run)
    in_text = _texts(run) << 32 | ids
    recurs = np.isin(in_text, in_text[inside])
    is_acronym = is_capital & ~is_shouting & shapes.is_shouted[ids] & ~shapes.is_ordinary[ids]
    known = is_capital & shapes.is_name[ids] & ~shapes.is_stop[ids]
    names: Mask = inside | known | is_acronym | (is_free & (is_unlisted | leads | recurs))
    return names


def _leads_pair(run: Run) -> Mask:
    has_model = run.has_trait("case_model")
    return _pairs(run)[0] & has_model if has_model.any() else has_model


def _pairs(run: Run) -> tuple[Mask, I64]:
    """Whether each token starts one of the model's pairs, and which."""
    model, numbers = _model(), run.vocabulary.notes(_usual).numbers[run.ids].astype(np.int64)
    following = np.roll(np.where(_starts_text(run), _UNLISTED, numbers), -1)
    keys = numbers * len(model.words) + following
    places = np.minimum(np.searchsorted(model.pair_keys, keys), len(model.pairs) - 1)
    return (model.pair_keys[places] == keys) & (following != _UNLISTED), places


def _texts(run: Run) -> NDArray[Any]:
    return np.repeat(np.arange(len(run.words.labels)), np.diff(run.words.firsts))


def _starts_text(run: Run) -> Mask:
    starts: Mask = np.diff(_texts(run), prepend=-1) != 0
    return starts


def _is_shouting(run: Run, shapes: _Shapes) -> Mask:
    """Per token: whether its text has several words, and none with a small letter."""
    texts, is_word = _texts(run), run.words.kinds == WORD
    lower = np.bincount(texts, shapes.has_lower[run.ids] & is_word)
    capitals = np.bincount(texts, shapes.has_capital[run.ids] & is_word)
    is_shouting: Mask = ((lower == 0) & (capitals > 1))[texts]
    return is_shouting


def _opens_sentence(run: Run, shapes: _Shapes) -> Mask:
    """Whether each token is the first word or number of its text, or after a closing mark."""
    sentences = np.cumsum(shapes.ends_sentence[run.ids] | _starts_text(run))
    kinds = run.words.kinds
    words = np.flatnonzero((kinds <= NUMBER) | (kinds >= PHONE))
    opens = np.zeros(len(run.ids), bool)
    opens[words[np.diff(sentences[words], prepend=-1) != 0]] = True
    return opens


def _shapes(vocabulary: Vocabulary, first: int) -> _Shapes:
    rows = [row for batch in vocabulary.batches(first) for row in _shapes_of(batch)]
    return _Shapes(*np.array(rows, bool).T.copy())


def _shapes_of(batch: Batch) -> Iterator[tuple[bool, ...]]:
    model = _model() if has_trait(batch.language, "case_model") else None
    stops = stop_words(batch.language, keep_negations=False)
    for word, folded in zip(batch.written, batch.folded, strict=True):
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


def _fold(vocabulary: Vocabulary, first: int) -> _Folded:
    forms: list[str] = []
    for language, _, written, _, _ in vocabulary.batches(first):
        composed = [unicodedata.normalize("NFC", form) for form in written]
        if has_trait(language, "dotless_i"):
            composed = list(map(_with_foreign_i, composed))
        forms += map(lower_case_of(language), composed)
    # Outside Turkish, İ folds to an i with a second dot, which no one would search for.
    folded = (form.casefold().replace("i\u0307", "i") for form in forms)
    return _Folded(from_strings([unicodedata.normalize("NFC", form) for form in folded]))


def _with_foreign_i(word: str) -> str:
    """In `Instagram` and `IKEA'ya`, I is the capital of i. After ı, the next vowel is a or ı."""
    host = word.lstrip("#").replace("’", "'").partition("'")[0]
    if not (host.startswith("I") and host.isascii()):
        return word
    is_english = len(host) > 3 and host.lower() in _model().numbers  # shorter ones collide: ISI
    is_foreign = is_english or _BREAKS_HARMONY.match(host)
    return word.replace(host, host.lower(), 1) if is_foreign else word


def _usual(vocabulary: Vocabulary, first: int) -> _Usual:
    model = _model()

    def usual(word: str) -> str:
        host = word if word in model.numbers else word.replace("’", "'").partition("'")[0]
        return (
            model.words[model.numbers[host]] + word[len(host) :] if host in model.numbers else word
        )

    forms = [" ".join(map(usual, form.lower().split(" "))) for form in vocabulary.written[first:]]
    numbers = [model.numbers.get(form, _UNLISTED) for form in vocabulary.folded[first:]]
    return _Usual(from_strings(forms), np.array(numbers, np.int32))
