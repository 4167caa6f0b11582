"""Decompositions of a stack of small matrices, by LAPACK."""

import numpy as np
from scipy.linalg.lapack import dsyevr

from .inputs import Array

RANK_TOLERANCE = 1e-10  # λ_d/λ_1 below this is rounding


def left_svd(X_i: Array) -> tuple[Array, Array]:
    """U and the singular values. For wide X_i most of the work would go on V, so QR drops it."""
    K, D = X_i.shape[-2:]
    if D > 2 * K + 20:
        X_i = np.asarray(np.linalg.qr(X_i.mT, mode="r")).mT
    return np.linalg.svd(X_i, full_matrices=False)[:2]


def leading_eigenpairs(gram: Array, d: int) -> tuple[Array, Array]:
    """For `gram` (m, p, p): the d + 1 largest eigenvalues, padded with 0, and d vectors."""
    m, p, _ = gram.shape
    values, vectors = np.zeros((m, d + 1)), np.empty((m, p, d))
    left: Array | slice = slice(None)
    if p > 4 * (d + 1):  # a call for each matrix is worth it, to find only a few vectors
        calls = (dsyevr(matrix, range="I", il=p - d) for matrix in gram.mT)
        some, axes, found, _, failed = map(np.array, zip(*calls, strict=True))
        values[:], vectors[:] = some[:, d::-1], axes[:, :, :0:-1]
        left = np.flatnonzero(failed | (found <= d))  # as a tie can cause
    some, axes = np.linalg.eigh(gram[left])
    values[left, :p], vectors[left] = some[:, : -d - 2 : -1], axes[:, :, : -d - 1 : -1]
    return values, vectors


def without(U: Array, v: Array) -> Array:
    """(I − UU')v for each U and v. The second pass removes what rounding left in the span of U."""
    for _ in range(2):
        v = v - (U @ (v[:, None, :] @ U).mT)[:, :, 0]
    return v


def barely_regularised(stack: Array, ones: Array, reg: float) -> Array:
    """(X_i X_i' + ridge)⁻¹ 1 up to scale, through the SVD, and its limit as the ridge vanishes."""
    U, values = left_svd(stack)
    values = values / (np.linalg.norm(values, axis=1, keepdims=True) + np.finfo(float).tiny)
    rounding = np.finfo(float).eps * max(stack.shape[1:])
    real = values > rounding
    U = U * real[:, None, :]
    free = without(U, ones)
    parts = np.einsum("mkj,mk->mj", U, ones) / np.where(real, values**2 + reg, 1.0)
    fitted = np.einsum("mkj,mj->mk", U, parts)
    # Rounding tilts each column of U, the more the smaller its value, which leaks into `free`.
    leak = rounding * np.linalg.norm(parts * values, axis=1, keepdims=True)
    can_be_exact = np.linalg.norm(free, axis=1, keepdims=True) > np.maximum(leak, RANK_TOLERANCE)
    return np.where(can_be_exact, free + reg * fitted, fitted) * ones
