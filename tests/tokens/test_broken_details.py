"""Line breaks, invisible signs and chat markup neither cut a secret in half nor add to one."""

import random

import pytest

import plainly
from plainly import Pipeline

MASK = Pipeline(["mask"])
ADDRESSES = {
    "email": ["ann.smith@example.com", "joao@correio.example.br"],
    "url": ["https://example.com/some/page?a=1", "www.example.nl/a", "corriere.it", "example.com"],
    "mention": ["@analopez", "@ana.bsky.social", "@ana@example.social", "u/analopez"],
    "phone": ["+1 (212) 555-0147", "0612345678"],
    "card": ["4111 1111 1111 1111"],
}


def unmasked(kind, secrets):
    outputs = MASK.normalize([f"so {secret} then" for secret in secrets], lang="en")
    return [(s, o) for s, o in zip(secrets, outputs, strict=True) if o != f"so <{kind}> then"]


@pytest.mark.parametrize("sign", [*"\xad\u200b\u200c\u200d\u2060\ufeff", "\u200b\xad"])
def test_an_invisible_sign_anywhere_in_a_secret(sign):
    for kind, secrets in ADDRESSES.items():
        broken = [s[:at] + sign + s[at:] for s in secrets for at in range(1, len(s))]
        assert unmasked(kind, broken) == []


@pytest.mark.parametrize("joint", ["-\n", "-\r\n", "- \n  ", "\xad\n", "‐\n"])
def test_an_address_hyphenated_between_any_letters(joint):
    for kind, secrets in ADDRESSES.items():
        cuts = [(s, at) for s in secrets for at in range(1, len(s)) if s[at - 1 : at + 1].isalpha()]
        assert unmasked(kind, [s[:at] + joint + s[at:] for s, at in cuts]) == []


@pytest.mark.parametrize("joint", ["\n", " \r\n  "])
@pytest.mark.parametrize(
    ("kind", "secret"),
    [
        ("phone", "212 555 0147"), ("phone", "(212) 555-0147"), ("phone", "212-555-0147"),
        ("phone", "+44 20 7946 0958"), ("phone", "06 12 34 56 78"), ("phone", "020 7946 0958"),
        ("phone", "+1 212 555 0147"), ("card", "4111 1111 1111 1111"), ("id", "536-90-4399"),
        ("card", "5500-0055-5555-5559"), ("iban", "GB29 NWBK 6016 1331 9268 19"),
    ],
)  # fmt: skip
def test_a_number_wrapped_between_any_groups(kind, secret, joint):
    cuts = [at + 1 for at, sign in enumerate(secret) if sign in " -"]
    assert unmasked(kind, [secret[:at].rstrip() + joint + secret[at:] for at in cuts]) == []


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("call 212 555\n0147", "call <phone>"),
        ("call 98765\n43210 now", "call <phone> now"),
        ("call 212 555 0147\n2024 was good", "call <phone>\n2024 was good"),
        ("call 555 0147\n100 came", "call <phone>\n100 came"),
        ("call +44 20 7946 0958\n24 hours", "call <phone>\n24 hours"),
        ("tel 555-0147\n555-0148", "tel <phone>\n<phone>"),
        ("0612345678 0687654321\n0612345679", "<phone> <phone>\n<phone>"),
        ("MA 02134\n617 555 0147", "MA 02134\n<phone>"),
        ("4111 1111 1111 1111\n123", "<card>\n123"),
        ("to=ann%40example.com, ann@\nexample.com", "to=<email>, <email>"),
        ("<@!80351110224678912> <@80351110224678912>", "<mention> <mention>"),
        ("hi <@U024BE7LH|ana>!", "hi <mention>!"),
        ("example.com\u200bNext @ana\u200bสวัสดี", "<url>\u200bNext <mention>\u200bสวัสดี"),
        ("<https://example.com/a|the site>", "<<url>|the site>"),
        ("[url=a.com]http://b.com/c[/url] so", "[url=<url>]<url>[/url] so"),
        ("https://example.com/?family=A|B", "<url>"),
        ("ht\xadtps://example.com/" + "é" * 500 + " so", "<url> so"),
    ],
)  # fmt: skip
def test_where_a_mask_ends(text, masked):
    assert MASK.normalize(text, lang="en") == masked


@pytest.mark.parametrize(
    "text",
    [
        "1990\n1995\n2000\n2005", "in 1990 1995\n2000 2005", "from 1914-\n1918", "212\n555\n0147",
        "250 300\n1250 410", "250 310\n1250", "12 15 22\n31 45 48", "apples 120\n340 pears",
        "tea 12.50\n13.75 cake", "it costs 1 250\n000 euros", "$250 300\n1250",
        "it was 2019.\n2020 too",
        "call 911\n2024 was bad", "won 6-4 6-3\n7-5 6-2", "up 50%40 times", "govern-\nment.So",
    ],
)  # fmt: skip
def test_figures_on_several_lines_stay(text):
    assert MASK.normalize(text, lang="en") == text


def test_a_zero_width_space_parts_words_only_in_scripts_without_spaces(of_kind):
    assert of_kind("word", "wo\u200bmen кни\u200b\u200bги") == ["wo\u200bmen", "кни\u200b\u200bги"]
    assert plainly.analyze("wo\u200bmen", lang="en").tokens[0].lemma == "woman"
    assert of_kind("word", "ไป\u200bมา", "th") == ["ไป", "มา"]


def test_long_endings_after_a_colon():
    assert plainly.tokenize("3:nneksi EU:ssakin", lang="fi") == ["3:nneksi", "EU:ssakin"]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("See [the docs][d] or [it][].\n\n[d]: http://a.com 'A'", "[ ][d] [ ][] [d]: 'A'"),
        ("[1]: /a/b\nSee ![this][1]", "[1]: ![ ][1]"),
        ("[a](http://a.com 'A')\n- [x] done", "[ ]( 'A') [x]"),
        ("[ann]: hello.\n[bo]: http://a.com is down", ""),
    ],
)
def test_reference_links_titles_and_task_boxes(of_kind, text, marks):
    assert " ".join(of_kind("markup", text)) == marks


@pytest.mark.parametrize(
    "code", [r"a = ' \u03b9'", "a = ' &lt; b'", "a = ' Ã©tÃ©'", "a = 'http://a.com/b&quot;'"]
)
def test_no_repair_touches_code(code):
    texts = [f"```python\n{code}\n```", f"use `{code}` here"]
    assert Pipeline.preset("reading").normalize(texts, lang="en") == texts


def test_breaks_in_any_order_lose_no_character_and_ignore_their_neighbours():
    choose = random.Random(0).choices
    parts = [
        *"\xad\u200b\u200d\n\n-@.|<>[] aé中(+",
        "%40",
        "com",
        "http://",
        "212",
        "0147",
        "]: /a",
    ]
    texts = ["".join(choose(parts, k=size % 30)) for size in range(3000)]
    together = plainly.tokenize(texts, lang="en")
    assert together == plainly.tokenize(texts[::-1], lang="en")[::-1]
    for text, tokens in zip(texts, together, strict=True):
        assert "".join("".join(tokens).split()) == "".join(text.split())


def test_a_broken_link_is_described_by_its_whole_host():
    describe = Pipeline([plainly.steps.Describe(["url"])])
    texts = ["www.exam-\nple.com/a", "exam\xadple.com"]
    assert describe.normalize(texts, lang="en") == ["example.com"] * 2
