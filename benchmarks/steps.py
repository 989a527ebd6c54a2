"""Pipelines beside ftfy, and beside the usual chain of ftfy, NLTK and a stemmer."""

import html
import random
import re
import unicodedata
from statistics import mean

import ftfy
import pyarrow as pa
import Stemmer
from nltk.tokenize import TweetTokenizer

from benchmarks.common import english_tweets, first_pass, print_table, read_lines, seconds
from plainly import Pipeline, steps
from plainly.forms.stop_words import stop_words
from plainly.steps.presets import PRESETS

REPAIRS = Pipeline(["unescape_unicode", "unescape_html", "fix_mojibake"])
LINK = re.compile(r"https?://[!#-;=?-~]*\w")


def run(data):
    tweets = english_tweets(data, 40_000)
    repairs(data)
    links(tweets)
    accents(data)
    speed(tweets)


def repairs(data):
    """Clean sentences, damaged on purpose; the answer must be the sentence again."""
    clean = [
        line
        for path in sorted(data.glob("raw/*.tatoeba.txt.xz"))
        for line in random.Random(0).sample(read_lines(path), 1000)
    ]
    damages = {
        "none": str,
        "read as cp1252": lambda text: text.encode().decode("sloppy-windows-1252"),
        "entities": lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
        "escapes": lambda text: re.sub("[^\0-~]", lambda found: rf"\u{ord(found[0]):04x}", text),
    }
    rows = []
    for name, damage in damages.items():
        wanted = [text for text in clean if name == "none" or damage(text) != text]
        given = list(map(damage, wanted))
        answers = REPAIRS.normalize(given), map(ftfy.fix_text, given), map(ftfy_repairs, given)
        scores = [100 * sum(map(str.__eq__, found, wanted)) / len(wanted) for found in answers]
        rows.append([name, len(wanted), *scores])
    header = ["damage", "sentences", "plainly", "ftfy.fix_text", "ftfy, repairs only"]
    print_table("Repairs: sentences that come back exactly, %", header, rows)


def ftfy_repairs(text):
    return ftfy.fix_encoding(ftfy.fixes.unescape_html(text))


def links(tweets):
    repaired = REPAIRS.normalize(tweets)
    pairs = [
        (link, new)
        for old, new in zip(tweets, repaired, strict=True)
        for link in LINK.findall(re.sub(r"\\u[0-9a-f]{4}|&quot;", " ", old))
    ]
    changed = 100 * sum(map(str.__ne__, tweets, repaired)) / len(tweets)
    row = [len(tweets), changed, len(pairs), sum(link not in new for link, new in pairs)]
    print_table("Repairs of tweets", ["tweets", "changed, %", "links", "links changed"], [row])


def accents(data):
    rows = []
    for lang in ("pt", "fr", "es", "de"):
        trials = (accentless_queries(data, lang, typed) for typed in (str, str.lower))
        rows.append([lang, *(100 * mean(hit for _, hit in trial) for trial in trials)])
    rows.append(["mean", *(mean(row[column] for row in rows) for column in (1, 2))])
    title = "Search: a word typed without accents finds its post, %"
    print_table(title, ["language", "in its case", "in lower case"], rows)


def accentless_queries(data, lang, typed, count=500):
    """One accented word of each post, and whether the post has all the tokens of its bare form.

    Stop words are not asked for. A query that is left with no token finds nothing.
    """
    search, rng = Pipeline.preset("search"), random.Random(0)
    posts = rng.sample(read_lines(data / f"raw/{lang}.more.txt.xz"), 10 * count)
    accented = [
        [token.text for token in doc.tokens if token.kind == "word" and has_accent(token.text)]
        for doc in Pipeline().analyze(posts, lang=lang)
    ]
    distinct = sorted({word for words in accented for word in words})
    left = dict(zip(distinct, search.tokenize(distinct, lang=lang), strict=True))
    asked = [
        (post, rng.choice(content))
        for post, words in zip(posts, accented, strict=True)
        if (content := [word for word in words if left[word]])
    ]
    posts, words = zip(*asked[:count], strict=True)
    queries = search.tokenize([typed(unaccented(word)) for word in words], lang=lang)
    indexed = search.tokenize(posts, lang=lang)
    return [
        (word, bool(query) and set(query) <= set(tokens))
        for word, query, tokens in zip(words, queries, indexed, strict=True)
    ]


def has_accent(word):
    return unaccented(word) != unicodedata.normalize("NFD", word)


def unaccented(word):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


def speed(tweets):
    column, megabytes = pa.array(tweets), sum(len(tweet.encode()) for tweet in tweets) / 1e6
    cut, stem, stops = TweetTokenizer().tokenize, Stemmer.Stemmer("en").stemWords, stop_words("en")

    def chain(text):
        words = cut(ftfy_repairs(text).lower())
        return stem([word for word in words if word not in stops and word[0].isalnum()])

    bag = [*REPAIRS.steps, "fold_case", "drop_stop_words", steps.Drop("punct"), "stem"]
    contests = [
        ("repairs", REPAIRS.normalize, "ftfy, repairs only", ftfy_repairs),
        ("repairs, stop words, stems", Pipeline(bag).tokenize, "ftfy, NLTK, PyStemmer", chain),
        *((f"preset {name}", Pipeline.preset(name).normalize, "", None) for name in PRESETS),
    ]
    rows = []
    for name, own, peer_name, peer in contests:
        time = first_pass(lambda own=own: own(column, lang="en", threads=1), repeats=2)
        ratio = seconds(lambda peer=peer: list(map(peer, tweets))) / time if peer else ""
        rows.append([name, megabytes / time, peer_name, ratio])
    print_table("Steps: first pass, one thread", ["steps", "MB/s", "peer", "times the peer"], rows)
