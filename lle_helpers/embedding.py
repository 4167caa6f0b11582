"""From points to their embedding."""

from dataclasses import dataclass

from numpy.typing import ArrayLike
from scipy import sparse

from ._numerics.cloud import Cloud
from ._numerics.coordinates import coordinates
from ._numerics.graph import groups
from ._numerics.inputs import Array, Refusal, non_negative
from ._numerics.neighbors import Neighbors, distances, nearest, windows, within
from ._numerics.progress import watched
from ._numerics.solver import lowest_modes
from ._numerics.weight_matrix import imbalances, ldr_matrix, lle_matrix
from .weights import DEFAULT_REG

__all__ = [
    "Embedding",
    "Neighbors",
    "distances",
    "embed",
    "groups",
    "imbalances",
    "ldr_matrix",
    "lle_matrix",
    "lowest_modes",
    "nearest",
    "windows",
    "within",
]


@dataclass(frozen=True)
class Embedding:
    Y: Array  # (n, d), centred, with Y'Y/n = I
    eigenvalues: Array  # (d,), of M = (I − W)'(I − W), lowest first, without the constant's zero
    W: sparse.csr_array  # (n, n); row i holds the weights of point i


def embed(
    X: ArrayLike,
    d: int,
    *,
    K: int | None = None,
    radius: float | None = None,
    method: str = "ldr",
    reg: float = DEFAULT_REG,
) -> Embedding:
    """Embed the rows of `X` (n, D) in `d` dimensions.

    Give either `K` nearest neighbours or a `radius`. `method` is "ldr" for the paper's weights,
    or "lle" for plain LLE with the regulariser `reg`.

    >>> import numpy as np
    >>> t = np.linspace(0, 4, 50)
    >>> y = embed(np.c_[np.cos(t), np.sin(t)], 1, K=4).Y[:, 0]
    >>> bool(abs(np.corrcoef(y, t)[0, 1]) > 0.9999)
    True
    """
    if not isinstance(method, str) or method not in ("ldr", "lle"):
        raise Refusal(f'method must be "ldr" or "lle"; got {method!r}.')
    reg = non_negative("reg", reg)
    if method == "ldr" and reg != DEFAULT_REG:
        raise Refusal('reg has no effect with method="ldr". Leave it out, or use method="lle".')
    return watched(lambda: embed_cloud(Cloud.of(X, d, K, radius), method, reg))


def embed_cloud(cloud: Cloud, method: str, reg: float = DEFAULT_REG) -> Embedding:
    cloud.require_sound_graph()
    if method == "ldr":
        W = ldr_matrix(cloud.X, cloud.neighbors, cloud.d)
    else:
        W = lle_matrix(cloud.X, cloud.neighbors, reg)
    eigenvalues, Y = coordinates(cloud, W)
    return Embedding(Y, eigenvalues, W)
