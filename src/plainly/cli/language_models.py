"""`plainly train language` and `plainly evaluate language`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from plainly.cli.reporting import notes
from plainly.errors import InputError
from plainly.files.options import ReadOptions

Corpus = Annotated[
    list[Path],
    Argument(help="Lines of label, tab and text; or tables, with --column.", metavar="FILE..."),
]
TextColumn = Annotated[
    str | None, Option("-c", "--column", metavar="NAME", help="A table's column of texts.")
]
LabelColumn = Annotated[str, Option(metavar="NAME", help="A table's column of labels.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="If it is not UTF-8, UTF-16 or cp1252.")
]
Quiet = Annotated[bool, Option("-q", "--quiet", help="Show no notes.")]


def train_language(
    corpus: Corpus,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The model to write.")],
    method: Annotated[str, Option(metavar="NAME", help="bayes, maxent or svm.")] = "bayes",
    features: Annotated[str, Option(metavar="NAME", help="words, ngrams or both.")] = "both",
    ngrams: Annotated[
        tuple[int, int], Option(metavar="MIN MAX", help="The lengths of character n-grams.")
    ] = (2, 5),
    alpha: Annotated[float, Option(metavar="X", help="What bayes adds to each count.")] = 1.0,
    c: Annotated[float, Option("--c", metavar="X", help="How closely maxent and svm fit.")] = 1.0,
    column: TextColumn = None,
    label_column: LabelColumn = "label",
    encoding: Encoding = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Allow replacing an input.")] = False,
    quiet: Quiet = False,
) -> None:
    """Learn to tell your own labels apart: languages, dialects or anything else.

    \b
    Examples:
      plainly train language corpus.tsv -o my.model
      plainly train language words.tsv --features ngrams --method svm -o my.model
      plainly train language posts.csv --column text --label-column lang -o my.model
      plainly detect --language-model my.model kshiprata
    """
    from plainly.files.source import ByteSource
    from plainly.files.writing import check_output
    from plainly.training.language.classifier import LanguageClassifier
    from plainly.training.language.labelled import read_labelled

    kinds: Any = method, features  # the classifier checks them
    classifier = LanguageClassifier(*kinds, ngrams=ngrams, alpha=alpha, c=c)
    check_output(output, [ByteSource(path) for path in corpus], overwrite)
    note = notes(quiet)
    texts, labels = read_labelled(corpus, ReadOptions(column, None, encoding), label_column, note)
    classifier.fit(texts, labels).save(output)
    note(f"learned {len(classifier.labels):,} labels from {len(texts):,} texts")


def evaluate_language(
    corpus: Corpus,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="Your own model; else the shipped one.")
    ] = None,
    languages: Annotated[
        str | None, Option(metavar="CODES", help="The labels to choose from, as in es,pt.")
    ] = None,
    confusions: Annotated[
        int, Option(metavar="N", min=0, help="How many confusions to show.")
    ] = 10,
    column: TextColumn = None,
    label_column: LabelColumn = "label",
    encoding: Encoding = None,
    quiet: Quiet = False,
) -> None:
    """Score a language identifier: overall, by label, and its commonest confusions.

    \b
    Examples:
      plainly evaluate language test.tsv
      plainly evaluate language test.tsv --model my.model
    """
    from plainly.analysis.pipeline import Pipeline
    from plainly.training.language.evaluation import evaluate, report
    from plainly.training.language.labelled import read_labelled

    pipeline, note = Pipeline(language=model), notes(quiet)
    texts, labels = read_labelled(corpus, ReadOptions(column, None, encoding), label_column, note)
    if not texts:
        raise InputError("there are no labelled texts to score")
    codes = None if languages is None else languages.replace(",", " ").split()
    ranked = pipeline.rank_languages(texts, top=1, languages=codes)
    found = [guesses[0].lang if guesses else "und" for guesses in ranked]
    confidences = [guesses[0].confidence if guesses else 0.0 for guesses in ranked]
    print(report(evaluate(labels, found, confidences), confusions))
