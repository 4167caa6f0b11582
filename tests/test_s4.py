"""What the S4 lesson claims."""

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.spatial.distance import cdist

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.embedding import ldr_matrix, within
from lle_helpers.exercises import s4 as check
from lle_helpers.panels import s4 as panels
from lle_helpers.proofs import s4
from lle_helpers.recovery import recovery_error, slope

norm = np.linalg.norm
seeds = st.integers(0, 10**6)
RATIOS, SIZES = (0.1, 0.2, 0.4), (50, 100, 200)


@st.composite
def neighborhoods(draw):
    rng = np.random.default_rng(draw(seeds))
    d = int(rng.integers(1, 4))
    K, D = d + int(rng.integers(2, 40)), d + int(rng.integers(0, 4))
    return rng.normal(size=(K, D)) + draw(st.floats(0, 2)) * rng.normal(size=D), d


@st.composite
def embedded(draw):
    """A small curve or surface, with or without noise."""
    manifold, seed = draw(st.sampled_from([*s4.CURVES, *s4.SURFACES])), draw(seeds)
    eps, size = draw(st.sampled_from([0, 0.003])), draw(st.floats(0, 1))
    try:
        if manifold in s4.CURVES:
            return s4.curve(150, 0.06 + 0.06 * size, eps, manifold, seed)
        return s4.surface(150, 24, 0.5 + 1.5 * size, eps, manifold, seed)
    except lle.Refusal:
        reject()


def any_pair(sample, seed):
    link = np.random.default_rng(seed).integers(len(sample.links[0]))
    return sample.pair(sample.links[0][link], sample.links[1][link])


def mean_slope(x, runs):
    return np.mean([slope(x, run) for run in runs])


def sides(panel):
    return {step.label: step for step in panel.reading.steps}


@given(neighborhoods())
def test_19_bounds_every_weight(case):
    ball = s4.Ball(*case)
    assert np.all(ball.errors <= ball.bounds * (1 + 1e-9) + 1e-14)
    assert norm(ball.w - 1 / ball.K) == pytest.approx(ball.q)


@given(neighborhoods())
def test_counting_a_point_as_its_own_neighbour_only_rescales_its_row(case):
    X_i, d = case
    own, *others = lle.ldr_weights(np.vstack([0 * X_i[0], X_i]), d)
    assert others == pytest.approx((1 - own) * lle.ldr_weights(X_i, d), abs=1e-9)


@given(embedded(), seeds)
def test_20_22_and_24_hold_for_any_pair(sample, seed):
    pair, A = any_pair(sample, seed), np.eye(sample.n) - sample.W.toarray()
    G, v = np.eye(sample.n) - A.T @ A, (np.eye(sample.n) - A)[:, [pair.i, pair.j]] @ [1, -1]
    assert np.allclose(pair.G_rows, G[[pair.i, pair.j]]) and np.allclose(sample.G.toarray(), G)
    assert pair.W_gap**0.5 + norm(A, 2) * norm(v) >= pair.G_gap**0.5
    assert norm(v @ sample.W) <= pair.gain * norm(v)
    assert not any(step.crossed for step in pair.steps() + sample.jump_steps(pair))
    assert sample.alpha[pair.i] == pytest.approx(pair.balls[0].alpha, abs=1e-9)


@given(embedded())
def test_21_and_23_the_embedding_is_its_own_smoothing(sample):
    result = lle.embed(sample.X, sample.d, radius=sample.r)
    Y, mu = result.Y, result.eigenvalues
    assert np.allclose(sample.G @ Y, (1 - mu) * Y, atol=1e-6)
    assert norm(Y - sample.W @ Y, axis=0) ** 2 == pytest.approx(sample.n * mu, rel=1e-5)
    assert sample.mu == pytest.approx(mu[-1], rel=1e-5)
    assert not sample.eigenvalue_step().crossed


@given(embedded(), st.floats(0.05, 1))
def test_8_and_9_match_their_definitions_and_stay_under_their_bounds(sample, ratio):
    rho = ratio * sample.r
    jumps = cdist(sample.Y, sample.Y, "sqeuclidean") * (cdist(sample.X, sample.X) < rho)
    worst = jumps.max(axis=1) * (sample.depth > 2 * sample.r + rho)
    assert sample.modulus(rho) == pytest.approx((worst.mean(), worst.max()))
    assert np.all(np.less_equal(sample.modulus(rho), sample.modulus_bound(rho)))


@given(seeds, st.floats(0.1, 4), st.floats(0.1, 10))
def test_25_needs_the_root_of_c(seed, R, scale):
    Z = R * samples.disc(40, seed)
    X, c_max = scale * samples.fishbowl(Z), 4 * scale**2
    chord = cdist(X, X)
    arc = 2 * scale * np.arcsin(np.minimum(chord / scale / 2, 1))
    assert np.all(chord <= arc + 1e-12) and np.all(arc <= c_max**0.5 * cdist(Z, Z) + 1e-12)


def test_25_and_the_choice_of_rho_fail_as_printed():
    Z = 0.5 * samples.disc(40)
    flat = norm(Z[1:] - Z[0], axis=1)
    for scale, printed in ((1 / 4, lambda c: c * flat), (1, lambda c: flat / c)):
        X = scale * samples.fishbowl(Z)
        assert np.all(norm(X[1:] - X[0], axis=1) > printed(4 * scale**2))


def test_a_patch_has_the_rows_of_the_whole_matrix():
    pair = s4.patch(60, 1.0, 0.3)
    whole = s4.Pair(pair.X, ldr_matrix(pair.X, within(pair.X, s4.RADIUS), 2), 2, 0, 1)
    assert np.allclose(pair.G_rows, whole.G_rows)


def test_the_counts_behind_the_rates():
    pairs = [s4.patch(200, 0.3, seed=seed) for seed in range(40)]
    assert np.mean([p.balls[0].K for p in pairs]) == pytest.approx(200, rel=0.05)
    assert np.mean([p.unshared for p in pairs]) == pytest.approx(200 * 0.3 * 4 / np.pi, rel=0.1)
    assert np.mean([p.balls[0].alpha for p in pairs]) == pytest.approx(2 / 200, rel=0.4)
    assert np.mean([p.gain for p in pairs]) == pytest.approx(1, abs=0.15)
    ring, bowl = s4.curve(600, 0.04), s4.surface(600, 32, 2.0)
    assert ring.counts[ring.inner(0)].mean() == pytest.approx(2 * 600 * 0.04, rel=0.1)
    assert bowl.counts[bowl.inner(0)].mean() == pytest.approx(32, rel=0.1)


def test_19_needs_an_even_density():
    sizes = (128, 512, 2048)
    assert mean_slope(sizes, s4.flatness_sweep(sizes)) == pytest.approx(-1.5, abs=0.15)
    assert mean_slope(sizes, s4.flatness_sweep(sizes, 0.5)) == pytest.approx(-1, abs=0.1)
    for tilt in (0.1, 0.2):
        assert 20_000 * s4.flatness_sweep((20_000,), tilt, 8).mean() == pytest.approx(tilt, rel=0.2)


def test_a_tilt_adds_its_square_over_K_to_q_squared_and_fails_its_lamp():
    for tilt in (0.2, 0.4):
        drawn = (s4.on_cylinder(s4.ball_points(20_000, tilt, seed=seed)) for seed in range(8))
        q_squared = np.mean([s4.Ball(X_i, 2).q ** 2 for X_i in drawn])
        assert q_squared == pytest.approx(tilt**2 / 4 / 20_000, rel=0.2)
    assert "no claim" in panels.Flat(preset="Tilted density").reading.sentence


@pytest.mark.parametrize("place", [0.3, 0.6])
def test_changing_curvature_leans_the_weights_by_r_cubed(place):
    def offsets(z):
        return samples.spiral(np.atleast_1d(z)) - samples.spiral(np.array([place]))

    def lean(r):
        ends = [brentq(lambda z: norm(offsets(z)) - r, place, place + s * r) for s in (-2, 2)]
        return 500 * s4.Ball(offsets(np.linspace(*ends, 500)), 1).errors.max()

    radii = (0.005, 0.01, 0.02)
    assert slope(radii, [lean(r) for r in radii]) == pytest.approx(3, abs=0.1)


def test_the_worst_pair_is_luckier_in_a_thin_shell():
    rings = [s4.curve(600, 0.04, seed=seed) for seed in range(5)]
    bounds = [[ring.modulus_bound(0.04 * ratio).largest for ratio in RATIOS] for ring in rings]
    assert 0.2 < mean_slope(RATIOS, bounds) < 0.9


def test_a_row_of_G_is_positive_to_r_and_negative_to_2r():
    ring = s4.curve(500, 0.08)
    pair = ring.pair_near(0.5, 0.024)
    row, apart = pair.G_rows[0], norm(ring.X - ring.X[pair.i], axis=1) / ring.r
    assert row.sum() == pytest.approx(1) and row.argmin() == pair.i
    assert row[pair.members[0]].min() > 0 >= row[apart > 1].max()
    assert not row[apart > 2].any()


@pytest.mark.parametrize("tilt", [0, 0.5])
def test_20_and_22_are_sharp_even_under_a_tilt(tilt):
    for runs in s4.overlap_sweep(tuple((200, ratio) for ratio in RATIOS), tilt):
        assert mean_slope(RATIOS, runs) == pytest.approx(1, abs=0.15)
    for runs in s4.overlap_sweep(tuple((K, 0.4) for K in SIZES), tilt):
        assert mean_slope(SIZES, runs) == pytest.approx(-1, abs=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_8_and_9_are_loose(seed):
    ring = s4.curve(1000, 0.04, seed=seed)
    for jumps in np.transpose([ring.modulus(0.04 * ratio) for ratio in RATIOS]):
        assert slope(RATIOS, jumps) == pytest.approx(2, abs=0.2)


def test_the_loss_is_in_24():
    pair, whole = sides(panels.TwoPoints()), sides(panels.Continuity())
    assert max(pair[label].slack for label in ("for (19)", "(20)", "(22)")) < 4
    assert pair["(24) local"].slack > 20
    assert min(whole["(8)"].slack, whole["(9)"].slack) > 2000
    assert whole["(9)"].right > np.ptp(s4.curve(600, 0.04).Y) ** 2


def test_rows_of_G_differ_mostly_on_the_shell():
    pairs = [s4.patch(200, 0.2, seed=seed) for seed in range(10)]
    shares = [
        np.sum((p.G_rows[0] - p.G_rows[1])[np.setxor1d(*p.members)] ** 2) / p.G_gap for p in pairs
    ]
    assert min(shares) > 0.5


def test_only_the_local_form_of_24_gives_8():
    def averages(n, seed):
        ring = s4.curve(n, 30 / n, seed=seed)
        pairs = [ring.pair_near(place, 0.3 * ring.r) for place in np.linspace(0.15, 0.85, 20)]
        return np.mean([[step.right for step in ring.jump_steps(p)] for p in pairs], axis=0)

    local, printed = np.mean([averages(2000, s) / averages(500, s) for s in range(3)], axis=0)
    assert local == pytest.approx(1, abs=0.3) and printed == pytest.approx(4, rel=0.3)


def test_the_answers_to_break_it():
    ring = s4.curve(500, 0.08)
    edge = ring.pair_near(0.02, 0.024).balls[0]
    assert edge.w.min() < 0 and edge.K * edge.errors.max() > 1
    assert recovery_error(ring.Y[:40], ring.Z[:40]) < 0.02
    ring = s4.curve(600, 0.04)
    assert ring.depth[ring.alpha > 0.3].max() < ring.r
    assert ring.alpha[[0, -1]] == pytest.approx(3 / 4, abs=0.1)
    assert ring.alpha[ring.inner(0)].mean() == pytest.approx(1 / 48, rel=0.5)
    clean, noisy = sides(panels.Continuity()), sides(panels.Continuity(preset="Noisy"))
    assert not any(step.crossed for step in noisy.values())
    assert noisy["(9)"].left > 9 * clean["(9)"].left and noisy["(9)"].right > 9 * clean["(9)"].right
    folded, straight = (s4.curve(600, r, 0, "spiral") for r in (0.06, 0.05))
    assert folded.error > 0.5 and folded.reach > 5
    assert straight.error < 0.05 and straight.reach < 1.5


def test_continuous_is_not_affine():
    (bowl_jump, bowl_miss), (flat_jump, flat_miss) = (
        s4.surface_sweep((300, 2400), 32, 2.0, manifold) for manifold in ("fishbowl", "cylinder")
    )
    assert np.all(bowl_jump[:, 1] < bowl_jump[:, 0] / 2)
    assert np.all(flat_jump[:, 1] < flat_jump[:, 0] / 2)
    assert bowl_miss.min() > 0.08 and flat_miss.max() < 0.03
    assert s4.surface(600, 32, 2.0).inner(0).mean() < 0.5
    assert s4.surface(600, 32, 0.5).error < 0.03


def test_balls_too_small_are_refused_in_plain_words():
    reading = panels.Continuity(n=200, r=0.02).reading
    assert reading.refused and "too small" in reading.says


@pytest.mark.parametrize(
    "exercise, answer, expected",
    [
        (check.ball_count, 39, "✓"),
        (check.ball_count, 40, "✓"),
        (check.ball_count, 157, "whole surface"),
        (check.ball_count, 50, "only the order"),
        (check.flat_gap, lambda a, b, s: 1 / a + 1 / b, "inner product"),
        (check.better_bound, lambda g, y: g @ g * np.sum((y - y[0]) ** 2), "need not be"),
        (check.better_bound, lambda g, y: g @ g * np.sum((y - y[g != 0].mean()) ** 2), "✓"),
        (check.ball_count, 12.5, "πr²"),
        (check.flat_gap, lambda a, b, s: 1 / a + 1 / b - 2 * s / a / b, "✓"),
        (check.flat_gap, lambda a, b, s: (a - s) / a**2 + (b - s) / b**2, "count too"),
        (check.flat_gap, lambda a, b, s: (a + b - s) / a / b, "twice"),
        (check.better_bound, lambda g, y: norm(g) ** 2 * len(y) * y.var(), "✓"),
        (check.better_bound, lambda g, y: (norm(g) * norm(y)) ** 2, "(24) itself"),
        (check.better_bound, lambda g, y: (g @ y) ** 2, "left side"),
        (check.sample_size, 10**8, "✓"),
        (check.sample_size, 10**4, "1/ρ"),
        (check.sample_size, 10**6, "left out η"),
    ],
)
def test_checks_accept_right_answers_and_explain_wrong_ones(exercise, answer, expected, capsys):
    exercise(answer)
    assert expected in capsys.readouterr().out
