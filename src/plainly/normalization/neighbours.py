"""Finds the standard words that are near a written one, in letters or in sound.

A word's keys are its *base* (no diacritics, apostrophes or repeated letters) and its *skeleton*
(its consonant sounds), each also with any one letter left out. Near words share a key.
"""

import numpy as np

from plainly.engine.arrays import I32, I64, U8
from plainly.engine.kernel import kernel
from plainly.engine.machine import mix, prefetch
from plainly.normalization.alphabet import EDGE, LONGEST, ROW, Alphabet
from plainly.normalization.lexicon import FIRST_WORD, ID_BITS, Lexicon

BASE_KEY, SKELETON_KEY = 0, 1  # where `make_keys` puts the two whole keys
#: How far to look: same base; also same skeleton or a letter off; also a sound off.
SAME_LETTERS, NEAR, FAR = range(3)
MOST_KEYS = 2 * LONGEST + 8
_BUCKET = 16
MOST_NEIGHBOURS = MOST_KEYS * _BUCKET
_ID = (1 << ID_BITS) - 1
_VOWEL = 1
# Only common words are worth finding from afar, or from their first letters alone.
_FOUND_FROM_AFAR, _FOUND_BY_START = 40_000, 5_000


@kernel
def _key(seed: int, letters: U8, length: int, without: int) -> int:
    key, last = seed, 0
    for at in range(length):
        if at != without and letters[at] != last:
            last = letters[at] + 0
            key = mix(key, last)
    return key


@kernel
def _base(alphabet: Alphabet, word: U8, start: int, end: int, out: U8) -> int:
    length = 0
    for at in range(start, end):
        base = alphabet.bases[word[at]]
        if base != 0 and (length == 0 or out[length - 1] != base):
            out[length] = base
            length += 1
    return length


@kernel
def _skeleton(alphabet: Alphabet, word: U8, start: int, end: int, out: U8) -> int:
    length = 0
    for at in range(start, end):
        following = alphabet.numbers[word[at + 1]] + 0 if at + 1 < end else EDGE
        sound = alphabet.sounds[alphabet.numbers[word[at]], following]
        if sound > (_VOWEL if length else 0) and (length == 0 or out[length - 1] != sound):
            out[length] = sound
            length += 1
    return length


@kernel
def make_keys(
    alphabet: Alphabet, word: U8, start: int, end: int, reach: int, letters: U8, keys: I64
) -> int:
    """Write the keys of a spelled word, and return how many to search by."""
    count = 2
    length = _skeleton(alphabet, word, start, end, letters)
    keys[SKELETON_KEY] = _key(SKELETON_KEY + 1, letters, length, -1)
    for without in range(length if reach == FAR and length > 2 else 0):
        keys[count] = _key(SKELETON_KEY + 1, letters, length, without)
        count += 1
    length = _base(alphabet, word, start, end, letters)
    keys[BASE_KEY] = _key(BASE_KEY, letters, length, -1)
    if reach == SAME_LETTERS:
        return 1
    for without in range(length if length > 2 else 0):
        keys[count] = _key(BASE_KEY, letters, length, without)
        count += 1
    return count


@kernel
def find_neighbours(index: I32, keys: I64, count: int, out: I32) -> int:
    """Write the ids filed under the keys, each once, and return how many."""
    buckets = len(index) // _BUCKET - 1
    for key in range(count):
        prefetch(index, (keys[key] & buckets) * _BUCKET)
    found = 0
    for key in range(count):
        bucket, tag = (keys[key] & buckets) * _BUCKET, keys[key] >> 32 & 0xFFF
        for slot in range(bucket, bucket + _BUCKET):
            if index[slot] >> ID_BITS == tag and index[slot] != 0:
                word, is_new = index[slot] & _ID, True
                for earlier in range(found):
                    is_new &= out[earlier] != word
                out[found] = word
                found += is_new
    return found


def build_index(alphabet: Alphabet, lexicon: Lexicon) -> I32:
    """Building takes milliseconds, and spares megabytes in each model file."""
    keys = 2 * lexicon.targets + 14 * min(lexicon.targets, _FOUND_FROM_AFAR)
    index = np.zeros(_BUCKET << (keys // 10).bit_length(), np.int32)
    _fill(alphabet, lexicon, index, np.empty(ROW, np.uint8), np.empty(MOST_KEYS, np.int64))
    return index


@kernel
def _fill(alphabet: Alphabet, lexicon: Lexicon, index: I32, letters: U8, keys: I64) -> None:
    buckets = len(index) // _BUCKET - 1
    for word in range(FIRST_WORD, lexicon.targets):
        start, end = lexicon.words.offsets[word], lexicon.words.offsets[word + 1]
        count = make_keys(alphabet, lexicon.words.data, start, end, FAR, letters, keys)
        if word >= _FOUND_FROM_AFAR:
            count = 2
        elif word < _FOUND_BY_START:
            length = _base(alphabet, lexicon.words.data, start, end, letters)
            for kept in range(3, min(length - 1, 7)):
                keys[count] = _key(BASE_KEY, letters, kept, -1)
                count += 1
        for key in range(count):
            prefetch(index, (keys[key] & buckets) * _BUCKET)
        for key in range(count):
            bucket = (keys[key] & buckets) * _BUCKET
            # The commonest words come first; the last slots are kept for whole keys.
            for slot in range(bucket, bucket + _BUCKET - (0 if key < 2 else 4)):
                if index[slot] == 0:
                    index[slot] = (keys[key] >> 32 & 0xFFF) << ID_BITS | word
                    break
