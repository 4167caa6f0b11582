"""Checks for the exercises of S4."""

from typing import Any

import numpy as np

from .. import Array
from .checks import exercise, expect, expect_function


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


def _flat_gap(K_i: int, K_j: int, shared: int) -> float:
    k = np.arange(K_i + K_j - shared)
    return float(np.sum(((k < K_i) / K_i - (k >= K_i - shared) / K_j) ** 2))


@exercise
def flat_gap(answer: Any) -> str:
    expect_function(
        answer,
        _flat_gap,
        [(10, 14, 7), (30, 25, 24), (6, 9, 0), (8, 8, 8)],
        "Expand ‖a − b‖² = ‖a‖² − 2a′b + ‖b‖². Only shared points add to a′b.",
        {
            lambda K_i, K_j, shared: _flat_gap(K_i, K_j, shared) ** 0.5: "Square that distance.",
            lambda K_i, K_j, shared: (K_i - shared) / K_i**2 + (K_j - shared) / K_j**2: (
                "Shared points count too, as 1/K_i is not 1/K_j."
            ),
            lambda K_i, K_j, shared: 1 / K_i + 1 / K_j: "Take away twice the inner product.",
            lambda K_i, K_j, shared: (K_i + K_j - shared) / (K_i * K_j): (
                "A shared point is in both balls, so take it away twice."
            ),
        },
    )
    return "The top is u, the number of points in just one ball."


def _best_shift(g: Array, y: Array) -> float:
    return float(g @ g * np.sum((y - y.mean()) ** 2))


@exercise
def better_bound(answer: Any) -> str:
    draws = np.random.default_rng(0).normal(size=(3, 2, 7))
    expect_function(
        answer,
        _best_shift,
        [(g - g.mean(), y + 3) for g, y in draws],
        "Apply Cauchy–Schwarz to g and y − t, with the t that makes Σ(y − t)² least. "
        "It need not be one of the values of y.",
        {
            lambda g, y: (g @ g) * (y @ y): "That is (24) itself, with t = 0. Do better.",
            lambda g, y: (g @ y) ** 2: "That is the left side. Give the bound on it.",
            lambda g, y: _best_shift(g, y) ** 0.5: "Bound the square of g′y.",
            lambda g, y: g @ g * y.var(): "Use the sum of the squares, not their mean.",
        },
    )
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
