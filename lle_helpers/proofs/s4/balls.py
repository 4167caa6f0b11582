"""The local half of Theorem 5.3: one ball (19), and two that overlap (20), (22)."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import hyp0f1

from ... import Array, samples
from ...embedding import Neighbors, ldr_matrix
from ...weights import ldr_weights, spectrum
from ..ledger import Step

RADIUS = 0.1  # of a ball on the unit cylinder
PATCH = 2.5  # in units of r: holds every ball that two rows of G use, for ρ ≤ r


def ball_points(K: int, tilt: float = 0.0, depth: float = 1.0, seed: int = 0) -> Array:
    """K random points t (K, 2) of the unit disc with t₁ > −depth, of density ∝ exp(tilt·t₁).

    A larger K keeps the earlier points, and the points move smoothly with `tilt` and `depth`.
    """
    u, v = np.random.default_rng(seed).random((K, 2)).T
    edges = np.linspace(-depth, 1, 401)
    middles = (edges[1:] + edges[:-1]) / 2
    mass = np.r_[0, np.cumsum(np.sqrt(1 - middles**2) * np.exp(tilt * middles))]
    across = np.interp(u * mass[-1], mass, edges)
    return np.c_[across, (2 * v - 1) * np.sqrt(1 - across**2)]


def on_cylinder(t: Array) -> Array:
    """Points t (n, 2), in units of r, laid on the cylinder with t = 0 at the origin."""
    return samples.cylinder(RADIUS * t) - [1, 0, 0]


class Ball:
    """One neighbourhood X_i (K, D), and how far its weights are from 1/K."""

    def __init__(self, X_i: Array, d: int) -> None:
        local = spectrum(X_i, d)
        self.K, self.alpha = K, alpha = len(X_i), float(local.alpha)
        self.w = ldr_weights(X_i, d)
        self.errors = np.abs(self.w - 1 / K)
        leverage = np.sum(local.U1**2, axis=1)
        self.bounds = (alpha + np.sqrt(K * alpha * leverage)) / (K * (1 - alpha))
        self.q = (alpha / (K * (1 - alpha))) ** 0.5

    def flat_step(self) -> Step:
        k = self.errors.argmax()
        return Step("for (19)", "largest |wₖ − 1/K| ≤ its bound", self.errors[k], self.bounds[k])

    def steps(self, d: int, even: bool) -> list[Step]:
        """Only the first step needs a ball that is whole and evenly filled."""
        return [
            Step("balance", "α ≈ d/K", self.alpha, d / self.K, "≈", even),
            self.flat_step(),
            Step("for (20)", "‖w − 1/K‖ = q", float(np.linalg.norm(self.errors)), self.q, "="),
        ]


class Pair:
    """Rows i and j of W and G = W + W' − W'W, where neighbourhoods are balls.

    Only the rows of W for the points in the two balls are read.
    """

    def __init__(self, X: Array, W: sparse.csr_array, d: int, i: int, j: int) -> None:
        self.X, self.i, self.j = X, i, j
        self.distance = float(np.linalg.norm(X[i] - X[j]))
        self.members = N_i, N_j = [W.indices[W.indptr[s] : W.indptr[s + 1]] for s in (i, j)]
        self.balls = Ball(X[N_i] - X[i], d), Ball(X[N_j] - X[j], d)
        self.unshared = len(np.setxor1d(N_i, N_j))
        used = np.unique(np.r_[N_i, N_j, i, j])
        block = W[used].toarray()
        self.W_rows = block[np.searchsorted(used, [i, j])]
        self.W_columns = np.zeros_like(self.W_rows)
        self.W_columns[:, used] = block[:, [i, j]].T
        self.G_rows = self.W_rows + self.W_columns - self.W_columns[:, used] @ block
        self.W_gap, self.column_gap, self.G_gap = (
            float(np.sum((first - second) ** 2))
            for first, second in (self.W_rows, self.W_columns, self.G_rows)
        )
        sizes = np.abs(block)
        self.gain = float(sizes.sum(axis=0).max() * sizes.sum(axis=1).max()) ** 0.5  # Schur's test
        flat_gap = (self.unshared / (len(N_i) * len(N_j))) ** 0.5
        self.W_bound = (flat_gap + sum(ball.q for ball in self.balls)) ** 2
        self.G_bound = (self.W_gap**0.5 + (1 + self.gain) * self.column_gap**0.5) ** 2

    def steps(self) -> list[Step]:
        return [
            self.balls[0].flat_step(),
            Step("(20)", "‖Wᵢ − Wⱼ‖² ≤ (√(u/KᵢKⱼ) + qᵢ + qⱼ)²", self.W_gap, self.W_bound),
            Step("(22)", "‖Gᵢ − Gⱼ‖² ≤ (‖Wᵢ − Wⱼ‖ + (1 + b)‖v‖)²", self.G_gap, self.G_bound),
        ]


def patch(K: int, ratio: float, tilt: float = 0.0, seed: int = 0) -> Pair:
    """Two points ρ = ratio·r apart on the cylinder, among random ones, about K to a ball."""
    mean_density = hyp0f1(2, (PATCH * tilt / 2) ** 2)  # over the patch, if 1 at its centre
    scatter = PATCH * ball_points(round(K * PATCH**2 * mean_density), PATCH * tilt, seed=seed)
    X = on_cylinder(np.r_[[[-ratio / 2, 0], [ratio / 2, 0]], scatter])
    used = np.flatnonzero((cdist(X[:2], X) <= RADIUS).any(axis=0))
    near = cdist(X[used], X, "sqeuclidean") <= RADIUS**2
    near[np.arange(len(used)), used] = False
    counts = np.zeros(len(X), dtype=int)
    counts[used] = near.sum(axis=1)
    balls = Neighbors(np.nonzero(near)[1], np.r_[0, np.cumsum(counts)])
    return Pair(X, ldr_matrix(X, balls, 2), 2, 0, 1)


@lru_cache(64)
def flatness_sweep(sizes: Sequence[int], tilt: float = 0.0, seeds: int = 30) -> Array:
    """The largest |w_k − 1/K| in a whole ball: (seeds, sizes)."""
    drawn = (on_cylinder(ball_points(max(sizes), tilt, seed=seed)) for seed in range(seeds))
    return np.array([[np.abs(ldr_weights(X[:K], 2) - 1 / K).max() for K in sizes] for X in drawn])


@lru_cache(16)
def overlap_sweep(cases: Sequence[tuple[int, float]], tilt: float = 0.0, seeds: int = 12) -> Array:
    """‖W_i − W_j‖² and ‖G_i − G_j‖² for each (K, ρ/r): (2, seeds, cases)."""
    patches = (patch(*case, tilt, seed) for seed in range(seeds) for case in cases)
    return np.transpose([(pair.W_gap, pair.G_gap) for pair in patches]).reshape(2, seeds, -1)
