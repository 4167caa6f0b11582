"""A sample from a curve of length 1, its embedding, and the certificate that bounds its error."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from ... import Array, samples
from ...embedding import Embedding, Neighbors, distances, embed, ldr_matrix, lowest_modes
from ...recovery import aligned, recovery_error, standardized
from ..ledger import Step
from ..sliding import sliding_windows, table

SHAPES: dict[str, Callable[[Array], Array]] = {
    "ring": samples.ring,
    "helix": samples.helix,
    "spiral": samples.spiral,
    "narrow opening": partial(samples.ring, turn=0.96),
    "closed ring": partial(samples.ring, turn=1.0),
}
NUDGE = 1e-4  # for derivatives along a curve


@dataclass(frozen=True)
class Curve:
    """n points in order of arc length, with windows of neighbours or the `nearest` ones."""

    shape: str
    n: int
    K: int
    eps: float = 0.0
    alpha: float = 0.0  # of the windows
    beta: float = 0.0  # the density is in proportion to exp(βz)
    nearest: bool = False
    seed: int | None = 0  # None spaces the points evenly

    @property
    def h(self) -> int:
        return self.K // 2

    @property
    def r(self) -> float:
        return self.h / self.n

    @cached_property
    def z(self) -> Array:
        if self.seed is None:
            return np.linspace(0, 1, self.n)
        return samples.arc_lengths(self.n, self.seed, self.beta)

    @cached_property
    def clean(self) -> Array:
        return SHAPES[self.shape](self.z)

    @cached_property
    def X(self) -> Array:
        return samples.with_noise(self.clean, self.eps, self.seed or 0)

    @cached_property
    def derivatives(self) -> tuple[Array, Array]:
        """The unit tangent and the curvature at each point."""
        before, after = (SHAPES[self.shape](self.z + step) for step in (-NUDGE, NUDGE))
        bend = np.linalg.norm(after - 2 * self.clean + before, axis=1)
        return (after - before) / (2 * NUDGE), bend / NUDGE**2

    @cached_property
    def plain(self) -> Embedding:
        """Plain LLE with the nearest neighbours. It refuses a broken graph."""
        return embed(self.X, 1, K=self.K, method="lle")

    @cached_property
    def neighbors(self) -> Neighbors:
        if self.nearest:
            return Neighbors(self.plain.W.indices, self.plain.W.indptr)
        return sliding_windows(self.n, self.K, self.alpha)

    @property
    def inner(self) -> Array:
        """Which points have h others on each side."""
        return np.pad(np.ones(self.n - self.K, bool), self.h)

    @cached_property
    def W(self) -> sparse.csr_array:
        return ldr_matrix(self.X, self.neighbors, 1)

    def A(self, v: Array) -> Array:
        return v - self.W @ v

    def H(self, v: Array) -> Array:
        """(W′ − W′W)v."""
        return self.W.T @ self.A(v)

    @cached_property
    def modes(self) -> tuple[Array, Array]:
        """(μ₁, μ₂), and their eigenvectors (n, 2)."""
        return lowest_modes(self.W, 2)

    @cached_property
    def y(self) -> Array:
        return aligned(self.modes[1][:, 0], self.z)

    @property
    def error(self) -> float:
        return recovery_error(self.y, self.z)

    def cost(self, v: Array) -> float:
        """‖Av‖²/n, once v is centred and scaled like an embedding."""
        return float(np.mean(self.A(standardized(v)) ** 2))

    @cached_property
    def certificate(self) -> Step:
        """A bound on `error` for any sample. Its candidate is z, carried along with the noise."""
        carried = self.z + np.sum(self.derivatives[0] * (self.X - self.clean), axis=1)
        bound = recovery_error(carried, self.z) + np.sqrt(self.cost(carried) / self.modes[0][1])
        return Step("ours", "error ≤ the certificate", self.error, float(bound))

    @property
    def shortcuts(self) -> tuple[Array, Array]:
        """Each point whose longest link has an arc over twice its chord, and that link's end."""
        points, near = np.arange(self.n), table(self.neighbors)
        arcs = np.abs(self.z[near] - self.z[:, None])
        far = near[points, arcs.argmax(axis=1)]
        cuts = arcs.max(axis=1) > 2 * distances(self.clean, points, far)
        return points[cuts], far[cuts]
