"""Do the hypotheses of the proofs hold on these points?"""

import textwrap
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.cloud import Cloud, Graph
from ._numerics.coordinates import UNRESOLVED, coordinates
from ._numerics.distortion import strain, unrolled_by_paths
from ._numerics.inputs import Array, Refusal, name_rows
from ._numerics.progress import memory_advice, watched
from ._numerics.svd import RANK_TOLERANCE
from .embedding import imbalances, ldr_fit, lle_matrix
from .recovery import recovery_error
from .stability import is_flat, tolerated_noise
from .weights import DEFAULT_REG, require_weights

TOLERATED_CHANGE = 0.1
# Rules of thumb, not theorems. docs/performance.md says how they were checked.
MOST_POINTS = 0.9
THICK = 0.3
STRAINED_ALPHA = 0.95
SEPARATED = 0.01
FEW_POINTS = 0.04
DISTORTED = 0.08
CLEARLY_LESS = 0.05


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """Arrays have one entry a point. Where a point has no weights, `alpha` is 1."""

    d: int
    neighbor_counts: Array
    thickness: Array  # λ_{d+1}/λ_d; 1 where the neighbours span fewer than d directions
    alpha: Array
    noise_tolerance: Array  # ε, in the units of X, that provably moves w by at most 10% of ‖w‖
    duplicate: Array  # whether the row repeats an earlier one
    row_names: Array  # what the advice calls each row
    constant_columns: Array  # their positions
    smaller_d: int | None  # a dimension below d that suits the points
    pieces: Array  # sizes, largest first
    closed_groups: Array
    least_K: int | None  # what mends a broken graph; None if it is sound or too much is needed
    least_radius: float | None
    refusal: str | None = None  # what `embed` would say; then the rest are None
    eigenvalues: Array | None = None  # the embedding's d and the next
    Y: Array | None = None  # the embedding by the paper's weights
    distortion: float | None = None  # an estimate of Y's recovery error
    plain_distortion: float | None = None  # plain LLE's, which is tried where Y is distorted

    @property
    def a1(self) -> Array:
        return is_flat(self.thickness)

    @property
    def a2(self) -> Array:
        return self.alpha < 1

    @property
    def eigenvalue_ratio(self) -> float | None:
        """The embedding's last eigenvalue over the next. Near 1, a rival is as good."""
        if self.eigenvalues is None:
            return None
        last, following = self.eigenvalues[-2:]
        return float(last / following) if following**0.5 - last**0.5 > UNRESOLVED else 1.0

    @property
    def small_closed_group(self) -> bool:
        """Such a group can shrink to a spot while every other check passes."""
        return bool(self.closed_groups[0] < MOST_POINTS * len(self.alpha))

    @property
    def thick_rows(self) -> Array:
        """Where the neighbours are far from flat, worst first. One such row can bend all of Y."""
        rows = np.flatnonzero(self.thickness > THICK)
        return rows[np.argsort(-self.thickness[rows].round(6), kind="stable")]

    @property
    def carrying_rows(self) -> Array:
        """The rows that hold half of the variance of a column of Y, if they are few."""
        if self.Y is None:
            return np.arange(0)
        squares = self.Y**2
        order = np.argsort(-squares, axis=0)
        held = np.take_along_axis(squares, order, axis=0).cumsum(axis=0)
        counts = np.sum(held < len(squares) / 2, axis=0) + 1
        few = counts.min() <= FEW_POINTS * len(squares)
        return order[: counts.min() * few, counts.argmin()]

    @property
    def plain_is_better(self) -> bool:
        plain, paper = self.plain_distortion, self.distortion or 0
        return plain is not None and plain < paper - CLEARLY_LESS

    @property
    def verdict(self) -> str:
        """One of "sound", "doubtful" and "refused"."""
        return "refused" if self.refusal else "doubtful" if self._doubts() else "sound"

    @property
    def advice(self) -> list[str]:
        notes = [self.refusal] if self.refusal else self._doubts()
        notes = notes or ["Most points meet the hypotheses, and no rival comes close."]
        if self.plain_is_better:
            notes.append(
                "Plain LLE distorts these points less: its error is about "
                f'{self.plain_distortion:.2f}, against {self.distortion:.2f}. Try method="lle".'
            )
        if not self.refusal and len(strained := np.flatnonzero(self.alpha > STRAINED_ALPHA)):
            notes.append(
                f"α is above {STRAINED_ALPHA} at {self._name(strained)}, where the weights "
                "extrapolate. Look for outliers or gaps there."
            )
        if len(repeats := np.flatnonzero(self.duplicate)):
            notes.append(
                f"An earlier row is repeated at {self._name(repeats)}. To drop repeats and keep "
                "the order, index X and its labels with ~report.duplicate."
            )
        if len(self.constant_columns):
            notes.append(
                f"Nothing varies in {name_rows(self.constant_columns, 'column')}. That changes "
                "no distance, but leave such columns out before dividing by the deviation."
            )
        if self.d > 1 and not self.refusal:
            notes.append(
                "For d > 1 the proofs promise a continuous embedding, not an undistorted one. "
                "Compare it with modified LLE or LTSA."
            )
        return notes

    def _doubts(self) -> list[str]:
        doubts = []
        if self.smaller_d:
            doubts.append(
                f"The points seem to follow a {self.smaller_d}-dimensional shape, so the weights "
                f"for d = {self.d} fit its curvature or noise. Use d = {self.smaller_d}."
            )
        elif self.a1.mean() < MOST_POINTS:
            doubts.append(
                f"Many neighbourhoods are not nearly {self.d}-dimensional, so the proofs do not "
                "vouch for the result. If noise is the cause, widen them; if curvature, narrow "
                "them or add points. Otherwise try a larger d."
            )
        if 0 < len(self.thick_rows) < len(self.alpha) / 2 and not self.smaller_d:
            doubts.append(
                f"The neighbours are far from flat at {self._name(self.thick_rows)} (worst "
                "first), and the embedding can bend or fold there. Look for a corner, a "
                "near-crossing or a stray point."
            )
        if len(self.carrying_rows):
            doubts.append(
                "A few points carry the embedding: half of a coordinate's variance is in "
                f"{self._name(self.carrying_rows)}. Drop them if they are outliers, or take more "
                "neighbours."
            )
        if (self.eigenvalue_ratio or 0) >= SEPARATED:
            doubts.append(
                "Another embedding fits the weights nearly as well, so this one may be bent or "
                "folded. The usual causes are noise, a closed loop, and neighbours across a gap."
            )
        if self.small_closed_group:
            doubts.append(
                f"A group of only {self.closed_groups[0]:,} points has no neighbour outside "
                "itself, so it may shrink to a spot. Take more neighbours."
            )
        if (self.distortion or 0) > DISTORTED and not doubts:
            doubts.append(
                "The embedding stretches some parts more than others: its error is about "
                f"{self.distortion:.2f}. Try another K or d."
            )
        return doubts

    def _name(self, rows: Array) -> str:
        return name_rows(self.row_names[rows])

    def _findings(self) -> list[tuple[str, str]]:
        n, tolerance = len(self.alpha), self.noise_tolerance
        largest = "above 0.999" if 0.999 < self.alpha.max() < 1 else f"{self.alpha.max():.3g}"
        eigenvalues = "not computed"
        if (ratio := self.eigenvalue_ratio) is not None:
            size = "under 1e-06" if ratio < 1e-6 else f"{ratio:.2g}"
            eigenvalues = f"last over next is {size}: {'not ' * (ratio >= SEPARATED)}separated"
        graph = f"{_counted(self.pieces, 'piece')}; {_counted(self.closed_groups, 'closed group')}"
        return [
            ("(A1) flat", f"holds at {self.a1.sum():,} of {n:,} points"),
            (
                "(A2) balanced",
                f"holds at {self.a2.sum():,} of {n:,} points; largest α is {largest}",
            ),
            ("Noise tolerated", f"median {np.median(tolerance):.2g}, least {tolerance.min():.2g}"),
            ("Duplicate rows", f"{self.duplicate.sum():,}"),
            ("Neighbour graph", graph),
            ("Eigenvalues", eigenvalues),
            ("Verdict", self.verdict),
        ]

    def __repr__(self) -> str:
        table = [f"{name:17}{finding}" for name, finding in self._findings()]
        return "\n".join(
            [
                *table,
                *(textwrap.fill(f"- {note}", 88, subsequent_indent="  ") for note in self.advice),
            ]
        )

    def _repr_html_(self) -> str:
        left = 'style="text-align: left"'
        rows = (
            f"<tr><th {left}>{a}</th><td {left}>{escape(b)}</td></tr>" for a, b in self._findings()
        )
        notes = (f"<li>{escape(note)}</li>" for note in self.advice)
        return f"<table>{''.join(rows)}</table><ul>{''.join(notes)}</ul>"


def _counted(sizes: Array, noun: str) -> str:
    return f"1 {noun}" if len(sizes) == 1 else f"{len(sizes):,} {noun}s, {name_rows(sizes, 'size')}"


@memory_advice()
def diagnose(
    X: ArrayLike,
    d: int,
    *,
    K: int | None = None,
    radius: float | None = None,
    row_names: ArrayLike | None = None,
) -> Diagnosis:
    """Check the rows of `X` (n, D) against the proofs' hypotheses. Arguments are as in `embed`.

    Points that `embed` refuses are described. Only malformed or oversized input raises.
    The advice counts rows from 0, unless `row_names` gives each a name or number.

    >>> report = diagnose([[0], [1], [3], [100], [101], [103]], 1, K=2)
    >>> report.verdict, report.pieces.tolist(), report.least_K
    ('refused', [3, 3], 3)
    """
    cloud = Cloud.of(X, d, K, radius)
    n = len(cloud.X)
    names = np.arange(n) if row_names is None else np.array(row_names, dtype=object)
    if names.shape != (n,):
        raise Refusal(f"row_names must name each of the {n} rows of X; got shape {names.shape}.")
    return watched(lambda: _diagnosis(cloud, names), cloud.is_large)


def _diagnosis(cloud: Cloud, names: Array) -> Diagnosis:
    X, d, graph = cloud.X, cloud.d, Graph(cloud)
    W, singular_values, missing = ldr_fit(X, graph.neighbors, d)
    alpha = np.where(missing, 1.0, imbalances(W))
    this, following = singular_values[:, :-1], singular_values[:, 1:]
    spanned = this > RANK_TOLERANCE * this[:, :1]
    thickness = np.divide(following, this, out=np.ones_like(this), where=spanned)  # for 1 to d
    flat_below_d = np.flatnonzero(is_flat(thickness[:, :-1]).mean(axis=0) >= MOST_POINTS) + 1
    tolerance = tolerated_noise(this[:, -1] - following[:, -1], alpha, TOLERATED_CHANGE)
    report = Diagnosis(
        d=d,
        neighbor_counts=graph.neighbors.counts,
        thickness=thickness[:, -1],
        alpha=alpha,
        noise_tolerance=np.ldexp(tolerance, cloud.exponent),
        duplicate=cloud.copies.number > 0,
        row_names=names,
        constant_columns=np.flatnonzero(np.ptp(X, axis=0) == 0),
        smaller_d=int(flat_below_d[0]) if len(flat_below_d) else None,
        pieces=graph.pieces,
        closed_groups=graph.closed,
        least_K=graph.least_K,
        least_radius=graph.least_radius,
    )
    try:
        neighbors = graph.sound_neighbors()
        require_weights(missing, singular_values, "row")
        eigenvalues, Y = coordinates(cloud, W)
    except Refusal as error:
        message = str(error).replace(name_rows(error.rows), name_rows(names[error.rows]), 1)
        return replace(report, refusal=message)
    by_paths = unrolled_by_paths(X, neighbors, d, cloud.copies.key)

    def distortion_of(Y: Array) -> float:
        # Paths bend round the holes of a shape that Y may unroll perfectly, with no strain.
        return min(recovery_error(Y, by_paths), strain(X, neighbors, Y, cloud.copies.key))

    report = replace(report, eigenvalues=eigenvalues, Y=Y, distortion=(found := distortion_of(Y)))
    # With no spare column every check passes, even on a noisy curve. Its winding paths tell.
    if X.shape[1] == d > 1 and not report.smaller_d and recovery_error(Y, by_paths) > DISTORTED:
        report = replace(report, smaller_d=d - 1)
    if found > DISTORTED:
        with suppress(Refusal):
            plain = coordinates(cloud, lle_matrix(X, neighbors, DEFAULT_REG))[1]
            report = replace(report, plain_distortion=distortion_of(plain))
    return report
