"""`diagnose`'s verdict beside the true recovery error; bad means above 0.1"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

import lle_helpers as lle
from lle_helpers import Array, samples
from lle_helpers.recovery import recovery_error

from .measure import heading, row

Shape = Callable[[Array, float], Array]  # parameters from 0 to 1, and a dial from 0 to 1 → points

DRAWS = range(200_000, 201_200)  # the rules of thumb were chosen on draws below 10,000


def polyline(t: Array, dial: float) -> Array:
    corners = np.cumsum(np.exp(2.5j * dial * np.array([0, 1, 0.2, -0.9, 0.1])))
    z = np.interp(4 * t, range(5), corners)
    return np.c_[z.real, z.imag]


def near_crossing(t: Array, dial: float) -> Array:
    angle = 0.6 + 5 * t
    return np.c_[np.cos(angle), np.sin(2 * angle), 0.3 * dial**2 * angle]


def rolled(Z: Array, dial: float) -> Array:
    flat = samples.spiral((0.1 + 0.7 * dial) * Z[:, 0])
    return np.c_[flat / (0.1 + 0.7 * dial), 0.4 * Z[:, 1]]


def folded(Z: Array, dial: float) -> Array:
    x = Z[:, 0] - 0.5
    return np.c_[x * np.cos(1.4 * dial), np.abs(x) * np.sin(1.4 * dial), Z[:, 1]]


CURVES: dict[str, Shape] = {
    "smooth curve": lambda t, dial: samples.ring(t, 0.2 + 0.7 * dial),
    "helix": lambda t, dial: samples.helix(t * (0.3 + dial)),
    "spiral": lambda t, dial: samples.spiral(t * (0.3 + 0.7 * dial)),
    "parabola": lambda t, dial: np.c_[t, 8 * dial * (t - 0.5) ** 2],
    "corner": lambda t, dial: np.c_[t, 4 * dial * np.abs(t - 0.5)],
    "cusp": lambda t, dial: np.c_[(t - dial) ** 2, (t - dial) ** 3],
    "polyline": polyline,
    "near-crossing": near_crossing,
}
# Isometries, so that the parameters are the true coordinates.
SURFACES: dict[str, Shape] = {
    "cylinder": lambda Z, dial: samples.cylinder(Z * (0.5 + 5 * dial)),
    "roll": rolled,
    "fold": folded,
}
DENSITIES: dict[str, Callable[[np.random.Generator, tuple[int, int]], Array]] = {
    "uniform": lambda rng, size: rng.random(size),
    "uneven": lambda rng, size: np.log1p(rng.random(size) * np.expm1(rng.uniform(1, 4))),
    "normal": lambda rng, size: rng.normal(size=size),
    "long tail": lambda rng, size: rng.standard_t(5, size),
}


def draw(seed: int) -> tuple[str, Array, Array, int, int]:
    """A shape's name, its points, their true coordinates, and the d and K to try."""
    rng = np.random.default_rng(seed)
    name, dial = str(rng.choice([*CURVES, *SURFACES])), rng.random()
    d, n = 1 + (name in SURFACES), int(rng.choice([300, 600, 1000]))
    Z = DENSITIES[rng.choice(list(DENSITIES), p=[0.55, 0.15, 0.15, 0.15])](rng, (n, d))
    Z = (Z - Z.min(axis=0)) / np.ptp(Z, axis=0)
    if d == 2:
        X = SURFACES[name](Z, dial)
    else:
        X, t = CURVES[name](Z[:, 0], dial), np.linspace(0, 1, 5000)
        steps = np.linalg.norm(np.diff(CURVES[name](t, dial), axis=0), axis=1)
        Z = np.interp(Z, t, np.r_[0, steps.cumsum()])
    noise = rng.choice([0, 0, 0, 0.001, 0.01]) * X.var(axis=0).mean() ** 0.5
    if rng.random() < 0.1:
        name, d = "any, with the wrong d", 3 - d
    return name, samples.with_noise(X, noise, seed), Z, d, int(rng.choice([12, 16, 24, 40]))


def judged(seed: int) -> tuple[str, lle.Diagnosis, float]:
    """A draw's name, its report and its true error, which is 1 for a refusal or the wrong d."""
    name, X, Z, d, K = draw(seed)
    report = lle.diagnose(X, d, K=K)
    return name, report, 1.0 if report.Y is None or d != Z.shape[1] else recovery_error(report.Y, Z)


def main() -> None:
    errors = defaultdict(list)
    for _, report, error in map(judged, DRAWS):
        errors[report.d, report.verdict].append(error)
    heading("d", "Verdict", "Cases", "Bad", "Median error", "Worst")
    for (d, verdict), found in sorted(errors.items()):
        figures = np.sum(np.array(found) > 0.1), f"{np.median(found):.2g}", f"{max(found):.2g}"
        row(d, verdict, len(found), *(["", "", ""] if verdict == "refused" else figures))
