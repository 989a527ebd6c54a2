"""The sentence model: what it sees of a gap between two tokens, its tables, and its file."""

from functools import cache
from typing import NamedTuple

from plainly.engine.arrays import I16, I32, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import inline_kernel
from plainly.engine.machine import mix
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.unicode import CODE_POINTS
from plainly.engine.words import WordTable, is_sound

KIND, VERSION = "sentences", 1

# What a token is to a sentence. Kernels test ranges of these.
WORDLIKE, OTHER_SIGN, DASH, BULLET, OPENING_BRACKET, OPENING_QUOTE = range(6)
QUOTE = 6  # opens or closes, by the spaces around it
CLOSING_BRACKET, CLOSING_QUOTE, PICTURE, COMMA, SEMICOLON, COLON = range(7, 13)
ELLIPSIS, DOT, FOUR_DOTS, EXCLAIMING, FULL_STOP = range(13, 18)

# What stands between two tokens.
JOINED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

# The attributes of a gap. "Last" and "next" are the nearest words on its two sides.
(
    NOTHING,  # always 0: pads a template
    SPACING,
    MARK,  # the sign that ends the text so far, or WORDLIKE
    TRAIL,  # bits: what follows that sign
    LEAD,  # the sign after the gap, or WORDLIKE
    ENCLOSURE,  # the open quotation, and how soon it closes
    SINCE,  # words since the last mark or line break
    OPENING,  # the shape of the first of them
    AHEAD,  # how far the next mark is
    LINE,  # the length of the line so far
    USE,  # what the language makes of a dot after the last word
    LAST_BYTES,
    EARLIER_WORD,
    EARLIER_SHAPE,
) = range(14)
# Of each of the two words, from LAST and from NEXT on. The first four are the lexicon's traits.
STARTS, CAPITAL_STARTS, ENDS, DOTTED, WORD, SHAPE, NEAR_BYTES, MORE_BYTES = range(8)
TRAITS = 4
LAST, NEXT = 14, 22
TOKEN = 30  # the token after the gap
ATTRIBUTES = 31
TEMPLATE_SIZE = 4


class Model(NamedTuple):
    signs: U8  # per code point: what a token that ends in it is
    words: WordTable  # in lower case
    traits: U8Matrix  # [word + 1, trait], in steps from 1 up; an unknown word has zeros
    templates: I32Matrix  # each row names the attributes that make one feature
    weights: I16  # by the feature's hash; a power of two long


@inline_kernel
def feature(templates: I32Matrix, template: int, gap: I32) -> int:
    """Abbreviations and dots inside words get weights of their own, so as not to blur the rest."""
    code = template << 4 | gap[USE] << 1 | (gap[SPACING] == JOINED)
    code = mix(code, gap[templates[template, 0]] << 10 | gap[templates[template, 1]] << 36)
    return mix(code, gap[templates[template, 2]] | gap[templates[template, 3]] << 32)


@cache
def shipped_model() -> Model:
    file = open_model(SHIPPED / "sentences.plainly", KIND, VERSION)
    model = file.tables(Model)
    file.require(len(model.signs) == CODE_POINTS, "characters are missing")
    file.require(is_sound(model.words), "its words are unsound")
    file.require(model.traits.shape == (len(model.words.offsets), TRAITS), "traits are missing")
    file.require(
        model.templates.shape[1] == TEMPLATE_SIZE
        and 0 <= model.templates.min() <= model.templates.max() < ATTRIBUTES
        and len(model.weights).bit_count() == 1,
        "its weights do not fit its features",
    )
    return model
