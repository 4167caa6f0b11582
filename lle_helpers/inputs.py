"""Two names that live/ imports from here."""

from ._numerics.inputs import Array, Refusal

__all__ = ["Array", "Refusal"]
