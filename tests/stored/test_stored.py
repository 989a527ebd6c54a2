"""Files as users saved them with a release, trained on made-up words. Never write them anew."""

import lzma
import random
from pathlib import Path

import pytest

import plainly
from plainly import Pipeline

RELEASES = [
    folder for folder in sorted(Path(__file__).parent.iterdir()) if folder.name[0].isdigit()
]
#: By the argument of `Pipeline` that takes the model: a call, and its answer.
MODELS = {
    "language": (lambda it: it.detect(["kshiprata", "thought"]), ["sa", "en"]),
    "tagger": (lambda it: it.tag("tengo morning!"), ["lang1", "lang2", "sign"]),
    "normalizer": (lambda it: it.normalize("Bq, bq!", lang="mi"), "Baloka, baloka!"),
    "segmenter": (lambda it: it.tokenize("ຂ້ອຍມັກກິນ"), ["ຂ້ອຍ", "ມັກ", "ກິນ"]),
}

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def unpacked(release, kind):
    return lzma.decompress((release / f"{kind}.model.xz").read_bytes())


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_opens(release, kind, tmp_path):
    call, answer = MODELS[kind]
    (tmp_path / "my.model").write_bytes(unpacked(release, kind))
    assert call(Pipeline(**{kind: tmp_path / "my.model"})) == answer


@pytest.mark.parametrize("kind", MODELS)
def test_a_damaged_model_is_refused_or_answers_as_before(release, kind, tmp_path):
    (call, answer), whole, chance = MODELS[kind], unpacked(release, kind), random.Random(0)
    refused = 0
    for trial in range(60):
        # The layout of the arrays is told at both ends of the file.
        at = chance.choice([chance.randrange(len(whole)), chance.randrange(-4000, 4000)]) % len(
            whole
        )
        changed = whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]
        path = tmp_path / f"{trial}.model"
        path.write_bytes(changed if trial % 6 else whole[:at])
        try:
            assert call(Pipeline(**{kind: path})) == answer
        except plainly.ModelError:
            refused += 1
        path.unlink()
    assert refused > 30


def test_the_other_files_open(release):
    assert plainly.subwords.load(release / "tokenizer.json").pieces("lower") == ["low", "er_"]
    assert plainly.Vocabulary.load(release / "vocabulary.json").encode("The red dog") == [1, 0, 2]
    assert Pipeline(replacements=release / "dictionary.tsv").replacements == {"frgt": "forget"}
    pipeline = Pipeline.load(release / "pipeline.toml")
    assert pipeline.normalize("@ann see u tmrw &lt;3") == "<mention> see you tmrw <3"
