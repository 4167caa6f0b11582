"""The d leading eigenvectors of many small Gram matrices at once.

Iterating on the whole stack is several times quicker than LAPACK on each matrix. Every answer is
checked, and LAPACK gets whatever is left unproved.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy.linalg import lapack

from .inputs import Array, generic

Guess = tuple[list[Array], Array]  # d vectors (m, p), and a bound (m,) on all other eigenvalues

TOLERANCE = 3e-13
FEW = 300  # with fewer rows than this in all, iterating costs more than it saves
SMALL = 36  # the largest matrix for the power method
MAX_STEPS = 24  # of Lanczos's method
SHARED = 48  # a higher power drowns all but one eigenvector in rounding, so each needs its own
MAX_SQUARINGS = 6  # one more could underflow


def leading_eigenpairs(gram: Array, d: int) -> tuple[Array, Array]:
    """For `gram` (m, p, p): an orthonormal basis (m, p, d) of each leading subspace, and
    a lower bound (m,) on the share of the trace that its d-th eigenvalue has."""
    m, p, _ = gram.shape
    trace = np.einsum("mjj->m", gram)
    # For tiny matrices, NumPy's inner loops should run along the stack.
    scaled = np.empty(gram.shape, order="F" if p <= 4 else "C")
    np.divide(gram, np.where(trace > 1e-250, trace, np.inf)[:, None, None], out=scaled)
    basis, share, unproved = np.empty((m, p, d)), np.empty(m), np.ones(m, dtype=bool)
    if m * p > FEW and d <= 3:
        with np.errstate(all="ignore"):  # a NaN just stays unproved
            vectors, others = (_power_method if p <= SMALL else _lanczos)(scaled, d)
            share, error = _measure(scaled, vectors)
            unproved = ~((error < TOLERANCE * share) & (others < 0.998 * share))
        basis = np.stack(vectors, axis=2)
    if p > 24:  # a call for each matrix is worth it, to find only d vectors
        for k in np.flatnonzero(unproved):
            values, basis[k], found, _, failed = lapack.dsyevr(scaled[k], range="I", il=p - d + 1)
            share[k], unproved[k] = values[0], failed or found < d  # as a tie at λ_d can cause
    if unproved.any():
        values, every = np.linalg.eigh(scaled[unproved])
        basis[unproved], share[unproved] = every[:, :, -d:], values[:, -d]
    return basis, share


def _measure(gram: Array, vectors: list[Array]) -> tuple[Array, Array]:
    """Gershgorin's bound on the least eigenvalue in their span, and the span's residual."""
    least, squared_error = np.ones(len(gram)), np.zeros(len(gram))
    for v in vectors:
        residual = image = _times(gram, v)
        circle = 2 * _dot(v, image)
        for u in vectors:
            residual = residual - u * (entry := _dot(u, image))[:, None]
            circle -= np.abs(entry)
        least = np.minimum(least, circle)
        squared_error += _dot(residual, residual)
    return least, np.sqrt(squared_error)


def _power_method(gram: Array, d: int) -> Guess:
    """One vector after another, by repeated squaring. A sample shows what power each needs."""
    m, p, _ = gram.shape
    values = np.linalg.eigvalsh(gram[:: max(25, m // 8)])[:, ::-1]
    ratios = values[:, d : d + 1].sum(axis=1, keepdims=True) / (np.abs(values[:, :d]) + 1e-100)
    exponents = (-40 / np.log(ratios.max(axis=0).clip(1e-4, 0.95))).tolist()
    vectors: list[Array] = []
    rest, scale, shared = gram, np.ones(m), exponents[-1] < SHARED
    for start, exponent in zip(generic(d, p), exponents, strict=True):
        if vectors and not shared:
            rest = rest - np.einsum("mi,mj->mij", _times(rest, vectors[-1]), vectors[-1])
            rest /= (trace := np.einsum("mjj->m", rest))[:, None, None]
            scale *= trace
        if not (vectors and shared):
            squarings = 2 if shared else min(round(math.log2(1 + exponent / 6)), MAX_SQUARINGS)
            power = rest
            for _ in range(squarings):
                power = np.einsum("mij,mjk->mik", power, power) if p <= 4 else power @ power
            total = np.einsum("mjj->m", power)
        v = np.broadcast_to(start, (m, p))
        for _ in range(math.ceil((exponent - 1) / 2**squarings)):
            v = _times(power, v)
            v = without(vectors, v) if shared else v / total[:, None]
        vectors.append(_unit(without(vectors, _times(gram, _unit(v)))))
    others = total * (1 + 1e-13) - sum(_dot(v, _times(power, v)) for v in vectors)
    return vectors, scale * others ** (0.5**squarings)


def _lanczos(gram: Array, d: int) -> Guess:
    """For larger matrices, whose squares are dear. It stops a step after a sample has converged."""
    m, p, _ = gram.shape
    Q, T = np.empty((m, MAX_STEPS, p)), np.zeros((m, MAX_STEPS, MAX_STEPS))
    v, last = generic(1, p) @ gram, MAX_STEPS
    length = np.sqrt(v @ v.mT)
    for k in range(1, MAX_STEPS + 1):
        np.divide(v, np.where(length > 1e-14, length, np.inf), out=Q[:, k - 1 : k])
        v, basis = Q[:, k - 1 : k] @ gram, Q[:, :k]
        T[:, k - 1 : k, :k] = along = v @ basis.mT
        v -= along @ basis
        v -= v @ basis.mT @ basis
        length = np.sqrt(v @ v.mT)
        if k == last:
            break
        if k > d + 2 and k % 2:
            sample = slice(None, None, m // 4 + 1)
            values, mixes = np.linalg.eigh(T[sample, :k, :k])
            errors = length[sample, 0] * np.abs(mixes[:, -1, -d:])
            last = k + 1 if np.all(errors <= TOLERANCE * values[:, [-d]]) else last
    values, mixes = np.linalg.eigh(T[:, :k, :k])
    # What T leaves of the Frobenius norm bounds any eigenvalue that the iteration has not met.
    entries = gram.reshape(m, 1, -1)
    unmet = np.sqrt((entries @ entries.mT)[:, 0, 0] - _dot(values, values) + 1e-14)
    others = np.maximum(unmet, values[:, -d - 1]) + length[:, 0, 0]
    return list((mixes[:, :, -d:].mT @ basis).swapaxes(0, 1)), others


def orthonormal(V: Array) -> Array:
    """Gram–Schmidt on the columns of each matrix in V (m, p, d)."""
    columns: list[Array] = []
    for column in np.moveaxis(V, 2, 0):
        columns.append(_unit(without(columns, column)))
    return np.moveaxis(np.array(columns), 0, 2)


def without(units: Iterable[Array], v: Array) -> Array:
    """Each row of v (m, p), less its parts along the same row of each of `units`."""
    for u in units:
        v = v - u * _dot(u, v)[:, None]
    return v


def _unit(v: Array) -> Array:
    return v / np.sqrt(_dot(v, v) + 1e-300)[:, None]


def _dot(u: Array, v: Array) -> Array:
    return np.einsum("mp,mp->m", u, v)


def _times(A: Array, v: Array) -> Array:
    """A′v for each matrix and vector in a stack."""
    if A.flags.f_contiguous:
        return np.einsum("mij,mi->mj", A, v, order="F")
    return (v[:, None, :] @ A)[:, 0]
