"""Builds the part of a normalizer that needs no pairs: lexicon, context model, model of letters."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from plainly.engine.arrays import I32, I64
from plainly.engine.word_table import hash_bytes
from plainly.normalization import lexicon as traits
from plainly.normalization.alphabet import FOREIGN, Alphabet, unspell
from plainly.normalization.forest import NO_TREES
from plainly.normalization.hashed import member_set
from plainly.normalization.lexicon import CLASS_NAMES, FIRST_WORD, TRAITS
from plainly.normalization.model import Knowledge
from plainly.training.dictionary.mining import mine_dictionary
from plainly.training.dictionary.settings import Settings
from plainly.training.normalization.alphabets import make_alphabet, spell_all
from plainly.training.normalization.contexts import context_ids, learn_contexts
from plainly.training.normalization.corpus import (
    MASKED,
    Corpus,
    as_logarithm,
    read_corpus,
)
from plainly.training.normalization.edits import plain_costs
from plainly.training.normalization.guarding import flag_guarded_words
from plainly.training.normalization.letters import letter_costs, no_rules
from plainly.training.normalization.seen import count_pairs
from plainly.training.normalization.sources import Sources
from plainly.training.normalization.vocabulary import LEAST_COUNT, SURE, Vocabulary

_KNOWN_WELL = 30  # uses, after which a word that is left alone counts as standard
_SLANG_COUNT = as_logarithm(100)  # a listed misspelling that is commoner than this is a style
_ENOUGH_TO_MINE = 10_000  # posts
_MINING = Settings(min_count=5, min_length=3, min_score=0.6)
_COMMON_ELSEWHERE = 5e-5
_HELD_OUT_POSTS, _HELD_OUT_PROSE = 150_000, 8_000


class Size(NamedTuple):
    targets: int
    words: int
    ngrams: int
    usage: int  # a power of two


ENGLISH_SIZE = Size(targets=75_000, words=150_000, ngrams=600_000, usage=1 << 20)
USUAL_SIZE = Size(targets=45_000, words=65_000, ngrams=70_000, usage=1 << 17)


class Background(NamedTuple):
    knowledge: Knowledge
    #: Tokenized texts that the context model has not seen, to make examples from.
    posts: list[list[str]]
    prose: list[list[str]]


def build_background(sources: Sources, size: Size) -> Background:
    shuffle = random.Random(0)
    posts = shuffle.sample(sources.posts, len(sources.posts))
    # Long sentences are where the rare words and names are.
    prose = sorted(sources.prose, key=lambda text: shuffle.random() / (1 + len(text)) ** 2)
    needs_posts = sources.labels_are_complete or sources.pairs_are_lenient
    spare_posts = min(_HELD_OUT_POSTS if needs_posts else 0, len(posts) // 8)
    spare_prose = min(_HELD_OUT_PROSE, len(prose) // 3)
    common = [word for word, often in sources.frequencies.items() if often > 1e-6]
    alphabet = make_alphabet(sources.language, common or " ".join(prose).lower().split())
    corpus = read_corpus(posts + prose, sources.language, alphabet)

    posts_end, prose_start = corpus.firsts[[len(posts), len(posts) + spare_prose]]
    counts = _count(corpus, corpus.tokens[:posts_end]), _count(corpus, corpus.tokens[prose_start:])
    vocabulary = _make_vocabulary(sources, alphabet, *counts, size)
    _note_labels(vocabulary, sources, alphabet)
    _note_capitals(vocabulary, corpus)
    if len(posts) >= _ENOUGH_TO_MINE:
        _note_mined(vocabulary, posts, alphabet, sources.language)
    flag_guarded_words(vocabulary, alphabet, sources.language, sources.standings)

    ids = context_ids(vocabulary, corpus, alphabet, len(posts))
    ids[: corpus.firsts[spare_posts]] = ids[posts_end:prose_start] = MASKED
    joined = {written: forms for written, forms in sources.labels.items() if " " in written}
    contexts = learn_contexts(vocabulary, corpus, ids, alphabet, joined, size.ngrams, size.usage)
    targets = list(vocabulary.ids)[FIRST_WORD : vocabulary.targets]
    rewriter = no_rules(letter_costs(targets))
    lexicon, costs = vocabulary.lexicon(), plain_costs(alphabet)
    knowledge = Knowledge(alphabet, lexicon, costs, rewriter, contexts, NO_TREES)
    held_out_prose = corpus.posts(range(len(posts), len(posts) + spare_prose))
    return Background(knowledge, corpus.posts(range(spare_posts)), held_out_prose)


def _count(corpus: Corpus, tokens: I32) -> Counter[str]:
    counts = Counter[str]()
    per_type = np.bincount(tokens, minlength=len(corpus.types)).tolist()
    for word, count in zip(corpus.spelled, per_type, strict=True):
        counts[word] += count
    del counts[""]
    return counts


def _spell_keys(alphabet: Alphabet, values: dict[str, float] | dict[str, int]) -> dict[str, float]:
    """The highest value of each spelled word that is in the alphabet."""
    foreign = "".join(map(chr, np.flatnonzero(alphabet.numbers[:128] == FOREIGN)))
    outside = re.compile(f"[{re.escape(foreign)} ]|[^\0-\x7f]|^$")
    spelled = zip(spell_all(alphabet, values), values.values(), strict=True)
    return {w: v for w, v in sorted(spelled, key=lambda pair: pair[1]) if not outside.search(w)}


def _make_vocabulary(
    sources: Sources, alphabet: Alphabet, in_posts: Counter[str], in_prose: Counter[str], size: Size
) -> Vocabulary:
    listed = _spell_keys(alphabet, sources.frequencies)
    elsewhere = _spell_keys(alphabet, sources.elsewhere)
    standings = {w: int(s) for w, s in _spell_keys(alphabet, sources.standings).items()}
    counts = in_posts + in_prose
    total = max(counts.total(), 1)
    often = dict.fromkeys((w for w, f in elsewhere.items() if f > _COMMON_ELSEWHERE), 0.0) | listed
    for word, count in counts.items():
        if in_posts[word] >= LEAST_COUNT or in_prose[word] or word in listed:
            # wordfreq folds ß, and has no word that is rarer than its last.
            known = listed.get(word) or sources.frequencies.get(unspell(alphabet, word).casefold())
            often[word] = (known or count / total / 8) * 0.7 + 0.3 * count / total
    often = {word: value for word, value in often.items() if not re.search(r"\d.*\d.*\d", word)}
    _raise_standings(standings, sources, alphabet, often, in_posts, in_prose)

    by_frequency = sorted(often, key=lambda word: (-often[word], word))
    targets = [word for word in by_frequency if standings.get(word, 0) >= traits.NAME]
    targets = targets[: size.targets]
    chosen = set(targets)
    others = [
        word
        for word in by_frequency
        if word not in chosen
        and (word not in standings or counts[word] >= LEAST_COUNT)
        and (counts[word] >= LEAST_COUNT or word in listed or word in elsewhere)
    ]
    others.sort(key=lambda w: counts[w] < LEAST_COUNT and elsewhere.get(w, 0) < _COMMON_ELSEWHERE)
    words = [*CLASS_NAMES, *targets, *others[: size.words - len(targets)]]

    table = np.zeros((len(words), TRAITS), np.uint8)
    table[:, traits.FREQUENCY] = as_logarithm([often.get(word, 0) * 1e9 for word in words])
    posted = np.array([in_posts[word] for word in words])
    table[:, traits.IN_POSTS] = as_logarithm(np.where(posted >= LEAST_COUNT, posted, 0))
    table[:, traits.IN_PROSE] = as_logarithm([in_prose[word] for word in words])
    table[:, traits.STANDING] = [standings.get(word, 0) for word in words]
    abroad = as_logarithm([elsewhere.get(word, 0) * 1e9 for word in words]).astype(int)
    table[:, traits.FOREIGNNESS] = np.maximum(abroad - table[:, traits.FREQUENCY], 0)
    ids = {word: index for index, word in enumerate(words)}
    rare_forms = member_set(_hashes(word for word in standings if word not in ids))
    return Vocabulary(ids, FIRST_WORD + len(targets), table, rare_forms, {})


def _raise_standings(
    standings: dict[str, int],
    sources: Sources,
    alphabet: Alphabet,
    often: dict[str, float],
    in_posts: Counter[str],
    in_prose: Counter[str],
) -> None:
    """Use in edited prose vouches for a word, and the labels overrule the dictionary."""
    slack = (
        max(50, 10 * in_posts.total() / max(in_prose.total(), 1))
        if sources.language != "en"
        else 50
    )
    for word in often:
        standing, count = standings.get(word, traits.NOT_STANDARD), in_prose[word]
        if any(map(str.isdigit, word)):
            continue
        if standing == traits.RARE_FORM and sources.language != "en":
            standings[word] = traits.COMMON if count > 1 else traits.UNCOMMON
        elif standing < traits.NAME and count > 1 and count * slack > in_posts[word]:
            standings[word] = traits.NAME
        elif standing < traits.NAME and count:
            standings[word] = traits.RARE_FORM
    labelled = zip(spell_all(alphabet, sources.labels), sources.labels.items(), strict=True)
    for word, (written, readings) in labelled:
        kept = readings.get(written, 0)
        is_word = standings.get(word, 0) >= traits.UNCOMMON and len(word) > 2 and kept > 0
        if (
            kept <= 100 - SURE
            and not is_word
            and (sources.labels_are_complete or in_prose[word] < LEAST_COUNT)
        ):
            standings.pop(word, None)
        elif kept == 100 and in_posts[word] >= _KNOWN_WELL and word.isalpha():
            standings[word] = max(standings.get(word, 0), traits.NAME)


def _hashes(words: Iterable[str]) -> I64:
    padded = (np.frombuffer(word.encode() + bytes(8), np.uint8) for word in words)
    return np.array([hash_bytes(word, 0, len(word) - 8, 0) for word in padded], np.int64)


def _note_labels(vocabulary: Vocabulary, sources: Sources, alphabet: Alphabet) -> None:
    rows = [(w, s, share) for w, forms in sources.labels.items() for s, share in forms.items()]
    rows = [row for row in rows if " " not in row[0]]  # merges are the context model's
    rows += [(written, standard, 0) for written, standard in sources.misspellings]
    written = spell_all(alphabet, (row[0] for row in rows))
    standard = spell_all(alphabet, (row[1] for row in rows))
    vocabulary.add(word for word in written + standard if word)
    for word, form, (original, _, share) in zip(written, standard, rows, strict=True):
        if not (word and form):
            continue
        row = vocabulary.traits[vocabulary.ids[word]]
        if share:
            row[traits.LABEL_KEPT] = 1 + share if word == form else max(row[traits.LABEL_KEPT], 1)
            row[traits.FLAGS] |= traits.DELIBERATE * (original in sources.deliberate)
        if word == form:
            continue
        if share:
            vocabulary.note(word, form, traits.LABEL_SHARE, share)
        elif (row[traits.STANDING] < traits.UNCOMMON and row[traits.LABEL_KEPT] in (0, 101)) or (
            row[traits.STANDING] >= traits.UNCOMMON
            and OSA.distance(word, form) <= len(form) // 4 + 1
        ):
            vocabulary.note(word, form, traits.MISSPELLING, 1)
        if not share and row[traits.IN_POSTS] < _SLANG_COUNT:
            row[traits.FLAGS] &= 255 - traits.DELIBERATE
    misspelled = Counter(form for form, row in zip(standard, rows, strict=True) if not row[2])
    vocabulary.traits[:, traits.MISSPELLED] = [min(misspelled[w], 255) for w in vocabulary.ids]
    kindred = count_pairs(alphabet, sources.kindred_pairs)
    shares = [
        (word, form, 100 * count // forms.total())
        for word, forms in kindred.items()
        for form, count in forms.items()
        if form != word and count * 4 > forms.total()
    ]
    vocabulary.add(word for row in shares for word in row[:2])
    for word, form, share in shares:
        vocabulary.note(word, form, traits.KINDRED_SHARE, share)
    for phrase, index in vocabulary.ids.items():
        if " " in phrase:
            parts = [vocabulary.ids.get(part, traits.UNKNOWN) for part in phrase.split(" ")]
            rarest = vocabulary.traits[parts, traits.FREQUENCY].min()
            vocabulary.traits[index, traits.FREQUENCY] = max(int(rarest) - 24, 0)


def _note_mined(
    vocabulary: Vocabulary, posts: list[str], alphabet: Alphabet, language: str
) -> None:
    """The dictionary that the type-based method finds in the posts, where no label overrules it."""
    targets = list(vocabulary.ids)[FIRST_WORD : vocabulary.targets]
    standard = [unspell(alphabet, word) for word in targets]
    entries = mine_dictionary(posts, standard, lang=language.split("-")[0], settings=_MINING)
    for entry in entries:
        word, form = spell_all(alphabet, entry[:2])
        if word != form and word in vocabulary.ids and form in vocabulary.ids:
            row = vocabulary.traits[vocabulary.ids[word]]
            if row[traits.STANDING] < traits.NAME and not row[traits.LABEL_KEPT]:
                vocabulary.note(word, form, traits.MINED, round(100 * entry.score))


def _note_capitals(vocabulary: Vocabulary, corpus: Corpus) -> None:
    ids = np.array([vocabulary.ids.get(word, 0) for word in corpus.spelled], np.int32)
    is_lower = np.array([word.islower() and word.isalpha() for word in corpus.types], bool)
    inside = corpus.tokens[1:][is_lower[corpus.tokens[:-1]]]
    has_capital = np.array([word != word.lower() for word in corpus.types], bool)
    uses = np.bincount(ids[inside], minlength=len(vocabulary.ids))
    capitals = np.bincount(ids[inside], has_capital[inside], minlength=len(vocabulary.ids))
    shares = np.where(uses > 1, 1 + 100 * capitals // np.maximum(uses, 1), 0)
    vocabulary.traits[FIRST_WORD:, traits.CAPITALIZED] = shares[FIRST_WORD:]
