"""Two ways to judge an embedding without the truth. Each samples rows evenly in `key`."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from .inputs import Array
from .neighbors import Neighbors, distances


def unrolled_by_paths(X: Array, neighbors: Neighbors, d: int, key: Array) -> Array:
    """Isomap from a few landmarks: coordinates (n, d) that fit the lengths of shortest paths."""
    lengths = distances(X, np.repeat(np.arange(len(X)), neighbors.counts), neighbors.indices)
    squares = dijkstra(neighbors.matrix(lengths), False, _sample(key, d + 14)) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    return np.linalg.svd(squares.T, full_matrices=False).U[:, :d]


def strain(X: Array, neighbors: Neighbors, Y: Array, key: Array) -> float:
    """How much the stretch from Y to X varies between neighbourhoods, as a share of its mean."""
    metrics = []
    for i in _sample(key, 50):
        derivative = np.linalg.lstsq(Y[neighbors.of(i)] - Y[i], X[neighbors.of(i)] - X[i])[0]
        metrics.append(derivative @ derivative.T)
    relative = np.linalg.pinv(np.mean(metrics, axis=0)) @ metrics - np.eye(Y.shape[1])
    return float(np.sqrt(np.mean(np.abs(np.linalg.eigvals(relative)) ** 2)) / 2)


def _sample(key: Array, count: int) -> Array:
    return np.argsort(key)[np.linspace(0, len(key) - 1, count).astype(int)]
