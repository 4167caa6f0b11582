"""Near neighbours a cell of the tree at a time, from one product with the points around it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from .blas import row_products
from .gram_schmidt import squared_lengths
from .inputs import Array
from .pairs import Candidates, rough_centre, rounding, smallest
from .progress import report

CELL = 100  # points, at most


def candidates(tree: cKDTree, K: int, tie: float, budget: int) -> Candidates | None:
    """Each row's K nearest and all that may tie with them; None past `budget` pairs."""
    n, D, order = tree.n, tree.m, tree.indices.astype(np.int32)
    starts, ends = np.transpose(list(_cells(tree.tree)))
    points = tree.data.take(order, axis=0)
    points -= rough_centre(points)
    middles = np.add.reduceat(points, starts) / (ends - starts)[:, None]
    offsets = np.sqrt(squared_lengths(points - middles.repeat(ends - starts, axis=0)))
    radii = np.maximum.reduceat(offsets, starts).tolist()
    norms, middle_norms = squared_lengths(points), squared_lengths(middles)

    # float32 is twice as quick, where it can tell the K-th neighbour from the next.
    sample = slice(n // 24, None, n // 12 + 1)
    spacing = tree.query(tree.data[order[sample]], [K + 1])[0][:, 0]
    enough = np.mean(spacing**2 > 10 * K * rounding(np.float32, D) * norms[sample]) > 0.8
    dtype: Any = np.float32 if enough else np.float64
    right, left = _beside(points, norms, 1, dtype), _beside(-2 * points, 1, norms, dtype)
    probes = _beside(-2 * middles, 1, middle_norms, dtype)
    share, underflow = 2 * rounding(dtype, D), 2e3 * float(np.finfo(dtype).tiny)
    growth = 1 + share + 3 * tie
    slack = (share * norms + underflow).astype(dtype)
    middle_slack = (share * middle_norms + underflow).tolist()

    found, size, beyond = [], 0, float(spacing.max())
    for k, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        report("finding neighbours", start, n)
        # Guess that neighbours lie about as far beyond this cell as beyond the one before.
        from_middle, reach = right @ probes[k], radii[k] + 1.4 * beyond
        for _ in range(2):  # where the guess falls short, the first try shows what is enough
            columns = (from_middle <= growth * reach**2 + middle_slack[k]).nonzero()[0]
            columns = columns if len(columns) > K else np.arange(n)
            squared = row_products(left[start:end], right.take(columns, axis=0))
            last = smallest(squared, K + 1)[:, K]  # each point is among its own columns
            limits = growth * last + slack[start:end]
            tried, reach = reach, float((offsets[start:end] + np.sqrt(limits)).max())
            if reach <= tried or len(columns) == n:
                break
        beyond = reach - radii[k]
        flat = (squared <= limits[:, None]).ravel().nonzero()[0]
        i = flat // len(columns)
        found.append((order[start:].take(i), order.take(columns).take(flat - i * len(columns))))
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


def _beside(points: Array, first: Any, second: Any, dtype: Any) -> Array:
    """Two further columns make a product add the norms too."""
    result = np.empty((len(points), points.shape[1] + 2), dtype=dtype)
    result[:, :-2], result[:, -2], result[:, -1] = points, first, second
    return result
