"""What a normalizer knows about its language's words."""

from typing import NamedTuple

from plainly.engine.arrays import I32, U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.word_table import ABSENT, WordTable, find_word, hash_bytes
from plainly.normalization.hashed import is_member

# The first ids are not words, but stand for what else a context can hold.
_KINDS = ("<edge>", "<unknown>", "<number>", "<stop>", "<comma>", "<sign>", "<name>")
TEXT_EDGE, UNKNOWN, A_NUMBER, A_STOP, A_COMMA, A_SIGN, A_HANDLE, FIRST_ENDING = range(8)
#: Words that are too rare to count are known by their ending, if it is among this many.
ENDINGS = 96
CLASS_NAMES = (*_KINDS, *(f"<ending{number}>" for number in range(ENDINGS)))
FIRST_WORD = len(CLASS_NAMES)
#: Ids fit in this many bits, so that three make one key.
ID_BITS = 19

# The columns of `Lexicon.traits`. Frequencies and counts are logarithms; shares are percentages.
(
    FREQUENCY,  # in the language at large
    IN_POSTS,  # its count in raw posts
    IN_CONTEXTS,  # its count in the context model
    STANDING,  # see below
    CAPITALIZED,  # the share of its uses inside a sentence that have a capital
    FOREIGNNESS,  # how much commoner it is in some other language
    IN_PROSE,  # its count in edited prose
    SEEN,  # its count as a written word in the training pairs
    SEEN_KEPT,  # the share of those that were left alone
    SEEN_AS_STANDARD,  # its count on the standard side of the pairs
    MISSPELLED,  # the count of its listed misspellings
    LABEL_KEPT,  # 1 + the share of its uses that the word list leaves alone; 0 if not listed
    FLAGS,
    WORD_CLASS,  # shared by words that are used alike
    TRAITS,
) = range(15)
NOT_STANDARD, RARE_FORM, NAME, UNCOMMON, COMMON = range(5)
SLUR, OBSCENE, NEGATION, DELIBERATE, STARTS_MERGE = (1 << bit for bit in range(5))
#: Shifted by a casing up to UPPER_CASE, this flag says that a quick search would find nothing.
SETTLED = 1 << 5

# The columns of `Lexicon.evidence`, about a word and one listed replacement for it.
PAIR_SEEN, PAIR_SHARE, LABEL_SHARE, MISSPELLING, KINDRED_SHARE, MINED, EVIDENCE = range(7)


class Lexicon(NamedTuple):
    words: WordTable  # spelled; words that can be replacements come first, commonest first
    targets: int  # the number of ids that can be replacements
    traits: U8Matrix
    rare_forms: U8  # a Bloom filter of further standard words
    firsts: I32  # word `i` has the listed replacements from `firsts[i]` up to `firsts[i + 1]`
    replacements: I32
    evidence: U8Matrix


@kernel
def look_up(lexicon: Lexicon, word: U8, start: int, end: int) -> tuple[int, int]:
    """A spelled word's id (UNKNOWN if it has none) and its standing."""
    found = find_word(lexicon.words, word, start, end)
    if found != ABSENT:
        return found, lexicon.traits[found, STANDING] + 0
    is_rare_form = is_member(lexicon.rare_forms, hash_bytes(word, start, end, 0))
    return UNKNOWN, RARE_FORM if is_rare_form else NOT_STANDARD
