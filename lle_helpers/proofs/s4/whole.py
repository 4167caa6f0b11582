"""The global half of Theorem 5.3: from rows of G to the embedding, (21) to (25), (8) and (9)."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ... import Array, Refusal, samples
from ...embedding import distances, groups, imbalances, ldr_matrix, lowest_modes, within
from ...recovery import aligned, recovery_error, standardized
from ..ledger import Step
from .balls import Pair

CURVES = {"ring": samples.ring, "helix": samples.helix, "spiral": samples.spiral}
SURFACES = {"fishbowl": samples.fishbowl, "cylinder": samples.cylinder}
EIGENVALUE_ERROR, EIGENVECTOR_ERROR = 1e-22, 1e-6


class Modulus(NamedTuple):
    """Over inner points, the largest ‖y_i − y_j‖² within ρ: its mean (8) and maximum (9)."""

    mean: float
    largest: float


class Sample:
    """Points X (n, D) embedded through balls of radius r, with their true coordinates Z (n, d).

    `depth` (n,) is each point's distance from the boundary, along the manifold.
    """

    def __init__(self, X: Array, Z: Array, depth: Array, r: float) -> None:
        self.X, self.Z, self.depth, self.r = X, Z, depth, r
        self.n, self.d = Z.shape
        self.neighbors = within(X, r)
        self.counts = self.neighbors.counts
        if self.counts.min() <= self.d or len(groups(self.neighbors).pieces) > 1:
            raise Refusal(
                "The balls are too small for this sample: some hold too few points, or fail to "
                "join up, so there is no embedding. Make them larger, or lower the noise."
            )
        self.W = ldr_matrix(X, self.neighbors, self.d)
        eigenvalues, Y = lowest_modes(self.W, self.d)
        self.mu, self.Y = float(eigenvalues[-1]), aligned(Y, Z)
        self.alpha = imbalances(self.W)
        self.links = np.repeat(np.arange(self.n), self.counts), self.neighbors.indices

    @cached_property
    def G(self) -> sparse.csr_array:
        return sparse.csr_array(self.W + self.W.T - self.W.T @ self.W)

    @cached_property
    def error(self) -> float:
        return recovery_error(self.Y, self.Z)

    @cached_property
    def reach(self) -> float:
        """The furthest that a ball reaches in true coordinates, in units of r."""
        return float(distances(self.Z, *self.links).max() / self.r)

    def inner(self, rho: float) -> Array:
        return self.depth > 2 * self.r + rho

    def pair(self, i: int, j: int) -> Pair:
        return Pair(self.X, self.W, self.d, i, j)

    def pair_near(self, place: float, rho: float) -> Pair:
        """On a curve: the point at arc length `place`, and the later one most nearly ρ from it."""
        i = int(np.abs(self.Z[:-1, 0] - place).argmin())
        apart = np.linalg.norm(self.X[i + 1 :] - self.X[i], axis=1)
        return self.pair(i, i + 1 + int(np.abs(apart - rho).argmin()))

    def jump_steps(self, pair: Pair) -> list[Step]:
        """(24), over the points where the two rows of G differ, and then over all points."""
        jump = float(np.sum((self.Y[pair.i] - self.Y[pair.j]) ** 2))
        factor = pair.G_gap / (1 - self.mu) ** 2
        nearby = float(np.sum(self.Y[pair.G_rows[0] != pair.G_rows[1]] ** 2))
        return [
            Step("(24) local", "‖yᵢ − yⱼ‖² ≤ ‖Gᵢ − Gⱼ‖² Σ‖yₖ‖²/(1 − μ)²", jump, factor * nearby),
            Step("(24)", "‖yᵢ − yⱼ‖² ≤ ‖Gᵢ − Gⱼ‖² nd/(1 − μ)²", jump, factor * self.Y.size),
        ]

    def smoothing_step(self, pair: Pair) -> Step:
        """On a curve: the embedding is its own smoothing."""
        y = self.Y[:, 0]
        smoothed = float(pair.G_rows[0] @ y) / (1 - self.mu)
        claim = "yᵢ = Σ Gᵢₖ yₖ/(1 − μ)"
        return Step("(21), (23)", claim, y[pair.i], smoothed, "=", rounding=EIGENVECTOR_ERROR)

    def eigenvalue_step(self) -> Step:
        Z = standardized(self.Z)
        cost = np.sum((Z - self.W @ Z) ** 2) / self.n
        return Step(
            "for (23)", "μ ≤ ‖AZ‖²/n, Z standardised", self.mu, cost, rounding=EIGENVALUE_ERROR
        )

    def worst_partners(self, rho: float) -> tuple[Array, Array, Array]:
        """Each inner i, the j within ρ ≤ r whose y is furthest from y_i, and ‖y_i − y_j‖².

        A point with nobody else within ρ is its own partner.
        """
        others, apart, jumps = self._link_table
        i = np.flatnonzero(self.inner(rho))
        eligible = jumps[i] * (apart[i] < rho)
        slot = eligible.argmax(axis=1)
        worst = eligible[np.arange(len(i)), slot]
        return i, np.where(worst > 0, others[i, slot], i), worst

    def modulus(self, rho: float) -> Modulus:
        jumps = self.worst_partners(rho)[2]
        return Modulus(float(jumps.sum() / self.n), float(jumps.max(initial=0)))

    def modulus_bound(self, rho: float) -> Modulus:
        """What the proof gives for `modulus`, with each O(·) replaced by its measured value."""
        i, j, _ = self.worst_partners(rho)
        differences = self.G[i] - self.G[j]
        uses = np.bincount(differences.indices, minlength=1).max()
        differences.data **= 2
        factor = self.d * differences.sum(axis=1).max(initial=0) / (1 - self.mu) ** 2
        return Modulus(float(factor * uses), float(factor * self.n))

    @cached_property
    def _link_table(self) -> tuple[Array, Array, Array]:
        """One row a point, padded with zeros: its neighbours, their distances, ‖y_i − y_j‖²."""
        real = np.arange(self.counts.max()) < self.counts[:, None]
        others, (apart, jumps) = np.zeros(real.shape, dtype=np.intp), np.zeros((2, *real.shape))
        others[real] = self.links[1]
        apart[real] = distances(self.X, *self.links)
        jumps[real] = distances(self.Y, *self.links) ** 2
        return others, apart, jumps


def curve(n: int, r: float, eps: float = 0.0, manifold: str = "ring", seed: int = 0) -> Sample:
    """n uniform points, in order, on a curve of length 1. A ball holds about K = 2nr."""
    z = samples.arc_lengths(n, seed)
    X = samples.with_noise(CURVES[manifold](z), eps, seed)
    return Sample(X, z[:, None], np.minimum(z, 1 - z), r)


def surface(
    n: int, K: int, R: float = 1.0, eps: float = 0.0, manifold: str = "fishbowl", seed: int = 0
) -> Sample:
    """n points, uniform on the image of the disc ‖z‖ ≤ R. A whole ball holds about K."""
    Z = R * samples.disc(n, seed)
    area, depth = np.pi * R**2, R - np.linalg.norm(Z, axis=1)
    if manifold == "fishbowl":
        Z /= np.sqrt(1 + R**2 - np.sum(Z**2, axis=1, keepdims=True))
        area = 4 * np.pi * R**2 / (1 + R**2)
        depth = 2 * (np.arctan(R) - np.arctan(np.linalg.norm(Z, axis=1)))
    X = samples.with_noise(SURFACES[manifold](Z), eps, seed)
    return Sample(X, Z, depth, (K * area / (np.pi * n)) ** 0.5)


def stretch_steps(sample: Sample, manifold: str) -> list[Step]:
    """(25) on a surface, before noise, each half at the pair of neighbours that strains it most."""
    chord = distances(SURFACES[manifold](sample.Z), *sample.links)
    flat = distances(sample.Z, *sample.links)
    arc, stretch = (2 * np.arcsin(chord / 2), 2) if manifold == "fishbowl" else (flat, 1)
    return [
        Step("(25)", "largest chord/arc ≤ 1", (chord / arc).max(), 1),
        Step("(25)", "largest arc/‖zᵢ − zⱼ‖ ≤ √(max c)", (arc / flat).max(), stretch),
    ]


@lru_cache(8)
def surface_sweep(sizes: Sequence[int], K: int, R: float, manifold: str, seeds: int = 3) -> Array:
    """The maximum in (9) at ρ = r/2, and the distance from affine: (2, seeds, sizes)."""
    drawn = (surface(n, K, R, 0, manifold, seed) for seed in range(seeds) for n in sizes)
    results = [(sample.modulus(sample.r / 2).largest, sample.error) for sample in drawn]
    return np.transpose(results).reshape(2, seeds, -1)
