"""A step of inverse iteration on M = A'A, where A = I − W, among centred vectors."""

import numpy as np
from scipy import sparse

from .factors import factor
from .gram_schmidt import orthonormal_rows
from .inputs import Array
from .progress import report

MAX_MISFIT = 0.3  # of a rough solve; an eigenvalue that float32 cannot see gives about 1
MAX_ROUGH_STEPS = 60


class Inverse:
    """M⁻¹ = A⁻¹A′⁻¹ from an LU factor. A rough one that falls short gives way to an exact one."""

    def __init__(self, W: sparse.csr_array) -> None:
        self._W, self._ones, self._steps = W, np.ones(W.shape[0]), 0
        self._factor(may_be_rough=True)

    def of(self, vectors: Array) -> Array:
        """Orthonormal rows that span M⁻¹ times the orthonormal rows of `vectors`, in order."""
        self._steps += 1
        if self.rough:
            if self._steps <= MAX_ROUGH_STEPS and (better := self._corrected(vectors)) is not None:
                return orthonormal_rows(better, self._ones)
            del self._solve  # free its memory first
            self._factor(may_be_rough=False)
        half_way = orthonormal_rows(self._solve(vectors.T, True).T, self._left_null)
        return orthonormal_rows(self._solve(half_way.T, False).T, self._ones)

    def _factor(self, may_be_rough: bool) -> None:
        report("factoring I − W")
        self._solve, self.rough = factor(self._W, may_be_rough)
        self._left_null = self._solve(self._ones[:, None], True)[:, 0].astype(float)

    @np.errstate(all="ignore")  # an overflow is just a misfit
    def _corrected(self, vectors: Array) -> Array | None:
        """θM⁻¹v = v − M⁻¹(Mv − θv), with θ = v′Mv; None if the factor is too rough for this A.

        Only the correction passes through the factor, so its error fades as v converges.
        """
        W, V, null = self._W, vectors.T, self._left_null
        images = V - W @ V
        residuals = images - W.T @ images - V * np.sum(images**2, axis=0)
        half_way = self._solve(residuals, True)
        half_way = half_way - np.outer(null, null @ half_way / (null @ null))
        corrections = self._solve(half_way, False).astype(float)
        misfit = np.linalg.norm(corrections - W @ corrections - half_way, axis=0)
        near = np.all(misfit <= MAX_MISFIT * np.linalg.norm(half_way, axis=0))
        return vectors - corrections.T if near else None
