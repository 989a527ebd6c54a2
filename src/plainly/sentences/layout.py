"""Lets the splitter see a text's prose without its markup, and puts its findings back.

Markup and link targets are left out. A run of code becomes one token, and so do the two fragments
of a hyphenated word.
"""

from typing import NamedTuple

from plainly.engine.arrays import I32, U8
from plainly.engine.kernel import kernel
from plainly.engine.unicode import DIGIT, MARK, SPACE, fold_word
from plainly.engine.word_table import ABSENT, find_word
from plainly.sentences import model
from plainly.sentences.gaps import TokenView, spacing
from plainly.tokens import kinds
from plainly.tokens.ascii import HASH, LESS, PIPE, SLASH, byte_set
from plainly.tokens.conventions import Conventions
from plainly.tokens.cues import BLOCK_ELEMENT
from plainly.tokens.scan import is_line_edge, run_end

_BEFORE_CONTENT = byte_set(b">*_~`[|]")
_FENCES = byte_set(b"`~")


class Prose(NamedTuple):
    """What is kept of each token that the splitter sees."""

    origins: I32  # the token that a sentence starts with if it starts here: perhaps markup
    parted: U8  # whether the layout alone starts a sentence here
    firsts: I32


@kernel
def has_layout(token_kinds: U8, count: int) -> bool:
    found = False
    for token in range(count):
        kind = token_kinds[token]
        found |= (kind == kinds.MARKUP) | (kind == kinds.CODE) | (kind == kinds.FRAGMENT)
    return found


@kernel
def _parts_blocks(conventions: Conventions, view: TokenView, token: int) -> bool:
    """Whether markup stands between two blocks: `</p>`, `<br>`, a table's bar, a heading's sign."""
    data, start = view.data, view.starts[token]
    if data[start] != LESS:
        return bool(data[start] == PIPE or data[start] == HASH)
    name = start + 1 + (data[start + 1] == SLASH)
    length = fold_word(view.lower_shift, data, name, run_end(view.classes, name), view.folded)
    word = find_word(conventions.words, view.folded, 0, length)
    return word != ABSENT and conventions.cues[word] & BLOCK_ELEMENT != 0


@kernel
def _opens(view: TokenView, token: int) -> bool:
    """Whether markup belongs to what follows it."""
    data, start = view.data, view.starts[token]
    if data[start] == LESS:
        return bool(data[start + 1] != SLASH)
    if view.classes[start] <= DIGIT:  # the middle of a footnote
        return False
    closes_fence = _FENCES[data[start]] and token > 0 and view.kinds[token - 1] == kinds.CODE
    return bool(view.classes[start - 1] >= SPACE and not closes_fence)


@kernel
def _is_target(view: TokenView, token: int, first: int) -> bool:
    """Whether a token is an address inside a tag, or what a link points to."""
    if token == first or view.kinds[token - 1] != kinds.MARKUP:
        return False
    start, kind = view.starts[token], view.kinds[token]
    is_inside = view.ends[token - 1] == start and not _BEFORE_CONTENT[view.data[start - 1]]
    return bool(is_inside and (kind == kinds.PATH or kinds.kind_is(kind, kinds.PERSONAL)))


@kernel
def _continues(view: TokenView, token: int, stop: int, kind_before: int) -> bool:
    """Whether a token is more of the code or of the hyphenated word before it."""
    kind = view.kinds[token]
    if kind == kinds.FRAGMENT:
        return bool(view.kinds[token - 1] == kind and view.classes[view.ends[token - 1] - 1] > MARK)
    if kind_before != kinds.CODE or view.kinds[token - 1] == kinds.MARKUP:
        return False
    is_amid = token + 1 < stop and kinds.kind_is(view.kinds[token + 1], kinds.VERBATIM)
    return bool(kind == kinds.CODE or (is_amid and kinds.kind_is(kind, kinds.PERSONAL)))


@kernel
def find_prose(
    conventions: Conventions, view: TokenView, firsts: I32, out: TokenView, prose: Prose
) -> None:
    """Fill the tokens of `out`, and `prose`, from those of `view`."""
    data, made = view.data, 0
    for text in range(len(firsts) - 1):
        first, stop = firsts[text] + 0, firsts[text + 1] + 0
        prose.firsts[text] = made
        opener, parted, in_heading, kind_before = first, False, False, kinds.WORD
        for token in range(first, stop):
            start, kind = view.starts[token], view.kinds[token] + 0
            if kind == kinds.MARKUP:
                parted |= _parts_blocks(conventions, view, token)
                opener = token if opener < 0 and _opens(view, token) else opener
                continue
            if kind != kinds.WORD and token > first:
                if _is_target(view, token, first):
                    continue
                if _continues(view, token, stop, kind_before):
                    out.ends[made - 1] = view.ends[token]
                    continue
            if (in_heading or kinds.CODE in (kind, kind_before)) and made > prose.firsts[text]:
                is_new_line = spacing(data, out.ends[made - 1], start) >= model.NEW_LINE
                was_block = kind_before == kinds.CODE and _fills_lines(out, made - 1)
                parted |= is_new_line and (in_heading or was_block)
                in_heading &= not is_new_line
            in_heading |= opener >= 0 and opener < token and data[view.starts[opener]] == HASH
            out.starts[made], out.ends[made] = start, view.ends[token]
            out.kinds[made] = kinds.WORD if kind == kinds.FRAGMENT else kind
            prose.origins[made], prose.parted[made] = token if opener < 0 else opener, parted
            made, opener, parted, kind_before = made + 1, -1, False, kind
    prose.firsts[len(firsts) - 1] = made


@kernel
def _fills_lines(view: TokenView, token: int) -> bool:
    start = view.starts[token] + 0
    while view.classes[start - 1] == SPACE and not is_line_edge(view.data, start - 1):
        start -= 1
    return is_line_edge(view.data, start - 1)


@kernel
def restore_starts(prose: Prose, found: U8, firsts: I32, is_start: U8) -> None:
    """Fill `is_start` for all tokens, from what was `found` for those of the prose."""
    for token in range(len(is_start)):
        is_start[token] = 0
    for token in range(prose.firsts[len(firsts) - 1]):
        is_start[prose.origins[token]] = found[token] | prose.parted[token]
    for text in range(len(firsts)):
        is_start[firsts[text]] = 1
