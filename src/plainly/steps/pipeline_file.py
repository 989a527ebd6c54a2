"""The pipeline file: TOML that holds a pipeline's options and steps, and never code."""

import os
import sys
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields
from inspect import signature
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import tomli_w

from plainly.errors import InputError, PlainlyError
from plainly.normalization.han_baldwin.normalizer import HAN_BALDWIN
from plainly.steps.listing import unknown
from plainly.steps.presets import preset_steps
from plainly.steps.step import Step
from plainly.text_file import read_lines
from plainly.whole_file import whole_file

FORMAT = 1

Made = TypeVar("Made")

#: What a file may give for an option, by a word of its annotation. A text is a file's name.
_FILE_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "PathLike": ((str,), "a file's name"),
    "Mapping": ((dict,), "a table of texts"),
    "Iterable": ((list,), "a list of texts"),
    "float": ((int, float), "a number"),
    "bool": ((bool,), "true or false"),
}


def save_pipeline(pipeline: Any, file: str | PathLike[str]) -> None:
    """Options that have their default value are left out."""
    path, usual = Path(file), type(pipeline)().options
    options = {name: value for name, value in pipeline.options.items() if value != usual[name]}
    text = as_toml(options, path.absolute().parent)
    try:
        with whole_file(path) as draft:
            draft.write_text(text, "utf-8", newline="\n")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write {path}: {cause}") from error


def as_toml(options: Mapping[str, Any], folder: Path) -> str:
    plain = {name: _plain(value, folder) for name, value in options.items()}
    steps = plain.pop("steps") if plain.get("steps") else ()
    tables = (f"\n[[steps]]\n{tomli_w.dumps(_step_table(step, folder))}" for step in steps)
    return tomli_w.dumps({"format": FORMAT} | plain) + "".join(tables)


def load_pipeline(
    make: Callable[..., Made], file: str | PathLike[str], allow_imports: bool
) -> Made:
    path = Path(file)
    text = "\n".join(read_lines(path)) + "\n"
    with _blamed_on(path):
        options = _parsed(text)
        _check_format(options.pop("format", None))
        known, steps = signature(make).parameters, _listed_steps(options, allow_imports)
        for name, value in options.items():
            if name not in known:
                raise unknown("option", name, ["format", "preset", *known])
            options[name] = _option(name, value, str(known[name].annotation), path.parent)
        return make(**options, steps=steps)


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except PlainlyError as error:
        raise type(error)(f"{path}: {error}") from error


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; put a pattern or a Windows path in 'single quotes'" * ("\\" in str(error))
        raise InputError(f"not valid TOML: {error}{hint}") from error


def _check_format(version: object) -> None:
    if version is None:
        raise InputError(f"a pipeline file starts with the line `format = {FORMAT}`")
    if type(version) is not int or version < 1:
        raise InputError(f"format must be a whole number such as {FORMAT}, not {version!r:.40}")
    if version > FORMAT:
        raise InputError(f"format {version} needs a newer plainly; this one reads format {FORMAT}")


def _listed_steps(options: dict[str, Any], allow_imports: bool) -> list[Any] | None:
    """Takes `preset` and `steps` out of the options. The steps follow those of the preset."""
    if "preset" not in options and "steps" not in options:
        return None
    preset = preset_steps(options.pop("preset")) if "preset" in options else ()
    if not isinstance(steps := options.pop("steps", []), list):
        raise InputError('steps must be a list: write [[steps]] above each, or steps = ["stem"]')
    for step in steps:
        if isinstance(step, dict) and "function" in step:
            step["function"] = _imported(step["function"], allow_imports)
    return [*preset, *steps]


def _option(name: str, value: Any, annotation: str, folder: Path) -> Any:
    allowed = [entry for word, entry in _FILE_TYPES.items() if word in annotation]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    items = [it for item in items for it in (item.values() if isinstance(item, dict) else [item])]
    fits = any(type(value) in types for types, _ in allowed)
    fits = fits and not (isinstance(value, str) and "\0" in value)
    if allowed and not (fits and all(isinstance(item, str) for item in items)):
        wanted = " or ".join(description for _, description in allowed)
        raise InputError(f"{name} must be {wanted}, not {value!r:.40}")
    if name == "normalizer" and isinstance(value, list):
        return [_option(name, item, annotation, folder) for item in value]
    is_file = allowed and isinstance(value, str) and (name, value) != ("normalizer", HAN_BALDWIN)
    return folder / os.path.expanduser(value) if is_file else value


def _imported(name: object, allow_imports: bool) -> Any:
    if not isinstance(name, str):
        raise InputError(f"function must be a name such as 'cleaning:tidy', not {name!r:.40}")
    if not allow_imports:
        raise InputError(
            f"it names the function {name!r:.60}, and importing that runs code: if you trust"
            " the file, give allow_imports=True, or --allow-imports to the command"
        )
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import the function {name!r:.60}: {error}") from error


def _step_table(step: Step, folder: Path) -> dict[str, Any]:
    """Every option is written, so a later change of a default leaves the file's meaning alone."""
    options = {field.name: getattr(step, field.name) for field in fields(step)}
    given = {name: _plain(value, folder) for name, value in options.items() if value is not None}
    return {"name": step.name} | given


def _plain(value: Any, folder: Path) -> Any:
    if isinstance(value, Path):  # a folder with its models can be moved as a whole
        return (value.relative_to(folder) if value.is_relative_to(folder) else value).as_posix()
    if isinstance(value, Mapping):
        return {key: _plain(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, folder) if isinstance(item, Path) else item for item in value]
    if isinstance(value, set | frozenset):
        return sorted(value)
    return _importable_name(value) if callable(value) else value


def _importable_name(function: Any) -> str:
    owner = getattr(function, "__objclass__", function)  # as with str.lower
    module, name = getattr(owner, "__module__", None), getattr(function, "__qualname__", None)
    with suppress(AttributeError, ValueError):
        if (
            module != "__main__"
            and module in sys.modules
            and resolve_name(f"{module}:{name}") == function
        ):
            return f"{module}:{name}"
    raise InputError(
        f"cannot save the function {name or function!r:.60}: a pipeline file holds only a"
        " function's name, so define it at the top level of a module that can be imported"
    )
