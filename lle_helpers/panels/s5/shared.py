"""What the panels of S5 have in common."""

from functools import lru_cache

from ...live import Slider
from ...proofs.s5.curve import Curve

LEFT, RIGHT = (0.075, 0.48), (0.58, 0.985)
curve = lru_cache(16)(Curve)


def neighbors(fewest: int, most: int, default: int) -> Slider:
    return Slider("K", "neighbours K", range(fewest, most + 1, 2), default)
