"""Model-written sentences with a repair to make, or with a word that only seems to need one."""

import json
from pathlib import Path

import pytest

import plainly
from plainly.normalization import normalizer

LINES = (Path(__file__).parents[1] / "repairs.jsonl").read_text("utf-8").splitlines()
FUNCTIONS = {"normalized": plainly.normalize, "corrected": plainly.correct}
_WEAK = "the context network does not favour the right word enough"
KNOWN_FAILURES = {
    "wrong-sense-id-50": "`dah` has two readings, and the other one is chosen",
    "wrong-language-fr-58": "two short words are taken for English",
    "wrong-language-fr-59": "French has a normalizer, which spells `stp` out",
    "missed-real-word-en-70": _WEAK,
    "missed-real-word-en-71": "`to` is too frequent to be weighed against `too`",
    "missed-split-join-en-74": "the corpora leave `everytime` as often as they split it",
    "missed-stretch-en-75": "with three runs, commoner words are rivals",
    "missed-accent-es-80": "`porque` is too frequent to be weighed against `por qué`",
    "missed-typo-nl-86": _WEAK,
    "missed-typo-nl-87": _WEAK,
}


def cases():
    for case in map(json.loads, LINES):
        reason = KNOWN_FAILURES.get(case["id"])
        marks = [pytest.mark.xfail(reason=reason, strict=True)] if reason else []
        for field in FUNCTIONS.keys() & case.keys():
            yield pytest.param(field, case["text"], case[field], id=case["id"], marks=marks)


@pytest.mark.parametrize(("field", "text", "expected"), list(cases()))
def test_repairs(field, text, expected):
    assert FUNCTIONS[field](text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("get it for ＦＲＥＥ today", "get it for FREE today"),
        ("ᴛʜɪs ɪs ɪɴ sᴍᴀʟʟ ᴄᴀᴘs", "this is in small caps"),
        ("𝐰𝐡𝐚𝐭 𝐚 𝐝𝐚𝐲", "what a day"),
        (
            "log in to your p\N{CYRILLIC SMALL LETTER A}ypal account",
            "log in to your paypal account",
        ),
        ("see you 𝐭𝐦𝐫𝐰 at noon", "see you tomorrow at noon"),
        ("get your fr33 gift now", "get your free gift now"),
        ("habari za 𝐚𝐬𝐮𝐛𝐮𝐡𝐢 rafiki yangu", "habari za asubuhi rafiki yangu"),
    ],
)
def test_disguised_letters(text, expected):
    assert plainly.normalize(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Let 𝑥 be the radius.",
        "Ɛyɛ sɛ y\u0511 p\u0511 adwuma",
        "The vowel of /bɪt/ is shorter than that of gɪŋ or ʃɪp.",
        "今日はＮＨＫを見ました",
        "the cafe\N{COMBINING ACUTE ACCENT} is open",
    ],
)
def test_variables_marks_and_east_asian_widths_are_no_disguise(text):
    assert plainly.normalize(text) == text


@pytest.mark.parametrize(
    ("good", "lang"),
    [
        ("I think the new startegy will work well for all of us.", "en"),
        ("I think the new propsoal will work well for all of us.", "en"),
        ("I think the new schedlue will work well for all of us.", "en"),
        ("أعلنت الوزارة عن برنامج جديد لتطوير الاقتاصد في كل المدن.", "ar"),
    ],
)
def test_a_slip_needs_a_margin_only_in_good_text(good, lang, monkeypatch):
    texts, rank = [good, good.lower().rstrip(".")], normalizer.rank

    def confidences():
        docs = plainly.Pipeline(threshold=0.1).analyze(texts, lang=lang)
        return [doc.edits[-1].confidence for doc in docs]

    in_good, in_casual = confidences()
    monkeypatch.setattr(normalizer, "rank", lambda *given: rank(*given[:2], 0.0, *given[3:]))
    bare_good, bare_casual = confidences()
    assert in_good < bare_good
    assert in_casual == bare_casual
