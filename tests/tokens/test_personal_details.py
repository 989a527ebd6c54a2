"""What masks hide is one whole token, wherever it stands; other figures are left alone."""

import random
import re

import phonenumbers
import pytest

import plainly
from plainly.tokens.kinds import PERSONAL, kinds_with

HIDDEN = " ".join(kinds_with(PERSONAL))
SECRETS = {
    "phone": "212 555 0147|2125550147|(212) 555-0147|212.555.0147|+1 (212) 555-0147|+12125550147"
    "|06 12 34 56 78|06.12.34.56.78|030/12345678|030 - 12345678|(030) 12345678|98765 43210"
    "|8 (912) 345-67-89|(11) 96123-4567|+49 (0)30 12345678|(+34) 612 345 678|0049 30 12345678"
    "|312‑555‑0164|+44\xa020\xa07946\xa00321|０９０－１２３４－５６７８|٠٥٠١٢٣٤٥٦٧|۰۹۱۲ ۳۴۵ ۶۷۸۹",
    "card": "4111 1111 1111 1111|4111-1111-1111-1111|5500005555555559|3782 822463 10005"
    "|4111 1111 1111 1112",
    "iban": "DE89 3704 0044 0532 0130 00|DE89370400440532013000|GB29 NWBK 6016 1331 9268 19"
    "|nl91abna0417164300|FR14 2004 1010 0505 0001 3M02 606|BE68 5390 0754 7034",
    "ip": "192.168.1.20|8.8.8.8|10.0.0.1|203.0.113.7|2001:db8::8a2e:370:7334|fe80::1"
    "|2001:0db8:85a3:0000:0000:8a2e:0370:7334",
    "id": "536-90-4399|390.533.447-05|12345678Z|X1234567L|QQ 12 34 56 C|RSSMRA85T10A562S"
    "|ABCPE1234F|2341 2341 2346|11010519491231002X|900101-1234567|12.345.678-5|131052-308T"
    "|1 85 05 78 006 084 36|756.1234.5678.97",
    "email": "sean.o'brien@example.com|d’arcy@example.ie|a__b@example.org|ana%x@example.org",
    "url": "corriere.it|www.example.nl|https://example.org/a?b=1|example.com/a",
}
CASES = [(kind, secret) for kind, secrets in SECRETS.items() for secret in secrets.split("|")]


@pytest.mark.parametrize(
    "frame",
    [
        "so {} then", "{}", "({}).", "见{}です", "use `{}` here", '<a title="{}">me</a>', "**{}**",
        '```\nowner = "{}"\n```', '{{"a": "{}", "b": [1, 2]}}', "<script>var a = '{}';</script>",
    ],
)  # fmt: skip
def test_a_secret_is_one_token_in_prose_code_and_markup(frame):
    docs = plainly.analyze([frame.format(secret) for _, secret in CASES], lang="en")
    found = [[(t.kind, t.text) for t in doc.tokens if t.kind in HIDDEN.split()] for doc in docs]
    assert [(case, got) for case, got in zip(CASES, found, strict=True) if got != [case]] == []


@pytest.mark.parametrize(
    ("text", "secrets"),
    [
        ("212-555-0147/212-555-0148", "212-555-0147|212-555-0148"),
        ("0612345678 0687654321", "0612345678|0687654321"),
        ("ana,34,2125550147,2125550148", "2125550147|2125550148"),
        ("call +44 20 7946 0958 24 hours a day", "+44 20 7946 0958"),
        ("call 212-555-0147 10:30 or 5pm", "212-555-0147"),
        ("call 212-555-0147x12", "212-555-0147"),
        ("tel0612345678 or Tel.0612345679, phone #2125550147", "0612345678|0612345679|2125550147"),
        ("번호010-1234-5678로 주세요", "010-1234-5678"),
        ("card 4111 1111 1111 1111 12/27 123", "4111 1111 1111 1111"),
        ("pay DE89 3704 0044 0532 0130 00 BIC COBADEFF", "DE89 3704 0044 0532 0130 00"),
        ("at 192.168.1.20:8080, or ping 1.2.3.4.", "192.168.1.20|1.2.3.4"),
        ("my passport is X4821937", "X4821937"),
        ("ring 51234", "51234"),
        ("by @ana.lopez, @ana-b and @Ana.Lopez.", "@ana.lopez|@ana-b|@Ana.Lopez"),
        ("@ana.Thanks @ana:matrix.org /u/ana_1", "@ana|@ana:matrix.org|u/ana_1"),
        (
            "@ana님 example.com에서 https://example.org/a를",
            "@ana|example.com|https://example.org/a",
        ),
        ("https://example.org/wiki/서울 참고", "https://example.org/wiki/서울"),
        (
            "pls.ai elpais.es my.shop пример.рф bbc.co.in",
            "pls.ai|elpais.es|my.shop|пример.рф|bbc.co.in",
        ),
        ("see example.com.Next is example.org-based", "example.com|example.org"),
        (
            "[a](https://example.org/x_(y)) [b](example.it/c)",
            "https://example.org/x_(y)|example.it/c",
        ),
        ("in /var/mail/ana@example.com", "ana@example.com"),
    ],
)
def test_where_a_secret_ends(of_kind, text, secrets):
    assert of_kind(HIDDEN, text) == secrets.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "from 1990-1995, 1914–1918 and 2019/2020, or 1990 1995 2000 2005",
        "it costs 1250000, or $1234567, or 1234567 euros, or 2 345 678 €",
        "1,234,567 and 1.234.567 and 1 234 567 and 123 456 789 people",
        "pi is 3.14159265 or 3,14159265, and 1234567,89 is a sum",
        "on 2024-09-14, 14.09.2024 10:30, 20240914 or at 1726300000",
        "version 10.0.19041.1, v1.2.3.4, section 3.2.1.4 and Chrome 120.0.6099.71",
        "pages 1234-1256, or 500-1000 of them, under Regulation 1234/2007",
        "ISBN 978-3-16-148410-0 or 9783161484100",
        "won 6-4 6-3 7-5 with 12 15 22 31 45",
        "order 4821937 and 550e8400-e29b-41d4-a716-446655440000",
        "done.Next ok.so home.it's late.now m.in setup.py",
        "`@property` and `self.name`, `x[1::2]`, `4294967295`, `127.0.0.1`",
    ],
)
def test_other_figures_and_dotted_words_stay(of_kind, text):
    assert of_kind(HIDDEN, text) == []


def test_where_u_slash_is_a_word_it_is_no_handle(of_kind):
    assert of_kind("mention", "ini u/kamu", "id") == []


def test_the_mobile_numbers_of_every_region_are_hidden_whole():
    examples = [
        phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
        for region in sorted(phonenumbers.SUPPORTED_REGIONS)
    ]
    layouts = phonenumbers.PhoneNumberFormat.NATIONAL, phonenumbers.PhoneNumberFormat.INTERNATIONAL
    written = [phonenumbers.format_number(n, layout) for n in examples if n for layout in layouts]
    written += [re.sub(r"[^\d+]", "", number) for number in written]
    written = [number for number in written if len(number) > 4]  # Tokelau's look like years
    docs = plainly.analyze([f"ring {number} please" for number in written], lang="en")
    found = [[t.text for t in doc.tokens if t.kind == "phone"] for doc in docs]
    assert [number for number, got in zip(written, found, strict=True) if got != [number]] == []


def test_digits_in_any_layout_lose_no_character_and_ignore_their_neighbours():
    choose = random.Random(0).choices
    parts = [*"0123456789" * 3, *" -./()+,:AZx０‑`\n", "tel ", "DE89", "fe80", "::", "00"]
    texts = ["".join(choose(parts, k=size % 40)) for size in range(2000)]
    together = plainly.tokenize(texts, lang="en")
    assert together == plainly.tokenize(texts[::-1], lang="en")[::-1]
    for text, tokens in zip(texts, together, strict=True):
        assert "".join("".join(tokens).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("call me 415-555-2671thanks", "call me <phone>thanks"),
        ("llamame al 612345678porfa", "llamame al <phone>porfa"),
        ("ruf an 0171 2345678danke", "ruf an <phone>danke"),
        ("звони +7 912 345-67-89спасибо", "звони <phone>спасибо"),
        ("card 4111 1111 1111 1111exp 12/27", "card <card>exp 12/27"),
        ("sdt0912345678", "sdt<phone>"),
        ("commit 1234567890abcdef is bad", "commit 1234567890abcdef is bad"),
        ("it is 149597870700km away", "it is 149597870700km away"),
    ],
)
def test_a_number_that_touches_a_word(text, masked):
    assert plainly.Pipeline(["mask"]).normalize(text).replace(" ", "") == masked.replace(" ", "")
