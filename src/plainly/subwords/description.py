"""Reads the description of a tokenizer, as Hugging Face's `tokenizer.json` holds it.

Whatever would change ids and is not supported is refused by name, never ignored.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

from plainly.errors import ModelError
from plainly.subwords.byte_letters import byte_piece, to_bytes
from plainly.subwords.characters import Cleaning
from plainly.subwords.encoder import Model
from plainly.subwords.models.bpe import bpe_model
from plainly.subwords.models.unigram import unigram_model
from plainly.subwords.models.wordpiece import wordpiece_model
from plainly.subwords.pairs import NO_VALUE
from plainly.subwords.splitting import (
    AT_WHITE_SPACE,
    BEFORE_SPACES,
    BERT,
    GPT2,
    AddedToken,
    Scheme,
)
from plainly.subwords.trie import NO_PIECE

Json: TypeAlias = dict[str, Any]

VERSION = "1.0"
SPLIT_BEFORE_SPACES = {
    "type": "Split",
    "pattern": {"String": " "},
    "behavior": "MergedWithNext",
    "invert": False,
}
#: Where classic BPE writes its mark.
WORD_END = {"Regex": r"(?<=\S)(?!\S)"}
_LISTS = {
    "normalizer": "normalizers",
    "pre_tokenizer": "pretokenizers",
    "post_processor": "processors",
    "decoder": "decoders",
}
_MAX_WORD = 1 << 62


@dataclass(frozen=True)
class Template:
    """What the post-processor does."""

    opening: tuple[int, ...] = ()
    closing: tuple[int, ...] = ()
    trims_offsets: bool = False
    spares_prefix_space: bool = False


def unsupported(component: str) -> ModelError:
    return ModelError(f"{component} is not supported")


def steps_of(description: Json, stage: str) -> list[Json]:
    """The components of a stage, with sequences laid flat."""

    def flatten(step: Json | None) -> Iterator[Json]:
        if step is not None and step["type"] == "Sequence":
            for inner in step[_LISTS[stage]]:
                yield from flatten(inner)
        elif step is not None:
            yield step

    return list(flatten(description.get(stage)))


def check_settings(description: Json) -> None:
    if description["version"] != VERSION:
        raise unsupported(f"version {description['version']} of tokenizer.json")
    for setting in ("truncation", "padding"):
        if description.get(setting):
            raise unsupported(f"the setting {setting}")


def read_vocabulary(description: Json) -> dict[str, int]:
    """The model's pieces, without added tokens."""
    listed = description["model"]["vocab"]
    if isinstance(listed, list):
        return {piece: id for id, (piece, _) in enumerate(listed)}
    return {piece: _checked(id) for piece, id in listed.items()}


def read_merges(description: Json) -> list[tuple[str, str]]:
    merges = description["model"].get("merges", [])
    pairs = (merge.split(" ") if isinstance(merge, str) else merge for merge in merges)
    return [(left, right) for left, right in pairs]


def _checked(id: object) -> int:
    if not isinstance(id, int) or not 0 <= id < NO_VALUE:
        raise ValueError(f"the id {id!r} is not a whole number below {NO_VALUE:,}")
    return id


def read_scheme(description: Json, vocabulary: dict[str, int]) -> Scheme:
    style, prefix_space = _read_splitting(steps_of(description, "pre_tokenizer"))
    normalizers = steps_of(description, "normalizer")
    cleaning, end_mark = Cleaning(), ""
    match normalizers:
        case []:
            pass
        case [{"type": "BertNormalizer"} as step] if style >= AT_WHITE_SPACE:
            lowercase, strip = bool(step["lowercase"]), step.get("strip_accents")
            cleaning = Cleaning(
                drop_controls=bool(step["clean_text"]),
                part_chinese=bool(step["handle_chinese_chars"]),
                strip_accents=lowercase if strip is None else bool(strip),
                lowercase=lowercase,
            )
        case [{"type": "Replace", "pattern": pattern, "content": str(mark)}] if (
            style == AT_WHITE_SPACE and pattern == WORD_END and is_mark(mark)
        ):
            end_mark = mark
        case _:
            raise unsupported(f"the normalizer {_names(normalizers)}")
    added = _read_added(description.get("added_tokens", []), vocabulary, bool(normalizers))
    return Scheme(style, cleaning, prefix_space, end_mark, added)


def is_mark(text: str) -> bool:
    return len(text) == 1 and text.isprintable() and not text.isspace()


def _names(steps: list[Json]) -> str:
    return " + ".join(step["type"] for step in steps) or "null"


def _read_splitting(steps: list[Json]) -> tuple[int, bool]:
    match steps:
        case [{"type": "ByteLevel"} as step] if step.get("use_regex", True):
            return GPT2, bool(step["add_prefix_space"])
        case [{"type": "BertPreTokenizer"}]:
            return BERT, False
        case [{"type": "WhitespaceSplit"}]:
            return AT_WHITE_SPACE, False
        case [split] | [
            split,
            {"type": "ByteLevel", "use_regex": False, "add_prefix_space": False},
        ] if split == SPLIT_BEFORE_SPACES:
            return BEFORE_SPACES, False
    raise unsupported(f"the pre-tokenizer {_names(steps)}")


def _read_added(
    tokens: list[Json], vocabulary: dict[str, int], normalizes: bool
) -> tuple[AddedToken, ...]:
    for token in tokens:
        text = token["content"]
        if text.split() != [text]:
            raise unsupported(f"the added token {text!r}, which is empty or holds white space,")
        for setting in ("single_word", "rstrip", *["normalized"] * normalizes):
            if token.get(setting):
                raise unsupported(f"the setting {setting} of the added token {text!r}")
    # Hugging Face looks for the two kinds in turn, which matters only if they can overlap.
    early = [token["content"] for token in tokens if not token.get("normalized")]
    late = [token["content"] for token in tokens if token.get("normalized")]
    for first, second in product(early, late):
        if first in second or any(first.startswith(second[at:]) for at in range(1, len(second))):
            raise unsupported(f"the overlap of the added tokens {first!r} and {second!r}")
    return tuple(
        AddedToken(
            token["content"],
            _checked(vocabulary.get(token["content"], token["id"])),
            takes_spaces=bool(token.get("lstrip")),
            special=bool(token.get("special")),
        )
        for token in tokens
    )


def read_model(description: Json, vocabulary: dict[str, int]) -> Model:
    model = description["model"]
    byte_level = any(step["type"] == "ByteLevel" for step in steps_of(description, "pre_tokenizer"))
    # Early files do not name their model.
    kind = model.get("type") or (
        "BPE" if "merges" in model else "Unigram" if "unk_id" in model else "WordPiece"
    )
    if kind == "BPE":
        return _read_bpe(model, vocabulary, read_merges(description), byte_level)
    if kind == "Unigram":
        return _read_unigram(model, vocabulary, byte_level)
    if kind != "WordPiece":
        raise unsupported(f"the model {kind}")
    return wordpiece_model(
        _by_bytes(vocabulary, byte_level),
        _bytes_of(model["continuing_subword_prefix"], byte_level) or b"",
        vocabulary[model["unk_token"]],
        min(int(model["max_input_chars_per_word"]), _MAX_WORD),
        byte_level=byte_level,
    )


def _bytes_of(piece: str, byte_level: bool) -> bytes | None:
    return to_bytes(piece) if byte_level else piece.encode()


def _by_bytes(vocabulary: dict[str, int], byte_level: bool) -> dict[bytes, int]:
    return {data: id for piece, id in vocabulary.items() if (data := _bytes_of(piece, byte_level))}


def _read_bpe(
    model: Json, vocabulary: dict[str, int], merges: list[tuple[str, str]], byte_level: bool
) -> Model:
    for setting in (
        "dropout",
        "continuing_subword_prefix",
        "end_of_word_suffix",
        "fuse_unk",
        "byte_fallback",
        "ignore_merges",
    ):
        if model.get(setting):
            raise unsupported(f"the setting {setting} of BPE")
    letters = {piece: id for piece, id in vocabulary.items() if len(piece) == 1}
    units = _by_bytes(letters, byte_level) if byte_level else letters
    return bpe_model(
        {ord(unit): id for unit, id in units.items()},
        [(vocabulary[left], vocabulary[right], vocabulary[left + right]) for left, right in merges],
        vocabulary[model["unk_token"]] if model.get("unk_token") else NO_PIECE,
        byte_level=byte_level,
    )


def _read_unigram(model: Json, vocabulary: dict[str, int], byte_level: bool) -> Model:
    ids = _by_bytes(vocabulary, byte_level)
    scores = [float(score) for _, score in model["vocab"]]
    if not all(abs(score) < 1e100 for score in scores):  # their sums must be finite too
        raise ValueError("a piece's score is not a usable number")
    unknown = model.get("unk_id")
    if unknown is None and not (byte_level and all(bytes([byte]) in ids for byte in range(256))):
        raise unsupported("Unigram without an unk_id")
    byte_ids = []
    if model.get("byte_fallback"):
        byte_ids = [vocabulary.get(byte_piece(byte), NO_PIECE) for byte in range(256)]
        lacking = [byte for byte in range(256) if byte_ids[byte] == NO_PIECE]
        if byte_level or any(bytes([byte]) not in ids for byte in lacking):
            raise unsupported("byte_fallback with ByteLevel, or without a piece for every byte,")
    unknown = NO_PIECE if unknown is None else _checked(unknown)
    return unigram_model(ids, scores, unknown, byte_ids, byte_level=byte_level)


def read_template(description: Json) -> Template:
    opening: list[int] = []
    closing: list[int] = []
    trims = spares = False
    for step in steps_of(description, "post_processor"):
        if step["type"] in ("BertProcessing", "RobertaProcessing"):
            opening, closing = [step["cls"][1], *opening], [*closing, step["sep"][1]]
        elif step["type"] == "TemplateProcessing":
            before, after = _read_single(step)
            opening, closing = before + opening, closing + after
        elif step["type"] != "ByteLevel":
            raise unsupported(f"the post-processor {step['type']}")
        if step.get("trim_offsets"):
            trims, spares = True, bool(step.get("add_prefix_space"))
    return Template(tuple(map(_checked, opening)), tuple(map(_checked, closing)), trims, spares)


def _read_single(step: Json) -> list[list[int]]:
    sides: list[list[int]] = [[]]
    for item in step["single"]:
        if "Sequence" in item:
            sides.append([])
        else:
            sides[-1] += step["special_tokens"][item["SpecialToken"]["id"]]["ids"]
    if len(sides) != 2:
        raise unsupported("a TemplateProcessing that does not hold the text once")
    return sides
