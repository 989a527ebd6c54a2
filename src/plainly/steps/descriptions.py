"""The step that puts pictures into words, and other tokens into a standard form."""

import re
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np

from plainly.engine.texts import from_strings
from plainly.forms.words import ITSELF, Words, pick, replaced, take
from plainly.steps.clock_times import join_meridiems, times_in_ranges
from plainly.steps.draft import Draft
from plainly.steps.pictures import emoji_languages, emoji_words, emoticon_words, symbol_words
from plainly.steps.standard_forms import (
    host_of,
    is_region,
    standard_date,
    standard_phone,
    standard_time,
)
from plainly.steps.step import Names, Step, of_kinds
from plainly.steps.token_edits import replace_tokens
from plainly.tokens.kinds import DATE, KIND_NAMES, TIME

_IN_WORDS = ("emoji", "emoticon", "symbol", "mention")
_IN_STANDARD_FORM = ("date", "time", "phone", "url")
#: What a version number follows: a word for one, or a name like `macOS`.
_BEFORE_VERSION = re.compile(
    r"(?i:v|ver|versi[oó]ne?|версия|build|release|firmware)|[a-z]+[A-Z]\w*"
)
_VERSION = re.compile(r"\d\d\.\d\d\.\d\d")


@dataclass(frozen=True)
class Describe(Step):
    """`😂` → `face with tears of joy`, `:)` → `smile`, `Mar 11, 1983` → `1983-03-11`.

    Emoji are named in `language`, by default the text's, with `joiner` between the words.
    `day_first` says how to read `01/02/2024`, and `region` where national phone numbers are from.
    """

    name = "describe"
    kinds: Names = ("emoji", "emoticon")
    _: KW_ONLY
    language: str | None = None
    joiner: str = " "
    day_first: bool | None = None
    region: str | None = None

    def check(self) -> None:
        for kind in self.kinds:
            if kind == "hashtag":
                raise self.error("it is split_parts that gives the words of a hashtag")
            if kind not in (known := _IN_WORDS + _IN_STANDARD_FORM):
                raise self.error(f"a {kind} token has no description: use {', '.join(known)}")
        if self.language is not None and self.language not in (named := emoji_languages()):
            raise self.error(
                f"there are no emoji names in {self.language!r:.40}: use {', '.join(named)}"
            )
        if self.region is not None and not is_region(self.region.upper()):
            raise self.error(f"region must be a country code such as US, not {self.region!r:.40}")

    def apply(self, draft: Draft) -> None:
        ranges = {}
        if "time" in self.kinds:
            join_meridiems(draft, self.name)
            ranges = times_in_ranges(draft)
        words = draft.words()
        is_chosen = of_kinds(draft, self.kinds) & ~draft.tokens.is_masked
        is_chosen[_versions(words)] = False
        chosen = np.flatnonzero(is_chosen)
        labels = words.labels[np.searchsorted(words.firsts, chosen, "right") - 1]
        forms = take(words.forms, chosen).to_list()
        numbers: dict[tuple[str, int, int], int] = {}
        keys = zip(forms, words.kinds[chosen].tolist(), labels.tolist(), strict=True)
        rows = np.full(words.forms.size, ITSELF, np.int32)
        rows[chosen] = [numbers.setdefault(key, len(numbers)) for key in keys]
        described = [
            self._describe(form, KIND_NAMES[kind], words.languages[label])
            for form, kind, label in numbers
        ]
        new = pick(from_strings(described), rows, words.forms)
        if ranges:
            new, kinds = replaced(new, ranges), draft.tokens.kinds.copy()
            kinds[[token for token, time in ranges.items() if ":" in time]] = TIME
            draft.relabel(draft.tokens._replace(kinds=kinds))
        replace_tokens(draft, self.name, words.forms, new, now_words=of_kinds(draft, _IN_WORDS))

    def _describe(self, form: str, kind: str, language: str) -> str:
        # In English, a number in North America's own layout needs no region.
        is_american = language in ("en", "und") and not form.lstrip("(").startswith("0")
        region = self.region.upper() if self.region else "US" if is_american else None
        described: str = {
            "emoji": partial(emoji_words, language=self.language or language),
            "emoticon": emoticon_words,
            "symbol": symbol_words,
            "mention": lambda mention: mention[1:],
            "date": partial(standard_date, day_first=self.day_first),
            "time": standard_time,
            "phone": partial(standard_phone, region=region),
            "url": host_of,
        }[kind](form)  # type: ignore[operator]
        return described.replace(" ", self.joiner) if kind in _IN_WORDS else described


def _versions(words: Words) -> list[int]:
    """The tokens that only look like dates."""
    dates = np.setdiff1d(np.flatnonzero(words.kinds == DATE), words.firsts).tolist()
    return [
        token
        for token in dates
        if _VERSION.fullmatch(words.form(token))
        and _BEFORE_VERSION.fullmatch(words.form(token - 1))
    ]
