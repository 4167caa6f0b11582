"""One neighbourhood's spectrum, imbalance and weights. Every function also takes a stack."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.blas import linalg_for
from ._numerics.directions import leading_eigenpairs, orthonormal, without
from ._numerics.inputs import (
    Array,
    Refusal,
    as_matrix,
    intrinsic_dimension,
    name_rows,
    non_negative,
)

DEFAULT_REG = 1e-3
RANK_TOLERANCE = 1e-10  # λ_d/λ_1 below this is rounding
LEAST_BALANCE = 1e-10  # 1 − α below this is α = 1
GRAM_TOLERANCE = 1e-5  # a Gram matrix squares λ_d/λ_1; below this, use the SVD
SOLVE_MIN_REG = 1e-6


class Spectrum(NamedTuple):
    """The SVD of a neighbourhood X_i (..., K, D), split after d, in the paper's notation."""

    U1: Array  # (..., K, d)
    singular_values: Array  # (..., at least d + 1), largest first, padded with zeros

    @property
    def lambda_1(self) -> Array:
        return self.singular_values[..., 0]

    @property
    def lambda_d(self) -> Array:
        return self.singular_values[..., self.U1.shape[-1] - 1]

    @property
    def lambda_next(self) -> Array:
        """λ_{d+1}."""
        return self.singular_values[..., self.U1.shape[-1]]

    @property
    def thickness(self) -> Array:
        """λ_{d+1}/λ_d: 0 where the neighbours lie in a d-dimensional plane through the point."""
        return self.lambda_next / self.lambda_d

    @property
    def alpha(self) -> Array:
        """The imbalance ‖U1'1‖²/K: 0 for a centred point, towards 1 far outside its neighbours."""
        return np.minimum(np.sum(self.U1.sum(axis=-2) ** 2, axis=-1) / self.U1.shape[-2], 1.0)


class Batch(NamedTuple):
    """Checked neighbourhoods, padded with zero rows to one size K."""

    ones: Array  # (m, K): the paper's vector 1, with 0 for padding
    gram: Array  # X_i'X_i if tall, else X_i X_i'
    points: Callable[[Array | slice], Array]  # some of the X_i, which may be costly to fetch

    @classmethod
    def of(cls, stack: Array, ones: Array) -> "Batch":
        tall = stack.shape[1] > stack.shape[2]
        return cls(ones, stack.mT @ stack if tall else stack @ stack.mT, stack.__getitem__)

    @property
    def tall(self) -> bool:
        return self.gram.shape[1] < self.ones.shape[1]

    def in_parts(self, wanted: Array) -> list[Array]:
        """The wanted positions, in parts whose points take little memory."""
        positions = np.flatnonzero(wanted)
        step = 2**19 // self.points(positions[:1]).size + 1 if len(positions) else 1
        return [positions[start : start + step] for start in range(0, len(positions), step)]


def spectrum(X_i: Array, d: int) -> Spectrum:
    U, values = _left_svd(X_i)
    return Spectrum(U[..., :d], np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1))


def _left_svd(X_i: Array) -> tuple[Array, Array]:
    """U and the singular values. For wide X_i most of the work would go on V, so QR drops it."""
    K, D = X_i.shape[-2:]
    if D > 2 * K + 20:
        X_i = np.asarray(np.linalg.qr(X_i.mT, mode="r")).mT
    return np.linalg.svd(X_i, full_matrices=False)[:2]


def ldr_weights(X_i: ArrayLike, d: int) -> Array:
    """The paper's weights: the shortest w with Σw = 1 that rebuilds the point in d dimensions.

    `X_i` is (K, D), the neighbours minus the point, or a stack (..., K, D). Returns (..., K).

    >>> ldr_weights([[-1, 0], [1, 0], [3, 0]], d=1).round(3)
    array([0.583, 0.333, 0.083])
    """
    X_i, d = as_neighborhoods(X_i, d)
    stack = _flat_unit_stack(X_i)
    w, thin, one_sided = solve_ldr(Batch.of(stack, np.ones(stack.shape[:2])), d)

    def name(bad: Array) -> str:
        return "X_i" if X_i.ndim == 2 else name_rows(np.flatnonzero(bad), "neighbourhood")

    if thin.any():
        raise thin_refusal(name(thin), d)
    if one_sided.any():
        raise one_sided_refusal(name(one_sided))
    return w.reshape(X_i.shape[:-1])


def lle_weights(X_i: ArrayLike, reg: float = DEFAULT_REG) -> Array:
    """Plain LLE's weights: minimise ‖w'X_i‖² + reg·‖X_i‖_F²·‖w‖² with Σw = 1.

    Shapes are as in `ldr_weights`. Where `reg=0` leaves many minimisers, this is the shortest.

    >>> lle_weights([[-1, 0], [3, 0]], reg=0).round(3)
    array([0.75, 0.25])
    """
    X_i, reg = as_matrix(X_i, "X_i", allow_stack=True), non_negative("reg", reg)
    stack = _flat_unit_stack(X_i)
    empty = np.flatnonzero(~stack.any(axis=(1, 2)))
    if len(empty):
        raise thin_refusal("X_i" if X_i.ndim == 2 else name_rows(empty, "neighbourhood"), 1)
    return solve_lle(Batch.of(stack, np.ones(stack.shape[:2])), reg).reshape(X_i.shape[:-1])


def as_neighborhoods(X_i: ArrayLike, d: int, *, allow_stack: bool = True) -> tuple[Array, int]:
    X_i = as_matrix(X_i, "X_i", allow_stack=allow_stack)
    K, D = X_i.shape[-2:]
    d = intrinsic_dimension(d, D)
    if d >= K:
        raise Refusal(f"X_i has K = {K} rows, and d = {d} needs K ≥ {d + 1}. Add neighbours.")
    return X_i, d


def thin_refusal(where: str, d: int) -> Refusal:
    return Refusal(
        f"The neighbours in {where} span fewer than d = {d} directions: they are duplicate "
        "points, or lie in a thinner set. Remove duplicate rows, take more neighbours, or lower d."
    )


def one_sided_refusal(where: str) -> Refusal:
    return Refusal(
        f"No weights exist for {where}: α = 1, as the neighbours lie on a hyperplane that misses "
        "the point. Take more neighbours, or remove the point if it is an outlier, or remove "
        "duplicate rows among its neighbours."
    )


def _flat_unit_stack(X_i: Array) -> Array:
    stack = X_i.reshape(-1, *X_i.shape[-2:])
    return np.ldexp(stack, -np.frexp(np.abs(stack).max(axis=(1, 2), keepdims=True))[1])


def solve_ldr(batch: Batch, d: int) -> tuple[Array, Array, Array]:
    """Lemma 3.1. Also marks where there are no weights: rank below d, and α = 1."""
    U1, share = leading_eigenpairs(batch.gram, d)
    if batch.tall:
        U1 = orthonormal(batch.points(slice(None)) @ np.ascontiguousarray(U1))
    thin, delicate = np.zeros(len(U1), dtype=bool), share <= GRAM_TOLERANCE
    for some in batch.in_parts(delicate):
        exact = spectrum(batch.points(some), d)
        U1[some] = exact.U1
        thin[some] = exact.lambda_d <= RANK_TOLERANCE * exact.lambda_1
    ones = np.asfortranarray(batch.ones)
    P1 = _without(np.asfortranarray(U1), ones) * ones
    total = P1.sum(axis=1)
    one_sided = ~thin & (total < LEAST_BALANCE * ones.sum(axis=1))
    return P1 / np.where(thin | one_sided, 1.0, total)[:, None], thin, one_sided


def solve_lle(batch: Batch, reg: float) -> Array:
    if reg < SOLVE_MIN_REG:
        parts = batch.in_parts(np.ones(len(batch.ones), dtype=bool))
        w = np.concatenate(
            [_barely_regularised(batch.points(p), batch.ones[p], reg) for p in parts]
        )
    else:
        trace = np.einsum("mjj->m", batch.gram)[:, None, None] + np.finfo(float).tiny
        system, b = batch.gram / trace, batch.ones[:, :, None]
        np.einsum("mjj->mj", system)[:] += min(reg, 1e100)
        if batch.tall:  # Woodbury's identity: a D × D system in place of a K × K one
            stack = batch.points(slice(None))
            w = (b - stack @ linalg_for(system).solve(system, stack.mT @ b / trace))[:, :, 0]
        else:
            w = linalg_for(system).solve(system, b)[:, :, 0]
    return w / w.sum(axis=1, keepdims=True)


def _without(U: Array, v: Array) -> Array:
    """(I − UU')v. The second pass removes what rounding left in the span of U."""
    return without(2 * [*U.transpose(2, 0, 1)], v)


def _barely_regularised(stack: Array, ones: Array, reg: float) -> Array:
    """(X_i X_i' + ridge)⁻¹ 1 up to scale, through the SVD, and its limit as the ridge vanishes."""
    U, values = _left_svd(stack)
    values = values / (np.linalg.norm(values, axis=1, keepdims=True) + np.finfo(float).tiny)
    rounding = np.finfo(float).eps * max(stack.shape[1:])
    real = values > rounding
    U = U * real[:, None, :]
    along = np.einsum("mkj,mk->mj", U, ones)
    free = _without(U, ones)
    parts = along / np.where(real, values**2 + reg, 1.0)
    fitted = np.einsum("mkj,mj->mk", U, parts)
    # Rounding tilts each column of U, the more the smaller its value, which leaks into `free`.
    leak = rounding * np.linalg.norm(parts * values, axis=1, keepdims=True)
    can_be_exact = np.linalg.norm(free, axis=1, keepdims=True) > np.maximum(leak, RANK_TOLERANCE)
    return np.where(can_be_exact, free + reg * fitted, fitted) * ones
