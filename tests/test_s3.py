"""What the S3 lesson claims."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.exercises import s3 as check
from lle_helpers.panels import s3 as panels
from lle_helpers.panels.s3 import on_surfaces, shrinking, side_views
from lle_helpers.proofs import s3
from lle_helpers.proofs.s3 import BOWL, MAPS, PLACE, Fit, lengths
from lle_helpers.recovery import recovery_error, slope, standardized

FAN, CYLINDER = MAPS["flat fan"], MAPS["cylinder"]
SURFACES = [*MAPS.values(), on_surfaces.TIGHT_ROLL]
CROSS = np.array([[-1, 0], [3, 0], [1, 2**0.5], [1, -(2**0.5)]])
seeds, surfaces = st.integers(0, 10**6), st.sampled_from(SURFACES)


def at_most(left, right):
    return np.all(left <= right * (1 + 1e-8) + 1e-13)


def last_step(panel, **settings):
    return panel(**settings).reading.steps[-1]


@pytest.mark.parametrize("surface", SURFACES)
def test_each_maps_constants_are_its_own(surface):
    Z, f, h = samples.disc(2000), surface.f, 1e-4
    J = surface.jacobian(Z)
    c = lengths(J[..., 0]) ** 2
    assert np.allclose(J.mT @ J, c[:, None, None] * np.eye(2))
    assert at_most(surface.c_min, c.min()) and c.min() < 1.05 * surface.c_min
    steps = h * np.array([[1, 0], [0, 1], [0.6, 0.8]])
    bend = max(lengths(f(Z + v) - 2 * f(Z) + f(Z - v)).max() for v in steps) / h**2
    assert 0.97 * surface.B < bend < 1.00001 * surface.B


@given(seeds, surfaces, st.integers(3, 40), st.floats(-2.5, 0), st.floats(-7, -0.5), st.booleans())
def test_every_step_and_both_bounds_hold_for_any_neighbours(seed, surface, K, size, noise, noisy):
    z, *others = samples.disc(K + 1, seed)
    N = samples.with_noise(np.zeros((K + 1, 3)), noisy * 10**noise, seed)
    fit = Fit(surface, z, 10**size * (others - z), N[1:] - N[0])
    assume(fit.alpha < 0.9999)
    assert not [step for step in fit.steps() if step.crossed]
    a, b = (fit.averaged(rows) @ fit.J / fit.c for rows in (fit.X_i, fit.R + fit.N))
    assert -fit.e == pytest.approx(a - b, abs=1e-9)
    assert at_most(np.abs(fit.w).sum(), (1 - fit.alpha) ** -0.5)


def test_the_sharper_bound_is_attained_when_only_the_point_is_moved():
    plane = s3.Map(lambda z: z @ np.eye(2, 3), 0, 1)
    fit = Fit(plane, PLACE, s3.patch(12), np.tile([1e-3, 0, 0], (12, 1)))
    assert fit.steps()[-1].slack == pytest.approx(1, abs=1e-4)


@given(seeds, st.sampled_from(list(MAPS)), st.integers(60, 300), st.integers(4, 30))
def test_the_theorem_and_equation_18(seed, name, n, K):
    surface = MAPS[name]
    fit = s3.sample(surface, n, K, seed)
    chords = lengths(fit.X_i)
    arcs = {"bowl": 2 * np.arcsin(chords / 2), "cylinder": lengths(fit.delta), "flat fan": chords}
    assert at_most(surface.c_min**0.5 * lengths(fit.delta), arcs[name])
    assert at_most(arcs[name], np.pi / 2 * chords)
    C = np.pi**2 * surface.B / (4 * surface.c_min**1.5)
    assert at_most(lengths(fit.e), fit.bound)
    assert at_most(fit.bound, C * fit.r**2 / np.sqrt(1 - fit.alpha))


def test_the_sliders_are_the_measured_imbalance_and_radius():
    for K, alpha in product((8, 20, 48), (0, 0.3, 0.85)):
        delta = on_surfaces._neighbours(K, alpha)
        assert Fit(BOWL, PLACE, delta).alpha == pytest.approx(alpha, abs=1e-3)
        assert lengths(PLACE + delta).max() < 1
    for r, alpha in product((0.1, 0.9), (0, 0.4, 0.85)):
        fit, *_ = side_views._slice(r, alpha)
        assert (fit.r, fit.alpha) == pytest.approx((r, alpha), abs=1e-3)
    for name, alpha in product(MAPS, (0.2, 0.9)):
        fit = Fit(MAPS[name], PLACE, shrinking._shapes(name, alpha))
        assert fit.alpha == pytest.approx(alpha, abs=1e-3)
        assert fit.r == pytest.approx(shrinking.RADII, rel=1e-3)
        assert lengths(PLACE + fit.delta).max() < 1


def test_the_opening_panel():
    opening = last_step(panels.Residuals)
    few, centred, lopsided, noisy = (
        last_step(panels.Residuals, preset=name) for name in panels.Residuals.presets
    )
    assert 3 * few.left < opening.left < lopsided.left / 2
    assert noisy.left > 10 * centred.left and centred.slack > 50
    assert max(step.slack for step in (opening, few, lopsided, noisy)) < 10
    for name, values in {
        "eps": (0, 0.005, 0.01),
        "K": (8, 24, 48),
        "alpha": (0, 0.6, 0.85),
    }.items():
        found = np.array([last_step(panels.Residuals, **{name: value}).left for value in values])
        assert np.all(found[1:] > 1.2 * found[:-1]), name


def test_the_small_examples():
    assert "are 2 times as wide" in panels.Conformal().reading.says
    assert "isometry" in panels.Conformal(preset="Cylinder").reading.says
    assert lle.ldr_weights([[-0.16], [0.24]], 1) == pytest.approx([0.6, 0.4])
    assert panels.Stretched().reading.says.endswith("by 0.04.")
    assert panels.Stretched(preset="Half as wide").reading.says.endswith("by 0.01.")
    line = s3.Map(lambda z: (z + z**2) @ np.eye(2, 3), 2, 1)
    fit = Fit(line, np.zeros(2), np.array([[-0.2, 0], [0.2, 0]]), d=1)
    assert fit.bound == pytest.approx(2 * 0.2**2, rel=0.03)


def test_the_side_views():
    wide, narrow = (last_step(panels.SideView, r=r) for r in (0.9, 0.3))
    assert (wide.left / narrow.left, wide.right / narrow.right) == pytest.approx((10, 10), rel=0.2)
    for alpha in (0, 0.4, 0.85):
        fit, near, best = side_views._slice(0.9, alpha)
        assert np.abs(near) == pytest.approx(lengths(fit.X_i) / 0.9)
        assert (fit.w @ near / best).real == pytest.approx(0, abs=1e-9)
        assert (fit.w.min() < 0) == (alpha > 0)


def test_a_short_cut_breaks_18_and_the_average():
    near, across = (panels.Shortcuts(preset=name).reading for name in (None, "Reach across"))
    assert near.lamps[0].holds and not near.steps[0].crossed
    assert not across.lamps[0].holds and across.steps[0].crossed and across.steps[0].left > 1.8
    assert "opening: 1." in across.says
    assert near.says.endswith("6.5×10⁻⁴.") and across.says.endswith("0.26.")


@pytest.mark.parametrize("name, power", [("bowl", 2), ("flat fan", 2), ("cylinder", 3)])
def test_the_slope_is_two_unless_the_stretch_is_even(name, power):
    for alpha in (0.2, 0.7, 0.9):
        fit = Fit(MAPS[name], PLACE, shrinking._shapes(name, alpha)[:2])  # the smallest radii
        assert slope(fit.r, lengths(fit.e)) == pytest.approx(power, abs=0.05)
    assert panels.Shrinking(surface=name).reading.says.endswith(f"slope is {power}.0.")


@given(seeds)
def test_the_leading_term_of_the_residual(seed):
    fit = Fit(BOWL, PLACE, 1e-4 * samples.disc(12, seed))
    T, gradient = fit.delta.T * fit.w @ fit.delta, -16 * PLACE / (1 + PLACE @ PLACE) ** 3
    leading = (T - np.trace(T) / 2 * np.eye(2)) @ gradient / (2 * fit.c)
    assert lengths(fit.e - leading) < 10 * fit.t**3


def test_the_cross_gains_an_order():
    fit = Fit(BOWL, PLACE, np.array([1e-3, 1e-4])[:, None, None] * CROSS)
    assert slope(fit.r, lengths(fit.e)) == pytest.approx(3, abs=0.05)
    assert fit.alpha == pytest.approx(1 / 3, abs=0.01)
    assert CROSS.T * lle.ldr_weights(CROSS, 2) @ CROSS == pytest.approx(np.eye(2))


def test_noise_sets_a_floor_that_more_neighbours_do_not_remove():
    loud, quiet, swamped = (panels.NoiseFloor(eps=e).reading.steps for e in (1e-4, 1e-5, 1e-3))
    assert loud[0].left / quiet[0].left == pytest.approx(10, rel=0.1)
    assert loud[0].slack < 5 and loud[1].slack < 10 and swamped[0].right > swamped[1].right
    for K in (12, 200):
        fit = Fit(BOWL, PLACE, 0.01 * s3.patch(K), s3.noise_rows(K, 1e-4, 200))
        assert np.mean(lengths(fit.e) ** 2) == pytest.approx(2e-8 / fit.c, rel=0.25)


def test_the_floor_ends_where_the_noise_swamps_the_neighbourhood():
    fit = Fit(BOWL, PLACE, 1e-5 * (s3.patch(12) + 0.7), s3.noise_rows(12, 1e-3, 200))
    assert 0.3 < lengths(fit.e).mean() / fit.t < 1
    assert fit.eps_i.mean() == pytest.approx((3 + 1) ** 0.5 * 1e-3, rel=0.15)


def test_the_power_two_needs_the_imbalance_to_stay_away_from_one():
    deltas = [t * np.array([[1, -1], [1 + 2 * t, 0], [1, 1]]) for t in (0.01, 0.001)]
    fit = Fit(FAN, np.zeros(2), np.array(deltas))
    assert slope(fit.r, lengths(fit.e)) == pytest.approx(1, abs=0.05)
    assert fit.alpha.max() < 1 and at_most(lengths(fit.e), fit.bound)


def test_whole_samples():
    fits = [s3.sample(BOWL, n, 12) for n in (500, 2000, 8000)]
    r, cost = np.transpose([(np.median(fit.r), np.mean(lengths(fit.e) ** 2)) for fit in fits])
    assert r[:-1] / r[1:] == pytest.approx(2, rel=0.05) and 4 < slope(r, cost) < 4.8
    slack = [np.median(fit.bound / lengths(fit.e)) for fit in fits]
    assert max(slack) < 1.2 * min(slack)
    theorem = [np.pi**4 * fit.r.max() ** 4 / (1 - fit.alpha.max()) for fit in fits]
    assert np.all(theorem / cost > 1e6)


@pytest.mark.parametrize("seed", range(3))
def test_a_small_cost_does_not_mean_recovery(seed):
    errors = {name: [] for name in MAPS}
    for name, Z in product(MAPS, (samples.disc(500, seed), samples.disc(4000, seed))):
        X, rescaled = MAPS[name].f(Z), standardized(Z)
        found = lle.embed(X, 2, K=12)
        assert found.eigenvalues.sum() <= np.sum((rescaled - found.W @ rescaled) ** 2) / len(Z)
        assert (recovery_error(found.Y, X[:, :2]) < 1e-6) == (name == "flat fan")
        errors[name].append(recovery_error(found.Y, Z))
    assert errors["cylinder"][1] < 0.6 * errors["cylinder"][0]
    assert min(errors["bowl"]) > 0.05 and min(errors["flat fan"]) > 0.3


def test_the_panel_of_costs_and_errors():
    says = [panels.Cheaper(preset=name).reading.says for name in (None, "Bowl", "Flat fan")]
    errors = [float(text.split()[-1][:-1]) for text in says]
    assert errors == pytest.approx([0.011, 0.11, 0.4], rel=0.05)
    assert ["Y costs 0." in text for text in says] == [False, False, True]


def test_the_printed_17_drops_the_only_term_left_on_a_flat_surface():
    fit = s3.sample(FAN, 800, 12)
    assert fit.local.lambda_next.max() < 1e-12 and np.mean(lengths(fit.e) ** 2) > 1e-6


def test_the_printed_16_and_18_have_the_wrong_power_of_c():
    fit = s3.sample(s3.Map(lambda z: 10 * CYLINDER.f(z), 15, 100), 800, 12)
    assert lengths(fit.X_i @ fit.J) == pytest.approx(100 * lengths(fit.delta), rel=0.03)
    assert np.all(lengths(fit.delta) > np.pi / 200 * lengths(fit.X_i))


@pytest.mark.parametrize("seed", range(3))
def test_the_printed_A2_is_stronger_than_ours(seed):
    fit = s3.sample(BOWL, 800, 12, seed)
    printed = 12 * lengths(fit.X_i.mean(axis=1)) ** 2 / fit.local.lambda_d**2
    assert at_most(fit.alpha, printed) and fit.alpha.max() < 0.99
    assert 0.03 < np.mean(printed >= 1) < 0.08


@pytest.mark.parametrize(
    "exercise, answer, expected",
    [
        (check.unbend, lambda J, y: np.linalg.lstsq(J, y)[0], "✓"),
        (check.unbend, lambda J, y: list(2 * y @ J / np.sum(J * J)), "✓"),
        (check.unbend, lambda J, y: J.T @ y, "only for an isometry"),
        (check.unbend, lambda J, y: J.T @ y / np.linalg.norm(J[:, 0]), "not by √c"),
        (check.unbend, lambda J, y: J.T @ y / np.trace(J.T @ J), "trace"),
        (check.unbend, lambda J, y: y, "shape (2,)"),
        (check.unbend, lambda J, y: None, "`return`"),
        (check.stretched_line, lambda s, t: None, "`return`"),
        (check.stretched_line, lambda s, t: abs(s) * t * t, "✓"),
        (check.stretched_line, lambda s, t: 0, "miss z_i"),
        (check.stretched_line, lambda s, t: -s * t * t, "drop the sign"),
        (check.stretched_line, lambda s, t: s * t * t / 2, "both moves"),
        (check.magnifier, (-50, -51, -53), "✓"),
        (check.magnifier, (9, 10, 11), "✓"),
        (check.magnifier, [1000, 1000.001, 1000.002], "✓"),
        (check.magnifier, [1e-200, 1.05e-200, 1.1e-200], "✓"),
        (check.magnifier, (8, 9, 10), "is 9.33"),
        (check.magnifier, [-1, 0.5, 1], "extrapolate"),
        (check.magnifier, [1, 1, 1], "coincide"),
        (check.magnifier, [1, 2], "shape (3,)"),
        (check.more_points, 0.06, "✓"),
        (check.more_points, 1 / 4, "one residual"),
        (check.more_points, 1 / 256, "√(K/n)"),
        (check.more_points, 16, "new over old"),
        (check.third_order, CROSS.round(1), "✓"),
        (check.third_order, 1000 * CROSS @ [[0.6, 0.8], [-0.8, 0.6]], "✓"),
        (check.third_order, [[x, y] for x in (-2, 8) for y in (-4, 4)], "✓"),
        (check.third_order, s3.patch(12), "under 0.25"),
        (check.third_order, s3.patch(12) + np.array([0.5, 0]), "multiple of I"),
        (check.third_order, s3.patch(12) + np.array([200, 0]), "multiple of I"),
        (check.third_order, [[1, 1], [2, 2], [3, 3]], "one line"),
        (check.third_order, [1, 2, 3], "rows of two"),
    ],
)
def test_checks_accept_right_answers_and_explain_wrong_ones(exercise, answer, expected):
    assert expected in exercise(answer).message
