"""Tell rows apart by where they are, not by their order, and find those that repeat."""

from typing import NamedTuple

import numpy as np

from .inputs import Array, generic


class Copies(NamedTuple):
    key: Array  # each row's first height, which equal rows share
    first: Array  # the first row equal to it
    number: Array  # how many equal rows come before it

    @classmethod
    def of(cls, X: Array) -> "Copies":
        key = heights(X, range(1))[:, 0]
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


def heights(X: Array, which: range) -> Array:
    """Each point's heights above the first, in some directions that no grid lines up with."""
    n, D = X.shape
    result, step = np.empty((len(which), n)), 2**15 // D + 1
    directions = generic(which.stop, D)[which.start :]
    for start in range(0, n if which else 0, step):
        part = slice(start, start + step)
        # Unlike a BLAS product, einsum rounds equal rows equally.
        result[:, part] = np.einsum("ij,kj->ki", X[part] - X[0], directions)
    return result.T
