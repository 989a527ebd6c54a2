"""Steps that take out what belongs to a text's layout: markup, and hyphens at the ends of lines."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from plainly.engine.arrays import I32, I64, Flags
from plainly.engine.lexemes import EMPTY, LINE_BREAK, SPACE, Attribute, NewWords
from plainly.engine.masks import holds_any
from plainly.engine.unicode import UNSPACED, unicode_tables
from plainly.forms.dictionary import dictionary_of
from plainly.forms.stop_words import conjunctions, stop_words
from plainly.stages.chunk import Chunk
from plainly.stages.planner import fill
from plainly.steps.step import Step
from plainly.steps.token_edits import drop_tokens, join_tokens
from plainly.tokens.cues import BLOCK_ELEMENT, read_cues
from plainly.tokens.kinds import FRAGMENT, KIND_TRAITS, LEXICAL, MARKUP, PATH, PERSONAL, WORD
from plainly.tokens.row_edits import merge_rows
from plainly.traits import has_trait

_TAG_NAME = re.compile(r"</?(\w+)")
_CONTROL_TAG = re.compile(r"<(?:a|button|input|label|select|textarea)\b", re.IGNORECASE)
#: Markup that goes on after the next token: `](`, or the start of an HTML or BBCode tag.
_OPENS_TARGET = re.compile(r"\]\(|<.*[^>]|\[\w+[= ][^\]]*", re.DOTALL)
_SCRIPT_TAG = re.compile(r"<(/?)(?:script|style)\b", re.IGNORECASE)


@dataclass(frozen=True)
class StripMarkup(Step):
    """`<b>big</b> [news](http://a.com)` → `big news`. Code stays, without its fences."""

    name = "strip_markup"

    def apply(self, chunk: Chunk) -> None:
        table = chunk.table
        if not holds_any(is_markup := table.kinds == MARKUP):
            return
        dropped = is_markup | _are_link_targets(chunk, is_markup)
        kept = (~dropped).nonzero()[0]
        gaps = _gaps_of_tags(chunk, is_markup)
        # Markup takes no room, so what touched it on both sides touches now.
        is_apart = np.append(gaps != EMPTY, True)
        is_apart[table.firsts] = True
        is_glued = np.diff(is_apart.cumsum()[kept], prepend=0) == 0
        follows_markup = np.diff(kept, prepend=-1) > 1

        _pass_on_blank_lines(chunk, gaps, dropped, kept)
        chunk.edit(table._replace(gaps=gaps))
        drop_tokens(chunk, self.name, dropped)
        chunk.edit(table := chunk.table._replace(gaps=chunk.table.gaps * ~is_glued))
        is_lexical = KIND_TRAITS[table.kinds] & LEXICAL > 0
        joins = is_glued & follows_markup & is_lexical & np.roll(is_lexical, 1)
        rows = joins.nonzero()[0]
        for side in (rows - 1, rows):
            joins[rows] &= ~chunk.store.values(_IS_UNSPACED, table.forms[side])
        join_tokens(chunk, self.name, joins, "", WORD)


def _gaps_of_tags(chunk: Chunk, is_markup: Flags) -> I32:
    """The table's gaps, with a line break before a block, and a space between links in a row."""
    table = chunk.table
    implied = chunk.store.values(_IMPLIED_GAP, table.forms * is_markup)
    ends_element = chunk.store.values(_IS_END_TAG, table.forms * is_markup)
    implied = np.where((implied == SPACE) & ~np.roll(ends_element, 1), np.int32(EMPTY), implied)
    return np.where(table.gaps == EMPTY, implied, table.gaps)


def _pass_on_blank_lines(chunk: Chunk, gaps: I32, dropped: Flags, kept: I64) -> None:
    """A blank line before markup goes to the next token, so that paragraphs stay apart."""
    blanks = chunk.store.values(_HAS_BLANK_LINE, gaps * dropped).nonzero()[0]
    blanks = blanks[blanks < kept.max(initial=0)]
    heirs = kept[kept.searchsorted(blanks)]
    is_plain = np.isin(gaps[heirs], (EMPTY, SPACE, LINE_BREAK))
    gaps[heirs[is_plain]] = gaps[blanks[is_plain]]


def _are_link_targets(chunk: Chunk, is_markup: Flags) -> Flags:
    """The addresses in a tag, a script or a link's target, which are tokens for masks to find."""
    table = chunk.table
    is_address = (KIND_TRAITS[table.kinds] & PERSONAL > 0) | (table.kinds == PATH)
    inside, is_open, in_script, previous = np.zeros_like(is_markup), False, False, -1
    rows = is_markup.nonzero()[0]
    texts = table.firsts.searchsorted(rows, "right")
    follows = np.diff(texts, prepend=-1) == 0
    pieces = chunk.store.spellings(table.forms[rows]).to_list()
    for row, piece, same_text in zip(rows.tolist(), pieces, follows.tolist(), strict=True):
        is_open, in_script = is_open and same_text, in_script and same_text
        if is_open or in_script:
            inside[previous + 1 : row] = True
        if tag := _SCRIPT_TAG.match(piece):
            in_script = not tag[1]
        is_open = piece[-1] not in ">])" if is_open else bool(_OPENS_TARGET.fullmatch(piece))
        previous = row
    targets: Flags = inside & is_address
    return targets


@cache
def _block_elements() -> frozenset[str]:
    return frozenset(word for word, lists in read_cues().items() if lists & BLOCK_ELEMENT)


def _is_block_tag(tag: str) -> bool:
    name = _TAG_NAME.match(tag)
    return name is not None and name[1].lower() in _block_elements()


def _implied_gaps(tags: NewWords) -> I32:
    gaps = [
        LINE_BREAK if _is_block_tag(tag) else SPACE if _CONTROL_TAG.match(tag) else EMPTY
        for tag in tags.spellings.to_list()
    ]
    return np.array(gaps, np.int32)


def _are_end_tags(tags: NewWords) -> Flags:
    return np.array([tag.startswith("</") for tag in tags.spellings.to_list()])


def _are_unspaced(words: NewWords) -> Flags:
    """In a script without spaces, touching words are no sign of one word."""
    classes = unicode_tables().classes
    return np.array(
        [classes[ord(word[:1] or " ")] == UNSPACED for word in words.spellings.to_list()]
    )


def _have_blank_lines(gaps: NewWords) -> Flags:
    return np.array([gap.count("\n") > 1 for gap in gaps.spellings.to_list()])


_IMPLIED_GAP, _IS_END_TAG = Attribute(_implied_gaps), Attribute(_are_end_tags)
_IS_UNSPACED, _HAS_BLANK_LINE = Attribute(_are_unspaced), Attribute(_have_blank_lines)


@dataclass(frozen=True)
class Dehyphenate(Step):
    """`govern-⏎ment` → `government`. A compound keeps its hyphen: `well-⏎known` → `well-known`."""

    name = "dehyphenate"

    def apply(self, chunk: Chunk) -> None:
        table = chunk.table
        if not holds_any(is_fragment := table.kinds == FRAGMENT):
            return
        words, joined = fill(chunk, "words").words, dict[int, str]()
        joins, lead = np.zeros(len(is_fragment), bool), 0
        for row in np.setdiff1d(is_fragment.nonzero()[0], table.firsts).tolist():
            lead = lead if joins[row - 1] else row - 1
            first = joined.get(lead) or words.form(lead)
            is_open = is_fragment[row - 1] and not first[-1].isalnum()
            if is_open and (word := _rejoined(first, words.form(row), words.language(row))):
                joins[row], joined[lead] = True, word
        forms, kinds = table.forms.copy(), table.kinds.copy()
        forms[list(joined)], kinds[list(joined)] = chunk.store.add_strings([*joined.values()]), WORD
        chunk.blame(self.name, is_fragment)
        chunk.edit(merge_rows(table._replace(forms=forms, kinds=kinds), joins))


def _rejoined(first: str, second: str, language: str) -> str | None:
    """`first` ends in its hyphen. That stays between two words that are not one.

    None for a suspended hyphen, as in `pre- or post-war`.
    """
    head, dictionary = first[:-1], dictionary_of(language)

    def is_word(form: str) -> bool:
        listed = dictionary.entries if dictionary else {}
        return form.lower() in listed or form.capitalize() in listed

    if first[-1] != "\u00ad" and not is_word(head + second):
        if second in conjunctions(language):
            return None
        if second in stop_words(language) and len(head) > 2 and is_word(head):
            return first + second
    are_words = min(len(head), len(second)) > 2 and is_word(head) and is_word(second)
    is_solid = has_trait(language, "compounds") or is_word(head + second)
    is_compound = are_words and (is_word(first + second) or not is_solid)
    keeps = first[-1] != "\u00ad" and (is_compound or (second[0].isupper() and not head.isupper()))
    return (first if keeps else head) + second
