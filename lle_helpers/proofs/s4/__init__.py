"""Theorem 5.3: points that are close in the data are close in the embedding."""

from .balls import TwoBalls, ball_points, unevenness
from .whole import Sample, cylinder, random_ring, ring

__all__ = ["Sample", "TwoBalls", "ball_points", "cylinder", "random_ring", "ring", "unevenness"]
