"""The two classic methods beside the default normalizer, and the cost of mining."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import plainly
from benchmarks.common import print_table, read_lines
from plainly.normalization.edit_classes import CLASSES, count_edit_classes
from plainly.normalization.normalizer import shipped_normalizer
from plainly.training.dictionary import mine_dictionary
from plainly.training.normalization.own import norms_of
from plainly.training.normalization.pairs import is_counted, read_pairs, score


def mine(data):
    """Runs in a process of its own, so that the peak of memory is the mining's."""
    posts = [post for path in sorted(data.glob("raw/en.*.txt.xz")) for post in read_lines(path)]
    entries = mine_dictionary(posts, shipped_normalizer("en").standard_words())
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return entries, [f"{len(posts):,}", f"{len(entries):,}", time.process_time(), gigabytes]


def measures(name, result):
    precision, recall = result.precision, result.recall
    rates = precision, recall, 2 * precision * recall / max(precision + recall, 1e-9), result.err
    return [name, *(f"{rate:.1f}" for rate in rates)]


def class_shares(name, posts, norms):
    tokens = (token for pair in zip(posts, norms, strict=True) for token in zip(*pair, strict=True))
    counts = count_edit_classes(
        (written, norm)
        for (written, standard), norm in tokens
        if norm and norm.lower() != written.lower() and is_counted(written, standard)
    )
    return [name, *(f"{100 * n / max(sum(counts.values()), 1):.1f}" for n in counts.values())]


def run(data):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        entries, cost = pool.submit(mine, data).result()
    print_table("Mining a dictionary", ["posts", "pairs", "CPU seconds", "peak GB"], [cost])

    posts = read_pairs(data / "lexnorm/en.dev.norm.xz")
    mined = {entry.written: entry.standard for entry in entries}
    token_based = plainly.Pipeline(normalizer="han-baldwin")
    both = plainly.Pipeline(normalizer="han-baldwin", replacements=mined)
    answers = {
        "default": norms_of(plainly.Pipeline(), posts, "en"),
        "default, strict": norms_of(plainly.Pipeline(strict=True), posts, "en"),
        "token-based": norms_of(token_based, posts, "en"),
        "mined dictionary alone": [[mined.get(word, word) for word, _ in post] for post in posts],
        "mined dictionary, then token-based": norms_of(both, posts, "en"),
    }
    rows = [measures(name, score(posts, norms)) for name, norms in answers.items()]
    print_table("lexnorm/en.dev", ["method", "precision", "recall", "F", "ERR"], rows)

    answers = {"corpus": [[standard for _, standard in post] for post in posts], **answers}
    rows = [class_shares(name, posts, norms) for name, norms in answers.items()]
    print_table("Edits by class, in percent", ["method", *CLASSES], rows)
