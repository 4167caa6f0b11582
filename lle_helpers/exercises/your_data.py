"""Checks for the exercises of the last lesson."""

from typing import Any

import numpy as np

from .. import Array, samples
from .._numerics.inputs import generic
from ..diagnosis import MOST_POINTS, diagnose
from ..proofs.your_data.rule import RuleTest, require_function
from ..weights import ldr_weights
from .checks import NotYet, Unanswered, exercise, numbers

_STRAYS = [41, 187, 263]


def faulty_readings() -> Array:
    """Points (300, 8) along a curve, in no order. Three were knocked off it."""
    rng = np.random.default_rng(0)
    X = np.pad(samples.helix(rng.permutation(np.linspace(0, 1, 300))), ((0, 0), (0, 5)))
    X[_STRAYS, [3, 4, 5]] = 0.04
    return X @ np.linalg.qr(generic(8, 8)).Q


@exercise
def strays(answer: Any) -> str:
    given = numbers(list(answer) if isinstance(answer, set) else answer, None).ravel()
    if len(given) == len(faulty_readings()) and set(given) <= {0, 1}:
        given = np.flatnonzero(given)
    if set(given - 1) == set(_STRAYS):
        raise NotYet("Each is one too high. Count rows from 0, as NumPy does.")
    found, extra = set(given) & set(_STRAYS), set(given) - set(_STRAYS)
    if extra or len(found) < len(_STRAYS):
        raise NotYet(
            f"You have {len(found)} of the 3 strays, and {len(extra)} other rows. A stray has all "
            "its neighbours to one side, even more than an end has: look for the largest α."
        )
    return "Seen from a stray, the curve is a distant clump, so α is nearly 1."


def mystery() -> Array:
    """Points (1500, 10) that depend smoothly on a few hidden numbers."""
    hidden = np.random.default_rng(0).random((1500, 3))
    return np.sin(hidden @ np.linalg.qr(generic(10, 3)).Q.T + np.arange(10))


@exercise
def dimension(answer: Any) -> str:
    d, X = float(numbers(answer)), mystery()
    if d not in range(1, X.shape[1] + 1):
        raise NotYet(f"Give a whole number from 1 to {X.shape[1]}.")

    def flat_share(d: int) -> float:
        return float(diagnose(X, d, K=20).a1.mean())

    if any(flat_share(smaller) >= MOST_POINTS for smaller in range(1, int(d))):
        raise NotYet(
            "A smaller d already makes the neighbourhoods flat. Give the least. Bend gives the "
            "whole array more directions than any one neighbourhood has."
        )
    if (share := flat_share(int(d))) < MOST_POINTS:
        raise NotYet(f"With d = {d:.0f}, (A1) holds at only {share:.0%} of the points. Go higher.")
    return "(A1) asks for a sharp drop after λ_d, and the first such drop is the dimension."


@exercise
def better_rule(answer: Any) -> str:
    require_function(answer)
    tests: list[RuleTest] = []
    for K, alpha, gap, d in (12, 0.3, 0.0, 2), (20, 0.6, 0.05, 2), (9, 0.2, 0.0, 1):
        # A generic turn stops a rule from reading the plane off the first d columns.
        X_i = samples.neighborhood(K, alpha, d=d, gap=gap) @ np.linalg.qr(generic(6, 6)).Q
        if not tests and answer(X_i.copy(), d) is ...:
            raise Unanswered
        tests.append(RuleTest(answer, X_i, samples.unit_noise(*X_i.shape), d))
    if (miss := max(test.miss for test in tests)) > 1e-6:
        raise NotYet(
            f"Your weights miss the point by up to {miss:.2g} of the neighbourhood's radius. "
            "They need U₁′w = 0: project them with P, then make them sum to 1 again."
        )
    if (change := max(test.change(1e-7) for test in tests)) > 1e-4:
        raise NotYet(
            f"Noise of 1e-07 moves your weights by {change:.2g}. Fit only the first d directions, "
            "and do not rely on single columns of U₂, which noise can swing freely."
        )
    if all(np.allclose(test.w, ldr_weights(test.X_i, test.d), atol=1e-6) for test in tests):
        raise NotYet("That is the paper's rule. Start from unequal weights in place of 1.")
    return "The paper's rule is the shortest of many stable ones. Try yours in panels.YourRule."
