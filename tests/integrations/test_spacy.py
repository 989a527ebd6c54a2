import pickle
import random
import subprocess
import sys
import tomllib
from pathlib import Path

import spacy

import plainly
import plainly.spacy

POST = "OMG c u tmrw,  I luv it\nsooo much 😂 #lunch"
TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "plainly.Tokenizer.v1", "lang": "en"}}}


def test_the_tokenizer_cuts_and_annotates_as_plainly_does():
    doc, expected = spacy.blank("en", config=TOKENIZER)(POST), plainly.analyze(POST, lang="en")
    assert [
        (it.text, it.idx, it._.plainly_norm, it._.plainly_kind) for it in doc if not it.is_space
    ] == [(it.text, it.start, it.norm, it.kind) for it in expected.tokens]
    norms = [it.norm.lower() for it in expected.tokens]
    assert [it.norm_ for it in doc if not it.is_space] == norms
    assert (doc._.plainly_lang, doc._.plainly_normalized) == ("en", expected.normalized)


def test_each_word_gets_its_language():
    nlp = spacy.blank("xx")
    nlp.add_pipe("plainly")
    doc = nlp("mujhe yeh movie bahut pasand hai")
    assert [it._.plainly_lang for it in doc] == ["hi", "hi", "en", "hi", "hi", "hi"]


def test_the_tokenizer_loses_no_character():
    nlp, chance = spacy.blank("en", config=TOKENIZER), random.Random(0)
    for _ in range(200):
        text = "".join(chance.choices("ab  \n\t.😂\u00a0\u200b\0", k=chance.randint(0, 12)))
        assert nlp(text).text == text


def test_the_component_keeps_the_tokens_of_spacy():
    nlp = spacy.blank("en")
    nlp.add_pipe("plainly")
    texts = ["i dont luv u", "", "Wo bist du denn heute?"]
    english, _, german = nlp.pipe(texts)
    assert [it.norm_ for it in english] == ["i", "do", "not", "love", "you"]
    assert (english._.plainly_lang, german._.plainly_lang) == ("en", "de")


def test_a_saved_pipeline_loads_by_the_entry_points(tmp_path):
    nlp = spacy.blank("en", config=TOKENIZER)
    nlp.add_pipe("plainly", config={"lang": "en"})
    pickle.loads(pickle.dumps(nlp)).to_disk(tmp_path / "nlp")
    # The project's entry points, as an installer writes them.
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    (installed := tmp_path / "plainly-0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: plainly\nVersion: 0\n")
    (installed / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n{name} = {target}\n"
            for group, points in project["entry-points"].items()
            for name, target in points.items()
        )
    )
    program = "import spacy; print(*(it._.plainly_kind for it in spacy.load('nlp')('hi @ana')))"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed == "word mention\n"
