"""The d leading eigenvectors of many small Gram matrices at once."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.linalg import lapack

from .blas import UNTHREADED
from .inputs import Array, generic

TOLERANCE = 3e-13
FEW = 300  # with fewer rows than this in all, the power method's overhead outweighs its gain
SHARED = 48  # a higher power drowns all but one eigenvector in rounding, so each needs its own
MAX_SQUARINGS = 6  # one more could underflow


def leading_eigenpairs(gram: Array, d: int) -> tuple[Array, Array]:
    """For `gram` (m, p, p): an orthonormal basis (m, p, d) of each leading subspace, and
    a lower bound (m,) on the share of the trace that its d-th eigenvalue has.

    The power method is several times quicker than LAPACK, which gets whatever it leaves unproved.
    """
    m, p, _ = gram.shape
    trace = np.einsum("mjj->m", gram)
    scaled = gram / np.where(trace > 1e-250, trace, np.inf)[:, None, None]
    basis, share, unproved = np.empty((m, p, d)), np.empty(m), np.ones(m, dtype=bool)
    if m * p > FEW and d <= 3 and p <= UNTHREADED:
        exponents = _exponents_needed(scaled, d)
        if p < 44 or exponents[-1] < SHARED:  # else the squarings cost more than LAPACK
            with np.errstate(all="ignore"):  # a NaN just stays unproved
                basis, share, unproved = _power_method(scaled, exponents)
    if p > 20:  # a call for each matrix is worth it, to find only d vectors
        for k in np.flatnonzero(unproved):
            values, basis[k], found, _, failed = lapack.dsyevr(scaled[k], range="I", il=p - d + 1)
            share[k], unproved[k] = values[0], failed or found < d  # as a tie at λ_d can cause
    if unproved.any():
        values, vectors = np.linalg.eigh(scaled[unproved])
        basis[unproved], share[unproved] = vectors[:, :, -d:], values[:, -d]
    return basis, share


def _exponents_needed(gram: Array, d: int) -> list[float]:
    """For each leading eigenvector, the power that parts it from the trailing ones in a sample."""
    values = np.linalg.eigvalsh(gram[:: max(25, len(gram) // 8)])[:, ::-1]
    ratios = values[:, d : d + 1].sum(axis=1, keepdims=True) / (values[:, :d] + 1e-100)
    return (-40 / np.log(ratios.max(axis=0).clip(1e-4, 0.95))).tolist()


def _power_method(gram: Array, exponents: list[float]) -> tuple[Array, Array, Array]:
    """The bases, the shares, and where either is unproved. Each matrix has trace 1."""
    (m, p, _), d = gram.shape, len(exponents)
    if p <= 4:
        gram = np.asfortranarray(gram)  # so that NumPy's inner loops run along the stack
    vectors: list[Array] = []
    rest, scale = gram, np.ones(m)
    shared = exponents[-1] < SHARED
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

    # Gershgorin's circles bound the least eigenvalue found; the power's trace bounds the others.
    least, squared_error, others = np.ones(m), np.zeros(m), total * (1 + 1e-13)
    for v in vectors:
        residual = image = _times(gram, v)
        circle = 2 * _dot(v, image)
        for u in vectors:
            residual = residual - u * (entry := _dot(u, image))[:, None]
            circle -= np.abs(entry)
        least = np.minimum(least, circle)
        squared_error += _dot(residual, residual)
        others -= _dot(v, _times(power, v))
    settled = np.sqrt(squared_error) < TOLERANCE * least
    proved = settled & (others < 0.8 * (least / scale) ** 2**squarings)
    return np.stack(vectors, axis=2), least, ~proved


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
