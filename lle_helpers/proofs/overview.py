"""How far noise moves one point's weights and a whole embedding, and the bounds on each."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .. import Array, samples
from ..embedding import Neighbors, ldr_matrix, lowest_modes
from ..recovery import aligned, recovery_error, standardized
from ..stability import A1_RATIO, paper_range, perturb
from ..weights import lle_weights, spectrum
from .ledger import Hypothesis, Step, all_hold
from .sliding import sliding_windows, table

POSITIONS = np.linspace(0, 1, 240)
RING = np.c_[1.5 * np.pi * samples.ring(POSITIONS), 0 * POSITIONS]  # radius 1, flat in 3-space
STAR = len(RING) // 2


class Curve:
    """A clean curve X (n, D) with its embedding y, ready to be compared with noisy copies."""

    def __init__(self, X: Array, neighbors: Neighbors) -> None:
        self.X, self.neighbors = X, neighbors
        self.y = lowest_modes(ldr_matrix(X, neighbors, 1), 1)[1][:, 0]
        near = table(neighbors)
        U, values, Vt = np.linalg.svd(X[near] - X[:, None], full_matrices=False)
        rise = np.sum(U[:, :, 0] * (self.y[near] - self.y[:, None]), axis=1)
        self.slopes = (rise / values[:, 0])[:, None] * Vt[:, 0]  # of y, along each best line

    def moved(self, noise: Array) -> tuple[Array, Step]:
        """The embedding ỹ of X + noise, with the same neighbours, and our bound on its turn.

        Carry each y_i along with its point, to get a guess q. Every part of q outside ỹ costs at
        least μ̃₂, so a cost close to the least, μ̃₁, leaves q close to ỹ.
        """
        W = ldr_matrix(self.X + noise, self.neighbors, 1)
        (least, second), modes = lowest_modes(W, 2)
        guess = standardized(self.y + np.sum(self.slopes * noise, axis=1))
        excess = max(np.mean((guess - W @ guess) ** 2) - least, 0)
        bound = recovery_error(guess, self.y) + math.sqrt(excess / (second - least))
        turn = recovery_error(modes[:, 0], self.y)
        return modes[:, 0], Step("ours", "sin Θ ≤ our bound", turn, bound, rounding=1e-9)


def weight_bounds(X_i: Array, noise: Array) -> tuple[Array, list[Hypothesis], list[Step]]:
    """w̃ − w for a curve's neighbourhood; Theorem 5.1's hypotheses; its bound, and then ours."""
    unit = np.linalg.norm(X_i, 2)  # the theorem needs λ₁ ≤ 1, and weights ignore units
    local, size = spectrum(X_i / unit, 1), float(np.linalg.norm(noise, 2) / unit)
    result = perturb(X_i / unit, noise / unit, 1, 1)
    lamps = [
        Hypothesis("(A1) flat: λ₂²/λ₁²", float(local.lambda_next**2), "<", A1_RATIO),
        Hypothesis("(A2) balanced: the star's α", round(float(local.alpha), 9), "<", 1),
        Hypothesis("small noise: ‖noise‖/λ₁", size, "<", float(paper_range(1, local.alpha))),
    ]
    change, applies = result.change, all_hold(lamps)
    steps = [
        Step("Thm 5.1", "‖w̃ − w‖ ≤ the paper's bound", change, result.paper_bound, claimed=applies),
        Step("ours", "‖w̃ − w‖ ≤ our sharper bound", change, result.sharp_bound),
    ]
    return result.w_tilde - result.w, lamps, steps


class Story(NamedTuple):
    noisy: Array  # the points
    near: Array  # the star's neighbours
    change: Array  # w̃ − w, for the star
    y: Array
    y_tilde: Array
    lamps: list[Hypothesis]
    steps: list[Step]  # none for plain LLE, which no bound here covers


@lru_cache(256)
def _ring(K: int, alpha: float) -> Curve:
    return Curve(RING, sliding_windows(len(RING), K, alpha))


def story(eps: float, K: int, alpha: float, plain: bool = False) -> Story:
    """Add noise of standard deviation `eps` to each coordinate of the ring."""
    noisy, curve = samples.with_noise(RING, eps), _ring(K, alpha)
    near = curve.neighbors.of(STAR)
    X_i, noisy_X_i = RING[near] - RING[STAR], noisy[near] - noisy[STAR]
    if plain:
        w, w_tilde = lle_weights([X_i, noisy_X_i], reg=0)
        return Story(noisy, near, w_tilde - w, best_shadow(RING), best_shadow(noisy), [], [])
    change, lamps, steps = weight_bounds(X_i, noisy_X_i - X_i)
    y, (y_tilde, step) = aligned(curve.y, POSITIONS), curve.moved(noisy - RING)
    return Story(noisy, near, change, y, aligned(y_tilde, y), lamps, [*steps, step])


def best_shadow(X: Array) -> Array:
    """With no regulariser every linear function of X costs nothing, so plain LLE may return any
    of them. This is the one nearest to the truth."""
    centred = X - X.mean(axis=0)
    return standardized(centred @ np.linalg.lstsq(centred, POSITIONS)[0])
