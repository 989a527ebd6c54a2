import unicodedata

import pytest

from plainly.engine.folding import FOLDED, fold
from plainly.engine.lexemes import LexemeStore

FOLDS = {
    unicodedata.normalize("NFD", "comían"): "comían",
    unicodedata.normalize("NFD", "한국어"): "한국어",
    "Stra\u00adße": "Straße",
    "wo\u200brd": "word",
    "wo\u200c\u200drd": "word",
    "доро\u0301га": "дорога",
    "שָׁלוֹם": "שלום",
    "𝓗𝓮𝓵𝓵𝓸": "Hello",
    "ＳＡＬＥ": "SALE",
    "ǫᴜɪᴄᴋ": "quick",
    "ғʀᴇsʜ": "fresh",
    "isn`t": "isn't",
    "ﬁnal": "final",
    "ｶﾞｲﾄﾞ": "ガイド",
    "p\u0430yp\u0430l": "paypal",
    "прив\x65т": "привет",
}
SOUND = [
    "naïve",
    "`",
    "می\u200cروم",
    "й",
    "ѓавол",
    "µm",
    "α-helix",
    "SMS-ка",
    "ⅻ",
    "1ª",
    "x²",
    "װאָס",
    "ғылым",
    "\u200b",
]


@pytest.mark.parametrize(("written", "folded"), [*FOLDS.items(), *zip(SOUND, SOUND, strict=True)])
def test_the_store_has_the_folded_form(written, folded):
    store = LexemeStore()
    assert fold(written) == folded
    assert store.spellings(store.values(FOLDED, store.add_strings([written]))).to_list() == [folded]
