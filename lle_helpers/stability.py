"""How far noise moves the paper's weights, and the two bounds on it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.inputs import Array, Refusal, as_matrix, non_negative
from .weights import RANK_TOLERANCE, Spectrum, as_neighborhoods, ldr_weights, spectrum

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
    return np.square(thickness) < A1_RATIO


def paper_range(lambda_d: ArrayLike, alpha: ArrayLike) -> Array:
    """Theorem 5.1 covers ε below this."""
    square = np.square(lambda_d)
    return square * np.minimum(square, np.sqrt(np.subtract(1, alpha))) / 72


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
    # Noise outside the row space of X_i has no first-order effect, so work within it. The
    # vector 1 joins the basis of columns, and one spare direction stands for all the rest.
    spare = np.sin(np.arange(1.0, len(w) + 1) ** 2)
    basis = np.linalg.qr(np.c_[U, w, spare])[0]
    basis[:, : len(values)] = U
    derivative = _Derivative(values, d, basis.sum(axis=0))

    # The size of the change is a maximum over unit vectors v of v'·dw(E). For a given v the
    # best E is the orthogonal factor of the gradient; for a given E the best v is along dw(E).
    axes = np.eye(basis.shape[1])
    v = np.r_[
        axes[max(0, d - 4) : d + 4], axes[-2:], np.sin(np.outer([1, 2, 3], spare[: len(axes)]))
    ]
    gain = np.zeros(len(v))
    for round_ in range(300):
        left, strengths, right = np.linalg.svd(derivative.gradient(v), full_matrices=False)
        E = (left * (strengths > 1e-7 * strengths[:, :1])[:, None, :]) @ right
        v = derivative.change(E)
        before, gain = gain, np.linalg.norm(v, axis=1)
        v /= np.maximum(gain, np.finfo(float).tiny)[:, None]
        # Of equally bad noises, prefer the one with no part that does nothing.
        best = np.argmax(gain / gain.max() - 1e-6 * np.round(np.sum(E**2, axis=(1, 2))))
        if round_ >= 8 and gain[best] - before[best] <= 1e-7 * gain[best]:
            break
    worst = basis @ E[best] @ Vt
    return worst * np.sign(np.einsum("k,kj,j", spare, worst, np.cos(np.arange(Vt.shape[1]))) or 1)


class _Derivative:
    """dw/dε as a linear map of E, with both written in the singular bases of X_i.

    To first order u_a (a ≤ d) tilts towards u_b (b > d) by (λ_a E_ba + λ_b E_ab)/(λ_a² − λ_b²).
    """

    def __init__(self, values: Array, d: int, ones: Array) -> None:
        self.d, self.rank = d, len(values)
        self.top, self.rest = (
            values[:d],
            np.r_[values[d:], np.zeros(len(ones) - self.rank)][:, None],
        )
        self.gaps = self.top**2 - self.rest**2
        self.inside, self.outside = ones[:d], ones[d:]
        unit = np.r_[np.zeros(d), self.outside] / np.linalg.norm(self.outside)
        # w = P1/‖P1‖² is an inversion, whose derivative is a reflection up to scale.
        self.reflection = np.eye(len(ones)) - 2 * np.outer(unit, unit)

    def change(self, E: Array) -> Array:
        d = self.d
        tilt = self.top * E[:, d:, :d]
        tilt[:, : self.rank - d] += self.rest[: self.rank - d] * E[:, :d, d:].mT
        tilt /= self.gaps
        return -np.concatenate([self.outside @ tilt, tilt @ self.inside], axis=1) @ self.reflection

    def gradient(self, v: Array) -> Array:
        """The adjoint of `change`."""
        d, v = self.d, -v @ self.reflection
        tilt = (self.outside[:, None] * v[:, None, :d] + v[:, d:, None] * self.inside) / self.gaps
        E = np.zeros((*v.shape, self.rank))
        E[:, d:, :d] = self.top * tilt
        E[:, :d, d:] = (self.rest * tilt)[:, : self.rank - d].mT
        return E
