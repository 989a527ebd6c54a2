"""Lemmas, parts, expansions and casing beside simplemma, wordsegment and contractions."""

from itertools import accumulate
from statistics import mean

import pyarrow as pa
import simplemma

import plainly
from benchmarks.common import english_tweets, first_pass, print_table, read_lines, seconds
from plainly.forms import columns
from plainly.forms.words import words_from
from plainly.training.forms.lemmas import FREQUENT
from plainly.training.treebanks import read_treebank

SIX = ["de", "es", "fr", "it", "pt", "ru"]


def run(data):
    lemmas(data)
    parts(data)
    clitics(data)
    english(data)
    speed(data)


def treebanks(data, language):
    paths = sorted((data / "treebanks").glob(f"{language}.*.dev.conllu.xz"))
    return {path.name.removesuffix(".dev.conllu.xz"): read_treebank(path) for path in paths}


def percent(pairs):
    return 100 * mean(found == wanted for found, wanted in pairs)


def lemmas(data):
    rows, by_language = [], {}
    for language in FREQUENT:
        for name, sentences in treebanks(data, language).items():
            words = [word for sentence in sentences for word in sentence.words]
            # One treebank gives all punctuation the lemma [PUNCT].
            gold = [word.form if word.lemma == "[PUNCT]" else word.lemma for word in words]
            if not any(gold):
                continue
            given = [[word.form for word in sentence.words] for sentence in sentences]
            docs = plainly.analyze_tokens(given, lang=language)
            code = {"hr": "hbs"}.get(language, language)
            answers = (
                [token.lemma for doc in docs for token in doc.tokens],
                columns.lemmas(words_from(given, language)).to_list(),
                [simplemma.lemmatize(word.form, code) for word in words],
            )
            scores = [
                percent((a.lower(), b.lower()) for a, b in zip(found, gold, strict=True) if b)
                for found in answers
            ]
            rows.append([name, *scores])
            by_language.setdefault(language, []).append(scores)
    means = [[mean(column) for column in zip(*by_language[code], strict=True)] for code in SIX]
    rows.append([f"mean of {' '.join(SIX)}", *map(mean, zip(*means, strict=True))])
    print_table("Lemmas", ["treebank", "plainly", "with no normalizer", "simplemma"], rows)


def split(tokens, language):
    return [row.split() for row in columns.parts(words_from([tokens], language)).to_list()]


def parts(data):
    import wordsegment

    wordsegment.load()
    tags = [line.split("\t") for line in read_lines(data / "hashtags/en.dev.tsv.xz")]
    cut = zip(split([f"#{tag}" for tag, _ in tags], "en"), tags, strict=True)
    ours = percent((" ".join(found or [tag]).lower(), gold) for found, (tag, gold) in cut)
    peer = percent((" ".join(wordsegment.segment(tag)), gold) for tag, gold in tags)
    print_table("Hashtags, exact", ["plainly", "wordsegment"], [[ours, peer]])

    nouns = [line.split("\t") for line in read_lines(data / "compounds/de.dev.tsv.xz")]
    cut = list(zip(split([noun for noun, _ in nouns], "de"), (g for _, g in nouns), strict=True))
    made = [gold.index(" ") in accumulate(map(len, found)) for found, gold in cut if " " in gold]
    whole = [not found for found, gold in cut if " " not in gold]
    header = ["the gold cut is made", "simple words stay whole"]
    print_table("German compounds", header, [[100 * mean(made), 100 * mean(whole)]])


def clitics(data):
    rows = []
    for language in ("es", "fr", "it", "pt"):
        sentences = [s for found in treebanks(data, language).values() for s in found]
        words = words_from([[token.form for token in s.tokens] for s in sentences], language)
        tokens = [token for sentence in sentences for token in sentence.tokens]
        counts = [
            (len(found.split()), len(token.words))
            for found, token in zip(columns.parts(words).to_list(), tokens, strict=True)
            if token.form[0].isalpha()
        ]
        precision = percent(pair for pair in counts if pair[0] > 1)
        rows.append([language, precision, percent(pair for pair in counts if pair[1] > 1)])
    print_table("Fused forms and clitics: the number of parts", ["", "precision", "recall"], rows)


def english(data):
    banks = treebanks(data, "en")
    sentences = banks["en.ewt"] + banks["en.pud"]
    words = words_from([[token.form for token in s.tokens] for s in sentences], "en")
    tokens = [token for sentence in sentences for token in sentence.tokens]
    meanings = {"is": "be", "has": "have", "had": "have", "does": "do", "did": "do", "us": "we"}
    pairs = [
        (meanings.get(last := found.lower().rpartition(" ")[2], last), token.words[-1].lemma)
        for found, token in zip(columns.parts(words).to_list(), tokens, strict=True)
        if len(token.words) > 1 and token.form.lower().replace("’", "'").endswith(("'s", "'d"))
    ]
    possessives = [pair for pair in pairs if pair[1] == "'s"]
    verbs = [pair for pair in pairs if pair[1] != "'s"]
    rows = [
        [f"possessives left alone ({len(possessives)})", percent(possessives)],
        [f"other 's and 'd read rightly ({len(verbs)})", percent(verbs)],
    ]
    for name in ("en.ewt", "en.pud"):
        texts = [[token.form for token in sentence.tokens] for sentence in banks[name]]
        lowered = words_from([[form.lower() for form in text] for text in texts], "en")
        gold = [form for text in texts for form in text]
        restored = zip(columns.restore_case(lowered).to_list(), gold, strict=True)
        rows.append([f"case restored, {name}", percent(p for p in restored if p[1].isalpha())])
        rows.append(["  left in lower case", percent((g.lower(), g) for g in gold if g.isalpha())])
    print_table("English", ["", "%"], rows)


def speed(data, count=120_000):
    import contractions

    tweets = english_tweets(data, count)
    column, token_lists = pa.array(tweets), plainly.tokenize(tweets, lang="en")
    pieces = [token_lists[at : at + 1500] for at in range(0, count, 1500)]
    simplemma.lemmatize("loaded", "en")
    lemmatize = simplemma.Lemmatizer().lemmatize
    peer = seconds(lambda: [[lemmatize(token, "en") for token in text] for text in token_lists])
    ours = first_pass(lambda: [columns.lemmas(words_from(piece, "en")) for piece in pieces])
    rows = [["lemmas of given tokens / simplemma", count / ours, count / peer, peer / ours]]
    peer = seconds(lambda: list(map(contractions.fix, tweets)))
    ours = first_pass(lambda: plainly.expand(column, lang="en", threads=1))
    rows.append(["expand / contractions", count / ours, count / peer, peer / ours])
    print_table("Word forms, tweets a second", ["", "plainly", "peer", "ratio"], rows)
