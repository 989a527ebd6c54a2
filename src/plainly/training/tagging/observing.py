"""Makes the CRF's observations of a whole training set, by the code that tagging uses."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32Matrix
from plainly.engine.lexemes import Attribute
from plainly.engine.model_file import SHIPPED
from plainly.engine.texts import Texts
from plainly.language.identifier import load_identifier
from plainly.tagging.languages import TaggerLanguages
from plainly.tagging.observations import Observations, observe
from plainly.tagging.policy import open_priors
from plainly.tagging.roles import RolePolicy
from plainly.tagging.spelling import load_names
from plainly.tagging.words import word_columns
from plainly.training.laid_out import lay_out_tokens


class ObservedTexts(NamedTuple):
    observed: Observations
    spellings: Texts  # by token, in lower case


def latest_model(models: Path, name: str) -> Path:
    """The file that an earlier recipe built in `models`, or else the shipped one."""
    return models / name if (models / name).exists() else SHIPPED / name


def languages_in(models: Path) -> TaggerLanguages:
    identifier = load_identifier(latest_model(models, "language.plainly"))
    return TaggerLanguages(identifier, load_names(latest_model(models, "names.plainly")))


def observe_all(
    languages: TaggerLanguages,
    token_lists: Sequence[Sequence[str]],
    roles: I32Matrix,
    english_thresholds: F32 | None = None,
) -> ObservedTexts:
    """`roles` and the thresholds are by text. OPEN roles get filled."""
    workspace, buffer, tokens = lay_out_tokens(token_lists)
    count = len(roles)
    if english_thresholds is None:
        english_thresholds = np.zeros(count, np.float32)
    observed, _, _ = observe(
        workspace,
        buffer.data,
        tokens,
        np.ones(count, np.uint8),
        np.arange(count, dtype=np.int32),
        RolePolicy(roles, english_thresholds, open_priors(languages)),
        Attribute(lambda words: word_columns(languages.scorer, words.spellings)),
        np.zeros((len(languages.codes),) * 2, np.uint8),
    )
    return ObservedTexts(observed, workspace.lexemes.spellings(observed.lexemes))
