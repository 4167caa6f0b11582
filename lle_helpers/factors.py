"""An LU factor of A = I − W: banded, sparse or dense, as the shape of the neighbour graph suits."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import splu

from .inputs import Array, Refusal

Solve = Callable[[Array, bool], Array]  # columns B, transposed → A⁻¹B or A′⁻¹B

SHIFTS = 1e-15, 3e-15, 1e-14, 1e-13  # make A invertible, and are hardly above its rounding
LEAST_PIVOT = 0.01  # as a share of the largest entry in its column
MAX_DENSE = 20_000  # rows; the factor takes n² memory and n³ time
MAX_WIDTH = 12_000  # past MAX_DENSE rows, it takes about width² and width³


def in_narrow_order(W: sparse.csr_array) -> tuple[sparse.csr_array, Array]:
    """I − W, with the points numbered in a sweep from one end of the graph, and that order."""
    n = W.shape[0]
    end = breadth_first_order(W, 0, return_predecessors=False)[-1]
    order = breadth_first_order(W, end, directed=False, return_predecessors=False)[::-1]
    place = np.empty_like(order)
    place[order] = np.arange(n)
    A = (sparse.eye_array(n, format="csr") - W)[order]
    A.indices = place.take(A.indices)
    A.has_sorted_indices = False
    return A, order


def factor(A: sparse.csr_array) -> Solve:
    """For A in narrow order."""
    way, diagonal = _cheapest_way(A), np.flatnonzero(_offsets(A) == 0)
    for shift in SHIFTS:
        A.data[diagonal] = 1 + shift
        solve = way(A)
        A.data[diagonal] = 1
        if solve:  # else rounding cancelled the shift exactly
            return solve
    raise ZeroDivisionError("I − W is exactly singular at every shift.")


def _offsets(A: sparse.csr_array) -> Array:
    """Column minus row, for each entry."""
    return A.indices - np.repeat(np.arange(A.shape[0], dtype=np.int32), np.diff(A.indptr))


def _cheapest_way(A: sparse.csr_array) -> Callable[[sparse.csr_array], Solve | None]:
    """Rules of thumb, from timing all three. They affect the cost and not the answer."""
    spans, n = np.abs(_offsets(A)), A.shape[0]
    width, K = int(spans.max()), A.nnz / n
    if width > MAX_WIDTH and n > MAX_DENSE:
        raise Refusal(
            f"The neighbour graph is {width:,} points wide, and the limit is {MAX_WIDTH:,}: "
            "the data have too little low-dimensional structure for a sparse factor. Pass a "
            f"subsample (any {MAX_DENSE:,} points will do), or lower K."
        )

    def mostly_longer(share: float) -> bool:
        """The longer most links are, the more a sparse factor fills up."""
        return n <= MAX_DENSE and np.count_nonzero(spans > share * n) > A.nnz / 2

    if width <= 0.38 * n + 4 * K and (width <= 6 * K + 40 or mostly_longer(0.06)):
        return partial(_banded, width=width)
    return _dense if mostly_longer(0.09) else _sparse


def _banded(A: sparse.csr_array, width: int) -> Solve | None:
    """For curves, and for graphs only a few neighbourhoods across."""
    # LAPACK's layout of A′, with room for pivoting.
    layout = A.data, _offsets(A) + 2 * width, A.indptr
    band = sparse.csr_array(layout, shape=(A.shape[0], 3 * width + 1)).toarray()
    lu, pivots, singular = lapack.dgbtrf(band.T, width, width, overwrite_ab=True)

    def solve(B: Array, transposed: bool) -> Array:
        return lapack.dgbtrs(lu, width, width, B, pivots, trans=not transposed)[0]

    return None if singular else solve


def _sparse(A: sparse.csr_array) -> Solve | None:
    try:
        lu = splu(
            A.tocsc(),  # a counting sort, where `splu` would sort each row
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=LEAST_PIVOT,
            relax=1,
            panel_size=2 if A.nnz < 1_000_000 else 12,
            options={"SymmetricMode": True, "Equil": False},
        )
    except RuntimeError:
        return None
    return lambda B, transposed: lu.solve(B, "T" if transposed else "N")


def _dense(A: sparse.csr_array) -> Solve | None:
    """For graphs with no narrow place. While it pays, unlinked points are eliminated first."""
    n = A.shape[0]
    if n**3 > 6e4 * A.nnz and len(loose := _unlinked(A)) > n // 50:
        return _eliminating(A, loose)
    lu, pivots, singular = lapack.dgetrf(A.toarray().T, overwrite_a=True)

    def solve(B: Array, transposed: bool) -> Array:
        # For so few columns, one at a time is twice as quick.
        return np.transpose([lapack.dgetrs(lu, pivots, b, trans=not transposed)[0] for b in B.T])

    return None if singular else solve


def _unlinked(A: sparse.csr_array) -> Array:
    """Many points with no link between any two, whose diagonal entries are safe pivots."""
    size = abs(A.copy())  # `abs` would sort the entries of A
    free = size.diagonal() > LEAST_PIVOT * size.max(axis=0).toarray().clip(1)
    links, chosen = size + size.T, []
    for i in np.argsort(np.diff(links.indptr), kind="stable").tolist():
        if free[i]:
            chosen.append(i)
            free[links.indices[links.indptr[i] : links.indptr[i + 1]]] = False
    return np.array(chosen, dtype=int)


def _eliminating(A: sparse.csr_array, loose: Array) -> Solve | None:
    """Block elimination, where the block of the `loose` points is diagonal."""
    rest, pivots = np.delete(np.arange(A.shape[0]), loose), A.diagonal()[loose, None]
    lower = A[rest]
    to_loose, to_rest = lower[:, loose], A[loose][:, rest]
    complement = lower[:, rest] - to_loose @ (sparse.diags_array(1 / pivots[:, 0]) @ to_rest)
    del lower
    if not (solve_rest := _dense(complement)):
        return None
    blocks = {False: (to_loose, to_rest), True: (to_rest.T, to_loose.T)}

    def solve(B: Array, transposed: bool) -> Array:
        (left, top), X = blocks[transposed], np.empty_like(B)
        X[rest] = solve_rest(B[rest] - left @ (B[loose] / pivots), transposed)
        X[loose] = (B[loose] - top @ X[rest]) / pivots
        return X

    return solve
