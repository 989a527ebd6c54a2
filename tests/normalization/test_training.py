import random
import subprocess
import sys

import numpy as np
import pytest

from plainly import InputError, ModelError, Pipeline, train_normalizer
from plainly.normalization import model as model_file
from plainly.normalization.forest import log_odds
from plainly.normalization.hashed import STEPS
from plainly.normalization.lexicon import FIRST_WORD, IN_CONTEXTS, TRAITS, WORD_CLASS
from plainly.normalization.usage import find_clues, suitability
from plainly.training.normalization.corpus import MASKED
from plainly.training.normalization.pairs import most_frequent_replacements, read_pairs, score
from plainly.training.normalization.rankers import Rows, train_forest
from plainly.training.normalization.usage import learn_usage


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
    """Even for a word that the shipped one has settled as needing no search."""
    chance = random.Random(0)
    words = ["jeg", "har", "en", "stor", "bil", "og", "du", "ser", "den"]
    posts = [[(word, word) for word in chance.sample(words, 4)] for _ in range(200)]
    posts = [[*post[:2], ("hund", "hunden"), *post[2:]] for post in posts]
    train_normalizer(posts, tmp_path / "my.model", lang="da")
    own = Pipeline(normalizer=tmp_path / "my.model")
    assert own.normalize("du ser hund og jeg ikk", lang="da") == "du ser hunden og jeg ikke"


def test_a_model_that_points_outside_its_tables_is_refused(trained, tmp_path):
    model, language = model_file.load(trained[0])
    lexicon = model.knowledge.lexicon
    wrong = lexicon._replace(replacements=lexicon.replacements + 10**6)
    model_file.save(
        tmp_path / "bad.model",
        model._replace(knowledge=model.knowledge._replace(lexicon=wrong)),
        language,
    )
    with pytest.raises(ModelError, match="lexicon is wrong"):
        Pipeline(normalizer=tmp_path / "bad.model")


def test_the_forest_learns_and_its_early_exit_loses_no_likely_row():
    features = np.random.default_rng(0).integers(256, size=(4000, 8)).astype(np.uint8)
    labels = (features[:, 0] > 200) ^ (features[:, 3] < 40)
    forest = train_forest(Rows(features, labels.astype(np.uint8), np.ones(4000, np.float32)), 4)
    patient, hasty = (
        np.array([log_odds(forest, row, p) for row in features]) for p in (True, False)
    )
    assert ((patient > 0) == labels).mean() > 0.95
    assert ((patient > 0) == (hasty > 0)).mean() > 0.995
    assert (hasty == -100).any()


def test_usage_carries_over_to_pairs_that_were_never_seen():
    chance = np.random.default_rng(0)
    article, pronoun = FIRST_WORD, FIRST_WORD + 1
    nouns, verbs = (FIRST_WORD + 2 + np.arange(20) + shift for shift in (0, 20))
    table = np.zeros((FIRST_WORD + 42, TRAITS), np.uint8)
    table[:, IN_CONTEXTS] = 60
    table[[article, pronoun], WORD_CLASS] = 1, 2
    table[nouns, WORD_CLASS], table[verbs, WORD_CLASS] = 3, 4
    texts = [
        (0, 0, first, chance.choice(words[1:]))
        for _ in range(1000)
        for first, words in ((article, nouns), (pronoun, verbs))
    ]
    ids = np.append(texts, (0, 0))
    rivals = np.full((len(table), 4), MASKED, np.int32)
    rivals[[article, pronoun], 0] = pronoun, article
    weights = learn_usage(table, ids, ids, rivals, 1 << 14)

    def suits(word, following):
        clues, slots = np.zeros((2, 16), np.int64)
        find_clues(table, 0, 0, int(following), 0, clues)
        return suitability(weights, table, clues, word, word, slots)

    assert suits(article, nouns[0]) > suits(pronoun, nouns[0]) + STEPS
    assert suits(pronoun, verbs[0]) > suits(article, verbs[0]) + STEPS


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
