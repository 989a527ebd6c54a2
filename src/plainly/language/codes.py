"""Finds the labels that a user's language code stands for."""

from collections.abc import Mapping, Sequence

from plainly.errors import InputError

#: Codes that BCP 47 has retired, and wider or narrower ones that mean a label in practice.
_ALIASES = {"iw": "he", "in": "id", "ji": "yi", "jw": "jv", "no": "nb", "fil": "tl", "cmn": "zh"}
#: Scripts that are written as part of a wider one.
_WIDER_SCRIPTS = {"hans": "hani", "hant": "hani", "hang": "kore"}


def admitted(code: str, labels: Sequence[str], scripts: Mapping[str, str]) -> list[int]:
    """The labels that `code` admits, the closest first. Its case and region do not matter.

    `hi` admits `hi` and `hi-Latn`; with a script, as in `hi-Deva`, it admits one label.
    """
    folded = [label.lower().replace("_", "-") for label in labels]
    asked = code.strip().lower().replace("_", "-")
    language, *subtags = asked.split("-")
    if language not in folded:
        language = _ALIASES.get(language, language)
    family = sorted(
        (index for index, label in enumerate(folded) if label.split("-")[0] == language),
        key=lambda index: (labels[index] != code, len(labels[index])),
    )
    script = next((tag for tag in subtags if len(tag) == 4 and tag.isalpha()), None)
    if subtags and asked in folded:
        family = [labels.index(code) if code in labels else folded.index(asked)]
    elif script:
        fitting = ("", script, _WIDER_SCRIPTS.get(script))
        family = [index for index in family if scripts.get(labels[index], "").lower() in fitting]
    if not family:
        known = "`plainly languages` lists them" if len(labels) > 12 else ", ".join(labels[1:])
        raise InputError(f"unknown language {code!r:.40} (the known ones: {known})")
    return family
