"""The recipe for all shipped models of word forms."""

from pathlib import Path

from plainly.training.forms import compounds, english, hashtags, lemmas, word_lists


def build(data: Path, models: Path) -> None:
    english.build(data, models)
    lemmas.build(data, models)
    word_lists.build_suffixes(data, models)
    word_lists.build_clitics(data, models)
    compounds.build(data, models)
    hashtags.build(data, models)
