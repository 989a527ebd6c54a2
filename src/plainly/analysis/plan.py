"""What a call has settled before it meets a text: its models and its languages."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from plainly.analysis.normalizing import Normalizing, mix_for
from plainly.analysis.word_languages import WordLanguages
from plainly.engine.arrays import I32
from plainly.errors import InputError
from plainly.language.identifier import Identifier
from plainly.segmentation.model import Segmenter
from plainly.tagging.tagger import Tagger
from plainly.tokens.conventions import Conventions, column_of


@dataclass(frozen=True)
class Plan:
    identifier: Identifier
    choice: Any  # the identifier's form of `languages=`
    label: int | None  # of `lang=`
    columns: I32  # per label: its column of the tokenizer's conventions
    normalizing: Normalizing
    words: WordLanguages
    conventions: Conventions | None = None  # with the user's abbreviations
    segmenter: Segmenter | None = None  # the user's


def make_plan(
    identifier: Identifier,
    normalizing: Normalizing,
    lang: str | None,
    languages: tuple[str, ...] | None,
    tagger: Tagger | None = None,
) -> Plan:
    if lang is not None and languages is not None:
        raise InputError("give either lang, which fixes the language, or languages, not both")
    choice = identifier.log_prior(languages)
    admitted = tuple(compress(identifier.labels, np.isfinite(choice)))
    return Plan(
        identifier,
        choice,
        None if lang is None else identifier.label_index(lang),
        np.array([column_of(label) for label in identifier.labels], np.int32),
        replace(normalizing, mix=mix_for(languages)),
        WordLanguages(identifier, tagger, languages and admitted, fixed=lang is not None),
    )
