"""Names the language of a long text from samples of its tokens, if they leave no doubt.

It is a sign test: every sample must surely have the same language. A text that mixes languages
evenly, or lies between close relatives, fails it and is read whole.
"""

import numpy as np

from plainly.engine.arrays import F32, U8
from plainly.engine.masks import all_of
from plainly.language.model import IdentifierModel
from plainly.language.text_scores import Predictions, TextScratch, classify_texts
from plainly.tokens.scanner import Tokens

#: A text with so many tokens is sampled.
LONG_TOKENS = 2048
_SAMPLES, _SAMPLE_TOKENS = 8, 64
_SURE = 0.9
#: The prior hardly sways a long text. This much of it cannot make a sample sure, and helps it to
#: tell a language from a rare one that shares most of its words.
_PRIOR_SHARE = 0.3
#: The places of the sampled tokens, as shares of the text. Any run of multiples of the golden
#: ratio is spread evenly, and keeps step with no pattern in the text.
_PLACES = np.arange(_SAMPLES * _SAMPLE_TOKENS) * (5**0.5 - 1) / 2 % 1


def settle_by_samples(
    model: IdentifierModel,
    prior: F32,
    data: U8,
    tokens: Tokens,
    wanted: U8,
    scratch: TextScratch,
    out: Predictions,
) -> None:
    """Predict for those of the wanted texts without a label that are long, and pass the test."""
    firsts = tokens.firsts[: len(out.labels) + 1]
    sizes = firsts[1:] - firsts[:-1]
    texts = (sizes >= LONG_TOKENS).nonzero()[0]
    if not len(texts) or not len(texts := texts[wanted[texts] > (out.labels[texts] > 0)]):
        return
    chosen = (firsts[texts, None] + (sizes[texts, None] * _PLACES).astype(np.int64)).ravel()
    samples = tokens._replace(
        starts=tokens.starts[chosen],
        ends=tokens.ends[chosen],
        kinds=tokens.kinds[chosen],
        firsts=np.arange(0, len(chosen) + 1, _SAMPLE_TOKENS, dtype=np.int32),
    )
    count = len(texts) * _SAMPLES
    found = Predictions(np.zeros(count, np.int32), np.empty(count, np.float32))
    classify_texts(model, prior * _PRIOR_SHARE, data, samples, all_of(count), scratch, found)
    votes = np.where(found.confidences >= _SURE, found.labels, 0).reshape(-1, _SAMPLES)
    is_settled = (votes == votes[:, :1]).all(axis=1) & (votes[:, 0] > 0)
    out.labels[texts[is_settled]] = votes[is_settled, 0]
    if len(out.confidences):
        out.confidences[texts[is_settled]] = 1
