"""The kernels of the search and of the context network, against plain references."""

import random
from functools import cache

import numpy as np
import pytest

import plainly
from plainly.engine.lexemes import forget_words
from plainly.engine.word_table import words_of
from plainly.normalization import context_network as net
from plainly.normalization import edit_costs, lexicon
from plainly.normalization.alphabet import EDGE, ROW, decode_all, encode_all
from plainly.normalization.normalizer import shipped_normalizer
from plainly.normalization.packed_words import pack_words, unpacked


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


@pytest.mark.parametrize("language", ["en", "ru", "pl"])
def test_a_swap_in_any_long_word_is_found_however_rare_the_word(language):
    normalizer, chance = shipped_normalizer(language), random.Random(0)
    words = [
        w for w in sorted(normalizer.standard_words(lexicon.STANDARD)) if len(w) > 9 and w.isalpha()
    ]
    words = [word for word in chance.sample(words, 100) if word[4] != word[5]]
    offered = plainly.suggest([w[:4] + w[5] + w[4] + w[6:] for w in words], lang=language)
    assert sum(map(list.__contains__, offered, words)) >= 0.9 * len(words)
