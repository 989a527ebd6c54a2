import pyarrow as pa
import pytest

from plainly.files.job import Job
from plainly.files.options import Caution, ReadOptions, WriteOptions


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
        names = options.keys() & {"drop", "drop_text", "formula_guard"}
        write = WriteOptions(None, prefix, overwrite, **{name: options.pop(name) for name in names})
        job = Job(shout, ReadOptions(**options), write, self.notes.append)
        job.run([self.folder / name for name in files], self.folder / output)
        return self.folder / output

    def text(self, *arguments, **options):
        return self(*arguments, **options).read_bytes().decode()

    @property
    def cautions(self):
        """The notes that --quiet shows too."""
        return "\n".join(note for note in self.notes if isinstance(note, Caution))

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
