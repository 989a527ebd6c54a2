"""Says what to install when an optional package is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from plainly.errors import PlainlyError


class MissingExtraError(PlainlyError, ImportError):
    """A package that only one of plainly's extras installs."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of packages that the extra called `extra` installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or "a package").partition(".")[0]
        if package == "plainly":
            raise
        raise MissingExtraError(
            f"{package} is not installed: install plainly with its extra, plainly[{extra}]"
        ) from error
