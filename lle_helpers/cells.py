"""Near neighbours a cell of the tree at a time, from one product with the points around it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from .blas import row_products
from .inputs import Array
from .pairs import Candidates, rounding, smallest
from .progress import report

CELL = 72  # points, at most


def candidates(tree: cKDTree, K: int, tie: float, budget: int) -> Candidates | None:
    """Each row's K nearest and all that may tie with them; None past `budget` pairs."""
    n, D, order = tree.n, tree.m, tree.indices.astype(np.int32)
    starts, ends = np.transpose(list(_cells(tree.tree)))
    points = tree.data.take(order, axis=0)
    middles, around, reach = _surroundings(tree, points, starts, ends - starts, K)
    centre = np.median(middles, axis=0)
    points -= centre
    middles -= centre
    norms, middle_norms = _squared_lengths(points), _squared_lengths(middles)

    # float32 is twice as quick, where it can tell the K-th neighbour from the next.
    enough = np.mean(around**2 > 10 * K * rounding(np.float32, D) * middle_norms) > 0.8
    dtype: Any = np.float32 if enough else np.float64
    right, left = _beside(points, norms, 1, dtype), _beside(-2 * points, 1, norms, dtype)
    probes = _beside(-2 * middles, 1, middle_norms, dtype)
    share, underflow = 2 * rounding(dtype, D), 2e3 * np.finfo(dtype).tiny
    growth = 1 + share + 3 * tie
    reach = (growth * reach**2 + share * middle_norms + underflow).astype(dtype)
    slack = (share * norms + underflow).astype(dtype)

    found, size = [], 0
    for k, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        report("finding neighbours", start, n)
        columns = np.flatnonzero(right @ probes[k] <= reach[k])
        squared = row_products(left[start:end], right.take(columns, axis=0))
        last = smallest(squared, K + 1)[:, K]  # each point is among its own columns
        flat = np.flatnonzero(squared <= (growth * last + slack[start:end])[:, None])
        i = flat // len(columns)
        found.append((order[start:].take(i), order.take(columns.take(flat - i * len(columns)))))
        if (size := size + len(i)) > budget:
            return None
    i, j = map(np.concatenate, zip(*found, strict=True))
    other = i != j
    return i[other], j[other], np.zeros(size - n, dtype=bool)


def _cells(node: Any) -> Iterator[tuple[int, int]]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.lesser is None or node.children <= CELL:
            yield node.start_idx, node.end_idx
        else:
            waiting += node.greater, node.lesser


def _surroundings(
    tree: cKDTree, points: Array, starts: Array, sizes: Array, K: int
) -> tuple[Array, Array, Array]:
    """Each cell's middle, and the distances from it that hold K + 1 points and all it needs."""
    middles = np.add.reduceat(points, starts) / sizes[:, None]
    offsets = _squared_lengths(points - middles.repeat(sizes, axis=0))
    radii = np.sqrt(np.maximum.reduceat(offsets, starts))
    around = tree.query(middles, [K + 1])[0][:, 0]
    # A point is within a radius of the middle, so it has K others within radius + around.
    return middles, around, 2 * radii + around


def _squared_lengths(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def _beside(points: Array, first: Any, second: Any, dtype: Any) -> Array:
    """Two further columns make a product add the norms too."""
    result = np.empty((len(points), points.shape[1] + 2), dtype=dtype)
    result[:, :-2], result[:, -2], result[:, -1] = points, first, second
    return result
