"""The one mechanism behind every panel."""

from .controls import Choice, Slider, counts, decades, evenly
from .drawing import State
from .panel import Panel
from .reading import Reading, number, number_above

__all__ = [
    "Choice",
    "Panel",
    "Reading",
    "Slider",
    "State",
    "counts",
    "decades",
    "evenly",
    "number",
    "number_above",
]
