"""The d leading eigenvectors of many small Gram matrices at once."""

import math

import numpy as np

from .inputs import Array, generic

TOLERANCE = 3e-13
FEW = 300  # with fewer rows than this in all, the power method's overhead outweighs its gain
MAX_SQUARINGS = 6  # one more could underflow


def leading_eigenpairs(gram: Array, d: int) -> tuple[Array, Array]:
    """For `gram` (m, p, p): an orthonormal basis (m, p, d) of each leading subspace, and
    a lower bound (m,) on the share of the trace that its d-th eigenvalue has.

    The power method is several times quicker than `eigh`, which gets whatever it leaves unproved.
    """
    m, p, _ = gram.shape
    trace = np.einsum("mjj->m", gram)
    scaled = gram / np.where(trace > 1e-250, trace, np.inf)[:, None, None]
    basis, share, unproved = np.empty((m, p, d)), np.empty(m), np.ones(m, dtype=bool)
    if m * p > FEW and d <= 3:
        with np.errstate(all="ignore"):  # a NaN just stays unproved
            basis, share, unproved = _power_method(scaled, _exponents_needed(scaled, d))
    if unproved.any():
        values, vectors = np.linalg.eigh(scaled[unproved])
        basis[unproved], share[unproved] = vectors[:, :, -d:], values[:, -d]
    return basis, share


def _exponents_needed(gram: Array, d: int) -> Array:
    """For each leading eigenvector, the power that parts it from the trailing ones in a sample."""
    values = np.linalg.eigvalsh(gram[:: max(25, len(gram) // 16)])[:, ::-1]
    ratios = np.nan_to_num(values[:, d : d + 1].sum(axis=1, keepdims=True) / values[:, :d])
    return -40 / np.log(ratios.max(axis=0).clip(1e-4, 0.95))


def _power_method(gram: Array, exponents: Array) -> tuple[Array, Array, Array]:
    """The bases, the shares, and where either is unproved. Each matrix has trace 1."""
    (m, p, _), d = gram.shape, len(exponents)
    if p <= 4:
        gram = _stack_innermost(gram)
    V, rest, scale = np.empty((m, p, d), order="F"), gram, np.ones(m)
    # A high power drowns all but one eigenvector in rounding, so each then needs its own.
    shared = exponents[-1] < 40
    for j, exponent in enumerate(exponents):
        if j and not shared:
            last = V[:, :, j - 1 : j]
            rest = rest - np.einsum("mik,mjk->mij", _times(rest, last), last)
            rest /= (trace := np.einsum("mjj->m", rest))[:, None, None]
            scale *= trace
        if not (j and shared):
            squarings = 2 if shared else min(round(math.log2(exponent / 4)), MAX_SQUARINGS)
            power = rest
            for _ in range(squarings):
                power = _times(power, power)
        V[:, :, j] = generic(d, p)[j]
        for factor in [power] * math.ceil((exponent - 1) / 2**squarings) + [gram]:
            V[:, :, j : j + 1] = _times(factor, V[:, :, j : j + 1])
            _orthonormalize_column(V, j)
    image = _times(gram, V)
    small = np.einsum("mpi,mpj->mij", V, image, order="F")
    residual = image - _times(V, small)
    error = np.sqrt(np.einsum("mpj,mpj->m", residual, residual))
    # Gershgorin's circles bound the least eigenvalue found; the power's trace bounds the others.
    least = (2 * np.einsum("mjj->mj", small) - np.abs(small).sum(axis=2)).min(axis=1)
    found = np.einsum("mpj,mpj->m", V, _times(power, V))
    others = np.einsum("mjj->m", power) * (1 + 1e-13) - found
    proved = (error < TOLERANCE * least) & (others < 0.8 * (least / scale) ** 2**squarings)
    return V, least, ~proved


def orthonormal(V: Array) -> Array:
    """Gram–Schmidt on the columns of each matrix in V (m, p, d), in place."""
    for j in range(V.shape[2]):
        _orthonormalize_column(V, j)
    return V


def _orthonormalize_column(V: Array, j: int) -> None:
    column = V[:, :, j]
    for i in range(j):
        column -= V[:, :, i] * np.einsum("mp,mp->m", V[:, :, i], column)[:, None]
    column /= np.sqrt(np.einsum("mp,mp->m", column, column) + 1e-300)[:, None]


def _stack_innermost(stack: Array) -> Array:
    """The same array, laid out so that NumPy's inner loops run along the stack."""
    return np.asfortranarray(stack)


def _times(A: Array, B: Array) -> Array:
    if A.flags.f_contiguous:
        return np.einsum("mij,mjk->mik", A, B, order="F")
    product = A @ np.ascontiguousarray(B)
    return product if B.flags.c_contiguous else _stack_innermost(product)
