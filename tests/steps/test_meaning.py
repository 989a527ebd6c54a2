"""Steps keep what a text means."""

import random

import pytest

import plainly
from plainly import InputError, Pipeline
from plainly.steps import Describe, Mask, MergeExpressions, Substitute


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("7:30 PM, 7 pm, 12:15 AM, 8.30 p.m. sharp", "19:30, 19:00, 00:15, 20:30 sharp"),
        ("9-5pm, 7-9 pm, 10-2am, 11-12pm", "09:00-17:00, 19:00-21:00, 22:00-02:00, 11:00-12:00"),
        ("7:30 to 9pm; 7pm-9:30; 9am-5pm", "19:30 to 21:00; 19:00-21:30; 09:00-17:00"),
        ("May 9 - 5pm", "May 9 - 5pm"),
        ("at 12 am I too young", "at 12 am I too young"),
        ("7\npm", "7\npm"),
        ("iOS 10.12.11 came on 10.12.11", "iOS 10.12.11 came on 2011-12-10"),
    ],
)
def test_times_and_dates(text, output):
    assert Pipeline([Describe(["time", "date"])]).normalize(text, lang="en") == output


def test_a_time_stays_in_its_text_and_language():
    pipeline = Pipeline([Describe("time")])
    texts = ["at 7", "pm 9", "- 5pm"]
    assert pipeline.normalize(texts, lang="en") == ["at 7", "pm 9", "- 17:00"]
    assert pipeline.normalize("um 7 am Bahnhof", lang="de") == "um 7 am Bahnhof"
    assert pipeline.run("at 7 pm", lang="en").tokens[1].kind == "time"


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("“ATÉ AMANHÃ”, disse ela", None),
        ("Ele disse “MAÇÃ” ontem", None),
        ("Ele disse “IRMÃ” e «LÃ»", None),
        ("É AMANHÃ… não hoje", None),
        ("“IRMÃ” no cafÃ©", "“IRMÃ” no café"),
        ("meu AVÃ”", "meu AVÔ"),
    ],
)
def test_sound_text_is_no_mojibake(text, output):
    assert Pipeline(["fix_mojibake"]).normalize(text) == (output or text)


@pytest.mark.parametrize(
    ("lang", "text", "terms"),
    [
        ("en", "Meet at 7:30 pm", "meet 19:30"),
        ("en", "US election results", "us elect result"),
        ("en", "WHO guidelines", "who guidelin"),
        ("en", "the IT jobs", "it job"),
        ("en", "Theresa May resigns", "theresa may resign"),
        ("en", "May I go", "go"),
        ("en", "THIS IS THE END", "end"),
        ("en", "it was THE BEST day", "best day"),
        ("fr", "Voulez-vous danser ? Est-ce loin ? Va-t-on danser", "voul dans loin va dans"),
        (None, "#RunningShoes", "run shoe"),
        (None, "#北京#", "北京"),
        ("en", r"nice ¯\_(ツ)_/¯", "nice shrug"),
    ],
)
def test_search_terms(lang, text, terms):
    assert Pipeline.preset("search").tokenize(text, lang=lang) == terms.split()


def test_acronyms_are_no_stop_words():
    text = "The US and WHO said IT is up"
    assert Pipeline(["drop_stop_words"]).normalize(text) == "US WHO said IT"
    assert Pipeline(["fold_case", "drop_stop_words"]).normalize(text) == "us who said it"
    assert [token.is_stop for token in plainly.analyze("the US told us").tokens] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("It's broken.", "It is broken."),
        ("it's cracked", "it is cracked"),
        ("that's ruined now", "that is ruined now"),
        ("it's broken the screen", "it has broken the screen"),
        ("it's happened again", "it has happened again"),
        ("I play LoL daily", "I play LoL daily"),
        ("He works at BRB Corp.", "He works at BRB Corporation."),
        ("that was fun LOL", "that was fun laughing out loud"),
    ],
)
def test_expand(text, output):
    assert plainly.expand(text, lang="en") == output


def test_expand_spares_kept_words():
    pipeline = Pipeline(["expand"], keep=["lol", "Don’t", "dr."])
    assert pipeline.normalize("LOL it's ok") == "LOL it is ok"
    assert pipeline.expand("btw don't ask Dr. Li") == "by the way don't ask Dr. Li"


@pytest.mark.parametrize(
    ("pattern", "replacement", "text", "spans"),
    [
        (r"(\w+), (\w+)", r"\2 \1", "Smith, John", [(0, 11), (0, 11)]),
        (r"(\w+) (\w+)", r"\2 \1", "hello big world", [(0, 9), (0, 9), (10, 15)]),
        (r"(\w+), (?P<b>\w+)", r"\1 \g<b> Jr", "Smith, John", [(0, 5), (7, 11), (7, 11)]),
    ],
)
def test_offsets_of_groups(pattern, replacement, text, spans):
    tokens = Pipeline([Substitute(pattern, replacement)]).run(text).tokens
    assert [(token.start, token.end) for token in tokens] == spans


def test_templates_give_what_regex_gives():
    import regex

    rng = random.Random(0)
    texts = ["".join(rng.choices("ab é,", k=size % 12)) for size in range(60)]
    for pattern in (r"(\w+) (\w*)", r"((a)|b)", r"(a*)(?=(.))", r"(?<=(.))(b?)"):
        for _ in range(15):
            template = "".join(rng.choices([r"\1", r"\2", r"\g<0>", "x", " ", r"\\", r"\101"], k=3))
            expected = [regex.sub(pattern, template, text) for text in texts]
            assert Pipeline([Substitute(pattern, template)]).normalize(texts) == expected


@pytest.mark.parametrize(
    ("step", "lang", "text", "output"),
    [
        ("stem", "fr", "l'homme qu'il aime", "l'homm qu'il aim"),
        ("lemmatize", "en", "I cannot go", "I can not go"),
        (MergeExpressions(["北京大学"], "_"), "zh", "他在北京 大学", "他在北京_大学"),
        ("fold_case", "tr", "Instagram IKEA'ya Irmak ISI", "instagram ikea'ya ırmak ısı"),
    ],
)
def test_word_steps(step, lang, text, output):
    assert Pipeline([step]).normalize(text, lang=lang) == output


def test_an_expression_without_spaces():
    pipeline = Pipeline([MergeExpressions(["北京大学"], joiner="")])
    assert "北京大学" in pipeline.tokenize("我在北京大学读书")


def test_lemmas_of_french_pronouns_have_no_hyphen():
    tokens = plainly.analyze("Dis-le-lui et vas-y", lang="fr").tokens
    assert [token.lemma for token in tokens if token.text[0] == "-"] == ["le", "lui", "y"]


def test_an_unknown_field_in_a_mask_is_refused():
    with pytest.raises(InputError, match=r"but not \{type\}"):
        Mask(template="<{type}>")
