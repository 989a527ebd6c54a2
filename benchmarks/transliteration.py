"""Back-transliteration: unseen words, words in context, and speed."""

from collections import Counter

import plainly
from benchmarks.common import first_pass, print_table, seconds
from plainly.training.corpora import read_blocks, read_rows
from plainly.transliteration.transliterator import LANGUAGES


def run(data):
    unseen(data)
    in_context(data)


def share(guesses, right):
    return 100 * sum(one == other for one, other in zip(guesses, right, strict=True)) / len(right)


def unseen(data):
    rows = []
    for language in LANGUAGES:
        words, natives, _ = zip(*read_rows(data / f"translit/{language}.dev.tsv.xz"), strict=True)

        def spell(words=words, language=language):
            return plainly.transliterate(words, lang=language, threads=1)

        rows.append([language, share(spell(), natives), f"{len(words) / first_pass(spell):,.0f}"])
    print_table("Unseen words", ["language", "% exactly right", "new words a second"], rows)


def in_context(data):
    train, dev = (
        [rows for _, rows in read_blocks(data / f"translit/hi.context.{part}.tsv.xz")]
        for part in ("train", "dev")
    )
    rows = [row for post in dev for row in post]
    hindi = [at for at, (_, _, native) in enumerate(rows) if native != "_"]
    seen = Counter((token.lower(), native) for post in train for token, _, native in post)
    table = {token: native for (token, native), _ in seen.most_common()[::-1] if native != "_"}

    lists = [[token for token, _, _ in post] for post in dev]
    docs = plainly.analyze_tokens(lists, languages=["hi", "en"])
    texts = [" ".join(tokens) for tokens in lists]
    ways = {
        "transliterate, lang='hi'": " ".join(plainly.transliterate(texts, lang="hi")).split(" "),
        "Token.native, with the tagger's errors": [t.native for doc in docs for t in doc.tokens],
        "look-up in train": [table.get(token.lower()) for token, _, _ in rows],
    }
    right = [rows[at][2] for at in hindi]
    scores = [[way, share([words[at] for at in hindi], right)] for way, words in ways.items()]
    print_table("Hindi words in context", ["", "% exactly right"], scores)

    texts = [" ".join(token for token, _, _ in post) for post in train]
    passes = [
        measure(lambda: plainly.transliterate(texts, lang="hi", threads=1))
        for measure in (first_pass, seconds)
    ]
    tokens = sum(map(len, train))
    rates = [[f"{tokens / took:,.0f}" for took in passes]]
    print_table("Hindi tokens a second", ["first pass", "second pass"], rates)
