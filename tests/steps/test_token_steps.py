import pytest

from plainly import InputError, Pipeline
from plainly.steps import (
    Describe,
    Drop,
    DropStopWords,
    FoldCase,
    Keep,
    MapTokens,
    Mask,
    MergeExpressions,
    SplitParts,
    Stem,
    Substitute,
)


@pytest.mark.parametrize(
    ("steps", "text", "output"),
    [
        ([], " as it  is ", " as it  is "),
        (["normalize", "expand"], "imho im late", "in my humble opinion I am late"),
        (["correct"], "u have a probelm", "u have a problem"),
        (["fold_case"], "Straße #Big http://a.com/X :D", "strasse #big http://a.com/X :D"),
        ([FoldCase(spare_names=True)], "We met Anna in Paris", "we met Anna in Paris"),
        (["restore_case"], "i live in london", "I live in London"),
        (["lemmatize"], "I saw two cars.", "I see two car."),
        (["stem"], "arguing flies, playing", "argu fli, play"),
        ([Stem(suffixes=["ing"])], "arguing flies", "argu flies"),
        (["split_parts"], "don't #gamenight #lunch", "do not game night lunch"),
        ([SplitParts("hashtag")], "don't #gamenight", "don't game night"),
        ([MergeExpressions(["sine die"], "_")], "left Sine  die.", "left Sine_die."),
        (["drop_stop_words"], "this is not the end", "not end"),
        (
            [DropStopWords(keep_negations=False, add=["RT"], keep=["The"])],
            "rt not the end",
            "the end",
        ),
        ([Mask()], "hi @bob: a@b.com, http://a.com", "hi <mention>: <email>, <url>"),
        ([Mask("number", "[{KIND}]"), "fold_case", "stem"], "Buy 12 Cars", "buy [NUMBER] car"),
        ([Mask("emoji", "PIC")], "ok😂😂so", "ok PIC PIC so"),
        ([Mask(), "normalize"], "@u r u ok", "<mention> are you ok"),
        ([Keep("word")], "Well, 12 cats (big)!", "Well cats big"),
        ([Drop("mention")], "@a hi @b, see (@c too) @d", "hi, see (too)"),
        ([Drop("punct")], "a,b . c\n- d .\n!\n. e", "a b c\nd\ne"),
        ([Drop("emoji")], " 😂 ", "  "),
        ([MapTokens(lambda word: "" if word == "x" else word * 2)], "a x, 1 b", "aa, 1 bb"),
        (["describe"], "good😂👍🏽 :-( <3", "good face with tears of joy thumbs up sad heart"),
        ([Describe("emoji", joiner="_")], "👍 ❤️ 🇩🇪", "thumbs_up red_heart Germany"),
        (["describe"], "a \ufe0f b \U0001f3fd c", "a b c"),
        ([Describe("emoji", language="de")], "👍", "daumen hoch"),
        (
            [Describe(["url", "mention", "symbol"])],
            "@bo © https://www.A.com/x",
            "bo copyright sign a.com",
        ),
        ([Describe("time")], "7pm 7:45am 12:00am 9:05:30", "19:00 07:45 00:00 09:05:30"),
        ([Describe("phone")], "(800) 234-2333, +49 30 901820", "+18002342333, +4930901820"),
        ([Describe("phone")], "020 7946 0958", "020 7946 0958"),
        ([Describe("phone", region="gb")], "020 7946 0958", "+442079460958"),
        ([Describe("date", day_first=True)], "01/02/2024 2024-01-02", "2024-02-01 2024-01-02"),
        ([Describe("date", day_first=False)], "01/02/2024", "2024-01-02"),
    ],
)
def test_output(steps, text, output):
    assert Pipeline(steps).normalize(text, lang="en") == output


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("Mar 11, 1983", "1983-03-11"),
        ("Sept. 1st, 2001", "2001-09-01"),
        ("3. März 2020", "2020-03-03"),
        ("14 juillet 1789", "1789-07-14"),
        ("12/25/21", "2021-12-25"),
        ("25/12/99", "1999-12-25"),
        ("13/02/05", "2005-02-13"),
        ("01.02.2024", "2024-02-01"),
        ("2024/1/2", "2024-01-02"),
        ("01/02/2024", "01/02/2024"),
        ("31/02/2024", "31/02/2024"),
        ("31/02/24", "31/02/24"),
    ],
)
def test_dates(written, standard):
    assert Pipeline([Describe("date")]).tokenize(written) == [standard]


def test_each_text_gets_its_own_language():
    pipeline = Pipeline(["describe", "fold_case", "drop_stop_words"])
    texts = [
        "Das ist wirklich ein guter Hund 👍",
        "This is a truly good dog 👍",
        "IŞIK ve İstanbul çok güzel",
    ]
    german, english, turkish = pipeline.tokenize(texts)
    assert german[-3:] == ["hund", "daumen", "hoch"]
    assert english[:4] == ["truly", "good", "dog", "thumbs"]
    assert turkish[:2] == ["ışık", "istanbul"]


def test_a_lemma_does_not_run_into_the_next_word():
    assert Pipeline(["lemmatize"]).normalize("l'eau", lang="fr") == "le eau"


def test_new_words_share_the_offsets_of_their_token():
    text = "tmrw #gamenight in New York"
    pipeline = Pipeline(["normalize", "split_parts", MergeExpressions(["new york"]), "fold_case"])
    assert [(t.text, text[t.start : t.end], t.kind) for t in pipeline.run(text).tokens] == [
        ("tomorrow", "tmrw", "word"),
        ("game", "#gamenight", "word"),
        ("night", "#gamenight", "word"),
        ("in", "in", "word"),
        ("new york", "New York", "word"),
    ]


def test_a_function_sees_each_distinct_token_once():
    seen = []
    Pipeline([MapTokens(lambda word: seen.append(word) or word)]).normalize(["a b a", "b a 1"])
    assert seen == ["a", "b"]


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (["stem", "lemmatize"], "stems or lemmas, not both"),
        (["lemmatize", "fold_case", "stem"], r"lemmatize \(step 1\) and stem \(step 3\) cannot"),
        (["stem", "stem"], "first one's results"),
        (
            ["stem", "drop_stop_words"],
            r"drop_stop_words \(step 2\) must come before stem \(step 1\)",
        ),
        (["normalize", "fix_mojibake"], "wrong tokens until it is repaired"),
        (["fold_case", "normalize"], "names by their capitals"),
        (["drop_stop_words", "expand"], "words and marks around"),
        (["restore_case", "fold_case"], "undoes"),
        ([Drop("emoji"), Describe("emoji")], "no emoji token is left"),
        ([Keep("word"), Mask()], "no url or email or mention or phone .*token is left"),
        ([Mask("emoji"), Describe("emoji")], "no step changes a mask"),
        ([MergeExpressions(["a b"]), Substitute("a", "b")], "cut the merged"),
        ("stem", "steps must be a list"),
        (["lemmatise"], "step 1: there is no step 'lemmatise': did you mean lemmatize"),
        (["stem", 3], "step 2: expected a step or its name, not 3"),
        (["drop"], "the option kinds is missing"),
        ([{"name": "drop", "kinds": ["urls"]}], "'urls' is no kind of token"),
        ([{"name": "fold_case", "spare_names": "no"}], "spare_names must be true or false"),
        ([{"name": "stem", "stemer": "porter"}], "did you mean stemmer"),
        ([{"name": "describe", "kinds": "money"}], "a money token has no description"),
        ([{"name": "describe", "region": "UK"}], "country code"),
        ([{"name": "describe", "language": "xx"}], "no emoji names in 'xx'"),
        ([{"name": "substitute", "pattern": "(", "replacement": ""}], "pattern '\\(' is not valid"),
        (
            [{"name": "substitute", "pattern": "(a)", "replacement": r"\2"}],
            "replacement .* not valid",
        ),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(steps, reason):
    with pytest.raises(InputError, match=reason) as caught:
        Pipeline(steps)
    assert "\n" not in str(caught.value)
