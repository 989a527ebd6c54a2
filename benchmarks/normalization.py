"""ERR beside MFR, edits in model-labelled posts, spelling, and speed beside the quickest glue."""

import html
import re
import time
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache, partial
from importlib.resources import files
from statistics import mean

import pyarrow as pa

import plainly
from benchmarks.common import english_tweets, first_pass, print_table, read_lines, seconds
from benchmarks.normalization_noise import stripped, with_mean
from plainly.training.normalization.alphabets import recipes
from plainly.training.normalization.model_labelled import labelled_posts, read_columns
from plainly.training.normalization.own import norms_of
from plainly.training.normalization.pairs import most_frequent_replacements, read_pairs, score
from plainly.training.normalization.sources import read_sentences

MULTILEXNORM = ["en", "da", "de", "es", "hr", "id-en", "it", "nl", "sl", "sr", "tr", "tr-de"]
#: Corpora under noncommercial/ are in no model, while MFR is trained on each one.
OTHER_CORPORA = [
    "id",
    "pt",
    "noncommercial/pt.reviews",
    "ru",
    "pl",
    "cs",
    "tl",
    "fa",
    "noncommercial/vi",
    "uk",
]


def corpus(data, name, part):
    folder, _, stem = name.rpartition("/")
    return read_pairs(data / folder / f"lexnorm/{stem}.{part}.norm.xz")


def as_the_corpus_has_them(posts, norms):
    """A Spanish q, k or accent that the corpus leaves and we repair is not scored."""
    return [
        [
            written
            if written == standard and (written in "qk" or stripped(norm) == written)
            else norm
            for (written, standard), norm in zip(post, own, strict=True)
        ]
        for post, own in zip(posts, norms, strict=True)
    ]


def error_reduction(data):
    header = ["", "tokens to change", "MFR", "ERR", "gain", "ERR, unseen words", "P", "R"]
    for title, names in (("MultiLexNorm", MULTILEXNORM), ("Other corpora", OTHER_CORPORA)):
        rows = []
        for name in names:
            train, dev = corpus(data, name, "train"), corpus(data, name, "dev")
            language = name.rpartition("/")[2].partition(".")[0]
            norms = norms_of(plainly, dev, language)
            if language == "es":
                norms = as_the_corpus_has_them(dev, norms)
            ours, baseline = score(dev, norms), score(dev, most_frequent_replacements(train, dev))
            unseen = score(dev, norms, leaving_out=(word for post in train for word, _ in post))
            rows.append([name, ours.needed, baseline.err, ours.err, ours.err - baseline.err])
            rows[-1] += [unseen.err, ours.precision, ours.recall]
        print_table(f"{title}, dev files", header, with_mean(rows))


def romanized_hindi(data):
    """The corpus says which spellings are one word, though not in the spelling that people use."""
    posts = corpus(data, "noncommercial/hi-Latn", "dev")
    words = [standard for post in posts for _, standard in post]
    made = [norm.lower() for own in norms_of(plainly, posts, "hi-Latn") for norm in own]

    def faults(spellings):
        """Tokens off their word's commonest spelling, and those whose spelling is another's."""
        counts = Counter(zip(words, spellings, strict=True))
        by_word, by_spelling = Counter(), Counter()
        for (word, spelling), count in counts.items():
            by_word[word] = max(by_word[word], count)
            by_spelling[spelling] = max(by_spelling[spelling], count)
        return len(words) - by_word.total(), len(words) - by_spelling.total()

    before, after = faults([written for post in posts for written, _ in post]), faults(made)
    gain = 100 * (before[0] - after[0] - max(after[1] - before[1], 0)) / before[0]
    header = ["", "off the commonest spelling", "confused", "% fewer, net"]
    print_table(
        "hinglishNorm, dev", header, [["as written", *before, ""], ["normalized", *after, gain]]
    )


def edits_of(example):
    text = example.text
    return {(a, b, form.lower()) for a, b, form in example.repairs if form != text[a:b]}


def agreement(found, wanted):
    """Precision and recall of sets of edits, in percent."""
    same = sum(len(ours & theirs) for ours, theirs in zip(found, wanted, strict=True))
    return [100 * same / max(sum(map(len, edits)), 1) for edits in (found, wanted)]


def labelled(data):
    rows, readers = [], []
    for language in recipes()["full"].split():
        groups = {language: labelled_posts(data, language, "dev")}
        first = {example.text: edits_of(example) for example in groups[language]}
        for path in sorted(data.glob(f"today/{language}.*.txt.xz")):
            texts = set(read_lines(path))
            groups[path.name.removesuffix(".txt.xz")] = [
                x for x in groups[language] if x.text in texts
            ]
        for name, posts in groups.items():
            docs = plainly.analyze([example.text for example in posts])
            found = [
                {(e.start, e.end, e.replacement.lower().replace("’", "'")) for e in doc.edits}
                for doc in docs
            ]
            wanted = list(map(edits_of, posts))
            rows += [[name, len(posts), sum(map(len, wanted)), *agreement(found, wanted)]] * bool(
                posts
            )
        if second := [x for x in labelled_posts(data, language, "second") if x.text in first]:
            readers.append((language, list(map(edits_of, second)), [first[x.text] for x in second]))
    print_table(
        "Model-labelled dev posts, language not given", ["", "posts", "edits", "P", "R"], rows
    )
    readers.append(("all", *([x for reader in readers for x in reader[at]] for at in (1, 2))))
    rows = [
        [name, len(ours), sum(map(len, theirs)), *agreement(ours, theirs)]
        for name, ours, theirs in readers
    ]
    print_table("A blind second reading against the first", ["", "posts", "edits", "P", "R"], rows)


def corrected_tokens(sentences):
    """`correct`, read back token by token. The corpus marks no splits or merges, so none count."""
    texts = [" ".join(written for written, _ in sentence) for sentence in sentences]
    for text, corrected in zip(texts, plainly.correct(texts, lang="en"), strict=True):
        tokens, made = text.split(" "), corrected.split(" ")
        for _, start, end, first, last in SequenceMatcher(None, tokens, made).get_opcodes():
            if end - start == last - first:
                tokens[start:end] = made[first:last]
        yield tokens


def spelling(data):
    from symspellpy import Verbosity

    right = defaultdict(set)
    for written, standard in read_columns(data / "spelling/words.dev.tsv.xz"):
        right[written].add(standard)
    peer = (symspell().lookup(word, Verbosity.CLOSEST) for word in right)
    found = {
        "plainly": plainly.suggest(list(right)),
        "SymSpell": [[entry.term for entry in entries] for entries in peer],
    }
    rows = [
        [name]
        + [
            100.0
            * mean(
                any(s.lower() in right[w] for s in best[:top])
                for w, best in zip(right, lists, strict=True)
            )
            for top in (1, 5)
        ]
        for name, lists in found.items()
    ]
    print_table("suggest, spelling/words.dev", ["", "top 1", "top 5"], rows)
    sentences = read_sentences(data / "spelling/context.dev.tsv.xz")
    result = score(sentences, corrected_tokens(sentences))
    row = ["plainly", result.err, result.precision, result.recall]
    print_table("correct, spelling/context.dev", ["", "ERR", "P", "R"], [row])


@cache
def symspell():
    from symspellpy import SymSpell

    speller = SymSpell(max_dictionary_edit_distance=2)
    speller.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1)
    return speller


def quickest_glue():
    """The packages that users join today, with empty caches."""
    import contractions
    import pycld2
    import simplemma
    from symspellpy import Verbosity

    speller = symspell()
    simplemma.lemmatize("loads", lang="en")
    lemma = cache(simplemma.Lemmatizer(cache_max_size=0).lemmatize)
    cut_tokens, cut_sentences = (
        re.compile(r"\w+|[^\w\s]").findall,
        re.compile(r"(?<=[.!?])\s+").split,
    )

    @cache
    def spelled(word):
        return speller.lookup(word, Verbosity.TOP, 2, include_unknown=True)[0].term

    def glue(post):
        text = html.unescape(post)
        try:
            language = pycld2.detect(text)[2][0][1]
        except pycld2.error:
            language = "un"
        text = contractions.fix(text) if "İ" not in text else text
        tokens = [
            spelled(t) if len(t) > 3 and t.isalpha() and t.islower() else t
            for t in cut_tokens(text)
        ]
        return language, cut_sentences(text), [lemma(token, "en") for token in tokens]

    return glue


def speed(data):
    unseen = [text for _, text in read_columns(data / "langid/dev/tweets.tsv.xz")]
    for title, posts in (
        ("100,000 English tweets", english_tweets(data, 100_000)),
        ("10,000 English tweets", english_tweets(data, 10_000)),
        ("8,000 tweets in 29 languages", unseen),
        ("50,000 Spanish tweets", read_lines(data / "raw/es.pan19.txt.xz")[:50_000]),
    ):
        speed_on(title, posts)
    rows = []
    for language in [
        "pt",
        "fr",
        "ru",
        "vi",
        "pl",
        "tl",
        "hi-Latn",
        "ur-Latn",
        "cs",
        "ro",
        "sv",
        "ms",
        "ar",
        "fa",
    ]:
        posts, glue = read_lines(data / f"raw/{language}.more.txt.xz")[:20_000], quickest_glue()
        peer = seconds(partial(list, map(glue, posts)))
        ours = first_pass(partial(plainly.normalize, posts, threads=1))
        rows.append([language, f"{len(posts) / ours:,.0f}", peer / ours])
    print_table("normalize, posts in other languages, first pass", ["", "posts/s", "× glue"], rows)


def speed_on(title, posts):
    glue, column = quickest_glue(), pa.array(posts)
    peer = seconds(lambda: list(map(glue, posts)))
    times = {
        "the quickest glue": peer,
        "list, first pass": first_pass(lambda: plainly.normalize(posts, threads=1)),
        "list, second pass": seconds(lambda: plainly.normalize(posts, threads=1)),
        "list, two threads (wall time)": first_pass(
            lambda: plainly.normalize(posts, threads=2), time.perf_counter
        ),
        "Arrow column": first_pass(lambda: plainly.normalize(column, threads=1)),
        "one call per text": first_pass(lambda: list(map(plainly.normalize, posts)), repeats=1),
        "analyze(column).to_arrow()": first_pass(
            lambda: plainly.analyze(column, threads=1).to_arrow(), repeats=1
        ),
    }
    rows = [[name, f"{len(posts) / t:,.0f}", peer / t] for name, t in times.items()]
    print_table(f"normalize, {title}, language not given", ["", "posts/s", "× glue"], rows)


def run(data):
    error_reduction(data)
    romanized_hindi(data)
    labelled(data)
    spelling(data)
    speed(data)
