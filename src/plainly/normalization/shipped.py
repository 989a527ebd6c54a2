"""The names of normalizers, and which texts each one serves."""

from functools import cache

from plainly.engine.model_file import SHIPPED
from plainly.normalization.repair_kinds import ALL_KINDS, DISGUISED, STRETCHED

FOLDER = SHIPPED / "normalizers"
RANKER_FILE = "ranker.plainly"
#: Labels of the identifier that are served by the normalizer of another name.
_SERVED_BY = {"sr-Latn": "sr", "bs": "hr", "ary": "ar", "arz": "ar"}
#: These have no standard spelling, so only their stretched letters are repaired.
_DIALECTS = ("ary", "arz")


def parts_of(language: str) -> list[str]:
    """The two languages of a mix such as `tr-de`, or else the one. `hi-Latn` is one."""
    parts = language.split("-")
    return parts if all(part.islower() for part in parts) else [language]


def serves(language: str, label: str) -> bool:
    """Whether a normalizer for a language or mix is meant for texts with this label."""
    return language == label or name_for(label) in parts_of(language)


def name_for(label: str) -> str:
    return _SERVED_BY.get(label, label)


def kinds_for(label: str) -> int:
    """The kinds of repair that a shipped normalizer may make in texts with this label."""
    return STRETCHED | DISGUISED if label in _DIALECTS else ALL_KINDS


@cache
def shipped_languages() -> frozenset[str]:
    """The languages that have a normalizer; a mix is two codes joined by a hyphen."""
    return frozenset(path.stem for path in FOLDER.glob("*.plainly") if path.name != RANKER_FILE)
