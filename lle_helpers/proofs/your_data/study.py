"""The hypotheses on a reader's own points, cut down until they embed as a slider moves."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import dijkstra

from ... import Array, Diagnosis, Refusal, diagnose, embed, samples
from ..._numerics.inputs import (
    MAX_POINTS,
    as_matrix,
    generic,
    intrinsic_dimension,
    well_scaled,
    whole_number,
)
from ...diagnosis import MOST_POINTS
from ...embedding import distances, nearest
from ..ledger import Hypothesis

LIVE_ROWS = 1000


def hypotheses(report: Diagnosis) -> list[Hypothesis]:
    # A lamp must not round an α that holds up to 1.
    alpha = min(float(report.alpha.max()), 0.9999) if report.a2.all() else 1.0
    return [
        Hypothesis("(A1) share of flat points", float(report.a1.mean()), "≥", MOST_POINTS),
        Hypothesis("(A2) largest α", alpha, "<", 1),
    ]


def in_deviations(X: Array) -> Array:
    """Each column over its standard deviation. A constant column becomes 0."""
    X = X / np.where(X.any(axis=0), np.abs(X).max(axis=0), 1)  # so that no square overflows
    return (X - X[0]) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


class Study:
    """A private copy of at most `max_rows` of the points. Messages call rows by their `names`."""

    def __init__(
        self, X: Array, d: Any, names: Array, truth: ArrayLike | None, max_rows: int
    ) -> None:
        n, D = X.shape
        self.d = intrinsic_dimension(d, D)
        max_rows = whole_number("max_rows", max_rows, self.d + 2, MAX_POINTS, "at least d + 2")
        self.rows = np.sort(np.random.default_rng(0).choice(n, min(n, max_rows), replace=False))
        X, self._exponent = well_scaled(X)
        self.X, self.names = X[self.rows], names[self.rows]
        diagnose(self.X[: self.d + 2], self.d, K=self.d + 1)  # refuses too few rows
        self.truth = None if truth is None else _as_truth(truth, n, self.d)[self.rows]

        centred = self.X - self.X.mean(axis=0)
        self._noise = samples.with_noise(np.zeros_like(centred), np.mean(centred**2) ** 0.5)
        self._widest = _widest_directions(centred, max(self.d, 2))
        shadow = centred @ self._widest
        # Mixing the directions settles the sign of an embedding that is symmetric in one of them.
        mixed = shadow[:, : self.d] + 0.1 * shadow.sum(axis=1, keepdims=True)
        self.facing = mixed if self.truth is None else self.truth
        self.report, self.plain = lru_cache(24)(self._report), lru_cache(24)(self._plain)

    def points(self, eps: float) -> Array:
        """The rows, each moved at random by about ε times their rms distance from their mean."""
        return self.X + eps * self._noise if eps else self.X

    def shadow(self, eps: float) -> Array:
        return self.points(eps) @ self._widest[:, :2]

    def walk(self, K: int, eps: float) -> Array:
        """How far each point is from one end, by steps between neighbours, on a scale of 0 to 1."""
        X = self.points(eps)
        near = nearest(X, K)
        steps = near.matrix(distances(X, np.arange(len(X)).repeat(K), near.indices))
        end = dijkstra(steps, directed=False, indices=self.facing.argmax()).argmax()
        lengths = dijkstra(steps, directed=False, indices=end)
        return lengths / (lengths.max() or 1)

    def _report(self, K: int, eps: float) -> Diagnosis:
        report = diagnose(self.points(eps), self.d, K=K, row_names=self.names)
        return replace(report, noise_tolerance=np.ldexp(report.noise_tolerance, self._exponent))

    def _plain(self, K: int, eps: float) -> Array:
        return embed(self.points(eps), self.d, K=K, method="lle").Y


def _as_truth(truth: ArrayLike, n: int, d: int) -> Array:
    Z = as_matrix(truth, "truth", allow_column=True)
    if Z.shape != (n, d) or np.linalg.matrix_rank(in_deviations(Z)) < d:
        raise Refusal(
            f"truth must hold d = {d} independent coordinates for each of the {n} rows; got shape "
            f"{Z.shape}. Leave it out if it is not known."
        )
    return Z


def _widest_directions(centred: Array, count: int) -> Array:
    """The first principal axes (D, count), nearly: enough for a picture, and quick for any D."""
    sketch = np.random.default_rng(0).standard_normal((centred.shape[1], count + 10))
    for _ in range(3):
        sketch = np.linalg.qr(centred.T @ (centred @ sketch)).Q
    axes = sketch @ np.linalg.svd(centred @ sketch, full_matrices=False).Vh[:count].T
    axes *= np.sign(generic(1, len(axes)) @ axes)  # the SVD leaves each sign to chance
    return np.pad(axes, ((0, 0), (0, count - axes.shape[1])))
