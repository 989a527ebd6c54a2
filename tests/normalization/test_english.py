import random
import string

import pytest

import plainly
from plainly.normalization.guarded_words import guarded
from plainly.normalization.reasons import reason_for

TOMORROW = "2moro tomoz tomoro tomrw tomra tomora tomm tomo tomorow 2mro tomor tmorro"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c u tmrw", "see you tomorrow"),
        ("R U ok?", "Are you ok?"),
        ("Hey Im here", "Hey I'm here"),
        ("wait 4 me", "wait for me"),
        ("y did u go", "why did you go"),
        ("hw r u", "how are you"),
        ("did my hw", "did my homework"),
        ("Yuu know im right", "You know I'm right"),
        ("that was WIERD", "that was WEIRD"),
        ("I REALLY LOVE U GUYS", "I REALLY LOVE YOU GUYS"),
        ("lol bro it aint over", "lol bro it ain't over"),
        ("thanks alot  for\teverthing", "thanks a lot  for\teverything"),
        ("see you to morrow", "see you tomorrow"),
        pytest.param(
            "I did it my self",
            "I did it myself",
            marks=pytest.mark.xfail(reason="few examples show when two words are one", strict=True),
        ),
        ("I need some thing to eat", "I need something to eat"),
        ("ur supervisor", "your supervisor"),
        ("ur landlord is here", "your landlord is here"),
        ("I think ur overreacting", "I think you're overreacting"),
        pytest.param(
            "I wanna new car",
            "I want a new car",
            marks=pytest.mark.xfail(reason="the usual reading outweighs the context", strict=True),
        ),
        ("I wanna go", "I want to go"),
        pytest.param(
            "I gotta headache",
            "I got a headache",
            marks=pytest.mark.xfail(reason="the usual reading outweighs the context", strict=True),
        ),
        pytest.param(
            "this is n example",
            "this is an example",
            marks=pytest.mark.xfail(reason="the usual reading outweighs the context", strict=True),
        ),
        pytest.param(
            "PLS",
            "PLEASE",
            marks=pytest.mark.xfail(reason="alone, it is taken for an acronym", strict=True),
        ),
        ("help me PLS", "help me PLEASE"),
        ("Thx Anna", "Thanks Anna"),
        ("get em", "get them"),
        ("use an em dash pls", "use an em dash please"),
        ("that was def the best", "that was definitely the best"),
        ("going 2 work", "going to work"),
        ("u know Boyz II Men", "you know Boyz II Men"),
        ("the view was magnificentttt", "the view was magnificent"),
        (
            "i left ACL cus im sickk ! Yuu better be their tmrw",
            "i left ACL because I'm sick ! You better be there tomorrow",
        ),
        (
            "Tell ppl u luv them cuz 2morrow is truly not promised.",
            "Tell people you love them because tomorrow is truly not promised.",
        ),
        (
            "Sunday morning GOODIES R sent out! C U 2Nyt!",
            "Sunday morning GOODIES are sent out! See you tonight!",
        ),
    ],
)
def test_repairs(text, expected):
    assert plainly.normalize(text) == expected


@pytest.mark.parametrize("written", TOMORROW.split())
def test_forms_of_tomorrow(written):
    assert plainly.normalize(f"see you {written} at noon") == "see you tomorrow at noon"


def test_texting_language():
    words = plainly.normalize("dis is n eg 4 txtin lang", lang="en").split()
    assert (words[0], words[5]) == ("this", "texting")


@pytest.mark.xfail(reason="`eg` is not read as a word, so its neighbours lack context", strict=True)
def test_short_forms_between_other_short_forms():
    assert {"an", "for"} <= set(plainly.normalize("dis is n eg 4 txtin lang", lang="en").split())


@pytest.mark.parametrize(
    "text",
    [
        "I retweeted the lgbt thread by Tharindu about my HSA",
        "Wait 4 hours, then take 2 pills with vitamin C.",
        "My favourite colour is grey, and I realise that is odd.",
        "He made a u-turn at 5 km and typed key=ur_name (b) there",
        "It was a rite of passage, told with great wit.",
        "The dog wagged its tail because they were ill.",
        "i need 2 tickets and he donâ€™t",
        "We have 2 open positions.",
        "We want 2 large pizzas.",
        "Da Silva scored twice.",
        "We use R for statistics.",
        "Here r is the radius.",
        "Choose option b or c from the menu.",
        "He moved to Jackson, WY and finished 6th in the BCS",
        "We need one more Dem in the Senate",
        "Ty Willingham is the coach",
        "We met Im Yoon-ah",
        "then f(u) is u + r",
        "use nvidia instead of nv",
        "She finished 2nd on the 1st of May",
        "The talks with Lee Hsien Loong ended on Monday.",
        "your server has 2 drive",
        "He has 4 drive shafts in stock.",
        "2 go-karts",
        "I bought 4 t-shirts",
        "an em dash",
        "The font is 2 em wide.",
        "Boyz II Men",
        pytest.param(
            "Lil Wayne and Kidz Bop played.",
            marks=pytest.mark.xfail(
                reason="a name that opens the sentence is also a texting form", strict=True
            ),
        ),
        "We fit a PLS model to the data.",
        "She works at PPL Corporation.",
        "We visited Wat Pho on Monday.",
        "def f(",
        "def main(args):",
        "var msg = str(num)",
        "It hurt my self esteem.",
        "It was some body of water.",
        "That is so me.",
        "Trae's been great in the playoffs.",
        "Honestly, Shai's defence was the difference.",
        "this sentence is cut short befo…",
    ],
)
def test_good_text_stays(text):
    assert plainly.normalize(text, lang="en") == text


@pytest.mark.parametrize("word", ["cant", "dont", "wont", "isnt", "didnt", "nooo", "nevr", "not"])
def test_negations_survive(word):
    norm = plainly.analyze(f"i {word} go there", lang="en").tokens[1].norm
    assert norm in guarded(("negations",), "en")


def test_no_slur_or_obscenity_is_written_for_a_word_near_one():
    slurs = {entry.strip("*") for entry in guarded(("slurs",), "en") if "-" not in entry}
    chance = random.Random(0)
    near = [
        word[:at] + chance.choice([*string.ascii_lowercase, ""]) + word[at + 1 :]
        for word in sorted(slurs)
        for at in range(len(word))
    ]
    texts = [f"u r such a {word} lol" for word in near]
    for word, text, offered in zip(
        near, plainly.normalize(texts, lang="en"), plainly.suggest(near), strict=True
    ):
        assert slurs.isdisjoint(
            {*text.split(), *" ".join(offered).split()} - {word, *word.split("-")}
        )
    harmless = ["duck", "ship", "count", "pitch", "shirt", "dock", "rap", "puck", "shot", "beach"]
    obscene = {entry.strip("*") for entry in guarded(("obscenities",), "en")}
    assert all(obscene.isdisjoint(offered) for offered in plainly.suggest(harmless))


def test_a_merge_is_one_edit_and_leaves_an_empty_norm():
    doc = plainly.analyze("see you to morrow", lang="en")
    assert [token.norm for token in doc.tokens[-2:]] == ["tomorrow", ""]
    assert [(edit.original, edit.reason) for edit in doc.edits] == [("to morrow", "split")]


def test_correct_repairs_spelling_and_leaves_slang():
    assert plainly.correct("their is a probelm") == "there is a problem"
    assert plainly.correct("she is taller then me") == "she is taller than me"
    assert plainly.correct("u gonna recieve it tmrw lol") == "u gonna receive it tmrw lol"


def test_suggest():
    assert plainly.suggest("recieve")[0] == "receive"
    assert plainly.suggest("Definately", limit=1) == ["Definitely"]
    assert all("tomorrow" in offered for offered in plainly.suggest(["tom", "morrow", "moro"]))
    assert plainly.suggest(["", None]) == [[], None]
    with pytest.raises(plainly.InputError, match="no learned normalizer"):
        plainly.suggest("kiitos", lang="fi")


@pytest.mark.parametrize(
    ("written", "standard", "reason"),
    [
        ("tomorow", "tomorrow", "double letter dropped"),
        ("tommorow", "tomorrow", "wrong letter doubled"),
        ("tommorrow", "tomorrow", "letter doubled"),
        ("tpmorrow", "tomorrow", "substitution"),
        ("tomrorow", "tomorrow", "swap"),
        ("tmorrow", "tomorrow", "deletion"),
        ("tomnorrow", "tomorrow", "insertion"),
        ("syco", "psycho", "sound"),
        ("den", "then", "sound"),
        ("2day", "today", "syllable"),
        ("c", "see", "syllable"),
        ("b4", "before", "syllable"),
        ("4eva", "forever", "sound + syllable"),
        ("mssg", "message", "vowels dropped"),
        ("abt", "about", "vowels dropped"),
        ("intro", "introduction", "tail cut"),
        ("tb", "text back", "abbreviation"),
        ("kgp", "Kharagpur", "abbreviation"),
        ("gonna", "going to", "informal"),
        ("fuuuunnnnnnyyyyyy", "funny", "repetition"),
        ("cuz", "because", "head cut + sound"),
        ("Im", "I'm", "apostrophe"),
        ("alot", "a lot", "joined"),
        ("cok", "çok", "diacritics"),
    ],
)
def test_reasons(written, standard, reason):
    assert reason_for(written, standard) == reason


@pytest.mark.parametrize(
    "text",
    [
        "Asif said the manager was late.",
        "Tom and Thuy are my cousins.",
        "Yoav will bring the keys.",
        "Such s u m m e r vibes",
        "It is spelled B r u n o.",
        "He made a U turn.",
        "Toys R Us closed.",
        "Rome was founded in 753 bc according to legend.",
        "The farmers plant seeds and sell crops.",
        "We work as hard as we can to #SaveTheBees here",
        "yaar kitna ganda khel raha hai bc match haar jayenge",
    ],
)
def test_names_letters_and_plurals_stay(text):
    assert plainly.normalize(text) == plainly.correct(text) == text
