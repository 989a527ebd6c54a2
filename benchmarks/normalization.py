"""ERR beside MFR, damage to edited prose, spelling, and speed beside the quickest glue."""

import html
import re
import time
from collections import defaultdict
from functools import cache
from importlib.resources import files
from statistics import mean

import pyarrow as pa

import plainly
from benchmarks.common import english_tweets, first_pass, print_table, read_lines, seconds
from plainly.normalization.normalizer import shipped_languages
from plainly.training.normalization.own import norms_of
from plainly.training.normalization.pairs import most_frequent_replacements, read_pairs, score
from plainly.training.normalization.sources import read_columns, read_sentences


def error_reduction(data):
    rows = []
    for language in sorted(shipped_languages(), key=lambda name: (name != "en", name)):
        train = read_pairs(data / f"lexnorm/{language}.train.norm.xz")
        dev = read_pairs(data / f"lexnorm/{language}.dev.norm.xz")
        norms = norms_of(plainly, dev, language)
        ours, baseline = score(dev, norms), score(dev, most_frequent_replacements(train, dev))
        unseen = score(dev, norms, leaving_out=(word for post in train for word, _ in post))
        gain = ours.err - baseline.err
        rows.append([language, ours.needed, baseline.err, ours.err, gain, unseen.err])
        rows[-1] += [ours.precision, ours.recall]
    official = [row for row in rows if row[0] != "id"]
    means = [mean(row[column] for row in official) for column in range(2, 8)]
    header = ["", "tokens to change", "MFR", "ERR", "gain", "ERR, unseen words", "P", "R"]
    print_table("Normalization, dev sets", header, [*rows, ["MultiLexNorm's 12", "", *means]])


def damage(data):
    sentences = defaultdict(list)
    for label, text in read_columns(data / "langid/dev/flores.tsv.xz"):
        sentences[label].append(text)
    changed = {
        label: 100 * mean(map(str.__ne__, texts, plainly.normalize(texts)))
        for label, texts in sentences.items()
    }
    rows = [[label, float(share)] for label, share in changed.items() if share or label == "en"]
    rows.append([f"mean of {len(changed)} languages", float(mean(changed.values()))])
    print_table("Edited prose (FLORES), language not given", ["", "% of sentences changed"], rows)


def corrected_tokens(sentences):
    """`correct`, read back token by token; a sentence whose tokens shift counts as unchanged."""
    texts = [" ".join(written for written, _ in sentence) for sentence in sentences]
    for sentence, text in zip(sentences, plainly.correct(texts, lang="en"), strict=True):
        tokens = text.split(" ")
        yield tokens if len(tokens) == len(sentence) else [written for written, _ in sentence]


def spelling(data):
    from symspellpy import Verbosity

    right = defaultdict(set)
    for written, standard in read_columns(data / "spelling/words.dev.tsv.xz"):
        right[written].add(standard)
    peer = (symspell().lookup(word, Verbosity.CLOSEST) for word in right)
    found = {
        "plainly": plainly.suggest(list(right)),
        "SymSpell": [[entry.term for entry in entries] for entries in peer],
    }
    rows = [
        [name]
        + [
            100.0
            * mean(
                any(s.lower() in right[w] for s in best[:top])
                for w, best in zip(right, lists, strict=True)
            )
            for top in (1, 5)
        ]
        for name, lists in found.items()
    ]
    print_table("suggest, spelling/words.dev", ["", "top 1", "top 5"], rows)
    sentences = read_sentences(data / "spelling/context.dev.tsv.xz")
    result = score(sentences, corrected_tokens(sentences))
    row = ["plainly", result.err, result.precision, result.recall]
    print_table("correct, spelling/context.dev", ["", "ERR", "P", "R"], [row])


@cache
def symspell():
    from symspellpy import SymSpell

    speller = SymSpell(max_dictionary_edit_distance=2)
    speller.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1)
    return speller


def quickest_glue():
    """The packages that users join today, with empty caches."""
    import contractions
    import pycld2
    import simplemma
    from symspellpy import Verbosity

    speller = symspell()
    simplemma.lemmatize("loads", lang="en")
    lemma = cache(simplemma.Lemmatizer(cache_max_size=0).lemmatize)
    cut_tokens, cut_sentences = (
        re.compile(r"\w+|[^\w\s]").findall,
        re.compile(r"(?<=[.!?])\s+").split,
    )

    @cache
    def spelled(word):
        return speller.lookup(word, Verbosity.TOP, 2, include_unknown=True)[0].term

    def glue(post):
        text = html.unescape(post)
        try:
            language = pycld2.detect(text)[2][0][1]
        except pycld2.error:
            language = "un"
        text = contractions.fix(text) if "İ" not in text else text
        tokens = [
            spelled(t) if len(t) > 3 and t.isalpha() and t.islower() else t
            for t in cut_tokens(text)
        ]
        return language, cut_sentences(text), [lemma(token, "en") for token in tokens]

    return glue


def speed(data):
    unseen = [text for _, text in read_columns(data / "langid/dev/tweets.tsv.xz")]
    for title, posts in (
        ("100,000 English tweets", english_tweets(data, 100_000)),
        ("10,000 English tweets", english_tweets(data, 10_000)),
        ("8,000 tweets in 29 languages", unseen),
        ("50,000 Spanish tweets", read_lines(data / "raw/es.pan19.txt.xz")[:50_000]),
    ):
        speed_on(title, posts)


def speed_on(title, posts):
    glue, column = quickest_glue(), pa.array(posts)
    peer = seconds(lambda: list(map(glue, posts)))
    times = {
        "the quickest glue": peer,
        "list, first pass": first_pass(lambda: plainly.normalize(posts, threads=1)),
        "list, second pass": seconds(lambda: plainly.normalize(posts, threads=1)),
        "list, two threads (wall time)": first_pass(
            lambda: plainly.normalize(posts, threads=2), time.perf_counter
        ),
        "Arrow column": first_pass(lambda: plainly.normalize(column, threads=1)),
        "one call per text": first_pass(lambda: list(map(plainly.normalize, posts)), repeats=1),
        "analyze(column).to_arrow()": first_pass(
            lambda: plainly.analyze(column, threads=1).to_arrow(), repeats=1
        ),
    }
    rows = [[name, f"{len(posts) / t:,.0f}", peer / t] for name, t in times.items()]
    print_table(f"normalize, {title}, language not given", ["", "posts/s", "× glue"], rows)


def run(data):
    error_reduction(data)
    damage(data)
    spelling(data)
    speed(data)
