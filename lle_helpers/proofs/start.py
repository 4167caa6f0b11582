"""The experiments of the introduction: LLE itself, where it goes wrong, and the paper's repair."""

from functools import cache, lru_cache

import numpy as np

from .. import Array, Refusal, samples
from ..embedding import Neighbors, embed, groups, ldr_matrix, lle_matrix, nearest
from ..recovery import aligned, in_square, recovery_error
from ..weights import spectrum

ALONG_SPIRAL, ALONG_RING = np.linspace(0, 1, 60), np.linspace(0, 1, 40)
DEGREES = np.random.default_rng(0).permutation(np.linspace(0, 270, 150))  # of the photographs
LINE = np.array([[-2.0, 0], [-1, 0], [1, 0], [2, 0]])  # the neighbours of a point at the origin


def spiral(eps: float) -> Array:
    """Over a turn of a spiral, about 1 in radius, with noise ε in each coordinate."""
    return samples.with_noise(in_square(samples.spiral(0.02 + 0.5 * ALONG_SPIRAL)), eps)


def ring(eps: float, share: float = 0.75) -> Array:
    """This share of the unit circle, opening downwards, with noise ε in each coordinate."""
    angle = 2 * np.pi * share * (ALONG_RING - 0.5)
    return samples.with_noise(np.c_[np.sin(angle), np.cos(angle)], eps)


def shaken_line(eps: float, seed: int) -> Array:
    """X_i for LINE, after noise ε has moved the point and each of its neighbours."""
    X = samples.with_noise(np.r_[[[0, 0]], LINE], eps, seed)
    return X[1:] - X[0]


def arc(K: int, bend: float, eps: float) -> Array:
    """X_i (K, 2), for even K: neighbours up to 1 away on each side, along an arc of curvature
    `bend`, with noise ε in each coordinate."""
    angle = bend * np.delete(np.linspace(-1, 1, K + 1), K // 2)
    return samples.with_noise(np.c_[np.sin(angle), 1 - np.cos(angle)] / bend, eps)


def flattened(X_i: Array) -> Array:
    """The neighbours dropped onto the line through the point that fits them best."""
    U1 = spectrum(X_i, 1).U1
    return U1 @ (U1.T @ X_i)


def linked(X: Array, K: int) -> Neighbors:
    """The K nearest neighbours, provided that they leave only the constant free of cost."""
    near = nearest(X, K)
    if len(groups(near).closed) > 1:
        raise Refusal("The neighbours split the points into separate groups. Raise K, or lower ε.")
    return near


def weights(X: Array, near: Neighbors, reg: float | None) -> Array:
    """A dense W for a curve: plain LLE's with the regulariser `reg`, or for None the paper's."""
    return (ldr_matrix(X, near, 1) if reg is None else lle_matrix(X, near, reg)).toarray()


def cost(W: Array, y: Array) -> float:
    return float(np.sum((y - W @ y) ** 2))


def modes(W: Array, truth: Array, count: int) -> Array:
    """The lowest eigenvectors of M as rows, the constant first, each with ‖y‖² = n."""
    # The singular vectors of A resolve costs that rounding would lose in A'A.
    lowest = np.linalg.svd(np.eye(len(W)) - W).Vh[::-1][:count] * np.sqrt(len(W))
    # Each is signed to rise at the far end, which also settles a symmetric fold.
    return lowest * np.where(lowest @ np.exp(3 * truth) < 0, -1, 1)[:, None]


@lru_cache(64)
def tuning(K: int, eps: float, regs: tuple[float | None, ...]) -> tuple[Array, Array]:
    """The ring's embedding under each rule of `weights`, and its error."""
    X = ring(eps)
    near = linked(X, K)
    Y = np.array([modes(weights(X, near, reg), ALONG_RING, 2)[1] for reg in regs])
    return Y, np.array([recovery_error(y, ALONG_RING) for y in Y])


def embedded(X: Array, Z: Array, K: int, method: str) -> Array:
    """The embedding of X, turned to face the true coordinates Z (n, d)."""
    return aligned(embed(X, Z.shape[1], K=K, method=method).Y, Z)


@cache
def _clean_photographs_and_noise() -> tuple[Array, Array]:
    X = samples.photographs(DEGREES)
    return X, samples.with_noise(np.zeros_like(X), 1)


def photographs(eps: float) -> Array:
    """One row of pixels for each of DEGREES, with noise ε in each pixel."""
    X, noise = _clean_photographs_and_noise()
    return X + eps * noise
