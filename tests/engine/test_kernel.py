"""The traps of compiling and caching, each met in processes of its own."""

import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import plainly
from plainly.engine.arrays import I32, I32Matrix
from plainly.engine.compile_aside import compiling_aside
from plainly.engine.kernel import kernel
from plainly.engine.kernel_cache import cache_file
from plainly.engine.spans import gather
from plainly.engine.text_buffer import lay_out

GATHER = """
import numpy as np
from plainly.engine.spans import gather
spans = np.array([1], np.int32), np.array([3], np.int32)
print(gather(np.frombuffer(b"abcd", np.uint8), *spans).to_list()[0])
"""


def start(cache, stderr=subprocess.PIPE, before="", **environment):
    environment = {**os.environ, "PLAINLY_CACHE": str(cache), **environment}
    command = [sys.executable, "-c", before + GATHER]
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True
    )


def run(cache, **environment):
    return start(cache, **environment).communicate(timeout=200)


def test_cold_processes_share_one_compilation_and_a_damaged_file_is_replaced(tmp_path):
    processes = [start(tmp_path) for _ in range(3)]
    assert [process.communicate() for process in processes] == [("bc\n", "")] * 3
    (stored,) = tmp_path.glob("_gather*.kernel")
    stored.write_bytes(stored.read_bytes()[:-50])
    cut_size = stored.stat().st_size
    assert run(tmp_path) == ("bc\n", "")
    assert stored.stat().st_size > cut_size


def test_a_change_to_a_callee_in_another_file_is_noticed(tmp_path):
    package = tmp_path / "source" / "plainly"
    shutil.copytree(Path(plainly.__file__).parent, package, ignore=shutil.ignore_patterns("models"))
    assert run(tmp_path, PYTHONPATH=str(package.parent))[0] == "bc\n"
    callee = package / "engine" / "unicode.py"
    callee.write_text(
        callee.read_text().replace("= data[start + step]", "= data[start + step] - 32")
    )
    assert run(tmp_path, PYTHONPATH=str(package.parent))[0] == "BC\n"


def test_code_from_before_an_upgrade_is_not_stored_as_the_new(tmp_path):
    package = tmp_path / "source" / "plainly"
    shutil.copytree(Path(plainly.__file__).parent, package, ignore=shutil.ignore_patterns("models"))
    upgrade = f"""
import pathlib, plainly.engine.spans
file = pathlib.Path({str(package / "engine" / "unicode.py")!r})
file.write_text(file.read_text().replace("= data[start + step]", "= data[start + step] - 32"))
"""
    assert run(tmp_path, before=upgrade, PYTHONPATH=str(package.parent))[0] == "bc\n"
    assert run(tmp_path, PYTHONPATH=str(package.parent))[0] == "BC\n"


def test_runs_without_a_writable_cache(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file" / "cache") == ("bc\n", "")


def test_compiles_though_numba_is_switched_off(tmp_path):
    assert [run(tmp_path, NUMBA_DISABLE_JIT="1") for _ in range(2)] == [("bc\n", "")] * 2


SAY_IF_COMPILING = """
from plainly.engine import kernel_cache
kernel_cache._announce = lambda: print("compiling")
"""


def test_code_that_others_could_have_written_is_not_loaded(tmp_path):
    def answer():
        return run(cache, before=SAY_IF_COMPILING, XDG_CACHE_HOME=str(tmp_path / "own"))

    cache = tmp_path / "cache"
    run(cache)
    (stored,) = cache.glob("_gather*.kernel")
    stored.chmod(0o666)
    assert [answer(), answer()] == [("compiling\nbc\n", ""), ("bc\n", "")]
    cache.chmod(0o1777)
    printed, warning = answer()
    assert printed.endswith("compiling\nbc\n")
    assert "anyone can write" in warning


def test_a_warmed_cache_serves_another_cpu(tmp_path):
    warm = "from plainly.engine.compile_aside import compile_for_other_machines as warm; warm()"
    assert run(tmp_path, before=f"{GATHER}\n{warm}") == ("bc\nbc\n", "")
    assert len(list(tmp_path.glob("_gather*.kernel"))) == 2
    assert run(tmp_path, before=SAY_IF_COMPILING, NUMBA_CPU_FEATURES="-lzcnt") == ("bc\n", "")


FORK_OFTEN = f"""
import os, signal, threading, time, warnings
import plainly
warnings.simplefilter("ignore")
first_call = lambda: (plainly.InputError, plainly.Pipeline, exec({GATHER!r}, {{"print": len}}))
thread = threading.Thread(target=first_call)
thread.start()
children = []
while thread.is_alive() and len(children) < 4:
    time.sleep(0.1 * len(children) + 0.05)
    if not (child := os.fork()):
        signal.alarm(120)
        first_call()
        os._exit(0)
    children.append(child)
print({{os.waitpid(child, 0)[1] for child in children}})
"""


def test_a_child_forked_during_the_first_call_can_call_too(tmp_path):
    assert run(tmp_path, before=FORK_OFTEN) == ("{0}\nbc\n", "")


def test_only_a_run_that_compiles_says_so_on_a_terminal(tmp_path):
    said = []
    for _ in range(2):
        screen, terminal = pty.openpty()
        start(tmp_path, stderr=terminal).communicate()
        os.write(terminal, b"end")
        said.append(os.read(screen, 1000))
        os.close(screen)
        os.close(terminal)
    assert b"compiling" in said[0]
    assert said[1] == b"end"


@pytest.mark.parametrize("writable", [True, False])
def test_takes_read_only_and_writable_arrays(writable):
    data = np.frombuffer(bytearray(b"abcd") if writable else b"abcd", np.uint8)
    assert gather(data, np.array([2], np.int32), np.array([4], np.int32)).to_list() == ["cd"]


@kernel
def corners(row: I32, grid: I32Matrix, at: int) -> tuple[int, int, int, int, int]:
    row[at] += 1
    return row[at] + 0, row[-1] + 0, grid[at, -1] + 0, grid[-1, -2] + 0, len(row[-at:])


def test_negative_constants_and_slices_count_from_the_end():
    row, grid = np.arange(5, dtype=np.int32), np.arange(9, dtype=np.int32).reshape(3, 3)
    assert corners(row, grid, 1) == (2, 4, 5, 7, 1)


def test_a_kernel_can_be_compiled_by_another_process(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAINLY_CACHE", str(tmp_path))
    children, popen = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: children.append(popen(*a, **k)) or children[-1]
    )
    for _ in range(2):  # the second time there is nothing to do
        with compiling_aside(lay_out):
            assert [child.wait() for child in children] == [0]
    assert list(tmp_path.glob("*.kernel")) == [cache_file(lay_out.__wrapped__)]
