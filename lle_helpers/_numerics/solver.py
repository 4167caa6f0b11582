"""The lowest eigenpairs of M = A'A, where A = I − W, from one factor of A.

M is never formed: its lowest eigenvalues fall like (K/n)⁷ and would drown in its rounding.
ARPACK is not used: beside eigenvalues of exactly 0 it can return a wrong next one.
"""

import math

import numpy as np
from scipy import sparse

from .factors import factor
from .inputs import Array, Refusal, squared_lengths
from .progress import report

TOLERANCE = 1e-6  # on the residual of M⁻¹; the round that passes it improves the vectors further
NEW = 1e-3 * TOLERANCE  # a smaller part of a vector is not worth a place in the search
ZERO = 1e-28  # an eigenvalue below this is rounding
MAX_ROUNDS = 300


def lowest_modes(
    W: sparse.csr_array, count: int, start: Array | None = None, spare: int = 0
) -> tuple[Array, Array]:
    """The `count` lowest eigenvalues of M after the constant's, and their vectors (n, count).

    The vectors are centred and have Y'Y/n = I. W's graph must have one closed group. `start`
    (n, count) must hold some of each wanted vector, as random numbers do. The last `spare`
    are wanted only for two or three figures of their eigenvalues.
    """
    n = W.shape[0]
    if start is None:
        start = np.random.default_rng(0).random((n, count))
    report("factoring I − W")
    solve, ones = factor(W), np.ones(n)
    left_null = solve(ones[None], True)[0]
    space = _SearchSpace(W, capacity=min(n - 1, 20 + 4 * count))
    best = _orthonormal(start.T, without=ones)
    for vector in best:  # beside a zero eigenvalue, the first solve can round the others away
        space.add(vector)
    tolerances, finished = np.repeat([TOLERANCE, 1e-3], [count - spare, spare]), 0
    for round_ in range(1, MAX_ROUNDS + 1):
        report(f"refining eigenvectors, round {round_}")
        half_way = _orthonormal(solve(best[finished:], True), without=left_null)
        better = _orthonormal(np.vstack([best[:finished], solve(half_way, False)]), without=ones)
        residuals = np.sqrt(squared_lengths(better - better @ best.T @ best))
        grew = [space.add(vector) for vector in better[finished:]]
        roots, best = space.lowest(count)
        # Rounding in A alone leaves a residual of up to √(ZERO/eigenvalue).
        settled = (residuals - tolerances) * roots <= ZERO**0.5
        if round_ > 1 and (settled.all() or not any(grew)):
            eigenvalues = squared_lengths(np.array([v - W @ v for v in best]))
            return np.sort(eigenvalues), np.ascontiguousarray(best.T) * n**0.5
        finished = _finished(settled, roots) if round_ > 1 else 0
        if space.size + count > space.capacity and space.capacity < n - 1:
            space.restart(space.lowest(space.capacity // 2)[1])
    raise Refusal(
        "The lowest eigenvalues are too crowded to separate, so these neighbourhoods single out "
        "no embedding. Try another K or d."
    )


def _finished(settled: Array, roots: Array) -> int:
    """How many leading vectors need no more steps. One with a close rival may yet mix with it, and
    M⁻¹ would magnify the error of one far below the rest."""
    done = settled[:-1] & (1.1 * roots[:-1] < roots[1:]) & (100 * roots[0] > roots[-1])
    return [*done, False].index(False)


def _gram_schmidt(vector: Array, basis: Array) -> tuple[Array, Array]:
    """The unit vector that is new to the rows of `basis`, and the coefficients of all parts."""
    parts = np.zeros(len(basis) + 1)
    length = math.sqrt(vector @ vector)
    while length:
        along = basis @ vector
        vector = vector - along @ basis
        parts[:-1] += along
        before, length = length, math.sqrt(vector @ vector)
        if length > 0.1 * before:  # little cancelled, so rounding left nothing behind
            parts[-1] = length
            return vector / length, parts
    return np.zeros_like(vector), parts


def _orthonormal(rows: Array, without: Array) -> Array:
    basis = np.empty((len(rows) + 1, len(without)))
    basis[0] = without / math.sqrt(without @ without)
    for k, row in enumerate(rows, 1):
        basis[k] = _gram_schmidt(row, basis[:k])[0]
    return basis[1:]


class _SearchSpace:
    """Orthonormal rows V, after the constant, with A·V' = Q'R. Keeping old rounds makes this
    Davidson's method, which needs about half the solves of inverse iteration."""

    def __init__(self, W: sparse.csr_array, capacity: int) -> None:
        n = W.shape[0]
        self.W, self.capacity, self.size = W, capacity, 0
        self._V, self._Q = np.empty((capacity + 1, n)), np.empty((capacity, n))
        self._R = np.zeros((capacity, capacity))
        self._V[0] = n**-0.5

    def add(self, vector: Array) -> bool:
        """Take in whatever is new in a unit vector, and say whether anything was."""
        k = self.size
        new, parts = _gram_schmidt(vector, self._V[: k + 1])
        if k == self.capacity or parts[-1] < NEW:
            return False
        self._V[k + 1] = new
        self._Q[k], self._R[: k + 1, k] = _gram_schmidt(new - self.W @ new, self._Q[:k])
        self.size += 1
        return True

    def lowest(self, count: int) -> tuple[Array, Array]:
        """The least values of ‖Av‖ over orthonormal rows v in the space, and those rows."""
        k = self.size
        _, values, rotation = np.linalg.svd(self._R[:k, :k])
        return values[::-1][:count], rotation[::-1][:count].copy() @ self._V[1 : k + 1]

    def restart(self, vectors: Array) -> None:
        self.size = 0
        for vector in vectors:
            self.add(vector)
