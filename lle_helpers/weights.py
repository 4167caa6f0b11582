"""One neighbourhood's weights, by the paper's rule (Lemma 3.1) and by plain LLE's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.batches import Batch
from ._numerics.cloud import TOO_THIN
from ._numerics.inputs import Array, Refusal, as_matrix, as_neighborhoods, non_negative
from ._numerics.neighbors import TIE
from ._numerics.svd import RANK_TOLERANCE, left_svd, without

DEFAULT_REG = 1e-3
LEAST_BALANCE = 1e-10  # 1 − α below this is α = 1
ONE_SIDED = (
    "No weights exist for {}: α = 1, as the neighbours lie on a hyperplane that misses the point. "
    "Take more neighbours, or remove the point if it is an outlier, or remove duplicate rows "
    "among its neighbours."
)


def ldr_rule(U1: Array, singular_values: Array, ones: Array) -> Array:
    """Lemma 3.1: w = P1/(1′P1), where P = I − U1·U1′. It is 0 where no weights exist.

    For m neighbourhoods: U1 is (m, K, d), `singular_values` (m, d + 1), and `ones` (m, K).
    """
    # Where λ_d = λ_{d+1}, U1 is not unique. Leaving the tied columns out gives the shortest w.
    untied = singular_values[:, :-1] > (1 + TIE) * singular_values[:, -1:]
    P1 = without(U1 * untied[:, None, :], ones) * ones
    total = P1.sum(axis=1)  # K(1 − α)
    exist = (total >= LEAST_BALANCE * ones.sum(axis=1)) & ~_is_thin(singular_values)
    return P1 / np.where(exist, total, np.inf)[:, None]


def lle_rule(batch: Batch, reg: float) -> Array:
    """w is (G + reg·trace(G)·I)⁻¹1 over its sum, where G = X_i X_i′."""
    w = batch.ridge_solution(reg)
    return w / w.sum(axis=1, keepdims=True)


def ldr_weights(X_i: ArrayLike, d: int) -> Array:
    """The paper's weights: the shortest w with Σw = 1 that rebuilds the point in d dimensions.

    `X_i` is (K, D), the neighbours minus the point, or a stack (..., K, D). Returns (..., K).

    >>> ldr_weights([[-1, 0], [1, 0], [3, 0]], d=1).round(3)
    array([0.583, 0.333, 0.083])
    """
    X_i, d = as_neighborhoods(X_i, d)
    batch = Batch.in_any_units(X_i)
    U1, singular_values = batch.leading_svd(d)
    w = ldr_rule(U1, singular_values, batch.ones)
    require_weights(w.sum(axis=1) == 0, singular_values, "neighbourhood" if X_i.ndim > 2 else None)
    return w.reshape(X_i.shape[:-1])


def lle_weights(X_i: ArrayLike, reg: float = DEFAULT_REG) -> Array:
    """Plain LLE's weights: minimise ‖w'X_i‖² + reg·‖X_i‖_F²·‖w‖² with Σw = 1.

    Shapes are as in `ldr_weights`. Where `reg=0` leaves many minimisers, this is the shortest.

    >>> lle_weights([[-1, 0], [3, 0]], reg=0).round(3)
    array([0.75, 0.25])
    """
    X_i, reg = as_matrix(X_i, "X_i", allow_stack=True), non_negative("reg", reg)
    empty = np.asarray(~X_i.any(axis=(-2, -1)))
    _refuse(empty, TOO_THIN.format(d=1), "neighbourhood" if X_i.ndim > 2 else None)
    return lle_rule(Batch.in_any_units(X_i), reg).reshape(X_i.shape[:-1])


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


def spectrum(X_i: Array, d: int) -> Spectrum:
    U, values = left_svd(X_i)
    return Spectrum(U[..., :d], np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1))


def require_weights(missing: Array, singular_values: Array, noun: str | None) -> None:
    """Say why the paper's weights are `missing`: the rank is below d, or α = 1."""
    d = singular_values.shape[1] - 1
    _refuse(missing & _is_thin(singular_values), TOO_THIN.format(d=d), noun)
    _refuse(missing, ONE_SIDED, noun)


def _is_thin(singular_values: Array) -> Array:
    return singular_values[:, -2] <= RANK_TOLERANCE * singular_values[:, 0]


def _refuse(bad: Array, message: str, noun: str | None) -> None:
    if bad.any() and noun:
        raise Refusal.naming(np.flatnonzero(bad), message, noun)
    if bad.any():
        raise Refusal(message.format("X_i"))
