"""Checks for the exercises of the introduction."""

from typing import Any

import numpy as np

from .. import Array, samples
from ..weights import lle_weights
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
            f"These rebuild the flattened point, but leave a height of {height:.2g}. To cancel "
            "the bend as well, some weights must be negative."
        )
    return "They rebuild every shadow too. The paper's weights are a quarter each, and do not."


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
