"""Makes steps from their names and options, as a list in Python or a file gives them."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from difflib import get_close_matches
from typing import Any

from plainly import steps as library
from plainly.errors import InputError
from plainly.steps import MapText, Step
from plainly.steps.order import check_order

STEPS: dict[str, type[Step]] = {
    step.name: step for name in library.__all__ if (step := getattr(library, name)) is not Step
}


def read_steps(listed: Iterable[Any]) -> tuple[Step, ...]:
    """Each is a step, its name, a mapping of its `name` and options, or a function of a text."""
    if isinstance(listed, str | Mapping | set | frozenset) or not isinstance(listed, Iterable):
        raise InputError(f"steps must be a list, such as ['normalize', 'stem'], not {listed!r:.40}")
    steps = []
    for number, given in enumerate(listed, 1):
        try:
            steps.append(_step(given))
        except InputError as error:
            raise InputError(f"step {number}: {error}") from error
    check_order(steps)
    return tuple(steps)


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    close = get_close_matches(str(name).lower(), names, 1, 0.7)
    advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(names) or 'none'}"
    return InputError(f"there is no {what} {name!r:.40}: {advice}")


def _step(given: Any) -> Step:
    if isinstance(given, Step):
        return given
    if isinstance(given, type) and issubclass(given, Step):
        given = given.name
    if callable(given):
        return MapText(given)
    if not isinstance(given, str | Mapping):
        raise InputError(f"expected a step or its name, not {given!r:.40}")
    options = {"name": given} if isinstance(given, str) else dict(given)
    if not isinstance(name := options.pop("name", None), str):
        raise InputError('it needs a name, as in name = "normalize"')
    if name not in STEPS:
        raise unknown("step", name, STEPS)
    known = {field.name: field for field in fields(STEPS[name])}
    for option in options:
        if option not in known:
            raise InputError(f"{name}: {unknown('option', option, known)}")
    for option, field in known.items():
        if field.default is MISSING and option not in options:
            raise InputError(f"{name}: the option {option} is missing")
    return STEPS[name](**options)
