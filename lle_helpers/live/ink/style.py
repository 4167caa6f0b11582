"""The house style, for backdrops. A colour means the same in every lesson."""

from typing import Any

import numpy as np
from matplotlib import colormaps, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from ..reading import number

# Okabe and Ito's palette, which colour-blind readers can tell apart.
LDR = "#0072B2"  # the paper's weights, and whatever is measured from them
TWIN = "#E69F00"  # the other of a pair: the perturbed copy, or the second point
BOUND = "#D55E00"  # the paper's bound or rate; also a point that breaks a hypothesis
OURS = "#009E73"  # a bound or repair that is not in the paper
PLAIN = "#CC79A7"  # plain LLE
SKY = "#56B4E9"  # a second measured quantity
TRUTH = "#222222"  # the point x_i, true coordinates, reference curves, and text
MUTED = "#9A9A9A"  # context, and any bound that makes no claim
SCALE = colormaps["viridis"]  # position along a manifold, or the size of something
SHADES = SCALE(np.linspace(0, 0.92, 12))
TINTS = np.array([0.22, 0.34, 0.48, 0.63, 0.8, 1])  # the strengths of SHADES that a frame can hold
HUES = (LDR, TWIN, BOUND, OURS, PLAIN, SKY)
CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 91))

RC: Any = {
    key: value
    for key, value in rcParamsDefault.items()
    if key.startswith(("axes.", "xtick.", "ytick.", "legend.", "font.", "text.", "lines."))
} | {
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "font.size": 10.5,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelpad": 2,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "legend.fontsize": 10,
    "legend.frameon": False,
    "legend.handlelength": 1.5,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.2,
    "legend.columnspacing": 1.0,
    "legend.borderaxespad": 0.1,
}


def plot_area(
    figure: Figure,
    span: tuple[float, float],
    title: str,
    *,
    x: tuple[float, float],
    y: tuple[float, float],
    xlabel: str = "",
    ylabel: str = "",
    log: str = "",
    picture: bool = False,
    rows: tuple[float, float] = (0, 1),
) -> Axes:
    """Axes with fixed limits, whose frame runs over `span`, in fractions of the figure's width.

    Leave 0.08 to the left for y labels. `log` is "x", "y" or "xy". A `picture` has equal
    scales and no frame. `rows` is the part of the figure's height to use, labels included.
    """
    height = figure.get_figheight()
    bottom = rows[0] + (0.05 if picture else 0.47 if xlabel else 0.28) / height
    top = rows[1] - (0.3 if title else 0.05) / height
    ax = figure.add_axes((span[0], bottom, span[1] - span[0], top - bottom))
    ax.set(title=title, xlabel=xlabel, ylabel=ylabel, xlim=x, ylim=y)
    for name, axis, limits in (("x", ax.xaxis, x), ("y", ax.yaxis, y)):
        if name in log:
            ax.set(**{f"{name}scale": "log"})
            low, high = np.log10(limits)
            powers = np.arange(np.floor(high), low - 1e-9, -np.ceil((high - low) / 4.5))
            ticks = 10**powers
            if high - low < 1.9:
                ticks = np.outer([1, 3], 10 ** np.arange(np.floor(low), high + 1)).ravel()
            axis.set_major_locator(FixedLocator(ticks.tolist()))
            axis.set_minor_locator(NullLocator())
            as_power = low < -3 or high > 4
            axis.set_major_formatter(FuncFormatter(_power if as_power else _plain))
        else:
            ax.locator_params(axis="x" if name == "x" else "y", nbins=5)
    if picture:
        ax.set_aspect("equal", anchor="N")
        ax.set_axis_off()
    return ax


def _plain(value: float, _: int) -> str:
    return number(value)


def _power(value: float, _: int) -> str:
    return number(value, plain_from=1)


def key(ax: Axes, entries: dict[str, tuple[str, str]], loc: str, **options: Any) -> None:
    """A legend for a backdrop. Each entry is text: (colour, a line style, a marker or "ring")."""
    handles = [
        Line2D([], [], color=color, lw=2, ls=style)
        if style in ("-", "--", ":", "-.")
        else Line2D([], [], color=color, ls="", marker="o", mfc="none", mew=1.5)
        if style == "ring"
        else Line2D([], [], color=color, ls="", marker=style)
        for color, style in entries.values()
    ]
    ax.legend(handles, list(entries), loc=loc, **options)  # type: ignore[call-overload]


def claimed(color: str, applies: bool) -> str:
    """A bound keeps its colour only while it is claimed."""
    return color if applies else MUTED
