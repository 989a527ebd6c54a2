import random
import string

import pyarrow as pa
import pytest

import plainly
from plainly.engine.lexemes import forget_words


@pytest.mark.parametrize(
    ("lang", "romanized", "native"),
    [
        ("hi", "gaya", "गया"),
        ("hi", "h", "है"),
        ("hi", "nhi", "नहीं"),
        ("hi", "kr", "कर"),
        ("hi", "kar", "कर"),
        ("hi", "smjhna", "समझना"),
        ("hi-Latn", "NAHIIII", "नहीं"),
        ("hi", "vishwavidyalaya", "विश्वविद्यालय"),
        ("bn", "ami tomake bhalobashi", "আমি তোমাকে ভালোবাসি"),
        ("ta", "vanakkam", "வணக்கம்"),
        ("te", "nenu telugu", "నేను తెలుగు"),
        ("ur", "aap ke liye", "آپ کے لیے"),
        ("ur", "mera bhai bhi aya", "میرا بھائی بھی آیا"),
        ("ur", "aurat aur", "عورت اور"),
        ("ur", "shadi hui", "شادی ہوئی"),
        ("ur", "wo ghar gai", "وہ گھر گئی"),
    ],
)
def test_words(lang, romanized, native):
    assert plainly.transliterate(romanized, lang=lang) == native


def test_context_tells_words_apart():
    assert plainly.transliterate("main ghar main tha", lang="hi") == "मैं घर में था"
    assert plainly.transliterate("usne kaha ki ghar ki baat", lang="hi") == "उसने कहा कि घर की बात"


def test_only_latin_words_change():
    text = "dheere-dheere,  @ghar #ghar 25 घर café http://ghar.in 😂"
    assert plainly.transliterate(text, lang="hi") == text.replace("dheere", "धीरे")


def test_without_a_language_english_and_names_stay():
    text = "Modi ke speech se India inspired ho gaya #namo"
    assert plainly.transliterate(text) == "Modi के speech से India inspired हो गया #namo"
    assert plainly.transliterate("this is plain English") == "this is plain English"


def test_shapes():
    assert plainly.transliterate(["gaya", None, ""], lang="hi") == ["गया", None, ""]
    assert plainly.transliterate(pa.array(["gaya", None]), lang="hi").to_pylist() == ["गया", None]


def test_a_language_without_a_model_is_named():
    with pytest.raises(plainly.InputError, match=r"cannot transliterate 'de'.*bn, hi, ta, te, ur"):
        plainly.transliterate("haus", lang="de")


@pytest.mark.parametrize("lang", ["bn", "hi", "ta", "te", "ur"])
def test_any_letters_get_a_spelling_that_depends_on_their_text_alone(lang):
    rng = random.Random(0)
    sizes = [rng.choice([1, 2, 3, 5, 8, 40]) for _ in range(200)]
    words = ["".join(rng.choices(string.ascii_lowercase, k=size)) for size in sizes]
    texts = [" ".join(words[at : at + 4]) for at in range(0, len(words), 4)]
    together = plainly.transliterate(texts, lang=lang)
    forget_words()
    assert [plainly.transliterate(text, lang=lang) for text in texts[::-1]] == together[::-1]
    assert all(len(text.split(" ")) == 4 and all(text.split(" ")) for text in together)


def test_a_word_too_long_to_be_one_stays():
    assert plainly.transliterate("ka" * 21, lang="hi") == "ka" * 21


def test_a_text_with_more_letters_than_are_kept():
    assert plainly.transliterate("gaya " * 300_000, lang="hi") == "गया " * 300_000
