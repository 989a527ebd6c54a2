"""More examples for the lemma models, of kinds that small treebanks of news hardly have."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from zlib import crc32

from plainly.forms.dictionary import LemmaDictionary
from plainly.forms.regular_forms import regular_lemmas
from plainly.forms.traits import data_file
from plainly.training.forms.lemma_lexicon import (
    LemmaExample,
    TreebankEvidence,
    paradigms,
    support_ratio,
)

_ONE_IN = 6  # adjectives
_LEAST_VERB_FORMS = 20
#: How much more frequent than a word the rest of a verb is, if the word surely is its form or not.
_SURELY_VERB, _SURELY_NOT = 1.5, 0.3
_LEAST_PRECISION = 0.85
_EVERYDAY = 1e-5
_MOST_USES = 30  # of one word


def with_regular_forms(
    dictionary: LemmaDictionary, text: list[LemmaExample]
) -> Iterator[list[LemmaExample]]:
    """Some adjectives with their neighbours, each put in a form of `regular_forms.toml`."""
    endings = data_file("regular_forms").get(dictionary.code, {}).get("endings", ())
    for at, example in enumerate(text if endings else ()):
        chance, choice = divmod(crc32(f"{example.form} {at}".encode()), len(endings))
        if example.upos == "ADJ" and chance % _ONE_IN == 0:
            form = example.form[:-1] + endings[choice]
            if regular_lemmas(dictionary, [form]).get(0) == example.lemma:
                new = example._replace(form=form, folded=form.lower())
                yield [*text[max(at - 1, 0) : at], new, *text[at + 1 : at + 2]]


def silver_texts(
    texts: Iterable[list[str]], evidence: TreebankEvidence, dictionary: LemmaDictionary
) -> list[list[LemmaExample]]:
    """Raw texts, with lemmas for the words that frequencies show to be verbs, or only to look so.

    Other words have an empty lemma. An ending is left out if the treebank shows that the guess
    often fails for it, as for participles, which are adjectives too.
    """
    verbs = {lemma for lemma, own in paradigms(dictionary).items() if len(own) >= _LEAST_VERB_FORMS}

    @cache
    def guess(word: str) -> str:
        listed = dictionary.entries.get(word, "")
        if listed in verbs:
            is_sure = support_ratio(word, listed, evidence, dictionary) >= _SURELY_VERB
            return listed if is_sure and listed != word else ""
        changes = (one for end in evidence.endings_of(word)[:3] for one in evidence.changes[end])
        rivals = verbs & {word[: len(word) - len(cut)] + added for (cut, added), _ in changes}
        ratios = [support_ratio(word, verb, evidence, dictionary) for verb in rivals]
        return listed if ratios and max(ratios) <= _SURELY_NOT else ""

    outcomes: dict[tuple[bool, str], Counter[bool]] = defaultdict(Counter)
    for word, lemmas in evidence.lemmas.items():
        if (lemma := guess(word)) and (usual := lemmas.most_common(1)[0][0]).islower():
            outcomes[lemma in verbs, word[-2:]][usual == lemma] += 1
    uses = Counter[str]()

    def example(form: str, before: str) -> LemmaExample:
        word = form.lower().replace("’", "'")
        lemma = guess(word) if form.isalpha() else ""
        counts, seen = outcomes[lemma in verbs, word[-2:]], evidence.lemmas.get(word, [lemma])
        is_sure = counts[True] >= _LEAST_PRECISION * counts.total() and list(seen) == [lemma]
        if not form.islower() and (
            before[:1].isalpha() or before == ","
        ):  # a name, unless it is an everyday word
            is_rare = evidence.frequencies.get(word, 0) < _EVERYDAY
            is_sure = lemma in verbs and form.istitle() and is_rare and word not in evidence.lemmas
            lemma = form
        uses[form] += 1
        return LemmaExample(form, word, lemma if is_sure and uses[form] <= _MOST_USES else "", "X")

    labelled = (list(map(example, text, ["", *text])) for text in texts)
    return [text for text in labelled if any(word.lemma for word in text)]
