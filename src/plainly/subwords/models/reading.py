"""Reads the model of a `tokenizer.json`."""

from plainly.subwords.byte_letters import byte_piece, to_bytes
from plainly.subwords.components import Json, checked_id, unsupported
from plainly.subwords.encoder import SubwordModel
from plainly.subwords.models.bpe import bpe_model
from plainly.subwords.models.unigram import unigram_model
from plainly.subwords.models.wordpiece import word_level_model, wordpiece_model
from plainly.subwords.trie import NO_PIECE

_MAX_WORD = 1 << 62


def read_pieces(description: Json) -> list[tuple[str, int]]:
    """The model's pieces with their ids. A unigram model may list a piece twice."""
    listed = description["model"]["vocab"]
    if isinstance(listed, list):
        return [(piece, id) for id, (piece, _) in enumerate(listed)]
    return [(piece, checked_id(id)) for piece, id in listed.items()]


def read_merges(description: Json) -> list[tuple[str, str]]:
    merges = description["model"].get("merges", [])
    pairs = (merge.split(" ") if isinstance(merge, str) else merge for merge in merges)
    return [(left, right) for left, right in pairs]


def read_model(description: Json, vocabulary: dict[str, int], *, byte_level: bool) -> SubwordModel:
    model = description["model"]
    # Early files do not name their model.
    kind = model.get("type") or (
        "BPE" if "merges" in model else "Unigram" if "unk_id" in model else "WordPiece"
    )
    if kind == "BPE":
        return _read_bpe(model, vocabulary, read_merges(description), byte_level)
    if kind == "Unigram":
        return _read_unigram(model, vocabulary, byte_level)
    if kind == "WordLevel":
        return word_level_model(_by_bytes(vocabulary, byte_level), vocabulary[model["unk_token"]])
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
) -> SubwordModel:
    if model.get("dropout"):
        raise unsupported("the setting dropout of BPE")
    prefix = model.get("continuing_subword_prefix") or ""
    suffix = model.get("end_of_word_suffix") or ""
    affixes = [(before, after) for before in ("", prefix) for after in ("", suffix)]
    alphabets = {pair: _alphabet(vocabulary, *pair, byte_level) for pair in set(affixes)}
    byte_ids = []
    if model.get("byte_fallback"):
        byte_ids = _byte_ids(vocabulary, byte_level)
        if prefix or suffix:
            raise unsupported("byte_fallback with a prefix or a suffix")
    return bpe_model(
        [alphabets[pair] for pair in affixes[: len(affixes) if prefix or suffix else 1]],
        [
            (vocabulary[left], vocabulary[right], vocabulary[left + right[len(prefix) :]])
            for left, right in merges
        ],
        vocabulary[model["unk_token"]] if model.get("unk_token") else NO_PIECE,
        byte_ids,
        _by_bytes(vocabulary, byte_level) if model.get("ignore_merges") else {},
        byte_level=byte_level,
        fuses_unknown=bool(model.get("fuse_unk")),
    )


def _alphabet(
    vocabulary: dict[str, int], prefix: str, suffix: str, byte_level: bool
) -> dict[int, int]:
    """The id of each byte or code point that is a piece between these affixes."""
    size = len(prefix) + 1 + len(suffix)
    letters = {
        piece[len(prefix)]: id
        for piece, id in vocabulary.items()
        if len(piece) == size and piece.startswith(prefix) and piece.endswith(suffix)
    }
    units = _by_bytes(letters, byte_level) if byte_level else letters
    return {ord(unit): id for unit, id in units.items()}


def _byte_ids(vocabulary: dict[str, int], byte_level: bool) -> list[int]:
    ids = [vocabulary.get(byte_piece(byte), NO_PIECE) for byte in range(256)]
    lacking = [byte for byte in range(256) if ids[byte] == NO_PIECE]
    if byte_level or any(byte >= 0x80 or chr(byte) not in vocabulary for byte in lacking):
        raise unsupported("byte_fallback with ByteLevel, or without a piece for every byte,")
    return ids


def _read_unigram(model: Json, vocabulary: dict[str, int], byte_level: bool) -> SubwordModel:
    ids = _by_bytes(vocabulary, byte_level)
    scores = [float(score) for _, score in model["vocab"]]
    if not all(abs(score) < 1e100 for score in scores):  # their sums must be finite too
        raise ValueError("a piece's score is not a usable number")
    unknown = model.get("unk_id")
    if unknown is None and not (byte_level and all(bytes([byte]) in ids for byte in range(256))):
        raise unsupported("Unigram without an unk_id")
    byte_ids = _byte_ids(vocabulary, byte_level) if model.get("byte_fallback") else []
    unknown = NO_PIECE if unknown is None else checked_id(unknown)
    return unigram_model(ids, scores, unknown, byte_ids, byte_level=byte_level)
