"""Text that moves. Its outlines are kept, which is many times quicker than setting it afresh."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox, Transform

from ... import Array
from .marks import place
from .style import TRUTH

SHARE = {"left": 0, "baseline": 0, "bottom": 0, "center": 0.5, "right": 1, "top": 1}


def label(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    color: str = TRUTH,
    *,
    ha: str = "left",
    va: str = "baseline",
    size: float = 11,
    weight: Any = "normal",
    offset: tuple[float, float] = (0, 0),
    transform: Transform | None = None,
) -> None:
    """One line of text with a white rim, `offset` points away from (x, y). $…$ is mathematics."""
    if text.strip():
        outline, width = _outline(text, size, weight)
        shift = np.array(offset) - [SHARE[ha] * width, SHARE[va] * 0.73 * size]
        mark = Label(text, size, color, outline, (x, y), shift)
        mark.set_transform(transform or ax.transData)
        place(ax, mark)


@lru_cache(1024)
def _outline(text: str, size: float, weight: Any) -> tuple[Path, float]:
    font = FontProperties(family="DejaVu Sans", style="normal", weight=weight)
    outline = TextPath((0, 0), text, size, font)
    return outline, float(np.asarray(outline.vertices)[:, 0].max())


class Label(Artist):
    def __init__(
        self, text: str, size: float, color: str, outline: Path, anchor: Any, shift: Array
    ) -> None:
        super().__init__()
        self.text, self.size, self.color = text, size, color
        self._outline, self._anchor, self._shift = outline, anchor, shift
        self.set(clip_on=False, zorder=3)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return self._outline.get_extents(self._to_pixels())

    def _to_pixels(self) -> Affine2D:
        scale = self.figure.dpi / 72
        x, y = self.get_transform().transform(self._anchor) + scale * self._shift
        return Affine2D.from_values(scale, 0, 0, scale, x, y)

    def draw(self, renderer: RendererBase) -> None:
        pen, to_pixels = renderer.new_gc(), self._to_pixels()
        pen.set_snap(False)
        pen.set_foreground("white")
        pen.set_linewidth(2.5)
        renderer.draw_path(pen, self._outline, to_pixels)
        pen.set_linewidth(0)
        renderer.draw_path(pen, self._outline, to_pixels, to_rgba(self.color))
        pen.restore()
