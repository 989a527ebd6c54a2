"""CoNLL-U, the format of Universal Dependencies, for what `analyze` finds."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, BinaryIO

from plainly.files.table import OutputSpec, RowBatch, Table, Writer
from plainly.files.values import Column, as_list

Record = dict[str, Any]

#: Fields of a token that are not simply passed on to the last column.
_PLACED = ("text", "start", "end", "lemma", "norm")
_ISO_CODE = re.compile(r"(?!und|unk|mix)([a-z]{2,3})(?:-[A-Z]\w+)*")
_SPACES = re.compile(r"\s+")
_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", " ": r"\s", "\t": r"\t", "\n": r"\n"})


class ConlluWriter(Writer):
    """Each text with tokens is a document, whose id is its row."""

    def __init__(self, stream: BinaryIO, spec: OutputSpec) -> None:
        super().__init__(stream, spec)
        self._row = 0

    def write(self, table: Table, rows: RowBatch, added: Mapping[str, Column]) -> None:
        names = ("lang", "sentences", "tokens")
        columns = (as_list(added[self.spec.options.prefix + name]) for name in names)
        for lang, sentences, tokens in zip(*columns, strict=True):
            self._row += 1
            if tokens:
                lines = _document(self._row, lang, sentences, tokens)
                self.stream.write("\n".join([*lines, ""]).encode())


def _document(row: int, lang: str, sentences: list[Record], tokens: list[Record]) -> Iterator[str]:
    yield f"# newdoc id = {row}"
    starts = [token["start"] for token in tokens]
    firsts = [bisect_left(starts, sentence["start"]) for sentence in sentences]
    for at, (first, stop) in enumerate(pairwise([*firsts, len(tokens)])):
        yield f"# sent_id = {row}-{at + 1}"
        yield f"# text = {_one_line(sentences[at]['text'])}"
        yield f"# lang = {lang}"
        for number, index in enumerate(range(first, stop), 1):
            token = tokens[index]
            form, lemma = (_one_line(token[name]) or "_" for name in ("text", "lemma"))
            misc = _misc(token, is_joined=starts[index + 1 : index + 2] == [token["end"]])
            yield f"{number}\t{form}\t{lemma}\t_\t_\t_\t_\t_\t_\t{misc}"
        yield ""


def _misc(token: Record, is_joined: bool) -> str:
    facts = {
        name.title().replace("_", ""): "+".join(value) if isinstance(value, list) else value
        for name, value in token.items()
        if name not in _PLACED and value
    }
    if label := facts.pop("Lang", None):  # UD reserves `Lang` for ISO 639 codes
        if code := _ISO_CODE.fullmatch(label):
            facts["Lang"] = code[1]
        if label != facts.get("Lang"):
            facts["LangLabel"] = label
    facts["TokenRange"] = f"{token['start']}:{token['end']}"
    if token["norm"] != token["text"]:
        facts["Norm"] = token["norm"] or "_"
    if is_joined:
        facts["SpaceAfter"] = "No"
    return "|".join(
        f"{name}={'Yes' if value is True else str(value).translate(_ESCAPES)}"
        for name, value in sorted(facts.items())
    )


def _one_line(text: str) -> str:
    return _SPACES.sub(" ", text).strip()
