"""Inputs that hang other tools, at two sizes; and the longest text allowed, under a memory cap."""

import subprocess
import sys
from functools import partial
from itertools import count, islice

import plainly
from benchmarks.common import first_pass, print_table
from plainly.engine.texts import MAX_CHARACTERS

SIZES = 30_000, 300_000
RUNS = [
    *".@!1a(\"'中ก😂\0\u0301\u200d\ud83d \n",
    "#a",
    ":)",
    "a.",
    "a'",
    "1,",
    "u ",
    "A. ",
    "&amp;",
]
RUNS += ["Ã©", "ab", "今天下雨", "kya ", "www.", "🇧", "don't ", "<a ", "\\u00e9"]
MEMORY_CAP = 4 << 30
CAPPED = """
import resource, sys, time, plainly
function, size, cap = getattr(plainly, sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
function("c u tmrw. Bye")
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
text, start = ("c u tmrw, it was gooood. Bye! " * (size // 30 + 1))[:size], time.process_time()
try:
    function(text)
    result = "done"
except (plainly.InputError, MemoryError) as error:
    result = type(error).__name__
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(result, time.process_time() - start, int(peak.split()[1]) // 1024)
"""


def hard_texts(size):
    texts = {repr(run): run * (size // len(run)) for run in RUNS}
    texts["see..[404 404 …]"] = "see..[" + "404 " * (size // 4) + "]"
    texts["a letter and its marks"] = "e" + "\u0301" * size
    texts["one hashtag"] = "#" + "gamenight" * (size // 9)
    texts["2,000-letter words"] = ("abcdefghij" * 200 + " ") * (size // 2000)
    words = (
        f"{number:x}".translate(str.maketrans("0123456789", "ghiklmnost"))
        for number in count(1 << 20)
    )
    texts["new words"] = " ".join(islice(words, size // 7))
    return texts


def functions():
    names = "detect tokenize split_sentences normalize expand tag transliterate suggest"
    tokenizers = {
        algorithm: plainly.subwords.train(["abab aaaa the rain.. 1111"] * 9, algorithm, 300)
        for algorithm in ("bpe", "wordpiece", "unigram")
    }
    presets = ("reading", "search", "training")
    return {
        **{name: getattr(plainly, name) for name in [*names.split(), "add_noise"]},
        "tokenize by character": partial(plainly.tokenize, by="character"),
        "normalize, English": partial(plainly.normalize, lang="en"),
        "correct, English": partial(plainly.correct, lang="en"),
        "transliterate, Hindi": partial(plainly.transliterate, lang="hi"),
        "Han and Baldwin": partial(plainly.Pipeline(normalizer="han-baldwin").normalize, lang="en"),
        "analyze": lambda text: plainly.analyze([text]).to_arrow(),
        "analyze, German": lambda text: plainly.analyze([text], lang="de").to_arrow(),
        "analyze_tokens": lambda text: plainly.analyze_tokens([text.split(" ")]).to_arrow(),
        "report": lambda text: plainly.report([text]).to_html(),
        **{f"preset {name}": plainly.Pipeline.preset(name).run for name in presets},
        **{f"encode, {name}": tokenizer.encode for name, tokenizer in tokenizers.items()},
    }


def growth():
    small, large = map(hard_texts, SIZES)
    rows = []
    for name, function in functions().items():
        for text in hard_texts(2000).values():  # loads the models, and meets few of the words
            function(text)
        times = {
            title: (
                first_pass(partial(function, small[title]), repeats=1, warm=False),
                first_pass(partial(function, large[title]), repeats=1, warm=False),
            )
            for title in small
        }
        slowest = max(times, key=lambda title: times[title][1])
        # Under 20 ms, the ratio is noise.
        ratios = {title: long / max(short, 0.002) for title, (short, long) in times.items()}
        steepest = max(ratios, key=ratios.get)
        rows.append([name, slowest, times[slowest][1], steepest, ratios[steepest]])
    header = ["Function", "Slowest input", "Seconds", "Steepest input", "Times as long"]
    print_table("300,000 characters against 30,000", header, rows)


def longest():
    rows = []
    for name in ("detect", "tokenize", "split_sentences", "normalize", "analyze"):
        for size in (MAX_CHARACTERS, MAX_CHARACTERS + 1):
            arguments = map(str, (name, size, MEMORY_CAP))
            printed = subprocess.check_output([sys.executable, "-c", CAPPED, *arguments], text=True)
            result, took, peak = printed.split()
            rows.append([name, f"{size:,}", result, float(took), peak])
    header = ["Function", "Characters", "Result", "Seconds", "Peak memory, MB"]
    print_table(f"One text, with {MEMORY_CAP >> 30} GB of memory", header, rows)


def run(_data):
    plainly.warmup(portable=False)
    growth()
    longest()
