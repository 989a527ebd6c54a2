"""Hunspell's dictionaries: whether a word is standard, and the forms that their affixes make."""

import ctypes
import ctypes.util
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from plainly.errors import InputError

FOLDER = Path("/usr/share/hunspell")


def _path(name: str, suffix: str) -> Path:
    if not (path := FOLDER / f"{name}{suffix}").is_file():
        raise InputError(f"Hunspell's dictionary {name} is not in {FOLDER}: install it")
    return path


def checker(name: str) -> Callable[[str], bool]:
    if not (found := ctypes.util.find_library("hunspell-1.7")):
        raise InputError("Hunspell's library is missing: install Debian's hunspell")
    library = ctypes.CDLL(found)
    library.Hunspell_create.restype = ctypes.c_void_p
    library.Hunspell_get_dic_encoding.restype = ctypes.c_char_p
    handle = ctypes.c_void_p(
        library.Hunspell_create(*(bytes(_path(name, x)) for x in (".aff", ".dic")))
    )
    encoding = library.Hunspell_get_dic_encoding(handle).decode()
    return lambda word: bool(library.Hunspell_spell(handle, word.encode(encoding, "replace")))


class _Affix(NamedTuple):
    is_suffix: bool
    cut: int  # the letters that it takes off
    letters: str
    fits: Callable[[str], object]
    further_flags: str


def forms(name: str) -> Iterator[tuple[str, str]]:
    """Each lower-case stem's forms, with the stem. Some are wrong, so ask the `checker` too."""
    rules = _path(name, ".aff").read_bytes()
    encoding = re.findall(rb"SET\s+(\S+)", rules)[0].decode()
    lines = [line.split() for line in rules.decode(encoding, "replace").splitlines()]
    one_flag = {"num": r"\d+", "long": ".."}.get(
        next((x[1] for x in lines if x[:1] == ["FLAG"]), ""), "."
    )
    aliases = [line[1] for line in lines if line[:1] == ["AF"]]  # the first is their number
    by_flag = defaultdict[str, list[_Affix]](list)
    for kind, flag, cut, added, *rest in (
        x for x in lines if len(x) > 3 and x[0] in ("SFX", "PFX")
    ):
        if cut not in ("Y", "N"):
            letters, _, further = added.partition("/")
            pattern = (rest or ["."])[0]
            fits = re.compile(f"{pattern}$" if kind == "SFX" else f"^{pattern}").search
            by_flag[flag].append(
                _Affix(kind == "SFX", len(cut.strip("0")), letters.strip("0"), fits, further)
            )

    @cache
    def affixes(flags: str) -> list[_Affix]:
        flags = aliases[int(flags)] if aliases and flags.isdigit() else flags
        return [affix for flag in re.findall(one_flag, flags) for affix in by_flag[flag]]

    def affixed(word: str, flags: str, depth: int) -> Iterator[str]:
        for is_suffix, cut, letters, fits, further in affixes(flags):
            if fits(word):
                form = word[: len(word) - cut] + letters if is_suffix else letters + word[cut:]
                yield form
                if further and depth:
                    yield from affixed(form, further, depth - 1)

    for entry in _path(name, ".dic").read_text(encoding, "replace").splitlines()[1:]:
        stem, _, flags = (entry.split() or [""])[0].partition("/")
        if stem.islower():
            yield from ((form, stem) for form in {stem, *affixed(stem, flags, 1)})
