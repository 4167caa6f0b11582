"""Does the neighbour graph hold together, and if not, what would mend it?"""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from .inputs import MAX_LINKS, Array, Refusal
from .neighbors import Neighbors, distances, nearest, within

SEARCH_LINKS = 5_000_000  # how large a graph may be built just to give advice


class Groups(NamedTuple):
    """Sizes, largest first. Each closed group past the first is a spurious zero eigenvalue."""

    pieces: Array  # sets of points with no arrow in or out
    closed: Array  # smallest sets of points that no arrow leaves


def groups(neighbors: Neighbors) -> Groups:
    graph = neighbors.matrix()
    count, label = csgraph.connected_components(graph, connection="strong")
    closed = pieces = np.bincount(label)
    if count > 1:
        source = np.repeat(label, neighbors.counts)
        closed = np.delete(closed, source[source != label[neighbors.indices]])
        pieces = np.array([len(label)])
        if len(closed) > 1:
            pieces = np.bincount(csgraph.connected_components(graph, connection="weak")[1])
    return Groups(np.sort(pieces)[::-1], np.sort(closed)[::-1])


def largest_K_tried(n: int, K: int) -> int:
    return min(n - 1, max(SEARCH_LINKS // n, 4 * K), MAX_LINKS // n)


def least_K(X: Array, K: int, found: Groups) -> int | None:
    """The least count above K that leaves one closed group; None if past `largest_K_tried`."""

    def mends(count: int) -> bool:
        return len(groups(nearest(X, count)).closed) == 1

    limit = largest_K_tried(len(X), K)
    # Far-apart pieces join only when K reaches the size of the second largest.
    far = int((found.pieces if len(found.pieces) > 1 else found.closed)[1])
    tries = {K + 1, K + 3, far - 1, far, limit} | {2 * K * 4**k for k in range(9)}
    for count in sorted(tries):
        if K < count <= limit:
            if mends(count):
                return bisect_left(range(count), True, K + 1, key=mends)
            K = count
    return None


def least_radius(X: Array, radius: float, d: int) -> float | None:
    """The least radius with one piece and over d neighbours each; None if that is too large."""
    n = len(X)
    closest = nearest(X, d + 1)
    rows = np.repeat(np.arange(n), d + 1)
    radius = reach = max(radius, distances(X, rows, closest.indices).max())
    try:
        while len(groups(ball := within(X, reach)).pieces) > 1:
            if len(ball.indices) > SEARCH_LINKS:
                return None
            reach *= 1.5
    except Refusal:
        return None
    lengths = distances(X, np.repeat(np.arange(n), ball.counts), ball.indices)
    tree = csgraph.minimum_spanning_tree(ball.matrix(np.maximum(lengths, radius)))
    return float(tree.max())


def round_up(value: float) -> float:
    """To three figures, upwards, so that advice still works as printed."""
    mantissa, exponent = f"{value:.12e}".split("e")
    return float(f"{math.ceil(float(mantissa) * 100)}e{int(exponent) - 2}")
