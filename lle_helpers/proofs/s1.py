"""Lemma 3.1: the shortest weights that rebuild a point are P1/(1′P1)."""

from functools import cached_property

import numpy as np

from .. import Array, samples
from ..weights import LEAST_BALANCE, ldr_weights, spectrum
from .ledger import NEGLIGIBLE, Hypothesis

EXAMPLE = np.array([[-2, 1.5], [3, -1], [6, 1]])  # its columns are at right angles, so U₁ is plain


class Problem:
    """One neighbourhood, with every quantity that the proof names. `w` needs `solvable`."""

    def __init__(self, X_i: Array, d: int) -> None:
        self.X_i, self.K, self.d = X_i, len(X_i), d
        self.local = spectrum(X_i, d)
        self.solvable = bool(1 - self.local.alpha >= LEAST_BALANCE)
        self.alpha = round(float(self.local.alpha), 14) if self.solvable else 1.0

    @classmethod
    def sample(cls, K: int, alpha: float, eps: float) -> "Problem":
        """A flat neighbourhood of imbalance α, with d = 2 and D = 6, plus noise of norm ε."""
        return cls(samples.neighborhood(K, alpha) + eps * samples.unit_noise(K, 6), 2)

    @classmethod
    def three(cls, alpha: float) -> "Problem":
        """The worked example, flattened, and shifted along its line until its imbalance is α."""
        positions = EXAMPLE[:, :1]
        mean = positions.std() * (alpha / (1 - alpha)) ** 0.5
        return cls(positions - positions.mean() + mean, 1)

    @property
    def one_fit(self) -> Hypothesis:
        below, above = (chr(ord("₀") + j) for j in (self.d, self.d + 1))
        thickness = round(float(self.local.thickness), 12)
        return Hypothesis(f"one best fit: λ{above}/λ{below}", thickness, "<", 1)

    @property
    def balance(self) -> Hypothesis:
        return Hypothesis("(A2) balanced: 1 − α", 1 - self.alpha, ">", 0)  # α itself may print as 1

    @cached_property
    def w(self) -> Array:
        return ldr_weights(self.X_i, self.d)

    @property
    def negative(self) -> Array:
        return self.w < -NEGLIGIBLE

    @property
    def stretch(self) -> float:
        """K‖w‖²: the squared length of w, over that of equal weights."""
        return float(self.K * self.w @ self.w)

    @cached_property
    def flat(self) -> Array:
        """The neighbours (K, d) in their best-fitting plane, turned to face the first d axes."""
        scores = self.local.U1 * self.local.singular_values[: self.d]
        left, _, right = np.linalg.svd(scores.T @ self.X_i[:, : self.d])
        return scores @ left @ right

    @cached_property
    def covariance(self) -> Array:
        return np.atleast_2d(np.cov(self.flat.T, bias=True))

    @property
    def mahalanobis(self) -> float:
        """Δ: from the point to its neighbours' mean, in their standard deviations."""
        mean = self.flat.mean(axis=0)
        return round(float(mean @ np.linalg.solve(self.covariance, mean)), 14) ** 0.5

    def rival(self, step: float) -> Array:
        """For K = 3 and d = 1: the feasible weights at a signed distance `step` from w."""
        along = np.cross(np.ones(3), self.flat[:, 0])
        return self.w + step * along / np.linalg.norm(along)


def steadiest_weights(X_i: Array, d: int, C: Array) -> Array:
    """The feasible weights of least variance w′Cw, where C is the covariance of the errors."""
    B = np.c_[np.ones(len(X_i)), spectrum(X_i, d).U1]
    scaled = np.linalg.solve(C, B)
    return scaled @ np.linalg.inv(B.T @ scaled)[:, 0]
