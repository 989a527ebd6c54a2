"""What the ranker sees of a word, a candidate and their context. Each feature is one byte."""

from plainly.engine.kernel import inline_kernel
from plainly.normalization.lexicon import EVIDENCE, TRAITS

# Of the written word, after its traits in the lexicon.
(
    LENGTH,
    ODDNESS,  # per letter
    DIGITS,
    LONGEST_RUN,
    DIACRITICS,
    CASING,
    NOISINESS,  # a rough chance, in percent, that it needs a change
    CANDIDATES,
    WORD_FEATURES,
) = range(TRAITS, TRAITS + 9)

# Of a candidate, after its traits in the lexicon and the evidence for it.
FIRST_EVIDENCE = TRAITS
(
    SOURCE,
    COST,
    COST_PER_LETTER,
    SCORE,  # its frequency less its cost
    LEAD,  # over the best of the other candidates
    FREQUENCY_GAIN,
    ODDNESS_GAIN,
    LENGTH_GAIN,
    DIACRITICS_GAIN,
    LIKENESS,  # see below
    SHARED_START,
    SHARED_END,
    WORDS,
    INNER_PAIR,  # the count of its first and last words together
    SHORTEST_WORD,
    SAME_CLASS,
    EDIT_CHANCE,  # that the letters which differ are changed so
    EDIT_CHANCE_LEFT,  # the same, after this letter
    EDIT_CHANCE_RIGHT,  # the same, before this letter
    PRIOR,  # the screen's log odds
    CANDIDATE_FEATURES,
) = range(TRAITS + EVIDENCE, TRAITS + EVIDENCE + 21)
LISTED, NEIGHBOUR, REWRITTEN, SPLIT, DOUBLED, MERGED_WITH_NEXT = range(6)
UNLIKE, SAME_SKELETON, STARTS_ALIKE, SAME_BASE = range(4)

# How a word fits between its neighbours: given for the written word, then for the candidate.
LEFT_COUNT, LEFT_LIFT, RIGHT_COUNT, RIGHT_LIFT, USAGE, BEFORE, AROUND, AFTER = range(8)
FIT_FEATURES = 8
WRITTEN_FIT = WORD_FEATURES + CANDIDATE_FEATURES
CANDIDATE_FIT = WRITTEN_FIT + FIT_FEATURES
(
    LIFT_GAIN,
    PAIRS_GAIN,
    TRIPLES_GAIN,
    USAGE_GAIN,
    READING_LEAD,  # by the word list and usage, over the other readings and the word itself
    CONTEXT_LEAD,  # over the best of the other candidates, with the context counted in
    POSTERIOR,  # the prior and the gain in usage together
    POSTERIOR_LEAD,
    LEFT_CLASS,
    RIGHT_CLASS,
    LEFT_CASING,
    RIGHT_CASING,
    NEAR_NOISE,  # of the two neighbours
    STARTS_SENTENCE,
    POST_WORDS,  # the rest describe the post's other words
    POST_NOISE,
    POST_NOISIEST,
    POST_UNKNOWN,
    POST_FOREIGN,
    POST_CAPITALS,
    POST_SHOUTING,
    POST_DIACRITICS,
    FEATURES,
) = range(CANDIDATE_FIT + FIT_FEATURES, CANDIDATE_FIT + FIT_FEATURES + 23)


@inline_kernel
def as_byte(value: int) -> int:
    return 0 if value < 0 else 255 if value > 255 else value


@inline_kernel
def signed_byte(value: int) -> int:
    """A difference as a byte; 128 is none."""
    return as_byte(128 + value)
