"""What the trees see of a word, a candidate and their context. Each feature is one byte.

None names a language or a word, so one ranker serves every language.
"""

from plainly.engine.kernel import inline_kernel
from plainly.normalization.lexicon import EVIDENCE_COLUMNS, FORM_COLUMNS, TRAITS

# Of the language: the share of its prose that the lexicon lacks, the share that has diacritics,
# whether it has a context network, and whether its nouns take a capital.
UNKNOWN_RATE, DIACRITICS_RATE, HAS_NETWORK, CAPITAL_NOUNS, PRIORS = range(5)

# Of the written word: its traits, what was seen of its form, the language's priors, and these.
FIRST_SEEN = TRAITS
FIRST_PRIOR = FIRST_SEEN + FORM_COLUMNS
(
    LENGTH,
    CASING,
    LONGEST_RUN,
    DIGITS,
    ACCENTS,  # the number of letters with diacritics
    INFORMALITY,  # how much commoner it is in posts than in prose
    SURPRISAL,  # per letter, by the character model
    WORST_LETTER,
    AFTER_STEM,  # the letters that follow its longest start which is a word
    COMPOUND,  # the frequency of the rarer part, if it is two words
    BETWEEN_WORDS,  # the letters between its longest start and its longest end that are words
    ANALOGY,  # the summed chances that it is a form of a known word
    EXPECTED,  # its frequency, or what its letters or its relatives predict if that is more
    RIVALS,  # the number of its candidates
    NOISE,  # the screen's chance, in percent, that it needs a change
    STRIPPED,  # the same, for lost diacritics alone
    WORD_FEATURES,
) = range(FIRST_PRIOR + PRIORS, FIRST_PRIOR + PRIORS + 17)

# Of a candidate: its traits, the evidence for it, and these.
FIRST_EVIDENCE = TRAITS
(
    SIZE,
    KINDS,
    SOURCE,
    COST,  # of the edits
    SCORE,  # its frequency less the cost
    MARGIN,  # of the score over the written word's frequency
    OVER_EXPECTED,  # of the score over the written word's EXPECTED
    RELATIVES,  # as ANALOGY, for a candidate that the lexicon lacks
    LEAD,  # of the score over the best of the other candidates
    PROSE_GAIN,
    SURPRISAL_GAIN,
    LENGTH_GAIN,
    ACCENT_GAIN,
    LIKENESS,  # see below
    SLIP_TYPE,  # see below
    SHARED_START,
    SHARED_END,
    CHANGED_LETTERS,
    WORDS,
    RULE_CHANCE,
    PRIOR,  # the screen's log odds
    CANDIDATE_FEATURES,
) = range(TRAITS + EVIDENCE_COLUMNS, TRAITS + EVIDENCE_COLUMNS + 22)
LISTED, LISTED_SHORTER, NEIGHBOUR, REWRITTEN, RESPELLED, SPLIT, DOUBLED, UNMASKED = range(8)
#: The written word: is none of these; sounds alike; only lacks letters; also differs in repeated
#: letters; differs only in diacritics, marks and spaces.
UNLIKE, SAME_SOUNDS, SUBSEQUENCE, SAME_BASE, SAME_LETTERS = range(5)
#: The one edit between the two words, from the least to the most usual.
(
    SEVERAL_EDITS,
    ODD_INSERTION,
    ODD_SUBSTITUTION,
    LIKE_SOUND,
    KEY_SUBSTITUTION,
    KEY_INSERTION,
    DELETION,
    SWAP,
    DOUBLING,
    UNDOUBLING,
) = range(10)

SCREEN_FEATURES = WORD_FEATURES + CANDIDATE_FEATURES
(
    WRITTEN_FIT,  # by the context network
    CANDIDATE_FIT,
    FIT_GAIN,
    POSTERIOR,  # the prior with the gain counted in
    POSTERIOR_LEAD,
    READING_LEAD,  # by its share of the form's known readings and its fit, over the other readings
    NOISY_CHANNEL,  # the margin and the gain together
    LEFT_CLASS,  # each LEFT is followed by its RIGHT
    RIGHT_CLASS,
    LEFT_GLUED,
    RIGHT_GLUED,
    LEFT_NOISE,
    RIGHT_NOISE,
    LEFT_FREQUENCY,
    RIGHT_FREQUENCY,
    LEFT_FOREIGN,
    RIGHT_FOREIGN,
    STARTS_SENTENCE,
    RECURS,  # the same word is nearby
    IS_PUNCTUATED,  # 1 for a capital at the text's start, 1 for a stop at its end
    TEXT_WORDS,  # the rest describe the other words nearby
    TEXT_NOISE,
    TEXT_NOISIEST,
    TEXT_STRIPPED,
    TEXT_ACCENTED,
    NOISE_SHARE,
    ACCENTED_SHARE,
    UNKNOWN_SHARE,
    FOREIGN_SHARE,
    TITLE_SHARE,
    UPPER_SHARE,
    INFORMAL_SHARE,
    FORMAL_SHARE,
    FEATURES,
) = range(SCREEN_FEATURES, SCREEN_FEATURES + 34)
#: A difference of nothing, as a byte.
EVEN = 128


@inline_kernel
def as_byte(value: int) -> int:
    return 0 if value < 0 else 255 if value > 255 else value


@inline_kernel
def signed_byte(value: int) -> int:
    return as_byte(EVEN + value)
