"""What the S1 lesson claims."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.exercises import s1 as check
from lle_helpers.panels import s1 as panels
from lle_helpers.proofs.s1 import EXAMPLE, Problem, steadiest_weights
from lle_helpers.recovery import slope

seeds = st.integers(0, 10**6)


def random_problem(seed):
    rng = np.random.default_rng(seed)
    d = int(rng.integers(1, 4))
    K, D = d + int(rng.integers(1, 25)), d + int(rng.integers(0, 5))
    return Problem(rng.normal(size=(K, D)) + rng.normal(size=D), d)


@given(seeds)
def test_the_formula_is_the_least_norm_solution(seed):
    problem = random_problem(seed)
    U, values, Vt = np.linalg.svd(problem.X_i, full_matrices=False)
    flattened = (U * values)[:, : problem.d] @ Vt[: problem.d]
    constraints = np.r_[np.ones((1, problem.K)), flattened.T]
    assert problem.w == pytest.approx(np.linalg.pinv(constraints, 1e-12)[:, 0], abs=1e-8)


@given(seeds)
def test_imbalance_is_an_angle_and_a_distance_and_fixes_the_length(seed):
    problem = random_problem(seed)
    U1, w, K, balance = problem.local.U1, problem.w, problem.K, 1 - problem.alpha
    P1 = 1 - U1 @ U1.sum(axis=0)
    assert [P1.sum(), P1 @ P1] == pytest.approx([K * balance] * 2)
    assert w.sum() ** 2 / (K * w @ w) == pytest.approx(balance)  # cos²φ
    assert [1 / balance, 1 + problem.mahalanobis**2] == pytest.approx([problem.stretch] * 2)
    assert np.abs(w).sum() <= balance**-0.5 * (1 + 1e-9)


@given(seeds)
def test_the_weights_are_a_ramp(seed):
    problem = random_problem(seed)
    mean = problem.flat.mean(axis=0)
    ramp = 1 - (problem.flat - mean) @ np.linalg.solve(problem.covariance, mean)
    assert problem.w == pytest.approx(ramp / problem.K, rel=1e-6, abs=1e-9)


def test_the_worked_example():
    problem, shadows = Problem(EXAMPLE, 1), np.array([-2, 3, 6])
    assert problem.flat[:, 0] == pytest.approx(shadows)
    assert np.abs(problem.local.U1[:, 0]) == pytest.approx(np.abs(shadows) / 7)
    assert [problem.alpha, problem.mahalanobis**2] == pytest.approx([1 / 3, 1 / 2])
    assert [shadows.mean(), shadows.var()] == pytest.approx([7 / 3, 98 / 9])
    assert 14 * problem.w == pytest.approx([9, 4, 1])
    assert np.array([[3 / 5, 2 / 5, 0], [3 / 4, 0, 1 / 4]]) @ shadows == pytest.approx(0)
    assert Problem.three(1 / 3).flat == pytest.approx(problem.flat)
    for panel in (panels.Flatten, panels.Shortest):
        assert "(0.64, 0.29, 0.07)" in panel().reading.says


@given(st.floats(-1, 1), st.floats(0, 0.8))
def test_the_picture_of_three_weights_keeps_distances(step, alpha):
    problem = Problem.three(alpha)
    v = problem.rival(step)
    assert [problem.alpha, v.sum(), v @ problem.flat[:, 0]] == pytest.approx([alpha, 1, 0])
    assert v @ v == pytest.approx(1 / 3 + abs(v @ panels.CORNERS) ** 2)
    assert v @ v == pytest.approx(problem.w @ problem.w + step**2)
    assert (np.diff(problem.flat[:, 0]) > 0).all()


def test_a_quarter_is_thirty_degrees():
    assert "φ = 30.0°" in panels.Ray(preset="Thirty degrees").reading.says


@pytest.mark.parametrize("K", [3, 12, 40])
def test_weights_start_equal_and_turn_negative_from_the_far_side(K):
    problems = [Problem.sample(K, alpha, 0) for alpha in panels.ALPHA.values[:-1]]
    assert problems[0].w == pytest.approx(1 / K)
    counts = [problem.negative.sum() for problem in problems]
    assert counts == sorted(counts) and counts[-1] > 0
    height, negative = problems[-1].flat[:, 1], problems[-1].negative
    assert height[negative].min() > height[~negative].max()
    assert any(p.negative.any() for p in problems if p.alpha < 1 - 1 / K)


@pytest.mark.parametrize(
    "preset, inside", [("Negative by choice", True), ("Negative by force", False)]
)
def test_negative_by_choice_and_by_force(preset, inside):
    problem = Problem.three(panels.Shortest.presets[preset]["alpha"])
    assert problem.negative.any()
    assert (problem.flat.min() < 0 < problem.flat.max()) == inside
    assert any(problem.rival(step).min() > 0 for step in np.linspace(-2, 2, 401)) == inside


@pytest.mark.parametrize("preset, m", [("One deviation away", 1), ("Three deviations", 3)])
def test_presets_are_as_far_away_as_they_say(preset, m):
    assert Problem.sample(**panels.Length(preset=preset).state).mahalanobis == pytest.approx(m)


def test_the_division_needs_balance():
    X_i = np.array([[-1.0, 1], [0, 1], [1, 1]])
    assert np.linalg.svd(X_i).U[:, 2:].sum() == pytest.approx(0, abs=1e-12)
    with pytest.raises(lle.Refusal, match="α = 1"):
        lle.ldr_weights(X_i, 2)
    for panel in (panels.Weights, panels.Ray):
        reading = panel(preset="No solution").reading
        assert reading.refused and not reading.lamps[-1].holds


@pytest.mark.parametrize("seed", range(5))
def test_weights_rescued_by_noise_grow_as_it_shrinks(seed):
    X_i, E, eps = samples.neighborhood(12, 1), samples.unit_noise(12, 6, seed), [1e-3, 3e-3, 1e-2]
    problems = [Problem(X_i + size * E, 2) for size in eps]
    assert all(problem.one_fit.holds and problem.balance.holds for problem in problems)
    assert slope(eps, [np.abs(p.w).max() for p in problems]) == pytest.approx(-1, abs=0.02)


def test_weights_jump_where_two_fits_tie():
    lines = []
    for preset, w in [
        ("Short of a tie", "0.36, 0.30, 0.34"),
        ("Past the tie", "0.54, 0.57, −0.11"),
    ]:
        panel = panels.Flatten(preset=preset)
        assert w in panel.reading.says and 0.9 < panel.reading.lamps[0].value < 1
        lines.append(np.linalg.svd([*EXAMPLE[:2], list(panel.state.values())]).Vh[0])
    assert abs(lines[0] @ lines[1]) < np.cos(np.radians(85))


def test_steadiest_weights_ignore_a_shared_error_and_drop_a_noisy_neighbour():
    assert steadiest_weights(EXAMPLE, 1, np.eye(3) + 5) == pytest.approx(np.array([9, 4, 1]) / 14)
    limit = steadiest_weights(EXAMPLE, 1, np.diag([1, 1, 1e9]))
    assert limit == pytest.approx([3 / 5, 2 / 5, 0], abs=1e-6)


def by_optimiser(X_i, d, C):
    U1 = np.linalg.svd(X_i).U[:, :d]
    feasible = {"type": "eq", "fun": lambda w: np.r_[w.sum() - 1, w @ U1]}
    return minimize(lambda w: w @ C @ w, np.ones(len(C)), constraints=feasible).x.round(3).tolist()


def test_the_printed_derivative_has_the_wrong_sign_and_the_right_solution():
    X_i = samples.neighborhood(5, 0.3)
    U2 = np.linalg.svd(X_i).U[:, 2:]
    a, b = np.ones(3), U2.sum(axis=0)
    gradient = [((a + h) @ (a + h) - (a - h) @ (a - h)) / 4 + b @ h for h in np.eye(3)]
    assert np.allclose(gradient, a + b) and not np.allclose(gradient, a - b)
    printed = np.block([[np.eye(3), -b[:, None]], [b, 0]])
    assert U2 @ np.linalg.solve(printed, [0, 0, 0, 1])[:3] == pytest.approx(lle.ldr_weights(X_i, 2))


@pytest.mark.parametrize("K", [3, 10, 25])
def test_the_last_imbalance_without_a_negative_weight_is_attained(K):
    edge, past = (Problem(np.r_[first, np.ones(K - 1)][:, None], 1) for first in (0, 0.01))
    assert edge.alpha == pytest.approx(1 - 1 / K) and not edge.negative.any()
    assert past.alpha > edge.alpha and past.negative.any()


@pytest.mark.parametrize(
    "exercise, answer, expected",
    [
        (check.by_hand, [0.57, 0.29, 0.14], "✓"),
        (check.by_hand, [4 / 3, 2 / 3, 1 / 3], "divide by their sum"),
        (check.by_hand, [2, 0, -2], "not 1. Remove"),
        (check.by_hand, [1, -3, 2], "not 1. Remove"),
        (check.by_hand, [0.6, 0.3, 0.1], "two decimals"),
        (check.by_hand, [1 / 3] * 3, "rebuild 0.67"),
        (check.by_hand, [0.5, 0.5, 0], "shorter ones exist"),
        (check.imbalance, 1 / 5, "✓"),
        (check.imbalance, 0.8, "That is 1 − α"),
        (check.imbalance, 1 / 3, "squared"),
        (check.forced_negative, lambda K: (K - 1) / K, "✓"),
        (check.forced_negative, lambda K: 1 / K, "limit on 1 − α"),
        (check.forced_negative, lambda K: 1, "sooner"),
        (check.forced_negative, lambda K: 1 / 2, "lopsided"),
        (check.no_weights, [[0, 1], [1, 1], [2, 1], [3, 1]], "✓"),
        (check.no_weights, [[5, 0], [5, 1], [5, -2], [5, 1]], "✓"),
        (check.no_weights, [[1, 1], [2, 2], [3, 3], [4, 4]], "through the point"),
        (check.no_weights, [[9, 9], [9, 10], [10, 9], [10, 10]], "Weights exist"),
        (check.no_weights, np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) + 1e5, "Weights exist"),
        (check.no_weights, np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) / 1e3 + 1, "Weights exist"),
        (check.no_weights, [[0, 100], [1000, 100], [0, 101], [1000, 101]], "Weights exist"),
        (check.no_weights, [[0, 1], [1, 1.333], [2, 1.667], [3, 2]], "up to rounding"),
        (check.no_weights, [[1, 0.333], [2, 0.667], [3, 1], [4, 1.333]], "through the point"),
        (check.no_weights, [[1, 2]] * 4, "one place"),
        (check.forced_negative, lambda K: round(1 - 1 / K, 2), "✓"),
        (check.forced_negative, lambda K: None, "`return`"),
        (check.steadiest, by_optimiser, "✓"),
        (check.steadiest, lambda X_i, d, C: lle.ldr_weights(X_i, d), "times the least"),
        (check.steadiest, lambda X_i, d, C: by_optimiser(X_i, d, C * np.eye(len(C))), "correlated"),
        (check.steadiest, lambda X_i, d, C: np.ones(len(C)) / len(C), "is not 0"),
        (check.steadiest, lambda X_i, d, C: np.ones(len(C)), "not 1"),
    ],
)
def test_checks_accept_right_answers_and_explain_wrong_ones(exercise, answer, expected, capsys):
    exercise(answer)
    assert expected in capsys.readouterr().out
