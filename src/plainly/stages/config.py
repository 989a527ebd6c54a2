"""What a call has settled before it meets a text: its models and its languages."""

from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from plainly.engine.arrays import F32, I32, U16
from plainly.engine.lexemes import language_id
from plainly.errors import InputError
from plainly.forms.expansions import Expander
from plainly.language.identifier import Identifier
from plainly.normalization.own_words import OwnWords
from plainly.segmentation.model import Segmenter
from plainly.stages.normalizing import Normalizing, mix_for
from plainly.stages.word_languages import WordLanguages
from plainly.tagging.tagger import Tagger
from plainly.tokens.conventions import Conventions, column_of


@dataclass(frozen=True)
class Config:
    identifier: Identifier
    log_prior: F32  # per label; minus infinity for those that `languages=` rules out
    label: int | None  # of `lang=`
    named: tuple[str, ...]  # the labels of `lang=` or `languages=`
    columns: I32  # per label: its column of the tokenizer's conventions
    language_ids: U16  # per label
    normalizing: Normalizing
    correcting: Normalizing
    words: WordLanguages
    conventions: Conventions | None = None  # with the user's abbreviations
    segmenter: Segmenter | None = None  # the user's
    expander: Expander = field(default_factory=Expander)
    own_words: OwnWords | None = None
    reads_hashtags: bool = False  # whether a text with no other words has their language


def make_config(
    identifier: Identifier,
    normalizing: Normalizing,
    lang: str | None,
    languages: tuple[str, ...] | None,
    tagger: Tagger | None = None,
) -> Config:
    if lang is not None and languages is not None:
        raise InputError("give either lang, which fixes the language, or languages, not both")
    normalizing = replace(normalizing, mix=mix_for(languages))
    log_prior = identifier.log_prior(languages)
    admitted = tuple(compress(identifier.labels, np.isfinite(log_prior)))
    label = None if lang is None else identifier.label_index(lang)
    named = (identifier.labels[label],) if label else admitted if languages else ()
    return Config(
        identifier,
        log_prior,
        label,
        tuple(name for name in named if name != "und"),
        np.array([column_of(label) for label in identifier.labels], np.int32),
        np.array(list(map(language_id, identifier.labels)), np.uint16),
        normalizing,
        normalizing.correcting(),
        WordLanguages(identifier, tagger, languages and admitted, fixed=lang is not None),
    )
