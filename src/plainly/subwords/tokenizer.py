"""A subword tokenizer: texts to ids, pieces or offsets, and ids back to texts."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from plainly.analysis.answers import Lists, Names, Numbers, Records
from plainly.analysis.shapes import apply, takes_expressions
from plainly.engine.arrays import I32, I64, U8
from plainly.engine.texts import Texts
from plainly.subwords.components import VERSION, Json, components_of, unsupported
from plainly.subwords.decoder import SubwordDecoder, decoding_rule
from plainly.subwords.encoder import Encoded, SubwordEncoder
from plainly.subwords.id_lists import apply_to_ids, check_ids
from plainly.subwords.json_file import write_json
from plainly.subwords.models.reading import read_merges, read_model, read_pieces
from plainly.subwords.post_processor import PostProcessor
from plainly.subwords.scheme import Scheme

_BYTE_SPACE = "Ġ"


def tokenizer_file(path: str | PathLike[str]) -> Path:
    return Path(path, "tokenizer.json") if Path(path).is_dir() else Path(path)


class Span(NamedTuple):
    """The characters that a piece comes from are `text[start:end]`."""

    start: int
    end: int


class Tokenizer:
    """Made by `train` or `load`. Each method takes one text or many, as `plainly.tokenize` does."""

    def __init__(self, description: Json) -> None:
        if description["version"] != VERSION:
            raise unsupported(f"version {description['version']} of tokenizer.json")
        vocabulary = dict(read_pieces(description))
        scheme = Scheme(description, vocabulary)
        self._description = description
        self._added = scheme.added
        self._vocabulary = vocabulary | {token.text: token.id for token in scheme.added}
        self._post_processor = PostProcessor(description)
        self._rule = decoding_rule(components_of(description, "decoder"))
        model = read_model(description, vocabulary, byte_level=scheme.byte_level)
        self._encoder = SubwordEncoder(scheme, model)

    @takes_expressions
    def encode(self, texts: Any, *, special_tokens: bool = True, threads: int | None = None) -> Any:
        """The ids of each text. `special_tokens` puts those like [CLS] and [SEP] around it."""

        def work(chunk: Texts) -> Lists:
            encoded = self._encode(chunk, special_tokens)
            return Lists(Numbers(encoded.ids), encoded.firsts)

        return apply(work, texts, threads)

    @takes_expressions
    def pieces(self, texts: Any, *, special_tokens: bool = True, threads: int | None = None) -> Any:
        """The pieces of each text, as the vocabulary writes them."""

        def work(chunk: Texts) -> Lists:
            encoded = self._encode(chunk, special_tokens)
            used, chosen = np.unique(encoded.ids, return_inverse=True)
            names = [self._pieces[id] for id in used.tolist()]
            return Lists(Names(names, chosen.astype(np.int32)), encoded.firsts)

        return apply(work, texts, threads)

    @takes_expressions
    def offsets(
        self, texts: Any, *, special_tokens: bool = True, threads: int | None = None
    ) -> Any:
        """The `Span` of each piece. A piece of a character spans all of that character."""

        def work(chunk: Texts) -> Lists:
            encoded = self._encode(chunk, special_tokens, spans=True)
            spans = Records(Span, {"start": Numbers(encoded.starts), "end": Numbers(encoded.ends)})
            return Lists(spans, encoded.firsts)

        return apply(work, texts, threads)

    def decode(self, ids: Any, *, special_tokens: bool = False) -> Any:
        """The text of a list of ids, or of each of many. `special_tokens` keeps those in it."""

        def work(ids: I64, offsets: I64) -> list[str]:
            check_ids(ids, self.vocab_size)
            if not special_tokens and len(dropped := self._is_special[ids].nonzero()[0]):
                ids, offsets = np.delete(ids, dropped), offsets - np.searchsorted(dropped, offsets)
            return self._decoder.decode(ids, offsets)

        return apply_to_ids(work, ids)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a `tokenizer.json`: to `path`, or into it if it is a folder."""
        write_json(tokenizer_file(path), self._description)

    @property
    def vocab(self) -> Mapping[str, int]:
        """The id of each piece."""
        return MappingProxyType(self._vocabulary)

    @property
    def vocab_size(self) -> int:
        """One more than the highest id."""
        return len(self._pieces)

    @property
    def merges(self) -> list[tuple[str, str]]:
        """BPE's merges, in order. The other encoders have none."""
        return read_merges(self._description)

    def __repr__(self) -> str:
        return f"<Tokenizer of {self.vocab_size:,} pieces>"

    def __reduce__(self) -> tuple[type["Tokenizer"], tuple[Json]]:
        return Tokenizer, (self._description,)

    def _encode(self, texts: Texts, special_tokens: bool, *, spans: bool = False) -> Encoded:
        encoded = self._encoder.encode(texts, spans=spans)
        if spans and self._post_processor.trims_offsets:
            encoded = self._trimmed(encoded)
        return self._post_processor.finish(encoded, special_tokens=special_tokens, spans=spans)

    @cached_property
    def _pieces(self) -> list[str]:
        by_id = {id: piece for piece, id in read_pieces(self._description)}
        by_id |= {token.id: token.text for token in self._added}
        return [by_id.get(id, "") for id in range(max([-1, *by_id, *self._post_processor.ids]) + 1)]

    @cached_property
    def _is_special(self) -> U8:
        special = {token.text for token in self._added if token.special}
        return np.array([piece in special for piece in self._pieces], np.uint8)

    @cached_property
    def _decoder(self) -> SubwordDecoder:
        return SubwordDecoder(self._pieces, self._rule)

    @cached_property
    def _edge_spaces(self) -> tuple[I32, I32]:
        """How many spaces each piece starts with, and how many it ends with."""
        leading = [len(piece) - len(piece.lstrip(_BYTE_SPACE)) for piece in self._pieces]
        trailing = [len(piece) - len(piece.rstrip(_BYTE_SPACE)) for piece in self._pieces]
        return np.array(leading, np.int32), np.array(trailing, np.int32)

    def _trimmed(self, encoded: Encoded) -> Encoded:
        """Spans without the spaces at their edges, as RoBERTa has them."""
        ids, starts, ends, firsts = encoded
        leading, trailing = (spaces[ids] for spaces in self._edge_spaces)
        for token in self._added:
            if token.lstrip != token.rstrip:
                found, edge = ids == token.id, leading if token.lstrip else trailing
                edge[found] = (ends - starts)[found] - len(token.text)
        if self._post_processor.spares_prefix_space:
            leading[(starts == 0) & (leading == 1)] = 0
        starts = np.minimum(starts + leading, ends)
        ends = np.where(ends >= trailing, np.maximum(ends - trailing, starts), ends)
        return Encoded(ids, starts, ends, firsts)
