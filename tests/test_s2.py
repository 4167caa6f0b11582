"""What the S2 lesson claims."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import solve_sylvester

import lle_helpers as lle
from lle_helpers import samples
from lle_helpers.embedding import ldr_matrix, lowest_modes
from lle_helpers.exercises import s2 as check
from lle_helpers.panels import s2 as panels
from lle_helpers.proofs import s2
from lle_helpers.proofs.overview import POSITIONS, RING, Curve
from lle_helpers.proofs.sliding import sliding_windows
from lle_helpers.recovery import recovery_error, slope, standardized
from lle_helpers.stability import paper_range
from lle_helpers.weights import spectrum

norm = np.linalg.norm
fractions = st.floats(0.001, 0.999)
seeds = st.integers(0, 10**6)


def random_case(seed, thickness):
    rng = np.random.default_rng(seed)
    d = int(rng.integers(1, 4))
    K, D = d + int(rng.integers(2, 25)), d + int(rng.integers(1, 5))
    X_i = rng.normal(size=(K, D)) + rng.normal(size=D)
    X_i[:, d:] *= thickness
    X_i /= np.linalg.norm(X_i, 2)
    return X_i, lle.worst_direction(X_i, d) if seed % 2 else samples.unit_noise(K, D, seed), d


def in_range(seed, fraction):
    X_i, E, d = random_case(seed, 0.003)
    local = spectrum(X_i, d)
    return X_i, E, fraction * float(paper_range(local.lambda_d, local.alpha)), d


def shown(**settings):
    eps, *setting = panels.Stability(**settings).state.values()
    return s2.Pair(*panels._setting(*setting)[:2], eps, 2)


@given(seeds, st.floats(-7, -0.5), st.floats(0, 1))
def test_each_step_of_our_proof_holds_at_any_thickness(seed, exponent, thickness):
    (X_i, E, d), eps = random_case(seed, thickness), 10**exponent
    pair = s2.Pair(X_i, E, eps, d)
    assert not any(step.crossed and step.claimed for step in pair.steps())
    U, _, Vt = np.linalg.svd([X_i, X_i + eps * E])
    (P, P_tilde), phi = U[:, :, d:] @ U[:, :, d:].mT, norm(Vt[0, d:] @ Vt[1, :d].T, 2)
    assert norm(P_tilde - P, 2) == pytest.approx(pair.sine, abs=1e-12)
    for one, other in ((pair.sine, phi), (phi, pair.sine)):
        assert pair.values_tilde[d - 1] * one <= pair.values[d] * other + eps + 1e-12
    if pair.sharp_bound < np.inf:
        assert pair.values_tilde[d - 1] > pair.values_tilde[d]


@given(seeds, fractions)
def test_the_theorem_follows_from_our_bound(seed, fraction):
    X_i, E, eps, d = in_range(seed, fraction)
    pair = s2.Pair(X_i, E, eps, d)
    assert pair.applies and lle.perturb(X_i, E, eps, d).applies
    between = 1.2 * eps / (pair.K**0.5 * pair.values[d - 1] * (1 - pair.alpha))
    assert pair.sharp_bound < between < pair.paper_bound


@given(seeds, fractions)
def test_each_step_of_the_appendix_holds(seed, fraction):
    pair = s2.Appendix(*in_range(seed, fraction))
    assert not any(step.crossed for step in pair.steps())
    assert pair.delta > 70 / 72 * pair.local.lambda_d**2
    assert np.prod(list(pair.losses().values())) == pytest.approx(pair.paper_bound / pair.change)


@given(seeds, fractions)
def test_the_tilt_is_bounded_although_delta_overstates_the_gap(seed, fraction):
    X_i, E, eps, d = in_range(seed, fraction)
    pair, U = s2.Appendix(X_i, E, eps, d), np.linalg.svd(X_i).U
    noisy = U.T @ (X_i + eps * E)
    T = noisy @ noisy.T
    eta, gamma = norm(T[:d, d:], 2), pair.delta - 5 * eps
    assert eta < 2 * eps < gamma / 2 and gamma > 0.9 * pair.delta
    # Find Q from invariance alone, so that (14) is tested and not assumed.
    Q = np.zeros_like(T[:d, d:])
    for _ in range(10):
        Q = solve_sylvester(T[:d, :d], -T[d:, d:], Q @ T[d:, :d] @ Q - T[:d, d:])
    assert norm(Q, 2) == pytest.approx(pair.Q_norm, rel=1e-4, abs=1e-11)
    assert pair.Q_norm <= 2 * eta / gamma + 1e-11
    U2_hat = np.linalg.qr(U[:, d:] + U[:, :d] @ Q).Q
    assert U2_hat @ U2_hat.sum(axis=0) == pytest.approx(pair.P1_tilde, abs=1e-8)


def test_the_constants_of_both_proofs():
    assert 72**-0.5 < 0.118 and 1 - 0.118 - 1 / 72 > 0.86 > 60 / 72
    assert 1 / (0.86 * 59 / 60) < 1.2
    assert (70 / 72) ** 2 > 60 / 72
    assert 1.1**2 * (1 / 72 + 1 / 24 + 1 / 120 + 1 / 100 + 1 / 1000) < 1 / 10
    assert 0.9**2 - 2 * 0.1 * 1.1**2 > 1 / 2
    assert 13 * 2**0.5 * 72 / 70 < 20


def test_the_printed_numerator_is_too_small():
    U2, U2_hat = (np.array([np.cos(t), np.sin(t)]) for t in np.pi / 4 + np.array([0, 0.01]))
    printed = abs((U2 - U2_hat).sum()) / (U2.sum() * U2_hat.sum())
    assert f"{norm(U2 / U2.sum() - U2_hat / U2_hat.sum()):.4f} {printed:.6f}" == "0.0071 0.000035"


def test_nine_tenths_is_too_hopeful():
    pair = s2.Appendix(samples.neighborhood(4, 0, d=1, D=2), samples.unit_noise(4, 2), 1 / 73, 1)
    assert pair.applies and 0.81 < (1 - pair.Q_bound) ** 2 < 0.9
    assert 1 / (1 + pair.Q_bound**2) > 0.9  # what (11) was standing in for


def test_the_opening_panel():
    pair, tiny = shown(), shown(eps=1e-5)
    moves = pair.w_tilde - pair.w
    assert (round(pair.w.max(), 2), round(abs(moves).max(), 3)) == (0.17, 0.001)
    assert round(pair.theorem().slack) == 83 and pair.sharp_bound < 1.05 * pair.change
    assert moves / pair.eps == pytest.approx((tiny.w_tilde - tiny.w) / tiny.eps, abs=0.005)
    assert slope(panels.EPS_AXIS[:9], panels._setting(12, 0.3, 0.05)[2][:9]) == pytest.approx(
        1, abs=0.01
    )


@pytest.mark.parametrize("K", [5, 12, 25, 40])
def test_the_noise_pushes_right_and_the_weight_passes_left(K):
    pair = shown(K=K, preset="Visible noise")
    assert panels._setting(K, 0.3, 0.05)[1][:, 1].mean() > 0
    assert pair.w_tilde[0] > pair.w[0] and pair.w_tilde[-1] < pair.w[-1]


@pytest.mark.parametrize("K", [4, 12, 40])
@pytest.mark.parametrize("alpha", [0, 0.5, 0.99])
def test_our_bound_is_attained_on_the_flat_neighbourhood(K, alpha):
    pair = shown(eps=1e-5, K=K, alpha=alpha, thickness=0)
    assert pair.change == pytest.approx(1e-5 / 0.8 / K**0.5 / (1 - alpha), rel=1e-3)
    assert pair.sharp_bound == pytest.approx(pair.change, rel=1e-3)


def test_only_no_gap_crosses_the_papers_bound():
    calm, thick = shown(eps=1e-4), shown(preset="No gap")
    assert thick.change / thick.paper_bound == pytest.approx(10, rel=0.1)
    assert thick.change < thick.sharp_bound < np.inf
    loud, far = shown(preset="Visible noise"), shown(preset="Far off centre")
    assert not loud.applies and loud.change < loud.paper_bound / 50
    assert far.applies and far.change / calm.change == pytest.approx(70, rel=0.03)
    assert far.paper_bound / calm.paper_bound == pytest.approx(70)


@given(st.floats(0, 0.99), st.floats(0.001, 0.2))
def test_the_ellipse_turns_as_the_singular_vector_does(thickness, eps):
    u = np.linalg.svd([[1, eps], [eps, thickness]]).U[:, 0]
    assert s2.ellipse_turn(1 - thickness, eps) == pytest.approx(np.arctan(u[1] / u[0]))


def test_the_two_turns_that_are_quoted():
    assert [f"{np.degrees(s2.ellipse_turn(g, 0.01)):.2g}" for g in (1, 0.1)] == ["0.57", "5.7"]


@pytest.mark.parametrize(
    "preset, numbers", [("Centred", "1.4 1.4 0.29 0.15"), ("Far off centre", "0.55 0.26 0.29 2")]
)
def test_the_picture_of_inversion_shows_real_weights(preset, numbers):
    panel = panels.Inversion(preset=preset)
    angles = np.arcsin(panel.state["alpha"] ** 0.5) + np.radians([0, 12]) - np.pi / 4
    clean, noisy = (np.array([[np.cos(t), 0], [np.sin(t), 0]]) for t in angles)
    pair = s2.Pair(clean, noisy - clean, 1, 1)
    assert pair.alpha == pytest.approx(panel.state["alpha"])
    found = [f"{x:.2g}" for x in (norm(pair.P1), norm(pair.P1_tilde), pair.moved, pair.change)]
    assert found == numbers.split()
    assert panel.reading.says == (
        f"P1 has length {found[0]} and moves by {found[2]}. The weights move by {found[3]}."
    )


def test_more_neighbours_shrink_the_weights_and_their_change_alike():
    few, many = shown(K=4), shown(K=40)
    assert many.change / norm(many.w) == pytest.approx(few.change / norm(few.w), rel=0.01)


@given(seeds, fractions)
def test_the_relative_change_is_bounded_without_K(seed, fraction):
    pair = s2.Pair(*in_range(seed, fraction))
    s, c = pair.eps / (-np.diff(pair.values)[pair.d - 1] - pair.eps), (1 - pair.alpha) ** 0.5
    assert pair.change / norm(pair.w) <= s / (c - s)


def test_our_bound_is_loose_when_the_point_is_off_centre_along_a_long_axis():
    X_i = samples.neighborhood(12, 0.9)  # off centre along the second axis, of length 0.8
    # 1 has a share α along that axis, which at 8 times the length turns an eighth as far.
    for squeezed, slack in ((1, 1), (0, (0.1 + 0.9 / 8**2) ** -0.5)):
        X = X_i.copy()
        X[:, squeezed] *= 0.1
        result = lle.perturb(X, lle.worst_direction(X, 2), 1e-7, 2)
        assert result.sharp_bound / result.change == pytest.approx(slack, rel=0.01)


def test_only_one_loss_grows_with_K():
    few, many = (panels.Losses.measured(K, "worst").losses() for K in (4, 40))
    assert [name for name in few if many[name] > 1.05 * few[name]] == [list(few)[3]]
    worst, *_ = many.values()
    random, *_ = panels.Losses.measured(12, "random").losses().values()
    assert worst < 1.01 and random > 2


def test_small_leans_add_up():
    y = [0, 1]
    for _ in range(100):
        y.append((y[-1] - 0.495 * y[-2]) / 0.505)
    assert round(y[2] - y[1], 2) == 0.98 and 1 / 8 < y[-1] - y[-2] < 1 / 7


def test_the_aimed_weights_sum_to_one_and_change_as_much_as_the_noisy_ones():
    adversary, noise = panels._adversary(12), samples.with_noise(0 * RING, 1e-3)
    aimed = (adversary.weights(noise) - adversary.W).toarray()
    real = (ldr_matrix(RING + noise, adversary.curve.neighbors, 1) - adversary.W).toarray()
    assert norm(aimed, axis=1) == pytest.approx(norm(real, axis=1))
    assert abs(aimed.sum(axis=1)).max() < 1e-12 and (aimed @ POSITIONS > 0).all()


def test_how_much_further_the_aimed_weights_move_the_embedding():
    def factor(**settings):
        return float(panels.Bending(**settings).reading.says.split()[5])

    assert factor(preset="Tiny noise") > 200 > factor() > 100 > factor(eps=0.01)
    assert factor(preset="Many neighbours") == 17
    assert 5 < panels.Bending().reading.steps[0].slack < 6


@given(seeds, st.floats(-5, -1), st.floats(0, 1))
def test_the_bound_on_the_embedding_holds_for_any_guess(seed, exponent, share):
    curve, noise = panels._adversary(24).curve, samples.with_noise(0 * RING, 10**exponent, seed)
    W = ldr_matrix(RING + noise, curve.neighbors, 1)
    (least, second), modes = lowest_modes(W, 2)
    q = standardized(curve.y + share * modes[:, 1] + noise[:, 0])
    root = np.sqrt((np.mean((q - W @ q) ** 2) - least) / (second - least))
    assert recovery_error(q, modes[:, 0]) <= root * (1 + 1e-6)
    assert recovery_error(curve.y, modes[:, 0]) <= recovery_error(q, curve.y) + root


def test_noise_along_a_line_carries_the_embedding_with_it():
    line = np.c_[POSITIONS, 0 * POSITIONS]
    noise = samples.with_noise(0 * line, 1e-3) * [1, 0]
    y_tilde, step = Curve(line, sliding_windows(len(line), 12, 0)).moved(noise)
    assert recovery_error(y_tilde, POSITIONS + noise[:, 0]) < 1e-8
    assert step.slack == pytest.approx(1, abs=1e-3)


def test_heavy_noise_takes_the_bound_past_one():
    assert panels._adversary(12).curve.moved(samples.with_noise(0 * RING, 0.05))[1].right > 1


def ellipse(thickness=0.98, eps=1e-4, short=(1, 1, 1, 1)):
    long, short = np.array([[1, 1, -1, -1], short]) / 2
    return np.c_[long, thickness * short], eps * np.c_[short, long]


LOPSIDED = np.array([[3, 1.697], [-1, 1.697], [-1, 1.697], [-1, 1.697]])


@pytest.mark.parametrize(
    "exercise, answer, expected",
    [
        (check.largest_noise, 1 / 1152, "✓"),
        (check.largest_noise, 0.0009, "✓"),
        (check.largest_noise, 0.2 / 72, "larger of the two"),
        (check.largest_noise, "small", "one number"),
        (check.inverted_distance, lambda p, q, g: np.sqrt(g * g / p**2 / q**2), "✓"),
        (check.inverted_distance, lambda p, q, g: g**2 / (p * q) ** 2, "square of the distance"),
        (check.inverted_distance, lambda a, b, change: change * a * b, "length 1/a"),
        (check.inverted_distance, lambda p, q, g: None, "`return` missing"),
        (check.inverted_distance, lambda p: p, "raised TypeError"),
        (check.nasty_noise, np.full((4, 2), [-7, 0]), "✓"),
        (check.nasty_noise, np.full((4, 2), [0, 1]), "across the line"),
        (check.nasty_noise, [[1, 0], [0, 0], [0, 0], [0, 0]], "50%"),
        (check.nasty_noise, [1, 0], "shape (4, 2)"),
        (check.nasty_noise, np.ones((4, 2)), "nothing across"),
        (check.nasty_noise, [[1, 0.33]] * 4, "✓"),
        (check.nasty_noise, [[1, 0.35]] * 4, "94%"),
        (check.nasty_noise, [[1, 1], [1, -1]] * 2, "✓"),
        (check.counterexample, ellipse(), "✓"),
        (check.counterexample, [(100 * part).tolist() for part in ellipse()], "✓"),
        (check.counterexample, (LOPSIDED, 1e-5 * lle.worst_direction(LOPSIDED, 1)), "✓"),
        (check.counterexample, ellipse(thickness=0.974), "narrow the gap"),
        (check.counterexample, ellipse(thickness=0.99), "0.98 or less"),
        (check.counterexample, ellipse(short=[1, -1, 1, -1]), "plane of the ellipse"),
        (check.counterexample, ellipse(eps=0.0135), "far below the gap"),
        (check.counterexample, ellipse(eps=0.02), "too large"),
        (check.counterexample, ellipse(eps=1e-17), "rounding"),
        (check.counterexample, np.zeros((2, 4, 2)), "X_i is zero"),
        (check.counterexample, ellipse()[0], "the pair"),
        (check.more_neighbors, 2.5, "✓"),
        (check.more_neighbors, 5, "misses K"),
        (check.more_neighbors, 0.5, "K alone"),
        (check.more_neighbors, 1.25, "√K in it"),
        (check.more_neighbors, 1.12, "not its root"),
    ],
)
def test_checks_accept_right_answers_and_explain_wrong_ones(exercise, answer, expected, capsys):
    exercise(answer)
    assert expected in capsys.readouterr().out
