import pickle
import random

import pytest

import plainly
from plainly.forms.contractions import sort_of, sorts_opened_by, words_in, words_of
from plainly.stages import word_forms

EXPANDED = {
    "imho she's been late": "in my humble opinion she has been late",
    "They were late and we're early.": "They were late and we are early.",
    "It's a dog chasing its tail.": "It is a dog chasing its tail.",
    "We'll call you. They're busy.": "We will call you. They are busy.",
    "I can't swim.": "I cannot swim.",
    "I CAN'T SWIM": "I CANNOT SWIM",
    "He's already eaten and he's tired.": "He has already eaten and he is tired.",
    "It's made of wood.": "It is made of wood.",
    "She's taken the keys.": "She has taken the keys.",
    "he'd go if he'd known": "he would go if he had known",
    "You'd better run.": "You had better run.",
    "Where'd you go? What's he want?": "Where did you go? What does he want?",
    "Lena and I aren't ready.": "Lena and I are not ready.",
    "I ain't sure and she ain't got it": "I am not sure and she has not got it",
    "He won't come and she doesn't care.": "He will not come and she does not care.",
    "I don’t know why they’re late.": "I do not know why they are late.",
    "İzmir is lovely but I don't live there": "İzmir is lovely but I do not live there",
    "Let's go,  i dont wanna wait": "Let us go,  i do not want to wait",
    "My brother's a nurse.": "My brother is a nurse.",
    "Anna's going to the shop.": "Anna is going to the shop.",
    "Mr. Li of Acme inc. met Dr. Rao.": "Mister Li of Acme incorporated met Doctor Rao.",
    "Visit St. Louis on Main St. today": "Visit Saint Louis on Main Street today",
    "Due on Jan. 5 or Mar 11, 1983": "Due on January 5 or March 11, 1983",
    "Bring pens, ink, etc. Then go.": "Bring pens, ink, et cetera. Then go.",
    "lol ttyl": "laughing out loud talk to you later",
    "tl;dr it works": "too long; did not read it works",
    "BTW it works, FYI.": "By the way it works, for your information.",
}
UNCHANGED = [
    "She moved to the U.S. last spring.",
    "Someone's phone is ringing.",
    "John's running shoes and the dogs' very old bowls",
    "We ate at Luigi's a lot.",
    "I had lunch with Jan. She paid.",
    "'The other class', she said, at five o'clock in the 90's.",
    "She OK'd the plan, as is her wont.",
    "The IMO sets the rules for ships.",
    "see http://x.org/lol/don't @lol #lol lol-cats a/btw/c",
    "I said no. 5 people left.",
    "",
]


@pytest.mark.parametrize(("text", "expanded"), EXPANDED.items())
def test_expands(text, expanded):
    assert plainly.expand(text, lang="en") == expanded


@pytest.mark.parametrize("text", UNCHANGED)
def test_leaves_alone(text):
    assert plainly.expand(text, lang="en") == plainly.expand(text) == text


def test_a_batch_gives_what_each_text_gives():
    texts = [*EXPANDED, *UNCHANGED, "it's", "been", "Jan.", "5", None, "Ich bin im Haus"]
    assert plainly.expand(texts) == [plainly.expand(text) for text in texts]


def test_other_languages_keep_their_words():
    for text in ["Ik heb veel lol met de auto's van mijn vader", "Ich bin heute im Garten"]:
        assert plainly.expand(text) == text


def test_additions():
    added = {"kgp": "Kharagpur", "lol": "lots of love", "IT": "information technology"}
    added |= {"appt.": "appointment", "r&d": "research", "usw.": "und so weiter", ":)": "smile"}
    pipeline = pickle.loads(pickle.dumps(plainly.Pipeline(expansions=added)))
    assert pipeline.expand("Lol, it's IT at KGP: R&D appt. now :)", lang="en") == (
        "Lots of love, it is information technology at Kharagpur: research appointment now smile"
    )
    assert pipeline.expand("Äpfel usw. kaufen", lang="de") == "Äpfel und so weiter kaufen"
    assert plainly.expand("kgp", lang="en") == "kgp"


@pytest.mark.parametrize("added", [{"a b": "c"}, {"": "c"}, {"a": ""}, {"a": 1}, ["a"]])
def test_bad_additions_are_refused(added):
    with pytest.raises(plainly.InputError):
        plainly.Pipeline(expansions=added)


def test_context_is_skipped_only_where_it_changes_nothing():
    forms = ["it's", "he's", "what's", "anna's", "let's", "he'd", "ain't"]
    pool = [
        "a",
        "the",
        "not",
        "just",
        "been",
        "got",
        "gone",
        "walked",
        "going",
        "here",
        "he",
        "you",
        "want",
        "so",
        "to",
        ".",
        "by",
        "me",
        "cat",
    ]
    choose = random.Random(0)
    for _ in range(5000):
        form, before, after = choose.choice(forms), *(choose.choices(pool, k=n) for n in (2, 5))
        if not sort_of(form) & sorts_opened_by(after[0]):
            assert words_in(form, before, after) == words_of(form)


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        ("Serve it w/rice.", "Serve it with rice."),
        ("See Fig.3 and vol.2", "See Figure 3 and volume 2"),
        ("we won´t go, they`re late", "we will not go, they are late"),
        ("it isn 't here and I 'll wait", "it is not here and I will wait"),
        ("they could n't see", "they could not see"),
        ("IMO this is fine", "In my opinion this is fine"),
        ("the dog's a menace", "the dog is a menace"),
        ("Anna's been here", "Anna has been here"),
    ],
)
def test_spacing_and_odd_apostrophes(text, expanded):
    assert plainly.expand(text, lang="en") == expanded


@pytest.mark.parametrize(
    "text",
    [
        "Kohl's emailed me a code.",
        "Wendy's made my day.",
        "Trader Joe's opened in May.",
        "She gave the Levi's a wash.",
        "He is in his 40's now.",
        "TBA signed the contract.",
        "a T shirt, 5 m away",
    ],
)
def test_names_plurals_and_acronyms_stay(text):
    assert plainly.expand(text, lang="en") == text


def test_the_language_is_sought_only_where_it_matters(monkeypatch):
    asked, identify = [], word_forms.identify

    def record(chunk, wanted):
        asked.extend(wanted.tolist())
        identify(chunk, wanted)

    monkeypatch.setattr(word_forms, "identify", record)
    texts = ["das ist so, I don't know", "the dog'll bark", "nothing here"]
    assert plainly.expand(texts) == ["das ist so, I do not know", "the dog will bark", texts[2]]
    assert asked == [0, 1, 0]
