"""A figure that is kept between frames: the backdrop is drawn once, and marks are blitted on it."""

import textwrap
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from io import BytesIO

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from .. import Array
from .ink import style
from .off_scale import announce
from .reading import Reading, lamp_text

WIDTH = 8.4  # inches: the output area of JupyterLab on a 1280-pixel screen
DPI = 160

Backdrop = Callable[[Figure], Sequence[Axes]]
Paint = Callable[[Sequence[Axes]], Reading]

_drawing = threading.RLock()  # widget callbacks may run on another thread than cells do


class Canvas:
    """It keeps nothing of a frame, so all copies of a panel can share one."""

    def __init__(self, backdrop: Backdrop, height: float) -> None:
        with _drawing, rc_context(style.RC):
            self.figure = Figure((WIDTH, height), dpi=DPI, facecolor="white")
            self._agg = FigureCanvasAgg(self.figure)
            self.axes = backdrop(self.figure)
            if any(ax.name == "3d" for ax in self.figure.axes):
                raise TypeError("A panel cannot use 3-D axes. Use ink.Camera and ink.Surface.")
            self._agg.draw()
            self._background = self._agg.copy_from_bbox(self.figure.bbox)
            self._fixed = set(self._artists())
            self._limits = [ax.viewLim.extents for ax in self.axes]

    def frame(self, paint: Paint) -> tuple[bytes, Reading]:
        """One step of a slider: a small PNG, and what the panel says."""
        with self.painted(paint) as reading:
            self._agg.restore_region(self._background)
            renderer = self._agg.get_renderer()
            for mark in self.marks():
                mark.draw(renderer)
            size = self._agg.get_width_height()
            pixels = Image.frombuffer("RGBA", size, self._agg.buffer_rgba(), "raw", "RGBA", 0, 1)
            return _palette_png(pixels), reading

    def still(self, paint: Paint, settings: str | None, format: str) -> tuple[bytes, Reading]:
        """A file's contents. Given `settings`, they and the reading are written beneath."""
        file = BytesIO()
        with self.painted(paint) as reading:
            for mark in self.marks():
                mark.set_zorder(10)  # as when blitted: over the backdrop, in the order drawn
            depth = 0 if settings is None else self._caption(reading, settings)
            box = Bbox.from_extents(0, -depth, WIDTH, self.figure.get_figheight())
            self.figure.savefig(file, format=format, dpi=DPI, bbox_inches=box, facecolor="white")
        with _drawing:
            self._agg.draw()  # each label holds on to its last renderer, and that one is large
        return _palette_png(Image.open(file)) if format == "png" else file.getvalue(), reading

    @contextmanager
    def painted(self, paint: Paint) -> Iterator[Reading]:
        with _drawing:
            try:
                reading = paint(self.axes)
                self._require_fixed_limits()
                marks = self.marks()
                notes = (announce(ax, [m for m in marks if m.axes is ax]) for ax in self.axes)
                yield replace(reading, off_scale=" ".join(filter(None, notes)))
            finally:
                for mark in self.marks():
                    mark.remove()

    def marks(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._fixed]

    def _artists(self) -> list[Artist]:
        return [*(child for ax in self.axes for child in ax.get_children()), *self.figure.texts]

    def _require_fixed_limits(self) -> None:
        if not np.array_equal([ax.viewLim.extents for ax in self.axes], self._limits):
            for ax, limits in zip(self.axes, self._limits, strict=True):
                ax.set(xlim=limits[::2], ylim=limits[1::2])
            raise TypeError("`draw` changed the axes' limits. Set them once, in `backdrop`.")

    def _caption(self, reading: Reading, settings: str) -> float:
        """Write below the figure, and return how many inches that took."""
        depth, leading = 0.05, 0.19

        def write(x: float, text: str, color: str = style.TRUTH) -> None:
            y = -depth / self.figure.get_figheight()
            self.figure.text(x / WIDTH, y, text, color=color, size=9.5, parse_math=False)

        for paragraph in (settings, reading.says, reading.off_scale):
            for text in textwrap.wrap(paragraph, 112):
                depth += leading
                write(0.1, text)
        lamps = [(lamp_text(lamp), lamp.holds) for lamp in reading.lamps]
        columns = 2 if all(len(text) < 54 for text, _ in lamps) else 1
        for k, (text, holds) in enumerate(lamps):
            depth += leading * (k % columns == 0)
            write(0.1 + k % columns * WIDTH / 2, text, style.TRUTH if holds else style.BOUND)
        return depth + 0.1


@cache
def _palette() -> Image.Image:
    """The house colours with their tints, then a coarse cube for whatever overlaps make."""

    def tints(hues: Array, strengths: Array) -> Array:
        return (1 - strengths[:, None] * (1 - hues[:, None, :3])).reshape(-1, 3)

    colors = [
        np.linspace(np.full(3, 252 / 255), np.zeros(3), 32),
        tints(to_rgba_array(style.HUES), np.linspace(0, 1, 15)[1:] ** 1.3),
        tints(style.SHADES, style.TINTS),
        np.mgrid[0.1:0.9:4j, 0.1:0.9:4j, 0.1:0.9:4j].reshape(3, -1).T,
    ]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.round(255 * np.concatenate(colors)).astype(np.uint8).tobytes())
    return palette


def _palette_png(pixels: Image.Image) -> bytes:
    """A fixed palette keeps frames small, and keeps faint shading from flickering."""
    file = BytesIO()
    small = pixels.convert("RGB").quantize(palette=_palette(), dither=Image.Dither.NONE)
    # Pillow matches colours to six bits, so the page is matched as 252 and then made white.
    small.putpalette([255, 255, 255, *(small.getpalette() or [])[3:]])
    small.save(file, "png", compress_level=1)
    return file.getvalue()
