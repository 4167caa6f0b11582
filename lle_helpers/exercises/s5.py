"""Checks for the exercises of S5."""

from typing import Any

import numpy as np

from .. import Array
from .checks import NotYet, exercise, expect, expect_function, numbers


@exercise
def points_at_rounding(answer: Any) -> str:
    def points(power: float) -> float:
        return 100 * (1e-9 / 1e-16) ** (1 / power)

    expect(
        answer,
        points(7),
        "μ₁ must fall by a factor of 10⁷, and it is in proportion to n⁻⁷.",
        [
            (points(7) / 100, "That is the factor by which n grows. Multiply it by 100."),
            (points(1), "That is n if μ₁ fell like 1/n. Take the seventh root of 10⁷."),
            (points(6), "The exponent 6 belongs to one squared residual. μ₁ has 7."),
            (points(3.5), "The exponent 7/2 belongs to √μ₁."),
        ],
    )
    return "A modest sample is enough to lose μ₁, which is why `embed` never forms M."


@exercise
def row_of_H(answer: Any) -> str:
    def right(w: Array) -> Array:
        return np.pad(w, len(w) // 2) - np.convolve(w, w)

    boxes = [np.r_[np.ones(k), 0, np.ones(k)] / (2 * k) for k in (1, 2, 5)]
    expect_function(
        answer,
        right,
        [(w,) for w in [*boxes, np.array([0.1, 0.4, 0, 0.4, 0.1])]],
        "Centre w in a row of 4k + 1 entries, and subtract w convolved with itself.",
        {
            lambda w: -right(w): "The sign is reversed: H is the box minus the triangle.",
            lambda w: np.convolve(w, w): "That is the triangle W′W. Subtract it from the box.",
        },
    )
    return "For equal weights the middle entry is −1/K, because no point is its own neighbour."


@exercise
def growth_exponent(answer: Any) -> str:
    def needed(jump: float) -> float:
        """The a for which (n/k)² k^(−1/2) (k/n)^jump stays level along k = n^a."""
        return (2 - jump) / (2.5 - jump)

    expect(
        answer,
        needed(1),
        "Multiply the error of one hop, r/√k, by n/k hops, and then by ℓ/k = n/k.",
        [
            (needed(1 / 4), "That is the appendix's exponent, from jumps of r^(1/4). Use r."),
            (3 / 4, "That is what (34) needs. Follow the swap error alone."),
            (1 / needed(1), "That is n as a power of k. Give k as a power of n."),
        ],
    )
    return "So even the true size of the jumps would leave this proof needing a large K."


@exercise
def own_average(answer: Any) -> str:
    if not callable(answer):
        raise NotYet("Pass the function itself, without calling it.")
    grid = np.arange(-3.0, 4.0).tolist()
    f = np.array([[numbers(answer(z1, z2)) for z2 in grid] for z1 in grid])
    rounding = 1e-9 * np.abs(f).max()
    excess = (f[:-2, 1:-1] + f[2:, 1:-1] + f[1:-1, :-2] + f[1:-1, 2:]) / 4 - f[1:-1, 1:-1]
    if np.abs(excess).max() > rounding:
        raise NotYet(
            "It differs from its neighbours' average. Bend up one way and down the other, "
            "equally. Past degree 3, even a harmonic polynomial can miss on a grid."
        )
    third_differences = (np.diff(np.diff(f, down, axis=0), 3 - down) for down in range(4))
    if all(np.abs(part).max() <= rounding for part in third_differences):
        raise NotYet("That is its own average, but it has degree 2 or less. Go one higher.")
    return "No curved function of one variable can do this."
