"""The house style, and marks that are quick to draw. A colour means the same in every lesson."""

from typing import Any

import numpy as np
from matplotlib import colormaps, rcParamsDefault
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike
from PIL import Image

from ..inputs import Array
from .reading import number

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
COLORS = (LDR, TWIN, BOUND, OURS, PLAIN, SKY, TRUTH, MUTED)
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
) -> Axes:
    """Axes with fixed limits, whose frame runs over `span`, in fractions of the figure's width.

    Leave 0.08 to the left for y labels. `log` is "x", "y" or "xy". A `picture` has equal
    scales and no frame.
    """
    height = figure.get_figheight()
    bottom, top = (0.05 if picture else 0.47) / height, 1 - 0.3 / height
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


# Marks are stacked in the order drawn. They skip the bookkeeping of `ax.plot`, as limits are fixed.


def line(ax: Axes, x: ArrayLike, y: ArrayLike, color: str, **style: Any) -> None:
    ax.add_artist(Line2D(x, y, color=color, **{"linewidth": 2, **style}))


def dots(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    color: Any,
    size: float = 6,
    marker: str = "o",
    *,
    hollow: bool = False,
) -> None:
    edge = 1.5 if hollow or marker in "+x|_" else 0
    face = "none" if hollow else color
    line(
        ax,
        np.atleast_1d(x),
        np.atleast_1d(y),
        color,
        linestyle="",
        marker=marker,
        markersize=size,
        markerfacecolor=face,
        markeredgewidth=edge,
    )


def shaded_dots(ax: Axes, x: Array, y: Array, level: Array, size: float = 5) -> None:
    """Dots coloured by `level`, from 0 to 1, in a few shades: far quicker than `scatter`."""
    mark = _ShadedDots(x, y, markersize=size)
    mark.shade = np.clip(level * len(SHADES), 0, len(SHADES) - 1).astype(int)
    ax.add_artist(mark)


class _ShadedDots(Line2D):
    """One artist for all the shades, as making an artist costs more than drawing it."""

    shade: Array

    def draw(self, renderer: RendererBase) -> None:
        pen = renderer.new_gc()
        pen.set_clip_rectangle(self.get_clip_box())
        pen.set_linewidth(0)
        pen.set_snap(False)
        radius: Any = renderer.points_to_pixels(self.get_markersize() / 2)
        dot = Path.unit_circle(), Affine2D().scale(radius)
        pixels = self.get_transform().transform(self.get_xydata())
        unmoved = Affine2D()
        for k, color in enumerate(SHADES.tolist()):
            places = Path(pixels.compress(self.shade == k, axis=0))
            renderer.draw_markers(pen, *dot, places, unmoved, color)
        pen.restore()


def segments(
    ax: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, color: str, **style: Any
) -> None:
    """Straight strokes from each (x0, y0) to its (x1, y1). Wide ones serve as bars."""
    ends = np.array(np.broadcast_arrays(x0, x1, np.nan, y0, y1, np.nan)).reshape(2, 3, -1)
    line(ax, ends[0].T.ravel(), ends[1].T.ravel(), color, solid_capstyle="butt", **style)


def area(ax: Axes, x: ArrayLike, y: ArrayLike, color: str, alpha: float = 1.0) -> None:
    """A filled polygon. It covers whatever the backdrop has there, unless `alpha` is low."""
    ax.add_artist(Polygon(np.column_stack([x, y]), facecolor=color, linewidth=0, alpha=alpha))


def band(
    ax: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, alpha: float = 0.2
) -> None:
    x, low, high = np.broadcast_arrays(x, low, high)
    area(ax, np.r_[x, x[::-1]], np.r_[low, high[::-1]], color, alpha)


def label(ax: Axes, x: float, y: float, text: str, color: str = TRUTH, **style: Any) -> None:
    """Text that moves. Text is the slowest mark, so put what is fixed in the backdrop."""
    ax.add_artist(Text(x, y, text, color=color, **{"clip_on": False, **style}))


def thumbnail(ax: Axes, pixels: Array, box: tuple[float, float, float, float]) -> None:
    """A grey picture, with values from 0 to 1, in the box (left, right, bottom, top)."""
    ax.add_artist(_Thumbnail(pixels, box))


class _Thumbnail(Artist):
    """Pillow enlarges a picture several times quicker than `imshow` does."""

    def __init__(self, pixels: Array, box: tuple[float, float, float, float]) -> None:
        super().__init__()
        self._upwards = Image.fromarray((255 * np.clip(pixels[::-1], 0, 1)).astype(np.uint8))
        self._corners = np.reshape(box, (2, 2)).T

    def draw(self, renderer: RendererBase) -> None:
        low, high = self.get_transform().transform(self._corners)
        width, height = np.rint((high - low) * renderer.get_image_magnification()).astype(int)
        enlarged = self._upwards.resize((width, height), Image.Resampling.NEAREST)
        pen = renderer.new_gc()
        renderer.draw_image(pen, low[0], low[1], np.array(enlarged.convert("RGBA")))
        pen.restore()
