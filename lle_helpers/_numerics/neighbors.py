"""Who is whose neighbour: the K nearest, or a ball of radius r."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from . import pairs
from .copies import Copies
from .inputs import MAX_LINKS, TREE_MAX_COLUMNS, Array, Refusal, slices, squared_lengths
from .progress import report

Tables = Iterator[tuple[Array, Array]]  # some rows (m,), and their neighbours (m, K)

TIE = 1e-7  # distances this close, relatively, are equal: rounding must not choose neighbours
TOO_WIDE = "This radius", "Lower the radius, use K"


class Neighbors(NamedTuple):
    """Point i's neighbours are `indices[indptr[i]:indptr[i + 1]]`. None is its own."""

    indices: Array
    indptr: Array

    @classmethod
    def from_table(cls, table: Array) -> "Neighbors":
        return cls(table.ravel(), np.arange(len(table) + 1) * table.shape[1])

    @property
    def counts(self) -> Array:
        return np.diff(self.indptr)

    def of(self, i: int) -> Array:
        return self.indices[self.indptr[i] : self.indptr[i + 1]]

    def matrix(self, values: Array | None = None) -> sparse.csr_array:
        """The n × n matrix with `values` (or ones) where j is a neighbour of i."""
        n = len(self.indptr) - 1
        values = np.ones(len(self.indices)) if values is None else values
        pattern = self.indices.astype(np.int32), self.indptr.astype(np.int32)
        return sparse.csr_array((values, *pattern), shape=(n, n))


def nearest(X: Array, K: int, copies: Copies | None = None) -> Neighbors:
    """The K nearest other rows of X (n, D). Of equally near ones, the more central wins."""
    n = len(X)
    key, first, copy_number = copies or Copies.of(X)
    surplus, table = copy_number > K, np.empty((n, K), dtype=np.int32)
    if surplus.any():
        # Copies past the first K + 1 lose every tie, and would make the search quadratic.
        kept = np.flatnonzero(~surplus)
        among = Copies(key[kept], kept, copy_number[kept])
        table[kept] = kept[nearest(X[kept], K, among).indices].reshape(-1, K)
        table[surplus] = table[first[surplus]]
        return Neighbors.from_table(table)
    search = _by_tree if X.shape[1] <= TREE_MAX_COLUMNS else _by_products
    for rows, chosen in search(X, K, key):
        table[rows] = chosen
    return Neighbors.from_table(table)


def within(X: Array, radius: float) -> Neighbors:
    """All other rows of X (n, D) at distance `radius` or less."""
    n, reach = len(X), radius * (1 + TIE)
    if n * n > MAX_LINKS:  # a sample shows a hopeless radius before its pairs fill the memory
        sample = np.random.default_rng(0).choice(n, min(n // 10, 3000), replace=False)
        estimate = 2 * len(_pairs_within(X[sample], reach)[0]) * (n / len(sample)) ** 2
        if estimate > 1.3 * MAX_LINKS:
            require_few_links(estimate, *TOO_WIDE)
    i, j = _pairs_within(X, reach)
    require_few_links(2 * len(i), *TOO_WIDE)
    links = np.concatenate([i, j], dtype=np.int32), np.concatenate([j, i], dtype=np.int32)
    graph = sparse.csr_array((np.ones(2 * len(i), dtype=bool), links), shape=(n, n))
    return Neighbors(graph.indices, graph.indptr)


def _pairs_within(X: Array, reach: float) -> Array:
    """Each close pair once: (2, pairs)."""
    if X.shape[1] <= TREE_MAX_COLUMNS:
        return _tree(X).query_pairs(reach, output_type="ndarray").T
    rough, found = pairs.Distances(X, np.float64), []
    for rows, columns, squared in rough.each_once():
        margin = rough.margin(rows, reach**2)
        close = squared <= (reach**2 + margin)[:, None]
        i, j = pairs.where(np.tril(close) if rows == columns else close)
        keep = squared[i, j] < reach**2 - margin[i]
        i, j = i + rows.start, j + columns.start
        keep[~keep] = distances(X, i[~keep], j[~keep]) <= reach
        found.append((i[keep], j[keep]))
    return np.concatenate(found, axis=1)


def distances(X: Array, i: Array, j: Array) -> Array:
    """‖X[i] − X[j]‖ for paired indices, without holding all the differences at once."""
    result = np.empty(len(i))
    for part in slices(len(i), X.shape[1]):
        difference = X.take(j[part], axis=0) - X.take(i[part], axis=0)
        result[part] = squared_lengths(difference)
    return np.sqrt(result)


def require_few_links(links: float, cause: str, remedy: str) -> None:
    if links > MAX_LINKS:
        raise Refusal(
            f"{cause} gives about {links:,.0f} neighbour links in all; the limit is "
            f"{MAX_LINKS:,}. {remedy}, or pass a subsample."
        )


def _break_ties(candidates: Array, distance: Array, K: int, key: Array) -> Array:
    """The K nearest of each row of candidates, with ties for last place settled by `key`."""
    last = np.partition(distance, K - 1, axis=1)[:, [K - 1]]
    tier = (distance >= last * (1 - TIE)).astype(np.int8) + (distance > last * (1 + TIE))
    order = np.lexsort((candidates, key[candidates], tier))
    return np.take_along_axis(candidates, order[:, :K], axis=1)


def _by_tree(X: Array, K: int, key: Array) -> Tables:
    tree, n = _tree(X), len(X)
    for part in slices(n, K, 2**18):
        report("finding neighbours", part.start, n)
        rows = tree.indices[part]  # nearby queries share the cache
        distance, found = tree.query(X[rows], K + 2)
        clear = distance[:, K + 1] > distance[:, K] * (1 + TIE)
        found = found[clear, : K + 1]
        yield rows[clear], found[found != rows[clear, None]].reshape(-1, K)
        rows, wanted = rows[~clear], K + 2
        while len(rows):
            wanted = min(2 * wanted, n)
            distance, found = tree.query(X[rows], wanted)
            whole = (distance[:, -1] > distance[:, K] * (1 + TIE)) | (wanted == n)
            distance[found == rows[:, None]] = np.inf
            yield rows[whole], _break_ties(found[whole], distance[whole], K, key)
            rows = rows[~whole]


def _by_products(X: Array, K: int, key: Array) -> Tables:
    budget = len(X) * (10 * K + 200)  # more candidates than this means that float32 hides the order
    found = pairs.candidates(pairs.Distances(X, np.float32), K, TIE, budget)
    found = found or pairs.candidates(pairs.Distances(X, np.float64), K, TIE, 4 * MAX_LINKS)
    if not found:
        raise Refusal(
            "Nearly all rows are the same distance apart, so no neighbours stand out. "
            "Use features whose distances differ, or pass a subsample."
        )
    i, j, sure = found
    starts = np.r_[0, np.flatnonzero(i[1:] != i[:-1]) + 1]
    counts = np.diff(starts, append=len(i))
    for count in np.flatnonzero(np.bincount(counts)):
        slots = starts[counts == count, None] + np.arange(count)
        rows = i[slots[:, 0]]
        if count == K:
            yield rows, j[slots]
        else:
            distance, unsure = np.full(slots.shape, -1.0), ~sure[slots]
            distance[unsure] = distances(X, i[slots[unsure]], j[slots[unsure]])
            yield rows, _break_ties(j[slots], distance, K, key)


def _tree(X: Array) -> cKDTree:
    return cKDTree(X, balanced_tree=False)
