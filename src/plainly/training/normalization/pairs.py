"""Posts with the standard form of each token, in MultiLexNorm's format, and the measures."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from plainly.errors import InputError
from plainly.text_file import read_lines

#: Each token as written, and its standard form.
Post = list[tuple[str, str]]
#: The same, with None where the standard form is not known.
Example = Sequence[tuple[str, str | None]]

# Some corpora rewrite these, and plainly must not.
_NOT_OURS = re.compile(r"n+i+(g|q|c){1,3}h?(a|e|u)+[hrsz]*|bro|bruh|&|@", re.I)
_MASK = re.compile(r"\[\w+\]")


def read_pairs(path: Path) -> list[Post]:
    """Read `written<TAB>standard` lines, with a blank line after each post."""
    posts: list[Post] = [[]]
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            posts.append([])
            continue
        written, tab, standard = line.partition("\t")
        if not tab or "\t" in standard.rstrip("\t"):
            raise InputError(
                f"{path}, line {number}: expected written<TAB>standard, not {line!r:.60}"
            )
        posts[-1].append((written.strip(), standard.strip()))
    if not any(posts):
        raise InputError(f"{path} holds no tokens")
    return [post for post in posts if post]


def is_counted(written: str, standard: str) -> bool:
    """Whether the measures count a token: not those that plainly must never rewrite."""
    return not (_NOT_OURS.fullmatch(written) or (_MASK.fullmatch(standard) and written != standard))


class Score(NamedTuple):
    needed: int  # tokens that need a change
    right: int  # tokens rightly changed
    wrong: int  # tokens that needed a change and got another
    damaged: int  # right tokens that were changed

    @property
    def err(self) -> float:
        """The error reduction rate, in percent."""
        return 100 * (self.right - self.damaged) / max(self.needed, 1)

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.right + self.wrong + self.damaged, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.needed, 1)


def _caseless(word: str) -> str:
    return word.replace("İ", "i").lower()


def score(
    posts: Sequence[Post], norms: Iterable[Sequence[str]], leaving_out: Iterable[str] = ()
) -> Score:
    """Compare each post's `norms` with its standard forms, without regard to case."""
    counts = Counter[tuple[bool, bool, bool]]()
    left_out = set(map(_caseless, leaving_out))
    for post, post_norms in zip(posts, norms, strict=True):
        for (written, standard), norm in zip(post, post_norms, strict=True):
            if is_counted(written, standard) and _caseless(written) not in left_out:
                changed = norm.lower() != written.lower() and _caseless(norm) != _caseless(written)
                needed = _caseless(written) != _caseless(standard)
                counts[needed, changed, _caseless(norm) == _caseless(standard)] += 1
    right, wrong = counts[True, True, True], counts[True, True, False]
    needed_in_all = right + wrong + counts[True, False, False]
    return Score(needed_in_all, right, wrong, counts[False, True, False])


def most_frequent_replacements(train: Sequence[Post], posts: Sequence[Post]) -> list[list[str]]:
    """The baseline MFR: each word gets its commonest standard form in `train`."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for post in train:
        for written, standard in post:
            seen[_caseless(written)][_caseless(standard)] += 1
    best = {written: forms.most_common(1)[0][0] for written, forms in seen.items()}
    return [[best.get(_caseless(written), written) for written, _ in post] for post in posts]
