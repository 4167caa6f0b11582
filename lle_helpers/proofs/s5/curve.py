"""A sample from a curve of length 1, its embedding, and the hypotheses that it meets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np
from scipy import sparse

from ... import Array, Refusal, samples
from ...embedding import (
    Neighbors,
    distances,
    embed,
    imbalances,
    ldr_matrix,
    lle_matrix,
    lowest_modes,
    windows,
)
from ...recovery import aligned, recovery_error, standardized
from ...weights import DEFAULT_REG
from ..ledger import Hypothesis, Step

SHAPES: dict[str, Callable[[Array], Array]] = {
    "quarter ring": partial(samples.ring, turn=0.25),
    "ring": samples.ring,
    "helix": samples.helix,
    "spiral": samples.spiral,
    "narrow gap": partial(samples.ring, turn=0.97),
    "closed ring": partial(samples.ring, turn=1.0),
}
SHORTCUT = 2  # a link is a shortcut if its arc is this many times its chord


@dataclass(frozen=True)
class Curve:
    """n points in order of arc length. The proof's rule is "each side"; `embed`'s is "nearest"."""

    shape: str
    n: int
    K: int
    eps: float = 0.0
    beta: float = 0.0  # the density is in proportion to exp(βz)
    rule: Literal["each side", "nearest"] = "each side"
    seed: int = 0

    @property
    def k(self) -> int:
        return self.K // 2

    @property
    def r(self) -> float:
        return self.k / self.n

    @cached_property
    def z(self) -> Array:
        return samples.arc_lengths(self.n, self.seed, self.beta)

    @cached_property
    def Z(self) -> Array:
        return standardized(self.z)

    @cached_property
    def clean(self) -> Array:
        return SHAPES[self.shape](self.z)

    @cached_property
    def X(self) -> Array:
        return samples.with_noise(self.clean, self.eps, self.seed)

    @cached_property
    def curvature(self) -> float:
        """The largest anywhere on the curve."""
        f, z, h = SHAPES[self.shape], np.linspace(0, 1, 101), 1e-4
        bends = f(z + h) - 2 * f(z) + f(z - h)
        return float(np.linalg.norm(bends, axis=-1).max() / h**2)

    @cached_property
    def neighbors(self) -> Neighbors:
        if self.rule == "nearest":
            W = embed(self.X, 1, K=self.K, method="lle").W  # refuses a broken graph
            return Neighbors(W.indices, W.indptr)
        if self.K % 2:
            raise Refusal("The proof takes K/2 neighbours on each side, so K must be even.")
        return windows(self.n, self.K)

    @property
    def table(self) -> Array:
        """Each point's neighbours: (n, K)."""
        return self.neighbors.indices.reshape(self.n, self.K)

    @cached_property
    def W(self) -> sparse.csr_array:
        return ldr_matrix(self.X, self.neighbors, 1)

    def A(self, v: Array) -> Array:
        """(I − W)v."""
        return v - self.W @ v

    def H(self, v: Array) -> Array:
        """(W' − W'W)v."""
        return self.W.T @ self.A(v)

    @cached_property
    def alpha(self) -> Array:
        return imbalances(self.W)

    @cached_property
    def _modes(self) -> tuple[Array, Array]:
        return lowest_modes(self.W, 2)

    @property
    def mu1(self) -> float:
        return float(self._modes[0][0])

    @property
    def mu2(self) -> float:
        return float(self._modes[0][1])

    @cached_property
    def Y(self) -> Array:
        return aligned(self._modes[1][:, 0], self.z)

    @cached_property
    def plain_Y(self) -> Array:
        W = lle_matrix(self.X, self.neighbors, DEFAULT_REG)
        return aligned(lowest_modes(W, 1)[1][:, 0], self.z)

    @property
    def error(self) -> float:
        return recovery_error(self.Y, self.z)

    @property
    def plain_error(self) -> float:
        return recovery_error(self.plain_Y, self.z)

    @property
    def cost(self) -> float:
        """R = ‖AZ‖²/n: what LLE would pay for the right answer."""
        return float(np.mean(self.A(self.Z) ** 2))

    @property
    def certificate(self) -> float:
        """A bound on `error` that holds for any sample."""
        return float(np.sqrt(self.cost / self.mu2))

    @cached_property
    def shortcuts(self) -> tuple[Array, Array]:
        """Each point that has a shortcut among its links, and the far end of its longest."""
        points = np.arange(self.n)
        arcs = np.abs(self.z[self.table] - self.z[:, None])
        far = self.table[points, arcs.argmax(axis=1)]
        cuts = arcs.max(axis=1) > SHORTCUT * distances(self.clean, points, far)
        return points[cuts], far[cuts]

    @property
    def noiseless(self) -> Hypothesis:
        return Hypothesis("noise ε", self.eps, "≤", 0)

    @property
    def even(self) -> Hypothesis:
        return Hypothesis("density tilt β", self.beta, "≤", 0)

    @property
    def local(self) -> Hypothesis:
        return Hypothesis("shortcuts", len(self.shortcuts[0]), "≤", 0)

    def balanced(self, threshold: float) -> Hypothesis:
        return Hypothesis("(A2) largest αᵢ", float(self.alpha.max()), "<", threshold)

    def certificate_steps(self) -> list[Step]:
        return [
            Step("(29)", "μ₁ ≤ R", self.mu1, self.cost, rounding=1e-26),
            Step("ours", "error ≤ √(R/μ₂)", self.error, self.certificate),
        ]
