"""Many neighbourhoods at once, worked on through their Gram matrices."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from .inputs import Array, slices
from .neighbors import Neighbors
from .progress import report
from .svd import barely_regularised, leading_eigenpairs, left_svd

BATCH_ENTRIES = 2**19
GRAM_TOLERANCE = 1e-5  # a Gram matrix squares λ_d/λ_1; below this, use the SVD
SOLVE_MIN_REG = 1e-6  # likewise for a regulariser
WIDE = 128  # columns from which nearby points share their products


class Batch(NamedTuple):
    """Neighbourhoods X_i, padded with zero rows to one size K."""

    ones: Array  # (m, K): the paper's vector 1, with 0 for padding
    gram: Array  # X_i'X_i if tall, else X_i X_i'
    points: Callable[[Array | slice], Array]  # some of the X_i, which may be costly to fetch

    @classmethod
    def of(cls, stack: Array, ones: Array) -> "Batch":
        tall = stack.shape[1] > stack.shape[2]
        return cls(ones, stack.mT @ stack if tall else stack @ stack.mT, stack.__getitem__)

    @classmethod
    def in_any_units(cls, X_i: Array) -> "Batch":
        stack = X_i.reshape(-1, *X_i.shape[-2:])
        exponents = np.frexp(np.abs(stack).max(axis=(1, 2), keepdims=True))[1]
        return cls.of(np.ldexp(stack, -exponents), np.ones(stack.shape[:2]))

    @property
    def tall(self) -> bool:
        return self.gram.shape[1] < self.ones.shape[1]

    def leading_svd(self, d: int) -> tuple[Array, Array]:
        """Each U1 (m, K, d), and the first d + 1 singular values."""
        squares, U1 = leading_eigenpairs(self.gram, d)
        values = np.sqrt(np.maximum(squares, 0))
        if self.tall:
            U1 = self.points(slice(None)) @ (U1 / np.maximum(values[:, None, :d], 1e-125))
        delicate = squares[:, d - 1] <= GRAM_TOLERANCE * squares[:, 0] + 1e-250
        for some in self._in_parts(np.flatnonzero(delicate)):
            U, exact = left_svd(self.points(some))
            U1[some], values[some, : exact.shape[1]] = U[:, :, :d], exact[:, : d + 1]
        return U1, values

    def ridge_solution(self, reg: float) -> Array:
        """(G + reg·trace(G)·I)⁻¹1 up to scale, where G = X_i X_i'."""
        if reg < SOLVE_MIN_REG:
            parts = self._in_parts(np.arange(len(self.ones)))
            return np.vstack([barely_regularised(self.points(p), self.ones[p], reg) for p in parts])
        trace = np.einsum("mjj->m", self.gram)[:, None, None] + np.finfo(float).tiny
        system, ones = self.gram / trace, self.ones[:, :, None]
        np.einsum("mjj->mj", system)[:] += min(reg, 1e100)
        if not self.tall:
            return np.linalg.solve(system, ones)[:, :, 0]
        X_i = self.points(slice(None))  # Woodbury's identity: a D × D system for a K × K one
        return (ones - X_i @ np.linalg.solve(system, X_i.mT @ ones / trace))[:, :, 0]

    def _in_parts(self, positions: Array) -> list[Array]:
        size = self.points(positions[:1]).size if len(positions) else 1
        return [positions[part] for part in slices(len(positions), size)]


def batches(
    X: Array, neighbors: Neighbors, more_than: int = 0
) -> Iterator[tuple[Array, Array, Batch]]:
    """Rows (m,), their slots (m, K) in `neighbors.indices`, and their neighbourhoods.

    Padding has the slot −1. Only rows with `more_than` so many neighbours are gathered.
    """
    counts, D = neighbors.counts, X.shape[1]
    wide = max(WIDE, counts.max()) <= D
    cell = _cells(neighbors) if wide else -counts
    order = np.argsort(cell, kind="stable")
    order = order[counts[order] > more_than]
    while len(order):
        report("fitting neighbourhoods", len(X) - len(order), len(X))
        K = int(counts.max() if wide else counts[order[0]])
        size = 4 * BATCH_ENTRIES // K**2 if wide else BATCH_ENTRIES // (K * (D + 4))
        rows, order = order[: size + 1], order[size + 1 :]
        real = np.arange(K) < counts[rows, None]
        slots = np.where(real, neighbors.indptr[rows, None] + np.arange(K), -1)
        members = np.where(real, neighbors.indices[slots], rows[:, None])
        points = partial(_differences, X, rows, members)
        if wide:
            gram, ends = np.empty((len(rows), K, K)), np.flatnonzero(np.diff(cell[rows])) + 1
            for part in map(slice, [0, *ends], [*ends, None]):
                _fill_grams(gram[part], X, rows[part], members[part])
            yield rows, slots, Batch(real * 1.0, gram, points)
        else:
            yield rows, slots, Batch.of(points(slice(None)), real * 1.0)


def _differences(X: Array, rows: Array, members: Array, which: Array | slice) -> Array:
    stack = X.take(members[which], axis=0)
    stack -= X[rows[which], None, :]
    return stack


def _cells(neighbors: Neighbors) -> Array:
    """For each point, the closest in links of some scattered seeds."""
    n = len(neighbors.counts)
    seeds = np.arange(0, n, 20 + 2 * len(neighbors.indices) // n)
    links = neighbors.matrix()
    return dijkstra(links, False, seeds, min_only=True, return_predecessors=True)[2]


def _fill_grams(gram: Array, X: Array, rows: Array, members: Array) -> None:
    """Each X_i X_i' for nearby `rows`, whose neighbours overlap, from one table of products."""
    (m, K), alone = members.shape, np.arange(len(rows))
    union, place = np.unique(np.c_[rows, members].ravel(), return_inverse=True)
    if len(union) < min(2 * K * m**0.5, 3000):  # the table is the lesser work, and fits in memory
        products = np.zeros((len(union), len(union)))
        for columns in slices(X.shape[1], len(union), 2**20):
            centred = X[union, columns]
            centred -= X[rows[m // 2], columns]
            products += centred @ centred.T
        point, others = np.hsplit(place.reshape(m, K + 1), [1])
        own, mixed = products[point, point], products[point, others]
        for part in slices(m, K * K):
            pairs = others[part, :, None] * len(union) + others[part, None, :]
            gram[part] = products.take(pairs) - mixed[part, None, :]
            gram[part] -= (mixed[part] - own[part])[:, :, None]
        alone = np.flatnonzero(K * own.ravel() > 1e3 * np.einsum("mjj->m", gram))  # digits lost
    for part in slices(len(alone), K * X.shape[1]):
        X_i = _differences(X, rows, members, alone[part])
        gram[alone[part]] = X_i @ X_i.mT
