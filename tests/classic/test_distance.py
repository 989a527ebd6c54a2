import random

import pytest
from rapidfuzz.distance import OSA, Levenshtein

from plainly.errors import InputError
from plainly.normalization.distance import align, edit_distance


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("engine", "begin", (3, 3, 3)),
        ("elevator", "evaluator", (4, 5, 4)),
        ("east", "csar", (4, 6, 3)),
        ("", "", (0, 0, 0)),
    ],
)
def test_known_distances(source, target, expected):
    settings = ({}, {"substitution": 2}, {"swap": 1})
    assert tuple(edit_distance(source, target, **costs) for costs in settings) == expected


def test_agrees_with_rapidfuzz_and_with_its_own_alignment():
    rng = random.Random(0)
    for _ in range(500):
        a, b = ("".join(rng.choices("abé😀", k=rng.randrange(9))) for _ in range(2))
        weights = tuple(rng.randrange(1, 5) for _ in range(3))
        costs = dict(zip(("insertion", "deletion", "substitution"), weights, strict=True))
        assert edit_distance(a, b, **costs) == Levenshtein.distance(a, b, weights=weights)
        assert edit_distance(a, b, swap=1) == OSA.distance(a, b)
        steps = align(a, b, **costs, swap=1.5)
        assert "".join(step.source for step in steps) == a
        assert "".join(step.target for step in steps) == b
        assert sum(step.cost for step in steps) == edit_distance(a, b, **costs, swap=1.5)


def test_alignment_names_its_steps():
    assert align("east", "csar", swap=1) == [
        ("substitution", "e", "c", 1),
        ("swap", "as", "sa", 1),
        ("substitution", "t", "r", 1),
    ]


def test_tokens_and_a_cost_for_each_pair():
    def cost(old, new):
        return 0.25 if (old, new) == ("u", "you") else 1

    assert edit_distance(["see", "u"], ["see", "you", "!"], substitution=cost) == 1.25
    assert edit_distance(["you"], ["u"], substitution=cost) == 1
    assert align(["u"], ["you"], substitution=cost) == [("substitution", ["u"], ["you"], 0.25)]


@pytest.mark.parametrize("costs", [{"swap": -1}, {"deletion": "1"}, {"insertion": float("nan")}])
def test_bad_costs(costs):
    with pytest.raises(InputError, match="must be a number"):
        edit_distance("a", "b", **costs)


def test_bad_items():
    with pytest.raises(InputError, match="NoneType"):
        edit_distance(None, "b")
    with pytest.raises(InputError, match="limit"):
        edit_distance("a" * 10**5, "b" * 10**5)
