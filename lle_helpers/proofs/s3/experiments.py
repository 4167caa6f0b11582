"""Where the neighbourhoods come from: a whole sample, or one shape at many sizes."""

from collections.abc import Sequence

import numpy as np

from ... import Array, samples
from ...embedding import nearest
from .fit import Fit, d
from .surfaces import Surface, lengths

OFF_CENTRE = np.array([0.8, 0.6])  # the direction in which imbalance moves the neighbours


def sample(surface: Surface, n: int, K: int, eps: float = 0.0, seed: int = 0) -> Fit:
    """n uniform points of the disc, mapped to the surface, each with its K nearest there."""
    Z = samples.disc(n, seed)
    X = samples.with_noise(surface.f(Z), eps, seed)
    table = nearest(X, K).indices.reshape(n, K)
    return Fit(surface, Z, Z.take(table, 0) - Z[:, None], X.take(table, 0) - X[:, None], eps)


def sweep(surface: Surface, sizes: Sequence[int], K: int, seeds: Sequence[int]) -> Array:
    """The typical r, and Φ(Z)/n, of clean samples: (2, seeds, sizes)."""
    fits = (sample(surface, n, K, seed=seed) for seed in seeds for n in sizes)
    pairs = [(fit.typical_r, fit.mean_cost) for fit in fits]
    return np.transpose(pairs).reshape(2, len(seeds), len(sizes))


def shrinking(
    surface: Surface,
    radii: Sequence[float],
    K: int,
    alpha: float,
    place: float,
    eps: float = 0.0,
    seeds: Sequence[int] = (0,),
) -> Fit:
    """For each seed in turn, one random neighbourhood of z = (place, 0) at each of `radii`.

    Its true coordinates have imbalance `alpha`. The radii are on the surface, before noise.
    """
    delta = np.repeat([_shape(K, alpha, seed) for seed in seeds], len(radii), axis=0)
    z, r = np.array([place, 0.0]), np.tile(radii, len(seeds))

    def image(delta: Array) -> Array:
        return surface.f(z + delta) - surface.f(z)

    for _ in range(8):  # f is nearly linear, so each rescaling gains about a digit
        delta *= (r / lengths(image(delta)).max(axis=1))[:, None, None]
    draws = [samples.with_noise(np.zeros((K + 1, 3)), eps, seed) for seed in seeds]
    noise = np.repeat(draws, len(radii), axis=0)
    X_i = image(delta) + noise[:, 1:] - noise[:, :1]
    return Fit(surface, np.broadcast_to(z, (len(r), d)), delta, X_i, eps)


def _shape(K: int, alpha: float, seed: int) -> Array:
    """K small offsets whose mean is √(α/(1 − α)) standard deviations from 0."""
    points = samples.disc(K, seed)
    points -= points.mean(axis=0)
    precision = OFF_CENTRE @ np.linalg.solve(points.T @ points / K, OFF_CENTRE)
    points += OFF_CENTRE * np.sqrt(alpha / (1 - alpha) / precision)
    return 0.01 * points / lengths(points).max()
