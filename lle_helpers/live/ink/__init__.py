"""Everything a panel draws with: the house style, marks, labels and surfaces."""

from .labels import label
from .marks import arc, area, arrow, band, dots, line, segments, shaded_dots, thumbnail
from .style import (
    BOUND,
    CIRCLE,
    LDR,
    MUTED,
    OURS,
    PLAIN,
    RC,
    SCALE,
    SHADES,
    SKY,
    TRUTH,
    TWIN,
    claimed,
    key,
    plot_area,
)
from .surfaces import Camera, Surface

__all__ = [
    "BOUND",
    "CIRCLE",
    "LDR",
    "MUTED",
    "OURS",
    "PLAIN",
    "RC",
    "SCALE",
    "SHADES",
    "SKY",
    "TRUTH",
    "TWIN",
    "Camera",
    "Surface",
    "arc",
    "area",
    "arrow",
    "band",
    "claimed",
    "dots",
    "key",
    "label",
    "line",
    "plot_area",
    "segments",
    "shaded_dots",
    "thumbnail",
]
