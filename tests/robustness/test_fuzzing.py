"""Seeded junk. CI runs these with bounds checks too, where a stray index raises."""

import json
import random
import re
from pathlib import Path

import pytest

import plainly
from plainly import Pipeline, subwords
from plainly.steps.presets import PRESETS

SAMPLE = ["c u tmrw, Dr. Who's café 😂 #gamenight", "the rain in 北京, the rain!", ""]
#: Blocks in which kernels decide something: scripts, marks, joiners, emoji, and the ends of UTF-8.
BLOCKS = [(0, 0x80)] * 6 + [
    (0x80, 0x600),
    (0x600, 0x1100),
    (0x2000, 0x2800),
    (0x3000, 0x5000),
    (0xD7F0, 0xE010),
    (0xFB00, 0x10010),
    (0x1F1E0, 0x1FA00),
    (0x1FFF0, 0x20010),
    (0xE0000, 0xE0200),
    (0x10FFF0, 0x110000),
]
ODD_VALUES = [None, True, -1, 0, 2**31, 2**70, 0.5, 1e308, "", "a", "(", "\0", [], [[]], ["a"], {}]


def junk(count):
    chance, texts = random.Random(1), []
    for _ in range(count):
        runs = (chance.choice(BLOCKS) for _ in range(chance.randrange(12)))
        points = [chance.randrange(*block) for block in runs for _ in range(chance.randrange(5))]
        texts.append("".join(chr(point) * chance.choice([1] * 20 + [3, 70]) for point in points))
    return texts


JUNK = junk(1500)


@pytest.mark.parametrize("lang", [None, "en", "de", "tr", "hi-Latn", "ja"])
def test_any_characters_are_analyzed_and_none_is_lost(lang):
    docs = plainly.analyze(JUNK, lang=lang)
    assert docs.to_arrow().num_rows == len(JUNK)
    for text, doc in zip(JUNK, docs, strict=True):
        for spans in (doc.tokens, doc.sentences):
            assert all(text[span.start : span.end] == span.text for span in spans)
            assert "".join("".join(span.text for span in spans).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "name",
    [
        "detect",
        "rank_languages",
        "tokenize",
        "split_sentences",
        "normalize",
        "correct",
        "expand",
        "suggest",
        "tag",
        "transliterate",
        "reading",
        "search",
        "training",
    ],
)
def test_a_batch_of_junk_equals_its_texts_one_by_one(name):
    function = Pipeline.preset(name).run if name in PRESETS else getattr(plainly, name)
    texts = [*JUNK[:250], None, *SAMPLE]
    assert function(texts[::-1], threads=2)[::-1] == [function(text) for text in texts]


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_a_damaged_tokenizer_file_is_refused_or_works(algorithm, tmp_path):
    path, chance = tmp_path / "tokenizer.json", random.Random(2)
    subwords.train(SAMPLE * 5, algorithm, 300, special_tokens=["<s>"]).save(path)
    saved, refused = path.read_text(encoding="utf-8"), 0
    for trial in range(400):
        damaged = json.dumps(with_an_odd_value(json.loads(saved), chance))
        path.write_text(damaged if trial % 20 else saved[: chance.randrange(len(saved))], "utf-8")
        try:
            tokenizer = subwords.load(path)
            ids = tokenizer.encode(SAMPLE)
            assert len(tokenizer.decode(ids)) == len(SAMPLE)
        except plainly.PlainlyError:
            refused += 1
    assert refused > 100


def with_an_odd_value(tree, chance):
    if not isinstance(tree, dict | list) or not tree or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    key = "model" if "model" in tree and chance.random() < 0.4 else key
    if chance.random() < 0.1:
        del tree[key]
    else:
        tree[key] = with_an_odd_value(tree[key], chance)
    return tree


def test_a_damaged_pipeline_file_is_refused_or_works(tmp_path):
    path, chance = tmp_path / "my.toml", random.Random(3)
    saved = (Path(__file__).parents[1] / "steps/format_1.toml").read_text(encoding="utf-8")
    options = [f"{name} = 1" for name in Pipeline().options]
    refused = 0
    for trial in range(600):
        lines = [*chance.sample(options, trial % 2), *saved.splitlines()]
        at = 0 if trial % 2 else chance.randrange(len(lines))
        odd = json.dumps(chance.choice(ODD_VALUES))
        lines[at] = re.sub("=.*", lambda _, odd=odd: f"= {odd}", lines[at])
        damaged = "\n".join(lines)
        path.write_text(damaged if trial % 10 else damaged[: chance.randrange(len(saved))], "utf-8")
        try:
            assert len(Pipeline.load(path).normalize(SAMPLE)) == len(SAMPLE)
        except plainly.PlainlyError:
            refused += 1
    assert refused > 100
