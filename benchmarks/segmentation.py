"""Word F1 in Chinese, Japanese and Thai, and the segmenter's speed beside rjieba's."""

import time

import pyarrow as pa
import rjieba

import plainly
from benchmarks.common import first_pass, print_table, read_lines, seconds
from benchmarks.tokens import f1, plainly_cuts, read_treebank

TREEBANKS = ["zh.gsdsimp", "zh.gsd", "ja.gsd", "th.wisesight", "th.tud"]


def rjieba_cuts(texts):
    for text in texts:
        yield [(start, end, False) for word, start, end in rjieba.tokenize(text) if word.strip()]


def accuracy(data):
    rows = []
    for name in TREEBANKS:
        sentences = list(read_treebank(data / f"treebanks/{name}.dev.conllu.xz"))
        texts = [text for text, _ in sentences]
        own = [f1(sentences, plainly_cuts(texts, lang)) for lang in (name[:2], None)]
        rows.append([name, *own, f1(sentences, rjieba_cuts(texts)) if name[:2] == "zh" else ""])
    print_table("Word F1", ["treebank", "plainly, language given", "plainly", "rjieba"], rows)


def speed(data):
    texts = [line.split("\t")[1] for line in read_lines(data / "langid/train/zh.tsv.xz")]
    column, size = pa.array(texts), sum(len(text.encode()) for text in texts) / 1e6
    peer = first_pass(lambda: list(map(rjieba.cut, texts)))
    times = {
        "rjieba": peer,
        "Arrow column, first pass": first_pass(lambda: plainly.tokenize(column, threads=1)),
        "Arrow column, second pass": seconds(lambda: plainly.tokenize(column, threads=1)),
        "Arrow column, two threads (wall time)": first_pass(
            lambda: plainly.tokenize(column, threads=2), time.perf_counter
        ),
        "list": first_pass(lambda: plainly.tokenize(texts, threads=1)),
        "Arrow column, by character": first_pass(
            lambda: plainly.tokenize(column, by="character", threads=1)
        ),
    }
    rows = [[name, size / t, peer / t] for name, t in times.items()]
    print_table(f"tokenize, {len(texts):,} Chinese sentences", ["", "MB/s", "× rjieba"], rows)


def run(data):
    accuracy(data)
    speed(data)
