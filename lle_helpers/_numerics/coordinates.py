"""From W to coordinates that do not depend on units, origin or the order of rows."""

import numpy as np
from scipy import sparse

from ..recovery import standardized
from .cloud import Cloud
from .copies import heights
from .gram_schmidt import squared_lengths
from .inputs import Array
from .inverse import times_A
from .solver import ZERO, lowest_modes


def coordinates(cloud: Cloud, W: sparse.csr_array, spare: int = 0) -> tuple[Array, Array]:
    """The lowest d + `spare` eigenvalues and Y (n, d), with every free choice of sign or
    rotation settled by the points."""
    X, d = cloud.X, cloud.d
    # Built by rows: NumPy is slow along a short axis.
    linear = np.array([cloud.copies.key, *heights(X, range(1, d + spare)).T]).T
    phase = 1 + np.outer(1.0 + np.arange(d + spare), cloud.copies.number).T
    linear = (linear - linear.mean(axis=0)) / linear.std(axis=0)
    # As good as random numbers to the solver, but they travel with their rows.
    scrambled = np.sin(linear * (997 + 89 * np.arange(d + spare)) + phase)
    Y = standardized(linear[:, :d])
    eigenvalues = np.sort(squared_lengths(times_A(W, Y.T))) / len(Y)
    # Where W reproduces the points exactly, as on flat data, no other answer can do better.
    exact = eigenvalues[-1] < 1e-20 and _is_rounding(eigenvalues[-1], linear[:, :d], W)
    if spare or not exact:
        eigenvalues, modes = lowest_modes(W, d + spare, linear + scrambled, spare)
        Y = Y if exact else modes[:, :d]
    columns = X[:, :: X.shape[1] // 32 + 1]
    columns = columns - columns[0]
    columns /= max(columns.max(), -columns.min()) or 1
    probes = np.hstack([Y.T @ columns, 1e-4 * Y.T @ scrambled[:, :d]])
    roots = np.sqrt(eigenvalues[:d])
    distinct = (np.diff(roots) > 1e-8 * roots[1:] + ZERO**0.5) & (not exact)
    for equal in np.split(np.arange(d), np.flatnonzero(distinct) + 1):
        Y[:, equal] = Y[:, equal] @ _facing(probes[equal])
    return eigenvalues, Y


def _is_rounding(eigenvalue: float, linear: Array, W: sparse.csr_array) -> bool:
    """Large weights magnify rounding, and so does standardising nearly parallel columns."""
    spreads = np.linalg.svd(linear, compute_uv=False)
    thinness, weight = spreads[-1] / spreads[0], max(1.0, np.abs(W.data).max())
    return bool(thinness > 1e-7 and eigenvalue * thinness**2 < ZERO * weight**2)


def _facing(probes: Array) -> Array:
    """The rotation whose axes follow the first sizeable columns of `probes` (k, many)."""
    axes = []
    for _ in probes:
        lengths = np.linalg.norm(probes, axis=0)
        first = np.argmax(lengths > 0.0731 * lengths.max())  # a ratio no symmetry produces
        axes.append(probes[:, first] / lengths[first])
        probes = probes - np.outer(axes[-1], axes[-1] @ probes)
    return np.transpose(axes)
