"""`embed` beside scikit-learn's LLE and tapkee's, on the same data and K"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np
import tapkee
from scipy.ndimage import zoom
from sklearn.datasets import load_digits, load_sample_image, make_s_curve, make_swiss_roll
from sklearn.manifold import LocallyLinearEmbedding

import lle_helpers as lle
from lle_helpers import Array, samples

from .measure import heading, milliseconds, row, side_by_side


def roll(n: int) -> Array:
    return make_swiss_roll(n, random_state=7)[0]


def bent(X: Array, D: int) -> Array:
    """The same surface, curving through all of D dimensions."""
    return np.sin(X @ np.random.default_rng(7).normal(size=(3, D)) / 20 + np.arange(D))


def enlarged_digits(side: int) -> Array:
    return zoom(load_digits().images, (1, side / 8, side / 8), order=1).reshape(-1, side**2)


def patches(n: int, side: int, rng: np.random.Generator) -> Array:
    """Squares cut from a photograph, at n of 60 × 60 places a pixel apart."""
    grey = load_sample_image("china.jpg").mean(axis=2)[150:, 200:]
    squares = np.lib.stride_tricks.sliding_window_view(grey, (side, side))
    return squares[np.divmod(rng.permutation(3600)[:n], 60)].reshape(n, -1)


def cases() -> Iterator[tuple[str, str, Array, int, int]]:
    """Each input's kind, its name, X, d and K."""
    yield "small", "swiss roll", roll(300), 2, 12
    for K in (12, 30, 100):
        yield "clean", "swiss roll", roll(2000), 2, K
    yield "clean", "S-curve", make_s_curve(2000, random_state=7)[0], 2, 12
    yield "clean", "bent roll", bent(roll(2000), 15), 2, 12
    yield "large", "S-curve", make_s_curve(20_000, random_state=7)[0], 2, 12
    yield "large", "swiss roll", roll(20_000), 2, 20
    yield "large", "swiss roll", roll(50_000), 2, 12
    for D, noise, K in ((6, 0.02, 12), (15, 0.02, 16), (10, 0.1, 30)):
        S = bent(8 * make_s_curve(2000, random_state=7)[0], D)
        yield "noisy", "bent S-curve", samples.with_noise(S, noise), 2, K
    yield "noisy", "bent roll", samples.with_noise(bent(roll(2000), 15), 0.02), 2, 20
    yield "noisy", "bent roll", samples.with_noise(bent(roll(6000), 8), 0.005), 2, 40
    yield "noisy", "no structure", np.random.default_rng(7).normal(size=(2000, 10)), 2, 12
    yield "images", "photographs", samples.photographs(np.linspace(0, 270, 2000), 28), 1, 12
    yield "images", "photographs", samples.photographs(np.linspace(0, 270, 1000), 64), 1, 50
    yield "images", "digits", load_digits().data, 2, 12
    for K in (12, 50):
        yield "images", "enlarged digits", enlarged_digits(28), 2, K
    yield "images", "patches", patches(1000, 28, np.random.default_rng(7)), 2, 32


def by_scikit_learn(X: Array, d: int, K: int) -> Array:
    return LocallyLinearEmbedding(n_neighbors=K, n_components=d, random_state=0).fit_transform(X)


def by_tapkee(X: Array, d: int, K: int) -> Array:
    """Its quickest settings. Left to check the graph, it can double K."""
    return tapkee.embed(
        X.T,
        "lle",
        neighbors_method="vptree",
        eigen_method="arpack",
        num_neighbors=K,
        target_dimension=d,
        check_connectivity=False,
    )


def main() -> None:
    ratios = defaultdict(list)
    heading("Kind", "Data", "n × D", "K", "`embed`, ms", "scikit-learn", "tapkee")
    for kind, name, X, d, K in cases():
        calls = (partial(call, X, d, K=K) for call in (lle.embed, by_scikit_learn, by_tapkee))
        ours, *theirs = side_by_side(*calls)
        ratios[kind].append(found := np.divide(theirs, ours))
        size = "{:,} × {:,}".format(*X.shape)
        row(kind, name, size, K, milliseconds(ours), *(f"{ratio:.1f}×" for ratio in found))
    ratios["all"] = sum(ratios.values(), [])
    heading("Median over", "Inputs", "scikit-learn", "tapkee")
    for kind, each in ratios.items():
        row(kind, len(each), *(f"{ratio:.1f}×" for ratio in np.median(each, axis=0)))
