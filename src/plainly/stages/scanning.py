"""The stages that cut texts into tokens and sentences, and keep the token table."""

import numpy as np

from plainly.engine.alignment import overlapped
from plainly.engine.masks import holds_any
from plainly.engine.text_buffer import buffer_of
from plainly.engine.word_table import ABSENT
from plainly.segmentation.words import cut_words
from plainly.sentences.model import shipped_model
from plainly.sentences.splitter import Splitter
from plainly.stages.chunk import Chunk, FlaggedSpans
from plainly.stages.languages import identify
from plainly.tokens.conventions import COMMON, conventions
from plainly.tokens.given import given_tokens
from plainly.tokens.scanner import Tokens
from plainly.tokens.table import render, tabulate, unmasked_kinds
from plainly.tokens.tokenizer import tokenizer_for


def scan(chunk: Chunk) -> None:
    config, tokenizer = chunk.config, tokenizer_for(chunk.workspace, chunk.texts)
    column = COMMON if config.label is None else config.columns.item(config.label)
    chunk.scanned = tokenizer.cut(chunk.texts, column, config.conventions)
    chunk.buffer = tokenizer.buffer


def cut_tokens(chunk: Chunk) -> None:
    """Cut by their language the texts whose tokens depend on it, and segment unspaced runs."""
    config, workspace, tokens = chunk.config, chunk.workspace, chunk.scanned
    if chunk.given:
        chunk.tokens = given_tokens(chunk.buffer, tokens, *chunk.given)
        return
    if config.label is None and holds_any(undecided := tokens.undecided[: chunk.count]):
        identify(chunk, undecided)
        tokens = tokenizer_for(workspace, chunk.texts).cut_again(config.columns, chunk.labels)
    language = None if config.label is None else config.identifier.labels[config.label]
    tokens = cut_words(workspace, chunk.buffer, tokens, chunk.count, language, config.segmenter)
    chunk.tokens = _with_masks(chunk, tokens, chunk.flagged.masks) if chunk.flagged else tokens
    if workspace.is_enlarged:  # the scanner keeps room for a token in every byte
        chunk.leave_workspace()
        workspace.free_buffers()


def _with_masks(chunk: Chunk, tokens: Tokens, masks: FlaggedSpans) -> Tokens:
    """The masks in place of what the scanner made of them."""
    tokens = tokens.copy(chunk.count)
    bounds = np.unique(np.concatenate((tokens.starts, tokens.ends, masks.starts, masks.ends)))
    starts, ends = bounds[:-1], bounds[1:]
    owners = overlapped(starts, ends, tokens.starts, tokens.ends)
    is_free = (owners >= 0) & (overlapped(starts, ends, masks.starts, masks.ends) < 0)
    kinds = np.append(tokens.kinds[owners[is_free]], masks.kinds)
    starts, ends = np.append(starts[is_free], masks.starts), np.append(ends[is_free], masks.ends)
    order = starts.argsort(kind="stable")
    firsts = starts[order].searchsorted(chunk.buffer.starts[: chunk.count + 1]).astype(np.int32)
    words = np.full(len(order), ABSENT, np.int32)
    return Tokens(starts[order], ends[order], kinds[order], words, firsts, tokens.undecided)


def fill_table(chunk: Chunk) -> None:
    chunk.table = table = tabulate(chunk.store, chunk.buffer, chunk.tokens, chunk.count)
    if flagged := chunk.flagged:
        spans = overlapped(table.starts, table.ends, flagged.starts, flagged.ends)
        chunk.edit(table._replace(flags=np.append(flagged.flags, np.uint8(0))[spans]))


def lay_out_forms(chunk: Chunk) -> None:
    """Rows that steps have changed are written out as they are, and not scanned again."""
    if not chunk.is_edited:
        chunk.layout = chunk.buffer, chunk.cores
        return
    table = chunk.table
    texts, starts, ends = render(chunk.store, table)
    words, undecided = np.full(len(starts), ABSENT, np.int32), np.zeros(chunk.count, np.uint8)
    tokens = Tokens(starts, ends, unmasked_kinds(table), words, table.firsts, undecided)
    chunk.layout = buffer_of(texts), tokens


def split_sentences(chunk: Chunk) -> None:
    """Unless the texts are identified, only those whose sentences depend on it will be."""
    config = chunk.config
    tables = config.conventions or conventions()
    splitter = Splitter(shipped_model(), tables, chunk.buffer, chunk.scanned, chunk.count)
    if config.label is not None:
        splitter.split(np.full(chunk.count, config.columns[config.label]))
    elif "text_languages" in chunk:
        splitter.split(config.columns[chunk.labels])
    else:
        splitter.try_split()
        if holds_any(splitter.undecided):
            identify(chunk, splitter.undecided)
            splitter.split_undecided(config.columns.take(chunk.labels))
    chunk.sentences = splitter.sentences()
