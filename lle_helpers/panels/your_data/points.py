"""Any array, its diagnosis, and its embedding by both rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ... import Array, Refusal, samples
from ..._numerics.inputs import whole_number
from ...diagnosis import SEPARATED, STRAINED_ALPHA, Diagnosis
from ...live import (
    Choice,
    Panel,
    Reading,
    Slider,
    State,
    counts,
    decades,
    evenly,
    ink,
    number_above,
)
from ...proofs.your_data import LIVE_ROWS, Study, Trial
from ...recovery import in_square, recovery_error

EXAMPLE, EXAMPLE_K = np.linspace(0, 1, 300), 8  # positions along a helix
USUAL_K, LARGEST_K = 12, 40
LIVE_LINKS = 28_000  # n × K
HALF_WIDTH = 1.12  # of a picture whose points fill the square from −1 to 1

EPS = Slider("eps", "noise ε", [0.0, *decades(-4, 0, 4)[:-1]], 0.0)
THRESHOLD = Slider("alpha", "threshold α", evenly(0.05, 1, 0.05), STRAINED_ALPHA)


def _sizes(n: int, d: int) -> list[int]:
    live = min(LARGEST_K, max(LIVE_LINKS // n, 2 * USUAL_K))
    return counts(d + 1, min(n - 1, max(live, 2 * d + 2)), 20)


def _controls(sizes: list[int], K: int) -> tuple[Slider, ...]:
    values = sorted({K, *sizes})
    kind = Slider if len(values) > 1 else Choice  # a slider needs two ends
    return kind("K", "neighbours K", values, K), EPS, THRESHOLD


def _presets(sizes: list[int]) -> dict[str, dict[str, Any]]:
    return {
        "Few neighbours": {"K": sizes[0]},
        "Many neighbours": {"K": sizes[-1]},
        "Add noise": {"eps": 0.032},
    }


def _opening_K(study: Study, sizes: list[int]) -> int:
    """The largest of a few K that is sound.
    Failing that, the one nearest the usual K that gives an embedding."""
    reports = {}
    for K in sorted({sizes[0], *sizes[::-3]}, reverse=True):
        reports[K] = study.trial(K, 0.0).report
        if reports[K].verdict == "sound":
            return K
        if len(reports[K].closed_groups) > 1:  # fewer neighbours cannot join them
            break
    usual = max(USUAL_K, 2 * study.d)
    embedded = [K for K, report in reports.items() if report.Y is not None]
    return min(embedded or sizes, key=lambda K: abs(K - usual))


class YourData(Panel):
    """A set of points beside its embeddings by the paper's weights and by plain LLE. Points whose
    neighbourhood is not flat have an orange halo, and those far off centre have a cross.

    `X` is (n, D), and `d` is the dimension sought; with neither, the points are a helix. Given
    `truth` (n, d), both embeddings are marked against it. Past `max_rows`, a random sample of
    rows is used, and `rows` lists them. `K` may be any that `embed` takes for those rows.
    """

    controls = _controls(_sizes(len(EXAMPLE), 1), EXAMPLE_K)
    presets = _presets(_sizes(len(EXAMPLE), 1))
    height = 3.1

    def __init__(
        self,
        X: ArrayLike | None = None,
        d: int | None = None,
        *,
        truth: ArrayLike | None = None,
        max_rows: int = LIVE_ROWS,
        K: int | None = None,
        **settings: Any,
    ) -> None:
        if is_example := X is None and d is None and truth is None:
            X, d, truth = samples.helix(EXAMPLE), 1, EXAMPLE
        if X is None:
            raise Refusal("X is missing. Pass an array with one point in each row, and d.")
        self.study = Study(X, d, truth, max_rows)
        n, d = len(self.rows), self.study.d
        sizes = _sizes(n, d)
        if K is None:
            K = min(EXAMPLE_K, n - 1) if is_example else _opening_K(self.study, sizes)
        else:
            why = f"above d = {d} and below the {n} rows in use"
            settings["K"] = K = whole_number("K", K, d + 1, n - 1, why)
        self.controls, self.presets = _controls(sizes, K), _presets(sizes)
        super().__init__(**settings)

    @property
    def rows(self) -> Array:
        """The rows of X that are in use."""
        return self.study.rows

    @property
    def report(self) -> Diagnosis:
        """The diagnosis of those rows, at the sliders' K and ε."""
        return self.study.trial(self.state["K"], self.state["eps"]).report

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-HALF_WIDTH, HALF_WIDTH), "y": (-1.3, 1.08), "picture": True}
        titles = "The data", "The paper's weights", "Plain LLE"
        axes = [
            ink.plot_area(figure, (0.03 + k / 3, 0.308 + k / 3), title, **box)
            for k, title in enumerate(titles)
        ]
        legend = {
            "halo: breaks (A1), not flat": (ink.BOUND, "ring"),
            "strains or breaks (A2): α ≥ threshold": (ink.BOUND, "x"),
        }
        ink.key(axes[1], legend, "upper center", ncols=2, bbox_to_anchor=(0.5, 0))
        return axes

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        study, trial = self.study, self.study.trial(at.K, at.eps)
        level, size = _levels(study, trial), 4.0 if len(study.X) > 100 else 7.0
        thick, lopsided = ~trial.report.a1, np.round(trial.report.alpha, 10) >= at.alpha
        pictures: list[Array | None] = [in_square(trial.shadow)]
        for Y in trial.paper, trial.plain:
            pictures.append(None if Y is None else _embedding_picture(study, trial, Y))
        for ax, picture, caption in zip(axes, pictures, _captions(study), strict=True):
            if picture is None:
                ink.label(ax, 0, 0, f"no embedding at K = {at.K}", ink.BOUND, ha="center")
                continue
            x, y = picture.T
            if ax is axes[0]:  # on an embedding, haloes would hide the crosses
                ink.dots(ax, x[thick], y[thick], ink.BOUND, size + 3)
            ink.shaded_dots(ax, x, y, level, size)
            if ax is not axes[2]:  # the hypotheses concern the paper's weights only
                ink.dots(ax, x[lopsided], y[lopsided], ink.BOUND, 11, "x")
            ink.label(ax, 0, -1.25, caption, ha="center", size=10)
        says = " ".join([*_findings(study, trial), *_shortcuts(study)])
        return Reading(says, trial.hypotheses, refused=trial.paper is None)


def _embedding_picture(study: Study, trial: Trial, Y: Array) -> Array:
    if study.d > 1:
        return in_square(Y[:, :2])
    across = trial.shadow[:, 0] if study.truth is None else study.truth
    return in_square(np.c_[across, Y], keep_shape=False)


def _levels(study: Study, trial: Trial) -> Array:
    """Each point's colour: its piece if the graph is in pieces, or else its rank along the
    truth, the paper's embedding or the widest direction, whichever exists first."""
    if trial.piece.any():
        shades = min(trial.piece.max(), 3)
        return trial.piece % (shades + 1) / shades
    along = next(Z for Z in (study.truth, trial.paper, trial.shadow) if Z is not None)
    return np.argsort(np.argsort(along[:, 0], kind="stable")) / len(along)


def _captions(study: Study) -> tuple[str, str, str]:
    D, d = study.shape[1], study.d
    data = f"widest 2 of {D:,} directions" if D > 2 else "1 column" if D == 1 else "2 columns"
    if d == 1:
        embedding = (
            "y against the widest direction" if study.truth is None else "y against the truth"
        )
    else:
        embedding = "y₂ against y₁" + f", of d = {d}" * (d > 2)
    return data, embedding, embedding


def _findings(study: Study, trial: Trial) -> list[str]:
    report = trial.report
    if report.refusal:
        return [f"Verdict: refused. {report.refusal}"]
    ratio = report.eigenvalue_ratio or 0.0
    size = number_above(ratio, 1e-6)
    findings = [
        f"Verdict: {report.verdict}.",
        f"Eigenvalue ratio {size}: {'not ' * (ratio >= SEPARATED)}separated.",
    ]
    if report.small_closed_group:
        findings.append(f"The closed group has only {report.closed_groups[0]:,} points.")
    if trial.paper is None or trial.plain is None:
        return findings
    if study.truth is None:
        return [*findings, f"The two embeddings differ by {_error(trial.paper, trial.plain)}."]
    paper, plain = (_error(Y, study.truth) for Y in (trial.paper, trial.plain))
    return [*findings, f"Error: the paper's {paper}, plain {plain}."]


def _error(Y: Array, Z: Array) -> str:
    return number_above(recovery_error(Y, Z), 1e-4)


def _shortcuts(study: Study) -> list[str]:
    """What was done to keep the sliders live."""
    (n, D), (rows, columns) = study.shape, study.X.shape
    shortcuts = []
    if rows < n:
        shortcuts.append(
            f"To stay live, all this uses a random {rows:,} of your {n:,} rows, numbered afresh; "
            "lle.diagnose uses every row."
        )
    if columns < D:
        shortcuts.append(
            f"The {D:,} columns were rotated into {columns:,}, which keeps every distance."
        )
    return shortcuts
