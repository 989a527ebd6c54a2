import pytest

from plainly.errors import InputError
from plainly.language.codes import admitted

SCRIPTS = {"und": "", "en": "Latn", "de": "Latn", "hi": "Deva", "hi-Latn": "Latn", "ar": "Arab"}
SCRIPTS |= {"arz": "Arab", "ja": "Hani", "zh": "Hani", "yue": "Hani", "ko": "Hang", "tl": "Latn"}
LABELS = list(SCRIPTS)
TAGS = {
    "en": "eng EN_us en-x-home en_US.UTF-8",
    "de": "deu ger deu_Latn de-CH-1996",
    "hi": "hin_Deva",
    "hi-Latn": "hin_Latn hi-Latn-IN",
    "ar": "ara arb_Arab",
    "arz": "arz_Arab",
    "ja": "ja-Jpan jpn_Jpan ja-Hira",
    "zh": "zho_Hans cmn-Hant chi",
    "yue": "zh-yue yue_Hant",
    "ko": "ko-Kore kor_Hang",
    "tl": "tgl fil",
}


@pytest.mark.parametrize(
    ("tag", "label"), [(tag, label) for label, tags in TAGS.items() for tag in tags.split()]
)
def test_a_standard_tag_finds_its_label(tag, label):
    assert admitted(tag, LABELS, SCRIPTS) == [LABELS.index(label)]


@pytest.mark.parametrize("tag", ["", "qq", "eng-Cyrl", "fra", "english", "é1", "x-en"])
def test_any_other_is_refused(tag):
    with pytest.raises(InputError, match="unknown language"):
        admitted(tag, LABELS, SCRIPTS)
