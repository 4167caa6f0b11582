"""An average has no peak: the warm-up, the maximum principle, and what the end rows add."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...live import Panel, Reading, Slider, State, counts, evenly, ink, number, number_above
from ...proofs.s5.examples import filled_in, relaxed
from .shared import LEFT, RIGHT, curve


class Midpoints(Panel):
    """Seven values, each inner one with an arrow to the midpoint of its neighbours; and the rises
    between them. As the arrows shrink, the rises become equal."""

    controls = (Slider("m", "rounds m", [0, *counts(1, 60, 16)], 0),)
    presets = {"One round": {"m": 1}, "Settled": {"m": 60}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (0.6, 7.4), "xlabel": "index i"}
        values = ink.plot_area(figure, LEFT, "Values y", y=(-0.5, 9), **box)
        rises = ink.plot_area(figure, RIGHT, "Rise from each to the next", y=(-2.5, 4.5), **box)
        ink.key(values, {"midpoint of the neighbours": (ink.TWIN, "ring")}, "lower right")
        rises.axhline(0, color=ink.MUTED, linewidth=1)
        return values, rises

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (values, rises), index = axes, np.arange(1, 8)
        y = relaxed(np.array([0.0, 4, 3, 7, 8, 6, 6]), at.m)
        midpoints = (y[:-2] + y[2:]) / 2
        ink.line(values, index, y, ink.LDR, marker="o", markersize=7)
        for i, value, midpoint in zip(index[1:-1], y[1:-1], midpoints, strict=True):
            ink.arrow(values, (i, value), (i, midpoint), ink.TWIN)
        ink.dots(values, index[1:-1], midpoints, ink.TWIN, 10, hollow=True)
        ink.segments(rises, index[1:] - 0.5, 0, index[1:] - 0.5, np.diff(y), ink.LDR, linewidth=26)
        longest, low, high = np.abs(y[1:-1] - midpoints).max(), min(np.diff(y)), max(np.diff(y))
        says = f"The longest arrow is {number(longest)}."
        return Reading(f"{says} The rises run from {number(low)} to {number(high)}.")


class Arch(Panel):
    """A vector v and a parabolic arch, with a star where v pokes furthest through the arch; and the
    residual of each. At the star, v has the larger residual."""

    controls = (Slider("height", "height of the arch", evenly(0.1, 1.5, 0.05), 0.35),)
    presets = {"Just clear": {"height": 0.75}, "Guaranteed": {"height": 1.4}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (0, 1), "xlabel": "arc length z"}
        return (
            ink.plot_area(figure, LEFT, "A vector v, and an arch", y=(-0.2, 1.7), **box),
            ink.plot_area(
                figure, RIGHT, "Their residuals (inner points)", y=(-2e-3, 7.5e-3), **box
            ),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (values, residuals), sample = axes, curve("ring", 200, 20, seed=None)
        z, inner = sample.z, sample.inner
        angle = np.pi * (z - sample.r) / (1 - 2 * sample.r)
        v, arch = 0.5 * np.sin(angle) + 0.12 * np.sin(2 * angle), 4 * at.height * z * (1 - z)
        ink.band(values, z, arch, np.maximum(v, arch), ink.BOUND, 0.3)
        for vector, name, color, i in (v, "v", ink.LDR, 90), (arch, "arch", ink.OURS, 165):
            ink.line(values, z, vector, color, linewidth=3)
            ink.line(residuals, z[inner], sample.A(vector)[inner], color, linewidth=3)
            ink.label(values, z[i], vector[i], name, color, size=13, offset=(4, 6))
            ink.label(residuals, z[i], sample.A(vector)[i], name, color, size=13, offset=(4, 6))
        star, ratios = np.argmax(v - arch), sample.A(v) / sample.A(arch)
        if v[star] > arch[star]:
            ink.dots(values, z[star], v[star], ink.TRUTH, 16, "*")
            ink.dots(residuals, z[star], sample.A(v)[star], ink.TRUTH, 16, "*")
            says = f"its residual is {number(ratios[star])} times the arch's."
            return Reading(f"At the star, where v pokes furthest through the arch, {says}")
        if ratios[inner].max() > 1:
            return Reading("The arch clears v, but the residuals do not yet guarantee it.")
        return Reading("The arch has the larger residual everywhere, so v cannot poke through it.")


class Ends(Panel):
    """A vector that is steep among the end points and nearly flat inside, with the line fitted to
    its first window; and its residuals, which are zero except at the end points."""

    controls = (Slider("steep", "steepness at the end", evenly(-1, 1, 0.1), 1.0),)
    presets = {"Flat": {"steep": 0.0}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (0, 31), "xlabel": "index i"}
        values = ink.plot_area(figure, LEFT, "Steep at the end, flat inside", y=(-1, 1), **box)
        residuals = ink.plot_area(figure, RIGHT, "Its residuals", y=(-0.8, 0.8), **box)
        for ax in values, residuals:
            ax.axvspan(0, 6.5, color=ink.MUTED, alpha=0.15, linewidth=0)
            ink.label(ax, 7, ax.get_ylim()[0], "← the h end points", offset=(0, 6))
        return values, residuals

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (values, residuals), sample = axes, curve("ring", 100, 12, seed=None)
        index, h, shown = np.arange(1, sample.n + 1), sample.h, slice(30)
        v = filled_in(sample, np.where(index <= h, at.steep * (h - 1.7 - index) / 4, 0))
        e, window = sample.A(v), index[: sample.K + 1]
        fitted = np.polyval(np.polyfit(window, v[window - 1], 1), window)
        ink.segments(values, index[:h], fitted[:h], index[:h], v[:h], ink.BOUND, linewidth=3)
        ink.line(values, window, fitted, ink.TWIN)
        ink.label(values, len(window), fitted[-1], "fitted line L", ink.TWIN, offset=(3, -16))
        ink.dots(values, index[shown], v[shown], ink.LDR, 6)
        ink.segments(residuals, index[shown], 0, index[shown], e[shown], ink.BOUND, linewidth=5)
        ink.dots(residuals, index[shown], e[shown], ink.LDR, 4)
        inside, end = (number_above(np.abs(part).max(), 1e-9) for part in (e[sample.inner], e[:h]))
        return Reading(f"The largest residual is {inside} inside, and {end} at this end.")
