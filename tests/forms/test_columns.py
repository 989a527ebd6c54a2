"""Stems, stop words, casing and expressions, and what holds for all forms."""

import random

import pytest

import plainly
from plainly.engine import lexemes
from plainly.forms import columns
from plainly.forms.expressions import Expressions, find_collocations, merge_expressions
from plainly.forms.stems import learn_suffixes
from plainly.forms.stop_words import stop_languages, stop_words
from plainly.forms.words import words_from
from plainly.language.identifier import shipped_identifier


def run(function, text, lang="en", **options):
    return " ".join(function(words_from([text.split()], lang), **options).to_list())


def test_stemmers():
    assert run(columns.stems, "arguing flies Playing car's") == "argu fli play car"
    assert run(columns.stems, "arguing flies generously", stemmer="porter") == "argu fli gener"
    assert run(columns.stems, "generously") == "generous"
    assert run(columns.stems, "Häusern", "de") == "haus"
    with pytest.raises(plainly.InputError, match="snowball"):
        run(columns.stems, "cats", stemmer="lancaster")


def test_shipped_suffixes_bring_forms_together():
    assert len(set(run(columns.stems, "книга книгу книгами книгою", "uk").split())) == 1


def test_suffixes_are_learned_from_a_word_list():
    roots = ["walk", "jump", "paint", "climb", "shout", "open"]
    words = [root + ending for root in roots for ending in ("", "s", "ed", "ing")]
    suffixes = learn_suffixes([*words, "table", "window"])
    assert suffixes.suffixes == {"s", "ed", "ing"}
    assert run(columns.stems, "Barking barked sing", "und", stemmer=suffixes) == "bark bark sing"


def test_negations_are_kept_by_default():
    words = words_from([["The", "cat", "isn't", "not", "dont", "we're", "cat's", "never"]], "en")
    assert columns.are_stop_words(words).tolist() == [1, 0, 0, 0, 0, 1, 0, 0]
    assert columns.are_stop_words(words, keep_negations=False).tolist() == [1, 0, 1, 1, 1, 1, 0, 1]


def test_stop_lists():
    assert len(stop_languages()) >= 40
    for language, lists in stop_languages().items():
        assert language in shipped_identifier().labels
        assert lists["words"] == lists["words"].lower()
        assert len(stop_words(language)) >= 40
        assert stop_words(language) < stop_words(language, keep_negations=False)
    assert stop_words("und") == frozenset()


@pytest.mark.parametrize(
    ("lang", "text", "folded"),
    [
        ("de", "Straße STRASSE", "strasse strasse"),
        ("tr", "ISPARTA İzmir", "ısparta izmir"),
        ("en", "ISPARTA İzmir", "isparta izmir"),
        ("el", "ΟΔΟΣ οδος", "οδοσ οδοσ"),
    ],
)
def test_fold_case(lang, text, folded):
    assert run(columns.fold_case, text, lang) == folded


@pytest.mark.parametrize(
    ("lang", "text", "folded"),
    [
        ("en", "The Fed met Bush . I LOVE NASA", "the Fed met Bush . i love NASA"),
        ("en", "London is big . Dogs bark", "London is big . dogs bark"),
        ("en", "New York is big", "New York is big"),
        ("en", "WE LOVE PARIS", "we love PARIS"),
        ("es", "Vamos con Ana . Juan Pérez viene", "vamos con Ana . Juan Pérez viene"),
    ],
)
def test_fold_case_spares_names(lang, text, folded):
    assert run(columns.fold_case, text, lang, spare_names=True) == folded


@pytest.mark.parametrize(
    ("text", "restored"),
    [
        ("i met obama in new york . it's a new day", "I met Obama in New York . It's a new day"),
        ("WE FLY TO LONDON ON MONDAY", "We fly to London on Monday"),
        ("so i'm at nasa with McTavish", "So I'm at NASA with McTavish"),
    ],
)
def test_restore_case(text, restored):
    assert run(columns.restore_case, text) == restored
    assert run(columns.restore_case, text, "fr") == text


def test_expressions_are_merged_longest_first_and_within_a_text():
    listed = ["san francisco", "San Francisco Bay", "sine die", "St. Louis", "bay area"]
    texts = [["San", "Francisco", "Bay", "area", "sine"], ["die", "St", ".", "Louis"], []]
    assert merge_expressions(texts, listed, "_") == [
        ["San_Francisco_Bay", "area", "sine"],
        ["die", "St_._Louis"],
        [],
    ]
    words = words_from([["adjourned", "sine", "die"]], "en")
    assert columns.joins_previous(words, Expressions(listed)).tolist() == [False, False, True]
    with pytest.raises(plainly.InputError, match="list of tokens"):
        merge_expressions(["San Francisco"], listed)


def test_collocations_are_found_and_chance_pairs_are_not():
    choose, pool = random.Random(0), [f"word{letter}" for letter in "abcdefghij"] + ["the"]
    texts = [choose.choices(pool, k=10) for _ in range(300)]
    for text in texts[:20]:
        text[3:3] = ["San", "Francisco"]
    for text in texts[20:30]:
        text[5:5] = ["state", "of", "emergency"]
    assert find_collocations(texts, threshold=0.6) == ["san francisco", "state of emergency"]
    assert find_collocations([]) == []


def noisy_texts(count):
    choose = random.Random(1)
    words = "the she's he'd been saw dogs cats' 's n't can't've #gamenight #Año_2 İ ẞ ǅ ﬁ 😀 . ' ’"
    words += " lol Mr. Jan. 5 dámelo des Hausboot книги 中文 e\u0301s \x00 \ud800 a\u200db - ain't"
    pool = [*words.split(" "), "http://a.b/C", "x" * 300]
    return [
        "".join(choose.choice(pool) + choose.choice(["", " ", " ", " "]) for _ in range(size))
        for size in choose.choices(range(12), k=count)
    ]


@pytest.mark.parametrize("choice", [{"lang": "en"}, {"languages": ["en", "es", "de", "zu"]}])
def test_forms_depend_on_their_text_alone(choice, monkeypatch):
    texts = noisy_texts(80)
    together = [doc.tokens for doc in plainly.analyze(texts, **choice)]
    assert all(token.lemma and token.stem for text in together for token in text if token.norm)
    expanded = plainly.expand(texts, **choice)
    lexemes.forget_words()
    monkeypatch.setattr(lexemes, "MOST_LEXEMES", 40)  # the store starts afresh many times
    assert [plainly.analyze(text, **choice).tokens for text in texts] == together
    assert [plainly.expand(text, **choice) for text in texts] == expanded


def test_arrow_columns_hold_the_same_forms():
    texts = [text for text in noisy_texts(100) if "\ud800" not in text]
    docs = plainly.analyze([*texts, None], languages=["en", "es", "de", "zu"])
    *rows, missing = docs.to_arrow()["tokens"].to_pylist()
    assert missing is None
    for row, doc in zip(rows, docs, strict=False):
        for name in ("parts", "lemma", "stem", "is_stop"):
            assert [token[name] for token in row] == [getattr(token, name) for token in doc.tokens]


@pytest.mark.parametrize("lang", ["en", "tr"])
def test_casing_changes_nothing_but_case(lang):
    texts = [text.split(" ") for text in noisy_texts(100)]
    for function in (columns.restore_case, lambda w: columns.fold_case(w, spare_names=True)):
        changed = function(words_from(texts, lang)).to_list()
        assert changed == [
            f for text in texts for f in function(words_from([text], lang)).to_list()
        ]
        before, after = words_from(texts, lang), words_from([changed], lang)
        assert columns.fold_case(after).to_list() == columns.fold_case(before).to_list()
