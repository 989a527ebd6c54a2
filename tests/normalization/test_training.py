import random
import subprocess
import sys

import numpy as np
import pytest

from plainly import InputError, ModelError, Pipeline, train_normalizer
from plainly.normalization import model as model_file
from plainly.normalization.forest import NO_TREES
from plainly.normalization.normalizer import load_normalizer
from plainly.training.normalization.examples import Example, Repair, align, example_of
from plainly.training.normalization.pairs import most_frequent_replacements, read_pairs, score
from plainly.training.normalization.ranking import FeatureRows, after, sample, train_forest


def made_up_posts(count):
    """A made-up language whose writers put z for a final s, and write `bq` for `baloka`."""
    chance = random.Random(0)
    syllables = [a + b for a in "bdklmnprt" for b in "aeiou"]
    words = [
        "baloka",
        *("".join(chance.choices(syllables, k=3)) + "s" * (n % 2) for n in range(400)),
    ]

    def pair(word):
        noisy = "bq" if word == "baloka" else word[:-1] + "z" if word[-1] == "s" else word
        return noisy if chance.random() < 0.4 else word, word

    weights = [30] + [1] * 400
    return [[pair(word) for word in chance.choices(words, weights, k=8)] for _ in range(count)]


def write(path, posts):
    path.write_text("".join("".join(f"{w}\t{s}\n" for w, s in post) + "\n" for post in posts))
    return str(path)


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "plainly", *arguments], capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, posts = tmp_path_factory.mktemp("normalizer"), made_up_posts(400)
    train, test = (
        write(folder / "train.norm", posts[:300]),
        write(folder / "test.norm", posts[300:]),
    )
    done = command("train", "normalizer", train, "--lang", "mi", "-o", str(folder / "my.model"))
    assert done.returncode == 0, done.stderr
    return folder / "my.model", train, test


def test_a_trained_normalizer_beats_the_look_up(trained):
    model, train, test = trained
    assert Pipeline(normalizer=model).normalize("Bq, bq!", lang="mi") == "Baloka, baloka!"
    lines = command("evaluate", "normalizer", test, "--model", str(model), "--train", train).stdout
    ours, unseen, baseline = (float(line[16:24]) for line in lines.splitlines()[1:])
    assert ours > max(baseline, 90)
    assert unseen > 50


def test_pairs_refine_a_shipped_normalizer(tmp_path):
    """Even for a standard word, which the shipped one never changes."""
    chance = random.Random(0)
    words = ["jeg", "har", "en", "stor", "bil", "og", "du", "ser", "den"]
    posts = [[(word, word) for word in chance.sample(words, 4)] for _ in range(200)]
    posts = [[*post[:2], ("hund", "hunden"), *post[2:]] for post in posts]
    train_normalizer(posts, tmp_path / "my.model", lang="da")
    own = Pipeline(normalizer=tmp_path / "my.model")
    assert own.normalize("du ser hund og jeg ikk", lang="da") == "du ser hunden og jeg ikke"


def test_raw_posts_and_a_word_list_are_enough(tmp_path):
    posts = [" ".join(word for _, word in post) for post in made_up_posts(2000)]
    words = sorted({word for post in posts for word in post.split()})
    for name, lines in (("posts", posts), ("words", words)):
        (tmp_path / name).write_text("\n".join(lines))
    files = ("--posts", tmp_path / "posts", "--words", tmp_path / "words", "-o", tmp_path / "m")
    done = command("train", "normalizer", "--lang", "mi", *map(str, files))
    assert done.returncode == 0, done.stderr
    own, long_words = Pipeline(normalizer=tmp_path / "m"), [w for w in words if len(w) == 7][:40]
    for spoil in (lambda w: w[:3] + w[4] + w[3] + w[5:], lambda w: w[:2] + w[1] * 4 + w[2:]):
        repaired = own.normalize([f"baloka {spoil(word)} baloka" for word in long_words], lang="mi")
        assert sum(text.split()[1] == w for text, w in zip(repaired, long_words, strict=True)) > 30
    assert own.normalize(posts[:200], lang="mi") == posts[:200]


def test_nothing_to_learn_from_is_an_error(tmp_path):
    with pytest.raises(InputError, match="nothing to learn from"):
        train_normalizer([], tmp_path / "my.model", lang="mi", words=["baloka"])


@pytest.mark.parametrize("part", ["replacements", "words", "trees"])
def test_a_model_that_points_outside_its_tables_is_refused(trained, tmp_path, part):
    model = load_normalizer(trained[0]).model
    wrong = {
        "replacements": model.replacements._replace(targets=model.replacements.targets + 10**6),
        "words": model.words._replace(stream=model.words.stream[::-1].copy()),
        "trees": model.trees._replace(features=model.trees.features | 128),
    }
    model_file.save(tmp_path / "bad.model", model._replace(**{part: wrong[part]}), "mi")
    with pytest.raises(ModelError, match="is damaged"):
        Pipeline(normalizer=tmp_path / "bad.model").normalize("bq", lang="mi")


def random_rows(count):
    features = np.random.default_rng(0).integers(256, size=(count, 6)).astype(np.uint8)
    labels = ((features[:, 0] > 200) ^ (features[:, 3] < 40)).astype(np.uint8)
    return FeatureRows(features, labels, np.ones(count, np.float32), np.zeros(count, np.float32))


def test_the_forest_learns_and_its_early_exit_changes_no_answer():
    rows = random_rows(4000)
    forest = train_forest(rows, 4, 0.3)
    patient, hasty = (after(rows, forest, limit).log_odds for limit in (np.inf, 3.0))
    assert ((patient > 0) == rows.labels).mean() > 0.95
    assert ((patient > 0) == (hasty > 0)).all()
    assert (hasty != patient).any()
    assert train_forest(random_rows(0), 4, 0.3) is NO_TREES


def test_a_sample_of_rows_keeps_the_weight_of_each_label():
    rows = random_rows(40_000)
    rows.log_odds[:] = -2
    fewer = sample(rows, 8000)
    assert len(fewer.labels) == pytest.approx(8000, rel=0.05)
    assert np.bincount(fewer.labels, fewer.weights) == pytest.approx(
        np.bincount(rows.labels), rel=0.06
    )


def test_a_corpus_post_becomes_an_example_of_our_standard():
    post = [
        ("U", "you"),
        ("some", "something"),
        ("thing", ""),
        ("Ok", "ok"),
        ("jajaja", "ja"),
        ("bgt,", "banget,"),
    ]
    example = example_of(post)
    found = [(example.text[start:end], standard) for start, end, standard in example.repairs]
    assert found == [("U", "you"), ("some thing", "something"), ("jajaja", None), ("bgt", "banget")]


def test_repairs_fall_on_tokens_by_their_characters():
    examples = [
        Example("é çà no where", [Repair(2, 4, "ça"), Repair(5, 13, "nowhere")]),
        Example("u ok", [Repair(0, 1, "you")], False),
    ]
    [chunk] = align(examples, "en")
    assert chunk.standards == {1: (1, "ça"), 2: (2, "nowhere"), 4: (1, "you")}
    assert chunk.is_known.tolist() == [True, True, True, False, True, False]


def test_the_measure():
    posts = [[("U", "you"), ("r", "are"), ("gr8", "great"), ("ok", "ok"), ("bro", "brother")]]
    result = score(posts, [["You", "r", "grate", "okay", "bro"]])
    assert tuple(result) == (3, 1, 1, 1)
    assert (result.err, round(result.precision)) == (0, 33)
    assert most_frequent_replacements(posts, [[("u", ""), ("new", "")]]) == [["you", "new"]]


def test_reading_pairs(tmp_path):
    path = tmp_path / "pairs.norm"
    path.write_bytes(b"\xef\xbb\xbfsome\tsomething\r\nthing\t\r\n\r\n\r\nu\tyou")
    assert read_pairs(path) == [[("some", "something"), ("thing", "")], [("u", "you")]]
    path.write_text("u\tyou\nr are\n")
    with pytest.raises(InputError, match="line 2: expected written<TAB>standard"):
        read_pairs(path)
