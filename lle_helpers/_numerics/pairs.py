"""Close pairs by matrix products, for points with too many columns for a tree."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .inputs import Array, squared_lengths
from .progress import report

Tiles = Iterator[tuple[slice, slice, Array]]  # rows, columns, squared distances
Candidates = tuple[Array, Array, Array]  # pairs i, j, grouped by i; whether j is surely near enough

TILE = 512  # rows


class Distances:
    """Rough squared distances between the rows of X, a tile at a time, with a margin of error.

    float32 is twice as quick as float64; callers settle exactly whatever falls in the margin.
    """

    def __init__(self, X: Array, dtype: Any) -> None:
        n, D = X.shape
        self.X, self.dtype = X, dtype
        # Products lose fewer digits about a point among the rows, which outliers do not move.
        sample = np.sort(X[:: n // 9 + 1], axis=0)
        self._centre = sample[len(sample) // 2]
        # The error in a product's ‖x − y‖², as a share of ‖x‖² + ‖x − y‖².
        self._rounding = float(np.finfo(dtype).eps) * (8 + 2 * D**0.5)
        self._norms = np.empty(n)

    def each_once(self) -> Tiles:
        """The tiles on and below the diagonal."""
        n, D = self.X.shape
        side = math.ceil(n / math.ceil(n / TILE))
        blocks = [slice(start, min(start + side, n)) for start in range(0, n, side)]
        buffers = np.empty((2, side, D), dtype=self.dtype)
        for k, rows in enumerate(blocks):
            report("finding neighbours", k * k, len(blocks) ** 2)
            left = self._centred(rows, buffers[0])
            self._norms[rows] = squared_lengths(left)
            for columns in blocks[k::-1]:
                right = left if columns == rows else self._centred(columns, buffers[1])
                squared = left @ right.T
                squared *= -2
                squared += self._norms[columns].astype(self.dtype)
                squared += self._norms[rows, None].astype(self.dtype)
                if columns == rows:
                    np.fill_diagonal(squared, np.inf)
                yield rows, columns, squared

    def each_way(self) -> Tiles:
        """Tiles that cover the whole matrix."""
        for rows, columns, squared in self.each_once():
            yield rows, columns, squared
            if rows != columns:
                yield columns, rows, squared.T

    def margin(self, rows: slice | Array, squared: Array | float) -> Array:
        """The error in a squared distance of about this size, from each of these rows."""
        underflow = 1e3 * float(np.finfo(self.dtype).tiny)
        return self._rounding * (self._norms[rows] + np.abs(squared)) + underflow

    def _centred(self, rows: slice, buffer: Array) -> Array:
        block = self.X[rows]
        return np.subtract(block, self._centre, out=buffer[: len(block)], casting="same_kind")


def candidates(distances: Distances, K: int, tie: float, budget: int) -> Candidates | None:
    """Each row's K nearest and all that may tie with them; None past `budget` pairs."""

    def doubt(rows: slice, last: Array) -> Array:
        return 2 * distances.margin(rows, last) + 2 * tie * last

    dtype, found, size = distances.dtype, [], 0
    best = np.full((len(distances.X), K), np.inf, dtype=dtype)
    for rows, columns, squared in distances.each_way():
        best[rows] = _smallest(np.concatenate([best[rows], squared], axis=1), K)
        last = best[rows, K - 1]
        limit = np.minimum(last + doubt(rows, last), np.finfo(dtype).max).astype(dtype)
        i, j = where(squared <= limit[:, None])
        found.append((i + rows.start, j + columns.start, squared[i, j]))
        if (size := size + len(i)) > budget:
            return None
    last = best[:, K - 1]
    spread, kept = doubt(slice(None), last), []
    low, high = last - spread, last + spread
    while found:
        i, j, value = found.pop()
        keep = value <= high.take(i)
        kept.append((i[keep], j[keep], (value < low.take(i))[keep]))
    i, j, sure = map(np.concatenate, zip(*kept[::-1], strict=True))
    order = np.argsort(i, kind="stable")
    return i[order], j[order], sure[order]


def _smallest(squared: Array, count: int) -> Array:
    """The `count` least squared distances in each row, the largest last, and none below 0."""
    # Positive floats sort as their bits do, and NumPy selects integers twice as fast.
    bits = np.array(squared.view(f"i{squared.itemsize}"), order="C")
    bits.partition(count - 1, axis=1)
    return np.maximum(bits[:, :count].view(squared.dtype), 0)


def where(mask: Array) -> tuple[Array, Array]:
    """`np.nonzero` for a matrix in either layout, several times quicker."""
    if not mask.flags.c_contiguous:
        return where(mask.T)[::-1]
    flat = np.flatnonzero(mask).astype(np.int32)
    i = flat // mask.shape[1]
    return i, flat - i * mask.shape[1]
