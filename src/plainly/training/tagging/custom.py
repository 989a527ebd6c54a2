"""Trains a tagger on a user's posts, with whatever labels they have."""

from collections.abc import Sequence
from os import PathLike

import numpy as np

from plainly.engine.model_file import save_model
from plainly.errors import InputError
from plainly.tagging.features import TABLE_ROWS
from plainly.tagging.languages import shipped_languages
from plainly.tagging.model import KIND, MAX_LABELS, NOT_LANGUAGES, VERSION, WEIGHT_STEP, Model
from plainly.tagging.roles import ENGLISH, VACANT
from plainly.tagging.tagger import shipped_tagger
from plainly.training.corpora import LabelledPost
from plainly.training.tagging.descent import Settings, Weights, fit
from plainly.training.tagging.packing import pack
from plainly.training.tagging.posts import describe

EPOCHS = 12
_SAMPLE_WORDS = 2000
_INHERITED = 0.7  # of the shipped weights, to start from
_LEAST_SHARE = 0.005  # of the tokens, for a label to be given a role


def train_tagger(
    posts: Sequence[LabelledPost], path: str | PathLike[str], epochs: int = EPOCHS
) -> Model:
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
    codes = _cast(list(dict.fromkeys(spoken.values())))
    roles = np.array([languages.index[code] if code else VACANT for code in codes], np.int32)
    source = describe([post.tokens for post in posts], np.tile(roles, (len(posts), 1)))
    allowed = np.eye(len(names), dtype=np.uint8)[gold]
    texts = np.flatnonzero(np.diff(source.tokens.firsts)).astype(np.int32)
    start = _head_start([spoken.get(name, name) for name in names], codes)
    weights = fit(source, allowed, texts, start, 0, languages.capital_nouns, Settings(epochs))
    model = Model(pack([weights], smallest=0.02), names, codes, [])
    save_model(path, KIND, VERSION, model.stored, model.facts())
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


def _cast(codes: list[str]) -> list[str | None]:
    """The first two languages take the first two roles; the third is always English."""
    others = [code for code in codes if code != "en"]
    return [*[*others, None, None][:ENGLISH], "en"]


def _head_start(meanings: list[str], codes: list[str | None]) -> Weights:
    """The shipped tagger's weights, for the labels that mean what one of its labels means."""
    tagger = shipped_tagger()
    shipped = [*codes, *tagger.model.labels]
    field = tagger.field_for(*codes[:ENGLISH])
    own = [label for label, meaning in enumerate(meanings) if meaning in shipped]
    columns = [shipped.index(meanings[label]) for label in own]
    features = np.zeros((TABLE_ROWS, len(meanings)), np.float32)
    features[:, own] = _INHERITED * WEIGHT_STEP * tagger.model.weights(field)[:, columns]
    return Weights(features, np.zeros((len(meanings),) * 2, np.float32))
