"""`embed` beside scikit-learn's LLE, on inputs drawn at random"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy.spatial import cKDTree
from sklearn.datasets import make_s_curve, make_swiss_roll
from threadpoolctl import threadpool_limits

from lle_helpers import Array, Refusal, samples

from .embed import bent, both_on, enlarged_digits, ours, patches, tilted
from .measure import heading, row, side_by_side

Case = tuple[str, Array, int, int]  # name, X, d, K
Draw = Callable[[np.random.Generator], Case]


def narrow(rng: np.random.Generator) -> Case:
    """Half have the fewest points, where the gain is least."""
    n, seed = rng.choice([2000, 2000, 2000, 3000, 5000, 10_000]), int(rng.integers(2**31))
    D, K = int(rng.integers(3, 16)), round(12 * (100 / 12) ** rng.random())
    shapes = {
        "helix": (samples.helix(samples.arc_lengths(n, seed)), 1),
        "cylinder": (samples.cylinder(samples.disc(n, seed)), 2),
        "swiss roll": (make_swiss_roll(n, random_state=seed)[0], 2),
        "S-curve": (make_s_curve(n, random_state=seed)[0], 2),
    }
    X, d = shapes[name := str(rng.choice(list(shapes)))]
    X = [bent, tilted][rng.integers(2)](7 * X / X.std(), D)
    radius = np.median(cKDTree(X).query(X[:50], [K + 1])[0])
    noise = rng.choice([0, 0.02, 0.05, 0.1, 0.2, 0.4])
    return f"{name}, noise {noise:g}", samples.with_noise(X, noise * radius, seed), d, K


def images(rng: np.random.Generator) -> Case:
    n, side = rng.choice([400, 1000, 1797]), int(rng.choice([28, 32, 48, 64]))
    albums = {
        "photographs": (samples.photographs(rng.uniform(0, 300, n), side), 1),
        "enlarged digits": (rng.permutation(enlarged_digits(side))[:n], 2),
        "patches": (patches(n, side, rng), 2),
    }
    X, d = albums[name := str(rng.choice(list(albums)))]
    K, noise = round(12 * (100 / 12) ** rng.random()), rng.choice([0, 0.02, 0.1])
    return f"{name}, noise {noise:g}", samples.with_noise(X, noise * X.std()), d, K


def embeddable(draw: Draw) -> Iterator[Case]:
    rng = np.random.default_rng(2027)
    while True:
        _, X, d, K = case = draw(rng)
        try:
            ours(d, K)(X)
        except Refusal:
            continue
        yield case


def main() -> None:
    heading("Inputs", "Cases", "Threads", "Median", "Lowest tenth", "Worst", "Worst case")
    for family, draw, count in (("D = 3 to 15", narrow, 60), ("images", images, 30)):
        names, one, default = [], [], []
        for name, X, d, K in islice(embeddable(draw), count):
            names.append("{}, {:,} × {:,}, K = {}".format(name, *X.shape, K))
            pair = both_on(X, d, K)
            with threadpool_limits(1):
                one.append(np.divide(*side_by_side(*pair, budget=2)))
            default.append(np.divide(*side_by_side(*pair, budget=2)))
        for threads, ratios in (("one", one), ("default", default)):
            figures = (f"{ratio:.1f}×" for ratio in np.quantile(ratios, [0.5, 0.1, 0]))
            row(family, count, threads, *figures, names[np.argmin(ratios)])
