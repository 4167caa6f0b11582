"""What several panels of S4 have in common."""

from matplotlib.axes import Axes

from ... import Array
from ...live import Slider, evenly, ink
from ...proofs.ledger import Hypothesis

RATIO = Slider("ratio", "distance ρ/r", evenly(0.05, 1, 0.025), 0.4)
SMALL_RATIO = 0.5  # our reading of ρ ≪ r


def draw_ball(ax: Axes, centre: Array, r: float, color: str, alpha: float = 0.15) -> None:
    x, y = centre[0] + r * ink.CIRCLE.real, centre[1] + r * ink.CIRCLE.imag
    ink.area(ax, x, y, color, alpha)
    ink.line(ax, x, y, color, linewidth=1.2)


def scale_lamps(ratio: float, K: float, d: int) -> list[Hypothesis]:
    """ρ is small beside r, yet a ball of radius ρ still holds points."""
    return [
        Hypothesis("ρ/r", ratio, "≤", SMALL_RATIO),
        Hypothesis("K(ρ/r)" + "²" * (d == 2), K * ratio**d, "≥", 1),
    ]
