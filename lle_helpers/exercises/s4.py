"""Checks for the exercises of S4."""

from typing import Any

import numpy as np

from .. import Array
from ..proofs.s4.whole import RING_RADIUS, ring
from .checks import NotYet, exercise, expect, expect_function, numbers

MOST_ROOTS, TARGET_SLACK = 30, 3


@exercise
def ball_count(answer: Any) -> str:
    n, area, r = 20_000, 4, 0.05
    expect(
        answer,
        n * np.pi * r**2 / area,
        "Multiply n by the share of the surface that one ball covers.",
        [
            (n * np.pi * r**2, "Divide by the area of the whole surface."),
            (n * r**2, "nr² is only the order. Use the disc's area over the surface's."),
            (n * r**2 / area, "A disc of radius r has area πr²."),
            (n * 4 / 3 * np.pi * r**3 / area, "The points lie on a surface: use a disc's area."),
        ],
        tolerance=0.03,
    )
    return "So K follows from n and r. To halve r and keep K, you need 2^d times the points."


def _row_distance(K_i: int, K_j: int, shared: int) -> float:
    k = np.arange(K_i + K_j - shared)
    return float(np.abs((k < K_i) / K_i - (k >= K_i - shared) / K_j).sum())


@exercise
def row_distance(answer: Any) -> str:
    expect_function(
        answer,
        _row_distance,
        [(10, 14, 7), (30, 25, 24), (6, 9, 0), (8, 8, 8)],
        "Add up three kinds of place: in the first ball only, in the second only, and in both.",
        {
            lambda K_i, K_j, shared: (K_i + K_j - 2 * shared) / (K_i * K_j): (
                "That adds up the squares. Add up the absolute values."
            ),
            lambda K_i, K_j, shared: 2 - shared / K_i - shared / K_j: (
                "Shared points count too, as 1/K_i is not 1/K_j."
            ),
            lambda K_i, K_j, shared: 2 - 2 * shared / K_i: "Either ball may be the larger.",
            lambda K_i, K_j, shared: 2 - 2 * shared / K_j: "Either ball may be the larger.",
        },
    )
    return "It is twice the share of the larger ball that lies in its crescent: of order ρ/r."


@exercise
def better_bound(answer: Any) -> str:
    if not callable(answer):
        raise NotYet("Pass the function itself, without calling it.")
    for g, y in np.random.default_rng(0).normal(size=(4, 2, 7)):
        g, y = g - g.mean(), y + (y[0] - y.mean()) / 2  # |mean| < 1, so any likely grid holds it
        best = g @ g * np.sum((y - y.mean()) ** 2)
        mistakes = [
            ((g @ g) * (y @ y), "That is (24) itself, with t = 0. Do better."),
            ((g @ y) ** 2, "That is the left side. Give the bound on it."),
            (best**0.5, "Bound the square of g′y."),
            (best / len(y), "Use the sum of the squares, not their mean."),
        ]
        hint = "Multiply ‖g‖² by the least value of Σ(y − t)². Yours is more than 0.5% from that."
        expect(answer(g.copy(), y.copy()), best, hint, mistakes, tolerance=0.005)
    return "Only the spread of y near the pair matters, not its size. The proof gives that away."


@exercise
def sample_size(answer: Any) -> str:
    d, eta, r = 2, 1, 0.1
    rho = r ** (d + 1 + eta)
    expect(
        answer,
        rho**-d,
        "Find ρ = r^(d + 1 + η), then solve nρ^d = 1.",
        [
            (1 / rho, "That is 1/ρ. A ball of radius ρ holds about nρ^d points."),
            (r**-d, "That puts one point in a ball of radius r. Use ρ."),
            (r ** -(d * (d + 1)), "You have left out η."),
        ],
    )
    return "On a surface, (9) speaks of samples far larger than any in this lesson."


def _slack(roots: Array) -> float:
    sample = ring()
    values, i = sample.modes[0], sample.n // 2
    j, zeros = sample.partner(i, 0.3 * RING_RADIUS), values[-1] * roots
    gains = np.prod((zeros - values[:, None]) / (zeros - sample.mu), axis=1)
    return float(sample.filtered_bound(i, j, gains) / sample.jump(i, j))


@exercise
def fast_smoothing(answer: Any) -> str:
    roots = numbers(answer, None).ravel()
    if not 0 < len(roots) <= MOST_ROOTS:
        raise NotYet(f"Give from 1 to {MOST_ROOTS} roots; you gave {len(roots)}.")
    slack = _slack(roots)
    if not slack < 100:
        raise NotYet(
            "The slack is over 100. Somewhere from 0 to L, |p| is too large beside |p(μ)|: "
            "use more roots, move the lowest away from 0, or fill a stretch that has none."
        )
    if not slack < TARGET_SLACK:
        raise NotYet(f"The slack is {slack:.2f}, not under {TARGET_SLACK}. Where is |p| largest?")
    return f"The slack is {slack:.2f}, from only {len(roots)} products with M."
