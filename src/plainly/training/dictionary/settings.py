"""What can be chosen about the mining."""

from dataclasses import dataclass

from plainly.errors import InputError

MEASURES = ("kl", "js", "cosine", "euclidean")
WIDEST_WINDOW = 3


@dataclass(frozen=True)
class Settings:
    #: How many tokens on each side are a word's context.
    window: int = 1
    #: The length of the n-grams that are counted inside the window.
    ngram: int = 1
    #: Whether an n-gram's place matters, or the context is a bag.
    positional: bool = True
    #: Whether only dictionary words count as context.
    dictionary_only: bool = False
    #: How contexts are compared: kl, js, cosine or euclidean.
    measure: str = "kl"
    #: An unknown word needs this many uses, and this many characters.
    min_count: int = 16
    min_length: int = 4
    #: How many dictionary words, the most similar in their contexts, are re-ranked.
    neighbours: int = 30
    #: Of the re-ranked pairs, those with at least this score are kept, and at most `top`.
    min_score: float = 0.7
    top: int | None = None

    def __post_init__(self) -> None:
        counts = {name: getattr(self, name) for name in ("min_count", "min_length", "neighbours")}
        counts |= {"window": self.window, "ngram": self.ngram}
        for name, value in (counts | ({} if self.top is None else {"top": self.top})).items():
            if not isinstance(value, int) or value < 1:
                raise InputError(f"{name} must be a whole number from 1 up, not {value!r:.40}")
        if self.window > WIDEST_WINDOW:
            raise InputError(f"window must be 1, 2 or 3, not {self.window}")
        if self.ngram > self.window:
            raise InputError(f"n-grams of {self.ngram} do not fit in a window of {self.window}")
        if self.measure not in MEASURES:
            raise InputError(f"measure must be one of {', '.join(MEASURES)}: {self.measure!r:.40}")
        if not isinstance(self.min_score, int | float) or not 0 <= self.min_score <= 1:
            raise InputError(f"min_score must be a number from 0 to 1, not {self.min_score!r:.40}")
