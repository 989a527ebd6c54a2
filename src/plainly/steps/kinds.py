"""Steps that keep, drop or mask tokens by their kind."""

import re
from dataclasses import dataclass

import numpy as np

from plainly.engine.masks import holds_any
from plainly.stages.chunk import Chunk
from plainly.steps.step import Names, Step, of_kinds
from plainly.steps.token_edits import drop_tokens, replace_forms
from plainly.tokens.kinds import KIND_NAMES, PERSONAL, kinds_with
from plainly.tokens.table import MASKED

_PERSONAL = kinds_with(PERSONAL)


@dataclass(frozen=True)
class Keep(Step):
    """Drop the tokens of all other kinds."""

    name = "keep"
    kinds: Names

    def apply(self, chunk: Chunk) -> None:
        drop_tokens(chunk, self.name, ~of_kinds(chunk, self.kinds))


@dataclass(frozen=True)
class Drop(Step):
    """Drop the tokens of these kinds."""

    name = "drop"
    kinds: Names

    def apply(self, chunk: Chunk) -> None:
        drop_tokens(chunk, self.name, of_kinds(chunk, self.kinds))


@dataclass(frozen=True)
class Mask(Step):
    """Put `template` for the tokens of these kinds. `{kind}` or `{KIND}` in it is their kind."""

    name = "mask"
    kinds: Names = _PERSONAL
    template: str = "<{kind}>"

    def check(self) -> None:
        if not self.template or self.template != self.template.strip():
            raise self.error("template cannot be empty, or start or end with a space")
        for field in re.findall(r"\{\w*\}", self.template):
            if field not in ("{kind}", "{KIND}"):
                raise self.error(f"template can hold {{kind}} or {{KIND}}, but not {field:.40}")

    def apply(self, chunk: Chunk) -> None:
        if not holds_any(chosen := of_kinds(chunk, self.kinds)):
            return
        masks = [
            self.template.replace("{kind}", kind).replace("{KIND}", kind.upper())
            for kind in KIND_NAMES
        ]
        table = chunk.table
        forms = np.where(chosen, chunk.store.add_strings(masks).take(table.kinds), table.forms)
        chunk.edit(table._replace(flags=table.flags | chosen * np.uint8(MASKED)))
        replace_forms(chunk, self.name, forms)
