"""Do the hypotheses of the proofs hold on these points?"""

import textwrap
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.blas import linalg_for
from ._numerics.cloud import Cloud
from ._numerics.coordinates import coordinates
from ._numerics.inputs import Array, Refusal, name_rows
from ._numerics.progress import watched
from ._numerics.solver import ZERO
from ._numerics.weight_matrix import LDRFit, imbalances
from .stability import is_flat, tolerated_noise
from .weights import GRAM_TOLERANCE, Batch, spectrum

TOLERATED_CHANGE = 0.1
# Rules of thumb, not theorems. docs/api.md says how they were checked.
MOST_POINTS = 0.9
STRAINED_ALPHA = 0.95
SEPARATED = 0.01


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """Arrays have one entry a point. Where a point has no weights, `alpha` is 1."""

    d: int
    neighbor_counts: Array
    thickness: Array  # λ_{d+1}/λ_d; 1 where the neighbours span fewer than d directions
    alpha: Array
    noise_tolerance: Array  # ε, in the units of X, that provably moves w by at most 10% of ‖w‖
    duplicate: Array  # whether the row repeats an earlier one
    pieces: Array  # sizes, largest first
    closed_groups: Array
    least_K: int | None  # what mends a broken graph; None if it is sound or too much is needed
    least_radius: float | None
    eigenvalues: Array | None  # the embedding's d and the next; None where `embed` refuses
    Y: Array | None  # the embedding by the paper's weights
    refusal: str | None  # what `embed` would say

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
        return float(last / following) if following > ZERO else 1.0

    @property
    def small_closed_group(self) -> bool:
        """Such a group can shrink to a spot while every other check passes."""
        return bool(self.closed_groups[0] < MOST_POINTS * len(self.alpha))

    @property
    def verdict(self) -> str:
        """One of "sound", "doubtful" and "refused"."""
        return "refused" if self.refusal else "doubtful" if self._doubts() else "sound"

    @property
    def advice(self) -> list[str]:
        if self.refusal:
            return [self.refusal]
        notes = self._doubts() or ["Most points meet the hypotheses, and no rival comes close."]
        if len(strained := np.flatnonzero(self.alpha > STRAINED_ALPHA)):
            notes.append(
                f"α is above {STRAINED_ALPHA} at {name_rows(strained)}, where the weights "
                "extrapolate. Look for outliers or gaps there."
            )
        if self.d > 1:
            notes.append(
                "For d > 1 the proofs promise a continuous embedding, not an undistorted one. "
                "Compare it with modified LLE or LTSA."
            )
        return notes

    def _doubts(self) -> list[str]:
        doubts = []
        if self.a1.mean() < MOST_POINTS:
            doubts.append(
                f"Many neighbourhoods are not nearly {self.d}-dimensional, so the proofs do not "
                "vouch for the result. If noise is the cause, widen them; if curvature, narrow "
                "them or add points. Otherwise try a larger d."
            )
        if (self.eigenvalue_ratio or 0) >= SEPARATED:
            doubts.append(
                "Another embedding fits the weights nearly as well, so this one may be bent or "
                "folded. The usual causes are noise, a closed loop, and neighbours across a gap."
            )
        if self.small_closed_group:
            doubts.append(
                f"No neighbour arrow leaves a group of only {self.closed_groups[0]:,} points, so "
                "that group may shrink to a spot. Take more neighbours."
            )
        return doubts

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


def diagnose(
    X: ArrayLike, d: int, *, K: int | None = None, radius: float | None = None
) -> Diagnosis:
    """Check the rows of `X` (n, D) against the proofs' hypotheses. Arguments are as in `embed`.

    Points that `embed` refuses are described. Only malformed or oversized input raises.

    >>> report = diagnose([[0], [1], [3], [100], [101], [103]], 1, K=2)
    >>> report.verdict, report.pieces.tolist(), report.least_K
    ('refused', [3, 3], 3)
    """
    return watched(lambda: diagnose_cloud(Cloud.of(X, d, K, radius)))


def diagnose_cloud(cloud: Cloud) -> Diagnosis:
    n, d, counts = len(cloud.X), cloud.d, cloud.neighbors.counts
    around_gap = np.zeros((n, 2))

    def visit(rows: Array, batch: Batch) -> None:
        around_gap[rows] = _around_gap(batch, d)

    fit = LDRFit(cloud.X, cloud.neighbors, d, visit)
    spanning = ~fit.thin & (counts > d)
    alpha = np.where(spanning & ~fit.one_sided, imbalances(fit.unchecked), 1.0)
    thickness = np.ones(n)
    lambda_d, lambda_next = around_gap.T
    thickness[spanning] = lambda_next[spanning] / lambda_d[spanning]
    tolerance = tolerated_noise(lambda_d - lambda_next, alpha, TOLERATED_CHANGE)

    eigenvalues = Y = refusal = None
    try:
        cloud.require_sound_graph()
        eigenvalues, Y = coordinates(cloud, fit.matrix(), spare=1)
    except Refusal as error:
        refusal = str(error)
    mending = cloud.mending if len(cloud.lonely) or len(cloud.groups.closed) > 1 else None
    return Diagnosis(
        d=d,
        neighbor_counts=counts,
        thickness=thickness,
        alpha=alpha,
        noise_tolerance=np.ldexp(tolerance, cloud.exponent),
        duplicate=cloud.copies.number > 0,
        pieces=cloud.groups.pieces,
        closed_groups=cloud.groups.closed,
        least_K=int(mending) if mending and cloud.K else None,
        least_radius=None if cloud.K else mending,
        eigenvalues=eigenvalues,
        Y=Y,
        refusal=refusal,
    )


def _around_gap(batch: Batch, d: int) -> Array:
    """λ_d and λ_{d+1} of each neighbourhood: (m, 2)."""
    squares = linalg_for(batch.gram).eigvalsh(batch.gram)[:, ::-1]
    squares = np.c_[squares, np.zeros(len(squares))]
    values = np.sqrt(np.maximum(squares[:, d - 1 : d + 1], 0))
    for some in batch.in_parts(squares[:, d - 1] <= GRAM_TOLERANCE * squares[:, 0]):
        values[some] = spectrum(batch.points(some), d).singular_values[:, d - 1 : d + 1]
    return values
