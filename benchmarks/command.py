"""`plainly normalize` on a CSV file of a million real posts: time, memory, and the files' share."""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from string import ascii_lowercase
from unittest.mock import patch

from benchmarks.common import print_table, read_lines

POSTS = 1_000_000
COMMAND = [sys.executable, "-m", "plainly"]
FIRST = ["normalize", "c u tmrw"]
#: The same reading and writing, with no work between them.
FILES_ALONE = """
import sys
from pathlib import Path
from plainly.files.job import Job
from plainly.files.options import ReadOptions
job = Job(lambda texts: {"normalized": texts}, ReadOptions("text"), overlap=False)
job.run([Path(sys.argv[1])], Path(sys.argv[2]))
"""
#: A child starts with its parent's peak of memory, so a small process starts the command.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_utime + used.ru_stime, used.ru_maxrss / megabyte)
"""


def write_posts(data, sizes):
    posts = [line for path in sorted(data.glob("raw/en.*.txt.xz")) for line in read_lines(path)]
    chance = random.Random(0)
    # A new word in each post keeps the word table filling up.
    posts = [
        f"{post} {''.join(chance.choices(ascii_lowercase, k=8))}"
        for post in chance.sample(posts, POSTS)
    ]
    for path, count in sizes.items():
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "text"])
            writer.writerows(enumerate(posts[:count], 10**18))


def measure(*command):
    """Seconds on the clock, seconds of CPU, and the peak of memory in MB."""
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)])
    return time.perf_counter() - start, *map(float, printed.split())


def run(data):
    subprocess.run([*COMMAND, "warmup", "--no-portable"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        tenth, whole, clean = (Path(folder, f"{it}.csv") for it in ("tenth", "tweets", "clean"))
        sizes = {tenth: POSTS // 10, whole: POSTS}
        write_posts(data, sizes)
        normalize = [*COMMAND, "normalize", "--quiet", "--column", "text", "-o", clean, "-i"]
        rows = []
        for name, path, command in [
            ("all cores", tenth, [*normalize, tenth]),
            ("all cores", whole, [*normalize, whole]),
            ("one thread", whole, [*normalize, whole, "--threads", 1]),
            ("reading and writing alone", whole, [sys.executable, "-c", FILES_ALONE, whole, clean]),
        ]:
            wall, cpu, memory = measure(*command)
            posts, megabytes = sizes[path], round(path.stat().st_size / 1e6)
            rate = f"{posts / wall:,.0f}"
            rows.append([name, f"{posts:,}", megabytes, wall, cpu, rate, round(memory)])
    header = ["Run", "Posts", "File, MB", "Seconds", "CPU seconds", "Posts/s", "Peak memory, MB"]
    print_table("plainly normalize -i tweets.csv --column text -o clean.csv", header, rows)
    starts = [
        [f"`plainly {' '.join(arguments)}`", *min(measure(*COMMAND, *arguments) for _ in range(5))]
        for arguments in (["--help"], ["normalize", "--help"], FIRST)
    ]
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, PLAINLY_CACHE=empty):
        starts.append(["the same, with an empty cache", *measure(*COMMAND, *FIRST)])
    print_table("Start-up", ["Command", "Seconds", "CPU seconds", "Peak memory, MB"], starts)
