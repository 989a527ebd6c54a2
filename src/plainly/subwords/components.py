"""What all readers of Hugging Face's `tokenizer.json` share.

Whatever would change ids and is not supported is refused by name, never ignored.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

from plainly.errors import ModelError
from plainly.subwords.pairs import NO_VALUE

Json: TypeAlias = dict[str, Any]

VERSION = "1.0"
SPLIT_BEFORE_SPACES = {
    "type": "Split",
    "pattern": {"String": " "},
    "behavior": "MergedWithNext",
    "invert": False,
}
#: Where classic BPE writes its mark.
WORD_END = {"Regex": r"(?<=\S)(?!\S)"}
_LISTS = {
    "normalizer": "normalizers",
    "pre_tokenizer": "pretokenizers",
    "post_processor": "processors",
    "decoder": "decoders",
}


def unsupported(component: str) -> ModelError:
    return ModelError(f"{component} is not supported")


def components_of(description: Json, stage: str) -> list[Json]:
    """The components of a stage, with sequences laid flat."""

    def flatten(component: Json | None) -> Iterator[Json]:
        if component is not None and component["type"] == "Sequence":
            for inner in component[_LISTS[stage]]:
                yield from flatten(inner)
        elif component is not None:
            yield component

    return list(flatten(description.get(stage)))


def checked_id(id: object, name: str = "id") -> int:
    if not isinstance(id, int) or not 0 <= id < NO_VALUE:
        raise ValueError(f"the {name} {id!r} is not a whole number below {NO_VALUE:,}")
    return id


def is_mark(text: str) -> bool:
    return len(text) == 1 and text.isprintable() and not text.isspace()
