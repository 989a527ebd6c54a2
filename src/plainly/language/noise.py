"""Tells strings that are in no language, such as Base64, hashes and keyboard mash, from words.

It is a likelihood-ratio test of a word's best language against a null model, in which every
letter costs the same. It changes what a text is called, and never a word's scores.
"""

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel
from plainly.language.model import LONGEST_GRAM, IdentifierModel

#: The null model's score, on the scale of the letter models: for a word, and for each letter.
#: Words of a language cost about 0.8 a letter, and random letters 2.5.
_NULL_WORD, _NULL_LETTER = -13.0, -1.6
#: Chat has a few digits in a word (`gr8`, `3ala`); each further one counts.
_FREE_DIGITS, _DIGIT_EVIDENCE = 2, 2.5
#: For each run of letters beyond ASCII, which machines never write and large alphabets need.
_NULL_ACCENT = -3.0
#: A word with the most evidence of noise has no vote. It cannot outweigh two real words.
MOST_EVIDENCE, WORD_EVIDENCE = 9.0, -5.0
#: A text is `und` from this much evidence, less a share of what its best language's prior lacks.
_THRESHOLD, _PRIOR_SHARE = 8.0, 0.6
_LEAST_ORDER = 5  # scripts with shorter n-grams have too many letters, or no spaces, to be judged
_ZERO, _NINE = b"09"


@inline_kernel
def noise_evidence(
    model: IdentifierModel, word: U8, script: int, letters: int, best_score: float
) -> float:
    """The log odds of noise against the word's best language."""
    if model.scripts[script, LONGEST_GRAM] < _LEAST_ORDER:
        return _NULL_LETTER * len(word)  # by its bytes, since an ideograph says more
    digits = accents = before = 0
    for byte in word:
        digits += _ZERO <= byte <= _NINE and byte != before
        accents += byte >= 0xC0 and before < 0x80
        before = byte + 0
    null_score = _NULL_WORD + _NULL_LETTER * letters + _NULL_ACCENT * accents
    evidence = null_score - best_score + _DIGIT_EVIDENCE * max(digits - _FREE_DIGITS, 0)
    return min(max(evidence, WORD_EVIDENCE), MOST_EVIDENCE)


@inline_kernel
def chance_of_language(evidence: float, log_prior: float) -> float:
    """From the summed evidence of a text's words: 1 up to even odds, then falling to 0."""
    return min(max(1 - evidence / max(_THRESHOLD + _PRIOR_SHARE * log_prior, 1.0), 0.0), 1.0)
