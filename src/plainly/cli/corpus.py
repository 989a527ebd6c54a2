"""`plainly stats` and `plainly report`: the commands that read a whole corpus."""

import json
import os
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from plainly.cli.inputs import Inputs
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
from plainly.errors import InputError
from plainly.files.compression import compression_of
from plainly.files.options import counted as counted_as

if TYPE_CHECKING:
    from plainly.corpus.statistics import Stats
    from plainly.corpus.stream import GroupedBatch

#: Of the texts. In a large corpus, rarer languages are mostly mistakes of detection.
_LEAST_SHARE = 0.01
_WIDTH = 90


@dataclass(frozen=True)
class CorpusFiles:
    files: Annotated[list[Path] | None, Argument(metavar="FILE...", help="The same as -i.")] = None
    inputs: Annotated[
        list[Path] | None,
        option("-i", "--input", metavar="FILE", help="A file to read; standard input by default."),
    ] = None
    lang: Lang = None
    languages: Languages = None
    threads: Threads = None
    overwrite: Overwrite = False
    quiet: Quiet = False

    @property
    def paths(self) -> list[Path]:
        return [*(self.inputs or ()), *(self.files or ())] or [Path("-")]


@dataclass(frozen=True)
class CorpusOptions(CorpusFiles):
    by: Annotated[
        str | None, option(metavar="COLUMN", help="Show the terms that set its groups apart.")
    ] = None

    def write(
        self,
        reading: Reading,
        output: Path | None,
        endings: tuple[str, ...],
        written: Callable[[Iterator["GroupedBatch"]], str],
    ) -> None:
        """Write what `written` makes of the texts of all the inputs."""
        from plainly.analysis.shapes import batch_of
        from plainly.corpus.stream import GroupedBatch
        from plainly.files.writing import check_output, open_output

        inputs = Inputs(self.paths, reading, self.quiet)
        output = None if str(output) == "-" else output
        check_output(output, inputs.sources, self.overwrite)
        _check_ending(output, endings)
        # The output is opened first, so that it cannot fail after the work.
        with open_output(output) as stream, closing(inputs.labelled_batches(self.by)) as batches:
            grouped = (GroupedBatch(batch_of(texts), groups) for texts, groups in batches)
            stream.write(written(grouped).encode("utf-8", "replace"))


def stats(
    *,
    corpus: CorpusOptions,
    output: Annotated[
        Path | None, option("-o", "--output", metavar="FILE", help="A .json file gets JSON.")
    ] = None,
    as_json: Annotated[bool, option("--json", help="Write JSON, and not a table.")] = False,
    top: Annotated[
        int, option(metavar="N", min=0, help="Words in each list: 20 by default, 0 for all.")
    ] = 20,
    reading: Reading,
) -> None:
    """Count tokens, types and lemmas, list top terms, and fit Heaps' and Zipf's laws.

    \b
    Examples:
      plainly stats -i posts.csv --column text
      plainly stats -i posts.csv --by label
      cat posts.txt | plainly stats --json --top 0
    """
    from plainly.corpus.statistics import count_batches

    def written(batches: Iterator["GroupedBatch"]) -> str:
        counted = count_batches(
            batches, corpus.lang, listed(corpus.languages), None, corpus.threads
        )
        if as_json or (output and ".json" in map(str.lower, output.suffixes)):
            return json.dumps(counted.to_dict(top or None), ensure_ascii=False) + "\n"
        return _table(counted, top or None)

    corpus.write(reading, output, (".json", ".txt"), written)


def report(
    *,
    corpus: CorpusOptions,
    output: Annotated[
        Path | None, option("-o", "--output", metavar="FILE", help="The HTML page to write.")
    ] = None,
    title: Annotated[str | None, option(metavar="TEXT", help="The page's heading.")] = None,
    mask: Annotated[
        bool, option(help="Mask addresses, handles and phone numbers in the quotes; on.")
    ] = True,
    processing: Processing,
    reading: Reading,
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
    processing.protect(output, corpus.overwrite)
    pipeline = processing.for_command("report")
    names = [path.name for path in corpus.paths if str(path) != "-"]
    heading = title or (f"Report on {names[0]}" if len(names) == 1 else "Corpus report")
    choices = corpus.lang, listed(corpus.languages), pipeline, corpus.threads
    corpus.write(
        reading,
        output,
        (".html", ".htm"),
        lambda batches: report_on(batches, heading, mask, *choices).to_html(),
    )


def _check_ending(output: Path | None, endings: tuple[str, ...]) -> None:
    plain = output and (output.with_suffix("") if compression_of(output) else output)
    if plain and plain.suffix and plain.suffix.lower() not in endings:
        raise InputError(f"this command writes {' or '.join(endings)}, not {plain.suffix}")


def _table(counted: "Stats", top: int | None) -> str:
    names = ["texts", *["missing"] * bool(counted.missing), "tokens", "words", "types", "hapaxes"]
    names += ["normalized_types", "lemmas"]
    lines = [f"{name.replace('_', ' '):18}{getattr(counted, name):>13,}" for name in names]
    lines.append("")
    for name, fit in [("Heaps", counted.heaps), ("Zipf-Mandelbrot", counted.zipf)]:
        lines.append(f"{name:18}{fit or 'too few words for a fit'}")
    terms = counted.top_terms(top)
    shown = [it for it in terms if not top or counted.languages[it] >= _LEAST_SHARE * counted.texts]
    if shown:
        lines += ["", "Top terms by language, with the texts that have them"]
    for language in shown:
        lines += _term_lines(language, counted.languages[language], terms[language])
    if len(shown) < len(terms):
        lines += ["", f"--top 0 also lists the rarer languages: {len(terms) - len(shown)}"]
    if counted.groups:
        lines += ["", "Terms that set each group apart, the surest first"]
    for group, own in counted.distinctive_terms(top).items():
        lines += _term_lines(group, counted.groups[group], own)
    return "\n".join(lines) + "\n"


def _term_lines(label: str, texts: int, terms: Sequence[tuple[Any, ...]]) -> list[str]:
    listing = ", ".join(f"{term[0]} ({term[1]:,})" for term in terms) or "no word stands out"
    # A term and its count stay on one line.
    wrapped = textwrap.wrap(listing.replace(" (", "\0"), _WIDTH, break_on_hyphens=False)
    shown = "".join(it if it.isprintable() else " " for it in label)
    return [
        "",
        f"{shown}: {counted_as(texts, 'text')}",
        *("  " + it.replace("\0", " (") for it in wrapped),
    ]
