"""Large matrices go through SciPy's BLAS, as the factors do.

NumPy brings a second BLAS with threads of its own. Idle threads spin for a tenth of a second, so
using both in turn can stall a small machine for longer than the whole embedding takes.
"""

from types import ModuleType

import numpy as np
import scipy.linalg
from scipy.linalg import get_blas_funcs

from .inputs import Array

UNTHREADED = 64  # NumPy works through a stack of matrices of up to this size on one thread


def linalg_for(stack: Array) -> ModuleType:
    """NumPy's routines are quicker on a stack of small matrices."""
    return np.linalg if stack.shape[-1] <= UNTHREADED else scipy.linalg


def row_products(left: Array, right: Array, factor: float = 1.0) -> Array:
    """factor · left @ right.T, for C-ordered matrices."""
    if left is not right:
        return get_blas_funcs("gemm", dtype=left.dtype)(factor, right.T, left.T, trans_a=True).T
    return mirrored(get_blas_funcs("syrk", dtype=left.dtype)(factor, left.T, trans=True).T)


def mirrored(lower: Array) -> Array:
    whole = np.add(lower, lower.T, order="C")
    np.fill_diagonal(whole, lower.diagonal())
    return whole
