"""Steps that change words: by the pipeline's models, or into their forms."""

from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

import numpy as np

from plainly.forms import columns
from plainly.forms.expressions import Expressions
from plainly.forms.parts import tag_name
from plainly.forms.stems import STEMMERS, Suffixes
from plainly.forms.words import ITSELF, pick
from plainly.steps.columns import distinct, mapped
from plainly.steps.draft import Draft
from plainly.steps.step import Names, Step, of_kinds
from plainly.steps.token_edits import drop_tokens, join_tokens, replace_tokens
from plainly.tokens.kinds import HASHTAG, WORD

# Equal lists share one object, and so share what is remembered about each word.
_expressions = lru_cache(maxsize=16)(Expressions)


@dataclass(frozen=True)
class Rewrite(Step):
    def apply(self, draft: Draft) -> None:
        draft.rewrite(self.name)


@dataclass(frozen=True)
class Normalize(Rewrite):
    """`c u tmrw` → `see you tomorrow`, with the pipeline's normalizer and settings."""

    name = "normalize"


@dataclass(frozen=True)
class Correct(Rewrite):
    """`a probelm` → `a problem`: spelling only."""

    name = "correct"


@dataclass(frozen=True)
class Expand(Rewrite):
    """`imho she's late` → `in my humble opinion she is late`."""

    name = "expand"


@dataclass(frozen=True)
class FoldCase(Step):
    """Words and hashtags in Unicode's caseless form; with `spare_names`, all but names."""

    name = "fold_case"
    _: KW_ONLY
    spare_names: bool = False

    def apply(self, draft: Draft) -> None:
        words = draft.words()
        draft.note_names(columns.are_stop_like_names(words))
        folded = columns.fold_case(words, spare_names=self.spare_names)
        replace_tokens(draft, self.name, words.forms, folded, apart=False)


@dataclass(frozen=True)
class RestoreCase(Step):
    """English words with their usual capitals."""

    name = "restore_case"

    def apply(self, draft: Draft) -> None:
        words = draft.words()
        replace_tokens(draft, self.name, words.forms, columns.restore_case(words), apart=False)


@dataclass(frozen=True)
class SplitParts(Step):
    """A token for each part of contractions, clitics and compounds (`word`), and of hashtags."""

    name = "split_parts"
    kinds: Names = ("word", "hashtag")

    def check(self) -> None:
        if others := sorted(set(self.kinds) - {"word", "hashtag"}):
            raise self.error(f"only word and hashtag have parts, and {others[0]} has none")

    def apply(self, draft: Draft) -> None:
        words, chosen = draft.tagged_words(), of_kinds(draft, self.kinds)
        parts = columns.parts(words)
        has_parts = chosen & (np.diff(parts.offsets) > 0)
        new = pick(parts, np.where(has_parts, np.arange(parts.size), ITSELF), words.forms)
        new = mapped(new, chosen & ~has_parts & (words.kinds == HASHTAG), tag_name)
        replace_tokens(draft, self.name, words.forms, new, now_words=chosen)
        tags = np.flatnonzero(chosen & (words.kinds == HASHTAG))
        texts = np.unique(np.searchsorted(words.firsts, tags, "right") - 1)
        is_unknown = np.array([name == "und" for name in words.languages])[words.labels[texts]]
        if is_unknown.any():
            draft.detect_again(texts[is_unknown])


@dataclass(frozen=True)
class MergeExpressions(Step):
    """One token for each listed run of words, with `joiner` in place of its spaces."""

    name = "merge_expressions"
    expressions: Names
    joiner: str = " "

    def check(self) -> None:
        if not all(expression.strip() for expression in self.expressions):
            raise self.error("an expression cannot be empty")

    def apply(self, draft: Draft) -> None:
        joins = columns.joins_previous(draft.words(), _expressions(tuple(self.expressions)))
        join_tokens(draft, self.name, joins, self.joiner)


@dataclass(frozen=True)
class DropStopWords(Step):
    """Drop the stop words of each word's language, and those in `add`, but none in `keep`."""

    name = "drop_stop_words"
    _: KW_ONLY
    keep_negations: bool = True
    add: Names = ()
    keep: Names = ()

    def apply(self, draft: Draft) -> None:
        words = draft.tagged_words()
        dropped = columns.are_stop_words(words, keep_negations=self.keep_negations)
        dropped &= ~draft.noted_names()
        if self.add or self.keep:
            written, ids = distinct(words.forms)
            forms = list(map(_caseless, written))
            added, kept = (
                np.fromiter(map({*map(_caseless, own)}.__contains__, forms), bool)[ids]
                for own in (self.add, self.keep)
            )
            dropped = (dropped | (added & ~draft.tokens.is_masked)) & ~kept
        drop_tokens(draft, self.name, dropped)


@dataclass(frozen=True)
class Lemmatize(Step):
    """`I saw cars` → `I see car`."""

    name = "lemmatize"

    def apply(self, draft: Draft) -> None:
        words = draft.tagged_words()
        rows = np.where(words.kinds == WORD, np.arange(len(words.kinds)), ITSELF)
        replace_tokens(
            draft, self.name, words.forms, pick(columns.lemmas(words), rows, words.forms)
        )


@dataclass(frozen=True)
class Stem(Step):
    """`arguing` → `argu`, by `snowball` or `porter`; or by cutting your own `suffixes`."""

    name = "stem"
    stemmer: str = "snowball"
    _: KW_ONLY
    suffixes: Names = ()

    def check(self) -> None:
        if self.stemmer not in STEMMERS:
            raise self.error(f"stemmer must be {' or '.join(STEMMERS)}, not {self.stemmer!r:.40}")

    def apply(self, draft: Draft) -> None:
        words = draft.tagged_words()
        stemmer = Suffixes(frozenset(self.suffixes)) if self.suffixes else self.stemmer
        replace_tokens(draft, self.name, words.forms, columns.stems(words, stemmer), apart=False)


def _caseless(word: str) -> str:
    return word.casefold().replace("’", "'").replace("i\u0307", "i")
