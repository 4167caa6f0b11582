"""Checks for the exercises of S3."""

from typing import Any

import numpy as np

from .. import Array
from ..proofs.s3 import BOWL, PLACE, Fit, lengths
from ..weights import ldr_weights
from .checks import NotYet, exercise, expect, expect_function, numbers


@exercise
def unbend(answer: Any) -> str:
    def undo(J: Array, y: Array) -> Array:
        return np.linalg.pinv(J) @ y

    rng = np.random.default_rng(0)
    jacobians = BOWL.jacobian(rng.uniform(-0.5, 0.5, (3, 2)))
    expect_function(
        answer,
        undo,
        [(J, J @ rng.normal(size=2)) for J in jacobians],
        "Multiply Jδ by J′ on the left, and use J′J = cI.",
        {
            lambda J, y: J.T @ y: "That is cδ. It is right only for an isometry.",
            lambda J, y: J.T @ y / np.linalg.norm(J, 2): "Divide by c, not by √c.",
            lambda J, y: J.T @ y / np.sum(J**2): "The trace of J′J is dc, not c.",
        },
    )
    return "A conformal map is undone by a transpose and one division."


@exercise
def stretched_line(answer: Any) -> str:
    def residual(s: float, t: float) -> float:
        delta = np.array([-t, t])
        return abs(ldr_weights((delta + s * delta**2)[:, None], 1) @ delta)

    expect_function(
        answer,
        residual,
        [(0.7, 0.2), (0.3, 0.5), (1.5, 0.1)],
        "Solve for the two weights first: they sum to 1, and they rebuild x_i = 0.",
        {
            lambda s, t: 0.0: "The weights are not ½ and ½, so they miss z_i.",
            lambda s, t: -residual(s, t): "Give its length, so drop the sign.",
            lambda s, t: residual(s, t) ** 2: "That is the square of the residual.",
            lambda s, t: residual(s, t) / 2: "Both weights move by st/2, and both moves count.",
        },
    )
    return "The neighbourhood has no thickness, yet the residual is of order t²."


@exercise
def magnifier(answer: Any) -> str:
    places = numbers(answer, (3,))
    if not np.ptp(places):
        raise NotYet("The three neighbours coincide. Spread them a little.")
    # `ldr_weights` takes a very tight cluster for α = 1. On a line, this form has no such limit.
    places = places / np.abs(places).max()
    spread = places - places.mean()
    total = np.abs(1 / 3 - places.mean() * spread / (spread @ spread)).sum()
    if total < 1 + 1e-9:
        raise NotYet("No weight is negative, so Σ|w_j| = 1. Make the weights extrapolate.")
    if total < 10 * (1 - 1e-9):
        raise NotYet(f"Σ|w_j| is {total:.3g}. Gather the neighbours closer together, away from 0.")
    return "A tight cluster to one side has α near 1. This is what (A2) rules out."


@exercise
def more_points(answer: Any) -> str:
    radius = (1 / 4) ** (1 / 2)
    expect(
        answer,
        radius**4,
        "First find what happens to r: a patch of area r² holds about K of the n points.",
        [
            (radius, "That is the factor for r."),
            (radius**2, "That is the factor for one residual. The cost adds up their squares."),
            (radius**8, "On a surface r goes like √(K/n), not like K/n."),
            (radius**-4, "The bound gets smaller: give new over old."),
        ],
        tolerance=0.05,
    )
    return "On a surface, at fixed K, the bound on the cost per point falls like 1/n²."


@exercise
def third_order(answer: Any) -> str:
    delta = numbers(answer, None)
    if delta.ndim != 2 or delta.shape[1] != 2 or len(delta) < 3:
        raise NotYet("Give three or more neighbours, as rows of two numbers.")
    if np.linalg.matrix_rank(delta - delta.mean(axis=0)) < 2:
        raise NotYet("Your neighbours lie on one line. Spread them over the plane.")
    tiny = Fit(BOWL, PLACE, 1e-5 * delta / lengths(delta).max())
    if tiny.alpha < 0.25 - 1e-4:
        raise NotYet(f"Your α is {tiny.alpha:.4g}, under 0.25. Move the neighbours to one side.")
    # Huge weights inflate the first measure of size, and a lone outlier the second.
    size = min(tiny.averaged_square, np.mean(lengths(tiny.delta) ** 2))
    if (share := lengths(tiny.e) / size) > 0.005:
        raise NotYet(
            f"As the shape shrinks, ‖e‖ stays at {share:.3g} of its squared size; 0.005 would do. "
            "Compute T = Σ w_j δ_j δ_j′: is it a multiple of I?"
        )
    return "The r² term is gone, although the neighbours are lopsided and the stretch is uneven."
