"""Emoji, emoticons and symbols in words."""

import re
import unicodedata
from functools import cache
from threading import Lock

# Skin tones and the choice between text and picture change no meaning that a word could carry.
_VARIATIONS = dict.fromkeys((*range(0x1F3FB, 0x1F400), 0xFE0E, 0xFE0F))
_NOT_IN_WORDS = re.compile(r"[\s_:,()“”«»]+")
_LOADING = Lock()

#: The first pattern that matches a whole emoticon names it.
_EMOTICONS = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"</3+", "broken heart"),
        (r"<3+", "heart"),
        (r"[:;=]'[)\]D]+", "tears of joy"),
        (r"[:;=]'.+|[T;][_.]+[T;]", "crying"),
        (r">[:;=].?[)\]D}]+", "mischievous"),
        (r">[:;=].+|[:;=].?@+", "angry"),
        (r"[xX][D)]+|[:=].?[Dd]+", "laughing"),
        (r";.?[)\]Dd}]+|\(.?;", "wink"),
        (r"[:;=].?[Pp]+", "tongue out"),
        (r"[:;=].?\*+", "kiss"),
        (r"[:;=].?[)\]}3>]+|\(.?[:=]|\^[_.]*\^+|[uU]_+[uU]", "smile"),
        (r"[:;=].?[(\[{<]+|\).?[:;=]", "sad"),
        (r"[:;=].?[Oo]+|[oO0][_.]+[oO0]", "surprised"),
        (r"[:;=].?[/\\L]+", "skeptical"),
        (r"[:;=].?[Ss]+|@_+@", "confused"),
        (r"[:;=].?\|+|\._+\.", "neutral"),
        (r"[:;=].?\$+", "embarrassed"),
        (r"[:;=].?[xX]+", "sealed lips"),
        (r"[-=~<>][_.]+[-=~<>]", "annoyed"),
        (r"\*[_.]+\*", "amazed"),
        (r"[xX+]_+[xX+]", "dizzy"),
        (r".*_\(ツ\)_.*", "shrug"),
        (r".*ಠ.+ಠ.*", "disapproval"),
        (r".*[ಥ╥].+[ಥ╥].*", "crying"),
        (r".*益.*|.*╯.*□.*", "angry"),
        (r".*[‿◡▽∀ᴗ].*", "smile"),
    )
]


def emoji_words(picture: str, language: str) -> str:
    """Its name in Unicode's CLDR; in English if there is none in `language`."""
    bare = picture.translate(_VARIATIONS)  # empty for a modifier that has lost its picture
    names = _names(language.partition("-")[0])
    if bare in names:
        return names[bare]
    parts = [names.get(part) or symbol_words(part) for part in bare.split("\u200d") if part]
    return " ".join(parts)


def emoji_languages() -> list[str]:
    import emoji

    return sorted(emoji.LANGUAGES)


def emoticon_words(face: str) -> str:
    return next((words for pattern, words in _EMOTICONS if pattern.fullmatch(face)), face)


def symbol_words(symbol: str) -> str:
    """A run of one character is named once."""
    characters = dict.fromkeys(symbol.translate(_VARIATIONS))
    names = [unicodedata.name(character, "").lower() for character in characters]
    return " ".join(names) if names and all(names) else symbol


@cache
def _names(language: str) -> dict[str, str]:
    import emoji

    with _LOADING:
        if language in emoji.LANGUAGES:
            emoji.config.load_language(language)
        return {
            picture.translate(_VARIATIONS): _NOT_IN_WORDS.sub(" ", name).strip()
            for picture, facts in emoji.EMOJI_DATA.items()
            if not any("\U0001f3fb" <= part <= "\U0001f3ff" for part in picture)
            for name in [facts.get(language) or facts["en"]]
        }
