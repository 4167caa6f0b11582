"""The panels of the last lesson: the reader's own points, and the reader's own weight rule."""

from ...proofs.your_data.table import PENGUINS, explain_errors
from .points import YourData
from .rule import YourRule

__all__ = ["PENGUINS", "YourData", "YourRule", "explain_errors"]
