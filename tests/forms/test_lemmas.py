import copy
import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pytest

import plainly
from plainly.engine.lexemes import language_names
from plainly.engine.texts import from_strings
from plainly.engine.workspace import Workspace
from plainly.forms import columns
from plainly.forms.words import words_from
from plainly.stages.chunk import Chunk
from plainly.stages.planner import fill
from plainly.steps import DropStopWords, Lemmatize
from plainly.tagging.tagger import Tags


def lemmas(text, lang="en"):
    return columns.lemmas(words_from([text.split()], lang)).to_list()


@pytest.mark.parametrize(
    ("lang", "text", "word", "lemma"),
    [
        ("en", "She hated waiting and was hoping to leave", "hated", "hate"),
        ("en", "She hated waiting and was hoping to leave", "hoping", "hope"),
        ("en", "They were taping the show", "taping", "tape"),
        ("en", "They were tapping the glass", "tapping", "tap"),
        ("en", "He is coping well", "coping", "cope"),
        ("en", "She was singing it", "singing", "sing"),
        ("en", "I am mixing paint", "mixing", "mix"),
        ("en", "We panicked a bit", "panicked", "panic"),
        ("en", "I cleaned both lenses", "lenses", "lens"),
        ("en", "Two buses and three viruses", "viruses", "virus"),
        ("en", "The corpus is small", "corpus", "corpus"),
        ("en", "You need to feed the cat", "feed", "feed"),
        ("en", "I saw a fox this morning", "saw", "see"),
        ("en", "He bought a saw", "saw", "saw"),
        ("en", "The sun rose over the hill", "rose", "rise"),
        ("en", "a red rose", "rose", "rose"),
        ("en", "The leaves fell", "leaves", "leaf"),
        ("en", "He leaves today", "leaves", "leave"),
        ("en", "They are meeting us", "meeting", "meet"),
        ("en", "the meeting is over", "meeting", "meeting"),
        ("en", "We went to London", "London", "London"),
        ("en", "so many zorblets", "zorblets", "zorblet"),
        ("en", "I think she's been there", "she's", "she have"),
        ("en", "I don't know", "don't", "do not"),
        ("es", "Ya hemos encontrado las llaves", "encontrado", "encontrar"),
        ("es", "Ella ha perdido el tren", "perdido", "perder"),
        ("es", "dámelo ahora", "dámelo", "dar"),
        ("it", "dimmelo subito", "dimmelo", "dire"),
        ("pt", "Ele disse-lhe tudo", "disse-lhe", "dizer"),
        ("de", "Die Schulen bleiben heute zu", "Schulen", "Schule"),
        ("de", "Die Reisen waren teuer", "Reisen", "Reise"),
        ("de", "Wir reisen nach Rom", "reisen", "reisen"),
        ("ru", "Мы читали книги", "книги", "книга"),
        ("lv", "grāmatas ir šeit", "grāmatas", "grāmata"),  # by the dictionary alone
        ("zu", "abantu bonke", "abantu", "abantu"),  # by nothing
    ],
)
def test_lemma_in_context(lang, text, word, lemma):
    assert lemmas(text, lang)[text.split().index(word)] == lemma


@pytest.mark.parametrize(
    ("forms", "lemma"),
    [("am are is", "be"), ("car cars car's cars'", "car"), ("sing sang sung", "sing")],
)
def test_forms_of_one_word(forms, lemma):
    assert {lemmas(form)[0] for form in forms.split()} == {lemma}
    assert set(lemmas(forms.replace(" ", " , "))) == {lemma, ","}


def test_a_standard_form_may_hold_spaces_or_be_empty():
    words = words_from([["they", "", "were going", "home"]], "en")
    assert columns.lemmas(words).to_list() == ["they", "", "be go", "home"]
    assert columns.stems(words).to_list() == ["they", "", "were go", "home"]


MIXED = "Ayer fuimos con los niños a la playa and they were playing with the dogs"


def test_a_word_has_the_forms_of_its_own_language():
    tokens = {token.text: token for token in plainly.analyze(MIXED, lang="es").tokens}
    assert [tokens[word].lemma for word in ("niños", "were", "dogs")] == ["niño", "be", "dog"]
    assert [tokens[word].stem for word in ("playa", "playing")] == ["play", "play"]
    assert [tokens[word].is_stop for word in ("los", "the", "dogs")] == [True, True, False]


def test_romanized_words_have_their_own_stop_words():
    doc = plainly.analyze("mujhe lagta hai ki the movies were boring yaar")
    stops = [token.text for token in doc.tokens if token.is_stop]
    assert {"hai", "ki", "the", "were"} <= {*stops}
    assert "movie" in [token.lemma for token in doc.tokens]


def test_steps_keep_a_words_language_after_its_neighbours_are_dropped():
    pipeline = plainly.Pipeline([DropStopWords(), Lemmatize()])
    assert pipeline.tokenize(MIXED, lang="es")[-4:] == ["niño", "playa", "play", "dog"]


@pytest.mark.parametrize(("confidence", "last"), [(0.6, "fr"), (1, "es")])
def test_a_lone_word_of_a_third_language_stays_with_its_text(confidence, last):
    texts = from_strings(["two cafés", "unos cafés", "los cafés"])
    chunk = Chunk(plainly.Pipeline()._configs.of("fr", None), texts, Workspace())
    fill(chunk, "text_languages", "tokens")
    tags = np.array([0, 1, 2, 1, 1, 1], np.int32)
    chunk.tags = Tags(["fr", "es", "name"], tags, np.full(6, confidence, np.float32))
    own = fill(chunk, "word_languages").word_languages
    assert [language_names()[language] for language in own] == ["fr"] * 4 + [last] * 2


def test_tokens_that_are_not_words_keep_their_form():
    doc = plainly.analyze("@Cats http://x.org/Dogs 😀 :D 12 #Cats", lang="en")
    assert [(t.lemma, t.stem) for t in doc.tokens] == [(t.text, t.text) for t in doc.tokens]


def test_a_token_is_copied_with_its_forms_and_without_its_batch():
    token = plainly.analyze(["The dogs barked", "other text " * 500], lang="en")[0].tokens[1]
    assert len(pickle.dumps(token)) < 500
    assert pickle.loads(pickle.dumps(token)) == copy.deepcopy(token) == token
    assert dataclasses.asdict(token)["lemma"] == "dog"
    with pytest.raises(AttributeError):
        _ = token.lemmas


def test_no_dictionary_is_loaded_until_a_lemma_is_read():
    script = """
import sys, plainly
token = plainly.analyze("grāmatas ir šeit", lang="lv").tokens[0]
token.text, token.stem, token.is_stop, token.parts
assert "simplemma" not in sys.modules
assert token.lemma == "grāmata"
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("lang", "text", "word", "lemma"),
    [
        ("it", "Sono ragazze simpaticissime", "simpaticissime", "simpatico"),
        ("it", "Erano stanchissimi", "stanchissimi", "stanco"),
        ("it", "Sono felicissima", "felicissima", "felice"),
        ("it", "Una casa vecchissima", "vecchissima", "vecchio"),
        ("it", "Voglio andare via", "Voglio", "volere"),
        ("de", "Er kauft Bambusstühle", "Bambusstühle", "Bambusstuhl"),
        ("de", "Die Farbe des Laptopdeckels", "Laptopdeckels", "Laptopdeckel"),
        ("de", "Die Kabelenden sind lose", "Kabelenden", "Kabelende"),
    ],
)
def test_forms_that_treebanks_and_dictionaries_lack(lang, text, word, lemma):
    tokens = plainly.analyze(text, lang=lang).tokens
    assert [token.lemma for token in tokens if token.text == word] == [lemma]


@pytest.mark.xfail(strict=True, reason="the treebanks have these words only as nouns")
@pytest.mark.parametrize(
    ("lang", "text", "lemma"),
    [("fr", "Le chien garde la maison", "garder"), ("it", "Io lavoro a Roma", "lavorare")],
)
def test_verbs_that_are_mostly_nouns(lang, text, lemma):
    assert lemma in [token.lemma for token in plainly.analyze(text, lang=lang).tokens]
