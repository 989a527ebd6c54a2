"""What a transliteration model holds: compact in its file, and linked up when it is loaded."""

from typing import NamedTuple

import numpy as np

from plainly.engine.arrays import F32, I32, I64, U8, U16, F32Matrix
from plainly.engine.model_file import ModelFile
from plainly.engine.texts import from_strings
from plainly.engine.word_table import WordTable, table_of
from plainly.transliteration.letters import GRAPHONE_BYTES, LETTERS, GraphoneModel

KIND, VERSION = "transliteration", 1
#: The first words of every lexicon stand for what is no word of it.
UNLISTED, PAUSE, FOREIGN = range(3)
PLACEHOLDERS = ("<unlisted>", "<pause>", "<foreign>")
BONUS_STEP = 1 / 8


class ScoreWeights(NamedTuple):
    letters: float  # a spelling scores this times its log probability, and its bonus if listed
    trust: float  # how many attested uses of a word weigh as much as that score
    word_pairs: float
    class_pairs: float


class Attested(NamedTuple):
    """Romanized word `i` was seen as `words[firsts[i]:firsts[i + 1]]`, so many times each."""

    firsts: I32
    words: I32
    counts: F32


class Bigrams(NamedTuple):
    """Gains are PMI: the log of how much likelier a word is after another one than anywhere."""

    pairs: I64  # first word << 32 | second word, in rising order
    gains: F32
    otherwise: F32  # by first word
    classes: U8  # a frequent word is a class of its own; others go by their last letter
    class_gains: F32Matrix


class PackedTransliteration(NamedTuple):
    """Lists of strings are UTF-8, with a newline between the items."""

    natives: U8
    letter_firsts: I32
    graphones: U16
    costs: U8
    backoffs: U8
    children: U16
    lexicon: U8
    bonuses: U8
    romanized: U8
    attested: Attested
    bigrams: Bigrams
    weights: ScoreWeights


class NativeLexicon(NamedTuple):
    words: WordTable
    bonuses: U8  # for being more frequent than its letters suggest, in `BONUS_STEP`s
    romanized: WordTable
    attested: Attested
    weights: ScoreWeights


class TransliterationModel(NamedTuple):
    letters: GraphoneModel
    lexicon: NativeLexicon
    bigrams: Bigrams


def checked_model(file: ModelFile) -> TransliterationModel:
    stored = file.tables(PackedTransliteration)
    words, romanized = _strings(stored.lexicon), _strings(stored.romanized)
    attested, bigrams = stored.attested, stored.bigrams
    file.require(
        len(PLACEHOLDERS) <= len(set(words)) == len(words) == len(stored.bonuses)
        and len(words) == len(bigrams.otherwise) == len(bigrams.classes)
        and bigrams.classes.max() < min(bigrams.class_gains.shape)
        and len(bigrams.pairs) == len(bigrams.gains),
        "its lexicon does not match its counts",
    )
    file.require(
        len(set(romanized)) == len(romanized) == len(attested.firsts) - 1
        and len(attested.words) == len(attested.counts)
        and (np.diff(attested.firsts, prepend=0, append=len(attested.words)) >= 0).all()
        and ((attested.words >= 0) & (attested.words < len(words))).all(),
        "its table of words is out of range",
    )
    lexicon = NativeLexicon(
        table_of(words), stored.bonuses, table_of(romanized), attested, stored.weights
    )
    return TransliterationModel(_letter_model(file, stored), lexicon, bigrams)


def _strings(data: U8) -> list[str]:
    return data.tobytes().decode(errors="replace").split("\n") if len(data) else []


def _letter_model(file: ModelFile, stored: PackedTransliteration) -> GraphoneModel:
    natives = from_strings(_strings(stored.natives))
    graphones, nodes = stored.graphones, len(stored.graphones)
    child_firsts = np.cumsum(np.append(1, stored.children.astype(np.int64)))
    file.require(
        nodes == len(stored.costs) == len(stored.backoffs) == len(stored.children) > 1
        and child_firsts[-1] == nodes
        and (child_firsts[:-1] > np.arange(nodes)).all()
        and graphones.max() < natives.size
        and np.diff(natives.offsets).max() <= GRAPHONE_BYTES
        and len(stored.letter_firsts) == LETTERS + 1
        and (np.diff(stored.letter_firsts, prepend=0, append=natives.size) >= 0).all(),
        "its n-grams are out of range",
    )
    suffixes = _suffix_links(stored, child_firsts)
    file.require((suffixes[1:] < np.arange(1, nodes)).all(), "its n-grams are out of order")
    return GraphoneModel(
        natives,
        stored.letter_firsts,
        graphones,
        stored.costs,
        stored.backoffs,
        child_firsts.astype(np.int32),
        suffixes,
    )


def _suffix_links(stored: PackedTransliteration, child_firsts: I64) -> I32:
    """Level by level: a node's suffix is a child of its parent's suffix."""
    nodes = len(stored.graphones)
    parents = np.append(-1, np.repeat(np.arange(nodes), stored.children))
    keys = parents << 16 | stored.graphones
    suffixes = np.zeros(nodes, np.int64)
    first = child_firsts[1]
    while first < nodes:
        level = slice(first, child_firsts[first])
        wanted = suffixes[parents[level]] << 16 | stored.graphones[level]
        suffixes[level] = np.searchsorted(keys, wanted)
        first = level.stop
    return suffixes.astype(np.int32)
