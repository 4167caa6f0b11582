"""From W to coordinates in which rounding decides nothing: the points settle every free choice."""

import numpy as np
from scipy import sparse

from .cloud import Cloud
from .inputs import Array, Refusal, generic
from .solver import lowest_modes

UNRESOLVED = 1e-13  # rounding mixes eigenvectors whose values of √μ are this close
MOST_TIED = 64


def coordinates(cloud: Cloud, W: sparse.csr_array) -> tuple[Array, Array]:
    """The lowest d + 1 eigenvalues, and Y (n, d)."""
    X, d = cloud.X, cloud.d
    linear, scrambled = _functions_of_position(cloud, d + 1)
    eigenvalues, modes = lowest_modes(W, d + 1, linear + scrambled, spare=1)
    if _levels(eigenvalues[-2:], 1e-3)[-1] == 0:
        eigenvalues, modes = _across_a_tie(cloud, W)
    Y, levels = modes[:, :d].copy(), _levels(eigenvalues[:d])
    columns = X[:, :: X.shape[1] // 32 + 1]
    columns = columns - columns[0]
    columns /= max(columns.max(), -columns.min()) or 1
    probes = np.hstack([Y.T @ columns, 1e-4 * Y.T @ scrambled[:, :d]])
    for level in range(levels[-1] + 1):
        equal = levels == level
        Y[:, equal] = Y[:, equal] @ _facing(probes[equal])
    return eigenvalues[: d + 1], Y


def _functions_of_position(cloud: Cloud, count: int) -> tuple[Array, Array]:
    """Linear ones (n, count), and ones as good as random that still travel with their rows."""
    heights = generic(count, cloud.X.shape[1]) @ cloud.X.T
    heights -= heights.mean(axis=1, keepdims=True)
    heights /= heights.std(axis=1, keepdims=True)
    k = np.arange(count)[:, None]
    return heights.T, np.sin(heights * (997 + 89 * k) + 1 + (1 + k) * cloud.copies.number).T


def _levels(eigenvalues: Array, share: float = 1e-7) -> Array:
    """A label for each eigenvalue, from 0 up, which equal ones share."""
    roots = np.sqrt(eigenvalues)
    return np.cumsum([False, *(np.diff(roots) > share * roots[1:] + UNRESOLVED)])


def _across_a_tie(cloud: Cloud, W: sparse.csr_array) -> tuple[Array, Array]:
    """Of the eigenvectors that tie with the d-th, put first those along which X varies most."""
    n, d = len(cloud.X), cloud.d
    for extra in (4, 16, MOST_TIED):
        count = min(d + extra, n - 1)
        eigenvalues, modes = lowest_modes(W, count, np.add(*_functions_of_position(cloud, count)))
        levels = _levels(eigenvalues)
        tied = np.flatnonzero(levels == levels[d - 1])
        if tied[-1] < d:
            return eigenvalues, modes
        if tied[-1] < count - 1 or count == n - 1:
            centred = cloud.X - cloud.X.mean(axis=0)
            along = modes[:, tied].T @ centred
            axes, spreads, _ = np.linalg.svd(np.c_[along, np.zeros((len(tied), len(tied)))], False)
            gap = spreads[d - 1 - tied[0]] - spreads[d - tied[0]]
            if gap > 1e-6 * n**0.5 * np.linalg.norm(centred):
                modes[:, tied] = modes[:, tied] @ axes
                return eigenvalues, modes
            break
    raise Refusal(
        f"Eigenvalues {tied[0] + 1} to {tied[-1] + 1} are equal to within rounding, and nothing in "
        f"the points says which to keep for d = {d}. The usual causes are a symmetric shape, such "
        "as a closed loop, and weights that fit exactly. Try another d, or a larger K or reg."
    )


def _facing(probes: Array) -> Array:
    """The rotation whose axes follow the first sizeable columns of `probes` (k, many)."""
    axes = []
    for _ in probes:
        lengths = np.linalg.norm(probes, axis=0)
        first = np.argmax(lengths > 0.0731 * lengths.max())  # a ratio no symmetry produces
        axes.append(probes[:, first] / lengths[first])
        probes = probes - np.outer(axes[-1], axes[-1] @ probes)
    return np.transpose(axes)
