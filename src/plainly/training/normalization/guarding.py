"""Flags the slurs, obscenities and negations of a vocabulary."""

from collections.abc import Iterable

from plainly.normalization.alphabet import Alphabet, unspell
from plainly.normalization.guarded_words import guarded, matcher
from plainly.normalization.lexicon import FLAGS, NEGATION, OBSCENE, SLUR
from plainly.training.normalization.alphabets import spell_all
from plainly.training.normalization.vocabulary import Vocabulary


def flag_guarded_words(
    vocabulary: Vocabulary, alphabet: Alphabet, language: str, rare_forms: Iterable[str] = ()
) -> None:
    """Guarded `rare_forms` get ids, since only a word with an id has flags.

    English slurs are guarded in every language.
    """
    for kind, flag, languages in (
        ("slurs", SLUR, f"{language}-en"),
        ("obscenities", OBSCENE, language),
        ("negations", NEGATION, language),
    ):
        matches = matcher((kind,), languages)
        stems = (entry.strip("*") for entry in sorted(guarded((kind,), languages)))
        vocabulary.add(filter(None, spell_all(alphabet, [*stems, *filter(matches, rare_forms)])))
        for word, index in vocabulary.ids.items():
            if any(map(matches, unspell(alphabet, word).split(" "))):
                vocabulary.traits[index, FLAGS] |= flag
