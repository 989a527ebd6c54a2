"""Fused forms, and verbs with their pronouns: `del`, `dámelo`, `comprarlo`, `disse-lhe`."""

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import compress, count, repeat

from plainly.engine.model_file import SHIPPED, open_model
from plainly.forms.contractions import cased_like
from plainly.forms.groups import LanguageGroup
from plainly.forms.traits import data_file

KIND, VERSION = "clitics", 1
_UNSTRESSED = str.maketrans("áéíóúÁÉÍÓÚ", "aeiouAEIOU")
_LONGEST_PRONOUNS = 10


class Clitics:
    """`hosts` are the verb forms that take pronouns; `whole` words only look as if they had."""

    def __init__(self, language: str, hosts: Container[str] | None, whole: Container[str]) -> None:
        rules = data_file("clitics")[language]
        self._fused, self._hosts, self._whole = rules["fused"], hosts, whole
        self.short_verbs: dict[str, str] = rules.get("short_verbs", {})
        self._doubling = self.short_verbs if rules.get("doubles_after_short_verbs") else {}
        self._endings = tuple(rules.get("endings", ()))
        self._pronouns, self.takes_pronouns = None, "pronouns" in rules
        if self.takes_pronouns:
            pattern = f"(?=.){rules['pronouns']}(?:{rules.get('after_pronouns', '()')})?$"
            self._pronouns = re.compile(pattern)

    def suspects(self, group: LanguageGroup) -> list[int]:
        """The rows that may have parts."""
        if not self._endings:
            return [*group.rows_in(self._fused), *group.marked]
        is_suspect = map(str.endswith, group.folded, repeat(self._endings))
        return [*group.rows_in(self._fused), *compress(count(), is_suspect)]

    def parts(self, written: str, folded: str) -> list[str]:
        if fused := self._fused.get(folded):
            return cased_like(written, fused).split()
        return self.verb_and_pronouns(written, folded)

    def verb_and_pronouns(self, written: str, folded: str) -> list[str]:
        if folded in self._fused:
            return []
        if self._pronouns is None or folded in self._whole or len(written) != len(folded):
            return []
        found = self._pronouns.search(folded, max(2, len(folded) - _LONGEST_PRONOUNS))
        while found:
            *pronouns, ending = found.groups()
            for host in self._verbs(written, found.start()) if any(pronouns) else ():
                spans = [found.span(group + 1) for group, word in enumerate(pronouns) if word]
                tail = written[len(written) - len(ending or "") :]
                return [host + tail, *(written[start:end] for start, end in spans)]
            found = self._pronouns.search(folded, found.start() + 1)
        return []

    def _verbs(self, word: str, cut: int) -> Iterator[str]:
        """The verb as it is spelled alone."""
        host = word[:cut]
        if host[:-1].lower() in self._doubling and host[-1] == word[cut]:
            yield host[:-1]
        if self._hosts is None:  # a hyphen marks the joint, after which the verb loses its r
            if host.isalpha():
                stressed = host[-1] in "áêô" and len(host) > 2
                yield host[:-1] + "aeo"["áêô".index(host[-1])] + "r" if stressed else host
            return
        plain = host.translate(_UNSTRESSED)
        for verb in (plain, host, plain + "s" if plain.endswith("mo") else ""):
            if verb.lower() in self._hosts:
                yield verb


def bare_pronoun(form: str) -> str:
    """A pronoun without the hyphen that ties it to a French verb: `-vous`, `-t-il`."""
    return form.removeprefix("-t-").removeprefix("-") if form[-1:].isalpha() else form


@cache
def clitics_of(language: str) -> Clitics | None:
    rules = data_file("clitics").get(language)
    if rules is None or "hosts" not in rules:
        return rules and Clitics(language, None, ())
    lists = open_model(SHIPPED / "clitics.plainly", KIND, VERSION).facts[language]
    return Clitics(language, frozenset(lists["hosts"].split()), frozenset(lists["whole"].split()))
