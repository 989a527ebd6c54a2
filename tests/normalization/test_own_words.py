import pytest

from plainly import InputError, Pipeline

GLOSSARY = {"pt": {"zq": "zona quente", "tb": "tubo"}, "zq": "zoo queue", "PO": "purchase order"}


@pytest.mark.parametrize(
    ("lang", "text", "normalized"),
    [
        ("pt", "a zq fica no tb", "a zona quente fica no tubo"),
        ("ga", "an zq agus tb", "an zoo queue agus tb"),
        ("ga", "Zq anois", "Zoo queue anois"),
        ("pt", "a ZQ tem 2 TB livres", "a ZQ tem 2 TB livres"),
        ("pt", "A ZQ FICA AQUI", "A ZONA QUENTE FICA AQUI"),
        ("ga", "an PO, an Po, an po", "an purchase order, an Po, an po"),
    ],
)
def test_entries_hold_for_their_language_and_case(lang, text, normalized):
    assert Pipeline(replacements=GLOSSARY).normalize(text, lang=lang) == normalized


def test_the_longest_phrase_wins_within_a_line():
    own = Pipeline(replacements={"log in": "sign in", "log in as": "become", "log": "record"})
    doc = own.analyze("Log  in now, log in as root, log\nin", lang="en")
    assert doc.normalized == "Sign in now, become root, record\nin"
    assert [edit.original for edit in doc.edits] == ["Log  in", "log in as", "log"]
    assert own.normalize(["the log", "in it"], lang="en") == ["the record", "in it"]


def test_a_file_with_languages_is_saved_and_loaded(tmp_path):
    file = tmp_path / "own.csv"
    file.write_text("lang,written,standard\npt,zq,zona quente\n,zq,zoo queue\n,log in,sign in\n")
    Pipeline(replacements=file).save(tmp_path / "own.toml")
    own = Pipeline.load(tmp_path / "own.toml")
    assert own.normalize("zq log in", lang="pt") == "zona quente sign in"
    assert own.normalize("zq", lang="en") == "zoo queue"


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="xx"):
        Pipeline(replacements={"xx": {"a": "b"}})


@pytest.mark.parametrize(
    ("written", "normalized"),
    [
        ("terrafrom", "Terraform"),
        ("Grafanna", "Grafana"),
        ("grafana", "grafana"),
        ("Grafanas", "Grafanas"),  # an inflection
        ("clutter", "clutter"),  # a word of its own
    ],
)
def test_slips_are_repaired_to_kept_words(written, normalized):
    own = Pipeline(keep=["Terraform", "Grafana", "cluster"])
    assert own.normalize(f"we use {written} here", lang="en") == f"we use {normalized} here"
    assert own.correct(f"we use {written} here", lang="en") == f"we use {normalized} here"


def test_steps_do_not_cut_kept_words():
    text, keep = "Jenkins builds", ["Jenkins"]
    assert Pipeline.preset("search", keep=keep).normalize(text, lang="en") == "jenkins build"
    assert (
        Pipeline(["lemmatize"], keep=["builds"]).normalize("she builds", lang="en") == "she builds"
    )


def test_the_column_of_languages_may_have_its_full_name(tmp_path):
    (tmp_path / "own.csv").write_text("Written,Standard,Language\nzap,WhatsApp,pt\n")
    assert Pipeline(replacements=tmp_path / "own.csv").replacements == {"pt": {"zap": "WhatsApp"}}


@pytest.mark.parametrize("lines", ["zap,WhatsApp,pt", "from,to,lang\nzap,WhatsApp,", "a\tb\tpt-BR"])
def test_languages_without_a_header_are_refused(lines, tmp_path):
    (tmp_path / "own.csv").write_text(lines)
    with pytest.raises(InputError, match="line 1: a column seems to hold languages"):
        Pipeline(replacements=tmp_path / "own.csv")
