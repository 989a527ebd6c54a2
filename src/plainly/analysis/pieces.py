"""Tokenizing, normalizing and analyzing one piece of a batch."""

import numpy as np

from plainly.analysis.annotations import annotate
from plainly.analysis.answers import Lists, Names, Records
from plainly.analysis.doc import DOC_FIELDS, Doc
from plainly.analysis.natives import tagged_words
from plainly.analysis.plan import Plan
from plainly.analysis.stages import Stages
from plainly.engine.arrays import I32, I64
from plainly.engine.masks import holds_any
from plainly.engine.spans import gather
from plainly.engine.texts import Texts, from_strings
from plainly.engine.workspace import borrow_workspace
from plainly.normalization.normalizer import LearnedNormalizer
from plainly.normalization.norms import render
from plainly.normalization.suggestions import suggestions


def tokenize_piece(plan: Plan, texts: Texts) -> Lists:
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        if holds_any(undecided := stages.tokens.undecided[: texts.size]):
            stages.identify(undecided)
        stages.settle_tokens()
        tokens = stages.tokens
        firsts = tokens.firsts[: texts.size + 1].copy()
        total = firsts.item(-1)
        return Lists(gather(stages.buffer.data, tokens.starts[:total], tokens.ends[:total]), firsts)


def normalize_piece(plan: Plan, texts: Texts) -> Texts:
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        stages.identify()
        stages.settle_tokens()
        norms = stages.normalize()
        return render(stages.buffer, stages.tokens, texts.size, norms)


def tag_piece(plan: Plan, texts: Texts) -> Lists:
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        stages.identify()
        stages.settle_tokens()
        names, labels, _ = stages.tag(with_confidences=False)
        return Lists(Names(names, labels), stages.tokens.firsts[: texts.size + 1].copy())


def transliterate_piece(plan: Plan, language: str | None, texts: Texts) -> Texts:
    """Every word into the script of `language`; without one, each into that of its own."""
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        stages.identify()
        stages.settle_tokens()
        if language is None:
            masks = tagged_words(stages.tag(with_confidences=False))
        else:
            masks = {language: np.ones(stages.tokens.firsts[texts.size], np.uint8)}
        return render(stages.buffer, stages.tokens, texts.size, stages.transliterate(masks))


def suggest_piece(normalizer: LearnedNormalizer, limit: int, words: Texts) -> Lists:
    lists = suggestions(normalizer, words.to_list(), limit)
    firsts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return Lists(from_strings([word for found in lists for word in found]), firsts)


def analyze_piece(
    plan: Plan,
    texts: Texts,
    given: tuple[I64, I32] | None = None,
    fields: tuple[str, ...] = DOC_FIELDS,
) -> Records:
    """`given` holds the sizes of the caller's tokens, and each text's first one."""
    with borrow_workspace() as workspace:
        stages = Stages(plan, texts, workspace)
        stages.identify()
        if given is None:
            stages.settle_tokens()
        else:
            stages.use_tokens(*given)
        columns = annotate(stages, Names(plan.identifier.labels, stages.labels), fields)
        return Records(Doc, {"text": texts, **columns})
