import importlib
import sys

import pytest


@pytest.mark.parametrize(
    ("extra", "package"), [("sklearn", "sklearn"), ("spacy", "spacy"), ("spark", "pyspark")]
)
def test_a_missing_package_names_its_extra(monkeypatch, extra, package):
    monkeypatch.delitem(sys.modules, f"plainly.{extra}", raising=False)
    for name in [package, *(name for name in sys.modules if name.startswith(f"{package}."))]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match=rf"{package} is not installed.*plainly\[{extra}\]"):
        importlib.import_module(f"plainly.{extra}")
