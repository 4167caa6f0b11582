"""One neighbourhood in one dimension, where every vector of the proof can be drawn."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array
from ...live import Panel, Reading, Slider, State, evenly, ink, number
from ...proofs import s3
from ...weights import ldr_weights

PLACE = np.array([0.3, 0])
ROW = np.c_[np.linspace(-0.2, 0.2, 6), np.zeros(6)]
RADIUS = Slider("r", "radius r", evenly(0.1, 0.9, 0.05), 0.9)


class Stretched(Panel):
    """Two number lines: true places above, and the places that we see below. Weights that balance
    on the lower line miss the point on the upper one, by an arrow."""

    controls = (Slider("t", "true radius t", evenly(0.05, 0.4, 0.01), 0.2),)
    presets = {"Half as wide": {"t": 0.1}, "Twice as wide": {"t": 0.4}}
    height = 2.4

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        ax = ink.plot_area(figure, (0.17, 0.98), "", x=(-0.47, 0.63), y=(-0.5, 1.55))
        ax.set_yticks([0, 1], ["seen: z + z²", "true: z"], size=11)
        ax.spines["left"].set_visible(False)
        z = np.linspace(-0.45, 0.425, 36)
        ink.segments(ax, z, 1, z + z**2, 0, ink.MUTED, linewidth=0.4)
        ink.segments(ax, -0.47, [0, 1], 0.63, [0, 1], ink.MUTED, linewidth=1)
        return [ax]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        ax, true = axes[0], np.array([-at.t, at.t])
        seen = true + true**2
        w = ldr_weights(seen[:, None], 1)
        ink.segments(ax, true, 1, seen, 0, ink.LDR, linewidth=1)
        ink.dots(ax, [*true, *seen], [1, 1, 0, 0], ink.LDR, 10)
        ink.dots(ax, [0, 0], [0, 1], ink.TRUTH, 14, "*")
        for x, weight in zip(seen, w, strict=True):
            ink.label(ax, x, -0.32, number(weight, 3), ink.LDR, ha="center")
        ink.label(ax, -0.46, -0.32, "weights:", ink.LDR)
        ink.dots(ax, w @ true, 1, ink.LDR, 9, hollow=True)
        ink.arrow(ax, (w @ true, 1.2), (0, 1.2), ink.LDR)
        ink.label(ax, w @ true / 2, 1.35, "residual", ink.LDR, ha="center")
        return Reading(
            "The weights rebuild the star exactly on the lower line. "
            f"On the upper line they miss it by {number(-w @ true, 3)}."
        )


@lru_cache(512)
def _slice(r: float, alpha: float) -> tuple[s3.Fit, Array, complex]:
    """A cut through the bowl, on a page with the tangent level and r as the unit.

    Places on the page are complex numbers: here the neighbours, and the best line's direction.
    """
    fit = s3.slid(s3.BOWL, PLACE, r * ROW, alpha, r)
    page = fit.J[:, 0] / fit.c**0.5 - 1j * s3.BOWL.f(PLACE)
    best = fit.V1[:, 0] @ page
    return fit, fit.X_i @ page / r, best * np.sign(best.real)


def _page(figure: Figure, left: float, title: str) -> Axes:
    span = (left, left + 0.48)
    return ink.plot_area(figure, span, title, x=(-1.1, 1.4), y=(-0.55, 0.72), picture=True)


def _scene(ax: Axes, r: float, near: Array, plane: complex, name: str, color: str) -> None:
    """The bowl, a plane through the point, and the neighbours."""
    bowl = 1j * (1 - np.exp(1j * r * np.linspace(-1.5, 1.5))) / r
    ink.line(ax, bowl.real, bowl.imag, ink.SKY, linewidth=3)
    ends = np.array([-2, 2]) * plane
    ink.line(ax, ends.real, ends.imag, color, linewidth=1.4)
    ink.label(
        ax, -1.05, -1.05 * np.tan(np.angle(plane)) - 0.04, name, color, va="top", offset=(12, -3)
    )
    ink.dots(ax, near.real, near.imag, ink.LDR, 8)
    ink.dots(ax, 0, 0, ink.TRUTH, 14, "*")


class SideView(Panel):
    """A neighbourhood of the bowl from the side, twice. On the left, arrows run from the tangent
    plane to the neighbours: the remainders. On the right, shorter strokes run from the tilted best
    plane to the neighbours: the heights."""

    controls = (RADIUS, Slider("alpha", "imbalance α", evenly(0, 0.6, 0.05), 0.15))
    presets = {"A third of the radius": {"r": 0.3}, "Lopsided": {"alpha": 0.6}}
    height = 2.45

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        tangent = _page(figure, 0.01, "What the tangent plane misses")
        return tangent, _page(figure, 0.51, "What the best plane misses")

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        left, right = axes
        fit, near, best = _slice(at.r, at.alpha)
        linear, feet = fit.c**0.5 * fit.delta[:, 0] / at.r, best * (near / best).real
        _scene(left, at.r, near, 1, "tangent plane", ink.TRUTH)
        ink.dots(left, linear, 0 * linear, ink.TRUTH, 6, hollow=True)
        for start, end in zip(linear, near, strict=True):
            ink.arrow(left, (start, 0), (end.real, end.imag), ink.BOUND, 1.5)
        tip = near[-1]
        ink.label(left, linear[-1], -0.17, r"$J\delta_j$", ha="center")
        ink.label(left, tip.real, tip.imag, "neighbour", ink.LDR, ha="right", offset=(-6, 7))
        ink.label(left, 1.35, -0.38, "remainders $R_j$", ink.BOUND, ha="right")
        ink.line(right, [-2, 2], [0, 0], ink.MUTED, linewidth=0.8, linestyle="--")
        ink.segments(right, feet.real, feet.imag, near.real, near.imag, ink.TWIN, linewidth=3.5)
        _scene(right, at.r, near, best, "best plane", ink.LDR)
        ink.label(right, tip.real, tip.imag, "heights", ink.TWIN, ha="right", offset=(-6, 7))
        ink.arc(right, (0, 0), 1.1, 0, float(np.angle(best)))
        ink.label(right, 1.1, -0.17, "tilt θ", ha="center")
        heights = next(step for step in fit.steps() if step.label == "Step 4")
        return Reading(
            f"Taken together, the remainders have size {number(heights.right)}, and the heights "
            f"only {number(heights.left)}.",
            steps=[heights],
        )


class Cancelling(Panel):
    """On the left, the six weights of the side view, as bars. On the right, the weighted
    neighbours are laid tip to tail, and the walk ends directly above or below its start."""

    controls = (Slider("alpha", "imbalance α", evenly(0, 0.85, 0.05), 0.0), RADIUS)
    presets = {"Lopsided": {"alpha": 0.85}, "A third of the radius": {"r": 0.3}}
    height, with_ledger = 2.7, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        bars = ink.plot_area(
            figure,
            (0.07, 0.36),
            "The weights",
            x=(0.4, 6.6),
            y=(-0.45, 0.85),
            xlabel="neighbour, from the left",
        )
        bars.set_xticks(range(1, 7))
        bars.axhline(0, color=ink.MUTED, linewidth=0.8)
        title = "The weighted neighbours, tip to tail"
        walk = ink.plot_area(
            figure, (0.41, 0.99), title, x=(-0.36, 0.66), y=(-0.23, 0.26), picture=True
        )
        ink.line(walk, [-0.36, 0.66], [0, 0], ink.LDR, linewidth=1.2)
        ink.line(walk, [0, 0], [-0.23, 0.26], ink.MUTED, linewidth=0.8, linestyle="--")
        ink.label(walk, 0.65, 0.015, "best plane", ink.LDR, ha="right")
        return bars, walk

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        bars, walk = axes
        fit, near, best = _slice(at.r, at.alpha)
        stops = np.r_[0, np.cumsum(fit.w * near / best)]
        places = np.c_[stops.real, stops.imag]
        for j, weight in enumerate(fit.w):
            color = ink.LDR if weight > 0 else ink.TWIN
            ink.segments(bars, j + 1, 0, j + 1, weight, color, linewidth=16)
            ink.arrow(walk, places[j], places[j + 1], color, 1.5)
        ink.dots(walk, 0, 0, ink.TRUTH, 14, "*")
        ink.dots(walk, stops[-1].real, stops[-1].imag, ink.TRUTH, 9, hollow=True)
        ink.label(walk, 0, places[-1, 1], "ends at $X_i'w$", ha="right", offset=(-9, 7))
        return Reading(
            f"The walk ends {number(at.r * abs(stops[-1]))} from its start, all of it height. "
            f"The weights have length ‖w‖ = {number(s3.lengths(fit.w))}.",
            steps=fit.steps(),
        )
