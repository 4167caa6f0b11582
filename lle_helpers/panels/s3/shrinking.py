"""The residual and its bounds, as one neighbourhood shrinks."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array
from ...live import Choice, Panel, Reading, Slider, State, decades, evenly, ink, number
from ...proofs import s3
from ...proofs.ledger import Step
from ...recovery import slope

RADII = np.geomspace(0.004, 0.4, 13)
CURVES = {"residual": ink.LDR, "sharper bound": ink.OURS, "main bound": ink.BOUND}


@lru_cache(128)
def _shapes(name: str, alpha: float, every: int = 1) -> Array:
    surface, shape = s3.MAPS[name], s3.patch(12)
    fits = (s3.slid(surface, s3.PLACE, r * shape, alpha, r) for r in RADII[::every])
    return np.array([fit.delta for fit in fits])


def _log_plot(figure: Figure, lowest: float) -> Axes:
    x, y = (0.0035, 1.6), (lowest, 3)
    ax = ink.plot_area(
        figure, (0.1, 0.97), "", x=x, y=y, log="xy", xlabel="radius r", ylabel="length"
    )
    ax.set_xticks([0.004, 0.01, 0.04, 0.1, 0.4])
    return ax


def _curves(ax: Axes, fit: s3.Fit) -> tuple[Array, list[Step]]:
    """Draw the residual and both bounds, averaged over any draws of noise."""
    found = np.array([s3.lengths(fit.e), fit.sharper_bound, fit.bound])
    e, *bounds = means = found.reshape(3, -1, len(fit.r)).mean(axis=1)
    for (name, color), values, lift in zip(CURVES.items(), means, (-4, 0, 4), strict=True):
        ink.line(ax, fit.r, values, color, linewidth=2.5)
        ink.label(ax, RADII[-1], values[-1], name, color, va="center", offset=(8, lift))
    names = list(CURVES)[1:]
    return e, [Step(n, "‖e‖ ≤ bound", e[0], b[0]) for n, b in zip(names, bounds, strict=True)]


class Shrinking(Panel):
    """The residual and its two bounds against the radius, on logarithmic axes. A triangle under
    the residual gives its slope."""

    controls = (
        Slider("alpha", "imbalance α", evenly(0.2, 0.9, 0.1), 0.7),
        Choice("surface", "surface", list(s3.MAPS), "bowl"),
    )
    presets = {"Isometry": {"surface": "cylinder"}, "Flat fan": {"surface": "flat fan"}}
    height = 3.3

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        return [_log_plot(figure, 1e-10)]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        fit = s3.Fit(s3.MAPS[at.surface], s3.PLACE, _shapes(at.surface, at.alpha, every=3))
        e, steps = _curves(axes[0], fit)
        power = f"{slope(fit.r[:3], e[:3]):.1f}"
        ink.line(axes[0], fit.r[[0, 2, 2]], e[[0, 0, 2]], ink.TRUTH, linewidth=1, linestyle="--")
        ink.label(axes[0], fit.r[2], e[1], f"slope {power}", offset=(6, 0), weight="bold")
        return Reading(
            f"From r = 0.04 to a tenth of that, the residual falls {number(e[2] / e[0], 1)}-fold: "
            f"its slope is {power}.",
            steps=steps,
        )


class NoiseFloor(Panel):
    """The same plot for the bowl with noise. Coming from the right, the residual and both bounds
    fall along their clean, dotted courses, and then level off."""

    controls = (Slider("eps", "noise ε", [0.0, *decades(-6, -3, 4)], 1e-4),)
    presets = {"A tenth of the noise": {"eps": 1e-5}, "No noise": {"eps": 0.0}}
    height = 3.3

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        ax, clean = _log_plot(figure, 1e-7), s3.Fit(s3.BOWL, s3.PLACE, _shapes("bowl", 0.7))
        courses = s3.lengths(clean.e), clean.sharper_bound, clean.bound
        for color, values in zip(CURVES.values(), courses, strict=True):
            ink.line(ax, RADII, values, color, linewidth=1.2, linestyle=":")
        ink.label(ax, 0.004, 0.3, "dotted: with no noise, slope 2")
        return [ax]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        noise = s3.noise_rows(12, at.eps, draws=8)[:, None]
        e, steps = _curves(axes[0], s3.Fit(s3.BOWL, s3.PLACE, _shapes("bowl", 0.7), noise))
        if at.eps:
            ink.line(axes[0], RADII[[0, -1]], [at.eps] * 2, ink.TRUTH, linewidth=1, linestyle="--")
            ink.label(axes[0], RADII[-1], at.eps, "noise ε", va="top", offset=(8, 3))
        return Reading(
            f"At the smallest radius the residual is {number(e[0])}. The bounds are "
            f"{number(steps[0].slack)} (sharper) and {number(steps[1].slack)} (main) times that.",
            steps=steps,
        )
