"""Marks that are quick to draw, stacked in the order drawn.

They skip the bookkeeping of `ax.plot`, as limits are fixed. Each states its whole style, so that a
frame need not touch the reader's `rcParams`, which a cell on another thread may be using.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform, TransformedPath
from numpy.typing import ArrayLike
from PIL import Image

from ... import Array
from .style import SHADES, TRUTH

SCENERY = "scenery"
STROKE: dict[str, Any] = {"linewidth": 2, "linestyle": "-", "marker": "", "solid_capstyle": "round"}
ANY_CLIP = TransformedPath(Path.unit_rectangle(), IdentityTransform())


def place(ax: Axes, mark: Artist) -> None:
    """Add a mark. Were it to arrive unclipped, the axes would work out their own box afresh."""
    mark.set_clip_path(ANY_CLIP)
    ax.add_artist(mark)
    mark.set_clip_path(None)
    mark.set_clip_box(ax.bbox)


def line(
    ax: Axes, x: ArrayLike, y: ArrayLike, color: str, *, scenery: bool = False, **style: Any
) -> None:
    """A curve, broken at each NaN. `scenery`, such as a guide line, may leave the axes unmarked."""
    mark = Line2D(x, y, color=color, **STROKE | style)
    mark.set_gid(SCENERY if scenery else "")
    place(ax, mark)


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
        markeredgecolor=color,
        markeredgewidth=edge,
    )


def shaded_dots(ax: Axes, x: Array, y: Array, level: Array, size: float = 5) -> None:
    """Dots coloured by `level`, from 0 to 1, in a few shades: far quicker than `scatter`."""
    mark = _ShadedDots(x, y, color=TRUTH, markersize=size, marker="o", linestyle="")
    mark.shade = shade_numbers(level)
    place(ax, mark)


def shade_numbers(level: Array) -> Array:
    return np.clip(level * len(SHADES), 0, len(SHADES) - 1).astype(int)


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
    place(ax, Polygon(np.column_stack([x, y]), color=color, linewidth=0, alpha=alpha))


def band(
    ax: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, alpha: float = 0.2
) -> None:
    x, low, high = np.broadcast_arrays(x, low, high)
    area(ax, np.r_[x, x[::-1]], np.r_[low, high[::-1]], color, alpha)


def arrow(ax: Axes, start: ArrayLike, end: ArrayLike, color: str, width: float = 2) -> None:
    """An arrow whose tip is exactly at `end`. A short one gets a smaller head."""
    tail, tip = ax.transData.transform(np.array([start, end], dtype=float)) @ [1, 1j]
    if tail == tip:
        return
    head = min(0.6 * abs(tip - tail), (5 + 2 * width) * ax.figure.dpi / 72)
    back = head * (tail - tip) / abs(tail - tip)
    pixels = tip + back * np.array([0, 1 + 0.38j, 1 - 0.38j, 0.9])
    x, y = ax.transData.inverted().transform(np.c_[pixels.real, pixels.imag]).T
    start_x, start_y = np.asarray(start)
    segments(ax, start_x, start_y, x[3], y[3], color, linewidth=width)
    area(ax, x[:3], y[:3], color)
    dots(ax, x[0], y[0], color, 0)  # unseen, but reported if it is off the scale


def arc(
    ax: Axes, corner: ArrayLike, radius: float, start: float, end: float, color: str = TRUTH
) -> None:
    """Mark the angle at `corner` between two directions, given in radians."""
    curve = np.asarray(corner) @ [1, 1j] + radius * np.exp(1j * np.linspace(start, end, 24))
    line(ax, curve.real, curve.imag, color, linewidth=1.3)


def thumbnail(ax: Axes, pixels: Array, box: tuple[float, float, float, float]) -> None:
    """A grey picture, with values from 0 to 1, in the box (left, right, bottom, top)."""
    place(ax, _Thumbnail(pixels, box))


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
