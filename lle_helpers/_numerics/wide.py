"""Gram matrices of neighbourhoods with many columns, where nearby points share their products."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from .blas import row_products
from .inputs import Array
from .neighbors import Neighbors, differences
from .products import CACHED, AllProducts, SomeProducts

CELL = 32  # points that share, on average
MAX_WHOLE = 25  # products of all pairs may take the memory of this many numbers a link


class WideGrams:
    def __init__(self, X: Array, neighbors: Neighbors) -> None:
        n, self.X = len(X), X
        self.cell = _cells(neighbors)
        kept = neighbors.products
        self._whole = kept if kept and kept.X is X else None  # the points may have been moved since
        if not self._whole and n * n / 2 <= MAX_WHOLE * len(neighbors.indices):
            needed = np.zeros((n // CELL + 1, n), dtype=bool)
            needed[self.cell.repeat(neighbors.counts), neighbors.indices] = True
            if _cost(needed.sum(axis=1)).sum() > _cost(n):  # the cells overlap heavily
                self._whole = AllProducts(X)

    def of(self, rows: Array, members: Array) -> Array:
        """Each X_i X_i', for `rows` (m,) in order of cell, with neighbours `members` (m, K)."""
        grams = np.empty((*members.shape, members.shape[1]))
        starts = np.flatnonzero(np.diff(self.cell[rows], prepend=-1, append=-1)).tolist()
        for part in map(slice, starts, starts[1:]):
            for k in part.start + self._share(rows[part], members[part], grams[part]):
                X_i = differences(self.X, rows, members, slice(k, k + 1))[0]
                grams[k] = row_products(X_i, X_i)
        return grams

    def _share(self, rows: Array, members: Array, grams: Array) -> Array:
        """Fill a cell's `grams` from shared products, and say which need doing alone."""
        m, K = members.shape
        left = (
            fill_grams(grams, self._whole, rows[:, None], members) if self._whole else np.arange(m)
        )
        if len(left):
            union, place = np.unique(np.c_[rows, members], return_inverse=True)
            if _cost(len(union)) < len(left) * _cost(K):
                nearby = SomeProducts(self.X, union, self.X[rows[m // 2]])
                return fill_grams(grams, nearby, place[:, :1], place[:, 1:])
        return left


def fill_grams(
    grams: Array, products: AllProducts | SomeProducts, point: Array, others: Array
) -> Array:
    """Move the products' centre to each point (m, 1), and say where too many digits cancelled."""
    m, K = others.shape
    own, mixed = products.between(point, point), products.between(point, others)
    step = CACHED // K**2 + 1
    for part in (slice(start, start + step) for start in range(0, m, step)):
        gram = products.between(others[part], others[part], out=grams[part])
        gram -= mixed[part]
        gram -= (mixed[part] - own[part]).mT
    return np.flatnonzero(K * own.ravel() > 1e3 * np.einsum("mjj->m", grams))


def _cost(rows: Any) -> Any:
    """Of the products among so many rows. Fetching a row costs about 60 products."""
    return rows * (rows + 60)


def _cells(neighbors: Neighbors) -> Array:
    """A label for each point: which seed is closest, in links, to most of its neighbours."""
    links, n = neighbors.matrix(), len(neighbors.counts)
    seeds = np.arange(0, n, CELL)
    closest = dijkstra(links, indices=seeds, min_only=True, return_predecessors=True)[2]
    votes = Neighbors(closest.clip(0)[neighbors.indices], neighbors.indptr).matrix()
    votes.sum_duplicates()
    votes.data = n * votes.data + votes.indices  # `argmax` would loop over rows in Python
    return votes.max(axis=1).toarray().astype(int) % n // CELL
