"""An LU factor of A = I − W: banded, sparse or dense, as the shape of the neighbour graph suits."""

from collections.abc import Callable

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
    """For A in narrow order, where the span of the links foretells the cost of each way."""
    n = A.shape[0]
    offsets = A.indices - np.repeat(np.arange(n, dtype=np.int32), np.diff(A.indptr))
    spans, diagonal = np.abs(offsets), np.flatnonzero(offsets == 0)
    width = int(spans.max())
    # The longer most links are, the more a sparse factor would fill up.
    crowded, packed = (
        n <= MAX_DENSE and np.mean(spans > share * n) > 0.5 for share in (0.06, 0.09)
    )
    del offsets, spans
    if width > MAX_WIDTH and n > MAX_DENSE:
        raise Refusal(
            f"The neighbour graph is {width:,} points wide, and the limit is {MAX_WIDTH:,}: "
            "the data have too little low-dimensional structure for a sparse factor. Pass a "
            f"subsample (any {MAX_DENSE:,} points will do), or lower K."
        )
    for shift in SHIFTS:
        A.data[diagonal] = 1 + shift
        if width <= 0.38 * n and (crowded or width <= 6 * A.nnz / n + 40):
            solve = _banded(A, width)
        else:
            solve = _dense(A.copy()) if packed else _sparse(A)
        A.data[diagonal] = 1
        if solve:  # else rounding cancelled the shift exactly
            return solve
    raise ZeroDivisionError("I − W is exactly singular at every shift.")


def _banded(A: sparse.csr_array, width: int) -> Solve | None:
    """For curves, and surfaces a few neighbourhoods across."""
    n = A.shape[0]
    band = np.zeros((n, 3 * width + 1))  # LAPACK's layout of A′, with room for pivoting
    starts = np.repeat(3 * width * np.arange(n) + 2 * width, np.diff(A.indptr))
    band.put(starts + A.indices, A.data)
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
    size = abs(A)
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
