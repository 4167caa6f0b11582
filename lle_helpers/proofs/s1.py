"""Lemma 3.1: the shortest weights that rebuild a point are P1/(1′P1)."""

from functools import cached_property

import numpy as np

from .. import Array, samples
from ..weights import LEAST_BALANCE, ldr_weights, spectrum
from .ledger import NEGLIGIBLE, Hypothesis, Step


class Problem:
    """One neighbourhood, with every quantity that the proof names. `w` needs `solvable`."""

    def __init__(self, X_i: Array, d: int) -> None:
        self.X_i, self.K, self.d = X_i, len(X_i), d
        self.local = spectrum(X_i, d)
        self.solvable = bool(1 - self.local.alpha >= LEAST_BALANCE)
        self.alpha = round(float(self.local.alpha), 14) if self.solvable else 1.0

    @classmethod
    def sample(cls, K: int, alpha: float, eps: float, d: int = 2, D: int = 6) -> "Problem":
        """A flat neighbourhood of imbalance α, plus noise of norm ε."""
        return cls(samples.neighborhood(K, alpha, d=d, D=D) + eps * samples.unit_noise(K, D), d)

    @property
    def hypotheses(self) -> list[Hypothesis]:
        thickness = round(float(self.local.lambda_next / self.local.lambda_d), 12)
        below, above = (chr(ord("₀") + j) for j in (self.d, self.d + 1))
        return [
            Hypothesis(f"one best fit, λ{above}/λ{below}", thickness, "<", 1),
            Hypothesis("balance, 1 − α", 1 - self.alpha, ">", 0),
        ]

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
    def tilt(self) -> Array:
        """S⁻¹p̄, for the neighbours' covariance S and mean p̄. Weights fall in this direction."""
        return np.linalg.solve(self.covariance, self.flat.mean(axis=0))

    @property
    def mahalanobis(self) -> float:
        """From the point to its neighbours' mean."""
        return round(float(self.flat.mean(axis=0) @ self.tilt), 14) ** 0.5

    def rival(self, step: float) -> Array:
        """For K = 3 and d = 1: the feasible weights at a signed distance `step` from w."""
        along = np.cross(np.ones(3), self.flat[:, 0])
        return self.w + step * along / np.linalg.norm(along)

    def lagrange(self) -> tuple[Array, float]:
        """The weights and the multiplier ν, by solving both Lagrange equations numerically."""
        U2 = np.linalg.svd(self.X_i).U[:, self.d :]
        b = U2.sum(axis=0)[:, None]
        system = np.block([[np.eye(len(b)), b], [b.T, 0]])
        solution = np.linalg.solve(system, np.r_[np.zeros(len(b)), 1])
        return U2 @ solution[:-1], float(solution[-1])

    def rival_steps(self, v: Array) -> list[Step]:
        norm = np.linalg.norm
        best, rival, apart = (float(u @ u) for u in (self.w, v, v - self.w))
        return [
            self._equal("sum", "1′v = 1", v.sum(), 1),
            self._equal("rebuild", "‖U₁′v‖ = 0", float(norm(v @ self.local.U1)), 0),
            self._equal("right angle", "‖v‖² = ‖w‖² + ‖v − w‖²", rival, best + apart),
            Step("lemma", "‖w‖² ≤ ‖v‖²", best, rival),
        ]

    def lagrange_steps(self) -> list[Step]:
        (solved, nu), U1, norm = self.lagrange(), self.local.U1, np.linalg.norm
        P1 = 1 - U1 @ U1.sum(axis=0)
        miss = float(norm(solved - self.w) / norm(self.w))
        return [
            self._equal("rebuild", "‖U₁′w‖ = 0", float(norm(self.w @ U1)), 0),
            self._equal("sum", "1′w = 1", self.w.sum(), 1),
            self._equal("multiplier", "−ν, solved numerically = 1/(1′P1)", -nu, 1 / P1.sum()),
            self._equal("lemma", "‖numerical solution − w‖/‖w‖ = 0", miss, 0),
            self._equal("(15)", "‖P1‖² = K(1 − α)", P1 @ P1, self.K * (1 - self.alpha)),
        ]

    def length_steps(self) -> list[Step]:
        limit = 1 / (1 - self.alpha)
        return [
            self._equal("length", "K‖w‖² = 1/(1 − α)", self.stretch, limit),
            self._equal("distance", "K‖w‖² = 1 + m²", self.stretch, 1 + self.mahalanobis**2),
            Step("signs", "Σ|wⱼ| ≤ 1/√(1 − α)", np.abs(self.w).sum(), limit**0.5),
        ]

    def _equal(self, label: str, claim: str, left: float, right: float) -> Step:
        # Dividing by 1 − α magnifies rounding by as much.
        rounding = NEGLIGIBLE * (abs(right) or 1) / (1 - self.alpha)
        left, right = (float(f"{side:.11g}") for side in (left, right))  # so ties print alike
        return Step(label, claim, left, right, "=", rounding=rounding)
