"""Who is whose neighbour: the K nearest, a ball of radius r, or K on each side along a curve."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from . import cells, pairs
from .copies import Copies
from .gram_schmidt import squared_lengths
from .inputs import MAX_LINKS, TREE_MAX_COLUMNS, Array, Refusal
from .products import WIDE, AllProducts
from .progress import report

Tables = Iterator[tuple[Array, Array]]  # some rows (m,), and their neighbours (m, K)

TIE = 1e-7  # distances this close, relatively, are equal: rounding must not choose neighbours
TOO_WIDE = "This radius", "Lower the radius, use K"
FEW_ROWS = 600  # among so few, the neighbourhoods need much of what a search works out


class Neighbors(NamedTuple):
    """Point i's neighbours are `indices[indptr[i]:indptr[i + 1]]`. None is its own."""

    indices: Array
    indptr: Array
    products: AllProducts | None = None  # if the search made them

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


def windows(n: int, K: int, shift: int = 0) -> Neighbors:
    """For n points in order on a curve: K/2 − shift neighbours before each and K/2 + shift after.

    Windows move inwards at the ends.
    """
    if K % 2 or not 0 < K < n or abs(shift) > K // 2:
        raise Refusal(
            f"A window needs an even K from 2 to n − 1 = {n - 1}, and a shift of at most K/2; "
            f"got K = {K} and shift = {shift}."
        )
    i = np.arange(n)[:, None]
    window = np.clip(i - K // 2 + shift, 0, n - 1 - K) + np.arange(K)
    return Neighbors.from_table(window + (window >= i))


def nearest(X: Array, K: int, copies: Copies | None = None) -> Neighbors:
    """The K nearest other rows of X (n, D). Ties go by position, whatever the order of rows."""
    n = len(X)
    _require_few_links(n * K, f"K = {K}", "Lower K")
    key, first, copy_number = copies or Copies.of(X)
    surplus = copy_number > K
    if surplus.any():
        # Copies past the first K + 1 lose every tie, and would make the search quadratic.
        kept = np.flatnonzero(~surplus)
        table = np.empty((n, K), dtype=np.int32)
        table[kept] = kept[nearest(X[kept], K).indices].reshape(-1, K)
        table[surplus] = table[first[surplus]]
        return Neighbors.from_table(table)
    table = np.empty((n, K), dtype=np.int32)
    products = AllProducts(X) if X.shape[1] >= max(WIDE, K) and n <= FEW_ROWS else None
    for rows, chosen in _search(X, K, key, products):
        table[rows] = chosen
    return Neighbors.from_table(table)._replace(products=products)


def within(X: Array, radius: float) -> Neighbors:
    """All other rows of X (n, D) at distance `radius` or less."""
    n, reach = len(X), radius * (1 + TIE)
    if n * n > MAX_LINKS:  # a sample shows a hopeless radius before its pairs fill the memory
        sample = np.random.default_rng(0).choice(n, min(n // 10, 3000), replace=False)
        estimate = 2 * len(_pairs_within(X[sample], reach)[0]) * (n / len(sample)) ** 2
        if estimate > 1.3 * MAX_LINKS:
            _require_few_links(estimate, *TOO_WIDE)
    i, j = _pairs_within(X, reach)
    _require_few_links(2 * len(i), *TOO_WIDE)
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
    step = 2**16 // X.shape[1] + 1
    for start in range(0, len(i), step):
        part = slice(start, start + step)
        difference = X.take(j[part], axis=0) - X.take(i[part], axis=0)
        result[part] = squared_lengths(difference)
    return np.sqrt(result)


def differences(X: Array, rows: Array, members: Array, which: Array | slice) -> Array:
    """The neighbourhoods X_i of `rows[which]`, whose neighbours are `members[which]`."""
    stack = X.take(members[which], axis=0)
    if X.shape[1] < 8:  # broadcasting along so short an axis is slow
        stack -= X.take(rows[which].repeat(members.shape[1]), axis=0).reshape(stack.shape)
    else:
        stack -= X[rows[which], None, :]
    return stack


def _require_few_links(links: float, cause: str, remedy: str) -> None:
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


def _search(X: Array, K: int, key: Array, products: AllProducts | None) -> Tables:
    n, D = X.shape
    budget = n * (10 * K + 200)  # more candidates than this means that rounding hides the order
    if D <= TREE_MAX_COLUMNS:
        tree = _tree(X)
        if _cells_are_quicker(tree, K) and (found := cells.candidates(tree, K, TIE, budget)):
            return _nearest_among(X, K, key, *found)
        return _nearest_by_tree(tree, K, key)
    if not products and (found := pairs.candidates(pairs.Distances(X, np.float32), K, TIE, budget)):
        return _nearest_among(X, K, key, *found)
    if found := pairs.candidates(products or pairs.Distances(X, np.float64), K, TIE, 4 * MAX_LINKS):
        return _nearest_among(X, K, key, *found)
    raise Refusal(
        "Nearly all rows are the same distance apart, so no neighbours stand out. "
        "Use features whose distances differ, or pass a subsample."
    )


def _cells_are_quicker(tree: cKDTree, K: int) -> bool:
    """A query's cost grows with K, and with each dimension that the points fill."""
    if K * (1 + tree.m / 25) > 21 + tree.n / 2200:
        return True
    if tree.m < 5:
        return False
    if tree.n < 10_000:
        return True
    third, twelfth = tree.query(tree.data[:: tree.n // 12], [4, 13])[0].sum(axis=0)
    dimension = np.log(4) / max(np.log(twelfth / third), 0.05) if third else 0
    return tree.n < 250 * 1.6**dimension


def _nearest_by_tree(tree: cKDTree, K: int, key: Array) -> Tables:
    X, n = tree.data, tree.n
    step = 2**18 // K + 1
    for start in range(0, n, step):
        report("finding neighbours", start, n)
        rows = tree.indices[start : start + step]  # nearby queries share the cache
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


def _nearest_among(X: Array, K: int, key: Array, i: Array, j: Array, sure: Array) -> Tables:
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
    return cKDTree(X, leafsize=16 if X.shape[1] < 6 else 32, balanced_tree=False)
