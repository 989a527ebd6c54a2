"""CoNLL-U, the format of Universal Dependencies, for what `analyze` finds."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

from plainly.files.table import Outline, Rows, Table, Writer
from plainly.files.values import Column, as_list, text_of

#: Fields of a token that have a column of their own, or that other lines imply.
_PLACED = ("text", "start", "end", "lemma", "norm")
_SPACES = re.compile(r"\s+")
_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", " ": r"\s", "\t": r"\t", "\n": r"\n"})


class ConlluWriter(Writer):
    """Each text is a sentence, whose id is its row. A text without tokens has none."""

    def __init__(self, stream: BinaryIO, outline: Outline) -> None:
        super().__init__(stream, outline)
        self._row = 0

    def write(self, table: Table, rows: Rows, added: Mapping[str, Column]) -> None:
        columns = [added[self.outline.prefix + name] for name in ("lang", "normalized", "tokens")]
        lines = []
        for text, lang, normalized, tokens in zip(
            *map(as_list, [rows.texts, *columns]), strict=True
        ):
            self._row += 1
            if tokens:
                lines += [
                    f"# sent_id = {self._row}",
                    f"# text = {_one_line(text)}",
                    f"# lang = {lang}",
                    f"# normalized = {_one_line(normalized)}",
                    *_token_lines(tokens),
                    "",
                ]
        self.stream.write("\n".join([*lines, ""]).encode())


def _token_lines(tokens: list[dict[str, Any]]) -> Iterator[str]:
    for number, token in enumerate(tokens, 1):
        misc = {
            name.title().replace("_", ""): "+".join(value) if isinstance(value, list) else value
            for name, value in token.items()
            if name not in _PLACED and value
        }
        if token["norm"] != token["text"]:
            misc["Norm"] = token["norm"] or "_"
        if number < len(tokens) and tokens[number]["start"] == token["end"]:
            misc["SpaceAfter"] = "No"
        misc["TokenRange"] = f"{token['start']}:{token['end']}"
        facts = "|".join(f"{name}={str(misc[name]).translate(_ESCAPES)}" for name in sorted(misc))
        form, lemma = _one_line(token["text"]), _one_line(token.get("lemma") or "")
        yield f"{number}\t{form or '_'}\t{lemma or '_'}\t_\t_\t_\t_\t_\t_\t{facts}"


def _one_line(text: str) -> str:
    return _SPACES.sub(" ", text_of(text) or "").strip()
