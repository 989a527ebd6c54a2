"""Builds the table of top-level domains from the Public Suffix List and wordfreq."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import publicsuffixlist
from wordfreq import top_n_list, zipf_frequency

from plainly.engine.model_file import save_model
from plainly.engine.word_table import table_of
from plainly.tokens.domains import KIND, OPENS_SHIFT, TOP_LEVEL, VERSION, Domains

#: Those of wordfreq's languages that are written in Latin letters, as nearly all domains are.
#: English has the first bit.
_LANGUAGES = "en ca cs da de es fi fil fr hu id it ms nb nl pl pt ro sh sk sl sv tr vi"
_COMMON_WORDS = 3000
#: Zipf frequency, so one word in 2,500: `so`, `now` and `love`, but not `shop` or `online`.
_VERY_COMMON = 5.6
#: A country's own domain means a site there, though it is a word too, as `es` is in Spanish.
_OWN_DOMAINS = {"nb": "no", "sv": "se", "sl": "si", "ms": "my"}


def top_level_domains() -> list[str]:
    rules = Path(publicsuffixlist.PSLFILE).read_text("utf-8").splitlines()
    return sorted({rule.rpartition(".")[2] for rule in rules if rule and rule[:2] != "//"})


def build(_data: Path, models: Path) -> None:
    domains = top_level_domains()
    entries = defaultdict(int, dict.fromkeys(domains, TOP_LEVEL))
    for bit, language in enumerate(_LANGUAGES.split()):
        for word in filter(str.isalpha, top_n_list(language, _COMMON_WORDS)):
            entries[word] |= 1 << bit
        for domain in domains:
            is_own = domain == _OWN_DOMAINS.get(language, language)
            if not is_own and zipf_frequency(domain, language) >= _VERY_COMMON:
                entries[domain] |= 1 << OPENS_SHIFT + bit
    tables = Domains(table_of(list(entries)), np.array(list(entries.values()), np.int64))
    save_model(models / "domains.plainly", KIND, VERSION, tables)
