"""The commands that run a method of `Pipeline` over texts. They differ only in this table."""

import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

from plainly.cli.pipelines import chosen_pipeline
from plainly.cli.reporting import notes, progress_bar
from plainly.errors import InputError
from plainly.files.formats import Format
from plainly.files.options import ReadOptions, WriteOptions


class TextCommand(NamedTuple):
    method: str
    #: The column that it adds to a table; None if it adds those of `to_arrow()`.
    column: str | None
    summary: str
    example: str
    output: str
    takes_lang: bool = True
    #: Options that the command cannot go without, as its examples show them.
    needs: str = ""

    @property
    def name(self) -> str:
        return self.method.removeprefix("split_")


_TABLE = [
    TextCommand("normalize", "normalized", "Repair non-standard words.", "c u tmrw", "clean.csv"),
    TextCommand(
        "detect", "lang", "Name the language of each text.", "wo bist du?", "langs.csv", False
    ),
    TextCommand("tokenize", "tokens", "Cut texts into tokens.", "so good #lunch", "tokens.jsonl"),
    TextCommand(
        "split_sentences",
        "sentences",
        "Cut texts into sentences; in plain text, a tab stands between them.",
        "Hi Dr. Rao. Come in.",
        "sentences.jsonl",
    ),
    TextCommand("correct", "corrected", "Repair spelling errors only.", "a probelm", "right.csv"),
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

_EDIT = ("normalize",)  # the commands that take --explain

_HELP = """{summary}

The texts are the arguments, the lines of standard input, or a column of files. A table comes out
with all that it had, and {added}. Files go by their endings: .txt .csv .tsv .jsonl .parquet .xlsx,
also with .gz, .xz or .bz2.

\b
Examples:
  plainly {name}{needs} "{example}"
  cat posts.txt | plainly {name}{needs}
  plainly {name}{needs} -i posts.csv --column text -o {output}
  plainly {name}{needs} -i 2024/*.jsonl.gz --column post.text -o done/
"""


def _option(*names: str, help: str, metavar: str | None = None, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **more)


def _command(spec: TextCommand) -> Callable[..., None]:
    def command(
        texts: Annotated[
            list[str] | None, Argument(help="Texts; with -i, more files.", metavar="TEXT")
        ] = None,
        inputs: Annotated[
            list[str] | None,
            _option("-i", "--input", metavar="FILE", help="A file to read; - is standard input."),
        ] = None,
        output: Annotated[
            str | None,
            _option("-o", "--output", metavar="FILE", help="A file, or a folder for a file each."),
        ] = None,
        column: Annotated[
            str | None, _option("-c", "--column", metavar="NAME", help="The column of texts.")
        ] = None,
        lang: Annotated[
            str | None,
            _option(metavar="CODE", help="The language of all texts.", hidden=not spec.takes_lang),
        ] = None,
        languages: Annotated[
            list[str] | None,
            _option(metavar="CODES", help="The languages to choose from, as in es,pt."),
        ] = None,
        pipeline_file: Annotated[
            Path | None, _option("--pipeline", metavar="FILE", help="A pipeline file, in TOML.")
        ] = None,
        preset: Annotated[
            str | None, _option(metavar="NAME", help="Ready steps: reading, search or training.")
        ] = None,
        steps: Annotated[
            str | None, _option(metavar="NAMES", help="Steps to run, as in normalize,stem.")
        ] = None,
        allow_imports: Annotated[
            bool, _option("--allow-imports", help="Import the functions that the pipeline names.")
        ] = False,
        language_model: Annotated[
            Path | None,
            _option("--language-model", metavar="FILE", help="Your own language identifier."),
        ] = None,
        normalizer: Annotated[
            Path | None, _option(metavar="FILE", help="Your own normalizer, or han-baldwin.")
        ] = None,
        replacements: Annotated[
            Path | None, _option(metavar="FILE", help="Your own: lines of written<TAB>standard.")
        ] = None,
        keep: Annotated[
            Path | None, _option(metavar="FILE", help="Words never to change, one on each line.")
        ] = None,
        threshold: Annotated[
            float | None,
            _option(metavar="P", help="The confidence that an edit needs; 0.5 by default."),
        ] = None,
        strict: Annotated[
            bool, _option("--strict", help="Change only unknown words, each to one word.")
        ] = False,
        tagger: Annotated[
            Path | None, _option(metavar="FILE", help="Your own word tagger.")
        ] = None,
        explain: Annotated[
            bool,
            _option(
                "--explain", help="Show each edit with its reason.", hidden=spec.method not in _EDIT
            ),
        ] = False,
        threads: Annotated[
            int | None, _option(metavar="N", help="How many cores to use; all by default.")
        ] = None,
        read_as: Annotated[
            Format | None,
            _option("--format", metavar="ENDING", help="The input's format, such as csv."),
        ] = None,
        write_as: Annotated[
            Format | None,
            _option("--to", metavar="ENDING", help="The output's format; analyze has conllu too."),
        ] = None,
        encoding: Annotated[
            str | None, _option(metavar="NAME", help="If it is not UTF-8, UTF-16 or cp1252.")
        ] = None,
        delimiter: Annotated[
            str | None, _option(metavar="CHAR", help="What parts the cells: a character, or tab.")
        ] = None,
        quotes: Annotated[
            bool | None, _option(help="Whether quotation marks enclose cells.")
        ] = None,
        header: Annotated[
            int | None, _option(metavar="ROW", min=0, help="The row of column names; 0 for none.")
        ] = None,
        sheet: Annotated[
            str | None, _option(metavar="NAME", help="The sheet of a workbook.")
        ] = None,
        skip_bad_rows: Annotated[
            bool, _option("--skip-bad-rows", help="Name each broken row, and go on without it.")
        ] = False,
        prefix: Annotated[
            str, _option(metavar="TEXT", help="Put this before the name of each new column.")
        ] = "",
        overwrite: Annotated[
            bool, _option("--overwrite", help="Allow replacing an input file or column.")
        ] = False,
        quiet: Annotated[
            bool, _option("-q", "--quiet", help="Show no progress bar and no notes.")
        ] = False,
    ) -> None:
        from plainly.engine.threads import thread_count
        from plainly.files.job import Job

        choices = _language_choices(spec, lang, languages) | {"threads": thread_count(threads)}
        pipeline = chosen_pipeline(
            spec.method,
            pipeline_file,
            preset,
            steps,
            allow_imports,
            language=language_model,
            normalizer=normalizer,
            tagger=tagger,
            replacements=replacements,
            keep=keep,
            threshold=threshold,
            strict=strict or None,
        )
        method = getattr(pipeline, "normalize" if spec.method == "run" else spec.method)
        note, target = notes(quiet), _output_path(output)
        if explain and spec.method not in _EDIT:
            raise InputError(f"{spec.method} takes no --explain; normalize does")

        def work(batch: Any) -> Mapping[str, Any]:
            if explain:
                from plainly.cli.explain import explanations

                return {"explained": explanations(pipeline, batch, choices, to_stdout=not target)}
            return _columns(spec, method(batch, **choices))

        paths = _input_paths(inputs, texts)
        is_file = [path is not None and path.is_file() for path in paths]
        size = sum(path.stat().st_size for path in paths if path) if all(is_file) else None
        # A bar would get between the lines on a terminal, and in the way of someone typing.
        shown = not quiet and bool(paths) and os.isatty(2) and not (target is None and os.isatty(1))
        with progress_bar(size, shown and not (None in paths and os.isatty(0))) as progress:
            job = Job(
                work,
                ReadOptions(
                    column, read_as, encoding, delimiter, quotes, header, sheet, skip_bad_rows
                ),
                WriteOptions(write_as, prefix, overwrite),
                note,
                progress,
                overlap=choices["threads"] > 1,
            )
            if paths:
                job.run(paths, target)
            else:
                job.run_on_texts(_arguments(texts or [], note), target)

    added = f"the column `{spec.column}`" if spec.column else "a column for each of these"
    command.__doc__ = _HELP.format(**spec._asdict(), name=spec.name, added=added)
    return command


def _language_choices(
    spec: TextCommand, lang: str | None, languages: list[str] | None
) -> dict[str, Any]:
    if lang is not None and not spec.takes_lang:
        raise InputError(f"{spec.method} takes no --lang; --languages limits the choice")
    codes = languages and ",".join(languages).replace(",", " ").split()
    return {"languages": codes} | ({"lang": lang} if spec.takes_lang else {})


def _columns(spec: TextCommand, answers: Any) -> Mapping[str, Any]:
    if spec.column:
        return {spec.column: answers}
    table = answers.to_arrow()
    return {name: table[name] for name in table.column_names if name != "text"}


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
