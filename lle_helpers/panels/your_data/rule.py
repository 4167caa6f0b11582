"""A reader's own weight rule, shaken beside the paper's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import ldr_weights, samples
from ...live import Panel, Reading, Slider, State, decades, evenly, ink, number, number_above
from ...proofs.your_data.rule import Rule, RuleTest, inverse_distance, require_function

SWEEP, NEGLIGIBLE = decades(-5, -1, 2), 1e-10


class YourRule(Panel):
    """A neighbourhood with the point that a weight rule rebuilds, and the change in the weights
    against the noise ε, for that rule and for the paper's.

    `rule(X_i, d)` returns K weights that sum to 1. With no rule, they are inverse distances.
    """

    controls = (
        Slider("alpha", "imbalance α", evenly(0, 0.9, 0.05), 0.7),
        Slider("eps", "noise ε", decades(-5, -1), 1e-3),
        Slider("K", "neighbours K", range(4, 41), 12),
    )
    presets = {
        "Tiny noise": {"eps": 1e-5},
        "Centred": {"alpha": 0.0},
        "Far off centre": {"alpha": 0.9},
    }

    def __init__(self, rule: Rule = inverse_distance, **settings: Any) -> None:
        require_function(rule)
        self.rule = rule  # nothing is cached: it may read a variable that another cell changes
        super().__init__(**settings)

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-2.4, 2.4), "y": (-1.8, 1.8), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.45), "Does it rebuild the star?", **box)
        box = {"x": (7e-6, 0.15), "y": (1e-8, 10), "xlabel": "noise ε", "ylabel": "‖w̃ − w‖"}
        change = ink.plot_area(figure, (0.56, 0.985), "Is it stable?", log="xy", **box)
        ink.key(change, {"yours": (ink.OURS, "-"), "the paper's": (ink.LDR, "--")}, "lower right")
        return points, change

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        points, change = axes
        X_i, E = samples.neighborhood(at.K, at.alpha), samples.unit_noise(at.K, 6)
        test, eps = RuleTest(self.rule, X_i, E, 2), np.array([*SWEEP, at.eps])
        yours = [test.change(size) for size in eps]
        noisy = ldr_weights(X_i + eps[:, None, None] * E, 2)
        papers = np.linalg.norm(noisy - ldr_weights(X_i, 2), axis=1)
        for curve, color, style in ((yours, ink.OURS, "-"), (papers, ink.LDR, "--")):
            ink.line(change, SWEEP, curve[:-1], color, linestyle=style)
            ink.dots(change, at.eps, curve[-1], color, 9)

        x, y = np.r_[X_i, [test.w @ X_i]][:, :2].T * at.K**0.5
        ink.dots(points, x[:-1], y[:-1], ink.MUTED, 8)
        ink.segments(points, 0, 0, x[-1], y[-1], ink.OURS, linewidth=1.5)
        ink.dots(points, x[-1], y[-1], ink.OURS, 15, hollow=True)
        ink.dots(points, 0, 0, ink.TRUTH, 13, "*")
        return Reading(
            f"Your weights miss the star by {number_above(test.miss, NEGLIGIBLE)} radii. They move "
            f"by {number_above(yours[-1], NEGLIGIBLE)}, and the paper's by {number(papers[-1])}."
        )
