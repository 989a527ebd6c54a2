"""`plainly review`."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Any

from plainly.cli.corpus import CorpusFiles
from plainly.cli.inputs import Inputs
from plainly.cli.options import Processing, Reading, listed, option
from plainly.errors import InputError
from plainly.files.formats import Format
from plainly.files.options import WriteOptions


def review(
    *,
    corpus: CorpusFiles,
    output: Annotated[
        Path | None, option("-o", "--output", metavar="FILE", help="The table to write.")
    ] = None,
    to: Annotated[
        Format | None, option("--to", metavar="ENDING", help="The output's format, such as xlsx.")
    ] = None,
    top: Annotated[
        int,
        option(metavar="N", min=0, help="Edits, and unknown words: 200 of each, or 0 for all."),
    ] = 200,
    mask: Annotated[bool, option(help="Mask personal details in the contexts; on.")] = True,
    formula_guard: Annotated[
        bool, option(help="Keep spreadsheets from running a cell of CSV or TSV; on.")
    ] = True,
    processing: Processing,
    reading: Reading,
) -> None:
    """Write the edits and unknown words that are worth checking, as a table to mark and train on.

    Write right or wrong under verdict, or the right form under should_be.

    \b
    Examples:
      plainly review -i posts.csv -o review.csv
      plainly train normalizer review.csv --lang en -o my.model
    """
    from plainly.analysis.shapes import batch_of
    from plainly.corpus.reviewing import review_of
    from plainly.corpus.stream import GroupedBatch
    from plainly.files.writing import check_output, write_table

    inputs = Inputs(corpus.paths, reading, corpus.quiet)
    output = None if str(output) == "-" else output
    check_output(output, inputs.sources, corpus.overwrite)
    processing.protect(output, corpus.overwrite)
    if output and not corpus.overwrite and _has_marks(output):
        raise InputError(f"{output} has marked rows; write to another file, or give --overwrite")
    choices = corpus.lang, listed(corpus.languages), processing.for_command("review")

    def table() -> Any:
        with closing(inputs.batches()) as batches:
            grouped = (GroupedBatch(batch_of(texts)) for texts in batches)
            return review_of(grouped, top or None, mask, *choices, corpus.threads)

    write_table(table, output, WriteOptions(to, formula_guard=formula_guard), inputs.note)


def _has_marks(path: Path) -> bool:
    from plainly.training.normalization.marks import is_review_table, marked_rows

    with suppress(InputError):
        return path.is_file() and is_review_table(path) and bool(marked_rows(path))
    return False
