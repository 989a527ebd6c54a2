"""The step that puts pictures into words, and other tokens into a standard form."""

import re
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial

import numpy as np

from plainly.engine.arrays import I32, I64, Flags
from plainly.engine.lexemes import Attribute, NewWords, language_id, language_names
from plainly.engine.masks import holds_any
from plainly.forms.words import Words
from plainly.stages.chunk import Chunk
from plainly.stages.planner import fill
from plainly.steps.clock_times import join_meridiems, times_in_ranges
from plainly.steps.pictures import emoji_languages, emoji_words, emoticon_words, symbol_words
from plainly.steps.standard_forms import (
    host_of,
    is_region,
    standard_date,
    standard_phone,
    standard_time,
)
from plainly.steps.step import Names, Step, of_kinds, unmasked
from plainly.steps.token_edits import replace_forms
from plainly.tokens.kinds import DATE, EMOJI, KIND_NAMES, TIME
from plainly.traits import lingua_franca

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

    def apply(self, chunk: Chunk) -> None:
        ranges = {}
        if "time" in self.kinds and holds_any(of_kinds(chunk, ("number", "time"))):
            join_meridiems(fill(chunk, "words"), self.name)
            ranges = times_in_ranges(fill(chunk, "words"))
        if not holds_any(chosen := of_kinds(chunk, self.kinds)):
            return
        words, table = fill(chunk, "words").words, chunk.table
        rows, forms = unmasked(chunk, chosen).nonzero()[0], table.forms.copy()
        kinds, languages = table.kinds.copy(), table.languages.copy()
        for kind in set(kinds[rows].tolist()):
            own = rows[kinds[rows] == kind]
            own = own[~_are_versions(words, own)] if kind == DATE else own
            attribute = _descriptions(self, kind)
            found = words.store.values(attribute, forms[own], words.languages[own])
            forms[own], languages[own] = found[:, 0], found[:, 1]
        if ranges:
            forms[list(ranges)] = words.store.add_strings(list(ranges.values()))
            kinds[[token for token, time in ranges.items() if ":" in time]] = TIME
        chunk.edit(table._replace(kinds=kinds, languages=languages))
        replace_forms(chunk, self.name, forms, now_words=of_kinds(chunk, _IN_WORDS))

    def _describe_all(self, kind: int, words: NewWords) -> I32:
        """For each, the lexeme of its description, and the language that this is in or 0."""
        languages = [language_names()[language] for language in words.languages.tolist()]
        pairs = zip(words.spellings.to_list(), languages, strict=True)
        described = [form and self._describe(form, KIND_NAMES[kind], own) for form, own in pairs]
        written_in = {own: self._language_of(kind, own) for own in set(languages)}
        ids = words.store.add_strings(described)
        return np.column_stack((ids, [written_in[own] for own in languages])).astype(np.int32)

    def _language_of(self, kind: int, of_text: str) -> int:
        named_in = (self.language or of_text).partition("-")[0]
        if kind == EMOJI and named_in in emoji_languages():
            return language_id(named_in)
        is_named = KIND_NAMES[kind] in ("emoji", "emoticon", "symbol")
        return language_id(lingua_franca()) if is_named else 0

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


@lru_cache(maxsize=32)
def _descriptions(step: Describe, kind: int) -> Attribute[I32]:
    return Attribute(partial(step._describe_all, kind))


def _are_versions(words: Words, dates: I64) -> Flags:
    """Whether each only looks like a date."""
    pairs = words.store.spellings(words.around(words.forms, dates, -1, 1)).to_list()
    return np.array(
        [
            bool(_VERSION.fullmatch(date) and _BEFORE_VERSION.fullmatch(before))
            for before, date in zip(pairs[::2], pairs[1::2], strict=True)
        ]
    )
