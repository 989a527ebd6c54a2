import pytest

from plainly.files.options import ReadOptions
from plainly.files.reading import read_texts

TABLE = "id\ttext\r\n007\tc u tmrw\r\n"


@pytest.mark.parametrize(
    ("encoding", "options", "texts"),
    [
        ("utf-16", ReadOptions(), ["c u tmrw"]),
        ("cp1252", ReadOptions("text"), ["c u tmrw"]),
        ("utf-8", ReadOptions(), ["id\ttext", "007\tc u tmrw"]),
    ],
)
def test_a_txt_file_is_a_table_when_excel_saved_it_as_one(tmp_path, encoding, options, texts):
    path = tmp_path / "posts.txt"
    path.write_bytes(TABLE.encode(encoding))
    assert [text for batch in read_texts(path, options) for text in batch] == texts
