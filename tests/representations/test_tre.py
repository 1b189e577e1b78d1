import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from paradox import InputError
from paradox.representations import tre
from paradox.representations.composing import Forest
from paradox.representations.reconstruction import edit_distance

DISTANCES = ["cosine", "l1", "l2"]
PAIRS = list(itertools.product("abcdefgh", "stuvwxyz"))
DEEP = [((a, b), c) for a, b, c in itertools.product("abcd", repeat=3)] + list(
    itertools.product("abcd", repeat=2)
)
derivations = st.recursive(st.sampled_from("abc"), lambda each: st.tuples(each, each), max_leaves=5)


def composed(trees, shape=(6,), linear=False):
    random, primitives = np.random.default_rng(1), {}
    left, right = (
        random.standard_normal((shape[-1], shape[-1])) / 2 if linear else np.eye(shape[-1]) for _ in "PQ"
    )

    def vector(tree):
        if isinstance(tree, str):
            return primitives.setdefault(tree, random.standard_normal(shape))
        return vector(tree[0]) @ left + vector(tree[1]) @ right

    return np.array(list(map(vector, trees)))


@pytest.mark.parametrize("distance", DISTANCES)
def test_a_sum_has_no_error_also_when_held_out(distance):
    fit = tre(PAIRS, composed(PAIRS), distance, held_out=0.25)
    assert fit.held_out.sum() == 16
    assert fit.per_item.max() < 1e-5
    assert fit.shuffled.held_out_mean > 0.3


@pytest.mark.parametrize("shape", [(3,), (5, 3)])
@pytest.mark.parametrize("distance", DISTANCES)
def test_a_linear_composition_is_found_where_a_sum_fails(distance, shape):
    vectors = composed(DEEP, shape, linear=True)
    added = tre(DEEP, vectors, distance, held_out=0.2)
    fits = (tre(DEEP, vectors, distance, "linear", held_out=0.2, seed=seed) for seed in (1, 2, 3))
    assert any(fit.per_item.mean() < 1e-3 * added.per_item.mean() for fit in fits)  # one may be a local best
    assert tre(DEEP[:4], vectors[:4], distance, "linear").predict(DEEP[:2]).shape == (2, *shape)


def test_noise_fits_in_training_and_not_when_held_out():
    unique = [(f"a{n}", f"b{n}") for n in range(40)]
    fit = tre(unique, np.random.default_rng(1).standard_normal((40, 50)), held_out=[0, 1, 2])
    assert fit.mean < 1e-9
    assert fit.shuffled.mean < 1e-9
    assert fit.held_out_mean == 1
    fit = tre(PAIRS, np.random.default_rng(1).standard_normal((64, 50)), held_out=0.25)
    assert fit.held_out_mean == pytest.approx(1, abs=0.1)


def test_l1_reaches_the_linear_programmes_optimum():
    random = np.random.default_rng(2)
    vectors = composed(PAIRS) + 0.3 * random.standard_t(2, (64, 6))
    counts = Forest(PAIRS).counts.toarray()
    dual = [-linprog(-column, A_eq=counts.T, b_eq=np.zeros(16), bounds=(-1, 1)).fun for column in vectors.T]
    assert tre(PAIRS, vectors, "l1").per_item.sum() == pytest.approx(sum(dual), rel=3e-4)


def test_cosine_improves_on_least_squares_and_ignores_length():
    random = np.random.default_rng(2)
    vectors = composed(PAIRS) + random.standard_normal((64, 6))
    predicted = tre(PAIRS, vectors, "l2").predict(PAIRS)
    cosines = (
        (predicted * vectors).sum(1) / np.linalg.norm(predicted, axis=1) / np.linalg.norm(vectors, axis=1)
    )
    assert tre(PAIRS, vectors).mean < 1 - cosines.mean()
    assert tre(PAIRS, vectors * random.uniform(0.1, 9, (64, 1))).mean == pytest.approx(
        tre(PAIRS, vectors).mean, rel=1e-3
    )


@given(st.lists(derivations, min_size=2, max_size=6))
def test_near_derivations_have_near_vectors(trees):
    random = np.random.default_rng(len(trees))
    vectors = Forest(trees, "abc").counts @ np.eye(3) / 2 + 0.01 * random.standard_normal((len(trees), 3))
    error = np.abs(vectors - Forest(trees, "abc").counts @ np.eye(3) / 2).sum(1).max()
    for (a, x), (b, y) in itertools.combinations(zip(trees, vectors, strict=True), 2):
        assert np.abs(x - y).sum() <= edit_distance(a, b) + 2 * error + 1e-9


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [
        ("a", "a", 0),
        ("a", "b", 1),
        (("a", "b"), "a", 1),
        (("a", "b"), ("b", "a"), 2),
        ((("a", "b"), "c"), ("a", "c"), 1),
    ],
)
def test_edit_distance(first, second, distance):
    assert edit_distance(first, second) == edit_distance(second, first) == distance


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"vectors": np.eye(3)}, "2 derivations and 3 vectors"),
        ({"vectors": [[1, 0], [np.inf, 1]]}, "Row 1 of vectors"),
        ({"vectors": [[0, 0], [1, 1]]}, "Row 0 of vectors is zero"),
        ({"derivations": ["a", ("a", "b", "c")]}, "Derivation 1 has a node with 3 children"),
        ({"derivations": ["a", ("a", None)]}, "Derivation 1 has None"),
        ({"derivations": "ab"}, "must be a list"),
        ({"distance": "L2"}, "distance must be"),
        ({"composition": "sum"}, "composition must be"),
        ({"held_out": 1.5}, "held_out must be"),
        ({"held_out": [2]}, "held_out must be"),
        ({"held_out": [True, True]}, "no item to fit"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        tre(**{"derivations": ["a", ("a", "b")], "vectors": np.eye(2)} | change)


def test_a_bracketed_string_is_no_primitive():
    with pytest.raises(InputError, match="Give nested pairs"):
        tre(["(red ring)", "(blue star)"], np.eye(2))
