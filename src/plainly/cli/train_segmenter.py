"""`plainly train segmenter`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plainly.cli.inputs import Inputs
from plainly.cli.options import Overwrite, Quiet, Reading
from plainly.errors import InputError


def train_segmenter(
    corpus: Annotated[
        list[Path],
        Argument(help="Files of texts cut into words; - is standard input.", metavar="FILE..."),
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The model to write.")],
    lang: Annotated[str, Option(metavar="CODE", help="The language of the texts, as in lo.")],
    separator: Annotated[
        str, Option(metavar="TEXT", help="What stands between words, if not a space.")
    ] = " ",
    words: Annotated[
        Path | None, Option(metavar="FILE", help="A list of more words, one on each line.")
    ] = None,
    *,
    reading: Reading,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Train a word segmenter for a script that is written without spaces.

    Each text has a space between its words. With another separator, its spaces are its own.

    \b
    Examples:
      plainly train segmenter corpus.txt --lang lo -o lao.model
      plainly train segmenter corpus.txt --lang km --separator "|" --words words.txt -o khmer.model
      plainly tokenize -i posts.txt --segmenter lao.model
    """
    from plainly.analysis.word_lists import read_words
    from plainly.files.source import ByteSource
    from plainly.files.writing import check_output
    from plainly.training.segmenter import trainer
    from plainly.training.segmenter.dictionary import WordEntry

    if not separator:
        raise InputError("the separator cannot be empty")
    inputs = Inputs(corpus, reading, quiet)
    check_output(output, [*inputs.sources, *([ByteSource(words)] if words else [])], overwrite)
    lexicons = [dict.fromkeys(read_words(words), WordEntry(1))] if words else []
    texts = [text.split(separator) for text in inputs.texts()]
    if texts and max(map(len, texts)) == 1:
        raise InputError(f"no text has {separator!r} between its words; see --separator")
    trainer.train_segmenter(texts, output, lang, lexicons=lexicons)
    inputs.note(f"wrote {output}, from {sum(map(len, texts)):,} words in {len(texts):,} texts")
