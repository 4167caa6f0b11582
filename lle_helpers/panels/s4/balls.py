"""One ball, and two that overlap."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array
from ...live import Panel, Reading, Slider, State, counts, evenly, ink, number
from ...proofs import s4
from ...proofs.ledger import Hypothesis, Step, all_hold
from ...recovery import geometric_mean
from ..rates import over_seeds, rate_line
from .shared import RATIO, draw_ball, scale_lamps

d = 2
SIZES = (16, 32, 64, 128, 256, 512, 1024, 2048)
BY_RATIO = tuple((100, ratio) for ratio in (0.1, 0.2, 0.4, 0.8))
BY_K = tuple((K, 0.4) for K in (25, 50, 100, 200))
TILT = Slider("tilt", "density tilt", evenly(0, 1, 0.05), 0.0)


def _draw_rate(ax: Axes, x: Array, values: Array, power: float, color: str) -> None:
    """The middle 80% of the seeds, and the rate x**power with a fitted constant."""
    over_seeds(ax, x, np.quantile(values, [0.1, 0.9], axis=0), color)
    rate_line(ax, x, geometric_mean(values), power, ink.BOUND)


@lru_cache(32)
def _growing_ball(tilt: float, depth: float) -> tuple[Array, Array]:
    """Points that fill the ball one by one, and the relative error of (19) along the way."""
    t = s4.ball_points(SIZES[-1], tilt, depth)
    X_i = s4.on_cylinder(t)
    return t, np.array([K * s4.Ball(X_i[:K], d).errors.max() for K in SIZES])


class Flat(Panel):
    """The points of one ball, shaded by weight; the weights, which lie near 1/K; and their
    largest relative error against K, which falls with slope −1/2."""

    controls = (
        Slider("K", "neighbours K", counts(16, 2048, 29), 128),
        TILT,
        Slider("depth", "to the edge, in r", evenly(0, 1, 0.05), 1.0),
    )
    presets = {
        "Many neighbours": {"K": 2048},
        "Tilted density": {"K": 2048, "tilt": 0.5},
        "At the edge": {"K": 512, "depth": 0.0},
    }
    height, with_ledger = 2.6, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.1, 1.1), "y": (-1.1, 1.1), "picture": True}
        ball = ink.plot_area(figure, (0.005, 0.24), "One ball", **box)
        ink.line(ball, ink.CIRCLE.real, ink.CIRCLE.imag, ink.MUTED, linewidth=1)
        box = {
            "x": (-1.05, 1.05),
            "y": (-3.2, 4.8),
            "xlabel": "left to right, in r",
            "ylabel": "K wₖ",
        }
        weights = ink.plot_area(figure, (0.315, 0.58), "Its weights", **box)
        weights.set_yticks([-2, 0, 1, 2, 4])
        ink.key(weights, {"our bound": (ink.OURS, "o")}, "lower left")
        box = {"x": (14, 2400), "y": (0.002, 8), "xlabel": "K", "ylabel": "largest |K wₖ − 1|"}
        rate = ink.plot_area(figure, (0.685, 0.985), "The error in (19)", log="xy", **box)
        sizes = np.array(SIZES)
        _draw_rate(rate, sizes, sizes * s4.flatness_sweep(SIZES), -0.5, ink.SKY)
        legend = {
            "this ball": (ink.LDR, "-"),
            "30 even balls": (ink.SKY, "s"),
            "slope −½, fitted": (ink.BOUND, "--"),
        }
        ink.key(rate, legend, "lower left")
        return ball, weights, rate

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        picture, weights, rate = axes
        points, errors = _growing_ball(at.tilt, at.depth)
        ball, (x, y) = s4.Ball(s4.on_cylinder(points[: at.K]), d), points[: at.K].T
        size, worst = float(np.clip(45 / at.K**0.5, 2, 6)), at.K * ball.errors.max()
        ink.shaded_dots(picture, x, y, at.K * ball.w / 2, size)
        ink.dots(picture, 0, 0, ink.TRUTH, 13, "*")
        if at.depth < 1:
            ink.segments(picture, -at.depth, -1.1, -at.depth, 1.1, ink.TRUTH, linewidth=1.2)
        few = slice(250)  # enough to trace the bound
        for side in (-1, 1):
            ink.dots(weights, x[few], 1 + side * at.K * ball.bounds[few], ink.OURS, 2)
        ink.dots(weights, x[few], at.K * ball.w[few], ink.LDR, 3.5)
        ink.line(rate, SIZES, errors, ink.LDR)
        ink.dots(rate, at.K, worst, ink.LDR, 8)
        lamps = [
            Hypothesis("distance to the edge/r", at.depth, "≥", 1),
            Hypothesis("tilt × √K", at.tilt * at.K**0.5, "≤", 1),
            Hypothesis("(A2) α", ball.alpha, "<", 1),
        ]
        says = f"Every weight is within {number(worst)}/K of 1/K."
        return Reading(says, lamps, ball.steps(d, all_hold(lamps)))


class Overlap(Panel):
    """Two overlapping balls, with the points that only one of them holds in colour; and the
    squared distances between their rows of W and of G, which follow the rate ρ/(rK)."""

    controls = (
        RATIO,
        Slider("K", "neighbours K", counts(25, 200, 19), 100),
        Slider(TILT.name, TILT.label, evenly(0, 0.5, 0.05), 0.0),
    )
    presets = {
        "Almost touching": {"ratio": 0.05, "K": 25},
        "Far apart": {"ratio": 1.0},
        "Tilted density": {"tilt": 0.5, "K": 200},
    }
    height, with_ledger = 2.6, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.6, 1.6), "y": (-1.6, 1.3), "picture": True}
        balls = ink.plot_area(figure, (0.005, 0.3), "Two balls", **box)
        legend = {"only i": (ink.LDR, "o"), "both": (ink.MUTED, "o"), "only j": (ink.TWIN, "o")}
        ink.key(balls, legend, "lower center", ncols=3, handlelength=0.6, columnspacing=0.7)
        box = {"x": (0.04, 1.2), "y": (0.02, 20), "xlabel": "ρ/r", "ylabel": "gap² × K"}
        by_ratio = ink.plot_area(figure, (0.385, 0.635), "Slope 1 in ρ/r", log="xy", **box)
        box = {"x": (22, 230), "y": (0.002, 2), "xlabel": "K", "ylabel": "gap² ÷ (ρ/r)"}
        by_K = ink.plot_area(figure, (0.735, 0.985), "Slope −1 in K", log="xy", **box)
        by_K.set_xticks([25, 50, 100, 200])
        for ax, cases, power in ((by_ratio, BY_RATIO, 1), (by_K, BY_K, -1)):
            K, ratio = np.transpose(cases)
            x, scale = (ratio, K) if power == 1 else (K, 1 / ratio)
            for gaps, color in zip(s4.overlap_sweep(cases), (ink.LDR, ink.SKY), strict=True):
                _draw_rate(ax, x, gaps * scale, power, color)
        legend = {"rows of G": (ink.SKY, "s"), "rows of W": (ink.LDR, "o")}
        ink.key(by_ratio, legend, "upper left", handlelength=0.8)
        ink.key(by_K, {"rate, fitted": (ink.BOUND, "--")}, "lower left")
        return balls, by_ratio, by_K

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (balls, by_ratio, by_K), pair = axes, s4.patch(at.K, at.ratio, at.tilt)
        t, (N_i, N_j) = pair.X[:, 1:] / s4.RADIUS, pair.members
        x, y = t[np.intersect1d(N_i, N_j)].T
        ink.dots(balls, x, y, ink.MUTED, 3)
        for centre, own, other, color in ((0, N_i, N_j, ink.LDR), (1, N_j, N_i, ink.TWIN)):
            draw_ball(balls, t[centre], 1, color, 0.08)
            x, y = t[np.setdiff1d(own, other)].T
            ink.dots(balls, x, y, color, 4.5)
        for centre, color in enumerate((ink.LDR, ink.TWIN)):
            ink.dots(balls, t[centre, 0], t[centre, 1], color, 15, "*")
        for gap, color, marker in ((pair.W_gap, ink.LDR, "o"), (pair.G_gap, ink.SKY, "s")):
            for ax, here, scale in ((by_ratio, at.ratio, at.K), (by_K, at.K, 1 / at.ratio)):
                ink.dots(ax, here, gap * scale, color, 8, marker)
        lamps, K, rate = scale_lamps(at.ratio, at.K, d), len(N_i), at.ratio / at.K
        shell, lit = 4 / np.pi * at.ratio, all_hold(lamps)
        says = (
            f"u = {pair.unshared} points lie in just one ball. The squared "
            f"gaps are {number(pair.W_gap / rate)} and {number(pair.G_gap / rate)} times ρ/(rK)."
        )
        overlap = Step("overlap", "u/K ≈ (4/π) ρ/r", pair.unshared / K, shell, "≈", lit)
        return Reading(says, lamps, [overlap, *pair.steps()[1:]])
