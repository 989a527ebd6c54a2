"""Runs a pipeline's steps over one piece of a batch."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from plainly.analysis.answers import Column, Lists, Names, Numbers, Records
from plainly.analysis.cuts import characters_piece
from plainly.analysis.plan import Plan
from plainly.analysis.stages import Stages
from plainly.engine.texts import Texts
from plainly.engine.workspace import Workspace, borrow_workspace
from plainly.normalization.norms import KEPT, MERGED, Norms
from plainly.steps.draft import Draft, Languages, Spans, Tagged
from plainly.steps.results import Result, Term
from plainly.steps.splices import Changes, slices
from plainly.steps.step import Step
from plainly.steps.words import Normalize
from plainly.tokens.kinds import KIND_NAMES


@dataclass(frozen=True)
class Runner:
    """Some steps, and the models that they ask for tokens, languages and repairs."""

    listed: Sequence[Step] | None
    plan: Plan
    expand: Callable[[Stages], Norms]

    @property
    def steps(self) -> Sequence[Step]:
        return (Normalize(),) if self.listed is None else self.listed

    def draft(self, texts: Texts) -> Draft:
        draft = Draft(texts, self)
        for step in self.steps:
            step.apply(draft)
        return draft

    def output(self, texts: Texts) -> Texts:
        return self.draft(texts).page.texts

    def tokens(self, texts: Texts) -> Lists:
        draft = self.draft(texts)
        return _token_lists(draft, draft.tokens)

    def characters(self, texts: Texts) -> Lists:
        return characters_piece(self.output(texts))

    def results(self, texts: Texts) -> Records:
        draft = self.draft(texts)
        tokens = draft.tokens
        starts, ends = draft.original.characters(*draft.origins(tokens.starts, tokens.ends))
        terms: dict[str, Column] = {
            "text": draft.page.cut(tokens.starts, tokens.ends),
            "start": Numbers(starts),
            "end": Numbers(ends),
            "kind": Names(KIND_NAMES, tokens.kinds.astype(np.int32)),
        }
        columns: dict[str, Column] = {
            "text": texts,
            "lang": Names(*draft.languages[:2]),
            "output": draft.page.texts,
            "tokens": Lists(Records(Term, terms), draft.firsts(tokens)),
        }
        return Records(Result, columns)

    def trace(self, texts: Texts) -> "_ByName":
        draft, seen = Draft(texts, self), Counter[str]()
        columns = {"input": _token_lists(draft, draft.peek())}
        for step in self.steps:
            step.apply(draft)
            seen[step.name] += 1
            label = step.name if seen[step.name] == 1 else f"{step.name} {seen[step.name]}"
            columns[label] = _token_lists(draft, draft.peek())
        return _ByName(Records(dict, columns))

    def cut(self, texts: Texts, languages: Languages | None) -> tuple[Spans, Languages]:
        with borrow_workspace() as workspace:
            stages, languages = _identified(self.plan, texts, workspace, languages)
            stages.settle_tokens()
            tokens, total = stages.tokens, stages.tokens.firsts[texts.size]
            starts, ends = (at[:total].astype(np.int64) for at in (tokens.starts, tokens.ends))
            return Spans(
                starts, ends, tokens.kinds[:total].copy(), np.zeros(total, bool)
            ), languages

    def tag(self, texts: Texts, languages: Languages) -> Tagged:
        with borrow_workspace() as workspace:
            stages, _ = _identified(self.plan, texts, workspace, languages)
            stages.settle_tokens()
            names, labels, confidences = stages.tag()
            stops = stages.tokens.firsts[1 : texts.size + 1]
            ends = stages.tokens.ends[: len(labels)].astype(np.int64)
            ends = np.insert(ends, stops, stages.buffer.starts[1 : texts.size + 1])
            labels = np.insert(labels, stops, len(names))
            return Tagged(ends, [*names, ""], labels, np.insert(confidences, stops, 0))

    def rewrite(
        self, step: str, texts: Texts, languages: Languages | None
    ) -> tuple[Changes, Languages]:
        plan = _spelling_only(self.plan) if step == "correct" else self.plan
        with borrow_workspace() as workspace:
            stages, languages = _identified(plan, texts, workspace, languages)
            if step == "expand":
                norms = self.expand(stages)
            else:
                stages.settle_tokens()
                norms = stages.normalize()
            edited = np.flatnonzero(norms.reasons > KEPT)
            unmerged = np.flatnonzero(np.append(norms.reasons, KEPT) != MERGED)
            last = unmerged[np.searchsorted(unmerged, edited, "right")] - 1
            changes = Changes(
                stages.tokens.starts[edited].astype(np.int64),
                stages.tokens.ends[last].astype(np.int64),
                slices(norms.data, norms.starts[edited], norms.ends[edited]),
                None if step == "expand" else norms.confidences[edited],
            )
            return changes, languages


class _ByName(NamedTuple):
    """A dictionary for each text; for Arrow, a struct."""

    records: Records

    def to_list(self) -> list[dict[str, Any]]:
        columns = self.records.columns
        rows = zip(*(column.to_list() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def to_arrow(self) -> Any:
        return self.records.to_arrow()


def _identified(
    plan: Plan, texts: Texts, workspace: Workspace, known: Languages | None
) -> tuple[Stages, Languages]:
    stages = Stages(plan, texts, workspace)
    if known is None:
        stages.identify()
        known = Languages(plan.identifier.labels, stages.labels.copy(), stages.confidences.copy())
    stages.labels[:], stages.confidences[:] = known.labels, known.confidences
    return stages, known


def _spelling_only(plan: Plan) -> Plan:
    settings = plan.normalizing.settings._replace(spelling_only=True)
    return replace(plan, normalizing=replace(plan.normalizing, settings=settings))


def _token_lists(draft: Draft, tokens: Spans) -> Lists:
    return Lists(draft.page.cut(tokens.starts, tokens.ends), draft.firsts(tokens))
