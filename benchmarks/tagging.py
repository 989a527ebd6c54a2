"""The language of each word: accuracy on the dev files, and speed beside CRFsuite."""

import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import plainly
from benchmarks.common import first_pass, print_table, read_lines, seconds
from plainly.tagging.model import NOT_LANGUAGES
from plainly.training.corpora import LabelledPost, read_labelled_posts
from plainly.training.tagging.custom import train_tagger
from plainly.training.tagging.scoring import label_scores, score_tagger, weighted_f1

CORPORA = {
    "noncommercial/codemix/hi-en.lince": "hi en",
    "noncommercial/codemix/es-en.lince": "es en",
    "noncommercial/codemix/ne-en.lince": "ne en",
    "codemix/hi-en.hiencs": "hi en",
    "codemix/hi-en.icon": "hi en",
    "codemix/bn-en.icon": "bn hi en",
    "codemix/de-en.denglisch": "de en",
    "codemix/ar-en.arabizi": "ar fr en",
    "codemix/id-jv-en.ijelid": "id jv en",
}
TRAINED = list(CORPORA)[:2]
SWITCHES = ["it en", "fr en", "pt en", "tl en", "ru en", "tr de", "es fr"]


def run(data):
    shipped(data)
    short_switches(data)
    one_language(data)
    with tempfile.TemporaryDirectory() as folder:
        trained(data, Path(folder))


def shipped(data):
    pipeline, rows = plainly.Pipeline(), []
    for corpus, languages in CORPORA.items():
        posts = read_labelled_posts(data / f"{corpus}.dev.tsv.xz")
        free, given = (score_tagger(pipeline, posts, codes) for codes in (None, languages.split()))
        name = given["name"]
        names = 100 * name.f1 if name.tokens else "none"
        rows.append([Path(corpus).name, 100 * weighted_f1(free), 100 * weighted_f1(given), names])
    print_table("Word languages: weighted F1", ["corpus", "pair not given", "given", "names"], rows)


def short_switches(data):
    """Two to four words of an everyday sentence, before or after up to nine of another language."""
    sentences, chance, pipeline = defaultdict(list), random.Random(0), plainly.Pipeline()
    for label, text in (
        line.split("\t") for line in read_lines(data / "langid/dev/sentences.tsv.xz")
    ):
        words = [word for word in plainly.tokenize(text, lang="en") if word[0].isalpha()]
        if len(words) > 3 and all(word.islower() for word in words[1:]):  # so without names
            sentences[label].append([word.lower() for word in words])

    def post(short, long):
        parts = [
            [(word, label) for word in chance.choice(sentences[label])[: chance.randint(*sizes)]]
            for label, sizes in ((short, (2, 4)), (long, (4, 9)))
        ]
        chance.shuffle(parts)
        return LabelledPost(*map(list, zip(*parts[0], *parts[1], strict=True)))

    rows = []
    for pair in map(str.split, SWITCHES):
        posts = [post(*chance.sample(pair, 2)) for _ in range(500)]
        scores = (score_tagger(pipeline, posts, codes) for codes in (None, pair))
        rows.append(["-".join(pair), *(100 * weighted_f1(score) for score in scores)])
    print_table("Synthetic short switches: weighted F1", ["pair", "not given", "given"], rows)


def one_language(data):
    rows = []
    for name in ("flores", "sentences"):
        lines = [line.split("\t") for line in read_lines(data / f"langid/dev/{name}.tsv.xz")]
        found = plainly.detect([text for _, text in lines])
        right = [line for line, label in zip(lines, found, strict=True) if line[0] == label]
        labels, texts = zip(*right, strict=True)
        words = foreign = touched = 0
        for label, tags in zip(labels, plainly.tag(texts), strict=True):
            languages = [tag for tag in tags if tag not in NOT_LANGUAGES]
            others = len(languages) - languages.count(label.partition("-")[0])
            words, foreign, touched = (
                words + len(languages),
                foreign + others,
                touched + (others > 0),
            )
        rows.append([name, 100 * foreign / words, 100 * touched / len(texts)])
    header = ["sentences", "% of words in another language", "% of sentences with one"]
    print_table("Text in one language, where that is rightly detected", header, rows)


def trained(data, folder):
    accuracy, speed = [], []
    for corpus in TRAINED:
        train, dev = (
            read_labelled_posts(data / f"{corpus}.{part}.tsv.xz") for part in ("train", "dev")
        )
        start = time.process_time()
        train_tagger(train, folder / "own.model")
        took = time.process_time() - start
        own = plainly.Pipeline(tagger=folder / "own.model")
        peer = crfsuite(train, folder / "peer.model")
        right = [label for post in dev for label in post.labels]
        guessed = [label for post in dev for label in peer(post.tokens)]
        ours, theirs = (
            weighted_f1(score_tagger(own, dev)),
            weighted_f1(label_scores(right, guessed)),
        )
        accuracy.append([Path(corpus).name, 100 * ours, 100 * theirs, took])
        speed.append([Path(corpus).name, *tokens_a_second(train, peer)])
    header = ["corpus", "plainly", "CRFsuite", "CPU seconds to train"]
    print_table("Trained on the corpus: weighted F1", header, accuracy)
    header = ["corpus", "plainly.tag, first pass", "second pass", "CRFsuite", "ratio"]
    print_table("Tokens a second", header, speed)


def tokens_a_second(posts, peer):
    texts, tokens = [" ".join(p.tokens) for p in posts], sum(len(p.tokens) for p in posts)
    first = first_pass(lambda: plainly.tag(texts, threads=1))
    second = seconds(lambda: plainly.tag(texts, threads=1))
    theirs = seconds(lambda: [peer(post.tokens) for post in posts])
    return [*(f"{tokens / took:,.0f}" for took in (first, second, theirs)), theirs / first]


def crfsuite(posts, path):
    """A plain CRF: the word, its shape, affixes and trigrams, and the words on both sides."""
    import pycrfsuite

    trainer = pycrfsuite.Trainer(
        params={"c1": 0.05, "c2": 0.1, "max_iterations": 60}, verbose=False
    )
    for post in posts:
        trainer.append(peer_features(post.tokens), post.labels)
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return lambda tokens: tagger.tag(peer_features(tokens))


def peer_features(tokens):
    words = defaultdict(str, enumerate(token.lower() for token in tokens))
    return [
        [
            f"word={words[at]}",
            f"shape={token.istitle()}{token.isupper()}{token.isalpha()}",
            *(f"prefix={words[at][:size]}" for size in (1, 2, 3, 4)),
            *(f"suffix={words[at][-size:]}" for size in (1, 2, 3, 4)),
            *(f"gram={words[at][start : start + 3]}" for start in range(len(token) - 2)),
            *(f"word{step}={words[at + step]}" for step in (-2, -1, 1, 2)),
        ]
        for at, token in enumerate(tokens)
    ]
