"""`add_noise`: makes clean texts noisy, for training and augmentation."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial
from numbers import Integral, Real
from random import Random
from typing import Any

import numpy as np
import xxhash

from plainly.analysis.shapes import apply, is_expression, lazily
from plainly.engine.texts import SURROGATES, Texts, from_strings
from plainly.engine.workspace import borrow_workspace
from plainly.errors import InputError
from plainly.language.identifier import shipped_identifier
from plainly.normalization.free_words import free_words
from plainly.normalization.noise import Noise, Operators
from plainly.stages.chunk import Chunk
from plainly.stages.config import Config, make_config
from plainly.stages.normalizing import Normalizing
from plainly.stages.planner import fill

Span = tuple[int, int]

_IN_IDENTIFIERS = re.compile(r"[\d_.]")


def add_noise(
    texts: Any,
    *,
    rate: float = 0.15,
    seed: int = 0,
    operators: Operators = None,
    abbreviations: Mapping[str, str] | None = None,
    lang: str | None = None,
    threads: int | None = None,
) -> Any:
    """Each text with about a share `rate` of its words written as people mistype and text them.

    `operators` names the kinds of noise, with or without weights; by default all. A word that
    none of them fits stays. `abbreviations` maps your own words or phrases to short forms.
    A text's noise depends only on the text, the seed and these settings.
    """
    if not isinstance(rate, Real) or not 0 <= float(rate) <= 1:
        raise InputError(f"rate must be a number from 0 to 1, not {rate!r:.40}")
    if not isinstance(seed, Integral):
        raise InputError(f"seed must be a whole number, not {seed!r:.40}")
    if lang is not None and not isinstance(lang, str):
        raise InputError(f"a language is a code such as 'en', not {lang!r:.40}")
    if isinstance(operators, Iterable) and not isinstance(operators, str | Mapping):
        operators = list(operators)
    if is_expression(texts):
        kinds: dict[str, Any] = {"operators": operators, "abbreviations": abbreviations}
        again = partial(add_noise, rate=rate, seed=seed, lang=lang, threads=threads, **kinds)
        return lazily(again, texts)
    noise_for = cache(partial(Noise, operators=operators, abbreviations=abbreviations))
    noise_for("en")  # reports bad settings even when there is no text
    work = partial(_noise_chunk, _config(lang), noise_for, float(rate), int(seed) % 2**64)
    return apply(work, texts, threads)


@lru_cache(maxsize=64)
def _config(lang: str | None) -> Config:
    return make_config(shipped_identifier(), Normalizing(), lang, None)


def _noise_chunk(
    config: Config, noise_for: Callable[[str], Noise], rate: float, seed: int, texts: Texts
) -> Texts:
    with borrow_workspace() as workspace:
        chunk = fill(Chunk(config, texts, workspace), "text_languages", "tokens")
        buffer, tokens = chunk.buffer, chunk.tokens
        words = np.flatnonzero(free_words(buffer, tokens, texts.size))
        firsts = np.searchsorted(words, tokens.firsts[: texts.size + 1]).tolist()
        shifts = np.repeat(buffer.starts[: texts.size], np.diff(firsts))
        starts, ends = (at[words] - shifts for at in (tokens.starts, tokens.ends))
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
    noisy = []
    for row, label in enumerate(chunk.labels.tolist()):
        text = texts.data[texts.offsets[row] : texts.offsets[row + 1]].tobytes()
        noise = noise_for(config.identifier.labels[label])
        random = Random(xxhash.xxh3_64_intdigest(text, seed))
        parts = _noisy_parts(text, spans[firsts[row] : firsts[row + 1]], noise, rate, random)
        noisy.append("".join(parts))
    return from_strings(noisy)


def _noisy_parts(
    text: bytes, words: list[Span], noise: Noise, rate: float, random: Random
) -> Iterator[str]:
    copied = 0
    for index, (start, _) in enumerate(words):
        if start < copied or random.random() >= rate:
            continue
        phrase = words[index : index + noise.longest_phrase]
        while phrase:
            standard = b" ".join(text[first:last] for first, last in phrase)
            end = phrase.pop()[1]
            if standard != text[start:end] or _IN_IDENTIFIERS.search(word := _decoded(standard)):
                continue
            if (noisy := noise.word(word, random)).operators:
                yield _decoded(text[copied:start]) + noisy.written
                copied = end
                break
    yield _decoded(text[copied:])


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", SURROGATES)
