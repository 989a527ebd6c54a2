"""Token F1 on the treebanks, and the tokenizer's speed beside NLTK's."""

import time
from statistics import mean

import pyarrow as pa
from nltk.tokenize import TweetTokenizer

import plainly
from benchmarks.common import english_tweets, first_pass, print_table, read_lines, seconds

PROSE = [
    "da.ddt", "de.gsd", "de.pud", "en.ewt", "en.pud", "es.ancora", "es.gsd", "fr.gsd", "hi.pud",
    "hr.set", "id.gsd", "it.pud", "ko.gsd", "nl.alpino", "pl.pud", "pt.bosque", "ru.taiga",
    "sl.ssj", "sv.talbanken", "tr.boun",
]  # fmt: skip
TWEETS = ["it.twittiro", "ga.twittirish", "pt.dantestocks", "en.ark"]
KEPT_WHOLE = {"date", "time", "phone", "money"}


def read_treebank(path):
    """Each sentence's text, and its surface tokens as (start, end, is multiword)."""
    text, spans, covered = "", [], 0
    for line in read_lines(path):
        if line.startswith("# text = "):
            text, spans, covered = line.removeprefix("# text = "), [], 0
        elif not line and spans:
            yield text, spans
            spans = []
        elif line and not line.startswith("#"):
            number, form = line.split("\t")[:2]
            first, _, last = number.partition("-")
            if last or int(first) > covered:
                covered = int(last or first)
                start = text.index(form, spans[-1][1] if spans else 0)
                spans.append((start, start + len(form), bool(last)))


def forgive(gold, found):
    """Both lists of spans, agreeing where the measure allows either cut."""
    gold_spans = {(start, end) for start, end, _ in gold}
    found_spans = {(start, end) for start, end, _ in found}
    for wholes, own, other in ((gold, gold_spans, found_spans), (found, found_spans, gold_spans)):
        for start, end, forgiven in wholes:
            inside = sorted(s for s in other if start <= s[0] < end) if forgiven else []
            if inside and (inside[0][0], inside[-1][1]) == (start, end) and (start, end) in own:
                other.difference_update(inside)
                other.add((start, end))
    return gold_spans, found_spans


def f1(sentences, cuts):
    pairs = [forgive(gold, found) for (_, gold), found in zip(sentences, cuts, strict=True)]
    right = sum(len(gold & found) for gold, found in pairs)
    return 200 * right / sum(len(gold) + len(found) for gold, found in pairs)


def plainly_cuts(texts, lang):
    docs = plainly.analyze(texts, lang=lang)
    return [[(t.start, t.end, t.kind in KEPT_WHOLE) for t in doc.tokens] for doc in docs]


def nltk_cuts(texts):
    tokenizer = TweetTokenizer()
    for text in texts:
        spans, at = [], 0
        for token in tokenizer.tokenize(text):
            if (start := text.find(token, at)) >= 0:
                at = start + len(token)
                spans.append((start, at, any(map(str.isdigit, token))))
        yield spans


def accuracy(data):
    scores = {}
    for name in PROSE + TWEETS:
        sentences = list(read_treebank(data / f"treebanks/{name}.dev.conllu.xz"))
        texts = [text for text, _ in sentences]
        cuts = plainly_cuts(texts, name[:2]), plainly_cuts(texts, None), nltk_cuts(texts)
        scores[name] = [f1(sentences, cut) for cut in cuts]
    for label, names in (("mean of prose", PROSE), ("mean of tweets", TWEETS)):
        scores[label] = [mean(column) for column in zip(*map(scores.get, names), strict=True)]
    header = ["treebank", "plainly, language given", "plainly, detected", "NLTK"]
    print_table("Token F1", header, [[name, *row] for name, row in scores.items()])


def speed(data):
    tweets = english_tweets(data, 100_000)
    column = pa.array(tweets)
    cut = TweetTokenizer().tokenize
    peer = seconds(lambda: [cut(tweet) for tweet in tweets])
    times = {
        "NLTK TweetTokenizer": peer,
        "Arrow column, first pass": first_pass(lambda: plainly.tokenize(column, threads=1)),
        "Arrow column, second pass": seconds(lambda: plainly.tokenize(column, threads=1)),
        "Arrow column, two threads (wall time)": first_pass(
            lambda: plainly.tokenize(column, threads=2), time.perf_counter
        ),
        "Arrow column, language given": first_pass(
            lambda: plainly.tokenize(column, lang="en", threads=1)
        ),
        "list": first_pass(lambda: plainly.tokenize(tweets, threads=1)),
        "one call per text": first_pass(lambda: list(map(plainly.tokenize, tweets)), repeats=1),
    }
    rows = [[name, f"{len(tweets) / t:,.0f}", peer / t] for name, t in times.items()]
    print_table("tokenize, 100,000 English tweets", ["", "tweets/s", "× NLTK"], rows)


def run(data):
    accuracy(data)
    speed(data)
