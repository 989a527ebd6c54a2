"""Trains a tagger on a user's posts, with whatever labels they have."""

from collections.abc import Sequence
from os import PathLike

import numpy as np

from plainly.errors import InputError
from plainly.tagging.features import TABLE_ROWS
from plainly.tagging.languages import shipped_languages
from plainly.tagging.model import MAX_LABELS, NOT_LANGUAGES, WEIGHT_STEP, TaggerModel
from plainly.tagging.roles import ENGLISH
from plainly.tagging.tagger import shipped_tagger
from plainly.training.corpora import LabelledPost
from plainly.training.tagging.observing import observe_all
from plainly.training.tagging.quantizing import pack
from plainly.training.tagging.sgd import CrfWeights, SgdSettings, fit
from plainly.traits import lingua_franca

EPOCHS = 12
_SAMPLE_WORDS = 2000
_INHERITED = 0.7  # of the shipped weights, to start from
_LEAST_SHARE = 0.005  # of the tokens, for a label to be given a role


def train_tagger(
    posts: Sequence[LabelledPost], path: str | PathLike[str], epochs: int = EPOCHS
) -> TaggerModel:
    """Train a tagger, and save it for `Pipeline(tagger=path)`."""
    labels, gold = np.unique(
        [label for post in posts for label in post.labels], return_inverse=True
    )
    names: list[str] = labels.tolist()
    if not 2 <= len(names) <= MAX_LABELS:
        raise InputError(f"a tagger needs from 2 to {MAX_LABELS} labels, not {len(names):,}")
    if epochs < 1:
        raise InputError(f"epochs must be 1 or more, not {epochs}")
    languages, spoken = shipped_languages(), _languages_of_labels(posts)
    codes = _roles(list(dict.fromkeys(spoken.values())))
    roles = np.tile(languages.labels_of(codes), (len(posts), 1))
    texts = observe_all(languages, [post.tokens for post in posts], roles)
    allowed = np.eye(len(names), dtype=np.uint8)[gold]
    start = _warm_start([spoken.get(name, name) for name in names], codes)
    weights = fit(texts, allowed, start, 0, languages.capital_nouns, SgdSettings(epochs))
    model = TaggerModel(pack([weights], smallest=0.02), names, codes, [], languages.fingerprint)
    model.save(path)
    return model


def _languages_of_labels(posts: Sequence[LabelledPost]) -> dict[str, str]:
    """The language that each frequent label's words are in, the most frequent label first.

    It is read from the words, since a label may be `lang1`, and `ne` may not be Nepali.
    """
    from plainly.analysis.defaults import detect

    words: dict[str, list[str]] = {}
    for post in posts:
        for token, label in zip(post.tokens, post.labels, strict=True):
            if token.isalpha() and label not in NOT_LANGUAGES:
                words.setdefault(label, []).append(token)
    total, spoken = sum(map(len, words.values())), {}
    for label, found in sorted(words.items(), key=lambda item: -len(item[1])):
        sample = " ".join(found[:: len(found) // _SAMPLE_WORDS + 1])
        code = detect(sample).partition("-")[0]
        if len(found) >= _LEAST_SHARE * total and code != "und":
            spoken[label] = code
    return spoken


def _roles(codes: list[str]) -> list[str | None]:
    """The first two languages take the first two roles; the third is always English."""
    others = [code for code in codes if code != lingua_franca()]
    return [*[*others, None, None][:ENGLISH], lingua_franca()]


def _warm_start(meanings: list[str], codes: list[str | None]) -> CrfWeights:
    """The shipped tagger's weights, for the labels that mean what one of its labels means."""
    tagger = shipped_tagger()
    shipped = [*codes, *tagger.model.labels]
    crf = tagger.crf_for(*codes[:ENGLISH])
    own = [label for label, meaning in enumerate(meanings) if meaning in shipped]
    columns = [shipped.index(meanings[label]) for label in own]
    features = np.zeros((TABLE_ROWS, len(meanings)), np.float32)
    features[:, own] = _INHERITED * WEIGHT_STEP * tagger.model.weights(crf)[:, columns]
    return CrfWeights(features, np.zeros((len(meanings),) * 2, np.float32))
