"""Learns the classes of words, and the weights that say how well a word suits its place."""

import math
from collections import Counter, defaultdict
from itertools import permutations

import numpy as np

from plainly.engine.arrays import F32, I8, I32, I64, U8, I32Matrix, U8Matrix
from plainly.engine.kernel import kernel
from plainly.engine.machine import mix
from plainly.normalization import lexicon as traits
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import FIRST_ENDING, FIRST_WORD, IN_CONTEXTS
from plainly.normalization.usage import CLASS_CLUES, CLUES, PARTS, find_clues, find_slots
from plainly.training.normalization.corpus import MASKED
from plainly.training.normalization.vocabulary import Vocabulary

_CLASSES, _ALONE = 200, 70  # the commonest words are classes of their own
_LANDMARKS, _DIMENSIONS, _CLUSTERED = 400, 40, 6000
_RIVALS = 4
_RATE, _LEAST_STEPS = 0.04, 2_000_000
_PLENTY = 9 * STEPS  # a count of about 8,000: commoner words meet a random rival less often


def word_classes(ids: I64, uses: I64) -> U8:
    """Clusters the words by the common words that stand beside them. A word without uses gets 0."""
    from scipy.sparse import coo_array
    from sklearn.cluster import KMeans
    from sklearn.utils.extmath import randomized_svd

    by_use = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    rank = np.full(len(uses) + 1, len(uses), np.int32)  # the last stands for MASKED
    rank[by_use] = np.arange(len(by_use))
    classes = np.zeros(len(uses), np.uint8)
    classes[by_use[:_ALONE]] = 1 + rank[by_use[:_ALONE]]
    if len(by_use) < 2 * _LANDMARKS:
        return classes
    ranks, shape = rank[ids], (len(by_use), 2 * _LANDMARKS)
    counts = coo_array(shape, dtype=np.float32).tocsr()
    for own, beside, shift in ((ranks[1:], ranks[:-1], 0), (ranks[:-1], ranks[1:], _LANDMARKS)):
        known = (own < len(by_use)) & (beside < _LANDMARKS)
        cells = own[known], beside[known] + shift
        counts += coo_array((np.ones(len(cells[0]), np.float32), cells), shape).tocsr()
    roots = _unit_rows(counts.sqrt()[_ALONE:])
    axes = randomized_svd(roots[:_CLUSTERED], _DIMENSIONS, random_state=0)[2]
    points = _unit_rows(roots @ axes.T)
    weights = np.sqrt(uses[by_use[_ALONE:][:_CLUSTERED]])
    clusters = KMeans(_CLASSES - _ALONE, n_init=1, max_iter=30, random_state=0)
    clusters.fit(points[:_CLUSTERED], sample_weight=weights)
    classes[by_use[_ALONE:]] = 1 + _ALONE + clusters.predict(points)
    return classes


def _unit_rows(matrix: F32) -> F32:
    from sklearn.preprocessing import normalize

    return normalize(matrix)  # type: ignore[no-any-return]


def rivals_of(vocabulary: Vocabulary, plain: list[str]) -> I32Matrix:
    """For each word, a few that can be written the same way; `plain` is each word's bare form."""
    table, words = vocabulary.traits, list(vocabulary.ids)
    groups: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for word in range(FIRST_WORD, vocabulary.targets):
        groups[plain[word]][word] = math.exp(table[word, IN_CONTEXTS] / STEPS)
    readings = list(groups.values())
    for word, listed in vocabulary.listed.items():
        uses = math.exp(table[word, traits.IN_POSTS] / STEPS) / 100
        shares = {
            # Readings of several words, such as "want to" and "want a", differ in their last.
            vocabulary.ids.get(words[form].split(" ")[-1], traits.UNKNOWN): uses * share
            for form, evidence in listed.items()
            if (share := evidence[traits.LABEL_SHARE] or evidence[traits.MISSPELLING] / 10)
        }
        if table[word, traits.STANDING] >= traits.UNCOMMON or table[word, traits.LABEL_KEPT] > 1:
            shares[traits.A_NUMBER if words[word].isdigit() else word] = 100 * uses
        readings.append(shares)
    confusions: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for shares in readings:
        for word, rival in permutations([w for w in shares if table[w, IN_CONTEXTS]], 2):
            confusions[word][rival] += round(min(shares[word], shares[rival]))
    likeliest = {w: [r for r, _ in c.most_common(_RIVALS)] for w, c in confusions.items()}
    rivals = np.full((len(words), _RIVALS), MASKED, np.int32)
    for word, own in likeliest.items():
        # Rivalry must be mutual, or one of the two would only ever lose.
        mutual = [rival for rival in own if word in likeliest[rival]]
        rivals[word, : len(mutual)] = mutual
    return rivals


def learn_usage(table: U8Matrix, ids: I64, around: I64, rivals: I32Matrix, size: int) -> I8:
    """Teaches each word of the corpus to beat its rivals, and a random word, in its own place.

    `around` is the corpus `ids` again, with each word as its neighbours will see it.
    """
    weights, scratch = np.zeros(size, np.float32), np.zeros(3 * (CLUES + CLASS_CLUES), np.int64)
    places = np.flatnonzero((ids >= FIRST_ENDING) | (ids == traits.A_NUMBER)).astype(np.int32)
    chance, rounds = np.random.default_rng(0), 1 + (len(places) < _LEAST_STEPS)
    for turn in range(rounds if len(places) else 0):
        chance.shuffle(places)
        for part, batch in enumerate(np.array_split(places, 8)):
            rate = _RATE * (1 - (8 * turn + part) / (8 * rounds + 1))
            strangers = ids[chance.choice(places, len(batch))]
            _descend(table, around, batch, ids[batch], strangers, rivals, rate, weights, scratch)
    return np.asarray(np.clip(weights * STEPS * PARTS, -127, 127).round(), np.int8)


@kernel
def _descend(
    table: U8Matrix,
    ids: I64,
    places: I32,
    words: I64,
    strangers: I64,
    rivals: I32Matrix,
    rate: float,
    weights: F32,
    scratch: I64,
) -> None:
    room = len(scratch) // 3
    clues, own_slots, rival_slots = scratch[:room], scratch[room : 2 * room], scratch[2 * room :]
    for step in range(len(places)):
        at = places[step]
        word, stranger = words[step], strangers[step]
        rarer = min(table[word, IN_CONTEXTS], table[stranger, IN_CONTEXTS]) + 0
        meets_stranger = (mix(at, step) & 0xFFFF) < 0x10000 * math.exp((_PLENTY - rarer) / STEPS)
        if ids[at - 1] == MASKED or ids[at + 1] == MASKED:
            continue
        earlier = traits.UNKNOWN if ids[at - 2] == MASKED else ids[at - 2]
        later = traits.UNKNOWN if ids[at + 2] == MASKED else ids[at + 2]
        find_clues(table, earlier, ids[at - 1], ids[at + 1], later, clues)
        own = find_slots(table, clues, word, word, len(weights), own_slots)
        for turn in range(-1 if meets_stranger else 0, _RIVALS):
            rival = stranger if turn < 0 else rivals[word, turn] + 0
            if rival == MASKED:
                break
            # A stranger is drawn by its frequency. A rival is not, so that is allowed for here.
            lead = table[word, IN_CONTEXTS] + 0 - table[rival, IN_CONTEXTS]
            margin = 0.0 if turn < 0 else lead / STEPS
            other = find_slots(table, clues, rival, rival, len(weights), rival_slots)
            for slot in range(own):
                margin += weights[own_slots[slot]]
            for slot in range(other):
                margin -= weights[rival_slots[slot]]
            push = rate / (1 + math.exp(min(margin, 30.0)))
            for slot in range(own):
                weights[own_slots[slot]] += push
            for slot in range(other):
                weights[rival_slots[slot]] -= push
