import pickle
import shutil
import sys
from pathlib import Path

import pytest

from plainly import InputError, Pipeline, PlainlyError
from plainly.cli import main
from plainly.engine.model_file import SHIPPED
from plainly.steps import Describe, DropStopWords, MapTokens, MergeExpressions, Substitute
from plainly.steps.presets import PRESETS

STORED = Path(__file__).with_name("format_1.toml")
POST, DONE = "RT @ann: kk see u tmrw &amp; Running", "<mention> okai see you tmrw & run"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loaded(text, **options):
    Path("my.toml").write_text(text, "utf-8")
    return Pipeline.load("my.toml", **options)


def test_a_stored_file_still_opens():
    assert Pipeline.load(STORED).normalize(POST, lang="en") == DONE


def test_a_file_saved_on_windows():
    Path("my.toml").write_text(STORED.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert Pipeline.load("my.toml").options == Pipeline.load(STORED).options


@pytest.mark.parametrize(
    "steps",
    [
        None,
        [],
        *PRESETS.values(),
        [
            Substitute("[\"'\\\\\n]é", r"\g<0>", posix=True, timeout=3),
            Describe("date", day_first=False, region="DE"),
            MergeExpressions({"new york", "sine die"}, ""),
            DropStopWords(add=["rt"]),
        ],
    ],
)
def test_save_load_and_pickle(steps):
    pipeline = Pipeline(steps, replacements={"a.b": "c d"}, keep=["u"], abbreviations=["abc."])
    pipeline.save("my.toml")
    for copy in (Pipeline.load("my.toml"), pickle.loads(pickle.dumps(pipeline))):
        assert copy.options == pipeline.options
        assert copy.run(POST) == pipeline.run(POST)


def test_steps_follow_those_of_a_preset():
    pipeline = loaded(
        'format = 1\npreset = "reading"\nsteps = ["stem", {name = "drop", kinds = "url"}]'
    )
    assert [step.name for step in pipeline.steps[-3:]] == ["normalize", "stem", "drop"]


def test_files_are_found_beside_the_pipeline_file():
    Path("first").mkdir()
    Path("first/keep.txt").write_text("tmrw\n")
    shutil.copy(SHIPPED / "normalizers/en.plainly", "first/my.model")
    Pipeline(normalizer="first/my.model").save("first/my.toml")
    with open("first/my.toml", "a") as file:
        file.write('keep = "keep.txt"\n')
    shutil.copytree("first", "second")
    pipeline = Pipeline.load("second/my.toml")
    assert pipeline.normalizer == Path("second/my.model").absolute()
    assert pipeline.normalize("see u tmrw") == "see you tmrw"


def test_a_method_is_no_file():
    assert loaded('format = 1\nnormalizer = "han-baldwin"').normalizer == "han-baldwin"


def test_a_function_is_imported_only_when_allowed(monkeypatch):
    Path("own_steps.py").write_text("def shout(text):\n    return text + '!'\n")
    monkeypatch.syspath_prepend(".")
    from own_steps import shout

    Pipeline([shout, MapTokens(str.upper)]).save("my.toml")
    del sys.modules["own_steps"]
    with pytest.raises(InputError, match=r"'own_steps:shout'.*allow_imports=True"):
        Pipeline.load("my.toml")
    assert "own_steps" not in sys.modules
    assert Pipeline.load("my.toml", allow_imports=True).normalize("hi") == "HI!"
    with pytest.raises(InputError, match="cannot import the function 'own_steps:gone'"):
        loaded('format=1\nsteps=[{name="map_text", function="own_steps:gone"}]', allow_imports=True)


def test_a_failed_save_leaves_the_old_file():
    Path("my.toml").write_text("old")
    for function in (lambda text: text, "a".join):
        with pytest.raises(InputError, match=r"cannot save the function .* top level"):
            Pipeline([function]).save("my.toml")
    with pytest.raises(InputError, match="cannot write"):
        Pipeline([Substitute("\ud800", "")]).save("my.toml")
    assert Path("my.toml").read_text() == "old"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "starts with the line `format = 1`"),
        ("format = 2\nnew = 1", "format 2 needs a newer plainly"),
        ('format = "1"', "format must be a whole number"),
        ("format = 1\nsteps = [stem]", r"not valid TOML: .*line 2"),
        ('format = 1\n[[steps]]\npattern = "\\d"', "'single quotes'"),
        ('format = 1\n[steps]\nname = "stem"', r"write \[\[steps\]\]"),
        ('format = 1\n[[step]]\nname = "stem"', "no option 'step': did you mean steps"),
        ("format = 1\n[[steps]]\nkinds = []", "step 1: it needs a name"),
        (
            'format = 1\n[[steps]]\nname = "stem"\nthreshold = 1',
            "stem: there is no option 'threshold'",
        ),
        ('format = 1\npreset = "serch"', "did you mean search"),
        ('format = 1\nstrict = "false"', "strict must be true or false"),
        ("format = 1\nthreshold = 7", "threshold must be a number from 0 to 1"),
        ("format = 1\nkeep = [1]", "keep must be a file's name or a list of texts"),
        ("format = 1\nreplacements = {a = 1}", "replacements must be"),
        ("format = 1\nnormalizer = 3", "normalizer must be a file's name"),
        ('format = 1\nnormalizer = "gone.model"', "gone.model"),
        ('format = 1\nkeep = "a\\u0000b"', "keep must be"),
        ('format = 1\nsteps = ["stem", "lemmatize"]', "stems or lemmas"),
    ],
)
def test_a_malformed_file_gets_one_line(text, cause):
    with pytest.raises(PlainlyError, match=f"^my.toml: .*{cause}") as caught:
        loaded(text)
    assert "\n" not in str(caught.value)


@pytest.fixture
def command(monkeypatch, capfd):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["plainly", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                return capfd.readouterr().err
        return capfd.readouterr().out

    return run


def test_the_command_runs_a_file_over_a_table(command):
    Path("posts.csv").write_text(f"id,text\n007,{POST}\n")
    command("run", "--pipeline", STORED, "--lang", "en", "-i", "posts.csv", "-o", "out.csv")
    assert Path("out.csv").read_text("utf-8-sig").splitlines() == [
        "id,text,output",
        f"007,{POST},{DONE}",
    ]


def test_the_command_takes_presets_steps_and_options(command):
    assert (
        command("run", "--preset", "training", "--steps", "stem", "@a two cars")
        == "<mention> two car\n"
    )
    assert command("tokenize", "--steps", "normalize,fold_case", "See u!") == "see you !\n"
    assert command("run", "--pipeline", STORED, "--threshold", 1, "see u") == "see u\n"
    assert "give --pipeline FILE" in command("run", "text")
    assert "only these commands run steps" in command("detect", "--preset", "search", "text")
    assert loaded(command("preset", "search")).steps == PRESETS["search"]
