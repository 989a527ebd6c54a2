import importlib
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "extra", "package"),
    [
        ("sklearn", "sklearn", "sklearn"),
        ("spacy", "spacy", "spacy"),
        ("spark", "spark", "pyspark"),
        ("training.segmenter.dictionary", "train", "sklearn"),
    ],
)
def test_a_missing_package_names_its_extra(monkeypatch, module, extra, package):
    monkeypatch.delitem(sys.modules, f"plainly.{module}", raising=False)
    for name in [package, *(name for name in sys.modules if name.startswith(f"{package}."))]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match=rf"{package} is not installed.*plainly\[{extra}\]"):
        importlib.import_module(f"plainly.{module}")
