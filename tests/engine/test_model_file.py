import random
from typing import NamedTuple

import numpy as np
import pytest

from plainly.engine.arrays import F32, I32, U8Matrix
from plainly.engine.model_file import open_model, save_model
from plainly.errors import ModelError


class Inner(NamedTuple):
    grid: U8Matrix
    size: int


class Tables(NamedTuple):
    weights: F32
    empty: I32
    inner: Inner


class Other(NamedTuple):
    weights: I32


TABLES = Tables(
    np.array([0.5, 2], np.float32), np.zeros(0, np.int32), Inner(np.eye(3, dtype=np.uint8), 7)
)


@pytest.fixture
def path(tmp_path):
    save_model(tmp_path / "my.model", "toy", 2, TABLES, {"name": "é"})
    return tmp_path / "my.model"


def contents(path):
    file = open_model(path, "toy", 2)
    weights, empty, (grid, size) = file.tables(Tables)
    return file.facts, weights.tolist(), empty.tolist(), grid.tolist(), size


def test_a_loaded_model_does_not_depend_on_its_file(path):
    weights = open_model(path, "toy", 2).arrays["weights"]
    path.write_bytes(bytes(path.stat().st_size))
    assert weights.tolist() == [0.5, 2]


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444])
def test_saving_over_a_model_keeps_its_permissions_and_links(path, mode):
    path.chmod(mode)
    link = path.with_name("link.model")
    link.symlink_to(path)
    save_model(link, "toy", 2, TABLES, {"name": "new"})
    assert (path.stat().st_mode & 0o777, contents(path)[0]) == (mode, {"name": "new"})
    assert link.is_symlink()


def test_round_trip(path):
    assert contents(path) == ({"name": "é"}, [0.5, 2], [], np.eye(3).tolist(), 7)
    assert not open_model(path, "toy", 3).arrays["weights"].flags.writeable


@pytest.mark.parametrize(
    ("name", "kind", "version", "message"),
    [
        ("none.model", "toy", 2, "no such model file"),
        ("my.model", "tagger", 2, "is a toy model"),
        ("my.model", "toy", 1, "later version"),
    ],
)
def test_names_the_cause(path, name, kind, version, message):
    with pytest.raises(ModelError, match=message):
        open_model(path.with_name(name), kind, version)


def test_an_array_of_another_type_is_refused(path):
    with pytest.raises(ModelError, match="weights is missing or mistyped"):
        open_model(path, "toy", 2).tables(Other)


def test_damage_gives_an_error_or_the_same_model(path):
    whole, expected, chance = path.read_bytes(), contents(path), random.Random(0)
    refused = 0
    for trial in range(300):
        at = chance.randrange(len(whole))
        changed = whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]
        damaged = path.with_name(f"{trial}.model")
        damaged.write_bytes(changed if trial % 5 else whole[:at])
        try:
            assert contents(damaged) == expected
        except ModelError:
            refused += 1
    assert refused > 100
