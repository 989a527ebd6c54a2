"""Reads the corpora, labels and lists from which the shipped normalizers are built."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from plainly.normalization.shipped import parts_of
from plainly.text_file import read_lines
from plainly.training.corpora import read_rows
from plainly.training.normalization.alphabets import recipe_of
from plainly.training.normalization.examples import Example, Repair, example_of, post_hash
from plainly.training.normalization.pairs import Post, read_pairs
from plainly.training.treebanks import read_treebank
from plainly.traits import lingua_franca

LABELS, LISTS = Path(__file__).with_name("labels"), Path(__file__).with_name("lists")
_CLEAN = ("tatoeba", "commonvoice", "xed", "rog")
_EDITED = ("ntrex", "seed", "tico19", "udhr", "wikimedia-ui", *_CLEAN)
#: Treebanks of posts, and those whose sentences are in the test sets of other tasks.
_NOT_PROSE = ("ark", "empirist", "twittiro", "ewt", "markit", "dantestocks", "taiga")
#: The dev posts of romanized Hindi come from this source.
_NOT_POSTS = ("hi-Latn.sarcasm.txt.xz",)
#: Prose is held out in blocks of lines, so that their rare words are new to the lexicon.
_BLOCK, _HELD_OUT_EVERY, _HELD_OUT_BYTES = 40, 9, 6_000_000
_MIX_BYTES = 4_000_000


@dataclass
class RawText:
    prose: list[str] = field(default_factory=list)
    held_out: list[str] = field(default_factory=list)  # prose that only the ranker learns from
    posts: list[str] = field(default_factory=list)


@dataclass
class Annotations:
    pairs: list[Example] = field(default_factory=list)  # labelled by people
    labels: list[Example] = field(default_factory=list)  # model-labelled
    #: Readings of written forms, in percent; the form itself is a reading too.
    listed: dict[str, dict[str, int]] = field(default_factory=dict)
    #: For listed forms: whether they are written on purpose.
    deliberate: dict[str, bool] = field(default_factory=dict)
    slang: list[tuple[str, str]] = field(default_factory=list)
    misspellings: list[tuple[str, str]] = field(default_factory=list)
    kindred: list[Example] = field(default_factory=list)


def read_columns(path: Path) -> list[tuple[str, str]]:
    """The first two columns of a table, if the file exists."""
    rows = read_rows(path) if path.is_file() else []
    return [(row[0], row[1]) for row in rows if len(row) > 1]


def read_sentences(path: Path) -> list[Post]:
    pairs = read_columns(path)
    return [list(zip(noisy.split(" "), clean.split(" "), strict=True)) for noisy, clean in pairs]


def split_prose(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines to count and to model, and those to hold out."""
    every = max(_HELD_OUT_EVERY, sum(map(len, lines)) // _HELD_OUT_BYTES)
    block = min(_BLOCK, 1 + len(lines) // 100)
    parts: tuple[list[str], list[str]] = [], []
    for at, line in enumerate(lines):
        parts[at // block % every == 1].append(line)
    return parts


def raw_text(data: Path, language: str) -> RawText:
    prose, posts, parts = list[str](), list[str](), parts_of(language)
    for part in parts:
        dev = set(_read_labels(part, "dev"))
        own = (
            list(dict.fromkeys(_prose(data, part))),
            [post for post in _posts(data, part) if post_hash(post) not in dev],
        )
        if len(parts) > 1:
            own = tuple(x[:: 1 + sum(map(len, x)) // _MIX_BYTES] for x in own)  # type: ignore[assignment]
        prose, posts = prose + own[0], posts + own[1]
    return RawText(*split_prose(prose), posts)


def _prose(data: Path, language: str) -> Iterator[str]:
    casual = recipe_of(language).get("casual", "").split()
    for path in sorted(data.glob(f"prose/{language}.*.txt.xz")):
        yield from read_lines(path)
    for path in sorted(data.glob(f"raw/{language}.*.txt.xz")):
        if path.name.split(".")[1] in _CLEAN:
            yield from read_lines(path)
    # Serbian has both scripts in one normalizer.
    for label in ("sr-Latn", "sr") if language == "sr" else (language,):
        rows = read_columns(data / f"langid/train/{label}.tsv.xz")
        yield from (text for source, text in rows if source in _EDITED and source not in casual)
    for path in sorted(data.glob(f"treebanks/{language}.*.train.conllu.xz")):
        if path.name.split(".")[1] not in _NOT_PROSE:
            yield from (sentence.text for sentence in read_treebank(path))


def _posts(data: Path, language: str) -> Iterator[str]:
    casual = recipe_of(language).get("casual", "").split()
    for path in sorted(data.glob(f"raw/{language}.*.txt.xz")):
        if path.name.split(".")[1] not in _CLEAN and path.name not in _NOT_POSTS:
            yield from read_lines(path)
    rows = read_columns(data / f"langid/train/{language}.tsv.xz")
    yield from (text for source, text in rows if source in ("dakshina", *casual))


def annotations(data: Path, language: str) -> Annotations:
    found = Annotations(pairs=_corpus(data, language))
    found.pairs += _corpus(data, f"{language}.more")
    for kin in recipe_of(language)["kindred"].split():
        found.kindred += _corpus(data, kin)
    for part in parts_of(language):
        labelled = labelled_posts(data, part, "words", "train")
        (found.labels if part == language else found.kindred).extend(labelled)
        found.slang += read_columns(data / f"slang/{part}.tsv.xz")
        if part != lingua_franca() or part == language:  # too many of its forms are words in a mix
            _read_list(LISTS / f"{part}.tsv", found)
    if language == lingua_franca():
        found.misspellings = read_columns(data / "spelling/words.train.tsv.xz")
        # Only spelling is marked in these, so their texting forms are not known to stay.
        for text, repairs, _ in map(
            example_of, read_sentences(data / "spelling/context.train.tsv.xz")
        ):
            found.pairs.append(Example(text, [*repairs, *_texting_forms(text, found)]))
    return found


def _texting_forms(text: str, found: Annotations) -> Iterator[Repair]:
    start = 0
    for word in text.split(" "):
        form = word.lower()
        if found.deliberate.get(form) and found.listed[form].get(form, 0) < 10:
            yield Repair(start, start + len(word), None)
        start += len(word) + 1


def _corpus(data: Path, name: str) -> list[Example]:
    path = data / f"lexnorm/{name}.train.norm.xz"
    return list(map(example_of, read_pairs(path))) if path.is_file() else []


def _read_list(path: Path, found: Annotations) -> None:
    """A model-labelled word list: `written<TAB>kind<TAB>reading:percent|...`."""
    for line in read_lines(path) if path.is_file() else ():
        if not line.startswith("#"):
            written, kind, readings = line.split("\t")
            shares = (reading.partition(":") for reading in readings.split("|"))
            found.listed[written] = {
                form or written: int(share or 100) for form, _, share in shares
            }
            found.deliberate[written] = kind == "deliberate"


def _read_labels(language: str, part: str) -> dict[str, list[Repair]]:
    """By the hash of their post."""
    path = LABELS / f"{language}.{part}.tsv"
    labels = defaultdict[str, list[Repair]](list)
    for line in read_lines(path)[1:] if path.is_file() else ():
        post, start, written, standard = [*line.split("\t"), "", "", ""][:4]
        labels[post] += [Repair(int(start), int(start) + len(written), standard)] if start else []
    return labels


def labelled_posts(data: Path, language: str, *parts: str) -> list[Example]:
    """The model-labelled posts, found in the corpora by their hashes."""
    labels = {part: _read_labels(language, part) for part in parts}
    wanted = {post for own in labels.values() for post in own}
    texts = (text for text in _all_posts(data, language)) if wanted else ()
    text_of = {code: text for text in texts if (code := post_hash(text)) in wanted}
    dev = set() if "dev" in parts or "second" in parts else set(_read_labels(language, "dev"))
    whole = {post for part in parts if part != "words" for post in labels[part]}
    return [
        Example(text_of[post], sorted(repairs), is_whole=part != "words")
        for part in parts
        for post, repairs in labels[part].items()
        if post in text_of and post not in dev and (part != "words" or post not in whole)
    ]


def _all_posts(data: Path, language: str) -> Iterator[str]:
    for folder in ("raw", "today"):
        for path in sorted(data.glob(f"{folder}/{language}.*.txt.xz")):
            yield from read_lines(path)
    for path in sorted(data.glob(f"lexnorm/{language}.*.norm.xz")):
        yield from (" ".join(written for written, _ in post) for post in read_pairs(path))
    for name in ("tweets", "romanized"):
        rows = read_columns(data / f"langid/dev/{name}.tsv.xz")
        yield from (text for label, text in rows if label == language)
