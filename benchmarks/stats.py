"""`plainly stats` and `plainly report` on a million posts, and how well the fits recover a law."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import plainly
from benchmarks.common import print_table, read_lines
from plainly.corpus.laws import fit_zipf_mandelbrot

POSTS = 1_000_000
SAMPLED_WORDS, SAMPLED_TYPES = 2_000_000, 200_000


def recovery():
    rows = []
    for alpha, beta in [(1.0, 2.7), (1.3, 10.0), (0.8, 0.0)]:
        weights = (np.arange(1, SAMPLED_TYPES + 1) + beta) ** -alpha
        counts = np.random.default_rng(0).multinomial(SAMPLED_WORDS, weights / weights.sum())
        fit = fit_zipf_mandelbrot(np.sort(counts[counts > 0])[::-1])
        rows.append([alpha, beta, f"{fit.alpha:.3f}", fit.beta])
    print_table("Zipf-Mandelbrot, fitted to a sample", ["α", "β", "Fitted α", "Fitted β"], rows)


def measure(*arguments):
    """Wall-clock seconds, CPU seconds and peak megabytes of the whole command."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "plainly", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"plainly {arguments[0]} failed")
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return [time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes]


def write_posts(data, path):
    """A corpus at a time, since a child's peak memory starts at its parent's."""
    left = POSTS
    with path.open("w", encoding="utf-8") as file:
        for source in sorted(data.glob("raw/en.*.txt.xz")):
            posts = read_lines(source)[:left]
            file.writelines(f"{post}\n" for post in posts)
            left -= len(posts)
    return POSTS - left


def run(data):
    recovery()
    plainly.warmup(portable=False)
    with tempfile.TemporaryDirectory() as folder:
        posts, out = Path(folder, "posts.txt"), Path(folder, "out")
        count = write_posts(data, posts)
        commands = ["stats --threads 1", "stats", "stats --lang en", "report"]
        rows = [[it, *measure(*it.split(), "-i", posts, "-o", out)] for it in commands]
    header = ["Command", "Seconds", "CPU seconds", "Peak MB"]
    print_table(f"{count:,} English posts, start-up included", header, rows)
