import pandas as pd
import pytest

from plainly import InputError, Pipeline


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line", ["{}", "{},", "{};;", "{}\t", '"{}"', " {} "])
def test_a_list_of_words_as_it_is_saved(tmp_path, line, encoding):
    words = ["tmrw", "café", ";)", "tl;dr", "1,000"]
    saved = "".join(f"{line.format(word)}\r\n" for word in [*words, ""])
    (tmp_path / "keep.csv").write_bytes(saved.encode(encoding))
    assert Pipeline(keep=tmp_path / "keep.csv").keep == words


@pytest.mark.parametrize("line", ["{}\t{}", "{},{}", "{};{};", '"{}", "{}"'])
def test_pairs_as_they_are_saved(tmp_path, line):
    pairs = {"kgp": "Kharagpur", "tb": "text back"}
    (tmp_path / "own.csv").write_text("\n".join(line.format(*pair) for pair in pairs.items()))
    assert Pipeline(replacements=tmp_path / "own.csv").replacements == pairs
    assert Pipeline(replacements=pd.Series(pairs)).replacements == pairs


@pytest.mark.parametrize("line", ["tmrw,brand", "tmrw\tbrand", "My words"])
def test_a_line_of_several_words_is_named(tmp_path, line):
    (tmp_path / "keep.csv").write_text(f"pls\n{line}\n")
    with pytest.raises(InputError, match=r"keep\.csv, line 2: expected one word"):
        Pipeline(keep=tmp_path / "keep.csv")


@pytest.mark.parametrize("option", ["keep", "replacements"])
def test_a_whole_table_is_no_list(option):
    with pytest.raises(InputError, match="not DataFrame"):
        Pipeline(**{option: pd.DataFrame({"word": ["tmrw"]})})
