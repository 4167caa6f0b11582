"""Gather a point cloud's neighbourhoods in batches that take little memory."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ..weights import Batch
from .inputs import Array
from .neighbors import Neighbors, differences
from .products import WIDE
from .progress import report
from .wide import WideGrams

BATCH_ENTRIES = 2**18


def batches(
    X: Array, neighbors: Neighbors, more_than: int = 0
) -> Iterator[tuple[Array, Array, Batch]]:
    """Rows (m,), their slots (m, K) in `neighbors.indices`, and their neighbourhoods.

    Padding has the slot −1. Only rows with `more_than` so many neighbours are gathered.
    """
    counts, D, done = neighbors.counts, X.shape[1], 0
    wide = WideGrams(X, neighbors) if max(WIDE, counts.max()) <= D else None
    order = np.argsort(wide.cell if wide else -counts, kind="stable")
    order = order[counts[order] > more_than]
    while done < len(order):
        report("fitting neighbourhoods", done, len(X))
        K = counts.max() if wide else counts[order[done]]
        remaining = math.ceil((left := len(order) - done) / _batch_size(len(X), K, D, bool(wide)))
        rows = order[done : done + left // remaining]  # of even size
        done += len(rows)
        real = np.arange(K) < counts[rows, None]
        slots = np.where(real, neighbors.indptr[rows, None] + np.arange(K), -1)
        members = np.where(real, neighbors.indices[slots], rows[:, None])
        points = partial(differences, X, rows, members)
        if wide:
            batch = Batch(real * 1.0, wide.of(rows, members), points)
        else:
            batch = Batch.of(points(slice(None)), real * 1.0)
            if not batch.tall:  # the points are seldom needed again, so let their memory go
                batch = batch._replace(points=points)
        yield rows, slots, batch
        del batch  # callers should too, or two batches are held at once


def _batch_size(n: int, K: int, D: int, wide: bool) -> int:
    if wide:  # few rows, to spare memory, but enough to hold most cells whole
        return min(max(8 * n * K, BATCH_ENTRIES), 4 * BATCH_ENTRIES, 250 * K**2) // K**2 + 1
    p = min(K, D)
    entries = K * (D + p + 12)  # a row's points, its Gram matrix, and a dozen vectors
    # Small matrices come in hundreds, so that NumPy's cost for each call matters little.
    return min(4 * BATCH_ENTRIES // entries, 15_000 // p) + 1
