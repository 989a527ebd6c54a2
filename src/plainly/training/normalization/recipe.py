"""Builds the shipped normalizers.

`python -m plainly.training.normalization.recipe DATA LANG` builds one language with the shipped
ranker, and writes no other file.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from plainly.normalization.context_network import StoredNetwork, no_network
from plainly.normalization.model import Ranker, save, save_ranker, shipped_ranker
from plainly.normalization.repair_kinds import ALL_KINDS, DISGUISED, STRETCHED
from plainly.normalization.shipped import FOLDER, RANKER_FILE, parts_of
from plainly.training.normalization import sources, trainer
from plainly.training.normalization.alphabets import recipe_of, recipes
from plainly.training.normalization.assembly import Assembly
from plainly.training.normalization.corpus import read_corpus
from plainly.training.normalization.model_labelled import read_columns
from plainly.training.normalization.network import NetworkSize, train_network
from plainly.training.normalization.ranking import FeatureRows
from plainly.training.normalization.raw_text import RawText, raw_text
from plainly.training.normalization.readings import count_readings
from plainly.training.normalization.trainer import TrainingSet
from plainly.training.normalization.vocabulary import TrainingVocabulary, build_vocabulary

BASIC_WORDS, _BASIC_SCALE = 20_000, 0.5
#: Texts in these are examples of what to leave alone, for when a text's language is mistaken.
_FOREIGN = "en es pt fr it de nl ca gl af nb sk jv su ceb sw la bg be ur ps"
_FOREIGN_TEXTS = 40


def is_basic(language: str) -> bool:
    return language in recipes()["basic"].split()


def model_language(data: Path, language: str) -> tuple[TrainingVocabulary, StoredNetwork, RawText]:
    """What takes longest: the lexicon and the context network. Also their texts."""
    raw = raw_text(data, language)
    prose, posts = read_corpus(raw.prose, language), read_corpus(raw.posts, language)
    size = BASIC_WORDS if is_basic(language) else 0
    vocabulary = build_vocabulary(language, prose, posts, size=size, spellers=True)
    if is_basic(language):
        return vocabulary, no_network(), raw
    readings = count_readings(language, vocabulary, sources.annotations(data, language))
    network_size = NetworkSize(*recipe_of(language)["network"])
    return vocabulary, train_network(vocabulary, readings, prose, posts, network_size), raw


def training_set(
    data: Path, language: str, vocabulary: TrainingVocabulary, network: StoredNetwork, raw: RawText
) -> TrainingSet:
    annotations = sources.annotations(data, language)
    assembly = Assembly(language, vocabulary, count_readings(language, vocabulary, annotations))
    model = assembly.model(network, STRETCHED | DISGUISED if is_basic(language) else ALL_KINDS)
    found = TrainingSet(
        assembly, model, _BASIC_SCALE if is_basic(language) else recipe_of(language)["scale"]
    )
    found.add_lessons(
        assembly, raw.held_out, annotations, raw.posts, _foreign_texts(data, language)
    )
    if not is_basic(language):
        found.add_rare_words(vocabulary, raw.prose)
    return found


def _foreign_texts(data: Path, language: str) -> list[str]:
    """Most are a few words, since those are what is mistaken."""
    random, texts = Random(0), []
    for other in _FOREIGN.split() if not is_basic(language) else ():
        rows = read_columns(data / f"langid/train/{other}.tsv.xz")
        if other not in (*parts_of(language), "en"):
            for _, text in random.sample(rows, min(_FOREIGN_TEXTS, len(rows))):
                texts.append(" ".join(text.split()[: random.choice([2, 3, 4, 6, 30])]))
    return texts


def save_language(models: Path, found: TrainingSet, rows: FeatureRows, ranker: Ranker) -> None:
    model = found.model
    if not is_basic(found.language):
        runs = recipe_of(found.language)["runs"]
        model = model._replace(trees=trainer.train_own(rows, ranker.in_context, runs))
    save(models / f"{found.language}.plainly", model, found.language)


def _prepared(data: Path, language: str) -> tuple[TrainingSet, FeatureRows]:
    found = training_set(data, language, *model_language(data, language))
    return found, found.screen_rows()


def build(data: Path, models: Path) -> None:
    folder, names = models / FOLDER.name, [*recipes()["full"].split(), *recipes()["basic"].split()]
    folder.mkdir(exist_ok=True)
    with ProcessPoolExecutor() as pool:
        sets, screen_rows = zip(*pool.map(partial(_prepared, data), names), strict=True)
        full = [one for one in sets if not is_basic(one.language)]
        screen = trainer.train_screen(screen_rows)
        rows = list(pool.map(partial(TrainingSet.context_rows, screen=screen), sets))
        suggestion_rows = list(pool.map(TrainingSet.suggestion_rows, full))
    shared = trainer.train_shared(rows, [one.scale for one in sets])
    ranker = Ranker(screen, shared, trainer.train_suggesting(suggestion_rows))
    save_ranker(folder / RANKER_FILE, ranker)
    for one, own in zip(sets, rows, strict=True):
        save_language(folder, one, own, ranker)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build one language's shipped normalizer.")
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("language")
    options = parser.parse_args()
    found = training_set(
        options.data, options.language, *model_language(options.data, options.language)
    )
    save_language(FOLDER, found, found.context_rows(shipped_ranker().screen), shipped_ranker())


if __name__ == "__main__":
    main()
