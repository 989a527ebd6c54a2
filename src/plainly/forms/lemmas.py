"""Lemmas: by a model where the language has one, else by the dictionary alone."""

from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import I32, I64
from plainly.engine.model_file import SHIPPED
from plainly.engine.texts import Texts, from_strings
from plainly.forms import lemma_model
from plainly.forms.dictionary import dictionary_of
from plainly.forms.inner_words import inner_words
from plainly.forms.lemma_model import Facts, LemmaModel
from plainly.forms.vocabulary import NO_WORD, Run, Vocabulary, padded
from plainly.forms.words import ITSELF, pick
from plainly.tokens.kinds import HASHTAG


class _Lemmas(NamedTuple):
    lemmas: Texts


def lemmas_of(run: Run) -> Texts:
    language = run.vocabulary.language
    if (model := shipped_lemma_model(language)) is None:
        rows = np.where(run.ids == NO_WORD, ITSELF, run.ids)
        return pick(run.vocabulary.notes(_look_up).lemmas, rows, run.words.forms)
    inner = inner_words(run)
    facts = run.vocabulary.notes(_shipped_facts)
    chosen = np.empty(len(inner.ids), np.int32)
    lemma_model.choose_rules(
        model.candidates,
        facts,
        inner.ids,
        inner.firsts[run.words.firsts].astype(np.int32),
        np.empty(lemma_model.FEATURES, np.int64),
        chosen,
        lemma_model.NO_RECORD,
    )
    chosen[inner.firsts[:-1][run.words.kinds == HASHTAG]] = lemma_model.OWN_FORM
    chosen[inner.silent] = lemma_model.SILENT
    return spell(model, facts, inner.ids, chosen, inner.firsts, run.words.forms)


@cache
def shipped_lemma_model(language: str) -> LemmaModel | None:
    path = _shipped_paths().get(language)
    return lemma_model.load_lemma_model(SHIPPED / "lemmas" / path) if path else None


@cache
def _shipped_paths() -> dict[str, str]:
    return {path.stem: path.name for path in (SHIPPED / "lemmas").glob("*.plainly")}


def spell(
    model: LemmaModel, facts: Facts, ids: I32, chosen: I32, firsts: I64, forms: Texts
) -> Texts:
    room = 2 * len(forms.data) + 64
    while True:
        out = Texts(np.empty(room, np.uint8), np.empty(len(firsts), np.int64))
        needed = lemma_model.spell_lemmas(model.rules, facts, ids, chosen, firsts, forms, out)
        if needed <= room:
            return out
        room = needed


def facts_of(vocabulary: Vocabulary, first: int, model: LemmaModel) -> Facts:
    written, folded = vocabulary.written[first:], vocabulary.folded[first:]
    spellings, lowered = padded(vocabulary.spellings(first)), padded(from_strings(folded))
    count = len(written)
    entries, hashes = np.empty(count, np.int32), np.empty(count, np.int64)
    lemma_model.find_entries(model.lexicon, lowered, spellings, entries, hashes)
    is_rare = entries >= model.lexicon.words.used.item()
    shapes = [
        word[:1].isupper() and lemma_model.CAPITALIZED + (len(word) > 1 and word.isupper())
        for word in written
    ]
    answers, found = np.zeros(count, np.uint8), {}
    for row in [] if model.is_complete else np.flatnonzero(is_rare).tolist():
        if written[row][:1].isalpha() and " " not in written[row]:
            answers[row], found[row] = _answer(vocabulary.language, written[row], folded[row])
    found_rows = np.zeros(count, np.int32)
    found_rows[list(found)] = np.arange(1, len(found) + 1)
    starts = model.candidates.firsts[entries]
    is_open = (model.candidates.firsts[entries + 1] - starts > 1) | (answers > 0)
    rows = np.arange(count + 1)
    facts = Facts(
        entries,
        hashes,
        model.lexicon.tags[entries],
        np.array(shapes, np.uint8),
        answers,
        pick(lowered, np.where(is_rare, ITSELF, rows[:-1]), spellings),
        spellings,
        is_open.view(np.uint8),
        pick(from_strings(["", *found.values()]), found_rows, spellings),
    )
    only = np.where(is_open, lemma_model.FOUND, model.candidates.rules[starts]).astype(np.int32)
    return facts._replace(found=spell(model, facts, rows.astype(np.int32), only, rows, spellings))


def _shipped_facts(vocabulary: Vocabulary, first: int) -> Facts:
    model = shipped_lemma_model(vocabulary.language)
    assert model is not None
    return facts_of(vocabulary, first, model)


def _answer(language: str, word: str, folded: str) -> tuple[int, str]:
    """The dictionary's lemma, after a number that tells the model what kind of answer it is."""
    dictionary = dictionary_of(language)
    if dictionary is None or (lemma := dictionary.lemma(word)) is None:
        return 0, ""
    is_listed = word in dictionary.entries or folded in dictionary.entries
    return 1 + is_listed + 2 * (lemma.lower() == folded) + 4 * lemma[0].isupper(), lemma


def _look_up(vocabulary: Vocabulary, first: int) -> _Lemmas:
    forms = vocabulary.written[first:]
    if dictionary := dictionary_of(vocabulary.language):
        forms = [
            " ".join([dictionary.lemma(word) or word for word in form.split(" ")]) for form in forms
        ]
    return _Lemmas(from_strings(forms))
