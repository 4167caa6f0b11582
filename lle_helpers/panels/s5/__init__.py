"""The panels of S5: a curve is unrolled."""

from .long_proof import Residuals, SecondDerivative, Shadows, Spreading, Telescoping
from .maximum import Arch, Ends, Midpoints
from .unrolling import BowTie, Certificate, Cheapest, Lopsided, Unrolling

__all__ = [
    "Arch",
    "BowTie",
    "Certificate",
    "Cheapest",
    "Ends",
    "Lopsided",
    "Midpoints",
    "Residuals",
    "SecondDerivative",
    "Shadows",
    "Spreading",
    "Telescoping",
    "Unrolling",
]
