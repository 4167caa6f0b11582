"""Values beyond the axes: an arrowhead on the edge points to each, and a note gives the farthest.

Panels therefore draw true values, and never clip them.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .. import Array
from .ink.marks import SCENERY
from .reading import number

SIDES = (("<", "left"), (">", "right"), ("v", "down"), ("^", "up"))
MOST_ARROWHEADS = 16  # along one edge, for one mark


def announce(ax: Axes, marks: Sequence[Artist]) -> str:
    """Add the arrowheads for these marks, and return the note, or "" if all are in view."""
    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    low, high = limits.min(axis=1), limits.max(axis=1)
    low, high = low - 1e-9 * np.abs(low), high + 1e-9 * np.abs(high)
    farthest: dict[int, list[float]] = {}
    for mark in marks:
        if not _shows_values(ax, mark):
            continue
        assert isinstance(mark, Line2D)
        places = np.asarray(mark.get_xydata())
        below, above = places < low, places > high
        if not (below | above).any():
            continue
        beyond = np.stack([below, above], axis=2).reshape(-1, 4)
        beyond &= ~np.isnan(places).any(axis=1, keepdims=True)
        for side in np.flatnonzero(beyond.any(axis=0)).tolist():
            lost = places[beyond[:, side]]
            farthest.setdefault(side, []).extend(lost[:, side // 2].tolist())
            _point_outwards(ax, mark, np.clip(lost, low, high), side)
    if not farthest:
        return ""
    title = ax.get_title("left")
    where = f" in “{title}”" if title else ""
    if not ax.axison:
        return f"Arrowheads{where} point to marks outside the picture."
    ends = (
        f"{SIDES[side][1]} to {number(max(values) if side % 2 else min(values))}"
        for side, values in sorted(farthest.items())
    )
    return f"Arrowheads{where} point to values off the scale: {', '.join(ends)}."


def _shows_values(ax: Axes, mark: Artist) -> bool:
    """A picture has no scale, so only its dots count, and its lines may run out of view."""
    return (
        isinstance(mark, Line2D)
        and mark.get_gid() != SCENERY
        and mark.get_transform() == ax.transData
        and (ax.axison or mark.get_linestyle() == "None")
    )


def _point_outwards(ax: Axes, mark: Line2D, on_edge: Array, side: int) -> None:
    shares = (ax.transData - ax.transAxes).transform(on_edge)
    if mark.get_linestyle() != "None" and mark.get_solid_capstyle() != "butt":
        shares = shares[[len(shares) // 2]]  # one for a curve; bars and dots get one each
    _, apart = np.unique(np.round(shares * MOST_ARROWHEADS), axis=0, return_index=True)
    x, y = shares[apart].T
    head = Line2D(x, y, linestyle="", marker=SIDES[side][0], markersize=8, markeredgewidth=1.4)
    head.set(markerfacecolor="white", markeredgecolor=mark.get_color())
    head.set(transform=ax.transAxes, clip_on=False)
    ax.add_artist(head)
