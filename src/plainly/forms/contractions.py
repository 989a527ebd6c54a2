"""English contractions as full words. What `'s`, `'d` and `ain't` mean depends on the context."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import dropwhile
from typing import NamedTuple

from plainly.engine.model_file import SHIPPED, open_model
from plainly.forms.traits import data_file

KIND, VERSION = "english forms", 1
POSSESSIVE = ("'s", "'")
_NOUN_S, _SUBJECT_S, _OTHER = 1, 2, 4
_AFTER_HAS = ("been", "got", "gotta", "had")
_NEVER_PAST = ("en", "wn", "ne", "ome")  # endings of participles that differ from the past tense
_CLITICS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_LAST_CLITIC = re.compile(r"(.*[^\W_]\.?)(n['’]t|['’](?:ll|re|ve|m|d|s)|(?<=s)['’])", re.I)


class Classes(NamedTuple):
    """Classes of words: from `english.toml`, and the last three learned from posts."""

    subjects: frozenset[str]
    personal: frozenset[str]
    singular: frozenset[str]
    asking: frozenset[str]
    auxiliaries: frozenset[str]
    adverbs: frozenset[str]
    objects: frozenset[str]
    prepositions: frozenset[str]
    giving: frozenset[str]
    never_owned: frozenset[str]
    after_does: frozenset[str]
    intransitive: frozenset[str]
    states: frozenset[str]
    linking: frozenset[str]
    participles: frozenset[str]  # follow 've more than 'll
    perfects: frozenset[str]  # follow 've more than 're
    predicates: frozenset[str]  # follow 're or 've, and hardly ever "my"


@cache
def classes() -> Classes:
    lists = data_file("english")["classes"] | english_facts()
    return Classes(*(frozenset(lists[name].split()) for name in Classes._fields))


@cache
def english_facts() -> dict[str, str]:
    return open_model(SHIPPED / "english-forms.plainly", KIND, VERSION).facts


def depends_on_context(folded: str) -> bool:
    return len(folded) > 2 and folded.endswith(("'s", "'d", "ain't", "aren't"))


def sort_of(folded: str) -> int:
    """What sort of open form this is, as one bit; 0 if it is none."""
    if not depends_on_context(folded):
        return 0
    if not folded.endswith("'s"):
        return _OTHER
    return _SUBJECT_S if folded.partition("'")[0] in classes().subjects else _NOUN_S


def sorts_opened_by(following: str) -> int:
    """The sorts for which, before this word, `words_in` can differ from `words_of`."""
    known = classes()
    if following in known.adverbs:
        return _OTHER | _SUBJECT_S | _NOUN_S
    after_noun = following in known.never_owned or following in known.predicates
    is_perfect = following in _AFTER_HAS or _is_participle(known, following)
    return _OTHER | _NOUN_S * after_noun | _SUBJECT_S * (is_perfect or following in known.personal)


@lru_cache(maxsize=1 << 14)
def words_of(form: str) -> tuple[str, ...]:
    """The words of a form without context, when a noun's `'s` is a possessive."""
    known, folded = classes(), form.lower().replace("’", "'")
    if irregular := data_file("english")["irregular"].get(folded):
        return tuple(cased_like(form, irregular).split())
    if not (match := _LAST_CLITIC.fullmatch(form)):
        return (form,)
    host, clitic = match[1], match[2].lower().replace("’", "'")
    if clitic in POSSESSIVE and (clitic == "'" or host.lower() not in known.subjects):
        return host, clitic
    word = _CLITICS.get(clitic) or ("is" if clitic == "'s" else "would")
    allowed = {"not": known.auxiliaries, "am": ("i",)}.get(word)
    if allowed and host.lower() not in allowed:
        return (form,)
    return *words_of(host), word.upper() if form.isupper() else word


@lru_cache(maxsize=1 << 14)
def _reading(form: str) -> tuple[tuple[str, ...], str]:
    """The words of a form alone, and the folded form if context can change them."""
    words, folded = words_of(form), form.lower().replace("’", "'")
    is_open = len(words) > 1 and depends_on_context(folded) and folded != "let's"
    return words, folded if is_open else ""


def words_in(form: str, before: Sequence[str], after: Sequence[str]) -> tuple[str, ...]:
    """The words of a form, given the folded tokens around it."""
    words, folded = _reading(form)
    if not folded:
        return words
    known = classes()
    if folded.endswith("n't"):
        return cased_like(form, _negated(known, folded, before[-1], after)), *words[1:]
    host = words[0].lower()
    if folded.endswith("'d"):
        verb = _after_d(known, host, after)
    elif host in known.subjects or _is_verb(known, words[0], before, after):
        verb = _after_s(known, host, after)
    else:
        return words
    return (*words[:-1], verb.upper() if form.isupper() else verb) if verb else (form,)


def cased_like(form: str, words: str) -> str:
    if form.isupper() and len(form) > 1:
        return words.upper()
    return words[0].upper() + words[1:] if form[0].isupper() else words


def _head(known: Classes, after: Sequence[str]) -> list[str]:
    """The first word that is no adverb, and the one after it."""
    return [*dropwhile(known.adverbs.__contains__, after), "", ""][:2]


def _is_participle(known: Classes, word: str) -> bool:
    return word in known.participles or (word.endswith("ed") and not word.endswith("eed"))


def _after_s(known: Classes, host: str, after: Sequence[str]) -> str:
    if host in known.asking and after[0] in known.personal:
        verb = _head(known, after[1:])[0]
        if verb in known.after_does:
            return "does"
        return "has" if verb in known.perfects else "is"
    head, following = _head(known, after)
    if head in _AFTER_HAS:
        return "has"
    if not _is_participle(known, head) or following == "by":
        return "is"
    if host not in ("he", "she", "who") and following in known.prepositions and following != "to":
        return "is"  # things are mostly made of, used for, found in
    if head in ("called", "named", "considered") and host not in ("he", "she"):
        return "is"
    if following in known.objects:
        return "has"
    ends_clause = not following[:1].isalnum() or following in known.linking
    ends_clause |= following in known.adverbs
    is_thing = host not in ("he", "she", "who")
    if ends_clause and (head in known.states or (is_thing and head not in known.intransitive)):
        return "is"
    return "has" if head in known.perfects else "is"


def _after_d(known: Classes, host: str, after: Sequence[str]) -> str:
    """Empty where `'d` is the ending of a past tense, as in `OK'd`."""
    if host in known.asking and after[0] in known.personal:
        verb = _head(known, after[1:])[0]
        return "would" if verb in ("like", "rather", "be", "prefer") else "did"
    head = _head(known, after)[0]
    if (
        host not in known.subjects
        and host not in known.personal
        and (head in known.objects or head in known.prepositions or not head.isalpha())
    ):
        return ""
    return "had" if head in ("better", "best") or _is_participle(known, head) else "would"


def _is_verb(known: Classes, noun: str, before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether a noun's `'s` surely is no possessive, plural or part of a name."""
    governor = before[0] if before[-1] in known.objects else before[-1]
    if noun[-1].isdigit() or before[-1] in known.prepositions or governor in known.giving:
        return False
    head, following = _head(known, after)
    if after[0] == "not" or head in known.never_owned:
        return following != "-" and after[1] != "-"
    if noun[0].isupper() and _is_participle(known, head) and not head.endswith(_NEVER_PAST):
        return False  # the past tense after a name such as Macy's looks the same
    ends_phrase = following in known.prepositions or following in known.objects
    ends_phrase |= following in ("", ".", "!", "?")
    return head in known.predicates and head not in known.prepositions and ends_phrase


def _negated(known: Classes, folded: str, before: str, after: Sequence[str]) -> str:
    if folded == "aren't":
        return "am" if after[0] == "i" else "are"
    subject = after[0] if after[0] in known.personal and before not in known.personal else before
    is_plural = subject in ("you", "u", "we", "they", "y'all") or (
        subject.endswith("s") and subject not in known.singular
    )
    head = _head(known, after)[0]
    if head in ("got", "been", "gotta") or head in known.perfects:
        return "have" if is_plural or subject == "i" else "has"
    return "am" if subject == "i" else "are" if is_plural else "is"


@cache
def bare_contractions() -> dict[str, str]:
    """From `dont` to `don't`."""
    return {word.replace("'", ""): word for word in data_file("english")["bare"]["words"].split()}
