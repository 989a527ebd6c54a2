"""Learns from posts which words follow which contractions, and the usual case of words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import wordfreq

from plainly.engine.model_file import save_model
from plainly.forms.contractions import KIND, VERSION
from plainly.forms.traits import data_file
from plainly.text_file import read_lines
from plainly.training.corpora import read_texts
from plainly.training.treebanks import read_treebank

_LEAST_COUNT = 4
_TOKEN = re.compile(r"[@#]\w+|\w+://\S+|[A-Za-z]+(?:'[a-z]+)?|\S")


class NoTables(NamedTuple):
    """For a model that is all facts. A file needs one array."""

    unused: int = 0


def english_posts(data: Path) -> Iterator[str]:
    for path in sorted((data / "raw").glob("en.*.txt.xz")):
        yield from (line.replace("’", "'") for line in read_lines(path))


def build(data: Path, models: Path) -> None:
    posts = list(dict.fromkeys(english_posts(data)))
    paths = sorted((data / "treebanks").glob("en.*.train.conllu.xz"))
    prose = [sentence.text for path in paths for sentence in read_treebank(path)]
    prose += read_texts(data / "langid/train/en.tsv.xz")
    facts = _followers(posts + prose) | _casing(posts, prose)
    save_model(models / "english-forms.plainly", KIND, VERSION, NoTables(), facts)


def _followers(texts: list[str]) -> dict[str, str]:
    """`'ve`, `'re` and `'ll` are never in doubt, so their followers tell what `'s` or `'d` is."""
    adverbs = "|".join(data_file("english")["classes"]["adverbs"].split())
    pattern = re.compile(
        rf"('ve|'re|'m|'ll| my| your| our| their| his) (?:(?:{adverbs}) )*([a-z]+)"
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for clitic, word in pattern.findall("\n".join(texts).lower()):
        counts[word][{"'m": "'re"}.get(clitic, clitic) if clitic[0] == "'" else "my"] += 1
    counts = {word: counts[word] for word in sorted(counts) if counts[word].total() >= _LEAST_COUNT}
    classes = data_file("english")["classes"]
    closed = {*classes["objects"].split(), *classes["prepositions"].split()}
    participles = [
        word
        for word, n in counts.items()
        if n["'ve"] >= 2 and n["'ve"] > n["'ll"] and n["'ve"] > n["my"] / 4 and word not in closed
        if n["'ve"] > n["'re"] / 30 and not word.endswith(("ing", "ly"))
    ]
    return {
        "participles": " ".join(participles),
        "perfects": " ".join(w for w in participles if counts[w]["'ve"] > counts[w]["'re"]),
        "predicates": " ".join(
            word for word, n in counts.items() if n["'re"] + n["'ve"] >= 12 * (n["my"] + 1)
        ),
    }


def _casing(posts: list[str], prose: list[str]) -> dict[str, str]:
    words, pairs = Counter[str](), Counter[tuple[str, str]]()
    for texts, weight in ((posts, 1), (prose, 3)):
        for text in texts:
            tokens = _TOKEN.findall(text) if text[:1].isupper() else []
            capitals = sum(token[0].isupper() for token in tokens)
            if not 1 < capitals < len(tokens) / 2.5 and weight == 1:  # careless, or a headline
                continue
            inside = [
                word if word[0].isalpha() and (before[0].isalnum() or before == ",") else ""
                for before, word in pairwise(tokens)
            ]
            words.update(inside * weight)
            pairs.update(list(pairwise(inside)) * weight)
    common = set(wordfreq.top_n_list("en", 80_000))
    casings: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        if word.lower() in common and "'" not in word:
            casings[word.lower()][word] = count
    usual = {
        word: counts.most_common(1)[0][0]
        for word, counts in sorted(casings.items())
        if counts.total() >= _LEAST_COUNT
    }
    together: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for (left, right), count in pairs.items():
        if count > 1 and left.lower() in usual and right.lower() in usual:
            together[left.lower(), right.lower()][left, right] = count
    unusual = [
        " ".join(pair)
        for (left, right), counts in sorted(together.items())
        for pair, count in counts.most_common(1)
        if pair != (usual[left], usual[right]) and count >= max(5, 0.7 * counts.total())
    ]
    return {"cased_words": " ".join(usual.values()), "cased_pairs": "\n".join(unusual)}
