"""The methods of a pipeline with steps, and what holds for any steps and any text."""

import random
import re
import weakref
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import plainly
from plainly import InputError, Pipeline
from plainly.steps import Describe, Drop, Keep, MapTokens, Mask, MergeExpressions, Substitute

BITS = [
    "u", "tmrw", "gonna", "don't", "The", "the", "cars", "New York", "imho", "Mr.",
    "some one", "cafÃ©", "â€œ", "&lt;3", "&amp;", "&nbsp;", "&fjlig;", "\\u2019s",
    "\\u000a", "😂", "👍🏽", ":)", "@bob", "#GameNight", "#a", "http://a.com/1?b&amp;c",
    "a@b.com", "12", "7pm", "Mar 11, 1983", ",", ".", "(", ")", "\n", "\t", "今天下雨",
    "l'eau", "İ", "ß", "e\u0301", "\ud800", "\x00", "\u200d",
]  # fmt: skip
STEPS = [
    "unescape_unicode", "unescape_html", "fix_mojibake", Substitute(r"\d+|^|,", "<n>"),
    Substitute(r"(\w+) (\w+)", r"\2\1"), Mask(), Substitute(r"[aeiou]|\s\s", ""), "normalize",
    "expand", Mask(["number", "punct"], "a mask"), str.title, "restore_case",
    Describe(["emoji", "emoticon", "symbol", "mention", "date", "time", "url"]), "split_parts",
    MergeExpressions(["new york", "the cars", "mr. u"], "_"), "fold_case",
    MapTokens(lambda word: " ".join(word[1:3])), "drop_stop_words", Drop(["punct", "emoji"]),
    Keep(["word", "url"]), "lemmatize", "stem", Substitute("$", " end"),
]  # fmt: skip
#: Random words would otherwise load the models of every language.
FEW = {"languages": ["en", "fr", "zh"]}


def random_case(seed):
    chance = random.Random(seed)
    texts = [
        "".join(chance.choice(BITS) + chance.choice(["", " ", " "]) for _ in range(size))
        for size in chance.choices(range(12), k=25)
    ]
    while True:
        try:
            return Pipeline([step for step in STEPS if chance.random() < 0.3]), texts
        except InputError:
            continue


@pytest.mark.parametrize("seed", range(40))
def test_offsets_and_edits_hold_for_any_steps(seed):
    pipeline, texts = random_case(seed)
    results = pipeline.run(texts, **FEW)
    assert results[:6] == [pipeline.run(text, **FEW) for text in texts[:6]]
    assert pipeline.normalize(texts, **FEW) == [result.output for result in results]
    traces, docs = pipeline.trace(texts, **FEW), pipeline.analyze(texts, **FEW)
    for text, result, trace, doc in zip(texts, results, traces, docs, strict=True):
        forms = [token.text for token in result.tokens]
        assert forms == list(trace.values())[-1]
        assert all(forms)
        assert re.search(".*?".join(map(re.escape, forms)), result.output, re.S)
        assert all(0 <= token.start <= token.end <= len(text) for token in result.tokens)
        starts = [token.start for token in result.tokens]
        assert starts == sorted(starts)

        assert (doc.text, doc.normalized, doc.lang) == (text, result.output, result.lang)
        assert all(text[at.start : at.end] == at.text for at in (*doc.tokens, *doc.sentences))
        if doc.tokens:
            norms = "".join(token.norm for token in doc.tokens)
            assert re.search(
                ".*?".join(map(re.escape, "".join(forms).replace(" ", ""))), norms, re.S
            )
        edited, at = "", 0
        for edit in doc.edits:
            assert at <= edit.start
            assert text[edit.start : edit.end] == edit.original
            edited, at = edited + text[at : edit.start] + edit.replacement, edit.end
        assert edited + text[at:] == result.output


def test_a_lone_step_agrees_with_its_function():
    _, texts = random_case(0)
    for name in ("normalize", "correct", "expand"):
        assert Pipeline([name]).normalize(texts, **FEW) == getattr(plainly, name)(texts, **FEW)
    assert Pipeline([]).tokenize(texts, **FEW) == plainly.tokenize(texts, **FEW)
    assert [result.output for result in Pipeline().run(texts, **FEW)] == plainly.normalize(
        texts, **FEW
    )
    assert Pipeline(["normalize"]).analyze(texts, **FEW) == plainly.analyze(texts, **FEW)


def test_steps_use_the_pipelines_settings():
    pipeline = Pipeline(["normalize", "expand"], keep=["tmrw"], expansions={"kpi": "key figure"})
    assert pipeline.normalize("see u tmrw re the kpi", lang="en").endswith(
        "you tmrw re the key figure"
    )


def test_analyze_keeps_every_token_and_tells_what_became_of_it():
    doc = Pipeline.preset("search").analyze("The cafÃ©s r open &lt;3", lang="en")
    assert [(token.text, token.norm) for token in doc.tokens] == [
        ("The", ""), ("cafÃ©s", "cafe"), ("r", ""), ("open", "open"), ("&lt;3", "heart"),
    ]  # fmt: skip
    assert doc.tokens[2].lemma == "be"
    assert (doc.edits[-1].original, doc.edits[-1].reason) == ("&lt;3", "unescape_html, describe")


def test_trace_names_each_step():
    pipeline = Pipeline(["unescape_html", Drop("emoticon"), "normalize", Drop("punct")])
    assert pipeline.trace("c u &lt;3 !", lang="en") == {
        "input": plainly.tokenize("c u &lt;3 !", lang="en"),
        "unescape_html": ["c", "u", "<3", "!"],
        "drop": ["c", "u", "!"],
        "normalize": ["see", "you", "!"],
        "drop 2": ["see", "you"],
    }


def test_shapes():
    pipeline, texts = Pipeline.preset("search"), ["two cars", None, ""]
    assert pipeline.normalize(None) is None
    assert pipeline.normalize([]) == pipeline.run([]) == pipeline.trace([]) == []
    assert pipeline.tokenize(texts) == [["two", "car"], None, []]
    assert pipeline.tokenize("cars", by="character", lang="en") == ["c", "a", "r"]
    assert pipeline.normalize(pd.Series(texts, [5, 6, 7]))[5] == "two car"
    assert pipeline.trace(pa.array(texts)).field("stem").to_pylist()[0] == ["two", "car"]
    assert pipeline.run(pa.array(texts)).to_pylist()[0]["tokens"][1] == {
        "text": "car", "start": 4, "end": 8, "kind": "word",
    }  # fmt: skip
    assert pipeline.analyze(texts).to_arrow()["normalized"].to_pylist() == ["two car", None, ""]
    assert pipeline.analyze([]).to_arrow().num_rows == 0


def test_pieces_and_threads_change_nothing():
    pipeline, texts = Pipeline.preset("search"), random_case(1)[1]
    assert pipeline.run(texts * 200, threads=2, **FEW) == pipeline.run(texts, **FEW) * 200


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("reading", "@ann I love these cafés <3 http://a.com/x"),
        ("search", "@ann love cafe heart a.com"),
        ("training", "<mention> I love these cafés <3 <url>"),
    ],
)
def test_presets(name, output):
    assert Pipeline.preset(name).normalize("@ann I luv these cafÃ©s &lt;3 http://a.com/x") == output


def test_the_examples_of_the_docs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/pipelines.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    Path("tweets.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.S)[0], "utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(re.sub(r"(?m)^(\S.*)\n# (.*)$", r"assert \1 == \2", example), names)


def test_a_discarded_pipeline_is_freed_with_its_words():
    pipeline = Pipeline.preset("search", keep=["tmrw"], expansions={"kpi": "key figure"})
    pipeline.analyze("c u tmrw re the kpi").tokens[0].lemma  # noqa: B018
    config = pipeline._configs.of(None, None)
    owned = [weakref.ref(it) for it in (pipeline, config.own_words.is_kept, config.expander)]
    del pipeline, config
    assert [reference() for reference in owned] == [None] * 3
