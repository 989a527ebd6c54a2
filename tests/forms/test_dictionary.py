import lzma
import random

import pytest
from simplemma.strategies import DefaultDictionaryFactory, DefaultStrategy

from plainly.errors import ModelError
from plainly.forms.automaton import LemmaAutomaton
from plainly.forms.dictionary import dictionary_of
from plainly.training.forms.automaton import packed


def random_entries(seed):
    chance = random.Random(seed)

    def word(most):
        return "".join(chance.choices("abéя", k=chance.randint(1, most)))

    stems, affixes = [word(6) for _ in range(60)], [word(3) for _ in range(8)]
    entries = {(a + s if seed % 2 else s + a): s for s in stems for a in chance.sample(affixes, 5)}
    return entries | {word(4): word(9) for _ in range(20)} | {"é" * 400: "é", "x": "y" * 700}


@pytest.mark.parametrize("seed", range(10))
def test_an_automaton_is_the_map_that_it_was_built_from(seed):
    entries = random_entries(seed)
    automaton = LemmaAutomaton(packed(entries))
    assert len(automaton) == len(entries)
    assert dict(automaton) == entries
    near = [edit for form in entries for edit in (form[:-1], form[1:], f"{form}a", f"{form}\0")]
    for form in [*near, "", "\ud800", "a" * 1024, "a" * 5000]:
        assert automaton.get(form) == entries.get(form)


def test_an_empty_automaton():
    assert dict(LemmaAutomaton(packed({}))) == {}


def test_a_damaged_automaton_is_refused_or_stays_in_bounds():
    entries, chance, refused = random_entries(0), random.Random(0), 0
    stream = lzma.decompress(packed(entries))
    for _ in range(40):
        at = chance.randrange(len(stream))
        damaged = stream[:at] + chance.randbytes(4) + stream[at + chance.choice([4, 99999]) :]
        try:
            assert LemmaAutomaton(lzma.compress(damaged, preset=0)).get("no such word") is None
        except ModelError:
            refused += 1
    assert refused > 5


@pytest.mark.parametrize("code", ["ms", "eo"])
def test_lemmas_are_simplemmas(code):
    ours, theirs = dictionary_of(code), DefaultDictionaryFactory().get_dictionary(code)
    strategy = DefaultStrategy()
    words = [word for word in random.Random(0).sample(sorted(theirs), 3000) if word.isalpha()]
    assert [ours.entries[word] for word in words] == [theirs[word] for word in words]
    for word in [*words, *(f"{word.title()}nya" for word in words)]:
        assert ours.lemma(word) == strategy.get_lemma(word, code)


def test_a_dictionary_that_inflects_at_the_front():
    assert dictionary_of("sw").entries["ninasoma"] == "soma"
