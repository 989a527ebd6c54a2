"""Learns a tokenizer from texts, and describes it as `tokenizer.json` does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from plainly.engine.arrays import I32, I64
from plainly.engine.texts import SURROGATES, Texts
from plainly.errors import InputError
from plainly.subwords.byte_letters import to_letters
from plainly.subwords.components import SPLIT_BEFORE_SPACES, VERSION, WORD_END, Json
from plainly.subwords.learning import unigram
from plainly.subwords.learning.counting import WordCounts, count_words
from plainly.subwords.learning.merging import learn_merges
from plainly.subwords.scheme import Scheme
from plainly.subwords.settings import SubwordSettings

_UNKNOWN, _PREFIX = "[UNK]", "##"
_WORDPIECE_LETTERS, _ANY_LETTERS = 100, 2**31 - 1
# The likelihood score favours the rarest pairs, so by default a pair must be this common.
_WORDS_PER_PAIR = 100_000
_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
_BERT_CASED = {
    "type": "BertNormalizer",
    "clean_text": True,
    "handle_chinese_chars": True,
    "strip_accents": False,
    "lowercase": False,
}


@dataclass(frozen=True)
class _Spelled:
    """The distinct words, in the symbols that merging starts from."""

    alphabet: list[str]
    letters: I32
    offsets: I64
    counts: I64


def learn(texts: Iterable[Texts], settings: SubwordSettings) -> Json:
    description = {
        "version": VERSION,
        "truncation": None,
        "padding": None,
        "added_tokens": _added_tokens(settings.special_tokens, {}),
        "normalizer": None,
        "post_processor": None,
        **_stages(settings),
    }
    if settings.algorithm == "unigram":
        settings.room_beside(unigram.BASE_SIZE)  # fail before the corpus is read
    corpus = count_words(texts, Scheme(description, {}))
    if len(corpus.counts) == 0:
        raise InputError("there is no text to learn subwords from")
    model = (_unigram if settings.algorithm == "unigram" else _merged)(corpus, settings)
    pieces = (piece if isinstance(piece, str) else piece[0] for piece in model["vocab"])
    ids = {piece: id for id, piece in enumerate(pieces)}
    return {
        **description,
        "added_tokens": _added_tokens(settings.special_tokens, ids),
        "model": model,
    }


def _added_tokens(texts: Sequence[str], ids: dict[str, int]) -> list[Json]:
    plain = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return [{"id": ids.get(text, 0), "content": text, **plain, "special": True} for text in texts]


def _stages(settings: SubwordSettings) -> Json:
    by_words = settings.split == "words"
    if settings.algorithm == "unigram":
        return {"pre_tokenizer": dict(SPLIT_BEFORE_SPACES), "decoder": {"type": "ByteFallback"}}
    if settings.algorithm == "wordpiece":
        return {
            "normalizer": dict(_BERT_CASED),
            "pre_tokenizer": {"type": "BertPreTokenizer" if by_words else "WhitespaceSplit"},
            "decoder": {"type": "WordPiece", "prefix": _PREFIX, "cleanup": True},
        }
    if mark := settings.end_of_word:
        return {
            "normalizer": {"type": "Replace", "pattern": WORD_END, "content": mark},
            "pre_tokenizer": {"type": "WhitespaceSplit"},
            "decoder": {"type": "BPEDecoder", "suffix": mark},
        }
    in_bytes = {**_BYTE_LEVEL, "use_regex": by_words}
    at_spaces = {"type": "Sequence", "pretokenizers": [SPLIT_BEFORE_SPACES, in_bytes]}
    return {"pre_tokenizer": in_bytes if by_words else at_spaces, "decoder": in_bytes}


def _unigram(corpus: WordCounts, settings: SubwordSettings) -> Json:
    size = unigram.BASE_SIZE + settings.room_beside(unigram.BASE_SIZE)
    pieces = dict(unigram.learn_unigram(corpus, size, by_script=settings.split == "words"))
    for special in settings.special_tokens:
        pieces.setdefault(special, pieces[unigram.UNKNOWN])
    vocabulary = [list(entry) for entry in pieces.items()]
    return {"type": "Unigram", "unk_id": 0, "byte_fallback": True, "vocab": vocabulary}


def _merged(corpus: WordCounts, settings: SubwordSettings) -> Json:
    is_wordpiece = settings.algorithm == "wordpiece"
    prefix = _PREFIX if is_wordpiece else ""
    byte_level = not (is_wordpiece or settings.end_of_word)
    spelled = _in_bytes(corpus) if byte_level else _in_characters(corpus, prefix)
    unknown = [] if byte_level else [_UNKNOWN]
    room = settings.room_beside(
        len(spelled.alphabet) + len({*unknown} - {*settings.special_tokens})
    )
    by_likelihood = (settings.score or ("likelihood" if is_wordpiece else "")) == "likelihood"
    usual_count = 1 + int(corpus.counts.sum()) // _WORDS_PER_PAIR if by_likelihood else 1
    pairs = learn_merges(
        spelled.letters,
        spelled.offsets,
        spelled.counts,
        len(spelled.alphabet),
        room if settings.merges is None else min(room, settings.merges),
        settings.min_count or usual_count,
        by_likelihood=by_likelihood,
    )
    pieces = spelled.alphabet.copy()
    for left, right in pairs:
        pieces.append(pieces[left] + pieces[right][len(prefix) :])
    distinct = dict.fromkeys([*unknown, *settings.special_tokens, *pieces])
    vocabulary = {piece: id for id, piece in enumerate(distinct)}
    if is_wordpiece or settings.encoder == "longest":
        return {
            "type": "WordPiece",
            "unk_token": pieces[0] if byte_level else _UNKNOWN,  # in bytes, nothing is unknown
            "continuing_subword_prefix": prefix,
            "max_input_chars_per_word": _WORDPIECE_LETTERS if is_wordpiece else _ANY_LETTERS,
            "vocab": vocabulary,
        }
    return {
        "type": "BPE",
        "unk_token": None if byte_level else _UNKNOWN,
        "vocab": vocabulary,
        "merges": [[pieces[left], pieces[right]] for left, right in pairs],
    }


def _in_bytes(corpus: WordCounts) -> _Spelled:
    alphabet = list(to_letters(bytes(range(256))))
    data, offsets = corpus.words
    return _Spelled(alphabet, data.astype(np.int32), offsets, corpus.counts)


def _in_characters(corpus: WordCounts, prefix: str) -> _Spelled:
    """With a `prefix`, a character that continues a word is another symbol than one that opens."""
    data, byte_offsets = corpus.words
    text = str(data.data, "utf-8", SURROGATES)
    points = np.frombuffer(text.encode("utf-32-le", SURROGATES), np.int32)
    lengths = np.add.reduceat(data & 0xC0 != 0x80, byte_offsets[:-1], dtype=np.int64)
    starts = np.cumsum(lengths) - lengths
    symbols = 2 * points + bool(prefix)
    symbols[starts] &= ~1
    # JSON cannot hold a lone surrogate, so words with one are left out.
    kept = ~np.logical_or.reduceat((points >= 0xD800) & (points < 0xE000), starts)
    distinct, letters = np.unique(symbols[np.repeat(kept, lengths)], return_inverse=True)
    alphabet = [prefix * (symbol & 1) + chr(symbol >> 1) for symbol in distinct.tolist()]
    offsets = np.append(0, np.cumsum(lengths[kept]))
    return _Spelled(alphabet, letters.astype(np.int32), offsets, corpus.counts[kept])
