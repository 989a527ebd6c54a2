"""Reads the normalizers and pre-tokenizers of a `tokenizer.json` into steps over splits."""

from typing import Any

import regex

from plainly.subwords.characters import (
    ALONE,
    LETTER,
    NUMBER,
    SPACE,
    BertCleaning,
    kinds_table,
    rewrite_of,
    rewrites_of,
)
from plainly.subwords.components import SPLIT_BEFORE_SPACES, WORD_END, Json, is_mark, unsupported
from plainly.subwords.normalizers import (
    TO_ALL,
    TO_FIRST,
    WHERE_LACKING,
    mapping_step,
    normal_form_step,
    replacing_step,
)
from plainly.subwords.pre_tokenizers import (
    BEHAVIORS,
    delimiter_step,
    gpt2_step,
    pattern_step,
    runs_step,
)
from plainly.subwords.precompiled import precompiled_step
from plainly.subwords.splits import SplitStep

_PUNCTUATION = regex.compile(r"[\p{P}$+<=>^`|~]")


def normalizer_steps(component: Json) -> list[SplitStep]:
    match component:
        case {"type": "BertNormalizer", "lowercase": lowercase}:
            strip = component.get("strip_accents")
            cleaning = BertCleaning(
                drop_controls=bool(component["clean_text"]),
                part_chinese=bool(component["handle_chinese_chars"]),
                strip_accents=bool(lowercase if strip is None else strip),
                lowercase=bool(lowercase),
            )
            return [mapping_step(rewrites_of(cleaning))]
        case {"type": "Lowercase"}:
            return [mapping_step(rewrites_of(BertCleaning(lowercase=True)))]
        case {"type": "NFC" | "NFD" | "NFKC" | "NFKD" as form}:
            return [normal_form_step(form)]
        case {"type": "Precompiled", "precompiled_charsmap": table}:
            return [precompiled_step(table)] if table else []
        case {"type": "Prepend", "prepend": str(prefix)}:
            unchanged = rewrites_of(BertCleaning())
            return [mapping_step(unchanged, letter, TO_ALL) for letter in reversed(prefix)]
        case {"type": "Replace", "pattern": pattern, "content": str(content)}:
            return [_replacing(pattern, content)]
        case {"type": "Strip", "strip_left": left, "strip_right": right}:
            edges = [r"\A\s+"] * bool(left) + [r"(?<!\s)\s++\Z"] * bool(right)
            return [replacing_step(regex.compile("|".join(edges)), "")] if edges else []
        case {"type": "StripAccents"}:
            return [replacing_step(regex.compile(r"\p{M}"), "")]
    raise unsupported(f"the normalizer {component['type']}")


def _replacing(pattern: Json, content: str) -> SplitStep:
    if pattern == WORD_END and is_mark(content):
        return mapping_step(rewrites_of(BertCleaning()), end_mark=content)
    if len(pattern.get("String", "")) == 1:
        return mapping_step(rewrite_of(pattern["String"], content))
    return replacing_step(_compiled(pattern), content)


def _compiled(pattern: Json) -> Any:
    """In Oniguruma, for which the patterns are written, `^` and `$` go by lines."""
    source = regex.escape(pattern["String"]) if "String" in pattern else pattern["Regex"]
    syntax = regex.sub(r"\\[^hHZ]", "", source)
    if regex.search(r"\\[hHZ]|\(\?[ix]*m|\d,?\}\+", syntax):  # these mean other things there
        raise unsupported(f"the pattern {source!r}")
    try:
        return regex.compile(source, regex.V1 | regex.MULTILINE)
    except regex.error as error:
        raise unsupported(f"the pattern {source!r}") from error


def prepend_scheme(metaspace: Json) -> str:
    """Early files have a flag in its place."""
    is_wanted = metaspace.get("add_prefix_space", True)
    scheme = metaspace.get("prepend_scheme", "always") if is_wanted else "never"
    if scheme not in ("always", "first", "never"):
        raise unsupported(f"the prepend_scheme {scheme!r}")
    return str(scheme)


def pre_tokenizer_steps(component: Json) -> list[SplitStep]:
    match component:
        case {"type": "ByteLevel", "add_prefix_space": prefixed}:
            prefix = [mapping_step(rewrites_of(BertCleaning()), " ")] if prefixed else []
            return prefix + [gpt2_step()] * bool(component.get("use_regex", True))
        case {"type": "Metaspace", "replacement": str(mark)}:
            scheme = prepend_scheme(component)
            prefixed = TO_FIRST if scheme == "first" else WHERE_LACKING
            marking = mapping_step(rewrite_of(" ", mark), mark * (scheme != "never"), prefixed)
            return [marking] + [delimiter_step(mark)] * bool(component.get("split", True))
        case {"type": "BertPreTokenizer"}:
            return [runs_step(kinds_table(punctuation=ALONE, spaces=SPACE))]
        case {"type": "WhitespaceSplit"}:
            return [runs_step(kinds_table(spaces=SPACE))]
        case {"type": "Whitespace"}:
            return [runs_step(kinds_table(word_characters=LETTER, spaces=SPACE))]
        case {"type": "Digits", "individual_digits": alone}:
            return [runs_step(kinds_table(digits=ALONE if alone else NUMBER))]
        case {"type": "Punctuation"} if component.get("behavior", "Isolated") == "Isolated":
            return [runs_step(kinds_table(punctuation=ALONE))]
        case {"type": "Punctuation", "behavior": behavior} if behavior in BEHAVIORS:
            return [pattern_step(_PUNCTUATION, behavior)]
        case {"type": "CharDelimiterSplit", "delimiter": str(delimiter)}:
            return [pattern_step(_compiled({"String": delimiter}), "Removed")]
        case {"type": "Split"} if component == SPLIT_BEFORE_SPACES:
            return [delimiter_step(" ")]
        case {"type": "Split", "pattern": pattern, "behavior": behavior} if behavior in BEHAVIORS:
            return [pattern_step(_compiled(pattern), behavior, invert=bool(component["invert"]))]
    raise unsupported(f"the pre-tokenizer {component['type']}")
