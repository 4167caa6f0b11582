"""One neighbourhood's weights and their stability, against independent answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from sklearn.manifold._locally_linear import barycenter_weights

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers._numerics.svd import leading_eigenpairs
from lle_helpers.stability import tolerated_noise
from lle_helpers.weights import spectrum


@st.composite
def neighborhoods(draw):
    d = draw(st.integers(1, 4))
    K, D = d + draw(st.integers(2, 20)), d + draw(st.integers(0, 20))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    X_i = rng.normal(size=(K, D)) + rng.normal(size=D)
    X_i[:, d:] *= draw(st.sampled_from([0, 1e-6, 0.05, 1]))
    return X_i, d


def shortest_solution(X_i, d):
    projected = X_i @ np.linalg.svd(X_i)[2][:d].T
    return np.linalg.lstsq(np.c_[np.ones(len(X_i)), projected].T, np.eye(d + 1)[0])[0]


@given(neighborhoods())
def test_ldr_weights_solve_the_constrained_problem(case):
    X_i, d = case
    w = lle.ldr_weights(X_i, d)
    assert w == pytest.approx(shortest_solution(X_i, d), abs=1e-9)
    assert len(w) * w @ w == pytest.approx(1 / (1 - spectrum(X_i, d).alpha))


@pytest.mark.parametrize("D, d", [(2, 1), (3, 2), (3, 3), (8, 2), (40, 3), (40, 5)])
@pytest.mark.parametrize("thickness", [0, 0.1, 0.5, 1])
def test_a_stack_agrees_with_its_members(D, d, thickness):
    stack = np.random.default_rng(D).normal(size=(2, 200, 12, D))
    stack[..., d:] *= thickness / D**0.5
    stack[1, :, :, 0] *= np.logspace(0, 7, 200)[:, None]
    expected = [[shortest_solution(X_i, d) for X_i in half] for half in stack]
    assert np.abs(lle.ldr_weights(stack, d) - expected).max() < 1e-7


def test_a_tie_at_lambda_d_gives_the_shortest_of_the_valid_weights():
    X_i = np.array([[1, 0], [0, 1], [0, 0]])
    for angle in np.linspace(0, 3, 7):
        turn = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        assert lle.ldr_weights(X_i @ turn, 1) == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize("d", [2, 3, 5])
def test_a_tie_still_gives_a_leading_subspace(d):
    for p in range(6, 70):
        gram = np.eye(p) + 1
        basis = leading_eigenpairs(gram[None], d)[1][0]
        assert basis.T @ basis == pytest.approx(np.eye(d), abs=1e-12)
        assert np.trace(basis.T @ gram @ basis) == pytest.approx(p + d)


@given(neighborhoods(), st.sampled_from([1e-7, 1e-3, 1.0]))
def test_lle_weights_follow_scikit_learn(case, reg):
    X_i, _ = case
    expected = barycenter_weights(0 * X_i[:1], X_i, np.arange(len(X_i))[None], reg)[0]
    assert lle.lle_weights(X_i, reg) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("K, D", [(3, 6), (6, 6), (7, 6), (12, 3)])
def test_no_regulariser_is_the_limit_of_a_small_one(K, D):
    X_i = np.random.default_rng(K).normal(size=(K, D))
    assert lle.lle_weights(X_i, 0) == pytest.approx(lle.lle_weights(X_i, 1e-14), abs=1e-7)
    if K > D:
        assert lle.lle_weights(X_i, 0) == pytest.approx(shortest_solution(X_i, D))


@pytest.mark.parametrize("seed", range(12))
def test_worst_direction_matches_a_search_over_finite_differences(seed):
    rng = np.random.default_rng(seed)
    d, K, D = 1 + seed % 2, 4 + seed % 4, 2 + seed % 5
    X_i = rng.normal(size=(K, D)) + rng.normal(size=D) / 2
    steps = 1e-6 * np.eye(K * D).reshape(-1, K, D)
    jacobian = (lle.ldr_weights(X_i + steps, d) - lle.ldr_weights(X_i - steps, d)) / 2e-6

    def loss(v):  # the largest v'·dw over ‖E‖₂ ≤ 1 is a nuclear norm
        return -np.linalg.norm((jacobian @ v).reshape(K, D), "nuc") / np.linalg.norm(v)

    best = -min(optimize.minimize(loss, v).fun for v in rng.normal(size=(6, K)))
    E = lle.worst_direction(X_i, d)
    assert np.linalg.norm(E, 2) == pytest.approx(1)
    assert np.linalg.norm(E.ravel() @ jacobian) == pytest.approx(best, rel=1e-3)


def test_bounds_use_the_true_size_of_the_noise():
    X_i, E = samples.neighborhood(9, 0.2), samples.unit_noise(9, 6)
    once, scaled = lle.perturb(X_i, E, 1e-3, 2), lle.perturb(X_i, 100 * E, 1e-5, 2)
    assert (scaled.paper_bound, scaled.sharp_bound) == pytest.approx(
        (once.paper_bound, once.sharp_bound)
    )
    assert once.applies and not lle.perturb(X_i, 100 * E, 1e-3, 2).applies
    assert not lle.perturb(3 * X_i, E, 1e-3, 2).applies
    assert lle.perturb(X_i, E, 0.5, 2).sharp_bound == np.inf
    assert lle.perturb(X_i, E, 0, 2).change == 0


@given(neighborhoods())
def test_tolerated_noise_moves_the_weights_by_at_most_the_share(case):
    X_i, d = case
    local = spectrum(X_i, d)
    eps = float(tolerated_noise(local.lambda_d - local.lambda_next, local.alpha, 0.1))
    result = lle.perturb(X_i, lle.worst_direction(X_i, d), eps, d)
    assert result.change <= result.sharp_bound == pytest.approx(0.1 * np.linalg.norm(result.w))


@pytest.mark.parametrize("D", [8, 200])
@pytest.mark.parametrize("thinnest", [1e-3, 1e-7, 1e-10])
def test_unregularised_weights_are_shared_between_copies_of_a_neighbour(D, thinnest):
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(rng.normal(size=(D, 6))).Q.T
    distinct = rng.normal(size=(40, 6, 6)) * np.geomspace(1, thinnest, 6) @ axes
    w = lle.lle_weights(distinct, reg=0)
    shared = np.c_[w[:, :1] / 2, w[:, :1] / 2, w[:, 1:]]
    found = lle.lle_weights(distinct[:, [0, *range(6)]], reg=0)
    assert found == pytest.approx(shared, rel=0.01, abs=0.01)
