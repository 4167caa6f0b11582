"""S4: each step of the proof, our two results, the lesson's numbers, and its exercises."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lle_helpers import ldr_weights, samples
from lle_helpers.embedding import distances, ldr_matrix, nearest, within
from lle_helpers.exercises import s4 as check
from lle_helpers.panels import s4 as panels
from lle_helpers.proofs.s4 import Sample, TwoBalls, ball_points, cylinder, random_ring, ring
from lle_helpers.proofs.s4.balls import SIZES, mean_offsets, on_cylinder, unevenness
from lle_helpers.proofs.s4.whole import CYLINDER_RADIUS, RING_RADIUS, shaken_ring, torn
from lle_helpers.recovery import slope, standardized
from lle_helpers.weights import spectrum

seeds, tilts = st.integers(0, 10**6), st.floats(0, 1)
noises = st.floats(-5, -1).map(lambda power: 10**power)
few = settings(max_examples=20)


def links(sample):
    return np.repeat(np.arange(sample.n), sample.neighbors.counts), sample.neighbors.indices


def close_pairs(sample, rho):
    i, j = links(sample)
    close = (distances(sample.X, i, j) < rho) & (i < j)
    return i[close], j[close]


@given(st.integers(8, 200), tilts, st.floats(0, 0.9), seeds)
def test_the_weights_are_the_ramp(K, tilt, cut, seed):
    X_i = on_cylinder(ball_points(K, tilt, cut, seed))
    u = X_i / 0.1
    values, vectors = np.linalg.eigh(u.T @ u / K)
    lean = vectors[:, 1:] / values[1:] @ vectors[:, 1:].T @ u.mean(axis=0)
    alpha = u.mean(axis=0) @ lean
    assert alpha == pytest.approx(spectrum(X_i, 2).alpha)
    assert 1 - alpha == pytest.approx(np.mean((1 - u @ lean) ** 2))
    assert ldr_weights(X_i, 2) == pytest.approx((1 - u @ lean) / (K * (1 - alpha)), abs=1e-9)


@given(st.integers(40, 400), st.floats(0.02, 0.8), tilts, seeds)
def test_20_holds(K, ratio, tilt, seed):
    step = TwoBalls(K, ratio, tilt, seed).step()
    assert step.left > 0 and not step.crossed


@few
@given(noises, st.integers(6, 20), st.floats(0, 0.75), st.integers(1, 8), st.integers(0, 5000))
def test_every_bound_holds_on_a_noisy_lopsided_ring(eps, h, alpha, lag, m):
    sample, i = shaken_ring(eps, 2 * h, alpha), np.arange(170)
    steps = [sample.eigenvalue_step(), sample.row_step(90, 90 + lag)]
    assert not any(step.crossed for step in [*steps, *sample.pair_steps(i, i + lag, m)])
    assert np.all(sample.jump(i, i + lag) <= sample.smoothed_bound(i, i + lag, m) + 1e-7)


@few
@given(noises, seeds, st.integers(0, 5000))
def test_the_bounds_hold_for_every_linked_pair_on_a_noisy_surface(eps, seed, m):
    Z = samples.disc(120, seed)
    X = samples.with_noise(samples.fishbowl(Z), eps, seed)
    sample = Sample(X, Z, nearest(X, 16))
    i, j = links(sample)
    assert np.all(sample.jump(i, j) <= sample.smoothed_bound(i, j, m) + 1e-7)
    assert np.all(sample.jump(i, j) <= sample.bound_24(i, j))


def test_the_smoothing_bound_is_the_formula_in_the_lesson():
    sample, m = ring(0.005), 7
    A = np.eye(sample.n) - sample.W.toarray()
    L = np.linalg.norm(A, 2) ** 2
    power = np.linalg.matrix_power(np.eye(sample.n) - A.T @ A / L, m) / (1 - sample.mu / L) ** m
    assert sample.smoothed_rows(150, 155, m) == pytest.approx(power[[150, 155]], abs=1e-12)
    bound = sample.n**0.5 * np.linalg.norm(power[150] - power[155])
    assert sample.smoothed_bound(150, 155, m) == pytest.approx(bound)


@settings(max_examples=6)
@given(seeds, st.floats(0, 2), st.sampled_from([0.1, 0.2, 0.4]), st.sampled_from([0.06, 0.1]))
def test_theorem_1_holds_with_modest_constants_up_to_the_ends(seed, beta, ratio, r):
    z = samples.arc_lengths(900, seed, beta)
    sample = Sample(samples.ring(z), z[:, None], within(samples.ring(z), r))
    mean, largest = sample.modulus(ratio * r)
    assert 1 < mean / (ratio * r) ** 2 <= largest / (ratio * r) ** 2 < 1 / r**2


def test_under_a_tilt_19_fails_while_the_rows_stay_close():
    sizes = np.array([400, 1600, 6400])
    for tilt, power in [(0, -1.5), (0.5, -1)]:
        errors = [
            np.mean([unevenness(ball_points(K, tilt, 0, s)) for s in range(30)]) for K in sizes
        ]
        assert slope(sizes, errors) == pytest.approx(power, abs=0.1)
    for K in sizes:
        for ratio in (0.1, 0.4):
            pairs = [TwoBalls(K, ratio, 0.6, seed) for seed in range(6)]
            total = np.mean([np.abs(pair.rows[0] - pair.rows[1]).sum() for pair in pairs])
            assert 1 < total / ratio < 2
            assert np.mean([p.step().left for p in pairs]) * K / ratio == pytest.approx(
                1.3, abs=0.2
            )


def test_the_rows_of_g_differ_by_order_theta_under_a_tilt_and_at_the_ends():
    for n in (400, 1000):
        z = samples.arc_lengths(n, 0, 2)
        sample = Sample(samples.ring(z), z[:, None], within(samples.ring(z), 0.1))
        for ratio in (0.1, 0.4):
            i = np.searchsorted(z, np.linspace(0, 0.94, 30))
            j = [sample.partner(k, 0.1 * ratio) for k in i]
            assert np.abs(sample.G[i] - sample.G[j]).sum(axis=1).max() < 25 * ratio


def test_the_measured_powers():
    ratios = np.array([0.1, 0.2, 0.4])
    rings = [random_ring(800, 0.1, seed=seed) for seed in range(4, 7)]
    found = [[(s.row_distance(0.1 * t), *s.modulus(0.1 * t)) for t in ratios] for s in rings]
    powers = [slope(ratios, column) for column in np.mean(found, axis=0).T]
    assert powers == pytest.approx([1, 2, 2], abs=0.2)


def test_the_opening_panel_does_what_the_text_says():
    def steps(**state):
        return panels.Continuity(**state).reading.steps

    width = np.ptp(shaken_ring(0.01, 20, 0).Y)
    *_, paper, ours = steps()
    assert paper.right == pytest.approx(3.5, abs=0.05)
    assert width < paper.right and ours.slack < 3
    tear = steps(preset="Torn by noise")[-1].left
    assert tear > np.ptp(shaken_ring(0.1, 12, 0).Y) / 2
    assert steps(preset="Torn by noise", K=40)[-1].left < tear / 4
    y = shaken_ring(0.001, 20, 0.5).Y[:, 0]
    assert np.ptp(y[90:]) > 4 * np.ptp(y[:90]) and np.abs(np.diff(y)).max() < width / 50
    for name, low, high in [("eps", 0.01, 0.032), ("K", 12, 40), ("alpha", 0, 0.5)]:
        one, other = (steps(**{"eps": 0.032, name: end})[-1].left for end in (low, high))
        assert abs(np.log(one / other)) > np.log(1.2), name


def test_the_small_cases():
    def cost(y):
        return np.sum(np.convolve(y, [-0.5, 1, -0.5], "valid") ** 2)

    assert (cost([0, 0, 0, 1, 1, 1]), cost([0, 0, 0, 1, 0, 0, 0])) == (0.5, 1.5)
    assert 59 * ldr_weights([[-2], [-1], [1], [3]], 1) == pytest.approx([17, 16, 14, 12])
    W = (np.eye(9, k=1) + np.eye(9, k=-1)) / 2
    assert (W + W.T - W.T @ W)[4].tolist() == [0, 0, -0.25, 1, -0.5, 1, -0.25, 0, 0]


def test_a_tear_has_its_height_and_its_cost():
    sample = ring()
    for count, cost in [(150, 3.3), (1, 1)]:
        y = torn(sample.Y[:, 0], 150, count, 1)
        assert (y.mean(), y @ y) == pytest.approx((0, sample.n), abs=1e-9)
        assert y[150] - y[149] == pytest.approx(1, abs=0.02)
        assert np.sum((y - sample.W @ y) ** 2) == pytest.approx(cost, abs=0.05)
    assert sample.n * sample.mu < 1e-6


def test_chance_is_level_at_one_half_and_the_worst_ball_is_hardly_worse():
    magnified = np.abs(mean_offsets(1000)) * SIZES**0.5
    assert np.quantile(magnified, 0.95, axis=0) == pytest.approx(1.96 / 3**0.5, rel=0.1)
    assert (magnified[:100].max(), magnified.max()) == pytest.approx((1.6, 2), abs=0.05)


def test_about_nine_balls_in_ten_stay_within_the_band():
    for K in (25, 400):
        inside = [unevenness(ball_points(K, seed=seed)) * K**1.5 < 5 for seed in range(500)]
        assert np.mean(inside) == pytest.approx(0.9, abs=0.05)
    strays = [K for K in panels.Flat.controls[0].values if unevenness(ball_points(K)) * K**1.5 > 5]
    assert strays == [141, 200, 283, 400]
    for preset in ("At the edge", "Tilted density"):
        assert panels.Flat(preset=preset).reading.steps[0].slack < 0.2


def test_only_an_untorn_eigenvector_is_its_own_smoothing():
    for mode in (1, 5):
        assert "satisfies" in panels.TwoPoints(height=0, mode=mode).reading.says
        assert "misses" in panels.TwoPoints(height=0.1, mode=mode).reading.says
    assert np.count_nonzero(np.diff(ring().modes[1][:, 5] > 0)) == 5


def test_the_slacks_in_the_text():
    for panel, paper in [(panels.Smoothing, 55), (panels.SurfaceSmoothing, 48)]:
        first, last = panel(m=1000).reading.steps
        assert (round(first.slack), round(last.slack, 1)) == (paper, 1.7)
        assert panel(m=1).reading.steps[-1].slack > paper
    slack = {m: panels.Smoothing(m=m).reading.steps[-1].slack for m in (30, 220, 300)}
    assert slack[220] > 3 > slack[300] and round(slack[30], 1) == 6.5
    assert panels.Smoothing(preset="Noisy").reading.steps[-1].slack < 3
    assert cylinder().modes[0][-1] > 2  # so G has an eigenvalue below −1


def test_on_a_surface_the_bound_loosens_again_far_beyond_the_slider():
    sample = cylinder()
    values, j = sample.modes[0], sample.partner(0, 0.3 * CYLINDER_RADIUS)
    turn = values[-1] / (values[2] - values[1])
    gains = np.exp(np.outer(sample.mu - values, [1e4, 5 * turn]) / values[-1])
    gains[0] = 0  # the constant vector has no jump
    tight, loose = sample.filtered_bound(0, j, gains) / sample.jump(0, j)
    assert turn > 1e8 and tight < 1.2 and loose > 10


def test_those_pairs_are_typical():
    for sample, r in [(ring(), RING_RADIUS), (cylinder(), CYLINDER_RADIUS)]:
        i, j = close_pairs(sample, 0.3 * r)
        depth = np.minimum(sample.Z - sample.Z.min(), sample.Z.max() - sample.Z).min(axis=1)
        i, j = (k[depth[i] > 2.3 * r] for k in (i, j))
        assert np.median(sample.bound_24(i, j) / sample.jump(i, j)) > 40
        assert np.median(sample.smoothed_bound(i, j, 1000) / sample.jump(i, j)) < 3


@pytest.mark.parametrize("n", [500, 2000])
def test_a_ring_that_overlaps_itself_keeps_its_cost(n):
    z = samples.arc_lengths(n)
    X, Z = samples.ring(z, 1.25), standardized(z)
    W = ldr_matrix(X, within(X, 15 / n), 1)
    assert np.mean((Z - W @ Z) ** 2) == pytest.approx(0.8, abs=0.1)


@pytest.mark.parametrize("low, high", [(-1, 1), (-5, 5), (-10, 10), (None, None)])
def test_a_search_over_t_is_accepted(low, high):
    def search(g, y):
        grid = np.linspace(low or y.min(), high or y.max(), 1001)
        return min(g @ g * np.sum((y - t) ** 2) for t in grid)

    assert check.better_bound(search)


@pytest.mark.parametrize(
    "name, answer, hint",
    [
        ("ball_count", 157, "area of the whole"),
        ("row_distance", lambda a, b, shared: 2 - shared / a - shared / b, "Shared points count"),
        ("row_distance", lambda a, b, shared: (a + b - 2 * shared) / (a * b), "the squares"),
        ("row_distance", lambda a, b, shared: 2 - 2 * shared / a, "the larger"),
        ("row_distance", lambda a, b, shared: 2 - 2 * shared / b, "the larger"),
        ("better_bound", lambda g, y: (g @ g) * (y @ y), "t = 0"),
        ("better_bound", lambda g, y: (g @ y) ** 2, "left side"),
        ("better_bound", lambda g, y: g @ g * np.sum((y - np.median(y)) ** 2), "least value"),
        ("better_bound", lambda g, y: None, "return"),
        ("sample_size", 10**6, "η"),
        ("fast_smoothing", [1] * 30, "6.53"),
        ("fast_smoothing", np.arange(1, 31) / 30, "not under 3"),
        ("fast_smoothing", [1] * 300, "from 1 to 30"),
        ("fast_smoothing", [0] * 30, "over 100"),
    ],
)
def test_a_wrong_answer_gets_its_own_hint(name, answer, hint):
    verdict = getattr(check, name)(answer)
    assert not verdict and hint in verdict.message


@pytest.mark.parametrize("start", [0.01, 0.015])
def test_chebyshev_roots_pass_even_when_rounded(start):
    roots = start + (1 - start) * np.sin(np.pi * (np.arange(30) + 0.5) / 60) ** 2
    assert check.fast_smoothing(roots.round(4).tolist())
