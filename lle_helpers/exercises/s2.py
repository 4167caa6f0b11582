"""Checks for the exercises of S2."""

from typing import Any

import numpy as np

from .. import samples
from ..stability import paper_range, perturb, worst_direction
from ..weights import spectrum
from .checks import NotYet, exercise, expect, expect_function, numbers


@exercise
def largest_noise(answer: Any) -> str:
    lambda_d, alpha = 0.5, 0.36
    expect(
        answer,
        paper_range(lambda_d, alpha),
        "Work out both terms of the minimum, take the smaller, and divide by 72.",
        [
            (lambda_d**2 * (1 - alpha) ** 0.5 / 72, "That is the larger of the two terms."),
            (lambda_d**4, "That is the right term. Now divide by 72."),
            (lambda_d**2 / 72, "λ_d is a singular value of X_i, and the first term is λ_d⁴."),
        ],
        tolerance=0.04,
    )
    return "Here the spread λ_d sets the limit, not the imbalance."


@exercise
def inverted_distance(answer: Any) -> str:
    norm = np.linalg.norm
    expect_function(
        answer,
        lambda a, b, change: change / (a * b),
        [(norm(u), norm(v), norm(u - v)) for u, v in np.random.default_rng(0).random((4, 2, 3))],
        "Solve the rule for ‖P̃1 − P1‖, and write ‖P1‖ and ‖P̃1‖ in terms of a and b.",
        {
            lambda a, b, change: change * a * b: "a is the length of w. P1 has length 1/a.",
            lambda a, b, change: (change / (a * b)) ** 2: "That is the square of the distance.",
            lambda a, b, change: change / (a * b) ** 2: "The lengths should not be squared.",
            lambda a, b, change: abs(1 / a - 1 / b): "That is right only if w and w̃ are parallel.",
        },
    )
    return "Inversion undoes itself. It magnifies distances near the origin, so P1 must be long."


@exercise
def nasty_noise(answer: Any) -> str:
    X_i = samples.neighborhood(4, 0, d=1, D=2)
    E = numbers(answer, X_i.shape)
    if not E.any():
        raise NotYet("E is zero, so nothing moves.")
    found, worst = (
        perturb(X_i, noise / np.linalg.norm(noise, 2), 1e-6, 1).change
        for noise in (E, worst_direction(X_i, 1))
    )
    percent = round(100 * found / worst)  # judged as it is shown
    if percent < 1:
        raise NotYet(
            "This leaves the weights almost still. Noise across the line (column two), or noise "
            "that keeps x_i in the middle, does not unbalance the neighbourhood."
        )
    if percent < 95:
        advice = "Push all neighbours alike, and spend nothing across the line."
        raise NotYet(f"This reaches {percent}% of the worst. {advice}")
    return "The worst noise slides all the neighbours one way, which puts x_i off centre."


@exercise
def more_neighbors(answer: Any) -> str:
    few, many = (samples.neighborhood(K, alpha) for K, alpha in ((9, 0.5), (36, 0.9)))
    before, after = (perturb(X_i, worst_direction(X_i, 2), 1e-6, 2) for X_i in (few, many))
    expect(
        answer,
        after.change / before.change,
        "For tiny ε our bound is s/(√K c²), with c² = 1 − α, and s does not change.",
        [
            (5, "That is the paper's bound, which misses K. Use ours."),
            (1 / 2, "That is the effect of K alone. α changes too."),
            (5 / 4, "The bound has √K in it, not K."),
            (5**0.5 / 2, "c appears twice in the denominator, so use 1 − α, not its root."),
            (2 / 5, "Give new over old."),
        ],
    )
    return "Four times the neighbours halves the change, but the imbalance multiplies it by 5."


@exercise
def counterexample(answer: Any) -> str:
    if not isinstance(answer, tuple | list | np.ndarray) or len(answer) != 2:
        raise NotYet("Give the pair (X_i, noise), each of shape (4, 2).")
    X_i, noise = (numbers(part, (4, 2)) for part in answer)
    unit = np.linalg.norm(X_i, 2)
    if unit == 0:
        raise NotYet("X_i is zero, so it has no weights.")
    X_i, noise = X_i / unit, noise / unit
    local, eps = spectrum(X_i, 1), np.linalg.norm(noise, 2)
    result, reach = perturb(X_i, noise, 1, 1), paper_range(1, local.alpha)
    if round(float(local.thickness), 3) > 0.98:
        raise NotYet(f"The thickness is {local.thickness:.3f}. Keep it to 0.98 or less.")
    if eps >= reach:
        raise NotYet(f"The noise is too large for the theorem. Keep ε/λ₁ below {reach:.3g}.")
    if eps < 1e-10:
        raise NotYet("Noise as small as this is lost in rounding. Make ε/λ₁ at least 1e-10.")
    if result.change <= result.paper_bound:
        advice = (
            "Our bound shows that no noise of this size can do it: narrow the gap."
            if result.sharp_bound <= result.paper_bound
            else "Put 1 in the plane of the ellipse, turn its axes, and keep ε far below the gap."
        )
        percent = int(100 * result.change / result.paper_bound)
        raise NotYet(f"The change is {percent}% of the paper's bound. {advice}")
    return "Theorem 5.1 is false without (A1), but only when the gap has all but closed."
