"""Theorem 5.2: the paper's weights almost reproduce the true coordinates."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import Array, samples
from ..embedding import nearest
from ..recovery import standardized
from ..weights import ldr_weights, spectrum
from .ledger import Step


def lengths(vectors: Array) -> Any:
    return np.linalg.norm(vectors, axis=-1)


class Map(NamedTuple):
    """A conformal map of the unit disc, with the constants that the proof takes from it."""

    f: Callable[[Array], Array]  # (..., 2) to (..., 3)
    B: float  # the largest acceleration along a line at unit speed
    c_min: float

    def jacobian(self, z: Array) -> Array:
        z, step = z[..., None, :], 1e-5 * np.eye(2)
        return (self.f(z + step) - self.f(z - step)).mT / 2e-5


def roll(curvature: float) -> Map:
    """The disc rolled up with no stretching, opening upwards."""

    def f(z: Array) -> Array:
        return samples.cylinder(curvature * z)[..., [1, 2, 0]] * [1, 1, -1] / curvature

    return Map(f, curvature, 1.0)


BOWL = Map(samples.fishbowl, 4.0, 1.0)
MAPS = {"bowl": BOWL, "cylinder": roll(1.5), "flat fan": Map(samples.flat_exp, np.e, np.e**-2)}
PLACE = np.array([0.55, 0])


class Fit:
    """The proof's quantities, for one neighbourhood or a stack of them.

    `delta` (..., K, 2) holds the neighbours' true coordinates minus z, and `noise` is added to X_i.
    A neighbourhood along the first axis, which is a side view, has d = 1.
    """

    def __init__(
        self, surface: Map, z: Array, delta: Array, noise: Array | None = None, d: int = 2
    ) -> None:
        self.surface, self.z, self.delta, self.K = surface, z, delta, delta.shape[-2]
        clean = surface.f(z[..., None, :] + delta) - surface.f(z[..., None, :])
        self.N = np.zeros_like(clean) if noise is None else noise
        self.X_i, self.J = clean + self.N, surface.jacobian(z)
        self.R = clean - delta @ self.J.mT
        self.c = lengths(self.J[..., 0]) ** 2
        self.r, self.t = lengths(clean).max(axis=-1), lengths(delta).max(axis=-1)
        self.w, self.local = ldr_weights(self.X_i, d), spectrum(self.X_i, d)
        self.V1 = self.X_i.mT @ self.local.U1 / self.local.singular_values[..., None, :d]
        self.alpha, self.e = self.local.alpha, -self.averaged(delta)

    def averaged(self, rows: Array) -> Array:
        return np.sum(self.w[..., None] * rows, axis=-2)

    @property
    def eps_i(self) -> Array:
        return np.linalg.norm(self.N, 2, axis=(-2, -1)) / self.K**0.5

    @property
    def bound(self) -> Array:
        """The main proof's bound on ‖e‖, with noise, before t is traded for r."""
        return (self.surface.B * self.t**2 + 2 * self.eps_i) / np.sqrt(self.c * (1 - self.alpha))

    @property
    def sharper_bound(self) -> Array:
        bending = self.surface.B / 2 * self.averaged_square
        least_stretch = np.linalg.svd(self.V1.mT @ self.J, compute_uv=False)[..., -1]  # √c cos θ
        return (bending + self.eps_i / np.sqrt(1 - self.alpha)) / least_stretch

    @property
    def averaged_square(self) -> Array:
        """Σ |w_j| ‖δ_j‖²."""
        return np.sum(np.abs(self.w) * lengths(self.delta) ** 2, axis=-1)

    def steps(self) -> list[Step]:
        """The ledger of one neighbourhood. Every row holds under noise."""
        e, w, thin = lengths(self.e), lengths(self.w), float(self.local.lambda_next)
        a, b = (self.averaged(rows) @ self.J / self.c for rows in (self.X_i, self.R + self.N))
        taylor = self.K**0.5 * self.surface.B * self.t**2 / 2
        walk = lengths(self.averaged(self.X_i))
        missed = float(np.linalg.norm(self.R + self.N, 2))
        return [
            Step("Step 1", "‖R‖ ≤ √K Bt²/2", float(np.linalg.norm(self.R, 2)), taylor),
            Step("(16)", "‖e‖ = ‖a − b‖", e, lengths(a - b), "=", rounding=1e-9),
            Step("(17)", "‖e‖² ≤ (‖a‖ + ‖b‖)²", e**2, (lengths(a) + lengths(b)) ** 2),
            Step("Step 3", "‖Xᵢ′w‖ ≤ ‖w‖ × size of the heights", walk, w * thin),
            Step("Step 4", "size of the heights ≤ ‖R + noise‖", thin, missed),
            Step("(15)", "K ‖w‖² (1 − α) = 1", float(self.K * w**2 * (1 - self.alpha)), 1, "="),
            Step("main", "‖e‖ ≤ (Bt² + 2εᵢ)/√(c(1 − α))", e, float(self.bound)),
            Step("sharper", "‖e‖ ≤ our sharper bound", e, float(self.sharper_bound)),
        ]


def patch(K: int) -> Array:
    """K points spread evenly over the unit disc, with no preferred direction."""
    seeds = np.sqrt(np.arange(K) + 0.5) * np.exp(1j * np.arange(K) * np.pi * (3 - 5**0.5))
    return standardized(np.c_[seeds.real, seeds.imag]) / 2


def slid(surface: Map, z: Array, delta: Array, alpha: float, r: float | None = None) -> Fit:
    """The neighbours `delta`, slid until their imbalance on the surface is `alpha`.

    Given `r`, they are also scaled to that radius. As f is nearly linear, a few rounds settle it.
    """
    d = 2 if delta[:, 1].any() else 1
    way = np.array([-0.5, 0.75**0.5]) if d == 2 else np.ones(1)
    for _ in range(20):
        fit = Fit(surface, z, delta, d=d)
        flat = (fit.X_i @ fit.V1 @ fit.V1.T @ fit.J / fit.c)[:, :d]
        precision = way @ np.linalg.solve(np.atleast_2d(np.cov(flat.T, bias=True)), way)
        move = way * np.sqrt(alpha / (1 - alpha) / precision) - flat.mean(axis=0)
        scale = 1 if r is None else r / fit.r
        if lengths(move) / fit.t + abs(scale - 1) < 1e-4:
            break
        delta = scale * (delta + np.pad(move, (0, 2 - d)))
    return fit


def noise_rows(K: int, eps: float, draws: int = 1) -> Array:
    """(draws, K, 3): each neighbour's noise, minus the noise of the point itself."""
    noise = samples.with_noise(np.zeros((draws, K + 1, 3)), eps)
    return noise[:, 1:] - noise[:, :1]


def sample(surface: Map, n: int, K: int, seed: int = 0) -> Fit:
    """n uniform points of the disc, each with the K that are nearest to it on the surface."""
    Z = samples.disc(n, seed)
    return Fit(surface, Z, Z[nearest(surface.f(Z), K).indices.reshape(n, K)] - Z[:, None])
