"""The overview panel's two bounds, its dial for α, and what its presets promise."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lle_helpers import samples
from lle_helpers.embedding import imbalances, ldr_matrix, lle_matrix
from lle_helpers.panels.overview import PLAIN, Overview
from lle_helpers.proofs.overview import POSITIONS, RING, Curve, best_shadow, story, weight_bounds
from lle_helpers.proofs.sliding import sliding_windows
from lle_helpers.recovery import recovery_error

curves = st.sampled_from([samples.ring, samples.helix, samples.spiral])
sizes = st.integers(4, 20).map(lambda half: 2 * half)
alphas, seeds = st.floats(0, 0.75), st.integers(0, 10**6)
noises = st.floats(-7, -1.5).map(lambda power: 10**power)


@given(curves, sizes, alphas, noises, seeds)
def test_the_embedding_stays_within_our_bound(curve, K, alpha, eps, seed):
    X = curve(samples.arc_lengths(150, seed))
    noise = samples.with_noise(0 * X, eps, seed)
    _, step = Curve(X, sliding_windows(len(X), K, alpha)).moved(noise)
    assert step.left > 0 and not step.crossed


@given(curves, sizes, alphas, noises, seeds)
def test_the_weights_stay_within_both_bounds(curve, K, alpha, eps, seed):
    X = curve(samples.arc_lengths(400, seed))
    X_i = X[sliding_windows(len(X), K, alpha).of(200)] - X[200]
    *_, steps = weight_bounds(X_i, samples.with_noise(0 * X_i, eps / 10, seed))
    assert not any(step.crossed and step.claimed for step in steps)


def test_our_bound_is_attained_by_noise_along_a_line():
    line = np.c_[POSITIONS, 0 * POSITIONS]
    noise = samples.with_noise(0 * line, 1e-3) * [1, 0]
    _, step = Curve(line, sliding_windows(len(line), 20, 0.2)).moved(noise)
    assert step.slack == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("K", [16, 24, 48])
def test_the_slider_is_the_measured_imbalance(K):
    for alpha in Overview.controls[2].values:
        measured = imbalances(ldr_matrix(RING, sliding_windows(len(RING), K, alpha), 1))
        assert measured[K:-K].mean() == pytest.approx(alpha, abs=0.01)


def test_at_small_noise_our_bounds_are_a_few_times_the_truth():
    for K, alpha in [(24, 0), (24, 0.2), (36, 0.3), (48, 0.75)]:
        paper, sharper, embedding = story(1e-3, K, alpha).steps
        assert sharper.slack < 5 < paper.slack and 1.5 < embedding.slack < 5


@pytest.mark.parametrize("name, low, high", [("eps", 1e-3, 1e-2), ("K", 16, 48), ("alpha", 0, 0.5)])
def test_each_slider_moves_both_changes(name, low, high):
    one, other = (Overview(**{"eps": 0.01, name: end}).reading.steps for end in (low, high))
    for before, after in zip(one[1:], other[1:], strict=True):
        assert abs(np.log(after.left / before.left)) > np.log(1.2)


def test_the_presets_do_what_they_say():
    def outcome(preset):
        *sliders, rule = Overview(preset=preset).state.values()
        now = story(*sliders, rule == PLAIN)
        return recovery_error(now.y_tilde, now.y), recovery_error(now.y, POSITIONS)

    assert max(outcome("Calm")) < 0.001
    moved, error = outcome("Wrecked by noise")
    assert moved > 0.3 and error < 0.1
    moved, error = outcome("Collapse at α = ½")
    assert moved < 0.001 and error > 0.5
    assert outcome("Plain LLE")[1] > 0.3


def test_plain_lle_may_return_the_shadow_that_is_drawn():
    noisy = samples.with_noise(RING, 1e-3)
    W, y = lle_matrix(noisy, sliding_windows(len(RING), 24, 0.2), 0), best_shadow(noisy)
    assert np.abs(y - W @ y).max() < 1e-9
