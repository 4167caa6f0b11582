"""An LU factor of A = I − W: SuperLU's, or LAPACK's where a sparse one would fill up."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dgetrf, dgetrs
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import splu

from .inputs import Array, Refusal

Solve = Callable[[Array, bool], Array]  # rows b, transposed → each A⁻¹b or A′⁻¹b

SHIFT = 1e-15  # makes A invertible, and is hardly above its rounding
MAX_DENSE = 20_000  # rows; the factor takes n² memory and n³ time
MAX_WIDTH = 12_000  # past MAX_DENSE rows, it takes about width² and width³


def factor(W: sparse.csr_array) -> Solve:
    """W's graph must be in one piece."""
    n = W.shape[0]
    # Numbered from one end of the graph, neighbours are close together.
    end = breadth_first_order(W, 0, return_predecessors=False)[-1]
    order = breadth_first_order(W, end, directed=False, return_predecessors=False)[::-1]
    place = np.argsort(order).astype(np.int32)
    spans = np.abs(place[W.indices] - place.repeat(np.diff(W.indptr)))
    if n > MAX_DENSE and spans.max() > MAX_WIDTH:
        raise Refusal(
            f"The neighbour graph is {spans.max():,} points wide, and the limit is {MAX_WIDTH:,}: "
            "the data have too little low-dimensional structure for a sparse factor. Pass a "
            f"subsample (any {MAX_DENSE:,} points will do), or lower K."
        )
    if n <= MAX_DENSE and spans.mean() > n / 10:
        return _dense(W)
    moved = W[order]
    # `tocsc` is a counting sort, where `splu` would sort each row.
    moved = sparse.csr_array((moved.data, place[moved.indices], moved.indptr), W.shape).tocsc()
    solve = _sparse(moved, SHIFT)
    return lambda rows, transposed: solve(rows.take(order, 1), transposed).take(place, 1)


def _sparse(W: sparse.csc_array, shift: float) -> Solve:
    try:
        lu = splu(
            sparse.eye_array(W.shape[0], format="csc") * (1 + shift) - W,
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0.01,
            relax=1,
            panel_size=2 if W.nnz < 1_000_000 else 12,
            options={"SymmetricMode": True, "Equil": False},
        )
    except (RuntimeError, SystemError) as error:
        if "singular" not in str(error):  # SuperLU's ways to report a failed allocation
            raise MemoryError from error
        return _sparse(W, 3 * shift)  # rounding cancelled the shift exactly
    return lambda rows, transposed: lu.solve(rows.T, "T" if transposed else "N").T


def _dense(W: sparse.csr_array) -> Solve:
    A = (-W).toarray()
    np.fill_diagonal(A, 1 + SHIFT)
    lu, pivots, _ = dgetrf(A.T, overwrite_a=True)
    # Rounding can leave a pivot at 0 exactly. One of rounding's own size does as well.
    np.fill_diagonal(lu, np.where(lu.diagonal() == 0, SHIFT, lu.diagonal()))
    return lambda rows, transposed: dgetrs(lu, pivots, rows.T, trans=not transposed)[0].T
