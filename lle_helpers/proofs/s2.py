"""Theorem 5.1: noise of size ε moves the paper's weights by O(ε)."""

import numpy as np

from .. import Array
from ..stability import A1_RATIO, ROUNDING, paper_bound, paper_range, sharp_bound, turn_bound
from ..weights import Spectrum, ldr_weights, lle_weights, spectrum
from .ledger import Hypothesis, Step, all_hold


def hypotheses(local: Spectrum, eps: float) -> list[Hypothesis]:
    ratio, alpha = float(local.lambda_next / local.lambda_d) ** 2, float(local.alpha)
    return [
        Hypothesis("(A1) λ₃²/λ₂²", ratio if ratio > ROUNDING else 0.0, "<", A1_RATIO),
        Hypothesis("(A2) α", round(alpha, 12), "<", 1),
        Hypothesis("λ₁", round(float(local.lambda_1), 12), "≤", 1),
        Hypothesis("ε", eps, "<", float(paper_range(local.lambda_d, alpha))),
    ]


def changes(X_i: Array, E: Array, eps: Array, d: int) -> Array:
    """‖w − w̃‖ for each ε."""
    noisy = X_i + eps[:, None, None] * E
    return np.linalg.norm(ldr_weights(noisy, d) - ldr_weights(X_i, d), axis=1)


def plain_changes(X_i: Array, E: Array, eps: Array, reg: float) -> Array:
    """The same, for plain LLE."""
    noisy = X_i + eps[:, None, None] * E
    return np.linalg.norm(lle_weights(noisy, reg) - lle_weights(X_i, reg), axis=1)


def turns(X_i: Array, E: Array, eps: Array, d: int) -> Array:
    """θ, the largest angle between the clean and the noisy subspace, for each ε."""
    U1, noisy = spectrum(X_i, d).U1, spectrum(X_i + eps[:, None, None] * E, d).U1
    sines = np.linalg.norm(noisy - U1 @ (U1.T @ noisy), 2, axis=(1, 2))
    return np.arcsin(np.minimum(sines, 1 - ROUNDING))


class Pair:
    """A neighbourhood and its perturbed twin, with every quantity that the proof names."""

    def __init__(self, X_i: Array, E: Array, eps: float, d: int) -> None:
        noisy = X_i + eps * E
        self.K, self.d, self.eps = len(X_i), d, eps
        self.local = spectrum(X_i, d)
        self.hypotheses = hypotheses(self.local, eps)
        self.applies = all_hold(self.hypotheses)
        self.w, self.w_tilde = ldr_weights([X_i, noisy], d)
        self.change = float(np.linalg.norm(self.w - self.w_tilde))
        U, values, _ = np.linalg.svd(np.array([X_i, noisy]))
        self.eigenvalues, self.eigenvalues_tilde = values**2  # of T and T̃, less their sure zeros
        self.P1, self.P1_tilde = (U2 @ U2.sum(axis=0) for U2 in U[:, :, d:])
        self.moved = float(np.linalg.norm(self.P1 - self.P1_tilde))
        self.lengths = float(np.linalg.norm(self.P1) * np.linalg.norm(self.P1_tilde))
        self.theta = float(turns(X_i, E, np.array([eps]), d)[0])
        self.Q_norm = float(np.tan(self.theta))
        self.delta = float(self.eigenvalues[d - 1] - self.eigenvalues[d] - eps)
        self.Q_bound = 6 * eps / self.delta if self.delta > 0 else np.inf
        self.paper_bound = float(paper_bound(eps, self.local))
        self.sharp_bound = float(sharp_bound(eps, self.local))

    def turning_steps(self) -> list[Step]:
        """The first half: the subspace barely turns."""
        eps, delta, q, d = self.eps, self.delta, self.Q_bound, self.d
        top, rest = self.eigenvalues[d - 1], self.eigenvalues[d]
        shift = np.abs(self.eigenvalues_tilde - self.eigenvalues).max()
        twelve = (1 + q) ** 2 * (rest + 3 * eps + 6 * eps * q + q**2 * (1 + 3 * eps))
        room = min(delta / 60, top / 72, top * delta / 60, delta**2 / 60)
        shrink = 1 - (1 + self.Q_norm**2) ** -0.5
        return self._claimed(
            ("(10)", "largest move of an eigenvalue ≤ 3ε", shift, 3 * eps),
            ("(13)", "ε ≤ min(δ/60, λ₂²/72, λ₂²δ/60, δ²/60)", eps, room),
            ("turn", "‖Q‖ ≤ 6ε/δ", self.Q_norm, q),
            ("(11)", "rescaling shrinks a length by ≤ 6ε/δ", shrink, q),
            ("(12)", "noisy λ₃² ≤ the sum in (12)", self.eigenvalues_tilde[d], twelve),
            ("so (14)", "the sum in (12) ≤ λ₂²/10", twelve, top / 10),
        )

    def moving_steps(self) -> list[Step]:
        """The second half: so the weights barely move."""
        floor = self.K * (1 - float(self.local.alpha))
        top, fraction = self.K**0.5 * self.Q_bound, self.moved / self.lengths
        return [
            Step("exact", "‖w − w̃‖ = ‖P1 − P̃1‖/(‖P1‖‖P̃1‖)", self.change, fraction, "="),
            Step("(15)", "‖P1‖² = K(1 − α)", self.P1 @ self.P1, floor, "="),
            *self._claimed(
                ("top", "‖P1 − P̃1‖ ≤ 6√K ε/δ", self.moved, top),
                ("appendix", "6√K ε/δ ≤ 13Kε/δ", top, 13 / 6 * self.K * self.Q_bound),
                ("bottom", "K(1 − α)/√2 ≤ ‖P1‖‖P̃1‖", floor / 2**0.5, self.lengths),
                ("theorem", "‖w − w̃‖ ≤ 20ε/(λ₂²(1 − α))", self.change, self.paper_bound),
            ),
        ]

    def sharp_steps(self) -> list[Step]:
        s, c = float(turn_bound(self.eps, self.local)), float(np.sqrt(1 - self.local.alpha))
        root = self.K**0.5
        return [
            Step("Wedin", "‖P − P̃‖ ≤ s", np.sin(self.theta), s, claimed=s < np.inf),
            Step("top", "‖P1 − P̃1‖ ≤ √K s", self.moved, root * s, claimed=s < np.inf),
            Step(
                "bottom",
                "√K (c − s) ≤ ‖P̃1‖",
                root * (c - s),
                self.P1_tilde.sum() ** 0.5,
                claimed=s < c,
            ),
            Step(
                "ours", "‖w − w̃‖ ≤ s/(√K c (c − s))", self.change, self.sharp_bound, claimed=s < c
            ),
        ]

    def losses(self) -> dict[str, float]:
        """Factors whose product is exactly the paper's bound over the true change."""
        floor, root = self.K * (1 - float(self.local.alpha)) / 2**0.5, self.K**0.5
        return {
            "turn": self.Q_bound / self.Q_norm,
            "aim": root * self.Q_norm / self.moved,
            "13 for 6": 13 / 6,
            "K for √K": root,
            "bottom": self.lengths / floor,
            "rounding up": self.paper_bound / (13 / 6 * self.K * self.Q_bound / floor),
        }

    def _claimed(self, *rows: tuple[str, str, float, float]) -> list[Step]:
        return [Step(*row, claimed=self.applies) for row in rows]
