"""The algorithm: each point's neighbours, their weights W, and the Y that W rebuilds best."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ._numerics.batches import batches
from ._numerics.cloud import Cloud, Graph
from ._numerics.coordinates import coordinates
from ._numerics.graph import groups
from ._numerics.inputs import Array, Refusal, non_negative
from ._numerics.neighbors import Neighbors, distances, nearest, within
from ._numerics.progress import memory_advice, watched
from ._numerics.solver import lowest_modes
from .weights import DEFAULT_REG, ldr_rule, lle_rule, require_weights

__all__ = [
    "Embedding",
    "Neighbors",
    "distances",
    "embed",
    "groups",
    "imbalances",
    "ldr_matrix",
    "lle_matrix",
    "lowest_modes",
    "nearest",
    "windows",
    "within",
]


@dataclass(frozen=True)
class Embedding:
    Y: Array  # (n, d), centred, with Y'Y/n = I
    eigenvalues: Array  # (d,), of M = (I − W)'(I − W), lowest first, without the constant's zero
    W: sparse.csr_array  # (n, n); row i holds the weights of point i


@memory_advice()
def embed(
    X: ArrayLike,
    d: int,
    *,
    K: int | None = None,
    radius: float | None = None,
    method: str = "ldr",
    reg: float = DEFAULT_REG,
) -> Embedding:
    """Embed the rows of `X` (n, D) in `d` dimensions.

    Give either `K` nearest neighbours or a `radius`. `method` is "ldr" for the paper's weights,
    or "lle" for plain LLE with the regulariser `reg`.

    >>> t = np.linspace(0, 4, 50)
    >>> y = embed(np.c_[np.cos(t), np.sin(t)], 1, K=4).Y[:, 0]
    >>> bool(abs(np.corrcoef(y, t)[0, 1]) > 0.9999)
    True
    """
    if not isinstance(method, str) or method not in ("ldr", "lle"):
        raise Refusal(f'method must be "ldr" or "lle"; got {method!r}.')
    reg = non_negative("reg", reg)
    if method == "ldr" and reg != DEFAULT_REG:
        raise Refusal('reg has no effect with method="ldr". Leave it out, or use method="lle".')
    cloud = Cloud.of(X, d, K, radius)

    def three_steps() -> Embedding:
        neighbors = Graph(cloud).sound_neighbors()
        if method == "ldr":
            W = ldr_matrix(cloud.X, neighbors, cloud.d)
        else:
            W = lle_matrix(cloud.X, neighbors, reg)
        # Y minimises ‖Y − WY‖²: its columns are the lowest eigenvectors of M after the constant.
        eigenvalues, Y = coordinates(cloud, W)
        return Embedding(Y, eigenvalues[:-1], W)

    return watched(three_steps, cloud.is_large)


def ldr_matrix(X: Array, neighbors: Neighbors, d: int) -> sparse.csr_array:
    """W (n, n) by the paper's rule, for points X (n, D). A row with d neighbours or fewer is 0."""
    W, singular_values, missing = ldr_fit(X, neighbors, d)
    require_weights(missing & (neighbors.counts > d), singular_values, "row")
    return W


def ldr_fit(X: Array, neighbors: Neighbors, d: int) -> tuple[sparse.csr_array, Array, Array]:
    """W, each neighbourhood's first d + 1 singular values, and whether it has no weights."""
    entries = np.zeros(len(neighbors.indices) + 1)
    singular_values, missing = np.zeros((len(X), d + 1)), np.ones(len(X), dtype=bool)
    for rows, slots, batch in batches(X, neighbors, more_than=d):
        U1, values = batch.leading_svd(d)
        entries[slots] = w = ldr_rule(U1, values, batch.ones)
        singular_values[rows], missing[rows] = values, w.sum(axis=1) == 0
    return neighbors.matrix(entries[:-1]), singular_values, missing


def lle_matrix(X: Array, neighbors: Neighbors, reg: float) -> sparse.csr_array:
    """W (n, n) by plain LLE's rule."""
    entries = np.empty(len(neighbors.indices) + 1)
    for _, slots, batch in batches(X, neighbors):
        entries[slots] = lle_rule(batch, reg)
    return neighbors.matrix(entries[:-1])


def imbalances(W: sparse.csr_array) -> Array:
    """Each row's α, from K‖w‖² = 1/(1 − α), for the paper's weights. A row of zeros gives 0."""
    squares = sparse.csr_array((W.data**2, W.indices, W.indptr), W.shape) @ np.ones(W.shape[1])
    return 1 - 1 / np.maximum(np.diff(W.indptr) * squares, 1)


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
