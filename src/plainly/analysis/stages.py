"""The stages, in order, over one piece of a batch. A function runs only those that it needs."""

from collections.abc import Mapping

import numpy as np

from plainly.analysis.natives import transliterate_words
from plainly.analysis.plan import Plan
from plainly.engine.arrays import I32, I64, U8
from plainly.engine.masks import all_of, holds_any
from plainly.engine.texts import Texts
from plainly.engine.workspace import Workspace
from plainly.normalization.cores import with_punctuation, word_cores
from plainly.normalization.norms import Norms
from plainly.segmentation.words import cut_words
from plainly.sentences.model import shipped_model
from plainly.sentences.splitter import Sentences, Splitter
from plainly.tagging.tagger import Tags
from plainly.tokens.conventions import COMMON, conventions
from plainly.tokens.given import given_tokens
from plainly.tokens.scanner import Tokens
from plainly.tokens.tokenizer import tokenizer_for


class Stages:
    """Starts with the texts cut into tokens as far as that goes without their languages."""

    def __init__(self, plan: Plan, texts: Texts, workspace: Workspace) -> None:
        self._plan, self._workspace = plan, workspace
        self._tokenizer = tokenizer_for(workspace, texts)
        self._given = False
        self.count = texts.size
        self.buffer = self._tokenizer.buffer
        column = COMMON if plan.label is None else plan.columns.item(plan.label)
        self.tokens = self._scanned = self._tokenizer.cut(texts, column, plan.conventions)
        self.labels = np.zeros(self.count, np.int32)
        if plan.label:
            self.labels.fill(plan.label)
        self.confidences = np.zeros(self.count, np.float32)

    def identify(self, wanted: U8 | None = None) -> None:
        """Fill `labels` and `confidences`, for the wanted texts or for all."""
        plan = self._plan
        if plan.label is not None:
            self.labels[:], self.confidences[:] = plan.label, 1
            return
        if wanted is None:
            wanted = self._workspace.buffers(all_of)
        plan.identifier.identify(
            self._workspace,
            self.buffer,
            self.tokens,
            self.count,
            wanted,
            plan.choice,
            self.labels,
            self.confidences,
        )

    def settle_tokens(self) -> None:
        """Cut by their language the texts whose tokens depend on it; cut unspaced runs."""
        plan = self._plan
        if plan.label is None:
            self.tokens = self._tokenizer.cut_again(plan.columns, self.labels)
        language = None if plan.label is None else plan.identifier.labels[plan.label]
        self.tokens = cut_words(
            self._workspace, self.buffer, self.tokens, self.count, language, plan.segmenter
        )

    def split_sentences(self, *, identified: bool) -> Sentences:
        """Unless the texts are `identified`, only those whose sentences depend on it will be."""
        plan = self._plan
        tables = plan.conventions or conventions()
        splitter = Splitter(shipped_model(), tables, self.buffer, self._scanned, self.count)
        if identified:
            splitter.split(plan.columns[self.labels])
        else:
            splitter.split(np.full(self.count, COMMON, np.int32))
            if holds_any(splitter.undecided):
                self.identify(splitter.undecided)
                splitter.split_again(plan.columns[self.labels])
        return splitter.sentences()

    def use_tokens(self, sizes: I64, firsts: I32) -> None:
        """Take the caller's tokens in place of the scanner's."""
        self.tokens = given_tokens(self.buffer, self.tokens, sizes, firsts)
        self._given = True

    def tag(self, *, with_confidences: bool = True) -> Tags:
        return self._plan.words.tag(
            self._workspace, self.buffer, self._cores(), self.labels, with_confidences
        )

    def transliterate(self, masks: Mapping[str, U8]) -> Norms:
        return transliterate_words(self._workspace, self.buffer, self.tokens, self.count, masks)

    def normalize(self, tags: Tags | None = None) -> Norms:
        plan, workspace, buffer, cores = self._plan, self._workspace, self.buffer, self._cores()
        editable = all_of(cores.firsts.item(self.count))
        names, labels = plan.identifier.labels, self.labels
        division = None
        if plan.normalizing.follows_words(None if plan.label is None else names[plan.label]):
            division = plan.words.divide(workspace, buffer, cores, labels, tags)
        norms = plan.normalizing.run(workspace, buffer, cores, names, labels, editable, division)
        return with_punctuation(buffer, self.tokens, cores, norms) if self._given else norms

    def _cores(self) -> Tokens:
        return word_cores(self.buffer, self.tokens) if self._given else self.tokens
