"""Checked points, and whether their neighbourhoods can determine an embedding."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import graph, inputs
from .copies import Copies
from .inputs import Array, Refusal, name_rows
from .neighbors import Neighbors, nearest, require_few_links, within

TOO_THIN = (
    "The neighbours in {{}} span fewer than d = {d} directions: they are duplicate points, or lie "
    "in a thinner set. Remove duplicate rows, take more neighbours, or lower d."
)


class Cloud(NamedTuple):
    X: Array  # the user's points, moved and divided by 2**exponent
    exponent: int
    d: int
    K: int | None
    radius: float  # in the units of X; 0 if K is given
    copies: Copies

    @classmethod
    def of(cls, X: ArrayLike, d: int, K: int | None, radius: float | None) -> "Cloud":
        n, D = inputs.as_table(X, "X").shape
        if isinstance(K, Integral) and int(K) < n:  # before X is copied
            require_few_links(n * int(K), f"K = {K}", "Lower K")
        X = inputs.as_matrix(X, "X")
        d = inputs.intrinsic_dimension(d, D)
        if n < d + 2:
            raise Refusal(f"X has {n} rows, and d = {d} needs at least {d + 2}. Pass more points.")
        if (K is None) == (radius is None):
            raise Refusal("Give exactly one of K (a number of neighbours, such as 12) and radius.")
        if K is not None:
            K = inputs.whole_number("K", K, d + 1, n - 1, f"above d = {d} and below n = {n}")
        radius = 0.0 if K else inputs.non_negative("radius", radius, allow_zero=False)
        X, exponent = inputs.well_scaled(X)
        with np.errstate(over="ignore"):
            radius = min(float(np.ldexp(radius, -exponent)), 1e12)  # already wider than the points
        return cls(X, exponent, d, K, radius, Copies.of(X))

    @property
    def is_large(self) -> bool:
        """Whether the work could take more than a few seconds."""
        n, D = self.X.shape
        return n > 5000 or n * max(D, self.K or 0) > 10**7


class Graph:
    """A cloud's neighbour graph, and what would mend it if it is broken."""

    def __init__(self, cloud: Cloud) -> None:
        self.cloud = X, exponent, d, K, radius, copies = cloud
        self.neighbors = nearest(X, K, copies) if K else within(X, radius)
        self.pieces, self.closed = groups = graph.groups(self.neighbors)
        self.lonely = np.flatnonzero(self.neighbors.counts <= d)
        self.least_K = self.least_radius = None
        if len(self.lonely) or len(self.closed) > 1:
            if K:
                self.least_K = graph.least_K(X, K, groups)
            elif least := graph.least_radius(X, radius, d):
                self.least_radius = graph.round_up(np.ldexp(least, exponent))

    def sound_neighbors(self) -> Neighbors:
        """Refuses neighbourhoods that cannot determine an embedding, whatever the weights."""
        d = self.cloud.d
        if len(self.lonely):
            raise Refusal.naming(
                self.lonely,
                f"This radius leaves {{}} with fewer than d + 1 = {d + 1} neighbours. "
                f"{self._remedy()}, or use K in place of radius.",
            )
        if len(swamped := self._swamped_by_copies()):
            raise Refusal.naming(swamped, TOO_THIN.format(d=d))
        if len(self.pieces) > 1:
            raise Refusal(
                f"The neighbour graph falls into {len(self.pieces):,} pieces, of "
                f"{name_rows(self.pieces, 'size')}, and nothing places one piece relative to "
                f"another. {self._remedy()}, or embed each piece by itself."
            )
        if len(self.closed) > 1:
            raise Refusal(
                f"The neighbour graph has {len(self.closed):,} closed groups, of "
                f"{name_rows(self.closed, 'size')}, which no neighbour arrow leaves. Each can move "
                f"freely, so the embedding is not determined. {self._remedy()}."
            )
        return self.neighbors

    def _swamped_by_copies(self) -> Array:
        """Rows that have fewer than d distinct neighbours, apart from their own copies."""
        _, first, number = self.cloud.copies
        if not number.any():
            return np.arange(0)
        places = Neighbors(first[self.neighbors.indices], self.neighbors.indptr)
        seen = places.matrix(places.indices != np.repeat(first, places.counts))
        seen.sum_duplicates()
        return np.flatnonzero(seen.sum(axis=1) < self.cloud.d)

    def _remedy(self) -> str:
        if self.least_K:
            return f"Use K = {self.least_K} or more"
        if self.least_radius:
            return f"Use radius = {self.least_radius:g} or more"
        if not self.cloud.K:
            return "A radius that joins everything is very large: remove outliers"
        tried = graph.largest_K_tried(len(self.cloud.X), self.cloud.K)
        return f"No K up to {tried} joins them: fill the gaps with more points"
