"""Steps that change words into their forms."""

from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial

import numpy as np

from plainly.engine.arrays import I32, Flags
from plainly.engine.lexemes import Attribute, NewWords
from plainly.engine.masks import holds_any
from plainly.forms import columns
from plainly.forms.casing import caseless_ids, restored_ids
from plainly.forms.expressions import Expressions
from plainly.forms.parts import part_ids, tag_name
from plainly.forms.stems import STEMMERS, Suffixes, stem_ids
from plainly.forms.stop_words import stop_like_names, stops_of
from plainly.stages.chunk import Chunk
from plainly.steps.step import Names, Step, of_kinds, unmasked
from plainly.steps.token_edits import drop_tokens, join_tokens, replace_forms, respell
from plainly.tokens.kinds import HASHTAG, WORD
from plainly.tokens.table import NAME

# Equal lists share one object, and so share what is remembered about each word.
_expressions = lru_cache(maxsize=16)(Expressions)


@dataclass(frozen=True)
class FoldCase(Step):
    """Words and hashtags in Unicode's caseless form; with `spare_names`, all but names."""

    name = "fold_case"
    requires = ("words",)
    _: KW_ONLY
    spare_names: bool = False

    def apply(self, chunk: Chunk) -> None:
        words, table = chunk.words, chunk.table
        if holds_any(names := stop_like_names(words)):
            chunk.edit(table._replace(flags=table.flags | names * np.uint8(NAME)))
        respell(chunk, self.name, caseless_ids(words, self.spare_names))


@dataclass(frozen=True)
class RestoreCase(Step):
    """English words with their usual capitals."""

    name = "restore_case"
    requires = ("words",)

    def apply(self, chunk: Chunk) -> None:
        respell(chunk, self.name, restored_ids(chunk.words))


@dataclass(frozen=True)
class SplitParts(Step):
    """A token for each part of contractions, clitics and compounds (`word`), and of hashtags."""

    name = "split_parts"
    requires = ("tagged_words",)
    kinds: Names = ("word", "hashtag")

    def check(self) -> None:
        if others := sorted(set(self.kinds) - {"word", "hashtag"}):
            raise self.error(f"only word and hashtag have parts, and {others[0]} has none")

    def apply(self, chunk: Chunk) -> None:
        words, chosen = chunk.tagged_words, of_kinds(chunk, self.kinds)
        parts = part_ids(words) * chosen
        if holds_any(single := chosen & (words.kinds == HASHTAG) & (parts == 0)):
            parts[single] = words.store.values(_TAG_NAME, words.forms[single])
        replace_forms(
            chunk, self.name, _sparing_kept(chunk, words.or_forms(parts)), now_words=chosen
        )


def _tag_names(tags: NewWords) -> I32:
    return tags.store.add_strings(list(map(tag_name, tags.spellings.to_list())))


_TAG_NAME = Attribute(_tag_names)


@dataclass(frozen=True)
class MergeExpressions(Step):
    """One token for each listed run of words, with `joiner` in place of its spaces."""

    name = "merge_expressions"
    requires = ("words",)
    expressions: Names
    joiner: str = " "

    def check(self) -> None:
        if not all(expression.strip() for expression in self.expressions):
            raise self.error("an expression cannot be empty")

    def apply(self, chunk: Chunk) -> None:
        joins = _expressions(tuple(self.expressions)).joins_of(chunk.words)
        join_tokens(chunk, self.name, joins, self.joiner, WORD)


@dataclass(frozen=True)
class DropStopWords(Step):
    """Drop the stop words of each word's language, and those in `add`, but none in `keep`."""

    name = "drop_stop_words"
    requires = ("tagged_words",)
    _: KW_ONLY
    keep_negations: bool = True
    add: Names = ()
    keep: Names = ()

    def apply(self, chunk: Chunk) -> None:
        words = chunk.tagged_words
        dropped = stops_of(words, self.keep_negations) & (chunk.table.flags & NAME == 0)
        if self.add:
            dropped |= unmasked(chunk, words.store.values(_listed(tuple(self.add)), words.forms))
        if self.keep:
            dropped &= ~words.store.values(_listed(tuple(self.keep)), words.forms)
        drop_tokens(chunk, self.name, dropped)


@lru_cache(maxsize=16)
def _listed(words: tuple[str, ...]) -> Attribute[Flags]:
    return Attribute(partial(_are_in, frozenset(map(_caseless, words))))


def _are_in(listed: frozenset[str], words: NewWords) -> Flags:
    return np.array([_caseless(word) in listed for word in words.spellings.to_list()])


@dataclass(frozen=True)
class Lemmatize(Step):
    """`I saw cars` → `I see car`."""

    name = "lemmatize"
    requires = ("tagged_words",)

    def apply(self, chunk: Chunk) -> None:
        words = chunk.tagged_words
        lemmas = _sparing_kept(chunk, words.store.add(columns.lemmas(words)))
        replace_forms(chunk, self.name, np.where(words.kinds == WORD, lemmas, words.forms))


@dataclass(frozen=True)
class Stem(Step):
    """`arguing` → `argu`, by `snowball` or `porter`; or by cutting your own `suffixes`.

    With `fold_accents`, a word has the same stem whether or not its accents are written.
    """

    name = "stem"
    requires = ("tagged_words",)
    stemmer: str = "snowball"
    _: KW_ONLY
    suffixes: Names = ()
    fold_accents: bool = False

    def check(self) -> None:
        if self.stemmer not in STEMMERS:
            raise self.error(f"stemmer must be {' or '.join(STEMMERS)}, not {self.stemmer!r:.40}")

    def apply(self, chunk: Chunk) -> None:
        stemmer = Suffixes(frozenset(self.suffixes)) if self.suffixes else self.stemmer
        stems = stem_ids(chunk.tagged_words, stemmer, self.fold_accents)
        respell(chunk, self.name, _sparing_kept(chunk, stems))


def _sparing_kept(chunk: Chunk, forms: I32) -> I32:
    """The new forms, but the present one for a word in the pipeline's `keep`."""
    if not (own_words := chunk.config.own_words):
        return forms
    present = chunk.table.forms
    return np.where(chunk.store.values(own_words.is_kept, present), present, forms)


def _caseless(word: str) -> str:
    return word.casefold().replace("’", "'").replace("i\u0307", "i")
