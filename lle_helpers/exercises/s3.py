"""Checks for the exercises of S3."""

from typing import Any

import numpy as np

from .. import Array
from ..proofs.s3 import SURFACES
from ..weights import ldr_weights
from .checks import NotYet, exercise, expect, expect_function, numbers


@exercise
def unbend(answer: Any) -> str:
    def undo(J: Array, y: Array) -> Array:
        return np.linalg.pinv(J) @ y

    rng = np.random.default_rng(0)
    jacobians = SURFACES["fishbowl"].jacobian(rng.uniform(-0.5, 0.5, (3, 2)))
    expect_function(
        answer,
        undo,
        [(J, J @ rng.normal(size=2)) for J in jacobians],
        "Multiply y = Jδ by J′ on the left, and use J′J = cI.",
        {
            lambda J, y: J.T @ y: "That is cδ. It is right only for an isometry.",
            lambda J, y: J.T @ y / np.linalg.norm(J, 2): "Divide by c, not by √c.",
            lambda J, y: J.T @ y / np.sum(J**2): "The trace of J′J is dc, not c.",
        },
    )
    return "A conformal map is undone by a transpose and one division."


@exercise
def stretched_line(answer: Any) -> str:
    def residual(k: float, t: float) -> float:
        delta = np.array([-t, t])
        return abs(ldr_weights((delta + k * delta**2)[:, None], 1) @ delta)

    expect_function(
        answer,
        residual,
        [(0.7, 0.2), (0.3, 0.5), (1.5, 0.1)],
        "Solve for the two weights first: they sum to 1, and they rebuild x_i = 0.",
        {
            lambda k, t: (
                0.0
            ): "The weights rebuild x_i, but they are not ½ and ½, so they miss z_i.",
            lambda k, t: -residual(k, t): "The residual is a length, so drop the sign.",
            lambda k, t: residual(k, t) ** 2: "That is the square of the residual.",
            lambda k, t: residual(k, t) / 2: "Both weights move by kt/2, and both moves count.",
        },
    )
    return "The neighbourhood has no thickness, yet the residual is of order t²."


@exercise
def magnifier(answer: Any) -> str:
    places = numbers(answer, (3,))
    if not np.ptp(places):
        raise NotYet("The three neighbours coincide. Spread them a little.")
    total = np.abs(ldr_weights(places[:, None], 1)).sum()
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
            (radius**2, "That is the factor for one residual. Φ adds up their squares."),
            (radius**8, "On a surface r goes like √(K/n), not like K/n."),
            (radius**-4, "The bound gets smaller: give new over old."),
        ],
        tolerance=0.05,
    )
    return "On a surface, at fixed K, the bound on Φ(Z)/n falls like 1/n²."
