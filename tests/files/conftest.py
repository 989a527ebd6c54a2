import pyarrow as pa
import pytest

from plainly.files.job import Job
from plainly.files.options import ReadOptions, WriteOptions


def shout(texts):
    """Stands for a function of the library: one column, in the shape of its input."""
    if isinstance(texts, list):
        return {"loud": [text and text.upper() for text in texts]}
    return {"loud": pa.array([text and text.upper() for text in texts.to_pylist()], pa.string())}


class Converter:
    def __init__(self, folder):
        self.folder, self.notes = folder, []

    def __call__(self, files, output="out.csv", prefix="", overwrite=False, **options):
        """Write `files`, a content for each name, run a job over them, and give the output."""
        for name, content in files.items():
            if content is not None:
                data = content.encode() if isinstance(content, str) else content
                (self.folder / name).write_bytes(data)
        write = WriteOptions(prefix=prefix, overwrite=overwrite)
        job = Job(shout, ReadOptions(**options), write, self.notes.append)
        job.run([self.folder / name for name in files], self.folder / output)
        return self.folder / output

    def text(self, *arguments, **options):
        return self(*arguments, **options).read_bytes().decode()

    @property
    def said(self):
        return "\n".join(self.notes)


@pytest.fixture
def convert(tmp_path):
    return Converter(tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a small file span many blocks."""
    monkeypatch.setattr("plainly.files.decoding.BLOCK_BYTES", 256)
