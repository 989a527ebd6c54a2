import unicodedata

import pytest

import plainly
from plainly import Pipeline
from plainly.steps import Stem


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ('<p class="a">One <b>big</b> deal</p><p>Next</p>', "One big deal\nNext"),
        ("un<i>believ</i>able, <em>really</em>!", "unbelievable, really!"),
        ('See <a href="https://example.org/x">the page</a>.', "See the page."),
        ("**Bold** and [a link](https://example.org/x) too", "Bold and a link too"),
        ("<b>https://example.org/x</b> stays", "https://example.org/x stays"),
        ("run `ls -l` now", "run ls -l now"),
        ("One.\n\n**Two** is\n\n## Three\n\n<hr>", "One.\n\nTwo is\n\nThree"),
        ("<a>Home</a><a>About</a><button>Go</button> <a>dog</a>s", "Home About Go dogs"),
        ("3 < 5 and 2*3*4", "3 < 5 and 2*3*4"),
    ],
)
def test_strip_markup(text, stripped):
    assert Pipeline(["strip_markup"]).normalize(text, lang="en") == stripped


@pytest.mark.parametrize(
    ("lang", "text", "joined"),
    [
        ("en", "a parlia-\nment of owls", "a parliament of owls"),
        ("en", "a long-\r\nterm plan", "a long-term plan"),
        ("de", "die Bundes-\nregierung tagt", "die Bundesregierung tagt"),
        ("en", "pros -\ncons", "pros -\ncons"),
    ],
)
def test_dehyphenate(lang, text, joined):
    result = Pipeline(["dehyphenate"]).run(text, lang=lang)
    assert result.output == joined
    assert text[result.tokens[1].start : result.tokens[1].end].startswith(joined.split()[1][:4])


def test_folding_steps_keep_offsets_and_leave_links():
    text = "𝓒afe\u0301 Łódź йод https://a.com/é"
    result = Pipeline(["fold_unicode", "fold_accents"]).run(text)
    assert result.output == "Cafe Lodz йод https://a.com/é"
    assert [text[token.start : token.end] for token in result.tokens] == text.split()


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("pt", "informação informacao informações informacoes"),
        ("es", "organización organizacion organizaciones"),
        ("fr", "préférée preferee préférés"),
        ("de", "Häuser Hauser Haus"),
        ("en", "ＳＡＬＥＳ 𝐬𝐚𝐥𝐞 sale"),
    ],
)
def test_a_word_has_one_stem_however_it_is_typed(lang, words):
    assert len(set(Pipeline([Stem(fold_accents=True)]).tokenize(words, lang=lang))) == 1


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("pt", "As crianças também estão comendo"),
        ("de", "Die Häuser sind größer"),
        ("ko", "학교 에서"),
    ],
)
def test_decomposed_letters_are_read_as_composed_ones(lang, text):
    def forms(doc):
        return doc.lang, [(token.lemma, token.stem, token.is_stop) for token in doc.tokens]

    decomposed = unicodedata.normalize("NFD", text)
    assert plainly.detect(decomposed) == lang
    assert forms(plainly.analyze(decomposed)) == forms(plainly.analyze(text))


def test_a_half_space_does_not_hide_a_persian_ending():
    apart, together = plainly.analyze("کتاب\u200cها کتابها", lang="fa").tokens
    assert apart.stem == together.stem == "کتاب"


def test_an_elided_stop_word_is_dropped_but_no_negation():
    drop = Pipeline(["drop_stop_words"])
    assert drop.normalize("quell'albero", lang="it") == "albero"
    assert drop.normalize("il n'aime", lang="fr") == "n'aime"


def test_tags_tokens_and_tables_agree_under_steps():
    search, text = Pipeline.preset("search"), "The kids r playing 😂 #GameNight at 7pm!"
    assert len(search.tag(text)) == len(search.tokenize(text))
    given = search.analyze_tokens([["The", "kids", "!"]], lang="en")[0]
    assert ([token.norm for token in given.tokens], given.normalized) == (["", "kid", ""], "kid")


def test_a_table_of_languages_runs_no_token_step():
    def fail(token):
        raise AssertionError(token)

    pipeline = Pipeline(["unescape_html", plainly.steps.MapTokens(fail)])
    table = pipeline.analyze_table(["wo bist du?"], ["lang", "sentences"])
    assert table["lang"].to_pylist() == ["de"]


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ('the [tool](https://example.org/x "its page") works', "the tool works"),
        ("see ![a map](img/map.png) and [notes](#top)", "see a map and notes"),
        ("[Ann](mailto:ann@example.org) knows", "Ann knows"),
        ("[![badge](a.svg)](https://example.org) ok", "badge ok"),
        ('<a title="call 212 555 0147 now" href="http://a.com/x">Ann</a> @bo', "Ann @bo"),
        ('<script>f(1); g("https://a.com/x")</script>Hi <b>@bo</b>', "Hi @bo"),
        ("[url=http://a.com]ann@example.org[/url]", "ann@example.org"),
        ("[http://a.com](http://b.com) and `src/a.py`", "http://a.com and src/a.py"),
    ],
)
def test_a_link_leaves_its_text_and_no_target(text, stripped):
    assert Pipeline(["strip_markup"]).normalize([text, text], lang="en") == [stripped] * 2


@pytest.mark.parametrize(
    ("lang", "text", "joined"),
    [
        ("de", "die Ein-\nund Ausfuhr", "die Ein-\nund Ausfuhr"),
        ("en", "short-\nand long-term", "short-\nand long-term"),
        ("en", "pre-\nor post-war", "pre-\nor post-war"),
        ("en", "a good act-\nor too", "a good actor too"),
        ("fr", "que pense-\nelle", "que pense-elle"),
        ("en", "his mother-\nin-law", "his mother-in-law"),
    ],
)
def test_a_hyphen_stays_before_a_function_word(lang, text, joined):
    assert Pipeline(["dehyphenate"]).normalize(text, lang=lang) == joined


@pytest.mark.parametrize(
    ("lang", "word", "typed"),
    [
        ("pt", "sofá", "sofa"),
        ("pt", "só", "so"),
        ("fr", "crédit", "credit"),
        ("de", "Bahnhofsgebäude", "Bahnhofsgebaude"),
        ("de", "Zahnbürste", "Zahnburste"),
    ],
)
def test_a_word_typed_without_accents_is_searched_alike(lang, word, typed):
    written, bare = Pipeline.preset("search").tokenize([word, typed], lang=lang)
    assert bare == written != []


@pytest.mark.parametrize("text", ["我们<b>明天</b>去北京", "これは<em>大切</em>です"])
def test_markup_joins_no_words_in_a_script_without_spaces(text):
    stripped = Pipeline(["strip_markup"]).run(text)
    assert [token.text for token in stripped.tokens] == plainly.tokenize(stripped.output)


def test_english_words_in_company_keep_their_english_stems():
    post = "je cherche un credit card reader pour le magasin"
    assert "credit" in Pipeline(["stem"]).tokenize(post, lang="fr")


@pytest.mark.parametrize(
    ("step", "text", "output"),
    [
        ("mask", "Ann <ann@example.org> to=bo@example.org", "Ann <<email>> to=<email>"),
        ("mask", "[Ann](mailto:ann@example.org)", "[Ann](mailto:<email>)"),
        ("expand", "out w/@ann w/$5", "out with @ann with $5"),
        ("fix_mojibake", "“Vi ses” pÃ¥ fredag", "“Vi ses” på fredag"),
    ],
)
def test_a_step_changes_only_what_it_is_for(step, text, output):
    assert Pipeline([step]).normalize(text, lang="en") == output


def test_a_glossary_reads_folded_forms_and_leaves_code():
    own = Pipeline(replacements={"café": "bar", "kgp": "Kharagpur"})
    assert own.normalize("a cafe\u0301 in 𝐤𝐠𝐩: `kgp`", lang="en") == "a bar in Kharagpur: `kgp`"
