import random
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest

import plainly
from plainly.corpus import stream
from plainly.steps import MergeExpressions, Substitute

SAMPLE = Path(__file__).with_name("sample_posts.txt").read_text("utf-8").splitlines()
ENGLISH = [post for post in SAMPLE if post.isascii()]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def docs():
    return list(plainly.analyze(SAMPLE, languages=["en", "hi"]))


@pytest.fixture(scope="module")
def report():
    return plainly.report(SAMPLE, languages=["en", "hi"])


def test_its_statistics_are_those_of_stats(report):
    assert report.stats == plainly.stats(SAMPLE, languages=["en", "hi"])


def test_edits_are_those_of_the_docs(report, docs):
    edits = [edit for doc in docs for edit in doc.edits]
    pairs = Counter((edit.original.lower(), edit.replacement.lower()) for edit in edits)
    assert report.edits.total == sum(report.edits.by_class().values()) == len(edits) > 50
    assert [it.count for it in report.edits.commonest(5)] == [n for _, n in pairs.most_common(5)]
    assert report.edits.edited_texts.total() == sum(bool(doc.edits) for doc in docs)
    assert report.edits.confident[0.9] == sum(edit.confidence >= 0.9 for edit in edits)
    assert report.edits.by_reason()["apostrophe"] == sum("apostrophe" in it.reason for it in edits)
    examples = report.edits.least_confident(10)
    assert examples[0].confidence == min(edit.confidence for edit in edits)
    for before, original, _, after, *_ in examples:
        assert any(f"{before}{original}{after}".strip("…") in post for post in SAMPLE)


def test_mixed_texts_are_those_of_the_docs(report, docs):
    sure = ({token.lang for token in doc.tokens if token.confidence >= 0.9} for doc in docs)
    mixed = sum({"en", "hi"} <= languages for languages in sure)
    assert report.mixing.pairs == {("en", "hi"): mixed}
    words = (token for doc in docs for token in doc.tokens if token.kind == "word")
    assert report.mixing.words == Counter(word.lang for word in words)


def test_unknown_words_recur_and_are_not_edited():
    posts = ["we use the zorblyx app, c u tmrw", "the zorblyx app is a flimwort, c u tmrw"]
    assert plainly.report(posts, lang="en").unknown == [("zorblyx", "en", 2)]


@pytest.mark.parametrize(
    "steps",
    [
        plainly.Pipeline.preset("search").steps,
        plainly.Pipeline.preset("training").steps,
        [Substitute("e ", ""), Substitute("$", " end"), "fold_case", MergeExpressions(["i love"])],
        [lambda text: text[::-1], "drop_stop_words"],
    ],
)
def test_the_vocabulary_after_each_step_is_that_of_its_tokens(steps, monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_BYTES", 1500)
    chance, words = random.Random(0), " ".join(SAMPLE).split()
    posts = ENGLISH + [" ".join(chance.choices(words, k=chance.randrange(6))) for _ in range(60)]
    pipeline = plainly.Pipeline(steps)
    traces = [list(trace.values()) for trace in pipeline.trace(posts, lang="en")]
    after = [[token for tokens in own for token in tokens] for own in zip(*traces, strict=True)]
    effects = plainly.report(posts, lang="en", pipeline=pipeline).steps
    assert [(it.tokens, it.types) for it in effects] == [(len(it), len(set(it))) for it in after]


def test_what_falls_together_and_what_is_dropped():
    posts = ["The animal and the animation", "animal Animal", "New York", "york"]
    steps = ["fold_case", MergeExpressions(["new york"], "_"), "drop_stop_words", "stem"]
    report = plainly.report(posts, lang="en", pipeline=plainly.Pipeline(steps))
    _, folded, merged, stopped, stemmed = report.steps
    assert {group.form for group in folded.groups} == {"the", "animal", "york"}
    assert (merged.touched, merged.groups, merged.dropped) == (2, [], [])
    assert stopped.dropped == [("the", 2), ("and", 1)]
    assert stemmed.groups == [("anim", [("animal", 3), ("animation", 1)], 2)]


def test_chunks_and_threads_do_not_change_the_page(report, monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_BYTES", 900)
    again = plainly.report(iter(SAMPLE), languages=["en", "hi"], threads=3)
    assert again.to_html() == report.to_html()


def test_the_page_needs_nothing_else(report, tmp_path):
    report.save(tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert page.tags["svg"] == 2
    assert not page.tags.keys() & {"script", "link", "img", "iframe"}
    targets = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert {value for name, value in page.attributes if name in ("href", "src")} <= targets
    assert "url(" not in page.text
    assert f"words{report.stats.heaps.beta:.3f}" in page.text


def test_markup_in_a_post_stays_text():
    markup = '<script>x</script><img src="x">'
    posts = [f"c u tmrw {markup}", f"yaar kal ka match bahut accha tha, see you there {markup}"]
    pipeline = plainly.Pipeline(
        [Substitute("u", "<script>"), {"name": "mask", "kinds": "word", "template": markup}]
    )
    options = {"title": markup, "languages": ["en", "hi"], "pipeline": pipeline}
    masked = Page(plainly.report(posts * 2, **options).to_html())
    assert not masked.tags.keys() & {"script", "img", "word"}
    report = plainly.report(posts * 2, mask=False, **options)
    page = Page(report.to_html())
    assert report.mixing.examples
    assert not page.tags.keys() & {"script", "img"}
    assert f"tmrw {markup}" in page.text


@pytest.mark.parametrize("posts", [[], [None, ""], ["12 :)"], ["c u \ud800 tmrw"], ["a " * 500]])
def test_an_empty_or_odd_corpus_gives_a_page(posts):
    html = plainly.report(posts, lang="en").to_html()
    assert "What each step removes" in Page(html.encode().decode()).text


DETAILS = ["ana.lee@example.org", "(800) 234-2333", "@ana_lee", "https://example.org/u/77"]


@pytest.mark.parametrize("preset", [None, "training", "search"])
def test_the_page_quotes_no_personal_details(preset):
    mixed = "yaar kal ka match bahut accha tha, see you there"
    posts = [f"{start} {detail} tmrw" for detail in DETAILS for start in ("c u", mixed)]
    posts += [f"pls {'x' * 40} {DETAILS[0]}", "thx bob.ray&#64;example.net", "ppl bo@example.com"]
    options = {"languages": ["en", "hi"], "pipeline": preset and plainly.Pipeline.preset(preset)}
    report = plainly.report(posts, **options)
    page = Page(report.to_html()).text
    assert report.mixing.examples
    assert "c u <email> tmrw" in page
    assert not [it for it in ("ana.l", "ana_lee", "2333", "example.", "@example") if it in page]
    assert DETAILS[0] in plainly.report(posts, mask=False, **options).to_html()


def test_the_page_hides_what_else_the_pipeline_masks():
    pipeline = plainly.Pipeline([{"name": "mask", "kinds": "number"}])
    page = Page(plainly.report(["c u in 4711 or 4712"], lang="en", pipeline=pipeline).to_html())
    assert "c u in <number> or <number>" in page.text
    assert "471" not in page.text


def test_the_page_has_the_terms_of_groups_as_text():
    posts, labels = ["lovely cakes"] * 40 + ["awful queues"] * 40, ["<img>"] * 40 + ["bad"] * 40
    page = Page(plainly.report(posts, by=labels, lang="en").to_html())
    assert "<img> 40 texts cakes 40 lovely 40 bad" in " ".join(page.text.split())
