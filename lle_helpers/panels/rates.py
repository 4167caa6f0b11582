"""How every lesson draws an O(·) rate: a band over seeds, and a line of the claimed slope."""

from matplotlib.axes import Axes

from .. import Array
from ..live import ink
from ..recovery import geometric_mean


def over_seeds(ax: Axes, x: Array, found: Array, color: str) -> Array:
    """Shade the range of `found` (seeds, len(x)), and return its geometric mean."""
    ink.band(ax, x, found.min(axis=0), found.max(axis=0), color, 0.3)
    return geometric_mean(found)


def rate_line(ax: Axes, x: Array, y: Array, power: float, color: str) -> None:
    """A line of slope `power` on log axes, with its height fitted to y."""
    fitted = geometric_mean(y / x**power) * x**power
    ink.line(ax, x, fitted, color, linestyle="--", linewidth=1.4)
