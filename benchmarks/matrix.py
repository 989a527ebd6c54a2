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
QUICK_SECONDS = 0.5
INTERFACES = ["one string", "list", "Arrow", "pandas", "command"]
WORD = re.compile(r"[^\W\d_]{4,}")


def inputs(data):
    """Each kind of input, as a list of batches."""
    chance = random.Random(0)
    tweets = english_tweets(data, 60_000)
    foreign = [line.split("\t")[1] for line in read_lines(data / "langid/dev/tweets.tsv.xz")]
    chance.shuffle(foreign)
    prose = read_lines(data / "raw/en.selfdialogue.txt.xz")

    def misspelt(word):
        at = chance.randrange(len(word[0]))
        return word[0][:at] + chance.choice(string.ascii_lowercase) + word[0][at:]

    return {
        "50,000 tweets": [tweets[:50_000]],
        "batches of 100": [tweets[at : at + 100] for at in range(50_000, 55_000, 100)],
        "29 languages": [foreign],
        "long documents": [[" ".join(prose[at : at + 1000]) for at in range(0, 30_000, 1000)]],
        "unknown words": [[WORD.sub(misspelt, tweet) for tweet in tweets[55_000:]]],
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


def peer_seconds(make_peer, batches):
    """Quick peers get three tries, as plainly does."""
    times = [seconds(partial(for_each(make_peer()), batches))]
    if times[0] < QUICK_SECONDS:
        times += [seconds(partial(for_each(make_peer()), batches)) for _ in range(2)]
    return min(times)


def own_seconds(function, batches, clock=time.process_time):
    work = partial(for_each(function), batches)
    took = first_pass(work, clock, repeats=1, warm=False)
    return min(took, first_pass(work, clock, 2, warm=False)) if took < QUICK_SECONDS else took


def measured(function, arguments, make_peer, batches, files):
    """Texts a second, each interface's ratio to the peer, and what a second thread gains."""
    alone, texts = partial(function, threads=1), [text for batch in batches for text in batch]
    columns, few = list(map(pa.array, batches)), texts[:SINGLE_TEXTS]
    alone(texts)  # loads the models
    single = peer_seconds(make_peer, [few]) / own_seconds(alone, few)
    times = [own_seconds(alone, shape) for shape in (batches, columns, [*map(pd.Series, batches)])]
    times.append(arguments and own_seconds(partial(command, arguments), files))
    both = own_seconds(partial(function, threads=2), columns, time.perf_counter)
    peer = peer_seconds(make_peer, batches)
    ratios = [peer / took if took else "" for took in times]
    return [f"{len(texts) / times[1]:,.0f}", single, *ratios, times[1] / both]


def run(data):
    plainly.warmup(portable=False)
    samples, every = inputs(data), contests()
    chosen = os.environ["MATRIX"].split(",") if "MATRIX" in os.environ else every
    header = ["Input", "Texts/s, Arrow", *INTERFACES, "Two threads against one"]
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen:
            rows = []
            for title, batches in samples.items():
                files = [Path(folder, f"{number}.txt") for number in range(len(batches))]
                for file, batch in zip(files, batches, strict=True):
                    file.write_text("\n".join(batch) + "\n", encoding="utf-8")
                rows.append([title, *measured(*every[name], batches, files)])
            print_table(f"{name}, times {every[name][2].__name__}", header, rows)
