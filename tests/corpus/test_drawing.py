import random
from xml.etree.ElementTree import fromstring

import plainly


def drawn(text, **options):
    """The text's part of the drawing, and the legend. Parsing shows that it is well formed."""
    return fromstring(plainly.analyze(text, **options)._repr_html_())


def text_of(element):
    return "".join(element.itertext())


def test_words_of_one_language_share_a_colour():
    text = "yaar kal ka match bahut accha tha, we should watch the final together"
    body, legend = drawn(text, languages=["en", "hi"])
    styles = {span.text: span.get("style") for span in body.iter("span")}
    assert styles["bahut"] == styles["tha"] != styles["should"] == styles["together"]
    assert [(it.text, it.get("style")) for it in legend] == [
        ("en", styles["should"]),
        ("hi", styles["bahut"]),
    ]


def test_an_edit_shows_both_forms_and_its_reason():
    body, _ = drawn("see you tmrw", lang="en")
    (edit,) = plainly.analyze("see you tmrw", lang="en").edits
    assert text_of(body) == f"see you tmrw → tomorrow{edit.reason}"
    assert text_of(body.find(".//bdi")) == "tmrw"


def test_any_text_is_drawn_whole_and_as_text():
    chance = random.Random(0)
    parts = [
        "<script>",
        "</div>",
        "&amp;",
        '"',
        "u",
        "tmrw",
        "to morrow",
        "😀",
        " ",
        " ",
        "\n",
        "é",
    ]
    for _ in range(100):
        text = "".join(chance.choices(parts, k=chance.randrange(12)))
        body, _ = drawn(text, lang="en")
        written = (text_of(it.find(".//bdi") if len(it) else it) + (it.tail or "") for it in body)
        assert (body.text or "") + "".join(written) == text


def test_a_long_text_is_cut_and_says_so():
    body, legend = drawn("word " * 2000 + "\ud800", lang="en")
    assert len(text_of(body)) == 5000
    assert "the first 5,000 of 10,001 characters" in text_of(legend)
