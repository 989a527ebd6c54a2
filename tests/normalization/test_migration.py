"""Normalizers that were trained with release 0.1."""

import dataclasses
import lzma
from pathlib import Path

import pytest

from plainly import ModelError, Pipeline
from plainly.engine.model_file import open_model
from plainly.normalization.migration import from_version_1
from plainly.normalization.model import save
from plainly.normalization.normalizer import load_normalizer, shipped_normalizer

STORED = Path(__file__).parents[1] / "stored/0.1/normalizer.model.xz"


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.model").write_bytes(lzma.decompress(STORED.read_bytes()))
    return open_model(tmp_path / "old.model", "normalizer", 1)


def test_its_pairs_and_its_rules_still_repair(old):
    """Its writers put z for a final s."""
    own = Pipeline(normalizer=old.path)
    words = sorted(
        w for w in load_normalizer(old.path).standard_words() if len(w) == 7 and w[-1] == "s"
    )
    repaired = own.normalize([f"baloka {word[:-1]}z" for word in words], lang="mi")
    assert len(words) > 50
    assert sum(text == f"baloka {w}" for text, w in zip(repaired, words, strict=True)) > 0.9 * len(
        words
    )


def test_it_is_saved_again_in_todays_format(old, tmp_path):
    save(tmp_path / "new.model", from_version_1(old, None), "mi")
    assert (
        Pipeline(normalizer=tmp_path / "new.model").normalize("Bq, bq!", lang="mi")
        == "Baloka, baloka!"
    )


def test_in_a_shipped_language_its_pairs_refine_todays_model(old, tmp_path):
    save(tmp_path / "new.model", from_version_1(old, shipped_normalizer("da").model), "da")
    own = Pipeline(normalizer=tmp_path / "new.model")
    assert own.normalize("jeg har ikk en bq", lang="da") == "jeg har ikke en baloka"


@pytest.mark.parametrize("name", ["lexicon.replacements", "lexicon.traits", "alphabet.sounds"])
def test_a_damaged_one_is_refused(old, name):
    array = old.arrays[f"knowledge.{name}"]
    wrong = array + 10**6 if array.ndim == 1 else array[:, 1:]
    with pytest.raises(ModelError, match="is damaged"):
        from_version_1(
            dataclasses.replace(old, arrays=old.arrays | {f"knowledge.{name}": wrong}), None
        )
