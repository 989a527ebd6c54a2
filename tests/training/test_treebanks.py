import lzma

import pytest

from plainly.errors import InputError
from plainly.training.treebanks import Word, paragraphs, read_treebank

TREEBANK = """\
# newdoc id = a
# text = Voy al mar.
1 Voy ir VERB _ _ 0 root _ _
2-3 al _ _ _ _ _ _ _ _
2 a a ADP _ _ 4 case _ _
3 el el DET _ _ 4 det _ _
3.1 voy _ _ _ _ _ _ _ _
4 mar mar NOUN _ _ 1 obl _ SpaceAfter=No
5 . . PUNCT _ _ 1 punct _ _

1 Ven _ _ _ _ _ _ _ SpaceAfter=No
2 ! _ _ _ _ _ _ _ SpaceAfter=No

# newpar
1 No _ _ _ _ _ _ _ _
"""


def write(folder, text):
    lines = [line if line.startswith("#") else line.replace(" ", "\t") for line in text.split("\n")]
    path = folder / "sample.conllu.xz"
    path.write_bytes(lzma.compress("\n".join(lines).encode()))
    return path


def test_tokens_hold_their_spans_and_words(tmp_path):
    first, second, _ = read_treebank(write(tmp_path, TREEBANK))
    assert [first.text[t.start : t.end] for t in first.tokens] == ["Voy", "al", "mar", "."]
    assert [word.form for word in first.tokens[1].words] == ["a", "el"]
    assert first.words[3] == Word("mar", "mar", "NOUN", 1, "obl")
    assert (second.text, second.space_after) == ("Ven!", False)
    assert second.words[0] == Word("Ven", None, None, None, None)


def test_marks_group_sentences_into_paragraphs(tmp_path):
    sentences = read_treebank(write(tmp_path, TREEBANK))
    assert [sentence.starts_document for sentence in sentences] == [True, False, False]
    assert list(map(len, paragraphs(sentences))) == [2, 1]


@pytest.mark.parametrize("fault", ["1 short row", "# text = yes\n1 no _ _ _ _ _ _ _ _"])
def test_a_fault_is_named_by_its_line(tmp_path, fault):
    with pytest.raises(InputError, match="line 17"):
        read_treebank(write(tmp_path, f"{TREEBANK}\n{fault}\n"))
