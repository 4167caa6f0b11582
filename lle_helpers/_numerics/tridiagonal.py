"""Leading eigenvectors of a stack of symmetric matrices, at a cost that no small gap raises.

The steps are the textbook's: Householder's reduction, bisection and Rayleigh quotient iteration.
The stack is the last axis, so that each scalar operation in them is one NumPy call.
"""

import numpy as np

from .inputs import Array, generic

HALVINGS = 12
SOLVES = 3, 1  # at each shift: after just one, a Rayleigh quotient is often the worse shift
CACHED = 2**16  # numbers in one piece of an update


@np.errstate()  # restores the buffer size
def leading_vectors(gram: Array, scale: Array, d: int) -> tuple[Array, Array]:
    """For `gram` (m, p, p) times `scale` (m,), which makes each trace 1: vectors (d, m, p), and a
    bound (m,) on the other eigenvalues.

    A vector may be wrong where eigenvalues nearly tie, so the caller must check.
    """
    np.setbufsize(16)  # rows of the stack are long already, and buffering only copies them
    A = gram.T.copy()
    A *= scale
    diagonal, beside, mirrors = _reduced(A)
    V, others = of_tridiagonal(diagonal, beside, d)
    for v in mirrors[::-1]:
        tail = V[-len(v) :]
        tail -= v[:, None] * np.einsum("im,idm->dm", v, tail)
    return V.transpose(1, 2, 0), others


def of_tridiagonal(diagonal: Array, beside: Array, d: int) -> tuple[Array, Array]:
    """The same for tridiagonal matrices (p, m) and (p − 1, m), with vectors (p, d, m)."""
    p, m = diagonal.shape
    ranks = np.arange(1, d + 1, dtype=np.int8).repeat(m)
    copies = np.tile(diagonal, d), np.tile(beside, d)  # one for each vector
    values = _roughly(*copies, ranks)
    T, V = _Tridiagonal(*copies), generic(p, d).repeat(m, axis=1)
    for solves in SOLVES:
        values += T.iterate(V, values, solves)
    limit = 0.997 * values
    return V.reshape(p, d, m), np.where(T.count_above(limit) == d, limit, np.inf)[-m:]


def _roughly(diagonal: Array, beside: Array, ranks: Array) -> Array:
    """The k-th largest eigenvalue, which is at most 1/k. A short stack tries several shifts at
    once, as a call costs more than its arithmetic."""
    bits = 1 if len(ranks) > 600 else 2 if len(ranks) > 200 else 3
    marks = np.arange(1, 2**bits, dtype=np.float32)[:, None]
    T = _Tridiagonal(*(np.tile(part.astype(np.float32), len(marks)) for part in (diagonal, beside)))
    low, step = np.zeros(len(ranks), dtype=np.float32), np.float32(1) / ranks
    for _ in range(HALVINGS // bits):
        step *= 0.5**bits
        above = T.count_above((low + marks * step).ravel()).reshape(len(marks), -1) >= ranks
        low += step * _count(above)
    return (low + 0.5 * step).astype(float)


def _count(flags: Array) -> Array:
    return np.add.reduce(flags.view(np.int8), dtype=np.int8)


class _Tridiagonal:
    """Symmetric matrices T of trace 1. Each method takes one number for each of them."""

    def __init__(self, diagonal: Array, beside: Array) -> None:
        self._diagonal, self._beside = diagonal, beside
        squares = np.square(beside)
        squares += np.finfo(beside.dtype).tiny  # 0/0 would spoil a count
        self._pivots = pivots = np.empty_like(self._diagonal)
        self._upwards = list(zip(pivots[:0:-1], pivots[-2::-1], squares[::-1], strict=True))

    def count_above(self, shifts: Array) -> Array:
        """How many eigenvalues, by Sylvester's law of inertia."""
        return _count(self._factor(shifts) > 0)

    def iterate(self, V: Array, shifts: Array, solves: int) -> Array:
        """Inverse iteration on V (p, m), in place. Returns Rayleigh quotients less the shifts."""
        pivots = self._factor(shifts)
        pivots[0] += 1e-40  # a shift may be an eigenvalue exactly
        steps = list(zip(V[:-1], V[1:], self._beside / pivots[1:], strict=True))
        for _ in range(solves):
            before = V.copy()
            for above, below, ratio in reversed(steps):
                above -= ratio * below
            V /= pivots
            for above, below, ratio in steps:
                below -= ratio * above
        V *= (shrink := 1 / np.sqrt(np.einsum("im,im->m", V, V)))
        return shrink * np.einsum("im,im->m", V, before)

    def _factor(self, shifts: Array) -> Array:
        """Pivots from the bottom up: leading eigenvectors are largest at the top, so this is
        stable. The next call overwrites them."""
        np.subtract(self._diagonal, shifts, out=self._pivots)
        for below, pivot, square in self._upwards:
            pivot -= square / below
        return self._pivots


def _reduced(A: Array) -> tuple[Array, Array, list[Array]]:
    """Reduce A (p, p, m) in place, to a diagonal and the entries beside it.

    Each mirror v stands for I − vv′ on the last len(v) coordinates.
    """
    p, _, m = A.shape
    lengths, mirrors = np.empty((p - 1, m)), []
    for k, length in enumerate(lengths[:-1]):
        v, rest = A[k, k + 1 :], A[k + 1 :, k + 1 :]
        head = v[0]
        head += np.copysign(np.sqrt(np.einsum("im,im->m", v, v)), head, out=length)
        v *= 1 / np.sqrt(length * head + 1e-300)
        w = np.einsum("ijm,jm->im", rest, v)
        w -= 0.5 * np.einsum("im,im->m", w, v) * v
        step = CACHED // v.size + 1
        for start in range(0, len(v), step):
            part = slice(start, start + step)
            outer = v[part, None] * w
            for view in rest[part], rest[:, part].swapaxes(0, 1):
                view -= outer
        mirrors.append(v)
    lengths[-1] = -A[-2, -1]
    return np.einsum("iim->im", A), -lengths, mirrors
