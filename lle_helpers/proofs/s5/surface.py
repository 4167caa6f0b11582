"""Why Theorem 5.4 stops at curves: on a surface, many curved functions equal their own average."""

import numpy as np

from ... import Array, samples
from ...embedding import embed
from ...recovery import aligned


class Roll:
    """A swiss roll's true coordinates Z and its embedding Y, both (n, 2)."""

    def __init__(self, n: int, K: int, eps: float = 0.0, seed: int = 0) -> None:
        X, Z = samples.swiss_roll(n, seed)
        Y = embed(samples.with_noise(X, eps, seed), 2, K=K).Y
        self.Z, self.Y = Z - Z.mean(axis=0), aligned(Y, Z)

    def harmonic_fit(self, degree: int) -> Array:
        """The nearest thing to Y among harmonic polynomials of Z. Degree 1 means affine."""
        powers = np.vander(self.Z @ [1, 1j] / np.abs(self.Z).max(), degree + 1, increasing=True)
        basis = np.c_[powers.real, powers.imag[:, 1:]]
        return basis @ np.linalg.lstsq(basis, self.Y)[0]

    def unexplained(self, degree: int) -> float:
        return float(np.sqrt(np.mean((self.Y - self.harmonic_fit(degree)) ** 2)))
