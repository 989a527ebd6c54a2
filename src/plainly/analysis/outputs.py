"""What each function but `analyze` gives for a chunk: a choice of its columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from plainly.analysis.answers import Column, Lists, Names, Numbers, Records
from plainly.analysis.results import Result, Term
from plainly.engine.alignment import spliced
from plainly.engine.lexemes import language_names
from plainly.engine.spans import gather
from plainly.engine.text_buffer import buffer_of, in_characters
from plainly.engine.texts import Texts
from plainly.engine.workspace import borrow_workspace
from plainly.normalization.norms import Norms, changes_of
from plainly.segmentation.characters import cut_characters
from plainly.stages.chunk import Chunk
from plainly.stages.config import Config
from plainly.stages.natives import checked_language, transliterate_words
from plainly.stages.planner import fill, run
from plainly.steps.step import Step
from plainly.tagging.languages import code_of
from plainly.tokens.kinds import KIND_NAMES, WORD

Output = TypeVar("Output")


def answer(
    config: Config, output: Callable[[Chunk], Output], steps: Sequence[Step], texts: Texts
) -> Output:
    """An output of the chunk that the steps leave. It must hold nothing of the workspace."""
    with borrow_workspace() as workspace:
        return output(run(Chunk(config, texts, workspace), steps))


def tokens(chunk: Chunk) -> Lists:
    if chunk.is_edited or chunk.flagged:
        table = fill(chunk, "table").table
        return Lists(chunk.store.spellings(table.forms), table.firsts)
    found, firsts = fill(chunk, "tokens").tokens, chunk.tokens.firsts[: chunk.count + 1].copy()
    size = firsts.item(-1)
    return Lists(gather(chunk.buffer.data, found.starts[:size], found.ends[:size]), firsts)


def characters(chunk: Chunk) -> Lists:
    return Lists(*cut_characters(chunk.output()))


def sentences(chunk: Chunk) -> Lists:
    starts, ends, firsts = fill(chunk, "sentences").sentences
    return Lists(gather(chunk.buffer.data, starts, ends), firsts)


def normalized(chunk: Chunk) -> Texts:
    return _with_norms(chunk, fill(chunk, "norms").norms)


def corrected(chunk: Chunk) -> Texts:
    return _with_norms(chunk, fill(chunk, "corrections").corrections)


def transliterated(chunk: Chunk) -> Texts:
    """Every word in the script of the fixed language; without one, each in that of its own."""
    if (label := chunk.config.label) is None:
        chunk.needs_marginals = False
        return _with_norms(chunk, fill(chunk, "natives").natives)
    language = checked_language(chunk.config.identifier.labels[label])
    every = np.ones(fill(chunk, "tokens").tokens.firsts[chunk.count], np.uint8)
    return _with_norms(chunk, transliterate_words(chunk, {language: every}))


def _with_norms(chunk: Chunk, norms: Norms) -> Texts:
    if not norms.used.item():
        return chunk.texts
    return spliced(chunk.buffer, chunk.count, changes_of(chunk.tokens, norms))


def tags(chunk: Chunk) -> Lists:
    """A word that a step made of another kind of token has the language that it was read in."""
    chunk.needs_marginals = chunk.is_edited
    names, labels, _ = fill(chunk, "tags").tags
    if not chunk.is_edited:
        return Lists(Names(names, labels), chunk.tokens.firsts[: chunk.count + 1].copy())
    table, languages = chunk.table, fill(chunk, "tagged_words").tagged_words.languages
    is_new = (table.kinds == WORD) & (chunk.tokens.kinds[table.sources] != WORD) & (languages > 0)
    labels = np.where(is_new, languages + np.int32(len(names)), labels[table.sources])
    return Lists(Names([*names, *map(code_of, language_names())], labels), table.firsts)


def results(chunk: Chunk) -> Records:
    table = fill(chunk, "text_languages", "table").table
    buffer = buffer_of(chunk.input) if chunk.alignment.rewrites else chunk.buffer
    starts, ends = chunk.alignment.back(table.starts, table.ends)
    terms: dict[str, Column] = {
        "text": chunk.store.spellings(table.forms),
        "start": Numbers(in_characters(buffer, table.firsts, starts)),
        "end": Numbers(in_characters(buffer, table.firsts, ends)),
        "kind": Names(KIND_NAMES, table.kinds.astype(np.int32)),
    }
    columns: dict[str, Column] = {
        "text": chunk.input,
        "lang": Names(chunk.config.identifier.labels, chunk.labels),
        "output": chunk.output(),
        "tokens": Lists(Records(Term, terms), table.firsts),
    }
    return Records(Result, columns)


def trace(steps: Sequence[Step], chunk: Chunk) -> "_ByName":
    """Tokens are cut on a fork, so that looking does not settle a text's language early."""
    columns, seen = {"input": tokens(chunk.fork())}, Counter[str]()
    for step in steps:
        seen[step.name] += 1
        label = step.name if seen[step.name] == 1 else f"{step.name} {seen[step.name]}"
        columns[label] = tokens(run(chunk, [step]).fork())
    return _ByName(Records(dict, columns))


class _ByName(NamedTuple):
    """A dictionary for each text; for Arrow, a struct."""

    records: Records

    def to_list(self) -> list[dict[str, Any]]:
        columns = self.records.columns
        rows = zip(*(column.to_list() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def to_arrow(self) -> Any:
        return self.records.to_arrow()
