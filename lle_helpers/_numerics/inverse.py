"""A step of inverse iteration on M = A'A, where A = I − W, among centred vectors."""

import numpy as np
from scipy import sparse

from .factors import factor
from .gram_schmidt import orthonormal_rows, squared_lengths
from .inputs import Array
from .progress import report

MAX_MISFIT = 0.3  # of a rough solve; an eigenvalue that float32 cannot see gives about 1
MAX_ROUGH_STEPS = 60


def times_A(W: sparse.sparray, rows: Array) -> Array:
    """(I − W)v for each row v. SciPy multiplies a few vectors quickest one at a time."""
    return np.array([v - W @ v for v in rows])


class Inverse:
    """M⁻¹ = A⁻¹A′⁻¹ from an LU factor. A rough one that falls short gives way to an exact one."""

    def __init__(self, W: sparse.csr_array) -> None:
        self._W, self._transposed, self._ones, self._steps = W, W.T, np.ones(W.shape[0]), 0
        self._factor(may_be_rough=True)

    def of(self, vectors: Array, finished: int = 0) -> Array:
        """Orthonormal rows that span M⁻¹ times the orthonormal rows of `vectors`, in order.

        The first `finished` are eigenvectors already, and are kept as they are.
        """
        return orthonormal_rows([*vectors[:finished], *self._step(vectors[finished:])], self._ones)

    def _step(self, vectors: Array) -> Array:
        self._steps += 1
        if self.rough:
            if self._steps <= MAX_ROUGH_STEPS and (better := self._corrected(vectors)) is not None:
                return better
            del self._solve  # free its memory first
            self._factor(may_be_rough=False)
        half_way = orthonormal_rows(self._solve(vectors.T, True).T, self._left_null)
        return self._solve(half_way.T, False).T

    def _factor(self, may_be_rough: bool) -> None:
        report("factoring I − W")
        self._solve, self.rough = factor(self._W, may_be_rough)
        self._left_null = self._solve(self._ones[:, None], True)[:, 0].astype(float)

    @np.errstate(all="ignore")  # an overflow is just a misfit
    def _corrected(self, vectors: Array) -> Array | None:
        """θM⁻¹v = v − M⁻¹(Mv − θv), with θ = v′Mv; None if the factor is too rough for this A.

        Only the correction passes through the factor, so its error fades as v converges.
        """
        images, null = times_A(self._W, vectors), self._left_null
        residuals = times_A(self._transposed, images) - vectors * squared_lengths(images)[:, None]
        half_way = self._solve(residuals.T, True).T
        half_way = half_way - (half_way @ null / (null @ null))[:, None] * null
        corrections = self._solve(half_way.T, False).T.astype(float)
        misfit = squared_lengths(times_A(self._W, corrections) - half_way)
        near = np.all(misfit <= MAX_MISFIT**2 * squared_lengths(half_way))
        return vectors - corrections if near else None
