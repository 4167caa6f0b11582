"""Neighbours and embeddings, against independent answers."""

import mpmath
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.manifold import LocallyLinearEmbedding

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers._numerics import factors, neighbors, solver
from lle_helpers.embedding import ldr_matrix, windows
from lle_helpers.recovery import recovery_error


def parabola(n):
    i = np.arange(n)
    t = (i + 0.3 * np.sin(i * i)) / n
    return np.c_[t, t * t]


def lifted(X, D):
    return np.sin(X @ np.random.default_rng(0).normal(size=(X.shape[1], D)) / 20 + np.arange(D))


ROLL = samples.swiss_roll(700)[0]
CLOUDS = {
    "roll": ROLL,
    "roll in 15": lifted(ROLL, 15),
    "roll in 300": lifted(ROLL, 300),
    "digits": load_digits().data[:700] + samples.with_noise(np.zeros((700, 64)), 0.01),
    "no structure": np.random.default_rng(0).normal(size=(700, 20)),
}


@pytest.mark.parametrize(
    "n, expected", [(100, 3.00397967e-12), (1000, 2.99665836e-19), (4000, 1.82089537e-23)]
)
def test_eigenvalues_match_sixty_digit_references(n, expected):
    assert lle.embed(parabola(n), 1, K=6).eigenvalues[0] == pytest.approx(expected, 1e-4, 0)


def test_eigenvalue_far_below_rounding_matches_mpmath():
    X = parabola(24) * [1, 1e-3]
    result = lle.embed(X, 1, K=4)
    with mpmath.workdps(60):
        A = mpmath.eye(24)
        for i, row in enumerate(result.W.tolil().rows):
            X_i = mpmath.matrix(X[row].tolist()) - mpmath.matrix([X[i].tolist()] * 4)
            u = mpmath.svd_r(X_i)[0][:, 0]
            P1 = mpmath.ones(4, 1) - u * sum(u)
            for j, value in zip(row, P1 / sum(P1), strict=True):
                A[i, j] = -value
        expected = float(sorted(mpmath.svd_r(A, compute_uv=False))[1] ** 2)
    assert expected < 1e-18
    assert result.eigenvalues[0] == pytest.approx(expected, 1e-4, 0)


@pytest.mark.parametrize("name", CLOUDS)
@pytest.mark.parametrize("d, rule", [(1, "K"), (2, "radius"), (3, "K")])
def test_embedding_matches_a_dense_svd(name, d, rule):
    X = CLOUDS[name]
    n, apart = len(X), cdist(X, X) + np.diag(np.full(len(X), np.inf))
    twelfth = np.sort(apart, axis=1)[:, [11]]
    reach = twelfth if rule == "K" else 1.01 * twelfth.max()
    result = lle.embed(X, d, **{rule: 12 if rule == "K" else reach})
    W = result.W.toarray()
    assert np.array_equal(W != 0, apart <= reach)
    for i in range(0, n, 23):
        assert W[i, W[i] != 0] == pytest.approx(lle.ldr_weights(X[W[i] != 0] - X[i], d), abs=1e-8)
    _, values, vectors = np.linalg.svd(np.eye(n) - W)
    assert result.Y.T @ result.Y / n == pytest.approx(np.eye(d), abs=1e-9)
    assert np.abs(result.Y.mean(axis=0)).max() < 1e-9
    assert result.eigenvalues == pytest.approx(values[::-1][1 : d + 1] ** 2, 1e-6, 1e-26)
    lowest = vectors[-d - 1 :]
    assert np.abs(result.Y - lowest.T @ (lowest @ result.Y)).max() < 1e-5


@pytest.mark.parametrize("name", CLOUDS)
def test_plain_lle_agrees_with_scikit_learn(name):
    model = LocallyLinearEmbedding(n_neighbors=12, eigen_solver="dense").fit(CLOUDS[name])
    result = lle.embed(CLOUDS[name], 2, K=12, method="lle")
    assert recovery_error(result.Y, model.embedding_) < 1e-4
    assert result.eigenvalues.sum() == pytest.approx(model.reconstruction_error_, rel=1e-4)


def assert_finds_the_nearest(X, K):
    apart = cdist(X, X) + np.diag(np.full(len(X), np.inf))
    found = np.take_along_axis(apart, neighbors.nearest(X, K).indices.reshape(-1, K), axis=1)
    assert np.allclose(np.sort(found), np.sort(apart)[:, :K], neighbors.TIE, 0)


@pytest.mark.parametrize("spread", [1, 1e3, 1e7])
@pytest.mark.parametrize("D, K", [(1, 30), (2, 7), (2, 60), (12, 7), (40, 7), (200, 7), (200, 300)])
def test_search_is_exact_where_float32_cannot_tell(D, K, spread):
    rng, n = np.random.default_rng(0), 1100
    X = rng.normal(size=(n, D)) + spread * rng.normal(size=(3, D))[rng.integers(3, size=n)]
    assert_finds_the_nearest(X, K)


@pytest.mark.parametrize("D, K", [(2, 40), (6, 5), (6, 150), (15, 12)])
def test_search_is_exact_where_the_density_jumps(D, K):
    rng = np.random.default_rng(0)
    clump = rng.integers(12, size=1500)
    X = rng.normal(size=(12, D))[clump] + 0.5 ** clump[:, None] * rng.standard_t(2, (1500, D))
    assert_finds_the_nearest(X, K)


@pytest.mark.parametrize("D", [2, 40])
def test_of_equally_near_rows_the_more_central_is_the_neighbour(D):
    X = np.pad(np.arange(30.0)[:, None] ** [1, 0], ((0, 0), (0, D - 2)))
    found = neighbors.nearest(X, 5)
    assert 13 in found.of(10) and 17 in found.of(20)


@pytest.mark.parametrize("X, K", [(parabola(900), 8), (CLOUDS["no structure"], 60)])
def test_sparse_and_dense_factors_solve_both_ways(X, K):
    W = lle.embed(X, 1, K=K).W
    A, solve = np.eye(len(X)) - W.toarray(), factors.factor(W)
    for matrix, transposed in ((A, False), (A.T, True)):
        B = np.random.default_rng(1).normal(size=(2, len(X))) @ matrix.T
        assert np.abs(solve(B, transposed) @ matrix.T - B).max() < 1e-8


@pytest.mark.parametrize("n", [8, 80])
def test_a_last_pivot_of_exactly_zero_still_gives_the_null_vector(n, monkeypatch):
    monkeypatch.setattr(factors, "SHIFT", 1e-16)  # which 1 + SHIFT rounds away
    W = sparse.csr_array(np.roll(np.eye(n), 1, axis=1))
    null = factors.factor(W)(np.ones((1, n)), False)[0]
    assert null / null[0] == pytest.approx(1)


@pytest.mark.parametrize("K", [8, 60])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_shared_products_keep_their_digits_far_from_the_centre(K, offset):
    X = samples.with_noise(lifted(ROLL[:300], 130), 0.01)
    X[:100] += offset
    near = neighbors.nearest(X, K)
    expected = lle.ldr_weights(X[near.indices.reshape(-1, K)] - X[:, None], 2)
    assert np.abs(ldr_matrix(X, near, 2).data - expected.ravel()).max() < 1e-9


@pytest.mark.parametrize("D, K", [(70, 90), (200, 45), (200, 90)])
def test_large_neighbourhoods_match_a_direct_computation(D, K):
    X = samples.with_noise(lifted(ROLL[:200], D), 0.02)
    paper, plain = (lle.embed(X, 2, K=K, method=method).W.toarray() for method in ("ldr", "lle"))
    thickness = lle.diagnose(X, 2, K=K).thickness
    for i in range(0, 200, 9):
        X_i = X[near := paper[i] != 0] - X[i]
        U, values, _ = np.linalg.svd(X_i)
        ridge = 1e-3 * np.sum(X_i**2) * np.eye(K)
        expected = U[:, 2:] @ U[:, 2:].sum(axis=0), np.linalg.solve(X_i @ X_i.T + ridge, np.ones(K))
        for W, w in zip((paper, plain), expected, strict=True):
            assert W[i, near] == pytest.approx(w / w.sum(), abs=1e-9)
        assert thickness[i] == pytest.approx(values[2] / values[1])


@pytest.mark.parametrize("seed", range(20))
def test_the_next_eigenvalue_survives_beside_exact_zeros(seed):
    X = np.random.default_rng(seed).normal(size=(5, 3))[[0, 1, 2, 3, 4, 4]]
    for points, d in ((X, 3), (X[:3, :1], 1)):
        W = lle.embed(points, d, K=len(points) - 1).W.toarray()
        centring = np.eye(len(W)) - 1 / len(W)
        values = np.linalg.svd((np.eye(len(W)) - W) @ centring, compute_uv=False)[::-1]
        found = lle.diagnose(points, d, K=len(points) - 1).eigenvalues
        assert found == pytest.approx(values[1 : d + 2] ** 2, 1e-2, 1e-18)


def test_a_window_slides_by_its_shift_and_stays_inside():
    assert windows(20, 6, shift=2).of(10).tolist() == [9, 11, 12, 13, 14, 15]
    assert windows(20, 6, shift=-3).of(2).tolist() == [0, 1, 3, 4, 5, 6]
    with pytest.raises(lle.Refusal, match="even K"):
        windows(20, 5)

    table = windows(5, 2).indices.reshape(5, 2)
    assert table.tolist() == [[1, 2], [0, 2], [1, 3], [2, 4], [2, 3]]


def test_the_photograph_is_ordered_by_angle():
    degrees = np.linspace(0, 270, 300)
    assert recovery_error(lle.embed(samples.photographs(degrees), 1, K=6).Y, degrees) < 0.03


def test_an_unconverged_vector_is_never_returned(monkeypatch):
    monkeypatch.setattr(solver, "MAX_ROUNDS", 2)
    with pytest.raises(ValueError, match="too crowded"):
        lle.embed(CLOUDS["no structure"], 2, K=12)


def test_a_mode_that_only_separates_duplicate_rows_is_found():
    X = np.random.default_rng(0).normal(size=(5, 3))[[0, 1, 2, 3, 3]]
    result = lle.embed(X, 3, K=4, method="lle", reg=10)
    values = np.linalg.svd(np.eye(5) - result.W.toarray(), compute_uv=False)
    assert result.eigenvalues == pytest.approx(values[::-1][1:4] ** 2)


def test_a_line_that_could_fold_at_a_hinge_stays_straight():
    z = np.r_[np.arange(8), 9.2 + 1.5 * np.arange(8)][:, None]
    result = lle.embed(z * [1, 2], 1, K=2)
    assert np.linalg.matrix_rank(np.eye(16) - result.W.toarray()) < 14
    assert recovery_error(result.Y, z) < 1e-12


def decays(n):
    return np.exp(-np.outer(1 + np.linspace(0, 1, n), np.linspace(0, 3, 10)))


def bumps(n, width):
    return np.exp(-((np.linspace(0, 1, n)[:, None] - np.linspace(0, 1, 12)) ** 2) / width)


def test_a_nearly_flat_curve_gets_eigenvectors_and_not_a_projection():
    result = lle.embed(decays(5000), 3, K=12)
    assert np.mean((result.Y - result.W @ result.Y) ** 2) < 1e-28


TURNED = {
    "decays": (decays(20_000), 2, {"K": 12}),
    "narrow bumps": (bumps(1000, 0.02), 4, {"K": 12}),
    "bumps with many zero eigenvalues": (bumps(5000, 0.2), 4, {"K": 12}),
    "no regulariser": (ROLL, 2, {"K": 12, "method": "lle", "reg": 0}),
    "whole numbers": (load_digits().data[:700], 2, {"K": 14}),
    "grid": (samples.cylinder(np.indices((15, 20)).reshape(2, -1).T / 8), 2, {"K": 10}),
}


@pytest.mark.parametrize("X, d, rule", TURNED.values(), ids=TURNED)
def test_reordering_or_turning_the_columns_keeps_the_span(X, d, rule):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(X.shape[1],) * 2)).Q
    Y = lle.embed(X, d, **rule).Y
    for other in X[:, ::-1], X @ turn:
        assert recovery_error(lle.embed(other, d, **rule).Y, Y) < 1e-3


def test_among_exact_fits_the_widest_directions_are_kept():
    Y = lle.embed(ROLL, 2, K=12, method="lle", reg=0).Y
    widest = np.linalg.svd(ROLL - ROLL.mean(axis=0), full_matrices=False).U[:, :2]
    assert recovery_error(Y, widest) < 1e-8


SQUARE = np.indices((11, 11)).reshape(2, -1).T * 2 * np.pi / 11
TORUS = np.c_[np.cos(SQUARE), np.sin(SQUARE)]


@pytest.mark.parametrize(
    "X, d, K", [(samples.ring(np.arange(60) / 60, 1), 1, 4), (TORUS, 2, 4), (TORUS, 3, 8)]
)
def test_a_tie_that_the_points_cannot_settle_is_refused(X, d, K):
    with pytest.raises(lle.Refusal, match="equal to within rounding.*symmetric"):
        lle.embed(X, d, K=K)


@pytest.mark.parametrize("X, d, K", [(TORUS, 2, 3), (SQUARE, 1, 2), (SQUARE, 1, 4)])
def test_a_lattice_embeds_alike_in_any_order_and_in_diagnose(X, d, K):
    order = np.random.default_rng(0).permutation(len(X))
    result, shuffled = lle.embed(X, d, K=K), lle.embed(X[order], d, K=K)
    assert np.abs(shuffled.W - result.W[order][:, order]).max() < 1e-9
    assert np.abs(shuffled.Y - result.Y[order]).max() < 1e-5
    assert np.array_equal(lle.diagnose(X, d, K=K).Y, result.Y)
