"""Everything that happens to a text before the model sees its words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex

from plainly.engine.arrays import U8
from plainly.engine.texts import Texts, from_strings
from plainly.engine.unicode import CODE_POINTS
from plainly.subwords.added_tokens import AddedToken, added_token_step
from plainly.subwords.characters import SPACE, kinds_table
from plainly.subwords.components import (
    SPLIT_BEFORE_SPACES,
    WORD_END,
    Json,
    checked_id,
    components_of,
    unsupported,
)
from plainly.subwords.pre_tokens import AT_DIGITS, AT_SIGNS, AT_SPACES, NOWHERE, CutRules
from plainly.subwords.splits import SOURCE, Splits, splits_of, strings_of
from plainly.subwords.stages import normalizer_steps, pre_tokenizer_steps
from plainly.subwords.trie import trie_of

_FLAGS = ("lstrip", "rstrip", "single_word", "normalized", "special")
#: Those of Llama 3 and Qwen. No match holds a visible character and then a space.
WORD_PATTERNS = [
    rf"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|{number}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    for number in (r"\p{N}", r"\p{N}{1,3}")
]
_COMMON_POINTS = (range(0x21, 0xD800), range(0xFE00, 0x10000), range(0x1F300, 0x1FB00))


class Scheme:
    def __init__(self, description: Json, vocabulary: dict[str, int]) -> None:
        self._normalizers = components_of(description, "normalizer")
        self._pre_tokenizers = components_of(description, "pre_tokenizer")
        self._normalizing = [step for one in self._normalizers for step in normalizer_steps(one)]
        splitting = [step for one in self._pre_tokenizers for step in pre_tokenizer_steps(one)]
        names = [component["type"] for component in self._pre_tokenizers]
        if "ByteLevel" in names[:-1]:
            raise unsupported("a pre-tokenizer after ByteLevel")
        self.byte_level = "ByteLevel" in names
        self._needs_origins = any(c.get("prepend_scheme") == "first" for c in self._pre_tokenizers)
        self.added = [
            AddedToken(
                token["content"],
                checked_id(vocabulary.get(token["content"], token["id"])),
                *(bool(token.get(flag)) for flag in _FLAGS),
            )
            for token in description.get("added_tokens", [])
            if token["content"]
        ]
        early = [token for token in self.added if not token.normalized]
        late = [token for token in self.added if token.normalized]
        normalized = self._normalize([token.text for token in late])
        self._patterns = dict(zip(late, normalized, strict=True))
        self._steps = [
            *([added_token_step(early, [token.text for token in early])] if early else []),
            *self._normalizing,
            *([added_token_step(late, normalized)] if late else []),
            *splitting,
        ]

    def split(self, texts: Texts, *, aligned: bool = False) -> Splits:
        splits = splits_of(texts, aligned=aligned or self._needs_origins)
        for step in self._steps:
            splits = step(splits)
        return splits

    def _normalize(self, strings: Sequence[str]) -> list[str]:
        if not (strings and self._normalizing):
            return list(strings)
        splits = splits_of(from_strings(strings), aligned=False)
        for step in self._normalizing:
            splits = step(splits)
        found = dict(zip(splits.rows[:, SOURCE].tolist(), strings_of(splits), strict=True))
        return [found.get(place, "") for place in range(len(strings))]

    @cached_property
    def cut_rules(self) -> CutRules:
        """Where texts can be cut beforehand without a change to any piece."""
        marks = [one["replacement"] for one in self._pre_tokenizers if one["type"] == "Metaspace"]
        blanks = [" ", *marks] if len(self._pre_tokenizers) == 1 else [" "]
        levels = [_level_of_splitting(self._pre_tokenizers)]
        levels += (_level_of_normalizer(one, blanks) for one in self._normalizers)
        uncut = []
        for token in self.added:
            pattern = self._patterns.get(token, token.text)
            if token.single_word:
                levels.append(NOWHERE if pattern.startswith(" ") else AT_SPACES)
            if token.rstrip or regex.search(r"\S ", pattern):
                harmless = NOWHERE
            else:
                harmless = AT_DIGITS if pattern.isalpha() or pattern.isspace() else AT_SPACES
            if token.normalized and self._normalizing:  # it cannot be seen in the text as written
                levels.append(harmless)
            elif harmless < AT_DIGITS:
                uncut += [token.text.encode(), token.text.encode() + b" " * token.rstrip]
        level = min(levels)
        is_solid = self._solid_points(blanks) if level > NOWHERE else np.zeros(0, np.uint8)
        level = level if is_solid[0x21:0x7F].all() else NOWHERE
        openers = np.array(sorted({string[0] for string in uncut}), np.uint8)
        return CutRules(level, is_solid, trie_of(dict.fromkeys(uncut, 0)), openers)

    def _solid_points(self, blanks: list[str]) -> U8:
        """Those after which the normalized text ends in something other than white space."""
        is_visible: U8 = (kinds_table(spaces=SPACE) != SPACE).view(np.uint8)
        if not self._normalizing:
            return is_visible
        points = np.concatenate([np.arange(one.start, one.stop) for one in _COMMON_POINTS])
        # A mark can vanish with the no-break space that it stands on.
        normalized = self._normalize([f"\xa0{chr(point)}" for point in points.tolist()])
        lasts = [ord(text[-1]) if text else ord(" ") for text in normalized]
        is_visible[list(map(ord, blanks))] = False
        is_solid = np.zeros(CODE_POINTS, np.uint8)
        is_solid[points] = is_visible[points] & is_visible[lasts]
        return is_solid


def _level_of_splitting(components: list[Json]) -> int:
    """Cuts are safe if a pre-tokenizer makes them too, and those before it look at no context."""
    at_most = AT_DIGITS
    if any(one.get("prepend_scheme") == "first" for one in components):
        at_most = AT_SPACES  # any other pre-token would seem to open its text
    for component in components:
        match component:
            case {"type": "ByteLevel"} if component.get("use_regex", True):
                return AT_SPACES if component["add_prefix_space"] else at_most
            case {"type": "BertPreTokenizer"}:
                return min(at_most, AT_SIGNS)
            case {"type": "WhitespaceSplit" | "Whitespace"}:
                return AT_SPACES
            case {"type": "Metaspace"} if component.get("split", True):
                return AT_SPACES
            case {"type": "Split"} if component == SPLIT_BEFORE_SPACES:
                return AT_SPACES
            case {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}:
                return AT_SPACES if pattern in WORD_PATTERNS else NOWHERE
            case {"type": "Digits"} | {"type": "Punctuation", "behavior": "Isolated"}:
                continue
        break
    return NOWHERE


def _level_of_normalizer(component: Json, blanks: list[str]) -> int:
    match component:
        case {"type": "BertNormalizer" | "Lowercase" | "NFC"}:
            return AT_DIGITS
        case {"type": "NFD" | "NFKC" | "NFKD" | "Precompiled" | "StripAccents"}:
            return AT_SPACES
        case {"type": "Strip", "strip_left": False}:
            return AT_SPACES
        case {"type": "Replace", "pattern": {"Regex": " {2,}" | r"\s+"}, "content": content}:
            return AT_SPACES if content in blanks else NOWHERE
        case {"type": "Replace", "pattern": {"String": old}, "content": new}:
            return AT_SPACES if old.split() == [old] and new.split() == [new] else NOWHERE
        case {"type": "Replace", "pattern": pattern, "content": mark} if pattern == WORD_END:
            return AT_SPACES if mark.split() == [mark] else NOWHERE
    return NOWHERE
