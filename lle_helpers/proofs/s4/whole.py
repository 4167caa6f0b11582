"""The global half of Theorem 5.3: from rows of G to jumps in the embedding, and our bound."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ... import Array, samples
from ...embedding import Neighbors, distances, ldr_matrix, lowest_modes, within
from ...recovery import aligned, standardized
from ..ledger import Step
from ..sliding import sliding_windows

RING_RADIUS, CYLINDER_RADIUS = 0.06, 0.23  # of the balls


class Sample:
    """Points X (n, D) with true coordinates Z (n, d), their weights W and their embedding Y.

    Where a method takes points i and j, these may be arrays of pairs.
    """

    def __init__(self, X: Array, Z: Array, neighbors: Neighbors) -> None:
        self.X, self.Z, self.neighbors = X, Z, neighbors
        self.n, self.d = Z.shape
        self.W = ldr_matrix(X, neighbors, self.d)
        eigenvalues, Y = lowest_modes(self.W, self.d)
        self.mu, self.Y = float(eigenvalues[-1]), aligned(Y, Z)

    @cached_property
    def G(self) -> Array:
        W = self.W.toarray()
        return W + W.T - W.T @ W

    @cached_property
    def modes(self) -> tuple[Array, Array]:
        """All eigenvalues of M, lowest first, and unit eigenvectors: they serve every m."""
        eigenvalues, vectors = np.linalg.eigh(np.eye(self.n) - self.G)
        return eigenvalues, vectors

    def partner(self, i: int, rho: float) -> int:
        """The later point whose distance from x_i is nearest to ρ."""
        apart = np.linalg.norm(self.X[i + 1 :] - self.X[i], axis=1)
        return i + 1 + int(np.abs(apart - rho).argmin())

    def jump(self, i: Array | int, j: Array | int) -> Array:
        return np.linalg.norm(self.Y[i] - self.Y[j], axis=-1)

    def bound_24(self, i: Array | int, j: Array | int) -> Array:
        """The root of (24), which bounds the jump."""
        return self.n**0.5 * np.linalg.norm(self.G[i] - self.G[j], axis=-1) / (1 - self.mu)

    def damping(self, m: ArrayLike) -> Array:
        """What Sᵐ does to each eigenvector, over what it does to eigenvector d: (n, *m.shape)."""
        values = self.modes[0]
        return np.power.outer((values[-1] - values) / (values[-1] - self.mu), m)

    def smoothed_rows(self, i: int, j: int, m: int) -> Array:
        """Rows i and j of Sᵐ/(1 − μ_d/L)ᵐ."""
        vectors = self.modes[1]
        return vectors[[i, j]] * self.damping(m) @ vectors.T

    def filtered_bound(self, i: Array | int, j: Array | int, gains: Array) -> Array:
        """Our bound on the jump, for a smoothing that multiplies the eigenvectors by `gains`."""
        vectors = self.modes[1]
        return np.sqrt(self.n * (vectors[i] - vectors[j]) ** 2 @ gains**2)

    def smoothed_bound(self, i: Array | int, j: Array | int, m: ArrayLike) -> Array:
        return self.filtered_bound(i, j, self.damping(m))

    def row_step(self, i: int, j: int) -> Step:
        """(22), with the length of each of its three terms measured or bounded."""
        W = self.W.toarray()
        v = W[:, i] - W[:, j]
        longest = np.linalg.norm(W[v != 0], axis=1).max()
        terms = np.linalg.norm(W[i] - W[j]) + np.linalg.norm(v) + np.abs(v).sum() * longest
        claim = "‖Gᵢ − Gⱼ‖² ≤ (‖Wᵢ − Wⱼ‖ + ‖v‖ + ‖v‖₁ max‖Wₛ‖)²"
        return Step("(22)", claim, np.sum((self.G[i] - self.G[j]) ** 2), terms**2)

    def row_distance(self, rho: float) -> float:
        """On a curve: the left side of (22) at a distance ρ, averaged over its middle half."""
        i = np.arange(self.n // 4, 3 * self.n // 4, 10)
        j = [self.partner(k, rho) for k in i]
        return float(np.sum((self.G[i] - self.G[j]) ** 2) / len(i))

    def eigenvalue_step(self) -> Step:
        Z = standardized(self.Z)
        cost = np.sum((Z - self.W @ Z) ** 2) / self.n
        return Step("for (23)", "μ ≤ cost of the true coordinates/n", self.mu, cost, rounding=1e-20)

    def pair_steps(self, i: Array, j: Array, m: int) -> list[Step]:
        """(8) and (9) for these pairs, with each O_p measured, and then our bound."""
        jumps, bound = self.jump(i, j), self.bound_24(i, j).max()
        uses = np.sum((self.G[i] != 0) | (self.G[j] != 0), axis=0).max()
        mean, mean_bound = np.sum(jumps**2) / self.n, self.d * bound**2 * uses / self.n
        ours = self.smoothed_bound(i, j, m).max()
        return [
            Step("(8)", "mean squared jump ≤ the proof's bound", mean, mean_bound),
            Step("(9), (24)", "largest jump ≤ √n max‖Gᵢ − Gⱼ‖/(1 − μ)", jumps.max(), bound),
            Step("ours", f"largest jump ≤ our bound at m = {m:,}", jumps.max(), ours),
        ]

    def modulus(self, rho: float) -> tuple[float, float]:
        """The left sides of (8) and (9), with no strip left out, for ρ ≤ r."""
        i, j = np.repeat(np.arange(self.n), self.neighbors.counts), self.neighbors.indices
        worst = np.zeros(self.n)
        np.maximum.at(worst, i, self.jump(i, j) ** 2 * (distances(self.X, i, j) < rho))
        return float(worst.mean()), float(worst.max())


def shaken_ring(eps: float, K: int, alpha: float) -> Sample:
    """Evenly spaced points on an open ring of radius 1, with noise, and windows of neighbours."""
    z = np.linspace(0, 1, 180)
    X = samples.with_noise(1.5 * np.pi * samples.ring(z), eps)
    return Sample(X, z[:, None], sliding_windows(len(z), K, alpha))


def random_ring(n: int, r: float, eps: float = 0.0, seed: int = 0) -> Sample:
    """n random points, in order, on an open ring of length 1. A ball holds about K = 2nr."""
    z = samples.arc_lengths(n, seed)
    X = samples.with_noise(samples.ring(z), eps, seed)
    return Sample(X, z[:, None], within(X, r))


@lru_cache(8)
def ring(eps: float = 0.0) -> Sample:
    return random_ring(300, RING_RADIUS, eps)


@lru_cache(1)
def cylinder(seed: int = 0) -> Sample:
    """Random points on a square patch of the cylinder, in order of distance from its middle."""
    Z = np.random.default_rng(seed).uniform(-1, 1, (700, 2))
    Z = Z[np.argsort(np.sum(Z**2, axis=1))]
    X = samples.cylinder(Z)
    return Sample(X, Z, within(X, CYLINDER_RADIUS))


def torn(y: Array, start: int, count: int, height: float) -> Array:
    """A multiple of y with `count` entries lifted by `height`, still centred and with ‖y‖² = n."""
    lift = np.zeros(len(y))
    lift[start : start + count] = height
    lift -= lift.mean()
    overlap = np.mean(y * lift)
    return (np.sqrt(overlap**2 + 1 - lift.var()) - overlap) * y + lift
