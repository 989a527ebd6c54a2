import pickle

import pytest

import plainly
from plainly import InputError, Pipeline
from plainly.normalization.repair_kinds import KIND_NAMES


def test_strict_changes_only_unknown_words_one_for_one():
    strict = Pipeline(strict=True)
    text = "i left ACL cus im sickk ! Yuu better be their tmrw"
    assert strict.normalize(text) == "i left ACL because I'm sick ! You better be their tomorrow"
    assert strict.normalize("thanks alot, wait 4 me") == "thanks alot, wait 4 me"


def test_a_higher_threshold_keeps_only_the_surer_edits():
    text = "y did u go, c u tmrw, did my hw"
    usual, careful = (Pipeline(threshold=p).analyze(text).edits for p in (0.5, 0.98))
    assert 0 < len(careful) < len(usual)
    assert careful == [edit for edit in usual if edit.confidence >= 0.98]


def test_own_replacements_and_kept_words(tmp_path):
    file = tmp_path / "own.tsv"
    file.write_bytes(
        "\ufeffwritten\tstandard\tscore\r\nkgp\tKharagpur\t0.9\r\n\r\ntb\ttext back\r\n".encode()
    )
    pipeline = pickle.loads(pickle.dumps(Pipeline(replacements=file, keep=["TMRW"])))
    assert (
        pipeline.normalize("Tb when u reach kgp tmrw") == "Text back when you reach Kharagpur tmrw"
    )
    assert pipeline.normalize("JE SUIS À KGP") == "JE SUIS À KHARAGPUR"
    assert pipeline.analyze("going to kgp").edits[0].confidence == 1
    assert plainly.normalize("see you at kgp tmrw") == "see you at kgp tomorrow"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 2}, "from 0 to 1"),
        ({"replacements": {" ": "x"}}, "must be text"),
        ({"replacements": {"x": ""}}, "must be text"),
        ({"keep": "no-such-file.txt"}, "cannot read no-such-file.txt"),
    ],
)
def test_bad_settings_name_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        Pipeline(**options)


@pytest.mark.parametrize(
    "table",
    [
        "kgp\tKharagpur\n",
        "WRITTEN\tStandard\nkgp\tKharagpur\n",
        "score\tstandard\twritten\n1\tKharagpur\tkgp\n",
        '"written"\t"standard"\n"kgp"\t"Kharagpur"\n',
    ],
)
def test_replacements_as_spreadsheets_save_them(tmp_path, table):
    (tmp_path / "own.tsv").write_text(table)
    assert Pipeline(replacements=tmp_path / "own.tsv").replacements == {"kgp": "Kharagpur"}


def test_own_entries_may_hold_punctuation():
    own = {"c/o": "care of", "kgp.": "Kharagpur", "kgp": "KGP", "<3": "love", "e-mail": "email"}
    pipeline = Pipeline(replacements=own, keep=["pls-tmrw"])
    text = "C/o Ann, kgp. I <3 kgp and e-mail; a/o pls-tmrw"
    doc = pipeline.analyze(text, lang="en")
    assert doc.normalized == "Care of Ann, Kharagpur I love KGP and email; a/o pls-tmrw"
    assert [edit.original for edit in doc.edits] == ["C/o", "kgp.", "<3", "kgp", "e-mail"]
    assert pipeline.normalize(["", "c/", "o"], lang="de") == ["", "c/", "o"]
    assert Pipeline(["normalize"], replacements=own).normalize("e-mail me") == "email me"


@pytest.mark.parametrize(
    ("kind", "text", "repaired"),
    [
        ("slips", "We need a better startegy.", "We need a better strategy."),
        ("real_words", "She is taller then me.", "She is taller than me."),
        ("diacritics", "I dont know.", "I don't know."),
        ("spacing", "Thanks alot for this.", "Thanks a lot for this."),
        ("texting", "See you tmrw.", "See you tomorrow."),
        ("stretched", "It is sooo good.", "It is so good."),
        ("disguised", "Get it for 𝐟𝐫𝐞𝐞 today.", "Get it for free today."),
        ("romanized", "mujhe nhi pata yaar", "mujhe nahi pata yaar"),
    ],
)
def test_each_kind_of_repair_can_be_switched_off_alone(kind, text, repaired):
    assert Pipeline(leave=[kind]).normalize(text) == text
    assert Pipeline(leave=set(KIND_NAMES) - {kind}).normalize(text) == repaired
    is_accident = kind in ("slips", "real_words", "diacritics", "spacing")
    assert plainly.correct(text) == (repaired if is_accident else text)


def test_an_unknown_kind_of_repair_is_refused():
    with pytest.raises(InputError, match="'typos' is no kind of repair: choose from slips"):
        Pipeline(leave=["typos"])


def test_strict_and_correct_leave_what_the_manual_says():
    assert Pipeline(strict=True).normalize("i left cause it was late") == "i left cause it was late"
    slang = "aku blm makan krn sibuk bgt"
    assert plainly.correct(slang, lang="id") == slang
