"""Lanczos's method on a stack of symmetric matrices that are too large to square or to reduce."""

import math

import numpy as np
from scipy.linalg.lapack import dstemr

from .inputs import Array, generic
from .tridiagonal import of_tridiagonal

MAX_STEPS = 40
DIGITS = 12.5  # to which a sample must converge
EXHAUSTED = 1e-14  # a new vector this short is rounding
BY_RANK = 2  # how `dstemr` is told which eigenvalues to find


def leading_vectors(gram: Array, scale: Array, d: int) -> tuple[Array, Array]:
    """As `tridiagonal.leading_vectors`. The caller must check these too."""
    Q, diagonal, beside = _iterate(gram, scale[:, None, None], d)
    unmet = _unmet(gram, scale, diagonal, beside)
    # With that bound in place of the block not met, no eigenvalue is smaller than it was.
    mixes, others = of_tridiagonal(np.vstack([diagonal, unmet]), beside, d)
    return (np.ascontiguousarray(mixes[:-1].T) @ Q).swapaxes(0, 1), np.maximum(others, unmet)


def _iterate(gram: Array, scale: Array, d: int) -> tuple[Array, Array, Array]:
    """A basis Q (m, k, p), the diagonal (k, m) that the matrices have in it, and the entries
    (k, m) beside that. It stops soon after a sample has converged."""
    m, p, _ = gram.shape
    k, check, last = 0, d + 3, min(p, MAX_STEPS)
    Q, (diagonal, beside) = np.empty((m, last, p)), np.empty((2, last, m))
    v = generic(1, p) @ gram * scale
    length = np.sqrt(v @ v.mT)
    while k < last:
        np.divide(v, np.where(length > EXHAUSTED, length, np.inf), out=Q[:, k : k + 1])
        v = Q[:, k : k + 1] @ gram
        v *= scale
        recent, basis = Q[:, max(k - 1, 0) : k + 1], Q[:, : k + 1]
        v -= (along := v @ recent.mT) @ recent
        v -= v @ basis.mT @ basis
        length = np.sqrt(v @ v.mT)
        diagonal[k], beside[k] = along[:, 0, -1], length[:, 0, 0]
        if (k := k + 1) == check:
            sample = slice(k), slice(None, None, m // 4 + 1)
            if (digits := _digits(diagonal[sample], beside[sample], d)) >= DIGITS:
                last = min(last, k + 1 + k // 8)
            else:  # a check is dear, so skip the steps that are sure to be needed
                check += max(2, int((DIGITS - digits) / max(1.2, 1.5 * digits / k)))
    return Q[:, :k], diagonal[:k], beside[:k]


def _digits(diagonal: Array, beside: Array, d: int) -> float:
    """How far the worst residual is below the d-th eigenvalue, in decimal places."""
    k, worst = len(diagonal), 1e-20
    for entries, links in zip(diagonal.T, beside.T, strict=True):
        # NumPy's `eigh` would wake its threads from 26 rows up: see `blas`.
        _, values, mixes, _ = dstemr(entries, links.copy(), BY_RANK, 0, 0, k - d + 1, k)
        worst = max(worst, links[-1] * np.abs(mixes[-1, :d]).max() / (abs(values[0]) + 1e-100))
    return -math.log10(min(worst, 1))


def _unmet(gram: Array, scale: Array, diagonal: Array, beside: Array) -> Array:
    """A bound on the eigenvalues of the block that the iteration has not met.

    Its trace and Frobenius norm are what is left of the whole's, and give their mean and spread.
    """
    m, p, _ = gram.shape
    entries = gram.reshape(m, 1, -1)
    squares = (entries @ entries.mT)[:, 0, 0] * scale**2 - np.sum(diagonal**2 + 2 * beside**2, 0)
    size = np.maximum(p - 1 - np.count_nonzero(beside[:-1] > EXHAUSTED, axis=0), 1)
    mean = (1 - diagonal.sum(axis=0)) / size
    return mean + np.sqrt(squares - size * mean**2 + 1e-14)
