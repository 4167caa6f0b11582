"""The d leading eigenvectors of many small Gram matrices at once.

Iterating on the whole stack is several times quicker than LAPACK on each matrix. Every answer is
checked, and LAPACK gets whatever is left unproved. Stacks of short vectors are quickest in Fortran
order.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy.linalg import lapack

from . import lanczos, tridiagonal
from .inputs import Array, generic

Guess = tuple[list[Array], Array]  # d vectors (m, p), and a bound (m,) on all other eigenvalues

TOLERANCE = 3e-13
FEW = 300  # with fewer rows than this in all, iterating costs more than it saves
SMALL = 36  # larger matrices always go to Lanczos's method


def leading_eigenpairs(gram: Array, d: int) -> tuple[Array, Array]:
    """For `gram` (m, p, p): an orthonormal basis (m, p, d) of each leading subspace, and
    a lower bound (m,) on the share of the trace that its d-th eigenvalue has."""
    m, p, _ = gram.shape
    basis, share, unproved = np.empty((m, p, d)), np.empty(m), np.ones(m, dtype=bool)
    if m * p > FEW and d <= 3:
        with np.errstate(all="ignore"):  # a NaN just stays unproved
            vectors, others = _guess(gram, d)
            share, error = _measure(gram, vectors)
            unproved = ~((error < TOLERANCE * share) & (others < 0.998 * share))
        basis = np.stack(vectors, axis=2)
    if p > 24:  # a call for each matrix is worth it, to find only d vectors
        for k, matrix in zip(np.flatnonzero(unproved), _scaled(gram[unproved]), strict=True):
            values, basis[k], found, _, failed = lapack.dsyevr(matrix, range="I", il=p - d + 1)
            share[k], unproved[k] = values[0], failed or found < d  # as a tie at λ_d can cause
    if unproved.any():
        values, every = np.linalg.eigh(_scaled(gram[unproved]))
        basis[unproved], share[unproved] = every[:, :, -d:], values[:, -d]
    return basis, share


def _over_trace(gram: Array) -> Array:
    trace = np.einsum("mjj->m", gram)
    return 1 / np.where(trace > 1e-250, trace, np.inf)


def _scaled(gram: Array) -> Array:
    """A copy of trace 1. For tiny matrices, NumPy's inner loops should run along the stack."""
    scale = _over_trace(gram)[:, None, None]
    return np.multiply(gram, scale, order="F" if gram.shape[1] <= 4 else "C")


def _measure(gram: Array, vectors: list[Array]) -> tuple[Array, Array]:
    """Gershgorin's bound on the least eigenvalue in their span, and the span's residual, both as
    shares of the trace."""
    least, squared_error = np.ones(len(gram)), np.zeros(len(gram))
    scale, vectors = _over_trace(gram)[:, None], [np.asfortranarray(v) for v in vectors]
    for v in vectors:
        residual = image = np.multiply(_times(gram, v), scale, order="F")
        circle = 2 * _dot(v, image)
        for u in vectors:
            residual = residual - u * (entry := _dot(u, image))[:, None]
            circle -= np.abs(entry)
        least = np.minimum(least, circle)
        squared_error += _dot(residual, residual)
    return least, np.sqrt(squared_error)


def _guess(gram: Array, d: int) -> Guess:
    """By the method that suits the size of the stack, and the gaps in a sample of it."""
    m, p, _ = gram.shape
    # Past this the power method is the slower. Its rival is cheapest on long stacks.
    max_exponent = 24 if m > 450 and p > 4 and d > 1 else 48
    if p > SMALL or (p > 24 and m < 8 * p):
        method = lanczos.leading_vectors
    elif (exponents := _exponents(gram[:: max(25, m // 8)], d))[-1] < max_exponent:
        return _power_method(_scaled(gram), exponents)
    else:
        method = tridiagonal.leading_vectors
    vectors, others = method(gram, _over_trace(gram), d)
    return _gram_schmidt(vectors), others


def _exponents(sample: Array, d: int) -> list[float]:
    """The power that would single out each leading vector, in the worst of these matrices."""
    values = np.linalg.eigvalsh(_scaled(sample))[:, ::-1]
    ratios = values[:, d : d + 1].sum(axis=1, keepdims=True) / (np.abs(values[:, :d]) + 1e-100)
    return (-40 / np.log(ratios.max(axis=0).clip(1e-4, 0.95))).tolist()


def _power_method(gram: Array, exponents: list[float]) -> Guess:
    """One vector after another, each from its own power of the matrices. For wide gaps."""
    m, p, _ = gram.shape
    fourth = gram
    for _ in range(2):
        fourth = np.einsum("mij,mjk->mik", fourth, fourth) if p <= 4 else fourth @ fourth
    vectors: list[Array] = []
    for start, exponent in zip(generic(len(exponents), p), exponents, strict=True):
        v = np.broadcast_to(start, (m, p))
        for _ in range(math.ceil((exponent - 1) / 4)):
            v = without(vectors, _times(fourth, v))
        vectors.append(_unit(without(vectors, _times(gram, _unit(v)))))
    total = np.einsum("mjj->m", fourth) * (1 + 1e-13)
    return vectors, (total - sum(_dot(v, _times(fourth, v)) for v in vectors)) ** 0.25


def orthonormal(V: Array) -> Array:
    """Gram–Schmidt on the columns of each matrix in V (m, p, d)."""
    columns = np.asfortranarray(V).transpose(2, 0, 1)
    return np.array([unit.T for unit in _gram_schmidt(columns)]).T


def _gram_schmidt(vectors: Iterable[Array]) -> list[Array]:
    units: list[Array] = []
    for v in vectors:
        units.append(_unit(without(units, v)))
    return units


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
