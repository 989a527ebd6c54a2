"""Counts what written forms stand for, in corpora, labels and lists. All forms are encoded."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from plainly.engine.spans import gather
from plainly.normalization import lexicon
from plainly.normalization.alphabet import Alphabet, decode_all, encode_all
from plainly.tokens.kinds import KIND_TRAITS, LEXICAL
from plainly.training.normalization.alphabets import letter_pairs, recipe_of
from plainly.training.normalization.confusions import confusable_pairs
from plainly.training.normalization.examples import FOLDS, Example, Repair, align
from plainly.training.normalization.sources import Annotations
from plainly.training.normalization.vocabulary import TrainingVocabulary

#: How often a written form had a standard form, which may be itself.
PairCounts = Counter[tuple[str, str]]
_ENDINGS = ("s", "es", "d", "ed", "ing")  # of English


@dataclass
class Readings:
    #: By fold, so that a post can be described by the counts of the other posts.
    pairs: list[PairCounts] = field(default_factory=list)
    labels: list[PairCounts] = field(default_factory=list)
    listed: dict[tuple[str, str], int] = field(default_factory=dict)  # in percent
    deliberate: dict[str, bool] = field(default_factory=dict)
    suggested: dict[tuple[str, str], int] = field(default_factory=dict)  # in percent, roughly
    slang: set[tuple[str, str]] = field(default_factory=set)
    misspellings: set[tuple[str, str]] = field(default_factory=set)
    confusable: dict[tuple[str, str], int] = field(default_factory=dict)  # by `confusable_pairs`

    def shares(self) -> dict[str, dict[str, float]]:
        """The shares of each form's readings, by all counts together. A list counts as two uses."""
        counts = defaultdict[str, Counter[str]](Counter)
        for pair, count in total([*self.pairs, *self.labels]).items():
            counts[pair[0]][pair[1]] += 50 * count
        for pair, percent in self.listed.items():
            counts[pair[0]][pair[1]] += percent
        return {
            written: {form: count / own.total() for form, count in own.items()}
            for written, own in counts.items()
            if own.total()
        }


def total(folds: Iterable[PairCounts]) -> PairCounts:
    counts = PairCounts()
    for fold in folds:
        counts.update(fold)
    return counts


def count_pairs(examples: Sequence[Example], language: str, alphabet: Alphabet) -> list[PairCounts]:
    """By fold. Two words that stay apart are counted only if they are joined somewhere."""
    folds, neighbours = ([PairCounts() for _ in range(FOLDS)] for _ in range(2))
    for rows, buffer, tokens, is_known, standards in align(examples, language):
        count = len(is_known)
        ends = tokens.ends[:count].copy()
        for token, (span, _) in standards.items():
            ends[token] = ends[token + span - 1]
        written = encode_all(alphabet, gather(buffer.data, tokens.starts[:count], ends).to_list())
        repaired = encode_all(alphabet, [form for _, form in standards.values()])
        standard_of = dict(zip(standards, repaired, strict=True))
        sizes = np.diff(tokens.firsts[: len(rows) + 1])
        fold_of = np.repeat([examples[row].fold for row in rows], sizes).tolist()
        counted = is_known & (KIND_TRAITS[tokens.kinds[:count]] & LEXICAL > 0)
        for token in np.flatnonzero(counted).tolist():
            pair = written[token], standard_of.get(token, written[token])
            if all(pair):
                folds[fold_of[token]][pair] += 1
            if token and counted[token - 1] and not {token - 1, token} & standard_of.keys():
                phrase = f"{written[token - 1]} {written[token]}"
                neighbours[fold_of[token]][phrase, phrase] += 1
    joined = {written for fold in folds for written, _ in fold}
    for fold, apart in zip(folds, neighbours, strict=True):
        fold.update({pair: count for pair, count in apart.items() if pair[0] in joined})
    return folds


def _encoded(alphabet: Alphabet, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    forms = encode_all(alphabet, [form for pair in pairs for form in pair])
    return list(zip(forms[::2], forms[1::2], strict=True))


def count_readings(language: str, vocabulary: TrainingVocabulary, sources: Annotations) -> Readings:
    """The pairs of a lenient corpus are changed in place: what it overlooks becomes unknown."""
    alphabet = vocabulary.alphabet
    listed = {(w, s): share for w, own in sources.listed.items() for s, share in own.items()}
    forms = encode_all(alphabet, list(sources.deliberate))
    if recipe_of(language).get("romanized"):
        sources.labels = _in_commonest_spelling(sources.labels, vocabulary)
        sources.written = _in_commonest_spelling(sources.written, vocabulary)
    readings = Readings(
        labels=_count_labels(language, vocabulary, sources),
        listed=dict(zip(_encoded(alphabet, list(listed)), listed.values(), strict=True)),
        deliberate=dict(zip(forms, sources.deliberate.values(), strict=True)),
        slang=set(_encoded(alphabet, sources.slang)),
        misspellings=set(_encoded(alphabet, sources.misspellings)),
    )
    words = zip(vocabulary.words, vocabulary.traits[:, lexicon.STANDING].tolist(), strict=True)
    in_dictionary = set(decode_all(alphabet, [word for word, standing in words if standing]))
    spelling = [_doubting(x, lambda word: word not in in_dictionary) for x in sources.spelling]
    spelling = [_without_grammar(example, in_dictionary) for example in spelling]
    errors = {written for written, _ in sources.misspellings} - in_dictionary
    errors -= {written for written, own in sources.listed.items() if own.get(written, 0) > 10}
    sources.pairs = [*(_doubting(x, errors.__contains__) for x in sources.pairs), *spelling]
    marked = total([*readings.labels, *count_pairs(spelling, language, alphabet)])
    readings.confusable = confusable_pairs(language, vocabulary, marked, readings.deliberate)
    if recipe_of(language).get("lenient_pairs"):
        overlooked = set(decode_all(alphabet, list(_overlooked(vocabulary, readings))))
        sources.pairs = [_doubting(example, overlooked.__contains__) for example in sources.pairs]
    if regional := letter_pairs(recipe_of(language).get("regional", "")):
        standing = vocabulary.traits[:, lexicon.STANDING]
        spellings = {
            (w, w.replace(*pair))
            for w in compress(vocabulary.words, standing == lexicon.STANDARD)
            for pair in regional.items()
            if len(w) > 4 or w == pair[0]
        }
        sources.pairs = [_without(example, spellings) for example in sources.pairs]
    staying = {w for w, own in readings.shares().items() if own.get(w, 0) > 0.9}
    staying = set(decode_all(alphabet, list(staying)))
    sources.pairs = [_without_expansions(example, staying) for example in sources.pairs]
    readings.pairs = count_pairs(sources.pairs, language, alphabet)
    readings.suggested = dict.fromkeys(readings.misspellings, 30)
    readings.suggested |= dict.fromkeys(sorted(readings.slang), 60)
    kindred = total(count_pairs(sources.kindred, language, alphabet))
    uses = Counter[str]()
    for (written, _), count in kindred.items():
        uses[written] += count
    for (written, standard), count in kindred.items():
        readings.suggested[written, standard] = 100 * count // (uses[written] + 1)
    return readings


def _count_labels(
    language: str, vocabulary: TrainingVocabulary, sources: Annotations
) -> list[PairCounts]:
    """The labels are of raw posts, whose rare words are kept out of shipped tables."""
    known, folds = (
        set(vocabulary.words),
        count_pairs(sources.written, language, vocabulary.alphabet),
    )
    for fold, counts in zip(
        folds, count_pairs(sources.labels, language, vocabulary.alphabet), strict=True
    ):
        fold.update({p: count for p, count in counts.items() if p[0] in known or " " in p[0]})
    return folds


def _in_commonest_spelling(
    examples: list[Example], vocabulary: TrainingVocabulary
) -> list[Example]:
    """Where labels double a vowel that most writers leave single, the writers decide."""
    in_posts = dict(
        zip(vocabulary.words, vocabulary.traits[:, lexicon.IN_POSTS].tolist(), strict=True)
    )
    usual = {}
    for text, repairs, _ in examples:
        for start, end, standard in repairs:
            written, form = text[start:end].lower(), (standard or "").lower()
            if form.replace("aa", "a") == written and in_posts.get(written, 0) > in_posts.get(
                form, 0
            ):
                usual[form] = written
    return [
        example._replace(
            repairs=[
                x._replace(standard=usual.get((x.standard or "").lower(), x.standard))
                for x in example.repairs
            ]
        )
        for example in examples
    ]


def variants(vocabulary: TrainingVocabulary) -> list[list[int]]:
    """The sets of words that differ only in their diacritics and apostrophes."""
    bases = [base or None for base in vocabulary.alphabet.bases[:128].tolist()]
    groups = defaultdict[str, list[int]](list)
    for at, word in enumerate(vocabulary.words):
        if " " not in word:
            groups[word.translate(bases)].append(at)
    return [group for group in groups.values() if len(group) > 1]


def _overlooked(vocabulary: TrainingVocabulary, readings: Readings) -> set[str]:
    in_prose = vocabulary.traits[:, lexicon.IN_PROSE].astype(int).tolist()
    standing = vocabulary.traits[:, lexicon.STANDING].tolist()
    found = {w for w, shares in readings.shares().items() if shares.get(w, 0) < 0.3}
    for group in variants(vocabulary):
        for at in group:
            rivals = [in_prose[other] for other in group if other != at and standing[other]]
            if rivals and max(rivals) >= in_prose[at] - 2 * lexicon.STEPS:
                found.add(vocabulary.words[at])
    return found


def _doubting(example: Example, is_overlooked: Callable[[str], bool]) -> Example:
    repaired = {repair.start for repair in example.repairs}
    doubts = [
        Repair(*word.span(), None)
        for word in re.finditer(r"[^\W\d]\w*(?:'\w+)?", example.text)
        if is_overlooked(word[0].lower()) and word.start() not in repaired
    ]
    return example._replace(repairs=[*doubts, *example.repairs])


def _without_grammar(example: Example, in_dictionary: set[str]) -> Example:
    """The corpus of misspellings also mends inflections, as in `ask` for `asked`. Those stay."""

    def is_inflection(repair: Repair) -> bool:
        pair = example.text[repair.start : repair.end].lower(), (repair.standard or "").lower()
        shorter, longer = sorted(pair, key=len)
        is_ending = longer.removeprefix(shorter) in _ENDINGS and len(shorter) > 2
        return is_ending and in_dictionary.issuperset(pair)

    return example._replace(repairs=[x for x in example.repairs if not is_inflection(x)])


def _without_expansions(example: Example, staying: set[str]) -> Example:
    """Corpora spell out initialisms that our labels leave, since that is the job of `expand`."""

    def is_expansion(repair: Repair) -> bool:
        written = example.text[repair.start : repair.end].lower()
        initials = "".join(word[0] for word in (repair.standard or "").lower().split())
        return len(written) > 1 and written == initials and written in staying

    return example._replace(repairs=[x for x in example.repairs if not is_expansion(x)])


def _without(example: Example, changes: set[tuple[str, str]]) -> Example:
    text = example.text.lower()
    kept = [
        x
        for x in example.repairs
        if (text[x.start : x.end], (x.standard or "").lower()) not in changes
    ]
    return example._replace(repairs=kept)
