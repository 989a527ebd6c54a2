import pytest

import plainly


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("da", "jeg har ikk vaeret der", "jeg har ikke været der"),
        ("de", "ich hab das nich gesehn", "ich habe das nicht gesehen"),
        ("es", "tb voy xq me gusta la cancion", "también voy porque me gusta la canción"),
        ("hr", "jucer sam vidio covjeka", "jučer sam vidio čovjeka"),
        ("id", "aku blm makan krn sibuk bgt", "aku belum makan karena sibuk banget"),
        ("it", "cmq nn lo so perchè", "comunque non lo so perché"),
        ("nl", "ik kom mss nie vanavond", "ik kom misschien niet vanavond"),
        ("sl", "jst tud nism vedu", "jaz tudi nisem vedel"),
        ("sr", "necu da pricam o tome", "neću da pričam o tome"),
        ("tr", "bugun cok guzel bir gun", "bugün çok güzel bir gün"),
    ],
)
def test_repairs_and_then_leaves_alone(lang, text, expected):
    assert plainly.normalize(text, lang=lang) == expected
    assert plainly.normalize(expected, lang=lang) == expected
    changes = [
        pair for pair in zip(text.split(), expected.split(), strict=True) if len(set(pair)) > 1
    ]
    assert changes[-1][1] in plainly.suggest(changes[-1][0], lang=lang)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no se", "no sé"),
        ("donde estas?", "dónde estás?"),
        ("me gusta la musica", "me gusta la música"),
        ("un dia mas", "un día más"),
        ("no se puede", "no se puede"),
        ("estas cosas pasan", "estas cosas pasan"),
    ],
)
def test_correct_restores_spanish_accents_by_context(text, expected):
    assert plainly.correct(text, lang="es") == expected


def test_a_phrase_is_written_with_spaces():
    assert "_" not in plainly.normalize("tq queva teamo nose porai", lang="es")


def test_german_in_the_mix_gets_no_turkish_i():
    text = "ich habe keine Zeit, ich bin im Büro"
    assert plainly.normalize(text, languages=["tr", "de"]) == text


def test_a_relative_without_a_normalizer_keeps_its_own_forms():
    text = "Warga padha milih lurah anyar kanggo njaga keamanan lan ketertiban masyarakat."
    assert (plainly.detect(text), plainly.normalize(text)) == ("jv", text)


def test_a_mix_repairs_both_languages():
    text = "ich hab keine zeit cunku cok isim var"
    assert plainly.normalize(text, languages=["tr", "de"]).split()[1::3] == ["habe", "çünkü", "var"]


def test_turkish_capitals_keep_their_dots():
    assert plainly.normalize("Iki gun sonra", lang="tr") == "İki gün sonra"
    # No sentence starts with this postposition, so the repair is less sure.
    eager = plainly.Pipeline(threshold=0.3)
    assert eager.normalize("Icin cok guzel", lang="tr").split()[0] == "İçin"


def test_a_language_without_a_normalizer_is_unchanged():
    text = "mä oon tosiii väsyny tänään ja u r"
    assert plainly.normalize(text, lang="fi") == text
