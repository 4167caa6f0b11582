"""How far noise moves the paper's weights, and the two bounds on it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.ascent import steepest_noise
from ._numerics.inputs import Array, Refusal, as_matrix, as_neighborhoods, non_negative
from ._numerics.svd import RANK_TOLERANCE
from .weights import Spectrum, ldr_weights, spectrum

A1_RATIO = 1 / 72
ROUNDING = 1e-12


@dataclass(frozen=True)
class Perturbation:
    """What adding εE does to one neighbourhood's weights."""

    w: Array
    w_tilde: Array
    change: float  # ‖w − w̃‖
    paper_bound: float  # a claim only where `applies`
    sharp_bound: float  # inf outside its range
    applies: bool  # whether every hypothesis of Theorem 5.1 holds


def is_flat(thickness: ArrayLike) -> Array:
    """(A1), as the proof uses it: λ_{d+1}²/λ_d² < 1/72. The thickness is λ_{d+1}/λ_d."""
    return np.asarray(thickness) ** 2 < A1_RATIO


def paper_range(lambda_d: ArrayLike, alpha: ArrayLike) -> Array:
    """Theorem 5.1 covers ε below this."""
    square = np.asarray(lambda_d) ** 2
    return square * np.minimum(square, np.sqrt(1 - np.asarray(alpha))) / 72


def paper_bound(eps: ArrayLike, local: Spectrum) -> Array:
    return 20 * (np.asarray(eps) / local.lambda_d) / local.lambda_d / (1 - local.alpha)


def turn_bound(eps: ArrayLike, local: Spectrum) -> Array:
    """s = ε/(λ_d − λ_{d+1} − ε), Wedin's bound on ‖P − P̃‖₂; inf once ε fills the gap."""
    room = local.lambda_d - local.lambda_next - np.asarray(eps)
    return np.divide(eps, room, out=np.full(np.shape(room), np.inf), where=room > 0)


def sharp_bound(eps: ArrayLike, local: Spectrum) -> Array:
    """s/(√K·c·(c − s)) with c = √(1 − α), where s < c; inf elsewhere."""
    s, c = turn_bound(eps, local), np.sqrt(1 - local.alpha)
    below = math.sqrt(local.U1.shape[-2]) * c * (c - s)
    return np.divide(s, below, out=np.full(np.shape(s), np.inf), where=s < c)


def tolerated_noise(gap: Array, alpha: Array, share: float) -> Array:
    """The largest ε at which `sharp_bound` is at most `share` of ‖w‖; gap is λ_d − λ_{d+1}."""
    s = np.sqrt(1 - alpha) * share / (1 + share)
    return gap * s / (1 + s)


def perturb(X_i: ArrayLike, E: ArrayLike, eps: float, d: int) -> Perturbation:
    """Compare the weights of `X_i` (K, D) and `X_i + eps*E`, and bound the change.

    The theorem has ‖E‖₂ = 1. For any other E the bounds use the noise's true size, eps·‖E‖₂.

    >>> X_i = [[-0.5, 0], [0.1, 0], [0.6, 0]]
    >>> result = perturb(X_i, worst_direction(X_i, 1), 1e-3, 1)
    >>> result.applies and result.change <= result.sharp_bound <= result.paper_bound
    True
    """
    X_i, d = as_neighborhoods(X_i, d, allow_stack=False)
    E, eps = as_matrix(E, "E"), non_negative("eps", eps)
    if E.shape != X_i.shape:
        raise Refusal(f"E must have the shape of X_i, {X_i.shape}; got {E.shape}.")
    w = ldr_weights(X_i, d)
    with np.errstate(over="ignore"):  # in extreme units a bound may rightly be inf
        try:
            w_tilde = ldr_weights(X_i + eps * E, d)
        except Refusal as refusal:
            raise Refusal(f"Lower eps: after adding eps·E, this holds. {refusal}") from refusal
        local, size = spectrum(X_i, d), eps * np.linalg.norm(E, 2)
        applies = (
            local.lambda_1 <= 1 + ROUNDING
            and is_flat(local.thickness)
            and size < paper_range(local.lambda_d, local.alpha)
        )
        bounds = float(paper_bound(size, local)), float(sharp_bound(size, local))
    return Perturbation(w, w_tilde, float(np.linalg.norm(w - w_tilde)), *bounds, bool(applies))


def worst_direction(X_i: ArrayLike, d: int) -> Array:
    """The E (K, D), with ‖E‖₂ = 1, that moves the weights of `X_i` most as ε → 0.

    Found by ascent from several starts, so only a local maximum is certain.
    """
    X_i, d = as_neighborhoods(X_i, d, allow_stack=False)
    w = ldr_weights(X_i, d)
    U, values, Vt = np.linalg.svd(X_i / np.abs(X_i).max(), full_matrices=False)
    if d < len(values) and values[d - 1] - values[d] <= RANK_TOLERANCE * values[0]:
        raise Refusal(
            f"λ_d equals λ_(d+1) for d = {d}, so any noise at all can swing the weights and no "
            "direction is worst. Choose a d with a gap after it."
        )
    return steepest_noise(U, values, Vt, w, d)
