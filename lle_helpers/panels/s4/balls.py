"""What chance does to one ball, and to two that overlap."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...live import Panel, Reading, Slider, State, counts, evenly, ink, number
from ...proofs.ledger import Hypothesis, Step, all_hold
from ...proofs.s4.balls import SIZES, TwoBalls, ball_points, mean_offsets, on_cylinder
from ...weights import ldr_weights

TILT = Slider("tilt", "tilt of the density", evenly(0, 1, 0.1), 0.0)
ACROSS, WEIGHT = "position from left to right, in units of r", "weight × K"


class Chance(Panel):
    """The mean offset of many random balls, against their number of neighbours K. It narrows like
    a funnel. Multiplied by the right power of K, it fills a level band."""

    controls = (
        Slider("power", "power a", evenly(0, 0.75, 0.05), 0.25),
        Slider("balls", "balls at each K", counts(10, 1000, 9), 100),
    )
    presets = {
        "The right power": {"power": 0.5},
        "Too much": {"power": 0.65},
        "Worst of 1,000": {"power": 0.5, "balls": 1000},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        def plot(span: tuple[float, float], title: str, ylabel: str, top: float) -> Axes:
            x, y, xlabel = (2.7, 1500), (-top, top), "neighbours K"
            ax = ink.plot_area(figure, span, title, x=x, y=y, xlabel=xlabel, ylabel=ylabel, log="x")
            ax.axhline(0, color=ink.MUTED, linewidth=0.8)
            return ax

        return (
            plot((0.08, 0.48), "Each dot is one random ball", "mean offset ū", 1),
            plot((0.58, 0.98), "The same dots, magnified", "ū × Kᵃ", 4),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        means = mean_offsets(self.controls[1].values[-1])[: at.balls]
        places = SIZES * np.linspace(0.85, 1.15, at.balls)[:, None]  # apart, to be seen
        magnified = means * SIZES**at.power
        for ax, values in zip(axes, (means, magnified), strict=True):
            reach = np.quantile(np.abs(values), 0.95, axis=0)
            ink.band(ax, SIZES, -reach, reach, ink.SKY, 0.35)
            ink.dots(ax, places.ravel(), values.ravel(), ink.LDR, 2.5)
        ink.label(axes[0], 60, 0.4, "the band holds 95%", ink.LDR)
        return Reading(
            f"The magnified band reaches {number(reach[0])} at K = 4, and {number(reach[-1])} at "
            f"K = 1,024. The farthest dot is at {number(np.abs(magnified).max())}."
        )


class Flat(Panel):
    """One ball on a surface, with its neighbours coloured by weight, and those weights plotted
    from left to right. In a whole and evenly filled ball they lie in a narrow band around 1/K."""

    controls = (
        Slider("K", "neighbours K", counts(25, 3200, 15), 800),
        TILT,
        Slider("cut", "cut off by the edge", evenly(0, 0.7, 0.1), 0.0),
    )
    presets = {
        "Many neighbours": {"K": 3200},
        "At the edge": {"K": 3200, "cut": 0.7},
        "Tilted density": {"K": 3200, "tilt": 0.5},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        view = (-1.08, 1.08)
        ball = ink.plot_area(
            figure, (0.01, 0.34), "One ball: lighter is heavier", x=view, y=view, picture=True
        )
        ball.plot(ink.CIRCLE.real, ink.CIRCLE.imag, color=ink.MUTED, linewidth=1)
        weights = ink.plot_area(
            figure, (0.44, 0.98), "Its weights", x=view, y=(-0.8, 2.5), xlabel=ACROSS, ylabel=WEIGHT
        )
        return ball, weights

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        ball, weights = axes
        u = ball_points(at.K, at.tilt, at.cut)
        scaled = at.K * ldr_weights(on_cylinder(u), 2)
        lamps = [
            Hypothesis("tilt of the density", at.tilt, "≤", 0),
            Hypothesis("depth cut off by the edge", at.cut, "≤", 0),
        ]
        size, reach, holds = 17 / at.K**0.25, 5 / at.K**0.5, all_hold(lamps)
        ink.shaded_dots(ball, u[:, 0], u[:, 1], scaled / 2, size)
        ink.dots(ball, 0, 0, "white", 20, "*")
        ink.dots(ball, 0, 0, ink.TRUTH, 13, "*")
        color = ink.claimed(ink.BOUND, holds)
        ink.band(weights, [-1.05, 1.05], 1 - reach, 1 + reach, color)
        ink.shaded_dots(weights, u[:, 0], scaled, scaled / 2, size)
        ink.label(weights, 1.03, 1 + reach, "(19): 1 ± 5/√K", color, ha="right", offset=(0, 5))
        worst = float(np.abs(scaled - 1).max())
        return Reading(
            f"Every weight is within {number(100 * worst)}% of 1/K. The band allows "
            f"{number(100 * reach)}%, and holds for about 9 in 10 whole, even balls.",
            lamps,
            [Step("(19)", "largest |K wₖ − 1| ≈ 5/√K", worst, reach, "≈", holds)],
        )


class Overlap(Panel):
    """Two overlapping balls, with the points of their two crescents coloured, and the two rows of
    weights along the line through their centres. The rows differ mainly in the crescents."""

    controls = (
        Slider("ratio", "distance ρ/r", evenly(0.05, 0.8, 0.05), 0.3),
        Slider("K", "neighbours K", counts(100, 1600, 9), 800),
        TILT,
    )
    presets = {
        "Almost touching": {"ratio": 0.05},
        "Far apart": {"ratio": 0.8},
        "Tilted density": {"tilt": 0.6},
    }
    with_ledger = True
    SLICE = 0.12  # half the width of the band whose weights are drawn

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        x, title = (-1.5, 1.5), "Their weights along the grey band"
        balls = ink.plot_area(figure, (0.01, 0.42), "Two balls", x=x, y=(-1.1, 1.1), picture=True)
        balls.axhspan(-Overlap.SLICE, Overlap.SLICE, color="#E4E4E4", linewidth=0)
        rows = ink.plot_area(
            figure, (0.51, 0.98), title, x=x, y=(-0.4, 2.4), xlabel=ACROSS, ylabel=WEIGHT
        )
        return balls, rows

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        balls, rows = axes
        pair = TwoBalls(at.K, at.ratio, at.tilt)
        across, up = pair.u.T
        shared, size = pair.inside.all(axis=0), 17 / at.K**0.25
        ink.dots(balls, across[shared], up[shared], ink.MUTED, 0.6 * size)
        others = np.arange(len(up)) > 1
        drawn = others & (np.abs(up) < self.SLICE)
        places, heights = across[drawn], at.K * pair.rows[:, drawn]
        ink.segments(rows, places, heights[0], places, heights[1], ink.MUTED, linewidth=1)
        for i, (name, color, side) in enumerate([("i", ink.LDR, -1), ("j", ink.TWIN, 1)]):
            alone = pair.inside[i] & others & ~shared
            ink.line(balls, across[i] + ink.CIRCLE.real, ink.CIRCLE.imag, color, linewidth=1.2)
            ink.dots(balls, across[alone], up[alone], color, size)
            ink.dots(balls, across[i], 0, color, 15, "*")
            ink.label(balls, 1.2 * side, 0.9, f"ball {name}", color, ha="center")
            ink.dots(rows, places, heights[i], color, 7 - 3.5 * i)
            ink.label(rows, 0.9 + 0.3 * side, 2.15, f"row {name}", color, ha="center")
        step = pair.step()
        return Reading(
            f"{pair.unshared:,} points lie in just one ball. The rows' squared distance "
            f"is {number(step.left)}, which is {number(step.left * at.K / at.ratio)} × ρ/(rK).",
            steps=[step],
        )
