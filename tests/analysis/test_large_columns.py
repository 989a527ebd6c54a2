"""Answers of over 2 GB, made of one small chunk many times."""

import numpy as np
import pyarrow as pa

from plainly.analysis import shapes


def test_a_null_among_more_bytes_than_an_offset_holds():
    chunk = pa.array(["a" * (1 << 20)] * 4)
    column = shapes.with_nulls(pa.chunked_array([chunk] * 600), np.array([5]))
    assert (len(column), column.null_count, column[5].as_py()) == (2400, 1, None)
    assert column[2399] == chunk[0]


def test_one_array_gets_wide_offsets_if_it_needs_them(monkeypatch):
    column = pa.chunked_array([[[{"text": "a"}]], [None, []]])
    assert shapes.as_one_array(column).type == column.type
    monkeypatch.setattr(shapes, "_OFFSET_BYTES", 1)
    wide = shapes.as_one_array(column)
    assert wide.type == pa.large_list(pa.struct({"text": pa.large_string()}))
    assert wide.to_pylist() == column.to_pylist()
