"""Any array or table, its diagnosis, and its embedding."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ... import Array, Diagnosis, Refusal, samples
from ..._numerics.inputs import as_matrix, whole_number
from ...diagnosis import MOST_POINTS, STRAINED_ALPHA
from ...live import Choice, Panel, Reading, Slider, State, counts, decades, ink, number
from ...live.reading import number_above
from ...proofs.your_data.study import LIVE_ROWS, Study, hypotheses, in_deviations
from ...proofs.your_data.table import Table, save
from ...recovery import aligned, in_square, recovery_error
from .legend import Legend

PAPERS, PLAIN = "the paper's", "plain LLE"
EXAMPLE, EXAMPLE_K = samples.arc_lengths(200), 16  # positions along a ring
USUAL_K, LARGEST_K, LARGEST_MENDING_K = 12, 40, 100
EPS = Slider("eps", "noise ε", [0.0, *decades(-4, 0, 4)[:-1]], 0.0)


def _sizes(n: int, d: int, K: int = 0) -> list[int]:
    return counts(d + 1, min(n - 1, max(LARGEST_K, 2 * d + 2, 3 * K // 2 * (K > LARGEST_K))), 20)


def _controls(sizes: list[int], K: int, *rivals: str) -> tuple[tuple[Slider, ...], dict[str, Any]]:
    values = sorted({K, *sizes})
    kind = Slider if len(values) > 1 else Choice  # a slider needs two ends
    method = Choice("method", "method", [PAPERS, PLAIN, *rivals], PAPERS)
    presets = {
        "Few neighbours": {"K": sizes[0]},
        "Many neighbours": {"K": sizes[-1]},
        "Add noise": {"eps": 0.032},
        "Plain LLE": {"method": PLAIN},
    } | {name: {"method": name} for name in rivals}
    return (kind("K", "neighbours K", values, K), EPS, method), presets


def _opening_K(study: Study) -> int:
    """The largest of a few K that is sound, or else the nearest to the usual that embeds."""
    sizes, usual = _sizes(len(study.rows), study.d), max(USUAL_K, 2 * study.d)
    embedded: list[int] = []
    for K in sorted({sizes[0], *sizes[::-3]}, reverse=True):
        report = study.report(K, 0.0)
        if report.verdict == "sound":
            return K
        if report.least_K:  # fewer neighbours cannot join the graph
            if not embedded and report.least_K <= LARGEST_MENDING_K:
                return min(report.least_K * 6 // 5, len(study.rows) - 1)
            break
        embedded += [K] * (report.Y is not None)
    return min(embedded or sizes, key=lambda K: abs(K - usual))


class YourData(Panel):
    """A shadow of the points beside their embedding, with each point in one colour in both: that
    of its label, if it has one. A few points that are far from flat or off centre are ringed.

    `X` is an array (n, D) or a DataFrame, and `d` is the dimension sought; with neither, the points
    are a ring. Each of `rivals` is a function of X, d and K that returns an embedding.
    """

    controls, presets = _controls(_sizes(len(EXAMPLE), 1), EXAMPLE_K)
    height = 3.3

    def __init__(
        self,
        X: ArrayLike | None = None,
        d: Any = None,
        *,
        label: Hashable | None = None,
        standardize: bool = False,
        truth: ArrayLike | None = None,
        rivals: Mapping[str, Callable[[Array, int, int], ArrayLike]] | None = None,
        max_rows: int = LIVE_ROWS,
        K: int | None = None,
        **settings: Any,
    ) -> None:
        if X is None and d is None and truth is None:
            X, d, truth = samples.ring(EXAMPLE), 1, EXAMPLE
        self.table = Table(X, label) if isinstance(X, pd.DataFrame) else None
        if self.table is None and label is not None:
            raise Refusal("label names a column of a table. Pass what pandas.read_csv returns.")
        X = as_matrix(self.table.X if self.table else X, "X")
        if self.table and truth is not None and len(np.asarray(truth)) == len(self.table.complete):
            truth = np.asarray(truth)[self.table.complete]
        self._X = in_deviations(X) if standardize else X.copy()
        self._names = self.table.row_names if self.table else np.arange(len(X))
        self.study = Study(self._X, d, self._names, truth, max_rows)
        n, d, self._rivals = len(self.rows), self.study.d, dict(rivals or {})
        labels = self.table.labels if self.table else None
        self._legend = None if labels is None else Legend(labels[self.rows])
        self._notes = self._what_was_done()
        why = f"above d = {d} and below the {n} rows in use"
        opening = _opening_K(self.study) if K is None else whole_number("K", K, d + 1, n - 1, why)
        self.controls, self.presets = _controls(_sizes(n, d, opening), opening, *self._rivals)
        settings |= {} if K is None else {"K": opening}
        super().__init__(**settings)
        self.presets = {name: self.state | change for name, change in self.presets.items()}

    @property
    def rows(self) -> Array:
        """The rows of X that are in use."""
        return self.study.rows

    @property
    def report(self) -> Diagnosis:
        """The diagnosis of those rows, at the sliders' K and ε."""
        return self.study.report(self.state["K"], self.state["eps"])

    def embedding(self, K: int | None = None) -> pd.DataFrame:
        """Every row's label and y, in order, by the panel's method and K, with no added noise."""
        study = self.study
        if len(self.rows) < len(self._X):
            study = Study(self._X, study.d, self._names, None, len(self._X))
        Y = self._embed(study, self.state["K"] if K is None else K, 0.0, self.state["method"])
        result = pd.DataFrame(Y, columns=[f"y{j + 1}" for j in range(study.d)])
        return self.table.beside(result) if self.table else result

    def save_embedding(
        self, path: str | Path, *, K: int | None = None, overwrite: bool = False
    ) -> None:
        """Write `embedding` to a new CSV file."""
        result, path = self.embedding(K), Path(path).expanduser()
        save(result, path, overwrite)
        settings = f"K = {K or self.state['K']}, method = {self.state['method']}, no added noise"
        print(f"Saved {len(result):,} rows to {path.resolve()} ({settings}).")

    def _embed(self, study: Study, K: int, eps: float, method: str) -> Array:
        if method == PAPERS:
            if (Y := study.report(K, eps).Y) is None:
                raise Refusal(study.report(K, eps).refusal)
        elif method == PLAIN:
            Y = study.plain(K, eps)
        else:  # never cached, as the reader's function may change
            Y = as_matrix(self._rivals[method](study.points(eps).copy(), study.d, K), method)
        return aligned(Y, study.facing)

    def _what_was_done(self) -> list[str]:
        notes, spread = list(self.table.notes if self.table else []), self.study.X.var(axis=0)
        if self.table and len(spread) == len(self.table.columns) > 1:
            widest = f"Column {self.table.columns[spread.argmax()]!r} outweighs all the others"
            if spread.max() > 0.95 * spread.sum():
                notes.append(f"{widest}: if the units differ, pass standardize=True.")
        if len(self.rows) < len(self._X):
            notes.append(f"This shows a random {len(self.rows):,} of your {len(self._X):,} rows.")
        return notes + (self._legend.notes if self._legend else [])

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.1, 1.1), "y": (-1.1, 1.1)}
        data = ink.plot_area(figure, (0.01, 0.35), "The data's widest shadow", picture=True, **box)
        found = ink.plot_area(figure, (0.44, 0.8), "The embedding", xlabel=" ", **box)
        found.set(xticks=[-1, 1], yticks=[-1, 1], xticklabels=[], yticklabels=[])
        key = ink.plot_area(figure, (0.815, 0.995), "", x=(0, 1), y=(13, -1))
        key.set_axis_off()
        return data, found, key

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (data, found, key), study, report = axes, self.study, self.report
        shadow, views, Y = study.shadow(at.eps), [], None
        says = f"Verdict{' on the paper’s weights' * (at.method != PAPERS)}: {report.verdict}."
        try:
            Y = self._embed(study, at.K, at.eps, at.method)
            views.append((found, self._on_axes(found, Y, at)))
            if study.truth is not None:
                says += f" Error: {number_above(recovery_error(Y, study.truth), 1e-4)}."
            if report.verdict != "sound" and at.method == PAPERS:
                says += f" {report.advice[0].split('. ')[0].rstrip('.')}."
        except Refusal as refusal:
            ink.label(found, 0, 0, f"none at K = {at.K}", ink.BOUND, ha="center", size=13)
            says += f" {report.refusal or refusal}"
        along = next(Z for Z in (study.truth, Y, shadow) if Z is not None)
        level = np.argsort(np.argsort(along[:, 0], kind="stable")) / len(along)
        suspect = report.alpha > STRAINED_ALPHA
        suspect[report.thick_rows] = True
        suspect &= suspect.mean() <= 1 - MOST_POINTS  # rings on most points would hide them
        size = 4.5 if len(level) > 100 else 7.0
        for ax, (x, y) in [(data, in_square(shadow).T), *views]:
            if self._legend:
                self._legend.dots(ax, x, y, size)
            else:
                ink.shaded_dots(ax, x, y, level, size)
            ink.dots(ax, x[suspect], y[suspect], ink.BOUND, size + 5, hollow=True)
        if self._legend:
            self._legend.draw(key)
        if suspect.any():
            ink.dots(key, 0.06, 12.3, ink.BOUND, 9, hollow=True)
            ink.label(key, 0.16, 12.3, "suspect", va="center", size=10)
        return Reading(" ".join([says, *self._notes]), hypotheses(report), refused=Y is None)

    def _on_axes(self, ax: Axes, Y: Array, at: State) -> Array:
        """Stretch the embedding over the axes, and write what their ends stand for."""
        if self.study.d > 1:
            places, names = Y[:, :2], ("y₁", "y₂")
        elif self.study.truth is None:
            places, names = np.c_[self.study.walk(at.K, at.eps), Y], ("way along the data", "y")
        else:
            places, names = np.c_[self.study.truth, Y], ("truth", "y")
        for end, (x, y) in ((-1, places.min(axis=0)), (1, places.max(axis=0))):
            ink.label(ax, end, -1.1, number(x), ha="center", size=10, offset=(0, -16))
            ink.label(ax, -1.1, end, number(y), ha="right", va="center", size=10, offset=(-7, 0))
        ink.label(ax, 0, -1.1, names[0], ha="center", offset=(0, -18))
        ink.label(ax, -1.1, 0, names[1], ha="right", offset=(-9, 0))
        return in_square(places, keep_shape=False).T
