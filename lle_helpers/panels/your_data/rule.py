"""A reader's own weight rule, shaken beside the paper's."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array, samples
from ...live import Panel, Reading, Slider, State, ink, number, number_above
from ...proofs import s2
from ...proofs.your_data import Rule, RuleTest, inverse_distance, require_function
from ..noise_plots import against_noise, draw_weights, weights_area
from ..s2 import ALPHA, EPS, GAP, NEIGHBORS, D, d

EPS_AXIS = np.geomspace(1e-5, 0.68, 16)
NEGLIGIBLE = 1e-10


def _swept(rule: Rule, K: int, alpha: float, gap: float) -> tuple[RuleTest, Array, Array]:
    """The rule on one neighbourhood, and the change along EPS_AXIS by it and by the paper's."""
    X_i, E = samples.neighborhood(K, alpha, d=d, D=D, gap=gap), samples.unit_noise(K, D)
    test = RuleTest(rule, X_i, E, d)
    return test, np.array([test.change(eps) for eps in EPS_AXIS]), s2.changes(X_i, E, EPS_AXIS, d)


class YourRule(Panel):
    """A neighbourhood with the point that a weight rule rebuilds; that rule's weights before and
    after noise; and the change against ε, for that rule and for the paper's.

    `rule(X_i, d)` returns K weights that sum to 1. With no rule, they are inverse distances.
    """

    controls = (EPS, NEIGHBORS, ALPHA, Slider("gap", GAP.label, GAP.values, 0.0))
    presets = {
        "Tiny noise": {"eps": 1e-5},
        "Centred": {"alpha": 0.0},
        "Far off centre": {"alpha": 0.9},
        "Not flat": {"gap": 0.95},
    }
    height = 2.7

    def __init__(self, rule: Rule = inverse_distance, **settings: Any) -> None:
        require_function(rule)
        self._swept = lru_cache(256)(partial(_swept, rule))
        super().__init__(**settings)

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-2.5, 2.5), "y": (-3.1, 2.5)}
        points = ink.plot_area(figure, (0.005, 0.27), "Does it rebuild?", picture=True, **box)
        legend = {"$x_i$": (ink.TRUTH, "*"), "rebuilt by yours": (ink.OURS, "ring")}
        ink.key(points, legend, "lower center", ncols=2, handlelength=0.8)
        weights = weights_area(figure, (0.33, 0.58), "Your weights")
        ink.key(weights, {"w": (ink.OURS, "s"), "w̃": (ink.TWIN, "s")}, "upper right", ncols=2)
        change = against_noise(figure, (0.68, 0.985), "Is it stable?", "‖w − w̃‖")
        legend = {"yours": (ink.OURS, "-"), "paper's": (ink.LDR, "--")}
        ink.key(change, legend, "upper left", ncols=2)
        return points, weights, change

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        points, weights, change = axes
        test, yours, papers = self._swept(at.K, at.alpha, at.gap)
        pair, w_tilde = s2.Pair(test.X_i, test.E, at.eps, d), test.noisy(at.eps)
        moved = float(np.linalg.norm(w_tilde - test.w))

        places = np.r_[test.X_i, [test.w @ test.X_i]][:, :d]
        x, y = (2.2 * places / np.abs(places).max()).T
        ink.dots(points, x[:-1], y[:-1], ink.MUTED)
        ink.segments(points, 0, 0, x[-1], y[-1], ink.OURS, linewidth=1.5)
        ink.dots(points, x[-1], y[-1], ink.OURS, 11, hollow=True)
        ink.dots(points, 0, 0, ink.TRUTH, 10, "*")
        draw_weights(weights, test.w, w_tilde, ink.OURS)
        low, high = change.get_ylim()
        for curve, now, color, style in (
            (yours, moved, ink.OURS, "-"),
            (papers, pair.change, ink.LDR, "--"),
        ):
            ink.line(change, EPS_AXIS, np.clip(curve, 1.5 * low, high), color, linestyle=style)
            ink.dots(change, at.eps, np.clip(now, 1.5 * low, high), color, 8)
        says = (
            f"Your weights move by {number_above(moved, NEGLIGIBLE)}, and the paper's by "
            f"{number(pair.change)}. Yours miss the point by "
            f"{number_above(test.miss, NEGLIGIBLE)} radii."
        )
        return Reading(says, pair.hypotheses)
