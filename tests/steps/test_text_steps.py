"""Repairs, patterns and functions: what they write, and where their tokens came from."""

import random

import ftfy
import pytest

from plainly import InputError, Pipeline
from plainly.steps import MapText, Mask, Substitute, mojibake
from plainly.steps.text_edits import differences

REPAIRS = Pipeline(["unescape_unicode", "unescape_html", "fix_mojibake"])


def origins(pipeline, text):
    return [(token.text, text[token.start : token.end]) for token in pipeline.run(text).tokens]


def garbled(text, encoding="sloppy-windows-1252"):
    return text.encode().decode(encoding)


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        ("cafÃ© â€œokâ€\x9d", "café “ok”"),
        (garbled(garbled("schön")), "schön"),
        ("voilÃ le travail", "voilà le travail"),
        (garbled("привет мир", "sloppy-windows-1251"), "привет мир"),
        (garbled("it’s", "macroman"), "it’s"),
        ("今天 cafÃ© 😂", "今天 café 😂"),
        ("&lt;3 &#39;a&#x27; &quot;b&quot; &amp; c&nbsp;d", "<3 'a' \"b\" & c\xa0d"),
        ("&amp;lt;3 &amp;amp; Q&amp;A; &#146;", "<3 & Q&A; ’"),
        (r"it\u2019s\u002c ok \ud83d\ude02 \U0001F602 \\u00e9", "it’s, ok 😂 😂 é"),
        (r"caf\u00c3\u00a9 caf&Atilde;&copy; \u0026lt;", "café café <"),
        ("&quot;http://t.co/ab&quot; &amp; x", '"http://t.co/ab" & x'),
        (r"http://t.co/ab\u002c and http://t.co/c\u2019s", "http://t.co/ab, and http://t.co/c’s"),
        (r"C:\data\ubeef caf\u00e9", r"C:\data\ubeef café"),
    ],
)
def test_repairs(text, repaired):
    assert REPAIRS.normalize(text) == repaired


@pytest.mark.parametrize(
    "text",
    [
        "AT&T; R&D &copy 2020 &notaword; &#0; &#xD800; &#9999999;",
        "http://example.com/?a=1&amp;b=2&copy;=3&lt;x=4 www.example.com/a&amp;b",
        r"https://example.com/a\u0026b=1 \ud83d alone, \u0000 \U00110000 \u12",
        r"C:\users\uface \\server\ucafe",
        "“Olá”, NÃO… 12 m² ﬁ ｆｕｌｌ e\u0301 a\r\nb\x1b[0m \ud800",
        "Привет, мир! Ελληνικά İstanbul",
    ],
)
def test_good_text_and_links_stay(text):
    assert REPAIRS.normalize(text) == text


def test_repaired_tokens_point_into_the_original():
    text = "😂 cafÃ© &lt;3 it\\u2019s &amp; â€œÃ©tÃ©â€\x9d"
    assert origins(REPAIRS, text) == [
        ("😂", "😂"), ("café", "cafÃ©"), ("<3", "&lt;3"), ("it’s", "it\\u2019s"), ("&", "&amp;"),
        ("“", "â€œ"), ("été", "Ã©tÃ©"), ("”", "â€\x9d"),
    ]  # fmt: skip


def test_the_quick_search_misses_nothing_that_ftfy_repairs():
    chance = random.Random(0)
    words = ["à", "café", "œ", "°C", "—", "“a”", "€5", "да", "ελ", "今", "😂", "a", "ş", "√", "•"]
    encodings = ftfy.chardata.CHARMAP_ENCODINGS
    texts = [
        garbled(" ".join(chance.choices(words, k=chance.randint(1, 3))), chance.choice(encodings))
        for _ in range(1500)
    ]
    texts += [text.replace("\xa0", " ") for text in texts if "\xa0" in text]
    assert Pipeline(["fix_mojibake"]).normalize(texts) == list(map(ftfy.fix_encoding, texts))


def test_ftfy_sees_only_suspects_and_only_short_stretches(monkeypatch):
    seen, fix = [], ftfy.fix_encoding
    monkeypatch.setattr(ftfy, "fix_encoding", lambda text: seen.append(text) or fix(text))
    assert REPAIRS.normalize(["plain", "Привет, мир", "café", "Ã©"])[-1] == "é"
    assert seen == ["Ã©"]
    marks = "a" + "\u0301\u0316" * 20_000
    assert REPAIRS.normalize(f"cafÃ© {marks} cafÃ©") == f"café {marks} café"
    assert max(map(len, seen)) <= mojibake.LONGEST_STRETCH


@pytest.mark.parametrize(
    "text", ["déjà vu " * 700, "今天下雨了é" * 900], ids=["spaced", "unspaced"]
)
def test_long_mojibake(text):
    assert REPAIRS.normalize(garbled(text)) == text


@pytest.mark.parametrize(
    ("step", "text", "output"),
    [
        (Substitute("([0-9]+)", r"<\1>"), "a123b", "a<123>b"),
        (Substitute(r"(?P<w>\w+) \g<w>", r"\g<w>"), "the the end", "the end"),
        (Substitute("a|ab|abc", "X"), "abcd", "Xbcd"),
        (Substitute("a|ab|abc", "X", posix=True), "abcd", "Xd"),
        (Substitute("[[:digit:]]{2,}", "#"), "1 22 333", "1 # #"),
        (Substitute("^rt ", "", ignore_case=True), "RT é rt ", "é rt "),
        (Substitute("^|$", "|"), "é", "|é|"),
        (Substitute("x*", "-"), "axb", "-a--b-"),
        (Substitute("^$", "empty"), "", "empty"),
        (Substitute(r"(?r)\d\d", "#"), "123 45", "1# #"),
        (Substitute(r"\d", "#"), "1 http://a.com/23 4", "# http://a.com/23 #"),
        (Substitute(r"\d", "#", in_links=True), "http://a.com/23", "http://a.com/##"),
        (Substitute(r" ?https?://\S+", ""), "see http://a.com/2 now", "see now"),
        (Substitute("https?", "x"), "http http://a.com", "x http://a.com"),
        (Substitute(r"(see) (http\S+)", r"\2 \1"), "see http://a.com/s", "http://a.com/s see"),
        (Substitute(r"(see) http\S+", r"\1 that"), "see http://t.co/at.", "see that"),
    ],
)
def test_substitute(step, text, output):
    assert Pipeline([step]).normalize(["", text, ""])[1] == output


def test_words_carried_by_a_group_keep_their_offsets():
    pipeline = Pipeline([Substitute(r"^RT (.*)$", r"\1")])
    assert origins(pipeline, "RT good café") == [("good", "good"), ("café", "café")]


def test_a_pattern_that_takes_too_long_is_stopped():
    pipeline = Pipeline([Substitute(r"(a|aa)+\1$", "", timeout=0.05)])
    with pytest.raises(InputError, match=r"took over 0\.05 s on the text 'aaa"):
        pipeline.normalize(["fine", "a" * 80 + "b"])


def test_a_function_keeps_offsets():
    pipeline = Pipeline([lambda text: text.upper().replace("É", "EE")])
    assert origins(pipeline, "straße, café ok") == [
        ("STRASSE", "straße"), (",", ","), ("CAFEE", "café"), ("OK", "ok"),
    ]  # fmt: skip
    with pytest.raises(InputError, match="map_text: the function gave None for 'a'"):
        Pipeline([MapText(lambda text: None)]).run("a")


def test_a_long_text_is_aligned_in_parts():
    chance = random.Random(0)
    words = [f"w{chance.randrange(10**6)}" for _ in range(6000)]
    pipeline = Pipeline([lambda text: "new start " * 50 + text.replace("w", "ww")])
    text = " ".join(words)
    pairs = origins(pipeline, text)[100:]
    assert sum(new[1:] == old for new, old in pairs) > 0.98 * len(words)


def test_differences_make_the_new_text():
    chance = random.Random(0)
    for size in [*range(30), 90_000]:
        old, new = ("".join(chance.choices("abİ é", k=chance.randint(0, size))) for _ in "12")
        made = list(old)
        for start, end, replacement in reversed(list(differences(old, new))):
            made[start:end] = replacement
        assert "".join(made) == new


def test_masks_outlive_later_changes_to_the_text():
    pipeline = Pipeline([Mask(), Substitute("[el]", "_"), str.upper])
    assert origins(pipeline, "hello @bob") == [("H___O", "hello"), ("<mention>", "@bob")]
