from collections import Counter

import pyarrow as pa
import pytest

import plainly
from plainly import InputError, ModelError, Vocabulary

POSTS = ["the cat saw the dog", None, "The dog ran!", ""]


def test_the_commonest_come_first_and_the_rare_are_unknown():
    vocabulary = Vocabulary.build(POSTS, min_count=2)
    assert dict(vocabulary.counts) == {"<unk>": 5, "the": 2, "dog": 2}
    assert vocabulary.terms == tuple(vocabulary) == ("<unk>", "the", "dog")
    assert (vocabulary["dog"], vocabulary["cat"], "cat" in vocabulary) == (2, 0, False)
    assert vocabulary.encode(POSTS) == [[1, 0, 0, 1, 2], None, [0, 2, 0, 0], []]
    assert vocabulary.encode(pa.array(POSTS)).to_pylist() == vocabulary.encode(POSTS)
    assert vocabulary.decode(vocabulary.encode("the red dog")) == "the <unk> dog"


def test_without_an_unknown_term_others_are_skipped():
    vocabulary = Vocabulary.build(iter(POSTS), max_size=2, unknown=None, lowercase=True)
    assert vocabulary.terms == ("the", "dog")
    assert vocabulary.encode(POSTS) == [[0, 0, 1], None, [0, 1], []]
    assert vocabulary.matrix(POSTS).toarray().tolist() == [[2, 1], [0, 0], [1, 1], [0, 0]]


def test_max_size_counts_the_unknown_term():
    assert Vocabulary.build(POSTS, max_size=2).terms == ("<unk>", "the")
    assert dict(Vocabulary.build(POSTS, max_size=1).counts) == {"<unk>": 9}


@pytest.mark.parametrize(("unit", "cut"), [("word", plainly.tokenize), ("character", list)])
def test_the_matrix_counts_each_texts_terms(texts, unit, cut):
    vocabulary = Vocabulary.build(texts, unit)
    matrix = vocabulary.matrix(texts * 3)  # several pieces
    assert matrix.shape == (3 * len(texts), len(vocabulary))
    assert matrix.has_canonical_format
    for text, (ids, counts) in zip(texts * 3, rows_of(matrix.tolil()), strict=True):
        found = {vocabulary.terms[id]: count for id, count in zip(ids, counts, strict=True)}
        assert found == Counter(cut(text))


def rows_of(matrix):
    return zip(matrix.rows, matrix.data, strict=True)


def test_characters_decode_to_their_text(texts):
    vocabulary = Vocabulary.build(texts, "character")
    assert vocabulary.decode(vocabulary.encode(texts)) == texts


@pytest.mark.parametrize("unit", ["word", "character"])
def test_nothing_gives_an_empty_matrix(unit):
    vocabulary = Vocabulary.build([], unit)
    assert vocabulary.matrix([]).shape == (0, 1)
    assert vocabulary.matrix("").toarray().tolist() == [[0]]


def test_saving_keeps_ids_and_settings(tmp_path):
    vocabulary = Vocabulary.build(POSTS, lowercase=True, unknown="?")
    vocabulary.save(tmp_path / "words.json")
    loaded = Vocabulary.load(tmp_path / "words.json")
    assert loaded.counts == vocabulary.counts
    assert loaded.encode("THE end") == [1, 0]
    (tmp_path / "words.json").write_text("{}")
    with pytest.raises(ModelError, match="not a valid vocabulary"):
        Vocabulary.load(tmp_path / "words.json")


@pytest.mark.parametrize("option", [{"unit": "line"}, {"min_count": 0}, {"max_size": "9"}])
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        Vocabulary.build(POSTS, **option)
