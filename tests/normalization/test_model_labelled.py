"""The files that models labelled or wrote, and how training reads them."""

import lzma
from pathlib import Path

import pytest

from plainly.training.normalization import model_labelled, raw_text
from plainly.training.normalization.alphabets import recipes
from plainly.training.normalization.examples import repaired


@pytest.mark.parametrize("language", recipes()["full"].split())
def test_every_file_can_be_read(language):
    for text, repairs, _ in model_labelled.written_posts(language):
        assert "{" not in text
        assert all(text[start:end] not in ("", standard) for start, end, standard in repairs)
    for form in model_labelled.listed_forms(language).values():
        assert all(0 <= share <= 100 for share in form.readings.values())
    assert "?" not in model_labelled.prose_errors(language).values()


def test_no_file_has_a_name_that_training_does_not_read():
    endings = {
        "labels": ("train", "words", "dev", "second"),
        "lists": (),
        "written": (),
        "alarms": (),
    }
    for folder, parts in endings.items():
        for path in (Path(model_labelled.__file__).parent / folder).iterdir():
            language, _, part = path.stem.partition(".")
            assert language in recipes()["full"].split()
            assert part in (parts or [""])


def test_a_written_post_has_its_repairs_in_place(monkeypatch):
    monkeypatch.setattr(
        model_labelled, "_lines", lambda _: ["{Slt|Salut} ça va ? {jsp|je sais pas}"]
    )
    [example] = model_labelled.written_posts("fr")
    assert (example.text, repaired(example)) == ("Slt ça va ? jsp", "Salut ça va ? je sais pas")


def test_prose_is_repaired_and_part_of_it_stays_unseen(tmp_path, monkeypatch):
    monkeypatch.setattr(raw_text, "prose_errors", lambda _: {"teh": "the"})
    path = tmp_path / "prose/mi.news.txt.xz"
    path.parent.mkdir()
    path.write_bytes(lzma.compress("".join(f"Teh tehee {at}\n" for at in range(1000)).encode()))
    found, unseen = raw_text.raw_text(tmp_path, "mi"), raw_text.prose_lines(path)[1]
    assert len(unseen) == 40
    expected = {f"The tehee {at}" for at in range(1000)} - {x.replace("Teh", "The") for x in unseen}
    assert {*found.prose, *found.held_out} == expected
