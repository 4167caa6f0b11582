"""Whole embeddings: where unrolling works, where it fails, and a surface."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array
from ...live import Choice, Panel, Reading, Slider, State, evenly, ink, number
from ...proofs import s5
from ...proofs.ledger import Hypothesis
from .shared import ALPHA, BETA, EPS, curve, neighbors, points

SIZES = points([200, 300, 400, 500, 600, 800, 1000, 1200], 600)
HELIX_VIEW = np.array([[1, 0], [0, 0.3], [0, 0.8]])

_roll = lru_cache(12)(s5.Roll)


def _level(values: Array) -> Array:
    return (values - values.min()) / np.ptp(values)


def _draw_curve(ax: Axes, sample: s5.Curve) -> Array:
    """The points, coloured by Y, over their shortcuts. Returns where they are on the page."""
    view = HELIX_VIEW if sample.X.shape[1] == 3 else np.eye(2)
    outline = s5.SHAPES[sample.shape](np.linspace(0, 1, 100)) @ view
    low, high = outline.min(axis=0), outline.max(axis=0)
    places = (sample.X @ view - (low + high) / 2) * 2 / (high - low).max()
    (x, y), (i, j) = places.T, sample.shortcuts
    i, j = i[:: len(i) // 40 + 1], j[:: len(i) // 40 + 1]
    ink.segments(ax, x[i], y[i], x[j], y[j], ink.BOUND, linewidth=1.2)
    ink.shaded_dots(ax, x, y, _level(sample.Y), 4.5)
    return places


def _against_arc_length(figure: Figure, span: tuple[float, float], y: tuple[float, float]) -> Axes:
    box: Any = {"x": (-0.03, 1.03), "y": y}
    ax = ink.plot_area(figure, span, "Y against z", xlabel="arc length z", ylabel="Y", **box)
    ax.set_xticks([0, 0.5, 1])
    return ax


class Unrolling(Panel):
    """A curve coloured by its embedding, which is laid out straight beneath it; the embedding
    against arc length, a straight line; and each point's imbalance, which is high at the ends."""

    controls = (
        neighbors(60, 20, fewest=10),
        EPS,
        ALPHA,
        SIZES,
        Choice("shape", "curve", ["ring", "helix", "spiral"], "spiral"),
    )
    presets = {
        "Ring": {"shape": "ring"},
        "Helix": {"shape": "helix"},
        "Mark the ends": {"alpha": 0.4},
        "Too wide": {"K": 50},
        "Noisy": {"eps": 0.0046},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.25, 1.25), "y": (-1.65, 1.15)}
        picture = ink.plot_area(figure, (0.005, 0.3), "Coloured by Y", picture=True, **box)
        picture.text(0, -1.6, "unrolled: Y", ha="center", size=10)
        line = _against_arc_length(figure, (0.37, 0.65), (-2.5, 3.6))
        ink.key(line, {"embedding": (ink.LDR, "o"), "truth Z": (ink.TRUTH, "-")}, "upper left")
        box = {"x": (-0.03, 1.03), "y": (-0.03, 1.2), "xlabel": "arc length z", "ylabel": "αᵢ"}
        balance = ink.plot_area(figure, (0.735, 0.985), "Imbalance", **box)
        balance.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        ink.key(balance, {"threshold": (ink.BOUND, "--")}, "upper center")
        return picture, line, balance

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        picture, line, balance = axes
        sample = curve(at.shape, at.n, at.K, at.eps, rule="nearest")
        marked, level = sample.alpha >= at.alpha, _level(sample.Y)
        x, y = _draw_curve(picture, sample)[marked].T
        ink.dots(picture, x, y, ink.BOUND, 8, hollow=True)
        ink.shaded_dots(picture, 2.3 * level - 1.15, np.full(at.n, -1.32), level, 4.5)
        ink.dots(line, sample.z, sample.Y, ink.LDR, 5)
        ink.line(line, sample.z[[0, -1]], sample.Z[[0, -1]], ink.TRUTH, linewidth=0.8)
        ink.dots(balance, sample.z, sample.alpha, ink.LDR, 3)
        ink.dots(balance, sample.z[marked], sample.alpha[marked], ink.BOUND, 5)
        ink.line(balance, [0, 1], [at.alpha] * 2, ink.BOUND, linestyle="--", linewidth=1.2)
        says = f"The error is {number(sample.error)}. Points marked: {marked.sum()}."
        return Reading(says, [sample.noiseless, sample.local, sample.balanced(at.alpha)])


class Certificate(Panel):
    """A curve with any shortcuts drawn across it; the paper's embedding and plain LLE's against
    arc length; and bars for their errors with the certificate as a cap over the first."""

    controls = (
        neighbors(60, 20, fewest=10),
        EPS,
        BETA,
        points([200, 300, 400, 500, 600, 800, 1000], 600),
        Choice("shape", "curve", ["ring", "helix", "spiral", "narrow gap", "closed ring"], "ring"),
    )
    presets = {
        "Wide": {"shape": "helix", "K": 60},
        "Closed": {"shape": "closed ring"},
        "Bridged gap": {"shape": "narrow gap", "K": 30},
        "Uneven": {"beta": 4.0},
        "Noisy": {"eps": 0.0046},
    }
    height, with_ledger = 2.6, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.25, 1.25), "y": (-1.25, 1.25)}
        picture = ink.plot_area(figure, (0.005, 0.27), "Coloured by Y", picture=True, **box)
        line = _against_arc_length(figure, (0.34, 0.62), (-4.8, 3.6))
        ink.key(line, {"paper": (ink.LDR, "o"), "plain LLE": (ink.PLAIN, "o")}, "lower right")
        box = {"x": (-0.6, 1.6), "y": (1e-5, 3e4), "log": "y"}
        bars = ink.plot_area(figure, (0.71, 0.985), "Error", **box)
        bars.set_xticks([0, 1], ["paper", "plain LLE"])
        ink.key(bars, {"our certificate": (ink.OURS, "-")}, "upper left")
        bars.set_yticks([1e-4, 1e-2, 1])
        return picture, line, bars

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        picture, line, bars = axes
        sample = curve(at.shape, at.n, at.K, at.eps, at.beta, "nearest")
        _draw_curve(picture, sample)
        ink.dots(line, sample.z, sample.plain_Y, ink.PLAIN, 6)
        ink.dots(line, sample.z, sample.Y, ink.LDR, 3)
        heights = sample.error, sample.plain_error, sample.certificate
        for place, color in enumerate((ink.LDR, ink.PLAIN)):
            ink.segments(bars, place, 1e-5, place, heights[place], color, linewidth=36)
        ink.line(bars, [-0.6, 1.6], [1, 1], ink.MUTED, linewidth=1)
        ink.line(bars, [-0.4, 0.4], [sample.certificate] * 2, ink.OURS, linewidth=3)
        error, plain, bound = map(number, heights)
        says = f"Error {error}; certificate {bound}; plain LLE's error {plain}."
        lamps = [sample.noiseless, sample.even, sample.local]
        return Reading(says, lamps, sample.certificate_steps())


class BowTie(Panel):
    """The true chart of a swiss roll, a rectangle; its embedding, which is pinched like a bow tie;
    and a harmonic polynomial of the true coordinates, which has the same shape."""

    controls = (
        Slider("degree", "degree of the fit", range(1, 6), 3),
        Slider("K", "neighbours K", range(8, 17), 12),
        Slider("eps", EPS.label, evenly(0, 0.3, 0.025), 0.0),
        points([800, 1000, 1200, 1400, 1600], 1000),
    )
    presets = {"Affine fit": {"degree": 1}, "Add z₁z₂ and z₁² − z₂²": {"degree": 2}}
    height = 2.7

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.1, 1.1), "y": (-1.05, 1.05), "picture": True}
        titles = "The roll, laid flat", "Embedding Y", "Harmonic fit to Y"
        return [
            ink.plot_area(figure, (0.01 + 0.335 * place, 0.315 + 0.335 * place), title, **box)
            for place, title in enumerate(titles)
        ]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        roll = _roll(at.n, at.K, at.eps)
        low, high = roll.Y.min(axis=0), roll.Y.max(axis=0)
        fitted = (np.array([roll.Y, roll.harmonic_fit(at.degree)]) - (low + high) / 2) * 2
        chart = roll.Z / np.abs(roll.Z).max(axis=0) * [1, 0.7]
        for ax, (x, y) in zip(axes, [chart.T, *fitted.mT / (high - low).max()], strict=True):
            ink.shaded_dots(ax, x, y, _level(roll.Z[:, 0]), 3.5)
        miss = number(roll.unexplained(at.degree))
        says = f"A harmonic fit of degree {at.degree} misses Y by {miss}."
        return Reading(says, [Hypothesis("dimension d", roll.Y.shape[1], "≤", 1)])
