"""Checks for the exercises of S1."""

from typing import Any

import numpy as np

from ..proofs.s1 import Problem, steadiest_weights
from ..weights import ldr_weights
from .checks import NotYet, exercise, expect, numbers

TWO_DECIMALS = 0.015  # rounding to two decimals keeps a line inside a strip this wide


@exercise
def by_hand(answer: Any) -> str:
    positions = np.array([-1.0, 1.0, 2.0])
    w = numbers(answer, positions.shape)
    total, recipe = w.sum(), "Remove from (1, 1, 1) its part along (−1, 1, 2), then rescale."
    if abs(total - 1) > 0.015:
        rescalable = abs(w @ positions) < 0.03 * abs(total)
        advice = "They rebuild the point, so divide by their sum." if rescalable else recipe
        raise NotYet(f"These weights sum to {total:z.3g}, not 1. {advice}")
    if abs(w @ positions) > 0.03:
        raise NotYet(
            f"These weights rebuild {w @ positions:.2g}, but the point is at 0. "
            "If you rounded them, keep at least two decimals."
        )
    shortest = ldr_weights(positions[:, None], 1)
    expect(w, shortest, f"These weights are feasible, but shorter ones exist. {recipe}")
    return "The weights fall by 1/7 for each unit of position: a ramp."


@exercise
def imbalance(answer: Any) -> str:
    delta = 0.5
    expect(
        answer,
        Problem(delta + np.array([[-1.0], [1.0]]), 1).alpha,
        "Set 1/(1 − α) equal to 1 + Δ², and solve for α.",
        [
            (1 / (1 + delta**2), "That is 1 − α."),
            (delta / (1 + delta), "The distance Δ is squared."),
            (1 + delta**2, "That is K‖w‖². Now find α."),
        ],
    )
    return "Half a standard deviation adds only a quarter to the ‖w‖² of equal weights."


@exercise
def forced_negative(answer: Any) -> str:
    if not callable(answer):
        raise NotYet("Pass the function itself, without calling it.")
    for K in (3, 10, 25):
        mistakes = [
            (1 / K, "That is the limit on 1 − α."),
            (0.5, "A lopsided placement does better. Let one neighbour take all the weight."),
            (1, "Signs turn sooner. How long can w be, with no negative entry?"),
        ]
        hint = "Weights between 0 and 1 have wⱼ² ≤ wⱼ. Add these up, and use K‖w‖² = 1/(1 − α)."
        expect(answer(K), 1 - 1 / K, hint, mistakes, tolerance=0.01)
    return "This is the latest that a weight can turn negative. Most turn far sooner."


@exercise
def no_weights(answer: Any) -> str:
    X_i = numbers(answer, (4, 2))
    if (X_i[0] == X_i).all():
        raise NotYet("These neighbours are all at one place. Spread them out, for rank 2.")
    mean = X_i.mean(axis=0)
    along, across = np.linalg.svd(X_i - mean).Vh
    length, width = np.ptp(X_i @ along), np.ptp(X_i @ across)
    exact = 1e-14 * np.abs(X_i).max()
    if width > min(exact + TWO_DECIMALS, 0.02 * length):
        raise NotYet(
            f"Weights exist, because these neighbours fill a strip {width:.2g} wide. With negative "
            "weights they reach the whole plane. If you meant a line, give more decimals."
        )
    if abs(mean @ across) <= 10 * (width + exact):
        raise NotYet("These neighbours lie on a line through the point. Make the line miss it.")
    rounded = " Yours are on a line up to rounding, which would leave huge weights."
    return "Weights that sum to 1 cannot leave the neighbours' line." + rounded * int(width > exact)


@exercise
def steadiest(answer: Any) -> str:
    if not callable(answer):
        raise NotYet("Pass the function itself, without calling it.")
    rng = np.random.default_rng(0)
    for K, d, correlated in ((5, 1, False), (8, 2, False), (9, 2, True), (12, 3, True)):
        X_i, mix = rng.normal(0.3, 1, (K, d + 2)), rng.normal(size=(K, K))
        C = np.diag(np.geomspace(0.2, 5, K)) + correlated * mix @ mix.T
        w, best = numbers(answer(X_i.copy(), d, C.copy()), (K,)), steadiest_weights(X_i, d, C)
        case = f"With K = {K}, d = {d} and {'correlated' if correlated else 'independent'} errors"
        if abs(w.sum() - 1) > 0.01:
            raise NotYet(f"{case}, your weights sum to {w.sum():z.3g}, not 1.")
        if np.linalg.norm(w @ Problem(X_i, d).local.U1) > 0.01:
            raise NotYet(f"{case}, U₁′w is not 0. Take U₁ from X_i itself, before any rescaling.")
        if (excess := (w @ C @ w) / (best @ C @ best)) > 1.02:
            raise NotYet(f"{case}, yours are feasible, but w′Cw is {excess:.3g} times the least.")
    return "This is generalised least squares, and the lemma is its case C = I."
