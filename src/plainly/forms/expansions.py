"""Spells out English contractions, abbreviations and slang, and whatever a user adds."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainly.engine.arrays import I32, U8, Flags, I32Matrix
from plainly.engine.kernel import kernel
from plainly.engine.lexemes import Attribute, NewWords
from plainly.engine.masks import holds_any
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
from plainly.forms.groups import by_language, plain_apostrophes
from plainly.forms.inner_words import neighbours, unsettled
from plainly.forms.stop_words import stop_words
from plainly.forms.traits import data_file
from plainly.forms.words import Words
from plainly.tokens.kinds import DATE
from plainly.traits import lingua_franca

#: What a form is to the expander. A sure contraction is one in any language; an open form depends
#: on its context; a dotted one needs a dot; a clitic may be parted from its word, as in `doesn 't`.
_SETTLED, _CONTRACTION, _SURE_CONTRACTION = range(1, 4)
_OPEN, _DOTTED, _CLITIC, _DATE, _DOT, _JOINER = range(4, 10)
# The columns of a list of short forms. The row is that of `_Roles`.
_TOKEN, _TEXT, _ROW, _ROLE, _SHORT_FORM_FIELDS = range(5)
_CLITICS = ("t", "ll", "re", "ve", "m")
_ALSO_NOUNS = ("cant", "wont")


class _Roles(NamedTuple):
    roles: U8
    sorts: U8  # of a contraction, by `sort_of`
    alone: NDArray[np.object_]  # the full form or None: in other languages, and in English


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
        self._may_start = Attribute(partial(_find_starts, self._starts))

    def expansions(
        self, words: Words, touches: U8, are_english: Callable[[U8], Flags]
    ) -> dict[int, str]:
        """The full forms, by token. `touches` tells if a token follows another with no space.

        Where several tokens make one short form, those after the first get an empty string.
        `are_english` is asked only about the texts in its mask, whose short forms depend on it.
        """
        found = _built_in(words, touches, are_english) | self._users(words, touches)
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

    def _users(self, words: Words, touches: U8) -> dict[int, str]:
        found: dict[int, str] = {}
        if not self._added:
            return found
        for start in words.store.values(self._may_start, words.forms).nonzero()[0].tolist():
            short, stop, match = "", start, None
            while start not in found and (stop == start or (stop < len(touches) and touches[stop])):
                short, stop = short + words.form(stop).replace("’", "'"), stop + 1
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


def _find_starts(starts: set[str], words: NewWords) -> Flags:
    return np.array([form in starts for group in by_language(words) for form in group.folded])


def _caseless(word: str) -> str:
    return word.lower().replace("’", "'").removesuffix(".")


def _built_in(words: Words, touches: U8, are_english: Callable[[U8], Flags]) -> dict[int, str]:
    rows, listed = words.store.look_up(_ROLES, words.listed)
    short_forms = np.empty((len(rows), _SHORT_FORM_FIELDS), np.int32)
    wanted = np.zeros(len(words.firsts) - 1, np.uint8)
    count = _list_short_forms(
        listed.roles, rows, words.kinds, touches, words.firsts, short_forms, wanted
    )
    if not count:
        return {}
    english = are_english(wanted).tolist() if holds_any(wanted) else [False] * len(wanted)
    opened = set(unsettled(words, listed.sorts.take(rows)).tolist())
    found: dict[int, str | None] = {}
    in_context: dict[int, tuple[int, bool]] = {}
    for token, text, row, role in zip(*short_forms[:count].T.tolist(), strict=True):
        if english[text] or role in (_CONTRACTION, _SURE_CONTRACTION):
            if role >= _OPEN or token in opened:
                in_context[token] = role, english[text]
            else:
                found[token] = listed.alone.item(row, int(english[text]))
    if in_context:
        tokens = np.fromiter(in_context, np.int64, len(in_context))
        forms = words.store.spellings(words.around(words.or_forms(words.ids), tokens, -2, 3))
        written, around = forms.to_list(), neighbours(words, tokens)
        for at, (token, (role, is_english)) in enumerate(in_context.items()):
            window = written[5 * at : 5 * at + 5]
            for shift, full in _in_context(role, window, *around[at], is_english).items():
                found[token + shift] = full
    return {token: full for token, full in found.items() if full is not None}


@kernel
def _list_short_forms(
    roles: U8, rows: I32, kinds: U8, touches: U8, firsts: I32, out: I32Matrix, wanted: U8
) -> int:
    """List and count those that their neighbours allow. Mark the texts whose language matters."""
    count = 0
    for text in range(len(wanted)):
        for token in range(firsts[text], firsts[text + 1]):
            role = _DATE if kinds[token] == DATE else roles[rows[token]] + 0
            if role == 0 or role >= _DOT:
                continue
            after = roles[rows[token + 1]] if token + 1 < len(rows) and touches[token + 1] else 0
            before = roles[rows[token - 1]] if touches[token] else 0
            is_joined = before == _JOINER or after == _JOINER  # part of a name, path or compound
            may_be_joined = role in (_CONTRACTION, _SURE_CONTRACTION, _DATE)
            if (is_joined and not may_be_joined) or (role == _DOTTED and after != _DOT):
                continue
            out[count, _TOKEN], out[count, _TEXT], out[count, _ROW] = token, text, rows[token]
            out[count, _ROLE] = _DOTTED if role == _OPEN and after == _DOT else role
            wanted[text] |= role != _SURE_CONTRACTION
            count += 1
    return count


def _in_context(
    role: int, window: list[str], before: list[str], after: list[str], is_english: bool
) -> dict[int, str | None]:
    """The full forms, by their distance from the middle of five written tokens."""
    _, previous, form, following, later = window
    if role == _DATE:
        return {0: date} if (date := with_full_month(form)) != form else {}
    if role == _CLITIC:
        return _rejoined(window[:3], after)
    place = Place(form, plain_apostrophes(form.lower()), before, after, previous, following)
    if (full := _full(place, is_english)) or role != _DOTTED:
        return {0: full}
    dotted = Place(f"{form}.", f"{place.folded}.", before, [*after[1:], ""], previous, later)
    return {0: full, 1: ""} if (full := abbreviation(dotted)) else {}


def _rejoined(tokens: list[str], after: list[str]) -> dict[int, str | None]:
    """The expansion of a contraction that came as two or three tokens, the last of these."""
    tokens = tokens if plain_apostrophes(tokens[1]) == "'" else tokens[1:]
    form = plain_apostrophes("".join(tokens))
    place = Place(form, form.lower(), ["", ""], after, "", "")
    full = _contraction(place, is_english=False) if form.count("'") == 1 else None
    first = 1 - len(tokens)
    return {at: full if at == first else "" for at in range(first, 1)} if full else {}


def _full(place: Place, is_english: bool) -> str | None:
    if "'" in place.folded:
        return _contraction(place, is_english)
    return _informal(place) or abbreviation(place)


def _classify(words: NewWords) -> _Roles:
    (group,), listed = by_language(words), _listed()
    roles, sorts = np.zeros(len(words.ids), np.uint8), np.zeros(len(words.ids), np.uint8)
    alone = np.empty((len(roles), 2), object)  # all None
    found = {row: _CONTRACTION for row in group.marked if "'" in group.folded[row][:-1]}
    for row, role in (found | {r: listed[group.folded[r]] for r in group.rows_in(listed)}).items():
        written, folded = group.written[row], group.folded[row]
        may_be_name = role == _SETTLED and not written.islower()
        roles[row] = _OPEN if may_be_name else role
        if role < _OPEN and not may_be_name:
            place = Place(written, folded, [""] * 2, [""] * 5, "", "")
            alone[row, 0] = anywhere = _full(place, False)
            is_sure = role == _CONTRACTION and anywhere
            alone[row, 1] = anywhere if is_sure else _full(place, True)
            roles[row], sorts[row] = _SURE_CONTRACTION if is_sure else role, sort_of(folded)
    return _Roles(roles, sorts, alone)


_ROLES = Attribute(_classify)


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
        | dict.fromkeys([*_CLITICS, *(f"'{clitic}" for clitic in _CLITICS), "n't"], _CLITIC)
        | {".": _DOT}
    )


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
        next_word = place.after[0].partition("'")[0]
        is_subject = place.following.islower() and next_word not in stop_words(lingua_franca())
        is_named = place.before[-1] in ("the", "a", "an") or place.following.istitle()
        if is_inside or is_subject or is_named:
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
