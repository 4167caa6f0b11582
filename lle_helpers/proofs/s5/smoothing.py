"""(30) to (34): Y is nearly its own average over a wide bell, so it cannot jump."""

from functools import lru_cache

import numpy as np

from ... import Array
from ..ledger import NEGLIGIBLE, Hypothesis, Step, all_hold
from .curve import Curve

MOST_ROUNDS = 64
PEAK = (3 / (2 * np.pi)) ** 0.5  # a Gaussian of deviation k√(m/3) has height PEAK/(k√m)
SHIFTED = 3**1.5 / (4 * np.pi**0.5)  # and moving it by k changes it by SHIFTED/(k m^1.5), squared


def row_variance(k: int) -> float:
    """σ² of equal weights on the offsets ±1, …, ±k."""
    return (k + 1) * (2 * k + 1) / 6


class Walk:
    """Rows i and j = i + k of every power of W, for the middle point i."""

    def __init__(self, curve: Curve) -> None:
        self.curve, self.i, self.j = curve, curve.n // 2, curve.n // 2 + curve.k
        self.rows = np.zeros((MOST_ROUNDS + 1, 2, curve.n))  # by power, then i or j
        self.rows[0, [0, 1], [self.i, self.j]] = 1
        transposed = curve.W.T
        for m in range(MOST_ROUNDS):
            self.rows[m + 1] = [transposed @ row for row in self.rows[m]]
        self.peaks = np.abs(self.rows[:, 0]).max(axis=1)
        self.differences = np.sum((self.rows[:, 0] - self.rows[:, 1]) ** 2, axis=1)

    def gaussian(self, m: int) -> Array:
        variance, offsets = m * row_variance(self.curve.k), np.arange(self.curve.n) - self.i
        return np.exp(-(offsets**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)

    def ideal_row(self, m: int) -> Array:
        """Row i of W̄^m, where W̄ has equal weights and the curve has no ends."""
        n, k = self.curve.n, self.curve.k
        step = np.zeros(4 * n)
        step[1 : k + 1] = step[-k:] = 1 / (2 * k)
        return np.roll(np.fft.irfft(np.fft.rfft(step) ** m), self.i)[:n]

    def hypotheses(self, m: int) -> list[Hypothesis]:
        return [
            self.curve.noiseless,
            Hypothesis("clear of the ends: mk", m * self.curve.k, "<", self.curve.n - self.j),
            Hypothesis("under √k: m", m, "<", self.curve.k**0.5),
        ]

    def steps(self, m: int) -> list[Step]:
        c, norm, row = self.curve, np.linalg.norm, self.rows[m, 0]
        k, e, y_i, y_j = c.k, c.A(c.Y), c.Y[self.i], c.Y[self.j]
        drift = self.rows[:m, 0].sum(axis=0) @ e
        drift_bounds = norm(e) * norm(self.rows[:m], axis=2).sum(axis=0)
        jump_bound = np.sqrt(c.n * self.differences[m]) + drift_bounds.sum()
        peak, difference = self.peaks[m], self.differences[m]
        unlike = np.abs(row - self.ideal_row(m)).sum()
        rounding = NEGLIGIBLE * np.abs(row).sum()  # negative weights can make a row huge
        claimed = all_hold(self.hypotheses(m))
        rates = [
            ("(31)", "‖row − row of W̄ᵐ‖₁ ≈ m/√k", unlike, m / k**0.5),
            ("(31)", "peak of the row ≈ 0.69/(k√m)", peak, PEAK / k / m**0.5),
            ("(32)", "‖row i − row j‖² ≈ 0.73/(k m√m)", difference, SHIFTED / k / m**1.5),
        ]
        return [
            Step("(30)", "yᵢ = (WᵐY)ᵢ + drift", y_i, row @ c.Y + drift, "=", True, rounding),
            *(Step(*rate, "≈", claimed) for rate in rates),
            Step("(33)", "‖row‖² ≤ peak × ‖row‖₁", row @ row, peak * np.abs(row).sum()),
            Step("drift", "|drift| ≤ ‖e‖ × sum of the rows’ lengths", abs(drift), drift_bounds[0]),
            Step("(34)", "|yᵢ − yⱼ| ≤ √n ‖row i − row j‖ + drifts", abs(y_i - y_j), jump_bound),
        ]


@lru_cache(2)
def walk_sweep(n: int, K: int, seeds: int) -> Array:
    """k × peak and k × ‖row i − row j‖², for m = 1, 2, …: (2, seeds, MOST_ROUNDS)."""
    walks = (Walk(Curve("ring", n, K, seed=seed)) for seed in range(seeds))
    return K // 2 * np.stack([[walk.peaks[1:], walk.differences[1:]] for walk in walks], axis=1)
