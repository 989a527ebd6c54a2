"""Rewrites paragraphs in ways that treebanks lack: as posts, wrapped, as lines, and more.

A passage is a list of sentences, each with the white space that follows it.
"""

import re
import textwrap
from collections.abc import Sequence
from random import Random
from string import ascii_uppercase

_EMOJI = "😂😭😍🙏🔥😊🙄💕👍😩🎉❤😅🤔"
_EMOTICONS = (":)", ":(", ":D", ";)", ":P", ":-)", "<3", "xD", ":/", "^_^")
_DOTTED = ("U.S.", "U.K.", "a.m.", "p.m.", "P.M.", "D.C.", "B.C.", "N.Y.", "S.A.")
_QUOTES = (('"', '"'), ("'", "'"), ("“", "”"), ("„", "“"), ("«", "»"))
_LINK = "http://example.com/a1"
_ENDED = re.compile(r"(?:[!?]|(?<!\.)\.)$")
_SUBJECT = re.compile(r"(?:I['’]m|I am|I['’]ve|I|It['’]s|It is|That['’]s|This is) (?=\w+ \w)")
_BEFORE_THINGS = re.compile("an?|the|my|y?our|some|of|with|to|for|i|we|is|so", re.I)


def clipped(sentence: str, random: Random) -> str:
    """Often without its subject, as posts are: `Going to bed`."""
    if (subject := _SUBJECT.match(sentence)) and random.random() < 0.5:
        return sentence[subject.end()].upper() + sentence[subject.end() + 1 :]
    return sentence


def _put_picture(words: list[str], random: Random) -> None:
    """Inside a sentence, a picture stands for a word, beside it, or before a conjunction."""
    joints = [at for at in range(2, len(words) - 1) if words[at] in ("and", "but", "because", "or")]
    if joints and random.random() < 0.6:
        at = random.choice(joints)
        words[at - 1] = f"{words[at - 1].rstrip(',')} {_picture(random)}"
        return
    places = [at for at in range(1, len(words) - 1) if _BEFORE_THINGS.fullmatch(words[at - 1])]
    at = random.choice(places or range(1, len(words) - 1))
    if random.random() < 0.5:
        words[at] = _picture(random)
    else:
        words.insert(at + 1, _picture(random))


def with_tail(sentence: str, tail: str) -> list[str]:
    """Links and hashtags after a final mark stand alone, as in the treebanks of posts."""
    return [f"{sentence} ", tail] if _ENDED.search(sentence) else [f"{sentence} {tail}"]


def joined_posts(posts: Sequence[tuple[str, str]], random: Random) -> list[str]:
    """One post made of real ones, each of which is a sentence and a tail of links and hashtags."""
    passage = []
    for sentence, _ in posts[:-1]:
        mark = "" if _ENDED.search(sentence) else random.choice([".", ".", "!", "!!"])
        passage.append(f"{sentence if _ENDED.search(sentence) else sentence.rstrip('.…')}{mark} ")
    sentence, tail = posts[-1]
    passage += with_tail(sentence, tail) if tail else [sentence]
    if not re.search(r"[@#]|://", "".join(passage)):  # it was in a tail that is left out
        passage[0] = f"@user {passage[0]}"
    return passage


def as_post(sentences: Sequence[str], random: Random) -> list[str]:
    """Often without capitals, and with pictures, tags or line breaks for ends."""
    (casing,) = random.choices((str.strip, str.lower, str.upper), (58, 39, 3))
    pictured, lined = random.random() < 0.5, random.random() < 0.25
    post: list[str] = []
    after_picture = False
    for number, sentence in enumerate(map(casing, sentences), 1):
        if after_picture and casing is str.strip and random.random() < 0.5:
            sentence = sentence[:1].lower() + sentence[1:]
        words = sentence.split(" ")
        if pictured and len(words) > 3 and random.random() < 0.12:
            _put_picture(words, random)
        if number == 1 and random.random() < 0.3:
            words.insert(0, random.choice(["@user", "@user", "RT @user:", "@user @user"]))
        if len(words) > 3 and random.random() < 0.15:
            at = random.randrange(1, len(words) - 1)
            words[at] = random.choice("#@") + words[at] if words[at].isalpha() else words[at]
        sentence, is_last = " ".join(words), number == len(sentences)
        bare = sentence.removesuffix(".") or sentence
        if after_picture := pictured and random.random() < 0.7:
            picture = _picture(random)
            space = " " if picture.isascii() else random.choice(["", " ", " "])
            sentence = random.choice([bare, bare, sentence]) + space + picture
        elif (lined or is_last) and random.random() < 0.7:
            sentence = bare
        elif bare != sentence and random.random() < 0.25:
            sentence = bare + random.choice(["!", "!", "!!", "!!!", " !", " ."])
        if random.random() < (0.4 if is_last else 0.04):
            tail = random.choice([_LINK, _LINK, "#tag", f"#Tag #tag {_LINK}", "#Tag"])
            if is_last and not lined:
                return post + with_tail(sentence, tail)
            sentence += "" if _ENDED.search(sentence) else f" {tail}"
        post.append(sentence + ("\n" if lined else " "))
    return post


def wrapped(passage: Sequence[str], random: Random) -> list[str]:
    """Broken into lines of one width, as in mail or text from a PDF."""
    text = "".join(passage)
    width = random.choice([20, 30, 45, 60, 72, 72, 80])
    lines = textwrap.wrap(text, width, drop_whitespace=False, break_long_words=text.count(" ") < 5)
    breaks, at = set(), 0
    for line in lines:
        at += len(line)
        breaks.add(at - line.endswith(" "))
    wrapped_sentences, at = [], 0
    for sentence in passage:
        marked = (
            (f"\n{character.strip()}" if at + step in breaks else character)
            for step, character in enumerate(sentence)
        )
        wrapped_sentences.append("".join(marked))
        at += len(sentence)
    return wrapped_sentences


def as_lines(sentences: Sequence[str], random: Random) -> list[str]:
    """A line for each, as in headings, notes and menus."""
    if random.random() < 0.25:
        phrases = (sentence.split()[random.randrange(3) :] for sentence in sentences)
        kept = (" ".join(words[: random.randint(1, 4)]).strip(".!?") for words in phrases)
        return [f"{phrase}\n" for phrase in kept if phrase]
    bare = random.choice([0, 0.4, 1])
    return [(s.rstrip(".。") or s if random.random() < bare else s) + "\n" for s in sentences]


def with_hard_ends(sentences: Sequence[str], short: Sequence[str], random: Random) -> list[str]:
    """With abbreviations from `short`, initials, quotations and ellipses, at ends and inside."""
    passage = []
    for sentence in sentences:
        words, roll, space = sentence.split(" "), random.random(), " "
        places = [at for at in range(1, len(words)) if words[at - 1].isalpha()]
        names = [at for at in places if words[at].istitle() and len(words[at]) > 3]
        inner = [at for at in places if words[at].islower()]
        initial = f"{random.choice(ascii_uppercase)}."
        abbreviation = random.choice([initial, random.choice(_DOTTED), *random.choices(short, k=2)])
        # Cutting a sentence short keeps its length from giving the answer away.
        shortened = " ".join(words[: random.choice([*inner[1:], len(words)])]).rstrip(".!?")
        if roll < 0.25:
            sentence = f"{shortened} {abbreviation}"
        elif roll < 0.29 and inner and short:  # a reference
            at, reference = random.choice(inner), f"{random.choice(short)} {random.randint(1, 300)}"
            inside = " ".join([*words[:at], reference, *words[at:]])
            sentence = random.choice([inside, f"{shortened} {reference}."])
        elif roll < 0.5 and names:
            words.insert(random.choice(names), abbreviation)
            sentence = " ".join(words)
        elif roll < 0.62 and inner:
            unlisted = f"{words[random.choice(inner)][: random.randint(2, 4)].rstrip('.,')}."
            aside = random.choice([abbreviation] * 3 + [unlisted] * 3 + ["...", ". . .", "[...]"])
            words.insert(random.choice(inner), aside)
            sentence = " ".join(words)
        elif roll < 0.66 and " I " in sentence:
            sentence = sentence.replace(" I ", random.choice([" . . . I ", " ... I "]), 1)
        elif roll < 0.72 and inner:
            at, (opening, closing) = (
                random.choice(inner),
                random.choice([*_QUOTES, ("(", ")")]),
            )
            words[at - 1] += random.choice(".!?") + closing
            first = random.randrange(at)
            words[first] = opening + words[first]
            sentence = " ".join(words)
        elif roll < 0.8:
            opening, closing = random.choice(_QUOTES)
            sentence = opening + sentence + closing
        elif roll < 0.84 and sentence.endswith("."):
            sentence = sentence[:-1] + random.choice(["....", " . . . ."])
        elif roll < 0.92:
            sentence, space = shortened + random.choice("...!?"), ""
        elif roll >= 0.96 and (
            inner := [at for at in inner if len(words[at]) > 4]
        ):  # a name in code, such as `Console.Write`
            at = random.choice(inner)
            words[at] = f"{random.choice(words).strip('.,').title()}.{words[at].title()}"
            sentence = " ".join(words)
        passage.append(sentence + space)
    return passage


def with_corner_quotes(sentences: Sequence[str], random: Random) -> list[str]:
    """Japanese quotations: as sentences, and before the particle that takes them up."""
    passage = []
    for sentence in sentences:
        quoted = f"「{random.choice(sentences)[:-1]}{random.choice('。。！？')}」"
        before, particle, after = sentence.partition(
            random.choice(["と", "と", "って", "の", "を"])
        )
        passage += (
            [random.choice([before, ""]) + quoted + particle + after]
            if particle
            else [quoted, sentence]
        )
    return passage


def _picture(random: Random) -> str:
    if random.random() < 0.3:
        return random.choice(_EMOTICONS)
    return random.choice(_EMOJI) * random.choice([1, 1, 2, 3])
