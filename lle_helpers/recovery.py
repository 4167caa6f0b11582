"""Compare an embedding Y with the true coordinates Z. Both are (n,) or (n, d)."""

import numpy as np

from ._numerics.inputs import Array


def standardized(Z: Array) -> Array:
    """Z centred and stretched, with no rotation, so that Z'Z/n = I."""
    centred = (Z - Z.mean(axis=0)).reshape(len(Z), -1)
    left, _, right = np.linalg.svd(centred, full_matrices=False)
    return (left @ right).reshape(Z.shape) * len(Z) ** 0.5


def aligned(Y: Array, Z: Array) -> Array:
    """Y flipped or rotated to face Z, so that a picture moves smoothly under a slider."""
    columns = Y.reshape(len(Y), -1)
    left, _, right = np.linalg.svd(columns.T @ standardized(Z).reshape(columns.shape))
    return (columns @ left @ right).reshape(Y.shape)


def in_square(points: Array, *, keep_shape: bool = True) -> Array:
    """Points (n, k) moved and scaled to fit the square from −1 to 1, for a picture."""
    reach = np.ptp(points, axis=0) / 2
    scale = reach.max() if keep_shape else reach
    return (points - points.min(axis=0) - reach) / np.where(scale > 0, scale, 1)


def recovery_error(Y: Array, Z: Array) -> float:
    """The rms part of standardised Z that no affine map of Y explains: 0 is perfect, 1 useless.

    For d = 1 this is the sine of the angle between the centred vectors.
    """
    found, truth = (standardized(part).reshape(len(Y), -1) for part in (Y, Z))
    return float(np.sqrt(np.mean((truth - found @ (found.T @ truth) / len(Y)) ** 2)))


def slope(x: Array, y: Array) -> float:
    """The least-squares slope of y against x on log axes."""
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])
