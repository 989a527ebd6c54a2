"""Labelled posts: how they are read, and how they become what the descent reads."""

from collections.abc import Sequence

import numpy as np

from plainly.engine.arrays import F32, I32Matrix
from plainly.tagging.choice import open_priors
from plainly.tagging.field import Source
from plainly.tagging.languages import shipped_languages
from plainly.tokens.intern import intern_words
from plainly.training.laid_out import lay_out_tokens


def describe(
    token_lists: Sequence[Sequence[str]], roles: I32Matrix, english_hurdles: F32 | None = None
) -> Source:
    """The tokens as the tagger sees them, all in one piece. OPEN `roles` are filled."""
    workspace, buffer, tokens = lay_out_tokens(token_lists)
    languages, wanted = shipped_languages(), np.ones(len(roles), np.uint8)
    intern_words(workspace, buffer, tokens, len(roles), wanted)
    hurdles = np.zeros(len(roles), np.float32) if english_hurdles is None else english_hurdles
    priors = open_priors(languages)
    fields = np.zeros((len(languages.codes),) * 2, np.uint8)
    return languages.describe(workspace, buffer, tokens, wanted, roles, hurdles, priors, fields)[0]
