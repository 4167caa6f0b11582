"""The panels of S1: the shortest weights that rebuild a point."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import Array
from ..live import Panel, Reading, Slider, State, decades, evenly, ink, number
from ..proofs.s1 import Problem

ALPHA = Slider("alpha", "imbalance α", [*evenly(0, 0.95, 0.05), 0.99, 1.0], 0.8)
NEIGHBORS = Slider("K", "neighbours K", range(3, 41), 12)
EPS = Slider("eps", "noise ε", [0.0, *decades(-3, 0)[:-2]], 0.0)
CONTROLS = (ALPHA, NEIGHBORS, EPS)

CORNERS = np.sqrt(2 / 3) * np.exp(1j * np.radians([0, 120, 240]))  # w @ CORNERS keeps distances
NAMES = ("#1", "#2", "#3")
SIGNS = {"$x_i$": (ink.TRUTH, "*"), "positive": (ink.LDR, "o"), "negative": (ink.LDR, "ring")}

_problem = lru_cache(256)(Problem.sample)


def _neighbors_area(figure: Figure, span: tuple[float, float], title: str) -> Axes:
    ax = ink.plot_area(figure, span, title, x=(-2.5, 2.5), y=(-2.1, 2.05), picture=True)
    ink.key(ax, SIGNS, "lower center", ncols=3, handlelength=0.8)
    return ax


def _draw_neighbors(ax: Axes, problem: Problem, largest: float = 15) -> None:
    """Discs whose areas follow the weights, in four sizes, or grey dots if there are none."""
    x, y = problem.flat.T * problem.K**0.5
    if problem.solvable:
        grade = np.ceil(4 * np.abs(problem.w) / np.abs(problem.w).max() - 1e-9).clip(1)
        for level, negative in sorted(set(zip(grade, problem.negative, strict=True)))[::-1]:
            chosen = (grade == level) & (problem.negative == negative)
            size = largest * ((level - 0.5) / 3.5) ** 0.5 * min(1, (12 / problem.K) ** 0.3)
            ink.dots(ax, x[chosen], y[chosen], ink.LDR, size, hollow=negative)
    else:
        ink.line(ax, ax.get_xlim(), [y[0], y[0]], ink.BOUND, linewidth=1)
        ink.dots(ax, x, y, ink.MUTED, 7)
    ink.dots(ax, 0, 0, ink.TRUTH, 14, "*")


def _draw_right_angle(
    ax: Axes, corner: complex, ends: tuple[complex, complex], size: float
) -> None:
    """A small square at `corner`, if the arms to both `ends` have room for it."""
    arms = np.array(ends) - corner
    if np.abs(arms).min() > 1.2 * size:
        first, second = size * arms / np.abs(arms)
        square = corner + np.array([first, first + second, second])
        ink.line(ax, square.real, square.imag, ink.TRUTH, linewidth=1)


def _no_weights(problem: Problem) -> Reading:
    says = "No weights exist: every mix of the neighbours stays on their line, and misses the star."
    return Reading(says, problem.hypotheses, refused=True)


class Weights(Panel):
    """A point among its neighbours, drawn as discs sized by weight, and each weight against the
    neighbour's height. The weights lie on a ramp, which tilts below zero as α grows."""

    controls = CONTROLS
    presets = {
        "Centred": {"alpha": 0.0},
        "Far off centre": {"alpha": 0.9},
        "Many neighbours": {"K": 40},
        "No solution": {"alpha": 1.0},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        points = _neighbors_area(figure, (0.01, 0.42), "Neighbours, sized by weight")
        box: Any = {"x": (-1.9, 2.4), "y": (-6, 8), "ylabel": "K × weight"}
        xlabel = "neighbour's height above the star"
        ramp = ink.plot_area(figure, (0.52, 0.985), "The weights form a ramp", xlabel=xlabel, **box)
        ramp.axhline(0, color=ink.TRUTH, linewidth=0.8)
        ramp.axhline(1, color=ink.MUTED, linewidth=1, linestyle="--")
        ink.key(ramp, {"equal weights": (ink.MUTED, "--")}, "lower left")
        return points, ramp

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, ramp), problem = axes, _problem(at.K, at.alpha, at.eps)
        _draw_neighbors(points, problem)
        if not problem.solvable:
            ink.label(ramp, 0, 4, "no weights", ink.BOUND, ha="center", size=13)
            return _no_weights(problem)
        height, scaled = problem.flat[:, 1] * at.K**0.5, at.K * problem.w
        shown = np.clip(scaled, -5.8, 7.8)
        ink.segments(ramp, height, 0, height, shown, ink.LDR, linewidth=1)
        for negative in (False, True):
            chosen = (problem.negative == negative) & (shown == scaled)
            ink.dots(ramp, height[chosen], shown[chosen], ink.LDR, 7, hollow=negative)
        if (shown != scaled).any():
            ink.label(ramp, -1.8, 7, "some run off the scale", size=10)
        w = problem.w.round(12)
        says = (
            f"The weights run from {number(w.min())} to {number(w.max())} and sum to 1. "
            f"Negative: {problem.negative.sum()} of {at.K}."
        )
        return Reading(says, problem.hypotheses, problem.length_steps())


class Shortest(Panel):
    """Three neighbours on a line, and the plane of weights that sum to 1. The feasible weights
    are a line in that plane, and the shortest is where a circle about the centre touches it."""

    controls = (
        Slider("step", "slide v", evenly(-1, 1, 0.05), 0.6),
        Slider("alpha", ALPHA.label, evenly(0, 0.8, 0.05), 0.3),
        Slider("eps", EPS.label, [0.0, *decades(-2, -1)], 0.0),
    )
    presets = {
        "Shortest": {"step": 0.0},
        "Centred": {"alpha": 0.0},
        "Negative by choice": {"alpha": 0.55, "step": 0.0},
        "Negative by force": {"alpha": 0.8},
    }
    height, with_ledger = 2.9, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.7, 1.9), "y": (-1.5, 2.1), "xlabel": "position", "ylabel": "weight"}
        line = ink.plot_area(figure, (0.065, 0.32), "Three neighbours", **box)
        line.axhline(0, color=ink.MUTED, linewidth=1)
        ink.key(line, {"w": (ink.LDR, "s"), "v": (ink.TWIN, "s")}, "upper right", ncols=2)
        box = {"x": (-1.75, 1.45), "y": (-1.2, 1.75), "picture": True}
        plane = ink.plot_area(figure, (0.345, 0.705), "The plane of sum 1", **box)
        plane.fill(CORNERS.real, CORNERS.imag, color=ink.MUTED, alpha=0.2, linewidth=0)
        for name, corner in zip(NAMES, CORNERS * 1.22, strict=True):
            plane.text(corner.real, corner.imag, name, ha="center", va="center")
        legend = {
            "feasible": (ink.TRUTH, "-"),
            "w": (ink.LDR, "o"),
            "v": (ink.TWIN, "o"),
            "c": (ink.TRUTH, "P"),
        }
        ink.key(plane, legend, "upper left")
        box = {"x": (-1.1, 1.1), "y": (0, 3.6), "xlabel": "slide", "ylabel": "‖v‖²"}
        return line, plane, ink.plot_area(figure, (0.77, 0.985), "Squared length", **box)

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (line, plane, length), problem = axes, _problem(3, at.alpha, at.eps, 1, 2)
        w, v, position = problem.w, problem.rival(at.step), problem.flat[:, 0] * 3**0.5
        for side, weights, color in ((-0.06, w, ink.LDR), (0.06, v, ink.TWIN)):
            ink.segments(line, position + side, 0, position + side, weights, color, linewidth=5)
        ink.dots(line, 0, 0, ink.TRUTH, 13, "*")
        for name, x in zip(NAMES, position, strict=True):
            ink.label(line, x, -1.42, name, ha="center")

        def trace(points: Array, color: str, **style: Any) -> None:
            ink.line(plane, points.real, points.imag, color, **style)

        trace(np.array([problem.rival(-4), problem.rival(4)]) @ CORNERS, ink.TRUTH, linewidth=1.5)
        best, rival = w @ CORNERS, v @ CORNERS
        trace(abs(best) * ink.CIRCLE, ink.LDR, linewidth=1, linestyle=":")
        slides = np.linspace(-1.1, 1.1, 31)
        ink.line(length, slides, w @ w + slides**2, ink.TRUTH, linewidth=1.5)
        for spot, slide, weights, color in ((rival, at.step, v, ink.TWIN), (best, 0, w, ink.LDR)):
            trace(np.array([0, spot]), color, marker="o", markevery=[1], markersize=8)
            ink.dots(length, slide, weights @ weights, color, 9)
        _draw_right_angle(plane, best, (0, rival), 0.15)
        ink.dots(plane, 0, 0, ink.TRUTH, 8, "P")
        says = f"w = {_triple(w)} has ‖w‖² = {w @ w:.2f}. v = {_triple(v)} has ‖v‖² = {v @ v:.2f}."
        return Reading(says, problem.hypotheses, problem.rival_steps(v))


def _triple(weights: Array) -> str:
    return f"({', '.join(f'{weight:z.2f}' for weight in weights)})".replace("-", "−")


class Ray(Panel):
    """The neighbours, and the vector of ones with its projection P1. The ray through P1 meets
    the level of sum 1 at the weights. As α nears 1 the ray flattens, and at 1 it is gone."""

    controls = CONTROLS
    presets = {
        "Centred": {"alpha": 0.0},
        "Far off centre": {"alpha": 0.9},
        "No solution": {"alpha": 1.0},
        "Rescued by noise": {"alpha": 1.0, "eps": 0.01},
    }
    height, with_ledger = 2.4, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        points = _neighbors_area(figure, (0.01, 0.33), "Neighbours")
        box: Any = {"x": (-0.3, 3.5), "y": (-0.14, 1.28), "picture": True}
        side = ink.plot_area(
            figure, (0.35, 0.995), "Project the vector of ones, then stretch it", **box
        )
        side.axhline(1, color=ink.TRUTH, linewidth=1)
        side.axhline(0, color=ink.MUTED, linewidth=1)
        side.text(3.5, 0.86, "sum = K", ha="right")
        side.text(3.5, -0.13, "sum = 0", ha="right")
        side.plot([0, 0], [0, 1], "-o", color=ink.TRUTH, markevery=[1], linewidth=2)
        side.text(-0.08, 0.85, "1", weight="bold", ha="right", size=12)
        legend = {"ray in the span of U₂": (ink.LDR, "-")}
        ink.key(side, legend, "lower right", bbox_to_anchor=(1, 0.12))
        return points, side

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, side), problem = axes, _problem(at.K, at.alpha, at.eps)
        _draw_neighbors(points, problem, 12)
        sine, cosine = problem.alpha**0.5, (1 - problem.alpha) ** 0.5
        x, y = cosine * sine, cosine**2  # P1, in units of ‖1‖
        if problem.solvable:
            ink.segments(side, 0, 0, sine / cosine, 1, ink.LDR)
            ink.segments(side, 0, 1, x, y, ink.MUTED, linewidth=1)
            _draw_right_angle(side, complex(x, y), (1j, complex(sine / cosine, 1)), 0.08)
            if sine / cosine < 3.4:
                ink.dots(side, sine / cosine, 1, ink.LDR, 11)
                ink.label(side, sine / cosine, 1.09, "Kw", ink.LDR, ha="center", size=12)
            else:
                ink.label(
                    side,
                    3.5,
                    1.09,
                    f"Kw is {number(sine / cosine)} × ‖1‖ to the right →",
                    ink.LDR,
                    ha="right",
                )
        ink.segments(side, 0, 0, x, y, ink.SKY, linewidth=4)
        ink.dots(side, x, y, ink.SKY, 8)
        ink.label(side, x + 0.06, y - 0.13, "P1" if problem.solvable else "P1 = 0", size=12)
        if not problem.solvable:
            return _no_weights(problem)
        says = (
            f"P1 is stretched by a factor of {number(1 / cosine**2)} to sum to K. "
            f"The largest weight, in size, is {number(np.abs(problem.w).max())}."
        )
        return Reading(says, problem.hypotheses, problem.lagrange_steps())


class Length(Panel):
    """The neighbours with ellipses one standard deviation from their mean and through the point,
    and K‖w‖² against α. The measured value stays on the curve 1/(1 − α), whatever K and ε are."""

    controls = (Slider("alpha", ALPHA.label, evenly(0, 0.9, 0.05), 0.8), NEIGHBORS, EPS)
    presets = {
        "One deviation away": {"alpha": 0.5},
        "Three deviations": {"alpha": 0.9},
        "Many and noisy": {"K": 40, "eps": 0.46},
    }
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-3.4, 3.4), "y": (-2.1, 2.2), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.49), "Distance in standard deviations", **box)
        legend = {
            "mean": (ink.TRUTH, "+"),
            "within 1 deviation": (ink.SKY, "s"),
            "m deviations": (ink.TRUTH, ":"),
        }
        ink.key(points, legend, "lower center", ncols=3)
        box = {
            "x": (-0.03, 1),
            "y": (0.8, 60),
            "xlabel": "measured α",
            "ylabel": "K‖w‖², log scale",
        }
        curve = ink.plot_area(figure, (0.57, 0.98), "The price of imbalance", log="y", **box)
        curve.set_xticks([0, 0.5, 1])
        alpha = 1 - np.geomspace(1, 0.01, 100)
        curve.plot(alpha, 1 / (1 - alpha), color=ink.BOUND, linewidth=2)
        ink.key(curve, {"1/(1 − α)": (ink.BOUND, "-"), "measured": (ink.LDR, "o")}, "upper left")
        return points, curve

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, curve), problem = axes, _problem(at.K, at.alpha, at.eps)
        mean, m = problem.flat.mean(axis=0)[:, None] * at.K**0.5, problem.mahalanobis
        ellipse = np.linalg.cholesky(at.K * problem.covariance) @ [ink.CIRCLE.real, ink.CIRCLE.imag]
        (x, y), (far_x, far_y) = mean + ellipse, mean + m * ellipse
        ink.area(points, x, y, ink.SKY, 0.3)
        ink.line(points, far_x, far_y, ink.TRUTH, linewidth=1.2, linestyle=":")
        _draw_neighbors(points, problem, 11)
        ink.dots(points, mean[0], mean[1], ink.TRUTH, 10, "+")
        ink.dots(curve, problem.alpha, min(problem.stretch, 55), ink.LDR, 10)
        says = (
            f"The star is m = {number(m, 3)} standard deviations from the mean, "
            f"and K‖w‖² = {number(problem.stretch, 3)}."
        )
        return Reading(says, problem.hypotheses, problem.length_steps())
