"""What a normalizer knows about its language's words, and about their known replacements."""

from typing import NamedTuple

from plainly.engine.arrays import I32, I64, U8Matrix
from plainly.engine.word_table import WordTable

#: Logarithms are stored in whole steps, this many to a nat.
STEPS = 8
#: Frequencies are per billion words. This is the logarithm of a billion.
BILLION = 166

# The rows of `WordLexicon.traits`.
(
    FREQUENCY,  # in the language at large
    IN_PROSE,  # its frequency in edited prose; 0 if it was not seen there
    IN_POSTS,  # the same, in raw posts
    STANDING,  # see below
    CAPITALIZED,  # of its uses inside a sentence: 0 if unknown, then from 1 (none) to 5 (all)
    FOREIGNNESS,  # how much commoner it is in a language that is often mixed in, in nats
    MISSPELT,  # the logarithm of the number of ways in which it is known to be miswritten
    FLAGS,
    TRAITS,
) = range(9)
#: Whether dictionaries have a word: not; only the largest; with a capital; as it is.
UNLISTED, RARE_FORM, NAME, STANDARD = range(4)
#: A word with NO_TARGET is never offered in place of another, unless a list offers it.
SLUR, OBSCENE, NEGATION, NO_TARGET = (1 << bit for bit in range(4))

# The columns of `Replacements.forms_seen`. Counts are logarithms, and shares 1 + a percentage.
(
    IN_PAIRS,  # the form's count in the corpora of pairs
    PAIRS_KEPT,  # the share of those that were left alone
    IN_LABELS,  # the same two for model-labelled posts
    LABELS_KEPT,
    LIST_KEPT,  # the share of its uses that the word list leaves alone
    FORM_FLAGS,  # as in FLAGS, for forms that the lexicon lacks
    FORM_COLUMNS,
) = range(7)
# The columns of `Replacements.evidence`, about a form and one replacement for it.
(
    PAIR_COUNT,
    PAIR_SHARE,
    LABEL_SHARE,
    LIST_SHARE,
    SUGGESTED,  # by a slang list, a list of misspellings or the corpus of a related language
    CONFUSABLE,  # the two real words are confused: 1 now and then, 2 often
    LISTED_KIND,  # of repair
    EVIDENCE_COLUMNS,
) = range(8)


class WordLexicon(NamedTuple):
    """Words and common phrases, encoded and sorted."""

    words: WordTable
    #: [word + 1, trait]. The first row, of zeros, serves words that are ABSENT.
    traits: U8Matrix


class Replacements(NamedTuple):
    """Form `i` has the replacements from `firsts[i]` up to `firsts[i + 1]`."""

    forms: WordTable  # written ones and their replacements
    forms_seen: U8Matrix
    firsts: I32
    targets: I32  # ids of forms
    evidence: U8Matrix
    merges: I64  # the set of the forms that are two words


class RewriteRules(NamedTuple):
    """Pattern `i` may be rewritten by the rules from `firsts[i]` up to `firsts[i + 1]`."""

    patterns: WordTable  # a few letters, perhaps with the word's edge; and what they become
    firsts: I32
    results: I32  # ids of patterns
    chances: I32  # in percent: how often a word with the pattern is rewritten so
