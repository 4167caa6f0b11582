"""The hypotheses on a reader's own points, and the stability of a reader's own weight rule."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components

from .. import Array, Refusal, samples
from .._numerics.inputs import MAX_POINTS, as_matrix, intrinsic_dimension, well_scaled, whole_number
from ..diagnosis import MOST_POINTS, Diagnosis, diagnose
from ..embedding import embed, nearest
from ..recovery import aligned
from .ledger import Hypothesis

LIVE_ROWS, LIVE_COLUMNS = 1000, 1024
REMEMBERED = 24

Rule = Callable[[Array, int], Any]


@dataclass(frozen=True)
class Trial:
    """One choice of K and ε. An embedding is None where `embed` would refuse."""

    report: Diagnosis
    shadow: Array  # (n, 2): the noisy points, seen along the clean points' widest directions
    piece: Array  # which piece of the neighbour graph each point is in
    paper: Array | None
    plain: Array | None

    @property
    def hypotheses(self) -> list[Hypothesis]:
        report = self.report
        # A lamp must not round an α that holds up to 1.
        alpha = min(float(report.alpha.max()), 0.9999) if report.a2.all() else 1.0
        closed = report.closed_groups
        share = float(closed[0] / len(report.alpha))
        return [
            Hypothesis("(A1) share of flat points", float(report.a1.mean()), "≥", MOST_POINTS),
            Hypothesis("(A2) largest α", alpha, "<", 1),
            Hypothesis("closed groups", len(closed), "≤", 1)
            if len(closed) > 1
            else Hypothesis("share in the closed group", share, "≥", MOST_POINTS),
        ]


class Study:
    """A private copy of some points, cut down until it can be embedded as a slider moves."""

    def __init__(
        self, X: ArrayLike, d: Any, truth: ArrayLike | None = None, max_rows: int = LIVE_ROWS
    ) -> None:
        X, self._exponent = well_scaled(as_matrix(X, "X"))
        self.shape = n, D = X.shape
        self.d = intrinsic_dimension(d, D)
        max_rows = whole_number("max_rows", max_rows, self.d + 2, MAX_POINTS, "at least d + 2")
        self.rows = np.sort(np.random.default_rng(0).choice(n, min(n, max_rows), replace=False))
        self.X = X[self.rows]
        diagnose(self.X[: self.d + 2], self.d, K=self.d + 1)  # refuses too few rows
        self.truth = None if truth is None else _as_truth(truth, n, self.d)[self.rows]
        if max(len(self.rows), LIVE_COLUMNS) < D:
            self.X = _in_own_span(self.X)

        centred = self.X - self.X[0]
        centred -= centred.mean(axis=0)
        self.radius = float(np.sqrt(np.mean(np.sum(centred**2, axis=1))))
        self._noise = samples.with_noise(
            np.zeros_like(centred), self.radius / centred.shape[1] ** 0.5
        )
        widest = _widest_directions(centred, max(self.d, 2))
        self._shadow, self._noise_shadow = centred @ widest, self._noise @ widest[:, :2]
        # Mixing the directions settles the sign of an embedding that is symmetric in one of them.
        mixed = self._shadow[:, : self.d] + 0.1 * self._shadow.sum(axis=1, keepdims=True)
        self._facing = mixed if self.truth is None else self.truth
        self._trials: dict[tuple[int, float], Trial] = {}

    def points(self, eps: float) -> Array:
        """The rows, each moved at random by about ε times their rms distance from their mean."""
        return self.X + eps * self._noise if eps else self.X

    def trial(self, K: int, eps: float) -> Trial:
        trial = self._trials.pop((K, eps), None) or self._run(K, eps)
        self._trials[K, eps] = trial
        if len(self._trials) > REMEMBERED:
            del self._trials[next(iter(self._trials))]
        return trial

    def _run(self, K: int, eps: float) -> Trial:
        X = self.points(eps)
        report, piece = diagnose(X, self.d, K=K), np.zeros(len(X), dtype=int)
        report = replace(report, noise_tolerance=np.ldexp(report.noise_tolerance, self._exponent))
        if len(report.pieces) > 1:
            piece = connected_components(nearest(X, K).matrix(), connection="weak")[1]
        paper = None if report.Y is None else aligned(report.Y, self._facing)
        try:
            plain = aligned(
                embed(X, self.d, K=K, method="lle").Y, self._facing if paper is None else paper
            )
        except Refusal:
            plain = None
        return Trial(report, self._shadow[:, :2] + eps * self._noise_shadow, piece, paper, plain)


def _as_truth(truth: ArrayLike, n: int, d: int) -> Array:
    column = np.ndim(truth) == 1
    Z = as_matrix(np.asarray(truth)[:, None] if column else truth, "truth")
    if Z.shape != (n, d):
        raise Refusal(
            f"truth must hold d = {d} coordinates for each of the {n} rows of X; got shape "
            f"{np.shape(truth)}."
        )
    Z = well_scaled(Z)[0]
    if np.linalg.matrix_rank(Z - Z[0]) < d:
        raise Refusal(f"truth must vary in d = {d} directions. Leave it out if it is not known.")
    return Z


def _in_own_span(X: Array) -> Array:
    """The same n points in n columns. No distance changes, and equal rows stay equal."""
    distinct, place = np.unique(X, axis=0, return_inverse=True)
    turned = np.asarray(np.linalg.qr((distinct - X[0]).T, mode="r")).T[place.ravel()]
    return np.pad(turned, ((0, 0), (0, len(X) - len(distinct))))


def _widest_directions(centred: Array, count: int) -> Array:
    """The first principal axes (D, count), nearly: enough for a picture, and quick for any D."""
    sketch = np.random.default_rng(0).standard_normal((centred.shape[1], count + 10))
    for _ in range(3):
        sketch = np.linalg.qr(centred.T @ (centred @ sketch)).Q
    axes = sketch @ np.linalg.svd(centred @ sketch, full_matrices=False).Vh[:count].T
    return np.pad(axes, ((0, 0), (0, count - axes.shape[1])))


def inverse_distance(X_i: Array, d: int) -> Array:
    """An example of a rule: nearer neighbours count for more."""
    closeness = 1 / np.linalg.norm(X_i, axis=1)
    return closeness / closeness.sum()


def require_function(rule: Any) -> None:
    if not callable(rule):
        raise Refusal("Pass the rule itself, a function of X_i and d, without calling it.")


def weights_by(rule: Rule, X_i: Array, d: int) -> Array:
    """The K weights that `rule` gives, or a Refusal that says what is wrong with it."""
    K = len(X_i)
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            answer = rule(X_i.copy(), d)
    except Exception as error:
        raise Refusal(
            f"Called as rule(X_i, d), with X_i of shape {X_i.shape} and d = {d}, your rule raised "
            f"{type(error).__name__}: {error}"
        ) from error
    if answer is None or answer is ...:
        raise Refusal("Your rule returned no weights. End it with `return w`.")
    try:
        w = np.array(answer).squeeze()
        w = w.astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise Refusal(f"Your rule must return real numbers, not {answer!r:.40}.") from error
    if w.shape != (K,):
        raise Refusal(
            f"Your rule must return one weight for each of the K = {K} rows of X_i; it returned "
            f"shape {np.shape(answer)}."
        )
    if not np.abs(w).max() < 1e100:
        raise Refusal("Your rule returned NaN, infinity or a vast weight. Does it divide by zero?")
    if abs(w.sum() - 1) > 1e-6 * np.abs(w).sum():
        raise Refusal(f"Your weights sum to {w.sum():.6g}, not 1. Divide them by their sum.")
    return w


class RuleTest:
    """A rule's weights on one neighbourhood, before and after noise εE."""

    def __init__(self, rule: Rule, X_i: Array, E: Array, d: int) -> None:
        self.rule, self.X_i, self.E, self.d = rule, X_i, E, d
        self.w = weights_by(rule, X_i, d)
        if self.change(0) > 1e-9 * np.linalg.norm(self.w):
            raise Refusal(
                "Your rule gave two answers for the same neighbourhood, so the effect of noise "
                "cannot be measured. If it draws random numbers, fix the seed inside it."
            )

    def noisy(self, eps: float) -> Array:
        return weights_by(self.rule, self.X_i + eps * self.E, self.d)

    def change(self, eps: float) -> float:
        return float(np.linalg.norm(self.noisy(eps) - self.w))

    @property
    def miss(self) -> float:
        """How far the rebuilt point is from x_i in the best plane, over the neighbours' rms."""
        flat = self.X_i @ np.linalg.svd(self.X_i).Vh[: self.d].T
        return float(np.linalg.norm(self.w @ flat) / np.sqrt(np.mean(np.sum(flat**2, axis=1))))
