"""Checks for the exercises of the introduction."""

from typing import Any

import numpy as np

from .. import Array, samples
from ..weights import ldr_weights, lle_weights, spectrum
from .checks import NotYet, exercise, expect, numbers

_ALONG_SPIRAL = np.random.default_rng(0).permutation(np.linspace(0, 1, 200))


@exercise
def two_weights(answer: Any) -> str:
    w = lle_weights(np.array([[1], [5]]) - 2, reg=0)
    expect(
        answer,
        w,
        "Solve w₁ + w₂ = 1 together with 1·w₁ + 5·w₂ = 2.",
        [
            (w[::-1], "The nearer neighbour needs the larger weight."),
            ([0.5, 0.5], "Equal weights rebuild the midpoint, 3."),
        ],
    )
    return "Shift or rescale all three numbers, and the same weights still work."


@exercise
def exact_on_a_bend(answer: Any) -> str:
    X_i = np.array([[-2, 0.4], [-1, 0.1], [1, 0.1], [2, 0.4]])
    w = numbers(answer, (len(X_i),))
    along, height = w @ X_i
    # The margins let through weights rounded to two decimals.
    if abs(w.sum() - 1) > 0.021:
        raise NotYet(f"These weights sum to {w.sum():.3g}, not to 1.")
    if abs(along) > 0.031:
        raise NotYet(f"These weights put the first coordinate at {along:.2g}. Try (a, b, b, a).")
    if abs(height) > 0.006:
        raise NotYet(
            f"These get the first coordinate right, but leave a height of {height:.2g}. "
            f"{'Lower' if height > 0 else 'Raise'} the two outer weights, and keep the sum at 1."
        )
    return "They rebuild every shadow too. The paper's weights are a quarter each, and do not."


@exercise
def free_embedding(answer: Any) -> str:
    W = np.array([[0, 3 / 2, -1 / 2], [2 / 3, 0, 1 / 3], [-2, 3, 0]])
    y = numbers(answer, (len(W),))
    if np.ptp(y) == 0:
        raise NotYet("A constant costs nothing, but it is mode 0, which we drop. Find another y.")
    if abs(y[1] - W[1] @ y) > 0.01 * np.ptp(y):  # every row of I − W is a multiple of this one
        raise NotYet(f"Its neighbours put the middle point at {W[1] @ y:.3g}, not at {y[1]:.3g}.")
    if abs(y.mean()) > 0.011:
        raise NotYet(f"This costs nothing, but its mean is {y.mean():.2g}. Subtract that.")
    if abs(y @ y - len(y)) > 0.06:
        raise NotYet(f"This costs nothing, but ‖y‖² is {y @ y:.3g}. Rescale it to make that 3.")
    return "The weights alone remember that the points were spaced as 0, 1 and 3."


def shuffled_beads() -> Array:
    """Points (200, 2) of a spiral, in no order."""
    return samples.spiral(_ALONG_SPIRAL)


@exercise
def threaded(answer: Any) -> str:
    order = numbers(answer, _ALONG_SPIRAL.shape)
    if not order.any():
        raise NotYet("These are all 0. Y is a column, so sort Y[:, 0].")
    if not np.array_equal(np.sort(order), np.arange(len(order))):
        raise NotYet("Give each row number once. np.argsort turns a coordinate into an order.")
    forwards = int(np.sum(np.diff(_ALONG_SPIRAL[order.astype(int)]) > 0))
    if backwards := min(forwards, len(order) - 1 - forwards):
        raise NotYet(
            f"This order steps backwards along the wire {backwards} times. Sort by the embedding, "
            "with K small enough that no neighbour is on the next coil."
        )
    return "Either direction is right: LLE cannot tell y from −y."


@exercise
def free_parabola(answer: Any) -> str:
    t = numbers(answer, None).squeeze()
    if t.ndim != 1 or len(t) < 3 or np.ptp(t) == 0:
        raise NotYet("Give a list of three or more offsets that are not all equal.")
    t = t / np.abs(t).max()
    X_i = np.c_[t, 0 * t]
    alpha, miss = float(spectrum(X_i, 1).alpha), ldr_weights(X_i, 1) @ t**2 / np.mean(t**2)
    if abs(miss) > 0.02:
        raise NotYet(
            f"Σ w t² is {miss:.2g} times the mean of t², and should be within 0.02 of 0. "
            "Keep the shape of your offsets, and slide them all until part (b) gives 0."
        )
    if alpha >= 1 / 4:
        raise NotYet(
            f"The parabola is rebuilt, but α = {alpha:.3g}, which is not below ¼. You need more "
            "skew: bunch five or more neighbours together, put one far away, and slide again."
        )
    return f"With α only {alpha:.2g}, these weights cannot tell a parabola from a line."
