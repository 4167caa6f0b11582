"""Smoothing m times: the rows lose their spikes, and the bound comes down to the truth."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import samples
from ...live import Panel, Reading, Slider, State, decades, evenly, ink, number
from ...proofs.ledger import Step
from ...proofs.s4.whole import CYLINDER_RADIUS, RING_RADIUS, Sample, cylinder, ring

REPEATS = sorted({round(m) for m in decades(0, 4)})
CONTROLS = (
    Slider("m", "smoothings m", REPEATS, 1),
    Slider("ratio", "distance ρ/r", evenly(0.2, 0.8, 0.1), 0.3),
)
PRESETS = {"Ten times": {"m": 10}, "A hundred times": {"m": 100}, "A thousand times": {"m": 1000}}
CAMERA = ink.Camera(turn=25, rise=38)
LYING = [1, 2, 0]  # the order of coordinates that lays the cylinder on its side


def _slack_plot(figure: Figure) -> Axes:
    ax = ink.plot_area(
        figure,
        (0.6, 0.97),
        "The bound comes down",
        x=(0.8, 1.3e4),
        y=(0.7, 1000),
        xlabel="smoothings m",
        ylabel="slack: bound ÷ true jump",
        log="xy",
    )
    ax.axhline(1, color=ink.TRUTH, linewidth=1.2)
    ax.text(1.1, 1.15, "the true jump")
    return ax


def _draw_slack(ax: Axes, sample: Sample, i: int, j: int, m: int) -> Reading:
    jump, paper = float(sample.jump(i, j)), float(sample.bound_24(i, j))
    ours = float(sample.smoothed_bound(i, j, m))
    ink.line(ax, [1, REPEATS[-1]], [paper / jump] * 2, ink.BOUND)
    ink.label(ax, 1e4, paper / jump, "the appendix's (24)", ink.BOUND, ha="right", offset=(0, 6))
    slacks = sample.smoothed_bound(i, j, REPEATS) / jump
    ink.line(ax, REPEATS, slacks, ink.OURS)
    ink.label(ax, 1000, slacks[REPEATS.index(1000)], "our bound", ink.OURS, offset=(0, 12))
    ink.dots(ax, m, ours / jump, ink.OURS, 11)
    return Reading(
        f"The true jump is {number(jump)}. The appendix's bound is {number(paper / jump)} times "
        f"that, and ours is {number(ours / jump)} times.",
        steps=[
            Step("(24)", "jump ≤ √n ‖Gᵢ − Gⱼ‖/(1 − μ)", jump, paper),
            Step("ours", "jump ≤ √n ‖(Sᵐ)ᵢ − (Sᵐ)ⱼ‖/(1 − μ/L)ᵐ", jump, ours),
        ],
    )


class Smoothing(Panel):
    """Two close rows of the m-th power of the smoothing matrix on the ring, which turn from spikes
    into smooth bumps as m grows, and the bound on the jump, which falls towards the truth."""

    controls = (*CONTROLS, Slider("eps", "noise ε", evenly(0, 0.006, 0.001), 0.0))
    presets = PRESETS | {"Noisy": {"m": 1000, "eps": 0.005}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        rows = ink.plot_area(
            figure,
            (0.07, 0.49),
            "Two close rows of Sᵐ",
            x=(-0.02, 1.02),
            y=(-0.55, 1.1),
            xlabel="true position",
            ylabel="entry ÷ largest entry",
        )
        rows.set_yticks([0, 1])
        ink.key(rows, {"row i": (ink.LDR, "-"), "row j": (ink.TWIN, "-")}, "upper left")
        return rows, _slack_plot(figure)

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        sample = ring(at.eps)
        i = sample.n // 2
        j = sample.partner(i, at.ratio * RING_RADIUS)
        rows = sample.smoothed_rows(i, j, at.m)
        for row, color in zip(rows / rows.max(), (ink.LDR, ink.TWIN), strict=True):
            ink.line(axes[0], sample.Z[:, 0], row, color)
        return _draw_slack(axes[1], sample, i, j, at.m)


class SurfaceSmoothing(Panel):
    """A patch of a cylinder, on which discs show the difference between two close rows of the m-th
    power of the smoothing matrix. It spreads from two spikes into a gentle slope as m grows, while
    the bound on the jump falls towards the truth."""

    controls = (Slider("m", "smoothings m", REPEATS, 100), CONTROLS[1])
    presets = {"Once": {"m": 1}, "A thousand times": {"m": 1000}}
    height = 3.1

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        title = "Row i minus row j, on a cylinder"
        patch = ink.plot_area(
            figure, (0.01, 0.5), title, x=(-1.3, 1.3), y=(-0.45, 1.5), picture=True
        )
        grid = np.stack(np.meshgrid(*[np.linspace(-1.03, 1.03, 15)] * 2), axis=-1)
        ink.Surface(samples.cylinder(grid)[..., LYING], CAMERA, ink.MUTED).draw(patch)
        ink.key(patch, {"positive": (ink.LDR, "o"), "negative": (ink.TWIN, "o")}, "lower right")
        return patch, _slack_plot(figure)

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        sample = cylinder()
        j = sample.partner(0, at.ratio * CYLINDER_RADIUS)
        difference = np.subtract(*sample.smoothed_rows(0, j, at.m))
        x, y, _ = CAMERA(sample.X[:, LYING])
        sizes = np.round(8 * np.sqrt(np.abs(difference) / np.abs(difference).max()))
        for size in range(1, 9):
            for sign, color in ((1, ink.LDR), (-1, ink.TWIN)):
                chosen = (sizes == size) & (sign * difference > 0)
                ink.dots(axes[0], x[chosen], y[chosen], color, size)
        ink.dots(axes[0], x[[0, j]], y[[0, j]], ink.TRUTH, 8, hollow=True)
        return _draw_slack(axes[1], sample, 0, j, at.m)
