import math
import random
import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plainly
from plainly import InputError
from plainly.language.identifier import shipped_identifier
from plainly.language.sampling import settle_by_samples
from plainly.language.standalone import predict

SENTENCES = {
    "en": "The weather was lovely, so we walked to the old harbour",
    "de": "Die Straße ist heute wegen eines Umzugs für Autos gesperrt",
    "tr": "Işıklar söndüğünde İstanbul'da kimse dışarı çıkmadı",
    "el": "Ο καιρός ήταν υπέροχος και περπατήσαμε ως το λιμάνι",
    "vi": "Hôm nay trời rất đẹp nên chúng tôi đi dạo quanh hồ",
    "uk": "Сьогодні ми їдемо до бабусі, бо в неї день народження",
    "fa": "امروز هوا خیلی خوب است و می‌خواهیم به پارک برویم",
    "hi": "आज मौसम बहुत अच्छा है इसलिए हम बाहर घूमने जा रहे हैं",
    "th": "วันนี้อากาศดีมากเราจึงออกไปเดินเล่น",
    "ko": "오늘은 날씨가 좋아서 공원에 산책하러 갔어요",
    "sw": "Leo hali ya hewa ni nzuri sana kwa hiyo tunaenda sokoni",
    "ta-Latn": "enakku indha padam romba pidichirukku nee paathiya",
    "hi-Latn": "mujhe aaj bahut neend aa rahi hai, kripya shor mat karo",
}
LANGID = (
    "af am an ar as az be bg bn br bs ca cs cy da de dz el en eo es et eu fa fi fo fr ga gl gu he "
    "hi hr ht hu hy id is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mk ml mn mr ms mt nb ne "
    "nl nn no oc or pa pl ps pt qu ro ru rw se si sk sl sq sr sv sw ta te th tl tr ug uk ur vi vo "
    "wa xh zh zu"
)
ONLY_IN_LINGUA = "lg mi sn so st tn ts yo"


def test_the_model_has_the_languages_of_its_peers():
    identifier = shipped_identifier()
    assert len(identifier.labels) > 250
    assert sum(label.endswith("-Latn") for label in identifier.labels) == 14
    assert all(map(identifier.label_index, f"{LANGID} {ONLY_IN_LINGUA}".split()))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        *((text, language) for language, text in SENTENCES.items()),
        ("I miss you", "en"),
        ("Excellent hotel as always", "en"),
        ("hello can i chnage my tiket", "en"),
        ("MY CAT IS ON THE ROOF", "en"),
        ("СЕГОДНЯ ОЧЕНЬ ХОЛОДНЫЙ ДЕНЬ", "ru"),
        ("這個週末我們打算去山上露營", "zh"),
        ("谢谢你们。", "zh"),
        ("新幹線は運転再開予定です", "ja"),
        ("我今天在学Python编程", "zh"),
        ("今天又要加班了 (｡>д<)", "zh"),
        ("Бүгін ауа райы өте жақсы, біз саябаққа барамыз", "kk"),
        ("@the_morning_show @weather_watchers qué frío hace hoy", "es"),
        ("we are having a party \x01 everyone is welcome", "en"),
        ("OK\nnous allons au marché demain matin avec les enfants", "fr"),
        ("купил новый iPhone Pro Max", "ru"),
        ("wo bist du?", "de"),
        ("gracias", "es"),
        ("merci", "fr"),
        ("hola", "es"),
        ("ciao", "it"),
        ("dit is 'n lang dag by die werk", "af"),
        ("yaar kal ka match dekha kya, bahut badhiya tha", "hi-Latn"),
        ("ciao bella", "it"),
    ],
)
def test_examples(text, language):
    assert plainly.detect(text) == language


@pytest.mark.parametrize(
    "text",
    ["c u tmrw", "r u coming", "wait 4 me", "y did u go", "hw r u", "R U ok?", "im sickk",
     "recieve", "probelm", "tomorow", "definately", "their is a probelm",
     "dis is n eg 4 txtin lang", "wrkin l8 agn dis wknd", "nd den we wer jus chillin"],
)  # fmt: skip
def test_texting_and_misspelt_english_is_english(text):
    assert plainly.detect(text) == "en"


@pytest.mark.parametrize(
    "text",
    ["", " ", "482910 !!!", "https://example.com/watch?v=abc123", "@blue_heron :) 😂", "ᚠᚢᚦᚨᚱᚲ"],
)
def test_text_without_a_known_language(text):
    assert plainly.detect(text) == "und"
    assert plainly.rank_languages(text) == []


@pytest.mark.parametrize("text", SENTENCES.values())
def test_case_encoding_and_decoration_change_nothing(text):
    variants = [
        text.upper(),
        text.lower(),
        unicodedata.normalize("NFD", text),
        f"@the_morning_show {text} https://example.com/the-best-news #GoodMorning 😂 :) 42",
    ]
    assert plainly.rank_languages(variants) == [plainly.rank_languages(text)] * len(variants)


def test_stretched_and_styled_letters_are_read_as_plain_ones():
    variants = ["buenoooos diaaas", "𝐛𝐮𝐞𝐧𝐨𝐬 ｄｉａｓ"]
    assert plainly.rank_languages(variants) == [plainly.rank_languages("buenos dias")] * 2


@pytest.mark.parametrize(
    "text",
    [
        "je suis trop fatigué today, i need to sleep",
        "franchement ce film est amazing, best movie ever",
        "j'ai un meeting avec le boss, see you later",
        "on va au cinéma ce soir, it is going to be so much fun",
    ],
)
def test_french_mixed_with_english_is_one_of_the_two(text):
    assert plainly.detect(text) in ("fr", "en")


def test_english_needs_no_prior_to_beat_the_languages_that_borrow_from_it():
    ranked = plainly.rank_languages(SENTENCES["en"], languages=["en", "pcm", "sco"])
    assert ranked[0].lang == "en"
    assert ranked[0].confidence > 0.8


def test_limiting_the_choice():
    text = "I do not speak english"
    assert plainly.detect(text) == plainly.detect(text, languages=["en", "it"]) == "en"
    ranked = plainly.rank_languages(text, languages=["de", "fr", "it"])
    assert {guess.lang for guess in ranked} == {"de", "fr", "it"}
    assert sum(guess.confidence for guess in ranked) == pytest.approx(1, abs=1e-3)
    assert plainly.detect("hola", languages=["es", "pt"]) == "es"
    assert plainly.detect("muchas gracias por la ayuda", languages=["de", "pt"]) == "pt"


def test_given_languages_start_equal():
    ranked = plainly.rank_languages(SENTENCES["th"], languages=["en", "fo"])
    assert [guess.confidence for guess in ranked] == pytest.approx([0.5, 0.5], abs=0.02)


def test_a_code_admits_its_scripts_unless_it_names_one():
    def admitted(code):
        return {guess.lang for guess in plainly.rank_languages("ok", languages=[code])}

    assert admitted("hi") == admitted("HI_in") == {"hi", "hi-Latn"}
    assert admitted("hi-Deva") == {"hi"}
    assert admitted("hi-latn") == admitted("hi-Latn-IN") == {"hi-Latn"}
    assert admitted("zh-Hant") == admitted("zh_TW") == {"zh"}


@pytest.mark.parametrize(
    ("code", "label"),
    [("EN", "en"), ("en-US", "en"), ("pt_BR", "pt"), ("no", "nb"), ("sr", "sr"), ("iw", "he")],
)
def test_codes_as_people_write_them(code, label):
    identifier = shipped_identifier()
    assert identifier.labels[identifier.label_index(code)] == label


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"languages": ["en", "xx"]}, "'xx'"),
        ({"languages": ["en-Cyrl"]}, "'en-Cyrl'"),
        ({"languages": []}, "at least one"),
        ({"languages": ["und"]}, "at least one"),
        ({"min_confidence": 90}, "from 0 to 1"),
        ({"min_confidence": "high"}, "from 0 to 1"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        plainly.detect("hello", **options)


def test_a_doubtful_answer_is_withheld():
    assert plainly.detect(["no", SENTENCES["de"]], min_confidence=0.95) == ["und", "de"]


def test_ranking_keeps_the_shape_of_its_input():
    column = plainly.rank_languages(pa.array(["hola amigos", None, "42"]), top=2).to_pylist()
    assert [row and len(row) for row in column] == [2, None, []]
    assert column[0] == [guess._asdict() for guess in plainly.rank_languages("hola amigos", top=2)]
    with pytest.raises(InputError, match="top"):
        plainly.rank_languages("hola", top=0)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(" ".join(SENTENCES.values()).split())).map(" ".join))
def test_the_ranking_is_a_distribution_that_agrees_with_the_answer(text):
    ranked, doc = plainly.rank_languages(text, top=None), plainly.analyze(text)
    assert plainly.detect(text) == doc.lang
    if doc.lang != "und":
        confidences = [guess.confidence for guess in ranked]
        assert ranked[0] == (doc.lang, pytest.approx(doc.confidence))
        assert confidences == sorted(confidences, reverse=True)
        assert math.fsum(confidences) == pytest.approx(1, abs=1e-3)


def test_a_text_does_not_depend_on_its_neighbours_or_on_threads():
    chance, words = random.Random(0), " ".join(SENTENCES.values()).split()
    texts = [" ".join(chance.choices(words, k=chance.randrange(12))) for _ in range(5000)]
    together = plainly.rank_languages(texts, top=2, threads=2)
    assert together[::25] == [plainly.rank_languages(text, top=2) for text in texts[::25]]


def test_long_texts_and_long_runs():
    assert plainly.detect(f"{SENTENCES['de']}. " * 20_000) == "de"
    assert plainly.detect("hello there " + "我们今天在学校学习编程" * 5000) == "zh"


def test_a_long_text_is_sampled_only_if_that_settles_it(monkeypatch):
    def long(**words):
        chance = random.Random(0)
        parts = (chance.choices(SENTENCES[code].split(), k=count) for code, count in words.items())
        return " ".join(word for part in parts for word in part)

    def record(*arguments):
        settle_by_samples(*arguments)
        settled.append(arguments[-1].labels.astype(bool).tolist())

    settled = []
    monkeypatch.setattr("plainly.language.identifier.settle_by_samples", record)
    texts = [long(en=3000), SENTENCES["uk"], long(en=400, de=4000), "12 " * 3000, long(tr=2100)]
    assert plainly.detect(texts, min_confidence=0.99) == ["en", "uk", "de", "und", "tr"]
    assert settled == [[True, False, True, False, True]]
    assert plainly.detect(long(de=3000), languages=["en", "nl"]) == "nl"

    mixes = [long(de=size, tr=4000 - size) for size in range(1000, 3000, 50)]
    found, identifier = plainly.detect(mixes), shipped_identifier()
    assert {*found} == {"de", "tr"}
    assert not all(map(all, settled[2:]))
    # Near a tie, the quick pass over a whole text can itself differ from scoring every word.
    model = identifier.model
    exact = model._replace(settings=model.settings._replace(quick_words=9999))
    whole = [
        predict(identifier.with_model(it), mixes, identifier.log_prior()) for it in (model, exact)
    ]
    for code, *labels in zip(found, *(it.labels for it in whole), strict=True):
        assert identifier.labels.index(code) in labels


def test_the_shortcuts_agree_with_scoring_every_word_in_full():
    identifier, texts = shipped_identifier(), list(SENTENCES.values())
    model, choice = identifier.model, identifier.log_prior()
    exact = identifier.with_model(model._replace(settings=model.settings._replace(quick_words=999)))
    unready = exact.with_model(exact.model._replace(ready_slots=model.ready_slots * 0))
    quick, ready, full = (predict(one, texts, choice) for one in (identifier, exact, unready))
    assert quick.labels.tolist() == full.labels.tolist()
    assert ready.scores == pytest.approx(full.scores, abs=0.5)


def test_each_word_has_scores_of_its_own():
    identifier = shipped_identifier()
    scores = identifier.word_scores(["Geschwindigkeit", "yesterday", "!"])
    assert [identifier.labels[best] for best in scores.argmax(axis=1)] == ["de", "en", "und"]
