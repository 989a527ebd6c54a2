"""`plainly train subwords`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plainly.cli.inputs import Inputs
from plainly.cli.options import Overwrite, Quiet, Reading
from plainly.errors import InputError
from plainly.files.compression import compression_of


def train_subwords(
    corpus: Annotated[
        list[Path], Argument(help="Files of texts; - is standard input.", metavar="FILE...")
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="The tokenizer.json to write.")
    ],
    algorithm: Annotated[str, Option(metavar="NAME", help="bpe, wordpiece or unigram.")] = "bpe",
    vocab_size: Annotated[
        int | None, Option(metavar="N", help="Stop at this many pieces; 16000 without --merges.")
    ] = None,
    merges: Annotated[int | None, Option(metavar="N", help="Stop after this many merges.")] = None,
    min_count: Annotated[int | None, Option(metavar="N", help="Never merge a rarer pair.")] = None,
    score: Annotated[
        str | None, Option(metavar="NAME", help="Merge by frequency or by likelihood.")
    ] = None,
    split: Annotated[
        str, Option(metavar="NAME", help="Keep pieces inside words, or only between spaces.")
    ] = "words",
    end_of_word: Annotated[
        str | None, Option(metavar="CHAR", help="Learn the classic BPE with this mark, as in _.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="BPE encodes by merges or by longest match.")
    ] = None,
    special_token: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Always one piece; may be repeated.")
    ] = None,
    *,
    reading: Reading,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Learn a subword tokenizer, and save it as Hugging Face's tokenizer.json.

    \b
    Examples:
      plainly train subwords posts.txt -o tokenizer.json --vocab-size 16000
      plainly train subwords posts.csv --column text --algorithm unigram -o tokenizer.json
    """
    from plainly.files.writing import check_output
    from plainly.subwords.sources import train
    from plainly.subwords.tokenizer import tokenizer_file

    inputs, target = Inputs(corpus, reading, quiet), tokenizer_file(output)
    if compression_of(target):
        raise InputError("other tools read tokenizer.json only as it is, so it is not compressed")
    check_output(target, inputs.sources, overwrite)
    tokenizer = train(
        inputs.texts(),
        algorithm,
        vocab_size,
        merges=merges,
        min_count=min_count,
        score=score,
        split=split,
        end_of_word=end_of_word,
        encoder=encoder,
        special_tokens=special_token or (),
    )
    tokenizer.save(target)
    inputs.note(f"wrote {tokenizer.vocab_size:,} pieces to {target}")
