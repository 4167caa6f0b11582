"""An LU factor of A = I − W: banded, sparse or dense, as the shape of the neighbour graph suits."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import get_lapack_funcs
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import splu

from .inputs import Array, Refusal

Solve = Callable[[Array, bool], Array]  # columns B, transposed → A⁻¹B or A′⁻¹B
Way = Callable[[float], Solve]  # A's diagonal → its solver

SHIFT = 1e-15  # makes A invertible, and is hardly above its rounding
LEAST_PIVOT = 0.01  # as a share of the largest entry in its column
MAX_BAND_WORK = 3e10  # n·width², about a second: SciPy's banded LU blocks progress and Ctrl-C
MAX_DENSE = 20_000  # rows; the factor takes n² memory and n³ time
MAX_WIDTH = 12_000  # past MAX_DENSE rows, it takes about width² and width³


class Factor(NamedTuple):
    solve: Solve
    rough: bool  # held in float32, which halves its time and memory


def factor(W: sparse.csr_array, may_be_rough: bool = False) -> Factor:
    """W's graph must be in one piece."""
    exact, rough = _cheapest_ways(W)
    return Factor(rough(1), True) if may_be_rough and rough else Factor(exact(1 + SHIFT), False)


class _Sweep(NamedTuple):
    """The points numbered from one end of the graph, so that neighbours are close together."""

    order: Array
    place: Array  # each point's number

    @classmethod
    def of(cls, W: sparse.csr_array) -> "_Sweep":
        end = breadth_first_order(W, 0, return_predecessors=False)[-1]
        order = breadth_first_order(W, end, directed=False, return_predecessors=False)[::-1]
        place = np.empty_like(order)
        place[order] = np.arange(W.shape[0])
        return cls(order, place)

    def links(self, W: sparse.csr_array) -> tuple[Array, Array]:
        """For each entry of W, renumbered: its row, and its column minus its row."""
        rows = self.place.repeat(np.diff(W.indptr))
        return rows, self.place[W.indices] - rows

    def undone(self, solve: Solve) -> Solve:
        """A solver for the renumbered matrix, as one for the original."""
        order, place = self
        return lambda B, transposed: solve(B.T.take(order, 1).T, transposed).T.take(place, 1).T


def _cheapest_ways(W: sparse.csr_array) -> tuple[Way, Way | None]:
    """An exact way, and a rough one if it is likely to pay.

    These are rules of thumb, from timing all the ways. They affect the cost and not the answer.
    """
    n, sweep = W.shape[0], _Sweep.of(W)
    spans = np.abs(sweep.links(W)[1])
    width, K = int(spans.max()), W.nnz / n
    if width > MAX_WIDTH and n > MAX_DENSE:
        raise Refusal(
            f"The neighbour graph is {width:,} points wide, and the limit is {MAX_WIDTH:,}: "
            "the data have too little low-dimensional structure for a sparse factor. Pass a "
            f"subsample (any {MAX_DENSE:,} points will do), or lower K."
        )

    def mostly_longer(share: float) -> bool:
        """The longer most links are, the more a sparse factor fills up."""
        return n <= MAX_DENSE and np.count_nonzero(spans > share * n) > W.nnz / 2

    work, band = n * width**2, partial(_banded, W, sweep, width)
    fits = width <= 0.38 * n + 4 * K and work <= MAX_BAND_WORK
    # Across a narrow band, the eigenvalues are too small for float32.
    broad = width > max(n / 50, min(3 * K, 100))
    rough_band = partial(band, np.float32) if fits and broad and work > 8e6 else None
    if fits and (width <= 5.6 * K + 24 or mostly_longer(0.06)):
        return partial(band, np.float64), rough_band
    if mostly_longer(0.09):
        return partial(_dense, W, np.float64), partial(_dense, W, np.float32)
    well_filled = width <= 8 * K + 55 or (width <= 16 * K + 100 and mostly_longer(width / n / 8))
    beats_sparse = well_filled and (work < 6e5 * max(K, 40) ** 2 or mostly_longer(0.023))
    return partial(_sparse, W, sweep), rough_band if beats_sparse else None


def _shifted(W: sparse.csr_array, diagonal: float) -> sparse.csr_array:
    return diagonal * sparse.eye_array(W.shape[0], format="csr") - W


def _banded(W: sparse.csr_array, sweep: _Sweep, width: int, dtype: Any, diagonal: float) -> Solve:
    """For curves, and for graphs only a few neighbourhoods across."""
    rows, offsets = sweep.links(W)
    offsets += 2 * width  # LAPACK's layout of −A′, with room for pivoting
    shape = W.shape[0], 3 * width + 1
    band = sparse.coo_array((W.data.astype(dtype, copy=False), (rows, offsets)), shape).toarray()
    band[:, 2 * width] = -diagonal
    gbtrf, gbtrs = get_lapack_funcs(("gbtrf", "gbtrs"), dtype=dtype)
    lu, pivots, _ = gbtrf(band.T, width, width, overwrite_ab=True)
    _mend_zeros(lu[2 * width])

    def solve(B: Array, transposed: bool) -> Array:
        return gbtrs(lu, width, width, -B, pivots, trans=not transposed)[0]

    return sweep.undone(solve)


def _mend_zeros(pivots: Array) -> None:
    """Rounding can leave the last pivot at 0 exactly. One of rounding's own size does as well."""
    pivots[pivots == 0] = np.finfo(pivots.dtype).eps


def _sparse(W: sparse.csr_array, sweep: _Sweep, diagonal: float) -> Solve:
    A = _shifted(W, diagonal)[sweep.order]
    # Renumbering helps the cache. `tocsc` is a counting sort, where `splu` would sort each row.
    A = sparse.csr_array((A.data, sweep.place[A.indices], A.indptr), A.shape).tocsc()
    try:
        lu = splu(
            A,
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=LEAST_PIVOT,
            relax=1,
            panel_size=2 if A.nnz < 1_000_000 else 12,
            options={"SymmetricMode": True, "Equil": False},
        )
    except RuntimeError:  # rounding cancelled the shift exactly
        if diagonal > 1 + 10 * SHIFT:
            raise
        return _sparse(W, sweep, diagonal + 2 * SHIFT)
    return sweep.undone(lambda B, transposed: lu.solve(B, "T" if transposed else "N"))


def _dense(W: sparse.csr_array, dtype: Any, diagonal: float) -> Solve:
    """For graphs with no narrow place."""
    return _shrunk_then_dense(_shifted(W, diagonal), dtype)


def _shrunk_then_dense(A: sparse.csr_array, dtype: Any) -> Solve:
    """While it pays, unlinked points are eliminated first."""
    n = A.shape[0]
    if n**3 > 6e4 * A.nnz and len(loose := _unlinked(A)) > n // 50:
        return _eliminating(A, loose, dtype)
    getrf, getrs = get_lapack_funcs(("getrf", "getrs"), dtype=dtype)
    lu, pivots, _ = getrf(sparse.csr_array(A, dtype=dtype).toarray().T, overwrite_a=True)
    _mend_zeros(np.einsum("ii->i", lu))

    def solve(B: Array, transposed: bool) -> Array:
        # For so few columns, one at a time is twice as quick.
        return np.transpose([getrs(lu, pivots, b, trans=not transposed)[0] for b in B.T])

    return solve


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


def _eliminating(A: sparse.csr_array, loose: Array, dtype: Any) -> Solve:
    """Block elimination, where the block of the `loose` points is diagonal."""
    rest, pivots = np.delete(np.arange(A.shape[0]), loose), A.diagonal()[loose, None]
    lower = A[rest]
    to_loose, to_rest = lower[:, loose], A[loose][:, rest]
    complement = lower[:, rest] - to_loose @ (sparse.diags_array(1 / pivots[:, 0]) @ to_rest)
    del lower
    solve_rest = _shrunk_then_dense(complement, dtype)
    blocks = {False: (to_loose, to_rest), True: (to_rest.T, to_loose.T)}

    def solve(B: Array, transposed: bool) -> Array:
        (left, top), X = blocks[transposed], np.empty_like(B)
        X[rest] = solve_rest(B[rest] - left @ (B[loose] / pivots), transposed)
        X[loose] = (B[loose] - top @ X[rest]) / pivots
        return X

    return solve
