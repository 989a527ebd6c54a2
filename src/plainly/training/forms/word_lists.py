"""Builds the models that are lists of words: suffixes, and the verbs that take pronouns."""

import re
from collections import Counter
from pathlib import Path

import regex
import wordfreq

from plainly.engine.model_file import save_model
from plainly.forms import clitics, stems
from plainly.forms.dictionary import dictionary_of
from plainly.forms.traits import data_file
from plainly.training.corpora import read_rows, read_texts
from plainly.training.forms.english import NoTables
from plainly.training.treebanks import read_treebank
from plainly.traits import has_trait, language_info

_LEAST_WORDS, _MOST_WORDS = 2_000, 20_000
_LEAST_VERB_FORMS = 12
_PLURAL = re.compile("(.{3,}[ae])no?")
_INFINITIVE = re.compile(r".*(?:[aeií]r|[aeir]re)(?:s[ei])?")
_NOT_FINITE = re.compile(r".*(?:r|ndo)")


def build_suffixes(data: Path, models: Path) -> None:
    facts = {}
    for path in sorted((data / "langid/train").glob("*.tsv.xz")):
        language = path.name.removesuffix(".tsv.xz")
        if language_info(language).stemmer or has_trait(language, "no_suffixes"):
            continue
        words = _frequent_words(data, language)
        if len(words) >= _LEAST_WORDS:
            facts[language] = " ".join(sorted(stems.learn_suffixes(words).suffixes))
    save_model(models / "suffixes.plainly", stems.KIND, stems.VERSION, NoTables(), facts)


def _frequent_words(data: Path, language: str) -> list[str]:
    if language in wordfreq.available_languages():
        return list(wordfreq.top_n_list(language, _MOST_WORDS))
    listed = data / "langid/words" / f"{language}.tsv.xz"
    if listed.exists():
        return [row[0] for row in read_rows(listed)[:_MOST_WORDS]]
    text = "\n".join(read_texts(data / "langid/train" / listed.name)).lower()
    counts = Counter(regex.findall(r"[\p{L}\p{M}]+", text))
    return [word for word, _ in counts.most_common(_MOST_WORDS)]


def build_clitics(data: Path, models: Path) -> None:
    languages = [language for language, rules in data_file("clitics").items() if "hosts" in rules]
    facts = {language: _hosts(data, language) for language in languages}
    save_model(models / "clitics.plainly", clitics.KIND, clitics.VERSION, NoTables(), facts)


def _hosts(data: Path, language: str) -> dict[str, str]:
    rules, lexicon = data_file("clitics")[language], _Lexicon(language)
    is_host = re.compile(rules["hosts"]).fullmatch
    hosts = {form for form in lexicon.verb_of if is_host(form) and form.isalpha()}
    if not rules.get("doubles_after_short_verbs"):
        hosts |= set(rules["short_verbs"])
    votes = Counter(rules.get("split", ()))
    for path in sorted((data / "treebanks").glob(f"{language}.*.train.conllu.xz")):
        for token in (token for sentence in read_treebank(path) for token in sentence.tokens):
            votes[token.form.lower()] += 1 if len(token.words) > 1 else -1
    splitter = clitics.Clitics(language, hosts, ())
    whole = [
        word
        for word in sorted({*lexicon.frequencies, *map(str.lower, lexicon.entries)})
        if votes[word] <= 0 and word not in rules.get("split", ())
        if (parts := splitter.verb_and_pronouns(word, word))
        if lexicon.is_whole(word, parts, seen_whole=votes[word] < 0)
    ]
    return {"hosts": " ".join(sorted(hosts)), "whole": " ".join(whole)}


class _Lexicon:
    def __init__(self, language: str) -> None:
        dictionary = dictionary_of(language)
        assert dictionary is not None
        self.entries = dict(dictionary.entries)
        self.frequencies: dict[str, float] = wordfreq.get_frequency_dict(language)
        self.forms = Counter(self.entries.values())
        self.verbs = {
            lemma
            for lemma, forms in self.forms.items()
            if forms >= _LEAST_VERB_FORMS and _INFINITIVE.fullmatch(lemma)
        }
        used = ((form, lemma) for form, lemma in self.entries.items() if form in self.frequencies)
        self.verb_of = {form: lemma for form, lemma in used if lemma in self.verbs}
        # The dictionary files many an imperative as a noun, but not its plural: cuenta, cuentan.
        plurals = ((_PLURAL.fullmatch(form), verb) for form, verb in self.verb_of.items())
        singulars = {found[1]: verb for found, verb in plurals if found}
        self.verb_of = {s: v for s, v in singulars.items() if s in self.frequencies} | self.verb_of
        # An Italian infinitive loses its ending before a pronoun.
        infinitives = sorted(self.verbs & self.frequencies.keys())
        self.verb_of |= {re.sub("r?re$", "r", verb): verb for verb in infinitives}

    def is_whole(self, word: str, parts: list[str], *, seen_whole: bool) -> bool:
        """Whether a word that can be read as a verb with pronouns is more likely something else."""
        host, lemma = parts[0], self.entries.get(word) or self.entries.get(word.capitalize())
        is_marked = not word.startswith(host)  # by a stress mark, which pronouns bring
        if lemma is None:
            is_commoner = self.frequencies[word] > self.frequencies.get(host, 0)
            return not (is_marked or _NOT_FINITE.fullmatch(host)) and (is_commoner or seen_whole)
        if lemma not in self.verbs:
            return not (is_marked or _NOT_FINITE.fullmatch(host)) or self.forms[lemma] > 1
        is_other_verb = lemma != self.verb_of.get(host, lemma)
        if _NOT_FINITE.fullmatch(host):
            return is_other_verb and len(host) < 5
        is_inflection = parts[1:] in (["te"], ["ti"], ["se"], ["si"], ["os"])
        return not is_marked and (is_other_verb or is_inflection or seen_whole)
