"""Lit surfaces on flat axes, painted from back to front, with points that they can hide."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, AffineDeltaTransform
from numpy.typing import ArrayLike

from ... import Array
from .marks import shade_numbers
from .style import SHADES, SKY, TINTS

LIGHT = np.array([-0.45, 0.6, 0.66])  # from above the viewer's left shoulder
DOT = Path.unit_regular_polygon(12)


@dataclass(frozen=True)
class Camera:
    """A parallel view, turned about the third axis and raised above the ground, in degrees."""

    turn: float = -30
    rise: float = 25

    def __call__(self, points: ArrayLike) -> Array:
        """Points (..., 3) as (3, ...): across the page, up the page, and towards the viewer."""
        turn, rise = np.radians([self.turn, self.rise])
        across = np.array([np.cos(turn), np.sin(turn), 0])
        towards = np.array([np.sin(turn), -np.cos(turn), np.tan(rise)]) * np.cos(rise)
        view = np.array([across, np.cross(towards, across), towards])
        return np.moveaxis(np.asarray(points) @ view.T, -1, 0)


class Surface:
    """A grid of points (rows, columns, 3), seen by a camera. Make it once, and draw it often.

    It is tinted with `color`, or by `level` (rows, columns), from 0 to 1 as in `shaded_dots`.
    A step costs in proportion to the count of cells and points: a few hundred of each suit.
    """

    def __init__(
        self, grid: Array, camera: Camera, color: str = SKY, level: Array | None = None
    ) -> None:
        self.camera = camera
        cells = _corners(np.moveaxis(camera(grid), 0, -1))
        normals = np.cross(cells[:, 2] - cells[:, 0], cells[:, 3] - cells[:, 1])
        facing = np.abs(normals @ LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-300)
        hue, strength = np.array(to_rgb(color)), (0.85 - 0.65 * facing)[:, None]
        if level is not None:
            hue = SHADES[shade_numbers(_corners(level).mean(axis=1)), :3]
            strength = TINTS[np.abs(strength - TINTS).argmin(axis=1), None]
        self._faces = 1 - strength * (1 - hue)
        self._edges = 1 - np.minimum(strength + 0.2, 1) * (1 - hue)
        self._outlines = [Path(cell[[0, 1, 2, 3, 0], :2]) for cell in cells]
        self._depths = cells[:, :, 2].mean(axis=1)
        self._reach = np.linalg.norm(cells[:, 2] - cells[:, 0], axis=1).max()

    def draw(
        self, ax: Axes, points: Array | None = None, level: Array | None = None, size: float = 4
    ) -> None:
        """On `picture` axes, with `points` (n, 3) that lie on it, coloured by their `level`."""
        x, y, depths = self.camera(np.empty((0, 3)) if points is None else points)
        colors = SHADES[shade_numbers(np.zeros(len(x)) if level is None else level), :3]
        ax.apply_aspect()
        pixels_per_unit = ax.bbox.width / np.ptp(ax.get_xlim())
        radius = size / 2 * ax.figure.dpi / 72 / pixels_per_unit
        outlines = [*self._outlines, *[Path(radius * np.asarray(DOT.vertices))] * len(x)]
        cells = len(self._outlines)
        # A point is brought forward by one cell, or the cell that it lies on could hide it.
        order = np.argsort(np.r_[self._depths, depths + self._reach])
        places = np.r_[np.zeros((cells, 2)), np.c_[x, y]][order]
        painting = PathCollection(
            [outlines[k] for k in order.tolist()],
            facecolors=np.r_[self._faces, colors][order],
            edgecolors=np.r_[self._edges, colors][order],
            linewidths=np.where(order < cells, 0.5, 0),
            offsets=places,
            offset_transform=AffineDeltaTransform(cast(Affine2D, ax.transData)),
            snap=False,
        )
        ax.add_artist(painting)


def _corners(grid: Array) -> Array:
    """The four corners of each cell: (cells, 4, ...)."""
    around = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack(around, axis=2).reshape(-1, 4, *grid.shape[2:])
