"""Finds the standard words that are near a written one, in letters or in sound.

A word's keys are its *base* (no diacritics, marks or repeated letters) and its *skeleton* (its
consonant sounds). Common words are also filed with any one letter of those left out, as in
SymSpell, so that near words share a key.
"""

import numpy as np

from plainly.engine.arrays import I32, I64, U8, U8Matrix
from plainly.engine.fingerprints import home_slot
from plainly.engine.kernel import kernel
from plainly.engine.machine import mix, prefetch
from plainly.engine.word_table import WordTable
from plainly.normalization.alphabet import EDGE, LETTERS, LONGEST, ROW, VOWEL, Alphabet, base_form

BASE_KEY, SKELETON_KEY = 0, 1  # where `make_keys` puts the two whole keys
#: How far to look: same base; also same skeleton or a letter off; also a sound off.
CLOSE, NEAR, FAR = range(3)
MOST_KEYS = 2 * LONGEST + 8
MOST_NEIGHBOURS = 256
ID_BITS = 20
#: Only the commonest words are worth finding from afar, or from their first letters alone.
FOUND_FROM_AFAR, _FOUND_BY_START = 22_000, 4_000
#: The most words under one whole base, and under any other key.
_MOST_VARIANTS, _MOST_ALIKE = 24, 7
_TAG = (1 << 31 - ID_BITS) - 1


@kernel
def _key(seed: int, letters: U8, length: int, without: int) -> int:
    key, last = seed, 0
    for at in range(length):
        if at != without and letters[at] != last:
            last = letters[at] + 0
            key = (key + last) * 0x100000001B3
    return mix(key, seed)


@kernel
def _skeleton(sounds: U8Matrix, word: U8, start: int, end: int, out: U8) -> int:
    length = 0
    for at in range(start, end):
        following = word[at + 1] & LETTERS - 1 if at + 1 < end else EDGE
        sound = sounds[word[at] & LETTERS - 1, following]
        if sound > (VOWEL if length else 0) and (length == 0 or out[length - 1] != sound):
            out[length] = sound
            length += 1
    return length


@kernel
def skeleton_key(sounds: U8Matrix, word: U8, length: int, letters: U8) -> int:
    return _key(2, letters, _skeleton(sounds, word, 0, length, letters), -1)


@kernel
def make_keys(
    bases: U8, sounds: U8Matrix, word: U8, start: int, end: int, reach: int, letters: U8, keys: I64
) -> int:
    """Write the keys of an encoded word, and return how many. `letters` is left with its base."""
    count = 1
    if reach != CLOSE:
        length = _skeleton(sounds, word, start, end, letters)
        for without in range(-1, length if reach == FAR and length > 3 else 0):
            keys[count] = _key(2, letters, length, without)
            count += 1
    length = base_form(bases, word, start, end, True, letters)
    keys[BASE_KEY] = _key(1, letters, length, -1)
    for without in range(length if length > 2 and reach != CLOSE else 0):
        keys[count] = _key(1, letters, length, without)
        count += 1
    return count


@kernel
def find_neighbours(index: I32, keys: I64, count: int, out: I32) -> int:
    """Write the ids filed under the keys, and return how many. A few are no neighbours at all."""
    for key in range(count):
        prefetch(index, home_slot(keys[key], len(index)))
    found = 0
    for key in range(count):
        slot = home_slot(keys[key], len(index))
        while index[slot] != 0 and found < MOST_NEIGHBOURS:
            if index[slot] >> ID_BITS == keys[key] & _TAG:
                word, is_new = (index[slot] & (1 << ID_BITS) - 1) - 1, True
                for earlier in range(found):
                    is_new &= out[earlier] != word
                out[found] = word
                found += is_new
            slot = slot + 1 if slot + 1 < len(index) else 0
    return found


def build_index(alphabet: Alphabet, words: WordTable, ids: I32) -> I32:
    """`ids` are the words to file, commonest first. This spares megabytes in each model file."""
    common = ids[:FOUND_FROM_AFAR]
    keys = len(ids) + int((2 * np.diff(words.offsets)[common] + 5).sum())
    index = np.zeros(keys * 3 // 2 + 2, np.int32)
    scratch = np.empty(ROW, np.uint8), np.empty(MOST_KEYS, np.int64)
    _file_words(alphabet.bases, alphabet.sounds, words, ids, index, *scratch)
    return index


@kernel
def _file_words(
    bases: U8, sounds: U8Matrix, words: WordTable, ids: I32, index: I32, letters: U8, keys: I64
) -> None:
    for rank, word in enumerate(ids):
        start, end = words.offsets[word], words.offsets[word + 1]
        reach = FAR if rank < FOUND_FROM_AFAR else CLOSE
        count = make_keys(bases, sounds, words.data, start, end, reach, letters, keys)
        if rank < _FOUND_BY_START:
            for kept in range(
                3, min(base_form(bases, words.data, start, end, True, letters) - 1, 7)
            ):
                keys[count] = _key(1, letters, kept, -1)
                count += 1
        for key in range(count):
            prefetch(index, home_slot(keys[key], len(index)))
        for key in range(count):
            slot, tag, alike = home_slot(keys[key], len(index)), keys[key] & _TAG, 0
            while index[slot] != 0:
                alike += index[slot] >> ID_BITS == tag
                slot = slot + 1 if slot + 1 < len(index) else 0
            if alike < (_MOST_VARIANTS if key == BASE_KEY else _MOST_ALIKE):
                index[slot] = tag << ID_BITS | word + 1
