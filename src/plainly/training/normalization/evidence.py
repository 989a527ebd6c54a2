"""Adds what training pairs teach to a background: listed replacements, edit costs and rules."""

from collections.abc import Sequence

import numpy as np

from plainly.normalization import lexicon as traits
from plainly.normalization.model import Knowledge
from plainly.training.normalization.corpus import as_logarithm
from plainly.training.normalization.edits import Pair, align, learn_costs
from plainly.training.normalization.guarding import flag_guarded_words
from plainly.training.normalization.letters import edit_chances, learn_rules
from plainly.training.normalization.seen import Seen
from plainly.training.normalization.vocabulary import Vocabulary

_MISSPELLING_WEIGHT = 0.4
_LEAST_SHARE = 2  # percent


def _is_telling(word: str, seen: Seen) -> bool:
    """A rare word that was met once and left alone is not worth its room."""
    return seen[word][word] < seen[word].total() or seen[word][word] > 1


def with_room_for(knowledge: Knowledge, seen: Seen, language: str) -> Knowledge:
    """Give ids to the words of the pairs, and forget what earlier pairs taught about them."""
    vocabulary = Vocabulary.of(knowledge.lexicon)
    vocabulary.traits[:, traits.FLAGS] &= traits.SETTLED - 1
    changed = [word for word in seen if _is_telling(word, seen)]
    vocabulary.add([*changed, *(form for word in changed for form in seen[word])])
    flag_guarded_words(vocabulary, knowledge.alphabet, language)
    for word in (vocabulary.ids[word] for word in seen if word in vocabulary.ids):
        vocabulary.traits[word, [traits.SEEN, traits.SEEN_KEPT, traits.SEEN_AS_STANDARD]] = 0
        for evidence in vocabulary.listed.get(word, {}).values():
            evidence[traits.PAIR_SEEN] = evidence[traits.PAIR_SHARE] = 0
    return knowledge._replace(lexicon=vocabulary.lexicon())


def with_listings(knowledge: Knowledge, seen: Seen) -> Knowledge:
    """`knowledge`, which has room for these words, with their counts and replacements."""
    vocabulary = Vocabulary.of(knowledge.lexicon)
    ids, table = vocabulary.ids, vocabulary.traits
    as_written, as_standard = np.zeros((2, len(ids)))
    for word, forms in seen.items():
        if word not in ids or not (_is_telling(word, seen) or table[ids[word], traits.FREQUENCY]):
            continue
        total = as_written[ids[word]] = forms.total()
        table[ids[word], traits.SEEN_KEPT] = 100 * forms[word] // total
        for form, count in forms.items():
            as_standard[ids[form]] += count
            if form != word and 100 * count >= _LEAST_SHARE * total:
                vocabulary.note(word, form, traits.PAIR_SEEN, min(count, 255))
                vocabulary.note(word, form, traits.PAIR_SHARE, 100 * count // total)
    table[:, traits.SEEN] |= as_logarithm(as_written)
    earlier = table[:, traits.SEEN_AS_STANDARD]
    table[:, traits.SEEN_AS_STANDARD] = np.maximum(earlier, as_logarithm(as_standard))
    return knowledge._replace(lexicon=vocabulary.lexicon())


def listed_pairs(knowledge: Knowledge) -> list[Pair]:
    """The replacements that the word lists vouch for, with their weights."""
    vocabulary = Vocabulary.of(knowledge.lexicon)
    words = list(vocabulary.ids)
    pairs = [
        (
            words[word],
            words[form],
            max(
                evidence[traits.LABEL_SHARE],
                evidence[traits.PAIR_SHARE],
                evidence[traits.KINDRED_SHARE] / 2,
            )
            / 100
            or _MISSPELLING_WEIGHT * evidence[traits.MISSPELLING],
        )
        for word, listed in vocabulary.listed.items()
        for form, evidence in listed.items()
    ]
    return [pair for pair in pairs if pair[2] > 0.3]


def with_edits(knowledge: Knowledge, seen: Seen, listed: Sequence[Pair]) -> Knowledge:
    """`knowledge` with edit costs and rewrite rules learned from the seen and the listed pairs."""
    pairs = [(word, form, 1.0) for word, forms in seen.items() for form in forms if form != word]
    aligned = list(align(knowledge.alphabet, [*pairs, *listed]))
    kept = [word for word, forms in seen.items() if forms[word]]
    whole = [item for item in aligned if item[1] == 1]
    rewriter = learn_rules(knowledge.rewriter.letter_costs, whole, kept)
    changes = [(word, form) for word, form, _ in pairs]
    return knowledge._replace(
        costs=learn_costs(knowledge.alphabet, aligned),
        rewriter=rewriter._replace(edit_chances=edit_chances(changes, list(seen))),
    )
