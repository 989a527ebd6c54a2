"""Finds the entries of a user's glossary, which no normalizer may then change."""

from functools import cache

from plainly.engine.arrays import U8
from plainly.forms.dictionary import dictionary_of
from plainly.language.codes import admitted
from plainly.language.identifier import Identifier
from plainly.normalization.own_words import EVERY_LANGUAGE, OwnWords
from plainly.stages.chunk import Chunk
from plainly.tokens.kinds import CODE, MARKUP

_NOT_PROSE = frozenset((CODE, MARKUP))


def labels_by_language(own_words: OwnWords, identifier: Identifier) -> dict[str, set[int]]:
    """The labels that each language of the glossary stands for. Refuses an unknown one."""
    codes = (code for code in own_words.replacements if code != EVERY_LANGUAGE)
    return {code: set(admitted(code, identifier.labels, identifier.scripts)) for code in codes}


def own_replacements(chunk: Chunk, own_words: OwnWords, editable: U8) -> dict[int, str]:
    """By token, as `with_replacements` takes them. Their tokens and kept ones leave `editable`."""
    identifier, (buffer, tokens) = chunk.config.identifier, chunk.layout
    limited = labels_by_language(own_words, identifier)
    general = [EVERY_LANGUAGE] * (EVERY_LANGUAGE in own_words.replacements)

    @cache
    def languages_of(label: int) -> list[str]:
        return [code for code, labels in limited.items() if label in labels] + general

    def is_word(written: str, label: int) -> bool:
        dictionary = dictionary_of(identifier.labels[label])
        forms = written, written.lower(), written.capitalize()
        return dictionary is not None and any(form in dictionary.entries for form in forms)

    replacements: dict[int, str] = {}
    matches = own_words.matches(
        chunk.store, buffer.data, tokens, chunk.labels, languages_of, is_word
    )
    for first, stop, standard in matches:
        editable[first:stop] = 0
        if standard and _NOT_PROSE.isdisjoint(tokens.kinds[first:stop].tolist()):
            replacements |= {first: standard} | dict.fromkeys(range(first + 1, stop), "")
    return replacements
