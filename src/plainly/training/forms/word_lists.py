"""Builds the models that are lists of words: suffixes, and the verbs that take pronouns."""

import lzma
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import wordfreq

from plainly.engine.model_file import save_model
from plainly.forms import clitics, stems
from plainly.forms.dictionary import dictionary_of
from plainly.forms.traits import data_file, has_trait
from plainly.training.forms.english import NoTables
from plainly.training.treebanks import read_treebank

_LEAST_WORDS, _MOST_WORDS = 2_000, 20_000
_LEAST_VERB_FORMS = 12
_INFINITIVE = re.compile(r".*(?:[aeií]r|[aeir]re)(?:s[ei])?")
_NOT_FINITE = re.compile(r".*(?:r|ndo)")


def build_suffixes(data: Path, models: Path) -> None:
    facts = {}
    for path in sorted((data / "langid/words").glob("*.tsv.xz")):
        language = path.name.removesuffix(".tsv.xz")
        if language in data_file("languages")["stemmers"] or has_trait(language, "no_suffixes"):
            continue
        with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
            words = [line.partition("\t")[0] for line in islice(file, _MOST_WORDS)]
        if len(words) >= _LEAST_WORDS:
            facts[language] = " ".join(sorted(stems.learn_suffixes(words).suffixes))
    save_model(models / "suffixes.plainly", stems.KIND, stems.VERSION, NoTables(), facts)


def build_clitics(data: Path, models: Path) -> None:
    languages = [language for language, rules in data_file("clitics").items() if "hosts" in rules]
    facts = {language: _hosts(data, language) for language in languages}
    save_model(models / "clitics.plainly", clitics.KIND, clitics.VERSION, NoTables(), facts)


def _hosts(data: Path, language: str) -> dict[str, str]:
    dictionary = dictionary_of(language)
    assert dictionary is not None
    entries, frequencies = dict(dictionary.entries), wordfreq.get_frequency_dict(language)
    forms = Counter(entries.values())
    verbs = {
        verb for verb, n in forms.items() if n >= _LEAST_VERB_FORMS and _INFINITIVE.fullmatch(verb)
    }
    is_host = re.compile(data_file("clitics")[language]["hosts"]).fullmatch
    verb_of = {
        form: verb for form, verb in entries.items() if verb in verbs and form in frequencies
    }
    verb_of |= {re.sub("r?re$", "r", verb): verb for verb in verbs if verb in frequencies}
    hosts = {form for form in verb_of if is_host(form) and form.isalpha()}
    hosts |= set(data_file("clitics")[language].get("short_hosts", ()))

    votes = Counter[str]()
    for path in sorted((data / "treebanks").glob(f"{language}.*.train.conllu.xz")):
        for token in (token for sentence in read_treebank(path) for token in sentence.tokens):
            votes[token.form.lower()] += 1 if len(token.words) > 1 else -1
    splitter, whole = clitics.Clitics(language, hosts, ()), []
    for word in sorted({*frequencies, *(word.lower() for word in entries)}):
        if not (parts := splitter.parts(word, word)) or votes[word] > 0:
            continue
        lemma = entries.get(word) or entries.get(word.capitalize())
        is_other = lemma is not None and lemma not in verbs and lemma != word
        if _NOT_FINITE.fullmatch(parts[0]):
            is_other = lemma is not None and lemma[:3] != word[:3] and lemma not in verbs
            is_whole = is_other or (lemma is not None and lemma not in verbs and forms[lemma] > 1)
            is_whole |= (
                lemma in verbs
                and parts[0] in verb_of
                and lemma != verb_of[parts[0]]
                and len(parts[0]) < 5
            )
        elif not word.startswith(parts[0]):  # a stress mark shows that pronouns were added
            is_whole = is_other or (lemma is not None and lemma not in verbs and forms[lemma] > 1)
        else:
            is_regular = parts[-1] in ("te", "ti", "se", "si", "os") and len(parts) == 2
            is_whole = lemma is not None and (
                lemma != verb_of.get(parts[0], lemma) or lemma not in verbs or is_regular
            )
            is_whole |= lemma is None and frequencies[word] > frequencies.get(parts[0], 0)
            is_whole |= votes[word] < 0
        if is_whole and word not in data_file("clitics")[language].get("split", ()):
            whole.append(word)
    return {"hosts": " ".join(sorted(hosts)), "whole": " ".join(whole)}
