"""The kernels of the search and of the context network, against plain references."""

import math
import random
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import plainly
from plainly.engine.lexemes import forget_words
from plainly.engine.word_table import table_of, words_of
from plainly.normalization import character_model as characters
from plainly.normalization import context_network as net
from plainly.normalization import edit_costs, lexicon
from plainly.normalization.alphabet import EDGE, ROW, decode_all, encode_all
from plainly.normalization.analogy import by_analogy
from plainly.normalization.model import load_rules
from plainly.normalization.normalizer import shipped_normalizer
from plainly.normalization.packed_words import pack_words, unpacked
from plainly.training.normalization.affixes import learn_affixes
from plainly.training.normalization.cues import find_cues


def noisy_texts(language, count):
    chance = random.Random(0)
    words = chance.sample(sorted(shipped_normalizer(language).standard_words()), 6 * count)
    casings = (str.lower, str.lower, str.title, str.upper)
    texts = [" ".join(chance.choice(casings)(w) for w in words[at::count]) for at in range(count)]
    return plainly.add_noise(texts, rate=0.5, seed=0, lang=language)


def test_what_is_kept_about_words_changes_no_result():
    texts = noisy_texts("en", 1000)
    texts.append(" ".join(texts))
    forget_words()
    longest = plainly.normalize(texts[-1], lang="en")
    forget_words()
    together = plainly.normalize(texts, lang="en", threads=1)
    assert together[-1] == longest
    assert sum(map(str.__ne__, texts, together)) > 50
    for text, result in list(zip(texts, together, strict=True))[:-1:10]:
        forget_words()
        assert plainly.normalize(text, lang="en") == result


def test_packed_words_come_back_whole():
    chance = random.Random(0)
    words = {"".join(chance.choices("ab\1é語😀", k=chance.randint(0, 7))) for _ in range(3000)}
    assert words_of(unpacked(pack_words(sorted(words)))) == sorted(words)


@pytest.mark.parametrize(
    ("language", "word", "plain"),
    [
        ("vi", "NGƯỜI", "người"),
        ("tr", "Işık", "ışık"),
        ("ru", "Ёжжжжик", "ежжжик"),
        ("en", "It’s", "it's"),
    ],
)
def test_words_are_encoded_a_byte_a_letter(language, word, plain):
    alphabet = shipped_normalizer(language).model.alphabet
    [encoded] = encode_all(alphabet, [word])
    assert len(encoded.encode()) == len(plain)
    assert decode_all(alphabet, [encoded]) == [plain]


def reference_cost(costs, standard, written):
    """The weighted edit distance between the parts that the two words do not share."""
    start = next(
        (at for at, pair in enumerate(zip(standard, written, strict=False)) if len(set(pair)) > 1),
        min(len(standard), len(written)),
    )
    standard, written, start = [EDGE, *standard, EDGE], [EDGE, *written, EDGE], start + 1
    i, j = len(standard) - 1, len(written) - 1
    while min(i, j) > start and standard[i - 1] == written[j - 1]:
        i, j = i - 1, j - 1

    def beside(table, word, at):
        return int(
            min(costs[table, word[at - 1], word[at]], costs[table + 1, word[at + 1], word[at]])
        )

    @cache
    def cost(i, j):
        steps = [0] * (i == j == start)
        if i > start:
            steps.append(cost(i - 1, j) + beside(edit_costs.DROP_AFTER, standard, i - 1))
        if j > start:
            steps.append(cost(i, j - 1) + beside(edit_costs.ADD_AFTER, written, j - 1))
        if min(i, j) > start:
            steps.append(
                cost(i - 1, j - 1) + int(costs[edit_costs.CHANGE, standard[i - 1], written[j - 1]])
            )
        if min(i, j) > start + 1 and standard[i - 2 : i] == written[j - 2 : j][::-1]:
            steps.append(cost(i - 2, j - 2) + edit_costs.SWAP_COST)
        return min(steps)

    return cost(i, j)


def test_the_edit_cost_agrees_with_a_plain_recursion():
    costs, chance = shipped_normalizer("en").model.costs, random.Random(0)
    adding, grid = np.zeros(ROW, np.int32), np.zeros((ROW, ROW), np.int32)
    for _ in range(300):
        words = [bytes(chance.choices(b"aest", k=chance.randint(1, 7))) for _ in range(2)]
        standard, written = (np.frombuffer(word, np.uint8) for word in words)
        edit_costs.addition_costs(costs, written, len(written), adding)
        found = edit_costs.writing_cost(
            costs, standard, len(standard), written, len(written), adding, grid
        )
        assert found == reference_cost(costs, *words)


def test_the_context_network_agrees_with_matrix_products():
    network, chance = shipped_normalizer("es").network, np.random.default_rng(0)
    window = chance.integers(len(network.inputs), size=(2 * net.REACH, net.PARTS), dtype=np.int32)
    rows = chance.integers(len(network.outputs), size=net.PARTS, dtype=np.int32)
    context, inputs = np.zeros_like(network.projection_bias), network.inputs[window].sum(1).ravel()
    scratch = (np.zeros(size, np.int16) for size in (len(inputs), len(network.hidden)))
    net.read_context(network, window, *scratch, context)
    units = np.maximum(network.hidden @ inputs * network.hidden_scale + network.hidden_bias, 0)
    stored = shipped_normalizer("es").model.network
    expected = (
        units @ stored.projection * stored.projection_scale + stored.projection_bias
    ) @ network.outputs[rows].sum(0)
    assert net.pmi(network.outputs, context, rows) == pytest.approx(expected, abs=0.1)


def encoded(alphabet, word):
    letters = encode_all(alphabet, [word])[0].encode()
    return np.frombuffer(letters + bytes(ROW), np.uint8), len(letters)


def test_the_character_model_agrees_with_plain_counts():
    chance, edge = random.Random(0), chr(EDGE)
    words = sorted({"".join(chance.choices("abcde", k=chance.randint(2, 7))) for _ in range(300)})
    ids, bases = np.arange(len(words), dtype=np.int32), np.arange(256, dtype=np.uint8)
    model = characters.count_characters(table_of(words), ids, bases)

    def grams(word):
        """For the first edge, each letter and the last edge: the 1- to 5-grams that end there."""
        text = "\0" * 4 + edge + word + edge
        return [[text[end - size : end] for size in range(1, 6)] for end in range(5, len(text) + 1)]

    counts = Counter(gram for word in words for own in grams(word) for gram in own)
    for word in [*words[::20], "abcdeabcde", "eeee"]:
        expected = 0
        for before, own in pairwise(grams(word)):
            likelihood = 0.03
            for history, gram in zip(before, own[1:], strict=False):
                likelihood = (counts[gram] + 10 * likelihood) / (counts[history] + 10)
            expected -= lexicon.STEPS * math.log(likelihood)
        letters = np.frombuffer(word.encode(), np.uint8)
        assert characters.surprisal(model.counts, letters, len(word))[0] == pytest.approx(
            expected, abs=2
        )


@pytest.mark.parametrize("language", ["en", "tr", "ru"])
def test_words_are_less_surprising_than_their_shuffled_letters(language):
    normalizer, chance = shipped_normalizer(language), random.Random(0)
    words = chance.sample([w for w in sorted(normalizer.standard_words()) if len(w) > 7], 100)

    def cost(word):
        counts = normalizer.tables.characters.counts
        return characters.surprisal(counts, *encoded(normalizer.model.alphabet, word))[0]

    assert sum(cost(w) < cost("".join(chance.sample(w, len(w)))) for w in words) > 95


def test_a_relative_vouches_for_a_form_that_the_lexicon_lacks():
    chance = random.Random(0)
    stems = sorted({"".join(chance.choices("bdklmnprtaeiou", k=6)) for _ in range(200)})
    words = sorted([*(stem + "ado" for stem in stems), *(stem + "ada" for stem in stems[1:])])
    known = lexicon.WordLexicon(
        table_of(words), np.zeros((len(words) + 1, lexicon.TRAITS), np.uint8)
    )
    known.traits[1:, [lexicon.FREQUENCY, lexicon.STANDING]] = 60, lexicon.STANDARD
    rules, drafts = load_rules(learn_affixes(words)), np.zeros((2, 2 * ROW), np.uint8)

    def analogy(word):
        return by_analogy(known, rules, np.frombuffer(word.encode(), np.uint8), len(word), *drafts)

    chances, frequency = analogy(stems[0] + "ada")
    assert chances > 50
    assert 50 < frequency <= 60
    assert analogy(stems[0] + "adx") == analogy("x" + stems[0][1:] + "ada") == (0, 0)


def test_a_cue_is_a_neighbour_that_favours_the_rival():
    text = ["", *("too much . go to bed . me too . " * 3).replace(".", "").split(" ")]
    words = sorted(set(text))
    cues = find_cues([("to", "too")], words, np.array(list(map(words.index, text)), np.int32))
    assert cues == [" to", "me to", "to ", "to much"]


@pytest.mark.parametrize("language", ["en", "ru", "pl"])
def test_a_swap_in_any_long_word_is_found_however_rare_the_word(language):
    normalizer, chance = shipped_normalizer(language), random.Random(0)
    words = [
        w for w in sorted(normalizer.standard_words(lexicon.STANDARD)) if len(w) > 9 and w.isalpha()
    ]
    words = [word for word in chance.sample(words, 100) if word[4] != word[5]]
    offered = plainly.suggest([w[:4] + w[5] + w[4] + w[6:] for w in words], lang=language)
    assert sum(map(list.__contains__, offered, words)) >= 0.9 * len(words)
