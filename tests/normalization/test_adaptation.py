import csv
import random
import signal
from pathlib import Path

import pyarrow as pa
import pytest

import plainly
from plainly import InputError, Pipeline, train_normalizer
from plainly.cli import main

POSTS = (Path(__file__).parents[1] / "corpus/sample_posts.txt").read_text("utf-8").splitlines()
MARKED = [
    # context, replacement, verdict, should_be
    ("the [[shpmnt]] is late again", "", "", "shipment"),
    ("is the [[zrb]] open today", "", "", "front desk"),
    ("we are [[gonna]] win this", "going to", "wrong", ""),
    ("he made a [[u]] turn there", "you", "wrong", ""),
    ("i got this [[form]] my sister", "", "", "from"),
    ("i want [[2]] go home", "to", "right", ""),
    ("it is [[every where]] now", "everywhere", "wrong", ""),
    ("see you [[tmrw]] then", "tomorrow", "", ""),
]


def table_of(rows):
    names = "context", "replacement", "verdict", "should_be"
    return pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in rows])


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("marks") / "my.model"
    assert train_normalizer(table_of(MARKED), path, lang="en") == []
    return Pipeline(normalizer=path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Shpmnt left, ask the zrb", "Shipment left, ask the front desk"),
        ("i am gonna call u tmrw", "i am gonna call you tomorrow"),
        ("no u turn on this road", "no u turn on this road"),
        ("i got this form my sister", "i got this from my sister"),
        ("it is every where now", "it is every where now"),
    ],
)
def test_marks_hold_in_their_own_sentences_and_in_others(own, text, expected):
    assert own.normalize(text, lang="en") == expected


@pytest.mark.parametrize(
    "text", ["please fill in the form today", "this form is too long", "i have 2 cats and 2 dogs"]
)
def test_one_mark_does_not_rewrite_a_common_word_everywhere(own, text):
    assert own.normalize(text, lang="en") == text


def test_texts_without_a_marked_word_are_as_before(own):
    marked = ("shpmnt", "zrb", "gonna", "u", "form", "2", "every")
    words = [x for x in " ".join(POSTS).split() if x.isalpha() and x.lower() not in marked]
    chance = random.Random(0)
    texts = [" ".join(chance.sample(words, 8)) for _ in range(500)]
    assert own.normalize(texts, lang="en") == plainly.normalize(texts, lang="en") != texts


def test_a_learned_short_form_is_no_spelling_mistake(own):
    assert own.correct("ask the zrb", lang="en") == "ask the zrb"


def test_a_few_pairs_teach_their_words_and_leave_the_rest(tmp_path):
    sentences = [
        ("the hx is long", "the history is long"),
        ("he is taller then me", "he is taller than me"),
        ("a u bend", "a u bend"),
    ]
    posts = [list(zip(*map(str.split, pair), strict=True)) for pair in sentences]
    assert train_normalizer(posts, tmp_path / "my.model", lang="en") == []
    made = Pipeline(normalizer=tmp_path / "my.model").normalize(
        "check her hx and then i will call u", lang="en"
    )
    assert made == "check her history and then i will call you"


def test_what_cannot_be_learned_is_named(tmp_path):
    rows = [("the [[nasa]] site", "", "", "NASA"), ("a [[zrb]] b", "", "", "long " * 20 + "form")]
    missed = train_normalizer(table_of(rows).to_pandas(), tmp_path / "my.model", lang="en")
    assert missed == [("nasa", "NASA"), ("zrb", rows[1][3])]


def test_marks_need_a_normalizer_to_refine(tmp_path):
    with pytest.raises(InputError, match="also give texts or posts"):
        train_normalizer(table_of(MARKED), tmp_path / "my.model", lang="mi")


def test_the_loop_through_the_command(tmp_path, monkeypatch, capfd):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        return ended.value.code, *capfd.readouterr()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    posts = ["=> we are gonna ask the zorblax team", "no voy a la fiesta xq tengo mucho trabajo"]
    Path("posts.txt").write_text("\n".join(posts * 2))
    assert run("review", "posts.txt", "-o", "review.csv")[0] == 0
    rows = list(csv.DictReader(Path("review.csv").read_text("utf-8").splitlines()))
    forms = {"gonna": "gonna", "zorblax": "support", "xq": "porque"}
    with open("review.csv", "w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"should_be": forms[row["original"]]} for row in rows)
    train = "train", "normalizer", "review.csv", "-o", "my.model"
    assert "several languages: en (2), es (1)" in run(*train)[2]
    assert "left out 1 marked row" in run(*train, "--lang", "en")[2]
    _, out, _ = run("normalize", "--normalizer", "my.model", "is zorblax gonna call u today")
    assert out == "is support gonna call you today\n"


def test_each_language_may_have_a_normalizer_of_its_own(own, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    portuguese = tmp_path / "pt.model"
    train_normalizer(table_of([("meu [[pddo]] atrasou", "", "", "pedido")]), portuguese, lang="pt")
    Pipeline(normalizer=[own.normalizer, portuguese]).save(tmp_path / "both.toml")
    assert '"pt.model"' in (tmp_path / "both.toml").read_text("utf-8")
    texts = ["we are gonna need the shpmnt today", "o meu pddo ainda não chegou"]
    expected = ["we are gonna need the shipment today", "o meu pedido ainda não chegou"]
    assert Pipeline.load(tmp_path / "both.toml").normalize(texts) == expected
    with pytest.raises(SystemExit):
        main(["normalize", f"--normalizer={own.normalizer}", f"--normalizer={portuguese}", *texts])
    assert capfd.readouterr().out.splitlines() == expected
    with pytest.raises(InputError, match="two normalizers are for 'en'"):
        Pipeline(normalizer=[own.normalizer, "han-baldwin"])
