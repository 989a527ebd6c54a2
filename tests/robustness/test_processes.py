"""Many processes, new processes, and an install that cannot be written to."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest

import plainly
from plainly.engine.texts import MAX_CHARACTERS

POSTS = ["c u tmrw, Dr. Rao", "Wo bist du? 😀", "kal milte hain"] * 4000
#: Root may write anywhere, so writing into the package is refused by a hook and not by its mode.
READ_ONLY = """
import os, sys
def refuse(event, arguments):
    writes = event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and str(arguments[0]).startswith(sys.argv[1]):
        raise PermissionError(13, "read-only", arguments[0])
sys.addaudithook(refuse)
"""
TOKENIZE = "import plainly; print(*plainly.tokenize('so good:) #lunch', lang='en'))"


def start(code, *arguments, cache):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    environment = os.environ | {"PLAINLY_CACHE": str(cache)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, env=environment, text=True, **pipes)


def test_eight_processes_on_a_cold_cache_and_then_nothing_writable(tmp_path):
    processes = [start(TOKENIZE, cache=tmp_path) for _ in range(8)]
    assert [process.communicate()[0] for process in processes] == ["so good :) #lunch\n"] * 8
    locked = start(READ_ONLY + TOKENIZE, Path(plainly.__file__).anchor, cache=tmp_path)
    assert locked.communicate()[0] == "so good :) #lunch\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_gives_the_same_answers_and_can_use_threads(method):
    expected = plainly.analyze_table(POSTS, threads=2)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(plainly.analyze_table, (POSTS,), {"threads": 2}) == expected
    assert plainly.analyze_table(POSTS, threads=2) == expected


@pytest.mark.parametrize(
    "name",
    [
        "detect",
        "tokenize",
        "split_sentences",
        "normalize",
        "correct",
        "expand",
        "suggest",
        "tag",
        "transliterate",
        "analyze",
        "add_noise",
        "stats",
        "report",
    ],
)
@pytest.mark.parametrize("shape", [str, lambda text: ["a", text]], ids=["alone", "in a list"])
def test_a_text_past_the_limit_is_refused(name, shape):
    with pytest.raises(plainly.InputError, match="the limit is 20,000,000"):
        getattr(plainly, name)(shape("a" * (MAX_CHARACTERS + 1)))
