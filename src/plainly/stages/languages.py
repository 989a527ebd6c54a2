"""The stages that name the language of each text, and of each word."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, U8, U16, Flags, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import Attribute, NewWords, language_id
from plainly.engine.masks import all_of, holds_any
from plainly.engine.spans import gather
from plainly.engine.texts import from_strings
from plainly.forms.accents import lacks_accents
from plainly.forms.columns import parts
from plainly.forms.groups import by_language
from plainly.forms.parts import tag_name
from plainly.forms.traits import SURELY_FOREIGN
from plainly.forms.words import words_from
from plainly.language.identifier import shipped_identifier
from plainly.language.standalone import CONFIDENCE, predict_chunk
from plainly.language.text_scores import Predictions
from plainly.stages.chunk import Chunk
from plainly.tokens.kinds import HASHTAG
from plainly.tokens.scanner import Tokens
from plainly.traits import lingua_franca

_AFTER_LATIN = 0xCE  # the first lead byte of Greek
#: When a tag counts: never, always, or in a text where two different words surely have it.
_NEVER, _ALWAYS, _IN_COMPANY = range(3)
_SURE = 0.8


def identify(chunk: Chunk, wanted: U8) -> None:
    """Fill `labels` and `confidences` for the wanted texts that have none yet."""
    config = chunk.config
    if "text_languages" in chunk:
        return
    if config.label is not None:
        chunk.labels[:], chunk.confidences[:] = config.label, 1
        return
    out = Predictions(chunk.labels, chunk.confidences)
    config.identifier.identify(
        chunk.workspace, chunk.buffer, chunk.scanned, wanted, config.log_prior, out
    )


def identify_all(chunk: Chunk) -> None:
    identify(chunk, chunk.workspace.buffers(all_of))
    if chunk.config.reads_hashtags and not chunk.labels.all():
        _identify_by_hashtags(chunk)
    chunk.text_languages = chunk.config.language_ids.take(chunk.labels)


def _identify_by_hashtags(chunk: Chunk) -> None:
    """For texts without words. Two or three are the lingua franca unless surely not."""
    config, tokens = chunk.config, chunk.scanned
    firsts = tokens.firsts[: chunk.count + 1]
    tags = (tokens.kinds[: firsts[-1]] == HASHTAG).nonzero()[0]
    texts = firsts.searchsorted(tags, "right") - 1
    tags, texts = tags[chunk.labels[texts] == 0], texts[chunk.labels[texts] == 0]
    if not len(tags):
        return
    written = gather(chunk.buffer.data, tokens.starts[tags], tokens.ends[tags]).to_list()
    split = parts(words_from([written], "und")).to_list()
    words = [own or tag_name(tag) for own, tag in zip(split, written, strict=True)]
    texts, bounds = np.unique(texts, return_index=True)
    joined = from_strings([" ".join(words[a:b]) for a, b in pairwise([*bounds, len(words)])])
    labels, confidences, _ = predict_chunk(
        config.identifier, joined, config.log_prior, None, CONFIDENCE
    )
    if lingua_franca() in config.identifier.labels:
        labels[confidences < SURELY_FOREIGN] = config.identifier.labels.index(lingua_franca())
    chunk.labels[texts], chunk.confidences[texts] = labels, confidences


def tag(chunk: Chunk) -> None:
    words, cores = chunk.config.words, chunk.cores
    chunk.tags = words.tag(
        chunk.workspace, chunk.buffer, cores, chunk.labels, chunk.needs_marginals
    )


def settle_word_languages(chunk: Chunk) -> None:
    """Give a word the language that it was tagged with, in place of its text's.

    The only word of its language in a text is mostly a loan or a name, which inflects like the
    words around it, and a few doubtful ones are mostly errors. Those stay with their text, unless
    they are of the lingua franca.
    """
    words, arguments = (
        chunk.config.words,
        (chunk.workspace, chunk.buffer, chunk.cores, chunk.labels),
    )
    wanted, tokens = words.may_borrow(*arguments), arguments[2]
    firsts = tokens.firsts[: chunk.count + 1]
    own = chunk.text_languages.repeat(firsts[1:] - firsts[:-1])
    if holds_any(wanted):
        names, tags, confidences = (
            chunk.tags if "tags" in chunk else words.tag(*arguments, True, wanted)
        )
        meanings, latest = _meanings(tuple(names)), np.full((2, len(names)), -1, np.int32)
        _choose(chunk.buffer.data, tokens, wanted, tags, confidences, meanings, latest, own)
        _reclaim_unaccented(chunk, firsts, own)
    chunk.word_languages = own


def _reclaim_unaccented(chunk: Chunk, firsts: I32, languages: U16) -> None:
    """A word that lacks its accent looks English, as Portuguese `so` and `sofa` do.

    Such words stay with their text, unless it has other English ones.
    """
    rows = (languages == language_id(lingua_franca())).nonzero()[0]
    texts = firsts.searchsorted(rows, "right") - 1
    is_foreign = chunk.text_languages[texts] != languages[rows]
    if not holds_any(is_foreign):
        return
    rows, texts = rows[is_foreign], texts[is_foreign]
    own = chunk.text_languages[texts]
    lacks = chunk.store.values(_LACKS_ACCENTS, chunk.cores.words[rows], own)
    stays = ~np.isin(texts, texts[~lacks])
    languages[rows[stays]] = own[stays]


def _find_unaccented(words: NewWords) -> Flags:
    groups = by_language(words)
    return np.array([lacks_accents(word, it.language) for it in groups for word in it.folded])


_LACKS_ACCENTS = Attribute(_find_unaccented)


class _Meanings(NamedTuple):
    """By tag."""

    languages: I32Matrix  # a row for such as `hi`, and one for Latin letters: `hi-Latn`
    counts: U8


@lru_cache(maxsize=16)
def _meanings(names: Sequence[str]) -> _Meanings:
    known = set(shipped_identifier().labels) - {"und"}
    usual = [language_id(name) if name in known else 0 for name in names]
    latin = [
        language_id(f"{name}-Latn") if f"{name}-Latn" in known else language
        for name, language in zip(names, usual, strict=True)
    ]
    counts = [
        _ALWAYS if name == lingua_franca() else _IN_COMPANY if name in known else _NEVER
        for name in names
    ]
    return _Meanings(np.array([usual, latin], np.int32), np.array(counts, np.uint8))


@kernel
def _choose(
    data: U8,
    tokens: Tokens,
    wanted: U8,
    tags: I32,
    confidences: F32,
    meanings: _Meanings,
    latest: I32Matrix,
    out: U16,
) -> None:
    """`latest` holds for each tag its latest token, and the latest text where it had company."""
    firsts, words = tokens.firsts, tokens.words
    for text in range(len(wanted)):
        if not wanted[text]:
            continue
        for token in range(firsts[text], firsts[text + 1]):
            tag = tags[token]
            if meanings.counts[tag] == _IN_COMPANY and confidences[token] >= _SURE:
                if latest[0, tag] >= firsts[text] and words[latest[0, tag]] != words[token]:
                    latest[1, tag] = text
                latest[0, tag] = token
        for token in range(firsts[text], firsts[text + 1]):
            tag, is_latin = tags[token], data[tokens.starts[token]] < _AFTER_LATIN
            if meanings.counts[tag] == _ALWAYS or latest[1, tag] == text:
                out[token] = meanings.languages[int(is_latin), tag]
