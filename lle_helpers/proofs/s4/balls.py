"""The local half of Theorem 5.3: the weights in one ball (19), and in two that overlap (20)."""

from functools import lru_cache

import numpy as np
from scipy.special import hyp0f1

from ... import Array, samples
from ...weights import ldr_weights
from ..ledger import Step

RADIUS = 0.1  # of a ball on the unit cylinder
PATCH = 1.5  # in units of r: holds both balls, for ρ ≤ r
SIZES = 2 ** np.arange(2, 11)


@lru_cache(1)
def mean_offsets(balls: int) -> Array:
    """ū for random balls on a line, with each of SIZES neighbours: (balls, sizes)."""
    draw = np.random.default_rng(0).uniform
    return np.transpose([draw(-1, 1, (balls, K)).mean(axis=1) for K in SIZES])


def ball_points(K: int, tilt: float = 0.0, cut: float = 0.0, seed: int = 0) -> Array:
    """K random points u (K, 2) of the unit disc with u₁ > cut − 1, of density ∝ exp(tilt·u₁).

    A larger K keeps the earlier points, and the points move smoothly with `tilt` and `cut`.
    """
    share, up = np.random.default_rng(seed).random((K, 2)).T
    edges = np.linspace(cut - 1, 1, 401)
    middles = (edges[1:] + edges[:-1]) / 2
    mass = np.r_[0, np.cumsum(np.sqrt(1 - middles**2) * np.exp(tilt * middles))]
    across = np.interp(share * mass[-1], mass, edges)
    return np.c_[across, (2 * up - 1) * np.sqrt(1 - across**2)]


def on_cylinder(u: Array) -> Array:
    """Points u (n, 2), in units of r, laid on the cylinder with u = 0 at the origin."""
    return samples.cylinder(RADIUS * u) - [1, 0, 0]


def unevenness(u: Array) -> float:
    """The largest |w_k − 1/K| in the ball with offsets u: the error in (19)."""
    return float(np.abs(ldr_weights(on_cylinder(u), 2) - 1 / len(u)).max())


class TwoBalls:
    """Rows 0 and 1 of W, for two points ρ = ratio·r apart among random ones, about K to a ball."""

    def __init__(self, K: int, ratio: float, tilt: float = 0.0, seed: int = 0) -> None:
        mean_density = hyp0f1(2, (PATCH * tilt / 2) ** 2)  # over the patch, if 1 at its centre
        others = PATCH * ball_points(round(K * PATCH**2 * mean_density), PATCH * tilt, seed=seed)
        self.u = np.r_[[[-ratio / 2, 0], [ratio / 2, 0]], others]
        X = on_cylinder(self.u)
        self.inside = np.linalg.norm(X - X[:2, None], axis=2) < RADIUS
        self.inside[[0, 1], [0, 1]] = False
        self.rows = np.zeros(self.inside.shape)
        for i, near in enumerate(self.inside):
            self.rows[i, near] = ldr_weights(X[near] - X[i], 2)
        self.counts = self.inside.sum(axis=1)
        self.unshared = int(np.sum(self.inside[0] != self.inside[1]))

    def step(self) -> Step:
        """(20), by way of rows with equal weights, from which the real rows are q away."""
        q = np.linalg.norm(self.rows - self.inside / self.counts[:, None], axis=1)
        bound = (np.sqrt(self.unshared / self.counts.prod()) + q.sum()) ** 2
        apart = np.sum((self.rows[0] - self.rows[1]) ** 2)
        return Step("(20)", "‖Wᵢ − Wⱼ‖² ≤ (√(Δ/KᵢKⱼ) + qᵢ + qⱼ)²", apart, bound)
