"""Jumps in the embedding of a curve: how large they are, what they cost, and what forbids them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...live import Panel, Reading, Slider, State, counts, decades, evenly, ink, number
from ...proofs.ledger import Step
from ...proofs.s4.whole import RING_RADIUS, ring, shaken_ring, torn
from ...recovery import aligned

LEFT, RIGHT = (0.08, 0.48), (0.58, 0.98)
LAGS = [1, 2, 4, 8]  # how many places apart a close pair may be
REPEATS = 1000  # smoothings behind our bound on the shaken ring


def _along_the_ring(
    figure: Figure, span: tuple[float, float], title: str, y: tuple[float, float]
) -> Axes:
    return ink.plot_area(figure, span, title, x=(-0.02, 1.02), y=y, xlabel="true position")


class Continuity(Panel):
    """A noisy open ring, the graph of its embedding, and the largest jump in that graph between
    points a few places apart. The appendix's bound runs far above it, and ours close above."""

    controls = (
        Slider("eps", "noise ε", decades(-3, -1), 0.01),
        Slider("K", "neighbours K", range(12, 42, 2), 20),
        Slider("alpha", "imbalance α", evenly(0, 0.75, 0.05), 0.0),
    )
    presets = {
        "Calm": {"eps": 0.001},
        "Lopsided": {"eps": 0.001, "alpha": 0.5},
        "Torn by noise": {"eps": 0.1, "K": 12},
    }
    height = 3.2
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        view = (-1.35, 1.35)
        curve = ink.plot_area(figure, (0.01, 0.26), "An open ring", x=view, y=view, picture=True)
        jumps = ink.plot_area(
            figure,
            (0.68, 0.98),
            "The largest jump in y",
            x=(0.9, 9),
            y=(0.006, 150),
            xlabel="places apart along the ring",
            log="xy",
        )
        jumps.set_xticks(LAGS)
        embedding = _along_the_ring(figure, (0.31, 0.61), "Its embedding y", (-3.6, 4.2))
        ink.key(embedding, {"largest jump": (ink.TRUTH, "o")}, "upper left")
        return curve, embedding, jumps

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        curve, embedding, graph = axes
        sample = shaken_ring(at.eps, at.K, at.alpha)
        y, i = sample.Y[:, 0], np.arange(at.K, sample.n - at.K)  # the theorem omits the ends
        points = (sample.X @ [1, 1j]) * np.exp(-0.25j * np.pi)
        z, level = sample.Z[:, 0], (y - y.min()) / np.ptp(y)
        ink.shaded_dots(curve, points.real, points.imag, level, 5)
        ink.shaded_dots(embedding, z, y, level, 4)
        worst = i[np.abs(np.diff(y[i])).argmax() + np.arange(2)]
        ink.line(embedding, z[worst], y[worst], ink.TRUTH, marker="o", markersize=6)

        steps = [sample.pair_steps(i[:-lag], i[lag:], REPEATS) for lag in LAGS]
        jumps, papers, ours = np.transpose([(s[-1].left, s[-2].right, s[-1].right) for s in steps])
        for text, values, color, height in (
            ("appendix's bound", papers, ink.BOUND, papers[-2:].max() * 1.4),
            ("our bound", ours, ink.OURS, ours[-2:].max() * 1.3),
            ("measured", jumps, ink.LDR, jumps[-2:].min() / 2.5),
        ):
            ink.line(graph, LAGS, values, color, marker="o", markersize=6)
            ink.label(graph, LAGS[-1], height, text, color, ha="right")
        return Reading(
            f"The largest jump between adjacent points is {number(jumps[0])}. The appendix's "
            f"bound allows {number(papers[0])}, and ours {number(ours[0])}.",
            steps=[sample.eigenvalue_step(), *steps[0]],
        )


class Tear(Panel):
    """An embedding of the ring with one piece lifted out of line, and its residual. The residual
    is nearly zero except beside the tear, where points disagree with their neighbours."""

    controls = (
        Slider("height", "height of the tear", evenly(0, 1.5, 0.1), 1.0),
        Slider("count", "points lifted", counts(1, 150, 12), 150),
    )
    presets = {"No tear": {"height": 0.0}, "One stray point": {"count": 1}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        graph = _along_the_ring(figure, LEFT, "A torn y", (-2.2, 2.4))
        legend = {"y": (ink.TWIN, "o"), "Wy: where the neighbours say": (ink.LDR, "-")}
        ink.key(graph, legend, "upper left")
        return graph, _along_the_ring(figure, RIGHT, "Its residual e = y − Wy", (-0.8, 1.6))

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        graph, residual = axes
        sample = ring()
        z, y = sample.Z[:, 0], torn(sample.Y[:, 0], sample.n // 2, at.count, at.height)
        rebuilt = sample.W @ y
        ink.dots(graph, z, y, ink.TWIN, 6)
        ink.line(graph, z, rebuilt, ink.LDR, linewidth=1.5)
        ink.segments(residual, z, 0, z, y - rebuilt, ink.TWIN, linewidth=1)
        ink.dots(residual, z, y - rebuilt, ink.TWIN, 4)
        cost, least = np.sum((y - rebuilt) ** 2), sample.n * sample.mu
        return Reading(f"This y costs {number(cost)}. The real embedding costs {number(least)}.")


class TwoPoints(Panel):
    """The rows of G for two close points, which nearly coincide, and a vector y beside its
    smoothing Gy. The smoothing has no tear, so a torn y cannot be equal to it."""

    controls = (
        Slider("height", "height of the tear", evenly(0, 1.2, 0.1), 1.0),
        Slider("ratio", "distance ρ/r", evenly(0.1, 0.8, 0.1), 0.2),
        Slider("mode", "eigenvector", range(1, 7), 1),
    )
    presets = {
        "No tear": {"height": 0.0},
        "Close": {"ratio": 0.1},
        "Far apart": {"ratio": 0.8},
        "Fifth eigenvector": {"height": 0.0, "mode": 5},
    }
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        xlabel = "position from xᵢ, in units of r"
        rows = ink.plot_area(
            figure, LEFT, "Two close rows of G", x=(-3, 3), y=(-0.04, 0.08), xlabel=xlabel
        )
        rows.axhline(0, color=ink.MUTED, linewidth=0.8)
        rows.set_yticks([0, 0.05])
        ink.key(rows, {"row i": (ink.LDR, "o"), "row j": (ink.TWIN, "o")}, "upper left")
        graph = _along_the_ring(figure, RIGHT, "y and its smoothing", (-2.4, 3))
        ink.key(graph, {"y": (ink.MUTED, "o"), "Gy/(1 − μ)": (ink.TRUTH, "-")}, "upper center")
        return rows, graph

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        rows, graph = axes
        sample = ring()
        z, i = sample.Z[:, 0], sample.n // 2
        j = sample.partner(i, at.ratio * RING_RADIUS)
        values, vectors = sample.modes
        whole = aligned(vectors[:, at.mode], np.arange(sample.n) == sample.n - 1) * sample.n**0.5
        y = torn(whole, i + 1, sample.n, at.height)
        smoothed = sample.G @ y / (1 - values[at.mode])

        offsets = (z - z[i]) / RING_RADIUS
        near = np.abs(offsets) < 2.95
        ink.dots(graph, z, y, ink.MUTED, 5)
        ink.line(graph, z, smoothed, ink.TRUTH, linewidth=1.3)
        for point, color, size in ((i, ink.LDR, 7), (j, ink.TWIN, 4)):
            ink.dots(rows, offsets[near], sample.G[point, near], color, size)
            ink.dots(graph, z[point], y[point], color, 9)
        jump, miss = abs(y[i] - y[j]), np.abs(y - smoothed).max()
        is_whole = at.height == 0
        verdict = "y satisfies (21)" if miss < 1e-6 else f"y misses (21) by {number(miss)}"
        bound = sample.bound_24(i, j) * (1 - sample.mu) / (1 - values[at.mode])
        return Reading(
            f"From the blue point to the amber one, y jumps by {number(jump)} and its smoothing by "
            f"{number(abs(smoothed[i] - smoothed[j]))}. This {verdict}.",
            steps=[
                sample.row_step(i, j),
                Step("(21), (23)", "max |y − Gy/(1 − μ)| = 0", miss, 0, "=", is_whole, 1e-6),
                Step("(24)", "jump ≤ √n ‖Gᵢ − Gⱼ‖/(1 − μ)", jump, float(bound), claimed=is_whole),
            ],
        )
