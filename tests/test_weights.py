"""One neighbourhood's weights and their stability, against independent answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from sklearn.manifold._locally_linear import barycenter_weights

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers._numerics import lanczos, tridiagonal
from lle_helpers._numerics.directions import leading_eigenpairs
from lle_helpers._numerics.inputs import generic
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


@pytest.mark.parametrize("p", [3, 12, 40])
def test_iteration_is_not_fooled_by_a_start_that_misses_the_top_direction(p):
    start, top = np.linalg.qr(np.c_[generic(1, p)[0], np.ones(p)]).Q.T
    gram = np.outer(top, top) + 0.9 * np.outer(start, start)
    basis, _ = leading_eigenpairs(np.tile(gram, (500, 1, 1)), 1)
    assert np.abs(basis[:, :, 0] @ start).max() < 1e-9


@pytest.mark.parametrize("p", [4, 12, 40])
@pytest.mark.parametrize("top", [[1, 1], [1, 1, 0.5], [1, 1, 0.99, 0.1]])
def test_a_repeated_eigenvalue_is_found_twice(p, top):
    gram = np.diag(np.pad(top, (0, p - len(top))) * 1.0)
    basis, _ = leading_eigenpairs(np.tile(gram, (100, 1, 1)), 2)
    assert np.abs(basis @ basis.mT - (gram == 1)).max() < 1e-9


@pytest.mark.parametrize("p, d", [(3, 2), (12, 1), (12, 2), (30, 3), (50, 2), (250, 2)])
@pytest.mark.parametrize("decay", [0.05, 0.5, 0.9, 0.99])
def test_leading_subspace_is_exact_whatever_the_gap(p, d, decay):
    rng = np.random.default_rng(p)
    axes = np.linalg.qr(rng.normal(size=(1200 // p + 1, p, p))).Q
    values = np.cumprod(decay ** rng.uniform(0.2, 1, (len(axes), p)), axis=1)
    basis, share = leading_eigenpairs(axes * values[:, None, :] @ axes.mT, d)
    assert np.abs(axes[:, :, d:].mT @ basis).max() < 1e-9
    assert np.abs(basis.mT @ basis - np.eye(d)).max() < 1e-12
    assert np.all(share <= values[:, d - 1] / values.sum(axis=1) * (1 + 1e-9))


@pytest.mark.parametrize("p, d", [(2, 1), (3, 2), (15, 2), (36, 3)])
@pytest.mark.parametrize("m", [40, 300, 700])
def test_the_tridiagonal_route_needs_no_rescue_at_a_small_gap(m, p, d):
    buffer_size = np.getbufsize()
    assert_needs_no_rescue(tridiagonal, 0.95 ** np.arange(p), m, d)
    assert np.getbufsize() == buffer_size


@pytest.mark.parametrize("p, d", [(25, 2), (60, 1), (100, 2), (100, 3)])
def test_lanczos_needs_no_rescue_under_a_long_tail_as_in_photographs(p, d):
    assert_needs_no_rescue(lanczos, np.r_[15, np.arange(2, p + 1) ** -0.5], 60, d)


def assert_needs_no_rescue(method, values, m, d):
    p, values = len(values), values / values.sum()
    axes = np.linalg.qr(np.random.default_rng(p).normal(size=(m, p, p))).Q
    vectors, others = method.leading_vectors(7 * axes * values @ axes.mT, np.full(m, 1 / 7), d)
    leaks = np.abs(np.einsum("dmp,mpq->dmq", vectors, axes[:, :, d:])).max(axis=(0, 2))
    assert np.mean((leaks < 1e-11) & (others < values[d - 1])) > 0.9
    assert np.all(others >= values[d])


@pytest.mark.parametrize("p", [30, 100])
@pytest.mark.parametrize("floor", [0, 0.05, 0.4])
@pytest.mark.parametrize("hidden", [1.01, 1.5, 3])
def test_lanczos_allows_for_an_eigenvalue_that_its_start_cannot_reach(p, floor, hidden):
    values = np.r_[hidden, 2, 1, np.linspace(0.9, 1, p - 3) * floor]
    axes = np.linalg.qr(np.c_[generic(1, p)[0], np.eye(p)[:, 1:]]).Q
    unseen, seen = axes[:, [1]], np.delete(axes, 1, axis=1)
    seen = seen @ np.linalg.qr(np.random.default_rng(p).normal(size=(20, p - 1, p - 1))).Q
    gram = hidden * unseen @ unseen.T + seen * values[1:] @ seen.mT
    basis, _ = leading_eigenpairs(gram, 2)
    assert np.einsum("mpd,mpq,mqd->m", basis, gram, basis) == pytest.approx(2 + hidden)


@pytest.mark.parametrize("d", [2, 3, 5])
def test_a_tie_still_gives_a_leading_subspace(d):
    for p in range(6, 70):
        gram = np.eye(p) + 1
        basis = leading_eigenpairs(gram[None], d)[0][0]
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
