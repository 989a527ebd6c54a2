import pytest

import plainly


@pytest.fixture
def of_kind():
    """The texts of a text's tokens that have one of these kinds."""

    def find(kinds, text, lang="en"):
        tokens = plainly.analyze(text, lang=lang).tokens
        return [token.text for token in tokens if token.kind in kinds.split()]

    return find
