"""`plainly train tagger` and `plainly evaluate tagger`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plainly.errors import InputError

_CORPORA = Argument(help="Files of token<TAB>label lines.", metavar="FILE...", show_default=False)


def train_tagger(
    corpora: Annotated[list[Path], _CORPORA],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The model to write.")],
    epochs: Annotated[int, Option(metavar="N", min=1, help="Passes over the posts.")] = 12,
) -> None:
    """Train a word tagger, with any set of labels.

    Each line holds a token, a tab and a label, and a blank line ends a post.

    \b
    Examples:
      plainly train tagger corpus.tsv -o my.model
      plainly analyze "kal meeting hai" --tagger my.model
    """
    from plainly.training.corpora import read_labelled_posts
    from plainly.training.tagging import custom

    posts = [post for path in corpora for post in read_labelled_posts(path)]
    if output.exists() and any(map(output.samefile, corpora)):
        raise InputError(f"{output} is one of the corpora: write the model to another file")
    model = custom.train_tagger(posts, output, epochs)
    tokens = sum(len(post.tokens) for post in posts)
    print(f"{output}: {len(model.labels)} labels, from {tokens:,} tokens in {len(posts):,} posts")


def evaluate_tagger(
    corpora: Annotated[list[Path], _CORPORA],
    model: Annotated[
        Path | None, Option(metavar="FILE", help="Your own tagger; the shipped one by default.")
    ] = None,
    languages: Annotated[
        list[str] | None, Option(metavar="CODES", help="The languages of the posts, as in hi,en.")
    ] = None,
) -> None:
    """Score a word tagger: precision, recall and F1 by label, and F1 weighted by frequency.

    \b
    Examples:
      plainly evaluate tagger test.tsv --model my.model
      plainly evaluate tagger test.tsv --languages hi,en
    """
    from plainly.analysis.pipeline import Pipeline
    from plainly.training.corpora import read_labelled_posts
    from plainly.training.tagging.scoring import score_tagger, weighted_f1

    posts = [post for path in corpora for post in read_labelled_posts(path)]
    codes = languages and ",".join(languages).replace(",", " ").split()
    scores = score_tagger(Pipeline(tagger=model), posts, codes)
    width = max(len("label"), *map(len, scores))
    print(f"{'label':{width}}  precision  recall      F1     tokens")
    for label, (precision, recall, f1, tokens) in scores.items():
        shares = f"{100 * precision:9.2f}  {100 * recall:6.2f}  {100 * f1:6.2f}"
        print(f"{label:{width}}  {shares}  {tokens:9,}")
    print(f"weighted F1: {100 * weighted_f1(scores):.2f}")
