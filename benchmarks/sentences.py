"""Sentence F1 on the treebanks, and the splitter's speed, beside sentencex."""

import re
import time
from itertools import accumulate
from statistics import mean

import pyarrow as pa
import sentencex

import plainly
from benchmarks.common import english_tweets, first_pass, print_table, seconds
from plainly.training.corpora import read_blocks
from plainly.training.sentences.recipe import TREEBANKS, read_passages

APART = ["en.ewt", "de.empirist", "th.tud"]  # web text, chat, and prose without marks
PROSE = [name for name in TREEBANKS if name not in APART]


def boundaries(sentences):
    """Where the sentences but the last end, counted in characters other than white space."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return {end for end in ends if 0 < end < ends[-1]}


def f1(passages, found):
    pairs = list(zip(map(boundaries, passages), map(boundaries, found), strict=True))
    return 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def accuracy(data):
    scores = {}
    for name in APART + PROSE:
        passages = read_passages(data / f"treebanks/{name}.dev.conllu.xz")
        texts, lang = ["".join(passage).strip() for passage in passages], name[:2]
        splits = (
            plainly.split_sentences(texts, lang=lang),
            plainly.split_sentences(texts),
            [sentencex.segment(lang, text) for text in texts],
        )
        scores[name] = [f1(passages, found) for found in splits]
    scores["mean of prose"] = [mean(column) for column in zip(*map(scores.get, PROSE), strict=True)]
    header = ["treebank", "plainly, language given", "plainly, detected", "sentencex"]
    print_table("Sentence F1", header, [[name, *row] for name, row in scores.items()])


def tweets(data):
    """Tweebank has placeholders for links. It is measured with them, and with links put back."""
    path = data / "noncommercial/sentences/en.tweebank.dev.txt.xz"
    given = [[row[0] for row in rows] for _, rows in read_blocks(path)]
    linked = [[re.sub(r"URL(\d+)", r"https://t.co/a\1", line) for line in post] for post in given]
    rows = []
    for name, posts in ("with placeholders", given), ("with links", linked):
        texts = list(map(" ".join, posts))
        peer = [sentencex.segment("en", text) for text in texts]
        rows.append([name, f1(posts, plainly.split_sentences(texts)), f1(posts, peer)])
    print_table("Sentence F1, English tweets", ["", "plainly", "sentencex"], rows)


def speed(title, texts):
    column, size = pa.array(texts), sum(len(text.encode()) for text in texts) / 1e6
    split = plainly.split_sentences
    peer = first_pass(lambda: [sentencex.segment("en", text) for text in texts])
    times = {
        "sentencex, language given": peer,
        "Arrow column, first pass": first_pass(lambda: split(column, threads=1)),
        "Arrow column, second pass": seconds(lambda: split(column, threads=1)),
        "Arrow column, two threads (wall time)": first_pass(
            lambda: split(column, threads=2), time.perf_counter
        ),
        "Arrow column, language given": first_pass(lambda: split(column, lang="en", threads=1)),
        "list": first_pass(lambda: split(texts, threads=1)),
    }
    rows = [[name, size / t, peer / t] for name, t in times.items()]
    print_table(f"split_sentences, {title}", ["", "MB/s", "× sentencex"], rows)


def run(data):
    accuracy(data)
    tweets(data)
    passages = read_passages(data / "treebanks/en.ewt.train.conllu.xz")
    speed("English web paragraphs", ["".join(passage).strip() for passage in passages])
    speed("50,000 English tweets", english_tweets(data, 50_000))
