"""Plain letters for styled, full-width and look-alike ones. This needs no language."""

import re
import unicodedata

import numpy as np

from plainly.engine.arrays import I32, U8
from plainly.engine.folding import folded_ids
from plainly.engine.lexemes import Attribute, LexemeStore, NewWords
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.unicode import UNSPACED
from plainly.normalization.free_words import free_words
from plainly.normalization.guarded_words import matcher
from plainly.normalization.norms import Norms, with_replacements
from plainly.tokens.folded import folding_suspects
from plainly.tokens.scanner import Tokens

#: Greek and rare Cyrillic letters stand in for Latin ones that keyboards lack, as in Akan.
_STAND_IN = re.compile("^(?=.*[\u0400-\u04ff]).*[\u0370-\u03ff\u0500-\u052f]")
#: Some small capitals are phonetic signs. Text in small capitals has no plain letter but s and x.
_PHONETIC = re.compile("^(?=.*[\u0250-\u02af])(?!.*[\u1d00-\u1d2b]).*[a-rt-wyzðŋæθʃʒəɛɔʊɒʌ]")


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", word)))


def _plain_ids(words: NewWords) -> I32:
    """0 for a word whose letters are plain: marks and invisible characters are no disguise."""
    folded, plain = folded_ids(words), np.zeros(len(words.ids), np.int32)
    for at in np.flatnonzero(folded != words.ids).tolist():
        written, form = (words.store.spelling(ids.item(at)) for ids in (words.ids, folded))
        is_disguised = _letters(written) != _letters(form) and not _STAND_IN.search(form)
        is_disguised &= not _PHONETIC.search(written)
        if is_disguised and not matcher(("slurs",), None)(form.lower()):
            plain[at] = folded[at]
    return plain


_PLAIN = Attribute(_plain_ids)


def undisguise(
    lexemes: LexemeStore, buffer: TextBuffer, tokens: Tokens, texts: int, editable: U8, norms: Norms
) -> tuple[Tokens, Norms]:
    """Write the plain forms, and give the tokens their lexemes, for further repairs."""
    if not len(suspects := folding_suspects(buffer, tokens, texts)):
        return tokens, norms
    plain = np.zeros(len(editable), np.int32)
    plain[suspects] = lexemes.values(_PLAIN, tokens.words[suspects])
    if not plain.any():
        return tokens, norms
    found = (plain > 0) & (buffer.classes[tokens.starts[: len(plain)]] != UNSPACED)
    is_lone = np.zeros(len(plain), bool)
    is_lone[found] = [len(word) == 1 for word in lexemes.spellings(plain[found]).to_list()]
    text_of = np.repeat(np.arange(texts), np.diff(tokens.firsts[: texts + 1]))
    in_company = np.bincount(text_of[found & ~is_lone], minlength=texts)[text_of] > 0
    # A styled letter among plain words is a variable.
    found &= (in_company | ~is_lone) & (editable & free_words(buffer, tokens, texts)).view(bool)
    rows, words = np.flatnonzero(found), tokens.words[: len(plain)].copy()
    words[rows] = plain[rows]
    forms = dict(zip(rows.tolist(), lexemes.spellings(plain[rows]).to_list(), strict=True))
    return tokens._replace(words=words), with_replacements(norms, forms)
