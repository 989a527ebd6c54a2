"""Steps that keep, drop or mask tokens by their kind."""

import re
from dataclasses import dataclass

import numpy as np

from plainly.engine.texts import from_strings
from plainly.forms.words import ITSELF, pick
from plainly.steps.draft import Draft
from plainly.steps.step import Names, Step, of_kinds
from plainly.steps.token_edits import drop_tokens, replace_tokens
from plainly.tokens.kinds import KIND_NAMES


@dataclass(frozen=True)
class Keep(Step):
    """Drop the tokens of all other kinds."""

    name = "keep"
    kinds: Names

    def apply(self, draft: Draft) -> None:
        drop_tokens(draft, self.name, ~of_kinds(draft, self.kinds))


@dataclass(frozen=True)
class Drop(Step):
    """Drop the tokens of these kinds."""

    name = "drop"
    kinds: Names

    def apply(self, draft: Draft) -> None:
        drop_tokens(draft, self.name, of_kinds(draft, self.kinds))


@dataclass(frozen=True)
class Mask(Step):
    """Put `template` for the tokens of these kinds. `{kind}` or `{KIND}` in it is their kind."""

    name = "mask"
    kinds: Names = ("url", "email", "mention", "phone")
    template: str = "<{kind}>"

    def check(self) -> None:
        if not self.template or self.template != self.template.strip():
            raise self.error("template cannot be empty, or start or end with a space")
        for field in re.findall(r"\{\w*\}", self.template):
            if field not in ("{kind}", "{KIND}"):
                raise self.error(f"template can hold {{kind}} or {{KIND}}, but not {field:.40}")

    def apply(self, draft: Draft) -> None:
        tokens, chosen = draft.tokens, of_kinds(draft, self.kinds)
        masks = [
            self.template.replace("{kind}", kind).replace("{KIND}", kind.upper())
            for kind in KIND_NAMES
        ]
        forms = draft.words().forms
        new = pick(
            from_strings(masks), np.where(chosen, tokens.kinds.astype(np.int32), ITSELF), forms
        )
        replace_tokens(draft, self.name, forms, new, masked=chosen)
