"""The whole story in one panel: noise moves the weights, and the weights move the embedding."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..live import Choice, Panel, Reading, Slider, State, decades, evenly, ink, number, number_above
from ..proofs.overview import POSITIONS, STAR, story
from ..recovery import recovery_error

PAPERS, PLAIN = "the paper's", "plain, no regulariser"
WEIGHTS, EMBEDDING = (0.385, 0.655), (0.745, 0.985)
UPPER, LOWER = (0.27, 1), (0, 0.28)
ROWS = {"moved by": 2, "our bound": 1, "paper's bound": 0}


def _ruler(figure: Figure, span: tuple[float, float]) -> Axes:
    """A log scale on which a change stands beside its bounds."""
    ax = ink.plot_area(figure, span, "", x=(1e-5, 500), y=(-0.6, 2.6), log="x", rows=LOWER)
    ax.set(yticks=[], xticks=[1e-4, 1e-2, 1])
    ax.spines["left"].set_visible(False)
    return ax


def _mark(ruler: Axes, row: str, value: float, color: str) -> None:
    left, height = ruler.get_xlim()[0], ROWS[row]
    if math.isinf(value):
        _note(ruler, row, "none at this noise")
        return
    ink.line(ruler, [left, value], [height, height], color, linewidth=1, scenery=True)
    ink.dots(ruler, value, height, color, 9)
    if value < ruler.get_xlim()[1] / 10:
        ink.label(ruler, value, height, number(value), color, va="center", offset=(8, 0))


def _note(ruler: Axes, row: str, text: str) -> None:
    ink.label(ruler, ruler.get_xlim()[0], ROWS[row], text, ink.MUTED, va="center", offset=(3, 0))


class Overview(Panel):
    """A noisy open ring with one point's neighbours marked; the change that the noise makes to
    that point's weights; and the embedding before and after noise. Beneath each change stands its
    size, beside the bounds on it."""

    controls = (
        Slider("eps", "noise ε", decades(-4, -1), 1e-3),
        Slider("K", "neighbours K", range(16, 50, 2), 24),
        Slider("alpha", "imbalance α", evenly(0, 0.75, 0.05), 0.2),
        Choice("weights", "weights", [PAPERS, PLAIN], PAPERS),
    )
    presets = {
        "Calm": {"eps": 1e-4, "alpha": 0.0},
        "Wrecked by noise": {"eps": 0.1},
        "Collapse at α = ½": {"eps": 1e-4, "K": 36, "alpha": 0.5},
        "Plain LLE": {"eps": 1e-4, "weights": PLAIN},
    }
    height = 3.4
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        view = (-1.3, 1.3)
        ring = ink.plot_area(
            figure, (0.005, 0.285), "1. Shake a curve", x=view, y=view, picture=True
        )
        bars = ink.plot_area(
            figure,
            WEIGHTS,
            "2. The weights move",
            x=(0, 1),
            y=(-0.6, 0.6),
            xlabel="the star's neighbours, in order",
            ylabel="w̃ − w, log scale",
            rows=UPPER,
        )
        bars.set_yscale("symlog", linthresh=1e-5, linscale=0.4)
        bars.set_yticks([-0.1, -1e-3, 0, 1e-3, 0.1], ["−0.1", "−0.001", "0", "0.001", "0.1"])
        bars.set(xticks=[])
        bars.minorticks_off()
        bars.axhline(0, color=ink.MUTED, linewidth=0.8)
        graph = ink.plot_area(
            figure,
            EMBEDDING,
            "3. So does the embedding",
            x=(-0.03, 1.03),
            y=(-3, 3),
            xlabel="true position",
            ylabel="embedding y",
            rows=UPPER,
        )
        graph.set(xticks=[0, 1], yticks=[-2, 0, 2])
        graph.xaxis.labelpad = -9
        graph.set_title("3. So does the embedding", x=-0.14)
        legend = {"clean": (ink.TRUTH, "-"), "noisy": (ink.TWIN, "o")}
        ink.key(graph, legend, "upper left", ncols=2, handlelength=1)
        rulers = _ruler(figure, WEIGHTS), _ruler(figure, EMBEDDING)
        rulers[0].set_yticks(list(ROWS.values()), list(ROWS), size=11)
        rulers[0].tick_params(axis="y", length=0)
        colors = (ink.LDR, ink.OURS, ink.BOUND)
        for name, color in zip(rulers[0].get_yticklabels(), colors, strict=True):
            name.set(color=color, weight="bold")
        return ring, bars, graph, *rulers

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        ring, bars, graph, weight_ruler, embedding_ruler = axes
        plain = at.weights == PLAIN
        now, color = story(at.eps, at.K, at.alpha, plain), ink.PLAIN if plain else ink.LDR

        opening_down = (now.noisy @ [1, 1j, 0]) * np.exp(-0.25j * np.pi)
        x, y = opening_down.real, opening_down.imag
        ink.dots(ring, x, y, ink.MUTED, 2.2)
        ink.dots(ring, x[now.near], y[now.near], color, 7)
        ink.dots(ring, x[STAR], y[STAR], "white", 21, "*")
        ink.dots(ring, x[STAR], y[STAR], ink.TRUTH, 14, "*")
        ink.label(ring, 0, 0.2, "a point and its", ha="center")
        ink.label(ring, 0, -0.05, f"{at.K} neighbours", color, ha="center")

        place = (np.arange(at.K) + 0.5) / at.K
        ink.segments(bars, place, 0, place, now.change, color, linewidth=115 / at.K)
        ink.dots(graph, POSITIONS, now.y_tilde, ink.TWIN, 5)
        ink.line(graph, POSITIONS, now.y, ink.TRUTH, linewidth=1.2)

        change, turn = float(np.linalg.norm(now.change)), recovery_error(now.y_tilde, now.y)
        _mark(weight_ruler, "moved by", change, color)
        _mark(embedding_ruler, "moved by", turn, color)
        error = number_above(recovery_error(now.y, POSITIONS), 0.001)
        says = f"Noise moves the weights by {number(change)} and the embedding by {number(turn)}."
        if plain:
            _note(weight_ruler, "our bound", "none for plain LLE")
            _note(weight_ruler, "paper's bound", "none for plain LLE")
            return Reading(f"{says} Even at best, the clean embedding's error is {error}.")
        paper, sharper, embedding = now.steps
        _mark(weight_ruler, "our bound", sharper.right, ink.OURS)
        _mark(weight_ruler, "paper's bound", paper.right, ink.claimed(ink.BOUND, paper.claimed))
        _mark(embedding_ruler, "our bound", embedding.right, ink.OURS)
        _note(embedding_ruler, "paper's bound", "the paper gives none")
        return Reading(f"{says} The clean embedding's error is {error}.", now.lamps, now.steps)
