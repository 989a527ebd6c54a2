"""`plainly stats` and `plainly report`: the commands that read a whole corpus."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from plainly.cli.pipelines import chosen_pipeline
from plainly.cli.reporting import notes, progress_bar
from plainly.errors import InputError
from plainly.files.formats import Format
from plainly.files.options import ReadOptions

if TYPE_CHECKING:
    from plainly.analysis.shapes import Batch
    from plainly.corpus.statistics import Stats


def _option(*names: str, help: str, metavar: str | None = None, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **more)


Files = Annotated[list[Path] | None, Argument(metavar="FILE...", help="The same as -i.")]
Inputs = Annotated[
    list[Path] | None,
    _option("-i", "--input", metavar="FILE", help="A file to read; standard input by default."),
]
Column = Annotated[
    str | None, _option("-c", "--column", metavar="NAME", help="The column of texts.")
]
Lang = Annotated[str | None, _option(metavar="CODE", help="The language of all texts.")]
Languages = Annotated[
    list[str] | None, _option(metavar="CODES", help="The languages to choose from, as in es,pt.")
]
Threads = Annotated[int | None, _option(metavar="N", help="How many cores to use; all by default.")]
ReadAs = Annotated[
    Format | None, _option("--format", metavar="ENDING", help="The input's format, such as csv.")
]
Encoding = Annotated[
    str | None, _option(metavar="NAME", help="If it is not UTF-8, UTF-16 or cp1252.")
]
Delimiter = Annotated[
    str | None, _option(metavar="CHAR", help="What parts the cells: a character, or tab.")
]
Quotes = Annotated[bool | None, _option(help="Whether quotation marks enclose cells.")]
Header = Annotated[
    int | None, _option(metavar="ROW", min=0, help="The row of column names; 0 for none.")
]
Sheet = Annotated[str | None, _option(metavar="NAME", help="The sheet of a workbook.")]
SkipBadRows = Annotated[
    bool, _option("--skip-bad-rows", help="Name each broken row, and go on without it.")
]
Overwrite = Annotated[bool, _option("--overwrite", help="Allow replacing an input.")]
Quiet = Annotated[bool, _option("-q", "--quiet", help="Show no progress bar and no notes.")]


def stats(
    files: Files = None,
    inputs: Inputs = None,
    output: Annotated[
        Path | None, _option("-o", "--output", metavar="FILE", help="A .json file gets JSON.")
    ] = None,
    as_json: Annotated[bool, _option("--json", help="Write JSON, and not a table.")] = False,
    top: Annotated[
        int, _option(metavar="N", min=0, help="How many words to list: 20 by default, 0 for all.")
    ] = 20,
    column: Column = None,
    lang: Lang = None,
    languages: Languages = None,
    threads: Threads = None,
    read_as: ReadAs = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    quotes: Quotes = None,
    header: Header = None,
    sheet: Sheet = None,
    skip_bad_rows: SkipBadRows = False,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Count tokens, types and lemmas, and fit Heaps' and Zipf's laws.

    \b
    Examples:
      plainly stats -i posts.csv --column text
      cat posts.txt | plainly stats --json --top 0
    """
    from plainly.corpus.statistics import count_batches

    read = ReadOptions(column, read_as, encoding, delimiter, quotes, header, sheet, skip_bad_rows)
    job = _Job([*(inputs or ()), *(files or ())], output, read, overwrite, quiet)

    def written(batches: Iterator["Batch"]) -> str:
        counted = count_batches(batches, lang, _codes(languages), None, threads)
        if as_json or (output and ".json" in map(str.lower, output.suffixes)):
            return json.dumps(counted.to_dict(top or None), ensure_ascii=False) + "\n"
        return _table(counted, top or None)

    job.run(written)


def report(
    files: Files = None,
    inputs: Inputs = None,
    output: Annotated[
        Path | None, _option("-o", "--output", metavar="FILE", help="The HTML page to write.")
    ] = None,
    title: Annotated[str | None, _option(metavar="TEXT", help="The page's heading.")] = None,
    pipeline_file: Annotated[
        Path | None, _option("--pipeline", metavar="FILE", help="A pipeline file, in TOML.")
    ] = None,
    preset: Annotated[
        str | None, _option(metavar="NAME", help="Ready steps to show; search by default.")
    ] = None,
    steps: Annotated[
        str | None, _option(metavar="NAMES", help="Steps to show, as in normalize,stem.")
    ] = None,
    allow_imports: Annotated[
        bool, _option("--allow-imports", help="Import the functions that the pipeline names.")
    ] = False,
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
    column: Column = None,
    lang: Lang = None,
    languages: Languages = None,
    threads: Threads = None,
    read_as: ReadAs = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    quotes: Quotes = None,
    header: Header = None,
    sheet: Sheet = None,
    skip_bad_rows: SkipBadRows = False,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Write one HTML page that shows a corpus, and what normalizing would do to it.

    \b
    Examples:
      plainly report -i posts.csv -o report.html
      plainly report -i posts.csv --steps normalize,fold_case,lemmatize -o report.html
    """
    from plainly.corpus.reporting import report_on

    if output is None and os.isatty(1):
        raise InputError("a terminal cannot show the page; give a file, as in -o report.html")
    read = ReadOptions(column, read_as, encoding, delimiter, quotes, header, sheet, skip_bad_rows)
    job = _Job([*(inputs or ()), *(files or ())], output, read, overwrite, quiet)
    options = {"replacements": replacements, "keep": keep, "threshold": threshold}
    # The steps are those that `analyze` would run.
    pipeline = chosen_pipeline("analyze", pipeline_file, preset, steps, allow_imports, **options)
    names = [path.name for path in job.paths if str(path) != "-"]
    heading = title or (f"Report on {names[0]}" if len(names) == 1 else "Corpus report")
    codes = _codes(languages)
    job.run(lambda batches: report_on(batches, heading, lang, codes, pipeline, threads).to_html())


@dataclass(frozen=True)
class _Job:
    paths: Sequence[Path]
    output: Path | None
    read: ReadOptions
    overwrite: bool
    quiet: bool

    def run(self, written: Callable[[Iterator["Batch"]], str]) -> None:
        """Write what `written` makes of the texts of all the inputs."""
        from plainly.analysis.shapes import batch_of
        from plainly.files.reading import open_table
        from plainly.files.source import Source
        from plainly.files.writing import check_output, open_output

        sources = [Source(None if str(path) == "-" else path) for path in self.paths or [Path("-")]]
        output, note = None if str(self.output) == "-" else self.output, notes(self.quiet)
        check_output(output, sources, self.overwrite)
        is_piped = any(source.is_pipe for source in sources)
        size = None if is_piped else sum(source.status.st_size for source in sources)
        shown = not self.quiet and os.isatty(2) and not (is_piped and os.isatty(0))

        def batches(progress: Callable[[int, float], None]) -> Iterator["Batch"]:
            for source in sources:
                with open_table(source, self.read, note) as table:
                    before = 0.0
                    for rows in table.batches():
                        yield batch_of(rows.texts)
                        share = source.share_read()
                        progress(len(rows.texts), (share - before) * source.status.st_size)
                        before = share

        with open_output(output) as stream:  # first, so that it cannot fail after the work
            with progress_bar(size, shown) as progress:
                content = written(batches(progress))
            stream.write(content.encode("utf-8", "replace"))


def _codes(languages: list[str] | None) -> list[str] | None:
    return languages and ",".join(languages).replace(",", " ").split()


def _table(counted: "Stats", top: int | None) -> str:
    names = ["texts", *["missing"] * bool(counted.missing), "tokens", "words", "types", "hapaxes"]
    names += ["normalized_types", "lemmas"]
    lines = [f"{name.replace('_', ' '):18}{getattr(counted, name):>13,}" for name in names]
    lines.append("")
    for name, fit in [("Heaps", counted.heaps), ("Zipf-Mandelbrot", counted.zipf)]:
        lines.append(f"{name:18}{fit or 'too few words for a fit'}")
    lines += ["", f"{'rank':>7}{'count':>13}{'share':>8}  word"] if counted.words else []
    for rank, (word, count) in enumerate(counted.most_common(top), 1):
        lines.append(f"{rank:7,}{count:13,}{count / counted.words:8.2%}  {word}")
    return "\n".join(lines) + "\n"
