"""Harm to edited text, and repairs of noise that is put into it. The language is not given."""

import re
import unicodedata
from collections import defaultdict
from random import Random
from statistics import mean

import plainly
from benchmarks.common import print_table
from plainly.training.normalization.alphabets import recipes
from plainly.training.normalization.model_labelled import prose_errors, read_columns
from plainly.training.normalization.raw_text import prose_lines
from plainly.training.normalization.synthetic import SENTENCE_END, WORD
from plainly.training.treebanks import read_treebank

TYPOS = ["en", "de", "es", "it", "nl", "id", "pt", "fr", "ru", "pl"]
ACCENTS = ["es", "tr", "hr", "sl", "pt", "fr", "pl", "cs", "ro", "vi"]
#: Treebanks of edited text. Their dev files are in no model.
EDITED = ["pud", "gsd", "ancora", "ddt", "set", "alpino", "bosque", "ssj", "talbanken", "boun"]
DRAWS = 4
HARM_HEADER = ["", "sentences", "% changed by normalize", "harmed", "by correct", "harmed"]
_KEYBOARDS = ("qwertyuiop asdfghjkl zxcvbnm", "йцукенгшщзхъ фывапролджэ ячсмитьбю")
_KEYS = {
    key: (board, y, x)
    for board, rows in enumerate(_KEYBOARDS)
    for y, row in enumerate(rows.split())
    for x, key in enumerate(row)
}
_PLAIN = str.maketrans("łŁđĐı", "lLdDi")
_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=[.,]?(?:\s|$))")


def flores(data):
    sentences = defaultdict(list)
    for label, text in read_columns(data / "langid/dev/flores.tsv.xz"):
        sentences[label].append(text)
    return sentences


def with_typo(word, random):
    """A swap, a deletion, or a neighbouring key put in or substituted."""
    at, kind = random.randrange(len(word) - 1), random.randrange(4)
    board, y, x = _KEYS.get(stripped(word[at]), (None, 0, 0))
    near = [k for k, p in _KEYS.items() if p[0] == board and max(abs(p[1] - y), abs(p[2] - x)) == 1]
    if kind == 0:
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    key = random.choice(near) if near and kind > 1 else ""
    return word[:at] + key + word[at + (kind != 2) :]


def stretched(word, random):
    at = random.randrange(len(word))
    return word[:at] + word[at] * random.randint(4, 7) + word[at + 1 :]


def stripped(text):
    letters = unicodedata.normalize("NFD", text.translate(_PLAIN))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def in_one_word(sentences, change, is_wanted):
    """Pairs of a noisy sentence and the clean one."""
    random, pairs = Random(0), []
    for text in sentences * DRAWS:
        if words := [word for word in _WORD.finditer(text) if is_wanted(word[0])]:
            word = random.choice(words)
            pairs.append(
                (text[: word.start()] + change(word[0], random) + text[word.end() :], text)
            )
    return pairs


def typo_pairs(sentences):
    return in_one_word(sentences, with_typo, lambda word: len(word) >= 7 and word.islower())


def stretched_pairs(sentences):
    return in_one_word(sentences, stretched, lambda word: len(word) >= 3)


def outcomes(function, pairs):
    """Each word as written, as it should be, and as the function made it."""
    for (noisy, clean), made in zip(pairs, function([noisy for noisy, _ in pairs]), strict=True):
        written, standard, made = (text.split(" ") for text in (noisy, clean, made))
        if len(made) != len(written):  # a split or a merge: the words after it shift
            made = [
                s if s in made else w if w in made else "?"
                for w, s in zip(written, standard, strict=True)
            ]
        yield from zip(written, standard, made, strict=True)


def err(function, pairs):
    words = [[word.lower() for word in three] for three in outcomes(function, pairs)]
    gain = sum((made == standard) - (written == standard) for written, standard, made in words)
    return 100 * gain / max(sum(written != standard for written, standard, _ in words), 1)


def with_mean(rows):
    return [*rows, ["mean", *(mean(column) for column in list(zip(*rows, strict=True))[1:])]]


def noise(data):
    sentences, functions = flores(data), (plainly.correct, plainly.normalize)
    rows = [[x, *(err(f, typo_pairs(sentences[x])) for f in functions)] for x in TYPOS]
    print_table("Typos in FLORES, ERR", ["", "correct", "normalize"], with_mean(rows))
    rows = [[x, err(plainly.normalize, [(stripped(t), t) for t in sentences[x]])] for x in ACCENTS]
    print_table("Stripped accents in FLORES, ERR", ["", "normalize"], with_mean(rows))
    names = [x for x in f"{recipes()['full']} {recipes()['basic']}".split() if x in sentences]
    rows = [[x, err(plainly.normalize, stretched_pairs(sentences[x]))] for x in names]
    print_table("Stretched words in FLORES, ERR", ["", "normalize"], with_mean(rows))


def changed(texts):
    functions = plainly.normalize, plainly.correct
    return [100.0 * mean(map(str.__ne__, texts, function(texts))) for function in functions]


def edited_treebanks(data):
    for path in sorted(data.glob("treebanks/*.dev.conllu.xz")):
        language, name = path.name.split(".")[:2]
        if name in EDITED and language in recipes()["full"].split():
            yield f"{language}.{name}", [sentence.text for sentence in read_treebank(path)]


def harm(data):
    header, full = ["", "% changed by normalize", "by correct"], recipes()["full"].split()
    rows = [[label, *changed(texts)] for label, texts in flores(data).items()]
    print_table("FLORES, with every repair", header, with_mean([x for x in rows if x[0] in full]))
    others = with_mean([row for row in rows if row[0] not in full])
    print_table("FLORES, the other languages", header, [row for row in others if row[1]])
    rows = [[name, *changed(texts)] for name, texts in edited_treebanks(data)]
    print_table("Treebanks' dev sentences, which have some real errors", header, with_mean(rows))


def unseen_sentences(path):
    paragraphs = prose_lines(path)[1]
    return [x for text in paragraphs for x in SENTENCE_END.split(text) if len(x) < 400]


def changed_and_harmed(pipeline, sentences, errors):
    """In percent. An edit counts as harm unless its word is among the prose's known errors."""
    row = []
    for function in (pipeline.normalize, pipeline.correct):
        pairs = [
            pair for pair in zip(sentences, function(sentences), strict=True) if len(set(pair)) > 1
        ]
        lost = ({*WORD.findall(a.lower())} - {*WORD.findall(b.lower())} for a, b in pairs)
        harmed = sum(not words or not words <= errors.keys() for words in lost)
        row += [100 * count / len(sentences) for count in (len(pairs), harmed)]
    return row


def harm_by_domain(data):
    """On the blocks of each file of prose that no model has seen."""
    by_domain, by_language = defaultdict(list), defaultdict(list)
    for path in sorted(data.glob("prose/*.txt.xz")):
        language, domain = path.name.split(".")[:2]
        (by_domain[domain] if language == "en" else by_language[language]).extend(
            unseen_sentences(path)
        )
    for title, groups in (("English", by_domain), ("other languages", by_language)):
        rows = [
            [
                name,
                len(texts),
                *changed_and_harmed(
                    plainly, texts, prose_errors(name if groups is by_language else "en")
                ),
            ]
            for name, texts in groups.items()
        ]
        print_table(f"Unseen prose, {title}", HARM_HEADER, with_mean(rows))


def run(data):
    harm_by_domain(data)
    harm(data)
    noise(data)
