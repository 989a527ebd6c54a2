"""`plainly train dictionary`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from plainly.cli.inputs import Inputs
from plainly.cli.options import Overwrite, Quiet, Reading
from plainly.errors import InputError

if TYPE_CHECKING:
    from plainly.training.dictionary import Settings

_SAMPLE = 1000  # of posts, to detect their language


def _number(help: str) -> Any:
    return Option(metavar="N", help=help)


def train_dictionary(
    corpus: Annotated[
        list[Path], Argument(help="Files of raw posts; - is standard input.", metavar="FILE...")
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The TSV to write.")],
    lang: Annotated[
        str | None, Option(metavar="CODE", help="The language; by default that of most posts.")
    ] = None,
    words: Annotated[
        Path | None,
        Option(metavar="FILE", help="Standard words, one on each line; by default plainly's."),
    ] = None,
    search: Annotated[
        Path | None,
        Option(metavar="FILE", help="Choose the settings by these written<TAB>standard pairs."),
    ] = None,
    window: Annotated[int | None, _number("Tokens of context on each side: 1, 2 or 3.")] = None,
    ngram: Annotated[int | None, _number("The length of context n-grams.")] = None,
    bag: Annotated[bool, Option("--bag", help="Ignore where in the window they stand.")] = False,
    dictionary_only: Annotated[
        bool, Option("--dictionary-only", help="Take only standard words as context.")
    ] = False,
    measure: Annotated[
        str | None, Option(metavar="NAME", help="kl, js, cosine or euclidean.")
    ] = None,
    min_count: Annotated[int | None, _number("The uses that a word needs; 16.")] = None,
    min_length: Annotated[int | None, _number("The characters that it needs; 4.")] = None,
    neighbours: Annotated[int | None, _number("Similar words to re-rank for each.")] = None,
    min_score: Annotated[
        float | None, Option(metavar="X", help="The score that a pair needs, from 0 to 1.")
    ] = None,
    top: Annotated[int | None, _number("Keep at most this many pairs.")] = None,
    *,
    reading: Reading,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
) -> None:
    """Mine replacements from raw posts, as a TSV file that you can edit and load.

    \b
    Examples:
      plainly train dictionary posts.txt -o mined.tsv
      plainly train dictionary posts.csv --column text --search known.tsv -o mined.tsv
      plainly normalize --replacements mined.tsv "see you tmrw"
    """
    from plainly.files.source import ByteSource
    from plainly.files.writing import check_output
    from plainly.training import dictionary
    from plainly.training.normalization.pairs import read_pairs

    searched = {"window": window, "ngram": ngram, "measure": measure, "min_score": min_score}
    searched |= {"positional": False if bag else None, "dictionary_only": dictionary_only or None}
    if search and any(value is not None for value in searched.values()):
        raise InputError("--search chooses the context, the measure and --min-score: give none")
    limits = {"min_count": min_count, "min_length": min_length, "neighbours": neighbours}
    given: dict[str, Any] = {**searched, **limits, "top": top}
    given["window"] = ngram if window is None else window
    settings = dictionary.Settings(**{k: value for k, value in given.items() if value is not None})
    inputs = Inputs(corpus, reading, quiet)
    note = inputs.note
    lists = [ByteSource(path) for path in (words, search) if path]
    check_output(output, [*inputs.sources, *lists], overwrite)
    pairs = [pair for post in read_pairs(search) for pair in post] if search else []

    texts = list(inputs.texts())
    lang = lang or _language_of(texts, note)
    posts = dictionary.read_posts(texts, _standard_words(lang, words), lang)
    if search:
        settings, precision, recall, _ = dictionary.search_settings(posts, pairs, settings)[0]
        note(f"chose {_as_options(settings)}: precision {precision:.2f}, recall {recall:.2f}")
    entries = dictionary.mine_posts(posts, settings)
    dictionary.write_dictionary(entries, output)
    advice = "" if entries else "; give more posts, or a lower --min-count or --min-score"
    note(f"wrote {len(entries):,} pairs from {len(texts):,} posts to {output}{advice}")


def _language_of(texts: list[str], note: Callable[[str], None]) -> str:
    from statistics import mode

    from plainly.analysis.defaults import detect

    if not texts:
        raise InputError("there are no posts to mine")
    language: str = mode(detect(texts[:: len(texts) // _SAMPLE + 1]))
    note(f"taking the posts as {language}")
    return language


def _standard_words(lang: str, path: Path | None) -> set[str]:
    from plainly.analysis.word_lists import read_words
    from plainly.normalization.normalizer import shipped_normalizer

    if path:
        return set(read_words(path))
    if normalizer := shipped_normalizer(lang):
        return normalizer.standard_words()
    raise InputError(f"plainly has no list of standard words for {lang}: give one with --words")


def _as_options(settings: "Settings") -> str:
    return (
        f"--window {settings.window} --ngram {settings.ngram} --measure {settings.measure}"
        + " --bag" * (not settings.positional)
        + " --dictionary-only" * settings.dictionary_only
        + f" --min-score {int(settings.min_score * 1000) / 1000}"
    )
