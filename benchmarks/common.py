"""What the sections share: corpora, timing and tables."""

import gc
import lzma
import random
import time

from plainly.engine.lexemes import forget_words

TWEET_SOURCES = ["sentiment140", "crowdflower", "semeval", "tweeteval", "pan19", "sarcasm"]


def read_lines(path):
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        return [line.removesuffix("\n") for line in file]


def english_tweets(data, count):
    tweets = [line for name in TWEET_SOURCES for line in read_lines(data / f"raw/en.{name}.txt.xz")]
    return random.Random(0).sample(tweets, count)


def seconds(work, clock=time.process_time):
    gc.collect()
    start = clock()
    work()
    return clock() - start


def first_pass(work, clock=time.process_time, repeats=3, warm=True):
    """The best time of `work`, compiled and loaded but with no word remembered."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        forget_words()
        times.append(seconds(work, clock))
    return min(times)


def print_table(title, header, rows):
    """A Markdown table."""
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        cells = (f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
