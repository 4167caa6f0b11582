"""Tell rows apart by where they are, not by their order, and find those that repeat."""

from typing import NamedTuple

import numpy as np

from .inputs import Array, generic, slices, squared_lengths


class Copies(NamedTuple):
    key: Array  # each row's squared distance from the centre, which equal rows share
    first: Array  # the first row equal to it
    number: Array  # how many equal rows come before it

    @classmethod
    def of(cls, X: Array) -> "Copies":
        key = _from_the_centre(X)
        first, number = np.arange(len(X)), np.zeros(len(X), dtype=np.intp)
        ordered = np.sort(key)
        if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
            suspects = np.flatnonzero(np.isin(key, repeated))
            as_bytes = (X[suspects] + 0.0).view(f"V{X.itemsize * X.shape[1]}").ravel()
            _, earliest, group = np.unique(as_bytes, return_index=True, return_inverse=True)
            first[suspects] = suspects[earliest[group]]
            order = np.argsort(group, kind="stable")
            runs = group[order]
            number[suspects[order]] = np.arange(len(runs)) - np.searchsorted(runs, runs)
        return cls(key, first, number)


def _from_the_centre(X: Array) -> Array:
    """No rotation changes a distance from the mean. Mirror images share it, so the centre is
    moved by a millionth of the cloud's size, which is enough to outweigh rounding."""
    n, D = X.shape
    mean, direction = np.einsum("ij->j", X) / n, generic(1, D)[0]
    squares, heights = np.empty((2, n))
    for part in slices(n, D):
        centred = X[part] - mean
        # Unlike a BLAS product, einsum rounds equal rows equally.
        squares[part] = squared_lengths(centred)
        heights[part] = np.einsum("ij,j->i", centred, direction)
    return squares + 1e-6 * np.sqrt(squares.mean()) * heights
