"""Shows how a normalizer weighs each candidate: the ground for suggestions and for training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I64, U8Matrix
from plainly.engine.unicode import unicode_tables
from plainly.engine.workspace import Workspace
from plainly.normalization.alphabet import LONGEST
from plainly.normalization.candidates import USUAL_CANDIDATES, WIDE
from plainly.normalization.choosing import Page, Task, empty_trace
from plainly.normalization.normalizer import LearnedNormalizer
from plainly.normalization.norms import no_norms
from plainly.normalization.notes import empty_notes
from plainly.normalization.shortlist import MOST_CANDIDATES
from plainly.tokens.conventions import COMMON
from plainly.tokens.given import given_tokens, join_tokens
from plainly.tokens.intern import intern_words
from plainly.tokens.tokenizer import tokenizer_for


class Weighed(NamedTuple):
    """A row for each candidate."""

    tokens: I64  # its token, counted through all posts
    spellings: list[str]
    features: U8Matrix
    log_odds: F32


def weigh(
    normalizer: LearnedNormalizer, task: Task, posts: Sequence[Sequence[str]], workspace: Workspace
) -> Weighed:
    texts, sizes, firsts = join_tokens(posts)
    tokenizer = tokenizer_for(workspace, texts)
    tokens = given_tokens(tokenizer.buffer, tokenizer.cut(texts, COMMON), sizes, firsts)
    wanted = np.ones(texts.size, np.uint8)
    intern_words(workspace, tokenizer.buffer, tokens, texts.size, wanted)

    most = MOST_CANDIDATES if task.effort == WIDE else USUAL_CANDIDATES
    # These notes serve one call: ids are the workspace's, but only these words get rows.
    notes = empty_notes(workspace.capacity, len(sizes), len(sizes) * most)
    page = Page(
        tokenizer.buffer, tokens, np.ones(len(sizes), np.uint8), unicode_tables().lower_shift
    )
    trace = empty_trace(len(sizes) * (most + 1))
    never = task._replace(threshold=2.0)
    normalizer.run(workspace, never, page, wanted, 0, notes, no_norms(len(sizes)), trace)
    used = trace.used.item()
    spellings = trace.spellings[:used].view(f"S{LONGEST + 1}").ravel().tolist()
    return Weighed(
        trace.tokens[:used].astype(np.int64),
        [spelling.decode() for spelling in spellings],
        trace.features[:used].copy(),
        trace.log_odds[:used].copy(),
    )
