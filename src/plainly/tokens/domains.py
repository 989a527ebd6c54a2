"""The top-level domains, and the words that only look like a site when a space is missing."""

from functools import cache
from typing import NamedTuple

from plainly.engine.arrays import I64
from plainly.engine.model_file import SHIPPED, open_model
from plainly.engine.word_table import WordTable, is_sound

KIND, VERSION = "domains", 1
#: A word's entry has a bit for each language in which it is common. From `OPENS_SHIFT` up, a domain
#: has one for each language in which it is so very common that it may well open a sentence.
OPENS_SHIFT = 31
LANGUAGE_BITS = (1 << OPENS_SHIFT) - 1
ENGLISH = 1  # the language of most names in code
TOP_LEVEL = 1 << 62


class Domains(NamedTuple):
    words: WordTable
    entries: I64


@cache
def shipped_domains() -> Domains:
    file = open_model(SHIPPED / "domains.plainly", KIND, VERSION)
    domains = file.tables(Domains)
    is_whole = is_sound(domains.words) and len(domains.entries) == domains.words.used[0]
    file.require(is_whole, "its words are unsound")
    return domains
