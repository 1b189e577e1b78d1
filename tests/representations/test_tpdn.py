import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paradox import InputError
from paradox.representations import digits, fit_tpdn, ridge
from paradox.representations.roles import SCHEMES, assign, valid_under

RANDOM = np.random.default_rng(1)
SEQUENCES = [tuple(RANDOM.integers(4, size=RANDOM.integers(1, 5)).tolist()) for _ in range(900)]
TREES = list(map(digits.tree, SEQUENCES))


def planted(scheme, role_dim=6, fillers=None):
    random, roles = np.random.default_rng(2), {}
    fillers = random.standard_normal((4, 4)) if fillers is None else fillers
    products = [
        sum(
            np.outer(fillers[f], roles.setdefault(r, random.standard_normal(role_dim)))
            for f, r in zip(*each, strict=True)
        )
        for each in zip(SEQUENCES, assign(SEQUENCES, scheme, TREES), strict=True)
    ]
    return np.reshape(products, (len(SEQUENCES), -1)) @ random.standard_normal((products[0].size, 20)) + 3


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("ltr", [0, 1, 2, 3, 4]),
        ("rtl", [4, 3, 2, 1, 0]),
        ("bi", [(0, 4), (1, 3), (2, 2), (3, 1), (4, 0)]),
        ("wickel", [(None, 3), (4, 7), (3, 9), (7, 6), (9, None)]),
        ("tree", ["LLL", "LLRL", "LLRR", "LR", "R"]),
        ("bow", [0] * 5),
    ],
)
def test_the_published_roles(scheme, expected):
    sequence = (4, 3, 7, 9, 6)
    assert list(assign([sequence], scheme, [digits.tree(sequence)])[0]) == expected


@pytest.mark.parametrize(
    ("sequence", "paths"),
    [((3, 1, 1, 6), "L RLL RLR RR"), ((5, 2, 3, 1, 9, 7), "LL LRLL LRLR LRRL LRRR R"), ((7,), "L")],
)
def test_the_published_digit_trees(sequence, paths):
    assert assign([sequence], "tree", [digits.tree(sequence)]) == [tuple(paths.split())]


def test_the_tasks():
    found = [task((4, 3, 7, 9, 6)) for task in digits.TASKS.values()]
    assert found == [(4, 3, 7, 9, 6), (6, 9, 7, 3, 4), (3, 4, 6, 7, 9), (4, 6, 3, 9, 7)]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_planted_structure_has_no_error_and_noise_no_fit(scheme):
    vectors = planted(scheme)
    fit = fit_tpdn(SEQUENCES, vectors, scheme, TREES)
    np.testing.assert_allclose(fit.predict(SEQUENCES, TREES), vectors, atol=1e-3)
    noise = np.random.default_rng(3).standard_normal(vectors.shape)
    fit = fit_tpdn(SEQUENCES[:600], noise[:600], scheme, TREES[:600])
    assert abs(fit.r2(SEQUENCES[600:], noise[600:], TREES[600:])) < 0.015


def test_a_scheme_imitates_those_that_it_holds_and_no_other():
    vectors = planted("ltr")
    fits = {s: fit_tpdn(SEQUENCES, vectors, s).r2(SEQUENCES, vectors) for s in ("bi", "rtl", "bow")}
    assert fits["bi"] > 0.9999
    assert 0.9 > fits["rtl"] > fits["bow"]


@pytest.mark.parametrize("fixed", [False, True])
def test_the_role_dimension_limits_the_fit(fixed):
    fillers = np.random.default_rng(4).standard_normal((4, 3))
    vectors = planted("bi", 2, fillers)
    options = {"fillers": dict(enumerate(fillers))} if fixed else {}
    enough, short = (fit_tpdn(SEQUENCES, vectors, "bi", role_dim=k, **options) for k in (2, 1))
    assert enough.role_vectors.shape[1] == 2
    assert enough.r2(SEQUENCES, vectors) > 0.999 > 0.9 > short.r2(SEQUENCES, vectors)


def test_fixed_fillers_serve_for_a_token_that_was_never_fitted():
    fillers = np.random.default_rng(4).standard_normal((4, 2))
    vectors = planted("ltr", fillers=fillers)
    rows = [row for row, each in enumerate(SEQUENCES) if 3 not in each]
    fit = fit_tpdn([SEQUENCES[row] for row in rows], vectors[rows], fillers=dict(enumerate(fillers)))
    assert fit.r2(SEQUENCES, vectors) > 0.9999


def test_an_unseen_binding_adds_nothing_unless_the_roles_share_a_part():
    vectors = planted("bow")
    longer = [(0, 1, 2, 3, 3)]
    plain, shared = (fit_tpdn(SEQUENCES, vectors, shared=each) for each in (False, True))
    np.testing.assert_allclose(plain.predict(longer), plain.predict([longer[0][:4]]))
    np.testing.assert_allclose(plain.predict([("new",)]), plain.predict([()]))
    right = fit_tpdn(SEQUENCES, vectors, "bow").predict(longer)
    assert abs(shared.predict(longer) - right).max() < 0.1 * abs(plain.predict(longer) - right).max()


@pytest.mark.parametrize("largest_direct", [7000, 0])
@pytest.mark.parametrize("scheme", ["bow", "ltr"])  # fewer features than rows, and more
def test_all_four_solvers_give_textbook_ridge_regression(scheme, largest_direct, monkeypatch):
    monkeypatch.setattr(ridge, "LARGEST_DIRECT", largest_direct)
    random = np.random.default_rng(5)
    sequences = [random.integers(60, size=random.integers(1, 9)).tolist() for _ in range(200)]
    vectors, columns = random.standard_normal((150, 5)) + 2, {}
    x = np.zeros((200, 480))
    for row, (tokens, roles) in enumerate(zip(sequences, assign(sequences, scheme), strict=True)):
        for pair in zip(tokens, roles, strict=True):
            x[row, columns.setdefault(pair, len(columns))] += 1
    x -= x[:150].mean(0)
    weights = np.linalg.solve(x[:150].T @ x[:150] + 0.7 * np.eye(480), x[:150].T @ vectors)
    found = fit_tpdn(sequences[:150], vectors, scheme, ridge=0.7).predict(sequences[150:])
    np.testing.assert_allclose(found, x[150:] @ weights + vectors.mean(0), atol=0.01)


def test_roles_can_be_a_function():
    vectors = planted("ltr")
    fit = fit_tpdn(SEQUENCES, vectors, lambda tokens: [f"slot {n}" for n in range(len(tokens))])
    assert fit.r2(SEQUENCES, vectors) > 0.9999


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"vectors": np.ones((3, 2))}, "2 sequences and 3 vectors"),
        ({"vectors": [[1, 2], [1, np.nan]]}, "Row 1 of vectors holds NaN"),
        ({"vectors": [[1, 2], [1]]}, "equally many"),
        ({"vectors": [["1", "2"], ["1", "3"]]}, "must be numbers"),
        ({"vectors": [1, 2]}, r"shape \(sequences, dimensions\)"),
        ({"sequences": ["a b", "b"]}, "Sequence 0 is 'a b'. Give a list of tokens"),
        ({"sequences": [[["a"]], ["b"]]}, "A token must be"),
        ({"sequences": [[], []]}, "empty"),
        ({"roles": "left"}, "roles must be"),
        ({"roles": lambda tokens: [0]}, "Sequence 0 has 2 tokens"),
        ({"roles": "tree"}, "need trees"),
        ({"roles": "tree", "trees": [("a", "b")]}, "2 sequences and 1 trees"),
        ({"roles": "tree", "trees": [("a", "b", "c"), "b"]}, "Tree 0 has a node with 3 children"),
        ({"roles": "tree", "trees": [("b", "a"), "b"]}, "Tree 0 has the leaves"),
        ({"fillers": {"a": [1.0]}}, "no vector for 'b'"),
        ({"role_dim": 0}, "role_dim must be"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        fit_tpdn(**{"sequences": [["a", "b"], ["b"]], "vectors": np.eye(2)} | change)


def test_the_analogy_of_the_paper_holds_from_the_left_only():
    trees = [("I", ("see", "now")), ("I", "see"), ("you", ("know", "now")), ("you", "know")]
    assert valid_under(*trees) == ["ltr", "bow"]


@given(
    st.lists(
        st.recursive(st.sampled_from("ab"), lambda t: st.tuples(t, t), max_leaves=3), min_size=4, max_size=4
    )
)
def test_analogies_nest_as_the_schemes_do(trees):
    valid = set(valid_under(*trees))
    assert not valid or "bow" in valid
    assert "bi" not in valid or {"ltr", "rtl"} <= valid
    assert valid_under(trees[0], trees[1], trees[0], trees[1]) == list(SCHEMES)


def test_tensors_give_what_lists_give():
    torch = pytest.importorskip("torch")
    random = np.random.default_rng(1)
    tokens, vectors = random.integers(5, size=(60, 3)), random.standard_normal((60, 4))
    expected = fit_tpdn(tokens.tolist(), vectors).predict(tokens.tolist())
    in_graph = [torch.tensor(row, requires_grad=True) * 1 for row in vectors]
    for sequences in (
        torch.tensor(tokens),
        list(torch.tensor(tokens)),
        [list(row) for row in torch.tensor(tokens)],
    ):
        fit = fit_tpdn(sequences, in_graph, roles=lambda each: torch.arange(len(each)))
        assert fit.predict(sequences) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(InputError, match="found a ndarray"):
        fit_tpdn(tokens, vectors, roles=tokens)
