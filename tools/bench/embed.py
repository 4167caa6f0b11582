"""`embed` beside scikit-learn's LLE, on the same data and K"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.ndimage import zoom
from sklearn.datasets import load_digits, load_sample_image, make_s_curve, make_swiss_roll
from sklearn.manifold import LocallyLinearEmbedding
from threadpoolctl import threadpool_limits

import lle_helpers as lle
from lle_helpers import Array, samples
from lle_helpers.embedding import distances, nearest

from .measure import heading, megabytes, milliseconds, row, side_by_side


def roll(n: int) -> Array:
    return make_swiss_roll(n, random_state=7)[0]


def bent(X: Array, D: int) -> Array:
    """The same surface, curving through all of D dimensions."""
    return np.sin(X @ np.random.default_rng(7).normal(size=(3, D)) / 20 + np.arange(D))


def tilted(X: Array, D: int) -> Array:
    return X @ np.linalg.qr(np.random.default_rng(7).normal(size=(D, 3))).Q.T


def enlarged_digits(side: int) -> Array:
    return zoom(load_digits().images, (1, side / 8, side / 8), order=1).reshape(-1, side**2)


def patches(n: int, side: int, rng: np.random.Generator) -> Array:
    """Squares cut from a photograph, at n of 60 × 60 places a pixel apart."""
    grey = load_sample_image("china.jpg").mean(axis=2)[150:, 200:]
    squares = np.lib.stride_tricks.sliding_window_view(grey, (side, side))
    return squares[np.divmod(rng.permutation(3600)[:n], 60)].reshape(n, -1)


def cases() -> Iterator[tuple[str, Array, int, int]]:
    yield "swiss roll", roll(300), 2, 12
    for K in (12, 30, 100):
        yield "swiss roll", roll(2000), 2, K
    for K in (12, 100):
        yield "bent roll", bent(roll(2000), 15), 2, K
    yield "noisy tilted roll", samples.with_noise(tilted(roll(2000), 15), 0.07), 2, 20
    yield "noisy bent roll", samples.with_noise(bent(roll(2000), 15), 0.02), 2, 20
    for D, noise, K in ((6, 0.02, 12), (15, 0.02, 16), (10, 0.1, 30)):
        S = bent(8 * make_s_curve(2000, random_state=7)[0], D)
        yield "noisy bent S-curve", samples.with_noise(S, noise), 2, K
    yield "noisy bent roll", samples.with_noise(bent(roll(6000), 8), 0.005), 2, 40
    yield "helix", samples.helix(samples.arc_lengths(5000, 7)), 1, 30
    helix = samples.helix(samples.arc_lengths(2000, 7))
    yield "noisy bent helix", samples.with_noise(bent(7 * helix / helix.std(), 15), 0.004), 1, 20
    yield "S-curve", make_s_curve(20_000, random_state=7)[0], 2, 12
    yield "bent roll", bent(roll(20_000), 15), 2, 100
    yield "swiss roll", roll(70_000), 2, 12
    yield "photographs", samples.photographs(np.linspace(0, 270, 2000), 28), 1, 12
    yield "photographs", samples.photographs(np.linspace(0, 270, 2000), 64), 1, 50
    yield "noisy bent roll", samples.with_noise(bent(roll(5000), 784), 0.05), 2, 30
    for K in (12, 50, 100):
        yield "enlarged digits", enlarged_digits(28), 2, K
    yield "patches", patches(1000, 28, np.random.default_rng(7)), 2, 32
    yield "digits", load_digits().data, 2, 12
    for D, K in ((10, 12), (15, 100)):
        yield "no structure", np.random.default_rng(7).normal(size=(2000, D)), 2, K


def theirs(d: int, K: int) -> Callable[[Array], Any]:
    return LocallyLinearEmbedding(n_neighbors=K, n_components=d, random_state=0).fit


def ours(d: int, K: int, method: str = "ldr") -> Callable[[Array], Any]:
    return partial(lle.embed, d=d, K=K, method=method)


def both_on(X: Array, d: int, K: int) -> list[Callable[[], Any]]:
    return [partial(side(d, K), X) for side in (theirs, ours)]


def main() -> None:
    heading(
        *("Data", "n × D", "K", "scikit-learn, ms", "`embed`, ms", "Ratio", "Default threads"),
        *('`"lle"`', "`diagnose`", "Peak MB", "Rise, MB"),
    )
    for name, X, d, K in cases():
        pair = both_on(X, d, K)
        with threadpool_limits(1):
            others = partial(ours(d, K, "lle"), X), partial(lle.diagnose, X, d, K=K)
            reference, paper, plain, diagnosis = side_by_side(*pair, *others)
        threaded = np.divide(*side_by_side(*pair))
        ratios = reference / paper, threaded, reference / plain, reference / diagnosis
        rival, own = megabytes(theirs(d, K), X), megabytes(ours(d, K), X)
        memory = f"{rival.peak:.0f} / {own.peak:.0f}", f"{rival.rise:.0f} / {own.rise:.0f}"
        size, times = "{:,} × {:,}".format(*X.shape), map(milliseconds, (reference, paper))
        row(name, size, K, *times, *(f"{ratio:.1f}×" for ratio in ratios), *memory)

    heading(
        "Radius neighbourhoods", "Mean count K", "scikit-learn at K, ms", "`embed`, ms", "Ratio"
    )
    for n in (2000, 20_000):
        X = samples.cylinder(samples.disc(n, 7))
        radius = distances(X, np.repeat(np.arange(n), 10), nearest(X, 10).indices).max()
        by_radius = partial(lle.embed, X, 2, radius=radius)
        K = round(by_radius().W.nnz / n)
        with threadpool_limits(1):
            both = side_by_side(partial(theirs(2, K), X), by_radius)
        row(f"cylinder, n = {n:,}", K, *map(milliseconds, both), f"{np.divide(*both):.1f}×")
