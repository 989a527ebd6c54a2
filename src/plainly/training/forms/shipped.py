"""The recipe for all shipped models of word forms."""

from pathlib import Path

from plainly.training.forms import compounds, dictionaries, english, hashtags, lemmas, word_lists


def build(data: Path, models: Path) -> None:
    dictionaries.build(data, models)
    compounds.build(data, models)
    english.build(data, models)
    lemmas.build(data, models)
    word_lists.build_suffixes(data, models)
    word_lists.build_clitics(data, models)
    hashtags.build(data, models)
