import lzma
import pickle
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import plainly
from plainly.engine.model_file import open_model, save_model
from plainly.language import model as language_model
from plainly.language.identifier import shipped_identifier
from plainly.tagging.languages import shipped_languages
from plainly.tagging.tagger import load_tagger, shipped_tagger
from plainly.training.corpora import LabelledPost, read_labelled_posts
from plainly.training.tagging import shipped as recipe
from plainly.training.tagging.custom import train_tagger
from plainly.training.tagging.names import Uses, classes_of, count_uses
from plainly.training.tagging.observing import languages_in
from plainly.training.tagging.scoring import label_scores, weighted_f1

SPANISH = "tengo quiero mañana casa porque siempre comer amigo noche trabajo"
ENGLISH = "have want morning house because always eating friend night working"


def mixed_posts():
    chance = random.Random(0)
    words = [(word, "lang1") for word in SPANISH.split()] + [(w, "lang2") for w in ENGLISH.split()]
    posts = ([*chance.choices(words, k=6), ("!", "sign")] for _ in range(80))
    return [LabelledPost(*map(list, zip(*post, strict=True))) for post in posts]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("tagger") / "own.model"
    train_tagger(mixed_posts(), path)
    return path


def test_labels_of_any_name_reach_unseen_words_of_their_language(model):
    pipeline = pickle.loads(pickle.dumps(plainly.Pipeline(tagger=model)))
    assert pipeline.tag("nosotros through ventana would!") == ["lang1", "lang2"] * 2 + ["sign"]
    assert pipeline.normalize("c u tmrw") == "see you tomorrow"


def test_labels_need_not_be_languages(tmp_path):
    chance = random.Random(0)
    posts = []
    for word in chance.choices(ENGLISH.split(), k=150):
        marker, label = chance.choice([("the", "NOUN"), ("to", "VERB")])
        posts.append(LabelledPost([marker, word], ["MARK", label]))
    train_tagger(posts, tmp_path / "pos.model")
    tags = plainly.Pipeline(tagger=tmp_path / "pos.model").tag(["the jump", "to jump"])
    assert tags == [["MARK", "NOUN"], ["MARK", "VERB"]]


def test_more_labels_than_one_register_holds(tmp_path):
    chance, words = random.Random(0), f"{SPANISH} {ENGLISH}".split()
    drawn = (chance.choices(words, k=5) for _ in range(200))
    train_tagger(
        [LabelledPost(post, list(map(str.upper, post))) for post in drawn], tmp_path / "model"
    )
    doc = plainly.Pipeline(tagger=tmp_path / "model").analyze(" ".join(words))
    assert [token.lang for token in doc.tokens] == list(map(str.upper, words))
    assert all(0.5 < token.confidence <= 1 for token in doc.tokens)


def test_training_is_repeatable(model, tmp_path):
    train_tagger(mixed_posts(), tmp_path / "again.model")
    assert (tmp_path / "again.model").read_bytes() == model.read_bytes()


def test_the_commands(tmp_path):
    corpus, model = tmp_path / "posts.tsv", tmp_path / "my.model"
    rows = (map("{}\t{}\r\n".format, *post) for post in mixed_posts())
    corpus.write_text("\r\n".join(map("".join, rows)), "utf-8-sig")

    def run(*arguments):
        command = [sys.executable, "-m", "plainly", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert "3 labels, from 560 tokens" in run("train", "tagger", corpus, "-o", model).stdout
    assert run("evaluate", "tagger", corpus, "--model", model).stdout.endswith("F1: 100.00\n")
    assert "is one of the corpora" in run("train", "tagger", corpus, "-o", corpus).stderr


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tsv", b"ok\ten\nbroken en\n", "line 2: expected a token, a tab and a label"),
        ("a.tsv", b"\n\n", "has no labelled tokens"),
        ("a.tsv", b"caf\xc3\xa9\tfr\ncaf\xe9\tfr\n", "is not UTF-8"),
        ("a.tsv.xz", b"ok\ten\n", "cannot read"),
    ],
)
def test_a_bad_corpus_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(plainly.InputError, match=cause):
        read_labelled_posts(tmp_path / name)


def test_one_label_is_too_few(tmp_path):
    with pytest.raises(plainly.InputError, match="from 2 to 128 labels, not 1"):
        train_tagger([LabelledPost(["a"], ["en"])], tmp_path / "model")


def test_a_model_whose_rows_leave_the_table_is_refused(model, tmp_path):
    good = load_tagger(model).model
    stored = good.stored._replace(gaps=np.full_like(good.stored.gaps, 1 << 20))
    good._replace(stored=stored).save(tmp_path / "bad.model")
    with pytest.raises(plainly.ModelError, match="damaged"):
        plainly.Pipeline(tagger=tmp_path / "bad.model")


def test_the_shipped_tagger_was_trained_on_the_shipped_word_scores():
    assert shipped_tagger().model.word_scores == shipped_languages().fingerprint


def test_a_tagger_trained_on_other_word_scores_is_refused(model, tmp_path):
    load_tagger(model).model._replace(word_scores="0" * 16).save(tmp_path / "stale.model")
    with pytest.raises(plainly.ModelError, match="train it again"):
        plainly.Pipeline(tagger=tmp_path / "stale.model")


def test_the_recipe_trains_against_the_identifier_in_its_folder(tmp_path, monkeypatch):
    assert languages_in(tmp_path).fingerprint == shipped_languages().fingerprint
    old = shipped_identifier()
    rebuilt = old.model._replace(per_letter=old.model.per_letter[::-1].copy())
    facts = {"labels": old.labels, "scripts": old.scripts}
    path = tmp_path / "language.plainly"
    save_model(path, language_model.KIND, language_model.VERSION, rebuilt, facts)
    (tmp_path / "langid/train").mkdir(parents=True)
    for code, text in (("en", ENGLISH), ("es", SPANISH)):
        (tmp_path / f"langid/train/{code}.tsv.xz").write_bytes(lzma.compress(text.encode()))
    monkeypatch.setattr("plainly.training.tagging.monolingual._POSTS", {})
    for name, value in (("CORPORA", ()), ("PLANS", ()), ("_GENERAL_POSTS", 50)):
        monkeypatch.setattr(recipe, name, value)
    recipe.build(tmp_path, tmp_path)
    trained_on = open_model(tmp_path / "tagger.plainly", "tagger", 1).facts["word_scores"]
    assert trained_on == languages_in(tmp_path).fingerprint != shipped_languages().fingerprint


def test_f1_is_weighted_by_frequency():
    scores = label_scores(["a", "a", "a", "b"], ["a", "a", "c", "b"])
    assert scores["a"] == pytest.approx((1, 2 / 3, 0.8, 3))
    assert weighted_f1(scores) == pytest.approx((3 * 0.8 + 1) / 4)


def test_name_classes_follow_capitals_and_leave_rare_words_out():
    uses = Uses(Counter(), Counter())
    count_uses(["a big tree in Oslo"] * 30 + ["@user Tree is in the NATO"] * 5, uses)
    count_uses(["it is so Rare"] * 2 + ["It is in oslo"], uses)
    classes = classes_of(uses)
    assert [classes.get(word) for word in ("oslo", "tree", "nato", "rare")] == [12, 2, 13, None]
