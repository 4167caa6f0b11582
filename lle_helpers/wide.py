"""Gram matrices of neighbourhoods with many columns, where nearby points share their products."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from .blas import lower_products, mirrored, row_products
from .inputs import Array
from .neighbors import Neighbors, differences
from .pairs import rough_centre

CELL = 32  # points that share, on average
MAX_WHOLE = 25  # products of all pairs may take the memory of this many numbers a link


class WideGrams:
    def __init__(self, X: Array, neighbors: Neighbors) -> None:
        n, self.X = len(X), X
        self.cell = _cells(neighbors)
        self._whole = None
        if n * n <= MAX_WHOLE * len(neighbors.indices):
            needed = np.zeros((n // CELL + 1, n), dtype=bool)
            needed[self.cell.repeat(neighbors.counts), neighbors.indices] = True
            if np.sum(needed.sum(axis=1) ** 2) > 1.3 * n * n:  # the cells overlap heavily
                self._whole = lower_products(X - rough_centre(X))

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
        """Fill `grams` from the products of the cell's union, and say which need doing alone."""
        m, K = members.shape
        union, place = np.unique(np.c_[rows, members], return_inverse=True)
        if self._whole is not None:
            products = mirrored(self._whole.take(union[:, None] * len(self.X) + union))
        elif len(union) ** 2 < m * K * (K + 60):  # fetching a row costs about 60 products
            block = self.X.take(union, axis=0)
            block -= self.X[rows[m // 2]]
            products = row_products(block, block)
        else:
            return np.arange(m)
        point, others = place[:, :1], place[:, 1:]
        own, mixed = products[point, point], products[point, others]
        products.take(others[:, :, None] * len(union) + others[:, None, :], out=grams, mode="clip")
        grams -= mixed[:, None, :]
        grams -= (mixed - own)[:, :, None]
        # Too many digits cancel where a neighbourhood is tiny beside its distance from the centre.
        return np.flatnonzero(K * own[:, 0] > 1e3 * np.einsum("mjj->m", grams))


def _cells(neighbors: Neighbors) -> Array:
    """A label for each point: which seed is closest, in links, to most of its neighbours."""
    links, n = neighbors.matrix(), len(neighbors.counts)
    seeds = np.arange(0, n, CELL)
    closest = dijkstra(links, indices=seeds, min_only=True, return_predecessors=True)[2]
    votes = Neighbors(closest.clip(0)[neighbors.indices], neighbors.indptr).matrix()
    votes.sum_duplicates()
    votes.data = n * votes.data + votes.indices  # `argmax` would loop over rows in Python
    return votes.max(axis=1).toarray().astype(int) % n // CELL
