"""A language model, ready to classify the texts of a chunk."""

from collections.abc import Mapping, Sequence
from functools import cache
from os import PathLike

import numpy as np

from plainly.engine.arrays import F32, U8, F32Matrix
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.texts import from_strings
from plainly.engine.workspace import Workspace
from plainly.errors import InputError
from plainly.language.codes import admitted
from plainly.language.model import KIND, VERSION, IdentifierModel, checked_model
from plainly.language.sampling import LONG_TOKENS, settle_by_samples
from plainly.language.text_scores import Predictions, classify_texts, text_scratch
from plainly.language.word_scores import score_words, word_scratch
from plainly.tokens.folded import folded_tokens
from plainly.tokens.scanner import Tokens


class Identifier:
    def __init__(
        self,
        model: IdentifierModel,
        labels: list[str],
        scripts: Mapping[str, str] | None = None,
        names: Mapping[str, str] | None = None,
    ) -> None:
        self.model = model
        self.labels = labels
        #: Each label's ISO 15924 script and English name, where the model says.
        self.scripts, self.names = scripts or {}, names or {}

    def with_model(self, model: IdentifierModel) -> "Identifier":
        return Identifier(model, self.labels, self.scripts, self.names)

    def label_index(self, code: str) -> int:
        return admitted(code, self.labels, self.scripts)[0]

    def log_prior(self, languages: tuple[str, ...] | None = None) -> F32:
        """By label. `languages` makes its own equal, and rules the rest out with minus infinity."""
        if languages is None:
            prior = self.model.prior.copy()
        else:
            prior = np.full(len(self.labels), -np.inf, np.float32)
            for code in languages:
                family = admitted(code, self.labels, self.scripts)
                prior[family] = 0
        prior[0] = -np.inf
        if prior.max() == -np.inf:
            raise InputError("languages must name at least one language")
        return prior

    def word_scores(self, words: Sequence[str]) -> F32Matrix:
        """A row for each word: what it adds to each label's log score, before any prior.

        Inside a kernel, `word_scores.add_word_scores` gives the same.
        """
        scores = np.zeros((len(words), len(self.labels)), np.float32)
        score_words(self.model, from_strings(words), word_scratch(), scores)
        return scores

    def identify(
        self,
        workspace: Workspace,
        buffer: TextBuffer,
        tokens: Tokens,
        wanted: U8,
        prior: F32,
        out: Predictions,
    ) -> None:
        """Predict for the wanted texts whose label is still 0. Words need no ids."""
        count = len(out.labels)
        buffer, tokens = folded_tokens(workspace.lexemes, buffer, tokens, count)
        size = tokens.firsts.item(count)
        scratch = (
            text_scratch(size + count) if workspace.is_enlarged else workspace.buffers(text_scratch)
        )
        if size >= LONG_TOKENS and not len(out.scores):
            settle_by_samples(self.model, prior, buffer.data, tokens, wanted, scratch, out)
        classify_texts(self.model, prior, buffer.data, tokens, wanted, scratch, out)


def load_identifier(path: str | PathLike[str]) -> Identifier:
    file = open_model(path, KIND, VERSION)
    model, labels = checked_model(file)
    return Identifier(model, labels, file.facts.get("scripts"), file.facts.get("names"))


@cache
def shipped_identifier() -> Identifier:
    return load_identifier(SHIPPED / "language.plainly")
