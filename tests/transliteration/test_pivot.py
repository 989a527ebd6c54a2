import pytest

from plainly.training.transliteration.corpus import TransliterationCorpus
from plainly.training.transliteration.pivot import add_hindi_pairs

URDU = {"بھائی": 5.5, "بھی": 7.0, "وقت": 6.0, "اچھا": 5.6, "یا": 6.4, "یہ": 6.9, "گئی": 6.2}


@pytest.mark.parametrize(
    ("hindi", "zipf", "urdu"),
    [
        ("भाई", 5.5, "بھائی"),
        ("वक्त", 5.5, "وقت"),
        ("अच्छा", 5.8, "اچھا"),
        ("या", 6.4, "یا"),
        ("गयी", 5.5, "گئی"),
        ("भी", 2.0, None),  # a rare word is not the common one that it sounds like
        ("विद्यालय", 5.0, None),
    ],
)
def test_a_hindi_pair_gets_the_spelling_of_the_urdu_lexicon(hindi, zipf, urdu):
    own = TransliterationCorpus([], URDU)
    sister = TransliterationCorpus([("x", hindi)], {hindi: zipf}, attested={("x", hindi): 3})
    add_hindi_pairs(own, sister)
    assert own.attested == ({("x", urdu): 3} if urdu else {})
    assert own.pairs == list(own.attested)
