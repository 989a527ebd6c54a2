"""Word forms for all the tokens of some texts, in any mix of languages: a value per token."""

from plainly.engine.arrays import Flags
from plainly.engine.texts import Texts
from plainly.forms.casing import caseless_ids, restored_ids
from plainly.forms.expressions import Expressions
from plainly.forms.lemmas import lemmas_of
from plainly.forms.parts import part_ids
from plainly.forms.stems import Suffixes, check_stemmer, stem_ids
from plainly.forms.stop_words import stops_of
from plainly.forms.words import Words


def parts(words: Words) -> Texts:
    """With a space between them; empty for a simple word."""
    return words.store.spellings(part_ids(words))


def lemmas(words: Words) -> Texts:
    return words.shared(lemmas_of)


def stems(words: Words, stemmer: str | Suffixes = "snowball") -> Texts:
    """`porter` is for English; with it, other languages still get their usual stemmer."""
    check_stemmer(stemmer)
    return words.store.spellings(stem_ids(words, stemmer))


def are_stop_words(words: Words, *, keep_negations: bool = True) -> Flags:
    return stops_of(words, keep_negations)


def fold_case(words: Words, *, spare_names: bool = False) -> Texts:
    """Words and hashtags in Unicode's caseless form. Links and emoticons stay."""
    return words.store.spellings(caseless_ids(words, spare_names))


def restore_case(words: Words) -> Texts:
    """English words with their usual capitals. Other languages stay."""
    return words.store.spellings(restored_ids(words))


def joins_previous(words: Words, expressions: Expressions) -> Flags:
    """Whether each token goes on with a multi-word expression that the one before is part of."""
    return expressions.joins_of(words)
