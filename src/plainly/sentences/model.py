"""The sentence model: what it sees of a gap between two tokens, its tables, and its file."""

from functools import cache
from typing import NamedTuple

from plainly.engine.arrays import I8, I32, U8
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.unicode import CODE_POINTS

KIND, VERSION = "sentences", 3

# What a token is to a sentence. Kernels test ranges of these.
WORDLIKE, OTHER_SIGN, INVERTED_MARK, DASH, BULLET, OPENING_BRACKET, OPENING_QUOTE = range(7)
QUOTE = 7  # opens or closes, by the spaces around it
CLOSING_BRACKET, CLOSING_QUOTE, PICTURE, COMMA, SEMICOLON, COLON = range(8, 14)
ELLIPSIS, DOT, FOUR_DOTS, EXCLAIMING, FULL_STOP = range(14, 19)

# What stands between two tokens.
JOINED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

#: Bits of TRAIL.
CLOSED, PICTURED, MARK_APART = 1, 2, 4

# The attributes of a gap. "Last" and "next" are the nearest words on its two sides.
(
    NOTHING,  # always 0: pads a template
    SPACING,
    MARK,  # the sign that ends the text so far, or WORDLIKE
    TRAIL,  # bits: what follows that sign
    LEAD,  # the sign after the gap, or WORDLIKE
    ENCLOSURE,  # the open quotation, and how soon it closes
    SINCE,  # words since the last mark or line break
    OPENING,  # the class of the first of them, and whether the text has capitals
    AHEAD,  # how far the next mark is
    LINE,  # the length of the line so far
    USE,  # what the language makes of a dot after the last word
    LAST_BYTES,
    EARLIER_WORD,
    EARLIER_SHAPE,
    POST,  # whether the text is short and has a link, a mention, a hashtag or a picture
) = range(15)
# Of each of the two words, from LAST and from NEXT on. The first four are the lexicon's traits.
STARTS, CAPITAL_STARTS, ENDS, DOTTED, WORD, SHAPE, NEAR_BYTES, MORE_BYTES = range(8)
TRAITS = 4
LAST, NEXT = 15, 23
TOKEN = 31  # the token after the gap
ATTRIBUTES = 32
SLOT_BITS = 18


class SentenceModel(NamedTuple):
    signs: U8  # per code point: what a token that ends in it is
    lexicon: I32  # a power of two long; traits go in steps from 1 up, and are 0 if unknown
    weights: I8  # by the feature's hash


@cache
def shipped_model() -> SentenceModel:
    file = open_model(SHIPPED / "sentences.plainly", KIND, VERSION)
    model = file.tables(SentenceModel)
    file.require(len(model.signs) == CODE_POINTS, "characters are missing")
    is_sound = len(model.lexicon).bit_count() == 1 and not model.lexicon.all()
    file.require(is_sound, "its words are unsound")
    file.require(len(model.weights) == 1 << SLOT_BITS, "its weights do not fit its features")
    return model
