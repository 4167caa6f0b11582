"""Whole embeddings: when a curve is unrolled, how we can be sure, and when it is not."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import ldr_weights
from ...live import (
    Choice,
    Panel,
    Reading,
    Slider,
    State,
    decades,
    evenly,
    ink,
    number,
    number_above,
)
from ...proofs.s5.curve import SHAPES, Curve
from ...proofs.s5.examples import Roll, even_window
from ...proofs.s5.long_proof import rms
from ...recovery import aligned, in_square, recovery_error
from .shared import LEFT, RIGHT, curve, neighbors

EPS = Slider("eps", "noise ε", [0.0, *decades(-4, -2)], 0.0)
ALPHA = Slider("alpha", "imbalance α", evenly(0, 0.75, 0.05), 0.0)
SQUARE: Any = {"x": (-1.08, 1.08), "y": (-1.08, 1.08), "picture": True}
GRAPH: Any = {"x": (-0.03, 1.03), "y": (-3.8, 3.8), "xlabel": "arc length z"}


def _three_views(figure: Figure, columns: list[str]) -> Sequence[Axes]:
    picture = ink.plot_area(figure, (0.005, 0.3), "The curve", **SQUARE)
    graph = ink.plot_area(figure, (0.36, 0.7), "Its embedding y", **GRAPH)
    box: Any = {"x": (-0.5, len(columns) - 0.5), "y": (1e-5, 3000), "log": "y", "xlabel": " "}
    bars = ink.plot_area(figure, (0.765, 0.995), "How far from straight", **box)
    bars.set_xticks(range(len(columns)), columns)
    bars.set(yticks=[1e-4, 1e-2, 1], xlabel="")  # its room goes to tick labels of two lines
    bars.axhline(1, color=ink.MUTED, linewidth=1, linestyle=":")
    return picture, graph, bars


def _draw_curve(ax: Axes, sample: Curve) -> None:
    x, y = in_square(ink.Camera()(sample.X)[:2].T if sample.shape == "helix" else sample.X).T
    star = sample.n // 2
    if sample.nearest:
        i, j = sample.shortcuts
        ink.segments(ax, x[i], y[i], x[j], y[j], ink.BOUND, linewidth=3)
        ink.dots(ax, x[i], y[i], ink.BOUND, 10)
    else:
        near = sample.neighbors.of(star)
        ink.dots(ax, x[near], y[near], ink.TWIN, 13)
    ink.shaded_dots(ax, x, y, sample.z, 4)
    if not sample.nearest:
        ink.dots(ax, x[star], y[star], ink.TRUTH, 15, "*")


def _draw_bars(ax: Axes, heights: dict[str, float]) -> None:
    for place, (color, height) in enumerate(heights.items()):
        ink.segments(ax, place, 1e-5, place, height, color, linewidth=28)
        if height < 500:
            ink.label(ax, place, height, number(height), color, ha="center", size=10, offset=(0, 4))


class Unrolling(Panel):
    """A noisy curve, with one point and its neighbours marked; its embedding against arc length,
    which is nearly a straight line; and the error, beside our bound on it."""

    controls = (
        Slider("eps", EPS.label, [*EPS.values, 0.015, 0.022], 0.0015),
        neighbors(12, 48, 32),
        ALPHA,
        Choice("shape", "curve", ["ring", "helix", "spiral"], "ring"),
    )
    presets = {
        "Clean": {"eps": 0.0},
        "Helix": {"shape": "helix", "eps": 0.0, "K": 16},
        "Spiral": {"shape": "spiral", "eps": 0.0, "K": 16},
        "Wrecked by noise": {"eps": 0.01, "K": 12},
        "Rescued by K": {"eps": 0.01, "K": 48},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        return _three_views(figure, ["error", "our bound"])

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        sample = curve(at.shape, 300, at.K, at.eps, at.alpha)
        step = sample.certificate
        _draw_curve(axes[0], sample)
        ink.shaded_dots(axes[1], sample.z, sample.y, sample.z, 4)
        _draw_bars(axes[2], {ink.LDR: step.left, ink.OURS: step.right})
        says = f"The error is {number(step.left)}, and our bound is {number(step.right)}."
        return Reading(says + " A bound above 1 says nothing." * (step.right > 1), steps=[step])


class Cheapest(Panel):
    """The embedding, turned towards the next cheapest eigenvector; and the cost of that turn, which
    soon passes the cost of the true arc lengths."""

    controls = (Slider("sine", "turn sin θ", decades(-3, 0), 0.32), neighbors(12, 48, 24))
    presets = {"As cheap as the truth": {"sine": 0.02}, "The next eigenvector": {"sine": 1.0}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (8e-4, 1.25), "y": (1e-12, 1e-1), "log": "xy", "xlabel": "sin θ"}
        return (
            ink.plot_area(figure, LEFT, "Turn away from y", **GRAPH),
            ink.plot_area(figure, RIGHT, "and the cost per point climbs", **box),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (graph, costs), sample = axes, curve("ring", 300, at.K)
        (least, second), z = sample.modes[0], sample.z
        rival = aligned(sample.modes[1][:, 1], (z - 0.5) ** 2)
        turned = np.sqrt(1 - at.sine**2) * sample.y + at.sine * rival
        ink.line(graph, z, turned, ink.TWIN, linewidth=5)
        ink.line(graph, z, sample.y, ink.LDR)
        ink.label(graph, 0.1, sample.y[30], "y", ink.LDR, offset=(4, -14))
        ink.label(graph, 0.98, turned[-1], "turned", ink.TWIN, ha="right", offset=(-8, 3))

        sines, truth, bound = np.geomspace(1e-3, 1, 40), sample.cost(z), sample.certificate.right
        ink.band(costs, [bound, 1], 1e-12, 1e-1, ink.OURS, 0.12)
        ink.label(costs, bound, 1e-2, "Z cannot be here", ink.OURS, offset=(5, -2))
        ink.line(costs, sines, least + (second - least) * sines**2, ink.TWIN)
        ink.line(costs, [1e-3, 1], [truth, truth], ink.TRUTH, linewidth=1.2)
        ink.label(costs, 1, truth, "cost of Z", ha="right", offset=(-3, -13))
        ink.dots(costs, at.sine, sample.cost(turned), ink.TWIN, 11)
        ratio = number(sample.cost(turned) / truth)
        says = (
            f"This turn costs {ratio} times as much as Z does. The certificate is {number(bound)}."
        )
        return Reading(says, steps=[sample.certificate])


class Lopsided(Panel):
    """A parabola over one window, with the straight line that the weights fit to it; and the
    embedding of a ring whose windows all have this imbalance."""

    controls = (ALPHA, neighbors(24, 48, 40))
    presets = {"α = ¼": {"alpha": 0.25}, "α = ½": {"alpha": 0.5}, "α = ¾": {"alpha": 0.75}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-2, 2), "y": (-0.7, 3.3), "xlabel": "position in the window"}
        return (
            ink.plot_area(figure, LEFT, "One window looks at a parabola", **box),
            ink.plot_area(figure, RIGHT, "The ring's embedding y", **GRAPH),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (window, graph), sample = axes, curve("ring", 300, at.K, alpha=at.alpha)
        offsets = even_window(at.K, at.alpha)
        point = -offsets.mean()
        places = offsets[:, 0] + point
        rebuilt = ldr_weights(offsets, 1) @ places**2
        ink.dots(window, places, places**2, ink.LDR, 5)
        ink.line(window, [-1.9, 1.9], [rebuilt, rebuilt], ink.TWIN)
        ink.label(window, 0, rebuilt, "fitted line", ink.TWIN, ha="center", offset=(0, 6))
        ink.segments(window, point, rebuilt, point, point**2, ink.BOUND, linewidth=3)
        ink.dots(window, point, point**2, ink.TRUTH, 16, "*")
        ink.shaded_dots(graph, sample.z, sample.y, sample.z, 4)
        miss, second = number_above(abs(point**2 - rebuilt), 1e-9), number(sample.modes[0][1])
        says = f"The line misses the star by {miss}. On the ring, μ₂ = {second}"
        return Reading(
            f"{says} and the error is {number(sample.error)}.", steps=[sample.certificate]
        )


class Certificate(Panel):
    """A curve with any shortcuts between nearest neighbours in red; its embedding by the paper's
    weights and by plain LLE; and the error of each, with our bound on the first."""

    controls = (
        neighbors(16, 50, 20),
        Choice("shape", "curve", list(SHAPES), "ring"),
        EPS,
        Slider("beta", "density tilt β", evenly(0, 4, 0.25), 0.0),
    )
    presets = {
        "Closed": {"shape": "closed ring"},
        "Bridged": {"shape": "narrow opening", "K": 36},
        "Uneven": {"beta": 4.0},
        "Noisy": {"eps": 0.0046},
        "Wide": {"shape": "helix", "K": 50},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        axes = _three_views(figure, ["paper's\nerror", "our\nbound", "plain\nerror"])
        legend = {"paper's": (ink.LDR, "o"), "plain LLE": (ink.PLAIN, "o")}
        ink.key(axes[1], legend, "upper left", ncols=2)
        return axes

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        sample = curve(at.shape, 600, at.K, at.eps, beta=at.beta, nearest=True)
        step, plain = sample.certificate, aligned(sample.plain.Y[:, 0], sample.z)
        plain_error = recovery_error(plain, sample.z)
        _draw_curve(axes[0], sample)
        ink.dots(axes[1], sample.z, plain, ink.PLAIN, 7)
        ink.dots(axes[1], sample.z, sample.y, ink.LDR, 3)
        _draw_bars(axes[2], {ink.LDR: step.left, ink.OURS: step.right, ink.PLAIN: plain_error})
        says = f"The error is {number(step.left)}, and plain LLE's is {number(plain_error)}."
        return Reading(f"{says} Points with a shortcut: {len(sample.shortcuts[0])}.", steps=[step])


_roll = lru_cache(8)(Roll)


class BowTie(Panel):
    """A swiss roll; its embedding, which is pinched like a bow tie; and a harmonic polynomial of
    the true coordinates, which has the same shape. Each point keeps its colour."""

    controls = (Slider("degree", "degree of the fit", range(1, 6), 3), neighbors(8, 14, 12))
    presets = {"Affine fit": {"degree": 1}, "Add the saddles": {"degree": 2}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        roll = _roll(1000, 12)
        t, across = np.meshgrid(np.linspace(1.5, 4.5, 61) * np.pi, np.linspace(0, 21, 8))
        sheet = np.stack([t * np.cos(t), across, t * np.sin(t)], axis=-1)
        box: Any = {"x": (-13, 20), "y": (-13, 20), "picture": True}
        picture = ink.plot_area(figure, (0.005, 0.31), "A rolled rectangle", **box)
        along = (t**2 - t.min() ** 2) / np.ptp(t**2)
        surface = ink.Surface(sheet, ink.Camera(20, 15), level=along)
        surface.draw(picture, roll.X, np.interp(np.hypot(*roll.X.T[::2]), t[0], along[0]), 2.5)
        return (
            ink.plot_area(figure, (0.345, 0.65), "Its embedding Y", **SQUARE),
            ink.plot_area(figure, (0.685, 0.99), "A harmonic fit to Y", **SQUARE),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        roll = _roll(1000, at.K)
        fit, along = roll.harmonic_fit(at.degree), (in_square(roll.Z[:, :1])[:, 0] + 1) / 2
        for ax, points in zip(axes, np.split(in_square(np.r_[roll.Y, fit]), 2), strict=True):
            ink.shaded_dots(ax, points[:, 0], points[:, 1], along, 3.5)
        miss = number(rms(roll.Y - fit))
        return Reading(f"A harmonic fit of degree {at.degree} misses Y by {miss}.")
