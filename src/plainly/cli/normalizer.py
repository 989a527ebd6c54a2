"""`plainly train normalizer` and `plainly evaluate normalizer`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plainly.cli.reporting import notes
from plainly.errors import InputError
from plainly.files.options import Caution

_PAIRS_HELP = "Lines of written<TAB>standard; a blank line ends a post."
Pairs = Annotated[Path, Argument(metavar="FILE", help=_PAIRS_HELP)]


def train_normalizer(
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The model to write.")],
    pairs: Annotated[
        Path | None, Argument(metavar="[FILE]", help=f"{_PAIRS_HELP} Or a marked review table.")
    ] = None,
    lang: Annotated[str, Option(metavar="CODE", help="The language, or a mix: tr-de.")] = "",
    texts: Annotated[
        Path | None, Option(metavar="FILE", help="Well-written texts, one on each line.")
    ] = None,
    words: Annotated[
        Path | None, Option(metavar="FILE", help="Standard words, one on each line.")
    ] = None,
    posts: Annotated[
        Path | None, Option(metavar="FILE", help="Raw posts, one on each line.")
    ] = None,
    quiet: Annotated[bool, Option("-q", "--quiet", help="Show no notes.")] = False,
) -> None:
    """Learn a normalizer from posts whose tokens have their standard forms, or from your marks.

    \b
    Examples:
      plainly train normalizer pairs.norm --lang en -o my.model
      plainly train normalizer review.csv -o my.model
      plainly train normalizer --posts posts.txt --words words.txt --lang sw -o my.model
      plainly normalize --normalizer my.model "c u tmrw"
    """
    from plainly.files.source import ByteSource
    from plainly.files.writing import check_output
    from plainly.text_file import read_lines
    from plainly.training.normalization import own

    check_output(output, [ByteSource(path) for path in (pairs, texts, words, posts) if path], False)
    prose, known, raw = (read_lines(path) if path else [] for path in (texts, words, posts))
    note = notes(quiet)
    lang, missed = own.train(pairs or [], output, lang, prose, known, raw, note)
    if missed:
        shown = ", ".join(f"{written} as {standard}" for written, standard in missed)
        note(Caution(f"could not learn {shown}; give such words to --replacements or --keep"))
    note(f"wrote a normalizer for {lang} to {output}")


def evaluate_normalizer(
    pairs: Pairs,
    model: Annotated[
        str | None, Option(metavar="FILE", help="Your own model; the shipped one by default.")
    ] = None,
    lang: Annotated[str, Option(metavar="CODE", help="The language, or a mix: tr-de.")] = "",
    train: Annotated[
        Path | None,
        Option(metavar="FILE", help="Training pairs, to score the baseline and unseen words too."),
    ] = None,
    threshold: Annotated[float, Option(metavar="P", help="The confidence an edit needs.")] = 0.5,
    strict: Annotated[bool, Option("--strict", help="Use the strict setting.")] = False,
) -> None:
    """Score a normalizer: its error reduction rate (ERR), precision and recall.

    \b
    Examples:
      plainly evaluate normalizer test.norm --lang en
      plainly evaluate normalizer test.norm --model my.model --train pairs.norm
    """
    from plainly.analysis.pipeline import Pipeline
    from plainly.normalization.normalizer import load_normalizer, shipped_normalizer
    from plainly.training.normalization import own
    from plainly.training.normalization.pairs import most_frequent_replacements, read_pairs, score

    posts = read_pairs(pairs)
    pipeline = Pipeline(normalizer=model, threshold=threshold, strict=strict)
    if model and not lang and Path(model).is_file():
        lang = load_normalizer(Path(model)).language
    lang = lang or own.language_of(posts)
    if not model and not shipped_normalizer(own.language_name(lang)):
        raise InputError(f"no normalizer is shipped for {lang}: give --model, or another --lang")
    norms = own.norms_of(pipeline, posts, lang)
    scores = {"normalizer": score(posts, norms)}
    if train:
        seen = read_pairs(train)
        scores["on unseen words"] = score(posts, norms, (w for post in seen for w, _ in post))
        scores["MFR baseline"] = score(posts, most_frequent_replacements(seen, posts))
    print(f"{lang:16}{'ERR':>8}{'precision':>11}{'recall':>8}{'to change':>11}{'damaged':>9}")
    for name, result in scores.items():
        rates = f"{result.err:8.1f}{result.precision:11.1f}{result.recall:8.1f}"
        print(f"{name:16}{rates}{result.needed:11,}{result.damaged:9,}")
