import re
from itertools import product
from string import ascii_lowercase

import pytest

import plainly
from plainly.forms.traits import data_file


@pytest.mark.parametrize(
    ("lang", "text", "parts"),
    [
        ("en", "don't", "do not"),
        ("en", "Won’t", "Will not"),
        ("en", "shouldn't've", "should not have"),
        ("en", "she's been here", "she has"),
        ("en", "she's here", "she is"),
        ("en", "Anna's book", "Anna 's"),
        ("en", "o'clock", ""),
        ("en", "table", ""),
        ("en", "#gamenight", "game night"),
        ("en", "#NASALaunch2020", "NASA Launch 2020"),
        ("en", "#happy_fridayvibes", "happy friday vibes"),
        ("en", "#lunch", ""),
        ("es", "#FelizAñoNuevo", "Feliz Año Nuevo"),
        ("es", "#madrugada", ""),
        ("es", "dámelo", "da me lo"),
        ("es", "cuéntaselo", "cuenta se lo"),
        ("it", "portamelo", "porta me lo"),
        ("es", "diciéndoselo", "diciendo se lo"),
        ("es", "vámonos", "vamos nos"),
        ("es", "dime", "di me"),
        ("es", "Del", "De el"),
        ("es", "tomate", ""),
        ("es", "suerte", ""),
        ("it", "comprarlo", "comprar lo"),
        ("it", "portarglielo", "portar glie lo"),
        ("it", "dammi", "da mi"),
        ("it", "nella", "in la"),
        ("it", "tavolo", ""),
        ("it", "parlati", ""),
        ("de", "Pragmatischen", ""),
        ("de", "bombastischen", ""),
        ("de", "Schreibtischen", "Schreib tischen"),
        ("de", "kühlschrank", "kühl schrank"),
        ("fr", "aux", "à les"),
        ("pt", "dar-lhe-ei", "darei lhe"),
        ("pt", "fazê-lo", "fazer lo"),
        ("pt", "daquele", "de aquele"),
        ("pt", "guarda-chuva", ""),
        ("de", "Computerlinguistik", "Computer linguistik"),
        ("de", "Weihnachtsbaumkugeln", "Weihnachts baum kugeln"),
        ("de", "zur", "zu der"),
        ("de", "Gesellschaft", ""),
        ("de", "aufstehen", ""),
    ],
)
def test_parts_of_the_first_token(lang, text, parts):
    assert plainly.analyze(text, lang=lang).tokens[0].parts == parts.split()


def test_a_fused_form_that_is_also_a_simple_word():
    doc = plainly.analyze("Il mange des pommes au bord des rivières", lang="fr")
    assert [token.parts for token in doc.tokens if token.text == "des"] == [[], ["de", "les"]]


@pytest.mark.parametrize("tag", ["a" * 99, "Z9" * 50, "q" * 150, "é" * 60, "a__b_", "thecat" * 16])
def test_a_hashtags_parts_spell_it(tag):
    (token,) = plainly.analyze(f"#{tag}", lang="en").tokens
    assert "".join(token.parts) in ("", tag.replace("_", ""))


@pytest.mark.parametrize("lang", ["es", "it"])
def test_every_last_pronoun_has_a_listed_ending(lang):
    rules = data_file("clitics")[lang]
    strings = ("".join(one) for size in (2, 3) for one in product(ascii_lowercase, repeat=size))
    pronouns = list(filter(re.compile(rules["pronouns"]).fullmatch, strings))
    assert len(pronouns) > 10
    assert all(pronoun.endswith(tuple(rules["endings"])) for pronoun in pronouns)
