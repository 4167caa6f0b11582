"""How `embed` grows with n, at K = 12 on one thread"""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from lle_helpers import Refusal

from .embed import ours, roll
from .measure import heading, megabytes, row, seconds


def main() -> None:
    heading("Data", "n", "Seconds", "Rise, MB")
    random = np.random.default_rng(7)
    for name, make, sizes in (
        ("swiss roll", roll, (10_000, 100_000, 1_000_000)),
        ("solid cube", lambda n: random.random((n, 3)), (10_000, 100_000)),
        ("no structure, D = 10", lambda n: random.normal(size=(n, 10)), (2000, 20_000, 40_000)),
    ):
        for n in sizes:
            X = make(n)
            try:
                with threadpool_limits(1):
                    duration = seconds(partial(ours(2, 12), X))
                row(name, f"{n:,}", f"{duration:.3g}", f"{megabytes(ours(2, 12), X).rise:,.0f}")
            except Refusal:
                row(name, f"{n:,}", "refused", "")
