"""Adds a user's pairs to a model that is already built."""

from plainly.engine.word_table import words_of
from plainly.normalization import lexicon as lex
from plainly.normalization.context_network import StoredNetwork
from plainly.normalization.model import NormalizerModel
from plainly.normalization.packed_words import unpacked
from plainly.normalization.repair_kinds import ALL_KINDS
from plainly.normalization.replacement_table import StoredReplacements, StoredRules, overlaid
from plainly.training.normalization.assembly import Assembly
from plainly.training.normalization.readings import Readings, count_pairs
from plainly.training.normalization.sources import Annotations
from plainly.training.normalization.vocabulary import TrainingVocabulary


def vocabulary_of(model: NormalizerModel) -> TrainingVocabulary:
    traits = model.traits.T.copy()
    traits[:, lex.FLAGS] = 0
    return TrainingVocabulary(model.alphabet, words_of(unpacked(model.words)), traits)


class Refinement(Assembly):
    """What the pairs say of a form takes the place of what the model had for it."""

    def __init__(self, language: str, base: NormalizerModel, sources: Annotations) -> None:
        readings = Readings(count_pairs(sources.pairs, language, base.alphabet))
        super().__init__(language, vocabulary_of(base), readings)
        self._base, self.splits = base, set()

    def model(self, network: StoredNetwork, kinds: int = ALL_KINDS) -> NormalizerModel:
        return self._base._replace(replacements=self.replacements())

    def replacements(self, left_out: int | None = None) -> StoredReplacements:
        return overlaid(self._base.replacements, super().replacements(left_out))

    def rules(self, left_out: int | None = None) -> StoredRules:
        return self._base.rules
