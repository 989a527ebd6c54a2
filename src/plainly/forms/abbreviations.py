"""English abbreviations. Most are other words too, so each kind needs its own surroundings."""

from typing import NamedTuple

from plainly.forms.contractions import cased_like
from plainly.forms.stop_words import stop_words
from plainly.forms.traits import data_file

_ALWAYS_TITLES = ("mr", "mrs")
_NEVER_LAST = ("e.g", "i.e", "vs", "a.k.a")


class Place(NamedTuple):
    """A token with what stands around it. Past the ends of its text, forms are empty."""

    form: str
    folded: str
    before: list[str]  # folded
    after: list[str]
    previous: str  # as written
    following: str

    @property
    def opens_sentence(self) -> bool:
        return self.previous == "" or self.previous[-1] in ".!?…"


def abbreviation(place: Place) -> str | None:
    key = place.folded.removesuffix(".")
    if not (full := _street(place, key)) and (title := _title(place, key)):
        return title
    full = full or _beside_number(place, key)
    if not full and (listed := data_file("english")["abbreviations"].get(place.folded)):
        full = cased_like(place.form, listed)
    return f"{full}." if full and key != place.folded and _ends_sentence(place, key) else full


def with_full_month(date: str) -> str:
    months = data_file("english")["months"]
    return " ".join([months.get(word.lower().removesuffix("."), word) for word in date.split(" ")])


def _is_name(form: str) -> bool:
    return form[:1].isupper() and form.lower().partition("'")[0] not in _function_words()


def _function_words() -> frozenset[str]:
    return stop_words("en", keep_negations=False)


def _street(place: Place, key: str) -> str | None:
    if key == place.folded or not place.form[0].isupper():
        return None
    is_ordinal = place.previous[:1].isdigit() and place.previous[-1].isalpha()
    if not (is_ordinal or _is_name(place.previous) or (key, place.previous) == ("co", "&")):
        return None
    # `Ask Dr. Rao` and `Visit St. Louis` have a capital before them too.
    is_title = key in data_file("english")["titles"] and _is_name(place.following)
    is_address = is_ordinal or place.before[0].isdigit()
    street: str | None = data_file("english")["streets"].get(key)
    return None if is_title and not is_address else street


def _title(place: Place, key: str) -> str | None:
    english, has_dot = data_file("english"), key != place.folded
    if key not in english["titles"]:
        return None
    if not (has_dot and key in _ALWAYS_TITLES):
        may_be_title = (
            place.form.istitle() if has_dot else place.form in english["undotted"]["titles"]
        )
        if not may_be_title or not _is_name(place.following):
            return None
    return cased_like(place.form, english["titles"][key].lower())


def _beside_number(place: Place, key: str) -> str | None:
    english, before_number = data_file("english"), place.following[:1].isdigit()
    if key != place.folded and key in english["months"]:
        day, year = place.following.rstrip("stndrh"), place.after[1:2]
        is_date = day.isdigit() and len(day) in (1, 2, 4) and not "".join(year).endswith("s")
        is_date |= place.previous[:1].isdigit() and place.form[0].isupper()
        return english["months"][key] if is_date else None
    full = english["before_numbers"].get(place.folded)
    is_answer = place.before[-1] in ("say", "said", "says", "or", "oh")
    return cased_like(place.form, full) if full and before_number and not is_answer else None


def _ends_sentence(place: Place, key: str) -> bool:
    """Whether the abbreviation's dot is a full stop too."""
    if key in _NEVER_LAST:
        return False
    opens = place.following[:1].isupper() and (key == "etc" or not _is_name(place.following))
    return place.following == "" or opens
