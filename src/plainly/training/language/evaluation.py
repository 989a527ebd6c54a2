"""Scores a language identifier's answers against the right labels."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from plainly.traits import language_info

_BINS = 10


class LabelScore(NamedTuple):
    texts: int
    precision: float
    recall: float
    f1: float


class Evaluation(NamedTuple):
    accuracy: float
    mean_recall: float  # accuracy averaged over labels
    calibration_error: float
    labels: dict[str, LabelScore]
    confusions: Counter[tuple[str, str]]  # (right label, answer)


def evaluate(
    right: Sequence[str], found: Sequence[str], confidences: Sequence[float]
) -> Evaluation:
    sizes = Counter(right)
    # A dialect counts as its macrolanguage in a test set that does not tell them apart.
    wider = {label: language_info(label).macrolanguage for label in set(found).difference(sizes)}
    answers = [wider.get(label, label) for label in found]
    pairs, given = Counter(zip(right, answers, strict=True)), Counter(answers)
    labels = {}
    for label, size in sorted(sizes.items()):
        hits = pairs.pop((label, label), 0)
        f1 = 2 * hits / (size + given[label])
        labels[label] = LabelScore(size, hits / max(given[label], 1), hits / size, f1)
    correct = np.array(right, object) == np.array(answers, object)
    bins = np.minimum(np.multiply(confidences, _BINS).astype(int), _BINS - 1)
    error = np.abs(np.bincount(bins, correct - np.array(confidences))).sum() / len(right)
    mean_recall = fmean(score.recall for score in labels.values())
    return Evaluation(float(correct.mean()), mean_recall, float(error), labels, pairs)


def report(evaluation: Evaluation, confusions: int) -> str:
    """The scores as plain text, with the `confusions` commonest mistakes."""
    width = max(len("label"), *map(len, evaluation.labels))
    lines = [
        f"accuracy              {evaluation.accuracy:.2%}",
        f"averaged over labels  {evaluation.mean_recall:.2%}",
        f"calibration error     {evaluation.calibration_error:.3f}",
        "",
        f"{'label':{width}}    texts  precision   recall       F1",
    ]
    for label, (texts, precision, recall, f1) in evaluation.labels.items():
        lines.append(f"{label:{width}} {texts:8,} {precision:10.1%} {recall:8.1%} {f1:8.1%}")
    if commonest := evaluation.confusions.most_common(confusions):
        lines += ["", "commonest confusions"]
        lines += [f"{count:8,}  {right} taken for {found}" for (right, found), count in commonest]
    return "\n".join(lines)
