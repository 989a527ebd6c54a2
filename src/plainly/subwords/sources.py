"""The two ways to get a tokenizer: learning one, and loading one."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from plainly.subwords.corpus import chunks_of
from plainly.subwords.json_file import read_json
from plainly.subwords.settings import SubwordSettings
from plainly.subwords.tokenizer import Tokenizer, tokenizer_file


def train(
    texts: Any,
    algorithm: str = "bpe",
    vocab_size: int | None = None,
    *,
    merges: int | None = None,
    min_count: int | None = None,
    score: str | None = None,
    split: str = "words",
    end_of_word: str | None = None,
    encoder: str | None = None,
    special_tokens: Iterable[str] = (),
) -> Tokenizer:
    """Learn a tokenizer from a list, column or stream of texts, which is read once.

    Args:
        algorithm: "bpe", "wordpiece" or "unigram".
        vocab_size: stop at this many pieces; 16,000 unless `merges` is given.
        merges: stop after this many merges.
        min_count: never merge a rarer pair.
        score: merge by "frequency" (BPE's default) or by "likelihood" (WordPiece's).
        split: pieces stay inside "words", or only between "spaces", which compresses better.
        end_of_word: a character that ends every word, for the classic BPE over characters.
        encoder: BPE encodes by its "merges" (the default), or by the "longest" match.
        special_tokens: strings that are always one piece, and that decoding leaves out.
    """
    from plainly.subwords.learning.describing import learn

    given = [special_tokens] if isinstance(special_tokens, str) else special_tokens
    settings = SubwordSettings(
        algorithm=algorithm,
        vocab_size=vocab_size,
        merges=merges,
        min_count=min_count,
        score=score,
        split=split,
        end_of_word=end_of_word,
        encoder=encoder,
        special_tokens=tuple(dict.fromkeys(given)),
    )
    return Tokenizer(learn(chunks_of(texts), settings))


def load(path: str | PathLike[str], *, truncation: bool = True, padding: bool = True) -> Tokenizer:
    """Open a `tokenizer.json`, or the one in a folder.

    Args:
        truncation: with False, texts keep all their pieces, whatever the file says.
        padding: with False, they are never padded.
    """
    wanted = {"truncation": truncation, "padding": padding}
    unset = {setting: None for setting, is_kept in wanted.items() if not is_kept}
    return read_json(tokenizer_file(path), "tokenizer.json", lambda it: Tokenizer({**it, **unset}))
