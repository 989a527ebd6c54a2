"""What to learn: the options of `train`, checked."""

from dataclasses import dataclass
from numbers import Integral

from plainly.errors import InputError
from plainly.subwords.components import is_mark

DEFAULT_VOCAB_SIZE = 16_000
MAX_VOCAB_SIZE = 1_000_000

_CHOICES = {
    "algorithm": ("bpe", "wordpiece", "unigram"),
    "split": ("words", "spaces"),
    "score": ("frequency", "likelihood"),
    "encoder": ("merges", "longest"),
}
_LEAST = {"vocab_size": 1, "merges": 0, "min_count": 1}
_NOT_FOR = {
    "bpe": (),
    "wordpiece": ("end_of_word", "encoder"),
    "unigram": ("end_of_word", "encoder", "merges", "min_count", "score"),
}


@dataclass(frozen=True)
class SubwordSettings:
    algorithm: str
    vocab_size: int | None
    merges: int | None
    min_count: int | None
    score: str | None
    split: str
    end_of_word: str | None
    encoder: str | None
    special_tokens: tuple[str, ...]

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            value = getattr(self, name)
            if value not in choices and (value is not None or name in ("algorithm", "split")):
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and not (
                isinstance(value, Integral) and least <= int(value) <= MAX_VOCAB_SIZE
            ):
                limits = f"from {least} to {MAX_VOCAB_SIZE:,}"
                raise InputError(f"{name} must be a whole number {limits}, not {value!r}")
        for name in _NOT_FOR[self.algorithm]:
            if getattr(self, name) is not None:
                raise InputError(f"{name} is not an option of {self.algorithm}")
        mark = self.end_of_word
        if mark is not None and not (isinstance(mark, str) and is_mark(mark)):
            raise InputError(f"end_of_word must be one visible character, not {mark!r}")
        for token in self.special_tokens:
            # Any other might also be read as a run of bytes.
            if not (isinstance(token, str) and token and all("!" <= one <= "~" for one in token)):
                raise InputError(f"a special token must be visible ASCII, not {token!r}")

    def room_beside(self, fixed: int) -> int:
        """How many pieces may be learned, beside the special tokens and `fixed` others."""
        if self.vocab_size is None and self.merges is not None:
            return self.merges
        size = self.vocab_size or DEFAULT_VOCAB_SIZE
        needed = fixed + len(self.special_tokens)
        if size < needed:
            raise InputError(f"vocab_size is {size:,}, but the alphabet alone needs {needed:,}")
        return size - needed
