"""Theorem 5.1: noise of size ε moves the paper's weights by O(ε). And what that leaves open."""

import math

import numpy as np
from scipy import sparse

from .. import Array
from ..embedding import ldr_matrix, lowest_modes
from ..recovery import aligned
from ..stability import A1_RATIO, ROUNDING, paper_bound, paper_range, sharp_bound, turn_bound
from ..weights import ldr_weights, spectrum
from .ledger import Hypothesis, Step, all_hold
from .overview import Curve
from .sliding import table


def changes(X_i: Array, E: Array, eps: Array, d: int) -> Array:
    """‖w̃ − w‖ for each ε."""
    noisy = X_i + eps[:, None, None] * E
    return np.linalg.norm(ldr_weights(noisy, d) - ldr_weights(X_i, d), axis=1)


def ellipse_turn(gap: Array | float, eps: float) -> Array:
    """The angle by which ε in both off-diagonal places turns the axes of a diagonal 2 × 2 X_i."""
    return np.arctan2(2 * eps, gap) / 2


class Pair:
    """A neighbourhood and its noisy twin, with every quantity that either proof names."""

    def __init__(self, X_i: Array, E: Array, eps: float, d: int) -> None:
        both = np.array([X_i, X_i + eps * E])
        self.K, self.d, self.eps = len(X_i), d, eps
        self.local = spectrum(X_i, d)
        self.alpha = float(self.local.alpha)
        self.w, self.w_tilde = ldr_weights(both, d)
        self.change = float(np.linalg.norm(self.w_tilde - self.w))
        (U, U_tilde), (self.values, self.values_tilde), _ = np.linalg.svd(both)
        self.P1, self.P1_tilde = (U2 @ U2.sum(axis=0) for U2 in (U[:, d:], U_tilde[:, d:]))
        self.moved = float(np.linalg.norm(self.P1_tilde - self.P1))
        self.lengths = float(np.linalg.norm(self.P1) * np.linalg.norm(self.P1_tilde))
        self.sine = float(np.linalg.norm(U[:, d:].T @ U_tilde[:, :d], 2))
        self.paper_bound = float(paper_bound(eps, self.local))
        self.sharp_bound = float(sharp_bound(eps, self.local))
        ratio, reach = float(self.local.thickness) ** 2, paper_range(self.values[d - 1], self.alpha)
        self.hypotheses = [
            Hypothesis("(A1) flat: thickness²", ratio if ratio > ROUNDING else 0.0, "<", A1_RATIO),
            Hypothesis("(A2) balanced: α", round(self.alpha, 12), "<", 1),
            Hypothesis("small noise: ε", eps, "<", float(reach)),
        ]
        self.applies = all_hold(self.hypotheses)  # given λ₁ ≤ 1, which is a choice of units

    def steps(self) -> list[Step]:
        """The lesson's own proof."""
        s, c = float(turn_bound(self.eps, self.local)), math.sqrt(1 - self.alpha)
        shift, change = np.abs(self.values_tilde - self.values).max(), self.change
        return [
            Step("Weyl", "largest move of a singular value ≤ ε", shift, self.eps),
            Step("Wedin", "sin θ ≤ s", self.sine, s, claimed=s < math.inf),
            Step("inversion", "‖w̃ − w‖ = ‖P̃1 − P1‖/(‖P1‖‖P̃1‖)", change, self.fraction, "="),
            Step("(15)", "‖P1‖² = K(1 − α)", self.P1 @ self.P1, self.K * c**2, "="),
            Step("ours", "‖w̃ − w‖ ≤ s/(√K c (c − s))", change, self.sharp_bound, claimed=s < c),
            self.theorem(),
        ]

    @property
    def fraction(self) -> float:
        return self.moved / self.lengths

    def theorem(self) -> Step:
        claim = "‖w̃ − w‖ ≤ 20ε/(λ₂²(1 − α))"
        return Step("Thm 5.1", claim, self.change, self.paper_bound, claimed=self.applies)


class Appendix(Pair):
    """The appendix's route, through the eigenvalues of T = X_i X_i′. Use it where it `applies`."""

    def __init__(self, X_i: Array, E: Array, eps: float, d: int) -> None:
        super().__init__(X_i, E, eps, d)
        self.delta = float(self.values[d - 1] ** 2 - self.values[d] ** 2 - eps)
        self.Q_norm, self.Q_bound = math.tan(math.asin(self.sine)), 6 * eps / self.delta
        self.numerator = 13 * self.K * eps / self.delta
        self.denominator = self.K * (1 - self.alpha) / math.sqrt(2)

    def steps(self) -> list[Step]:
        eps, delta, q, d = self.eps, self.delta, self.Q_bound, self.d
        clean, noisy = self.values**2, self.values_tilde**2
        twelve = (1 + q) ** 2 * (clean[d] + 3 * eps + 6 * eps * q + q**2 * (1 + 3 * eps))
        room = min(delta / 60, clean[d - 1] / 72, clean[d - 1] * delta / 60, delta**2 / 60)
        shrink = 1 - (1 + self.Q_norm**2) ** -0.5
        return [
            Step("(10)", "largest move of an eigenvalue ≤ 3ε", abs(noisy - clean).max(), 3 * eps),
            Step("turn", "‖Q‖ ≤ 6ε/δ", self.Q_norm, q),
            Step("(11)", "rescaling shrinks a length by ≤ 6ε/δ", shrink, q),
            Step("(12)", "noisy λ₃² ≤ the right side of (12)", noisy[d], twelve),
            Step("(13)", "ε ≤ min(δ/60, λ₂²/72, λ₂²δ/60, δ²/60)", eps, room),
            Step("for (14)", "the right side of (12) ≤ λ₂²/10", twelve, clean[d - 1] / 10),
            Step("(15)", "‖P1‖² = K(1 − α)", self.P1 @ self.P1, self.K * (1 - self.alpha), "="),
            Step("numerator", "‖P̃1 − P1‖ ≤ 13Kε/δ", self.moved, self.numerator),
            Step("denominator", "K(1 − α)/√2 ≤ ‖P1‖‖P̃1‖", self.denominator, self.lengths),
            self.theorem(),
        ]

    def losses(self) -> dict[str, float]:
        """Factors whose product is exactly the paper's bound over the true change."""
        root = math.sqrt(self.K)
        return {
            "P1 may not feel the whole turn": root * self.Q_norm / self.moved,
            "the turn is overestimated": self.Q_bound / self.Q_norm,
            "rescaling is counted as a turn": 13 / 6,
            "the length √K is replaced by K": root,
            "the denominator is cut for safety": self.lengths / self.denominator,
            "the constant is rounded up": self.paper_bound * self.denominator / self.numerator,
        }


class Adversary:
    """Changes each row of a curve's weights by as much as noise does, but all towards one end."""

    def __init__(self, curve: Curve) -> None:
        self.curve, self.W = curve, ldr_matrix(curve.X, curve.neighbors, 1)
        rise = aligned(curve.y, np.arange(len(curve.y), dtype=float))[table(curve.neighbors)]
        rise -= rise.mean(axis=1, keepdims=True)  # so that each row still sums to 1
        self.aim = rise / np.linalg.norm(rise, axis=1, keepdims=True)

    def weights(self, noise: Array) -> sparse.csr_array:
        neighbors = self.curve.neighbors
        change = ldr_matrix(self.curve.X + noise, neighbors, 1).data - self.W.data
        sizes = np.linalg.norm(change.reshape(self.aim.shape), axis=1, keepdims=True)
        return neighbors.matrix(self.W.data + (sizes * self.aim).ravel())

    def embedding(self, noise: Array) -> Array:
        return lowest_modes(self.weights(noise), 1)[1][:, 0]
