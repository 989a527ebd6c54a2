"""Every function through every interface, on five kinds of input, beside its fastest peer.

MATRIX=normalize,detect limits the functions.
"""

import os
import random
import re
import string
import tempfile
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

os.environ["RAYON_NUM_THREADS"] = "1"  # tokie reads it when it starts its threads

import pandas as pd
import pyarrow as pa

import plainly
from benchmarks.common import english_tweets, first_pass, print_table, read_lines, seconds
from plainly.cli import main

#: A call for each text is timed on this many, for the peer too.
SINGLE_TEXTS = 2000
INTERFACES = ["one string", "list", "Arrow", "pandas", "command"]
WORD = re.compile(r"[^\W\d_]{4,}")


def inputs(data):
    chance = random.Random(0)
    tweets = english_tweets(data, 110_000)
    foreign = [line.split("\t")[1] for line in read_lines(data / "langid/dev/tweets.tsv.xz")]
    chance.shuffle(foreign)
    prose = read_lines(data / "raw/en.selfdialogue.txt.xz")

    def misspelt(word):
        at = chance.randrange(len(word[0]))
        return word[0][:at] + chance.choice(string.ascii_lowercase) + word[0][at:]

    return {
        "100,000 tweets": tweets[:100_000],
        "100 tweets": tweets[-100:],
        "29 languages": foreign,
        "long documents": [" ".join(prose[at : at + 1000]) for at in range(0, 30_000, 1000)],
        "unknown words": [WORD.sub(misspelt, tweet) for tweet in tweets[100_000:105_000]],
    }


def for_each(function):
    return lambda texts: list(map(function, texts))


def cld2():
    from benchmarks.language import cld2

    return for_each(cld2)


def nltk():
    from nltk.tokenize import TweetTokenizer

    return for_each(TweetTokenizer().tokenize)


def sentencex():
    from sentencex import segment

    return for_each(partial(segment, "en"))


def glue():
    from benchmarks.normalization import quickest_glue

    return for_each(quickest_glue())


def symspell():
    from symspellpy import Verbosity

    from benchmarks.normalization import symspell

    lookup = partial(symspell().lookup, verbosity=Verbosity.TOP, include_unknown=True)
    spelled = cache(lambda word: lookup(word)[0].term if word.islower() else word)
    return for_each(partial(WORD.sub, lambda word: spelled(word[0])))


def contractions():
    from contractions import fix

    return for_each(lambda text: text if "İ" in text else fix(text))  # it raises on that letter


def ftfy_nltk_stemmer():
    import ftfy
    import Stemmer
    from nltk.tokenize import TweetTokenizer

    cut, stem = TweetTokenizer().tokenize, Stemmer.Stemmer("en").stemWords
    return for_each(lambda text: stem(cut(ftfy.fix_encoding(text).lower())))


@cache
def gpt2():
    from huggingface_hub import hf_hub_download

    return hf_hub_download("openai-community/gpt2", "tokenizer.json")


def tokie():
    import tokie

    tokenizer = tokie.Tokenizer.from_json(gpt2())
    tokenizer.encode_batch_flat(["warm up"] * 100)
    return tokenizer.encode_batch_flat


def analyze(texts, threads):
    docs = plainly.analyze(texts, threads=threads)
    return docs if isinstance(texts, str) else docs.to_arrow()


def contests():
    """By name: the function, its command, and what makes its peer with empty caches."""
    encoder = cache(lambda: plainly.subwords.load(gpt2()))
    return {
        "detect": (plainly.detect, ["detect"], cld2),
        "tokenize": (plainly.tokenize, ["tokenize"], nltk),
        "split_sentences": (plainly.split_sentences, ["sentences"], sentencex),
        "normalize": (plainly.normalize, ["normalize"], glue),
        "correct": (plainly.correct, ["correct"], symspell),
        "expand": (plainly.expand, ["expand"], contractions),
        "analyze": (analyze, ["analyze"], glue),
        "search": (
            plainly.Pipeline.preset("search").normalize,
            ["run", "--preset", "search"],
            ftfy_nltk_stemmer,
        ),
        "encode": (lambda texts, threads: encoder().encode(texts, threads=threads), None, tokie),
    }


def command(arguments, source):
    """In this process, so that start-up, which the section `command` measures, is left out."""
    target = source.with_suffix(".parquet" if arguments == ["analyze"] else ".out.txt")
    with suppress(SystemExit):
        main([*arguments, "--quiet", "--threads", "1", "-i", str(source), "-o", str(target)])
    target.unlink()


def peer_seconds(make_peer, texts):
    return min(seconds(partial(make_peer(), texts)) for _ in range(repeats_for(texts)))


def repeats_for(texts):
    return 1 if sum(map(len, texts)) > 200_000 else 3


def measured(function, arguments, make_peer, texts, source):
    """Texts a second as a list, and each interface's ratio to the peer."""
    alone, few = partial(function, threads=1), texts[:SINGLE_TEXTS]
    timed = partial(first_pass, repeats=repeats_for(texts), warm=False)
    alone(texts)  # loads the models
    single = timed(lambda: [alone(text) for text in few])
    shapes = texts, pa.array(texts), pd.Series(texts)
    batches = [timed(partial(alone, shape)) for shape in shapes]
    batches.append(arguments and timed(partial(command, arguments, source)))
    peer = peer_seconds(make_peer, texts)
    one, two = (
        timed(partial(function, shapes[1], threads=threads), time.perf_counter)
        for threads in (1, 2)
    )
    ratios = [peer / took if took else "" for took in batches]
    rate = f"{len(texts) / batches[1]:,.0f}"
    return [rate, peer_seconds(make_peer, few) / single, *ratios, one / two]


def run(data):
    plainly.warmup()
    samples, every = inputs(data), contests()
    chosen = os.environ["MATRIX"].split(",") if "MATRIX" in os.environ else every
    header = ["Input", "Texts/s, Arrow", *INTERFACES, "Two threads against one"]
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen:
            rows = []
            for title, texts in samples.items():
                source = Path(folder, "texts.txt")
                source.write_text("\n".join(texts) + "\n", encoding="utf-8")
                rows.append([title, *measured(*every[name], texts, source)])
            print_table(f"{name}, times {every[name][2].__name__}", header, rows)
