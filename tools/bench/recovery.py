"""Recovery error: the median over 5 samples, where 0 is perfect and 1 is useless"""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.manifold import LocallyLinearEmbedding

import lle_helpers as lle
from lle_helpers import Array, samples
from lle_helpers.recovery import recovery_error

from .measure import heading, row

Sample = tuple[Array, Array]


def curve(shape: Callable[[Array], Array], seed: int, eps: float = 0, beta: float = 0) -> Sample:
    z = samples.arc_lengths(600, seed, beta)
    return samples.with_noise(shape(z), eps, seed), z[:, None]


def surface(shape: Callable[[Array], Array], seed: int) -> Sample:
    Z = samples.disc(1000, seed)
    return shape(Z), Z


CASES: list[tuple[str, Callable[[int], Sample], int]] = [
    ("ring", partial(curve, samples.ring), 20),
    ("ring", partial(curve, samples.ring), 200),
    ("helix", partial(curve, samples.helix), 20),
    ("spiral", partial(curve, samples.spiral), 20),
    ("ring, noise 0.005", partial(curve, samples.ring, eps=0.005), 20),
    ("ring, density ∝ exp(4z)", partial(curve, samples.ring, beta=4), 20),
    ("cylinder", partial(surface, samples.cylinder), 12),
    ("fishbowl", partial(surface, samples.fishbowl), 12),
    ("swiss roll", partial(samples.swiss_roll, 1500), 12),
]


def errors(X: Array, Z: Array, K: int) -> list[float]:
    d = Z.shape[1]
    rival = partial(LocallyLinearEmbedding, n_neighbors=K, n_components=d, eigen_solver="dense")
    found = [rival(method=method).fit_transform(X) for method in ("standard", "modified", "ltsa")]
    return [recovery_error(Y, Z) for Y in (lle.embed(X, d, K=K).Y, *found)]


def main() -> None:
    heading("Data", "K", "The paper's weights", "Standard LLE", "Modified LLE", "LTSA")
    for name, sample, K in CASES:
        medians = np.median([errors(*sample(seed), K) for seed in range(5)], axis=0)
        row(name, K, *(f"**{e:.2g}**" if e == medians.min() else f"{e:.2g}" for e in medians))
