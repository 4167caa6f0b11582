"""The panels of S4."""

from .balls import Chance, Flat, Overlap
from .jumps import Continuity, Tear, TwoPoints
from .smoothing import Smoothing, SurfaceSmoothing

__all__ = [
    "Chance",
    "Continuity",
    "Flat",
    "Overlap",
    "Smoothing",
    "SurfaceSmoothing",
    "Tear",
    "TwoPoints",
]
