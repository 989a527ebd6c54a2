"""English as it is texted. Corpora hold the short forms of common words, but not of the rest."""

import re

import numpy as np

from plainly.language.spelling import FoldingTable
from plainly.training.language.lexicon import Counted, UnigramModel, in_script, mixed
from plainly.training.language.vocabulary import distinct, read_words

_SHARE = 0.04
_WORDS = 6000
_RULES = [
    (re.compile(standard), texted)
    for standard, texted in (
        (r"(?<=...)ing$", "in"),
        (r"(?<=..)ing$", "n"),
        (r"^th(?=[aeio])", "d"),
        (r"^wh", "w"),
        (r"(?<=..)er$", "a"),
        (r"(?<=..)s$", "z"),
        (r"ight", "ite"),
        (r"ck", "k"),
        (r"'", ""),
        (r"(?<=\w)([b-df-hj-np-tv-z])\1", r"\1"),
        (r"(?<=\w)[aeiou]+(?=\w*$)", ""),
        (r"^(\w[^aeiou]*)[aeiou]+(?=\w\w)", r"\1"),
        (r"^(\w+?[aeiou][^aeiou]{1,2})[aeiou]\w{2,}$", r"\1"),  # cut after a syllable
    )
]


def texted_forms(word: str) -> list[str]:
    """What one or two rules make of `word`."""
    once = {rule.sub(texted, word) for rule, texted in _RULES}
    twice = {rule.sub(texted, form) for form in once for rule, texted in _RULES}
    return sorted(form for form in twice - {word} if len(form) > 2)


def with_texting(lexicon: UnigramModel, alphabet: FoldingTable) -> UnigramModel:
    common = lexicon.top(_WORDS)
    forms = list(map(texted_forms, common.words.to_list()))
    sizes = np.array(list(map(len, forms)))
    shares = np.repeat(common.probabilities / np.maximum(sizes, 1), sizes)
    words, owners = read_words(alphabet, [form for own in forms for form in own])
    texted = in_script(UnigramModel(*distinct(words, shares[owners])), lexicon.script)
    return mixed([Counted(lexicon, 1 - _SHARE), Counted(texted, _SHARE)])
