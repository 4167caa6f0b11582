"""Exact products between wide rows, kept so that many neighbourhoods can look theirs up."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dgemm, dsyrk

from .blas import mirrored
from .inputs import Array
from .pairs import Distances, Tiles
from .progress import report

WIDE = 128  # columns from which nearby points should share their products
STRIP = 192  # rows whose products are made at once, at most
PART = 2**17  # numbers of X that are centred at once
CACHED = 2**15  # products to look up at once


class SomeProducts:
    """The product of each pair among some rows of X, about a centre."""

    def __init__(self, X: Array, rows: Array, centre: Array) -> None:
        lower = np.zeros((len(rows), len(rows)))
        for part in _centred_parts(X, rows, centre):
            dsyrk(1, part.T, 1, lower.T, trans=True, overwrite_c=True)
        self._products = mirrored(lower)

    def between(self, i: Array, j: Array, out: Array | None = None) -> Array:
        """For places i (m, a) and j (m, b) among the rows: (m, a, b)."""
        places = i[:, :, None] * len(self._products) + j[:, None, :]
        return self._products.take(places, out=out, mode="clip")


class AllProducts(Distances):
    """The same for all rows, in strips that stop at the diagonal. They can serve a search too."""

    def __init__(self, X: Array) -> None:
        super().__init__(X, np.float64)
        n, every = len(X), np.arange(len(X))
        height = min(n // 48 * 8 + 8, STRIP)
        lengths = np.minimum((every // height + 1) * height, n)
        self._starts, self._products = lengths.cumsum() - lengths, np.zeros(lengths.sum())
        for part in _centred_parts(X, every, self._centre):
            for top in range(0, n, height):
                report("multiplying rows")
                left, right = part[top : top + height], part[: top + height]
                strip = self._products[self._starts[top] :][: len(left) * len(right)]
                strip = strip.reshape(len(left), -1)
                dgemm(1, right.T, left.T, 1, strip.T, trans_a=True, overwrite_c=True)
        self._norms = self._products[self._starts + every]

    def between(self, i: Array, j: Array, out: Array | None = None) -> Array:
        i, j = i[:, :, None], j[:, None, :]
        places = self._starts[i] + j
        np.maximum(places, self._starts[j] + i, out=places)  # the one below the diagonal
        return self._products.take(places, out=out, mode="clip")

    def each_way(self) -> Tiles:
        n = len(self.X)
        every, step = np.arange(n)[None], CACHED // n + 1
        for rows in (slice(start, start + step) for start in range(0, n, step)):
            squared = -2 * self.between(every[:, rows], every)[0]
            squared += self._norms
            squared += self._norms[rows, None]
            np.fill_diagonal(squared[:, rows], np.inf)
            yield rows, slice(0, n), squared


def _centred_parts(X: Array, rows: Array, centre: Array) -> Iterator[Array]:
    """X[rows] − centre, some columns at a time: all at once could outweigh their products."""
    step = max(128, PART // len(rows))
    for start in range(0, X.shape[1], step):
        part = X[rows, start : start + step]
        part -= centre[start : start + step]
        yield part
