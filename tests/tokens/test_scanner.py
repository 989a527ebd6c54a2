import pytest

import plainly


@pytest.mark.parametrize(
    ("kind", "tokens"),
    [
        ("word", "Mr.|inc.|tl;dr|Yahoo!|we'll|book's|U.S.|e.g.|AT&T|C++|b4|2day|f**k|w/|notes.pdf"),
        ("word", "e-mail|parents'|naïve|किताबें|한국어|snake_case|'em|m²"),
        ("number", "8.75|1,000,000|24/7|3rd|.5|#1|'90s|٣٤"),
        ("punct", "...|?!|!!!|—|«|--|。"),
        ("symbol", "&|%|->|+|&amp;|©"),
        ("url", "https://a.example/x_(y)?q=1&r=2|www.example.nl|example.co.uk/a|ftp://host"),
        ("email", "a.b+c@mail.example.org|1@example.de"),
        ("mention", "@ana_1|@4seasons"),
        ("hashtag", "#nlproc|#2cool|#日本語|$AAPL"),
        ("emoji", "❤️|👍🏽|🇮🇳|#️⃣|👨‍👩‍👧|©️"),
        ("emoticon", ":)|;)|:-(|:'(|<3|xD|-_-|^^|o.O|:D|(:"),
        ("phone", "(800) 234-2333|+44 20 7946 0958|020 7946 0958|1-800-555-0199"),
        ("date", "Mar 11, 1983|11 March 1983|2024-09-14|6/15/19|3. Oktober 1990"),
        ("time", "19:45|7pm|7:45PM|10:05:59"),
        ("money", "$5.50|€1,200|20€|£1.2m|R$10"),
    ],
)
def test_one_token_of_its_kind(kind, tokens):
    for token in tokens.split("|"):
        found = plainly.analyze(f"so {token} then", lang="en").tokens
        assert [(t.text, t.kind) for t in found[1:-1]] == [(token, kind)]


@pytest.mark.parametrize(
    ("lang", "text", "tokens"),
    [
        ("en", "'The other class', she said", "' The other class ' , she said"),
        ("en", "a well-known co-op, 10-12 km", "a well - known co-op , 10 - 12 km"),
        (
            "en",
            "ok.so it's 5%... see no. 5. I said no.",
            "ok . so it's 5 % ... see no. 5 . I said no .",
        ),
        ("en", "(see http://a.example/b), then", "( see http://a.example/b ) , then"),
        (
            "fr",
            "Qu'a-t-il dit à l'ex-femme aujourd'hui ?",
            "Qu' a -t-il dit à l' ex-femme aujourd'hui ?",
        ),
        ("it", "un po' dell'acqua", "un po' dell' acqua"),
        ("de", "am 3. Mai bzw. im Juni 2020. Ja", "am 3. Mai bzw. im Juni 2020 . Ja"),
        ("es", "el 60% del norte-sur", "el 60% del norte-sur"),
        ("sv", "EU:s in- och utland", "EU:s in- och utland"),
        ("ru", "что-то было))) в 2000 г. там", "что-то было ))) в 2000 г. там"),
    ],
)
def test_conventions(lang, text, tokens):
    assert plainly.tokenize(text, lang=lang) == tokens.split(" ")


def test_the_detected_language_decides_the_conventions():
    texts = ["Je pense que l'homme est un peu sous-estimé", "I think that he is a well-known man"]
    french, english = plainly.tokenize(texts)
    assert french[3:] == ["l'", "homme", "est", "un", "peu", "sous-estimé"]
    assert english[-4:] == ["well", "-", "known", "man"]


def test_words_and_marks_are_counted():
    text = "He stepped out into the hall, was delighted to encounter a water brother."
    kinds = [token.kind for token in plainly.analyze(text).tokens]
    assert (kinds.count("word"), kinds.count("punct"), len(kinds)) == (13, 2, 15)
    text = "They picnicked by the pool, then lay back on the grass and looked at the stars."
    words = [token.text for token in plainly.analyze(text).tokens if token.kind == "word"]
    assert (len(words), len(set(words))) == (16, 14)


@pytest.mark.parametrize(
    ("lang", "tokens"),
    [
        ("de", "Lehrer:innen jede:r Kund/innen Lehrer/-innen Ärzt*in 1'250'000 12’500.50"),
        ("fr", "étudiant·e·s ami·es"),
        ("es", "amig@s"),
        ("sv", "3:e 1:an EU:s tv:n"),
        ("fi", "20:ssä"),
        ("he", 'צה"ל ארה"ב מנכ"לית'),
        ("th", "พ.ศ. เม.ย. มี.ค. ดร. กทม."),
        ("fa", "۱۲٫۵ ۱٬۲۵۰٬۰۰۰"),
        ("ja", "１２．５ １，２００"),
        ("en", "3·5 12\N{THIN SPACE}500"),
    ],
)
def test_inner_marks(lang, tokens):
    assert plainly.tokenize(tokens.replace(" ", " ; "), lang=lang)[::2] == tokens.split(" ")


def test_marks_that_only_look_inner():
    assert plainly.tokenize("note:in 5'10 tall", lang="en")[:4] == ["note", ":", "in", "5"]
    assert plainly.tokenize('ה"שלום" הזה', lang="he") == ["ה", '"', "שלום", '"', "הזה"]
    assert plainly.tokenize("ปีพ.ศ.2530", lang="th") == ["ปี", "พ.ศ.", "2530"]
