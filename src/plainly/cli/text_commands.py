"""The commands that run a method of `Pipeline` over texts. They differ only in this table."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument

from plainly.cli.options import (
    Lang,
    Languages,
    Overwrite,
    Processing,
    Quiet,
    Reading,
    Threads,
    listed,
    option,
)
from plainly.cli.reporting import notes, progress_bar
from plainly.errors import InputError
from plainly.files.formats import Format
from plainly.files.options import Caution, WriteOptions


# Each of these groups holds the arguments of a method.
@dataclass(frozen=True)
class _InLanguage:
    lang: Lang = None
    lang_column: Annotated[
        str | None, option(metavar="NAME", help="A column with each text's language, or nothing.")
    ] = None
    languages: Languages = None


@dataclass(frozen=True)
class _NormalizeOptions(_InLanguage):
    explain: Annotated[bool, option("--explain", help="Show each edit with its reason.")] = False


@dataclass(frozen=True)
class _Detecting:
    languages: Languages = None
    min_confidence: Annotated[
        float, option(metavar="P", help="Below this confidence, the answer is und.")
    ] = 0.0


class _Unit(StrEnum):
    WORD = "word"
    CHARACTER = "character"


@dataclass(frozen=True)
class _Tokenizing(_InLanguage):
    by: Annotated[_Unit, option(metavar="UNIT", help="word, or character.")] = _Unit.WORD


@dataclass(frozen=True)
class _Analyzing(_InLanguage):
    fields: Annotated[
        list[str] | None, option(metavar="NAMES", help="Only these, as in lang,normalized.")
    ] = None


@dataclass(frozen=True)
class _Suggesting:
    lang: Annotated[str, option(metavar="CODE", help="The language; en by default.")] = "en"
    limit: Annotated[int, option(metavar="N", min=1, help="At most this many; 10.")] = 10


class TextCommand(NamedTuple):
    method: str
    #: The column that it adds to a table; None if it adds those of `to_arrow()`.
    column: str | None
    summary: str
    example: str
    output: str
    arguments: type = _InLanguage
    #: Options that the command cannot go without, as its examples show them.
    needs: str = ""

    @property
    def name(self) -> str:
        return self.method.removeprefix("split_")


_TABLE = [
    TextCommand(
        "normalize",
        "normalized",
        "Repair non-standard words.",
        "c u tmrw",
        "clean.csv",
        _NormalizeOptions,
    ),
    TextCommand(
        "detect", "lang", "Name the language of each text.", "wo bist du?", "langs.csv", _Detecting
    ),
    TextCommand(
        "tokenize",
        "tokens",
        "Cut texts into tokens.",
        "so good #lunch",
        "tokens.jsonl",
        _Tokenizing,
    ),
    TextCommand(
        "split_sentences",
        "sentences",
        "Cut texts into sentences; in plain text, a tab stands between them.",
        "Hi Dr. Rao. Come in.",
        "sentences.jsonl",
    ),
    TextCommand("correct", "corrected", "Repair spelling errors only.", "a probelm", "right.csv"),
    TextCommand(
        "suggest",
        "suggestions",
        "List what a word may stand for; in plain text, with tabs between.",
        "recieve",
        "words.jsonl",
        _Suggesting,
    ),
    TextCommand(
        "tag", "token_langs", "Name the language of each token.", "kal meeting hai", "tagged.jsonl"
    ),
    TextCommand("expand", "expanded", "Spell out short forms.", "imho it's late", "full.csv"),
    TextCommand(
        "transliterate",
        "native",
        "Write romanized words in their own script.",
        "kya ho gaya",
        "native.csv",
    ),
    TextCommand(
        "analyze",
        None,
        "Give each text's language, standard form, tokens and edits.",
        "c u tmrw",
        "posts.parquet",
        _Analyzing,
    ),
    TextCommand(
        "run",
        "output",
        "Run the steps of a pipeline file or a preset.",
        "luv it &lt;3",
        "clean.csv",
        needs=" --preset search",
    ),
]

_UNQUOTED_FIELDS = ("lang", "confidence", "normalized")
_HELP = """{summary}

The texts are the arguments, the lines of standard input, or a column of files. A table comes out
with all that it had, and {added}. Files go by their endings: .txt .csv .tsv .jsonl .json .parquet
.xlsx, also with .gz, .xz, .bz2 or .zst.

\b
Examples:
  plainly {name}{needs} "{example}"
  cat posts.txt | plainly {name}{needs}
  plainly {name}{needs} -i posts.csv --column text -o {output}
  plainly {name}{needs} -i 2024/*.jsonl.gz --column post.text -o done/
"""


def _command(spec: TextCommand) -> Callable[..., None]:
    def command(
        texts: Annotated[
            list[str] | None, Argument(help="Texts; with -i, more files.", metavar="TEXT")
        ] = None,
        inputs: Annotated[
            list[str] | None,
            option("-i", "--input", metavar="FILE", help="A file to read; - is standard input."),
        ] = None,
        output: Annotated[
            str | None,
            option("-o", "--output", metavar="FILE", help="A file, or a folder for a file each."),
        ] = None,
        *,
        arguments: Any,
        processing: Processing,
        threads: Threads = None,
        reading: Reading,
        write_as: Annotated[
            Format | None,
            option("--to", metavar="ENDING", help="The output's format; analyze has conllu too."),
        ] = None,
        prefix: Annotated[
            str, option(metavar="TEXT", help="Put this before the name of each new column.")
        ] = "",
        drop_text: Annotated[
            bool, option("--drop-text", help="Leave out the column of the original texts.")
        ] = False,
        drop: Annotated[
            list[str] | None, option(metavar="NAME", help="Leave out this column; may be repeated.")
        ] = None,
        formula_guard: Annotated[
            bool, option(help="In CSV, put ' before cells that a spreadsheet would run; on.")
        ] = True,
        overwrite: Overwrite = False,
        quiet: Quiet = False,
    ) -> None:
        from plainly.engine.threads import thread_count
        from plainly.files.job import Job

        choices = {
            name: listed(value) if isinstance(value, list) else value
            for name, value in vars(arguments).items()
        }
        choices["threads"] = cores = thread_count(threads)
        lang_column: Any = choices.pop("lang_column", None)
        if lang_column and choices["lang"]:
            raise InputError("give either --lang or --lang-column")
        note, target = notes(quiet), _output_path(output)
        processing.protect(target, overwrite)
        pipeline = processing.for_command(spec.method)
        masks = _masks(pipeline)
        if masks and (fix := _without_quotations(spec, choices)):
            if drop_text:
                raise InputError(f"the answers would still quote the unmasked texts; {fix}")
            note(Caution(f"the answers quote the unmasked texts; {fix}, and give --drop-text"))
            masks = False
        work = _work(spec, pipeline, choices, to_stdout=not target)
        paths = _input_paths(inputs, texts)
        is_file = [path is not None and path.is_file() for path in paths]
        size = sum(path.stat().st_size for path in paths if path) if all(is_file) else None
        # A bar would get between the lines on a terminal, and in the way of someone typing.
        shown = not quiet and bool(paths) and os.isatty(2) and not (target is None and os.isatty(1))
        shown &= not (None in paths and os.isatty(0))
        with _head_start(spec, cores), progress_bar(size, shown) as progress:
            writing = WriteOptions(
                write_as, prefix, overwrite, (*(drop or ()),), drop_text, formula_guard
            )
            job = Job(
                work,
                reading.options(),
                writing,
                note,
                progress,
                cores > 1,
                lang_column,
                masks,
            )
            if paths:
                job.run(paths, target)
            else:
                job.run_on_texts(_arguments(texts or [], note), target)

    added = f"the column `{spec.column}`" if spec.column else "a column for each of these"
    command.__doc__ = _HELP.format(**spec._asdict(), name=spec.name, added=added)
    command.__annotations__["arguments"] = spec.arguments
    return command


def _masks(pipeline: Any) -> bool:
    return any(step.name == "mask" for step in pipeline.steps or ())


def _without_quotations(spec: TextCommand, choices: dict[str, Any]) -> str | None:
    """How to get answers with no piece of the original text, if these have some."""
    if choices.get("explain"):
        return "leave out --explain"
    if spec.column is None and not {*(choices["fields"] or ["tokens"])} <= {*_UNQUOTED_FIELDS}:
        return f"choose --fields {','.join(_UNQUOTED_FIELDS)}"
    return None


def _head_start(spec: TextCommand, cores: int) -> AbstractContextManager[None]:
    """On the first run ever, another process compiles these while this one does the scanner."""
    from plainly.engine.compile_aside import compiling_aside
    from plainly.language.text_scores import classify_texts
    from plainly.normalization.contexts import describe_places
    from plainly.normalization.screening import screen_some
    from plainly.sentences.boundaries import find_starts

    repairs = classify_texts, screen_some, describe_places
    kernels: dict[str, tuple[Any, ...]] = {
        **dict.fromkeys(("normalize", "correct", "analyze"), repairs),
        **dict.fromkeys(("detect", "expand", "tag", "transliterate"), (classify_texts,)),
        "split_sentences": (find_starts,),
    }
    return compiling_aside(*kernels.get(spec.method, ())) if cores > 1 else nullcontext()


def _work(
    spec: TextCommand, pipeline: Any, choices: dict[str, Any], *, to_stdout: bool
) -> Callable[..., Mapping[str, Any]]:
    """What gives the columns to add for a batch, which may come with its own `lang`."""
    if choices.pop("explain", False):
        from plainly.cli.explain import explanations

        return lambda texts, **own: {
            "explained": explanations(pipeline, texts, choices | own, to_stdout=to_stdout)
        }
    if name := spec.column:
        method = getattr(pipeline, "normalize" if spec.method == "run" else spec.method)
        return lambda texts, **own: {name: method(texts, **choices | own)}
    from plainly.analysis.doc import ADDED_FIELDS

    choices["fields"] = choices["fields"] or ADDED_FIELDS

    def columns(texts: Any, **own: Any) -> Mapping[str, Any]:
        table = pipeline.analyze_table(texts, **choices | own)
        return dict(zip(table.column_names, table.columns, strict=True))

    return columns


def _input_paths(inputs: list[str] | None, texts: list[str] | None) -> list[Path | None]:
    """After -i, a shell puts the other matches of a pattern among the arguments."""
    if not inputs:
        return [] if texts else [None]
    return [None if name == "-" else Path(name) for name in inputs + (texts or [])]


def _output_path(output: str | None) -> Path | None:
    if output is None or output == "-":
        return None
    if output.endswith(("/", os.sep)):
        Path(output).mkdir(parents=True, exist_ok=True)
    return Path(output)


def _arguments(texts: list[str], note: Callable[[str], None]) -> list[str]:
    for text in texts:
        if "." in text and os.path.isfile(text):
            note(f"{text} is taken as a text; to read the file, give -i {text}")
    if sys.getfilesystemencoding() == "ascii":  # no locale is set, and the bytes are likely UTF-8
        return [os.fsencode(text).decode("utf-8", "surrogateescape") for text in texts]
    return texts


TEXT_COMMANDS = {spec.name: _command(spec) for spec in _TABLE}
