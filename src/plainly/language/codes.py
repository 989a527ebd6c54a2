"""Finds the labels that a user's language code stands for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from plainly.errors import InputError

#: Codes that BCP 47 has retired, and wider or narrower ones that mean a label in practice.
_ALIASES = {
    "iw": "he",
    "in": "id",
    "ji": "yi",
    "jw": "jv",
    "no": "nb",
    "fil": "tl",
    "cmn": "zh",
    "tw": "ak",
    "prs": "fa",
    "pbt": "ps",
    "quy": "qu",
}
#: ISO 15924 codes for variants and mixtures, and the script that stands for each in the labels.
_SAME_SCRIPTS = {
    "hans": "hani",
    "hant": "hani",
    "jpan": "hani",
    "hira": "hani",
    "kana": "hani",
    "hrkt": "hani",
    "hanb": "hani",
    "kore": "hang",
    "aran": "arab",
    "latf": "latn",
    "latg": "latn",
}


def admitted(code: str, labels: Sequence[str], scripts: Mapping[str, str]) -> list[int]:
    """The labels that `code` admits, the closest first. Its case and region do not matter.

    `hi` admits `hi` and `hi-Latn`; with a script, as in `hi-Deva`, it admits one label.
    It may be a BCP 47 tag, or have three letters as in ISO 639-2 and 639-3: `ger`, `deu_Latn`.
    """
    folded = [label.lower().replace("_", "-") for label in labels]
    asked = code.strip().lower().replace("_", "-")
    language, *subtags = asked.split("-")
    languages = {label.split("-")[0] for label in folded}
    if language not in languages or (subtags and len(subtags[0]) == 3 and asked not in folded):
        language = next((it for it in _readings(language, subtags) if it in languages), language)
    subtags = list(takewhile(lambda tag: len(tag) > 1, subtags))  # then come extensions
    family = sorted(
        (index for index, label in enumerate(folded) if label.split("-")[0] == language),
        key=lambda index: (labels[index] != code, len(labels[index])),
    )
    script = next((tag for tag in subtags if len(tag) == 4 and tag.isalpha()), None)
    if subtags and asked in folded:
        family = [labels.index(code) if code in labels else folded.index(asked)]
    elif script:
        written = {index: scripts.get(labels[index], "").lower() for index in family}
        fitting = ("", script, _SAME_SCRIPTS.get(script))
        family = [index for index in family if written[index] in fitting]
    if not family:
        known = "`plainly languages` lists them" if len(labels) > 12 else ", ".join(labels[1:])
        raise InputError(f"unknown language {code!r:.40} (the known ones: {known})")
    return family


def _readings(language: str, subtags: list[str]) -> Iterator[str]:
    """The codes that a language may have among the labels, the most exact first."""
    yield from (tag for tag in subtags[:1] if len(tag) == 3 and language == "zh")  # as in zh-yue
    yield _ALIASES.get(language, language)
    import langcodes  # slow to import

    if len(language) in (2, 3) and language.isascii() and language.isalpha():
        standard = langcodes.Language.get(language)
        for code in (standard.language, standard.prefer_macrolanguage().language):
            yield from filter(None, (code, _ALIASES.get(code or "")))
