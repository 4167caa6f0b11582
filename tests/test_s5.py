"""What the S5 lesson claims."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lle_helpers import ldr_weights
from lle_helpers.embedding import imbalances
from lle_helpers.exercises import s5 as check
from lle_helpers.panels import s5 as panels
from lle_helpers.proofs.s5 import long_proof as proof
from lle_helpers.proofs.s5.curve import SHAPES, Curve
from lle_helpers.proofs.s5.examples import Roll, even_window, filled_in, relaxed
from lle_helpers.recovery import recovery_error, slope, standardized

norm, approx = np.linalg.norm, pytest.approx
seeds, halves = st.integers(0, 10**6), st.integers(1, 30)


def curves(shapes=("ring", "helix", "spiral"), eps=(0,), alpha=(0,), K=(6, 10, 20), n=(200, 400)):
    among = {"shape": shapes, "K": K, "eps": eps, "alpha": alpha, "beta": (0, 1)}
    choices = {name: st.sampled_from(list(values)) for name, values in among.items()}
    return st.builds(Curve, n=st.integers(*n), seed=seeds, nearest=st.just(False), **choices)


def typical(measure, curve, **changes):
    """The geometric mean over five seeds."""
    found = [measure(replace(curve, seed=seed, **changes)) for seed in range(5)]
    return np.exp(np.log(found).mean(axis=0))


def error(curve, **changes):
    return typical(lambda c: c.error, curve, **changes)


def worst(c):
    return np.abs(c.y - standardized(c.z)).max() / c.r


def broken(preset=None):
    return Curve(n=600, nearest=True, **panels.Certificate(preset=preset).state)


def none_crossed(steps):
    return not any(step.crossed and step.claimed for step in steps)


def exact_kernel(h):
    """The middle row of W′ − W′W, from a whole matrix of equal weights."""
    apart = np.abs(np.subtract.outer(*[np.arange(4 * h + 1)] * 2))
    W = ((apart > 0) & (apart <= h)) / (2 * h)
    return (W.T - W.T @ W)[2 * h]


# The opening, the warm-up and the certificate


@given(curves(SHAPES, eps=(0, 1e-4, 1e-3, 1e-2), alpha=(0, 0.25, 0.5, 0.75)))
def test_the_certificate_holds_for_any_sample(curve):
    assert not curve.certificate.crossed
    assert curve.error**2 <= curve.cost(curve.z) / curve.modes[0][1]


@pytest.mark.parametrize("change", [{"eps": 0.0046}, {"K": 12}, {"alpha": 0.3}])
def test_each_opening_slider_acts_and_the_bound_stays_below_1(change):
    before, after = (panels.Unrolling(**at).reading.steps[-1] for at in ({}, change))
    assert before.slack < 10 and after.left > before.left and after.right < 1


def test_more_neighbours_mend_the_noise():
    wrecked = Curve("ring", 300, 12, eps=0.01)
    assert wrecked.error > 0.5 and error(wrecked, K=48) < error(wrecked) / 5


def test_the_warm_up_settles_on_equal_rises():
    assert relaxed(np.array([0.0, 4, 3, 7, 8, 6, 6]), 400) == approx(np.arange(7))


@given(seeds, st.integers(3, 30))
def test_the_weights_read_off_a_least_squares_line(seed, K):
    xi, v = np.random.default_rng(seed).normal(size=(2, K))
    w, alpha = ldr_weights(xi[:, None], 1), xi.mean() ** 2 / np.mean(xi**2)
    assert w == approx((1 - xi * xi.mean() / np.mean(xi**2)) / (K * (1 - alpha)))
    assert w @ v == approx(np.polyfit(xi, v, 1)[1])
    assert np.abs(w).sum() <= (1 + 1e-9) / np.sqrt(1 - alpha)


def test_the_worked_window():
    assert ldr_weights([[-2], [3], [6]], 1) == approx(np.array([9, 4, 1]) / 14)


# The appendix's proof


def test_a_shadow_falls_short_by_a_cube():
    for t, shortfall in (0.4, "0.011"), (1.1, "0.21"), (0.55, "0.027"):
        assert f"by {shortfall}. The star's residual is under" in panels.Shadows(t=t).reading.says
    assert 0.2 - np.sin(0.2) == approx(0.0013, abs=5e-5)
    assert "under" not in panels.Shadows(preset="At an end").reading.says


@given(curves(["ring", "helix"], n=(500, 800)) | curves(["spiral"], K=[6], n=(1000, 1500)))
def test_26_and_29_hold(curve):
    assert none_crossed(proof.residual_steps(curve))


def test_only_inner_residuals_cancel():
    def sizes(c):
        return [proof.rms(c.A(c.z)[part]) / c.r**3 for part in (c.inner, ~c.inner)]

    counts = np.array([20, 80, 320])
    inner, ends = np.transpose([typical(sizes, Curve("ring", 1600, K)) for K in counts])
    assert slope(counts, inner) == approx(-0.5, abs=0.2)
    assert slope(counts, ends) == approx(0, abs=0.25)
    assert ends[0] < 2 * inner[0] and ends[-1] > 2 * inner[-1]


def test_27_needs_its_fourth_power_where_curvature_varies():
    for n in 5000, 8000:
        spiral, middle = Curve("spiral", n, 160, seed=None), slice(n // 4, -n // 4)
        assert spiral.A(spiral.z)[middle] == approx(proof.missing_term(spiral)[middle], rel=0.1)
    ring = Curve("ring", 2000, 80, seed=None)
    assert np.abs(ring.A(ring.z)[ring.inner]).max() < 1e-13


def test_the_weights_lean_by_a_cube_where_curvature_varies():
    spirals = [Curve("spiral", n, 40, seed=None) for n in (1000, 2000)]
    leans = [np.ptp(c.W.data.reshape(c.n, -1)[c.n // 2]) for c in spirals]
    assert leans[0] / leans[1] == approx(8, rel=0.05)


def test_the_eigenvalues_have_slopes_7_and_4():
    sizes = np.array([250, 1000, 4000])
    first, second = np.transpose(
        [typical(lambda c: c.modes[0], Curve("ring", n, 8)) for n in sizes]
    )
    assert slope(sizes, first) == approx(-7, abs=0.5) and first[-1] < 1e-17
    assert slope(sizes, second) == approx(-4, abs=0.1)
    assert typical(lambda c: c.modes[0][1] / c.r**4, Curve("ring", 1000, 40)) == approx(14, rel=0.1)


@given(curves(), st.integers(1, proof.MOST_STEPS), st.integers(1, 4), st.integers(1, 50))
def test_30_to_41_hold(curve, m, hops, length):
    assert none_crossed(proof.Walk(curve).steps(m))
    assert none_crossed(proof.box_and_triangle(curve)[2])
    assert none_crossed(proof.telescope(curve, 30, hops, length))
    e = curve.A(curve.y)
    assert norm(e - curve.H(curve.y) - curve.modes[0][0] * curve.y) < 1e-6 * norm(e) + 1e-12


def test_rows_spread_like_a_gaussian_and_32_fails_in_the_tails():
    walk, m = proof.Walk(Curve("ring", 1000, 38, seed=None)), np.arange(4, 25)
    assert slope(m, walk.rows[m, 0].max(axis=1)) == approx(-0.5, abs=0.05)
    assert slope(m, walk.apart[m] ** 2) == approx(-1.5, abs=0.1)
    assert np.all(np.diff(walk.bounds[1:]) < 0)
    behind, ahead = walk.rows[4, :, walk.j + 4 * 19]
    assert behind == 0 < ahead


def test_a_rows_mean_is_off_by_root_h():
    def moments(c):
        index = np.arange(float(c.n))
        mean, square = c.W @ index, c.W @ index**2
        return np.std((mean - index)[c.inner]), np.mean((square - mean**2)[c.inner]) ** 0.5

    h = np.array([10, 30, 90])
    offset, width = np.transpose([typical(moments, Curve("ring", 3000, K)) for K in 2 * h])
    assert slope(h, offset) == approx(0.5, abs=0.1)
    assert width == approx(h / 3**0.5, rel=0.06)


@given(halves, seeds)
def test_the_corrected_35_37_and_41(h, seed):
    s, y = np.arange(-2 * h, 2 * h + 1), np.random.default_rng(seed).normal(size=4 * h + 1)
    misfit, S = np.abs(exact_kernel(h) - proof.kernel(h)), proof.local_slopes(y, h)
    assert misfit[~np.isin(s, [-h, 0, h])].max() == approx(1 / (4 * h**2))
    assert proof.kernel(h) @ y == approx(S[h] - S[3 * h])
    assert proof.edge_weights(h).sum() == approx((h**2 - 1) / (12 * h))
    assert proof.local_slopes(s, h)[h] == approx((h**2 - 1) / (12 * h))


def test_the_kernels_three_areas_are_a_second_difference():
    left, middle, right = (part.sum() for part in np.split(proof.kernel(50), [50, 151]))
    assert (left, right) == approx((-middle / 2, -middle / 2)) and middle > 0


def test_the_printed_37_misses_a_parabola():
    h = 200
    y, s = np.linspace(-2, 2, 4 * h + 1) ** 2, np.arange(1, h + 1)
    rising = [s / h**2 @ (y[i + s] - y[i - s]) for i in (h, 3 * h)]
    assert rising[0] - rising[1] == approx(8 * exact_kernel(h) @ y, rel=0.02)
    edge = np.arange(1 - h, h + 1)
    assert proof.edge_weights(h) == approx((h - abs(edge)) ** 2 / (8 * h**2), abs=1e-3)


def test_random_rows_approach_the_kernel():
    def misfit(c):
        box, triangle, _ = proof.box_and_triangle(c)
        return np.abs(box - triangle - proof.kernel(c.h)).mean()

    counts = np.array([20, 60, 180])
    found = [typical(misfit, Curve("ring", 600, K)) for K in counts]
    assert slope(counts, found) == approx(-1.5, abs=0.3)


def test_42_needs_a_uniform_sample_and_the_result_does_not():
    for beta, low, high in (0, 0.8, 1.25), (1.5, 1.5, 3):
        curve = Curve("ring", 1000, 40, beta=beta)
        rises = curve.y[200:] - curve.y[:-200]
        assert low < rises[100] / rises[540] < high and curve.error < 0.02


@given(seeds, st.integers(3, 30))
def test_nearly_equal_rises_keep_a_vector_near_its_chord(seed, n):
    y = np.random.default_rng(seed).normal(size=n).cumsum()
    unequal = max(np.ptp(y[length:] - y[:-length]) for length in range(1, n))
    assert np.abs(y - np.linspace(y[0], y[-1], n)).max() <= unequal


# The unrolling theorem


@given(curves(["ring", "helix"], K=[60, 80], n=(400, 500)), seeds)
def test_an_arch_with_the_larger_residual_is_a_fence(curve, seed):
    rows = curve.W.data.reshape(curve.n, -1)[curve.inner]
    v = np.random.default_rng(seed).normal(size=curve.n).cumsum().cumsum()
    v, arch = v - v[~curve.inner].max(), curve.z * (1 - curve.z)
    height = max(0, np.max((curve.A(v) / curve.A(arch))[curve.inner]))
    assume(rows.min() > 0)
    assert np.all(v <= height * arch + 1e-9)


def test_the_residuals_of_the_arch_and_of_a_tent():
    c = Curve("ring", 2000, 100, seed=None)
    assert c.A(c.z * (1 - c.z))[c.inner] == approx(c.r**2 / 3, rel=0.05)
    tent = c.A(np.minimum(c.z, c.z[700]) - c.z * c.z[700])
    assert tent[c.inner].min() > -(c.r**3) and tent[675:726].min() > c.r / 20


@given(seeds)
def test_an_end_residual_is_the_distance_from_the_fitted_line(seed):
    c = Curve("ring", 300, 20, seed=seed)
    v = filled_in(c, np.random.default_rng(seed).normal(size=c.n))
    u = (v - np.polyval(np.polyfit(c.z[:21], v[:21], 1), c.z))[:10]
    a = 1 / (c.K * (1 - imbalances(c.W)[:10]))
    assert np.abs(c.A(v)[c.inner]).max() < 1e-10
    assert c.A(v)[:10] == approx((1 + a) * u, abs=5 * c.r**2)


@given(curves(K=[40], n=(800, 1200)))
def test_the_unrolling_theorem_and_its_steps_3_and_4(c):
    # The theorem names no constants. Steps 3 and 4 are tried with C = 1.
    bend = np.mean(c.derivatives[1] ** 4) ** 0.5
    assert np.abs(c.y - standardized(c.z)).max() <= c.modes[0][0] ** 0.5 / c.r**2 + c.r
    assert c.modes[0][0] <= bend**2 * c.r**6 and c.modes[0][1] >= 5 * c.r**4
    for v in c.modes[1][:, 1], np.exp(-c.z / c.r), np.abs(c.z - 0.4), c.z**2:
        blocks = np.maximum.reduceat(np.abs(c.A(v)), np.arange(0, c.n, c.h // 2))
        off_line = np.abs(v - np.polyval(np.polyfit(c.z, v, 1), c.z)).max()
        assert off_line <= blocks.sum() / c.r + c.r * np.abs(v).max()


@pytest.mark.parametrize("shape, beta", [("ring", 0), ("ring", 2), ("spiral", 1)])
def test_the_worst_point_comes_in_faster_than_r(shape, beta):
    small, large = (Curve(shape, n, 2 * round(3 * np.log(n)), beta=beta) for n in (1000, 3000))
    assert typical(worst, large) < typical(worst, small)


def test_the_theorems_constant_can_be_large():
    assert typical(worst, Curve("spiral", 8000, 80, beta=2)) > 30


def test_the_arch_panel_goes_through_its_three_cases():
    says = [panels.Arch(preset=name).reading.says for name in (None, *panels.Arch.presets)]
    assert "3.7 times" in says[0] and "not yet" in says[1] and "cannot poke" in says[2]


# The vote, the failures and the roll


@given(st.integers(3, 50), st.floats(0, 0.9))
def test_an_even_window_is_blind_to_parabolas_at_one_half(K, alpha):
    xi = even_window(K, alpha)
    assert ldr_weights(xi, 1) @ xi**2 == approx((1 - 2 * alpha) * np.mean(xi**2), abs=1e-9)


def test_one_half_wins_the_vote():
    def measured(c):
        return c.error, c.modes[0][1]

    rings = [Curve("ring", 300, 40, alpha=alpha) for alpha in (0, 0.25, 0.5, 0.75)]
    errors, second = np.transpose([typical(measured, ring) for ring in rings])
    assert errors[2] > 4 * np.delete(errors, 2).max() and errors[3] < 0.03
    assert second[2] < np.delete(second, 2).min() / 20


def test_shortcuts_turn_the_line_into_a_wave():
    for curve in broken("Closed"), broken("Bridged"):
        angle = 2 * np.pi * curve.z
        wave = np.c_[np.ones(curve.n), np.cos(angle), np.sin(angle)]
        assert len(curve.shortcuts[0]) and curve.error > 0.5
        for y in curve.y, curve.plain.Y[:, 0]:
            assert np.linalg.lstsq(wave, y)[1] < 0.1 * curve.n
    mended = replace(broken("Bridged"), K=20)
    assert not len(mended.shortcuts[0]) and mended.error < 0.01


def test_plain_lle_wins_on_uneven_and_noisy_samples_and_loses_on_wide_ones():
    def ratio(preset):
        return typical(lambda c: c.error / recovery_error(c.plain.Y, c.z), broken(preset))

    assert ratio("Uneven") > 5 and ratio("Noisy") > 2 and ratio("Wide") < 1 / 2


def test_what_cures_uneven_density_and_noise():
    uneven, noisy = broken("Uneven"), broken("Noisy")
    assert np.ptp(uneven.y[uneven.z < 0.5]) < np.ptp(uneven.y) / 5
    assert error(uneven, n=10_000) < error(uneven) / 10
    assert error(noisy, K=60) < error(noisy) / 3 and error(noisy, n=1200) > error(noisy)


@pytest.mark.parametrize("seed", range(3))
def test_the_bow_tie_is_harmonic_and_eases_with_more_points(seed):
    roll, large = Roll(1000, 12, seed), Roll(8000, 12, seed)
    misses = [proof.rms(roll.Y - roll.harmonic_fit(degree)) for degree in (1, 2, 3)]
    assert misses[0] > 0.3 and misses[1] < misses[0] / 2 and misses[2] < 0.1
    assert recovery_error(large.Y, large.Z) < recovery_error(roll.Y, roll.Z) / 2


FAR = np.r_[np.linspace(-1, 1, 20) + 0.0771, 10]


@pytest.mark.parametrize(
    "exercise, answer, expected",
    [
        (check.certificate, 0.02, "✓"),
        (check.certificate, 4e-4, "square root"),
        (check.certificate, 0.45, "by n too"),
        (check.row_of_H, lambda w: np.pad(w, len(w) // 2) - np.correlate(w, w, "full"), "✓"),
        (check.row_of_H, lambda w: exact_kernel(len(w) // 2), "Centre w"),
        (check.row_of_H, lambda w: -exact_kernel(len(w) // 2), "sign is reversed"),
        (check.row_of_H, lambda w: np.convolve(w, w), "the triangle"),
        (check.growth_exponent, 0.67, "✓"),
        (check.growth_exponent, 7 / 9, "appendix's exponent"),
        (check.growth_exponent, 0.75, "swap error alone"),
        (check.growth_exponent, 1.5, "h as a power of n"),
        (check.own_average, lambda a, b: ((a + 1j * b) ** 3).imag, "✓"),
        (check.own_average, lambda a, b: (-1) ** a * (3 + 8**0.5) ** b, "✓"),
        (check.own_average, lambda a, b: (2 + 3**0.5) ** a * [1, 0, -1, 0][b % 4], "✓"),
        (check.own_average, lambda a, b: 3.732**a * np.cos(np.pi * b / 2), "✓"),
        (check.own_average, lambda a, b: 0.1 * (a**3 - 3 * a * b**2) + 1e6, "✓"),
        (check.own_average, lambda a, b: min(a * b, 8), "Somewhere"),
        (check.own_average, lambda a, b: min(a**3 - 3 * a * b**2, 10**5), "Somewhere"),
        (check.own_average, lambda a, b: a**3 + 1e6 * a, "Somewhere"),
        (check.own_average, lambda a, b: ((a + 1j * b) ** 4).real, "Past degree 3"),
        (check.own_average, lambda a, b: a * b, "degree 2 or less"),
        (check.own_average, lambda a, b: 0.1 * a + b, "degree 2 or less"),
        (check.own_average, lambda a, b: 0, "degree 2 or less"),
        (check.own_average, 3, "function itself"),
        (check.blind_window, FAR.round(3).tolist(), "✓"),
        (check.blind_window, -1e-3 * FAR, "✓"),
        (check.blind_window, even_window(10, 0.5), "α = 0.50"),
        (check.blind_window, [-2, -1, 1, 2], "still see"),
        (check.blind_window, [*range(-10, 0), *range(1, 11), 1e6], "still see"),
        (check.blind_window, [0] * 20 + [1], "none of them 0"),
    ],
)
def test_checks_accept_right_answers_and_explain_wrong_ones(exercise, answer, expected):
    assert expected in exercise(answer).message
