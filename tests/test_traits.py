import pytest

from plainly.language.identifier import shipped_identifier
from plainly.tokens.conventions import COMMON, column_of
from plainly.traits import has_trait, language_info, languages_with, lingua_franca


def test_a_label_without_a_section_has_the_defaults():
    info = language_info("tlh")
    assert (info.traits, info.stemmer, info.simplemma) == (frozenset(), None, "tlh")


def test_traits_are_asked_of_a_language_or_of_the_table():
    assert has_trait("tr", "dotless_i")
    assert not has_trait("de", "dotless_i")
    assert {"de", "lb"} <= set(languages_with("capital_nouns"))
    assert lingua_franca() == "en"


def test_a_misspelled_trait_is_an_error():
    with pytest.raises(ValueError, match="dotles_i"):
        has_trait("tr", "dotles_i")


def test_the_table_refers_to_labels_of_the_identifier():
    labels = set(shipped_identifier().labels)
    for label in labels:
        info = language_info(label)
        assert {info.macrolanguage, *info.borrows} <= labels


def test_languages_that_cut_alike_share_a_column():
    assert column_of("es") == column_of("gl") != column_of("pt")
    assert column_of("lb") == column_of("sw") == COMMON
