"""What the S5 lesson claims."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lle_helpers import samples
from lle_helpers.embedding import nearest
from lle_helpers.exercises import s5 as check
from lle_helpers.panels import s5 as panels
from lle_helpers.proofs import s5
from lle_helpers.recovery import recovery_error, slope
from lle_helpers.weights import spectrum

norm, approx = np.linalg.norm, pytest.approx
seeds, SEEDS = st.integers(0, 10**6), range(5)
halves = st.integers(1, 30)


def curves(eps=(0, 1e-4, 1e-3), n=(200, 400)):
    return st.builds(
        s5.Curve,
        shape=st.sampled_from(["quarter ring", "ring", "helix", "spiral"]),
        n=st.integers(*n),
        K=st.sampled_from([6, 10, 20]),
        eps=st.sampled_from(eps),
        beta=st.sampled_from([0, 1]),
        rule=st.just("each side"),
        seed=seeds,
    )


def typical(measure, curve, **changes):
    """The geometric mean over seeds."""
    found = [measure(replace(curve, seed=seed, **changes)) for seed in SEEDS]
    return np.exp(np.log(found).mean(axis=0))


def error(curve, **changes):
    return typical(lambda c: c.error, curve, **changes)


def opened(preset=None):
    return s5.Curve(**panels.Certificate(preset=preset).state, rule="nearest")


def equal_weights(k):
    return np.r_[np.ones(k), 0, np.ones(k)] / (2 * k)


def exact_kernel(k):
    """The middle row of W' − W'W, from a whole matrix of equal weights."""
    gaps = np.abs(np.subtract.outer(*[np.arange(4 * k + 1)] * 2))
    W = ((gaps > 0) & (gaps <= k)) / (2 * k)
    return (W.T - W.T @ W)[2 * k]


# Exact statements


@given(curves(eps=[0], n=(300, 1500)))
def test_no_residual_crosses_26(curve):
    found = s5.Residuals(curve)
    reach = np.abs(curve.z[curve.table] - curve.z[:, None]).max(axis=1)
    gentle = curve.curvature * reach <= np.pi / 4
    assert gentle.any() and found.gentle.holds == gentle.all()
    assert np.all(found.sizes[gentle] <= found.bounds[gentle])
    assert np.all(abs(curve.W).sum(axis=1) <= (1 + 1e-9) / np.sqrt(1 - curve.alpha))


@given(curves())
def test_imbalance_is_as_the_lesson_defines_it(curve):
    stack = curve.X[curve.table] - curve.X[:, None]
    along = np.einsum("nkj,nj->nk", stack, np.linalg.svd(stack, full_matrices=False).Vh[:, 0])
    assert curve.alpha == approx(spectrum(stack, 1).alpha, abs=1e-8)
    assert curve.alpha == approx(along.mean(axis=1) ** 2 / np.mean(along**2, axis=1), abs=1e-8)


@given(curves())
def test_29_and_the_certificate_hold_for_any_curve(curve):
    assert not any(step.crossed for step in curve.certificate_steps())
    assert norm(curve.A(curve.Y)) ** 2 == approx(curve.n * curve.mu1, rel=1e-4, abs=0)


@given(curves(), st.integers(1, 64))
def test_30_33_and_34_hold_for_every_m(curve, m):
    walk = s5.Walk(curve)
    assert not any(step.crossed for step in walk.steps(m))
    assert walk.rows[m].sum(axis=1) == approx(1)


@given(curves())
def test_the_identities_for_H_and_36(curve):
    W, identity, mu, Y = curve.W.toarray(), np.eye(curve.n), curve.mu1, curve.Y
    H, A, row = curve.H(identity), identity - W, s5.Row(curve)
    assert np.abs(A.T @ A - (identity - W - H)).max() < 1e-12
    assert np.abs(H.sum(axis=1)).max() < 1e-12
    assert row.entries == approx(H[curve.n // 2, curve.n // 2 + row.offsets])
    assert norm(H @ Y - (A @ Y - mu * Y)) < 1e-6 * norm(A @ Y) + 1e-12
    assert norm(H @ Y) <= np.sqrt(mu * curve.n) + mu * curve.n**0.5 + 1e-12
    assert not any(step.crossed for step in row.steps())


@given(curves(), st.integers(1, 4), st.integers(1, 50))
def test_37_to_41_hold_for_any_two_steps(curve, hops, length):
    assert not any(step.crossed for step in s5.Telescope(curve, 30, hops, length).steps())


@given(halves)
def test_only_three_entries_of_35_are_odd(k):
    s, H = np.arange(-2 * k, 2 * k + 1), exact_kernel(k)
    odd = np.isin(s, [-k, 0, k])
    assert np.abs(H - s5.kernel(k))[~odd].max() == approx(1 / (4 * k**2))
    assert H[odd] == approx(np.array([k + 1, -2 * k, k + 1]) / (4 * k**2))
    assert (H.sum(), H @ s**2) == approx((0, -s5.row_variance(k)))


@given(curves())
def test_the_first_term_of_the_drift_is_an_average_too(curve):
    e = curve.A(curve.Y)
    assert norm(e - curve.W.T @ e - curve.mu1 * curve.Y) < 1e-6 * norm(e) + 1e-12


@given(seeds, st.integers(3, 30))
def test_nearly_equal_rises_keep_a_vector_near_its_chord(seed, n):
    y = np.random.default_rng(seed).normal(size=n).cumsum()
    delta = max(np.ptp(y[length:] - y[:-length]) for length in range(1, n))
    assert np.abs(y - np.linspace(y[0], y[-1], n)).max() <= delta


@given(halves, seeds)
def test_the_corrected_kernel_is_a_difference_of_slopes(k, seed):
    y = np.random.default_rng(seed).normal(size=4 * k + 1)
    D = s5.local_slopes(y, k)
    assert s5.kernel(k) @ y == approx(D[k] - D[3 * k])
    assert s5.edge_weights(k).sum() == approx((k**2 - 1) / (12 * k))


# Rates


def test_residuals_are_cubic_and_only_inner_ones_cancel():
    sizes, counts = np.array([250, 1000, 4000]), np.array([20, 40, 80, 160])
    largest = [typical(lambda c: s5.Residuals(c).sizes.max(), opened(), n=n) for n in sizes]
    assert slope(sizes, largest) == approx(-3, abs=0.3)
    ends, inner = np.exp(np.log(s5.residual_sweep("ring", 1600, tuple(counts), 8)).mean(axis=1))
    assert slope(counts, ends) == approx(0, abs=0.25)
    assert slope(counts, inner) == approx(-0.5, abs=0.2)


def test_slopes_7_and_4_and_the_floor_of_a_solver_on_M():
    sizes = np.array([50, 200, 800, 3200, 6400])
    sweep = s5.eigenvalue_sweep("quarter ring", tuple(sizes), 8, 5)
    first, second = np.exp(np.log(sweep[:2]).mean(axis=1))
    assert slope(4 / sizes, first) == approx(7, abs=0.3) and first[-1] < 1e-22
    assert slope(4 / sizes, second) == approx(4, abs=0.1)
    assert second / (4 / sizes) ** 4 == approx(14, rel=0.2)
    assert sweep[2, :, 0] == approx(sweep[0, :, 0], rel=1e-3, abs=0)
    assert np.median(sweep[2, :, -1] / sweep[0, :, -1]) > 100


def test_rows_spread_like_a_gaussian():
    m = np.arange(4, 65)
    peaks, differences = np.exp(np.log(s5.walk_sweep(1400, 20, 8)).mean(axis=1))[:, 3:]
    assert slope(m, peaks) == approx(-0.5, abs=0.1)
    assert slope(m, differences) == approx(-1.5, abs=0.2)
    walk = s5.Walk(s5.Curve("ring", 1400, 20))
    assert np.abs(walk.ideal_row(32) - walk.gaussian(32)).sum() < 0.01
    assert walk.ideal_row(1)[690:711] == approx(equal_weights(10))
    assert np.all(np.diff([walk.steps(m)[-1].right for m in (1, 4, 16, 64)]) < 0)


def test_equal_steps_become_equal_and_the_certificate_shrinks():
    def unequal(curve):
        chain = s5.Telescope(curve, curve.n // 10, curve.n // 50, curve.n // 4)
        return abs(np.subtract(*chain.rises))

    ring, sizes = s5.Curve("ring", 250, 20), np.array([250, 1000, 4000])
    assert typical(unequal, ring, n=4000) < typical(unequal, ring) / 2
    certificates = [typical(lambda c: c.certificate, ring, n=n) for n in sizes]
    assert slope(sizes, certificates) == approx(-1, abs=0.2)
    assert not panels.Telescoping(K=50, n=500).reading.lamps[-1].holds


# Slips of the appendix


def test_the_printed_kernels_miss_a_parabola():
    k = 200
    s, j = np.arange(-2 * k, 2 * k + 1), np.arange(1, k + 1)
    y = (s / k) ** 2
    true = exact_kernel(k) @ y
    rising = [j / k**2 @ (y[i + j] - y[i - j]) for i in (k, 3 * k)]
    assert s5.kernel(k) @ y == approx(true, rel=0.02)
    assert s5.printed_kernel(k) @ y == approx(2 * true, rel=0.02)
    assert rising[0] - rising[1] == approx(8 * true, rel=0.02)
    edge = np.arange(1 - k, k + 1)
    assert s5.edge_weights(k) == approx((k - abs(edge)) ** 2 / (8 * k**2), abs=1e-3)


def test_measured_rows_approach_the_corrected_kernel_only():
    def misfits(curve):
        row = s5.Row(curve)
        return row.misfit.sum(), row.printed_misfit.sum()

    counts = np.array([20, 80, 320])
    ours, printed = np.transpose([typical(misfits, s5.Curve("ring", 1600, K)) for K in counts])
    assert slope(counts, ours) == approx(-0.5, abs=0.2)
    assert printed == approx(0.5, abs=0.1)


@pytest.mark.parametrize("seed", SEEDS)
def test_42_fails_in_the_index_under_uneven_density(seed):
    curve = s5.Curve("ring", 4000, 20, beta=2, seed=seed)
    first, second = np.diff(curve.Y[[400, 2000, 3600]])
    assert first > 1.5 * second and curve.error < 0.01


def test_29_needs_k_to_grow():
    sizes = np.array([250, 1000, 4000])
    costs = [typical(lambda c: c.cost, s5.Curve("ring", n, 20)) for n in sizes]
    assert slope(sizes, costs) == approx(-6, abs=0.2)


def test_34_and_42_need_k_to_grow():
    n = np.array([1e4, 1e8])
    for power, sign in ((0.74, 1), (0.76, -1)):
        k = n**power
        assert np.sign(slope(n, n * (n / k) ** 1.5 / k**2 / (k / n) ** 0.5)) == sign
    for power, sign in ((0.77, 1), (0.78, -1)):
        k = n**power
        assert np.sign(slope(n, (k / n) ** 0.25 / k**0.5 * (n / k) ** 2)) == sign


def test_a_rows_mean_is_off_by_root_k():
    def moments(curve):
        index, inner = np.arange(float(curve.n)), slice(curve.k, -curve.k)
        mean, square = curve.W @ index, curve.W @ index**2
        return np.std((mean - index)[inner]), np.mean((square - mean**2)[inner]) ** 0.5

    k = np.array([10, 30, 90])
    offset, width = np.transpose([typical(moments, s5.Curve("ring", 3000, 2 * h)) for h in k])
    assert slope(k, offset) == approx(0.5, abs=0.1)
    assert width == approx(k / 3**0.5, rel=0.06)


@pytest.mark.parametrize("m", [4, 16, 64])
def test_32_fails_entry_by_entry(m):
    walk = s5.Walk(s5.Curve("ring", 1400, 20))
    behind, ahead = walk.rows[m, :, walk.j + 10 * m]
    assert behind == 0 != ahead


def test_weights_cancel_on_the_fitted_line_and_not_the_tangent():
    curve = s5.Curve("ring", 1000, 80)
    misses, stack = curve.A(curve.X), curve.X[curve.table] - curve.X[:, None]
    lines = np.linalg.svd(stack, full_matrices=False).Vh[:, 0]
    tangents = curve.X[:, ::-1] * [-1, 1] / norm(curve.X[0])
    assert np.abs(np.sum(misses * lines, axis=1)).max() < 1e-12
    assert norm(np.sum(misses * tangents, axis=1)) > norm(curve.A(curve.z))


# The prose


@pytest.mark.parametrize("shape", ["ring", "helix", "spiral"])
def test_curves_unroll_and_the_ends_are_marked_first(shape):
    curve = replace(opened(), shape=shape)
    assert error(curve) < 0.05 and curve.local.holds
    assert np.all(np.minimum(curve.z, 1 - curve.z)[curve.alpha > 0.6] < 0.02)


def test_the_rises_agree_to_a_fifth_wherever_the_steps_are():
    for apart in np.arange(2, 11) / 20:
        chain = s5.Telescope(s5.Curve("ring", 1000, 50), 120, round(20 * apart), 250)
        assert min(chain.rises) > 0.8 * max(chain.rises)


def test_the_lamp_for_31_fails_once_m_passes_root_k():
    assert all(lamp.holds for lamp in panels.Spreading().reading.lamps)
    assert not panels.Spreading(m=4).reading.lamps[-1].holds


def test_curvatures():
    assert opened().curvature == approx(1.5 * np.pi, rel=1e-4)
    assert opened("Wide").curvature == approx(4 * np.pi / np.hypot(1, 1 / 4), rel=1e-4)


def test_an_odd_K_is_refused_by_the_proofs_rule():
    assert "must be even" in panels.Spreading(K=21).reading.says


def test_shortcuts_turn_the_line_into_a_wave():
    for curve in opened("Closed"), opened("Bridged gap"):
        angle = 2 * np.pi * curve.z
        wave = np.c_[np.ones(curve.n), np.cos(angle), np.sin(angle)]
        assert not curve.local.holds and error(curve) > 0.5
        assert np.linalg.lstsq(wave, curve.Y)[1] < 0.05 * curve.n
    mended = replace(opened("Bridged gap"), n=1000, K=20)
    assert mended.local.holds and mended.error < 0.01
    assert not panels.Unrolling(preset="Too wide").reading.lamps[1].holds


def test_plain_lle_wins_on_uneven_and_noisy_samples_and_loses_on_wide_ones():
    def ratio(preset):
        return typical(lambda c: c.error / c.plain_error, opened(preset))

    assert ratio("Uneven") > 5 and ratio("Noisy") > 2 and ratio("Wide") < 1 / 2


def test_what_cures_uneven_density_and_noise():
    uneven, noisy = opened("Uneven"), opened("Noisy")
    assert np.ptp(uneven.Y[uneven.z < 0.5]) < np.ptp(uneven.Y) / 5
    assert error(uneven, n=9600) < error(uneven) / 10
    assert error(noisy, K=60) < error(noisy) / 3
    assert error(noisy, n=1000) > error(noisy)


@pytest.mark.parametrize("seed", range(3))
def test_the_bow_tie_is_harmonic_and_eases_with_more_points(seed):
    roll, large = s5.Roll(1000, 12, seed=seed), s5.Roll(8000, 12, seed=seed)
    assert roll.unexplained(1) > 0.3 and roll.unexplained(3) < 0.1
    z1, z2 = (roll.Z / 40).T
    as_many_terms = np.c_[np.ones(1000), z1, z2, z1**2, z2**2, z1**3, z2**3]
    assert np.linalg.lstsq(as_many_terms, roll.Y)[1].sum() / 2000 > 0.3**2
    assert recovery_error(large.Y, large.Z) < recovery_error(roll.Y, roll.Z) / 2


@pytest.mark.parametrize("n, K, cut", [(1000, 12, False), (1000, 16, True), (800, 12, True)])
def test_the_rolls_folds_have_shortcuts_and_its_pinch_has_none(n, K, cut):
    X, Z = samples.swiss_roll(n)
    table = nearest(X, K).indices.reshape(n, K)
    arcs, chords = (norm(points[table] - points[:, None], axis=2) for points in (Z, X))
    assert np.any(arcs > 2 * chords) == cut


@pytest.mark.parametrize(
    "exercise, answer, expected",
    [
        (check.points_at_rounding, 1000, "✓"),
        (check.points_at_rounding, 10, "Multiply it by 100"),
        (check.points_at_rounding, 1e9, "seventh root"),
        (check.points_at_rounding, 10_000, "belongs to √μ₁"),
        (check.row_of_H, lambda w: np.pad(w, len(w) // 2) - np.correlate(w, w, "full"), "✓"),
        (check.row_of_H, lambda w: exact_kernel(len(w) // 2), "Centre w"),
        (check.row_of_H, lambda w: -exact_kernel(len(w) // 2), "sign is reversed"),
        (check.row_of_H, lambda w: np.convolve(w, w), "the triangle"),
        (check.row_of_H, lambda w: w, "shape"),
        (check.growth_exponent, 0.67, "✓"),
        (check.growth_exponent, 7 / 9, "appendix's exponent"),
        (check.growth_exponent, 0.75, "swap error alone"),
        (check.growth_exponent, 1.5, "k as a power of n"),
        (check.own_average, lambda a, b: a * b, "degree 2 or less"),
        (check.own_average, lambda a, b: ((a + 1j * b) ** 3).imag, "✓"),
        (check.own_average, lambda a, b: (-1) ** a * (3 + 8**0.5) ** b, "✓"),
        (check.own_average, lambda a, b: ((a + 1j * b) ** 4).real, "Past degree 3"),
        (check.own_average, lambda a, b: a**3 - 3 * a * b**2, "✓"),
        (check.own_average, lambda a, b: a**2 + b**2, "Bend up one way"),
        (check.own_average, lambda a, b: 0.1 * a + b, "degree 2 or less"),
        (check.own_average, lambda a, b: 0, "degree 2 or less"),
        (check.own_average, 3, "function itself"),
    ],
)
def test_checks_accept_right_answers_and_explain_wrong_ones(exercise, answer, expected, capsys):
    exercise(answer)
    assert expected in capsys.readouterr().out
