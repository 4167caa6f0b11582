"""The experiments of the introduction: where plain LLE goes wrong, and what the paper changes."""

from functools import cache, lru_cache

import numpy as np

from .. import Array, samples
from ..embedding import Embedding, embed
from ..recovery import aligned, in_square
from ..stability import A1_RATIO
from ..weights import spectrum
from .ledger import Hypothesis

ALONG_SPIRAL, ALONG_RING = np.linspace(0, 1, 60), np.linspace(0, 1, 40)
DEGREES = np.random.default_rng(0).permutation(np.linspace(0, 270, 300))  # of the photographs


def spiral(eps: float) -> Array:
    """Over a turn of a spiral, about 1 in radius, with noise ε in each coordinate."""
    return samples.with_noise(in_square(samples.spiral(0.02 + 0.5 * ALONG_SPIRAL)), eps)


def ring(eps: float) -> Array:
    """Three quarters of the unit circle, with noise ε in each coordinate."""
    X = samples.ring(ALONG_RING)
    return samples.with_noise(X / np.linalg.norm(X[0]), eps)


def arc(K: int, bend: float, eps: float) -> Array:
    """X_i (K, 2), for even K: neighbours up to 1 away on each side, along an arc of curvature
    `bend`, with noise ε in each coordinate."""
    angle = bend * np.delete(np.linspace(-1, 1, K + 1), K // 2)
    return samples.with_noise(np.c_[np.sin(angle), 1 - np.cos(angle)] / bend, eps)


def flattened(X_i: Array) -> Array:
    """The neighbours dropped onto the line through the point that fits them best."""
    U1 = spectrum(X_i, 1).U1
    return U1 @ (U1.T @ X_i)


@cache
def _clean_photographs_and_noise() -> tuple[Array, Array]:
    X = samples.photographs(DEGREES)
    return X, samples.with_noise(np.zeros_like(X), 1)


@lru_cache(2)
def photographs(eps: float) -> Array:
    """One row of pixels for each of DEGREES, with noise ε in each pixel."""
    X, noise = _clean_photographs_and_noise()
    return X + eps * noise


def unrolled(X: Array, K: int, reg: float | None) -> Embedding:
    """X on a line: by plain LLE with the regulariser `reg`, or for None by the paper's rule."""
    return embed(X, 1, K=K) if reg is None else embed(X, 1, K=K, method="lle", reg=reg)


def facing(embedding: Embedding, truth: Array) -> Array:
    """The embedding's coordinate, with the sign that makes it rise with the truth."""
    # The square settles the sign of a symmetric fold, which is uncorrelated with the truth.
    share = (truth - truth.min()) / np.ptp(truth)
    return aligned(embedding.Y[:, 0], share + 0.1 * share**2)


def neighbor_table(embedding: Embedding) -> Array:
    """Each point's K neighbours: (n, K)."""
    return embedding.W.indices.reshape(len(embedding.Y), -1)


def checked(X: Array, K: int, reg: float | None, truth: Array) -> tuple[Array, list[Hypothesis]]:
    """The coordinate that `unrolled` finds, facing the truth, and the hypotheses at their worst."""
    embedding = unrolled(X, K, reg)
    lamps = hypotheses(X, neighbor_table(embedding))
    return facing(embedding, truth), lamps


def hypotheses(X: Array, table: Array, rows: Array | None = None) -> list[Hypothesis]:
    """(A1) and (A2) for a curve, at the worst of `rows`, or of all points."""
    where = "worst " if rows is None else ""
    rows = np.arange(len(X)) if rows is None else rows
    X_i = X[table[rows]] - X[rows, None]
    # X_i X_i' has the same U as X_i and squared singular values, and for images is far smaller.
    local = spectrum(X_i @ X_i.mT, 1)
    thickness = round(float(np.max(local.lambda_next / local.lambda_d)), 10)
    return [
        Hypothesis(f"(A1) flat: {where}λ₂²/λ₁²", thickness, "<", A1_RATIO),
        Hypothesis(f"(A2) balanced: {where}α", round(float(local.alpha.max()), 6), "<", 1),
    ]


def linear_share(y: Array, X: Array) -> float:
    """The share of the variance of y that a linear projection of X explains."""
    basis = np.linalg.qr(X - X.mean(axis=0)).Q
    return float(np.sum((y @ basis) ** 2) / (len(y) * y.var()))
