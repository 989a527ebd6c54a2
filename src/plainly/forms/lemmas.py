"""Lemmas: by a model where the language has one, else by the dictionary alone."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import EMPTY, Attribute, NewWords, language_names
from plainly.engine.machine import prefetch
from plainly.engine.model_file import SHIPPED
from plainly.engine.ragged import Ragged, offsets_of
from plainly.engine.spans import copy_word, replaced, take
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import unicode_tables
from plainly.engine.word_table import padded
from plainly.forms import lemma_model
from plainly.forms.clitics import bare_pronoun
from plainly.forms.dictionary import dictionary_of
from plainly.forms.groups import LanguageGroup, by_language
from plainly.forms.inner_words import InnerWords, inner_words
from plainly.forms.lemma_model import Facts, LemmaModel, Spellings
from plainly.forms.regular_forms import regular_lemmas
from plainly.forms.words import Words
from plainly.tokens.ascii import DASH
from plainly.tokens.kinds import HASHTAG, WORD

_AHEAD = 12  # words
_DERIVED, _LISTED, _REGULAR = 1, 2, 9  # kinds of answers, which the models have weights for


class LemmaCandidates(NamedTuple):
    """Per distinct word."""

    facts: Facts
    lemmas: Ragged  # `Texts`: those of the word's entry, then the dictionary's


class _Chosen(NamedTuple):
    inner: InnerWords
    rows: I32  # per inner word: its row of `lemmas`
    lemmas: Texts


def lemmas_of(words: Words) -> Texts:
    inner, forms = inner_words(words), words.spellings
    entries, (facts, (lemmas, firsts)) = words.store.look_up(_CANDIDATES, *inner[:2])
    rows, places = np.empty((2, len(entries)), np.int32)
    places = places[: _take_first(firsts, entries, rows, places)]
    languages, texts = inner.languages.take(places), inner.firsts.take(words.firsts)
    for language in np.bincount(languages).nonzero()[0].tolist():
        model, own = lemma_model_of(language_names()[language]), places[languages == language]
        lemma_model.choose(model.choices, facts, entries, texts, own, rows)
    chosen = _Chosen(inner, rows, lemmas)
    out = Texts(np.empty(2 * len(forms.data), np.uint8), np.empty(forms.size + 1, np.int64))
    while (room := _join(forms, words.kinds, words.ids, chosen, out)) > len(out.data):
        out = out._replace(data=np.empty(room, np.uint8))
    tied = (words.kinds == WORD).nonzero()[0]
    tied = tied[out.data.take(out.offsets[tied], mode="clip") == DASH] if room else tied[:0]
    if not len(tied):
        return out
    bare = map(bare_pronoun, take(out, tied).to_list())
    return replaced(out, dict(zip(tied.tolist(), bare, strict=True)))


@kernel
def _take_first(firsts: I64, ids: I32, rows: I32, places: I32) -> int:
    """Give each word its first candidate. List and count the places of those that have more."""
    count = 0
    for at in range(len(ids)):
        prefetch(firsts, ids[min(at + 2 * _AHEAD, len(ids) - 1)])
        rows[at], places[count] = firsts[ids[at]], at
        count += firsts[ids[at] + 1] - firsts[ids[at]] > 1
    return count


@kernel
def _join(forms: Texts, kinds: U8, ids: I32, chosen: _Chosen, out: Texts) -> int:
    """Write the lemmas of each token, with a space between them. Returns the room needed."""
    at = out.offsets[0] = 0
    rows, (data, offsets) = chosen.rows, chosen.lemmas
    for token in range(len(ids)):
        first, stop = chosen.inner.firsts[token], chosen.inner.firsts[token + 1]
        if first + 2 * _AHEAD < len(rows):
            prefetch(offsets, rows[first + 2 * _AHEAD])
            prefetch(data, offsets[rows[first + _AHEAD]])
        if ids[token] == EMPTY or kinds[token] == HASHTAG:
            at = copy_word(forms.data, forms.offsets[token], forms.offsets[token + 1], out.data, at)
        else:
            for word in range(first, stop - chosen.inner.silent[token]):
                if word > first and at < len(out.data):
                    out.data[at] = 0x20
                at += word > first
                at = copy_word(data, offsets[rows[word]], offsets[rows[word] + 1], out.data, at)
        out.offsets[token + 1] = at
    return at


def lemma_model_of(language: str) -> LemmaModel:
    return shipped_lemma_model(language) or lemma_model.no_model()


@cache
def shipped_lemma_model(language: str) -> LemmaModel | None:
    path = _shipped_paths().get(language)
    return lemma_model.load_lemma_model(SHIPPED / "lemmas" / path) if path else None


@cache
def _shipped_paths() -> dict[str, str]:
    return {path.stem: path.name for path in (SHIPPED / "lemmas").glob("*.plainly")}


def candidates_of(model_of: Callable[[str], LemmaModel], words: NewWords) -> LemmaCandidates:
    groups, written = list(by_language(words)), words.spellings
    folded = padded(from_strings([form for group in groups for form in group.folded]))
    facts, counts = lemma_model.empty_facts(written.size), np.empty(written.size, np.uint8)
    classes, stretches = unicode_tables().classes, []
    found = [""] * written.size
    for group in groups:
        model, rows = model_of(group.language), (group.start, group.start + len(group.written))
        lemma_model.describe_words(model, classes, written, folded, *rows, facts, counts)
        stretches.append((model, rows))
        if not model.is_complete:
            for row, (answer, lemma) in _answers(group, model, facts.entries[slice(*rows)]).items():
                facts.answers[group.start + row], found[group.start + row] = answer, lemma
    firsts = offsets_of(np.maximum(counts + (facts.answers > 0), 1))
    spellings = Spellings(written, folded, from_strings(found))
    out = Texts(np.empty(3 * len(folded.data), np.uint8), np.zeros(firsts[-1] + 1, np.int64))
    while True:
        for model, rows in stretches:
            lemma_model.spell_candidates(model, facts, spellings, *rows, firsts, out)
        if out.offsets[-1] <= len(out.data):
            return LemmaCandidates(
                facts, Ragged(out._replace(data=out.data[: out.offsets[-1]]), firsts)
            )
        out = out._replace(data=np.empty(out.offsets[-1], np.uint8))


_CANDIDATES = Attribute(partial(candidates_of, lemma_model_of))


def _answers(group: LanguageGroup, model: LemmaModel, entries: I32) -> dict[int, tuple[int, str]]:
    """The dictionary's lemmas of rare words, after a number that tells what kind each is."""
    language, _, written, folded, _ = group
    is_rare = (entries >= model.lexicon.words.used.item()).tolist()
    rare = [row for row, word in enumerate(written) if is_rare[row] and word[:1].isalpha()]
    if not rare or (dictionary := dictionary_of(language)) is None:
        return {}
    regular, answers = regular_lemmas(dictionary, [written[row] for row in rare]), {}
    look_up = dictionary.entries.get
    for place, row in enumerate(rare):
        word, lower = written[row], folded[row]
        if lemma := regular.get(place):
            kind = _REGULAR
        elif word.isalpha() and (lemma := look_up(word)):  # as simplemma would, but at once
            kind = _LISTED
        elif " " not in word and (lemma := dictionary.lemma(word)):
            kind = _LISTED if look_up(word) or look_up(lower) else _DERIVED
        else:
            continue
        answers[row] = kind + 2 * (lemma.lower() == lower) + 4 * lemma[0].isupper(), lemma
    return answers
