"""Leading eigenvectors of a stack of symmetric matrices, at a cost that no small gap raises.

The steps are the textbook's: Householder's reduction, bisection and Rayleigh quotient iteration.
The stack is the last axis, so that each scalar operation in them is one NumPy call.
"""

from collections.abc import Callable

import numpy as np

from .inputs import Array, generic

HALVINGS = 12
SOLVES = 3, 1  # at each shift: after just one, a Rayleigh quotient is often the worse shift


def leading_vectors(gram: Array, d: int) -> tuple[Array, Array]:
    """For `gram` (m, p, p) of trace 1: vectors (d, m, p), and a bound (m,) on other eigenvalues.

    A vector may be wrong where eigenvalues nearly tie, so the caller must check.
    """
    m, p, _ = gram.shape
    diagonal, beside, mirrors = _reduced(gram.T.copy())
    T = _Tridiagonal(np.tile(diagonal, d), np.tile(beside, d))  # a copy for each vector
    values = T.roughly(np.arange(1, d + 1, dtype=np.int8).repeat(m))
    V = generic(p, d).repeat(m, axis=1)
    for solves in SOLVES:
        solve = T.solver(values)
        for _ in range(solves):
            before, V = V, solve(V)
            V *= (scale := 1 / np.sqrt(np.einsum("im,im->m", V, V)))
        values += scale * np.einsum("im,im->m", V, before)
    V = V.reshape(p, d, m)
    for v in mirrors[::-1]:
        tail = V[-len(v) :]
        tail -= v[:, None] * np.einsum("im,idm->dm", v, tail)
    limit = 0.997 * values
    return V.transpose(1, 2, 0), np.where(T.count_above(limit) == d, limit, np.inf)[-m:]


class _Tridiagonal:
    """Symmetric matrices T of trace 1. Each method takes one number for each of them."""

    def __init__(self, diagonal: Array, beside: Array) -> None:
        self.diagonal, self.beside = diagonal, beside
        self._squares = beside**2 + 1e-300  # 0/0 would spoil a count

    def count_above(self, shifts: Array) -> Array:
        """How many eigenvalues, by Sylvester's law of inertia."""
        return (self._pivots(shifts) > 0).view(np.int8).sum(axis=0, dtype=np.int8)

    def roughly(self, ranks: Array) -> Array:
        """The k-th largest eigenvalue, which is at most 1/k."""
        values, step = 0.5 / ranks, 0.5 / ranks
        for _ in range(HALVINGS):
            values += step * (self.count_above(values) >= ranks)
            values -= (step := 0.5 * step)
        return values

    def solver(self, shifts: Array) -> Callable[[Array], Array]:
        """V (p, m) → (T − shift)⁻¹V."""
        pivots = self._pivots(shifts)
        pivots[0] += 1e-100  # a shift may be an eigenvalue exactly
        ratios = self.beside / pivots[1:]

        def solve(V: Array) -> Array:
            Y = V.copy()
            for below, y, ratio in zip(Y[:0:-1], Y[-2::-1], ratios[::-1], strict=True):
                y -= ratio * below
            Y /= pivots
            for above, y, ratio in zip(Y[:-1], Y[1:], ratios, strict=True):
                y -= ratio * above
            return Y

        return solve

    def _pivots(self, shifts: Array) -> Array:
        """From the bottom up: leading eigenvectors are largest at the top, so this is stable."""
        pivots = self.diagonal - shifts
        for below, pivot, square in zip(
            pivots[:0:-1], pivots[-2::-1], self._squares[::-1], strict=True
        ):
            pivot -= square / below
        return pivots


def _reduced(A: Array) -> tuple[Array, Array, list[Array]]:
    """Reduce A (p, p, m) in place, to a diagonal and the entries beside it.

    Each mirror v stands for I − vv′ on the last len(v) coordinates.
    """
    p, _, m = A.shape
    beside, mirrors, buffer = np.empty((p - 1, m)), [], np.empty(A.size)
    for k in range(p - 2):
        v, rest = A[k, k + 1 :], A[k + 1 :, k + 1 :]
        length = np.copysign(np.sqrt(np.einsum("im,im->m", v, v)), v[0])
        beside[k] = -length
        v[0] += length
        v *= 1 / np.sqrt(length * v[0] + 1e-300)
        w = np.einsum("ijm,jm->im", rest, v)
        w -= 0.5 * np.einsum("im,im->m", w, v) * v
        outer = np.multiply(v[:, None], w, out=buffer[: rest.size].reshape(rest.shape))
        rest -= outer
        rest -= outer.swapaxes(0, 1)
        mirrors.append(v)
    beside[-1] = A[-2, -1]
    return np.einsum("iim->im", A), beside, mirrors
