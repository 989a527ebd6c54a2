"""Steps that users write: patterns and functions."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import regex

from plainly.engine.alignment import Changes
from plainly.engine.text_buffer import text_starts
from plainly.engine.texts import Texts
from plainly.stages.chunk import Chunk
from plainly.steps.references import Template
from plainly.steps.step import Names, Step, TextStep, of_kinds, unmasked
from plainly.steps.text_edits import as_changes, changes_in, differences, sparing_links
from plainly.steps.token_edits import replace_forms


@dataclass(frozen=True)
class Substitute(TextStep):
    r"""Replace each match of a pattern. `\1` and `\g<name>` in `replacement` stand for groups.

    With `posix`, the longest of the leftmost matches wins. `timeout` is in seconds for each text.
    A match that cuts into a link is passed over, unless `in_links` is set.
    """

    name = "substitute"
    pattern: str
    replacement: str
    _: KW_ONLY
    posix: bool = False
    ignore_case: bool = False
    in_links: bool = False
    timeout: float = 1.0

    def check(self) -> None:
        if not 0 < self.timeout <= 1e6:
            raise self.error(
                f"timeout must be above 0 and at most a million seconds, not {self.timeout}"
            )
        try:
            compiled = self._compiled()
        except (regex.error, RecursionError, OverflowError, ValueError) as error:
            raise self.error(f"the pattern {self.pattern!r:.60} is not valid: {error}") from error
        # A pattern with the same groups that always matches shows a wrong reference at once.
        names = {number: f"?P<{name}>" for name, number in compiled.groupindex.items()}
        groups = "".join(f"({names.get(number + 1, '')})" for number in range(compiled.groups))
        try:
            regex.match(groups, "").expand(self.replacement)
        except (regex.error, IndexError) as error:
            cause = f"the replacement {self.replacement!r:.60} is not valid: {error}"
            raise self.error(cause) from error

    def changes(self, texts: Texts) -> Changes:
        compiled, template = self._compiled(), Template(self.replacement)
        places, written = text_starts(texts)[:-1], texts.to_list()
        matches = [list(self._matches(compiled, text)) for text in written]
        whole = as_changes(
            places, written, ([(m.start(), m.end(), new) for m, new in own] for own in matches)
        )
        changes = allowed = whole if self.in_links else sparing_links(texts, whole)
        if template.groups:
            found = ([c for match in own for c in template.changes(*match)] for own in matches)
            changes = as_changes(places, written, found)
            owners = np.searchsorted(whole.starts, changes.starts, "right") - 1
            changes = changes.only(np.isin(whole.starts[owners], allowed.starts))
        return changes

    def _compiled(self) -> Any:
        flags = regex.POSIX * self.posix | regex.IGNORECASE * self.ignore_case
        return regex.compile(self.pattern, flags)

    def _matches(self, compiled: Any, text: str) -> Iterator[tuple[Any, str]]:
        """Each match that changes, and its replacement."""
        try:
            matches = list(compiled.finditer(text, timeout=self.timeout))
        except TimeoutError as error:
            raise self.error(
                f"the pattern {self.pattern!r:.60} took over {self.timeout:g} s on the text"
                f" {text!r:.40}: simplify it, or raise its timeout"
            ) from error
        at = 0
        for match in sorted(matches, key=lambda match: match.span()):  # (?r) goes backwards
            if match.start() >= at:
                at = match.end()
                if (new := match.expand(self.replacement)) != match[0]:
                    yield match, new


@dataclass(frozen=True)
class OwnFunction(Step):
    function: Callable[[str], str]

    def check(self) -> None:
        if not callable(self.function):
            raise self.error(f"function must be a function, not {self.function!r:.40}")

    def _call(self, text: str) -> str:
        if not isinstance(result := self.function(text), str):
            raise self.error(f"the function gave {result!r:.40} for {text!r:.40}, and not a text")
        return result


@dataclass(frozen=True)
class MapText(OwnFunction, TextStep):
    """Your function from a text to a text. Offsets are found by aligning the two."""

    name = "map_text"

    def changes(self, texts: Texts) -> Changes:
        rows = np.flatnonzero(np.diff(texts.offsets))
        return changes_in(texts, rows, lambda text: differences(text, self._call(text)))


@dataclass(frozen=True)
class MapTokens(OwnFunction):
    """Your function from a token to its new form; an empty one drops the token."""

    name = "map_tokens"
    kinds: Names = ("word",)

    def apply(self, chunk: Chunk) -> None:
        store, forms = chunk.store, chunk.table.forms.copy()
        chosen = unmasked(chunk, of_kinds(chunk, self.kinds))
        distinct, places = np.unique(forms[chosen], return_inverse=True)
        new = [self._call(form).strip() for form in store.spellings(distinct).to_list()]
        forms[chosen] = store.add_strings(new)[places]
        replace_forms(chunk, self.name, forms)
