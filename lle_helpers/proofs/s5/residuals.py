"""(26) to (29): arc length is almost a fixed point of W, so the lowest eigenvalue is tiny."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from ... import Array
from ..ledger import Hypothesis, Step
from .curve import Curve


class Residuals:
    """How well each point's weights rebuild its arc length."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.sizes = np.abs(curve.A(curve.z))
        self.unit = curve.curvature**2 * curve.r**3
        self.inner = np.abs(np.arange(curve.n) - (curve.n - 1) / 2) < curve.n / 2 - curve.k
        self.inner_rms, self.end_rms = (
            float(np.sqrt(np.mean(self.sizes[part] ** 2))) for part in (self.inner, ~self.inner)
        )
        reach = np.abs(curve.z[curve.table] - curve.z[:, None]).max(axis=1)
        self.bounds = 7 / 6 * curve.curvature**2 * reach**3 * abs(curve.W).sum(axis=1)
        self.gentle = Hypothesis("turn κt", curve.curvature * float(reach.max()), "≤", np.pi / 4)

    def steps(self) -> list[Step]:
        c, norm = self.curve, np.linalg.norm
        cube, tightest = self.unit, np.argmax(self.sizes / self.bounds)
        total, claimed = np.sum(self.sizes**2), c.noiseless.holds and self.gentle.holds
        size, bound = self.sizes[tightest], self.bounds[tightest]
        return [
            Step("(26)", "residual ≤ (7/6)κ²t³‖w‖₁, where tightest", size, bound, "≤", claimed, 0),
            Step("(27)", "inner rms ≈ κ²r³/√k", self.inner_rms, cube / c.k**0.5, "≈", claimed, 0),
            Step(
                "(28)", "‖Az‖² ≈ κ⁴r⁶(n/k + k)", total, cube**2 * (1 / c.r + c.k), "≈", claimed, 0
            ),
            Step("(29)", "‖AY‖ ≤ ‖AZ‖", float(norm(c.A(c.Y))), float(norm(c.A(c.Z))), rounding=0),
            Step("so", "μ₁ ≈ κ⁴r⁷", c.mu1, cube**2 * c.r, "≈", claimed, 0),
        ]


@lru_cache(2)
def residual_sweep(shape: str, n: int, counts: Sequence[int], seeds: int) -> Array:
    """The rms residual at end points and at inner points, over κ²r³: (2, seeds, counts)."""
    each = (Residuals(Curve(shape, n, K, seed=seed)) for seed in range(seeds) for K in counts)
    found = [(one.end_rms / one.unit, one.inner_rms / one.unit) for one in each]
    return np.transpose(found).reshape(2, seeds, len(counts))


def eigenvalue_from_M(curve: Curve) -> float:
    """The size of μ₁ as a usual solver finds it, from M = A'A. Below 1e-16 it is rounding noise."""
    A = sparse.eye_array(curve.n, format="csr") - curve.W
    # The shift lets a singular M be factored. A power of two adds no rounding of its own.
    shift = -(2.0**-43)
    values = eigsh(A.T @ A, 2, sigma=shift, v0=1 + curve.Z, ncv=6, return_eigenvectors=False)
    return float(np.abs(values).max())


@lru_cache(2)
def eigenvalue_sweep(shape: str, sizes: Sequence[int], K: int, seeds: int) -> Array:
    """μ₁, μ₂, and μ₁ as found from M: (3, seeds, sizes)."""
    curves = (Curve(shape, n, K, seed=seed) for seed in range(seeds) for n in sizes)
    found = [(curve.mu1, curve.mu2, eigenvalue_from_M(curve)) for curve in curves]
    return np.transpose(found).reshape(3, seeds, len(sizes))
