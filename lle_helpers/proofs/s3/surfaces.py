"""Conformal maps of the unit disc, with the constants that the proof takes from each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ... import Array, samples

TIGHT_TURN = 3.05  # just under π, so the two edges of the roll nearly meet


def lengths(vectors: Array) -> Array:
    """Norms along the last axis: several times quicker than `norm` when that axis is short."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


@dataclass(frozen=True)
class Surface:
    """Every function takes stacks of points z (..., 2)."""

    f: Callable[[Array], Array]
    jacobian: Callable[[Array], Array]  # (..., 3, 2)
    acceleration: Callable[[Array, Array], Array]  # max ‖D²f[v, v]‖, v a unit, within t of z
    arc: Callable[[Array, Array], Array]  # the distance from f(z) to f(τ) along the surface
    c_min: float

    @property
    def C(self) -> float:
        """The constant in e_i ≤ C r_i²/√(1 − α)."""
        B_max = float(self.acceleration(np.zeros(2), np.array(1.0)))
        return np.pi**2 * B_max / (4 * self.c_min**1.5)

    def scaled(self, factor: float) -> "Surface":
        """The same surface, `factor` times as large."""
        return Surface(
            lambda z: factor * self.f(z),
            lambda z: factor * self.jacobian(z),
            lambda z, t: factor * self.acceleration(z, t),
            lambda z, tau: factor * self.arc(z, tau),
            factor**2 * self.c_min,
        )


def _fishbowl() -> Surface:
    f = samples.fishbowl

    def jacobian(z: Array) -> Array:
        to_pole = np.array([0, 0, 1]) - f(z)
        stretch = 2 / (1 + lengths(z) ** 2)
        return stretch[..., None, None] * (np.eye(3, 2) + to_pole[..., None] * z[..., None, :])

    def arc(z: Array, tau: Array) -> Array:
        chord = 2 * lengths(tau - z) / np.sqrt((1 + lengths(z) ** 2) * (1 + lengths(tau) ** 2))
        return 2 * np.arcsin(np.minimum(chord / 2, 1))

    return Surface(
        f, jacobian, lambda z, t: 4 / (1 + np.maximum(lengths(z) - t, 0) ** 2) ** 1.5, arc, 1.0
    )


def _roll(turn: float) -> Surface:
    """The disc rolled, with no stretching, through `turn` radians either way."""

    def jacobian(z: Array) -> Array:
        J = np.zeros((*z.shape[:-1], 3, 2))
        angle = turn * z[..., 0]
        J[..., 0, 0], J[..., 1, 0], J[..., 2, 1] = -np.sin(angle), np.cos(angle), 1
        return J

    return Surface(
        lambda z: samples.cylinder(turn * z) / turn,
        jacobian,
        lambda z, t: np.full(np.shape(t), turn),
        lambda z, tau: lengths(tau - z),
        1.0,
    )


def _flat_exp() -> Surface:
    f = samples.flat_exp
    return Surface(
        f,
        lambda z: np.stack([f(z), f(z)[..., [1, 0, 2]] * [-1, 1, 0]], axis=-1),
        lambda z, t: np.exp(np.minimum(z[..., 0] + t, 1)),
        lambda z, tau: lengths(f(tau) - f(z)),  # the image of the unit disc is flat and convex
        float(np.exp(-2)),
    )


SURFACES = {
    "fishbowl": _fishbowl(),
    "cylinder": _roll(1.0),
    "flat exp": _flat_exp(),
    "tight roll": _roll(TIGHT_TURN),
}
