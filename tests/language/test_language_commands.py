import pytest
from typer.testing import CliRunner

from plainly import InputError, Pipeline
from plainly.cli.app import build_app

ROWS = [("en", "the red house"), ("en", "a red car"), ("es", "la casa roja"), ("es", "un coche")]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.tsv").write_text("".join(f"{label}\t{text}\n" for label, text in ROWS))
    table = "".join(f"{text},{label}\n" for label, text in [*ROWS, ("", "no label")])
    (tmp_path / "rows.csv").write_text(f"post,lang\n{table}")
    return lambda line: CliRunner().invoke(build_app(), line, catch_exceptions=False)


@pytest.mark.parametrize("source", ["rows.tsv", "rows.csv --column post --label-column lang"])
def test_train_then_evaluate(run, tmp_path, source):
    assert run(f"train language {source} --ngrams 1 4 -o my.model").exit_code == 0
    assert Pipeline(language="my.model").detect(["red", "casa"]) == ["en", "es"]
    (tmp_path / "test.tsv").write_text("label\ttext\nen\tred\nen\tcasa\nes\tcoche\n")
    lines = run("evaluate language test.tsv --model my.model").stdout.splitlines()
    lines = [" ".join(line.split()) for line in lines]
    assert lines[:2] == ["accuracy 66.67%", "averaged over labels 75.00%"]
    assert lines[5:7] == ["en 2 100.0% 50.0% 66.7%", "es 1 50.0% 100.0% 66.7%"]
    assert lines[-1] == "1 en taken for es"


def test_evaluate_uses_the_shipped_model_by_default(run):
    assert "100.00%" in run("evaluate language rows.tsv --languages en,es").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train language rows.csv -o my.model", "line 1: expected a label"),
        ("train language rows.csv --column post -o my.model", "label"),
        ("train language rows.tsv -o rows.tsv", "is an input"),
        ("train language rows.tsv --method forest -o my.model", "bayes"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(run, tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        run(line)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rows.csv", "rows.tsv"]


def test_languages_are_listed_with_what_they_support(run):
    rows = {
        line.split("\t")[0]: line.split("\t")[1:] for line in run("languages").stdout.split("\n")
    }
    assert len(rows) > 250
    assert rows["hi-Latn"][:2] == ["Hindi (Latin)", "Latn"]
    assert "own token rules" in rows["en"][2]
    assert rows["fr"][3].startswith("slips, real_words")
    assert rows["fr"][4] == "on model-labelled posts; by no native speaker"
    assert rows["fi"][3:] == ["stretched, disguised", "on generated noise; by no native speaker"]
    assert rows["ay"][3:] == ["disguised", ""]
