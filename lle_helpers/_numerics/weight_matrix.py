"""Every neighbourhood's weights at once: the sparse matrix W."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ..weights import Batch, one_sided_refusal, solve_ldr, solve_lle, thin_refusal
from .batches import batches
from .inputs import Array, name_rows
from .neighbors import Neighbors


class LDRFit:
    """The paper's weights for points X (n, D), and the rows that have none."""

    def __init__(
        self,
        X: Array,
        neighbors: Neighbors,
        d: int,
        visit: Callable[[Array, Batch], None] | None = None,
    ) -> None:
        """`visit` is shown each batch's rows and neighbourhoods."""
        self.d = d
        self.thin, self.one_sided = np.zeros((2, len(X)), dtype=bool)
        values = np.zeros(len(neighbors.indices) + 1)
        for rows, slots, batch in batches(X, neighbors, more_than=d):
            w, self.thin[rows], self.one_sided[rows] = solve_ldr(batch, d)
            values[slots] = w
            if visit:
                visit(rows, batch)
            del batch
        self.unchecked = neighbors.matrix(values[:-1])

    def matrix(self) -> sparse.csr_array:
        if self.thin.any():
            raise thin_refusal(name_rows(np.flatnonzero(self.thin)), self.d)
        if self.one_sided.any():
            raise one_sided_refusal(name_rows(np.flatnonzero(self.one_sided)))
        return self.unchecked


def ldr_matrix(X: Array, neighbors: Neighbors, d: int) -> sparse.csr_array:
    """W (n, n) by the paper's rule, for points X (n, D). A row with d neighbours or fewer is 0."""
    return LDRFit(X, neighbors, d).matrix()


def lle_matrix(X: Array, neighbors: Neighbors, reg: float) -> sparse.csr_array:
    """W (n, n) by plain LLE's rule."""
    values = np.empty(len(neighbors.indices) + 1)
    for _, slots, batch in batches(X, neighbors):
        values[slots] = solve_lle(batch, reg)
        del batch
    return neighbors.matrix(values[:-1])


def imbalances(W: sparse.csr_array) -> Array:
    """Each row's α, from K‖w‖² = 1/(1 − α), for the paper's weights. A row of zeros gives 0."""
    squares = sparse.csr_array((W.data**2, W.indices, W.indptr), W.shape) @ np.ones(W.shape[1])
    return 1 - 1 / np.maximum(np.diff(W.indptr) * squares, 1)
