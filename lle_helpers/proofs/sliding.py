"""A dial for the imbalance of a whole curve: every window of neighbours slides to one side."""

import numpy as np

from .. import Array
from ..embedding import Neighbors, windows

GOLDEN = (5**0.5 - 1) / 2


def sliding_windows(n: int, K: int, alpha: float) -> Neighbors:
    """K neighbours (an even number) for each of n points in order along a curve.

    A window slides by whole points, so the two nearest shifts are mixed evenly along the curve.
    Away from the ends of an even sample, the mean imbalance is then `alpha`, from 0 to 3/4.
    """
    shifts = np.arange(K // 2 + 1)
    mean_offsets = shifts * (K + 1) / K
    mean_squares = (shifts**2 + K * (K + 2) / 12) * (K + 1) / K
    whole, share = divmod(float(np.interp(alpha, mean_offsets**2 / mean_squares, shifts)), 1)
    less, more = (table(windows(n, K, min(int(whole) + step, K // 2))) for step in (0, 1))
    slides_more = np.arange(n) * GOLDEN % 1 < share
    return Neighbors.from_table(np.where(slides_more[:, None], more, less))


def table(neighbors: Neighbors) -> Array:
    """Each point's neighbours (n, K), where all have as many."""
    return neighbors.indices.reshape(len(neighbors.counts), -1)
