"""Writes a file so that it appears whole or not at all."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

#: Of the name's end, so that a draft's name fits wherever the file's own does.
_NAME_CHARACTERS = 50


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a draft's path; the draft becomes `path` if the block ends without an error.

    A file that is replaced keeps its permissions, and a link to it stays a link.
    """
    if path.exists() and not path.is_file() and not path.is_dir():  # a device or a pipe
        yield path
        return
    path = path.resolve() if path.is_symlink() else path
    draft = path.with_name(f".{os.urandom(4).hex()}.{path.name[-_NAME_CHARACTERS:]}")
    try:
        if path.is_file():
            draft.touch(0o600, exist_ok=False)
        yield draft
        if path.is_file():
            _copy_permissions(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(old: Path, new: Path) -> None:
    before = old.stat()
    if hasattr(os, "chown"):
        for owner in (before.st_uid, -1):  # only root may give a file away
            with suppress(OSError):
                os.chown(new, owner, before.st_gid)
                break
    with suppress(OSError):  # some file systems have no permissions
        shutil.copystat(old, new)  # with access control lists
        os.utime(new)
        if new.stat().st_gid != before.st_gid:
            new.chmod(stat.S_IMODE(before.st_mode) & ~stat.S_IRWXG)
