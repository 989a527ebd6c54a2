"""Builds the transliteration models, from word pairs, word frequencies and running text."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from plainly.engine.arrays import U8
from plainly.engine.model_file import save_model
from plainly.training.transliteration.alignment import Graphone, align
from plainly.training.transliteration.chat import respell
from plainly.training.transliteration.corpus import (
    Pair,
    TransliterationCorpus,
    is_usable,
    read_corpus,
    romanized_uses,
)
from plainly.training.transliteration.deciphering import decipher
from plainly.training.transliteration.ngrams import estimate
from plainly.training.transliteration.pivot import add_hindi_pairs
from plainly.training.transliteration.word_model import bigrams, bonuses, surprises
from plainly.transliteration.model import (
    KIND,
    PLACEHOLDERS,
    VERSION,
    Attested,
    PackedTransliteration,
    ScoreWeights,
)
from plainly.transliteration.transliterator import LANGUAGES, load_transliterator

# Chosen on held-out parts of the Hindi training words and posts.
WEIGHTS = ScoreWeights(letters=0.8, trust=4.0, word_pairs=0.6, class_pairs=0.45)
BONUS = (-7.5, 1.4, 0.45)
#: A word is respelled as in chat this many times for each tenfold of its frequency above 1e-6.
_CHAT_COPIES, _CHAT_ZIPF = 0.6, 3.0
_MOST_USES = 20  # that a deciphered word counts for
#: A language that learns from the pairs of another too, and how they are converted.
_PIVOTS = {"ur": ("hi", add_hindi_pairs)}


def build(data: Path, models: Path, languages: Iterable[str] = LANGUAGES) -> None:
    for language in languages:
        corpus = read_corpus(data, language)
        path = models / f"transliteration.{language}.plainly"
        if language in _PIVOTS:
            pivot, add_pairs = _PIVOTS[language]
            add_pairs(corpus, read_corpus(data, pivot))
        if not corpus.attested:
            _add_common_words(corpus, romanized_uses(data, language), path)
        save_model(path, KIND, VERSION, train(corpus), {"language": language})


def _add_common_words(corpus: TransliterationCorpus, uses: Counter[str], draft: Path) -> None:
    save_model(draft, KIND, VERSION, train(corpus))
    shares = decipher(load_transliterator(draft).model, uses, corpus.zipfs)
    for (roman, native), share in shares.items():
        corpus.attested[roman, native] = round(share * min(uses[roman], _MOST_USES))
        corpus.pairs += [(roman, native)] * (share > 0.5)


def train(corpus: TransliterationCorpus) -> PackedTransliteration:
    spellings = _spellings(corpus)
    graphones = sorted({graphone for word in spellings for graphone in word})
    ids = {graphone: number for number, graphone in enumerate(graphones, 1)}
    trie = estimate([[ids[graphone] for graphone in word] for word in spellings])
    letter_firsts = np.searchsorted([letter for letter, _ in graphones], [*ascii_lowercase, "~"])
    words = [*PLACEHOLDERS, *sorted(corpus.zipfs)]
    word_ids = {word: number for number, word in enumerate(words)}
    zipfs = np.array([corpus.zipfs.get(word, 0) for word in words])
    romanized, attested = _attested(corpus.attested, word_ids)
    return PackedTransliteration(
        _joined(["", *(native for _, native in graphones)]),
        (letter_firsts + 1).astype(np.int32),
        *trie,
        _joined(words),
        bonuses(zipfs, surprises(words, (native for _, native in corpus.pairs)), BONUS),
        _joined(romanized),
        attested,
        bigrams(corpus.sentences, word_ids),
        WEIGHTS,
    )


def _spellings(corpus: TransliterationCorpus) -> list[list[Graphone]]:
    """The aligned pairs, and the frequent words again as chat may write them."""
    uses = Counter(pair for pair in corpus.pairs if is_usable(*pair))
    rng, spellings = random.Random(0), []
    for word, ((_, native), count) in zip(align(list(uses)), uses.items(), strict=True):
        if word is not None:
            copies = _CHAT_COPIES * max(corpus.zipfs.get(native, 0) - _CHAT_ZIPF, 0.1)
            respelled = [respell(word, rng) for _ in range(int(copies + rng.random()))]
            spellings += [word] * count + [other for other in respelled if other != word]
    # Every letter needs a spelling, or a word with it would have none.
    missing = set(ascii_lowercase) - {letter for word in spellings for letter, _ in word}
    return spellings + [[(letter, letter)] for letter in sorted(missing)]


def _joined(strings: Iterable[str]) -> U8:
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def _attested(
    counts: Mapping[Pair, float], word_ids: Mapping[str, int]
) -> tuple[list[str], Attested]:
    entries = sorted(counts)
    sizes = Counter(roman for roman, _ in entries)
    return list(sizes), Attested(
        np.cumsum([0, *sizes.values()]).astype(np.int32),
        np.array([word_ids[native] for _, native in entries], np.int32),
        np.array([counts[entry] for entry in entries], np.float32),
    )
