"""The panels of S3."""

from .on_surfaces import Cheaper, Conformal, Residuals, Shortcuts
from .shrinking import NoiseFloor, Shrinking
from .side_views import Cancelling, SideView, Stretched

__all__ = [
    "Cancelling",
    "Cheaper",
    "Conformal",
    "NoiseFloor",
    "Residuals",
    "Shortcuts",
    "Shrinking",
    "SideView",
    "Stretched",
]
