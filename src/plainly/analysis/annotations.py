"""Everything that is known about the texts of a piece, as columns that outlive the workspace."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from plainly.analysis.answers import Column, Lists, Names, Numbers, Records
from plainly.analysis.doc import Edit, Sentence, Token
from plainly.analysis.natives import tagged_words, word_columns
from plainly.analysis.stages import Stages
from plainly.analysis.token_forms import with_forms
from plainly.engine.arrays import I32
from plainly.engine.kernel import kernel
from plainly.engine.spans import gather
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import from_strings
from plainly.engine.unicode import count_characters
from plainly.normalization.norms import KEPT, MERGED, Norms, render
from plainly.normalization.reasons import reason_for
from plainly.sentences.splitter import Sentences
from plainly.tokens.kinds import KIND_NAMES
from plainly.tokens.scanner import Tokens


def annotate(stages: Stages, languages: Names, fields: Collection[str]) -> dict[str, Column]:
    """The fields of `Doc` after its text, in their order: at least those that are asked for."""
    buffer, tokens, count = stages.buffer, stages.tokens, stages.count
    columns: dict[str, Column] = {"lang": languages, "confidence": Numbers(stages.confidences)}
    if not {"normalized", "tokens", "edits"}.isdisjoint(fields):
        tags = stages.tag() if "tokens" in fields else None
        norms = stages.normalize(tags)
        columns["normalized"] = render(buffer, tokens, count, norms)
        firsts = tokens.firsts[: count + 1].copy()
        starts, ends = _characters(buffer, tokens, count)
        if tags:
            words = word_columns(tags, stages.transliterate(tagged_words(tags)))
            records = _token_records(buffer, tokens, count, norms, starts, ends, words)
            columns["tokens"] = Lists(with_forms(records, firsts, languages), firsts)
        if "edits" in fields:
            edited = np.flatnonzero(norms.reasons > KEPT)
            records = _edit_records(buffer, tokens, norms, edited, starts, ends)
            columns["edits"] = Lists(records, np.searchsorted(edited, firsts).astype(np.int32))
    if "sentences" in fields:
        sentences = stages.split_sentences(identified=True)
        columns["sentences"] = Lists(_sentence_records(buffer, tokens, sentences), sentences.firsts)
    return columns


def _token_records(
    buffer: TextBuffer,
    tokens: Tokens,
    count: int,
    norms: Norms,
    starts: I32,
    ends: I32,
    words: Mapping[str, Column],
) -> Records:
    byte_starts, byte_ends = tokens.starts[: len(starts)], tokens.ends[: len(starts)]
    text = norm = gather(buffer.data, byte_starts, byte_ends)
    if norms.used.item():
        kept, shift = norms.reasons == KEPT, buffer.starts[count]
        norm = gather(
            np.concatenate((buffer.data[:shift], norms.data[: norms.used.item()])),
            np.where(kept, byte_starts, norms.starts + shift),
            np.where(kept, byte_ends, norms.ends + shift),
        )
    columns: dict[str, Column] = {
        "text": text,
        "start": Numbers(starts),
        "end": Numbers(ends),
        "kind": Names(KIND_NAMES, tokens.kinds[: len(starts)].astype(np.int32)),
        "norm": norm,
        **words,
    }
    return Records(Token, columns)


def _sentence_records(buffer: TextBuffer, tokens: Tokens, sentences: Sentences) -> Records:
    spans = tokens._replace(**sentences._asdict())
    starts, ends = _characters(buffer, spans, len(sentences.firsts) - 1)
    text = gather(buffer.data, sentences.starts, sentences.ends)
    return Records(Sentence, {"text": text, "start": Numbers(starts), "end": Numbers(ends)})


def _edit_records(
    buffer: TextBuffer,
    tokens: Tokens,
    norms: Norms,
    edited: NDArray[np.intp],
    starts: I32,
    ends: I32,
) -> Records:
    last, reasons = edited.copy(), np.append(norms.reasons, KEPT)
    while (goes_on := reasons[last + 1] == MERGED).any():
        last += goes_on
    originals = gather(buffer.data, tokens.starts[edited], tokens.ends[last])
    replacements = gather(norms.data, norms.starts[edited], norms.ends[edited])
    named = list(map(reason_for, originals.to_list(), replacements.to_list()))
    columns: dict[str, Column] = {
        "start": Numbers(starts[edited]),
        "end": Numbers(ends[last]),
        "original": originals,
        "replacement": replacements,
        "reason": from_strings(named),
        "confidence": Numbers(norms.confidences[edited]),
    }
    return Records(Edit, columns)


def _characters(buffer: TextBuffer, tokens: Tokens, count: int) -> tuple[I32, I32]:
    """Each token's offsets as Python counts them: in characters, from the start of its text."""
    starts, ends = np.empty((2, tokens.firsts.item(count)), np.int32)
    _locate_characters(buffer, tokens, count, starts, ends)
    return starts, ends


@kernel
def _locate_characters(
    buffer: TextBuffer, tokens: Tokens, count: int, starts: I32, ends: I32
) -> None:
    for text in range(count):
        at, characters = buffer.starts[text], 0
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            starts[token] = characters + count_characters(buffer.data, at, tokens.starts[token])
            at = tokens.ends[token]
            characters = starts[token] + count_characters(buffer.data, tokens.starts[token], at)
            ends[token] = characters
