"""The panels of S1: the shortest weights that rebuild a point."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import Array
from ..live import Panel, Reading, Slider, State, decades, evenly, ink, number
from ..proofs.s1 import EXAMPLE, Problem

ALPHA = Slider("alpha", "imbalance α", [*evenly(0, 0.95, 0.05), 0.99, 1.0], 0.8)
NEIGHBORS = Slider("K", "neighbours K", range(3, 41), 12)
EPS = Slider("eps", "noise ε", [0.0, *decades(-3, 0)[:-2]], 0.0)

CORNERS = np.sqrt(2 / 3) * np.exp(1j * np.radians([90, 210, 330]))  # w @ CORNERS keeps distances
NAMES = ("#1", "#2", "#3")
SIGNS = {"point": (ink.TRUTH, "*"), "positive": (ink.LDR, "o"), "negative": (ink.LDR, "ring")}

_problem = lru_cache(256)(Problem.sample)


def _neighbors_area(figure: Figure, span: tuple[float, float], title: str) -> Axes:
    ax = ink.plot_area(figure, span, title, x=(-2.1, 2.1), y=(-2.1, 1.9), picture=True)
    ink.key(ax, SIGNS, "lower center", ncols=3, handlelength=0.8)
    return ax


def _draw_neighbors(ax: Axes, problem: Problem, largest: float = 15) -> None:
    """Discs whose areas follow the weights, in four sizes, or grey dots if there are none."""
    x, y = problem.flat.T * problem.K**0.5
    if problem.solvable:
        grade = np.ceil(4 * np.abs(problem.w) / np.abs(problem.w).max() - 1e-9)
        for level, negative in sorted(set(zip(grade, problem.negative, strict=True)))[::-1]:
            chosen = (grade == level) & (problem.negative == negative)
            size = largest * (max(level - 0.5, 0.1) / 3.5) ** 0.5 * min(1, (12 / problem.K) ** 0.3)
            ink.dots(ax, x[chosen], y[chosen], ink.LDR, size, hollow=negative)
    else:
        ink.line(ax, ax.get_xlim(), [y[0], y[0]], ink.BOUND, linewidth=1, scenery=True)
        ink.dots(ax, x, y, ink.MUTED, 7)
    ink.dots(ax, 0, 0, ink.TRUTH, 14, "*")


def _draw_right_angle(ax: Axes, corner: complex, ends: Sequence[complex], size: float) -> None:
    """A small square at `corner`, if the arms to both `ends` have room for it."""
    arms = np.array(ends) - corner
    if np.abs(arms).min() > 1.2 * size:
        first, second = size * arms / np.abs(arms)
        square = corner + np.array([first, first + second, second])
        ink.line(ax, square.real, square.imag, ink.TRUTH, linewidth=1)


def _no_weights(problem: Problem) -> Reading:
    says = "No weights exist: every mix of the neighbours stays on their line, and misses the star."
    return Reading(says, [problem.balance], refused=True)


class Weights(Panel):
    """A point among its neighbours, drawn as discs sized by weight, and each weight against the
    neighbour's height. The weights lie on a ramp, which tilts below zero as α grows."""

    controls = (ALPHA, NEIGHBORS, EPS)
    presets = {
        "Centred": {"alpha": 0.0},
        "Far off centre": {"alpha": 0.9},
        "Many neighbours": {"K": 40},
        "No solution": {"alpha": 1.0},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        points = _neighbors_area(figure, (0.01, 0.42), "Neighbours, sized by weight")
        box: Any = {"x": (-1.9, 2.1), "y": (-6, 8), "ylabel": "K × weight"}
        xlabel = "neighbour's height above the star"
        ramp = ink.plot_area(figure, (0.52, 0.985), "The weights form a ramp", xlabel=xlabel, **box)
        ramp.axhline(0, color=ink.TRUTH, linewidth=0.8)
        ramp.axhline(1, color=ink.MUTED, linewidth=1, linestyle="--")
        ramp.text(-1.85, 1.4, "equal weights", color=ink.MUTED)
        return points, ramp

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, ramp), problem = axes, _problem(at.K, at.alpha, at.eps)
        _draw_neighbors(points, problem)
        if not problem.solvable:
            ink.label(ramp, 0, 4, "no weights", ink.BOUND, ha="center", size=13)
            return _no_weights(problem)
        height, scaled = problem.flat[:, 1] * at.K**0.5, at.K * problem.w
        ink.segments(ramp, height, 0, height, scaled, ink.LDR, linewidth=1, scenery=True)
        for negative in (False, True):
            chosen = problem.negative == negative
            ink.dots(ramp, height[chosen], scaled[chosen], ink.LDR, 7, hollow=negative)
        w = problem.w.round(12)
        says = f"The weights run from {number(w.min())} to {number(w.max())} and sum to 1."
        return Reading(f"{says} Negative: {problem.negative.sum()} of {at.K}.", [problem.balance])


class Flatten(Panel):
    """Three neighbours of a point, each with its shadow on the best line through the point, and
    the column U₁ as three bars. Each bar is one shadow's position along the line, rescaled."""

    controls = (
        Slider("across", "#3 across", evenly(0, 8, 0.2), 6.0),
        Slider("up", "#3 up", evenly(-2, 4, 0.2), 1.0),
    )
    presets = {
        "Far neighbour": {"across": 8.0, "up": 2.0},
        "Short of a tie": {"across": 1.6, "up": 3.4},
        "Past the tie": {"across": 1.8, "up": 3.8},
    }
    colors = (ink.SKY, ink.TWIN, ink.OURS)

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-3.4, 9), "y": (-2.5, 4.7), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.56), "Shadows on the best line", **box)
        box = {"x": (-0.6, 2.6), "y": (-1, 1.25)}
        bars = ink.plot_area(figure, (0.66, 0.985), "The three entries of U₁", **box)
        bars.set(xticks=range(3), xticklabels=NAMES, yticks=[-1, 0, 1])
        bars.axhline(0, color=ink.TRUTH, linewidth=0.8)
        return points, bars

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, bars), X_i = axes, np.r_[EXAMPLE[:2], [[at.across, at.up]]]
        problem = Problem(X_i, 1)
        length = float(problem.local.lambda_1)
        U1 = problem.flat[:, 0] / length
        along = U1 @ X_i @ [1, 1j] / length
        ends = np.array([-15, 15]) * along
        ink.line(points, ends.real, ends.imag, ink.TRUTH, linewidth=1.2, scenery=True)
        for j, (spot, color) in enumerate(zip(X_i @ [1, 1j], self.colors, strict=True)):
            drop = np.array([spot, length * U1[j] * along])
            ink.line(points, drop.real, drop.imag, color, linewidth=1.5, linestyle=":")
            ink.dots(points, drop[1].real, drop[1].imag, color, 9, "D")
            ink.dots(points, spot.real, spot.imag, color, 13)
            ink.label(points, spot.real, spot.imag, NAMES[j], va="center", offset=(9, 0))
            ink.segments(bars, j, 0, j, U1[j], color, linewidth=34)
            ink.label(bars, j, max(U1[j], 0), _decimal(U1[j]), ha="center", offset=(0, 5))
        ink.dots(points, 0, 0, ink.TRUTH, 15, "*")
        says = (
            f"The shadows are at {_triple(length * U1)}. Dividing by λ₁ = {length:.2f} gives U₁. "
            f"The weights are {_triple(problem.w)}."
        )
        return Reading(says, [problem.one_fit])


def _decimal(value: float) -> str:
    return f"{round(value, 10):z.2f}".replace("-", "−")


def _triple(values: Array) -> str:
    return f"({', '.join(map(_decimal, values))})"


class Shortest(Panel):
    """Three neighbours on a line, and the plane of weights that sum to 1. The feasible weights
    are a line in that plane, and the shortest is where a circle about the centre touches it."""

    controls = (
        Slider("step", "slide v", evenly(-0.8, 0.8, 0.05), 0.6),
        Slider("alpha", ALPHA.label, sorted([1 / 3, *evenly(0, 0.8, 0.05)]), 1 / 3),
    )
    presets = {
        "Shortest": {"step": 0.0},
        "Centred": {"alpha": 0.0},
        "Negative by choice": {"alpha": 0.55, "step": 0.0},
        "Negative by force": {"alpha": 0.8},
    }
    height = 3.3

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-5.5, 11.5), "y": (-1.2, 1.7), "xlabel": "position", "ylabel": "weight"}
        line = ink.plot_area(figure, (0.075, 0.47), "Two ways to rebuild the star", **box)
        line.axhline(0, color=ink.MUTED, linewidth=1)
        ink.key(line, {"shortest w": (ink.LDR, "s"), "rival v": (ink.TWIN, "s")}, "upper right")
        box = {"x": (-1.6, 1.6), "y": (-0.75, 1.6), "picture": True}
        plane = ink.plot_area(figure, (0.51, 0.995), "The plane of weights that sum to 1", **box)
        plane.fill(CORNERS.real, CORNERS.imag, color=ink.MUTED, alpha=0.2, linewidth=0)
        for name, corner in zip(NAMES, CORNERS, strict=True):
            height = corner.imag + (0.06 if corner.imag > 0 else -0.2)
            plane.text(corner.real, height, f"all on {name}", ha="center", color=ink.MUTED)
        return line, plane

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (line, plane), problem = axes, Problem.three(at.alpha)
        w, v, position = problem.w, problem.rival(at.step), problem.flat[:, 0]
        for x, weights, color in ((position - 0.35, w, ink.LDR), (position + 0.35, v, ink.TWIN)):
            ink.segments(line, x, 0, x, weights, color, linewidth=9)
        ink.dots(line, 0, 0, ink.TRUTH, 14, "*")
        for name, x in zip(NAMES, position, strict=True):
            ink.label(line, x, -1.12, name, ha="center")

        def trace(points: Array, color: str, **style: Any) -> None:
            ink.line(plane, points.real, points.imag, color, **style)

        feasible = np.array([problem.rival(-4), problem.rival(4)]) @ CORNERS
        trace(feasible, ink.TRUTH, linewidth=1.5, scenery=True)
        best, rival, tag = w @ CORNERS, v @ CORNERS, problem.rival(-0.95) @ CORNERS
        ink.label(plane, tag.real, tag.imag, "feasible", ha="center", va="center")
        trace(abs(best) * ink.CIRCLE, ink.LDR, linewidth=1, linestyle=":", scenery=True)
        for name, spot, color in (("v", rival, ink.TWIN), ("w", best, ink.LDR)):
            trace(np.array([0, spot]), color, marker="o", markevery=[1], markersize=9)
            if name == "w" or at.step:
                ink.label(plane, spot.real, spot.imag, name, color, size=14, offset=(4, 7))
        _draw_right_angle(plane, best, (0, rival), 0.1)
        ink.dots(plane, 0, 0, ink.TRUTH, 8, "P")
        ink.label(plane, 0, 0, "c", size=14, ha="center", offset=(0, -16))
        says = f"w = {_triple(w)} has ‖w‖² = {w @ w:.2f}. v = {_triple(v)} has ‖v‖² = {v @ v:.2f}."
        return Reading(says, [problem.balance])


class Ray(Panel):
    """The neighbours, and the vector of ones with its projection P1, at an angle φ to it whose
    squared sine is α. The ray through P1 meets the level of sum K at Kw. As α nears 1 the ray
    sinks, and at 1 it is gone."""

    controls = (replace(ALPHA, default=0.7), NEIGHBORS, EPS)
    presets = {
        "Thirty degrees": {"alpha": 0.25},
        "Far off centre": {"alpha": 0.8},
        "No solution": {"alpha": 1.0},
        "Rescued by noise": {"alpha": 1.0, "eps": 0.01},
    }
    height = 3.1

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        points = _neighbors_area(figure, (0.01, 0.31), "Neighbours")
        box: Any = {"x": (-0.4, 2.2), "y": (-0.06, 1.16), "picture": True}
        side = ink.plot_area(figure, (0.33, 0.99), "Project the ones, then stretch", **box)
        for height, text in ((1, "sum = K"), (0, "sum = 0")):
            side.axhline(height, color=ink.MUTED, linewidth=1)
            side.text(-0.4, height + 0.04, text, color=ink.MUTED)
        side.plot([0, 0], [0, 1], "-o", color=ink.TRUTH, markevery=[1], linewidth=2.5)
        side.text(-0.06, 0.86, "1", weight="bold", ha="right", size=14)
        return points, side

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, side), problem = axes, _problem(at.K, at.alpha, at.eps)
        _draw_neighbors(points, problem, 12)
        phi = np.arcsin(problem.alpha**0.5)
        ray = 1j * np.exp(-1j * phi)
        foot, tip = ray * np.cos(phi), ray / np.cos(phi)  # P1 and Kw, in units of ‖1‖
        if problem.solvable:
            ink.segments(side, 0, 0, tip.real, 1, ink.LDR, scenery=True)
            ink.segments(side, 0, 1, foot.real, foot.imag, ink.BOUND, linewidth=2, linestyle="--")
            _draw_right_angle(side, foot, (1j, tip), 0.06)
            ink.dots(side, tip.real, 1, ink.LDR, 11)
            if tip.real < 2.2:
                ink.label(side, tip.real, 1.06, "Kw", ink.LDR, ha="center", size=14)
        if 0.04 < problem.alpha < 0.96:
            middle, inside = (1j + foot) / 2 + 0.03 * ray, 0.27j * np.exp(-0.5j * phi)
            ink.arc(side, (0, 0), 0.2, np.pi / 2 - phi, np.pi / 2)
            ink.label(side, inside.real, inside.imag, "φ", ha="center", va="center", size=14)
            if problem.alpha > 0.3:
                ink.label(side, middle.real, middle.imag, "√(Kα)", ink.BOUND, size=12)
        ink.segments(side, 0, 0, foot.real, foot.imag, ink.SKY, linewidth=4)
        ink.dots(side, foot.real, foot.imag, ink.SKY, 9)
        name = "P1" if problem.solvable else "P1 = 0"
        ink.label(side, foot.real, foot.imag, name, size=14, offset=(7, -13))
        if not problem.solvable:
            return _no_weights(problem)
        says = (
            f"φ = {np.degrees(phi):.1f}°, and α = sin²φ. Stretching P1 by 1/cos²φ = "
            f"{number(1 / (1 - problem.alpha))} gives Kw, "
            f"and ‖w‖ = {number(float(np.linalg.norm(problem.w)))}."
        )
        return Reading(says, [problem.one_fit, problem.balance])


class Length(Panel):
    """The neighbours with ellipses one standard deviation from their mean and through the point,
    and K‖w‖² against α. The measured value stays on the curve 1/(1 − α), whatever K and ε are."""

    controls = (Slider("alpha", ALPHA.label, evenly(0, 0.9, 0.05), 0.8), NEIGHBORS, EPS)
    presets = {
        "One deviation away": {"alpha": 0.5},
        "Three deviations": {"alpha": 0.9},
        "Many and noisy": {"K": 40, "eps": 0.46},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-3.1, 3.1), "y": (-1.9, 1.9), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.49), "Distance in standard deviations", **box)
        legend = {"1 deviation": (ink.SKY, "s"), "Δ deviations": (ink.TRUTH, ":")}
        ink.key(points, {"mean": (ink.TRUTH, "+")} | legend, "lower center", ncols=3)
        box = {"x": (-0.03, 1), "y": (0, 11), "xlabel": "measured α", "ylabel": "K‖w‖²"}
        curve = ink.plot_area(figure, (0.57, 0.98), "The price of imbalance", **box)
        curve.set_xticks([0, 0.5, 1])
        alpha = 1 - np.geomspace(1, 0.01, 100)
        curve.plot(alpha, 1 / (1 - alpha), color=ink.BOUND, linewidth=2)
        curve.text(0.85, 9, "1/(1 − α)", color=ink.BOUND, ha="right", size=12)
        return points, curve

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, curve), problem = axes, _problem(at.K, at.alpha, at.eps)
        mean, delta = problem.flat.mean(axis=0)[:, None] * at.K**0.5, problem.mahalanobis
        ellipse = np.linalg.cholesky(at.K * problem.covariance) @ [ink.CIRCLE.real, ink.CIRCLE.imag]
        (x, y), (far_x, far_y) = mean + ellipse, mean + delta * ellipse
        ink.area(points, x, y, ink.SKY, 0.3)
        ink.line(points, far_x, far_y, ink.TRUTH, linewidth=1.2, linestyle=":", scenery=True)
        _draw_neighbors(points, problem, 11)
        ink.dots(points, mean[0], mean[1], ink.TRUTH, 10, "+")
        ink.dots(curve, problem.alpha, problem.stretch, ink.LDR, 10)
        says = (
            f"In standard deviations, the star is Δ = {number(delta)} from the mean, "
            f"and K‖w‖² = {number(problem.stretch)}."
        )
        return Reading(says, [problem.balance])
