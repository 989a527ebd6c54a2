"""The stages that give the table's forms to `plainly.forms`, which looks them up."""

from functools import partial

import numpy as np

from plainly.engine.arrays import U8, U16, Flags
from plainly.forms.traits import SURELY_FOREIGN
from plainly.forms.words import Words, among
from plainly.stages.chunk import Chunk
from plainly.stages.languages import identify
from plainly.tokens.table import touching_rows, unmasked_kinds
from plainly.traits import languages_with, lingua_franca


def view_words(chunk: Chunk) -> None:
    chunk.words = _words(chunk, chunk.row_languages())


def view_tagged_words(chunk: Chunk) -> None:
    table = chunk.table
    languages = np.where(table.languages, table.languages, chunk.word_languages.take(table.sources))
    chunk.tagged_words = _words(chunk, languages)


def expand(chunk: Chunk) -> None:
    table = chunk.table
    words, are_english = _words(chunk, table.languages), partial(_are_english, chunk)
    chunk.expansions = chunk.config.expander.expansions(words, touching_rows(table), are_english)


def _words(chunk: Chunk, languages: U16) -> Words:
    table = chunk.table
    return Words(chunk.store, table.forms, unmasked_kinds(table), table.firsts, languages)


def _are_english(chunk: Chunk, wanted: U8) -> Flags:
    identify(chunk, wanted)
    config = chunk.config
    is_unsure = chunk.confidences < SURELY_FOREIGN * (lingua_franca() in config.identifier.labels)
    return (
        among(languages_with("meets_english"), config.language_ids.take(chunk.labels)) | is_unsure
    )
