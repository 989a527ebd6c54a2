"""Scores predicted labels against the right ones."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from plainly.analysis.pipeline import Pipeline
from plainly.training.corpora import LabelledPost


class TagScore(NamedTuple):
    precision: float
    recall: float
    f1: float
    tokens: int


def score_tagger(
    pipeline: Pipeline, posts: Sequence[LabelledPost], languages: Sequence[str] | None = None
) -> dict[str, TagScore]:
    docs = pipeline.analyze_tokens([post.tokens for post in posts], languages=languages)
    predicted = [token.lang for doc in docs if doc for token in doc.tokens]
    return label_scores([label for post in posts for label in post.labels], predicted)


def label_scores(right: Sequence[str], predicted: Sequence[str]) -> dict[str, TagScore]:
    """By label, the most frequent first."""
    wanted, given = Counter(right), Counter(predicted)
    hits = Counter(one for one, other in zip(right, predicted, strict=True) if one == other)
    return {
        label: TagScore(
            hits[label] / max(given[label], 1),
            hits[label] / max(wanted[label], 1),
            2 * hits[label] / (given[label] + wanted[label]),
            wanted[label],
        )
        for label in sorted({*wanted, *given}, key=lambda label: (-wanted[label], label))
    }


def weighted_f1(scores: dict[str, TagScore]) -> float:
    """F1 over all labels, weighted by their frequency."""
    total = sum(score.tokens for score in scores.values())
    return sum(score.f1 * score.tokens for score in scores.values()) / total
