"""How a candidate differs from the written word: its features, its kinds, and the promises."""

from plainly.engine.arrays import U8, U8Matrix
from plainly.engine.kernel import kernel
from plainly.normalization import features as f
from plainly.normalization import lexicon as lex
from plainly.normalization import repair_kinds as kinds
from plainly.normalization.alphabet import (
    BLANK,
    HYPHEN,
    LETTERS,
    VOWEL,
    Alphabet,
    base_form,
)
from plainly.normalization.edit_costs import shared_ends
from plainly.normalization.neighbours import skeleton_key
from plainly.normalization.shortlist import are_equal

_LOW = LETTERS - 1
#: A form is a spelling of an obscenity or a negation if it stands for that this often, in percent.
_WELL_KNOWN = 75
_HARDLY_EVER = 13


@kernel
def count_letters(bases: U8, word: U8, size: int) -> tuple[int, int, int]:
    """A word's letters with diacritics, its spaces, and its longest run of one letter."""
    accents = spaces = run = longest = 0
    for at in range(size):
        accents += bases[word[at]] != word[at] and bases[word[at]] != 0
        spaces += word[at] == BLANK
        run = run + 1 if at and word[at] == word[at - 1] else 1
        longest = max(longest, run)
    return accents, spaces, longest


@kernel
def _likeness(
    alphabet: Alphabet, written: U8, length: int, word: U8, size: int, drafts: U8Matrix
) -> int:
    ours, theirs = drafts[0], drafts[1]
    our_size = their_size = 0
    for squeeze in range(2):
        our_size = base_form(alphabet.bases, written, 0, length, squeeze == 1, ours)
        their_size = base_form(alphabet.bases, word, 0, size, squeeze == 1, theirs)
        if are_equal(ours, our_size, theirs, their_size):
            return f.SAME_LETTERS - squeeze
    found = 0
    for at in range(their_size):
        found += found < our_size and ours[found] == theirs[at]
    if found == our_size:
        return f.SUBSEQUENCE
    sounds = skeleton_key(alphabet.sounds, written, length, ours)
    return f.SAME_SOUNDS if sounds == skeleton_key(alphabet.sounds, word, size, ours) else f.UNLIKE


@kernel
def _slip_type(
    alphabet: Alphabet, written: U8, length: int, word: U8, at: int, ours: int, theirs: int
) -> int:
    """From `at` on, `ours` letters of the written word stand for `theirs` of the candidate."""
    letter, meant = written[at] & _LOW, word[at] & _LOW
    if ours == theirs == 2 and written[at] == word[at + 1] and written[at + 1] == word[at]:
        return f.SWAP
    if ours == theirs == 1:
        if alphabet.adjacent[letter, meant]:
            return f.KEY_SUBSTITUTION
        alike = alphabet.sounds[letter, VOWEL] == alphabet.sounds[meant, VOWEL]
        return f.LIKE_SOUND if alike else f.ODD_SUBSTITUTION
    if ours + theirs != 1:
        return f.SEVERAL_EDITS
    before = written[at - 1] & _LOW if at else 0
    if theirs:
        return f.UNDOUBLING if before == meant else f.DELETION
    if before == letter:
        return f.DOUBLING
    after = written[at + 1] & _LOW if at + 1 < length else 0
    is_near = alphabet.adjacent[letter, before] or alphabet.adjacent[letter, after]
    return f.KEY_INSERTION if is_near else f.ODD_INSERTION


@kernel
def _kinds(own: U8, row: U8, run: int, respaced: bool) -> int:
    """`run` is the candidate's longest run of one letter."""
    likeness, slip, length = row[f.LIKENESS], row[f.SLIP_TYPE], own[f.LENGTH] + 0
    listed, longer = row[f.FIRST_EVIDENCE + lex.LISTED_KIND] + 0, row[f.SIZE] - length
    if likeness == f.SAME_LETTERS and not (own[f.LONGEST_RUN] > 2 and longer < 0):
        if respaced:
            return kinds.SPACING | (kinds.DIACRITICS if row[f.ACCENT_GAIN] != f.EVEN else 0)
        return kinds.DIACRITICS
    if row[f.SOURCE] == f.UNMASKED:
        return kinds.DISGUISED
    if own[f.LONGEST_RUN] > max(run, 2):
        is_slip = own[f.LONGEST_RUN] == 3 and slip == f.DOUBLING and row[f.SHARED_END] > 0
        rest = 0 if likeness >= f.SAME_BASE else listed if listed else kinds.SLIP
        return kinds.SLIP if is_slip else kinds.STRETCHED | rest
    is_drawn_out = likeness == f.SAME_BASE and longer < 0 and row[f.SHARED_END] == 0
    if is_drawn_out and listed != kinds.SLIP and (listed or own[lex.IN_POSTS]):
        return kinds.STRETCHED
    is_word = own[lex.STANDING] == lex.STANDARD
    if listed:
        return kinds.REAL_WORD if is_word and listed == kinds.SLIP else listed
    is_clipped = likeness == f.SUBSEQUENCE and longer > (1 if length < 6 else 2)
    is_mishit = slip == f.SWAP or f.KEY_SUBSTITUTION <= slip <= f.KEY_INSERTION
    is_mishit = length == 3 and (is_mishit or (slip != f.SEVERAL_EDITS and not own[f.INFORMALITY]))
    if own[f.DIGITS] or is_clipped or (length < 4 and not is_mishit):
        return kinds.TEXTING
    return kinds.REAL_WORD if is_word else kinds.SLIP


@kernel
def _drops_punctuation(bases: U8, written: U8, length: int, word: U8, row: U8) -> bool:
    """Whether a hyphen goes, or a mark at the word's edge: a quotation mark, or an unseen one."""
    hyphens = 0
    for at in range(length):
        hyphens += written[at] == HYPHEN
    for at in range(row[f.SIZE]):
        hyphens -= word[at] == HYPHEN
    at_edge = bases[written[0]] == 0 or bases[written[length - 1]] == 0
    only_marks = row[f.LIKENESS] == f.SAME_LETTERS and row[f.ACCENT_GAIN] == f.EVEN
    return hyphens > 0 or (at_edge and only_marks and row[f.SIZE] < length)


@kernel
def compare(alphabet: Alphabet, written: U8, own: U8, word: U8, row: U8, drafts: U8Matrix) -> None:
    """Fill the features in `row` that depend on the letters of the two words.

    A change that is no repair at all gets no kind.
    """
    length, size = own[f.LENGTH] + 0, row[f.SIZE] + 0
    start, end = shared_ends(written, length, word, size)
    ours, theirs = length - start - end, size - start - end
    accents, spaces, run = count_letters(alphabet.bases, word, size)
    row[f.SHARED_START], row[f.SHARED_END], row[f.CHANGED_LETTERS] = start, end, max(ours, theirs)
    row[f.LENGTH_GAIN] = f.EVEN + size - length
    row[f.ACCENT_GAIN] = f.EVEN + accents - own[f.ACCENTS]
    spaces -= count_letters(alphabet.bases, written, length)[1]
    row[f.WORDS] = f.EVEN + spaces
    row[f.LIKENESS] = _likeness(alphabet, written, length, word, size, drafts)
    row[f.SLIP_TYPE] = _slip_type(alphabet, written, length, word, start, ours, theirs)
    row[f.KINDS] = _kinds(own, row, run, spaces != 0)
    if row[f.SOURCE] != f.LISTED and _drops_punctuation(alphabet.bases, written, length, word, row):
        row[f.KINDS] = 0


@kernel
def is_texting_form(own: U8) -> bool:
    """Dictionaries list letters and odd words, such as `u`, that posts hardly ever mean."""
    return bool(0 < own[f.FIRST_SEEN + lex.LIST_KEPT] <= _HARDLY_EVER)


@kernel
def known_share(row: U8) -> int:
    """How often the written form stands for the candidate, in percent, by its likeliest source."""
    share = 0
    for column in (lex.PAIR_SHARE, lex.LABEL_SHARE, lex.LIST_SHARE):
        share = max(share, row[f.FIRST_EVIDENCE + column] - 1)
    return share


@kernel
def keeps_promises(own: U8, row: U8) -> bool:
    """No slur, no obscenity that the author did not write, and no negation added or dropped."""
    written = own[lex.FLAGS] | own[f.FIRST_SEEN + lex.FORM_FLAGS]
    flags, likeness = row[lex.FLAGS], row[f.LIKENESS]
    if (written | flags) & lex.SLUR:
        return False
    is_listed, is_word = row[f.SOURCE] <= f.LISTED_SHORTER, own[lex.STANDING] == lex.STANDARD
    if flags & lex.OBSCENE and not written & lex.OBSCENE:
        is_stretched = likeness == f.SAME_BASE and own[f.LONGEST_RUN] > 2
        is_well_known = row[f.FIRST_EVIDENCE + lex.LIST_SHARE] > _WELL_KNOWN and not is_word
        if not is_stretched and not is_well_known:
            return False
    if (flags ^ written) & lex.NEGATION == 0:
        return True
    if written & lex.NEGATION:
        return False
    # A negation that the author misspelt is still theirs.
    is_near = is_listed or likeness >= f.SAME_BASE or own[f.LENGTH] > 5
    return likeness == f.SAME_LETTERS or known_share(row) > _WELL_KNOWN or (is_near and not is_word)
