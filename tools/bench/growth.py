"""How `embed` grows with n, at K = 12 on one thread"""

from functools import partial

import numpy as np

from lle_helpers import embed, samples

from .measure import cost, heading, row


def main() -> None:
    heading("Data", "n", "Seconds", "Rise, MB")
    random = np.random.default_rng(7)
    for name, make, sizes in (
        ("swiss roll", lambda n: samples.swiss_roll(n)[0], (10_000, 100_000, 300_000)),
        ("solid cube", lambda n: random.random((n, 3)), (10_000, 30_000)),
        ("no structure, D = 10", lambda n: random.normal(size=(n, 10)), (2000, 6000)),
    ):
        for n in sizes:
            duration, megabytes = cost(partial(embed, d=2, K=12), make(n))
            row(name, f"{n:,}", f"{duration:.2g}", f"{megabytes:,.0f}")
