"""The two plots that show any weight rule under noise."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import Array
from ..live import ink, number


def against_noise(figure: Figure, span: tuple[float, float], title: str, ylabel: str) -> Axes:
    limits: Any = {"x": (8e-6, 1), "y": (1e-7, 3e3)}
    return ink.plot_area(figure, span, title, xlabel="noise ε", ylabel=ylabel, log="xy", **limits)


def weights_area(figure: Figure, span: tuple[float, float], title: str) -> Axes:
    ax = ink.plot_area(figure, span, title, x=(0, 1), y=(-1.05, 1.4), xlabel="neighbour")
    ax.set(xticks=[], yticks=[0], ylabel="weight")
    return ax


def draw_weights(ax: Axes, w: Array, w_tilde: Array, color: str) -> None:
    """Bars for w and w̃, side by side, scaled to fill the axes; the tallest is labelled."""
    place, tallest = (np.arange(len(w)) + 0.5) / len(w), np.abs([w, w_tilde]).max()
    width = 0.38 * ax.bbox.width * 72 / ax.figure.dpi / len(w)
    for side, heights, shade in ((-1, w, color), (1, w_tilde, ink.TWIN)):
        x = place + side * 0.19 / len(w)
        ink.segments(ax, x, 0, x, heights / tallest, shade, linewidth=width)
    ink.segments(ax, 0, [0, 1], 1, [0, 1], ink.MUTED, linewidth=0.6)
    ink.label(ax, 0.02, 1.04, number(tallest), size=10)
