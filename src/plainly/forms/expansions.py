"""Spells out English contractions, abbreviations and slang, and whatever a user adds."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import U8
from plainly.engine.text_buffer import TextBuffer
from plainly.errors import InputError
from plainly.forms.abbreviations import Place, abbreviation, with_full_month
from plainly.forms.contractions import (
    POSSESSIVE,
    bare_contractions,
    cased_like,
    classes,
    depends_on_context,
    sort_of,
    words_in,
)
from plainly.forms.inner_words import neighbours, unsettled
from plainly.forms.short_forms import sieve_of, sift_texts
from plainly.forms.traits import data_file, meets_english
from plainly.forms.vocabulary import Run, Vocabulary, run_of
from plainly.forms.words import Words
from plainly.tokens.kinds import DATE, HASHTAG
from plainly.tokens.scanner import Tokens

#: What a form is to the expander. An open one depends on its context; a dotted one needs a dot.
_SETTLED, _CONTRACTION, _OPEN, _DOTTED, _DOT, _JOINER = range(1, 7)
_ALSO_NOUNS = ("cant", "wont")


class _Roles(NamedTuple):
    roles: U8
    sorts: U8  # of a contraction, by `sort_of`
    alone: NDArray[np.object_]  # the full form without context, or None


class _Triggers(NamedTuple):
    may_expand: NDArray[np.bool_]


class Expander:
    """`additions` hold in every language, and come before the built-in expansions.

    A key in lower case matches any case; one with capitals matches only itself.
    The words in `keep` are never expanded, in any case.
    """

    def __init__(
        self, additions: Mapping[str, str] | None = None, keep: Iterable[str] = ()
    ) -> None:
        if not isinstance(additions, Mapping | None):
            raise InputError(f"expansions map short forms to full ones, unlike {additions!r:.40}")
        self.additions = dict(additions or {})
        for short, full in self.additions.items():
            if not isinstance(short, str) or not isinstance(full, str) or not full.strip():
                raise InputError(f"an expansion is a pair of texts, not {(short, full)!r:.60}")
            if len(short.split()) != 1 or short != short.strip():
                raise InputError(f"a short form is one word with no spaces, not {short!r:.40}")
        self._added = {short.replace("’", "'"): full for short, full in self.additions.items()}
        self._kept = frozenset(map(_caseless, keep))
        self._starts = {
            short.lower()[:end] for short in self._added for end in range(1, len(short) + 1)
        }

    def wanted_texts(self, buffer: TextBuffer, tokens: Tokens, count: int) -> U8:
        """Those that may have something to expand, whatever their language."""
        wanted = np.ones(count, np.uint8)
        if not self._added:
            sift_texts(_sieve(), buffer, tokens, wanted)
        return wanted

    def expansions(self, words: Words, touches: NDArray[np.bool_]) -> dict[int, str]:
        """The full forms, by token. `touches` tells if a token follows another with no space.

        Where several tokens make one short form, those after the first get an empty string.
        """
        with run_of(words) as run:
            found = _built_in(run, touches) | self._users(run, touches)
        return self._without_kept(words, found) if self._kept else found

    def _without_kept(self, words: Words, found: dict[int, str]) -> dict[int, str]:
        allowed: dict[int, str] = {}
        for start in filter(found.get, found):
            stop = start + 1
            while found.get(stop) == "":
                stop += 1
            forms = [words.form(token) for token in range(start, stop)]
            if self._kept.isdisjoint(map(_caseless, (*forms, "".join(forms)))):
                allowed |= {token: found[token] for token in range(start, stop)}
        return allowed

    def _users(self, run: Run, touches: NDArray[np.bool_]) -> dict[int, str]:
        found: dict[int, str] = {}
        if not self._added:
            return found
        may_start = run.vocabulary.notes(self._find_starts).may_expand[run.ids]
        for start in np.flatnonzero(may_start | (run.words.kinds > HASHTAG)).tolist():
            short, stop, match = "", start, None
            while start not in found and (stop == start or (stop < len(touches) and touches[stop])):
                short, stop = short + run.words.form(stop).replace("’", "'"), stop + 1
                if short.lower() not in self._starts:
                    break
                if short in self._added:
                    match = stop, self._added[short]
                elif full := self._added.get(short.lower()):
                    match = (
                        stop,
                        _capitalized(full)
                        if short == short.capitalize() != short.lower()
                        else full,
                    )
            if match:
                found |= {**dict.fromkeys(range(start, match[0]), ""), start: match[1]}
        return found

    def _find_starts(self, vocabulary: Vocabulary, first: int) -> _Triggers:
        return _Triggers(np.array([form in self._starts for form in vocabulary.folded[first:]]))


def _caseless(word: str) -> str:
    return word.lower().replace("’", "'").removesuffix(".")


def _built_in(run: Run, touches: NDArray[np.bool_]) -> dict[int, str]:
    vocabulary, ids = run.vocabulary, run.ids
    notes = vocabulary.notes(_classify)
    roles = notes.roles[ids]
    next_roles, previous_roles = np.roll(roles * touches, -1), np.roll(roles, 1) * touches
    # Part of a longer name, path or compound.
    roles[((next_roles == _JOINER) | (previous_roles == _JOINER)) & (roles != _CONTRACTION)] = 0
    is_open = (roles == _OPEN) | ((roles == _DOTTED) & (next_roles == _DOT))
    is_open |= (run.words.kinds == DATE) & run.has_trait("meets_english")
    is_open[unsettled(run, notes.sorts.take(ids))] = True

    settled = np.flatnonzero(((roles == _SETTLED) | (roles == _CONTRACTION)) & ~is_open)
    found: dict[int, str | None]
    found = dict(zip(settled.tolist(), notes.alone[ids[settled]].tolist(), strict=True))
    tokens, form = np.flatnonzero(is_open), run.form
    texts = np.searchsorted(run.words.firsts, tokens, side="right")
    limits = np.stack((run.words.firsts[texts - 1], run.words.firsts[texts]), axis=1).tolist()
    for token, around, (first, stop) in zip(
        tokens.tolist(), neighbours(run, tokens), limits, strict=True
    ):
        previous = form(token - 1) if token > first else ""
        following = form(token + 1) if token + 1 < stop else ""
        place = Place(form(token), vocabulary.folded[ids[token]], *around, previous, following)
        is_date = run.words.kinds[token] == DATE
        language = vocabulary.languages[run.codes[token]]
        full = with_full_month(place.form) if is_date else _full(place, language)
        if not full and next_roles[token] == _DOT:
            later = form(token + 2) if token + 2 < stop else ""
            after = [*place.after[1:], ""]
            dotted = Place(
                f"{place.form}.", f"{place.folded}.", place.before, after, previous, later
            )
            if full := abbreviation(dotted):
                found[token + 1] = ""
        found[token] = full
    return {token: full for token, full in found.items() if full is not None}


def _full(place: Place, language: str) -> str | None:
    if "'" in place.folded:
        return _contraction(place, meets_english(language))
    return _informal(place) or abbreviation(place)


def _classify(vocabulary: Vocabulary, first: int) -> _Roles:
    written, folded = vocabulary.written[first:], vocabulary.folded[first:]
    roles = np.zeros(len(written), np.uint8)
    for batch in vocabulary.batches(first):
        listed = _listed() if meets_english(batch.language) else {}
        for row in batch.rows_in(listed) if listed else ():
            roles[batch.start + row] = listed[batch.folded[row]]
        for row in batch.marked:
            if "'" in batch.folded[row][:-1]:
                roles[batch.start + row] = _CONTRACTION
    notes = _Roles(roles, np.zeros_like(roles), np.full(len(roles), None))
    for row in np.flatnonzero((roles == _SETTLED) | (roles == _CONTRACTION)).tolist():
        if roles[row] == _SETTLED and not written[row].islower():
            roles[row] = _OPEN  # it may be a name
            continue
        notes.sorts[row] = sort_of(folded[row])
        place = Place(written[row], folded[row], [""] * 2, [""] * 5, "", "")
        notes.alone[row] = _full(place, vocabulary.language(first + row))
    return notes


@cache
def _listed() -> dict[str, int]:
    english, bare = data_file("english"), bare_contractions()
    names = "titles", "streets", "months", "before_numbers", "abbreviations"
    keys = [key.removesuffix(".") for name in names for key in english[name]]
    undotted = [*english["abbreviations"], *map(str.lower, english["undotted"]["titles"])]
    unsure = [word for word in bare if depends_on_context(bare[word]) or word in _ALSO_NOUNS]
    return (
        dict.fromkeys(keys, _DOTTED)
        | dict.fromkeys([*english["fused"], *english["slang"], *bare], _SETTLED)
        | dict.fromkeys([*(f"{key}." for key in keys), *undotted, *unsure], _OPEN)
        | dict.fromkeys("-/_\\=", _JOINER)
        | {".": _DOT}
    )


@cache
def _sieve() -> U8:
    return sieve_of(form for form, role in _listed().items() if role in (_SETTLED, _OPEN))


def _contraction(place: Place, is_english: bool) -> str | None:
    """In another language, only what cannot be a word of its own is expanded."""
    words = words_in(place.form, place.before, place.after)
    known = classes()
    host = words[0].lower()
    is_sure = host in known.subjects or host in known.personal or words[-1].lower() == "not"
    if len(words) == 1 or words[-1] in POSSESSIVE or not (is_english or is_sure):
        return None
    if host == "can" and words[1].lower() == "not":
        words = (words[0] + words[1], *words[2:])
    return " ".join(words)


def _informal(place: Place) -> str | None:
    english, form, folded = data_file("english"), place.form, place.folded
    is_acronym = form.isupper() and not (place.previous + place.following).isupper()
    if contraction := bare_contractions().get(folded):
        is_noun = (
            folded in _ALSO_NOUNS and place.before[-1] in english["bare"]["nouns_after"].split()
        )
        if is_noun or (len(form) <= 3 and is_acronym) or _is_name(place):
            return None
        written = place._replace(form=cased_like(form, contraction), folded=contraction)
        return _contraction(written, is_english=True)
    if folded != "cannot" and (full := english["fused"].get(folded)):
        return None if _is_name(place) else cased_like(form, full)
    if (full := english["slang"].get(folded)) is None or _is_name(place):
        return None
    if not form.islower() and _is_acronym_of_name(place):
        return None
    if form.isupper() and folded in english["acronyms"]["words"].split():
        is_inside = place.previous[-1:].isalnum() and place.following[:1].isalnum()
        if is_inside or place.before[-1] in ("the", "a", "an") or place.following.istitle():
            return None
    return _in_sentence_case(place, full)


def _is_name(place: Place) -> bool:
    return place.form.istitle() and place.previous.istitle() and not place.opens_sentence


def _is_acronym_of_name(place: Place) -> bool:
    """`LoL`, `at BRB`, `BRB Corp.`; but not `OMG John`."""
    form, following, lists = place.form, place.following, data_file("english")["acronyms"]
    if not form.isupper():
        return form != form.capitalize()
    if following.istitle() and _caseless(following) in lists["before"].split():
        return True
    return place.previous in lists["after"].split()


def _in_sentence_case(place: Place, full: str) -> str:
    """The capitals of an acronym are no shouting, so they count only at a sentence's start."""
    if place.form.isupper() and len(place.previous) > 1 and place.previous.isupper():
        return full.upper()
    return _capitalized(full) if place.form[0].isupper() and place.opens_sentence else full


def _capitalized(words: str) -> str:
    return words[0].upper() + words[1:]
