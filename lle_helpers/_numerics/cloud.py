"""A checked set of points with its neighbourhoods: where `embed` and `diagnose` both start."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..weights import thin_refusal
from . import graph
from .copies import Copies
from .inputs import (
    Array,
    Refusal,
    as_matrix,
    intrinsic_dimension,
    name_rows,
    non_negative,
    well_scaled,
    whole_number,
)
from .neighbors import Neighbors, nearest, within


@dataclass(frozen=True)
class Cloud:
    X: Array  # the user's points, moved and divided by 2**exponent
    exponent: int
    d: int
    K: int | None
    radius: float | None  # in the units of X
    neighbors: Neighbors
    copies: Copies
    known_least_K: int = 0  # spares a slow search, if one was made for these points at another K

    @classmethod
    def of(cls, X: ArrayLike, d: int, K: int | None, radius: float | None) -> "Cloud":
        X = as_matrix(X, "X")
        n, D = X.shape
        d = intrinsic_dimension(d, D)
        if n < d + 2:
            raise Refusal(f"X has {n} rows, and d = {d} needs at least {d + 2}. Pass more points.")
        if (K is None) == (radius is None):
            raise Refusal("Give exactly one of K (a number of neighbours, such as 12) and radius.")
        X, exponent = well_scaled(X)
        copies = Copies.of(X)
        if K is not None:
            K = whole_number("K", K, d + 1, n - 1, f"above d = {d} and below n = {n}")
            return cls(X, exponent, d, K, None, nearest(X, K, copies), copies)
        with np.errstate(over="ignore"):
            radius = np.ldexp(non_negative("radius", radius, allow_zero=False), -exponent)
        radius = min(float(radius), 1e12)  # already wider than the points
        return cls(X, exponent, d, None, radius, within(X, radius), copies)

    @cached_property
    def groups(self) -> graph.Groups:
        return graph.groups(self.neighbors)

    @cached_property
    def lonely(self) -> Array:
        return np.flatnonzero(self.neighbors.counts <= self.d)

    @cached_property
    def mending(self) -> float | None:
        """The least K or radius that mends the graph, in the user's units; None if too large."""
        if self.K is not None:
            if self.known_least_K > self.K:
                return self.known_least_K
            return graph.least_K(self.X, self.K, self.groups)
        assert self.radius is not None
        radius = graph.least_radius(self.X, self.radius, self.d)
        return radius and graph.round_up(np.ldexp(radius, self.exponent))

    def require_sound_graph(self) -> None:
        """Refuse neighbourhoods that cannot determine an embedding, whatever the weights."""
        if len(self.lonely):
            raise Refusal(
                f"This radius leaves {name_rows(self.lonely)} with fewer than d + 1 = "
                f"{self.d + 1} neighbours. {self._remedy()}, or use K in place of radius."
            )
        if len(swamped := self._swamped_by_copies()):
            raise thin_refusal(name_rows(swamped), self.d)
        pieces, closed = self.groups
        if len(pieces) > 1:
            raise Refusal(
                f"The neighbour graph falls into {len(pieces):,} pieces, of "
                f"{name_rows(pieces, 'size')}, and nothing places one piece relative to another. "
                f"{self._remedy()}, or embed each piece by itself."
            )
        if len(closed) > 1:
            raise Refusal(
                f"The neighbour graph has {len(closed):,} closed groups, of "
                f"{name_rows(closed, 'size')}, which no neighbour arrow leaves. Each can move "
                f"freely, so the embedding is not determined. {self._remedy()}."
            )

    def _swamped_by_copies(self) -> Array:
        """Rows that have fewer than d distinct neighbours, apart from their own copies."""
        n, first = len(self.X), self.copies.first
        if np.array_equal(first, np.arange(n)):
            return np.arange(0)
        places = Neighbors(first[self.neighbors.indices], self.neighbors.indptr)
        seen = places.matrix(places.indices != np.repeat(first, places.counts))
        seen.sum_duplicates()
        return np.flatnonzero(seen.sum(axis=1) < self.d)

    def _remedy(self) -> str:
        if self.mending:
            return f"Use {'radius' if self.K is None else 'K'} = {self.mending:g} or more"
        if self.K is None:
            return "A radius that joins everything is very large: remove outliers"
        tried = graph.largest_K_tried(len(self.X), self.K)
        return f"No K up to {tried} joins them: fill the gaps with more points"
