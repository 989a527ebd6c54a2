"""Steps that give words the plain spelling by which a search finds them."""

from dataclasses import dataclass

from plainly.engine.arrays import I32
from plainly.engine.lexemes import Attribute, NewWords
from plainly.forms.accents import all_without_accents
from plainly.stages.chunk import Chunk
from plainly.steps.step import Step
from plainly.steps.token_edits import respell


@dataclass(frozen=True)
class FoldUnicode(Step):
    """`𝐟𝐫𝐞𝐞` → `free`: the folded form, by which words are looked up."""

    name = "fold_unicode"
    requires = ("words",)

    def apply(self, chunk: Chunk) -> None:
        respell(chunk, self.name, chunk.words.or_forms(chunk.words.ids))


@dataclass(frozen=True)
class FoldAccents(Step):
    """`cartão` → `cartao`, in Latin and Greek letters."""

    name = "fold_accents"
    requires = ("words",)

    def apply(self, chunk: Chunk) -> None:
        words = chunk.words
        respell(chunk, self.name, words.or_forms(words.store.values(_UNACCENTED, words.inflected)))


def _unaccented(words: NewWords) -> I32:
    return words.store.add_strings(all_without_accents(words.spellings.to_list()))


_UNACCENTED = Attribute(_unaccented)
