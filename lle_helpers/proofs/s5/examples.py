"""The small cases that the pictures of S5 are drawn from."""

import numpy as np

from ... import Array, samples
from ...embedding import embed
from ...recovery import aligned, standardized
from .curve import Curve


def relaxed(y: Array, rounds: int) -> Array:
    """In each round, every value but the outer two moves halfway to its neighbours' midpoint."""
    for _ in range(rounds):
        y = np.r_[y[0], np.convolve(y, [0.25, 0.5, 0.25], "valid"), y[-1]]
    return y


def even_window(K: int, alpha: float) -> Array:
    """K evenly spaced offsets (K, 1) with deviation 1, slid sideways to have imbalance `alpha`."""
    return standardized(np.arange(K))[:, None] + np.sqrt(alpha / (1 - alpha))


def filled_in(curve: Curve, ends: Array) -> Array:
    """The vector that equals `ends` at the end points, and has no residual at any inner point."""
    equations = np.eye(curve.n) - curve.inner[:, None] * curve.W.toarray()
    return np.linalg.solve(equations, np.where(curve.inner, 0, ends))


class Roll:
    """A swiss roll's points X, its true coordinates Z and its embedding Y."""

    def __init__(self, n: int, K: int, seed: int = 0) -> None:
        self.X, Z = samples.swiss_roll(n, seed)
        self.Z, self.Y = Z - Z.mean(axis=0), aligned(embed(self.X, 2, K=K).Y, Z)

    def harmonic_fit(self, degree: int) -> Array:
        """The nearest thing to Y among harmonic polynomials of Z. Degree 1 means affine."""
        powers = np.vander(self.Z @ [1, 1j] / np.abs(self.Z).max(), degree + 1, increasing=True)
        basis = np.c_[powers.real, powers.imag[:, 1:]]
        return basis @ np.linalg.lstsq(basis, self.Y)[0]
