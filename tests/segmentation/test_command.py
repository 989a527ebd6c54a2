import random

import pytest
import typer

import plainly
from plainly.cli.options import with_groups
from plainly.cli.train_segmenter import train_segmenter

WORDS = ["ຂ້ອຍ", "ມັກ", "ກິນ", "ເຂົ້າ", "ຫຼາຍ", "ໄປ", "ຕະຫຼາດ", "ມື້ນີ້"]


def train(*arguments):
    app = typer.Typer()
    app.command()(with_groups(train_segmenter))
    app([*map(str, arguments), "--lang", "lo"], standalone_mode=False)


@pytest.mark.parametrize("separator", [" ", "|"])
def test_a_trained_model_cuts_new_texts(tmp_path, separator):
    chance = random.Random(1)
    texts = [chance.choices(WORDS, k=6) for _ in range(120)]
    corpus, listed, model = (tmp_path / name for name in ("corpus.txt", "words.txt", "lao.model"))
    corpus.write_text("\n".join(map(separator.join, texts[:100])), "utf-8")
    listed.write_text("\n".join(WORDS), "utf-8")
    train(corpus, "-o", model, "--separator", separator, "--words", listed)
    pipeline = plainly.Pipeline(segmenter=model)
    assert pipeline.tokenize(["".join(words) for words in texts[100:]]) == texts[100:]


@pytest.mark.parametrize(
    ("text", "output", "cause"),
    [
        ("ຂ້ອຍ|ມັກ", "lao.model", "--separator"),
        ("plain words", "lao.model", "without spaces"),
        ("", "lao.model", "without spaces"),
        ("ຂ້ອຍ ມັກ", "corpus.txt", "is an input"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, text, output, cause):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text(text, "utf-8")
    with pytest.raises(plainly.InputError, match=cause):
        train(corpus, "-o", tmp_path / output)
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [text]
