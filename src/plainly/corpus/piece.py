"""The tokens of one piece of a corpus, as they are written and in their standard forms."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from plainly.analysis.answers import Records
from plainly.analysis.pieces import analyze_piece
from plainly.analysis.plan import Plan
from plainly.engine.texts import Texts
from plainly.forms.columns import fold_case
from plainly.forms.own_languages import with_own_languages
from plainly.forms.words import Words, take
from plainly.tokens.kinds import WORD


class Piece(NamedTuple):
    written: Words
    standard: Words


def read_piece(plan: Plan, texts: Texts) -> Piece:
    return piece_of(analyze_piece(plan, texts, fields=("tokens",)))


def piece_of(analyzed: Records) -> Piece:
    columns: Any = analyzed.columns
    tokens, languages = columns["tokens"].items.columns, columns["lang"]
    kinds, firsts = tokens["kind"].chosen.astype(np.uint8), columns["tokens"].firsts
    written = Words(tokens["text"], kinds, firsts, languages.names, languages.chosen)
    standard, tags = written._replace(forms=tokens["norm"]), tokens["lang"]
    confidences = tokens["confidence"].values
    return Piece(written, with_own_languages(standard, tags.names, tags.chosen, confidences))


def folded_words(tokens: Words) -> Any:
    """An Arrow array of those that are words."""
    return take(fold_case(tokens), np.flatnonzero(tokens.kinds == WORD)).to_arrow()


def single_words(tokens: Words) -> Any:
    """Like `folded_words`, for forms that may hold several words or none."""
    words = pc.split_pattern(folded_words(tokens), " ").flatten()
    return words.filter(pc.binary_length(words).cast("bool"))
