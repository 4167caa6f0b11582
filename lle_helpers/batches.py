"""Gather a point cloud's neighbourhoods in batches small enough to stay in the cache."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse.csgraph import dijkstra

from .blas import row_products
from .inputs import Array
from .neighbors import Neighbors
from .progress import report
from .weights import Batch

BATCH_ENTRIES = 2**18
WIDE = 128  # columns from which nearby points should share their products
CELL = 32  # points that share, on average


def batches(
    X: Array, neighbors: Neighbors, more_than: int = 0
) -> Iterator[tuple[Array, Array, Batch]]:
    """Rows (m,), their slots (m, K) in `neighbors.indices`, and their neighbourhoods.

    Padding has the slot −1. Only rows with `more_than` so many neighbours are gathered.
    """
    counts, D, done = neighbors.counts, X.shape[1], 0
    wide = max(WIDE, counts.max()) <= D
    cell = _cells(neighbors) if wide else -counts
    order = np.argsort(cell, kind="stable")
    order = order[counts[order] > more_than]
    while done < len(order):
        report("fitting neighbourhoods", done, len(X))
        K = counts.max() if wide else counts[order[done]]
        rows = order[done : done + _batch_size(K, D, wide)]
        done += len(rows)
        real = np.arange(K) < counts[rows, None]
        slots = np.where(real, neighbors.indptr[rows, None] + np.arange(K), -1)
        members = np.where(real, neighbors.indices[slots], rows[:, None])
        points = partial(_differences, X, rows, members)
        if wide:
            parts = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(cell[rows])) + 1)
            grams = np.concatenate([_wide_grams(X, rows[part], members[part]) for part in parts])
            yield rows, slots, Batch(real * 1.0, grams, points)
        else:
            yield rows, slots, Batch.of(points(slice(None)), real * 1.0)


def _batch_size(K: int, D: int, wide: bool) -> int:
    if wide:  # few rows, to spare memory, but enough to hold most cells whole
        return min(max(BATCH_ENTRIES // (2 * K**2), 48), 4 * BATCH_ENTRIES // K**2 + 1, 200)
    p = min(K, D)
    return min(BATCH_ENTRIES // (K * (D + p)) + 1, max(BATCH_ENTRIES // (4 * p**2), 400))


def _differences(X: Array, rows: Array, members: Array, which: Array | slice) -> Array:
    stack = X.take(members[which], axis=0)
    if X.shape[1] < 8:  # broadcasting along so short an axis is slow
        stack -= X.take(rows[which].repeat(members.shape[1]), axis=0).reshape(stack.shape)
    else:
        stack -= X[rows[which], None, :]
    return stack


def _cells(neighbors: Neighbors) -> Array:
    """A label for each point: the seed that is closest, in links, to most of its neighbours."""
    links, n = neighbors.matrix(), len(neighbors.counts)
    seeds = np.arange(0, n, CELL)
    closest = dijkstra(links, indices=seeds, min_only=True, return_predecessors=True)[2]
    votes = Neighbors(closest.clip(0)[neighbors.indices], neighbors.indptr).matrix()
    votes.sum_duplicates()
    votes.data = n * votes.data + votes.indices  # `argmax` would loop over rows in Python
    return votes.max(axis=1).toarray() % n


def _wide_grams(X: Array, rows: Array, members: Array) -> Array:
    """Each X_i X_i'. Overlapping neighbourhoods read theirs off one product of their union."""
    m, K = members.shape
    grams, alone = np.empty((m, K, K)), np.ones(m, dtype=bool)
    union, place = np.unique(np.c_[rows, members], return_inverse=True)
    if len(union) ** 2 < m * K * (K + 60):  # fetching a row costs about 60 products
        block = X.take(union, axis=0)
        block -= X[rows[m // 2]]
        products = row_products(block, block)
        point, others = place[:, :1], place[:, 1:]
        own, mixed = products[point, point], products[point, others]
        grams = products.take(others[:, :, None] * len(union) + others[:, None, :])
        grams -= mixed[:, None, :]
        grams -= (mixed - own)[:, :, None]
        # Too many digits cancel where a neighbourhood is tiny beside its distance from the centre.
        alone = K * own[:, 0] > 1e3 * np.einsum("mjj->m", grams)
    for k in np.flatnonzero(alone):
        X_i = _differences(X, rows, members, slice(k, k + 1))[0]
        grams[k] = row_products(X_i, X_i)
    return grams
