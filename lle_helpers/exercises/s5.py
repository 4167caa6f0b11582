"""Checks for the exercises of S5."""

from typing import Any

import numpy as np

from .. import Array, ldr_weights
from ..weights import spectrum
from .checks import NotYet, exercise, expect, expect_function, numbers


@exercise
def certificate(answer: Any) -> str:
    per_point = 1e-6 / 500
    mistakes = [
        (per_point / 5e-6, "That bounds the squared error. Take its square root."),
        ((1e-6 / 5e-6) ** 0.5, "μ₂ is a cost per point, so divide the cost of Z by n too."),
    ]
    expect(answer, (per_point / 5e-6) ** 0.5, "Compare the cost per point with μ₂.", mistakes)
    return "You needed one cost and one eigenvalue, and never looked at the embedding."


@exercise
def row_of_H(answer: Any) -> str:
    def right(w: Array) -> Array:
        return np.pad(w, len(w) // 2) - np.convolve(w, w)

    boxes = [np.r_[np.ones(h), 0, np.ones(h)] / (2 * h) for h in (1, 2, 5)]
    expect_function(
        answer,
        right,
        [(w,) for w in [*boxes, np.array([0.1, 0.4, 0, 0.4, 0.1])]],
        "Centre w in a row of 4h + 1 entries, and subtract w convolved with itself.",
        {
            lambda w: -right(w): "The sign is reversed: H is the box minus the triangle.",
            lambda w: np.convolve(w, w): "That is the triangle W′W. Subtract it from the box.",
        },
    )
    return "For equal weights the middle entry is −1/K, because no point is its own neighbour."


@exercise
def growth_exponent(answer: Any) -> str:
    def needed(jump: float) -> float:
        """The a for which (n/h)² h^(−1/2) (h/n)^jump stays level along h = n^a."""
        return (2 - jump) / (2.5 - jump)

    expect(
        answer,
        needed(1),
        "Multiply the error of one hop, r/√h, by n/h hops, and then by ℓ/h = n/h.",
        [
            (needed(1 / 4), "That is the appendix's exponent, from jumps of r^(1/4). Use r."),
            (3 / 4, "That is what (34) needs. Follow the swap error alone."),
            (1 / needed(1), "That is n as a power of h. Give h as a power of n."),
        ],
    )
    return "So even the true size of the jumps would leave this proof needing a large K."


@exercise
def own_average(answer: Any) -> str:
    if not callable(answer):
        raise NotYet("Pass the function itself, without calling it.")

    def patch(rows: range, columns: range) -> Array:
        return np.array([[numbers(answer(z1, z2)) for z2 in columns] for z1 in rows])

    near, long, thin = range(-12, 13), range(-100, 101), range(5, 8)
    centre = patch(near, near)
    for f in centre, patch(long, thin), patch(thin, long):
        down, across = np.diff(f[:, 1:-1], 2, axis=0), np.diff(f[1:-1], 2, axis=1)
        rounding = 1e-12 * (np.abs(f[:-2, 1:-1]) + np.abs(f[1:-1, :-2]) + np.abs(f[2:, 2:]))
        if np.any(np.abs(down + across) > 1e-3 * np.abs(down) + rounding):
            raise NotYet(
                "Somewhere it differs from its neighbours' average. Bend up one way and down the "
                "other, equally. Past degree 3, even a harmonic polynomial can miss on a grid."
            )
    third_differences = (np.diff(np.diff(centre, k, axis=0), 3 - k) for k in range(4))
    if all(np.abs(part).max() <= 1e-12 * np.abs(centre).max() for part in third_differences):
        raise NotYet("That is its own average, but it has degree 2 or less. Go one higher.")
    return "No curved function of one variable can do this."


@exercise
def blind_window(answer: Any) -> str:
    offsets = numbers(answer, None).ravel()
    if len(offsets) < 3 or len({0.0, *offsets.tolist()}) <= len(offsets):
        raise NotYet("Give at least three offsets, all different, and none of them 0.")
    X_i = offsets[:, None]
    terms, alpha = ldr_weights(X_i, 1) * offsets**2, float(spectrum(X_i, 1).alpha)
    if abs(terms.sum()) > 0.01 * np.abs(terms).sum():
        raise NotYet(f"These weights still see a parabola: Σwξ² = {terms.sum():.2g}, not 0.")
    if alpha >= 0.1:
        raise NotYet(f"It is blind, but α = {alpha:.2f}. Use many near neighbours and one far one.")
    return f"α is only {alpha:.2g}. So a small α alone does not keep the weights positive."
