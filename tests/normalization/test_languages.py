import pytest

import plainly
from plainly.normalization import lexicon
from plainly.normalization.normalizer import shipped_normalizer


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
        ("pt", "vc pode me ajudar pq nao consigo", "você pode me ajudar porque não consigo"),
        ("fr", "slt merci bcp pour ton aide", "salut merci beaucoup pour ton aide"),
        ("ru", "щас приду, спс", "сейчас приду, спасибо"),
        ("vi", "mình ko mua dc", "mình không mua được"),
        ("pl", "nie wiem czy sie uda, moze jutro", "nie wiem czy się uda, może jutro"),
        ("tl", "salamat tlga sa inyo, d2 lng ako", "salamat talaga sa inyo, dito lang ako"),
        ("hi-Latn", "kya kr rhe ho", "kya kar rahe ho"),
        ("ur-Latn", "mujhe nhi pata", "mujhe nahi pata"),
        ("cs", "dekuji, uz to funguje dobre", "děkuji, už to funguje dobře"),
        ("ro", "multumesc pentru raspuns", "mulțumesc pentru răspuns"),
        ("sv", "det var mkt bra, ses imorn", "det var mycket bra, ses imorgon"),
        ("uk", "це дуже цікава пропозиіця", "це дуже цікава пропозиція"),
        ("ms", "saya nak beli yg baru utk dia", "saya nak beli yang baru untuk dia"),
        ("ar", "ذهبت الى المدرسه", "ذهبت إلى المدرسة"),
        ("fa", "اين كتاب خوب است", "این کتاب خوب است"),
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
        pytest.param(
            "no se",
            "no sé",
            marks=pytest.mark.xfail(reason="two words are too little context", strict=True),
        ),
        pytest.param(
            "donde estas?",
            "dónde estás?",
            marks=pytest.mark.xfail(
                reason="the network does not see a question in `donde`", strict=True
            ),
        ),
        ("me gusta la musica", "me gusta la música"),
        ("un dia mas", "un día más"),
        ("no se puede", "no se puede"),
        ("estas cosas pasan", "estas cosas pasan"),
    ],
)
def test_correct_restores_spanish_accents_by_context(text, expected):
    assert plainly.correct(text, lang="es") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("slt jsp pk sa marche pas", "salut je sais pas pourquoi ça marche pas"),
        ("крутооооо", "круто"),
        ("kya kr rhe ho", "kya kar rahe ho"),
        ("vc pode me ajudar pq ta mt ruim", "você pode me ajudar porque está muito ruim"),
        pytest.param(
            "mon tel bug",
            "mon tel bug",
            marks=pytest.mark.xfail(reason="three short words are taken for English", strict=True),
        ),
    ],
)
def test_short_noisy_texts_without_their_language(text, expected):
    assert plainly.normalize(text) == expected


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
    assert plainly.normalize("Icin cok guzel", lang="tr").split()[0] == "İçin"


@pytest.mark.parametrize("name", ["instagram", "fifa", "iphone", "linkedin"])
def test_a_foreign_name_keeps_its_dotted_i_in_turkish(name):
    assert name in plainly.normalize(f"annem {name} şifresini unutmuş", lang="tr")


def test_a_texting_form_does_not_pass_on_its_yo():
    assert plainly.normalize("сёдня было холодно", lang="ru") == "сегодня было холодно"


def test_a_half_space_at_the_end_of_a_word_is_no_error():
    text = "دبیر دائمی\u200c کمیته ادبیات"
    assert plainly.normalize(text, lang="fa") == text


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("tr", "Dunya’nin en buyuk sehri", "Dünya’nın en büyük şehri"),
        ("en", 'I wouldn"t do that', 'I wouldn"t do that'),
        (
            "ru",
            "Ребёнок сегодня освобождёнынй от уроков",
            "Ребёнок сегодня освобождённый от уроков",
        ),
    ],
)
def test_the_letters_that_stay_keep_their_form(lang, text, expected):
    assert plainly.normalize(text, lang=lang) == expected


def test_diacritics_are_restored_in_forms_that_no_list_holds():
    known = shipped_normalizer("tr").standard_words(lexicon.UNLISTED)
    words = ["kitapçılarımızdakiler", "çalıştıramadığımızı", "öğretmenliğinizden"]
    assert known.isdisjoint(words)
    texts = [f"Bugün çok güzel bir {word} gördüm." for word in words]
    plain = str.maketrans("çğıöşü", "cgiosu")
    assert plainly.normalize([text.translate(plain) for text in texts], lang="tr") == texts


def test_umlauts_that_are_spelled_out_are_restored():
    assert plainly.normalize("das waere schoen fuer uns", lang="de") == "das wäre schön für uns"


def test_malay_keeps_its_negation_when_it_is_taken_for_indonesian():
    assert plainly.normalize("aku x suka makan nasi", lang="id").split()[1] in ("x", "tak", "tidak")


def test_a_language_without_a_normalizer_is_unchanged():
    text = "gaur osooooo nekatuta nago eta u r"
    assert plainly.normalize(text, lang="eu") == text


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("fi", "olen tosiiii väsynyt", "olen tosi väsynyt"),
        ("el", "είναι πολύύύύ καλό", "είναι πολύ καλό"),
        ("hu", "ez nagyoooon jó", "ez nagyon jó"),
        ("et", "see on vägaaaa hea", "see on väga hea"),
        ("ru", "это крутооооо", "это круто"),
        ("ar", "هذا جمييييل", "هذا جميل"),
        ("arz", "انا عايز حاجه حلوووووة", "انا عايز حاجه حلوة"),
        ("de", "die Schifffahrt ist tolllll", "die Schifffahrt ist toll"),
    ],
)
def test_stretched_letters(lang, text, expected):
    assert plainly.normalize(text, lang=lang) == expected


def test_persian_keeps_its_half_spaces():
    assert plainly.normalize("او به خانه می\u200cرود", lang="fa") == "او به خانه می\u200cرود"


@pytest.mark.xfail(reason="the Persian prose itself often has a space there", strict=True)
def test_persian_gets_a_half_space_for_a_space():
    assert plainly.normalize("او به خانه می رود", lang="fa") == "او به خانه می\u200cرود"


@pytest.mark.parametrize("lang", ["fi", "eu"])
def test_spelling_is_refused_in_a_language_that_lacks_it(lang):
    for function in (plainly.correct, plainly.suggest):
        with pytest.raises(plainly.InputError, match=f"no learned normalizer for '{lang}'"):
            function("kiitos", lang=lang)
    with pytest.raises(plainly.InputError, match="repairs spelling"):
        plainly.Pipeline(["correct"]).normalize("kiitos", lang=lang)


def test_correct_needs_one_of_the_named_languages_to_repair_spelling():
    with pytest.raises(plainly.InputError, match="repairs spelling"):
        plainly.correct("hyvaa", languages=["fi", "et"])
    assert plainly.correct("a big probelm", languages=["fi", "en"]) == "a big problem"


def test_correct_leaves_what_posts_write_on_purpose():
    text = "udah gak bisa nih, gimana dong"
    assert plainly.correct(text, lang="id") == text


def test_digits_for_letters_are_a_disguise_even_where_a_list_has_them():
    assert plainly.Pipeline(leave=["disguised"]).normalize("get it fr33") == "get it fr33"
    assert plainly.Pipeline(leave=["texting"]).normalize("get it fr33") == "get it free"
