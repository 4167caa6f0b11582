"""Neighbourhoods and manifolds whose truth is known. The same arguments give the same points."""

from importlib.resources import files

import numpy as np
from scipy import ndimage

from ._numerics.inputs import Array
from .recovery import standardized


def neighborhood(K: int, alpha: float, *, d: int = 2, D: int = 6, gap: float = 0.0) -> Array:
    """X_i (K, D) with imbalance `alpha`, for d = 1 or 2. The first d columns are the tangent.

    The singular values do not depend on K or α: λ_1 = 1, λ_2 = 0.8 if d = 2, and λ_{d+1}/λ_d is
    `gap`. As α grows, the neighbours gather to one side of the point, along column d − 1.
    """
    k = np.arange(K)
    sunflower = np.sqrt(k + 0.5) * np.exp(1j * k * np.pi * (3 - np.sqrt(5)))
    spread = standardized(np.c_[sunflower.real, sunflower.imag][:, :d]) / np.sqrt(K)
    U1 = spread.copy()
    U1[:, -1] = np.sqrt(1 - alpha) * spread[:, -1] + np.sqrt(alpha / K)
    values = np.array([1.0, 0.8])[:d]
    X_i = np.zeros((K, D))
    X_i[:, :d] = U1 * values
    if gap:
        bowl = np.sum(spread**2, axis=1)
        bowl -= U1 @ (U1.T @ bowl)
        X_i[:, d] = gap * values[-1] * bowl / np.linalg.norm(bowl)
    return X_i


def unit_noise(K: int, D: int, seed: int = 0) -> Array:
    """A random E (K, D) with ‖E‖₂ = 1."""
    E = np.random.default_rng(seed).standard_normal((K, D))
    return E / np.linalg.norm(E, 2)


def with_noise(X: Array, eps: float, seed: int = 0) -> Array:
    """X plus Gaussian noise of standard deviation `eps` in each coordinate: one draw, scaled."""
    return X + eps * np.random.default_rng([seed, 1]).standard_normal(X.shape)


def arc_lengths(n: int, seed: int = 0, beta: float = 0.0) -> Array:
    """n sorted random positions z in [0, 1], with density in proportion to exp(βz)."""
    u = np.sort(np.random.default_rng(seed).random(n))
    return np.log1p(u * np.expm1(beta)) / beta if beta else u


def ring(z: Array, turn: float = 0.75) -> Array:
    """Points (n, 2) at arc lengths z in [0, 1] along `turn` of a circle, with unit speed."""
    angle = 2 * np.pi * turn * z
    return np.c_[np.cos(angle), np.sin(angle)] / (2 * np.pi * turn)


def helix(z: Array) -> Array:
    """Two turns of (cos t, sin t, t/4), scaled to unit length and speed: (n, 3)."""
    t = 4 * np.pi * z
    return np.c_[np.cos(t), np.sin(t), t / 4] / (4 * np.pi * np.hypot(1, 1 / 4))


def spiral(z: Array) -> Array:
    """Two turns of Archimedes' spiral, scaled to unit length and speed: (n, 2)."""
    start, end = _spiral_length(np.pi * np.array([1, 5]))
    length = start + z * (end - start)
    t = np.sqrt(2 * length)
    for _ in range(5):  # Newton's method, which reaches rounding error in four steps
        t -= (_spiral_length(t) - length) / np.hypot(1, t)
    return np.c_[t * np.cos(t), t * np.sin(t)] / (end - start)


def _spiral_length(t: Array) -> Array:
    return (t * np.hypot(1, t) + np.arcsinh(t)) / 2


def disc(n: int, seed: int = 0) -> Array:
    """n uniform points Z (n, 2) in the unit disc. A larger n keeps the earlier points."""
    area, turn = np.random.default_rng(seed).random((n, 2)).T
    return np.sqrt(area)[:, None] * np.c_[np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)]


def fishbowl(Z: Array) -> Array:
    """The plane wrapped on the unit sphere: conformal, with c = 4/(1 + ‖z‖²)²."""
    square = np.sum(Z**2, axis=-1, keepdims=True)
    return np.concatenate([2 * Z, square - 1], axis=-1) / (1 + square)


def cylinder(Z: Array) -> Array:
    """The plane rolled up: an isometry."""
    return np.stack([np.cos(Z[..., 0]), np.sin(Z[..., 0]), Z[..., 1]], axis=-1)


def flat_exp(Z: Array) -> Array:
    """The complex exponential: conformal, with c = exp(2z₁), and its image is flat."""
    image = np.exp(Z[..., 0] + 1j * Z[..., 1])
    return np.stack([image.real, image.imag, np.zeros(image.shape)], axis=-1)


def swiss_roll(n: int, seed: int = 0) -> tuple[Array, Array]:
    """Points X (n, 3), drawn as in scikit-learn, and their true flat coordinates Z (n, 2)."""
    u, v = np.random.default_rng(seed).random((n, 2)).T
    t, height = 1.5 * np.pi * (1 + 2 * u), 21 * v
    return np.c_[t * np.cos(t), height, t * np.sin(t)], np.c_[_spiral_length(t), height]


def photographs(degrees: Array, size: int = 32) -> Array:
    """A round, blurred crop of one photograph turned by each angle: (n, size²), from 0 to 1.

    The picture is scikit-image's `camera`, by Lav Varshney (CC0).
    """
    with (files("lle_helpers") / "data" / "camera.npy").open("rb") as file:
        picture = np.load(file) / 255
    side = len(picture)
    picture = ndimage.gaussian_filter(picture, side / size)
    down, across = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j].reshape(2, -1)
    turned = (across + 1j * down) * np.exp(1j * np.radians(degrees))[:, None]
    places = (np.stack([turned.imag, turned.real]) + 1) * (side - 1) / 2
    return ndimage.map_coordinates(picture, places, mode="nearest") * (np.hypot(down, across) <= 1)
