"""`analyze` for a pipeline with steps: the repaired text's analysis, told of the original."""

from itertools import takewhile
from typing import Any

import numpy as np

from plainly.analysis.answers import Column, Lists, Names, Numbers, Records
from plainly.analysis.doc import Edit
from plainly.analysis.pieces import analyze_piece
from plainly.analysis.stepping import Runner
from plainly.engine.arrays import I32, I64
from plainly.engine.texts import Texts
from plainly.forms.words import replaced, take
from plainly.normalization.reasons import reason_for
from plainly.steps.draft import Draft
from plainly.steps.history import forms_of, net_edits
from plainly.steps.repairs import Repair


def analyze_with_steps(runner: Runner, texts: Texts) -> Records:
    draft = Draft(texts, runner)
    repairs = list(takewhile(lambda step: isinstance(step, Repair), runner.steps))
    for step in repairs:
        step.apply(draft)
    docs = analyze_piece(runner.plan, draft.page.texts)
    columns: dict[str, Any] = dict(docs.columns)
    tokens, sentences = columns["tokens"], columns["sentences"]
    token_places = _origins(draft, tokens.items.known, tokens.firsts)
    sentence_places = _origins(draft, sentences.items, sentences.firsts)
    for step in runner.steps[len(repairs) :]:
        step.apply(draft)

    norms = forms_of(draft, token_places[1], tokens.firsts)
    known = _with(tokens.items.known, **_located(draft, *token_places), norm=norms)
    return _with(
        docs,
        text=texts,
        lang=Names(*draft.languages[:2]),
        confidence=Numbers(draft.languages.confidences),
        normalized=draft.page.texts,
        tokens=tokens._replace(items=tokens.items._replace(known=known)),
        edits=_edits(draft),
        sentences=sentences._replace(
            items=_with(sentences.items, **_located(draft, *sentence_places))
        ),
    )


def _with(records: Records, **columns: Column) -> Records:
    return Records(records.record, {**records.columns, **columns})


def _origins(draft: Draft, spans: Any, firsts: I32) -> tuple[I64, I64]:
    rows = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))
    starts, ends = (draft.page.places(rows, spans.columns[at].values) for at in ("start", "end"))
    starts, ends = draft.origins(starts, ends)
    # Where one repair became several tokens, the first gets all of its original.
    return np.maximum(starts, np.append(0, ends)[:-1]), ends


def _located(draft: Draft, starts: I64, ends: I64) -> dict[str, Column]:
    first, last = draft.original.characters(starts, ends)
    return {"text": draft.original.cut(starts, ends), "start": Numbers(first), "end": Numbers(last)}


def _edits(draft: Draft) -> Lists:
    edits = net_edits(draft)
    place = _located(draft, edits.starts, edits.ends)
    steps = edits.steps.to_list()
    rows = np.flatnonzero([step in ("normalize", "correct") for step in steps])
    originals = draft.original.cut(edits.starts[rows], edits.ends[rows]).to_list()
    reasons = map(reason_for, originals, take(edits.replacements, rows).to_list())
    columns: dict[str, Column] = {
        "start": place["start"],
        "end": place["end"],
        "original": place["text"],
        "replacement": edits.replacements,
        "reason": replaced(edits.steps, dict(zip(rows.tolist(), reasons, strict=True))),
        "confidence": Numbers(edits.confidences),
    }
    firsts = np.searchsorted(edits.starts, draft.original.starts).astype(np.int32)
    return Lists(Records(Edit, columns), firsts)
