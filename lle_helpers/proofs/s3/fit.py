"""Both sides of every step of the proof, for a stack of neighbourhoods."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ... import Array
from ...weights import Spectrum, ldr_weights, spectrum
from ..ledger import NEGLIGIBLE, Hypothesis, Step, all_hold
from .surfaces import Surface, lengths

d = 2
HALF_PI = np.pi / 2


@dataclass(frozen=True)
class Fit:
    """m neighbourhoods on a surface, with their weights and their true coordinates."""

    surface: Surface
    z: Array  # (m, d): the true coordinates of each point
    delta: Array  # (m, K, d): those of its neighbours, minus z
    X_i: Array  # (m, K, D): the neighbours as measured, minus the point
    eps: float = 0.0  # the noise in that measurement

    @property
    def K(self) -> int:
        return self.X_i.shape[1]

    @cached_property
    def w(self) -> Array:
        return ldr_weights(self.X_i, d)

    @cached_property
    def local(self) -> Spectrum:
        return spectrum(self.X_i, d)

    @cached_property
    def alpha(self) -> Array:
        return self.local.alpha

    @cached_property
    def chords(self) -> Array:
        """Straight distances to the neighbours, before any noise."""
        f, z = self.surface.f, self.z[:, None]
        return lengths(f(z + self.delta) - f(z) if self.eps else self.X_i)

    @cached_property
    def arcs(self) -> Array:
        return self.surface.arc(self.z[:, None], self.z[:, None] + self.delta)

    @cached_property
    def detours(self) -> Array:
        return self.arcs / self.chords

    @cached_property
    def r(self) -> Array:
        return lengths(self.X_i).max(axis=1)

    @cached_property
    def t(self) -> Array:
        return lengths(self.delta).max(axis=1)

    @cached_property
    def J(self) -> Array:
        return self.surface.jacobian(self.z)

    @cached_property
    def c(self) -> Array:
        return lengths(self.J[..., 0]) ** 2

    @property
    def B(self) -> Array:
        return self.surface.acceleration(self.z, self.t)

    @cached_property
    def remainders(self) -> Array:
        """R_j: whatever the tangent map J δ_j misses, noise included."""
        return self.X_i - self.delta @ self.J.mT

    def unbent(self, rows: Array) -> Array:
        """J'y/c for each row y of a stack (m, K, D)."""
        return rows @ self.J / self.c[:, None, None]

    @property
    def misfits(self) -> Array:
        """How far each unbent neighbour lands from its true coordinates."""
        return lengths(self.unbent(self.X_i) - self.delta)

    def averaged(self, rows: Array) -> Array:
        """Σ w_j y_j over the rows y_j of a stack (m, K, ...)."""
        return (self.w[:, None] @ rows)[:, 0]

    @cached_property
    def e(self) -> Array:
        """The residual of the true coordinates."""
        return lengths(self.averaged(self.delta))

    @cached_property
    def terms(self) -> tuple[Array, Array]:
        """The thickness term a and the remainder term b of (16): Σ w_j δ_j = a − b."""
        return self.averaged(self.unbent(self.X_i)), self.averaged(self.unbent(self.remainders))

    @property
    def mean_cost(self) -> float:
        """Φ(Z)/n."""
        return float(np.mean(self.e**2))

    @property
    def typical_r(self) -> float:
        """The radius whose fourth power is the mean of the r_i⁴."""
        return float(np.mean(self.r**4) ** 0.25)

    @property
    def noise_floor(self) -> float:
        """What noise adds to Φ(Z)/n on average, while ε is well below r."""
        return float(d * self.eps**2 * np.mean((1 + lengths(self.w) ** 2) / self.c))

    @property
    def term_bounds(self) -> tuple[Array, Array]:
        """Bounds on ‖a‖ and ‖b‖ that still use the actual weights."""
        spread = np.sum(np.abs(self.w) * lengths(self.delta) ** 2, axis=1)
        root = np.sqrt(self.c)
        return lengths(self.w) * self.local.lambda_next / root, self.B * spread / (2 * root)

    @property
    def own_bound(self) -> Array:
        """B t²/√(c(1 − α_i)), with each point's own constants."""
        return self.B * self.t**2 / np.sqrt(self.c * (1 - self.alpha))

    def bound(self, r: Array, alpha: float | Array) -> Array:
        """The theorem's bound on a residual."""
        return self.surface.C * r**2 / np.sqrt(1 - alpha)

    def chain(self) -> dict[str, Array]:
        """The bounds on e_i, in the order that the proof weakens them."""
        thickness, remainder = self.term_bounds
        by_balance = self.local.lambda_next / self.K**0.5 + self.B * self.t**2 / 2
        return {
            "term a + term b": thickness + remainder,
            "weights by (15)": by_balance / np.sqrt(self.c * (1 - self.alpha)),
            "thickness by Taylor": self.own_bound,
            "(18), worst B and c": self.bound(self.r, self.alpha),
            "worst α": self.bound(self.r, self.alpha.max()),
            "worst r": self.bound(np.full_like(self.r, self.r.max()), self.alpha.max()),
        }

    def hypotheses(self, alpha: float = 1.0) -> list[Hypothesis]:
        return [
            Hypothesis("noise ε", self.eps, "≤", 0),
            Hypothesis("(A2) largest αᵢ", round(float(self.alpha.max()), 12), "<", alpha),
            Hypothesis("dense: arc/chord", float(self.detours.max()), "≤", HALF_PI),
        ]

    def unbending_steps(self) -> list[Step]:
        """The first idea: up close, the map can be undone."""
        clean, taylor = not self.eps, self.B[:, None] * lengths(self.delta) ** 2 / 2
        misfit, root = self.misfits, np.sqrt(self.c)[:, None]
        a, b = self.terms
        triangle = _tightest("(17)", "e² ≤ (‖a‖ + ‖b‖)²", self.e, lengths(a) + lengths(b))
        left, right = triangle.left, triangle.right
        return [
            _tightest("Taylor", "‖Rⱼ‖ ≤ B‖δⱼ‖²/2", lengths(self.remainders), taylor, clean),
            _tightest("undo", "‖J′(ηⱼ − xᵢ)/c − δⱼ‖ ≤ B‖δⱼ‖²/(2√c)", misfit, taylor / root, clean),
            _identity("(16)", "e = ‖a − b‖", self.e, lengths(a - b)),
            replace(triangle, left=left**2, right=right**2, rounding=NEGLIGIBLE * right),
        ]

    def cancelling_steps(self) -> list[Step]:
        """The second idea: the weights cancel the flat part, and magnify nothing else."""
        clean, U1, balance = not self.eps, self.local.U1, 1 - self.alpha
        flat_part = lengths(self.averaged(U1 @ (U1.mT @ self.X_i)))
        (a, b), (a_bound, b_bound) = map(lengths, self.terms), self.term_bounds
        height = self.K**0.5 * self.B * self.t**2 / 2
        return [
            _identity("cancel", "‖w′U₁L₁V₁′‖ = 0", flat_part, np.zeros_like(flat_part)),
            _tightest("term a", "‖a‖ ≤ ‖w‖λ₃/√c", a, a_bound),
            _identity("(15)", "‖w‖² = 1/(K(1 − αᵢ))", lengths(self.w) ** 2, 1 / (self.K * balance)),
            _tightest("thin", "λ₃ ≤ √K Bt²/2", self.local.lambda_next, height, clean),
            _tightest("term b", "‖b‖ ≤ B Σ|wⱼ|‖δⱼ‖²/(2√c)", b, b_bound, clean),
            _tightest("sum", "Σ|wⱼ| ≤ 1/√(1 − αᵢ)", np.abs(self.w).sum(axis=1), balance**-0.5),
            _tightest("own bound", "e ≤ Bt²/√(c(1 − αᵢ))", self.e, self.own_bound, clean),
        ]

    def closing_steps(self) -> list[Step]:
        """The third idea: near on the surface is near in the disc."""
        applies, alpha = all_hold(self.hypotheses()), float(self.alpha.max())
        shortest = self.surface.c_min**0.5 * lengths(self.delta)
        dense = bool(self.detours.max() <= HALF_PI)
        largest = self.bound(self.r.max(), alpha)
        return [
            _tightest("(18) left", "√(min c) ‖δⱼ‖ ≤ arc", shortest, self.arcs),
            _tightest("(18) right", "arc ≤ (π/2) chord", self.arcs, HALF_PI * self.chords, dense),
            _tightest("a point", "e ≤ Cr²/√(1 − α)", self.e, self.bound(self.r, alpha), applies),
            Step(
                "theorem",
                "Φ(Z)/n ≤ C² (max r)⁴/(1 − α)",
                self.mean_cost,
                float(largest**2),
                claimed=applies,
            ),
        ]


def _tightest(label: str, claim: str, left: Array, right: Array, claimed: bool = True) -> Step:
    """A bound, at the place where it has least slack."""
    k = np.argmax(np.round(left / (right + NEGLIGIBLE), 6))
    return Step(label, claim, float(left.flat[k]), float(right.flat[k]), claimed=claimed)


def _identity(label: str, claim: str, left: Array, right: Array) -> Step:
    """An identity, at the place where its sides differ most."""
    k = np.argmax(np.abs(left - right))
    return Step(label, claim, float(left[k]), float(right[k]), "=")
