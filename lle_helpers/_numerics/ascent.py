"""The search for the noise that moves a neighbourhood's weights most."""

import numpy as np

from .inputs import Array


def steepest_noise(U: Array, values: Array, Vt: Array, w: Array, d: int) -> Array:
    """For X_i = U·diag(values)·Vt, with weights w."""
    # Noise outside the row space of X_i has no first-order effect, so work within it. The
    # vector 1 joins the basis of columns, and one spare direction stands for all the rest.
    spare = np.sin(np.arange(1.0, len(w) + 1) ** 2)
    basis = np.linalg.qr(np.c_[U, w, spare])[0]
    basis[:, : len(values)] = U
    derivative = _Derivative(values, d, basis.sum(axis=0))

    # The size of the change is a maximum over unit vectors v of v'·dw(E). For a given v the
    # best E is the orthogonal factor of the gradient; for a given E the best v is along dw(E).
    axes = np.eye(basis.shape[1])
    v = np.r_[
        axes[max(0, d - 4) : d + 4], axes[-2:], np.sin(np.outer([1, 2, 3], spare[: len(axes)]))
    ]
    gain = np.zeros(len(v))
    for round_ in range(300):
        left, strengths, right = np.linalg.svd(derivative.gradient(v), full_matrices=False)
        E = (left * (strengths > 1e-7 * strengths[:, :1])[:, None, :]) @ right
        v = derivative.change(E)
        before, gain = gain, np.linalg.norm(v, axis=1)
        v /= np.maximum(gain, np.finfo(float).tiny)[:, None]
        # Of equally bad noises, prefer the one with no part that does nothing.
        best = np.argmax(gain / gain.max() - 1e-6 * np.round(np.sum(E**2, axis=(1, 2))))
        if round_ >= 8 and gain[best] - before[best] <= 1e-7 * gain[best]:
            break
    worst = basis @ E[best] @ Vt
    return worst * np.sign(np.einsum("k,kj,j", spare, worst, np.cos(np.arange(Vt.shape[1]))) or 1)


class _Derivative:
    """dw/dε as a linear map of E, with both written in the singular bases of X_i.

    To first order u_a (a ≤ d) tilts towards u_b (b > d) by (λ_a E_ba + λ_b E_ab)/(λ_a² − λ_b²).
    """

    def __init__(self, values: Array, d: int, ones: Array) -> None:
        self.d, self.rank = d, len(values)
        self.top, self.rest = (
            values[:d],
            np.r_[values[d:], np.zeros(len(ones) - self.rank)][:, None],
        )
        self.gaps = self.top**2 - self.rest**2
        self.inside, self.outside = ones[:d], ones[d:]
        unit = np.r_[np.zeros(d), self.outside] / np.linalg.norm(self.outside)
        # w = P1/‖P1‖² is an inversion, whose derivative is a reflection up to scale.
        self.reflection = np.eye(len(ones)) - 2 * np.outer(unit, unit)

    def change(self, E: Array) -> Array:
        d = self.d
        tilt = self.top * E[:, d:, :d]
        tilt[:, : self.rank - d] += self.rest[: self.rank - d] * E[:, :d, d:].mT
        tilt /= self.gaps
        return -np.concatenate([self.outside @ tilt, tilt @ self.inside], axis=1) @ self.reflection

    def gradient(self, v: Array) -> Array:
        """The adjoint of `change`."""
        d, v = self.d, -v @ self.reflection
        tilt = (self.outside[:, None] * v[:, None, :d] + v[:, d:, None] * self.inside) / self.gaps
        E = np.zeros((*v.shape, self.rank))
        E[:, d:, :d] = self.top * tilt
        E[:, :d, d:] = (self.rest * tilt)[:, : self.rank - d].mT
        return E
