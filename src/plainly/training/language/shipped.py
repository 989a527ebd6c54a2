"""The recipe for the shipped language model."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.model_file import save_model
from plainly.engine.unicode import script_codes
from plainly.language.model import KIND, UNDETERMINED, VERSION, Model, Settings
from plainly.language.spelling import Alphabet
from plainly.training.language.alphabet import build_alphabet
from plainly.training.language.letter_model import LetterModel, letter_model
from plainly.training.language.lexicon import (
    Counted,
    Lexicon,
    count_source,
    in_script,
    mixed,
    without_accents,
)
from plainly.training.language.packing import weights_table
from plainly.training.language.sources import is_held_out, labels_in, running_text, word_lists
from plainly.training.language.tables import ENTRIES_PER_BUCKET, gram_tables
from plainly.training.language.usage import CONTACTS, log_prior

_WITH_HAN = ("Hira", "Kana", "Bopo")
SCRIPTS = [code for code in script_codes() if code not in _WITH_HAN]
LATIN = SCRIPTS.index("Latn")


class Script(NamedTuple):
    longest_gram: int = 5
    letters: int = 200
    spaced: bool = True
    votes: tuple[float, float, float, float] = (5.0, 1.2, 12.0, 0.6)


_TRAITS = {
    "Latn": Script(votes=(5.0, 1.2, 12.0, 0.2)),
    "Hani": Script(2, 10_000, False, (2.0, 4.0, 1000.0, 0.8)),
    "Hang": Script(votes=(3.0, 3.0, 12.0, 0.6)),
    "Ethi": Script(4, 400),
    "Mymr": Script(4, 200, False, (2.0, 2.0, 1000.0, 0.6)),
    **{
        code: Script(spaced=False, votes=(2.0, 2.0, 1000.0, 0.6))
        for code in ("Thai", "Laoo", "Khmr")
    },
}


def alphabet() -> Alphabet:
    numbers = {code: number for number, code in enumerate(SCRIPTS)}
    return build_alphabet(numbers | dict.fromkeys(_WITH_HAN, numbers["Hani"]))


def count_label(data: Path, label: str, letters: Alphabet) -> dict[str, Counted]:
    sources = [
        source._replace(texts=[text for text in source.texts if not is_held_out(text)])
        for source in running_text(data, label)
    ]
    return {s.name: count_source(letters, s) for s in [*sources, *word_lists(data, label)]}


def lexicon_of(counted: Mapping[str, Counted], letters: Alphabet) -> Lexicon:
    lexicon = mixed(list(counted.values()))
    script = int(np.bincount(lexicon.words.scripts, lexicon.probabilities).argmax())
    lexicon = in_script(lexicon, script)
    if script == LATIN:
        bare = in_script(without_accents(letters, lexicon.top(20_000)), script)
        lexicon = mixed([Counted(lexicon, 0.9), Counted(bare, 0.1)])
    return lexicon


def traits_of(lexicon: Lexicon) -> Script:
    return _TRAITS.get(SCRIPTS[lexicon.words.scripts[0]], Script())


def spelling_of(lexicon: Lexicon, least_gain: float) -> LetterModel:
    traits = traits_of(lexicon)
    words, probabilities = lexicon.top(60_000)
    counts = probabilities / probabilities.min()
    counts = (
        np.minimum(counts**0.15, 4) if traits.spaced else probabilities / np.median(probabilities)
    )
    least = least_gain * (len(counts) / 25_000) ** 0.6
    model = letter_model(words, counts, traits.longest_gram, traits.letters, least)
    unlisted = min(0.5, 12 / len(lexicon.probabilities) ** 0.5) if traits.spaced else 1.0
    return model._replace(per_word=model.per_word + float(np.log(unlisted)))


def assemble(
    lexicons: Mapping[str, Lexicon], letters: Alphabet, least_gain: float, word_entries: int
) -> tuple[Model, list[str], dict[str, str]]:
    script_of = {label: int(lexicon.words.scripts[0]) for label, lexicon in lexicons.items()}
    named = sorted(lexicons, key=lambda label: (script_of[label], -log_prior(label), label))
    numbers = [script_of[label] for label in named]
    scripts = np.zeros((len(SCRIPTS), 4), np.int32)
    for number, code in enumerate(SCRIPTS):
        low, high = np.searchsorted(numbers, [number, number + 1]) + 1
        scripts[number, :3] = low, high, _TRAITS.get(code, Script()).longest_gram * (high - low > 1)
    rivals = [numbers.count(script_of[label]) > 1 for label in named]
    spellings = [None] + [
        spelling_of(lexicons[label], least_gain) if rival else None
        for label, rival in zip(named, rivals, strict=True)
    ]
    grams, rows, scripts = gram_tables(spellings, scripts)
    listed = {}
    for index, label in enumerate(named, 1):
        if rivals[index - 1] and traits_of(lexicons[label]).spaced:
            loans = [Counted(lexicons[o].top(3000), s) for o, s in CONTACTS.get(label, {}).items()]
            own = Counted(lexicons[label], 1 - sum(loan.weight for loan in loans))
            listed[index] = mixed([own, *loans])
    codes = np.concatenate([lexicon.words.codes for lexicon in listed.values()])
    logs = np.log(np.concatenate([lexicon.probabilities for lexicon in listed.values()]))
    labels = np.repeat(list(listed), [len(lexicon.probabilities) for lexicon in listed.values()])
    prior = np.array([0, *map(log_prior, named)], np.float32)
    kept = np.argsort(-logs - 0.5 * prior[labels])[:word_entries]
    words = weights_table(codes[kept], labels[kept], logs[kept], ENTRIES_PER_BUCKET, 64)
    model = Model(
        letters,
        words,
        grams,
        rows,
        scripts,
        np.array([_TRAITS.get(code, Script()).votes for code in SCRIPTS], np.float32),
        np.array([m.per_word if m else 0 for m in spellings], np.float32),
        np.array([m.per_letter if m else 0 for m in spellings], np.float32),
        prior,
        Settings(
            True, 1, 0.0, named.index("en") + 1, 5.0, 0.1, 0.1, -18.0, 7.0, 1.0, 1.0, 1.0, 0.4
        ),
    )
    return model, [UNDETERMINED, *named], {label: SCRIPTS[script_of[label]] for label in named}


def build(data: Path, models: Path) -> None:
    letters = alphabet()
    lexicons = {
        label: lexicon_of(count_label(data, label, letters), letters) for label in labels_in(data)
    }
    model, labels, scripts = assemble(lexicons, letters, 20.0, 1_000_000)
    facts = {"labels": labels, "scripts": scripts}
    save_model(models / "language.plainly", KIND, VERSION, model, facts)
